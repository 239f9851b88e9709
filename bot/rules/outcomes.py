"""The results of checks and attacks. Both games use these types."""

import re
from enum import StrEnum
from typing import Literal, NamedTuple, TypeAlias

from bot.rules.damage import Damage, Rolled
from bot.rules.refusal import Refusal, require_within
from bot.rules.text.normalize import normalized
from bot.rules.text.wording import quote
from bot.rules.value import Value

MAX_SCORE = 999

Does: TypeAlias = Literal["harms", "harms pierces", "heals"]
"""The mark that says what a Power's or a thing's dice do. Armor does not stop one that pierces."""


class Score(NamedTuple):
    """A number that a check must roll under."""

    name: str
    value: int
    sides: int = 100
    notation: str = ""  # how the game writes the value after the die, as in `d25 (15)`
    hidden: bool = False  # whether the value has been taken away, so that players can be shown it


class Modifier(NamedTuple):
    """An adjustment to a check's target. A positive amount always helps."""

    amount: int = 0
    name: str = ""  # the difficulty's name, if one was given
    effects: tuple[tuple[str, int], ...] = ()  # each named share of `amount`, such as an effect's
    weapon: int = 0  # the share of the weapon's bonus, which for an NPC is secret

    @property
    def typed_amount(self) -> int:
        """Returns the part that the user typed: the amount less the effects' and the weapon's."""
        return self.amount - sum(share for _name, share in self.effects) - self.weapon

    def plus(self, name: str, amount: int) -> "Modifier":
        """Adds `amount`, and lists it under `name` among the `effects` that make up the total."""
        return self._replace(amount=self.amount + amount, effects=(*self.effects, (name, amount)))


def read_modifier(typed: str | None, option: str = "mod") -> Modifier:
    """Parses a modifier such as `+10` or `-5%`. A refusal names the command's `option`."""
    if typed is None:
        return Modifier()
    number = re.fullmatch(r"\s*([-+]?)\s*([0-9]{1,9})\s*%?\s*", normalized(typed))
    if not number:
        raise Refusal(f"Here `{option}` takes a number, such as `+10` or `-5`, not {quote(typed)}.")
    sign, digits = number.groups()
    return Modifier(require_within("A modifier", int(sign + digits), -MAX_SCORE, MAX_SCORE))


def bare_score(typed: str) -> int | None:
    """Returns the number in text such as `15`, `(15)` or `30%`, or None for anything else."""
    number = re.fullmatch(r"[\s(]*([0-9]{1,9})[\s%)]*", normalized(typed))
    return require_within("A score", int(number[1]), 0, MAX_SCORE) if number else None


class Special(StrEnum):
    """A natural roll that settles a check, whatever its target."""

    PERFECT = "perfect"
    ALWAYS_FAILS = "always fails"
    IMPALED = "impaled"


class Blow(StrEnum):
    """The result of an attack roll, in either game. The log stores these values."""

    PERFECT = "perfect"
    IGNORES_ARMOR = "ignores armor"
    CRITICAL = "critical"
    DOUBLE = "double"
    AUTOMATIC = "automatic"
    HIT = "hit"
    MISS = "miss"
    FUMBLE = "fumble"
    SELF_HIT = "self-hit"


class Check(NamedTuple):
    score: Score
    modifier: Modifier
    natural: int
    success: bool
    special: Special | None = None
    switch_in_force: str = ""  # a switch that was in force
    decided_by_switch: bool = False  # whether it changed this result

    @property
    def target(self) -> int:
        """Returns the highest roll that succeeds."""
        return self.score.value + self.modifier.amount


class Hit(Value):
    """A hit whose damage has not been rolled or applied yet."""

    damage: Damage
    perfect: bool = False
    half_dice: bool = False
    doubled: bool = False
    ignores_armor: bool = False
    evadable: bool = False
    automatic: bool = False
    extra: int = 0  # from an evade of 100 that has been rolled already
    effects: tuple[str, ...] = ()  # the names of the effects that changed its damage


class Attack(NamedTuple):
    weapon: str
    check: Check
    blow: Blow
    hit: Hit | None = None
    self_hit: Hit | None = None
    weapon_lost_for_rounds: int = 0  # rounds, after a fumble
    used_fallback_score: bool = False  # whether a fallback score was used, such as Precision


class Evasion(NamedTuple):
    """The result of a target's chance to evade. `check` is None if it was not rolled."""

    check: Check | None = None
    extra_damage: int = 0
    denied_by: str = ""  # the switch that took the chance away

    @property
    def evaded(self) -> bool:
        return self.check is not None and self.check.success


class Wound(NamedTuple):
    """The steps from rolled damage to the damage taken after armor."""

    rolled: int
    armor: int | None  # None if it is hidden
    most_stopped: int = 0  # how much damage the armor can stop, which may be more than is dealt
    multiplier: int = 1
    extra: int = 0  # added after multiplying

    @property
    def dealt(self) -> int:
        return self.rolled * self.multiplier + self.extra

    @property
    def taken(self) -> int:
        return max(self.dealt - self.most_stopped, 0)


class Landing(NamedTuple):
    """The result of applying a hit. `damage` is None if it was evaded."""

    evasion: Evasion
    damage: tuple[Rolled, Wound] | None
    damage_effects: tuple[str, ...] = ()  # the effects that changed the damage
    armor_effects: tuple[str, ...] = ()  # the effects that changed the armor

    @property
    def taken(self) -> int:
        if not self.damage:
            return 0
        _dice, wound = self.damage
        return wound.taken
