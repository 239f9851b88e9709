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
    """Returns the gear `after` a move, and the weapons that are then absent.

    A weapon that has come back takes its old place, and one that is new comes last.

    `before` and `absent` are the gear and the absent weapons before the move. An absent weapon past
    the first `MAX_ENTRIES` places is forgotten, unless `routine` names it.
    """
    places = _places(before, absent)

    def place_of(weapon: Gear) -> int:
        return places[weapon.sort].place if weapon.sort in places else len(places)

    weapons = sorted((thing for thing in after if thing.is_weapon), key=place_of)
    held = {weapon.sort for weapon in weapons}
    # The weapons change places among themselves, and other things stay where they are.
    in_turn = iter(weapons)
    gear = tuple(next(in_turn) if thing.is_weapon else thing for thing in after)
    away = [gone for sort, gone in places.items() if sort not in held]
    remembered = [gone for gone in away if gone.place < MAX_ENTRIES or gone.weapon.name in routine]
    return gear, tuple(remembered)


def _places(gear: Sequence[Gear], absent: Sequence[Absent]) -> dict[Sort, Absent]:
    """Returns each sort of weapon, held or not, as it is recorded should it be absent."""
    lineup = [thing for thing in gear if thing.is_weapon]
    for place, weapon in absent:
        lineup.insert(place, weapon)
    places: dict[Sort, Absent] = {}
    for weapon in lineup:
        places.setdefault(weapon.sort, Absent(len(places), weapon))
    return places
