"""Guesses an entry's kind by its looks, for a review to propose."""

import re
from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from string import digits

from bot.rules.reading.meanings import Reader
from bot.rules.reading.parsed import ParsedEntry
from bot.rules.reading.stat_block import DAMAGE_WORD, Kind, Line
from bot.rules.text import vocabulary as words
from bot.rules.text.names import fold

_LEAST_ARMOR_PERCENTAGE = 10  # a smaller number beside Extacy's armor is points, from another game
_MOST_FIXED_DAMAGE = 19  # a larger number beside a bite is a chance to hit


def guesses(parsed: ParsedEntry, game: Reader) -> Iterator[Kind]:
    """Yields the kinds that the entry may be, likeliest first."""
    yield from _by_its_marks(parsed)
    yield from _by_its_name(parsed, game)
    yield from _by_its_value(parsed, game)
    yield Kind.NOTE


def _by_its_marks(parsed: ParsedEntry) -> Iterator[Kind]:
    """Yields the kinds that a Grade, or a word such as `harms` or `heals`, suggests."""
    if parsed.power.grade:
        yield Kind.POWER
    if "harms" in fold(parsed.typed_mark):
        yield Kind.WEAPON
    if parsed.typed_mark:
        yield Kind.SUPPLY


def _by_its_name(parsed: ParsedEntry, game: Reader) -> Iterator[Kind]:
    """Yields the kinds that the words of the entry's name suggest, likeliest first."""
    name = parsed.name
    name_without_of = name.replace(" of ", " ")  # so that `Ring of Fire` is not taken for a phrase
    is_a_phrase = words.is_a_phrase(name_without_of)
    if is_a_multiplier(parsed, game) or (is_a_phrase and not parsed.dice):
        yield Kind.NOTE
    if words.is_armor(name) and parsed.number and not parsed.unit:
        # `chain mail 25` may lack its `%`. `chain mail 4` is armor only if the game counts points.
        suits_the_game = parsed.leading_integer >= _LEAST_ARMOR_PERCENTAGE or game.number_suits(
            parsed, Kind.ARMOR
        )
        yield Kind.ARMOR if suits_the_game else Kind.NOTE
    if _looks_like_a_supply(parsed):
        yield Kind.SUPPLY
    # A name from the rules, such as `Speed`, is unlikely to be gear.
    names_a_statistic = fold(name) in game.OFFICIAL_NAMES
    if _looks_like_a_remark(parsed) or names_a_statistic:
        yield Kind.NOTE


def _by_its_value(parsed: ParsedEntry, game: Reader) -> Iterator[Kind]:
    """Yields the kinds that an entry with dice, with a number or with neither may be."""
    if parsed.dice:
        yield Kind.WEAPON
    elif parsed.number:
        yield from _kinds_with_a_number(parsed, game)
    else:
        is_a_sentence = parsed.ambiguous or parsed.leftover or parsed.name[-1:] in ".!?*)"
        yield Kind.NOTE if is_a_sentence else Kind.SUPPLY


def _looks_like_a_supply(parsed: ParsedEntry) -> bool:
    name = parsed.name
    if parsed.unit or words.sounds_like_a_remark(name) or not words.sounds_counted(name):
        return False
    if not parsed.dice:
        return True
    # Dice are a quantity in `rations d6` and `gold 3d6`, but damage in `torch d4` and `arrows d6`.
    return (words.is_plural(name) or words.is_money(name)) and not words.is_ammunition(name)


def _looks_like_a_remark(parsed: ParsedEntry) -> bool:
    """Returns whether the entry seems to describe a character, as `Age 30` does, not to be gear."""
    name = parsed.name
    if words.sounds_like_a_remark(name) or ":" in name or len(name.split()) > 4:
        return True
    # Armor that this game can use was recognized earlier. What is left, as `armor 1d4`, is not.
    if parsed.label == "armor" or (parsed.dice and words.is_armor(name)):
        return True
    return bool(parsed.dice and parsed.unit and not parsed.number)  # as in `loot 40-60%`


def _kinds_with_a_number(parsed: ParsedEntry, game: Reader) -> Iterator[Kind]:
    """Yields the kinds that a name with a number and no dice may be, likeliest first."""
    name = parsed.name
    is_capitalized = name.istitle()
    # `arrows 12` and `1 rope` give a quantity, but the capital in `60 Stealth` suggests a score.
    number_is_a_quantity = words.is_plural(name) or (
        parsed.number_came_first and not is_capitalized
    )
    if number_is_a_quantity and not parsed.unit:
        yield Kind.SUPPLY
    if words.sounds_like_armor(name) and game.number_suits(parsed, Kind.ARMOR):
        yield Kind.ARMOR
    if words.sounds_counted(name):  # such as `oil 50%`, where 50% cannot be a quantity
        yield Kind.NOTE
    if (
        words.is_a_body_part(name)
        and not parsed.unit
        and parsed.leading_integer <= _MOST_FIXED_DAMAGE
    ):
        yield Kind.WEAPON
    for score in (Kind.ABILITY, Kind.RATING):
        if score in game.KINDS and game.number_suits(parsed, score):
            yield score
    yield Kind.SUPPLY if name.islower() and not parsed.unit else Kind.NOTE


def near_miss(typed: str, names: Mapping[str, str]) -> str:
    """Returns the name that `typed` is a typo for, or "". `names` maps `fold(name)` to `name`."""
    key = fold(typed)
    if key in names:
        return ""
    stem = key.rstrip(digits)  # `Lore2` beside `Lore1` is not a typo
    others = [name for name in names if name[0] == key[:1] and name.rstrip(digits) != stem]
    close = get_close_matches(key, others, n=1, cutoff=0.85)
    return names[close[0]] if close else ""


def is_a_bare_weapon(parsed: ParsedEntry, line: Line) -> bool:
    """Returns whether the entry looks like a weapon with no dice or number, such as `sword`."""
    if parsed.dice or parsed.number or parsed.ambiguous:
        return False
    name = parsed.name
    if "/" in name or words.is_a_phrase(name):  # `claw/claw/bite` is several things
        return False
    if line.kind_by_current_heading is Kind.WEAPON:  # even there, `arrows` or `shield` is not one
        return not (words.sounds_counted(name) or words.sounds_like_armor(name))
    is_under_no_heading = line.kind_by_current_heading is None
    return is_under_no_heading and words.is_a_weapon(name)


def is_a_multiplier(parsed: ParsedEntry, game: Reader) -> bool:
    """Returns whether the entry is like `Speed x3`, whose `x3` means "tripled", not a quantity."""
    name = fold(parsed.name)
    names_a_statistic = name in game.OFFICIAL_NAMES or re.fullmatch(
        rf"{DAMAGE_WORD}|attacks?|crit\w*", name
    )
    quantity_is_its_only_value = parsed.quantity and not (parsed.number or parsed.dice)
    return bool(names_a_statistic and quantity_is_its_only_value)
