"""What happens in a step. Characters are named by id."""

from collections.abc import Sequence
from enum import Enum, StrEnum, auto
from typing import NamedTuple, TypeAlias

from bot.rules.battle.fight import Casting
from bot.rules.damage import Rolled
from bot.rules.outcomes import Attack, Check, Hit, Landing
from bot.rules.sheets.effects import Effect
from bot.rules.sheets.entries import Gear
from bot.rules.sheets.pool import Pool
from bot.rules.value import Value


class Consent(Enum):
    """The answer that a hit must wait for before it lands."""

    EVADE = auto()  # the target's choice of whether to evade
    APPLY = auto()


class Irregularity(Enum):
    """A way in which an action breaks the usual rules. It is noted, and never blocks."""

    DOWN = auto()
    JOINS = auto()
    AGAIN = auto()
    OUT_OF_TURN = auto()
    SKIPPED = auto()
    MORE_ATTACKS = auto()


class Stop(StrEnum):
    INTERRUPTED = "interrupted"
    CANCELLED = "cancelled"
    CUT_SHORT = "cut short"


class Obstacle(StrEnum):
    """Why something did not land on one of its targets."""

    DOWN = "down"
    DEAD = "dead"
    COVER = "cover"


class WaitingHit(Value):
    hit: Hit
    attacker: str = ""
    cause: str = ""  # the weapon, Power or thing
    number: int = 0  # which of the attacker's attacks it was


class HitWaits(NamedTuple):
    who: str  # its target
    waiting: WaitingHit
    consent: Consent


class Unreached(NamedTuple):
    who: str
    obstacle: Obstacle


class Struck(NamedTuple):
    who: str
    target: str | None
    attack: Attack
    landing: Landing | None = None  # on the target or, after a self-hit, on the attacker
    health: Pool | None = None  # of whoever it landed on, afterwards
    waits: Consent | None = None

    @property
    def taken(self) -> int:
        """Returns the damage that the target took."""
        return self.landing.taken if self.landing and self.attack.hit else 0


class Landed(NamedTuple):
    """A hit with no attack roll in this step. With `waits`, it counts only after an Apply."""

    who: str
    landing: Landing
    health: Pool | None
    attacker: str = ""
    cause: str = ""  # the Power or thing that dealt it
    waits: bool = False


class Healed(NamedTuple):
    """Healing from a Power or a thing."""

    who: str
    amount: int
    health: Pool | None
    cause: str


Result: TypeAlias = Landed | Healed | Unreached
"""What the dice of a Power or a thing came to for one target."""


class HealthChanged(NamedTuple):
    who: str
    was: Pool
    now: Pool

    @property
    def fell(self) -> bool:
        """Returns whether this change took the character down, to 0 health or less."""
        return self.now.current <= 0 < self.was.current

    @property
    def rose(self) -> bool:
        """Returns whether this change brought a character who was down back above 0 health."""
        return self.was.current <= 0 < self.now.current


class Irregular(NamedTuple):
    who: str
    irregularity: Irregularity


class HeldBack(NamedTuple):
    """An attacker had no target left, and so keeps their turn."""

    who: str


class Unarmed(NamedTuple):
    who: str
    weapon: str
    lost: bool  # or else it is out of ammunition
    until: int | None = None  # the round in which it comes back, if it was lost in this fight

    @property
    def is_a_fumble_in_a_fight(self) -> bool:
        return self.until is not None  # only a fight sets a round for a lost weapon to come back in


class Spent(NamedTuple):
    who: str
    supply: str
    amount: int
    left: int


class WeaponBack(NamedTuple):
    who: str
    weapon: str


class CastBegun(NamedTuple):
    who: str
    casting: Casting


class Shaken(NamedTuple):
    who: str
    casting: Casting


class CastChecked(NamedTuple):
    who: str
    casting: Casting
    check: Check
    dice: Rolled | None
    refunded: bool
    results: Sequence[Result] = ()  # empty if the dice are left to the GM
    margin: int | None = None  # as in `MarkedDice`
    needs_a_target: bool = False  # whether it harms, and all its targets have gone meanwhile


class CastStopped(NamedTuple):
    who: str
    casting: Casting
    how: Stop
    refunded: bool


class Used(NamedTuple):
    who: str
    thing: Gear  # as it was before
    dice: Rolled | None
    results: Sequence[Result]
    left: int | None  # None where it is hidden


class Worn(NamedTuple):
    """A piece of armor was put on or taken off."""

    who: str
    piece: str
    on: bool
    armor: int | None  # in all, afterwards; None where it is hidden


class EffectBegun(NamedTuple):
    who: str
    effect: Effect
    replaced: Effect | None = None  # the one of that name that the bearer had
    hidden: bool = False  # whether some of its numbers, or those that it replaces, are left out


class EffectRolled(NamedTuple):
    who: str
    effect: Effect
    rolled: Rolled
    health: Pool | None


class EffectEnded(NamedTuple):
    who: str
    effect: Effect


class Rested(NamedTuple):
    """What a rest gave back. Each is None if that pool was full."""

    who: str
    health: Rolled | None
    aeps: Rolled | None


Event: TypeAlias = (
    Struck
    | HitWaits
    | Unreached
    | Landed
    | Healed
    | HealthChanged
    | Irregular
    | HeldBack
    | Unarmed
    | Spent
    | WeaponBack
    | CastBegun
    | Shaken
    | CastChecked
    | CastStopped
    | Used
    | Worn
    | EffectBegun
    | EffectRolled
    | EffectEnded
    | Rested
)
