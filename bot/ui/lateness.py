"""How late an interaction has reached the bot, as one does when a dropped connection resumes."""

from collections import deque

import discord

_SAMPLES = 20


class Lateness:
    """Measures against the quickest recent interaction, since the host's clock may be wrong."""

    def __init__(self) -> None:
        self._ages: deque[float] = deque(maxlen=_SAMPLES)

    def seconds_late(self, age: float) -> float:
        """Returns how many seconds longer than the quickest recent one an interaction took to come.

        `age` is its age on arrival. Any error in the host's clock is in both, so it cancels out.
        """
        quickest_lately = min(self._ages, default=0)
        return age - quickest_lately

    def note_answered(self, age: float) -> None:
        """Records the age on arrival of an interaction whose answer Discord took."""
        self._ages.append(age)


def age_of(interaction: discord.Interaction) -> float:
    return (discord.utils.utcnow() - interaction.created_at).total_seconds()
