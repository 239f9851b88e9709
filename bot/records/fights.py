"""The part of a fight that changes with every turn."""

from typing import Self

from bot.rules.battle.fight import Fight
from bot.rules.value import Value

MAX_FIGHTS = 50  # open at once in a server


class Turns(Value):
    """A fight's turn state. `done` and `acted` hold indexes into its combatants."""

    channel: int
    done: tuple[int, ...] = ()
    acted: tuple[int, ...] = ()
    announced: str = ""

    @classmethod
    def of(cls, fight: Fight) -> Self:
        """Returns the fight's turn state. It is saved every turn, so short indexes replace ids."""
        ids = [combatant.id for combatant in fight.combatants]
        done = tuple(index for index, who in enumerate(ids) if who in fight.done)
        acted = tuple(index for index, who in enumerate(ids) if who in fight.acted)
        return cls(channel=fight.channel, done=done, acted=acted, announced=fight.announced)

    def applied_to(self, fight: Fight) -> Fight:
        done = frozenset(fight.combatants[index].id for index in self.done)
        acted = frozenset(fight.combatants[index].id for index in self.acted)
        return fight.but(done=done, acted=acted, announced=self.announced)
