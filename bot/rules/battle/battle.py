"""`Battle`, the state that a step takes and returns, and `BattleDraft`, its working copy."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

from bot.rules.battle.events import (
    Consent,
    Event,
    HealthChanged,
    HitWaits,
    Irregular,
    Irregularity,
    Landed,
    Spent,
    WaitingHit,
    WeaponBack,
)
from bot.rules.battle.fight import Combatant, Fight
from bot.rules.battle.initiative import Initiative
from bot.rules.damage import Damage
from bot.rules.dice.notation import Roll
from bot.rules.dice.record import labelled_roller
from bot.rules.outcomes import Hit, Landing
from bot.rules.refusal import Refusal
from bot.rules.sheets.entries import Gear
from bot.rules.sheets.pool import Pool
from bot.rules.sheets.sheet import Sheet
from bot.rules.switches import Switches


@dataclass(frozen=True)
class Battle:
    """The state that a step needs. `fight` is None for attacks made outside a fight."""

    fight: Fight | None
    sheets: Mapping[str, Sheet]  # of the combatants, and of anyone else who is involved
    switches: Switches
    initiative: Initiative | None = None
    away: frozenset[str] = frozenset()

    def after(self, fight: Fight | None, sheets: Mapping[str, Sheet]) -> "Battle":
        """Returns a copy with this fight and these sheets."""
        return Battle(fight, sheets, self.switches, self.initiative, self.away)

    @property
    def combatants(self) -> Sequence[Combatant]:
        return self.fight.combatants if self.fight else ()

    @property
    def gm_starts_each_round(self) -> bool:
        """Returns True in a game with no initiative, where no round ends until the GM says so."""
        return self.initiative is None

    @cached_property
    def able(self) -> frozenset[str]:
        """Returns the ids of those who get a turn. Anyone in the middle of a casting does."""
        return frozenset(
            c.id
            for c in self.combatants
            if c.casting or (self.sheets[c.id].can_act and c.id not in self.away)
        )

    @cached_property
    def up(self) -> Sequence[Combatant]:
        """Returns the combatants whose turn it is."""
        return self.fight.up(self.able) if self.fight else []

    def standing(self, *, foes: bool) -> list[str]:
        """Returns the ids of the foes, or else of the party, who are neither down nor away."""
        side = [c.id for c in self.combatants if c.foe == foes]
        return [who for who in side if not self.sheets[who].down and who not in self.away]

    @property
    def foes_are_down(self) -> bool:
        foes = self.fight.foe_ids if self.fight else []
        return bool(foes) and all(self.sheets[foe].down for foe in foes)


Step: TypeAlias = tuple[Battle, Sequence[Event]]


class StillCasting(Refusal):
    def __init__(self, power: str) -> None:
        super().__init__(
            f"The caster is still casting {power}. "
            "To do something else, give it up first with `/fight cancel`."
        )


class BattleDraft:
    """A mutable copy of a `Battle` for one step. `result()` returns the result and its events."""

    def __init__(self, battle: Battle, roll: Roll) -> None:
        self._battle = battle
        self.fight = battle.fight
        self.sheets = battle.sheets
        self.switches = battle.switches
        self.roll = roll
        self.events: list[Event] = []

    @property
    def battle(self) -> Battle:
        """Returns the battle as it is by now. It is rebuilt only after a change."""
        if self.fight is not self._battle.fight or self.sheets is not self._battle.sheets:
            self._battle = self._battle.after(self.fight, self.sheets)
        return self._battle

    def result(self) -> Step:
        return self.battle, self.events

    def combatant(self, who: str) -> Combatant | None:
        return self.fight.get(who) if self.fight else None

    def set_combatant(self, combatant: Combatant) -> None:
        if self.fight:
            self.fight = self.fight.with_combatant(combatant)

    def set_sheet(self, who: str, sheet: Sheet) -> None:
        self.sheets = {**self.sheets, who: sheet}

    def add_health(self, who: str, amount: int) -> Pool | None:
        """Adds to the character's health, and returns the new health. The dead are not healed."""
        sheet = self.sheets[who]
        was = sheet.health
        if not was or not amount or (sheet.dead and amount > 0):
            return was
        now = was.plus(amount)
        if now.current != was.current:
            self.set_sheet(who, sheet.but(health=now))
            self.events.append(HealthChanged(who, was, now))
        return now

    def land(self, who: str, waiting: WaitingHit, *, needs_apply: bool = False) -> Landed:
        """Rolls the evade and damage of a hit on `who`, and takes the damage off their health.

        Every hit comes here, even if it never waited. With `needs_apply`, the dice are rolled, but
        no health is lost until Apply is pressed.
        """
        sheet = self.sheets[who]
        roll_for_this_attack = self.roller_for_attack(waiting.attacker, waiting.number)
        landing = sheet.roll_hit_taken(waiting.hit, roll_for_this_attack, self.switches, who)
        has_health_to_lose = landing.taken and sheet.health
        if needs_apply and has_health_to_lose:
            already_rolled = waiting.but(hit=_with_fixed_damage(waiting.hit, landing))
            self.events.append(HitWaits(who, already_rolled, Consent.APPLY))
            return Landed(who, landing, sheet.health, waiting.attacker, waiting.cause, waits=True)
        health = self.add_health(who, -landing.taken)
        return Landed(who, landing, health, waiting.attacker, waiting.cause)

    def roller_for_attack(self, attacker: str, number: int) -> Roll:
        """Returns the roller for one attack, whose dice are recorded under its `number`."""
        return labelled_roller(self.roll, attacker, "attack", number)

    def recover_weapons(self, who: str, names: Collection[str]) -> None:
        """Takes these weapons off the sheet's `lost` list.

        That list holds the weapons fumbled while the character was in no fight.
        """
        sheet = self.sheets[who]
        back = [name for name in sheet.lost if name in names]
        if back:
            still_lost = tuple(name for name in sheet.lost if name not in back)
            self.set_sheet(who, sheet.but(lost=still_lost))
            self.events += [WeaponBack(who, name) for name in back]

    def spend(self, who: str, supply: Gear, amount: int) -> None:
        left = supply.count - amount
        self.set_sheet(who, self.sheets[who].with_item(supply.but(quantity=left)))
        self.events.append(Spent(who, supply.name, amount, left))

    def take_turn(self, who: str, *, foe: bool = False) -> None:
        """Uses up the character's action, and notes anything irregular about it as an event.

        One who is new to the fight joins it: as a foe with `foe`, or else with the party.
        """
        sheet, fight = self.sheets[who], self.fight
        if sheet.dead:
            raise Refusal("The dead cannot act. Make another character with `/character new`.")
        can_act = sheet.can_act
        if not can_act:
            why = Irregularity.DOWN if sheet.down else Irregularity.SKIPPED
            self.events.append(Irregular(who, why))
        if fight is None:
            return

        combatant = fight.get(who)
        if combatant is None:  # a newcomer is a side of their own, named by their id
            fight = fight.joined_by([Combatant(id=who, side=who, foe=foe)], self.battle.able)
            self.events.append(Irregular(who, Irregularity.JOINS))
        elif combatant.casting:
            raise StillCasting(combatant.casting.power)
        elif who in fight.acted:
            self.events.append(Irregular(who, Irregularity.AGAIN))
        elif can_act and not self._has_the_turn(fight, who):
            self.events.append(Irregular(who, Irregularity.OUT_OF_TURN))
        self.fight = fight.after_action(who)

    def _has_the_turn(self, fight: Fight, who: str) -> bool:
        if fight.any_order:
            return who not in fight.done
        return any(combatant.id == who for combatant in self.battle.up)


def _with_fixed_damage(hit: Hit, landing: Landing) -> Hit:
    """Returns the hit with its dice replaced by what they rolled, so that Apply rolls no more.

    `2d6` that rolled 7 becomes a flat 7. Armor is not taken off until the hit lands.
    """
    assert landing.damage, "an evaded hit does not wait"
    _dice, wound = landing.damage
    return Hit(damage=Damage(terms=(), bonus=wound.dealt), ignores_armor=hit.ignores_armor)
