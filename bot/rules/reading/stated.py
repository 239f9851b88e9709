"""Finds what states an entry's kind, so that it can be saved with no review."""

from collections.abc import Sequence

from bot.rules.reading.guessing import guesses, is_a_bare_weapon, is_a_multiplier, near_miss
from bot.rules.reading.meanings import KIND_BY_HEADING, Reader
from bot.rules.reading.parsed import ParsedEntry
from bot.rules.reading.stat_block import Kind, Line
from bot.rules.sheets.entries import Heading
from bot.rules.text import vocabulary as words


def kind_stated_by(
    parsed: ParsedEntry, line: Line, game: Reader, on_sheet: Sequence[Kind]
) -> Kind | None:
    """Returns the entry's kind, or None if only a guess could say.

    `on_sheet` holds the kinds of the sheet's entries that have this name already.
    """
    if parsed.label == "armor" and in_another_unit(parsed, Kind.ARMOR, game):
        return None  # as for `hide 20% armor` in a game whose armor is in points
    if parsed.typed_mark:  # it is marked `heals` or `harms`
        return Kind.SUPPLY if _is_surely_a_supply(parsed, line, on_sheet) else None
    if not on_sheet and not parsed.quoted:  # a new name, which may not be what it seems
        if not line.kind_by_heading and is_a_multiplier(parsed, game):
            return None  # `Speed x3` is not three of a supply
        if game.DEFAULT_WEAPON_DICE and is_a_bare_weapon(parsed, line):
            # Giving a bare `sword` the game's default dice is a guess, except under `Weapons:`.
            is_under_weapons = line.kind_by_current_heading is Kind.WEAPON
            return Kind.WEAPON if is_under_weapons and words.is_a_weapon(parsed.name) else None
    return (
        game.kind_by_the_rules(parsed, line.heading)
        or _by_its_words(parsed)
        or _by_its_place(parsed, line, game, on_sheet)
    )


def _by_its_place(
    parsed: ParsedEntry, line: Line, game: Reader, on_sheet: Sequence[Kind]
) -> Kind | None:
    """Returns the entry's kind by a trusted heading, or else by the sheet, or else by its name.

    `on_sheet` holds the kinds of the sheet's entries that have this name already.
    """
    by_heading = _by_its_heading(parsed, line)
    if by_heading and _has_a_value_for(parsed, by_heading):
        is_trusted = by_heading in on_sheet or _heading_is_credible(parsed, by_heading, line, game)
        if is_trusted:
            return by_heading
    names_a_weapon_or_armor = on_sheet and set(on_sheet) <= {Kind.WEAPON, Kind.ARMOR}
    if names_a_weapon_or_armor and not parsed.has_value:
        # A supply has no dice or armor to overwrite with, so a bare `sword` leaves the sheet's
        # `sword d8` as it is.
        return Kind.SUPPLY
    if on_sheet:
        return _by_the_sheet(parsed, game, on_sheet, by_heading)
    if line.heading in (None, Heading.GEAR, Heading.RATINGS):
        return _by_its_name(parsed, game)
    return None


def _by_the_sheet(
    parsed: ParsedEntry, game: Reader, on_sheet: Sequence[Kind], by_heading: Kind | None
) -> Kind | None:
    """Returns the kind that the name already has on the sheet, if just one takes this value.

    `by_heading` is the kind that the heading gives. If that or the typed unit disagrees with the
    sheet, the result is None.
    """
    fitting = [kind for kind in on_sheet if _has_a_value_for(parsed, kind)]
    if len(fitting) != 1:
        return None
    kind = fitting[0]
    has_another_unit = parsed.unit and parsed.number and in_another_unit(parsed, kind, game)
    has_another_heading = by_heading not in (None, kind)
    return None if has_another_unit or has_another_heading else kind


def _by_its_heading(parsed: ParsedEntry, line: Line) -> Kind | None:
    """Returns the kind that the line's heading gives it, or None if that leaves it open."""
    if line.kind_by_heading:  # a heading for one kind of gear, such as `Weapons:`
        return line.kind_by_heading
    if line.heading is Heading.GEAR:  # `rope` is a supply, but `shield 2` could be any gear
        return None if parsed.has_value else Kind.SUPPLY
    return KIND_BY_HEADING[line.heading] if line.heading else None


def _is_surely_a_supply(parsed: ParsedEntry, line: Line, on_sheet: Sequence[Kind]) -> bool:
    """Returns whether an entry such as `potion 2d4 heals` is a supply, and no Power or weapon.

    `on_sheet` holds the kinds of the sheet's entries that have this name already.
    """
    if line.heading is Heading.POWERS:
        return False
    if parsed.quantity or parsed.quoted:  # it is counted, or was quoted by an export
        return True
    is_under_gear = line.heading is Heading.GEAR and not line.list_may_have_ended
    is_carried = is_under_gear and not words.is_a_weapon(parsed.name)
    is_a_supply = is_carried or Kind.SUPPLY in on_sheet or words.is_a_supply(parsed.name)
    return is_a_supply and bool(parsed.dice)


