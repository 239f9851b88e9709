"""What the entries of a Lejendary stat block mean."""

import re
from collections.abc import Container

from bot.rules.damage import DAMAGE, read_damage
from bot.rules.entries import Gear, gear, gear_entry, mistake, sounds_like_armor, whole
from bot.rules.lejendary.powers import (
    AEPS_PER_SPEED,
    POWER_ABILITIES,
    PSYCHOGENICS,
    Power,
    read_grade,
)
from bot.rules.names import fold, tidy, titled
from bot.rules.outcomes import MAX_SCORE
from bot.rules.pool import Pool
from bot.rules.refusal import Refusal, quote
from bot.rules.stat_block import Entry, Heading, Key, Line, entry_name, shape

BASE_RATINGS = ("Health", "Precision", "Speed", "Intellect")
DETAILS = ("Order", "Rank", "Race")
_NUMBERS = (*BASE_RATINGS, "AEP", "Tablets")
ALIASES = {fold(name): name for name in (*_NUMBERS, *DETAILS, "Armor", "Weapons")} | {
    "hp": "Health",
    "prec": "Precision",
    "spd": "Speed",
    "aeps": "AEP",
    "armour": "Armor",
    "weapon": "Weapons",
    "psychogenic": PSYCHOGENICS,
}

# A shield with a number as high as a new Ability's is an Ability.
_PLAINLY_ARMOR = re.compile(r"(armou?r|\b(chain|plate)?mail) \S+$|\b(shield|helm|helmet) 1?[0-9]$")
_DETAIL = re.compile(rf"({'|'.join(DETAILS)})(?: ?[:=] ?| )(.+)", re.IGNORECASE)
_POWER_VALUE = (
    rf"(?P<ability>{'|'.join(POWER_ABILITIES)}?) (?:grade )?(?P<grade>[ivx]+|[0-9]+)"
    rf"(?: (?P<dice>{DAMAGE}))?(?P<erased> erased)?"
)
_POWER = re.compile(rf"(?P<name>.+?)(?: ?[:=] ?| )(?P<value>{_POWER_VALUE})", re.IGNORECASE)


def understand(line: Line, on_sheet: Container[Key]) -> Entry:
    """`on_sheet` holds the keys of the entries that the sheet already has."""
    power = _POWER.fullmatch(line.text[:200])
    # Outside its heading, `Dark Sorcery 40` is an Ability rather than a Power of Grade 40.
    if power and (line.heading is Heading.POWERS or power["grade"].isalpha()):
        return Entry(Heading.POWERS, entry_name(power["name"], line.text), power["value"])
    detail = _DETAIL.fullmatch(line.text)
    # Under Abilities or gear, `Race Lore 30` is one of those; `race: Elf` is a detail anywhere.
    if detail and (line.heading in (None, Heading.RATINGS) or re.match(r"\w+ ?[:=]", line.text)):
        return Entry(Heading.RATINGS, ALIASES[fold(detail[1])], tidy(detail[2]))
    return _by_shape(line, on_sheet)


def _by_shape(line: Line, on_sheet: Container[Key]) -> Entry:
    name, arms, number = shape(line.text)
    known = ALIASES.get(fold(name))
    if fold(name) in ("merit", "merits"):
        raise Refusal("Merits are not written on the sheet. A GM gives them with `/merits award`.")
    if known in (*_NUMBERS, *DETAILS) and (number or arms):
        return Entry(Heading.RATINGS, known, number or arms)
    if known in ("Armor", "Weapons") and number:
        return Entry(Heading.GEAR if known == "Armor" else Heading.ABILITIES, known, number)
    if line.heading is Heading.POWERS:
        raise Refusal(
            f"I can't read the Power {quote(line.text)}. Give its name, Ability and Grade, "
            "as in `Fire Lance enchantment VII 3d20`."
        )
    if number and (Heading.ABILITIES, fold(name)) in on_sheet and not sounds_like_armor(name):
        return Entry(Heading.ABILITIES, known or titled(name), number)
    worn = (Heading.GEAR, fold(name)) in on_sheet or _PLAINLY_ARMOR.search(f"{fold(name)} {number}")
    if arms or line.heading is Heading.GEAR or (worn and line.heading is not Heading.ABILITIES):
        return gear_entry(name, arms or number)
    if not number:
        raise Refusal(
            f"{quote(line.text)} needs a plain number or dice, as in `stealth 35` or `sword d20`. "
            "Other things go under `gear:` or `notes:`."
        )
    return Entry(Heading.ABILITIES, known or titled(name), number)


def speed(entry: Entry) -> float:
    number = re.fullmatch(r"([0-9]{1,3})(?:[.,](50?|00?))?", entry.value or "")
    if not number:
        raise mistake(
            entry, f"Speed is a whole or half point up to {MAX_SCORE}, as in `speed 10.5`."
        )
    return float(f"{number[1]}.{number[2] or 0}")


def aeps_spent(entry: Entry | None, speed: float | None, was: Pool | None) -> int:
    maximum = int((speed or 0) * AEPS_PER_SPEED)
    if entry is None:
        return maximum - was.resized(maximum).current if was else 0
    current, *top = (entry._replace(value=part.strip()) for part in str(entry.value).split("/"))
    if speed is None or (top and whole(top[0], most=10**9) != maximum):
        raise mistake(entry, f"The most AEPs are Speed x{AEPS_PER_SPEED}, which is {maximum} here.")
    return maximum - whole(current, most=maximum)


def lejendary_gear(entry: Entry) -> Gear:
    item = gear(entry, MAX_SCORE)
    if item.hit is not None:
        raise mistake(entry, "Every weapon hits by the Weapons Ability; leave `hit` out.")
    return item


def power(entry: Entry) -> Power:
    parts = re.fullmatch(_POWER_VALUE, entry.value or "", re.IGNORECASE)
    if not parts:
        raise mistake(entry, "Give an Ability and a Grade, as in `Mend theurgy II`.")
    ability = ALIASES.get(fold(parts["ability"]), fold(parts["ability"]).capitalize())
    try:
        grade = read_grade(parts["grade"])
        dice = str(read_damage(parts["dice"])) if parts["dice"] else None
    except Refusal as refusal:
        raise mistake(entry, str(refusal)) from None
    erased = bool(parts["erased"]) and ability != PSYCHOGENICS
    return Power(name=entry.name, ability=ability, grade=grade, dice=dice, erased=erased)


def power_entry(power: Power) -> Entry:
    parts = (power.ability, power.cost.numeral, power.dice, "erased" if power.erased else None)
    return Entry(Heading.POWERS, power.name, " ".join(filter(None, parts)))
