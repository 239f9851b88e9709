"""What the entries of a Lejendary sheet mean."""

import re

from bot.rules.damage import read_damage
from bot.rules.lejendary.powers import GRADES, PSYCHOGENICS, Power, read_grade
from bot.rules.lejendary.powers import POWER_ABILITIES as POWER_ABILITIES
from bot.rules.outcomes import MAX_SCORE
from bot.rules.reading import building
from bot.rules.reading.entry_names import is_a_name
from bot.rules.reading.facts import with_facts_read
from bot.rules.reading.parsed import MAX_ENTRY, ParsedEntry, PowerFacts, does_of
from bot.rules.reading.stat_block import QUOTED, Kind, Line, unquoted
from bot.rules.refusal import Refusal
from bot.rules.sheets.entries import Ability, Detail, Entry, Heading, Notes, Rating
from bot.rules.text.names import MAX_NAME, fold, tidy, titled
from bot.rules.text.normalize import normalized
from bot.rules.text.vocabulary import is_a_weapon
from bot.rules.text.wording import listed

BASE_RATINGS = ("Health", "Precision", "Speed", "Intellect")
RATINGS: tuple[str, ...] = (*BASE_RATINGS, "AEP", "Tablets")
_REPUTES = ("Repute", "Dark Repute", "Disrepute", "Demerits")
DETAILS: tuple[str, ...] = ("Order", "Rank", "Race", *_REPUTES)
ABILITIES: tuple[str, ...] = (
    "Weapons", *POWER_ABILITIES, "Alchemia", "Arcana", "Archery", "Chivalry", "Commerce",
    "Creativity", "Divination", "Evaluation", "Hunting", "Learning", "Luck", "Mechanics",
    "Metallurgy", "Minstrelsy", "Nature", "Panprobability", "Pantology", "Physique", "Planning",
    "Pretense", "Ranging", "Rustic", "Savagery", "Scrutiny", "Stealth", "Swashbuckling", "Tricks",
    "Unarmed Combat", "Urbane", "Waterfaring", "Waylaying",
)  # fmt: skip
KINDS: tuple[Kind, ...] = (Kind.ABILITY, Kind.WEAPON, Kind.ARMOR, Kind.SUPPLY, Kind.POWER)
OFFICIAL_NAMES = {
    **{fold(name): name for name in (*RATINGS, *ABILITIES, "Armor", "Merits")},
    **dict.fromkeys(["h", "hp", "hit points", "hitpoints", "health points", "max hp"], "Health"),
    **dict.fromkeys(["p", "prec"], "Precision"),
    **dict.fromkeys(["s", "spd"], "Speed"),
    **dict.fromkeys(["aeps", "activation energy points"], "AEP"),
    **dict.fromkeys(["armour", "armor protection", "armor points"], "Armor"),
    **dict.fromkeys(["weapon", "weapons ability"], "Weapons"),
    "psychogenic": PSYCHOGENICS,
}
DEFAULT_WEAPON_DICE = "d20"
USUAL_SCORES = range(20, 201)  # a new Ability starts at 20

# `Order: Soldier`, `Race Ilf`, `Repute 3` or `9th rank`.
_DETAIL = re.compile(
    rf"(?P<name>{'|'.join(DETAILS)})"
    r"(?: ?[:=] ?(?P<after_colon>.+)| (?P<after_space>[^0-9]+|[0-9]+(?:st|nd|rd|th)?))"
    r"|(?P<ordinal>[0-9]+(?:st|nd|rd|th)) rank",
    re.IGNORECASE,
)
_ABILITY = rf"(?P<ability>{'|'.join(POWER_ABILITIES)}?)"
# `VII`, `grade 7`, or a Grade's name.
_GRADE_NAMES = "|".join(grade.name for grade in GRADES.values())
_GRADE = rf"(?P<the_word_grade>grade:? )?(?P<grade>[ivx]+|[0-9]+|{_GRADE_NAMES})"
_MARKS = {
    **dict.fromkeys(["harms", "harm", "damage"], "harms"),
    **dict.fromkeys(["heals", "heal", "healing"], "heals"),
    **dict.fromkeys(["pierces", "pierce", "piercing"], "pierces"),
    "erased": "erased",
}
# `Fire Lance enchantment VII 4d6 harms`, or with the Ability after the Grade, or left out.
_POWER_FORMS = [
    re.compile(rf"(?P<name>.+?)[-:=( ]+{middle}(?: grade)?(?P<rest>[,:() ].*)?", re.IGNORECASE)
    for middle in (
        f"{_ABILITY}[,( ]+{_GRADE}",
        f"{_GRADE}[, ]+{_ABILITY}",
        f"(?P<ability>){_GRADE}",
    )
]


