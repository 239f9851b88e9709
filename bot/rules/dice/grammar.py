"""Reads a line of dice notation into throws.

Each term is one Regex and expressions are flat, since `infix_notation` takes seconds on deep
brackets. Precedence is sorted out afterwards, in `_by_precedence`.
"""

import re
from functools import lru_cache
from itertools import accumulate
from typing import Any

import pyparsing as pp

from bot.rules.dice.comments import comment
from bot.rules.dice.notation import (
    MAX_DICE,
    MAX_LENGTH,
    MAX_NESTING,
    MAX_THROWS,
    Brackets,
    Chain,
    Comparison,
    Labelled,
    Negative,
    Node,
    Throw,
)
from bot.rules.dice.terms import DICE, dice_term
from bot.rules.refusal import Refusal, at_most, quote

MINUS = "-−–—"
_SPELLINGS = dict.fromkeys(MINUS, "-") | dict.fromkeys("xX×", "*") | {"÷": "/"}
_SIGNS = rf"(?P<signs>[{MINUS}+\s]*+)"
_LABEL = r"(?:\s*\[(?P<label>[^\[\]]*)\])?"


class NotNotation(Refusal):
    """The text does not even begin like a roll, so it may be a macro's name."""


def _regex(pattern: str) -> pp.ParserElement:
    return pp.Regex(pattern, re.IGNORECASE | re.DOTALL, as_match=True).leave_whitespace()


def _dressed(node: Node, signs: str, label: str | None) -> Node:
    if label and label.strip():
        node = Labelled(node, " ".join(label.split()))
    return Negative(node) if signs and sum(map(signs.count, MINUS)) % 2 else node


def _term(_text: str, _at: int, tokens: pp.ParseResults) -> Node:
    term = tokens[0]
    if term["number"]:
        return _dressed(int(term["number"]), term["signs"], term["label"])
    dice = dice_term(term["count"], term["sides"], term["modifiers"])
    return _dressed(dice, term["signs"], term["label"])


def _brackets(_text: str, _at: int, tokens: pp.ParseResults) -> Node:
    opening, *inner, closing = tokens
    return _dressed(Brackets(_by_precedence(*inner)), opening["signs"], closing["label"])


def _chain(links: list[tuple[str, Node]]) -> Node:
    return Chain(links[0][1], tuple(links[1:])) if len(links) > 1 else links[0][1]


def _by_precedence(first: Node, *rest: Any) -> Node:
    """`rest` is an operator, an operand, an operator, and so on."""
    if not rest:
        return first
    products: list[list[tuple[str, Node]]] = [[("+", first)]]
    for operator, operand in zip(rest[::2], rest[1::2], strict=True):
        sign = _SPELLINGS.get(operator["sign"], operator["sign"])
        if sign in "+-":
            products.append([])
        products[-1].append((sign, operand))
    return _chain([(product[0][0], _chain(product)) for product in products])


def _throw(text: str) -> tuple[Throw, str]:
    """The first throw in `text`, and what follows it."""
    start, *expression, end = _THROW.parse_string(text)
    if start["times"]:
        count, dice = start["times"], start["dice"]
        raise Refusal(
            f"Write {quote(f'{count}#{dice}')} to roll it {count} times, "
            f"or {quote(f'{count}*{dice}')} to multiply."
        )
    if start["apart"]:
        count, die = start["apart"], start["die"]
        raise Refusal(
            f"Write {quote(count + die)} to add the dice up, "
            f"or {quote(f'{count}#{die}')} to roll them one by one."
        )
    comparison = None
    if target := end["target"] or end["percent"] or end["stat"]:
        sign = {None: "<=", "≤": "<=", "≥": ">=", "==": "="}.get(end["sign"], end["sign"])
        comparison = Comparison(sign, int(target.replace("−", "-")))
    repeats = int(start["repeats"] or 1)
    said = comment(end["words"], end["marked"] or "")
    return Throw.of(_by_precedence(*expression), repeats, comparison, said), text[end.end() :]


