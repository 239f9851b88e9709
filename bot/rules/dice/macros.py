"""Macros: what may name one, and what `name+2` means."""

import re
from collections.abc import Iterable

from bot.rules.dice.difficulties import DIFFICULTY
from bot.rules.dice.grammar import parse
from bot.rules.dice.notation import Comparison, RollSpec, beside_dice, written
from bot.rules.refusal import Misspelled, Refusal, at_most
from bot.rules.text.dice import DIE, rolls_a_die
from bot.rules.text.names import fold, tidy
from bot.rules.text.normalize import normalized
from bot.rules.text.wording import quote

MAX_MACRO_NAME = 40
_MULTIPLIES_OR_LABELS = rf"\s*(?:[*/×÷\[]|x(?![a-z])|x{DIE}|times)"  # but not `xbow`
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


def with_addition(name: str, dice: str, addition: str) -> str:
    """Returns the macro's notation with `addition` put before its comparison and comment.

    `dice` is the notation saved under `name`, and `addition` is what was typed after the name, such
    as `+2`.
    """
    spec, *more_rolls = parse(dice)
    if more_rolls:
        if addition.strip():
            raise Refusal(f"{name} holds several rolls, so I can't tell which to add to.")
        return dice
    comparison = spec.comparison
    if comparison and comparison.is_check and addition.strip():
        check = _notation(spec.repeats, _moved_check(spec.reading, comparison.target, addition))
        has_own_comment = bool(_alone(check).comment)
        return check if has_own_comment else f"{check.rstrip('; ')} # {spec.comment or name}"

    added = _added(spec, addition)
    comment = added.comment or spec.comment or name
    return _notation(spec.repeats, _joined(spec, added), added.comparison or comparison, comment)


def _notation(
    repeats: int, dice: str, comparison: Comparison | None = None, comment: str = ""
) -> str:
    """Writes a whole roll, as in `2#1d20 + 1 > 10 # parry`."""
    text = f"{repeats}#{dice}" if repeats > 1 else dice
    if comparison:
        text += f" {comparison.sign} {comparison.target}"
    return f"{text} # {comment}" if comment else text


def _moved_check(dice: str, target: int, addition: str) -> str:
    """Writes a check such as `d25 (15)+2`, whose addition moves its target and not its roll."""
    # A negative target is written as a modifier, `(0)-3`, and no word like `Hard` can follow one.
    if target < 0 and re.search(DIFFICULTY, addition.partition("#")[0], re.IGNORECASE):
        raise Refusal("Give the difficulty as a number, as in `-5`.")
    score = f"({target})" if target >= 0 else f"(0){target}"  # a score cannot have a sign
    return f"{dice} {score}{addition}"


def _joined(macro: RollSpec, added: RollSpec) -> str:
    """Writes `added` with the macro in its placeholder's place."""
    rest = added.parts[3:]  # after `(`, the placeholder and `)`
    if not rest or rest[0] in (" + ", " - "):
        return written([*macro.parts, *rest])
    return written(["(", *macro.parts, ")", *rest])  # so that `*2` or a label covers it all


def _added(macro: RollSpec, addition: str) -> RollSpec:
    """Parses an addition such as `+2`, with the placeholder `(0d1)` in front for the macro."""
    try:
        added = _alone(f"(0d1){addition}")
    except Misspelled:
        # Fail again with the real macro, so that the suggested spellings show no placeholder.
        _refuse_with_spellings(macro, addition)
        raise
    adds_no_dice = len(added.dice) == 1  # that one is the placeholder
    if adds_no_dice and all(die.is_range for die in macro.dice):
        # The real roll has no ordinary dice, and only then is `4-20` a range and not a subtraction.
        # So parse again, with a range as the placeholder.
        return _alone(f"(1-2){addition}")
    return added


def _refuse_with_spellings(macro: RollSpec, addition: str) -> None:
    try:
        parse(_written_to_precede(addition, macro) + addition)
    except Misspelled as refusal:
        spellings = [_with_the_rest_of(macro, spelling) for spelling in refusal.spellings]
        raise Misspelled(refusal.why, spellings) from None


def _with_the_rest_of(macro: RollSpec, spelling: str) -> str:
    """Gives a suggested roll the macro's repeats and comparison, unless it has its own."""
    if macro.repeats == 1 and not macro.comparison:
        return spelling
    spec = _alone(spelling)
    repeats = spec.repeats if spec.repeats > 1 else macro.repeats
    return _notation(repeats, spec.reading, spec.comparison or macro.comparison, spec.comment)


def _written_to_precede(addition: str, macro: RollSpec) -> str:
    """Writes the macro's dice so that they mean the same with `addition` after them."""
    if any(die.is_range for die in macro.dice):
        # Beside a die, the range `4-20` would be read as a subtraction.
        as_dice = "".join(map(beside_dice, macro.parts))
        return f"({as_dice if rolls_a_die(addition) else macro.reading})"
    binds_tightly = re.match(_MULTIPLIES_OR_LABELS, normalized(addition), re.IGNORECASE)
    return f"({macro.reading})" if binds_tightly else macro.reading


def _alone(text: str) -> RollSpec:
    spec, *more = parse(text)
    if more:
        raise Refusal("Roll a macro by itself, as in `sword+2`.")
    return spec
