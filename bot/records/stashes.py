"""The stash: the things that a table's party holds in common."""

from typing import ClassVar, Self, TypeAlias

from bot.records.characters import Character
from bot.rules.lejendary.avatar import Avatar
from bot.rules.sheets import supplies
from bot.rules.sheets.entries import Gear
from bot.rules.sheets.sheet import Sheet
from bot.rules.value import Id, Value

STASH = "stash"
MAX_STASHES = 100  # with something in them, in one server


class Stash(Value):
    """A table's stash. It has what `/item` asks of a character, so it can give and take."""

    name: ClassVar[str] = "the stash"
    npc: ClassVar[bool] = False
    locked: ClassVar[bool] = False

    seat: Id
    gear: tuple[Gear, ...] = ()

    @property
    def id(self) -> str:
        return f"{STASH} {self.seat}"

    @property
    def sheet(self) -> Sheet:
        return Avatar(gear=self.gear)

    def gaining(self, item: Gear, amount: int) -> Self:
        gear = supplies.plus(self.sheet, item, amount).gear
        return self.but(gear=tuple(item for item in gear if item.count))


Holder: TypeAlias = Character | Stash


def is_a_stash(holder: str) -> bool:
    """Returns whether the id is a stash's, and not a character's."""
    return holder.startswith(STASH)
