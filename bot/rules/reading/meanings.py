"""What both games' readers share: gear, pools, and doubts."""

import re
from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from typing import NamedTuple, Protocol, TypeAlias

from bot.rules.damage import MAX_BONUS
from bot.rules.entries import MAX_QUANTITY, Entry, Gear, Heading, Key, Rating
from bot.rules.names import fold, tidy
from bot.rules.outcomes import MAX_SCORE
from bot.rules.pool import MAX_POOL
from bot.rules.reading.shapes import Shape
from bot.rules.reading.stat_block import Kind, Line
from bot.rules.vocabulary import (
    MEASURES,
    is_called_armor,
    is_counted,
    sounds_healing,
    sounds_like_a_weapon,
    sounds_like_armor,
)

OnSheet: TypeAlias = Mapping[Key, Entry]
GEAR_KINDS = (Kind.ARMOR, Kind.WEAPON, Kind.SUPPLY)


class Doubt(NamedTuple):
    """An entry that could be any of these kinds, or a slip for the name `near`."""

    kinds: Sequence[Kind]
    near: str = ""


class Reader(Protocol):
    """A game's `reading` module."""

    KNOWN: dict[str, str]
    """The names that its rules use, by their folded spellings."""
    RATINGS: tuple[str, ...]
    DETAILS: tuple[str, ...]

    def is_usual_score(self, name: str) -> bool: ...

    def whole_line(self, line: Line) -> Entry | None:
        """An entry with a form of its own."""

    def kind_of(self, shape: Shape, heading: Heading | None, on_sheet: OnSheet) -> Kind | Doubt: ...

    def entry(self, shape: Shape, kind: Kind) -> Entry: ...


def evident_gear(shape: Shape, on_sheet: OnSheet) -> Kind | Doubt | None:
    """Gear by its facts, whatever its name or heading."""
    if shape.means:
        return Kind.WEAPON if shape.means == "harm" else Kind.ARMOR
    if shape.spare and shape.number:
        return Kind.ARMOR
    had = on_sheet.get((Heading.GEAR, fold(shape.name)))
    if shape.dice and not (shape.number or (isinstance(had, Gear) and had.dice)):
        if is_called_armor(shape.name):
            raise shape.mistake("Armor is one number, and is not rolled.")
        if sounds_healing(shape.name):
            return Doubt([Kind.WEAPON, Kind.NOTE])
    if not shape.number and shape.has_value:
        return Kind.SUPPLY
    return None


def without_a_number(shape: Shape, heading: Heading | None, on_sheet: OnSheet) -> Kind | Doubt:
    name = fold(shape.name)
    if (step := re.fullmatch(r"(.+) \+[0-9,]+%?", name)) and is_counted(step[1]):
        raise shape.mistake(f"Give the whole amount, or add to it with `/item name:{step[1]}`.")
    if heading is Heading.GEAR or (Heading.GEAR, name) in on_sheet:
        return Kind.SUPPLY
    if heading is Heading.ABILITIES or any(key[1] == name for key in on_sheet):
        raise shape.mistake(f"It needs a number, as in `{shape.name} 35`.")
    measured = any(map(str.isdigit, name)) and name.split()[-1].rstrip(".") in MEASURES.split("|")
    if measured or is_counted(name):
        return Kind.SUPPLY
    return Doubt([Kind.SUPPLY, Kind.NOTE])


def gear_by_name(shape: Shape, heading: Heading | None, on_sheet: OnSheet) -> Kind | None:
    """What the number of this piece of gear is, if its name, its unit or the sheet says."""
    item = on_sheet.get((Heading.GEAR, fold(shape.name)))
    listed = heading is Heading.GEAR
    if shape.number_first and not shape.unit:
        plural = shape.name.lower().endswith("s") and not shape.name.lower().endswith("ics")
        return Kind.SUPPLY if listed or item or plural or is_counted(shape.name) else None
    if shape.dice or shape.hit:
        return None
    if isinstance(item, Gear) and item.armor is not None:
        return Kind.ARMOR
    if is_called_armor(shape.name):
        return Kind.ARMOR
    counted = isinstance(item, Gear) and item.quantity is not None and not item.dice
    if not shape.unit and (counted or is_counted(shape.name)):
        return Kind.SUPPLY
    if sounds_like_armor(shape.name):
        return Kind.ARMOR if listed or shape.unit == "pts" else None
    if listed and shape.unit and not sounds_like_a_weapon(shape.name):
        return Kind.ARMOR
    return None


def near_miss(name: str, known: Iterable[str], on_sheet: OnSheet) -> str:
    """A name that the rules or the sheet use, which this one is a letter or two from."""
    names = {fold(name): name for name in (*known, *(e.name for e in on_sheet.values()))}
    typed = fold(name)
    if typed in names:
        return ""
    # `Lore2` beside `Lore1` is no slip.
    others = [other for other in names if other.rstrip("0123456789") != typed.rstrip("0123456789")]
    close = get_close_matches(typed, others, 1, 0.8)
    return names[close[0]] if close else ""


def gear(shape: Shape, kind: Kind, most_armor: int) -> Gear:
    quantity = shape.whole(0, MAX_QUANTITY, shape.quantity) if shape.quantity else None
    hit = shape.whole(0, MAX_SCORE, shape.hit) if shape.hit else None
    uses = tidy(shape.uses) if shape.uses else None
    item = Gear(name=shape.name, dice=shape.dice or None, hit=hit, quantity=quantity, uses=uses)
    if not shape.number:
        return item
    if kind is Kind.ARMOR:
        return item.but(armor=shape.whole(0, most_armor), spare=bool(shape.spare))
    if kind is Kind.WEAPON and shape.dice:
        return item.but(hit=shape.whole(0, MAX_SCORE))
    if kind is Kind.WEAPON:
        return item.but(dice=str(shape.whole(0, MAX_BONUS)))
    return item.but(quantity=shape.whole(0, MAX_QUANTITY))


def pool(name: str, shape: Shape, least: int = 1) -> Rating:
    *current, top = (part.strip() for part in shape.number.split("/"))
    maximum = shape.whole(least, MAX_POOL, top)
    now = shape.whole(-MAX_POOL * least, maximum, current[0]) if current else None
    return Rating(name=name, value=maximum, current=now)
