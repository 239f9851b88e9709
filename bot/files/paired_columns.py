"""Joins a row's cells that make one entry: current and maximum health, or a weapon and its dice."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import TypeAlias

from bot.files.cells import fault_in, parse_cell
from bot.records.imports import Column, Use
from bot.rules.reading.stat_block import DAMAGE_WORD, in_double_quotes, split_into_lines
from bot.rules.refusal import Refusal
from bot.rules.sheets.pool import MAX_POOL
from bot.rules.text.dice import has_a_die_or_range
from bot.rules.text.lists import split_off_count
from bot.rules.text.vocabulary import is_a_body_part, is_plural

Cell: TypeAlias = tuple[Column, str]
WeaponColumns: TypeAlias = tuple[Column, Column]
"""A column of weapons' names, and the column of their dice."""


def with_health_joined(cells: Sequence[Cell], health: str) -> list[Cell]:
    """Joins a row's current and maximum health into one cell: `12` and `20` become `12/20`.

    `health` is the use of the maximum's column, which is the game's word for health.
    """
    row = dict(cells)  # each cell's text, by its column
    current_column = next((column for column in row if column.use == Use.CURRENT_HEALTH), None)
    maximum_column = next((column for column in row if column.use == health), None)
    if current_column and maximum_column:
        maximum_text = row[maximum_column]
        current_text = row[current_column].removesuffix(f"/{maximum_text}")  # it may be `12/20`
        current, maximum = _points_in(current_text), _points_in(maximum_text)
        if current is not None and maximum is not None and current <= maximum:
            row[maximum_column] = f"{current}/{maximum}"
            del row[current_column]
    elif current_column:  # with no maximum, the current health is taken as the maximum
        row[current_column._replace(use=health)] = row.pop(current_column)
    return list(row.items())


def _points_in(cell: str) -> int | None:
    """Returns the number in a cell such as `12` or `12.0`, or None if it holds anything else."""
    parsed = parse_cell(cell, title="Health", name="Health")
    if parsed.dice or parsed.fraction or parsed.leftover or parsed.unit == "%":
        return None
    try:
        return parsed.integer_within(-MAX_POOL, MAX_POOL)
    except Refusal:
        return None


def with_weapons_joined(cells: Sequence[Cell], pairs: Sequence[WeaponColumns]) -> list[Cell]:
    """Joins a row's weapons to their dice: the cells `Sword` and `1d8` become `Sword 1d8`."""
    joined = dict(cells)
    for name_column, dice_column in pairs:
        dice = joined.get(dice_column, "")
        if weapons := _weapons_that_take(dice, joined.get(name_column, "")):
            joined[name_column] = ", ".join(_weapon_entry(weapon, dice) for weapon in weapons)
            del joined[dice_column]
    return list(joined.items())


def weapon_pairs(columns: Sequence[Column]) -> list[WeaponColumns]:
    """Pairs each column of weapons' names, such as `Weapon`, with the `Damage` column beside it."""
    weapons = [column for column in columns if column.use == Use.WEAPON]
    dice_come_first = weapons and _holds_dice(weapons[0])
    if dice_come_first:
        weapons.reverse()  # so that each column of names comes before its dice
    return [
        (name_column, dice_column)
        for name_column, dice_column in pairwise(weapons)
        if _holds_dice(dice_column) and not _holds_dice(name_column)
    ]


def _holds_dice(column: Column) -> bool:
    """Returns whether a column is titled like `Damage`, or its first cell is like `1d8` or `3`."""
    return bool(re.search(DAMAGE_WORD, column.title, re.IGNORECASE)) or _is_an_amount(column.sample)


def _is_an_amount(cell: str) -> bool:
    """Returns whether a cell is dice, such as `1d8`, or just a number."""
    parsed = parse_cell(cell, title="", name="")
    return bool(parsed.dice) or (bool(parsed.number) and not parsed.leftover)


def _weapons_that_take(dice: str, names: str) -> list[str]:
    """Returns the weapons in the cell `names` that the cell `dice` is the damage of.

    `1d6` and `claw, bite` give both weapons. Names that have their own dice give none.
    """
    if fault_in(names) or fault_in(dice) or has_a_die_or_range(names):
        return []
    has_several_amounts = "," in dice  # `1-3, 1-6` is not shared out among `claw, bite`
    if has_several_amounts or not _is_an_amount(dice):
        return []
    return [line.text for line in split_into_lines(names)]


def _weapon_entry(weapon: str, dice: str) -> str:
    """Writes a stat block's entry: `2 claws` and `1d4` give `claws x2 1d4`."""
    damage = f"{dice} damage" if dice.isdigit() else dice  # a bare `3` might be read as a score
    name, count = split_off_count(weapon)
    starts_with_2_or_more = count is not None and count > 1 and weapon[0].isdigit()
    number_is_part_of_the_name = starts_with_2_or_more and not is_plural(name)  # `2 handed sword`
    if weapon.isalpha() and is_a_body_part(weapon):  # unquoted, so that it can join a routine
        return f"{weapon} {damage}"
    if count is None or number_is_part_of_the_name:
        return f"{in_double_quotes(weapon)} {damage}"
    return f"{name} x{count} {damage}"  # `name` is not quoted, so that `claws x2` is two attacks
