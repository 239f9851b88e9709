"""The one reader of dice, for rolls, amounts, weapons and Powers.

Each term is one Regex and expressions are flat, since `infix_notation` takes seconds on deep
brackets. Precedence is sorted out afterwards, in `_by_precedence`.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import pyparsing as pp

from bot.rules.dice import dialects
from bot.rules.dice.comments import comment, require_mere_words
from bot.rules.dice.difficulties import (
    ACTION_DIE,
    DIFFICULTIES,
    DIFFICULTY,
    difficulty_named,
    on_the_action_die,
)
from bot.rules.dice.notation import (
    MAX_DICE,
    MAX_LENGTH,
    MAX_NESTING,
    MAX_ROLLS,
    Brackets,
    Chain,
    Comparison,
    Dice,
    Labelled,
    Negative,
    Node,
    RollSpec,
)
from bot.rules.dice.terms import DICE, dice_term, range_term
from bot.rules.refusal import Misspelled, Refusal, require_short
from bot.rules.text.normalize import normalized
from bot.rules.text.wording import quote

_OPERATOR_BY_ALIAS = dict.fromkeys("xX×", "*") | {"÷": "/"}
_SIGNS = r"(?P<signs>[-+\s]*+)"
_SIGNED_NUMBER = r"[-+]\s*[0-9]+"
_LABEL = r"(?:\s*\[(?P<label>[^\[\]]*)\])?"


class NotNotation(Misspelled):
    """Raised when the text does not even begin like a roll, so it may be a macro's name."""


class NotOneAmount(Refusal):
    """Raised when an amount has repeats, a comparison or several rolls."""


def _regex(pattern: str) -> pp.ParserElement:
    return pp.Regex(pattern, re.IGNORECASE | re.DOTALL, as_match=True).leave_whitespace()


def _with_sign_and_label(node: Node, signs: str, label: str | None) -> Node:
    """Wraps the node in the label after it and the signs before it, as in `-1d4[cold]`."""
    if label and label.strip():
        node = Labelled(node, " ".join(label.split()))
    return Negative(node) if signs.count("-") % 2 else node  # two minuses cancel


def _term(_text: str, _at: int, tokens: pp.ParseResults) -> Node:
    """A parse action: turns a matched number or dice term into a node."""
    term = tokens[0]
    number = term["number"]
    node = int(number) if number else dice_term(term["count"], term["sides"], term["modifiers"])
    return _with_sign_and_label(node, term["signs"], term["label"])


def _range(text: str, at: int, tokens: pp.ParseResults) -> Node:
    """A parse action: turns a matched range, such as `4-20`, into a node."""
    term = tokens[0]
    low, high = int(term["low"]), int(term["high"])
    if low >= high:
        raise pp.ParseException(text, at)  # so it is read as a subtraction
    return _with_sign_and_label(range_term(low, high), term["signs"], term["label"])


def _brackets(_text: str, _at: int, tokens: pp.ParseResults) -> Node:
    """A parse action: turns a match such as `-(1d4+2)[cold]` into a node."""
    opening, *inner, closing = tokens
    return _with_sign_and_label(
        Brackets(_by_precedence(*inner)), opening["signs"], closing["label"]
    )


def _by_precedence(first: Node, *rest: Any) -> Node:
    """Builds a tree in which `*` and `/` bind before `+` and `-`.

    For `1 + 2 * 3`, `first` is 1, and `rest` is the regex match of `+`, 2, the match of `*`, and 3.
    The addends are then 1 and `2 * 3`.
    """
    addends, signs_between = [first], []
    for operator, operand in zip(rest[::2], rest[1::2], strict=True):
        sign = _OPERATOR_BY_ALIAS.get(operator["sign"], operator["sign"])
        if sign in "*/":
            addends[-1] = _chained(addends[-1], sign, operand)
        else:
            signs_between.append(sign)
            addends.append(operand)
    if len(addends) == 1:
        return addends[0]
    return Chain(addends[0], tuple(zip(signs_between, addends[1:], strict=True)))


def _chained(node: Node, sign: str, operand: Node) -> Chain:
    """Adds one more operation to the end of `node`: `2 * 3`, `/` and 4 give `2 * 3 / 4`."""
    if isinstance(node, Chain):
        return Chain(node.first, (*node.rest, (sign, operand)))
    return Chain(node, ((sign, operand),))


