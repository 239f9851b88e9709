"""Gaining, spending and sharing out money and supplies."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from bot.rules.refusal import Refusal, within
from bot.rules.sheets.entries import MAX_QUANTITY, Gear, named_among
from bot.rules.sheets.sheet import Sheet
from bot.rules.text.names import MAX_NAME
from bot.rules.text.wording import quote, shorten

S = TypeVar("S", bound=Sheet)


def shares(total: int, holdings: Sequence[int]) -> list[int]:
    """Splits `total` evenly. A remainder goes to the poorest, or is taken from the richest."""
    sign = -1 if total < 0 else 1
    each, over = divmod(abs(total), len(holdings))
    odd = sorted(range(len(holdings)), key=lambda at: sign * holdings[at])[:over]
    return [sign * (each + (at in odd)) for at in range(len(holdings))]


def held(sheet: Sheet, name: str) -> int:
    item = sheet.item(name)
    return item.count if item else 0


def _numbers(item: Gear) -> object:
    return item.dice, item.does, item.hit, item.hit_bonus or 0, item.armor


def fitting_in(item: Gear, amount: int, others: Sequence[Gear]) -> Gear:
    """Returns the item under a name by which `amount` of it can be added to `others`.

    If its own name clashes, it gets a number, as in `sword #2`.
    """
    name = shorten(item.name, MAX_NAME - 5)
    for candidate in (item.name, *(f"{name} #{n}" for n in range(2, len(others) + 3))):
        rival = named_among(others, candidate)
        if not rival or (
            _numbers(rival) == _numbers(item) and rival.count + amount <= MAX_QUANTITY
        ):
            break
    # An item that uses itself up, such as a grenade, must use its new name.
    return item.but(name=candidate, uses=candidate if item.uses == item.name else item.uses)


def pooled(items: Iterable[Gear]) -> tuple[Gear, ...]:
    """Stacks identical items. Different ones of the same name are numbered."""
    pile: list[Gear] = []
    for item in items:
        item = fitting_in(item, item.count, pile)
        if same := named_among(pile, item.name):
            pile[pile.index(same)] = same.but(quantity=same.count + item.count)
        else:
            pile.append(item)
    return tuple(pile)


def without(sheet: S, item: Gear) -> S:
    routine = tuple(name for name in sheet.routine if name != item.name)
    return sheet.but(gear=tuple(i for i in sheet.gear if i.name != item.name), routine=routine)


def plus(sheet: S, item: Gear, amount: int) -> S:
    """Adds `amount` of the item, or takes it away. A weapon or armor is removed at zero."""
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
    wielded = item.is_weapon or item.armor is not None
    if count or not wielded or item.uses == item.name:
        quantity = None if wielded and count == 1 else count
        return sheet.holding(item.but(quantity=quantity))
    return without(sheet, item)
