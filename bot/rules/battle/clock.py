"""A fight's time: ending turns, and moving on to whoever can act next."""

from collections.abc import Collection, Iterable, Sequence

from bot.rules.battle import casting, timing
from bot.rules.battle.battle import Battle, Moment, Step
from bot.rules.battle.events import Event, Stop, WeaponBack
from bot.rules.battle.fight import Combatant, Fight
from bot.rules.battle.initiative import Initiative
from bot.rules.dice.notation import Roll


def pass_turn(battle: Battle, passing: Iterable[str], roll: Roll) -> Step:
    now = Moment(battle, roll)
    for who in passing:
        now.take_turn(who)
    return now.step()


def next_turn(battle: Battle, roll: Roll) -> Step:
    """The GM's Next. It ends the turn, carries a shaken caster on, or starts the next round."""
    now, up = Moment(battle, roll), battle.up
    for combatant in up:
        if combatant.casting:
            casting.steady(now, combatant.id)
        else:
            now.fight = _fight(now).after_action(combatant.id)
    if not (up and battle.initiative):
        _tick(now)
    return now.step()


def settle(battle: Battle, roll: Roll, events: Sequence[Event] = ()) -> Step:
    """Moves on past the down, the away and casters, until somebody has to act or rule.

    `events` are those of the steps since the battle was last settled.
    """
    now = Moment(battle, roll)
    casting.react_to(now, events)
    while True:
        if battle.initiative and not _fight(now).any_order:
            _take_places(now, battle.initiative)
        up, fight = now.battle.up, _fight(now)
        if casters := [c for c in up if c.casting and not awaits_ruling(c, fight)]:
            _pass_casters(now, casters)
        elif up or not now.battle.able or not battle.initiative:
            return now.step()
        else:
            _tick(now)


def leave(battle: Battle, leaving: Collection[str], roll: Roll, *, for_good: bool) -> Step:
    """`for_good`, the fight is over."""
    now = Moment(battle, roll)
    for who in leaving:
        casting.give_up(now, who, Stop.CUT_SHORT)
        if for_good:
            timing.end_of_fight(now, who)
    now.fight = None if for_good else _fight(now).without(leaving)
    return now.step()


def awaits_ruling(combatant: Combatant, fight: Fight) -> bool:
    begun = combatant.casting
    return bool(begun and begun.shaken and begun.last_count <= fight.tick)


def _fight(now: Moment) -> Fight:
    assert now.fight, "the clock runs only in a fight"
    return now.fight


def _take_places(now: Moment, initiative: Initiative) -> None:
    """Rolls for each side that has no initiative yet, and passes those whose place has gone by."""
    fight, able = _fight(now), now.battle.able
    placed = {place.side for place in fight.order}
    waiting = [c for c in fight.combatants if c.id in able and c.side not in placed]
    speeds = {c.side: now.sheets[c.id].initiative_bonus for c in waiting}
    if speeds and (order := fight.order):
        for side, speed in speeds.items():
            order = initiative.roll_in(order, side, speed, now.roll)
        now.fight = fight.but(order=order).keeping_turn(fight.up(able))
    elif speeds:
        now.fight = fight.but(order=initiative.roll_all(speeds, now.roll))
    now.fight = _fight(now).come_to(now.battle.up)


def _pass_casters(now: Moment, casters: Iterable[Combatant]) -> None:
    for caster in casters:
        now.fight = _fight(now).after_action(caster.id)
        if caster.casting and caster.casting.last_count <= now.fight.tick:
            casting.check(now, caster.id, caster.casting)


def _tick(now: Moment) -> None:
    fight, earlier = _fight(now), len(now.events)
    now.fight = fight.but(
        tick=fight.tick + 1,
        idle=fight.idle + (not fight.acted),
        order=(),
        surprised=(),
        done=frozenset(),
        acted=frozenset(),
    )
    for combatant in fight.combatants:
        timing.end_of_count(now, combatant.id)
        if back := combatant.lost and [w for w in combatant.lost if w.until <= fight.tick + 1]:
            now.update(combatant.but(lost=tuple(w for w in combatant.lost if w not in back)))
            now.events += [WeaponBack(combatant.id, lost.name) for lost in back]
    casting.react_to(now, now.events[earlier:])
