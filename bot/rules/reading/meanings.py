"""What a shape means: for sure where that is stated, and otherwise as a guess to be reviewed."""

import re
from collections.abc import Iterator, Mapping, Sequence
from difflib import get_close_matches
from typing import NamedTuple, Protocol

from bot.rules.damage import read_damage
from bot.rules.outcomes import MAX_SCORE
from bot.rules.reading.shapes import HARM, Shape
from bot.rules.reading.stat_block import Kind, Line
from bot.rules.refusal import Refusal
from bot.rules.sheets.entries import MAX_QUANTITY, Entry, Gear, Heading, Notes, Rating
from bot.rules.sheets.pool import MAX_POOL
from bot.rules.text import vocabulary as words
from bot.rules.text.names import fold, tidy


class Reader(Protocol):
    """A game's `reading` module."""

    KNOWN: dict[str, str]
    """The names that its rules use, by their folded spellings."""
    RATINGS: tuple[str, ...]
    ABILITIES: tuple[str, ...]
    POWER_ABILITIES: tuple[str, ...]
    DETAILS: tuple[str, ...]
    KINDS: tuple[Kind, ...]
    """Those that a name of the table's own can be."""

    def whole_line(self, line: Line) -> Entry | Shape | None:
        """Reads a line that has a form of its own."""

    def named_kind(self, shape: Shape, line: Line) -> Kind | None:
        """Returns the kind of a name from its rules, if the value is one that the name takes."""

    def fits(self, shape: Shape, kind: Kind) -> bool:
        """Whether the number is written as that kind's usually is."""

    def entry(self, shape: Shape, kind: Kind) -> Entry: ...


class Sure(NamedTuple):
    entries: tuple[Entry, ...]


class Proposed(NamedTuple):
    """Only a tap on Save makes this count. A choice is a `Kind`, or another in `choices.py`."""

    text: str
    choice: str
    entries: tuple[Entry, ...]  # what that choice adds
    others: Mapping[str, tuple[Entry, ...]] = {}
    why: str = ""  # what kept it from being read as it seems to be meant


def kind_of(entry: Entry) -> Kind:
    if isinstance(entry, Gear):
        return Kind.WEAPON if entry.dice else Kind.SUPPLY if entry.armor is None else Kind.ARMOR
    return _BY_HEADING[entry.heading]


_BY_HEADING = {
    Heading.RATINGS: Kind.RATING,
    Heading.ABILITIES: Kind.ABILITY,
    Heading.POWERS: Kind.POWER,
    Heading.NOTES: Kind.NOTE,
}


def stated(shape: Shape, line: Line, game: Reader, met: Sequence[Kind]) -> Kind | None:
    """Returns the kind, if something states it. `met` holds the kinds that the name has had."""
    if shape.means == "armor" and in_another_unit(shape, Kind.ARMOR, game):
        return None
    if _is_a_multiplier(shape, game) and not (line.kind or shape.quoted or met):
        return None
    if kind := game.named_kind(shape, line) or _by_its_words(shape):
        return kind
    said = line.kind or (_BY_HEADING.get(line.heading) if line.heading else None)
    if line.heading is Heading.GEAR and not shape.has_value and not said:
        said = Kind.SUPPLY
    if said and _takes(shape, said) and (said in met or _belongs(shape, said, line, game)):
        return said
    if len(taking := [kind for kind in met if _takes(shape, kind)]) == 1:
        odd = shape.unit and shape.number and in_another_unit(shape, taking[0], game)
        return None if odd or said not in (None, taking[0]) else taking[0]
    if met and not shape.has_value and set(met) <= {Kind.WEAPON, Kind.ARMOR}:
        return Kind.SUPPLY  # naming it again changes nothing
    kind = _by_its_last_word(shape, game)
    return kind if line.heading in (None, Heading.GEAR, Heading.RATINGS) and not met else None


def in_another_unit(shape: Shape, kind: Kind, game: Reader) -> bool:
    """Whether no number, however small, would be that kind's when it is written so."""
    return not game.fits(shape._replace(number="1"), kind)