def in_another_unit(parsed: ParsedEntry, kind: Kind, game: Reader) -> bool:
    """Returns whether the unit is wrong for that kind, as `%` is for armor that is in points."""
    # `number_suits` would reject a number that is too large as well, so it is given a small one.
    return not game.number_suits(parsed._replace(number="1"), kind)


def _by_its_words(parsed: ParsedEntry) -> Kind | None:
    """Returns the kind that a word in the entry states, such as `soak`, `hit` or `x20`."""
    if parsed.power.grade:  # it looks like a Power, but is sure to be one only if so labelled
        return Kind.POWER if parsed.label == "power" else None
    is_spare_armor = parsed.spare and parsed.number  # as in `leather 4 spare`
    if parsed.label in ("armor", "soak") or is_spare_armor:
        return Kind.ARMOR
    # An export quotes an unusual weapon's name and labels its dice: `"Old Faithful" d6 damage`.
    is_exported_weapon = parsed.quoted and parsed.label == "damage"
    if parsed.dice and (parsed.has_weapon_facts or is_exported_weapon):
        return Kind.WEAPON
    if parsed.is_only_dice and words.is_a_coin(parsed.name):  # as in `gold 3d6`
        return Kind.SUPPLY
    has_only_a_quantity = parsed.quantity and not (parsed.dice or parsed.number)
    return Kind.SUPPLY if has_only_a_quantity else None


def _has_a_value_for(parsed: ParsedEntry, kind: Kind) -> bool:
    """Returns whether the entry has the sort of value that the kind takes."""
    if kind is Kind.WEAPON:  # any number must be a chance to hit, as in `sword d8 55%`
        return bool(parsed.dice) and (not parsed.number or parsed.unit == "%")
    if kind is Kind.POWER:
        return bool(parsed.power.grade)
    if kind is Kind.SUPPLY:
        return not (parsed.dice or parsed.unit or parsed.power.grade)
    # Any other kind takes a number, but not a count as in `12 arrows`.
    return bool(parsed.number and not (parsed.dice or parsed.number_came_first))


def _heading_is_credible(parsed: ParsedEntry, kind: Kind, line: Line, game: Reader) -> bool:
    """Returns whether to trust the kind that the heading gives, judging by the entry's looks."""
    if kind is Kind.RATING and kind not in game.KINDS:  # in this game, users cannot add ratings
        return False
    if line.list_may_have_ended:
        # The heading's list seems to have ended, so trust it only where a mistake does no harm.
        changes_a_fight = kind in (Kind.WEAPON, Kind.ARMOR)
        has_its_own_label = ":" in parsed.text  # as in `Habitat: 3 caves`
        best_guess = next(guesses(parsed, game))
        return best_guess is kind and not (changes_a_fight or has_its_own_label)
    if parsed.quoted:  # an export puts an odd name in quotes
        return True
    return not _looks_like_another_kind(parsed, kind, game)


def _looks_like_another_kind(parsed: ParsedEntry, kind: Kind, game: Reader) -> bool:
    """Returns whether the entry seems out of place as a `kind`, like `helmet` under `Weapons:`."""
    name = parsed.name
    if kind is Kind.WEAPON:
        return words.sounds_like_a_remark(name) or words.is_armor(name)
    if kind is Kind.SUPPLY:  # the 2 of `shield 2` is no quantity
        return bool(parsed.number) and (words.is_armor(name) or words.is_a_weapon(name))
    if kind is Kind.ARMOR:
        return words.sounds_counted(name) or not game.number_suits(parsed, kind)
    # From here on, `kind` is not gear: it is a rating, an Ability, a Power or a note.
    if words.is_armor(name) or words.is_a_supply(name):
        return True
    # A typo for a name in the rules, as `Helth` is for `Health`.
    if near_miss(name, game.OFFICIAL_NAMES):
        return True
    if kind is Kind.RATING:
        return bool(parsed.unit)  # the `%` of `Stealth 40%` suggests an Ability
    # `shield 2` is armor, but `shield 40%` may be a skill with it.
    return words.sounds_like_armor(name) and not game.number_suits(parsed, Kind.ABILITY)


def _by_its_name(parsed: ParsedEntry, game: Reader) -> Kind | None:
    """Returns the kind of a name that can mean only one thing, such as `long sword`."""
    if words.is_a_phrase(parsed.name):
        return None
    if words.is_a_weapon(parsed.name) and _has_a_value_for(parsed, Kind.WEAPON):
        return Kind.WEAPON
    if (
        words.is_armor(parsed.name)
        and _has_a_value_for(parsed, Kind.ARMOR)
        and game.number_suits(parsed, Kind.ARMOR)
    ):
        return Kind.ARMOR
    if words.is_a_supply(parsed.name) and _has_a_value_for(parsed, Kind.SUPPLY):
        return Kind.SUPPLY
    return None
