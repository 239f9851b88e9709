"""Parses one line into entries, by finding where each name ends and its facts begin."""

import re
from collections.abc import Container, Iterator

from bot.rules.reading.entry_names import with_its_name_cleaned
from bot.rules.reading.facts import A_COUNT, A_MEASURE, fact_at, with_facts_read
from bot.rules.reading.parsed import MAX_ENTRY, ParsedEntry
from bot.rules.reading.stat_block import DAMAGE_WORD, QUOTED, unquoted
from bot.rules.text.dice import DICE
from bot.rules.text.names import fold
from bot.rules.text.normalize import normalized
from bot.rules.text.vocabulary import (
    COINS,
    CURRENCY_SIGNS,
    is_a_weapon,
)

_SIGN = f"[{''.join(CURRENCY_SIGNS)}]"
# `$50`, `2d6 gp` or `purse: 1,500 gold`.
_MONEY = re.compile(
    rf"(?:(?:money|cash|purse|coins?|wealth|treasure|loot):? )?(?:(?P<sign>{_SIGN}) ?"
    rf"(?P<sum>{DICE}|{A_COUNT})"
    rf"|(?P<count>{DICE}|{A_COUNT}) ?(?P<coin>{_SIGN}|{COINS}))",
    re.IGNORECASE,
)


def parse_entry(
    text: str, score_names: Container[str], sheet_names: Container[str] = ()
) -> list[ParsedEntry]:
    """Returns one parsed entry, or several if commas are missing, as in `H 28 P 15`.

    `score_names` are the rules' own scores, and `sheet_names` those on the sheet. All are folded.
    """
    if len(text) > MAX_ENTRY:
        return [ParsedEntry(text, "", leftover=text)]
    if money := _MONEY.fullmatch(normalized(text)):
        coin = money["sign"] or money["coin"]
        return [ParsedEntry(text, coin, quantity=money["sum"] or money["count"])]
    if name := re.match(QUOTED, text):
        return [with_facts_read(ParsedEntry(text, unquoted(name[0])), name.end())]
    if scores := _scores_without_spaces(text, score_names):
        return scores
    return _likeliest_reading(text, score_names, sheet_names)


def _likeliest_reading(
    text: str, score_names: Container[str], sheet_names: Container[str]
) -> list[ParsedEntry]:
    """Tries each place where the name could end: in `Mk 2 rifle 3d4`, after `Mk` or `rifle`.

    Returns one entry, or several if the text turns out to lack a comma, as `H 28 P 15` does.
    """
    ends = _ends_of_name(text, score_names)  # the shortest name first
    readings = [with_facts_read(ParsedEntry(text, text[:end]), end, score_names) for end in ends]
    fully_read = [reading for reading in readings if not reading.leftover]
    for reading in reversed(fully_read):  # the longest name that the sheet has wins
        if fold(reading.name) in sheet_names:
            return [reading]
    likeliest = readings[0]
    if likeliest.leftover:  # so either a second entry follows, or the name is longer
        if several := _split_at_a_missing_comma(likeliest, score_names, sheet_names):
            return several
        # `Mk` may start the longer name of a weapon, but a score such as `Speed` never does.
        weapons = [reading for reading in fully_read if reading.dice]
        if weapons and fold(likeliest.name) not in score_names:
            likeliest = weapons[0]
    return [with_its_name_cleaned(likeliest, score_names)]


def _scores_without_spaces(text: str, score_names: Container[str]) -> list[ParsedEntry]:
    """Reads `H28/P15` as `H 28` and `P 15`. Returns [] unless the text is all known scores."""
    name_and_number = r"([^\W\d_]+)([0-9][-0-9.]*%?)(?:[ /]+|$)"  # `H28/` gives `H` and `28`
    plain_text = normalized(text)
    scores = re.findall(name_and_number, plain_text)
    other_text = re.sub(name_and_number, "", plain_text)
    if other_text or any(fold(name) not in score_names for name, _ in scores):
        return []
    return [parse_entry(f"{name} {number}", score_names)[0] for name, number in scores]


def _ends_of_name(text: str, score_names: Container[str]) -> Iterator[int]:
    """Yields each index where the name could end: before a `d8`, `x3` or the like, and at the end.

    For `Mk 2 rifle 3d4`, the names are `Mk`, `Mk 2 rifle` and the whole text.
    """
    plain_text = normalized(text)
    spaces_and_punctuation = r"(?:[\s,:=(\[]|(?<= )- )+"
    for gap in re.finditer(spaces_and_punctuation, plain_text):
        name, rest = plain_text[: gap.start()], plain_text[gap.end() :]
        # A measure is part of the name, as in `rope 50 ft`, unless it follows a game's own score.
        if re.match(A_MEASURE, rest, re.IGNORECASE) and fold(name) not in score_names:
            continue
        # A word such as `damage` is part of the name, as in `Falling Damage 3d6`, unless it
        # follows a weapon, as in `spear damage 3-20`.
        damage_word_is_next = gap[0] == " " and re.match(DAMAGE_WORD, rest, re.IGNORECASE)
        if damage_word_is_next and not is_a_weapon(name):
            continue
        name_has_a_word = re.search(r"(?<![0-9])[^\W\d_]", name)  # a letter, but not the d of `2d6`
        if name_has_a_word and fact_at(plain_text, gap.end()):
            yield gap.start()
    yield len(text)


def _split_at_a_missing_comma(
    first: ParsedEntry, score_names: Container[str], sheet_names: Container[str]
) -> list[ParsedEntry]:
    """Splits entries with no comma between them, such as `H 28 P 15` or `bite d8 and tail d4`.

    `first` is `H 28`, with `P 15` as its leftover. Returns [] if the leftover is not an entry.
    """
    if not first.leftover[0].isalpha():
        return []
    split_at = first.text.rindex(first.leftover)
    first_text, later_text = first.text[:split_at], first.text[split_at:]
    conjunction = re.match("(?:each )?(?:and|or|then) (?:an? )?", first.leftover)
    if conjunction:
        later_text = later_text.removeprefix(conjunction[0])
    later_entries = parse_entry(later_text, score_names, sheet_names)
    if not _is_a_second_entry(later_entries[0], first, score_names):
        return []
    entries = parse_entry(first_text.rstrip(" ,/."), score_names, sheet_names) + later_entries
    if conjunction:  # it reads like a sentence, so the split is only a guess
        return [entry._replace(ambiguous=True) for entry in entries]
    return entries


def _is_a_second_entry(
    second: ParsedEntry, first: ParsedEntry, score_names: Container[str]
) -> bool:
    """Returns whether `second`, read from what `first` left over, is an entry of its own."""
    if not second.has_value:
        return False
    if fold(first.name) in score_names:  # a score such as `H 28` is surely complete
        return True
    if second.dice and not (first.unit or first.dice):
        return False  # they may be one weapon, as `Mk 2` and `rifle 3d4` are
    return not second.ambiguous
