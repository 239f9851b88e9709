"""Applies the limits on typed sheets to sheets that come from an export."""

from collections import Counter
from collections.abc import Sequence
from typing import TypeVar

from bot.records.stashes import MAX_STASHES
from bot.rules.damage import read_damage
from bot.rules.lejendary.avatar import Avatar
from bot.rules.outcomes import MAX_SCORE
from bot.rules.refusal import Refusal, require_short, require_within
from bot.rules.sheets.arms import Absent
from bot.rules.sheets.effects import MAX_EFFECTS, checked_effect
from bot.rules.sheets.entries import (
    MAX_ENTRIES,
    MAX_QUANTITY,
    MAX_ROUTINE,
    Ability,
    Detail,
    Entry,
    Gear,
    Heading,
    Rating,
    Routine,
)
from bot.rules.sheets.pool import MAX_POOL
from bot.rules.sheets.sheet import MAX_BOX, Sheet
from bot.rules.sheets.unrolled import HEALTH_DICE, checked_range
from bot.rules.text.names import tidy
from bot.rules.text.wording import quote

S = TypeVar("S", bound=Sheet)
E = TypeVar("E", bound=Entry)

# An earlier release's sheet may be longer as this one writes it, or bear several fights' effects.
_MOST_TEXT = 2 * MAX_BOX * len(Heading)
_MOST_EFFECTS = 10 * MAX_EFFECTS


def within_bounds(sheet: S) -> S:
    """Returns the sheet with its names tidied, or refuses it if it could not have been typed."""
    entries = [_entry_within_bounds(entry, sheet) for entry in sheet.entries()]
    _require_typeable(sheet, entries)
    absent = (Absent(place, _entry_within_bounds(weapon, sheet)) for place, weapon in sheet.absent)
    lost = tuple(map(tidy, sheet.lost[:MAX_ENTRIES]))
    effects = tuple(map(checked_effect, sheet.effects))
    return sheet.but(absent=tuple(absent)).with_entries(entries).but(effects=effects, lost=lost)


def _require_typeable(sheet: Sheet, entries: list[Entry]) -> None:
    """Refuses a sheet that is larger than play can make one, or that has an entry twice."""
    most_entries = MAX_ENTRIES + 1  # a typed sheet's limit does not count its AEPs
    require_within("The number of entries", len(entries), 0, most_entries)
    require_within("The number of effects", len(sheet.effects), 0, _MOST_EFFECTS)
    for (_, name), times in Counter(entry.key for entry in entries).items():
        if times > 1:
            raise Refusal(f"{quote(name)} is on the sheet twice.")
    require_short("The notes", sheet.notes, MAX_BOX)
    require_short("A sheet", "".join(entry.name for entry in entries), _MOST_TEXT)
    most_absent = MAX_ENTRIES + MAX_ROUTINE  # a sheet remembers its first weapons and its routine's
    require_within("The number of absent weapons", len(sheet.absent), 0, most_absent)


def gear_within_bounds(gear: Sequence[Gear]) -> tuple[Gear, ...]:
    """Refuses a stash's numbers that could not have been typed, and tidies its names."""
    # After a move to another server, one stash may hold the things of several.
    require_within("The number of things in a stash", len(gear), 0, MAX_STASHES * MAX_ENTRIES)
    loosest_sheet = Avatar()  # either game's things may be here, and Lejendary allows more armor
    with_fixed_quantities = (item.but(rolled_with=None) for item in gear)
    things = {item.key: _entry_within_bounds(item, loosest_sheet) for item in with_fixed_quantities}
    if len(things) < len(gear):
        raise Refusal("A stash in the export has the same thing twice.")
    return tuple(things.values())


def _entry_within_bounds(entry: E, sheet: Sheet) -> E:
    """Returns the entry with its name tidied, or refuses it if it could not have been typed."""
    name = tidy(entry.name)
    match entry:
        case Rating(value=value, current=int(current)):  # a pool, such as `health 48/60`
            least = 1 if name == sheet.words.health else 0
            require_within(name, int(value), least, MAX_POOL)
            require_within(f"What is left of {name}", current, -MAX_POOL, int(value))
        case Rating(value=value) if value % 0.25:  # a rating moves in quarters at the finest
            raise Refusal(f"{name} cannot be {value:g}.")
        case Rating(value=value) | Ability(score=value):
            require_within(name, int(value), 0, MAX_SCORE)
        case Gear():
            require_within(f"The armor of {name}", entry.armor or 0, 0, sheet.most_armor)
            require_within(f"The score of {name}", entry.hit or 0, 0, MAX_SCORE)
            require_within(f"The bonus of {name}", entry.hit_bonus or 0, -MAX_SCORE, MAX_SCORE)
            require_within(f"What {name} uses", entry.ammunition_per_attack, 1, MAX_SCORE)
            require_within(f"The number of {name}", entry.count, 0, MAX_QUANTITY)
            # These calls only check: `tidy` refuses a name that is blank or too long.
            tidy(entry.uses or name)
            tidy(entry.own_name or name)
            if entry.does and not entry.dice:
                raise Refusal(f"{name} is marked `{entry.does}`, but has no dice.")
        case Detail(text=text):
            tidy(text)  # only checks that it is neither blank nor too long
        case Routine(weapons=weapons):
            require_within("The number of attacks in one action", len(weapons), 0, MAX_ROUTINE)
    _require_valid_dice(entry, is_health=name == sheet.words.health)
    return entry if name == entry.name else entry.model_copy(update={"name": name})


def _require_valid_dice(entry: Entry, *, is_health: bool) -> None:
    """Refuses bad dice for a value, as in `2d6 gp`, or for damage, as in `sword d8`."""
    if value_dice := getattr(entry, "rolled_with", None):
        if is_health:
            checked_range(value_dice, *HEALTH_DICE)
        else:
            most = MAX_QUANTITY if isinstance(entry, Gear) else MAX_SCORE
            checked_range(value_dice, least=0, most=most)
    if damage_dice := getattr(entry, "dice", None):
        read_damage(damage_dice)  # refuses what it cannot read
