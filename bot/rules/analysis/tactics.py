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


def ways_to_attack(sheet: Sheet) -> list[list[Gear]]:
    """Returns the sheet's ways to attack: its usual attack, then each weapon alone.

    For example, `[[bite, claw], [bite], [claw]]`. One that cannot be rolled is left out.
    """
    choices = []
    usual_attack = sheet.weapon_per_attack(typed=None)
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


def _usable_powers(sheet: Sheet) -> list[Power]:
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
        self._attack_count = 0
        self._finished_ticks = 0
        self._health_history = [self._party_health(battle)]  # then one more after each tick
        self._note_who_stands(battle)

    def note(self, battle: Battle, events: Sequence[Event]) -> None:
        """Counts attacks, notes who fell or got up, and records health for each ended tick.

        `events` are those since the last call, and `battle` is what they led to.
        """
        for event in events:
            if isinstance(event, Struck):
                self._attack_count += 1
            elif isinstance(event, HealthChanged) and (event.fell or event.rose):
                self._note_who_stands(battle)
                if battle.sheets[event.who].down:
                    self._fell.add(event.who)
        while self._first_tick + self._finished_ticks < _fight(battle).tick:
            self._finished_ticks += 1
            self._health_history.append(self._party_health(battle))

    @property
    def is_over(self) -> bool:
        return not self.party or not self.foes or self._finished_ticks >= MAX_TICKS

    def result(self, battle: Battle) -> Played:
        """Returns the finished fight, adding the party's health in the tick in which it ended."""
        # A tick in which nobody has acted does not count, unless it is the only one.
        if _fight(battle).acted or not self._finished_ticks:
            self._health_history.append(self._party_health(battle))
        return Played(battle, self._fell, self._health_history, self._attack_count)

    def _note_who_stands(self, battle: Battle) -> None:
        self.party, self.foes = battle.standing(foes=False), battle.standing(foes=True)

    def _party_health(self, battle: Battle) -> int:
        """Returns the party's total health, counting anyone below 0 as 0."""
        pools = [battle.sheets[who].health for who in self._members if who in battle.sheets]
        return sum(max(pool.current, 0) for pool in pools if pool)


class Tactics:
    """Plays one line-up's fight automatically, as many times as asked."""

    def __init__(
        self, battle: Battle, roll: Roll, choose: Choose, copies_to_roll: Sequence[RolledCount] = ()
    ) -> None:
        self._copies_to_roll = copies_to_roll
        self._start = _with_castings_landing_at_once(battle)
        self._roll = roll
        self._choose = choose
        self._ways_to_attack = {who: ways_to_attack(sheet) for who, sheet in battle.sheets.items()}
        self._casters = {who for who, sheet in battle.sheets.items() if _usable_powers(sheet)}
        party = (c.id for c in battle.combatants if not c.foe and c.id not in battle.away)
        self._party = [who for who in party if not battle.sheets[who].dead]

    def play(self) -> Played:
        """Plays one fight until a side is down, or for `MAX_TICKS`."""
        battle = self._roll_line_up()
        progress = _Progress(battle, self._party)
        events: Sequence[Event] = ()
        while True:
            battle, events = self._run_clock(battle, events)
            progress.note(battle, events)
            if progress.is_over:
                return progress.result(battle)
            battle, events = self._next_turn(battle, progress.party, progress.foes)

    def _run_clock(self, battle: Battle, events: Sequence[Event]) -> Step:
        """Runs the clock until someone must act. Returns the battle and `events` plus new ones."""
        battle, clock_events = clock.settle(battle, self._roll, events)
        all_events = [*events, *clock_events]
        for event in clock_events:
            if isinstance(event, CastChecked) and event.needs_a_target:
                # In play, someone would choose a new target. The clock then has to run on.
                battle, landing_events = self._land_on_another_enemy(battle, event)
                battle, landing_and_later_events = self._run_clock(battle, landing_events)
                all_events += landing_and_later_events
        return battle, all_events

    def _land_on_another_enemy(self, battle: Battle, cast: CastChecked) -> Step:
        """Lands a Power on a random standing enemy, since its target fell during the casting."""
        caster = _fight(battle).get(cast.who)
        mark = cast.casting.does  # such as `harms`
        enemies = battle.standing(foes=not caster.foe) if caster else []
        if not enemies or not cast.dice or not mark:
            return battle, ()
        dice = MarkedDice(cast.who, cast.casting.power, mark, cast.dice.total, cast.margin)
        targets = [self._choose(enemies)]
        return marked_dice.apply(battle, dice, targets, at_once=targets, roll=self._roll)

    def _next_turn(self, battle: Battle, party: Sequence[str], foes: Sequence[str]) -> Step:
        """Plays one combatant's turn. If nobody is up, or a casting is going on, it presses Next.

        `party` and `foes` are the ids of those who are still standing.
        """
        up = battle.up
        if not up or up[0].casting:
            return clock.next_turn(battle, self._roll)
        actor = self._choose_actor(battle, up)
        friends, enemies = (foes, party) if actor.foe else (party, foes)
        return self._act(battle, actor, friends, enemies)

    def _roll_line_up(self) -> Battle:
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

    def _choose_actor(self, battle: Battle, up: Sequence[Combatant]) -> Combatant:
        """Returns the first of those who are up, or a random one if turns go in any order."""
        if len(up) == 1 or not _fight(battle).any_order:
            return up[0]
        by_id = {combatant.id: combatant for combatant in up}
        return by_id[self._choose(list(by_id))]

    def _act(
        self, battle: Battle, actor: Combatant, friends: Sequence[str], enemies: Sequence[str]
    ) -> Step:
        """Takes the actor's turn: casts a Power if that does more, or else attacks, or passes."""
        who, sheet = actor.id, battle.sheets[actor.id]
        target = enemies[0] if len(enemies) == 1 else self._choose(enemies)
        weapons = _first_usable(self._ways_to_attack[who], sheet, actor)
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
    """Returns the first way to attack, such as `[bite, claw]`, with any weapon usable now."""
    for weapons in choices:
        for weapon in weapons:
            if not why_unusable(actor.id, sheet, actor, weapon):
                return weapons
    return ()


