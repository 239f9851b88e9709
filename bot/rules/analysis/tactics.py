"""Plays a fight many times over, through the steps that commands use.

Everyone attacks a standing enemy chosen at random. A caster uses a marked Power instead when its
mean for each Count spent is higher, and heals the worst off of those at half health or less.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from statistics import fmean
from typing import NamedTuple, TypeAlias

from bot.rules.battle import attacks, casting, clock, marked_dice
from bot.rules.battle.attacks import Orders, why_unusable
from bot.rules.battle.battle import Battle, Step
from bot.rules.battle.events import CastChecked, Event, HealthChanged, Struck
from bot.rules.battle.fight import Combatant, Fight
from bot.rules.battle.marked_dice import MarkedDice
from bot.rules.damage import Damage, read_damage
from bot.rules.dice.notation import Roll
from bot.rules.lejendary.avatar import Avatar
from bot.rules.lejendary.powers import Power
from bot.rules.outcomes import Modifier, Score
from bot.rules.refusal import Refusal
from bot.rules.sheets.entries import Gear
from bot.rules.sheets.sheet import Sheet

MAX_TICKS = 200  # after which a fight is called undecided

Choose: TypeAlias = Callable[[Sequence[str]], str]
"""A function that picks one of the ids at random."""


RolledCount: TypeAlias = tuple[Damage, Sequence[str]]
"""Dice, and the ids of copies of which only that many come to a fight."""


class Played(NamedTuple):
    battle: Battle  # as it ended
    fell: set[str]  # those who went down at any time
    health: list[int]  # the party's, at the start and after each Count or round
    attacks: int

    @property
    def is_won(self) -> bool:
        return bool(self.battle.standing(foes=False)) and not self.battle.standing(foes=True)

    @property
    def is_undecided(self) -> bool:
        return bool(self.battle.standing(foes=False) and self.battle.standing(foes=True))


def arms_of(sheet: Sheet) -> list[list[Gear]]:
    """Returns the sheet's ways to attack: its usual attack, then each weapon."""
    choices = []
    usual_attack = sheet.arms(typed=None)
    single_weapons = [[weapon] for weapon in sheet.weapons]
    for weapons in (usual_attack, *single_weapons):
        try:
            for weapon in weapons:
                sheet.damage_of(weapon)  # refuses if the weapon's damage is unknown
                sheet.attack_score(weapon)  # refuses if its chance to hit is unknown
        except Refusal:
            continue
        choices.append(weapons)
    return choices


def powers_of(sheet: Sheet) -> list[Power]:
    """Returns the ready Powers that a forecast can use: those with dice that harm or heal."""
    if not isinstance(sheet, Avatar):
        return []
    return [p for p in sheet.ready_powers() if p.does and p.dice and p.ability in sheet.abilities]


class _Progress:
    """How one fight has gone so far. `members` are the ids of those whose health is charted."""

    def __init__(self, battle: Battle, members: Sequence[str]) -> None:
        self._members = members
        self._first_tick = _fight(battle).tick
        self._fell: set[str] = set()
        self._attacks = 0
        self._finished_ticks = 0
        self._health = [self._party_health(battle)]  # at the start, and then after each tick
        self._note_who_stands(battle)

    def note(self, battle: Battle, events: Sequence[Event]) -> None:
        """Takes note of the events that have led to `battle`, and of any ticks that have ended."""
        for event in events:
            if isinstance(event, Struck):
                self._attacks += 1
            elif isinstance(event, HealthChanged) and (event.fell or event.rose):
                self._note_who_stands(battle)
                if battle.sheets[event.who].down:
                    self._fell.add(event.who)
        while self._first_tick + self._finished_ticks < _fight(battle).tick:
            self._finished_ticks += 1
            self._health.append(self._party_health(battle))

    @property
    def is_over(self) -> bool:
        return not self.party or not self.foes or self._finished_ticks >= MAX_TICKS

    def result(self, battle: Battle) -> Played:
        # The unfinished tick counts if anyone has acted in it, or if it is the only one.
        if _fight(battle).acted or not self._finished_ticks:
            self._health.append(self._party_health(battle))
        return Played(battle, self._fell, self._health, self._attacks)

    def _note_who_stands(self, battle: Battle) -> None:
        self.party, self.foes = battle.standing(foes=False), battle.standing(foes=True)

    def _party_health(self, battle: Battle) -> int:
        pools = [battle.sheets[who].health for who in self._members if who in battle.sheets]
        return sum([pool.current for pool in pools if pool is not None and pool.current > 0])


