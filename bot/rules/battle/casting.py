"""Casting: paid for at the start, and then checked or stopped."""

from collections.abc import Sequence

from bot.rules.battle.battle import Battle, Moment, Step
from bot.rules.battle.events import (
    CastBegun,
    CastChecked,
    CastStopped,
    EffectBegun,
    Event,
    HealthChanged,
    Shaken,
    Stop,
)
from bot.rules.battle.fight import Casting
from bot.rules.damage import read_damage
from bot.rules.dice.notation import Roll


def cast(battle: Battle, who: str, casting: Casting, roll: Roll, *, as_foe: bool = False) -> Step:
    """With no fight, or in its last Count already, the check comes at once."""
    now = Moment(battle, roll)
    now.take_turn(who, foe=as_foe)
    now.set_sheet(who, now.sheets[who].with_energy(-casting.cost))
    now.events.append(CastBegun(who, casting))
    if now.fight and casting.last_count > now.fight.tick:
        set_casting(now, who, casting)
    else:
        check(now, who, casting)
    return now.step()


def stop(battle: Battle, who: str, how: Stop, roll: Roll) -> Step:
    now = Moment(battle, roll)
    give_up(now, who, how)
    return now.step()


def carry_on(battle: Battle, who: str, roll: Roll) -> Step:
    """The ruling that harm has not broken the casting."""
    now = Moment(battle, roll)
    steady(now, who)
    return now.step()


def react_to(now: Moment, events: Sequence[Event]) -> None:
    """A caster who is down is interrupted. One who is harmed or stunned waits for a ruling."""
    for caster in now.fight.combatants if now.fight else ():
        if caster.casting and now.sheets[caster.id].down:
            give_up(now, caster.id, Stop.INTERRUPTED)
        elif caster.casting and any(e.who == caster.id and _shakes(e) for e in events):
            set_casting(now, caster.id, caster.casting.but(shaken=True))
            now.events.append(Shaken(caster.id, caster.casting))


def _shakes(event: Event) -> bool:
    match event:
        case HealthChanged(_, was, now):
            return now.current < was.current
        case EffectBegun(_, effect):
            return effect.skip
    return False


def set_casting(now: Moment, who: str, casting: Casting | None) -> None:
    if combatant := now.combatant(who):
        now.update(combatant.but(casting=casting))


def steady(now: Moment, who: str) -> None:
    if (combatant := now.combatant(who)) and combatant.casting:
        set_casting(now, who, combatant.casting.but(shaken=False))


def check(now: Moment, who: str, casting: Casting) -> None:
    set_casting(now, who, None)
    rolled = now.sheets[who].check(casting.score, casting.modifier, now.roll, now.switches)
    dice = read_damage(casting.dice).roll(now.roll) if rolled.success and casting.dice else None
    refunded = not rolled.success and _refund(now, who, casting)
    now.events.append(CastChecked(who, casting, rolled, dice, refunded))


def give_up(now: Moment, who: str, how: Stop) -> None:
    if (combatant := now.combatant(who)) and (casting := combatant.casting):
        set_casting(now, who, None)
        now.events.append(CastStopped(who, casting, how, _refund(now, who, casting)))


def _refund(now: Moment, who: str, casting: Casting) -> bool:
    if now.switches.refund_aeps:
        now.set_sheet(who, now.sheets[who].with_energy(casting.cost))
    return now.switches.refund_aeps
