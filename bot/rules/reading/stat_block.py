"""The stat-block grammar: text into lines under headings, and entries back into text."""

import re
from collections.abc import Iterable, Iterator
from enum import StrEnum
from typing import NamedTuple

import pyparsing as pp

from bot.rules.entries import Heading
from bot.rules.names import fold
from bot.rules.refusal import at_most

MAX_STAT_BLOCK = 30_000
QUOTED = r'"(?:[^"]|"")*+"'
ROUTINE = r"(?:attack )?routine[*_ ]*[:=][*_ ]*"

_OWN_HEADINGS = {heading.value: heading for heading in Heading} | {
    "stats": Heading.RATINGS,
    "skills": Heading.ABILITIES,
}
HEADINGS = (
    _OWN_HEADINGS
    | dict.fromkeys(["base ratings", "attributes"], Heading.RATINGS)
    | dict.fromkeys(["equipment", "inventory", "items", "supplies", "possessions"], Heading.GEAR)
    | dict.fromkeys(["power", "spells"], Heading.POWERS)
    | dict.fromkeys(["note", "description"], Heading.NOTES)
)


class Kind(StrEnum):
    """What an entry can be. For gear it is what the entry's number means."""

    RATING = "rating"
    ABILITY = "ability"
    ARMOR = "armor"
    WEAPON = "weapon"
    SUPPLY = "supply"
    NOTE = "note"


class Line(NamedTuple):
    """An entry as typed, and the heading that it stood under."""

    heading: Heading | None
    text: str
    kind: Kind | None = None  # if a label or a column says


def _heading(words: Iterable[str]) -> str:
    # `Power: 40` is a score.
    return rf"[#*_ ]*(?:{'|'.join(words)})[*_ \t]*(?:[:=][*_]*(?!(?<=power.) ?[0-9])|(?=\n|$))"


def _regex(pattern: str) -> pp.ParserElement:
    return pp.Regex(pattern, re.IGNORECASE | re.DOTALL).leave_whitespace()


def _heading_named(_text: str, _at: int, tokens: pp.ParseResults) -> Heading:
    return HEADINGS.get(fold(tokens[0].strip("#*_:= \t")), Heading.GEAR)


_NOTES_WORDS = [word for word, heading in HEADINGS.items() if heading is Heading.NOTES]
_END_OF_NOTES = r"[,;|\n]\s*" + _heading(_OWN_HEADINGS)
_SEPARATOR = _regex(r"[\s,;|•，；、]+").suppress()
_QUOTED = _regex(rf"{QUOTED}(?=[ \t]*(?:[,;|\n]|$))").add_parse_action(
    lambda _text, _at, tokens: unquoted(tokens[0])
)
_NOTES = (
    _regex(rf"{_heading(_NOTES_WORDS)}(?:(?!{_END_OF_NOTES})\s)*+").suppress()
    + (_QUOTED | _regex(rf"(?:(?!{_END_OF_NOTES}).)*+"))
).add_parse_action(lambda _text, _at, tokens: [Line(Heading.NOTES, tokens[0].strip())])
_HEADING = _regex(
    rf"{_heading(HEADINGS)}|[#*_ ]*(?:weapons|attacks|armou?r)[*_: \t]*(?=\n)"
).add_parse_action(_heading_named)
# Commas stay in brackets, in `1,500` and in `10,5`. Pasting into one line can leave a heading
# straight after a value.
_IN_ENTRY = (
    rf"\([^()\n]{{0,200}}\)|(?!(?<=[0-9%)]) +(?:{'|'.join(HEADINGS)}) ?:)[^,;|•，；、\n]"
    r"|(?<=[0-9]),(?=[0-9]{3}(?![0-9])|[0-9]+[ \t]*(?:[,;|\n]|$))"
)
_ENTRY = _regex(rf"(?:{QUOTED}|{_IN_ENTRY})(?:{_IN_ENTRY})*")
_ROUTINE = _regex(rf"[#*_ -]*{ROUTINE}(?:(?!,\s*{_heading(HEADINGS)})[^;|\n])*")
_BLOCK = (_SEPARATOR | _NOTES | _HEADING | _ROUTINE | _ENTRY)[...].parse_with_tabs()

_BULLET = re.compile(r"(?:[*·◦▪‣●]+ ?|(?:[-–—+>]|[0-9]{1,2}[.)]) )(?=\S)")
_LABEL = re.compile(r"(armou?r|weapons?|attacks?) ?: ?([^\W\d_]{2}.*)", re.IGNORECASE)


def read(text: str, heading: Heading | None = None) -> list[Line]:
    """The lines of a stat block. A heading holds until the next one."""
    text = "\n".join(at_most("A stat block", text, MAX_STAT_BLOCK).splitlines())
    if heading is Heading.NOTES:
        return [Line(heading, text.strip())] if text.strip() else []
    lines = []
    for token in _BLOCK.parse_string(text, parse_all=True):
        if isinstance(token, Heading):
            heading = token
        elif isinstance(token, Line):
            lines.append(token)
        else:
            lines += [_line(heading, entry) for entry in _unadorned(token)]
    return lines


def _line(heading: Heading | None, entry: str) -> Line:
    if labelled := _LABEL.fullmatch(entry):
        is_armor = labelled[1].lower().startswith("ar")
        return Line(Heading.GEAR, labelled[2], Kind.ARMOR if is_armor else None)
    return Line(heading, entry)


def _unadorned(entry: str) -> Iterator[str]:
    """Without the bullets, bold marks and rules of text pasted from elsewhere."""
    if re.match(QUOTED, entry):
        return iter([entry.strip()])
    entry = re.sub(r"(?<=[0-9%)])\.$", "", " ".join(re.sub(r"\*\*|__|`", "", entry).split()))
    bullet = _BULLET.match(entry)
    items = [entry]
    if bullet:  # a list pasted into one line has its other bullets in it
        items = re.split(rf" {re.escape(bullet[0])}(?=[^\W\d])(?![dD][0-9])", entry[bullet.end() :])
    return (item for item in items if item.strip("-–—=_*#~ "))


def quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def unquoted(text: str) -> str:
    return text[1:-1].replace('""', '"') if re.fullmatch(QUOTED, text) else text
