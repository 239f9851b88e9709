"""The order of a character's weapons, which outlasts their absence. The first is the usual one."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from bot.rules.sheets.entries import MAX_ENTRIES, Gear, Identity


class Absent(NamedTuple):
    """A weapon that has left a sheet, and its place among those there and those away."""

    place: int
    weapon: Gear


def in_lineup_order(gear: Sequence[Gear], lineup: dict[Identity, Gear]) -> tuple[Gear, ...]:
    """Returns the gear with its weapons in the order of `lineup`, and any new weapon last.

    The weapons change places among themselves, and other things stay where they are.
    """
    places = {identity: place for place, identity in enumerate(lineup)}
    weapons = [thing for thing in gear if thing.is_weapon]
    weapons.sort(key=lambda weapon: places.get(weapon.identity, len(places)))
    return tuple(weapons.pop(0) if thing.is_weapon else thing for thing in gear)


def absent_weapons(
    gear: Sequence[Gear], lineup: dict[Identity, Gear], routine: Collection[str]
) -> tuple[Absent, ...]:
    """Returns the weapons of `lineup` that are not in `gear`, each with its place in the lineup."""
    held = {thing.identity for thing in gear if thing.is_weapon}
    absent = []
    for place, weapon in enumerate(lineup.values()):
        # To keep the list short, a weapon far down is forgotten, unless the routine names it.
        is_worth_remembering = place < MAX_ENTRIES or weapon.name in routine
        if is_worth_remembering and weapon.identity not in held:
            absent.append(Absent(place, weapon))
    return tuple(absent)


def weapon_lineup(gear: Sequence[Gear], absent: Sequence[Absent]) -> dict[Identity, Gear]:
    """Returns the weapons in `gear` in order, with each absent one put back in its old place."""
    weapons = [thing for thing in gear if thing.is_weapon]
    for place, weapon in absent:
        weapons.insert(place, weapon)
    lineup: dict[Identity, Gear] = {}
    for weapon in weapons:
        lineup.setdefault(weapon.identity, weapon)  # of identical weapons, the first is kept
    return lineup
