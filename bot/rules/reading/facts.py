"""Reads the facts after an entry's name, such as `2d6`, `x3` and `hit 55%`."""

import re
from collections.abc import Container
from typing import Any

from bot.rules.reading.parsed import ParsedEntry, WeaponFacts
from bot.rules.reading.stat_block import HARM, QUOTED, unquoted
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
        rf"(?<=\()(?P<ammunition>{A_COUNT}) (?P<uses>{AMMUNITION})(?=\))",
        # `40-60%`
        rf"(?P<dice>{RANGE}) ?(?P<unit>%)",
        # `2d6+1`, `harm 3-20`, `d8 points of damage`
        rf"(?:{HARM}:? )?(?P<dice>(?:[0-9]+\+)?(?:{DIE}|[0-9]+ ?- ?[0-9]+)"
        rf"(?:(?! [-+][0-9]+{_TO_HIT}) ?[-+] ?(?:{DIE}|[0-9]+))*)"
        rf"(?: ?{_POINTS})?(?: (?:of )?(?P<label>{HARM})(?![ :]*[0-9]))?",
        # `5 damage`
        rf"(?P<dice>[0-9]+)(?: ?{_POINTS})? (?:of )?(?P<label>{HARM})(?![ :]*[0-9])",
        # `(soak 20%)`
        rf"(?<=\()(?P<label>{_ARMOR}):? (?P<number>[0-9]+)(?: ?(?P<unit>%))?",
        # `35`, `55+5`, `48/60`, `20%`, `4 points of natural armor`
        r"(?P<number>-?[0-9]+(?:[.,'][0-9]+| [0-9]{3}$)*(?:\+[0-9]+)*(?: ?/ ?[0-9][0-9,]*)?)"
        rf"(?:[- ]?(?P<unit>%|{_POINTS}))?\*?"
        rf"(?: (?:of )?(?:natural )?(?P<label>{_ARMOR})(?![ :]*[0-9]))?",
        # These follow a value, as in `shield 2 spare` and `potion 2d4 heals`.
        r"(?<=[0-9%)] )(?P<spare>spare)",
        r"(?:(?<=[0-9)] )|(?<=[0-9] \())"
        r"(?P<mark>harms(?: (?:and )?pierces)?|heals|healing(?![ :]*[0-9]+\b(?!-)))",
    )
]


def fact_at(plain_text: str, at: int) -> re.Match[str] | None:
    """Matches one fact, such as `2d6`, `x3` or `hit 55%`, at index `at`."""
    for pattern in _FACTS:
        if fact := pattern.match(plain_text, at):
            return fact
    return None


def after_name(parsed: ParsedEntry, at: int, known: Container[str] = ()) -> ParsedEntry:
    """Reads facts from index `at` of the entry's text, until one repeats or none is found.

    A `%` after a `known` name moves to the number, so `Hit % 55` is read as `Hit 55%`.
    """
    bare_name = without_unit(parsed.name)
    is_known = fold(bare_name) in known
    facts, end = _facts_from(parsed.text, at, is_a_score=is_known)
    name = bare_name if is_known else parsed.name
    name_had_percent = name != parsed.name and "%" in parsed.name  # as in `Hit % 55`
    if facts.get("unit") == "%" or ("number" in facts and name_had_percent):
        facts["unit"] = "%"
    elif "unit" in facts:  # any spelling of `points`
        facts["unit"] = "pts"
    weapon = WeaponFacts._make(facts.pop(field, "") for field in WeaponFacts._fields)
    leftover = parsed.text[end:].lstrip(" ,/)]").rstrip(" ,.:")
    return parsed._replace(name=name, weapon=weapon, leftover=leftover, **facts)


def _facts_from(text: str, at: int, *, is_a_score: bool) -> tuple[dict[str, Any], int]:
    """Returns the facts from index `at`, by their groups in `_FACTS`, and where they end.

    `is_a_score` means that the game knows the entry's name. Only `spare` may follow its number.
    """
    plain_text = normalized(text)
    facts: dict[str, str] = {}
    while (gap := _GAP.match(plain_text, at)) and (match := fact_at(plain_text, gap.end())):
        new = {field: value for field, value in match.groupdict().items() if value}
        is_past_the_score = is_a_score and "number" in facts and "spare" not in new
        is_repeated = any(field in facts for field in new if field != "label")
        is_an_aside = "dice" in facts and list(new) == ["number"]  # as in `3d6 (2 shots)`
        if is_past_the_score or is_repeated or is_an_aside:
            break
        if "uses" in new:  # from the text, to keep the name's own letters
            new["uses"] = unquoted(text[slice(*match.span("uses"))].strip())
        if "label" in new:
            new["label"] = _one_spelling(new["label"], earlier=facts.get("label"))
        facts |= new
        at = match.end()
    return facts, at


def _one_spelling(label: str, earlier: str | None) -> str:
    """Returns `harm`, `soak` or `armor` for a label such as `dmg` or `protection`."""
    word = label.lower()
    if re.fullmatch(HARM, word):
        return earlier or "harm"  # it does not overrule the entry's earlier label
    return "soak" if word == "soak" else "armor"


def without_unit(name: str) -> str:
    """Strips a unit from the end of a name, as in `Hit %` or `Speed (ft)`."""
    unit = rf"(?:%|{_POINTS}|(?:{MEASURES})\.?|avg|average)"
    return re.sub(rf"(?i) ?(?:%|[(\[]{unit}[)\]])?[ :]*$", "", name)
