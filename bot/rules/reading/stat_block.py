"""The stat-block grammar, which splits text into lines under headings."""

import re
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from itertools import zip_longest
from typing import NamedTuple

import pyparsing as pp

from bot.rules.refusal import at_most
from bot.rules.sheets.entries import Heading
from bot.rules.text.dice import AMOUNT, DICE, DIE
from bot.rules.text.names import fold

MAX_STAT_BLOCK = 30_000
QUOTED = r'"(?:[^"\n]|"")*+"'
ROUTINE = r"(?:attack )?routine[*_ ]*[:=][*_ ]*"


class Kind(StrEnum):
    """What an entry can be. Stored answers hold these values."""

    RATING = "rating"
    ABILITY = "ability"
    WEAPON = "weapon"
    ARMOR = "armor"
    SUPPLY = "supply"
    POWER = "power"
    NOTE = "note"


class Line(NamedTuple):
    """An entry as typed, and the heading that it stood under."""

    heading: Heading | None
    text: str
    kind: Kind | None = None  # the kind of gear, if its heading says
    after_comma: bool = False  # if so, it may continue the line before
    far: bool = False  # whether its heading's list seemed to end on an earlier row
    alone: bool = False  # whether it has a row of a longer text to itself, like a title


_OWN_HEADINGS = {heading.value: heading for heading in Heading} | {
    "stats": Heading.RATINGS,
    "skills": Heading.ABILITIES,
}
HEADINGS = (
    _OWN_HEADINGS
    | dict.fromkeys(["base ratings", "attributes", "characteristics"], Heading.RATINGS)
    | dict.fromkeys(["equipment", "inventory", "items", "possessions"], Heading.GEAR)
    | dict.fromkeys(["power", "spells"], Heading.POWERS)
    | dict.fromkeys(["note", "description"], Heading.NOTES)
)
GEAR_HEADINGS = (
    dict.fromkeys(["weapons", "weapon", "attacks", "attack"], Kind.WEAPON)
    | dict.fromkeys(["worn", "armor", "armour"], Kind.ARMOR)
    | dict.fromkeys(["carried", "supplies"], Kind.SUPPLY)
)


def quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def unquoted(text: str) -> str:
    return text[1:-1].replace('""', '"') if re.fullmatch('"(?:[^"]|"")*"', text) else text


def _heading(words: Iterable[str]) -> str:
    return rf"[#*_ ]*(?:{'|'.join(words)})[*_ \t]*(?:[:=][*_]*+|(?=\n|$))"


def _token(name: str, pattern: str) -> pp.ParserElement:
    regex = pp.Regex(pattern, re.IGNORECASE | re.DOTALL).leave_whitespace()
    return regex.add_parse_action(lambda _text, _at, tokens: [(name, tokens[0])])


_BULLET = r"(?:[*·◦▪‣●]+ ?|(?:[-–—+>]|[0-9]{1,2}[.)]) )(?=\S)"
_NOTES = _heading(word for word, heading in HEADINGS.items() if heading is Heading.NOTES)
_END_OF_NOTES = r"[,;|\n]\s*" + _heading([*_OWN_HEADINGS, "worn", "carried"])
# `Weapons: 55` and `Power: 40` are scores, but `Weapons: 2 daggers d4` is a list.
_SCORE_LABEL = (
    r"[#*_ ]*(?:power|weapons?|attacks?|armou?r)[*_ ]*[:=][*_ \t]*"
    rf"(?![0-9]+ [^,;:\n]+ {DICE})"
    rf"(?:[-+(]|{AMOUNT}|none)"
)
# Commas stay in brackets, in `1,500` and in `10,5`. Pasting into one line can leave a heading
# straight after a value.
_IN_ENTRY = (
    r"\([^()\n]{0,200}(?:\n[^()\n]{1,40})?\)|"
    rf"(?!(?<=[0-9%).]) +(?:{'|'.join([*HEADINGS, *GEAR_HEADINGS])}) ?:)"
    r"[^,;|•，；、\n]|(?<=[0-9]),(?=[0-9]{3}(?![0-9])|[0-9]+[ \t]*(?:[,;|\n]|$))"
)
_PROSE = r"(?<=\n)(?=[^\n]{0,300}?(?:\b[^\W\d]+ ){6})[^\n0-9]++(?=\n|$)"
_NOTES_AND_TEXT = (
    rf"(?:{_BULLET})?{_NOTES}(?:(?!{_END_OF_NOTES})\s)*+"
    rf'(?:"(?:[^"]|"")*+"(?=[ \t]*(?:[,;|\n]|$))|(?:(?!{_END_OF_NOTES}).)*+)'
)
_ROW_LIKE_AN_ENTRY = rf"(?m)\n[-* ]*(?:[^\W\d]+:? ){{1,3}}{AMOUNT}%?$"
_SCORES_IN_BRACKETS = r" ?\(((?:[^\W\d]{1,12}:? ?[0-9][0-9.]*+%?[,;]? ?){3,})\)"
_BLOCK = (
    _token("gap", r"[\s,;|•，；、]+")
    | _token("notes", _NOTES_AND_TEXT)
    | _token("heading", rf"(?:{_BULLET})?(?!{_SCORE_LABEL}){_heading([*HEADINGS, *GEAR_HEADINGS])}")
    | _token("entry", rf"[#*_ -]*{ROUTINE}(?:(?!,\s*{_heading(HEADINGS)})[^;|\n])*")
    | _token("entry", _PROSE)
    | _token("entry", rf"(?:{QUOTED}|{_IN_ENTRY})(?:{_IN_ENTRY})*")
)[...].parse_with_tabs()


