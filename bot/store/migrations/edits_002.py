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
            made = None if value is None else (_gear if heading == "gear" else _power)(name, value)
            sheet[heading] = _replacing(sheet.get(heading, []), name, made)
        elif heading == "abilities":
            field = "abilities" if sheet["game"] == "lejendary" else "skills"
            _set(sheet.setdefault(field, {}), name, value and _numbers(value)[0])
        else:
            _rate(sheet, name, value)
    return sheet


def _numbers(value: str) -> list[int]:
    return [int(number) for number in re.findall(r"(?<![0-9.,])-?[0-9]+", value)]


def _set(values: Json, name: str, value: object) -> None:
    name = next((old for old in values if fold(old) == fold(name)), name)
    values[name] = value
    if value is None:
        del values[name]


def _replacing(items: list[Json], name: str, made: Json | None) -> list[Json]:
    def key(text: str) -> str:
        return re.sub(" x[0-9]+$", "", fold(text))

    kept = [made if key(item["name"]) == key(name) else item for item in items]
    return list(filter(None, kept if made in kept else [*kept, made]))


def _gear(name: str, value: str) -> Json:
    dice, _, hit = "".join(value.lower().split()).partition("hit")
    if re.search("d|[0-9]-", dice):
        return {"name": name, "dice": dice, "hit": _numbers(hit)[0] if hit else None}
    return {"name": name, "armor": _numbers(value)[0] if value else None}


def _power(name: str, value: str) -> Json:
    ability, grade, *rest = (word for word in fold(value).split() if word != "grade")
    return {
        "name": name,
        "ability": "Psychogenics" if ability.startswith("psy") else ability.capitalize(),
        "grade": int(grade) if grade.isdigit() else _NUMERALS.index(grade) + 1,
        "dice": "".join(word for word in rest if word != "erased") or None,
        "erased": "erased" in rest,
    }


def _rate(sheet: Json, name: str, value: str | None) -> None:
    number = _numbers(value)[-1] if value and _numbers(value) else None
    if name in ("Order", "Rank", "Race") and sheet["game"] == "lejendary":
        _set(sheet.setdefault("details", {}), name, value)
    elif name in ("Health", "HP"):
        sheet["health"] = value and _health(_numbers(value), sheet.get("health"))
    elif sheet["game"] == "extacy" and name in _FIELDS:
        sheet[_FIELDS[name]] = number
    elif sheet["game"] == "extacy":
        _set(sheet.setdefault("stats", {}), name, number)
    elif name == "AEP":
        most = int((sheet.get("speed") or 0) * 4)
        sheet["aeps_spent"] = max(most - _numbers(value)[0], 0) if value else 0
    else:
        sheet[name.lower()] = value and (
            float(value.replace(",", ".")) if name == "Speed" else number
        )


def _health(numbers: list[int], was: Json | None) -> Json:
    most = numbers[-1]
    if len(numbers) == 1 and was:
        return {
            "current": min(was["current"] + max(most - was["maximum"], 0), most),
            "maximum": most,
        }
    return {"current": numbers[0], "maximum": most}
