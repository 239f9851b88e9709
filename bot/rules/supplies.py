"""Gaining, spending and sharing out money and supplies."""

from collections import Counter
from collections.abc import Iterable
from typing import TypeVar

from bot.rules.entries import MAX_QUANTITY, Edit, Gear, Routine
from bot.rules.names import fold
from bot.rules.refusal import Refusal, within
from bot.rules.sheet import Sheet
from bot.rules.vocabulary import same_things
from bot.rules.wording import quote

S = TypeVar("S", bound=Sheet)


def shares(total: int, takers: int) -> list[int]:
    """What cannot be shared evenly goes to the first, one each, so that nothing is lost."""
    each, over = divmod(abs(total), takers)
    return [(each + (number < over)) * (-1 if total < 0 else 1) for number in range(takers)]


def held(sheet: Sheet, name: str) -> int:
    item = sheet.item(name)
    return item.count if item else 0


def pooled(sheets: Iterable[Sheet]) -> tuple[Gear, ...]:
    """Their counted supplies, added up."""
    names, totals = dict[str, str](), Counter[str]()
    for item in (item for sheet in sheets for item in sheet.gear):
        if item.quantity and not item.dice and item.armor is None:
            name = next((names[key] for key in same_things(item.name) if key in names), item.name)
            names[fold(name)] = name
            totals[name] += item.quantity
    return tuple(Gear(name=name, quantity=min(n, MAX_QUANTITY)) for name, n in totals.items())


def _numbers(item: Gear) -> object:
    return item.dice, item.hit, item.armor


def plus(sheet: S, item: Gear, amount: int) -> S:
    """`item` is what the sheet gets if it has none. The last of a weapon or armor leaves it."""
    count = within(f"The number of {item.name}", held(sheet, item.name) + amount, 0, MAX_QUANTITY)
    own = sheet.item(item.name)
    if not amount:
        return sheet
    if own and amount > 0 and _numbers(item) not in (_numbers(own), _numbers(Gear(name=""))):
        raise Refusal(
            f"{quote(sheet.written(own))} is there already, and is not the same thing. "
            "Give one of them another name first, with `/character edit`."
        )
    item = own or item
    wielded = bool(item.dice or item.armor is not None)
    if count or not wielded or item.uses == item.name:
        quantity = None if wielded and count == 1 else count
        return sheet.edited(Edit((item.but(quantity=quantity),)))
    routine = Routine(weapons=tuple(name for name in sheet.routine if name != item.name))
    return sheet.edited(Edit((routine,), frozenset({item.key})))
