"""Applies an edit that format 1 stored as text to a sheet, as JSON."""

import copy
import re
from collections.abc import Iterable
from typing import Any

from bot.records.format_1 import Json
from bot.rules.text.names import fold

_NUMERALS = ["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x"]
_FIELDS = {"Hit": "hit_percent", "Evade": "evade_percent"}


def edited(sheet: Json, entries: Iterable[list[Any]]) -> Json:
    """Returns the edited sheet. Each entry is a heading, a name, and the typed value or None."""
    sheet = copy.deepcopy(sheet)
    for heading, name, value in entries:
        if heading == "notes":
            sheet["notes"] = value or ""
        elif heading in ("gear", "powers"):
            parse = _gear if heading == "gear" else _power
            item = None if value is None else parse(name, value)
            sheet[heading] = _replacing(sheet.get(heading, []), name, item)
        elif heading == "abilities":
            field = "abilities" if sheet["game"] == "lejendary" else "skills"
            _set(sheet.setdefault(field, {}), name, _numbers(value)[0] if value else value)
        else:
            _rate(sheet, name, value)
    return sheet


def _numbers(value: str) -> list[int]:
    return [int(number) for number in re.findall(r"(?<![0-9.,])-?[0-9]+", value)]


def _set(values: Json, name: str, value: object) -> None:
    """Sets `values[name]`, ignoring case and accents in finding its key. None deletes it."""
    name = next((old for old in values if fold(old) == fold(name)), name)
    values[name] = value
    if value is None:
        del values[name]


def _replacing(items: list[Json], name: str, new_item: Json | None) -> list[Json]:
    """Returns the items with `new_item` in place of the one called `name`, or else at the end.

    A `new_item` of None removes it. A quantity such as ` x20` is ignored in comparing names.
    """

    def key(text: str) -> str:
        return re.sub(" x[0-9]+$", "", fold(text))

    if new_item is None:
        return [item for item in items if key(item["name"]) != key(name)]
    if any(key(item["name"]) == key(name) for item in items):
        return [new_item if key(item["name"]) == key(name) else item for item in items]
    return [*items, new_item]


def _gear(name: str, value: str) -> Json:
    """Parses typed gear: a weapon if `value` has dice (`d20`, `1-20 hit 60`), and else armor."""
    dice, _, hit = "".join(value.lower().split()).partition("hit")
    if re.search("d|[0-9]-", dice):
        return {"name": name, "dice": dice, "hit": _numbers(hit)[0] if hit else None}
    return {"name": name, "armor": _numbers(value)[0] if value else None}


def _power(name: str, value: str) -> Json:
    """Parses a typed Power. `value` is like `Sorcery grade III 2d6`, and may say `erased`."""
    ability, grade, *rest = (word for word in fold(value).split() if word != "grade")
    return {
        "name": name,
        "ability": "Psychogenics" if ability.startswith("psy") else ability.capitalize(),
        "grade": int(grade) if grade.isdigit() else _NUMERALS.index(grade) + 1,
        "dice": "".join(word for word in rest if word != "erased") or None,
        "erased": "erased" in rest,
    }


def _rate(sheet: Json, name: str, value: str | None) -> None:
    """Sets the sheet's rating or detail `name`, such as Health, from typed text. None clears it."""
    number = _numbers(value)[-1] if value and _numbers(value) else None
    if name in ("Order", "Rank", "Race") and sheet["game"] == "lejendary":
        _set(sheet.setdefault("details", {}), name, value)
    elif name in ("Health", "HP"):
        sheet["health"] = _health(_numbers(value), sheet.get("health")) if value else value
    elif sheet["game"] == "extacy" and name in _FIELDS:
        sheet[_FIELDS[name]] = number
    elif sheet["game"] == "extacy":
        _set(sheet.setdefault("stats", {}), name, number)
    elif name == "AEP":
        full_aeps = int((sheet.get("speed") or 0) * 4)
        sheet["aeps_spent"] = max(full_aeps - _numbers(value)[0], 0) if value else 0
    elif name == "Speed":
        sheet["speed"] = float(value.replace(",", ".")) if value else value
    else:
        sheet[name.lower()] = number if value else value


def _health(numbers: list[int], was: Json | None) -> Json:
    """Returns the pool for typed `numbers`, which are [current, maximum] or just [maximum].

    `was` is the old pool. Raising only its maximum raises its current value by as much.
    """
    maximum = numbers[-1]
    if len(numbers) == 1 and was:
        return {
            "current": min(was["current"] + max(maximum - was["maximum"], 0), maximum),
            "maximum": maximum,
        }
    return {"current": numbers[0], "maximum": maximum}
