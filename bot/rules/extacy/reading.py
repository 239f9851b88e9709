"""What the entries of an Extacy sheet mean."""

from bot.rules.dice.difficulties import ACTION_DIE, SKILL_DIE
from bot.rules.extacy.combat import MAX_SOAK
from bot.rules.outcomes import MAX_SCORE
from bot.rules.reading import building
from bot.rules.reading.parsed import ParsedEntry
from bot.rules.reading.stat_block import Kind, Line
from bot.rules.refusal import Refusal
from bot.rules.sheets.entries import Ability, Entry, Heading, Rating
from bot.rules.text.dice import has_a_die
from bot.rules.text.names import fold, titled

STATS = ("Strength", "Dexterity", "Constitution")
PERCENTS = ("Hit", "Evade")
RATINGS: tuple[str, ...] = ("HP", *PERCENTS, *STATS)
ABILITIES: tuple[str, ...] = ()
POWER_ABILITIES: tuple[str, ...] = ()
DETAILS: tuple[str, ...] = ()
DEFAULT_WEAPON_DICE = ""
KINDS: tuple[Kind, ...] = (Kind.RATING, Kind.ABILITY, Kind.WEAPON, Kind.ARMOR, Kind.SUPPLY)
OFFICIAL_NAMES = {
    **{fold(name): name for name in (*RATINGS, "Soak")},
    **{fold(name)[:3]: name for name in STATS},
    **dict.fromkeys(["health", "hit points", "hitpoints", "health points", "max hp"], "HP"),
    **dict.fromkeys(["to hit", "hit chance"], "Hit"),
    **dict.fromkeys(["armor", "armour"], "Soak"),
    "evasion": "Evade",
}


def read_own_syntax(line: Line) -> Entry | ParsedEntry | None:
    """Returns None, since Extacy has no entry with a syntax of its own."""
    return None


def kind_by_the_rules(parsed: ParsedEntry, under: Heading | None = None) -> Kind | None:
    """Returns the kind that an entry's name implies, as RATING for `dex 15`, or None if unsure.

    `under` is the heading that it was written under.
    """
    name = fold(parsed.name)
    proper_name = OFFICIAL_NAMES.get(name)  # `dex` gives `Dexterity`
    is_under_skills = under is Heading.ABILITIES
    if name == "damage" and parsed.dice:
        return Kind.WEAPON
    if proper_name in RATINGS and not is_under_skills and _is_rolled(proper_name, parsed):
        return Kind.RATING
    is_labelled_as_damage = parsed.label == "damage"  # as in `hit 5 dmg`
    if not parsed.number or parsed.dice or is_labelled_as_damage:
        return None
    return _kind_with_a_number(name, parsed, is_under_skills)


def _kind_with_a_number(name: str, parsed: ParsedEntry, is_under_skills: bool) -> Kind | None:
    """Returns the kind of an entry such as `soak 20%` or `str 14`, or None if it is in doubt."""
    proper_name = OFFICIAL_NAMES.get(name)
    is_a_percentage = parsed.unit == "%"
    if proper_name == "Soak":
        # Only `soak` may go without its `%`, since `armor 2` is points, from another game.
        is_bare_soak = name == "soak" and not parsed.unit
        return Kind.ARMOR if is_a_percentage or is_bare_soak else None
    if proper_name in STATS:
        if is_under_skills and is_a_percentage:  # `con 40%` is a swindler's skill
            return Kind.ABILITY
        return None if is_under_skills or is_a_percentage else Kind.RATING
    if proper_name == "HP" and is_a_percentage:
        return None
    if parsed.label:  # a word after the number suggests another kind, as in `hp 12 armor`
        return None
    return Kind.RATING if proper_name else None


def _is_rolled(name: str | None, parsed: ParsedEntry) -> bool:
    """Returns whether a stat is given as dice or a range, as in `HP 2d6` or `Hit 40-60%`."""
    if name in PERCENTS:  # only a range will do, since `Hit 2d6` may be damage
        # The parser counts a range such as `40-60` as dice, though it has no die such as `d6`.
        without_percent_sign = parsed._replace(unit="")
        return without_percent_sign.is_only_dice and not has_a_die(parsed.dice)
    return parsed.is_only_dice


def number_suits(parsed: ParsedEntry, kind: Kind) -> bool:
    """Returns whether the number's size and unit are usual for that kind.

    A stat is rolled on a d25 (`ACTION_DIE`), and a skill on a d100 (`SKILL_DIE`).
    """
    if kind is Kind.RATING:
        return not parsed.unit and parsed.leading_integer <= ACTION_DIE
    if kind is Kind.ABILITY:
        return parsed.unit == "%" or (
            not parsed.unit and ACTION_DIE < parsed.leading_integer <= SKILL_DIE
        )
    if kind is Kind.ARMOR:
        return parsed.unit == "%"
    return True


def entry(parsed: ParsedEntry, kind: Kind) -> Entry:
    """Builds an entry of that kind, or refuses one that Extacy cannot have."""
    proper_name = OFFICIAL_NAMES.get(fold(parsed.name))
    if kind is Kind.POWER:
        raise Refusal("Extacy has no Powers.")
    if kind is Kind.ABILITY:
        return Ability(name=titled(parsed.name), score=parsed.integer_within(0, MAX_SCORE))
    if kind in (Kind.WEAPON, Kind.ARMOR, Kind.SUPPLY):
        # `armor 20%` is saved as `Soak 20%`, but a name in quotes is kept as it was typed.
        if proper_name == "Soak" and kind is Kind.ARMOR and not parsed.quoted:
            parsed = parsed._replace(name="Soak")
        return building.gear(parsed, kind, MAX_SOAK)
    name = proper_name if proper_name in RATINGS else titled(parsed.name)
    if _is_rolled(name, parsed):
        rolled = building.rolled_rating(name, parsed, is_health=name == "HP")
        return rolled.but(percent=name in PERCENTS)
    if name == "HP":
        return building.pool(name, parsed, is_health=True)
    return Rating(name=name, value=parsed.integer_within(0, MAX_SCORE), percent=name in PERCENTS)
