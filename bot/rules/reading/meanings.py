"""Works out a parsed entry's kind: for sure if that is stated, and otherwise as a guess."""

import re
from collections.abc import Iterator, Mapping, Sequence
from difflib import get_close_matches
from typing import NamedTuple, Protocol

from bot.rules.damage import read_damage
from bot.rules.outcomes import MAX_SCORE
from bot.rules.reading.parsing import ParsedEntry, does_of
from bot.rules.reading.stat_block import HARM, Kind, Line
from bot.rules.refusal import Refusal
from bot.rules.sheets.entries import MAX_QUANTITY, Entry, Gear, Heading, Notes, Rating
from bot.rules.sheets.pool import MAX_POOL
from bot.rules.sheets.unrolled import HEALTH_DICE, middle_of
from bot.rules.text import vocabulary as words
from bot.rules.text.dice import has_dice
from bot.rules.text.names import fold, tidy

_LEAST_HIT = 20  # a bare number beside a weapon's dice is no chance to hit if it is under this


class Reader(Protocol):
    """A game's `reading` module."""

    KNOWN: dict[str, str]
    """The names that its rules use, by their folded spellings."""
    RATINGS: tuple[str, ...]
    ABILITIES: tuple[str, ...]
    POWER_ABILITIES: tuple[str, ...]
    DETAILS: tuple[str, ...]
    USUAL_DICE: str
    """What a weapon with no dice does, if the game's rules say."""
    KINDS: tuple[Kind, ...]
    """The kinds that an entry can be when the game's rules do not know its name."""

    def whole_line(self, line: Line) -> Entry | ParsedEntry | None:
        """Reads a line with a syntax of its own, such as a Power, or returns None."""

    def named_kind(self, parsed: ParsedEntry, line: Line) -> Kind | None:
        """Returns the entry's kind if the game's rules know its name and its value suits it."""

    def fits(self, parsed: ParsedEntry, kind: Kind) -> bool:
        """Returns whether the number is written as is usual for that kind."""

    def entry(self, parsed: ParsedEntry, kind: Kind) -> Entry: ...


class Sure(NamedTuple):
    entries: tuple[Entry, ...]


class Proposed(NamedTuple):
    """A guess that counts only once the user saves it. `choices.py` lists the choices."""

    text: str
    choice: str
    entries: tuple[Entry, ...]  # what that choice adds
    others: Mapping[str, tuple[Entry, ...]] = {}  # what each other choice would add
    why: str = ""  # what kept it from being read as it seems to be meant
    under: Heading | None = None  # where it was typed


def kind_of(entry: Entry) -> Kind:
    if not isinstance(entry, Gear):
        return _BY_HEADING[entry.heading]
    if entry.is_weapon:
        return Kind.WEAPON
    return Kind.SUPPLY if entry.armor is None else Kind.ARMOR


_BY_HEADING = {
    Heading.RATINGS: Kind.RATING,
    Heading.ABILITIES: Kind.ABILITY,
    Heading.POWERS: Kind.POWER,
    Heading.NOTES: Kind.NOTE,
}


def stated(parsed: ParsedEntry, line: Line, game: Reader, met: Sequence[Kind]) -> Kind | None:
    """Returns the kind, if something states it. `met` holds the kinds that the name has had."""
    if parsed.means == "armor" and in_another_unit(parsed, Kind.ARMOR, game):
        return None
    if parsed.does:
        return Kind.SUPPLY if _is_a_thing_to_use(parsed, line, met) else None
    if _is_a_multiplier(parsed, game) and not (line.kind or parsed.quoted or met):
        return None
    if game.USUAL_DICE and is_a_bare_weapon(parsed, line) and not (parsed.quoted or met):
        is_sure = line.kind is Kind.WEAPON and not line.far and words.is_a_weapon(parsed.name)
        return Kind.WEAPON if is_sure else None
    if kind := game.named_kind(parsed, line) or _by_its_words(parsed):
        return kind
    by_heading = _by_its_heading(parsed, line)
    if (
        by_heading
        and _takes(parsed, by_heading)
        and (by_heading in met or _belongs(parsed, by_heading, line, game))
    ):
        return by_heading
    fitting = [kind for kind in met if _takes(parsed, kind)]
    if len(fitting) == 1:
        kind = fitting[0]
        wrong_unit = parsed.unit and parsed.number and in_another_unit(parsed, kind, game)
        return None if wrong_unit or by_heading not in (None, kind) else kind
    if met and not parsed.has_value and set(met) <= {Kind.WEAPON, Kind.ARMOR}:
        return Kind.SUPPLY  # naming it again changes nothing
    if line.heading in (None, Heading.GEAR, Heading.RATINGS) and not met:
        return _by_its_last_word(parsed, game)
    return None


