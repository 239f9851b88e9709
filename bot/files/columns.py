"""Decides how each column is read, from its title and a sample of its cells."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from bot.files.cells import (
    ITEM_AND_VALUE,
    KIND_BY_USE,
    UNTITLED,
    fault_in,
    is_a_counted_name,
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
from bot.rules.reading.parsed import ParsedEntry
from bot.rules.reading.stat_block import DAMAGE_WORD, HEADINGS, Line
from bot.rules.sheets.entries import Heading
from bot.rules.sheets.sheet import Sheet
from bot.rules.text.vocabulary import MEASURES, sounds_counted, sounds_like_a_weapon

_SAMPLE_SIZE = 40  # cells
_NO_LINE = Line(heading=None, text="")  # a cell stands on no line of a stat block
_CURRENT, _GREATEST = "current|curr?|now|left|remaining", "maximum|max|total|full"
_WEAPON = r"(?:attack|weapon)s?"
# A title such as `attack 2`, `weapon name` or `weapon #1 damage`.
_WEAPON_TITLE = re.compile(
    rf"{_WEAPON}[ #]*[0-9]*(?: name)?|(?:{_WEAPON}[ #]*[0-9]* )?{DAMAGE_WORD}[ #]*[0-9]*"
)


class _Guess(NamedTuple):
    use: str  # a `Use`, or the name of one of the game's scores
    is_sure: bool


def columns_of(
    grid: Grid, sheet: Sheet, context: Context, chosen: Mapping[str, str]
) -> list[Column]:
    """Returns the non-empty columns, each with its use, such as `Weapon` or `Speed`.

    `chosen` holds the uses that the file's sender picked, by column number. They override guesses.
    """
    # Only one column may be the `Speed`. Several may be a `Weapon`, if their titles differ.
    unique_uses = {Use.NAME, Use.CURRENT_HEALTH, *sheet.reader.RATINGS, *sheet.reader.ABILITIES}
    taken_roles = unique_uses.intersection(chosen.values())
    columns = []
    for column in _guessed_columns(grid, sheet, context):
        role = column.use
        if role not in unique_uses:
            role += f" {title_key(column.title)}"  # as in `Weapon bite`
        if role in taken_roles:
            column = column._replace(use=Use.NOTES, is_sure=False)
        taken_roles.add(role)
        columns.append(column._replace(use=chosen.get(str(column.number), column.use)))
    return columns


def _guessed_columns(grid: Grid, sheet: Sheet, context: Context) -> Iterator[Column]:
    """Yields each non-empty column, with the use that its title and cells suggest."""
    filled = _filled_cells(grid)
    name_column = _name_column(grid, filled)
    folded_titles = {at: title_key(grid.titles[at]) for at in filled}
    pool_guesses = _health_columns(folded_titles, sheet) | _aep_columns(folded_titles, sheet)
    row_or_column = "Row" if grid.was_transposed else "Column"  # as the file's sender sees it
    for at, cells in filled.items():
        title = " ".join(grid.titles[at].split()) or f"{row_or_column} {at + 1}"
        if at == name_column:
            guess = _Guess(Use.NAME, is_sure=is_name_title(title))
        elif at in pool_guesses:
            guess = pool_guesses[at]
        elif grid.titles[at]:
            guess = _guess_from_title(title, cells, sheet) or _guess_from_cells(
                title, cells, sheet, context
            )
        else:
            guess = _Guess(Use.NOTES, is_sure=False)
        yield Column(at, title, guess.use, sample=cells[0], is_sure=guess.is_sure)


def _filled_cells(grid: Grid) -> dict[int, list[str]]:
    """Returns the cells that are not empty, by column number. An empty column is left out."""
    filled = {}
    for at in range(len(grid.titles)):
        cells = [row.cell(at) for row in grid.rows if not is_empty(row.cell(at))]
        if cells:
            filled[at] = cells
    return filled


def _name_column(grid: Grid, filled: Mapping[int, Sequence[str]]) -> int | None:
    """Returns the number of the column likeliest to hold the characters' names, if any.

    `filled` holds the non-empty cells, by column number. The surest signs are tried first.
    """
    titled_like_names = [at for at in filled if is_name_title(grid.titles[at])]
    for at in titled_like_names:
        if "name" in title_key(grid.titles[at]):  # `Name` or `Monster name`
            return at
    for at in titled_like_names:
        if _could_be_names(filled[at]):  # `Monster`, with words under it
            return at
    for at, title in enumerate(grid.titles):
        if title_key(title) == "name":  # `Name`, with only empty cells under it
            return at
    for at, cells in filled.items():
        mostly_differ = len(set(cells)) > len(grid.rows) / 2
        if mostly_differ and _could_be_names(cells):  # any title, over differing words
            return at
    return None


def _could_be_names(cells: Sequence[str]) -> bool:
    """Returns whether the cells are mostly words, and not just `PC`, `NPC` and the like."""
    two_letters = r"[^\W\d]{2}"
    return _mostly(cells, two_letters) and not all(map(says_whether_npc, cells))


def _mostly(cells: Sequence[str], pattern: str) -> bool:
    """Returns whether the pattern is found in at least half of the cells."""
    matching = [cell for cell in cells if re.search(pattern, cell)]
    return len(matching) >= len(cells) / 2


def _health_columns(titles: Mapping[int, str], sheet: Sheet) -> dict[int, _Guess]:
    """Returns the uses of columns such as `Max HP`, `Current HP` and `HP`, by column number."""
    column_of = _pool_columns(sheet.words.health, titles, sheet)
    uses = {"maximum": sheet.words.health, "current": Use.CURRENT_HEALTH, "bare": Use.NOTES}
    # A bare `HP` stands in for whichever of the other two is missing.
    if "maximum" not in column_of:
        uses["bare"] = uses["maximum"]
    elif "current" not in column_of:
        uses["bare"] = uses["current"]
    is_sure = set(column_of) != {"current"}  # a lone `Current HP` leaves the maximum unknown
    return {at: _Guess(uses[qualifier], is_sure) for qualifier, at in column_of.items()}


def _aep_columns(titles: Mapping[int, str], sheet: Sheet) -> dict[int, _Guess]:
    """Returns the uses of columns such as `Current AEP` and `Max AEP`, by column number.

    Only the current AEPs are read. The others are left out, since Speed sets the maximum.
    """
    column_of = _pool_columns("AEP", titles, sheet)
    guesses = dict.fromkeys(column_of.values(), _Guess(Use.NOTHING, is_sure=False))
    current = column_of.get("current", column_of.get("bare"))
    if current is not None:
        guesses[current] = _Guess("AEP", is_sure=True)
    return guesses


def _pool_columns(pool: str, titles: Mapping[int, str], sheet: Sheet) -> dict[str, int]:
    """Finds the columns of a pool, such as health. `titles` are keyed by column number.

    `{2: "max hp", 3: "hp"}` gives `{"maximum": 2, "bare": 3}`, and `current hp` would be `current`.
    A lone bare title gives `{}`, so that it is guessed like any other column.
    """
    column_of: dict[str, int] = {}
    for at, title in titles.items():
        pool_in_title, qualifier = _pool_and_qualifier(title, sheet)
        if pool_in_title == pool:
            column_of.setdefault(qualifier, at)
    return {} if set(column_of) == {"bare"} else column_of


def _pool_and_qualifier(title: str, sheet: Sheet) -> tuple[str, str]:
    """Splits `max hp` into `HP` and `maximum`. The second may also be `current` or `bare`."""
    qualifier = re.search(rf"(?P<current>{_CURRENT})|(?P<maximum>{_GREATEST})", title)
    if qualifier is None:
        return sheet.proper_name(title), "bare"
    name = title.replace(qualifier[0], "").strip(" ().")
    return sheet.proper_name(name), "current" if qualifier["current"] else "maximum"


def _guess_from_title(title: str, cells: Sequence[str], sheet: Sheet) -> _Guess | None:
    """Returns the use of a column whose title says it, such as Game or Notes, or else None."""
    folded_title = title_key(title)
    if folded_title == "npc" or (folded_title == "type" and all(map(says_whether_npc, cells))):
        return _Guess(Use.NPC, is_sure=True)
    # These uses are spelled as capitalized titles: `game` gives `Game`, and `race` gives `Race`.
    if folded_title.title() in (Use.GAME, Use.MERITS, *sheet.reader.DETAILS):
        return _Guess(folded_title.title(), is_sure=True)
    if HEADINGS.get(folded_title) is Heading.NOTES:
        return _Guess(Use.NOTES, is_sure=True)
    amount_and_word = r"[0-9] ?[^\W\d]{2}"  # as in `2d6 gp`
    if folded_title in ("treasure", "loot") and _mostly(cells, amount_and_word):
        return _Guess(Use.ENTRIES, is_sure=False)
    return None


def _guess_from_cells(title: str, cells: Sequence[str], sheet: Sheet, context: Context) -> _Guess:
    """Guesses a column's use, such as `Weapon` or `Speed`, and says whether the guess is sure."""
    folded_title, entry_name = title_key(title), name_in(title)
    sample = [parse_cell(cell, title, entry_name) for cell in _sample_of(cells)]
    # A value is a cell such as `12` or `2d6`, but not a whole entry such as `2 claws d6`.
    values = [p for p in sample if p.has_value and not ITEM_AND_VALUE.match(p.leftover)]
    numbers = [value for value in values if not value.dice]
    if not values and (is_a_heading(folded_title) or folded_title == "routine"):
        return _Guess(Use.ENTRIES, is_sure=True)
    if _holds_weapons(folded_title, numbers):
        return _Guess(Use.WEAPON, is_sure=True)

    name_in_the_game = sheet.proper_name(entry_name)
    if name_in_the_game in (*sheet.reader.RATINGS, *sheet.reader.ABILITIES):
        has_a_unit = re.search(rf"[(\[](?:{MEASURES})", title, re.IGNORECASE)  # as in `Speed (ft)`
        # A cell such as `40%` would not suit Health.
        numbers_suit_it = all(map(sheet.reader.kind_by_the_rules, numbers))
        return _Guess(name_in_the_game, is_sure=numbers_suit_it and not has_a_unit)
    if name_in_the_game == sheet.words.armor and not values:  # with cells such as `chain mail 4`
        return _Guess(Use.ARMOR, is_sure=True)

    mostly_text = len(values) * 2 < len(sample)
    if entry_name == UNTITLED or mostly_text or not values:
        return _Guess(Use.NOTES, is_sure=False)
    return _guess_from_values(entry_name, values, context)


