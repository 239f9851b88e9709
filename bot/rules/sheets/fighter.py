"""A sheet in play: its checks, its weapons, and the hits that it takes."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import ClassVar, Self

from bot.rules.damage import Damage, Rolled, looks_like_damage, read_damage
from bot.rules.dice.notation import Roll
from bot.rules.dice.record import labelled_roller
from bot.rules.outcomes import (
    Attack,
    Check,
    Evasion,
    Hit,
    Landing,
    Modifier,
    Score,
    Wound,
    read_modifier,
)
from bot.rules.refusal import Refusal
from bot.rules.sheets.arms import Absent
from bot.rules.sheets.effects import ATTACKS, INCOMING, Effect, boosted
from bot.rules.sheets.entries import (
    ROUTINE_NAME,
    Gear,
    named_among,
)
from bot.rules.sheets.inventory import Inventory, told_apart
from bot.rules.sheets.pool import Pool
from bot.rules.sheets.unrolled import Unrolled
from bot.rules.sheets.words import Words
from bot.rules.switches import Switches
from bot.rules.text.lists import parts_of, whole_list_in_any_question, with_counts_written_out
from bot.rules.text.names import fold, hint, pick
from bot.rules.text.wording import quote
from bot.rules.value import Value


class Fighter(Value):
    words: ClassVar[Words]

    game: str
    health: Pool | None = None
    gear: tuple[Gear, ...] = ()
    routine: tuple[str, ...] = ()  # it skips a weapon that is absent
    absent: tuple[Absent, ...] = ()
    lost: tuple[str, ...] = ()  # weapons fumbled outside a fight, where no rounds pass
    notes: str = ""
    effects: tuple[Effect, ...] = ()
    unrolled: tuple[Unrolled, ...] = ()
    dead: bool = False  # only a GM says so, whatever the health

    @classmethod
    def blank(cls) -> Self:
        return cls.model_validate({})

    # Checks

    @abstractmethod
    def score_names(self) -> list[str]: ...

    @abstractmethod
    def score(self, typed: str) -> Score:
        """Returns the score of that name, or a bare number as this game would roll it."""

    def read_modifier(self, typed: str | None, score: Score) -> Modifier:
        """Parses a typed number. A game may override this, to take words that depend on `score`."""
        return read_modifier(typed)

    def modifier_for(
        self,
        score: Score,
        typed: Modifier,
        weapon: Gear | None = None,
        target: "Fighter | None" = None,
    ) -> Modifier:
        """Adds the sheet's modifiers to the one that the user `typed`. A `weapon` means an attack.

        Give the `target` of an attack or of a Power that harms, since its cover counts.
        """
        weapon_bonus = weapon.hit_bonus if weapon and weapon.hit_bonus else 0
        target_effects = target.effects if target else ()
        if not (self.effects or weapon_bonus or target_effects):
            return typed

        effects = self._effects_on(score, is_an_attack=weapon is not None)
        # Cover is an effect on the target that changes `INCOMING` attacks.
        effects += [effect for effect in target_effects if effect.on == INCOMING and effect.mod]
        total = typed.amount + weapon_bonus + sum(effect.mod for effect in effects)
        shares = [(effect.name, effect.mod) for effect in effects]
        return Modifier(total, typed.name, effects=(*typed.effects, *shares), weapon=weapon_bonus)

    def _effects_on(self, score: Score, *, is_an_attack: bool) -> list[Effect]:
        """Returns the sheet's own effects that modify a roll against that score."""
        name = fold(score.name)
        names = {name, name.rsplit(" x", 1)[0]}  # an effect on `speed` also modifies `speed x3`
        if is_an_attack:  # an effect may be on `attacks`, or on the game's attack score
            names |= {ATTACKS, fold(self.words.attack)}
        return [effect for effect in self.effects if effect.modifies_roll_of(names)]

    @property
    def cover(self) -> int:
        """Returns what its effects add to the roll of whoever attacks it."""
        return sum(effect.mod for effect in self.effects if effect.on == INCOMING)

    @abstractmethod
    def roll_check(
        self, score: Score, modifier: Modifier, roll: Roll, switches: Switches
    ) -> Check: ...

    def check(
        self,
        score: Score,
        typed: Modifier,
        roll: Roll,
        switches: Switches,
        target: "Fighter | None" = None,
    ) -> Check:
        """Rolls a check. `typed` is the user's modifier, to which effects and cover are added."""
        modifier = self.modifier_for(score, typed, target=target)
        return self.roll_check(score, modifier, roll, switches)

    @property
    def aeps(self) -> Pool | None:
        """Returns the casting energy, in a game that has any."""
        return None

    def plus_aeps(self, change: int) -> Self:
        """Returns the sheet with its casting energy changed, in a game that has any."""
        return self

    # Gear

    @property
    def weapons(self) -> list[Gear]:
        return [item for item in self.gear if item.is_weapon]

    @property
    def things_to_use(self) -> list[Gear]:
        return [item for item in self.gear if item.does and item.count]

    @property
    def inventory(self) -> Inventory:
        """Returns the gear as an `Inventory`, with the names that a new item may not take."""
        # A weapon that was given away gets its old name again if it comes back.
        former_weapons = tuple(gone.weapon for gone in self.absent)
        # With `routine: bite, claw`, a new item called `claw` would become one of the attacks, and
        # one called `routine` would clash with the entry itself.
        reserved_names = frozenset([ROUTINE_NAME, *map(fold, self.routine)])
        return Inventory(told_apart(self.gear), away=former_weapons, reserved=reserved_names)

    def item(self, name: str) -> Gear | None:
        return named_among(self.gear, name)

    def with_item(self, changed: Gear) -> Self:
        return self.but(gear=tuple(changed if i.name == changed.name else i for i in self.gear))

    # Attacking

    @property
    def routine_at_hand(self) -> list[Gear]:
        """Returns the routine's weapons, without any that have left or become things to `/use`."""
        items = map(self.item, self.routine)
        return [item for item in items if item and not item.does]

    @property
    def usual_weapons(self) -> list[Gear]:
        """Returns the routine's weapons, or else the first weapon, if there is one."""
        return self.routine_at_hand or self.weapons[:1]

    def without_absent_weapons(self) -> Self:
        """Returns the sheet with no trace of weapons that have left it, such as by a hand-over."""
        return self.but(routine=tuple(weapon.name for weapon in self.routine_at_hand), absent=())

    def weapon_per_attack(self, typed: str | None) -> list[Gear]:
        """Returns a weapon for each attack: those typed, else the routine, else the first one."""
        if typed is None:
            unarmed = Gear(name="")
            return self.usual_weapons or [unarmed]
        gear_names = {fold(item.name) for item in self.gear}
        # `bite, claw x2` gives `bite`, `claw` and `claw`.
        attacks = with_counts_written_out(parts_of(typed, gear_names), gear_names)
        weapons = [self._weapon(attack, whole_list=attacks) for attack in attacks]
        for weapon in weapons:
            if weapon.does:  # it is marked `harms` or `heals`, as a potion is
                raise Refusal(f"{weapon.name} is not a weapon. Try `/use`.")
        return weapons

    def _weapon(self, typed: str, whole_list: Sequence[str]) -> Gear:
        """Returns the weapon that `typed` names, or a nameless one if `typed` is dice.

        `typed` is one name from `whole_list`, as `sw` is from `bite, sw`. If several items match,
        the user is asked which, and each answer is the whole list, such as `bite, sword`.
        """
        if item := self.item(typed):
            return item
        if looks_like_damage(typed):
            return Gear(name="", dice=str(read_damage(typed)))
        # `typed` may be part of a name. It can match anything but armor that has no dice.
        candidates = {i.name: i for i in self.gear if i.dice or i.armor is None}
        with whole_list_in_any_question(whole_list, typed):
            if name := pick(typed, candidates, option="weapon"):
                return candidates[name]
        advice = hint(typed, [weapon.name for weapon in self.weapons])
        raise Refusal(
            f"There is no {quote(typed)} on the sheet.{advice} You can also give dice: `with:2d6`."
        )

    @abstractmethod
    def damage_of(self, weapon: Gear) -> Damage: ...

    @abstractmethod
    def attack_score(self, weapon: Gear) -> Score: ...

    @abstractmethod
    def roll_attack(
        self,
        weapon: str,
        damage: Damage,
        boosts: tuple[str, ...],
        score: Score,
        modifier: Modifier,
        roll: Roll,
    ) -> Attack:
        """Rolls to hit. `boosts` names the effects that are already added to `damage`."""

    def attack(
        self, weapon: Gear, typed: Modifier, roll: Roll, target: "Fighter | None" = None
    ) -> Attack:
        """Rolls one attack, with this sheet's effects. `typed` is the user's modifier."""
        damage, score = self.damage_of(weapon), self.attack_score(weapon)
        boosts = [effect for effect in self.effects if effect.damage]
        boost_names = tuple(effect.name for effect in boosts)
        modifier = self.modifier_for(score, typed, weapon, target)
        return self.roll_attack(
            weapon.name, boosted(damage, boosts), boost_names, score, modifier, roll
        )

    # Taking a hit

    @property
    def down(self) -> bool:
        return self.dead or (self.health is not None and self.health.current <= 0)

    @property
    def can_act(self) -> bool:
        return not self.down and not any(effect.skip for effect in self.effects)

    @property
    def armor(self) -> int:
        """Returns the total of the armor that is worn, and not `spare`, and of any effects."""
        worn = sum(item.armor for item in self.gear if item.armor and not item.spare)
        return max(worn + sum(effect.armor for effect in self.effects), 0)

    def fails_unrolled(self, score: Score) -> bool:
        """Returns whether a check of `score` fails with no roll, as an evade does when down."""
        return False

    def evade(self, hit: Hit, roll: Roll, switches: Switches) -> Evasion:
        """Returns that there was no evading. A game that allows it overrides this with a roll."""
        return Evasion()

    def roll_damage(self, hit: Hit, roll: Roll) -> Rolled:
        return hit.damage.roll(roll)

    @abstractmethod
    def wound(self, hit: Hit, rolled: int, extra: int) -> Wound:
        """Adds the `extra` damage to what was `rolled`, and works out how much armor stops."""

    def roll_hit_taken(self, hit: Hit, roll: Roll, switches: Switches, who: str = "") -> Landing:
        """Rolls this sheet's evade and the hit's damage. It returns them, and changes no health.

        `who` is the id of this sheet's character, under which the evade's die is recorded.
        """
        evasion = self.evade(hit, labelled_roller(roll, "evade", who), switches)
        if evasion.evaded:
            return Landing(evasion, None)
        rolled = self.roll_damage(hit, labelled_roller(roll, "damage"))
        wound = self.wound(hit, rolled.total, evasion.extra_damage + hit.extra)
        armor_effects = tuple(e.name for e in self.effects if e.armor and not hit.ignores_armor)
        return Landing(evasion, (rolled, wound), hit.effects, armor_effects)

    def may_evade(self, hit: Hit, switches: Switches) -> bool:
        """Returns whether an evade would be rolled against the hit. It tries one on a dummy die."""
        trial = self.evade(hit, roll=lambda sides: 1, switches=switches)
        return trial.check is not None

    @property
    def initiative_bonus(self) -> float:
        return 0
