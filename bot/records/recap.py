"""A session, counted from its deeds."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from bot.records.log import Deed, Did, Told
from bot.rules.outcomes import Blow

_BEST = (Blow.PERFECT, Blow.CRITICAL)
_WORST = (Blow.FUMBLE, Blow.SELF_HIT)


@dataclass
class Fought:
    foes: list[Deed] = field(default_factory=list)  # as each joined
    end: Deed | None = None


@dataclass
class Recap:
    began: int
    ended: int
    fights: list[Fought] = field(default_factory=list)
    fell: Counter[str] = field(default_factory=Counter)
    perfect: Counter[str] = field(default_factory=Counter)
    fumbled: Counter[str] = field(default_factory=Counter)
    hardest: Deed | None = None
    cast: Counter[tuple[str, str]] = field(default_factory=Counter)  # by caster and Power
    gained: Counter[tuple[str, str]] = field(default_factory=Counter)  # by holder and item
    spent: Counter[tuple[str, str]] = field(default_factory=Counter)
    awards: list[Deed] = field(default_factory=list)
    advances: list[Deed] = field(default_factory=list)
    rolls: int = 0


def recap_of(session: Sequence[Told]) -> Recap:
    """Its entries come oldest first."""
    recap, under_way = Recap(session[0].entry.at, session[-1].entry.at), dict[int, Fought]()
    for entry, deeds in session:
        for deed in deeds:
            _count_fights(recap, under_way, entry.channel, deed)
            _count_rolls(recap, deed)
            _count_gains(recap, deed)
    return recap


def _count_fights(recap: Recap, under_way: dict[int, Fought], channel: int, deed: Deed) -> None:
    if deed.did not in (Did.FIGHT_STARTED, Did.JOINED, Did.FIGHT_ENDED):
        return
    if deed.did is Did.FIGHT_STARTED or channel not in under_way:
        recap.fights.append(Fought())
        under_way[channel] = recap.fights[-1]
    if deed.did is Did.JOINED and not deed.how:
        under_way[channel].foes.append(deed)
    elif deed.did is Did.FIGHT_ENDED:
        under_way.pop(channel).end = deed


def _count_rolls(recap: Recap, deed: Deed) -> None:
    if deed.natural:
        recap.rolls += 1
        attack_on_one = deed.did is Did.ATTACKED and deed.natural == 1
        recap.perfect[deed.who] += deed.how in _BEST or attack_on_one
        recap.fumbled[deed.who] += deed.how in _WORST
    lands = deed.did is Did.TOOK or (deed.did is Did.ATTACKED and deed.whom and not deed.waits)
    if lands and (deed.amount or 0) > ((recap.hardest and recap.hardest.amount) or 0):
        recap.hardest = deed
    if deed.did is Did.POOL and deed.what != "AEP" and deed.now:
        recap.fell[deed.who] += deed.now.current <= 0 < (deed.was or 0)


def _count_gains(recap: Recap, deed: Deed) -> None:
    amount = deed.amount or 0
    if deed.did is Did.CAST:
        recap.cast[deed.who, deed.what] += 1
    elif deed.did is Did.CAST_STOPPED:
        recap.cast -= Counter([(deed.who, deed.what)])
    elif deed.did is Did.ITEM:
        (recap.gained if amount > 0 else recap.spent)[deed.who, deed.what] += abs(amount)
    elif deed.did is Did.AWARDED:
        recap.awards.append(deed)
    elif deed.did is Did.BOUGHT:
        recap.advances.append(deed)
