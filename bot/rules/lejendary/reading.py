"""What the entries of a Lejendary sheet mean."""

import re

from bot.rules.damage import read_damage
from bot.rules.entries import Ability, Detail, Entry, Heading, Rating
from bot.rules.keyboards import plain_keys
from bot.rules.lejendary.powers import GRADES, POWER_ABILITIES, PSYCHOGENICS, Power, read_grade
from bot.rules.names import fold, tidy, titled
from bot.rules.outcomes import MAX_SCORE, Does
from bot.rules.reading import meanings
from bot.rules.reading.meanings import GEAR_KINDS, Doubt, OnSheet
from bot.rules.reading.shapes import MAX_ENTRY, Shape, entry_name
from bot.rules.reading.stat_block import Kind, Line
from bot.rules.refusal import Refusal
from bot.rules.vocabulary import (
    is_bookkeeping,
    is_shield_or_helm,
    sounds_like_a_weapon,
    sounds_like_armor,
)
from bot.rules.wording import quote

BASE_RATINGS = ("Health", "Precision", "Speed", "Intellect")
DETAILS: tuple[str, ...] = ("Order", "Rank", "Race")
RATINGS: tuple[str, ...] = (*BASE_RATINGS, "AEP", "Tablets")
KNOWN = {
    **{fold(name): name for name in (*RATINGS, "Armor", "Weapons")},
    **dict.fromkeys(["h", "hp", "hit points", "hitpoints", "health points", "max hp"], "Health"),
    **dict.fromkeys(["p", "prec"], "Precision"),
    **dict.fromkeys(["s", "spd"], "Speed"),
    **dict.fromkeys(["aeps", "activation energy points"], "AEP"),
    **dict.fromkeys(["armour", "armor protection", "armor points"], "Armor"),
    **dict.fromkeys(["weapon", "weapons ability"], "Weapons"),
    "psychogenic": PSYCHOGENICS,
}
USUAL_SCORES = range(20, 201)  # a new Ability starts at 20

_ABILITIES = frozenset(map(fold, POWER_ABILITIES)) | {
    *("alchemia", "arcana", "archery", "chivalry", "commerce", "creativity", "divination"),
    *("evaluation", "hunting", "learning", "luck", "mechanics", "metallurgy", "minstrelsy"),
    *("nature", "panprobability", "pantology", "physique", "planning", "pretense", "ranging"),
    *("rustic", "savagery", "scrutiny", "stealth", "swashbuckling", "tricks", "unarmed combat"),
    *("urbane", "waterfaring", "waylaying", "weapons"),
}
_DETAIL = re.compile(rf"({'|'.join(DETAILS)})(?: ?[:=] ?| )(.+)", re.IGNORECASE)
_ABILITY = f"{'|'.join(POWER_ABILITIES)}?"
_GRADE = rf"[ivx]+|[0-9]+|{'|'.join(grade.name for grade in GRADES.values())}"
_MARKS: dict[str, Does] = {
    **dict.fromkeys(["harms", "harm", "damage"], "harms"),
    **dict.fromkeys(["heals", "heal", "healing"], "heals"),
}
_POWER_FORMS = [
    re.compile(rf"(?P<name>.+?)[-:=( ]+{middle}(?: grade)?(?P<rest>[,:() ].*)?", re.IGNORECASE)
    for middle in (
        rf"(?P<ability>{_ABILITY})[,( ]+(?:grade:? )?(?P<grade>{_GRADE})",
        rf"(?:grade )?(?P<grade>{_GRADE})[, ]+(?P<ability>{_ABILITY})",
    )
]


def is_usual_score(name: str) -> bool:
    return fold(name) in _ABILITIES


def whole_line(line: Line) -> Entry | None:
    if line.kind:
        return None
    keys = plain_keys(line.text) if len(line.text) <= MAX_ENTRY else ""
    forms = _POWER_FORMS if line.heading is Heading.POWERS else _POWER_FORMS[:1]
    power = next(filter(None, (form.fullmatch(keys) for form in forms)), None)
    # Outside its heading, `Dark Sorcery 40` is an Ability rather than a Power of Grade 40.
    if power and (line.heading is Heading.POWERS or power["grade"][0].isalpha()):
        return _power(line.text, power)
    detail = _DETAIL.fullmatch(line.text)
    # Under Abilities or gear, `Race Lore 30` is one of those; `race: Elf` is a detail anywhere.
    if detail and (line.heading in (None, Heading.RATINGS) or re.match(r"\w+ ?[:=]", line.text)):
        return Detail(name=fold(detail[1]).title(), text=tidy(detail[2]))
    return None


