"""Macros: what may name one, and what `name+2` means."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from bot.rules.dice.difficulties import DIFFICULTY
from bot.rules.dice.grammar import parse
from bot.rules.dice.notation import (
    Brackets,
    Chain,
    Node,
    RollSpec,
    as_notation,
    parts_in,
    with_ranges_as_dice,
)
from bot.rules.refusal import Misspelled, Refusal, require_short
from bot.rules.text.dice import DIE, rolls_a_die
from bot.rules.text.names import fold, tidy
from bot.rules.text.wording import quote

MAX_MACRO_NAME = 40
_MAX_SPELLINGS = 5
# Words that start with a letter. A hyphen joins two of them, unless a die follows it.
_WORDS = rf"[^\W\d](?:[\w '’]|-(?=[^\W\d])(?!{DIE}))*"


def macro_name(typed: str) -> str:
    name = require_short("A macro's name", tidy(typed), MAX_MACRO_NAME)
    if not re.fullmatch(_WORDS, name) or re.match(DIE, name):
        raise Refusal(
            f"{quote(name)} could be mistaken for dice. Name the macro in words, like `fire bolt`."
        )
    return name


def split_name_and_addition(typed: str, names: Iterable[str]) -> tuple[str, str]:
    """Splits a macro's name from what follows it: `fire bolt+2` gives `fire bolt` and `+2`.

    If `typed` starts with none of the macros' `names`, all its leading words are the name.
    """
    start = re.match(rf"\s*{_WORDS}", typed)
    if start is None:
        return typed, ""
    folded = set(map(fold, names))
    word_ends = [word.end() for word in re.finditer(r"\S+", start[0])]
    for end in reversed(word_ends):  # the longest name wins
        if fold(typed[:end]) in folded:
            return typed[:end], typed[end:]
    return typed[: word_ends[-1]], typed[word_ends[-1] :]


def with_addition(name: str, notation: str, addition: str) -> str:
    """Returns the roll for a macro's `name` followed by an `addition`, as in `parry+2`.

    If the `notation` saved for `parry` is `d20+1 > 10`, the roll is `1d20 + 1 + 2 > 10 # parry`.
    """
    macro, *more_rolls = parse(notation)
    if more_rolls:
        if addition.strip():
            raise Refusal(f"{name} holds several rolls, so I can't tell which to add to.")
        return notation
    # For a check such as `d25 (15)`, the `+2` is added to the target, and not to the dice.
    if macro.comparison and macro.comparison.is_check and addition.strip():
        check = _check_with_addition(macro, macro.comparison.target, addition)
        return _with_a_comment(check, macro.comment or name)
    # `4-20` is a range by itself, but a subtraction in `4-20 + d6`, so there it becomes a die.
    macro_text = with_ranges_as_dice(macro.parts) if rolls_a_die(addition) else macro.notation
    text = f"({macro_text}){addition}"  # the brackets make `*2` or a label cover the whole macro
    try:
        roll = _with_macros_repeats_and_test(text, macro)
    except Misspelled as misspelled:
        raise Misspelled(
            misspelled.why, islice(_corrected_rolls(text, macro), _MAX_SPELLINGS)
        ) from None
    return _with_a_comment(roll, macro.comment or name)


def _check_with_addition(macro: RollSpec, target: int, addition: str) -> str:
    """Writes the macro's check with the `addition` after its target, as in `1d25 (15)+2`."""
    # `(-3)` does not parse, so a target of -3 is written `(0)-3`.
    score = f"({target})" if target >= 0 else f"(0){target}"
    before_the_comment, _, _ = addition.partition("#")
    if target < 0 and re.search(DIFFICULTY, before_the_comment, re.IGNORECASE):
        # `(0)-3 Hard` does not parse as a difficulty, but `(0)-3 -5` does the same job.
        raise Refusal("Give the difficulty as a number, as in `-5`.")
    return _repeated(f"{macro.notation} {score}{addition}", macro.repeats)


def _with_macros_repeats_and_test(text: str, macro: RollSpec) -> str:
    """Gives the roll in `text` the macro's repeats and comparison, where `text` states none.

    For the macro `3#d20 > 10`, the text `(1d20)+2` gives `3#1d20 + 2 > 10`.
    """
    roll = _parse_one_roll(text)
    dice = as_notation(parts_in(_without_needless_brackets(roll.expression)))
    completed = _repeated(dice, roll.repeats if roll.repeats > 1 else macro.repeats)
    if comparison := roll.comparison or macro.comparison:
        completed += f" {comparison.sign} {comparison.target}"
    return f"{completed} # {roll.comment}" if roll.comment else completed


def _corrected_rolls(text: str, macro: RollSpec) -> Iterator[str]:
    """Yields the valid rolls that `text` may mean, with the macro's repeats and comparison.

    A refusal corrects only one misspelling, so each of its suggestions is tried again for more.
    """
    try:
        yield _with_macros_repeats_and_test(text, macro)
    except Misspelled as misspelled:
        for spelling in misspelled.spellings:
            yield from _corrected_rolls(spelling, macro)
    except Refusal:
        return  # a spelling that cannot be rolled, such as `d6!!`, is not offered


def _without_needless_brackets(node: Node) -> Node:
    """Drops the brackets of `(d6+1)` and of `(d6+1) - 2`, but not those of `(d6+1) * 2`."""
    match node:
        case Brackets(inner):
            return inner
        case Chain(Brackets(inner), [("+" | "-", _), *_]):
            return Chain(inner, node.rest)
    return node


def _repeated(roll: str, times: int) -> str:
    return f"{times}#{roll}" if times > 1 else roll


def _with_a_comment(roll: str, comment: str) -> str:
    """Adds the comment to a roll that has none of its own."""
    return roll if _parse_one_roll(roll).comment else f"{roll.rstrip('; ')} # {comment}"


def _parse_one_roll(text: str) -> RollSpec:
    spec, *more = parse(text)
    if more:
        raise Refusal("Roll a macro by itself, as in `sword+2`.")
    return spec