def _by_its_heading(parsed: ParsedEntry, line: Line) -> Kind | None:
    if line.kind:
        return line.kind
    if line.heading is Heading.GEAR:
        return None if parsed.has_value else Kind.SUPPLY
    return _BY_HEADING.get(line.heading) if line.heading else None


def is_a_bare_weapon(parsed: ParsedEntry, line: Line) -> bool:
    """Returns whether the entry looks like a weapon that has been given no dice."""
    if parsed.dice or parsed.number or parsed.guessed or words.is_a_phrase(parsed.name):
        return False
    if line.kind is None or line.far:
        return words.is_a_weapon(parsed.name)
    is_other_gear = words.sounds_counted(parsed.name) or words.sounds_like_armor(parsed.name)
    return line.kind is Kind.WEAPON and not is_other_gear


def _is_a_thing_to_use(parsed: ParsedEntry, line: Line, met: Sequence[Kind]) -> bool:
    """Returns whether marked dice are surely a supply's, and not a Power's or a weapon's."""
    if line.heading is Heading.POWERS:
        return False
    carried = line.heading is Heading.GEAR and not (line.far or words.is_a_weapon(parsed.name))
    named = carried or Kind.SUPPLY in met or words.is_a_supply(parsed.name)
    return bool(parsed.quantity or parsed.quoted or (named and parsed.dice))


def in_another_unit(parsed: ParsedEntry, kind: Kind, game: Reader) -> bool:
    """Returns whether the number's unit is wrong for that kind, whatever its size."""
    return not game.fits(parsed._replace(number="1"), kind)


def _is_a_multiplier(parsed: ParsedEntry, game: Reader) -> bool:
    """Returns whether the `x` multiplies, as in `Speed x3`, rather than counts a supply."""
    name = fold(parsed.name)
    named = name in game.KNOWN or re.fullmatch(rf"{HARM}|attacks?|crit\w*", name)
    return bool(named and parsed.quantity and not (parsed.number or parsed.dice))


def _by_its_words(parsed: ParsedEntry) -> Kind | None:
    if parsed.grade:
        return Kind.POWER if parsed.means == "power" else None
    if parsed.means in ("armor", "soak") or (parsed.spare and parsed.number):
        return Kind.ARMOR
    is_exported_weapon = parsed.quoted and parsed.means == "harm"  # as in `"zorb" d6 damage`
    if parsed.dice and (parsed.has_weapon_facts or is_exported_weapon):
        return Kind.WEAPON
    if is_only_dice(parsed) and words.is_a_coin(parsed.name):
        return Kind.SUPPLY
    return Kind.SUPPLY if parsed.quantity and not (parsed.dice or parsed.number) else None


def is_only_dice(parsed: ParsedEntry) -> bool:
    """Returns whether dice are the entry's only value, so that they may stand for its number."""
    others = parsed.number or parsed.quantity or parsed.means or parsed.does or parsed.grade
    return bool(parsed.dice) and not (others or parsed.unit or parsed.has_weapon_facts)


def _takes(parsed: ParsedEntry, kind: Kind) -> bool:
    """Returns whether the entry has the sort of value that the kind takes."""
    if kind is Kind.WEAPON:
        return bool(parsed.dice) and (not parsed.number or parsed.unit == "%")
    if kind is Kind.POWER:
        return bool(parsed.grade)
    if kind is Kind.SUPPLY:
        return not (parsed.dice or parsed.unit or parsed.grade)
    return bool(parsed.number and not (parsed.dice or parsed.counted_first))


def _belongs(parsed: ParsedEntry, kind: Kind, line: Line, game: Reader) -> bool:
    """Returns whether to trust the kind that the heading gives, judging by the entry's looks."""
    if kind is Kind.RATING and kind not in game.KINDS:
        return False
    if parsed.quoted and not line.far:  # an export puts an odd name in quotes
        return True
    if line.far:  # the heading may have ended, so the first guess must agree with it
        changes_a_fight = kind in (Kind.WEAPON, Kind.ARMOR)
        return not (changes_a_fight or ":" in parsed.text) and next(guesses(parsed, game)) is kind
    if kind is Kind.WEAPON:
        return not (words.sounds_like_a_remark(parsed.name) or words.is_armor(parsed.name))
    if kind is Kind.SUPPLY:
        return not (
            parsed.number and (words.is_armor(parsed.name) or words.is_a_weapon(parsed.name))
        )
    if kind is Kind.ARMOR:
        return game.fits(parsed, kind) and not words.sounds_counted(parsed.name)
    thing = words.is_armor(parsed.name) or words.is_a_supply(parsed.name)
    if kind is Kind.RATING:
        return not (thing or parsed.unit or near_miss(parsed.name, game.KNOWN))
    gear = words.sounds_like_armor(parsed.name) and not game.fits(parsed, Kind.ABILITY)
    return not (gear or thing or near_miss(parsed.name, game.KNOWN))