def read(text: str, heading: Heading | None = None) -> list[Line]:
    """Returns the lines of a stat block. A heading holds until the next one."""
    text = "\n".join(at_most("A stat block", text, MAX_STAT_BLOCK).splitlines())
    if heading is Heading.NOTES:
        return [Line(heading, text.strip())] if text.strip() else []
    lines: list[Line] = []
    under, gap, inline, entries = Line(heading, ""), "", False, 0
    text = straightened(text)
    rows = set(text.split("\n")) - {text}
    for kind, token in _BLOCK.parse_string(text, parse_all=True):
        if kind == "gap":
            gap = token
            ended = gap.count("\n") > (not inline) and "," not in gap
            under = under._replace(far=under.far or bool(ended and entries and not heading))
        elif kind == "heading":
            word = fold(re.sub(rf"^{_BULLET}", "", token).strip("#*_:= \t"))
            under = Line(HEADINGS.get(word, Heading.GEAR), "", GEAR_HEADINGS.get(word))
            gap, entries = "", 0
        elif kind == "notes":
            notes = re.sub(rf"(?i)^(?:{_BULLET})?{_NOTES}", "", token).strip()
            overran = notes == unquoted(notes) and bool(re.search(_ROW_LIKE_AN_ENTRY, notes))
            lines.append(Line(Heading.NOTES, unquoted(notes), far=overran))
        else:
            inline, entries = inline if entries else "\n" not in gap, entries + 1
            if re.fullmatch(r"#+ .*|[^0-9]*:[*_ ]*", token):  # an unknown heading
                under = Line(heading, "")
            placed = under._replace(after_comma=gap.strip(" ") in (",", ";"), alone=token in rows)
            lines += [placed._replace(text=item) for item in _unadorned(token)]
    return lines


def straightened(text: str) -> str:
    """Undoes the layout of pasted text. Notes stay exactly as they are."""
    parts = re.split(rf"(?is)((?<![^,;|\n]){_NOTES_AND_TEXT})", text)
    return "".join(part if at % 2 else _unwrapped(part) for at, part in enumerate(parts))


def _unwrapped(text: str) -> str:
    """Rejoins names and values that were split by a line break or by a table's cells."""
    text = re.sub(r"(?<=[^\W\d]) ?\n(?=[0-9]+%[,.;]|\([^()\n]+\) [0-9])", " ", text)
    text = re.sub(_SCORES_IN_BRACKETS, r"\n\1\n", text)  # as in `Orc (H 40, P 30, S 10)`
    text = re.sub(r"(?m)^[ \t]*[|+][-:=|+ ]*\n", "", text)  # a table's horizontal lines
    return re.sub(r"(?m)(?:^[ \t]*\|.*\|[ \t]*(?:\n|\Z))+", _untabled, text)


def _untabled(table: re.Match[str]) -> str:
    rows = [[cell.strip(" *") for cell in row.split("|")[1:-1]] for row in table[0].splitlines()]
    if len(rows) == 2 and all(re.match("[0-9]", cell) for cell in rows[1]):  # names over values
        rows = list(map(list, zip_longest(*rows, fillvalue="")))
    return "".join(_row_as_text(cells) + "\n" for cells in rows)


def _row_as_text(cells: Sequence[str]) -> str:
    if all(re.search(r"[^\W\d]{2}.* [0-9]", cell) for cell in cells):  # each is an entry already
        return ", ".join(cells)
    dice_first = sorted(cells[1:], key=lambda cell: not re.match("[0-9]*[dD][0-9]", cell))
    return f"{cells[0]}: {' '.join(dice_first)}"


def _unadorned(entry: str) -> Iterator[str]:
    """Yields the entry's items without the bullets, bold marks and dividers of pasted text."""
    if re.match(QUOTED, entry):
        return iter([entry.strip()])
    entry = re.sub(r"(?<=[0-9%)])\.$", "", " ".join(re.sub(r"\*\*|__|`|^#+ ", "", entry).split()))
    items = [entry]
    if bullet := re.match(_BULLET, entry):
        # A list that is pasted into one line has its other bullets in it.
        items = re.split(rf" {re.escape(bullet[0])}(?=[^\W\d])(?!{DIE})", entry[bullet.end() :])
    return (item for item in items if item.strip("-–—=_*#~:> "))
