"""Builds a sheet's entries from a parsed entry, once its kind is settled."""

from bot.rules.damage import read_damage
from bot.rules.outcomes import MAX_SCORE
from bot.rules.reading.meanings import Reader
from bot.rules.reading.parsing import ParsedEntry, does_of
from bot.rules.reading.stat_block import Kind
from bot.rules.refusal import Refusal
from bot.rules.sheets.entries import MAX_QUANTITY, Entry, Gear, Notes, Rating
from bot.rules.sheets.pool import MAX_POOL
from bot.rules.sheets.unrolled import HEALTH_DICE, middle_of
from bot.rules.text.dice import has_dice
from bot.rules.text.names import fold, tidy

_LEAST_HIT = 20  # a bare number beside a weapon's dice is no chance to hit if it is under this


def entries_of(parsed: ParsedEntry, kind: Kind, game: Reader) -> tuple[Entry, ...]:
    """Returns the entry as that kind, plus a note of its whole text if any is left unread."""
    if kind is Kind.NOTE:
        return (Notes(text=parsed.text),)
    if parsed.does and kind is Kind.SUPPLY and (parsed.dice or parsed.number):
        return _thing_to_use(parsed)
    if kind is Kind.WEAPON and parsed.dice and not parsed.unit and 0 < parsed.value < _LEAST_HIT:
        parsed = parsed._replace(number="", leftover=parsed.text)  # as in `claws (2) 1-8`
    if kind is Kind.SUPPLY and parsed.is_only_dice:
        parsed = parsed._replace(quantity=parsed.dice, dice="")
    entries: list[Entry] = [game.entry(parsed._replace(name=tidy(parsed.name)), kind)]
    if parsed.weapon.rounds and kind is Kind.WEAPON:
        entries.append(
            Gear(
                name=parsed.weapon.uses,
                quantity=parsed.whole(0, MAX_QUANTITY, parsed.weapon.rounds),
            )
        )
    if parsed.leftover or parsed.does or _has_unused_facts(parsed, kind):
        entries.append(Notes(text=parsed.text))
    return tuple(entries)


def _has_unused_facts(parsed: ParsedEntry, kind: Kind) -> bool:
    """Returns whether the entry gives something that this kind has no place for."""
    gear_facts = parsed.quantity or parsed.has_weapon_facts
    if kind is Kind.POWER:
        return bool(gear_facts or (parsed.number and parsed.value != parsed.power.grade))
    if parsed.power.grade:
        return True
    if kind is Kind.WEAPON:
        return bool(parsed.unit and not parsed.number)
    if kind is Kind.ARMOR:
        return bool(parsed.weapon.rounds)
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
    dice, hit = parsed.dice, parsed.weapon.hit
    if kind is Kind.ARMOR:
        item = item.but(armor=parsed.whole(0, most_armor), spare=bool(parsed.spare))
    elif parsed.number and (dice or parsed.unit == "%"):
        hit = hit or parsed.number
        dice = dice or usual_dice
    else:
        dice = dice or parsed.number or usual_dice
    if kind is Kind.WEAPON and not dice:
        raise Refusal("A weapon needs its dice, as in `Pistol 2d4`.")
    bonus = parsed.weapon.hit_bonus.lstrip("+")
    return item.but(
        dice=str(read_damage(dice)) if dice else None,
        hit_bonus=parsed.whole(-MAX_SCORE, MAX_SCORE, bonus) if bonus else None,
        uses_each=parsed.whole(1, MAX_SCORE, parsed.weapon.uses_each)
        if parsed.weapon.uses_each
        else None,
        hit=parsed.whole(0, MAX_SCORE, hit) if hit else None,
        uses=tidy(parsed.weapon.uses) if parsed.weapon.uses else None,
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
