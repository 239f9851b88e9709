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
from bot.rules.refusal import Misspelled, Refusal, at_most
from bot.rules.text.normalize import normalized
from bot.rules.text.wording import quote

_SPELLINGS = dict.fromkeys("xX×", "*") | {"÷": "/"}
_SIGNS = r"(?P<signs>[-+\s]*+)"
_STEP = r"[-+]\s*[0-9]+"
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
    return Negative(node) if signs.count("-") % 2 else node


def _term(_text: str, _at: int, tokens: pp.ParseResults) -> Node:
    """A parse action: turns a matched number or dice term into a node."""
    term = tokens[0]
    if term["number"]:
        return _with_sign_and_label(int(term["number"]), term["signs"], term["label"])
    dice = dice_term(term["count"], term["sides"], term["modifiers"])
    return _with_sign_and_label(dice, term["signs"], term["label"])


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

    `rest` alternates an operator's regex match and the operand after it.
    """
    addends, signs_between = [first], []
    for operator, operand in zip(rest[::2], rest[1::2], strict=True):
        sign = _SPELLINGS.get(operator["sign"], operator["sign"])
        if sign in "*/":
            addends[-1] = _followed_by(addends[-1], sign, operand)
        else:
            signs_between.append(sign)
            addends.append(operand)
    if len(addends) == 1:
        return addends[0]
    return Chain(addends[0], tuple(zip(signs_between, addends[1:], strict=True)))


def _followed_by(node: Node, sign: str, operand: Node) -> Chain:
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
    r"|(?=(?P<times>[0-9]+)\s*[x×]\s*(?P<dice>[0-9]*d[0-9%]+))"
    r"|(?=(?P<apart>[0-9]+)\s+(?P<die>d[0-9%]+)))?"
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


def _roll_spec(typed: str, *, ranges: bool) -> tuple[RollSpec, int]:
    """Returns the first roll in `typed`, and the length of its text.

    `4-20` is a range in a roll that has no `d` dice, and in any roll if `ranges` is set.
    """
    if not ranges:
        spec, length = _first_roll(typed, _WITH_DICE)
        if spec.dice:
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
    comment_text = _comment_in(typed, text, tail)
    node = _by_precedence(*expression)
    if isinstance(node, Dice) and node.sides == ACTION_DIE:
        _require_no_percentage(typed, tail)
    repeats = int(head["repeats"] or 1)
    return RollSpec.of(node, repeats, _comparison(tail, node), comment_text), tail.end()


def _require_a_clear_count(text: str, head: re.Match[str]) -> None:
    """Refuses a leading number that may or may not repeat the roll. `head` matched `_HEAD`."""
    if count := head["times"]:  # as in `3x1d6`
        rest = text[head.start("dice") :]
        raise Misspelled("Repeat the roll, or multiply it?", [f"{count}#{rest}", f"{count}*{rest}"])
    if count := head["apart"]:  # as in `3 d6`
        rest = text[head.start("die") :]
        raise Misspelled("Add them up, or roll them apart?", [count + rest, f"{count}#{rest}"])


def _comment_in(typed: str, normalized_text: str, tail: re.Match[str]) -> str:
    """Returns the comment of a roll such as `d20 to hit # orc`. Refuses what may be notation.

    There, `tail["words"]` is `to hit` and `tail["marked"]` is `# orc`. `tail` was matched in
    `normalized_text`, whose characters line up one for one with those of `typed`.
    """
    if not (tail["words"] or tail["marked"]):
        return ""
    roll_text = normalized_text[: tail.start("words")]
    try:
        require_mere_words(roll_text, tail["words"], tail["marked"])
    except Misspelled as misspelled:  # each suggestion keeps any rolls that follow this one
        spellings = _as_whole_lines(misspelled.spellings, after=typed[tail.end() :])
        raise Misspelled(misspelled.why, spellings) from None
    words_as_typed = typed[tail.start("words") : tail.end("words")]
    marked_as_typed = typed[tail.start("marked") : tail.end("marked")]
    return comment(words_as_typed, marked_as_typed)


def _require_no_percentage(typed: str, tail: re.Match[str]) -> None:
    """Refuses a modifier such as `+10%` on a d25 check. `tail` is the match after the dice."""
    percentage = re.search(rf"({_STEP})\s*%", tail["modifiers"] or "")
    if not percentage:
        return
    offset = tail.start("modifiers")
    before, after = typed[: offset + percentage.start()], typed[offset + percentage.end() :]
    percent = int("".join(percentage[1].split()))
    spellings = (f"{before}{mod:+}{after}" for mod in on_the_action_die(percent).values())
    raise Misspelled("A d25 check takes a plain modifier, not a percentage.", spellings)


def _as_whole_lines(spellings: Iterable[str], *, before: str = "", after: str = "") -> list[str]:
    """Returns each respelling of one roll with the text `before` and `after` it in its line.

    One with a `#` comment is left out if rolls follow, since the comment would swallow them.
    """
    if after:
        return [f"{before}{roll}; {after}" for roll in spellings if " # " not in roll]
    return [before + roll for roll in spellings]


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
    steps = re.findall(_STEP, tail["modifiers"] or "")  # as in `40% -15 +5`
    return _check(int(score), [int("".join(step.split())) for step in steps])


def _check(score: int, modifiers: list[int]) -> Comparison:
    """Returns the check of a score plus its modifiers, with its working, such as `40 - 15`."""
    sums = "".join(f" {'+' if amount > 0 else '-'} {abs(amount)}" for amount in modifiers)
    working = f"{score}{sums}" if modifiers else ""
    return Comparison("<=", score + sum(modifiers), is_check=True, working=working)


def _check_at_difficulty(score: int, name: str, node: Node) -> Comparison:
    """Returns the check of a score at the difficulty `name`, whose modifier depends on the die."""
    modifier_by_sides = DIFFICULTIES[name]
    if not (isinstance(node, Dice) and node.sides in modifier_by_sides):
        raise Refusal(f"{name} goes with a lone `d25` or `d100`, as in `d25 (15) {name}`.")
    check = _check(score, [modifier_by_sides[node.sides]])
    return check._replace(working=f"{check.working}, {name}")


@lru_cache(maxsize=1024)
def parse(text: str) -> tuple[RollSpec, ...]:
    """Returns the roll specs in a line such as `6#4d6kh3; d20+2 for luck`. Each must have dice."""
    specs = _read(text, as_roll=True)
    for spec in specs:
        if not spec.dice:
            raise Refusal("A roll needs dice, as in `d100`, `3d4+2` or `4-20`.")
    return specs


def parse_amount(text: str, *, ranges: bool = False) -> RollSpec:
    """Parses one amount, such as `1d6+2`, `5` or `4-20`.

    With `ranges`, the `4-20` in `1d6+4-20` is a range too, and not a subtraction.
    """
    spec, *others = _read(text, ranges=ranges)
    if others or spec.repeats > 1 or spec.comparison:
        raise NotOneAmount("Give one amount, as in `5`, `1d6+2` or `4-20`.")
    return spec


def _read(line: str, *, as_roll: bool = False, ranges: bool = False) -> tuple[RollSpec, ...]:
    """Parses a line of rolls that are separated by `;`.

    With `as_roll`, it questions notation that means something else to other dice bots. With
    `ranges`, `4-20` is a range even beside dice.
    """
    text = normalized(at_most("A roll", line, MAX_LENGTH))  # it lines up with `line`, one for one
    if text.count("(") > MAX_NESTING and _nesting(text) > MAX_NESTING:
        raise Refusal(f"Brackets can be nested at most {MAX_NESTING} deep.")
    specs: list[RollSpec] = []
    at = 0
    try:
        while at < len(line) or not specs:
            spec, length = _roll_spec(line[at:], ranges=ranges)
            if as_roll:
                _require_no_false_friend(text[at : at + length], spec, after=line[at + length :])
            specs.append(spec)
            at += length
    except Misspelled as misspelled:
        raise Misspelled(
            misspelled.why, _as_whole_lines(misspelled.spellings, before=line[:at])
        ) from None
    except pp.ParseException:
        raise _unreadable(line, at) from None
    _require_few_enough(specs)
    return tuple(specs)


def _require_no_false_friend(text: str, spec: RollSpec, after: str) -> None:
    """Refuses a roll that means something else to other bots. `after` is the rest of its line."""
    if doubt := dialects.false_friend(text, spec):
        why, respelled = doubt
        spellings = [spelling.rstrip("; ") for spelling in respelled]
        raise Misspelled(why, _as_whole_lines(spellings, after=after))


def _unreadable(line: str, at: int) -> Refusal:
    """Returns the refusal for a line whose roll at index `at` does not parse."""
    text = normalized(line)
    if text.count("(") > text.count(")"):
        return Refusal("A bracket is never closed. Write it as in `(1d8+4)*2`.")
    return NotNotation(
        f"I can't read {quote(line[at:])}. Start with the dice, as in `d100` or `3d4+2 luck`.",
        _as_whole_lines(dialects.respellings(text[at:]), before=line[:at]),
    )


def _require_few_enough(specs: Iterable[RollSpec]) -> None:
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