def read_own_syntax(line: Line) -> Entry | ParsedEntry | None:
    """Reads a Knack, a Quirk, a detail such as Rank, or a Power. Returns None for anything else."""
    if re.match(r"(?i)(?:knack|quirk)s? ?:", line.text):
        return Notes(text=line.text)
    if detail := _detail(line):
        return detail
    is_listed_as_gear = line.kind_by_heading is not None  # under a heading such as `Weapons:`
    if is_listed_as_gear or len(line.text) > MAX_ENTRY:
        return None
    for form in _POWER_FORMS:
        parts = form.fullmatch(normalized(line.text))
        if parts and (power := _parsed_power(line, parts)):
            return power
    return None


def _detail(line: Line) -> Detail | None:
    """Reads a line that is one detail, such as `Order: Soldier`, `Race Ilf` or `9th rank`."""
    parts = _DETAIL.fullmatch(line.text)
    if not parts:
        return None
    name = fold(parts["name"] or "rank").title()  # `9th rank` matches with no `name` group
    text = parts["after_colon"] or parts["after_space"] or parts["ordinal"]

    # Under `powers:`, `Order Beast` may be a Power, but `Order: Beast` and `Repute 3` are details.
    is_under_another_heading = line.heading not in (None, Heading.RATINGS)
    could_be_another_entry = parts["after_space"] and name not in _REPUTES
    if is_under_another_heading and could_be_another_entry:
        return None

    # The line may go on to other entries, as `Order: Soldier Rank: 3` or `Rank: 4 Speed 9` does.
    has_more_entries = len(text) > MAX_NAME or re.search(r"\w ?: ?\w|[0-9] \w+ [0-9]", text)
    if has_more_entries and not re.fullmatch(QUOTED, text):
        return None
    return Detail(name=name, text=tidy(unquoted(text)))


def _parsed_power(line: Line, parts: re.Match[str]) -> ParsedEntry | None:
    """Reads a line that is shaped like a Power, or returns None if it is likely something else.

    For `Fire Lance enchantment VII 4d6 harms`, the groups of `parts` are the `name` (`Fire Lance`),
    `ability` (`enchantment`), `grade` (`VII`) and `rest` (`4d6 harms`).
    """
    name = line.text[: parts.end("name")]  # as typed, since `parts` matched a normalized copy
    grade = _grade_in(parts, name, line)
    if grade is None:
        return None
    rest, marks = without_marks(parts["rest"] or "")
    parsed = _parsed_after_grade(unquoted(name), rest)
    is_sure = _is_surely_a_power(parts, line)
    seems_something_else = parsed.leftover or is_a_weapon(name)  # such as `Sword II d8`
    if seems_something_else and not is_sure:
        return None
    has_a_clear_name = re.fullmatch(QUOTED, name) or is_a_name(name)
    return parsed._replace(
        text=line.text,
        label="power" if is_sure else "",
        power=PowerFacts(OFFICIAL_NAMES.get(fold(parts["ability"]), ""), grade, marks),
        ambiguous=not has_a_clear_name,
    )


def _parsed_after_grade(name: str, after_grade: str) -> ParsedEntry:
    """Parses the text after a Power's Grade. The `5` of `Mend II 5 heals` counts as its dice."""
    parsed = with_facts_read(ParsedEntry(text=after_grade, name=name), at=0)
    if parsed.number.isdigit() and not (parsed.dice or parsed.unit):
        return parsed._replace(dice=parsed.number, number="")
    return parsed


def _is_surely_a_power(parts: re.Match[str], line: Line) -> bool:
    """Returns whether the line names an Ability, says `grade`, or stands under the Powers heading.

    Far below that heading, a plain number as in `Climb 5` may be a score and not a Grade.
    """
    if parts["ability"] or parts["the_word_grade"]:
        return True
    may_be_a_score = line.list_may_have_ended and parts["grade"].isdigit()
    return line.heading is Heading.POWERS and not may_be_a_score


def _grade_in(parts: re.Match[str], name: str, line: Line) -> int | None:
    """Returns the Grade that `parts` matched after `name`, or None if it only looks like one."""
    if parts["grade"].isdigit() and fold(name) in OFFICIAL_NAMES:  # a score, as in `Speed 9`
        return None
    if line.heading is not Heading.POWERS and not _is_plainly_a_grade(parts):
        return None
    try:
        return read_grade(parts["grade"])
    except Refusal:
        return None


def _is_plainly_a_grade(parts: re.Match[str]) -> bool:
    """Returns whether what `parts` matched is a Grade even with no Powers heading above it."""
    if parts["the_word_grade"]:  # `Mend grade 2`
        return True
    if parts["grade"].isdigit():  # `Dark Sorcery 40` is a score
        return False
    if parts["ability"]:  # `Mend theurgy good`
        return True
    return bool(re.fullmatch("[IVX]+", parts["grade"]))  # `Mend II`, but not `Sword of Good`