def _holds_weapons(folded_title: str, numbers: Sequence[ParsedEntry]) -> bool:
    """Returns whether a column holds weapons. `numbers` are its cells such as `55` or `2 bites`."""
    if not _WEAPON_TITLE.fullmatch(folded_title):
        return False
    # A cell such as `55` is damage under `Damage`, but may be a chance to hit under `Attack`.
    title_says_damage = bool(re.search(DAMAGE_WORD, folded_title))
    return title_says_damage or all(map(is_a_counted_name, numbers))


def _sample_of(cells: Sequence[str]) -> list[str]:
    """Returns one cell of each shape, so that `2` is not missed among `25%` and `40%`."""
    cell_by_shape = {re.sub("[0-9]", "9", cell): cell for cell in cells if not fault_in(cell)}
    return list(cell_by_shape.values())[:_SAMPLE_SIZE]


def _guess_from_values(name: str, values: Sequence[ParsedEntry], context: Context) -> _Guess:
    """Returns the use that most of a column's values suggest, and whether that is sure."""
    without_extra_words = [parsed._replace(leftover="") for parsed in values]
    readings = [meaning(parsed, _NO_LINE, context, chosen=None) for parsed in without_extra_words]
    # A value that is only partly understood has a note as its last entry, so it counts as a note.
    kinds = Counter(kind_of(reading.entries[-1]) for reading in readings)
    commonest_kind, _ = kinds.most_common()[0]
    use = next((use for use, kind in KIND_BY_USE.items() if kind is commonest_kind), Use.NOTES)
    sure = all(isinstance(reading, Sure) for reading in readings) and len(kinds) == 1
    unlikely_supply = use == Use.SUPPLY and not sounds_counted(name)
    unlikely_weapon = use == Use.WEAPON and not sounds_like_a_weapon(name)
    if (unlikely_supply or unlikely_weapon) and not sure:
        return _Guess(Use.NOTES, is_sure=False)
    return _Guess(use, sure)
