"""A fight's time: ending turns, and moving on to whoever can act next."""

from collections.abc import Collection, Iterable, Sequence

from bot.rules.battle import casting, timing
from bot.rules.battle.battle import Battle, BattleDraft, Step
from bot.rules.battle.events import Event, Stop, WeaponBack
from bot.rules.battle.fight import Combatant, Fight
from bot.rules.battle.initiative import Initiative
from bot.rules.dice.notation import Roll
from bot.rules.dice.record import labelled_roller


def pass_turn(battle: Battle, passing: Iterable[str], roll: Roll) -> Step:
    draft = BattleDraft(battle, roll)
    for who in passing:
        draft.take_turn(who)
    return draft.result()


def next_turn(battle: Battle, roll: Roll) -> Step:
    """Handles the GM's Next button, which ends the turn of those who are up.

    If nobody is up, or the game has no initiative, it starts the next tick. A caster who is up
    keeps their turn: for them, Next is the GM's ruling that harm has not stopped the casting.
    """
    draft = BattleDraft(battle, roll)
    for combatant in battle.up:
        if combatant.casting:
            casting.clear_shaken(draft, combatant.id)
        else:
            draft.fight = _fight(draft).after_action(combatant.id)
    if not battle.up or battle.gm_starts_each_round:
        _start_next_tick(draft)
    return draft.result()


def settle(battle: Battle, roll: Roll, events: Sequence[Event]) -> Step:
    """Advances the fight until somebody has to act, or the GM has to rule.

    On the way it rolls initiative, spends casters' turns and starts new ticks. `events` are what
    has happened since the last `settle`, such as harm, which may disturb a casting.
    """
    draft = BattleDraft(battle, roll)
    casting.react_to(draft, events)
    while True:
        if battle.initiative and not _fight(draft).any_order:
            _roll_initiative(draft, battle.initiative)
            # Anyone ahead of those who are now up, such as one who was down, has missed their turn.
            draft.fight = _fight(draft).skipped_to(draft.battle.up)

        everyone_has_acted = draft.battle.able and not draft.battle.up
        if caster := _caster_who_is_up(draft):
            _continue_casting(draft, caster)
        elif everyone_has_acted and not battle.gm_starts_each_round:
            _start_next_tick(draft)
        else:
            return draft.result()


def _caster_who_is_up(draft: BattleDraft) -> Combatant | None:
    """Returns one who is up but busy casting, unless a GM must first rule on that casting."""
    for combatant in draft.battle.up:
        if combatant.casting and not awaits_ruling(combatant, _fight(draft)):
            return combatant
    return None


def leave(battle: Battle, leaving: Collection[str], roll: Roll, *, fight_ends: bool) -> Step:
    """Takes characters out of the fight, which stops any casting of theirs.

    If the `fight_ends`, their timed effects end too, except any such as poison that still has rolls
    to make.
    """
    draft = BattleDraft(battle, roll)
    for who in leaving:
        casting.give_up(draft, who, Stop.CUT_SHORT)
        if fight_ends:
            timing.end_timed(draft, who)
        else:
            timing.stop_waiting(draft, who)
            _keep_weapons_lost(draft, who)
    fight = _fight(draft)
    if fight.foe_ids:
        fight = fight.but(foes_left_beaten=battle.foes_are_down)
    draft.fight = None if fight_ends else fight.without(leaving)
    return draft.result()


def _keep_weapons_lost(draft: BattleDraft, who: str) -> None:
    """Notes a leaver's fumbled weapons on their sheet, as if they were lost outside a fight."""
    combatant, sheet = draft.combatant(who), draft.sheets[who]
    if combatant and combatant.lost:
        names = (weapon.name for weapon in combatant.lost)
        draft.set_sheet(who, sheet.but(lost=(*sheet.lost, *names)))


def awaits_ruling(combatant: Combatant, fight: Fight) -> bool:
    """Returns whether a caster's check is due, but a GM has yet to say if harm has stopped it."""
    ongoing = combatant.casting
    return bool(ongoing and ongoing.shaken and ongoing.last_count <= fight.tick)


def _fight(draft: BattleDraft) -> Fight:
    assert draft.fight, "the clock runs only in a fight"
    return draft.fight


def _roll_initiative(draft: BattleDraft, initiative: Initiative) -> None:
    """Rolls initiative for each side that can act and has none in this tick."""
    fight, able = _fight(draft), draft.battle.able
    sides_that_rolled = {place.side for place in fight.order}
    yet_to_roll = [c for c in fight.combatants if c.id in able and c.side not in sides_that_rolled]
    if not yet_to_roll:
        return

    bonus_by_side = {c.side: draft.sheets[c.id].initiative_bonus for c in yet_to_roll}
    roll = labelled_roller(draft.roll, "initiative", fight.tick)
    if not sides_that_rolled:  # the tick is beginning
        draft.fight = fight.but(order=initiative.roll_all(bonus_by_side, roll))
        return

    # Latecomers are slotted in, but a high roll does not take the turn from whoever has it.
    order = fight.order
    for side, bonus in bonus_by_side.items():
        order = initiative.roll_in(order, side, bonus, roll)
    draft.fight = fight.but(order=order).keeping_turn(draft.battle.up)


def _continue_casting(draft: BattleDraft, caster: Combatant) -> None:
    """Spends the caster's turn on their casting, and finishes it if this is its last Count."""
    draft.fight = _fight(draft).after_action(caster.id)
    if caster.casting and caster.casting.last_count <= draft.fight.tick:
        first_new_event = len(draft.events)
        casting.finish(draft, caster.id, caster.casting)
        # The Power may have harmed another caster.
        casting.react_to(draft, draft.events[first_new_event:])


def _start_next_tick(draft: BattleDraft) -> None:
    """Starts the next tick: turns are reset, effects count down and fumbled weapons come back."""
    fight = _fight(draft)
    # One who could act, but joined or got up after their place, has had no turn.
    passed_over = (fight.done - fight.acted) & draft.battle.able
    draft.fight = fight.but(
        tick=fight.tick + 1,
        idle=fight.idle if fight.anyone_acted else fight.idle + 1,
        one_who_acted_left=False,
        order=(),
        surprised=(),
        done=frozenset(),
        acted=frozenset(),
    )
    first_new_event = len(draft.events)
    for combatant in fight.combatants:
        had_no_turn = combatant.id in fight.surprised or combatant.id in passed_over
        timing.count_down_effects(draft, combatant.id, had_no_turn=had_no_turn)
        _return_weapons(draft, combatant, fight.tick + 1)
    # An effect such as poison may have harmed a caster.
    casting.react_to(draft, draft.events[first_new_event:])


def _return_weapons(draft: BattleDraft, combatant: Combatant, tick: int) -> None:
    """Gives back the fumbled weapons that are due as `tick` begins."""
    back = [weapon for weapon in combatant.lost if weapon.until <= tick]
    if back:
        still_lost = tuple(weapon for weapon in combatant.lost if weapon not in back)
        draft.set_combatant(combatant.but(lost=still_lost))
        draft.events += [WeaponBack(combatant.id, weapon.name) for weapon in back]