def _is_a_multiplier(shape: Shape, game: Reader) -> bool:
    """`Speed x3` and `Attacks x2` are no supplies."""
    name = fold(shape.name)
    named = name in game.KNOWN or re.fullmatch(rf"{HARM}|attacks?|crit\w*", name)
    return bool(named and shape.quantity and not (shape.number or shape.dice))


def _by_its_words(shape: Shape) -> Kind | None:
    if shape.grade:
        return Kind.POWER if shape.means == "power" else None
    if shape.means in ("armor", "soak") or (shape.spare and shape.number):
        return Kind.ARMOR
    if shape.dice and (shape.means or shape.hit or shape.uses):
        return Kind.WEAPON
    return Kind.SUPPLY if shape.quantity and not (shape.dice or shape.number) else None


def _takes(shape: Shape, kind: Kind) -> bool:
    """Whether it has the sort of value that the kind takes."""
    if kind in (Kind.WEAPON, Kind.POWER):
        return bool(shape.dice and not shape.number if kind is Kind.WEAPON else shape.grade)
    if kind is Kind.SUPPLY:
        return not (shape.dice or shape.unit or shape.grade)
    return bool(shape.number and not (shape.dice or shape.counted_first))


def _belongs(shape: Shape, kind: Kind, line: Line, game: Reader) -> bool:
    """A heading is believed, unless the entry looks like something else."""
    if kind is Kind.RATING and kind not in game.KINDS:
        return False
    if shape.quoted and not line.far:  # as an export writes an odd name
        return True
    if line.far:  # where it may no longer hold, it must agree with the first guess
        return ":" not in shape.text and next(guesses(shape, game)) is kind
    if kind is Kind.WEAPON:
        return not (words.sounds_like_a_remark(shape.name) or words.is_armor(shape.name))
    if kind is Kind.SUPPLY:
        return not (shape.number and (words.is_armor(shape.name) or words.is_a_weapon(shape.name)))
    if kind is Kind.ARMOR:
        return game.fits(shape, kind) and not words.sounds_counted(shape.name)
    thing = words.is_armor(shape.name) or words.is_a_supply(shape.name)
    if kind is Kind.RATING:
        return not (thing or shape.unit or near_miss(shape.name, game.KNOWN))
    gear = words.sounds_like_armor(shape.name) and not game.fits(shape, Kind.ABILITY)
    return not (gear or thing)


def _by_its_last_word(shape: Shape, game: Reader) -> Kind | None:
    if words.is_a_phrase(shape.name):
        return None
    if words.is_a_weapon(shape.name) and _takes(shape, Kind.WEAPON):
        return Kind.WEAPON
    if words.is_armor(shape.name) and _takes(shape, Kind.ARMOR) and game.fits(shape, Kind.ARMOR):
        return Kind.ARMOR
    return Kind.SUPPLY if words.is_a_supply(shape.name) and _takes(shape, Kind.SUPPLY) else None


def guesses(shape: Shape, game: Reader) -> Iterator[Kind]:
    """Yields what it may be, likeliest first."""
    name, plural = shape.name, shape.name.lower().endswith("s")
    remark = words.sounds_like_a_remark(name) or ":" in name or len(name.split()) > 4
    if shape.grade:
        yield Kind.POWER
    if _is_a_multiplier(shape, game) or (
        words.is_a_phrase(name.replace(" of ", " ")) and not shape.dice
    ):
        yield Kind.NOTE
    if words.is_armor(name) and shape.number and not shape.unit:  # Extacy's 2 is no percentage
        yield Kind.ARMOR if shape.value >= 10 or game.fits(shape, Kind.ARMOR) else Kind.NOTE
    if words.sounds_counted(name) and not (shape.unit or words.sounds_like_a_remark(name)):
        yield Kind.SUPPLY
    if (
        remark
        or shape.means == "armor"
        or (shape.dice and words.is_armor(name))
        or fold(name) in game.KNOWN
    ):
        yield Kind.NOTE
    if shape.dice:
        yield Kind.WEAPON
    elif shape.number:
        yield from _guesses_at_a_number(shape, game, plural)
    else:
        sentence = shape.guessed or shape.leftover or name[-1:] in ".!?*)"
        yield Kind.NOTE if sentence else Kind.WEAPON if words.is_a_weapon(name) else Kind.SUPPLY
    yield Kind.NOTE


