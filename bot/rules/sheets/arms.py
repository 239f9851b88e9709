"""The order of a character's weapons, which outlasts their absence. The first is the usual one."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from bot.rules.sheets.entries import MAX_ENTRIES, Gear, Identity


class Absent(NamedTuple):
    """A weapon that has left a sheet, and its place among those there and those away."""

    place: int
    weapon: Gear


def weapons_in_their_old_order(
    before: Sequence[Gear],
    after: Sequence[Gear],
    absent: Sequence[Absent],
    routine: Collection[str],
) -> tuple[tuple[Gear, ...], tuple[Absent, ...]]:
    """Returns `after` with its weapons in their old order, and the weapons no longer held.

    `before` and `after` are the gear on either side of a move. `absent` are weapons that left
    earlier: one that comes back takes its old place, while a new weapon comes last.
    """
    lineup = _lineup(before, absent)
    places = {identity: place for place, identity in enumerate(lineup)}
    weapons = [thing for thing in after if thing.is_weapon]
    weapons.sort(key=lambda weapon: places.get(weapon.identity, len(places)))
    # The weapons change places among themselves, and other things stay where they are.
    sorted_weapons = iter(weapons)
    gear = tuple(next(sorted_weapons) if thing.is_weapon else thing for thing in after)
    held = {weapon.identity for weapon in weapons}
    now_absent = [Absent(places[key], weapon) for key, weapon in lineup.items() if key not in held]
    # To keep the list short, a weapon far down the order is forgotten, unless `routine` names it.
    remembered = [
        one for one in now_absent if one.place < MAX_ENTRIES or one.weapon.name in routine
    ]
    return gear, tuple(remembered)


def _lineup(gear: Sequence[Gear], absent: Sequence[Absent]) -> dict[Identity, Gear]:
    """Returns the held weapons in order, with each absent one put back in its place."""
    weapons = [thing for thing in gear if thing.is_weapon]
    for place, weapon in absent:
        weapons.insert(place, weapon)
    lineup: dict[Identity, Gear] = {}
    for weapon in weapons:
        lineup.setdefault(weapon.identity, weapon)
    return lineup
