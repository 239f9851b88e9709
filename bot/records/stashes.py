"""The stash: the things that a table's party holds in common."""

from typing import ClassVar, Self, TypeAlias

from bot.records.characters import Character
from bot.rules.refusal import Refusal
from bot.rules.sheets.entries import MAX_ENTRIES, Gear
from bot.rules.sheets.inventory import Inventory
from bot.rules.value import Id, Value

STASH = "stash"
MAX_STASHES = 100  # with something in them, in one server


class Stash(Value):
    """A table's stash. It can hold things of both games, so each thing says which is its own."""

    game: ClassVar[None] = None

    name: ClassVar[str] = "the stash"
    npc: ClassVar[bool] = False

    seat: Id
    gear: tuple[Gear, ...] = ()

    @property
    def id(self) -> str:
        return f"{STASH} {self.seat}"

    @property
    def inventory(self) -> Inventory:
        return Inventory(self.gear)

    def with_inventory(self, inventory: Inventory) -> Self:
        gear = inventory.without_the_used_up().things
        has_grown = len(gear) > len(self.gear)  # an imported stash may be over the limit already
        if has_grown and len(gear) > MAX_ENTRIES:
            raise Refusal(f"A stash can hold at most {MAX_ENTRIES} different things.")
        return self.but(gear=gear)


Holder: TypeAlias = Character | Stash


def is_a_stash(holder: str) -> bool:
    """Returns whether the id is a stash's, and not a character's."""
    return holder.startswith(STASH)