def _expression(term: pp.ParserElement) -> pp.ParserElement:
    """Returns the grammar of `term`s joined by operators, with brackets to any depth."""
    expression = pp.Forward()  # declared first, since an expression can hold another in brackets
    brackets = _regex(rf"{_SIGNS}\(") + expression + _regex(rf"\s*\){_LABEL}")
    operand = term | brackets.add_parse_action(_brackets)
    operator = _regex(r"\s*(?P<sign>[-+*/x×÷])")
    expression <<= operand + pp.ZeroOrMore(operator + operand)
    return expression


_TERM = _regex(rf"{_SIGNS}(?:{DICE}|(?P<number>[0-9]+)){_LABEL}").add_parse_action(_term)
_RANGE = _regex(
    rf"{_SIGNS}(?P<low>[0-9]++)\s*-\s*(?P<high>[0-9]++)(?!d[0-9%]){_LABEL}"
).add_parse_action(_range)
_HEAD = _regex(
    r"\s*(?:(?P<repeats>[0-9]+)(?:\s*#(?=[-\s(]*[0-9]*d[0-9%]|\s*[(0-9])|\s+(?=[0-9]+d[0-9%]|\())"
    r"|(?=(?P<before_x>[0-9]+)\s*[x×]\s*(?P<after_x>[0-9]*d[0-9%]+))"
    r"|(?=(?P<before_space>[0-9]+)\s+(?P<after_space>d[0-9%]+)))?"
)
_TAIL = _regex(
    r"(?:\s*(?P<sign>[<>=]=?|[≤≥])\s*(?P<target>-?[0-9]+)(?:\s*%)?"
    r"|(?:\s+(?P<percent>[0-9]+)\s*%|\s*\(\s*(?P<stat>[0-9]+)\s*%?\s*\))"
    r"(?:(?P<modifiers>(?:\s*[-+]\s*[0-9]++(?!d[0-9%])(?:\s*%)?)+)"
    rf"|[-,:\s]*(?P<bracket>\()?(?P<difficulty>{DIFFICULTY})(?(bracket)\)))?)?"
    r"(?P<words>(?:(?!\s!)[^;#])*+)(?P<marked>(?:(?:#|\s!).*)?)[;\s]*"
)
_WITH_DICE = (_HEAD + _expression(_TERM) + _TAIL).parse_with_tabs()
_WITH_RANGES = (_HEAD + _expression(_RANGE | _TERM) + _TAIL).parse_with_tabs()


def _roll_spec(typed: str, *, always_ranges: bool) -> tuple[RollSpec, int]:
    """Returns the first roll in `typed`, and the length of its text.

    `4-20` alone is a range. In `1d6+4-20` it is a subtraction, unless `always_ranges` is set.
    """
    if not always_ranges:
        spec, length = _first_roll(typed, _WITH_DICE)
        if spec.dice:  # it has a `d`, so it is not read again for ranges
            return spec, length
    return _first_roll(typed, _WITH_RANGES)


def _first_roll(typed: str, grammar: pp.ParserElement) -> tuple[RollSpec, int]:
    """Parses the first roll in `typed`. Returns it, and the length of its text."""
    text = normalized(typed)
    # In `6#4d6+1>9 for luck`, the regex match `head` is `6#`, and `tail` is `>9 for luck`.
    head, *expression, tail = grammar.parse_string(text)
    _require_a_clear_count(text, head)
    looks_like_a_number_and_words = isinstance(expression[0], int) and tail["words"]
    if looks_like_a_number_and_words and dialects.respellings(text):
        raise pp.ParseException(text)  # it is another bot's dice, such as `4dF`
    comment_text = _checked_comment(typed, text, tail)
    node = _by_precedence(*expression)
    if isinstance(node, Dice) and node.sides == ACTION_DIE:
        _require_no_percentage(typed, tail)
    repeats = int(head["repeats"] or 1)
    return RollSpec.of(node, repeats, _comparison(tail, node), comment_text), tail.end()


