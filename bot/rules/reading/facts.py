"""Reads the facts after an entry's name, such as `2d6`, `x3` and `hit 55%`."""

import re
from collections.abc import Container, Mapping
from typing import Any

from bot.rules.reading.parsed import ParsedEntry, WeaponFacts
from bot.rules.reading.stat_block import DAMAGE_WORD, QUOTED, unquoted
from bot.rules.text.dice import DICE, DIE, RANGE
from bot.rules.text.names import fold
from bot.rules.text.normalize import normalized
from bot.rules.text.vocabulary import (
    AMMUNITION,
    MEASURES,
)

A_COUNT = r"[0-9]+(?:,[0-9]{3})*"
_POINTS = r"(?:pts?|points?)\b\.?"
_ARMOR = r"(?:soak|armou?r|protection)"
A_MEASURE = rf"""[0-9][0-9.,]*[- ]?(?:(?:{MEASURES})\b\.?|['"’])"""  # `50 ft` or `10'`
_TO_HIT = r" ?%? to hit(?![ :]*[-+]?[0-9])"  # the end of `+5% to hit`, but not of `+5 to hit 60`
_GAP = re.compile(r"(?:[\s,:=()\[\]]|- )*")  # what may stand between facts
# Each group names the field that it fills. The first pattern that fits wins.
_FACTS = [
    re.compile(rf"(?:{pattern})(?![\w!%]|[.,/][0-9])", re.IGNORECASE)
    for pattern in (
        # `uses arrows`, `uses 3 bullets`
        rf"uses:? (?:(?P<uses_each>[0-9]+)x? (?!(?:times|{MEASURES})\b))?"
        rf"(?P<uses>{QUOTED}|[^\W\d]"
        rf"(?:(?! hit ?[-+]?[0-9]| [-+x][0-9]| {DICE})[^(),])*+)",
        # `hit +10`, `+10 to hit`
        r"(?:to )?hit ?%? ?[:=]? ?(?P<hit_bonus>\+ ?[0-9]+|-[0-9]+)(?: ?%)?",
        rf"(?P<hit_bonus>[-+][0-9]+){_TO_HIT}",
        # `hit 55%`, `55% to hit`
        r"(?:to )?hit ?%? ?[:=]? ?(?P<hit>[0-9]+)(?: ?%)?",
        r"(?P<hit>[0-9]+) ?% (?:to )?hit(?![ :]*[0-9])",
        # `x2d6`, `x20`, `20x`
        rf"[x×](?P<quantity>{DICE})",
        rf"[x×*] ?(?P<quantity>{A_COUNT})",
        rf"(?P<quantity>{A_COUNT}) ?[x×]",
        # `(20 arrows)`
        rf"(?<=\()(?P<ammunition_count>{A_COUNT}) (?P<uses>{AMMUNITION})(?=\))",
        # `40-60%`
        rf"(?P<dice>{RANGE}) ?(?P<unit>%)",
        # `2d6+1`, `harm 3-20`, `d8 points of damage`
        rf"(?:{DAMAGE_WORD}:? )?(?P<dice>(?:[0-9]+\+)?(?:{DIE}|[0-9]+ ?- ?[0-9]+)"
        rf"(?:(?! [-+][0-9]+{_TO_HIT}) ?[-+] ?(?:{DIE}|[0-9]+))*)"
        rf"(?: ?{_POINTS})?(?: (?:of )?(?P<label>{DAMAGE_WORD})(?![ :]*[0-9]))?",
        # `5 damage`
        rf"(?P<dice>[0-9]+)(?: ?{_POINTS})? (?:of )?(?P<label>{DAMAGE_WORD})(?![ :]*[0-9])",
        # `(soak 20%)`
        rf"(?<=\()(?P<label>{_ARMOR}):? (?P<number>[0-9]+)(?: ?(?P<unit>%))?",
        # `35`, `55+5`, `48/60`, `20%`, `4 points of natural armor`, but not the 1 of `1-6/2-12`
        r"(?P<number>-?[0-9]+(?:[.,'][0-9]+| [0-9]{3}$)*(?:\+[0-9]+)*(?: ?/ ?[0-9][0-9,]*)?)"
        rf"(?!-[0-9]+/)(?:[- ]?(?P<unit>%|{_POINTS}))?\*?"
        rf"(?: (?:of )?(?:natural )?(?P<label>{_ARMOR})(?![ :]*[0-9]))?",
        # These follow a value, as in `shield 2 spare` and `potion 2d4 heals`.
        r"(?<=[0-9%)] )(?P<spare>spare)",
        r"(?:(?<=[0-9)] )|(?<=[0-9] \())"
        r"(?P<typed_mark>harms(?: (?:and )?pierces)?|heals|healing(?![ :]*[0-9]+\b(?!-)))",
    )
]


