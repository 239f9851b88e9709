"""A rest: poison runs out, timed effects end, and health and AEPs come back."""

import re
from typing import NamedTuple

from bot.rules.battle import timing
from bot.rules.battle.battle import Battle, BattleDraft, Step
from bot.rules.battle.events import Rested
from bot.rules.damage import Damage, Rolled, read_damage
from bot.rules.dice.notation import Roll
from bot.rules.refusal import Refusal, require_within
from bot.rules.sheets.pool import Pool
from bot.rules.text.names import fold
from bot.rules.text.normalize import normalized


class Recovery(NamedTuple):
    """How much of a pool a rest gives back: dice, a percentage of its maximum, or else all."""

    dice: Damage | None = None
    percent: int | None = None

    def of(self, pool: Pool, roll: Roll) -> Rolled:
        """Returns how much `pool` gets back, which may be more than it lacks."""
        if self.dice is not None:
            return self.dice.roll(roll)
        if self.percent is not None:
            share = pool.maximum * self.percent // 100
            return Rolled(faces=(), bonus=share, note=f"{self.percent}%")
        return Rolled(faces=(), bonus=pool.maximum - pool.current)


def read_recovery(typed: str | None, option: str) -> Recovery:
    """Parses `full` (the default), `half`, `25%`, `5` or dice. A refusal names `option`."""
    text = fold(normalized(typed or "full")).removeprefix("+").strip()
    text = {"half": "50%", "none": "0"}.get(text, text)
    if text in ("full", "all", "max"):
        return Recovery()
    if percent := re.fullmatch("([0-9]{1,9}) ?%", text):
        return Recovery(percent=require_within("A percentage", int(percent[1]), 0, 100))
    if text.startswith("-") or not re.match("[0-9d(]", text):
        raise Refusal(f"Here `{option}` is what comes back, such as `5`, `2d6`, `25%` or `0`.")
    return Recovery(dice=read_damage(text))


def rest(battle: Battle, health: Recovery, aeps: Recovery, roll: Roll) -> Step:
    """Rests everyone in the battle. Dice are rolled for each, if they have anything to regain.

    `health` and `aeps` say how much of each comes back.
    """
    # Timed effects that harm or heal, such as poison, first make all their remaining rolls.
    battle, effect_events = timing.run_out(battle, bearers=battle.sheets, roll=roll)
    draft = BattleDraft(battle, roll)
    draft.events += effect_events
    for who, sheet in battle.sheets.items():
        timing.end_timed(draft, who)
        draft.recover_weapons(who, sheet.lost)
        healed = _gain(sheet.health, health, roll)
        regained = _gain(sheet.aeps, aeps, roll)
        draft.events.append(Rested(who, healed, regained))
        if healed:
            draft.add_health(who, max(healed.total, 0))
        if regained:
            draft.set_sheet(who, draft.sheets[who].plus_aeps(max(regained.total, 0)))
    return draft.result()


def _gain(pool: Pool | None, recovery: Recovery, roll: Roll) -> Rolled | None:
    """Rolls what the pool regains, with a note if that is too much. None if it lacks nothing."""
    if not pool or pool.current == pool.maximum:
        return None
    gain = recovery.of(pool, roll)
    missing = pool.maximum - pool.current
    if gain.total <= missing:
        return gain
    needed = f"only {missing} needed"
    return gain._replace(note=f"{gain.note}, {needed}" if gain.note else needed)
