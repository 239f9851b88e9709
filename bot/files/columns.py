"""How each column is read, going by its title and a sample of its cells."""

import re
from collections.abc import Mapping, Sequence

from bot.files.cells import UNTITLED, is_date, is_empty, name_in, read_cell, score_in
from bot.files.headers import Grid, is_name_title, title_key
from bot.files.stat_blocks import says_whether_npc
from bot.records.imports import Column, Use
from bot.rules.dice.difficulties import ACTION_DIE
from bot.rules.entries import Heading
from bot.rules.reading.meanings import Doubt
from bot.rules.reading.reader import Gatherer
from bot.rules.reading.stat_block import HEADINGS, Kind
from bot.rules.refusal import Refusal
from bot.rules.sheet import Sheet
from bot.rules.vocabulary import is_bookkeeping, sounds_like_a_weapon, sounds_like_armor

_SAMPLE = 20  # cells
_FLAT_DAMAGE = ("harm", "damage", "dmg")
_ARMS = (*_FLAT_DAMAGE, "attack", "attacks", "weapon", "weapons")
_HAS_DICE = re.compile(r"(?<![^\W\d])d[0-9%]|[0-9] ?[-–] ?[0-9]", re.IGNORECASE)


def columns_of(grid: Grid, sheet: Sheet, chosen: Mapping[str, str]) -> list[Column]:
    """Those with anything in them. `chosen` holds the sender's own readings, by number."""
    filled = {
        at: cells
        for at in range(len(grid.titles))
        if (cells := [row.cell(at) for row in grid.rows if not is_empty(row.cell(at))])
    }
    name = _name_column(grid, filled)
    taken = {use for use in chosen.values() if use == Use.NAME or use in sheet.reader.RATINGS}
    columns = []
    for at, cells in filled.items():
        title = " ".join(grid.titles[at].split()) or f"{grid.across.title()} {at + 1}"
        sample = cells[:: len(cells) // _SAMPLE + 1]
        if at == name:
            use, known = Use.NAME.value, is_name_title(title)
        else:
            use, known = _guess(title, sample, sheet) if grid.titles[at] else (Use.NOTES, False)
        # Each is read from one column only, and a second goes to notes.
        one_of = (
            use if use == Use.NAME or use in sheet.reader.RATINGS else f"{use} {title_key(title)}"
        )
        if one_of in taken:
            use, known = Use.NOTES, False
        taken.add(one_of)
        columns.append(Column(at, title, chosen.get(str(at), use), cells[0], known))
    return columns


def _name_column(grid: Grid, filled: Mapping[int, Sequence[str]]) -> int | None:
    wordy = [at for at, cells in filled.items() if _mostly(cells, r"[^\W\d]{2}")]
    wordy = [at for at in wordy if not all(map(says_whether_npc, filled[at]))]
    titled = [
        at
        for at in filled
        if "name" in title_key(grid.titles[at]) and is_name_title(grid.titles[at])
    ]
    titled += [at for at in wordy if is_name_title(grid.titles[at])]
    distinct = [at for at in wordy if len(set(filled[at])) > len(grid.rows) / 2]
    empty = [at for at, title in enumerate(grid.titles) if title_key(title) == "name"]
    return next(iter(titled + empty + distinct), None)


def _mostly(cells: Sequence[str], pattern: str | re.Pattern[str]) -> bool:
    return sum(bool(re.search(pattern, cell) or is_date(cell)) for cell in cells) * 2 >= len(cells)


def _guess(title: str, cells: Sequence[str], sheet: Sheet) -> tuple[str, bool]:
    """The column's use, and whether its title settles that."""
    key = title_key(title)
    if key == "npc" or (key == "type" and all(map(says_whether_npc, cells))):
        return Use.NPC, True
    if key in ("game", "merits"):
        return Use(key.title()), True
    if HEADINGS.get(key) is Heading.NOTES:
        return Use.NOTES, True
    known = _by_title(key, cells, sheet)
    use = known or _by_cells(title, cells, sheet)
    if use and _can_be_read(cells, Column(0, title, use, "", False), sheet):
        return use, bool(known) or sheet.reader.is_usual_score(key)
    return Use.NOTES, False


def _by_title(key: str, cells: Sequence[str], sheet: Sheet) -> str | None:
    name = sheet.proper_name(key)
    if name in sheet.reader.RATINGS:
        return name
    if key.title() in sheet.reader.DETAILS:
        return key.title()
    if name == sheet.words.armor:
        return Use.ARMOR
    numbers = _mostly(cells, r"^[0-9.,]+\W*$") and not _mostly(cells, _HAS_DICE)
    if name == "Weapons" and numbers:
        return Use.ABILITY
    if (arms := key.rstrip("0123456789 #")) in _ARMS:
        return Use.WEAPON if arms in _FLAT_DAMAGE or not numbers else None
    return Use.ENTRIES if key in (*HEADINGS, "routine") and not numbers else None


def _by_cells(title: str, cells: Sequence[str], sheet: Sheet) -> str | None:
    name = name_in(title)
    if name == UNTITLED or is_bookkeeping(title) or _mostly(cells, "^[-+]"):
        return None
    if _mostly(cells, _HAS_DICE):
        return Use.WEAPON if sounds_like_a_weapon(title.replace("_", " ")) else None
    scores = [score[0] for cell in cells if (score := score_in(cell, title)) and not score[1]]
    if len(scores) * 5 < len(cells) * 4:
        return None
    if sounds_like_armor(name):
        return Use.ARMOR
    kinds = [sheet.reader.kind_of(score, None, {}) for score in scores]
    if kinds.count(Kind.ABILITY) * 2 > len(kinds):
        return Use.ABILITY
    may_be_stats = all(
        kind is Kind.RATING or (isinstance(kind, Doubt) and Kind.RATING in kind.kinds)
        for kind in kinds
    )
    fit = sum(score.number in map(str, range(1, ACTION_DIE + 1)) for score in scores)
    is_stat = fit * 5 >= len(scores) * 4 and not sounds_like_a_weapon(name)
    return Use.STAT if may_be_stats and is_stat else None


def _can_be_read(cells: Sequence[str], column: Column, sheet: Sheet) -> bool:
    """Whether at least half can. A date counts, as it was a range."""

    def is_read(cell: str) -> bool:
        try:
            read_cell(cell, column, sheet, Gatherer(sheet, {}))
        except Refusal:
            return is_date(cell)
        return True

    return sum(map(is_read, cells)) * 2 >= len(cells)
