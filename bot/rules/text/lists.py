"""Lists as people type them: `bite, claw x2`, or `3 Brigands, Dire Wolf`."""

import re
from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import contextmanager

from bot.rules.refusal import Ask, Refusal, within
from bot.rules.sheets.entries import MAX_ROUTINE
from bot.rules.text.names import fold
from bot.rules.text.normalize import normalized

MAX_PARTS = 100
_LONGEST = 4  # the most comma-separated parts that one name can have
_COUNT = re.compile(
    r"(?P<name>.+?)(?: [x×*] ?(?P<after>[0-9]{1,9})| ?\((?:x ?)?(?P<inside>[0-9]{1,9})\))"
    r"|(?P<before>[0-9]{1,9}) ?[x×]? (?P<plural>[^\W\d].*)",
    re.IGNORECASE,
)


_DICE = r"[0-9]*d[0-9]+(?:[-+][0-9]+)?|[0-9]+-[0-9]+"
_DICE_COUNT = re.compile(
    rf"(?P<name>.+?)(?: [x×*] ?(?P<after>{_DICE})| ?\((?:x ?)?(?P<inside>{_DICE})\))"
    rf"|(?P<before>{_DICE}) ?[x×]? (?P<plural>[^\W\d].*)",
    re.IGNORECASE,
)


def parts_of(typed: str, names: Container[str]) -> list[str]:
    """Splits a list at commas, except inside any of `names`, which are folded."""
    pieces = [piece.strip() for piece in re.split("[,，、]", typed) if piece.strip()] or [typed]
    if len(pieces) > MAX_PARTS:
        raise Refusal(f"A list can have at most {MAX_PARTS} names.")
    if fold(typed) in names:
        return [typed]
    parts = []
    while pieces:
        joins = (", ".join(pieces[:size]) for size in range(min(len(pieces), _LONGEST), 1, -1))
        whole = next((join for join in joins if fold(with_count(join, names)[0]) in names), None)
        parts.append(whole or pieces[0])
        del pieces[: whole.count(",") + 1 if whole else 1]
    return parts


def with_count(part: str, names: Container[str] = ()) -> tuple[str, int | None]:
    counted = fold(part) not in names and _COUNT.fullmatch(normalized(part))
    if not counted:
        return part, None
    name = part[slice(*counted.span("name" if counted["name"] else "plural"))]
    return name, int(counted["after"] or counted["inside"] or counted["before"])


def with_dice_count(part: str, names: Container[str]) -> tuple[str, str]:
    """Splits a count that is dice from a name, as in `Bandit x1d4`. With none, it gives ""."""
    counted = fold(part) not in names and _DICE_COUNT.fullmatch(normalized(part))
    if not counted:
        return part, ""
    name = part[slice(*counted.span("name" if counted["name"] else "plural"))]
    return name, counted["after"] or counted["inside"] or counted["before"]


def repeated(parts: Iterable[str], names: Container[str] = ()) -> list[str]:
    """Returns a routine's weapons, with `claw x2` written out as two."""
    counts = [with_count(part, names) for part in parts if part]
    total = sum(1 if count is None else count for _, count in counts)
    within("The number of attacks in one action", total, 1, MAX_ROUTINE)
    return [name for name, count in counts for _ in range(1 if count is None else count)]


@contextmanager
def keeping(parts: Sequence[str], part: str, after: str = "") -> Iterator[None]:
    """Rewrites an `Ask` about one part of a list, so that each answer is the whole list."""
    try:
        yield
    except Ask as ask:
        ask.answers = {
            label: ", ".join(answer + after if other == part else other for other in parts)
            for label, answer in ask.answers.items()
        }
        raise
