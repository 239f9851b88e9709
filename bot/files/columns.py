"""Decides how each column is read, from its title and a sample of its cells."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from bot.files.cells import (
    ITEM_AND_VALUE,
    KINDS,
    UNTITLED,
    fault_in,
    is_a_heading,
    is_empty,
    name_in,
    parse_cell,
)
from bot.files.headers import Grid, is_name_title, title_key
from bot.files.stat_blocks import says_whether_npc
from bot.records.imports import Column, Use
from bot.rules.reading.choices import Context, meaning
from bot.rules.reading.meanings import Sure, kind_of
from bot.rules.reading.stat_block import HARM, HEADINGS, Line
from bot.rules.sheets.entries import Heading
from bot.rules.sheets.sheet import Sheet
from bot.rules.text.vocabulary import MEASURES, sounds_counted, sounds_like_a_weapon

_SAMPLE = 40  # cells
_CURRENT, _GREATEST = "current|curr?|now|left|remaining", "maximum|max|total|full"
_WEAPON = r"(?:attack|weapon)s?"
# A title such as `attack 2`, `weapon name` or `weapon #1 damage`.
_ARMS = re.compile(rf"{_WEAPON}[ #]*[0-9]*(?: name)?|(?:{_WEAPON}[ #]*[0-9]* )?{HARM}[ #]*[0-9]*")


def columns_of(
    grid: Grid, sheet: Sheet, context: Context, chosen: Mapping[str, str]
) -> list[Column]:
    """Returns the non-empty columns. `chosen` holds the sender's choices, by column number."""
    filled: dict[int, list[str]] = {}  # the cells that are not empty, by column number
    for at in range(len(grid.titles)):
        cells = [row.cell(at) for row in grid.rows if not is_empty(row.cell(at))]
        if cells:
            filled[at] = cells
    game = sheet.reader
    name_at = _name_column(grid, filled)
    settled = _health_columns({at: title_key(grid.titles[at]) for at in filled}, sheet)
    single = {Use.NAME, Use.CURRENT_HEALTH, *game.RATINGS, *game.ABILITIES}
    taken = single.intersection(chosen.values())
    columns = []
    for at, cells in filled.items():
        title = " ".join(grid.titles[at].split()) or f"{grid.across.title()} {at + 1}"
        if at == name_at:
            use, known = Use.NAME.value, is_name_title(title)
        elif at in settled:
            use, known = settled[at], True
        elif grid.titles[at]:
            use, known = _guess(title, cells, sheet, context)
        else:
            use, known = Use.NOTES, False
        # Each value is read from one column only, and a second such column goes to notes.
        one_of = use if use in single else f"{use} {title_key(title)}"
        if one_of in taken:
            use, known = Use.NOTES, False
        taken.add(one_of)
        columns.append(Column(at, title, chosen.get(str(at), use), cells[0], known))
    return columns


def _name_column(grid: Grid, filled: Mapping[int, Sequence[str]]) -> int | None:
    wordy = [at for at, cells in filled.items() if _mostly(cells, r"[^\W\d]{2}")]
    wordy = [at for at in wordy if not all(map(says_whether_npc, filled[at]))]
    titled = [at for at in filled if is_name_title(grid.titles[at])]
    named = [at for at in titled if "name" in title_key(grid.titles[at])]
    distinct = [at for at in wordy if len(set(filled[at])) > len(grid.rows) / 2]
    empty = [at for at, title in enumerate(grid.titles) if title_key(title) == "name"]
    likeliest_first = named + [at for at in titled if at in wordy] + empty + distinct
    return likeliest_first[0] if likeliest_first else None


def _mostly(cells: Sequence[str], pattern: str) -> bool:
    return sum(bool(re.search(pattern, cell)) for cell in cells) * 2 >= len(cells)


def _health_columns(keys: Mapping[int, str], sheet: Sheet) -> dict[int, str]:
    """Returns the uses of the columns whose titles say current or maximum health, by number."""
    health = sheet.words.health
    found: dict[str, int] = {}  # the first column of each use. A title that says neither has "".
    for at, key in keys.items():
        said = re.search(rf"({_CURRENT})|{_GREATEST}", key)
        if said is None and sheet.proper_name(key) == health:
            found.setdefault("", at)
        elif said and sheet.proper_name(key.replace(said[0], "").strip(" ().")) == health:
            found.setdefault(Use.CURRENT_HEALTH if said[1] else health, at)
    if len(found) > 1:
        lacking = next((use for use in (Use.CURRENT_HEALTH, health) if use not in found), Use.NOTES)
        return {at: use or lacking for use, at in found.items()}
    return {found[health]: health} if health in found else {}


def _guess(title: str, cells: Sequence[str], sheet: Sheet, context: Context) -> tuple[str, bool]:
    """Returns the column's use, and whether that is sure."""
    key, name = title_key(title), name_in(title)
    if key == "npc" or (key == "type" and all(map(says_whether_npc, cells))):
        return Use.NPC, True
    if key.title() in (Use.GAME, Use.MERITS, *sheet.reader.DETAILS):
        return key.title(), True
    if HEADINGS.get(key) is Heading.NOTES:
        return Use.NOTES, True
    if key in ("treasure", "loot") and _mostly(cells, r"[0-9] ?[^\W\d]{2}"):  # as in `2d6 gp`
        return Use.ENTRIES, False
    # One cell of each form stands for the rest, so `2` is not missed among `25%` and `40%`.
    forms = {re.sub("[0-9]", "9", cell): cell for cell in cells if not fault_in(cell)}
    values = [parse_cell(cell, title, name) for cell in list(forms.values())[:_SAMPLE]]
    values = [p for p in values if p.has_value and not ITEM_AND_VALUE.match(p.leftover)]
    scores = [parsed for parsed in values if not parsed.dice]
    if (is_a_heading(key) or key == "routine") and not values:
        return Use.ENTRIES, True
    if _ARMS.fullmatch(key) and (not scores or re.search(HARM, key)):
        return Use.WEAPON, True
    proper = sheet.proper_name(name)
    if proper in (*sheet.reader.RATINGS, *sheet.reader.ABILITIES):
        measured = re.search(rf"[(\[](?:{MEASURES})", title, re.IGNORECASE)
        stated = (sheet.reader.named_kind(parsed, Line(None, "")) for parsed in scores)
        return proper, all(stated) and not measured
    if proper == sheet.words.armor and not values:
        return Use.ARMOR, True
    if name == UNTITLED or len(values) * 2 < min(len(forms), _SAMPLE) or not values:
        return Use.NOTES, False
    found = [
        meaning(parsed._replace(leftover=""), Line(None, ""), context, None) for parsed in values
    ]
    kinds = Counter(kind_of(f.entries[-1]) for f in found)
    commonest, _ = kinds.most_common()[0]
    use = next((use for use, kind in KINDS.items() if kind is commonest), Use.NOTES)
    sure = all(isinstance(f, Sure) for f in found) and len(kinds) == 1
    unlikely = (use == Use.SUPPLY and not sounds_counted(name)) or (
        use == Use.WEAPON and not sounds_like_a_weapon(name)
    )
    return (Use.NOTES, False) if unlikely and not sure else (use, sure)
