"""Macros: what may name one, and what `name+2` means."""

import re
from collections.abc import Iterable

from bot.rules.dice.grammar import parse
from bot.rules.dice.notation import written
from bot.rules.names import fold, tidy
from bot.rules.refusal import Refusal, at_most, quote

MAX_MACRO_NAME = 40
_WORDS = r"[^\W\d](?:[\w '’]|-(?=[^\W\d])(?!d[0-9%]))*"


def macro_name(typed: str) -> str:
    name = at_most("A macro's name", tidy(typed), MAX_MACRO_NAME)
    if not re.fullmatch(_WORDS, name) or re.match(r"d[0-9%]", name, re.IGNORECASE):
        raise Refusal(
            f"{quote(name)} could be mistaken for dice. Name the macro in words, like `fire bolt`."
        )
    return name


def split_call(typed: str, names: Iterable[str]) -> tuple[str, str]:
    """The name that `typed` starts with, and what follows it."""
    start = re.match(rf"\s*{_WORDS}", typed)
    if start is None:
        return typed, ""
    folded = set(map(fold, names))
    word_ends = [word.end() for word in re.finditer(r"\S+", start[0])]
    end = next((at for at in reversed(word_ends) if fold(typed[:at]) in folded), word_ends[-1])
    return typed[:end], typed[end:]


def with_addition(name: str, dice: str, addition: str) -> str:
    """The addition joins the macro's expression, ahead of its comparison and comment."""
    throw, *others = parse(dice)
    if others:
        if addition.strip():
            raise Refusal(f"{name} holds several rolls, so I can't tell which to add to.")
        return dice
    added, *more = parse(f"(0d1){addition}")  # the bracket stands in for the macro
    if more:
        raise Refusal("Roll a macro by itself, as in `sword+2`.")
    rest = written(added.parts[3:])
    multiplied = rest.startswith((" * ", " / "))
    comparison = added.comparison or throw.comparison
    return "".join(
        [
            f"{throw.repeats}#" if throw.repeats > 1 else "",
            f"({throw.reading})" if multiplied else throw.reading,
            rest,
            f" {comparison.sign} {comparison.target}" if comparison else "",
            f" # {added.comment or throw.comment or name}",
        ]
    )
