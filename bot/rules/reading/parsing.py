"""Parses one line into entries, by finding where each name ends and its facts begin."""

import re
from collections.abc import Container, Iterator

from bot.rules.reading.entry_names import with_its_name_read
from bot.rules.reading.facts import A_COUNT, A_MEASURE, after_name, fact_at
from bot.rules.reading.parsed import MAX_ENTRY, ParsedEntry
from bot.rules.reading.stat_block import HARM, QUOTED, unquoted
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


def parse_entry(text: str, known: Container[str], names: Container[str] = ()) -> list[ParsedEntry]:
    """Returns one parsed entry, or several if commas are missing, as in `H 28 P 15`.

    `known` holds the game's own names and `names` those that have been met before, all folded.
    """
    if len(text) > MAX_ENTRY:
        return [ParsedEntry(text, "", leftover=text)]
    if money := _MONEY.fullmatch(normalized(text)):
        coin = money["sign"] or money["coin"]
        return [ParsedEntry(text, coin, quantity=money["sum"] or money["count"])]
    if name := re.match(QUOTED, text):
        return [after_name(ParsedEntry(text, unquoted(name[0])), name.end())]
    if scores := _scores_without_spaces(text, known):
        return scores
    return _likeliest_split(text, known, names)


def _likeliest_split(text: str, known: Container[str], names: Container[str]) -> list[ParsedEntry]:
    """Tries each place where the name could end, since it may hold a number: `Mk 2 rifle 3d4`.

    The longest name that has been met before wins, and otherwise the shortest that fits.
    """
    splits = [
        after_name(ParsedEntry(text, text[:end]), end, known) for end in _ends_of_name(text, known)
    ]
    for split in reversed(splits):
        if fold(split.name) in names and not split.leftover:
            return [split]
    shortest = splits[0]
    if shortest.leftover:
        if several := _run_together(shortest, known, names):
            return several
        weapons = [split for split in splits if split.dice and not split.leftover]
        if weapons and fold(shortest.name) not in known:
            return [with_its_name_read(weapons[0], known)]
    return [with_its_name_read(shortest, known)]


def _scores_without_spaces(text: str, known: Container[str]) -> list[ParsedEntry]:
    """Reads `H28/P15`, or returns nothing if any of the text is not a known name and a number."""
    # Each match is a name and its number, or else one stray character with no name.
    scores = re.findall(r"([^\W\d_]+)([0-9][-0-9.]*%?)(?:[ /]+|$)|(.)", normalized(text))
    if not all(fold(name) in known for name, _, _ in scores):
        return []
    return [parse_entry(f"{name} {number}", known)[0] for name, number, _ in scores]


def _ends_of_name(text: str, known: Container[str]) -> Iterator[int]:
    """Yields each index where the name could end: before a fact, and at the end of the text."""
    plain_text = normalized(text)
    for gap in re.finditer(r"(?:[\s,:=(\[]|(?<= )- )+", plain_text):
        name, rest = plain_text[: gap.start()], plain_text[gap.end() :]
        if re.match(A_MEASURE, rest, re.IGNORECASE) and fold(name) not in known:  # `rope 50 ft`
            continue
        # `spear harm 3-20` is a spear, but `Falling Damage 3d6` is not a Falling.
        if re.match(HARM, rest, re.I) and gap[0] == " " and not is_a_weapon(name):
            continue
        has_a_word = re.search(r"(?<![0-9])[^\W\d_]", name)
        if has_a_word and fact_at(plain_text, gap.end()):
            yield gap.start()
    yield len(text)


def _run_together(
    first: ParsedEntry, known: Container[str], names: Container[str]
) -> list[ParsedEntry]:
    """Returns `first` and the entries in its leftover, or nothing unless one plainly begins there.

    `known` and `names` are as for `parse_entry`.
    """
    if not first.leftover[0].isalpha():
        return []
    conjunction = re.match("(?:each )?(?:and|or|then) (?:an? )?", first.leftover)
    end_of_first = first.text.rindex(first.leftover)
    start_of_rest = end_of_first + (conjunction.end() if conjunction else 0)
    rest = parse_entry(first.text[start_of_rest:], known, names)
    second = rest[0]
    number_is_in_a_name = second.dice and not (first.unit or first.dice)  # as in `Mk 2 rifle 3d4`
    is_doubtful = fold(first.name) not in known and (number_is_in_a_name or second.guessed)
    if is_doubtful or not second.has_value:
        return []
    entries = [*parse_entry(first.text[:end_of_first].rstrip(" ,/."), known, names), *rest]
    if conjunction:  # a sentence, which may mean something else
        return [entry._replace(guessed=True) for entry in entries]
    return entries
