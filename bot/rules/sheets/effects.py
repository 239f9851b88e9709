"""Effects: named changes to a character's rolls, armor, health or turns."""

from collections.abc import Collection, Iterable
from typing import Annotated, Self

from pydantic import Field

from bot.rules.damage import Damage, read_damage
from bot.rules.outcomes import MAX_SCORE
from bot.rules.refusal import Refusal, require_within
from bot.rules.text.names import MAX_NAME, fold, tidy
from bot.rules.text.normalize import normalized
from bot.rules.text.wording import quote
from bot.rules.value import Value

MAX_EFFECTS = 10  # on one character
MAX_EFFECT_LENGTH = 1_000
MAX_EFFECT_DICE = 20
ATTACKS = "attacks"
INCOMING = "incoming"  # attacks on the bearer

Bonus = Annotated[int, Field(ge=-MAX_SCORE, le=MAX_SCORE)]
Name = Annotated[str, Field(max_length=MAX_NAME)]


class Effect(Value):
    name: Name
    mod: Bonus = 0
    on: Name = ""  # the one score that `mod` moves, or `ATTACKS` or `INCOMING`
    damage: str = ""  # signed, as in `+3`
    armor: Bonus = 0
    each: str = ""  # signed, as in `-1d6`
    skip: bool = False
    left: Annotated[int, Field(ge=1, le=MAX_EFFECT_LENGTH)] | None = None  # Counts or rounds
    waits: bool = False  # its bearer had already acted, so the current Count is not counted

    def modifies_roll_of(self, scores: Collection[str]) -> bool:
        """Returns whether the effect's `mod` changes a roll against any of these folded scores.

        `on` names the one score that it changes. If `on` is empty, it changes every roll.
        """
        return bool(self.mod) and (not self.on or fold(self.on) in scores)

    def lasting(self, ticks: int | None) -> Self:
        """Returns the effect with its countdown started afresh. With None, it has no end."""
        return self.but(left=ticks, waits=False)

    @property
    def is_timed(self) -> bool:
        return self.left is not None

    @property
    def has_rolls_left(self) -> bool:
        """Returns whether it is timed and harms or heals each tick, as 3 rounds of poison do."""
        return bool(self.each and self.left)


def effect_named(effects: Iterable[Effect], name: str) -> Effect | None:
    return next((effect for effect in effects if fold(effect.name) == fold(name)), None)


def read_signed(typed: str, option: str) -> str:
    """Returns an effect's amount tidied, as in `-1d6`, or an empty string for zero.

    The sign covers the whole amount, so `-1d6+2` takes away the sum of 1d6 and 2. `option` is the
    command's option that the amount was typed in: `damage` or `each`.
    """
    text = normalized(typed).strip()
    if text.strip("+-") == "0":
        return ""
    if not text.startswith(("+", "-")):
        raise Refusal(f"Give `{option}` a sign, as in {quote('+' + text)} or {quote('-' + text)}.")
    amount = read_damage(text[1:].strip())
    require_within(
        "The number of an effect's dice", sum(t.times for t in amount.terms), 0, MAX_EFFECT_DICE
    )
    if option == "damage" and text[0] == "-" and amount.terms:
        raise Refusal("`damage` can add dice, but takes away only a number, as in `-2`.")
    return f"{text[0]}{amount}"


def checked_effect(effect: Effect) -> Effect:
    """Checks an imported effect against the limits on typed ones, and returns it tidied."""
    damage_bonus = read_signed(effect.damage or "0", option="damage")
    health_each_tick = read_signed(effect.each or "0", option="each")
    return effect.but(name=tidy(effect.name), damage=damage_bonus, each=health_each_tick)


def boosted(damage: Damage, effects: Iterable[Effect]) -> Damage:
    """Returns the damage with each effect's signed `damage`, such as `+1d4` or `-2`, added."""
    for effect in effects:
        sign, extra = effect.damage[0], read_damage(effect.damage[1:])
        # Only the number can be negative, since `read_signed` refuses to take dice away.
        bonus = extra.bonus if sign == "+" else -extra.bonus
        damage = Damage((*damage.terms, *extra.terms), damage.bonus + bonus)
    return damage