class Tactics:
    """Plays one line-up's fight automatically, as many times as asked."""

    def __init__(
        self, battle: Battle, roll: Roll, choose: Choose, copies_to_roll: Sequence[RolledCount] = ()
    ) -> None:
        self._copies_to_roll = copies_to_roll
        self._start = _with_no_waiting(battle)
        self._roll = roll
        self._choose = choose
        self._arms = {who: arms_of(sheet) for who, sheet in battle.sheets.items()}
        self._casters = {who for who, sheet in battle.sheets.items() if powers_of(sheet)}
        party = (c.id for c in _fight(battle).combatants if not c.foe and c.id not in battle.away)
        self._party = [who for who in party if not battle.sheets[who].dead]

    def play(self) -> Played:
        """Plays one fight until a side is down, or for `MAX_TICKS`."""
        battle = self._line_up()
        progress = _Progress(battle, self._party)
        events: Sequence[Event] = ()
        while True:
            battle, events = self._run_clock(battle, events)
            progress.note(battle, events)
            if progress.is_over:
                return progress.result(battle)
            battle, events = self._next_turn(battle, progress.party, progress.foes)

    def _run_clock(self, battle: Battle, events: Sequence[Event]) -> Step:
        """Runs the clock until someone must act. The step has `events`, then the new events."""
        battle, clock_events = clock.settle(battle, self._roll, events)
        all_events = [*events, *clock_events]
        for event in clock_events:
            if isinstance(event, CastChecked) and event.needs_a_target:
                battle, landing_events = self._aimed_anew(battle, event)
                battle, landing_and_later_events = self._run_clock(battle, landing_events)
                all_events += landing_and_later_events
        return battle, all_events

    def _aimed_anew(self, battle: Battle, cast: CastChecked) -> Step:
        """Aims a Power at another standing enemy, if any, since its target fell during casting."""
        caster, does = _fight(battle).get(cast.who), cast.casting.does
        enemies = battle.standing(foes=not caster.foe) if caster else []
        if not (cast.dice and does and enemies):
            return battle, ()
        dice = MarkedDice(cast.who, cast.casting.power, does, cast.dice.total, cast.margin)
        targets = [self._choose(enemies)]
        return marked_dice.apply(battle, dice, targets, at_once=targets, roll=self._roll)

    def _next_turn(self, battle: Battle, party: Sequence[str], foes: Sequence[str]) -> Step:
        """Plays one combatant's turn. If nobody is up, or a casting is going on, it presses Next.

        `party` and `foes` are the ids of those who are still standing.
        """
        up = battle.up
        if not up or up[0].casting:
            return clock.next_turn(battle, self._roll)
        actor = self._next_of(up) if _fight(battle).any_order and len(up) > 1 else up[0]
        friends, enemies = (foes, party) if actor.foe else (party, foes)
        return self._act(battle, actor, friends, enemies)

    def _line_up(self) -> Battle:
        """Returns the start of one fight. Rolls how many copies come, and scores given as dice."""
        start, roll = self._start, self._roll
        absent: set[str] = set()
        for dice, copy_ids in self._copies_to_roll:
            number_present = dice.roll(roll).total
            absent.update(copy_ids[number_present:])
        sheets: dict[str, Sheet] = {}
        for who, sheet in start.sheets.items():
            if who not in absent:
                sheets[who], _ = sheet.rolled(roll)
        return start.after(_fight(start).without(absent), sheets)

    def _next_of(self, up: Sequence[Combatant]) -> Combatant:
        """Picks at random which of those whose turn it is acts first."""
        by_id = {combatant.id: combatant for combatant in up}
        return by_id[self._choose(list(by_id))]

    def _act(
        self, battle: Battle, actor: Combatant, friends: Sequence[str], enemies: Sequence[str]
    ) -> Step:
        """Takes the actor's turn: casts a Power if that does more, or else attacks, or passes."""
        who, sheet = actor.id, battle.sheets[actor.id]
        target = enemies[0] if len(enemies) == 1 else self._choose(enemies)
        weapons = _first_usable(self._arms[who], sheet, actor)
        if who in self._casters and isinstance(sheet, Avatar):
            power, power_target = _best_power(battle, sheet, weapons, target, friends)
            if power:
                score, tick = sheet.score(power.ability), _fight(battle).tick
                begun = sheet.casting(power, score, Modifier(), [power_target], tick)
                return casting.cast(battle, who, begun, self._roll)
        if not weapons:
            return clock.pass_turn(battle, [who], self._roll)
        return attacks.strike(battle, Orders({who: weapons}, [target]), self._roll)