def fact_at(plain_text: str, at: int) -> re.Match[str] | None:
    """Matches one fact, such as `2d6`, `x3` or `hit 55%`, at index `at`."""
    for pattern in _FACTS:
        if fact := pattern.match(plain_text, at):
            return fact
    return None


def with_facts_read(parsed: ParsedEntry, at: int, score_names: Container[str] = ()) -> ParsedEntry:
    """Fills in an entry's facts, such as the `d8` and `x2` of `axe d8 x2`.

    `at` is the index in `parsed.text` where the name ends. Text past the last fact becomes
    `leftover`. `score_names` are the folded names of the game's own scores, such as `speed`.
    """
    bare_name = without_unit(parsed.name)
    is_a_score = fold(bare_name) in score_names
    facts, end = _facts_from(parsed.text, at, is_a_score=is_a_score)
    # Facts such as `hit` move into `parsed.weapon`. The rest are fields of `parsed` itself.
    weapon_facts = {field: facts.pop(field, "") for field in WeaponFacts._fields}
    leftover = parsed.text[end:].lstrip(" ,/)]").rstrip(" ,.:")
    parsed = parsed._replace(weapon=WeaponFacts(**weapon_facts), leftover=leftover, **facts)
    if not is_a_score:
        return parsed
    if "%" in parsed.name and parsed.number:  # `Hit % 55` means `Hit 55%`
        return parsed._replace(name=bare_name, unit="%")
    return parsed._replace(name=bare_name)


def _facts_from(text: str, at: int, *, is_a_score: bool) -> tuple[dict[str, Any], int]:
    """Reads facts one after another from index `at`. Returns their fields, and where they end.

    For `2d6 x3`, the fields are `{"dice": "2d6", "quantity": "3"}`.
    """
    plain_text = normalized(text)
    facts: dict[str, str] = {}
    while match := fact_at(plain_text, _past_the_gap(plain_text, at)):
        fact = _fields_of(match, text)
        if not _can_follow(fact, facts, is_a_score=is_a_score):
            break
        if fact.get("label") == "damage" and "label" in facts:
            del fact["label"]  # `(4 armor) d6 damage` is still armor
        facts |= fact
        at = match.end()
    return facts, at


def _past_the_gap(text: str, at: int) -> int:
    """Returns the index after any spaces and punctuation that start at index `at`."""
    gap = _GAP.match(text, at)
    return gap.end() if gap else at


def _fields_of(match: re.Match[str], typed: str) -> dict[str, str]:
    """Returns one fact's fields in standard spellings: `4 points` gives number `4`, unit `pts`.

    `match` was made on the normalized form of `typed`, which has the same indexes.
    """
    fields = {field: value for field, value in match.groupdict().items() if value}
    if "uses" in fields:  # the name of a weapon's ammunition, which must not be normalized
        fields["uses"] = unquoted(typed[match.start("uses") : match.end("uses")].strip())
    if "unit" in fields and fields["unit"] != "%":
        fields["unit"] = "pts"
    if "label" in fields:
        fields["label"] = _one_spelling(fields["label"].lower())
    return fields


def _one_spelling(label: str) -> str:
    """Returns `damage`, `soak` or `armor` for a label such as `dmg` or `protection`."""
    if re.fullmatch(DAMAGE_WORD, label):
        return "damage"
    return "soak" if label == "soak" else "armor"


def _can_follow(fact: Mapping[str, str], earlier: Mapping[str, str], *, is_a_score: bool) -> bool:
    """Returns whether a new `fact` belongs to the same entry as the facts read `earlier`.

    Both map fields to text, as in `{"dice": "d6"}`. A field cannot be given twice, so the second
    die of `axe d8 d6` does not belong. `is_a_score` is for an entry such as `Speed 10`.
    """
    if is_a_score and "number" in earlier and "spare" not in fact:
        return False  # only `spare` may follow a score's number, as in `armor 4 spare`
    if "dice" in earlier and list(fact) == ["number"]:
        return False  # it is an aside, as in `3d6 (2 shots)`
    repeated_fields = fact.keys() & earlier.keys()
    return repeated_fields <= {"label"}  # only labels repeat, as in `(4 armor) d6 damage`


def without_unit(name: str) -> str:
    """Strips a unit from the end of a name, as in `Hit %` or `Speed (ft)`."""
    unit = rf"(?:%|{_POINTS}|(?:{MEASURES})\.?|avg|average)"
    return re.sub(rf"(?i) ?(?:%|[(\[]{unit}[)\]])?[ :]*$", "", name)
