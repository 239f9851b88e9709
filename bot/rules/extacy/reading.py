"""What the entries of an Extacy sheet mean."""

from bot.rules.dice.difficulties import ACTION_DIE
from bot.rules.entries import Ability, Entry, Heading, Rating
from bot.rules.extacy.combat import MAX_SOAK
from bot.rules.names import fold, titled
from bot.rules.outcomes import MAX_SCORE
from bot.rules.reading import meanings
from bot.rules.reading.meanings import GEAR_KINDS, Doubt, OnSheet
from bot.rules.reading.shapes import Shape
from bot.rules.reading.stat_block import Kind, Line
from bot.rules.refusal import Refusal
from bot.rules.vocabulary import is_bookkeeping, sounds_like_a_weapon, sounds_like_armor
from bot.rules.wording import quote

STATS = ("Strength", "Dexterity", "Constitution")
PERCENTS = ("Hit", "Evade")
RATINGS: tuple[str, ...] = ("HP", *PERCENTS, *STATS)
DETAILS: tuple[str, ...] = ()
KNOWN = {
    **{fold(name): name for name in (*RATINGS, "Soak")},
    **{fold(name)[:3]: name for name in STATS},
    **dict.fromkeys(["health", "hit points", "hitpoints", "health points", "max hp"], "HP"),
    **dict.fromkeys(["to hit", "hit chance"], "Hit"),
    **dict.fromkeys(["armor", "armour"], "Soak"),
    "evasion": "Evade",
}

_OTHER_STATS = {
    *("int", "intelligence", "intellect", "wis", "wisdom", "cha", "charisma", "agi", "agility"),
    *("per", "perception", "end", "endurance", "will", "willpower", "wits", "luck", "stamina"),
}
_ANY = [Kind.RATING, Kind.ABILITY, *GEAR_KINDS, Kind.NOTE]


def is_usual_score(name: str) -> bool:
    return fold(name) in _OTHER_STATS


def whole_line(line: Line) -> Entry | None:
    if line.heading is Heading.POWERS:
        raise Refusal(f"Extacy has no Powers. Put {quote(line.text)} under `gear:` or `notes:`.")
    return None


def kind_of(shape: Shape, heading: Heading | None, on_sheet: OnSheet) -> Kind | Doubt:
    name = fold(shape.name)
    known = KNOWN.get(name)
    if known in STATS and shape.number:
        return _stat_or_skill(shape, heading, on_sheet)
    if known == "Soak" and shape.number and not shape.means:
        return Kind.ARMOR
    if known in RATINGS and (shape.number or shape.dice) and not shape.means:
        return Kind.RATING
    if kind := meanings.evident_gear(shape, on_sheet):
        return kind
    if shape.number:
        return _kind_of_number(shape, heading, on_sheet)
    if heading is not Heading.GEAR and (first := name.split()[0]) in KNOWN:
        raise shape.mistake(f"It needs a number in digits, as in `{first} 12`.")
    return meanings.without_a_number(shape, heading, on_sheet)


def _stat_or_skill(shape: Shape, heading: Heading | None, on_sheet: OnSheet) -> Kind | Doubt:
    """Con may be Constitution, or a swindler's skill."""
    if heading is Heading.ABILITIES and shape.unit == "%":
        return Kind.ABILITY
    had = (Heading.RATINGS, fold(KNOWN[fold(shape.name)])) in on_sheet
    fits = shape.number in map(str, range(ACTION_DIE + 1))
    if shape.unit == "%" or (heading is Heading.ABILITIES and (had or not fits)):
        return Doubt([Kind.RATING, Kind.ABILITY])
    return Kind.RATING


def _kind_of_number(shape: Shape, heading: Heading | None, on_sheet: OnSheet) -> Kind | Doubt:
    name, percent = fold(shape.name), shape.unit == "%"
    if shape.dice or shape.hit or shape.quantity:
        return meanings.gear_by_name(shape, heading, on_sheet) or Doubt([*GEAR_KINDS, Kind.NOTE])
    if heading is Heading.ABILITIES:
        return Kind.ABILITY
    had = [key[0] for key in on_sheet if key[1] == name and key[0] is not Heading.NOTES]
    near = meanings.near_miss(name, (*RATINGS, "Soak"), on_sheet)
    if heading is Heading.RATINGS:
        return Doubt(_ANY, near) if percent or near else Kind.RATING
    if heading is None and len(had) > 1:
        return Doubt(_ANY)
    if heading is None and had == [Heading.ABILITIES]:
        return Kind.ABILITY
    if heading is None and (had == [Heading.RATINGS] or (is_usual_score(name) and not had)):
        return Doubt([Kind.RATING, Kind.ABILITY]) if percent else Kind.RATING
    if kind := meanings.gear_by_name(shape, heading, on_sheet):
        return kind
    odd_name = sounds_like_armor(name) or sounds_like_a_weapon(name) or is_bookkeeping(name)
    if percent and not (near or odd_name or had or heading):
        return Kind.ABILITY
    return Doubt(_ANY[1:] if percent else _ANY, near)


def entry(shape: Shape, kind: Kind) -> Entry:
    known = KNOWN.get(fold(shape.name))
    if kind is Kind.ABILITY:
        return Ability(name=titled(shape.name), score=shape.whole(0, MAX_SCORE))
    if kind is not Kind.RATING:
        return meanings.gear(
            shape._replace(name=known) if known == "Soak" else shape, kind, MAX_SOAK
        )
    if known == "HP":
        return meanings.pool(known, shape)
    name = known or titled(shape.name)
    return Rating(name=name, value=shape.whole(0, MAX_SCORE), percent=name in PERCENTS)