def _by_its_last_word(parsed: ParsedEntry, game: Reader) -> Kind | None:
    if words.is_a_phrase(parsed.name):
        return None
    if words.is_a_weapon(parsed.name) and _takes(parsed, Kind.WEAPON):
        return Kind.WEAPON
    if words.is_armor(parsed.name) and _takes(parsed, Kind.ARMOR) and game.fits(parsed, Kind.ARMOR):
        return Kind.ARMOR
    return Kind.SUPPLY if words.is_a_supply(parsed.name) and _takes(parsed, Kind.SUPPLY) else None


def guesses(parsed: ParsedEntry, game: Reader) -> Iterator[Kind]:
    """Yields the kinds that the entry may be, likeliest first."""
    name = parsed.name
    plural = name.lower().endswith("s")
    remark = words.sounds_like_a_remark(name) or ":" in name or len(name.split()) > 4
    if parsed.grade:
        yield Kind.POWER
    if parsed.does:
        if "harms" in fold(parsed.does):
            yield Kind.WEAPON
        yield Kind.SUPPLY
    if _is_a_multiplier(parsed, game) or (
        words.is_a_phrase(name.replace(" of ", " ")) and not parsed.dice
    ):
        yield Kind.NOTE
    if words.is_armor(name) and parsed.number and not parsed.unit:  # Extacy's 2 is no percentage
        yield Kind.ARMOR if parsed.value >= 10 or game.fits(parsed, Kind.ARMOR) else Kind.NOTE
    # The dice of `arrows d6` and of `torch d4` are more likely to be damage than a quantity.
    damage = parsed.dice and (words.is_ammunition(name) or not (plural or words.is_money(name)))
    if words.sounds_counted(name) and not (
        parsed.unit or damage or words.sounds_like_a_remark(name)
    ):
        yield Kind.SUPPLY
    if (
        remark
        or parsed.means == "armor"
        or (parsed.dice and (words.is_armor(name) or (parsed.unit and not parsed.number)))
        or fold(name) in game.KNOWN
    ):
        yield Kind.NOTE
    if parsed.dice:
        yield Kind.WEAPON
    elif parsed.number:
        yield from _kinds_with_a_number(parsed, game, plural)
    else:
        sentence = parsed.guessed or parsed.leftover or name[-1:] in ".!?*)"
        yield Kind.NOTE if sentence else Kind.SUPPLY
    yield Kind.NOTE


def _kinds_with_a_number(parsed: ParsedEntry, game: Reader, plural: bool) -> Iterator[Kind]:
    armor = words.sounds_like_armor(parsed.name) and game.fits(parsed, Kind.ARMOR)
    if not parsed.unit and (plural or (parsed.counted_first and not parsed.name.istitle())):
        yield Kind.SUPPLY
    if armor:
        yield Kind.ARMOR
    if words.sounds_counted(parsed.name):
        yield Kind.NOTE
    if words.is_a_body_part(parsed.name) and not parsed.unit and parsed.value < 20:
        yield Kind.WEAPON
    yield from (k for k in (Kind.ABILITY, Kind.RATING) if k in game.KINDS and game.fits(parsed, k))
    yield Kind.SUPPLY if parsed.name.islower() and not parsed.unit else Kind.NOTE


def near_miss(typed: str, names: Mapping[str, str]) -> str:
    """Returns a known name that `typed` is a letter or two from, or "" if there is none."""
    key = fold(typed)
    if key in names:
        return ""
    # `Lore2` beside `Lore1` is not a typo.
    others = [
        n for n in names if n[0] == key[:1] and n.rstrip("0123456789") != key.rstrip("0123456789")
    ]
    close = get_close_matches(key, others, 1, 0.85)
    return names[close[0]] if close else ""


def entries_of(parsed: ParsedEntry, kind: Kind, game: Reader) -> tuple[Entry, ...]:
    """Returns the entry as that kind, plus a note of its whole text if any is left unread."""
    if kind is Kind.NOTE:
        return (Notes(text=parsed.text),)
    if parsed.does and kind is Kind.SUPPLY and (parsed.dice or parsed.number):
        return _thing_to_use(parsed)
    if kind is Kind.WEAPON and parsed.dice and not parsed.unit and 0 < parsed.value < _LEAST_HIT:
        parsed = parsed._replace(number="", leftover=parsed.text)  # as in `claws (2) 1-8`
    if kind is Kind.SUPPLY and is_only_dice(parsed):
        parsed = parsed._replace(quantity=parsed.dice, dice="")
    entries: list[Entry] = [game.entry(parsed._replace(name=tidy(parsed.name)), kind)]
    if parsed.rounds and kind is Kind.WEAPON:
        entries.append(
            Gear(name=parsed.uses, quantity=parsed.whole(0, MAX_QUANTITY, parsed.rounds))
        )
    if parsed.leftover or parsed.does or _has_unused_facts(parsed, kind):
        entries.append(Notes(text=parsed.text))
    return tuple(entries)


