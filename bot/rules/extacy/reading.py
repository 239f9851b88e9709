"""What the entries of an Extacy sheet mean."""

from bot.rules.dice.difficulties import ACTION_DIE, SKILL_DIE
from bot.rules.extacy.combat import MAX_SOAK
from bot.rules.outcomes import MAX_SCORE
from bot.rules.reading import meanings
from bot.rules.reading.shapes import Shape
from bot.rules.reading.stat_block import Kind, Line
from bot.rules.refusal import Refusal
from bot.rules.sheets.entries import Ability, Entry, Heading, Rating
from bot.rules.text.names import fold, titled

STATS = ("Strength", "Dexterity", "Constitution")
PERCENTS = ("Hit", "Evade")
RATINGS: tuple[str, ...] = ("HP", *PERCENTS, *STATS)
ABILITIES: tuple[str, ...] = ()
POWER_ABILITIES: tuple[str, ...] = ()
DETAILS: tuple[str, ...] = ()
KINDS: tuple[Kind, ...] = (Kind.RATING, Kind.ABILITY, Kind.WEAPON, Kind.ARMOR, Kind.SUPPLY)
KNOWN = {
    **{fold(name): name for name in (*RATINGS, "Soak")},
    **{fold(name)[:3]: name for name in STATS},
    **dict.fromkeys(["health", "hit points", "hitpoints", "health points", "max hp"], "HP"),
    **dict.fromkeys(["to hit", "hit chance"], "Hit"),
    **dict.fromkeys(["armor", "armour"], "Soak"),
    "evasion": "Evade",
}


def whole_line(line: Line) -> Entry | Shape | None:
    return None


def named_kind(shape: Shape, line: Line) -> Kind | None:
    name = fold(shape.name)
    known, percent = KNOWN.get(name), shape.unit == "%"
    if name == "damage" and shape.dice:
        return Kind.WEAPON
    if not shape.number or shape.dice or shape.means == "harm":
        return None
    if known == "Soak" or name == "studded leather":  # `armor 2` is points, from another game
        return Kind.ARMOR if percent or (name == "soak" and not shape.unit) else None
    if known in STATS:  # Con may be Constitution, or a swindler's skill
        in_skills = line.heading is Heading.ABILITIES
        return (
            Kind.ABILITY if in_skills and percent else None if percent or in_skills else Kind.RATING
        )
    return Kind.RATING if known and not (shape.means or (percent and known == "HP")) else None


def fits(shape: Shape, kind: Kind) -> bool:
    if kind is Kind.RATING:
        return not shape.unit and shape.value <= ACTION_DIE
    if kind is Kind.ABILITY:
        return shape.unit == "%" or (not shape.unit and ACTION_DIE < shape.value <= SKILL_DIE)
    return shape.unit == "%" if kind is Kind.ARMOR else True


def entry(shape: Shape, kind: Kind) -> Entry:
    known = KNOWN.get(fold(shape.name))
    if kind is Kind.POWER:
        raise Refusal("Extacy has no Powers.")
    if kind is Kind.ABILITY:
        return Ability(name=titled(shape.name), score=shape.whole(0, MAX_SCORE))
    if kind is not Kind.RATING:
        soak = known == "Soak" and kind is Kind.ARMOR and not shape.quoted
        return meanings.gear(shape._replace(name="Soak") if soak else shape, kind, MAX_SOAK)
    if known == "HP":
        return meanings.pool(known, shape)
    name = known if known and known in RATINGS else titled(shape.name)
    return Rating(name=name, value=shape.whole(0, MAX_SCORE), percent=name in PERCENTS)