def _power(text: str, parts: re.Match[str]) -> Power:
    typed = fold(parts["ability"])
    ability = KNOWN.get(typed, typed.capitalize())
    words = re.sub("[,:()]", " ", parts["rest"] or "").lower().split()
    dice = " ".join(word for word in words if word not in ("erased", *_MARKS))
    return Power(
        name=entry_name(text[: parts.end("name")], text),
        ability=ability,
        grade=read_grade(parts["grade"]),
        dice=str(read_damage(dice)) if dice else None,
        does=next((_MARKS[word] for word in words if word in _MARKS), None),
        erased="erased" in words and ability != PSYCHOGENICS,
    )


def kind_of(shape: Shape, heading: Heading | None, on_sheet: OnSheet) -> Kind | Doubt:
    name = fold(shape.name)
    known = KNOWN.get(name)
    if name in ("merit", "merits"):
        raise Refusal("Merits are not written on the sheet. A GM gives them with `/merits award`.")
    if known in RATINGS and (shape.number or (shape.dice and len(name) > 1)):
        return Kind.RATING
    if known and shape.number and not shape.means:
        return Kind.ARMOR if known == "Armor" else Kind.ABILITY
    if heading is Heading.POWERS:
        raise Refusal(
            f"I can't read the Power {quote(shape.text)}. Give its name, Ability and Grade, "
            "as in `Fire Lance enchantment VII 3d20`."
        )
    if kind := meanings.evident_gear(shape, on_sheet):
        return kind
    if shape.number:
        return _kind_of_number(shape, heading, on_sheet)
    first = name.split()[0]
    if heading is not Heading.GEAR and (first in KNOWN or is_usual_score(first)):
        raise shape.mistake(f"It needs a number in digits, with no sign, as in `{first} 12`.")
    return meanings.without_a_number(shape, heading, on_sheet)


def _kind_of_number(shape: Shape, heading: Heading | None, on_sheet: OnSheet) -> Kind | Doubt:
    name, digits = fold(shape.name), re.match("[0-9]{0,9}", shape.number)
    number = int(digits[0] or 0) if digits else 0
    if shape.dice or shape.hit or shape.quantity:
        return meanings.gear_by_name(shape, heading, on_sheet) or Doubt([*GEAR_KINDS, Kind.NOTE])
    armor = sounds_like_armor(name)
    had = (Heading.ABILITIES, name) in on_sheet and not armor
    if heading is Heading.ABILITIES or had or is_usual_score(name):
        return Kind.ABILITY
    kinds = [Kind.ABILITY, *GEAR_KINDS, Kind.NOTE]
    if (Heading.ABILITIES, name) in on_sheet and heading is not Heading.GEAR:
        return Doubt(kinds)
    kind = meanings.gear_by_name(shape, heading, on_sheet)
    if kind is None and is_shield_or_helm(name) and number < USUAL_SCORES.start:
        kind = Kind.ARMOR
    if kind:
        return Doubt(kinds) if shape.unit == "%" else kind
    near = meanings.near_miss(name, (*RATINGS, "Armor", "Weapons", *POWER_ABILITIES), on_sheet)
    odd_name = armor or sounds_like_a_weapon(name) or is_bookkeeping(name) or len(name) < 3
    odd_number = shape.unit != "%" and (
        shape.unit or shape.number_first or number not in USUAL_SCORES
    )
    if near or odd_name or odd_number or heading is Heading.GEAR:
        return Doubt(kinds, near)
    return Kind.ABILITY


def entry(shape: Shape, kind: Kind) -> Entry:
    known = KNOWN.get(fold(shape.name))
    if kind is Kind.RATING:
        return _rating(known or shape.name, shape)
    if kind is Kind.ABILITY:
        return Ability(name=known or titled(shape.name), score=shape.whole(0, MAX_SCORE))
    if known == "Armor":
        if shape.unit == "%":
            raise shape.mistake("Armor here is points, not a percentage, as in `armor 4`.")
        shape = shape._replace(name=known)
    return meanings.gear(shape, kind, MAX_SCORE)


def _rating(name: str, shape: Shape) -> Rating:
    if name in ("Health", "AEP"):
        return meanings.pool(name, shape, least=int(name == "Health"))
    if name != "Speed":
        return Rating(name=name, value=shape.whole(0, MAX_SCORE))
    number = re.fullmatch(r"([0-9]{1,3})(?:[.,](50?|00?))?", shape.number)
    if not number:
        raise shape.mistake(f"Speed is a whole or half point up to {MAX_SCORE}, as in `10.5`.")
    return Rating(name=name, value=float(f"{number[1]}.{number[2] or 0}"))
