"""Who an encounter brings into a fight: `Brigand x3, Archer x2, Dire Wolf`."""

from collections.abc import Collection, Iterator
from itertools import count, islice
from typing import NamedTuple

from bot.actions.base.finding import among, parts_named
from bot.actions.base.table import Table
from bot.records.characters import Character
from bot.rules.battle.fight import MAX_COMBATANTS
from bot.rules.lists import keeping, with_count
from bot.rules.names import fold, plurals
from bot.rules.refusal import Refusal, within


class Band(NamedTuple):
    original: Character
    number: int | None  # None for one alone, which keeps its name and its wounds


def read_encounter(table: Table, typed: str, number: int | None = None) -> list[Band]:
    listings = table.store.listings(fight=0)
    names = {listing.folded for listing in listings}
    parts, bands = parts_named(table, typed), dict[str, Band]()
    for part in parts:
        name, own_number = with_count(part, names)
        if number is not None and (own_number is not None or len(parts) > 1):
            raise Refusal("`count` is for one foe. In a list, write `Goblin x3, Dire Wolf`.")
        name = next((key for key in plurals(name) if key in names), name)
        with keeping(parts, part, "" if own_number is None else f" x{own_number}"):
            original = among(table, name, listings, "foe")
        wanted = own_number if number is None else number
        if wanted is not None:
            within("The count", wanted, 1, MAX_COMBATANTS)
        if earlier := bands.get(original.id):
            wanted = (earlier.number or 1) + (wanted or 1)
        bands[original.id] = Band(original, wanted)
    return list(bands.values())


def numbered(name: str, taken: Collection[str]) -> Iterator[str]:
    return (free for n in count(1) if fold(free := f"{name} {n}") not in taken)


def copies(table: Table, band: Band, names: Iterator[str] | None) -> list[Character]:
    """Unsaved. With `names` they are numbered and fresh; without, it is one as it stands."""
    original, caller = band.original, table.caller
    copy = original.but(
        seat=caller.room, fight=caller.channel, copy_of=original.name, away=False, appeared=True
    )
    if names is None:
        return [copy.but(id=table.new_id())]
    lasting = tuple(effect for effect in original.sheet.effects if not (effect.left or effect.skip))
    fresh = original.sheet.rested().but(effects=lasting)
    return [
        copy.but(id=table.new_id(), name=n, sheet=fresh) for n in islice(names, band.number or 1)
    ]
