"""One dice term, such as `4d6ro1kh3`, and its modifiers."""

import re
from typing import Any

from bot.rules.dice.notation import MAX_DICE, MAX_SIDES, Dice, Keep, die_of_range
from bot.rules.refusal import Refusal
from bot.rules.text.wording import quote

_FACES = r"(?:[<>]=?|=)?[0-9]+"
_MODIFIER = rf"(?:(?:ro|rr){_FACES}|(?:!|e)(?:{_FACES})?|(?:mi|ma|d)[0-9]+|(?:[kdp][hl]|k)[0-9]*)"
# After a space only a whole word counts, and not one that could be a comment or another die.
_SPACED = (
    r"\s+(?=[kepmr]\S*[0-9]|d[hl][0-9]|(?:d1|k[hl]|e)\b)"
    rf"{_MODIFIER}++(?=$|[-+*/×÷<>=\s;#)\[])"
)
DICE = rf"(?P<count>[0-9]*)d(?P<sides>[0-9]+|%)(?P<modifiers>(?:{_MODIFIER}|{_SPACED})*+)"

_EACH_MODIFIER = re.compile(r"(ro|rr|mi|ma|[kdp][hl]|[kde!])([<>]?=?)([0-9]*)")
_CODE_BY_ALIAS = {"k": "kh", "d": "dl", "pl": "dl", "ph": "dh", "e": "!"}
# In the order that they take effect, whatever order they were typed in.
_DICE_FIELD_BY_CODE = {
    "ro": "reroll_once",
    "rr": "reroll",
    "!": "explode",
    "mi": "least",
    "ma": "most",
}


def dice_term(typed_count: str, typed_sides: str, modifiers: str) -> Dice:
    """Builds a term from its typed parts: `4`, `6` and `kh3` for `4d6kh3`."""
    count = int(typed_count or 1)
    sides = 100 if typed_sides in ("%", "00") else int(typed_sides)
    if count > MAX_DICE:
        raise Refusal(f"That is too many dice: the limit is {MAX_DICE:,}.")
    _check_sides(sides)
    if not modifiers:
        return Dice(count, sides, f"{count}d{sides}")
    dice = _term_with_modifiers(count, sides, modifiers.lower())
    if _never_ends(dice):
        raise Refusal(
            f"{quote(dice.notation)} would never end, since every face is rolled again. "
            "Leave one that stops it, as in `1d6!` or `1d6rr1`."
        )
    return dice


def range_term(low: int, high: int) -> Dice:
    """Builds the term for a range such as `4-20`, which is rolled as one die."""
    if not low:
        raise Refusal(f"A range starts at 1 or more. From 0, write `d{high + 1}-1`.")
    _check_sides(high)
    sides, offset = die_of_range(low, high)
    return Dice(1, sides, f"{low}-{high}", least=low, offset=offset, plain=False, is_range=True)


def _check_sides(sides: int) -> None:
    if not 1 <= sides <= MAX_SIDES:
        raise Refusal(f"A die has from 1 to {MAX_SIDES:,} sides, as in `1d6`.")


def _term_with_modifiers(count: int, sides: int, modifiers: str) -> Dice:
    """Builds a term from lower-case `modifiers`: `k3ro<3` on 4d6 gives the term `4d6ro<3kh3`.

    Each modifier is a code, a sign and digits, such as `ro`, `<` and `3`.
    """
    dice_fields: dict[str, Any] = {}
    notation_by_code: dict[str, str] = {}
    keeps = []
    for spelling, sign, digits in _EACH_MODIFIER.findall(modifiers):
        code = _CODE_BY_ALIAS.get(spelling, spelling)
        if code not in _DICE_FIELD_BY_CODE:  # it keeps or drops dice
            keeps.append(Keep(code, int(digits or 1)))
            continue
        if code in notation_by_code:
            raise Refusal(f"Give {quote(code)} once. For several faces, write `ro<3` or `!>=5`.")
        number = int(digits or sides)  # a bare `!` explodes on the top face
        is_limit = code in ("mi", "ma")  # a minimum or a maximum
        dice_fields[_DICE_FIELD_BY_CODE[code]] = number if is_limit else _faces(sign, number, sides)
        notation_by_code[code] = f"{code}{sign}{digits}"
    # The notation has one fixed order, with keeps and drops last.
    in_order = [notation_by_code[code] for code in _DICE_FIELD_BY_CODE if code in notation_by_code]
    in_order += [f"{code}{number}" for code, number in keeps]
    notation = "".join(in_order)
    return Dice(
        count, sides, f"{count}d{sides}{notation}", keeps=tuple(keeps), plain=False, **dice_fields
    )


def _faces(sign: str, number: int, sides: int) -> range:
    """Returns the faces that a condition such as `<3` picks. With no sign, it is that one face."""
    low, high = {
        "<": (1, number - 1),
        "<=": (1, number),
        ">": (number + 1, sides),
        ">=": (number, sides),
    }.get(sign, (number, number))
    return range(max(low, 1), min(high, sides) + 1)


def _never_ends(dice: Dice) -> bool:
    """Returns whether every face is rerolled or explodes, so that the die could never stop."""
    # A die may have a million faces, too many to try. If any face stops it, then so does one at
    # an end of the die or just outside a range: for `d100rr<10!>90`, one of 1, 10, 90 and 100.
    faces_to_try = {1, dice.sides}
    for faces in (dice.reroll, dice.explode):
        faces_to_try |= {faces.start - 1, faces.stop}
    return all(
        face in dice.reroll or face in dice.explode
        for face in faces_to_try
        if 1 <= face <= dice.sides
    )
