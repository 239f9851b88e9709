"""The stat-block grammar: text into entries, and back. Each game says what its entries mean."""

import re
from collections.abc import Iterable, Mapping
from enum import StrEnum
from itertools import groupby
from typing import NamedTuple, TypeAlias

import pyparsing as pp

from bot.rules.damage import DAMAGE
from bot.rules.names import fold, tidy
from bot.rules.refusal import Refusal, at_most, quote

MAX_STAT_BLOCK = 30_000


class Heading(StrEnum):
    RATINGS = "ratings"
    ABILITIES = "abilities"
    GEAR = "gear"
    POWERS = "powers"
    NOTES = "notes"


HEADINGS = {heading.value: heading for heading in Heading} | {
    "stats": Heading.RATINGS,
    "skills": Heading.ABILITIES,
}


Key: TypeAlias = tuple[Heading, str]
"""What makes two entries the same one."""


class Line(NamedTuple):
    """An entry as typed, and the heading that it stood under."""

    heading: Heading | None
    text: str


class Entry(NamedTuple):
    """An entry that a game has understood. The value None removes it from the sheet."""

    heading: Heading
    name: str
    value: str | None

    def __str__(self) -> str:
        if self.heading is Heading.NOTES:
            return self.value or ""
        return f"{self.name} {self.value or ''}".rstrip()

    @property
    def key(self) -> Key:
        """`arrows x19` takes the place of `arrows x20`."""
        return self.heading, re.sub(" x[0-9]+$", "", fold(self.name))


_HEADING_WORD = rf"[#*_ ]*(?P<word>{'|'.join(HEADINGS)})[*_ \t]*(?:[:=][*_]*|(?=\n|$))"
_NEXT_HEADING = r"[,;|\n]\s*" + _HEADING_WORD.replace("?P<word>", "?:")


def _regex(pattern: str) -> pp.ParserElement:
    return pp.Regex(pattern, re.IGNORECASE | re.DOTALL).leave_whitespace()


_SEPARATOR = _regex(r"[\s,;|]+").suppress()
_QUOTED = _regex(r'"(?:[^"]|"")*+"(?=[ \t]*(?:[,;|\n]|$))').add_parse_action(
    lambda _text, _at, tokens: tokens[0][1:-1].replace('""', '"')
)
_FREE_TEXT = _regex(rf"(?:(?!{_NEXT_HEADING}).)*+")
_NOTES = (
    _regex(rf"[#*_ ]*notes[*_ \t]*(?:[:=][*_]*|(?=\n|$))(?:(?!{_NEXT_HEADING})\s)*+").suppress()
    + (_QUOTED | _FREE_TEXT)
).add_parse_action(lambda _text, _at, tokens: [Line(Heading.NOTES, tokens[0].strip())])
_HEADING = _regex(_HEADING_WORD).add_parse_action(
    lambda _text, _at, tokens: HEADINGS[fold(tokens["word"])]
)
# The comma in `10,5` is a decimal comma, since no entry is a bare number.
_ENTRY = _regex(r"(?:[^,;|\n]|(?<=[0-9]),(?=[0-9]+[ \t]*(?:[,;|\n]|$)))+")
_GEAR_LABEL = re.compile(r"(?:armou?r|weapons?|equipment) ?: ?([^\W\d_]{2}.* .+)", re.IGNORECASE)
_BLOCK = (_SEPARATOR | _NOTES | _HEADING | _ENTRY)[...].parse_with_tabs()


def read(text: str, heading: Heading | None = None) -> list[Line]:
    """The entries of a stat block. A heading holds until the next one."""
    text = "\n".join(at_most("A stat block", text, MAX_STAT_BLOCK).splitlines())
    if heading is Heading.NOTES:
        return [Line(heading, text.strip())] if text.strip() else []
    lines = []
    for token in _BLOCK.parse_string(text, parse_all=True):
        if isinstance(token, Heading):
            heading = token
        elif isinstance(token, Line):
            lines.append(token)
        elif entry := _unadorned(token):
            piece = _GEAR_LABEL.fullmatch(entry)
            lines.append(Line(Heading.GEAR, piece[1]) if piece else Line(heading, entry))
    return lines


def _unadorned(entry: str) -> str:
    """Without the bullets, bold marks and typographic dashes of text pasted from elsewhere."""
    entry = re.sub("[−–—]", "-", " ".join(entry.replace("**", "").split()))
    return re.sub(r"^(?:[•*] ?|- (?=.*[0-9:]))|(?<=[0-9%])\.$", "", entry).strip()


def write(entries: Iterable[Entry], titles: Mapping[Heading, str]) -> str:
    lines = []
    for heading, group in groupby(entries, lambda entry: entry.heading):
        text = ", ".join(map(str, group))
        if heading is Heading.NOTES and re.search(f'^"|{_NEXT_HEADING}', text, re.IGNORECASE):
            text = '"' + text.replace('"', '""') + '"'
        lines.append(f"{titles[heading].lower()}: {text}")
    return "\n".join(lines)


NUMBER = r"-?[0-9]+(?:[.,][0-9]+)?(?: ?%)?(?: ?/ ?[0-9]+)?"
ARMS = rf"(?P<dice>{DAMAGE})(?: hit ?[:=]? ?(?P<hit>[0-9]+) ?%?)?"
_NAME_AND_VALUE = re.compile(
    rf"(?P<name>.+?)(?: ?[:=] ?| )(?:(?P<arms>{ARMS})|(?P<number>{NUMBER}))", re.IGNORECASE
)
_BRACKETED = re.compile(rf" ?\(({ARMS}|{NUMBER})\)$", re.IGNORECASE)
_PAIR = rf"[^\W\d_]+(?: ?[:=] ?| )(?:{DAMAGE}|{NUMBER})"
_VALUE_INSIDE = re.compile(r"[:=]|(?<!^)(?<!\S)[0-9.]+%?(?!\S)|\b[0-9]*d[0-9%]", re.IGNORECASE)


class Shape(NamedTuple):
    """An entry taken apart: a name and then dice, a number, or nothing."""

    name: str
    arms: str = ""
    number: str = ""


def shape(text: str) -> Shape:
    unbracketed = _BRACKETED.sub(r" \1", at_most(f"The entry {quote(text)}", text, 200))
    parts = _NAME_AND_VALUE.fullmatch(unbracketed)
    if not parts:
        return Shape(entry_name(text, text))
    return Shape(entry_name(parts["name"], text), parts["arms"] or "", parts["number"] or "")


def run_together(line: Line) -> list[Line]:
    """The entries of `health 60 speed 11`, which lacks its commas. Empty if it is anything else."""
    pairs = re.findall(rf"(?<!\S){_PAIR}(?!\S)", line.text[:200], re.IGNORECASE)
    whole = len(pairs) > 1 and " ".join(pairs) == line.text and line.heading is not Heading.GEAR
    return [line._replace(text=pair) for pair in pairs] if whole else []


def entry_name(name: str, entry: str) -> str:
    """A name that reads back as itself. A value inside it usually means a missing comma."""
    name = tidy(name)
    if _VALUE_INSIDE.search(name) or not any(map(str.isalpha, name)):
        raise Refusal(
            f"I can't read {quote(entry)}. Between commas, give one name and then a number or "
            "plain dice, as in `speed 11, sword 2d6+1`."
        )
    if name.startswith("-") or read(name) != [Line(None, name)]:
        raise Refusal(f"{quote(name)} can't be a name on a sheet. Try one like `Stealth`.")
    return name
