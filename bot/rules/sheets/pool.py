"""Health, HP and AEPs: a current value under a maximum."""

from typing import Self

from bot.rules.value import Value

MAX_POOL = 99_999


class Pool(Value):
    current: int
    maximum: int

    def __str__(self) -> str:
        return f"{self.current}/{self.maximum}"

    @property
    def is_low(self) -> bool:
        return self.current * 2 <= self.maximum

    def roughly(self) -> "RoughPool":
        """Returns the pool as a step from 0 (down) to 3 (unhurt), which hides its numbers."""
        if self.current <= 0:
            step = 0
        elif self.is_low:
            step = 1
        elif self.current < self.maximum:
            step = 2
        else:
            step = 3
        return RoughPool(current=step, maximum=3)

    def with_current(self, value: int) -> Self:
        """Returns the pool with `current` set to `value`, up to its maximum. It may be negative."""
        return self.but(current=max(min(value, self.maximum), -MAX_POOL))

    def plus(self, change: int) -> Self:
        return self.with_current(self.current + change)

    def resized(self, maximum: int) -> Self:
        """Changes the maximum: `8/10` resized to 12 is `10/12`, to 9 is `8/9`, to 5 is `5/5`."""
        return self.but(maximum=maximum).plus(max(maximum - self.maximum, 0))


class RoughPool(Pool):
    """Health with its numbers taken away. It has four steps, from down to unhurt."""

    def __str__(self) -> str:
        """Returns health as a word. Here `current` is no number of points, but a step of 0 to 3."""
        word_by_step = {1: "badly hurt", 2: "hurt", 3: "unhurt"}
        return word_by_step.get(self.current, "down")
