"""Finds what states an entry's kind, so that it can be saved with no review."""

from collections.abc import Sequence

from bot.rules.reading.guessing import guesses, is_a_bare_weapon, is_a_multiplier, near_miss
from bot.rules.reading.meanings import KIND_BY_HEADING, Reader
from bot.rules.reading.parsing import ParsedEntry
from bot.rules.reading.stat_block import Kind, Line
from bot.rules.sheets.entries import Heading
from bot.rules.text import vocabulary as words


def stated(parsed: ParsedEntry, line: Line, game: Reader, met: Sequence[Kind]) -> Kind | None:
    """Returns the kind, if something states it. `met` holds the kinds that the name has had."""
    if parsed.means == "armor" and in_another_unit(parsed, Kind.ARMOR, game):
        return None
    if parsed.does:
        return Kind.SUPPLY if _is_a_thing_to_use(parsed, line, met) else None
    if is_a_multiplier(parsed, game) and not (line.kind or parsed.quoted or met):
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
    return KIND_BY_HEADING.get(line.heading) if line.heading else None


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


def _by_its_words(parsed: ParsedEntry) -> Kind | None:
    if parsed.power.grade:
        return Kind.POWER if parsed.means == "power" else None
    if parsed.means in ("armor", "soak") or (parsed.spare and parsed.number):
        return Kind.ARMOR
    is_exported_weapon = parsed.quoted and parsed.means == "harm"  # as in `"zorb" d6 damage`
    if parsed.dice and (parsed.has_weapon_facts or is_exported_weapon):
        return Kind.WEAPON
    if parsed.is_only_dice and words.is_a_coin(parsed.name):
        return Kind.SUPPLY
    return Kind.SUPPLY if parsed.quantity and not (parsed.dice or parsed.number) else None


def _takes(parsed: ParsedEntry, kind: Kind) -> bool:
    """Returns whether the entry has the sort of value that the kind takes."""
    if kind is Kind.WEAPON:
        return bool(parsed.dice) and (not parsed.number or parsed.unit == "%")
    if kind is Kind.POWER:
        return bool(parsed.power.grade)
    if kind is Kind.SUPPLY:
        return not (parsed.dice or parsed.unit or parsed.power.grade)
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
