"""Guesses an entry's kind by its looks, for a review to propose."""

import re
from collections.abc import Iterator, Mapping
from difflib import get_close_matches

from bot.rules.reading.meanings import Reader
from bot.rules.reading.parsing import ParsedEntry
from bot.rules.reading.stat_block import HARM, Kind, Line
from bot.rules.text import vocabulary as words
from bot.rules.text.names import fold


def guesses(parsed: ParsedEntry, game: Reader) -> Iterator[Kind]:
    """Yields the kinds that the entry may be, likeliest first."""
    name = parsed.name
    plural = name.lower().endswith("s")
    remark = words.sounds_like_a_remark(name) or ":" in name or len(name.split()) > 4
    if parsed.power.grade:
        yield Kind.POWER
    if parsed.does:
        if "harms" in fold(parsed.does):
            yield Kind.WEAPON
        yield Kind.SUPPLY
    if is_a_multiplier(parsed, game) or (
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


def is_a_bare_weapon(parsed: ParsedEntry, line: Line) -> bool:
    """Returns whether the entry looks like a weapon that has been given no dice."""
    if parsed.dice or parsed.number or parsed.guessed or words.is_a_phrase(parsed.name):
        return False
    if line.kind is None or line.far:
        return words.is_a_weapon(parsed.name)
    is_other_gear = words.sounds_counted(parsed.name) or words.sounds_like_armor(parsed.name)
    return line.kind is Kind.WEAPON and not is_other_gear


def is_a_multiplier(parsed: ParsedEntry, game: Reader) -> bool:
    """Returns whether the `x` multiplies, as in `Speed x3`, rather than counts a supply."""
    name = fold(parsed.name)
    named = name in game.KNOWN or re.fullmatch(rf"{HARM}|attacks?|crit\w*", name)
    return bool(named and parsed.quantity and not (parsed.number or parsed.dice))
