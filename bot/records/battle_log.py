"""Turns a battle's events into log events."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Literal

from bot.records import logged
from bot.records.logged import LogEvent
from bot.rules.battle import events as battle
from bot.rules.outcomes import Check, Special
from bot.rules.sheets.sheet import Sheet


def check_event(who: str, check: Check, power: str = "") -> logged.Checked:
    """Returns the log event for a check by the character `who`, and any Power that it casts."""
    outcome: Literal["perfect", "success", "failure"] = "success" if check.success else "failure"
    if check.special is Special.PERFECT:
        outcome = "perfect"
    return logged.Checked(
        who=who,
        score=check.score.name,
        outcome=outcome,
        power=power,
        sides=check.score.sides,
        natural=check.natural,
        needed=check.target,
    )


def for_the_log(events: Iterable[battle.Event], sheets: Mapping[str, Sheet]) -> Iterator[LogEvent]:
    """Converts a battle's events to log events, dropping the kinds that are not logged."""
    return filter(None, (_log_event(event, sheets[event.who]) for event in events))


def _log_event(event: battle.Event, sheet: Sheet) -> LogEvent | None:  # noqa: C901
    """Returns a battle event as the log keeps it, or None. `sheet` is that of `event.who`."""
    match event:
        case battle.Struck():
            return _attacked(event)
        case battle.HealthChanged(who, was, now):
            return logged.HealthChanged(who=who, pool=sheet.words.health, was=was.current, now=now)
        case battle.Landed(who, landing) if landing.evasion.evaded:
            return logged.Evaded(who=who)
        case battle.Landed(who, landing, _health, attacker, cause, waits=False):
            return logged.Harmed(who=who, damage=landing.taken, attacker=attacker, weapon=cause)
        case battle.Healed(who, amount, _health, cause):
            return logged.Healed(who=who, amount=amount, cause=cause)
        case battle.Spent(who, supply, amount, left):
            return logged.ItemChanged(who=who, item=supply, change=-amount, was=left + amount)
        case battle.Used(who, thing):
            return logged.Used(who=who, item=thing.name)
        case battle.Worn(who, piece, on):
            return logged.Wore(who=who, piece=piece, on=on)
        case battle.CastBegun(who, casting):
            first_target = next(iter(casting.targets), "")
            return logged.CastBegun(
                who=who, power=casting.power, cost=casting.cost, target=first_target
            )
        case battle.CastChecked(who, casting, check):
            return check_event(who, check, casting.power)
        case battle.Unreached(who, obstacle):
            return logged.Unreached(who=who, obstacle=obstacle)
        case battle.WeaponBack(who, weapon):
            return logged.Recovered(who=who, weapon=weapon)
        case battle.CastStopped(who, casting, how):
            return logged.CastStopped(who=who, power=casting.power, how=how)
        case battle.EffectBegun(who, effect):
            return logged.EffectBegun(who=who, effect=effect.name)
        case battle.EffectRolled(who, effect, rolled) if effect.each.startswith("-"):  # as `-1d6`
            return logged.Harmed(who=who, cause=effect.name, damage=max(rolled.total, 0))
        case battle.EffectRolled(who, effect, rolled):
            return logged.Healed(who=who, cause=effect.name, amount=max(rolled.total, 0))
        case battle.EffectEnded(who, effect):
            return logged.EffectEnded(who=who, effect=effect.name)
        case battle.Rested(who):
            return logged.Rested(who=who)
        case battle.Irregular(who, battle.Irregularity.JOINS):
            return logged.Joined(who=who)
    return None


def _attacked(struck: battle.Struck) -> logged.Attacked:
    check, landing = struck.attack.check, struck.landing
    return logged.Attacked(
        who=struck.who,
        target=struck.target or "",
        weapon=struck.attack.weapon,
        blow=struck.attack.blow,
        evaded=bool(landing and landing.evasion.evaded),
        damage=landing.taken if landing and landing.damage else None,
        sides=check.score.sides,
        natural=check.natural,
        needed=check.target,
        waits=bool(struck.waits),
    )
