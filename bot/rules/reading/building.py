"""Builds a sheet's entries from a parsed entry, once its kind is settled."""

from bot.rules.damage import read_damage
from bot.rules.outcomes import MAX_SCORE
from bot.rules.reading.meanings import Reader
from bot.rules.reading.parsed import ParsedEntry, does_of
from bot.rules.reading.stat_block import Kind
from bot.rules.refusal import Refusal
from bot.rules.sheets.entries import MAX_QUANTITY, Entry, Gear, Notes, Rating
from bot.rules.sheets.pool import MAX_POOL
from bot.rules.sheets.unrolled import HEALTH_DICE, middle_of
from bot.rules.text.dice import has_a_die_or_range
from bot.rules.text.names import tidy

_LEAST_HIT = 20  # a bare number beside a weapon's dice is no chance to hit if it is under this


def entries_of(parsed: ParsedEntry, kind: Kind, game: Reader) -> tuple[Entry, ...]:
    """Returns the entry as that kind, plus a note of its whole text if any is left unread."""
    if kind is Kind.NOTE:
        return (Notes(text=parsed.text),)
    parsed = parsed._replace(name=tidy(parsed.name))
    if kind is Kind.SUPPLY and parsed.typed_mark and (parsed.dice or parsed.number):
        return _thing_to_use(parsed)  # such as `potion 2d4 heals`
    parsed = _with_values_moved_for(parsed, kind)
    entries: list[Entry] = [game.entry(parsed, kind)]
    if kind is Kind.WEAPON and parsed.weapon.ammunition_count:  # as in `bow d6 (20 arrows)`
        count = parsed.integer_within(0, MAX_QUANTITY, parsed.weapon.ammunition_count)
        entries.append(Gear(name=parsed.weapon.uses, quantity=count))
    if parsed.leftover or parsed.typed_mark or _has_unused_facts(parsed, kind):
        entries.append(Notes(text=parsed.text))
    return tuple(entries)


def _with_values_moved_for(parsed: ParsedEntry, kind: Kind) -> ParsedEntry:
    """Puts each value in the field that it means for this kind: `gold 2d6` gets a quantity."""
    if kind is Kind.SUPPLY and parsed.is_only_dice:  # `gold 2d6`
        return parsed._replace(quantity=parsed.dice, dice="")
    number_is_a_count = parsed.number_came_first and not (parsed.quantity or parsed.unit)
    if kind is Kind.WEAPON and number_is_a_count:  # `2 claws`
        return parsed._replace(quantity=parsed.number, number="")
    too_small_for_a_chance_to_hit = not parsed.unit and 0 < parsed.leading_integer < _LEAST_HIT
    if kind is Kind.WEAPON and parsed.dice and too_small_for_a_chance_to_hit:
        # A weapon has no use for the 2 of `claws (2) 1-8`, so the whole text is kept as a note too.
        return parsed._replace(number="", leftover=parsed.text)
    return parsed


def _has_unused_facts(parsed: ParsedEntry, kind: Kind) -> bool:
    """Returns whether the entry gives something that this kind has no place for."""
    gear_facts = parsed.quantity or parsed.has_weapon_facts
    if kind is Kind.POWER:
        has_another_number = parsed.number and parsed.leading_integer != parsed.power.grade
        return bool(gear_facts or has_another_number)
    if parsed.power.grade:
        return True
    if kind is Kind.WEAPON:
        return bool(parsed.unit and not parsed.number)  # the `%` of `bite 40-60%`
    if kind is Kind.ARMOR:
        return bool(parsed.weapon.ammunition_count)
    if kind is Kind.SUPPLY:
        counted_twice = parsed.number and parsed.quantity
        return bool(parsed.dice or parsed.unit or parsed.has_weapon_facts or counted_twice)
    if kind is Kind.RATING:
        return bool(gear_facts or (parsed.dice and parsed.number))  # it takes one or the other
    return bool(gear_facts or parsed.dice)


def _thing_to_use(parsed: ParsedEntry) -> tuple[Entry, ...]:
    """Returns a supply that harms or heals, plus a note of its whole text if any is left unread.

    Its amount is its dice or, if it has none, its number.
    """
    supply = _gear_with_count(parsed, parsed.quantity)
    amount = read_damage(parsed.dice or parsed.number)
    thing = supply.but(dice=str(amount), does=does_of(parsed.marks))
    has_two_amounts = parsed.dice and parsed.number
    if has_two_amounts or parsed.unit == "%" or parsed.has_weapon_facts or parsed.leftover:
        return thing, Notes(text=parsed.text)
    return (thing,)