def without_marks(text: str) -> tuple[str, tuple[str, ...]]:
    """Takes the marks out of a Power's text: `4d6 damage` gives `("4d6", ("harms",))`."""
    # Drop punctuation, and the `and` of `harms and pierces`.
    words = re.sub(r"[,:()]|\band(?= pierc)", " ", text).split()
    marks = tuple(_MARKS[word.lower()] for word in words if word.lower() in _MARKS)
    return " ".join(word for word in words if word.lower() not in _MARKS), marks


def kind_by_the_rules(parsed: ParsedEntry, under: Heading | None = None) -> Kind | None:
    """Returns the entry's kind if Lejendary's rules know its name and its value suits it."""
    # The rules' own spelling: `hp` gives `Health`.
    official_name = OFFICIAL_NAMES.get(fold(parsed.name))
    if fold(parsed.name) == "harm" and parsed.dice:  # `harm 2d6`
        return Kind.WEAPON
    if official_name in BASE_RATINGS and parsed.is_only_dice:  # `Health 4d10`
        return Kind.RATING
    if not (official_name and parsed.number):
        return None
    seems_a_weapon_or_power = parsed.dice or parsed.power.grade or parsed.label == "damage"
    if seems_a_weapon_or_power:
        return None
    if official_name == "Armor":
        return Kind.ARMOR
    is_never_a_percentage = official_name in ("Health", "Speed", "AEP", "Tablets")
    if is_never_a_percentage and parsed.unit == "%":
        return None
    if parsed.label:  # a word such as `armor` or `soak` says that it is no rating or Ability
        return None
    return Kind.ABILITY if official_name in ABILITIES else Kind.RATING


def number_suits(parsed: ParsedEntry, kind: Kind) -> bool:
    """Returns whether the entry's number is usual for that kind: 4 suits armor, 55 an Ability."""
    if kind is Kind.ARMOR:
        return parsed.unit != "%" and parsed.leading_integer < USUAL_SCORES.start
    if kind is Kind.ABILITY:
        return parsed.unit == "%" or parsed.leading_integer in USUAL_SCORES
    return True


def entry(parsed: ParsedEntry, kind: Kind) -> Entry:
    """Builds the sheet's entry from parsed text, once it is settled what `kind` of entry it is."""
    official_name = OFFICIAL_NAMES.get(fold(parsed.name))  # `hp` gives `Health`
    if official_name == "Merits" and kind in (Kind.RATING, Kind.ABILITY):
        raise Refusal("Merits are not written on the sheet. A GM gives them with `/merits award`.")
    if kind is Kind.RATING:
        return _rating(official_name or parsed.name, parsed)
    if kind is Kind.ABILITY:
        name = official_name if official_name in ABILITIES else titled(parsed.name)
        return Ability(name=name, score=parsed.integer_within(0, MAX_SCORE))
    if kind is Kind.POWER:
        return _power(parsed)
    if kind is Kind.ARMOR and parsed.unit == "%":
        raise Refusal("Armor here is points, not a percentage, as in `armor 4`.")
    if official_name == "Armor" and kind is Kind.ARMOR and not parsed.quoted:
        parsed = parsed._replace(name="Armor")  # `armour 4` is saved as `Armor 4`
    return building.gear(parsed, kind, MAX_SCORE, DEFAULT_WEAPON_DICE)


def _power(parsed: ParsedEntry) -> Power:
    if not (parsed.power.ability and parsed.power.grade):
        raise Refusal("A Power needs its Ability and Grade, as in `Fire Lance enchantment VII`.")
    needs_a_tablet = parsed.power.ability != PSYCHOGENICS
    return Power(
        name=parsed.name,
        ability=parsed.power.ability,
        grade=parsed.power.grade,
        dice=str(read_damage(parsed.dice)) if parsed.dice else None,
        does=does_of(parsed.power.marks),
        erased="erased" in parsed.power.marks and needs_a_tablet,  # erased from its Memory Tablet
    )


def _rating(name: str, parsed: ParsedEntry) -> Rating:
    """Builds a rating from dice (`health 3d6`), a pool (`health 48/60`) or a plain number."""
    if name not in RATINGS:
        raise Refusal(f"The ratings are {listed(RATINGS)}.")
    if name in BASE_RATINGS and parsed.is_only_dice:
        return building.rolled_rating(name, parsed, is_health=name == "Health")
    if name in ("Health", "AEP"):
        return building.pool(name, parsed, is_health=name == "Health")
    # Only Speed keeps a fraction, rounded down to a quarter: `speed 10.6` gives 10.5.
    fraction = parsed.fraction // 0.25 * 0.25 if name == "Speed" else 0
    return Rating(name=name, value=parsed.integer_within(0, MAX_SCORE) + fraction)
