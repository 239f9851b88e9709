"""The stat-block grammar, which splits text into lines under headings."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

import pyparsing as pp

from bot.rules.refusal import require_short
from bot.rules.sheets.entries import Heading
from bot.rules.text.dice import AMOUNT, DICE, DIE, has_a_die
from bot.rules.text.names import fold
from bot.rules.text.vocabulary import sounds_like_a_weapon

MAX_STAT_BLOCK = 30_000
QUOTED = r'"(?:[^"\n]|"")*+"'
DAMAGE_WORD = r"(?:harm|damage|dmg)"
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
    kind_by_heading: Kind | None = None  # for gear under a heading such as `Weapons:`
    after_comma: bool = False  # if so, it may continue the line before
    list_may_have_ended: bool = False  # whether its heading's list seemed to end on an earlier row
    fills_its_row: bool = False  # whether it has a row of a longer text to itself, like a title

    @property
    def kind_by_current_heading(self) -> Kind | None:
        """Returns the kind that a heading such as `Weapons:` gives, unless its list seems over."""
        return None if self.list_may_have_ended else self.kind_by_heading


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
    | dict.fromkeys(["worn", "armor", "armour", "defense", "defence"], Kind.ARMOR)
    | dict.fromkeys(["carried", "supplies"], Kind.SUPPLY)
)


def in_double_quotes(text: str) -> str:
    """Puts the text in double quotes. As in CSV, a quote inside it is doubled."""
    return '"' + text.replace('"', '""') + '"'


def unquoted(text: str) -> str:
    """Undoes `in_double_quotes`. Any other text is returned as it is."""
    return text[1:-1].replace('""', '"') if re.fullmatch('"(?:[^"]|"")*"', text) else text


def _heading(words: Iterable[str]) -> str:
    """Returns a pattern for any of the words as a heading, as in `gear:` or `## Gear`."""
    return rf"[#*_ ]*(?:{'|'.join(words)})[*_ \t]*(?:[:=][*_]*+|(?=\n|$))"


def _token(name: str, pattern: str) -> pp.ParserElement:
    """Returns a parser that gives `(name, text)` for the text that the pattern matches."""
    regex = pp.Regex(pattern, re.IGNORECASE | re.DOTALL).leave_whitespace()
    return regex.add_parse_action(lambda _text, _at, tokens: [(name, tokens[0])])


_BULLET = r"(?:[*·◦▪‣●]+ ?|(?:[-–—+>]|[0-9]{1,2}[.)]) )(?=\S)"  # `* `, `- ` or `1. `
_NOTES = _heading(word for word, heading in HEADINGS.items() if heading is Heading.NOTES)
_END_OF_NOTES = r"[,;|\n]\s*" + _heading([*_OWN_HEADINGS, "worn", "carried"])
# `Weapons: 55` and `Power: 40` are scores, but `Weapons: 2 daggers d4` is a list.
_SCORE_LABEL = (
    r"[#*_ ]*(?:power|weapons?|attacks?|armou?r|defen[cs]e)[*_ ]*[:=][*_ \t]*"
    rf"(?![0-9]+ [^,;:\n]+ {DICE})"
    rf"(?:[-+(]|{AMOUNT}|none)"
)
# A full stop ends an entry after a value or one of these words, but not in `St. Elmo's lamp`.
_LAST_WORDS = (
    "[0-9%)] harm damage armor armour soak sword axe bow mace club dagger knife spear staff"
)
_FULL_STOP = rf"(?:{'|'.join(f'(?<={word})' for word in _LAST_WORDS.split())})\.(?=\s|$)"
# Commas stay in brackets, in `1,500` and in `10,5`. Pasting into one line can leave a heading
# straight after a value.
_IN_ENTRY = (
    r"\([^()\n]{0,200}(?:\n[^()\n]{1,40})?\)|"
    rf"(?!(?<=[0-9%).]) +(?:{'|'.join([*HEADINGS, *GEAR_HEADINGS])}) ?:)"
    rf"(?!{_FULL_STOP})"
    r"[^,;|•，；、\n]|(?<=[0-9]),(?=[0-9]{3}(?![0-9])|[0-9]+[ \t]*(?:[,;|\n]|$))"
)
# A whole row with no digits and over six words, such as `It lurks in caves and eats the lost.`
_PROSE = r"(?<=\n)(?=[^\n]{0,300}?(?:\b[^\W\d]+ ){6})[^\n0-9]++(?=\n|$)"
# `notes: "Shy, but loyal"` or, without quotes, everything up to the next heading.
_NOTES_AND_TEXT = (
    rf"(?:{_BULLET})?{_NOTES}(?:(?!{_END_OF_NOTES})\s)*+"
    rf'(?:"(?:[^"]|"")*+"(?=[ \t]*(?:[,;|\n]|$))|(?:(?!{_END_OF_NOTES}).)*+)'
)
# A row such as `Dark Lore 40%`.
_ROW_LIKE_AN_ENTRY = rf"(?m)\n[-* ]*(?:[^\W\d]+:? ){{1,3}}{AMOUNT}%?$"
_DAMAGE = rf"{DAMAGE_WORD}:? {AMOUNT}.*|{DICE}(?: {DAMAGE_WORD})?"  # `harm 3-20` or `1d6 damage`
# Three or more scores, as in `(H 40, P 30, S 10)`.
_SCORES_IN_BRACKETS = r" ?\(((?:[^\W\d]{1,12}:? ?[0-9][0-9.]*+%?[,;]? ?){3,})\)"
_TOKEN = (
    _token("gap", rf"(?:[\s,;|•，；、]|{_FULL_STOP})+")
    | _token("notes", _NOTES_AND_TEXT)
    | _token("heading", rf"(?:{_BULLET})?(?!{_SCORE_LABEL}){_heading([*HEADINGS, *GEAR_HEADINGS])}")
    | _token("entry", rf"[#*_ -]*{ROUTINE}(?:(?!,\s*{_heading(HEADINGS)})[^;|\n])*")
    | _token("entry", _PROSE)
    | _token("entry", rf"(?:{QUOTED}|{_BULLET}|{_IN_ENTRY})(?:{_IN_ENTRY})*")
)
_BLOCK = pp.ZeroOrMore(_TOKEN).parse_with_tabs()


def split_into_lines(text: str, heading: Heading | None = None) -> list[Line]:
    """Returns the lines of a stat block.

    Entries before the text's first heading go under `heading`, as in a form's box for gear.
    """
    text = "\n".join(require_short("A stat block", text, MAX_STAT_BLOCK).splitlines())
    if heading is Heading.NOTES:
        return [Line(heading, text.strip())] if text.strip() else []
    return _with_damage_joined(_lines(with_bracketed_scores_on_a_row(text), heading))


def _lines(text: str, box: Heading | None) -> Iterator[Line]:
    """Yields each entry in the text, with the heading that it stands under.

    If the text is from a form, `box` is the heading of the box that it was typed in.
    """
    has_several_rows = "\n" in text
    rows = set(text.split("\n"))
    section = _Section(box)
    gap = ""  # the commas, spaces and line breaks before the current token
    for token_type, token in _BLOCK.parse_string(text, parse_all=True):
        if token_type == "gap":
            gap = token
        elif token_type == "heading":
            section, gap = _section_under(token), ""
        elif token_type == "notes":
            yield _notes(token)
        else:
            # In a form's box, a list runs over many rows, so only a full stop can end it.
            if not box or "." in gap:
                section.end_list_if_parted_by(gap)
            is_an_unknown_heading = re.fullmatch(r"#+ .*|[^0-9]*:[*_ ]*", token)
            if is_an_unknown_heading:  # such as `## Tactics` or `Tactics:`
                section = _Section(box)  # back to no heading, or to the box's own
            for item in _unadorned(token):
                yield Line(
                    section.heading,
                    item,
                    section.kind,
                    after_comma=gap.strip(" ") in (",", ";"),
                    list_may_have_ended=section.ended,
                    fills_its_row=has_several_rows and token in rows,
                )


@dataclass
class _Section:
    """A heading, and whether the list under it seems to have ended."""

    heading: Heading | None
    kind: Kind | None = None
    line_breaks_to_end: int | None = None  # None until its list has begun
    ended: bool = False

    def end_list_if_parted_by(self, gap: str) -> None:
        """Sets `ended` if the `gap` before an entry suggests that the heading's list is over.

        In `gear: axe, rope`, the list ends with its row. If it begins on the row below `gear:`, it
        ends at an empty row. A comma carries a list on, and a full stop always ends it.
        """
        if self.line_breaks_to_end is None:  # this is the gap before the first entry
            begins_below_its_heading = "\n" in gap
            self.line_breaks_to_end = 2 if begins_below_its_heading else 1  # 2 make an empty row
            return
        has_enough_line_breaks = gap.count("\n") >= self.line_breaks_to_end
        if "." in gap or (has_enough_line_breaks and "," not in gap):
            self.ended = True


def _section_under(heading: str) -> _Section:
    """Returns the section that a heading such as `## Weapons` begins."""
    word = fold(re.sub(rf"^{_BULLET}", "", heading).strip("#*_:= \t"))
    return _Section(HEADINGS.get(word, Heading.GEAR), GEAR_HEADINGS.get(word))


def _notes(token: str) -> Line:
    """Returns the text after `notes:` as one `Line`, however many rows it has."""
    notes = re.sub(rf"(?i)^(?:{_BULLET})?{_NOTES}", "", token).strip()
    is_quoted = notes != unquoted(notes)
    if is_quoted:
        return Line(Heading.NOTES, unquoted(notes))
    # A later row such as `Dark Lore 40%` may be meant as an entry, and not as more notes.
    may_hold_an_entry = bool(re.search(_ROW_LIKE_AN_ENTRY, notes))
    return Line(Heading.NOTES, notes, list_may_have_ended=may_hold_an_entry)


def _with_damage_joined(lines: Iterable[Line]) -> list[Line]:
    """Joins an attack to the damage that follows it, as in `Bite 55%, 1d6`."""
    joined: list[Line] = []
    for line in lines:
        is_damage = line.after_comma and re.fullmatch(_DAMAGE, line.text, re.IGNORECASE)
        if is_damage and joined and _lacks_its_damage(joined[-1]):
            joined[-1] = joined[-1]._replace(text=f"{joined[-1].text}, {line.text}")
        else:
            joined.append(line)
    return joined


def _lacks_its_damage(line: Line) -> bool:
    """Returns True for an attack with no dice, such as `Bite 55%`, but not for `Evade 30%`."""
    is_a_combat_score = re.match(r"(?i)(?:weapons?|hit|evade)\b", line.text)
    if is_a_combat_score or has_a_die(line.text):
        return False
    return (
        line.kind_by_heading is Kind.WEAPON or "%" in line.text or sounds_like_a_weapon(line.text)
    )


def with_bracketed_scores_on_a_row(text: str) -> str:
    """Turns the brackets of `Orc (H 40, P 30, S 10)` into line breaks, except within notes."""
    starts_an_entry = r"(?:^|(?<=[,;|\n]))"
    parts = re.split(rf"(?is)({starts_an_entry}{_NOTES_AND_TEXT})", text)
    # The parts alternate: other text, notes, other text. Only the other text is changed.
    parts[::2] = [re.sub(_SCORES_IN_BRACKETS, r"\n\1\n", part) for part in parts[::2]]
    return "".join(parts)


def _unadorned(entry: str) -> list[str]:
    """Returns an entry's text without Markdown: `- **axe** d8` gives `axe d8`.

    A list that was pasted into one line, as `- axe - rope`, gives each of its items.
    """
    if re.match(QUOTED, entry):
        return [entry.strip()]
    entry = " ".join(re.sub(r"\*\*|__|`|^#+ ", "", entry).split())
    items = [entry]
    if bullet := re.match(_BULLET, entry):
        same_bullet_before_a_word = rf" {re.escape(bullet[0])}(?=[^\W\d])(?!{DIE})"
        items = re.split(same_bullet_before_a_word, entry[bullet.end() :])
    return [item for item in items if item.strip("-–—=_*#~:> ")]  # drops a divider such as `---`
