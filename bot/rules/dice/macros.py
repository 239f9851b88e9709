"""Macros: what may name one, and what `name+2` means."""

import re
from collections.abc import Iterable

from bot.rules.dice.grammar import parse
from bot.rules.dice.notation import RollSpec, written
from bot.rules.refusal import Misspelled, Refusal, at_most
from bot.rules.text.dice import DIE
from bot.rules.text.names import fold, tidy
from bot.rules.text.wording import quote

MAX_MACRO_NAME = 40
# Words that start with a letter. A hyphen joins two of them, unless a die follows it.
_WORDS = rf"[^\W\d](?:[\w '’]|-(?=[^\W\d])(?!{DIE}))*"


def macro_name(typed: str) -> str:
    name = at_most("A macro's name", tidy(typed), MAX_MACRO_NAME)
    if not re.fullmatch(_WORDS, name) or re.match(DIE, name):
        raise Refusal(
            f"{quote(name)} could be mistaken for dice. Name the macro in words, like `fire bolt`."
        )
    return name


def split_call(typed: str, names: Iterable[str]) -> tuple[str, str]:
    """Splits `typed` into the macro name that it starts with, or else its words, and the rest."""
    start = re.match(rf"\s*{_WORDS}", typed)
    if start is None:
        return typed, ""
    folded = set(map(fold, names))
    word_ends = [word.end() for word in re.finditer(r"\S+", start[0])]
    end = next((at for at in reversed(word_ends) if fold(typed[:at]) in folded), word_ends[-1])
    return typed[:end], typed[end:]


def with_addition(name: str, dice: str, addition: str) -> str:
    """Returns the macro's notation with `addition` put before its comparison and comment."""
    spec, *others = parse(dice)
    if others:
        if addition.strip():
            raise Refusal(f"{name} holds several rolls, so I can't tell which to add to.")
        return dice
    repeats = f"{spec.repeats}#" if spec.repeats > 1 else ""
    test = spec.comparison
    if test and test.is_check and addition.strip():
        check = f"{repeats}{spec.reading} ({test.target}){addition}"
        return check if _alone(check).comment else f"{check} # {spec.comment or name}"
    added = _added(spec, addition)
    ranges = all(die.is_range for die in (*spec.dice, *added.dice))
    own = written(spec.parts, ranges=ranges)
    rest = written(added.parts[3:], ranges=ranges)  # after the placeholder and its brackets
    test = added.comparison or test
    return "".join(
        [
            repeats,
            f"({own})" if rest.startswith((" * ", " / ")) else own,
            rest,
            f" {test.sign} {test.target}" if test else "",
            f" # {added.comment or spec.comment or name}",
        ]
    )


def _added(macro: RollSpec, addition: str) -> RollSpec:
    """Parses the addition after a placeholder for the macro, which has the same kind of dice."""
    try:
        added = _alone(f"(0d1){addition}")
    except Misspelled:
        parse(macro.reading + addition)  # to offer spellings with the macro's own dice
        raise
    if len(added.dice) == 1 and all(die.is_range for die in macro.dice):
        return _alone(f"(1-2){addition}")
    return added


def _alone(text: str) -> RollSpec:
    spec, *more = parse(text)
    if more:
        raise Refusal("Roll a macro by itself, as in `sword+2`.")
    return spec
