"""The order of a character's weapons, which outlasts their absence. The first is the usual one."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from bot.rules.sheets.entries import MAX_ENTRIES, Gear, Sort


class Absent(NamedTuple):
    """A weapon that has left a sheet, and its place among those there and those away."""

    place: int
    weapon: Gear


def in_their_order(
    before: Sequence[Gear],
    after: Sequence[Gear],
    absent: Sequence[Absent],
    routine: Collection[str],
) -> tuple[tuple[Gear, ...], tuple[Absent, ...]]:
    """Returns `after` with its weapons in their old order, and the weapons no longer held.

    `before` and `after` are the gear on either side of a move. `absent` are weapons that left
    earlier: one that comes back takes its old place, while a new weapon comes last.
    """
    places = _places(before, absent)  # keyed by `sort`, which is what identifies a weapon

    def place_of(weapon: Gear) -> int:
        return places[weapon.sort].place if weapon.sort in places else len(places)

    weapons = sorted((thing for thing in after if thing.is_weapon), key=place_of)
    held = {weapon.sort for weapon in weapons}
    # The weapons change places among themselves, and other things stay where they are.
    in_turn = iter(weapons)
    gear = tuple(next(in_turn) if thing.is_weapon else thing for thing in after)
    away = [gone for sort, gone in places.items() if sort not in held]
    # Only so many are remembered, besides those that the attack routine names.
    remembered = [gone for gone in away if gone.place < MAX_ENTRIES or gone.weapon.name in routine]
    return gear, tuple(remembered)


def _places(gear: Sequence[Gear], absent: Sequence[Absent]) -> dict[Sort, Absent]:
    """Numbers the held and absent weapons in one order. Each `Absent` is just (place, weapon)."""
    lineup = [thing for thing in gear if thing.is_weapon]
    for place, weapon in absent:
        lineup.insert(place, weapon)
    places: dict[Sort, Absent] = {}
    for weapon in lineup:
        places.setdefault(weapon.sort, Absent(len(places), weapon))
    return places