def _require_a_clear_count(text: str, head: re.Match[str]) -> None:
    """Refuses `3x1d6` and `3 d6`, where the 3 may or may not mean three separate rolls.

    `head` is the regex match of the start of `text`.
    """
    if count := head["before_x"]:  # as in `3x1d6`
        dice = text[head.start("after_x") :]
        raise Misspelled("Repeat the roll, or multiply it?", [f"{count}#{dice}", f"{count}*{dice}"])
    if count := head["before_space"]:  # as in `3 d6`
        dice = text[head.start("after_space") :]
        raise Misspelled("Add them up, or roll them apart?", [count + dice, f"{count}#{dice}"])


def _checked_comment(typed: str, normalized_text: str, tail: re.Match[str]) -> str:
    """Returns the comment of `d20 to hit # orc`. Refuses words that may be mistyped notation.

    `tail` is the regex match of what follows the dice: `words` is `to hit`, and `marked` is
    `# orc`. It was matched in `normalized_text`, which has the same indexes as `typed`.
    """
    if not (tail["words"] or tail["marked"]):
        return ""
    roll_text = normalized_text[: tail.start("words")]
    try:
        require_mere_words(roll_text, tail["words"], tail["marked"])
    except Misspelled as misspelled:  # each suggestion keeps any rolls that follow this one
        spellings = _with_later_rolls(misspelled.spellings, typed[tail.end() :])
        raise Misspelled(misspelled.why, spellings) from None
    words_as_typed = typed[tail.start("words") : tail.end("words")]
    marked_as_typed = typed[tail.start("marked") : tail.end("marked")]
    return comment(words_as_typed, marked_as_typed)


def _require_no_percentage(typed: str, tail: re.Match[str]) -> None:
    """Refuses `d25 (15)+10%`, and suggests it with plain numbers in place of the `+10%`.

    `tail` is the regex match of what follows the dice. Here, its `modifiers` group is `+10%`.
    """
    percentage = re.search(rf"({_SIGNED_NUMBER})\s*%", tail["modifiers"] or "")
    if not percentage:
        return
    offset = tail.start("modifiers")  # to turn indexes in the modifiers into indexes in `typed`
    before, after = typed[: offset + percentage.start()], typed[offset + percentage.end() :]
    percent = int("".join(percentage[1].split()))
    spellings = (f"{before}{mod:+}{after}" for mod in on_the_action_die(percent).values())
    raise Misspelled("A d25 check takes a plain modifier, not a percentage.", spellings)


def _with_later_rolls(spellings: Iterable[str], later_rolls: str) -> Iterable[str]:
    """Returns each respelling of one roll, followed by the rest of its line.

    One with a `#` comment is left out if rolls follow, since the comment would swallow them.
    """
    if not later_rolls:
        return spellings
    return [f"{roll}; {later_rolls}" for roll in spellings if " # " not in roll]


def _comparison(tail: re.Match[str], node: Node) -> Comparison | None:
    """Returns what the roll `node` is compared with, if anything. `tail` matched what follows."""
    if tail["target"]:  # as in `<=45`
        sign = {"≤": "<=", "≥": ">=", "==": "="}.get(tail["sign"], tail["sign"])
        return Comparison(sign, int(tail["target"]))
    score = tail["percent"] or tail["stat"]  # as in `40%` or `(15)`
    if not score:
        return None
    if tail["difficulty"]:  # as in `(15) hard`
        return _check_at_difficulty(int(score), difficulty_named(tail["difficulty"]), node)
    steps = re.findall(_SIGNED_NUMBER, tail["modifiers"] or "")  # as in `40% -15 +5`
    return _check_with_modifiers(int(score), [int("".join(step.split())) for step in steps])


def _check_with_modifiers(score: int, modifiers: list[int]) -> Comparison:
    """Returns the check of a score plus its modifiers, with its working, such as `40 - 15`."""
    signed = "".join(f" {'-' if amount < 0 else '+'} {abs(amount)}" for amount in modifiers)
    working = f"{score}{signed}" if modifiers else ""
    return Comparison("<=", score + sum(modifiers), is_check=True, working=working)


def _check_at_difficulty(score: int, name: str, node: Node) -> Comparison:
    """Returns the check of a score at the difficulty `name`, whose modifier depends on the die."""
    modifier_by_sides = DIFFICULTIES[name]
    if not (isinstance(node, Dice) and node.sides in modifier_by_sides):
        raise Refusal(f"{name} goes with a lone `d25` or `d100`, as in `d25 (15) {name}`.")
    check = _check_with_modifiers(score, [modifier_by_sides[node.sides]])
    return check._replace(working=f"{check.working}, {name}")