def _first_usable(
    choices: Sequence[Sequence[Gear]], sheet: Sheet, actor: Combatant
) -> Sequence[Gear]:
    """Returns the first of these lists of weapons that has one which the actor can use now."""
    for weapons in choices:
        for weapon in weapons:
            if not why_unusable(actor.id, sheet, actor, weapon):
                return weapons
    return ()


def _fight(battle: Battle) -> Fight:
    assert battle.fight, "only a fight is forecast"
    return battle.fight


def _with_no_waiting(battle: Battle) -> Battle:
    """Returns the battle with every casting under way set to land without an Apply.

    A casting's `at_once` lists the targets for whom nobody has to press Apply.
    """
    fight = _fight(battle)
    for caster in fight.combatants:
        if begun := caster.casting:
            fight = fight.with_combatant(caster.but(casting=begun.but(at_once=begun.targets)))
    return battle.after(fight, battle.sheets)


@lru_cache(maxsize=256)
def _mean(damage: Damage) -> float:
    means = (t.times * fmean(map(t.worth, range(1, t.die + 1))) for t in damage.terms)
    return sum(means) + damage.bonus


def _best_power(
    battle: Battle, caster: Avatar, weapons: Sequence[Gear], target: str, friends: Sequence[str]
) -> tuple[Power | None, str]:
    """Returns the Power that does more than the weapons, if any does, and whom to cast it on."""

    def worth(score: Score, damage: Damage, armor: int, weapon: Gear | None = None) -> float:
        """Returns the mean amount after armor, times the percent chance of success."""
        modifier = caster.modifier_for(score, Modifier(), weapon, battle.sheets[target])
        percent_chance = min(max(score.value + modifier.amount, 1), 99)
        return percent_chance * max(_mean(damage) - armor, 0)

    armor = battle.sheets[target].armor
    friend_to_heal = _worst_off(battle, friends)
    # All the weapons strike within one Count, so their total is the worth per Count to beat.
    best_worth = sum(
        worth(caster.attack_score(weapon), caster.damage_of(weapon), armor, weapon)
        for weapon in weapons
    )
    best_power: Power | None = None
    for power in powers_of(caster):
        heals = power.does == "heals"
        if heals and not friend_to_heal:
            continue
        score = Score(power.ability, caster.abilities[power.ability])
        dice = read_damage(power.dice or "")
        armor_in_the_way = armor if power.does == "harms" else 0  # not if it heals or pierces
        worth_per_count = worth(score, dice, armor_in_the_way) / power.cost.counts
        if worth_per_count > best_worth:
            best_worth, best_power = worth_per_count, power
    if friend_to_heal and best_power and best_power.does == "heals":
        return best_power, friend_to_heal
    return best_power, target


def _worst_off(battle: Battle, friends: Sequence[str]) -> str | None:
    """Returns the friend with the least share of their health left, if any is low on it."""
    pools = [(pool, who) for who in friends if (pool := battle.sheets[who].health)]
    hurt = [(pool.current / pool.maximum, who) for pool, who in pools if pool.is_low]
    if not hurt:
        return None
    _, who = min(hurt)
    return who


def fights(
    battle: Battle, roll: Roll, choose: Choose, copies_to_roll: Sequence[RolledCount] = ()
) -> Iterator[Played]:
    """Plays the fight over and over. `copies_to_roll` holds groups such as `Goblin x1d4`."""
    tactics = Tactics(battle, roll, choose, copies_to_roll)
    while True:
        yield tactics.play()