def _has_unused_facts(parsed: ParsedEntry, kind: Kind) -> bool:
    """Returns whether the entry gives something that this kind has no place for."""
    gear_facts = parsed.quantity or parsed.has_weapon_facts
    if kind is Kind.POWER:
        return bool(gear_facts or (parsed.number and parsed.value != parsed.grade))
    if parsed.grade:
        return True
    if kind is Kind.WEAPON:
        return bool(parsed.unit and not parsed.number)
    if kind is Kind.ARMOR:
        return bool(parsed.rounds)
    if kind is Kind.SUPPLY:
        counted_twice = parsed.number and parsed.quantity
        return bool(parsed.dice or parsed.unit or parsed.has_weapon_facts or counted_twice)
    if kind is Kind.RATING:
        return bool(gear_facts or (parsed.dice and parsed.number))
    return bool(gear_facts or parsed.dice)


def _thing_to_use(parsed: ParsedEntry) -> tuple[Entry, ...]:
    """Returns a supply with marked dice. A number with no dice is a fixed amount."""
    thing = _counted(parsed._replace(name=tidy(parsed.name)), parsed.quantity).but(
        dice=str(read_damage(parsed.dice or parsed.number)),
        does=does_of(fold(parsed.does).replace("healing", "heals").split()),
    )
    unread = (parsed.dice and parsed.number) or parsed.unit == "%" or parsed.has_weapon_facts
    return (thing, Notes(text=parsed.text)) if unread or parsed.leftover else (thing,)


def gear(parsed: ParsedEntry, kind: Kind, most_armor: int, usual_dice: str = "") -> Gear:
    """Builds gear. `kind` says whether the number is armor, damage, a hit chance or a quantity."""
    count = parsed.quantity or (parsed.number if kind is Kind.SUPPLY and not parsed.unit else "")
    item = _counted(parsed, count)
    if kind is Kind.SUPPLY:
        return item
    dice, hit = parsed.dice, parsed.hit
    if kind is Kind.ARMOR:
        item = item.but(armor=parsed.whole(0, most_armor), spare=bool(parsed.spare))
    elif parsed.number and (dice or parsed.unit == "%"):
        hit = hit or parsed.number
        dice = dice or usual_dice
    else:
        dice = dice or parsed.number or usual_dice
    if kind is Kind.WEAPON and not dice:
        raise Refusal("A weapon needs its dice, as in `Pistol 2d4`.")
    bonus = parsed.hit_bonus.lstrip("+")
    return item.but(
        dice=str(read_damage(dice)) if dice else None,
        hit_bonus=parsed.whole(-MAX_SCORE, MAX_SCORE, bonus) if bonus else None,
        uses_each=parsed.whole(1, MAX_SCORE, parsed.uses_each) if parsed.uses_each else None,
        hit=parsed.whole(0, MAX_SCORE, hit) if hit else None,
        uses=tidy(parsed.uses) if parsed.uses else None,
    )


def _counted(parsed: ParsedEntry, count: str) -> Gear:
    """Returns gear with only a name and `count`, which may be empty, a number or dice."""
    dice = _tidy_dice(count)
    if has_dice(dice):
        return Gear(name=parsed.name, quantity=middle_of(dice, 0, MAX_QUANTITY), rolled_with=dice)
    return Gear(name=parsed.name, quantity=parsed.whole(0, MAX_QUANTITY, count) if count else None)


def rolled_rating(name: str, parsed: ParsedEntry, *, is_health: bool) -> Rating:
    dice = _tidy_dice(parsed.dice)
    value = max(middle_of(dice, *HEALTH_DICE), 1) if is_health else middle_of(dice, 0, MAX_SCORE)
    return Rating(name=name, value=value, rolled_with=dice)


def _tidy_dice(typed: str) -> str:
    return typed.lower().replace(" ", "")


def pool(name: str, parsed: ParsedEntry, least: int = 1) -> Rating:
    """Reads `60` or `48/60`. `least` is 1 for health, which may fall below 0, and otherwise 0."""
    *current, top = (part.strip() for part in parsed.number.split("/"))
    maximum = parsed.whole(least, MAX_POOL, top)
    now = parsed.whole(-MAX_POOL * least, maximum, current[0]) if current else None
    return Rating(name=name, value=maximum, current=now)