@lru_cache(maxsize=1024)
def parse(text: str) -> tuple[RollSpec, ...]:
    """Returns the roll specs in a line such as `6#4d6kh3; d20+2 for luck`. Each must have dice."""
    specs = _parse_line(text, refuse_ambiguous=True)
    for spec in specs:
        if not spec.dice:
            raise Refusal("A roll needs dice, as in `d100`, `3d4+2` or `4-20`.")
    return specs


def parse_amount(text: str, *, ranges: bool = False) -> RollSpec:
    """Parses one amount, such as `1d6+2`, `5` or `4-20`.

    With `ranges`, the `4-20` in `1d6+4-20` is a range too, and not a subtraction.
    """
    spec, *others = _parse_line(text, ranges=ranges)
    if others or spec.repeats > 1 or spec.comparison:
        raise NotOneAmount("Give one amount, as in `5`, `1d6+2` or `4-20`.")
    return spec


def _parse_line(
    line: str, *, refuse_ambiguous: bool = False, ranges: bool = False
) -> tuple[RollSpec, ...]:
    """Parses a line of rolls that are separated by `;`.

    With `refuse_ambiguous`, it refuses a roll that means something else to other bots, as `+d20`
    does. With `ranges`, the `4-20` of `1d6+4-20` is a range, and not a subtraction.
    """
    # Normalizing keeps every character at the same index.
    text = normalized(require_short("A roll", line, MAX_LENGTH))
    if text.count("(") > MAX_NESTING and _nesting(text) > MAX_NESTING:
        raise Refusal(f"Brackets can be nested at most {MAX_NESTING} deep.")
    specs: list[RollSpec] = []
    at = 0  # where the next roll starts
    try:
        while at < len(line) or not specs:
            spec, length = _roll_spec(line[at:], always_ranges=ranges)
            if refuse_ambiguous:
                _require_same_meaning_to_other_bots(
                    text[at : at + length], spec, after=line[at + length :]
                )
            specs.append(spec)
            at += length
    except Misspelled as misspelled:  # each suggestion keeps the rolls before the faulty one
        raise Misspelled(
            misspelled.why, [line[:at] + roll for roll in misspelled.spellings]
        ) from None
    except pp.ParseException:
        raise _unreadable(line, at) from None
    _require_within_limits(specs)
    return tuple(specs)


def _require_same_meaning_to_other_bots(text: str, spec: RollSpec, after: str) -> None:
    """Refuses a roll that means something else to other bots. `after` is the rest of its line."""
    if doubt := dialects.meaning_to_other_bots(text, spec):
        why, respelled = doubt
        spellings = [spelling.rstrip("; ") for spelling in respelled]
        raise Misspelled(why, _with_later_rolls(spellings, after))


def _unreadable(line: str, at: int) -> Refusal:
    """Returns the refusal for a line whose roll at index `at` does not parse."""
    text = normalized(line)
    if text.count("(") > text.count(")"):
        return Refusal("A bracket is never closed. Write it as in `(1d8+4)*2`.")
    return NotNotation(
        f"I can't read {quote(line[at:])}. Start with the dice, as in `d100` or `3d4+2 luck`.",
        [line[:at] + roll for roll in dialects.respellings(text[at:])],
    )


def _require_within_limits(specs: Iterable[RollSpec]) -> None:
    """Refuses a line with too many rolls or dice. `3#2d6` counts as 3 rolls and 6 dice."""
    rolls = dice = 0
    for spec in specs:
        rolls += spec.repeats
        if not spec.repeats or rolls > MAX_ROLLS:
            raise Refusal(f"One line can hold from 1 to {MAX_ROLLS} rolls.")
        for term in spec.dice:
            dice += spec.repeats * term.count
    if dice > MAX_DICE:
        raise Refusal(f"That is too many dice: the limit is {MAX_DICE:,}.")


def _nesting(text: str) -> int:
    """Returns how deep the brackets nest, without parsing, which could overflow the stack."""
    without_labels = re.sub(r"\[[^\[\]]*\]", "", text)
    depth = deepest = 0
    for character in without_labels:
        if character == "(":
            depth += 1
            deepest = max(deepest, depth)
        elif character == ")" and depth:
            depth -= 1
    return deepest
