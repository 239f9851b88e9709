"""What the log keeps of a battle's events."""

from collections.abc import Iterable, Iterator, Mapping

from bot.records.log import Deed, Did
from bot.rules.battle import events as battle
from bot.rules.outcomes import Check, Special
from bot.rules.pool import Pool
from bot.rules.sheet import Sheet

EVADED = "evaded"


def checked(who: str, check: Check) -> Deed:
    outcome = "success" if check.success else "failure"
    return Deed(
        did=Did.CHECKED,
        who=who,
        what=check.score.name,
        how=Special.PERFECT if check.special is Special.PERFECT else outcome,
        sides=check.score.sides,
        natural=check.natural,
        needed=check.target,
    )


def pool_changed(who: str, name: str, was: Pool, now: Pool, told: str = "") -> Deed:
    """`told` is the change as it was typed, if it was."""
    return Deed(did=Did.POOL, who=who, what=name, how=told, was=was.current, now=now)


def deeds_of(events: Iterable[battle.Event], sheets: Mapping[str, Sheet]) -> Iterator[Deed]:
    for event in events:
        match event:
            case battle.Struck(who, target, attack, landing):
                yield Deed(
                    did=Did.ATTACKED,
                    who=who,
                    whom=target or "",
                    what=attack.weapon,
                    how=EVADED if landing and landing.evasion.evaded else attack.blow,
                    amount=landing.taken if landing and landing.damage else None,
                    sides=attack.check.score.sides,
                    natural=attack.check.natural,
                    needed=attack.check.target,
                    waits=bool(event.waits),
                )
            case battle.HealthChanged(who, was, now):
                yield pool_changed(who, sheets[who].words.health, was, now)
            case battle.CastChecked(who, _, check):
                yield checked(who, check)
            case _:
                yield from _other_deeds(event)


def _other_deeds(event: battle.Event) -> Iterator[Deed]:
    match event:
        case battle.Landed(who, landing):
            how = EVADED if landing.evasion.evaded else ""
            yield Deed(did=Did.TOOK, who=who, how=how, amount=landing.taken)
        case battle.Spent(who, supply, left):
            yield Deed(did=Did.ITEM, who=who, what=supply, amount=-1, was=left + 1)
        case battle.CastBegun(who, casting):
            yield Deed(did=Did.CAST, who=who, what=casting.power, amount=casting.cost)
        case battle.CastStopped(who, casting, how):
            yield Deed(did=Did.CAST_STOPPED, who=who, what=casting.power, how=how)
        case battle.EffectRolled(who, effect, rolled):
            did = Did.TOOK if effect.each.startswith("-") else Did.HEALED
            yield Deed(did=did, who=who, what=effect.name, amount=max(rolled.total, 0))
        case battle.EffectEnded(who, effect):
            yield Deed(did=Did.EFFECT_OFF, who=who, what=effect.name)
        case battle.Odd(who, battle.Oddity.JOINS):
            yield Deed(did=Did.JOINED, who=who)
