"""What there is to loot."""

from collections.abc import Container, Iterable
from typing import NamedTuple
from zlib import crc32

from bot.records.characters import Character
from bot.records.moves import parcel
from bot.records.offers import Loot
from bot.rules.sheets.entries import Gear
from bot.rules.sheets.inventory import pooled
from bot.rules.text.vocabulary import is_a_body_part


class LootItem(NamedTuple):
    thing: Gear  # as it is held
    holder: Character | None = None  # the NPC who still has it, or None if a copy left it
    is_starting_gear: bool = True  # whether the NPC was written with it, and not handed it in play

    @property
    def key(self) -> tuple[str, str]:
        """Returns what tells it apart in a loot list: its holder's id (or "") and its name."""
        holder_id = self.holder.id if self.holder else ""
        return holder_id, self.thing.name

    @property
    def is_body_part(self) -> bool:
        """Guesses whether this is a claw or the like, which the loot list leaves unticked."""
        return self.is_starting_gear and self.thing.is_weapon and is_a_body_part(self.thing.name)

    @property
    def as_found(self) -> Gear:
        """Returns the thing as loot. An NPC's own weapon loses `hit`, which was the NPC's skill."""
        return self.thing.but(hit=None) if self.is_starting_gear else self.thing


def checksum_of(finds: Iterable[LootItem]) -> int:
    """Returns a number by which a loot card's controls can tell that the list has changed."""
    return crc32(repr([(find.key, find.thing.count) for find in finds]).encode())


def things_on(npc: Character) -> list[LootItem]:
    """Returns what an NPC has, marking its starting gear.

    A thing that it began with no longer counts as starting gear once more of it was handed over.
    """
    starting_names = {thing.name for thing in npc.sheet_for_a_copy().inventory.things}
    own_names = starting_names - npc.handed.keys()
    return [
        LootItem(
            parcel(thing, thing.count, npc.game),
            holder=npc,
            is_starting_gear=thing.name in own_names,
        )
        for thing in npc.inventory.things
        if thing.count
    ]


def left_behind(copies: Iterable[Character], foes: Container[str]) -> Loot:
    """Returns the loot from copies that leave a fight, with no takers yet.

    A fallen copy drops everything. A standing copy drops only what it was handed in play.
    What a standing foe keeps goes into `spared`, which becomes loot if the GM orders a search.
    """
    dropped, spared, handed_names = [], [], set()
    for copy in copies:
        for item in things_on(copy):
            thing = item.as_found
            handed_count = min(copy.handed.get(thing.name, 0), thing.count)
            dropped_count = thing.count if copy.sheet.down else handed_count
            kept_count = thing.count - dropped_count
            if dropped_count:
                dropped.append(thing.with_count(dropped_count))
            if kept_count and copy.id in foes:
                spared.append(thing.with_count(kept_count))
            if handed_count:
                handed_names.add(thing.base_name)
    return Loot(things=pooled(dropped), spared=pooled(spared), handed=tuple(sorted(handed_names)))