def gear(parsed: ParsedEntry, kind: Kind, most_armor: int, usual_dice: str = "") -> Gear:
    """Builds a supply, armor or a weapon. `usual_dice` are the game's, for a weapon with none."""
    if kind is Kind.SUPPLY:
        bare_number = "" if parsed.unit else parsed.number  # `arrows 20` is `arrows x20`
        return _gear_with_count(parsed, parsed.quantity or bare_number)
    if kind is Kind.ARMOR:
        return _armor(parsed, most_armor)
    return _weapon(parsed, usual_dice)


def _armor(parsed: ParsedEntry, most_armor: int) -> Gear:
    item = _gear_with_count(parsed, parsed.quantity)
    item = item.but(armor=parsed.integer_within(0, most_armor), spare=bool(parsed.spare))
    return _with_attack(item, parsed, parsed.dice, parsed.weapon.hit)  # a spiked shield has both


def _weapon(parsed: ParsedEntry, usual_dice: str) -> Gear:
    """Builds a weapon. A number is its chance in `bite 45% 1d8`, but its damage in `bite 3`."""
    item = _gear_with_count(parsed, parsed.quantity)
    dice, hit = parsed.dice, parsed.weapon.hit
    if dice or parsed.unit == "%":  # the number is its chance to hit
        hit = hit or parsed.number
    else:  # the number is its fixed damage
        dice = parsed.number
    dice = dice or usual_dice
    if not dice:
        raise Refusal("A weapon needs its dice, as in `Pistol 2d4`.")
    return _with_attack(item, parsed, dice, hit)


def _with_attack(item: Gear, parsed: ParsedEntry, dice: str, hit: str) -> Gear:
    """Gives the item its `dice`, chance to `hit`, bonus and ammunition. Any may be left out."""
    bonus = parsed.weapon.hit_bonus.lstrip("+")
    ammunition, per_attack = parsed.weapon.uses, parsed.weapon.uses_each
    return item.but(
        dice=str(read_damage(dice)) if dice else None,
        hit_bonus=parsed.integer_within(-MAX_SCORE, MAX_SCORE, typed=bonus) if bonus else None,
        uses_each=parsed.integer_within(1, MAX_SCORE, typed=per_attack) if per_attack else None,
        hit=parsed.integer_within(0, MAX_SCORE, typed=hit) if hit else None,
        uses=tidy(ammunition) if ammunition else None,
    )


def _gear_with_count(parsed: ParsedEntry, count: str) -> Gear:
    """Returns gear with only a name and `count`, which may be empty, a number or dice."""
    dice = _tidy_dice(count)
    if has_a_die_or_range(dice):
        return Gear(name=parsed.name, quantity=middle_of(dice, 0, MAX_QUANTITY), rolled_with=dice)
    return Gear(
        name=parsed.name, quantity=parsed.integer_within(0, MAX_QUANTITY, count) if count else None
    )


def rolled_rating(name: str, parsed: ParsedEntry, *, is_health: bool) -> Rating:
    """Returns a rating given as dice, which has their middle value until they are rolled."""
    dice = _tidy_dice(parsed.dice)
    least, most = HEALTH_DICE if is_health else (0, MAX_SCORE)  # limits on what the dice can give
    value = middle_of(dice, least, most)
    if is_health:  # its dice may give 0 or less, but Health starts at 1 or more
        value = max(value, 1)
    return Rating(name=name, value=value, rolled_with=dice)


def _tidy_dice(typed: str) -> str:
    return typed.lower().replace(" ", "")


def pool(name: str, parsed: ParsedEntry, *, is_health: bool) -> Rating:
    """Reads a rating that is spent and regained, given as `60`, or as `48/60` if 48 are left."""
    typed_current, slash, typed_maximum = parsed.number.rpartition("/")
    least_maximum = 1 if is_health else 0
    maximum = parsed.integer_within(least_maximum, MAX_POOL, typed=typed_maximum)
    if not slash:
        return Rating(name=name, value=maximum)
    least_current = -MAX_POOL if is_health else 0  # only Health can be negative, as in `-3/60`
    current = parsed.integer_within(least_current, maximum, typed=typed_current)
    return Rating(name=name, value=maximum, current=current)
