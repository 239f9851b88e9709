"""Adding effects, counting them down and ending them."""

from collections.abc import Collection, Iterable

from bot.rules.battle.battle import Battle, BattleDraft, Step
from bot.rules.battle.events import EffectBegun, EffectEnded, EffectRolled
from bot.rules.damage import read_damage
from bot.rules.dice.notation import Roll
from bot.rules.dice.record import labelled_roller
from bot.rules.refusal import Refusal
from bot.rules.sheets.effects import MAX_EFFECTS, Effect, effect_named
from bot.rules.text.names import fold

MAX_RUN_OUT = 1_000  # the most rolls that one `run_out` makes


def put_on(
    battle: Battle,
    bearers: Iterable[str],
    effect: Effect,
    roll: Roll,
    had_their_turn: Collection[str] = (),
) -> Step:
    """Gives each bearer the effect, which applies at once.

    For the bearers in `had_their_turn`, its countdown `waits` until the next tick.
    """
    draft = BattleDraft(battle, roll)
    for who in bearers:
        replaced = effect_named(draft.sheets[who].effects, effect.name)
        others = [other for other in draft.sheets[who].effects if other is not replaced]
        if not replaced and len(others) >= MAX_EFFECTS:
            raise Refusal(f"A character has at most {MAX_EFFECTS} effects. End one with `lasts:0`.")
        effects = (*others, effect.but(waits=who in had_their_turn))
        draft.set_sheet(who, draft.sheets[who].but(effects=effects))
        draft.events.append(EffectBegun(who, effect, replaced))
    return draft.result()


def take_off(battle: Battle, bearers: Iterable[str], name: str, roll: Roll) -> Step:
    """Ends the effect of that name on each of the bearers."""
    draft = BattleDraft(battle, roll)
    for who in bearers:
        for effect in draft.sheets[who].effects:
            if fold(effect.name) == fold(name):
                _end(draft, who, effect)
    return draft.result()


def run_out(battle: Battle, bearers: Collection[str], roll: Roll) -> Step:
    """Makes all the remaining rolls of the bearers' timed effects, a Count at a time."""
    draft = BattleDraft(battle, roll)
    effects = [effect for who in bearers for effect in draft.sheets[who].effects]
    rolls_left = sum(effect.left or 0 for effect in effects if effect.has_rolls_left)
    if rolls_left > MAX_RUN_OUT:
        raise Refusal(
            f"That would take over {MAX_RUN_OUT:,} rolls. "
            "Change health with `/hp`, and end the effect with `lasts:0`."
        )
    for who in bearers:
        while running := [effect for effect in draft.sheets[who].effects if effect.has_rolls_left]:
            for effect in running:
                _count_down(draft, who, effect)
    return draft.result()


def count_down_effects(draft: BattleDraft, who: str, *, had_no_turn: bool) -> None:
    """Counts the character's effects down as a tick ends. A timed one lasts so many turns."""
    for effect in draft.sheets[who].effects:
        # An effect `waits` if it was put on after the character's turn in this tick.
        skips_this_tick = effect.waits or (had_no_turn and effect.is_timed)
        if skips_this_tick:
            _replace_effect(draft, who, effect, effect.but(waits=False))
        else:
            _count_down(draft, who, effect)


def end_timed(draft: BattleDraft, who: str) -> None:
    """Ends the character's timed effects, as a fight ends or a rest begins.

    One that still has harm or healing to roll, such as poison, stays.
    """
    for effect in draft.sheets[who].effects:
        if effect.is_timed and not effect.has_rolls_left:
            _end(draft, who, effect)
    stop_waiting(draft, who)


def stop_waiting(draft: BattleDraft, who: str) -> None:
    """Lets the character's effects count down again. They were to skip a tick that is now gone."""
    effects = tuple(effect.but(waits=False) for effect in draft.sheets[who].effects)
    if effects != draft.sheets[who].effects:
        draft.set_sheet(who, draft.sheets[who].but(effects=effects))


def _count_down(draft: BattleDraft, who: str, effect: Effect) -> None:
    """Runs one tick of an effect: rolls its harm or healing, and shortens or ends it."""
    if effect.each:
        _roll_each_tick(draft, who, effect)
    if effect.left == 1:
        _end(draft, who, effect)
    elif effect.left:
        _replace_effect(draft, who, effect, effect.but(left=effect.left - 1))


def _roll_each_tick(draft: BattleDraft, who: str, effect: Effect) -> None:
    """Rolls an effect's `each`: `-1d6` harms its bearer, and `+1d6` heals even one who is down."""
    sheet, harms = draft.sheets[who], effect.each.startswith("-")
    if sheet.dead or (harms and sheet.down):
        return
    roll = labelled_roller(draft.roll, who, "effect", effect.name)
    rolled = read_damage(effect.each[1:]).roll(roll)
    amount = max(rolled.total, 0)  # a negative total must not turn harm into healing
    position = len(draft.events)  # the roll is told before what it causes
    health = draft.add_health(who, -amount if harms else amount)
    draft.events.insert(position, EffectRolled(who, effect, rolled, health))


def _replace_effect(draft: BattleDraft, who: str, old: Effect, new: Effect) -> None:
    effects = tuple(new if effect is old else effect for effect in draft.sheets[who].effects)
    draft.set_sheet(who, draft.sheets[who].but(effects=effects))


def _end(draft: BattleDraft, who: str, ended: Effect) -> None:
    effects = tuple(effect for effect in draft.sheets[who].effects if effect is not ended)
    draft.set_sheet(who, draft.sheets[who].but(effects=effects))
    draft.events.append(EffectEnded(who, ended))
