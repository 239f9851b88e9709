"""Gaining, spending and sharing out money and supplies."""

from typing import TypeVar

from bot.rules.entries import MAX_QUANTITY, Edit, Gear, Routine
from bot.rules.refusal import within
from bot.rules.sheet import Sheet

S = TypeVar("S", bound=Sheet)


def shares(total: int, takers: int) -> list[int]:
    """What cannot be shared evenly goes to the first, one each, so that nothing is lost."""
    each, over = divmod(abs(total), takers)
    return [(each + (number < over)) * (-1 if total < 0 else 1) for number in range(takers)]


def held(sheet: Sheet, name: str) -> int:
    item = sheet.item(name)
    return item.count if item else 0


def plus(sheet: S, item: Gear, amount: int) -> S:
    """`item` is what the sheet gets if it has none. The last of a weapon or armor leaves it."""
    count = within(f"The number of {item.name}", held(sheet, item.name) + amount, 0, MAX_QUANTITY)
    item = sheet.item(item.name) or item
    wielded = bool(item.dice or item.armor is not None)
    if count or not wielded or item.uses == item.name:
        quantity = None if wielded and count == 1 else count
        return sheet.edited(Edit((item.but(quantity=quantity),)))
    routine = Routine(weapons=tuple(name for name in sheet.routine if name != item.name))
    return sheet.edited(Edit((routine,), frozenset({item.key})))
