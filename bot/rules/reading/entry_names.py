"""Tells an entry's name from a label, a count or a sentence."""

import re
from collections.abc import Container

from bot.rules.reading.facts import A_COUNT, A_MEASURE
from bot.rules.reading.parsed import ParsedEntry
from bot.rules.reading.stat_block import split_into_lines
from bot.rules.refusal import Refusal
from bot.rules.text.dice import DICE, DIE
from bot.rules.text.names import MAX_NAME, fold, tidy
from bot.rules.text.normalize import normalized
from bot.rules.text.vocabulary import (
    MEASURES,
    is_a_coin,
    is_a_supply,
    is_a_weapon,
    is_plural,
    sounds_counted,
    sounds_like_a_remark,
    sounds_like_a_weapon,
)
from bot.rules.text.wording import quote

# The start of `12 arrows`, `3x rope` or `60% Stealth`, but not of `50 ft rope`.
_NUMBER_FIRST = re.compile(
    rf"(?!{A_MEASURE})(?P<number>{A_COUNT})(?:(?P<times> ?[x×])|(?P<unit>%))? (?=[^\W\d])",
    re.IGNORECASE,
)
# A colon, an equals sign, a die, or a number that is a word by itself, such as `12`, `x3` or `40%`.
_VALUE_INSIDE = re.compile(rf"[:=]|(?<![^\s(])[-+x×]?[0-9][0-9.,/-]*[%k]?(?![^\s)])|\b{DIE}")


def with_its_name_cleaned(parsed: ParsedEntry, score_names: Container[str]) -> ParsedEntry:
    """Takes what is not name out of the name, and marks it `ambiguous` if it still looks odd.

    `Orc: axe d8` loses its label, `bite for 3-12` its `for`, and `2 daggers d4` its count.
    """
    parsed = _without_a_label(parsed, score_names)
    parsed = _without_a_verb(parsed)
    ends_in_an_aside = re.fullmatch(r"\([^()0-9]*\)", parsed.leftover)
    if ends_in_an_aside and not parsed.number:  # `sword d8 (magic)` is named `sword (magic)`
        parsed = parsed._replace(name=f"{parsed.name} {parsed.leftover}", leftover="")
    parsed = _without_leading_dice(parsed) or _without_a_leading_number(parsed)
    has_a_bonus = not parsed.has_value and re.fullmatch(r"[^0-9]+ \+[0-9]", parsed.name)
    if has_a_bonus or is_a_name(parsed.name):  # `Longsword +1` is a name
        return parsed
    return parsed._replace(ambiguous=True)


def _without_a_label(parsed: ParsedEntry, score_names: Container[str]) -> ParsedEntry:
    """Reads `Goblin: Health 20` as `Health 20`, and keeps the whole text as a note too."""
    _, colon, name = parsed.name.rpartition(":")
    name = name.strip("*_ ")
    is_a_weapon_or_score = (parsed.dice and not parsed.leftover) or fold(name) in score_names
    if colon and name and is_a_weapon_or_score:
        return parsed._replace(name=name, leftover=parsed.text)  # a leftover makes that note
    return parsed


def _without_a_verb(parsed: ParsedEntry) -> ParsedEntry:
    """Reads `bite for 3-12` and `bite does d6` as a bite, but leaves `Sunlight does 2d6` alone."""
    name, _, verb = parsed.name.rpartition(" ")
    is_an_attack = verb == "for" or (verb in ("does", "deals") and is_a_weapon(name))
    return parsed._replace(name=name) if name and parsed.dice and is_an_attack else parsed


def _without_leading_dice(parsed: ParsedEntry) -> ParsedEntry | None:
    """Moves dice that start the name, as in `2d6 arrows`, to the quantity, or returns None."""
    before_a_letter = r"(?=[^\W\d])"
    prefix = re.match(rf"(?P<dice>{DICE}) {before_a_letter}", normalized(parsed.name))
    if not prefix or parsed.quantity:
        return None
    name = parsed.name[prefix.end() :]
    if not _can_be_counted(name):
        return None
    is_surely_a_quantity = not parsed.has_value and (is_a_supply(name) or is_a_coin(name))
    return parsed._replace(name=name, quantity=prefix["dice"], ambiguous=not is_surely_a_quantity)


def _without_a_leading_number(parsed: ParsedEntry) -> ParsedEntry:
    """Moves a leading number out of the name, unless it belongs there, as in `2 handed sword`."""
    prefix = _NUMBER_FIRST.match(normalized(parsed.name))
    if not prefix or parsed.quantity:
        return parsed
    name = parsed.name[prefix.end() :]
    number, unit = prefix["number"], prefix["unit"] or ""
    if prefix["times"]:  # `3x rope`
        return parsed._replace(name=name, quantity=number)
    reads_as_a_count = is_plural(name) or number == "1"
    if not parsed.has_value:
        if reads_as_a_count or unit or not sounds_like_a_weapon(name):  # `12 arrows`, `60 Stealth`
            return parsed._replace(name=name, number=number, unit=unit, number_came_first=True)
    elif reads_as_a_count and not unit:
        # `2 daggers d4` is surely a count, but `2 handed swords d10` may not be.
        is_sure = " " not in name and is_a_weapon(name)
        return parsed._replace(
            name=name, quantity=number, number_came_first=True, ambiguous=not is_sure
        )
    return parsed


def _can_be_counted(name: str) -> bool:
    """Returns True for things such as `arrows` or `gold`, but not for `feet` or `points`."""
    if re.fullmatch(MEASURES, name, re.IGNORECASE):
        return False
    return sounds_counted(name) or (is_plural(name) and not sounds_like_a_remark(name))


def is_a_name(text: str) -> bool:
    """Returns whether the text looks like a name, rather than a sentence or several entries."""
    # A measure, as in `50 ft rope`, is the only number that a name may have.
    measure = f"(?<![x×0-9]){A_MEASURE}"  # but `x50 ft` is a count
    unmeasured = re.sub(measure, "", normalized(text), flags=re.IGNORECASE)
    # `sword (magic)` is a name, but `(magic) sword` and `sword (magic` are not.
    without_asides = re.sub(r"(?<=.)(?:\([^()]*\)|\[[^][]*\])", "", text)
    has_a_stray_bracket = any(bracket in without_asides for bracket in "()[]")
    has_a_full_stop = re.search(r"\w{4}\. ", text)  # an abbreviation such as `St. ` does not match
    words_outside_brackets = re.sub(r"\(.*\)", "", text).split()
    is_long = len(text) > MAX_NAME or len(words_outside_brackets) > 6
    if _VALUE_INSIDE.search(unmeasured) or has_a_stray_bracket or has_a_full_stop or is_long:
        return False
    return any(map(str.isalpha, text))


def entry_name(typed: str) -> str:
    """Returns a name that was typed by itself, tidied, or refuses one that a sheet cannot hold."""
    name = tidy(typed)
    # A sheet is edited as text, where an entry such as `rope, hook x1` would be read as two.
    sample_entry = f"{name} x1"
    reads_as_one_entry = [line.text for line in split_into_lines(sample_entry)] == [sample_entry]
    without_bonus = re.sub(r" \+[0-9]$", "", name)  # `Longsword +1` is a name
    reads_as_a_removal = name.startswith("-")  # `-rope` takes the rope off a sheet
    if reads_as_a_removal or not (reads_as_one_entry and is_a_name(without_bonus)):
        raise Refusal(f"{quote(name)} can't be a name on a sheet. Try one like `Stealth`.")
    return name
