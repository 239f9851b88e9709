"""Effects in time: put on, counted down, and run out."""

from collections.abc import Iterable

from bot.rules.battle.battle import Battle, Moment, Step
from bot.rules.battle.events import EffectBegun, EffectEnded, EffectRolled
from bot.rules.damage import read_damage
from bot.rules.dice.notation import Roll
from bot.rules.refusal import Refusal
from bot.rules.sheets.effects import MAX_EFFECTS, Effect
from bot.rules.text.names import fold

MAX_RUN_OUT = 1_000  # rolls at one time


def put_on(battle: Battle, bearers: Iterable[str], effect: Effect, roll: Roll) -> Step:
    """It applies at once, and covers each bearer's next turns."""
    now = Moment(battle, roll)
    for who in bearers:
        others = [e for e in now.sheets[who].effects if fold(e.name) != fold(effect.name)]
        if len(others) == len(now.sheets[who].effects) >= MAX_EFFECTS:
            raise Refusal(f"A character has at most {MAX_EFFECTS} effects. End one with `lasts:0`.")
        waits = bool(now.fight and who in now.fight.done)
        now.set_sheet(who, now.sheets[who].but(effects=(*others, effect.but(waits=waits))))
        now.events.append(EffectBegun(who, effect))
    return now.step()


def take_off(battle: Battle, bearers: Iterable[str], name: str, roll: Roll) -> Step:
    now = Moment(battle, roll)
    for who in bearers:
        for effect in now.sheets[who].effects:
            if fold(effect.name) == fold(name):
                _replace(now, who, effect, None)
    return now.step()


def run_out(battle: Battle, bearers: Iterable[str], roll: Roll) -> Step:
    """Rolls what is left of the timed effects that roll, a Count at a time."""
    now = Moment(battle, roll)
    bearers = list(bearers)
    if sum(e.left or 0 for who in bearers for e in now.sheets[who].effects if e.each) > MAX_RUN_OUT:
        raise Refusal(f"That is over {MAX_RUN_OUT:,} rolls. Use `/hp`, and end it with `lasts:0`.")
    for who in bearers:
        while running := [effect for effect in now.sheets[who].effects if effect.can_run_out]:
            for effect in running:
                _count_down(now, who, effect)
    return now.step()


def end_of_count(now: Moment, who: str) -> None:
    for effect in now.sheets[who].effects:
        if effect.waits:
            _replace(now, who, effect, effect.but(waits=False))
        else:
            _count_down(now, who, effect)


def end_of_fight(now: Moment, who: str) -> None:
    """Timed effects end with it, but for those that have dice left to roll."""
    for effect in now.sheets[who].effects:
        ends = effect.left and not effect.each
        _replace(now, who, effect, None if ends else effect.but(waits=False))


def _count_down(now: Moment, who: str, effect: Effect) -> None:
    sheet, harms = now.sheets[who], effect.each.startswith("-")
    if effect.each and not (harms and sheet.down):
        at, rolled = len(now.events), read_damage(effect.each[1:]).roll(now.roll)
        amount = max(rolled.total, 0)  # a poor roll never works backwards
        health = now.add_health(who, -amount if harms else amount)
        now.events.insert(at, EffectRolled(who, effect, rolled, health))
    if effect.left:
        _replace(now, who, effect, effect.but(left=effect.left - 1) if effect.left > 1 else None)


def _replace(now: Moment, who: str, old: Effect, new: Effect | None) -> None:
    effects = (new if effect is old else effect for effect in now.sheets[who].effects)
    now.set_sheet(who, now.sheets[who].but(effects=tuple(filter(None, effects))))
    if new is None:
        now.events.append(EffectEnded(who, old))
