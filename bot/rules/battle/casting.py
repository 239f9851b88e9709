"""Casting a Power: it is paid for at the start, and later checked or stopped."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from bot.rules.battle import marked_dice
from bot.rules.battle.battle import Battle, BattleDraft, Step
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
from bot.rules.battle.marked_dice import MarkedDice
from bot.rules.damage import Damage, Rolled, read_damage
from bot.rules.dice.notation import Roll
from bot.rules.dice.record import labelled_roller, reuse_dice
from bot.rules.outcomes import Check, Special
from bot.rules.sheets.sheet import Sheet


def cast(battle: Battle, who: str, casting: Casting, roll: Roll, *, as_foe: bool = False) -> Step:
    """Begins a casting. It is checked at once if it ends in this Count or there is no fight.

    With `as_foe`, a caster who is new to the fight joins as a foe.
    """
    draft = BattleDraft(battle, roll)
    draft.take_turn(who, foe=as_foe)
    draft.set_sheet(who, draft.sheets[who].plus_aeps(-casting.cost))
    # Harm spares a target who falls during the casting, but not one who was chosen while down.
    casting = casting.but(
        down_from_the_start=tuple(t for t in casting.targets if draft.sheets[t].down)
    )
    draft.events.append(CastBegun(who, casting))
    if draft.fight and casting.last_count > draft.fight.tick:
        set_casting(draft, who, casting)
    else:
        finish(draft, who, casting)
    return draft.result()


def stop(battle: Battle, who: str, reason: Stop, roll: Roll) -> Step:
    """Stops the character's casting before its check, as when it is cancelled or interrupted."""
    draft = BattleDraft(battle, roll)
    give_up(draft, who, reason)
    return draft.result()


def carry_on(battle: Battle, who: str, roll: Roll) -> Step:
    """Applies the GM's ruling that harm has not broken the casting."""
    draft = BattleDraft(battle, roll)
    clear_shaken(draft, who)
    return draft.result()


def react_to(draft: BattleDraft, events: Sequence[Event]) -> None:
    """Interrupts casters who are down, and marks harmed or stunned ones as needing a ruling."""
    for caster in draft.battle.combatants:
        if caster.casting is None:
            continue
        if draft.sheets[caster.id].down:
            give_up(draft, caster.id, Stop.INTERRUPTED)
        elif any(event.who == caster.id and _may_break_a_casting(event) for event in events):
            set_casting(draft, caster.id, caster.casting.but(shaken=True))
            draft.events.append(Shaken(caster.id, caster.casting))


def _may_break_a_casting(event: Event) -> bool:
    """Returns whether the event is a loss of health, or the start of an effect that skips turns."""
    match event:
        case HealthChanged(_, was, now):
            return now.current < was.current
        case EffectBegun(_, effect):
            return effect.skip
    return False


def set_casting(draft: BattleDraft, who: str, casting: Casting | None) -> None:
    if combatant := draft.combatant(who):
        draft.set_combatant(combatant.but(casting=casting))


def clear_shaken(draft: BattleDraft, who: str) -> None:
    """Lets a caster who was harmed or stunned (`shaken`) go on with no further ruling."""
    if (combatant := draft.combatant(who)) and combatant.casting:
        set_casting(draft, who, combatant.casting.but(shaken=False))


def finish(draft: BattleDraft, who: str, casting: Casting) -> None:
    """Ends the casting: rolls its check and then, on a success, rolls and lands its dice."""
    set_casting(draft, who, None)
    targets = _targets_of(casting, draft.sheets)
    reuse_dice(draft.roll, casting.undone_dice)
    roll = labelled_roller(draft.roll, who, "casting")
    # One check serves all the targets, so it is rolled against the easiest to hit.
    result = draft.sheets[who].check(
        casting.score, casting.modifier, roll, draft.switches, target=targets.least_covered
    )
    dice = _power_dice(read_damage(casting.dice), result, roll) if casting.dice else None
    refunded = False if result.success else _refund(draft, who, casting)

    position = len(draft.events)  # the check is told before the events that it causes
    event = _land_dice(draft, CastChecked(who, casting, result, dice, refunded), targets)
    draft.events.insert(position, event)


def _land_dice(draft: BattleDraft, event: CastChecked, targets: "_Targets") -> CastChecked:
    """Harms or heals the targets with a casting's dice. Returns its event with the results."""
    casting = event.casting
    if not (event.dice and casting.does):  # dice with no mark are left to the GM
        return event
    margin = _margin(event.check, targets.least_covered) if casting.harms else None
    dice = MarkedDice(event.who, casting.power, casting.does, event.dice.total, margin)
    results = marked_dice.land(draft, dice, targets.ids, casting.at_once, targets.spared)
    nobody_left_to_harm = casting.harms and bool(casting.targets) and not targets.least_covered
    return event._replace(results=results, margin=margin, needs_a_target=nobody_left_to_harm)


class _Targets(NamedTuple):
    ids: list[str]
    spared: list[str]  # those whom the Power no longer harms
    least_covered: Sheet | None  # of those whom it does harm, the one with the least cover


def _targets_of(casting: Casting, sheets: Mapping[str, Sheet]) -> _Targets:
    """Returns a casting's targets as they are now. Some may have fallen since it began."""
    ids = [who for who in casting.targets if who in sheets]  # not those deleted since
    if not casting.harms:
        return _Targets(ids, spared=[], least_covered=None)

    spared, victims = [], []
    for who in ids:
        fell_meanwhile = sheets[who].down and who not in casting.down_from_the_start
        if fell_meanwhile or sheets[who].dead:
            spared.append(who)
        else:
            victims.append(sheets[who])
    # Cover is a penalty to the caster, so `max` finds the least: -10 is less cover than -20.
    return _Targets(ids, spared, least_covered=max(victims, key=lambda v: v.cover, default=None))


def _margin(check: Check, victim: Sheet | None) -> int | None:
    """Returns by how much the check would have succeeded if `victim` had no cover.

    A roll of 10 that needed 30 after a cover of -20 would have needed 50, so its margin is 40.
    A perfect check gives None, since no cover stops it.
    """
    if check.special is Special.PERFECT:
        return None
    cover = victim.cover if victim else 0
    needed_without_cover = check.target - cover
    return needed_without_cover - check.natural


def _power_dice(dice: Damage, check: Check, roll: Roll) -> Rolled | None:
    """Returns a Power's dice: None if its check failed, and their most if it was perfect."""
    if not check.success:
        return None
    if check.special is Special.PERFECT:
        return dice.at_most()
    return dice.roll(labelled_roller(roll, "dice"))


def give_up(draft: BattleDraft, who: str, reason: Stop) -> None:
    """Stops the character's casting before its check, if they have one."""
    combatant = draft.combatant(who)
    if combatant and combatant.casting:
        set_casting(draft, who, None)
        refunded = _refund(draft, who, combatant.casting)
        draft.events.append(CastStopped(who, combatant.casting, reason, refunded))


def _refund(draft: BattleDraft, who: str, casting: Casting) -> bool:
    """Gives the casting's cost back if the server's rules say so, and returns whether it did."""
    if draft.switches.refund_aeps:
        draft.set_sheet(who, draft.sheets[who].plus_aeps(casting.cost))
    return draft.switches.refund_aeps
