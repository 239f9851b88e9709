"""Upgrades a format 1 sheet, from a database or an export, as plain JSON."""

import re
from typing import Any, TypeAlias

from bot.rules.text.names import fold

Json: TypeAlias = dict[str, Any]

# Format 1's manual gave `arrows x20` for a quantity. A number in front is one only where nothing
# else could be meant: `2 handed sword` and `44 Magnum` are names.
_QUANTITY = re.compile(
    r"(?P<name_first>.+) [x×](?P<count_last>[0-9]{1,9})"
    r"|(?P<count_first>[0-9]{1,9}) (?P<name_last>arrows|bolts|bullets|torches|candles|rations|"
    r"potions|coins|gold|silver|copper|credits|[gsc]p)",
    re.IGNORECASE,
)


def split_quantity(name: str) -> tuple[str, int | None]:
    """Returns `("arrows", 12)` for `arrows x12` or `12 arrows`. Any other name has no quantity."""
    if counted := _QUANTITY.fullmatch(name):
        count = counted["count_first"] or counted["count_last"]
        return counted["name_first"] or counted["name_last"], int(count)
    return name, None


def upgrade_sheet(sheet: Json) -> Json:
    """Moves quantities out of gear names, unless two items would then share a name."""
    gear = sheet.get("gear", [])
    for item in gear:
        name, quantity = split_quantity(item["name"])
        if quantity is None:
            continue
        name_is_taken = any(fold(other["name"]) == fold(name) for other in gear)
        if not name_is_taken:
            item.update(name=name, quantity=quantity)
    return sheet