_NESTED = pp.Forward()
_TERM = _regex(rf"{_SIGNS}(?:{DICE}|(?P<number>[0-9]+)){_LABEL}").add_parse_action(_term)
_BRACKETS = _regex(rf"{_SIGNS}\(") + _NESTED + _regex(rf"\s*\){_LABEL}")
_OPERAND = _TERM | _BRACKETS.add_parse_action(_brackets)
_OPERATOR = _regex(rf"\s*(?P<sign>[{MINUS}+*/x×÷])")
_EXPRESSION = _OPERAND + (_OPERATOR + _OPERAND)[...]
_NESTED <<= _EXPRESSION

_START = _regex(
    r"\s*(?:(?P<repeats>[0-9]+)(?:\s*#(?=[-\s(]*[0-9]*d[0-9%]|\s*[(0-9])|\s+(?=[0-9]+d[0-9%]|\())"
    r"|(?=(?P<times>[0-9]+)\s*[x×]\s*(?P<dice>[0-9]*d[0-9%]+))"
    r"|(?=(?P<apart>[0-9]+)\s+(?P<die>d[0-9%]+)))?"
)
_END = _regex(
    r"(?:\s*(?P<sign>[<>=]=?|[≤≥])\s*(?P<target>[-−]?[0-9]+)(?:\s*%)?"
    r"|\s+(?P<percent>[0-9]+)\s*%"
    r"|\s*\(\s*(?P<stat>[0-9]+)\s*%?\s*\))?"
    r"(?P<words>(?:(?!\s!)[^;#])*+)(?P<marked>(?:#|\s!).*)?[;\s]*"
)
_THROW = (_START + _EXPRESSION + _END).parse_with_tabs()


@lru_cache(maxsize=1024)
def parse(text: str) -> tuple[Throw, ...]:
    """The throws in a line such as `6#4d6kh3; d20+2 for luck`. Each must have dice."""
    throws = _read(text)
    if not all(throw.dice for throw in throws):
        raise Refusal("A roll needs dice, as in `d100` or `3d4+2`.")
    return throws


def parse_amount(text: str) -> Throw:
    """One amount of something, which may be rolled (`1d6+2`) or not (`5`)."""
    throw, *others = _read(text)
    if others or throw.repeats > 1 or throw.comparison:
        raise Refusal("Give one amount, as in `5` or `1d6+2`.")
    return throw


def _read(text: str) -> tuple[Throw, ...]:
    at_most("A roll", text, MAX_LENGTH)
    if text.count("(") > MAX_NESTING and _nesting(text) > MAX_NESTING:
        raise Refusal(f"Brackets can be nested at most {MAX_NESTING} deep.")
    throws: list[Throw] = []
    try:
        while text or not throws:
            throw, text = _throw(text)
            throws.append(throw)
    except pp.ParseException:
        if text.count("(") > text.count(")"):
            raise Refusal("A bracket is never closed. Write it as in `(1d8+4)*2`.") from None
        raise NotNotation(
            f"I can't read {quote(text)}. Start with the dice, as in `d100` or `3d4+2 for luck`."
        ) from None
    repeats = [throw.repeats for throw in throws]
    if 0 in repeats or sum(repeats) > MAX_THROWS:
        raise Refusal(f"One line can hold from 1 to {MAX_THROWS} rolls.")
    if sum(throw.repeats * dice.count for throw in throws for dice in throw.dice) > MAX_DICE:
        raise Refusal(f"That is too many dice: the limit is {MAX_DICE:,}.")
    return tuple(throws)


def _nesting(text: str) -> int:
    """Checked before parsing, which would overflow the stack."""
    steps = [
        1 if bracket == "(" else -1
        for bracket in re.findall(r"[()]", re.sub(r"\[[^\[\]]*\]", "", text))
    ]
    return max(accumulate(steps, lambda depth, step: max(depth + step, 0), initial=0))