def _fight(battle: Battle) -> Fight:
    assert battle.fight, "only a fight is forecast"
    return battle.fight


def _with_castings_landing_at_once(battle: Battle) -> Battle:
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
    """Returns the mean of a damage roll: 8 for `2d6+1`."""
    means = []
    for term in damage.terms:
        mean_of_one_die = fmean(term.worth(face) for face in range(1, term.die + 1))
        means.append(term.times * mean_of_one_die)
    return sum(means) + damage.bonus


def _best_power(
    battle: Battle, caster: Avatar, weapons: Sequence[Gear], target: str, friends: Sequence[str]
) -> tuple[Power | None, str]:
    """Returns the Power that does most per Count, and whom to cast it on.

    The Power is None if attacking `target` with the `weapons` does at least as much.
    """
    target_sheet = battle.sheets[target]

    def expected_amount(score: Score, dice: Damage, armor: int, weapon: Gear | None) -> float:
        """Returns the mean harm or healing, less `armor`, times the percent chance of success."""
        modifier = caster.modifier_for(score, Modifier(), weapon, target_sheet)
        percent_chance = min(max(score.value + modifier.amount, 1), 99)
        return percent_chance * max(_mean(dice) - armor, 0)

    armor = target_sheet.armor
    friend_to_heal = _worst_off(battle, friends)
    best_power, best_target = None, target
    best_per_count = sum(  # all the weapons strike within one Count
        expected_amount(caster.attack_score(weapon), caster.damage_of(weapon), armor, weapon)
        for weapon in weapons
    )
    for power in _usable_powers(caster):
        power_target = friend_to_heal if power.does == "heals" else target
        if not power_target:  # nobody needs healing
            continue
        score = Score(power.ability, caster.abilities[power.ability])
        dice = read_damage(power.dice or "")
        armor_in_the_way = armor if power.does == "harms" else 0  # not if it heals or pierces
        per_count = expected_amount(score, dice, armor_in_the_way, weapon=None) / power.cost.counts
        if per_count > best_per_count:
            best_power, best_target, best_per_count = power, power_target, per_count
    return best_power, best_target


def _worst_off(battle: Battle, friends: Sequence[str]) -> str | None:
    """Returns the friend with the least share of health left, if any has half or less."""
    shares_left = []
    for who in friends:
        health = battle.sheets[who].health
        if health and health.is_low:
            shares_left.append((health.current / health.maximum, who))
    if not shares_left:
        return None
    _, who = min(shares_left)
    return who


def fights(
    battle: Battle, roll: Roll, choose: Choose, copies_to_roll: Sequence[RolledCount] = ()
) -> Iterator[Played]:
    """Plays the fight over and over. `copies_to_roll` holds groups such as `Goblin x1d4`."""
    tactics = Tactics(battle, roll, choose, copies_to_roll)
    while True:
        yield tactics.play()