def _guesses_at_a_number(shape: Shape, game: Reader, plural: bool) -> Iterator[Kind]:
    armor = words.sounds_like_armor(shape.name) and game.fits(shape, Kind.ARMOR)
    if not shape.unit and (plural or (shape.counted_first and not shape.name.istitle())):
        yield Kind.SUPPLY
    if armor:
        yield Kind.ARMOR
    if words.sounds_counted(shape.name):
        yield Kind.NOTE
    if words.is_a_body_part(shape.name) and not shape.unit and shape.value < 20:
        yield Kind.WEAPON
    yield from (k for k in (Kind.ABILITY, Kind.RATING) if k in game.KINDS and game.fits(shape, k))
    yield Kind.SUPPLY if shape.name.islower() and not shape.unit else Kind.NOTE


def near_miss(typed: str, names: Mapping[str, str]) -> str:
    """Returns a name that this one is a letter or two from."""
    key = fold(typed)
    if key in names:
        return ""
    # `Lore2` beside `Lore1` is no slip.
    others = [
        n for n in names if n[0] == key[:1] and n.rstrip("0123456789") != key.rstrip("0123456789")
    ]
    close = get_close_matches(key, others, 1, 0.85)
    return names[close[0]] if close else ""


def entries_of(shape: Shape, kind: Kind, game: Reader) -> tuple[Entry, ...]:
    """Returns what it is as that kind. If that leaves any text unread, it is noted whole too."""
    if kind is Kind.NOTE:
        return (Notes(text=shape.text),)
    entries: list[Entry] = [game.entry(shape._replace(name=tidy(shape.name)), kind)]
    if shape.rounds and kind is Kind.WEAPON:
        entries.append(Gear(name=shape.uses, quantity=shape.whole(0, MAX_QUANTITY, shape.rounds)))
    gear_facts = shape.hit or shape.quantity or shape.uses
    unread = {
        Kind.WEAPON: shape.grade,
        Kind.ARMOR: shape.grade or shape.rounds,
        Kind.SUPPLY: shape.grade or shape.dice or shape.unit or shape.hit or shape.uses,
        Kind.POWER: gear_facts or (shape.number and shape.value != shape.grade),
    }.get(kind, gear_facts or shape.dice or shape.grade)
    both = kind is Kind.SUPPLY and shape.number and shape.quantity
    return (
        (*entries, Notes(text=shape.text)) if unread or both or shape.leftover else tuple(entries)
    )


def gear(shape: Shape, kind: Kind, most_armor: int, usual_dice: str = "") -> Gear:
    """The kind says what the shape's number is: armor, damage or a chance to hit, or a quantity."""
    count = shape.quantity or (shape.number if kind is Kind.SUPPLY and not shape.unit else "")
    item = Gear(name=shape.name, quantity=shape.whole(0, MAX_QUANTITY, count) if count else None)
    if kind is Kind.SUPPLY:
        return item
    dice, hit = shape.dice, shape.hit
    if kind is Kind.ARMOR:
        item = item.but(armor=shape.whole(0, most_armor), spare=bool(shape.spare))
    elif shape.number and (dice or shape.unit == "%"):
        hit, dice = hit or shape.number, dice or usual_dice
    else:
        dice = dice or shape.number or usual_dice
    if kind is Kind.WEAPON and not dice:
        raise Refusal("A weapon needs its dice, as in `Pistol 2d4`.")
    return item.but(
        dice=str(read_damage(dice)) if dice else None,
        hit=shape.whole(0, MAX_SCORE, hit) if hit else None,
        uses=tidy(shape.uses) if shape.uses else None,
    )


def pool(name: str, shape: Shape, least: int = 1) -> Rating:
    *current, top = (part.strip() for part in shape.number.split("/"))
    maximum = shape.whole(least, MAX_POOL, top)
    now = shape.whole(-MAX_POOL * least, maximum, current[0]) if current else None
    return Rating(name=name, value=maximum, current=now)
