"""Casting a Power: it is paid for at the start, and later checked or stopped."""

from collections.abc import Sequence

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
from bot.rules.dice.record import for_purpose
from bot.rules.outcomes import Check, Special
from bot.rules.sheets.sheet import Sheet


def cast(battle: Battle, who: str, casting: Casting, roll: Roll, *, as_foe: bool = False) -> Step:
    """Begins a casting. It is checked at once if it ends in this Count or there is no fight.

    With `as_foe`, a caster who is new to the fight joins as a foe.
    """
    draft = BattleDraft(battle, roll)
    draft.take_turn(who, foe=as_foe)
    draft.set_sheet(who, draft.sheets[who].with_energy(-casting.cost))
    casting = casting.but(
        down_from_the_start=tuple(t for t in casting.targets if draft.sheets[t].down)
    )
    draft.events.append(CastBegun(who, casting))
    if draft.fight and casting.last_count > draft.fight.tick:
        set_casting(draft, who, casting)
    else:
        check(draft, who, casting)
    return draft.step()


def stop(battle: Battle, who: str, how: Stop, roll: Roll) -> Step:
    draft = BattleDraft(battle, roll)
    give_up(draft, who, how)
    return draft.step()


def carry_on(battle: Battle, who: str, roll: Roll) -> Step:
    """Applies the GM's ruling that harm has not broken the casting."""
    draft = BattleDraft(battle, roll)
    steady(draft, who)
    return draft.step()


def react_to(draft: BattleDraft, events: Sequence[Event]) -> None:
    """Interrupts casters who are down, and marks harmed or stunned ones as needing a ruling."""
    for caster in draft.fight.combatants if draft.fight else ():
        if caster.casting and draft.sheets[caster.id].down:
            give_up(draft, caster.id, Stop.INTERRUPTED)
        elif caster.casting and any(e.who == caster.id and _shakes(e) for e in events):
            set_casting(draft, caster.id, caster.casting.but(shaken=True))
            draft.events.append(Shaken(caster.id, caster.casting))


def _shakes(event: Event) -> bool:
    """Returns whether the event may break a casting: lost health, or an effect that stuns."""
    match event:
        case HealthChanged(_, was, now):
            return now.current < was.current
        case EffectBegun(_, effect):
            return effect.skip
    return False


def set_casting(draft: BattleDraft, who: str, casting: Casting | None) -> None:
    if combatant := draft.combatant(who):
        draft.update(combatant.but(casting=casting))


def steady(draft: BattleDraft, who: str) -> None:
    if (combatant := draft.combatant(who)) and combatant.casting:
        set_casting(draft, who, combatant.casting.but(shaken=False))


def check(draft: BattleDraft, who: str, casting: Casting) -> None:
    """Ends the casting by rolling its check and, on a success, its dice.

    Dice that are marked `harms` or `heals` then land on its targets.
    """
    set_casting(draft, who, None)
    roll = for_purpose(draft.roll, who, "casting")
    victim = _least_covered_victim(draft, casting)
    result = draft.sheets[who].check(casting.score, casting.modifier, roll, draft.switches, victim)
    dice = _power_dice(read_damage(casting.dice), result, roll) if casting.dice else None
    refunded = False if result.success else _refund(draft, who, casting)
    checked = CastChecked(who, casting, result, dice, refunded)
    before_its_effects = len(draft.events)  # where `checked` will go, so that it is told first
    checked = _with_dice_landed(draft, checked, victim)
    draft.events.insert(before_its_effects, checked)


def _least_covered_victim(draft: BattleDraft, casting: Casting) -> Sheet | None:
    """Returns the easiest target to hit, or None if the Power has nobody to harm.

    Cover is a penalty to the caster's check, so a cover of -10 is less cover than one of -20.
    """
    if not casting.harms:
        return None
    spared = _spared_targets(draft, casting)
    victims = [draft.sheets[t] for t in _targets(draft, casting) if t not in spared]
    return max(victims, key=lambda sheet: sheet.cover, default=None)


def _with_dice_landed(
    draft: BattleDraft, checked: CastChecked, victim: Sheet | None
) -> CastChecked:
    """Lands a Power's dice if they harm or heal, and returns the event `checked` with the results.

    `victim` is the least covered target, against whom the check was rolled, or None if there is
    nobody to harm. Another target escapes if its cover is bigger than the check's `margin`.
    """
    casting = checked.casting
    if not (checked.dice and casting.does):
        return checked
    margin = _margin(checked.check, victim) if casting.harms else None
    dice = MarkedDice(checked.who, casting.power, casting.does, checked.dice.total, margin)
    targets, spared = _targets(draft, casting), _spared_targets(draft, casting)
    nobody_is_left_to_harm = casting.harms and bool(casting.targets) and victim is None
    return checked._replace(
        results=marked_dice.land(draft, dice, targets, casting.at_once, spared),
        margin=margin,
        needs_a_target=nobody_is_left_to_harm,
    )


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


def _targets(draft: BattleDraft, casting: Casting) -> list[str]:
    """Returns the casting's targets, but for any that have been deleted since it began."""
    return [target for target in casting.targets if target in draft.sheets]


def _spared_targets(draft: BattleDraft, casting: Casting) -> list[str]:
    """Returns the targets that a Power no longer harms: the dead, and those down since it began."""
    if not casting.harms:
        return []
    sheets = {target: draft.sheets[target] for target in _targets(draft, casting)}
    down_from_the_start = casting.down_from_the_start
    return [
        target
        for target, sheet in sheets.items()
        if sheet.dead or (sheet.down and target not in down_from_the_start)
    ]


def _power_dice(dice: Damage, check: Check, roll: Roll) -> Rolled | None:
    """Returns a Power's dice: None if its check failed, and their most if it was perfect."""
    if not check.success:
        return None
    if check.special is Special.PERFECT:
        return dice.at_most()
    return dice.roll(for_purpose(roll, "dice"))


def give_up(draft: BattleDraft, who: str, how: Stop) -> None:
    """Stops the character's casting, if there is one. `how` is the reason that is reported."""
    combatant = draft.combatant(who)
    if combatant and combatant.casting:
        set_casting(draft, who, None)
        refunded = _refund(draft, who, combatant.casting)
        draft.events.append(CastStopped(who, combatant.casting, how, refunded))


def _refund(draft: BattleDraft, who: str, casting: Casting) -> bool:
    """Gives the casting's cost back if the server's rules say so, and returns whether it did."""
    if draft.switches.refund_aeps:
        draft.set_sheet(who, draft.sheets[who].with_energy(casting.cost))
    return draft.switches.refund_aeps
