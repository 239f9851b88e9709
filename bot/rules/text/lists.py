"""Lists as people type them: `bite, claw x2`, or `3 Brigands, Dire Wolf`."""

import re
from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import contextmanager

from bot.rules.refusal import Ask, Refusal, require_within
from bot.rules.sheets.entries import MAX_ROUTINE
from bot.rules.text.dice import DICE
from bot.rules.text.names import fold
from bot.rules.text.normalize import normalized

MAX_PARTS = 100
_MAX_TOKENS_IN_A_NAME = 7  # four pieces, and a comma or an `and` between each two
SEPARATOR = re.compile(r"(\s*[,，、]\s*(?:and\s+)?|\s+(?:and|&)\s+)", re.IGNORECASE)
_NUMBERS = "one two three four five six seven eight nine ten eleven twelve"
_SPOKEN = {"a": 1, "an": 1, "another": 1} | {word: n for n, word in enumerate(_NUMBERS.split(), 1)}


def parts_of(typed: str, names: Container[str]) -> list[str]:
    """Splits a list at commas and `and`, but not inside any of `names`, which are folded.

    If `salt and pepper` is in `names`, `Ann, Salt and Pepper` gives `Ann` and `Salt and Pepper`.
    """
    tokens = SEPARATOR.split(typed.strip())  # `Ann, Bo` gives ["Ann", ", ", "Bo"]
    if sum(1 for piece in tokens[::2] if piece) > MAX_PARTS:
        raise Refusal(f"A list can have at most {MAX_PARTS} names.")
    if fold(typed) in names:
        return [typed]
    parts = []
    while tokens:
        piece_is_empty = not tokens[0]  # as between the commas of `Ann,,Bob`
        size = 1 if piece_is_empty else _tokens_in_first_name(tokens, names)
        parts.append(_joined(tokens[:size]))
        del tokens[: size + 1]  # the name, and the separator after it
    return [part for part in parts if part] or [typed]  # a list of only commas stays whole


def _tokens_in_first_name(tokens: Sequence[str], names: Container[str]) -> int:
    """Returns how many tokens the list's first name takes: 1, unless more spell one of `names`.

    If `salt and pepper` is in `names`, ["Salt", " and ", "Pepper", ", ", "Bo"] gives 3.
    """
    longest = min(len(tokens), _MAX_TOKENS_IN_A_NAME)
    for size in range(longest, 1, -2):  # each step drops a piece and its separator
        name, _ = split_off_count(_joined(tokens[:size]), names)
        if fold(name) in names:
            return size
    return 1


def _joined(tokens: Sequence[str]) -> str:
    """Joins the pieces and separators of a name, and writes each comma as `, `."""
    return re.sub(r"\s*[,，、]\s*", ", ", "".join(tokens))


def split_off_spoken_count(part: str) -> tuple[str, int | None]:
    """Splits a count that is a word from a name, as in `two goblins` or `an orc`."""
    word, _, name = part.partition(" ")
    if name and fold(word) in _SPOKEN:
        return name.strip(), _SPOKEN[fold(word)]
    return part, None


def split_off_count(part: str, names: Container[str] = ()) -> tuple[str, int | None]:
    """Splits a count from a name, as in `claw x2`, `Orc (3)` or `3 Orcs`. `names` stay whole."""
    name, count = _split_count("[0-9]{1,9}", part, names)
    return name, int(count) if count else None


def split_off_dice_count(part: str, names: Container[str]) -> tuple[str, str]:
    """Splits a count that is dice from a name, as in `Bandit x1d4`. With none, it gives ""."""
    return _split_count(DICE, part, names)


def _split_count(count_pattern: str, part: str, names: Container[str]) -> tuple[str, str]:
    """Splits `Orc x3`, `Orc (3)` or `3 Orcs` into the name and the count.

    The count is "" if there is none, or if the whole `part` is one of `names`.
    """
    if fold(part) in names:
        return part, ""
    counted = re.fullmatch(
        rf"(?i)(?P<name>.+?)(?: [x×*] ?(?P<after_x>{count_pattern})"  # `Orc x3`
        rf"| ?\((?:x ?)?(?P<in_brackets>{count_pattern})\))"  # `Orc (3)`
        rf"|(?P<before_name>{count_pattern}) ?[x×]? (?P<name_after_count>[^\W\d].*)",  # `3 Orcs`
        normalized(part),
    )
    if not counted:
        return part, ""
    start, end = counted.span("name" if counted["name"] else "name_after_count")
    name_as_typed = part[start:end]
    return name_as_typed, counted["after_x"] or counted["in_brackets"] or counted["before_name"]


def with_counts_written_out(parts: Iterable[str], names: Container[str] = ()) -> list[str]:
    """Returns one weapon for each attack: `bite` and `claw x2` give `bite`, `claw` and `claw`.

    A part that is among `names` is a whole name, even if it seems to have a count.
    """
    names_and_counts = []
    for part in parts:
        if part:
            name, count = split_off_count(part, names)
            names_and_counts.append((name, 1 if count is None else count))
    attacks = sum(count for _, count in names_and_counts)
    require_within("The number of attacks in one action", attacks, 1, MAX_ROUTINE)
    weapons: list[str] = []
    for name, count in names_and_counts:
        weapons += [name] * count
    return weapons


@contextmanager
def whole_list_in_any_question(parts: Sequence[str], part: str, after: str = "") -> Iterator[None]:
    """Rewrites an `Ask` about one part of a list, so that each answer is the whole list.

    If `parts` are `gob x3, Wolf`, `part` is `gob x3` and `after` is ` x3`, then the answer `Goblin`
    becomes `Goblin x3, Wolf`.
    """
    try:
        yield
    except Ask as ask:
        ask.answers = {
            label: ", ".join(answer + after if other == part else other for other in parts)
            for label, answer in ask.answers.items()
        }
        raise
