"""Counts up a session from its log events."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from bot.records import logged
from bot.records.log import VisibleEntry
from bot.records.logged import LogEvent
from bot.rules.battle.events import Stop
from bot.rules.outcomes import Blow


@dataclass
class Fought:
    foes: dict[str, logged.Joined] = field(default_factory=dict)  # by id
    end: logged.FightEnded | None = None
    eventful: bool = False


@dataclass
class Recap:
    began: int
    ended: int
    fights: list[Fought] = field(default_factory=list)
    falls: list[logged.Fell] = field(default_factory=list)
    felled: dict[str, logged.Fell] = field(default_factory=dict)  # foes, by id
    deaths: Counter[str] = field(default_factory=Counter)  # -1 for an earlier one taken back
    rests: Counter[str] = field(default_factory=Counter)
    perfect: Counter[str] = field(default_factory=Counter)
    fumbled: Counter[str] = field(default_factory=Counter)
    hardest: logged.Attacked | logged.Harmed | None = None
    cast: Counter[tuple[str, str]] = field(default_factory=Counter)  # by caster and Power
    miscast: Counter[tuple[str, str]] = field(default_factory=Counter)
    interrupted: Counter[tuple[str, str]] = field(default_factory=Counter)
    gained: Counter[tuple[str, str]] = field(default_factory=Counter)  # by holder and item
    spent: Counter[tuple[str, str]] = field(default_factory=Counter)
    used: Counter[tuple[str, str]] = field(default_factory=Counter)  # `spent` has these too
    awards: list[logged.Awarded] = field(default_factory=list)
    advances: list[logged.Bought] = field(default_factory=list)
    rolls: int = 0


def recap_of(session: Sequence[VisibleEntry]) -> Recap:
    """Counts up the entries, which must come oldest first."""
    recap = Recap(session[0].entry.at, session[-1].entry.at)
    under_way: dict[int, Fought] = {}  # by channel
    for entry, events in session:
        for event in events:
            _count_fights(recap, under_way, entry.channel, event)
            _count_rolls(recap, event)
            _count_fates(recap, event)
            _count_gains(recap, event)
    recap.fights = [fight for fight in recap.fights if fight.eventful]
    return recap


def _count_fights(
    recap: Recap, under_way: dict[int, Fought], channel: int, event: LogEvent
) -> None:
    """Adds an event from `channel` to its fight. `under_way` has each channel's open fight."""
    begins = isinstance(event, logged.FightStarted)
    began_earlier = (
        isinstance(event, logged.Joined | logged.FightEnded) and channel not in under_way
    )
    if begins or began_earlier:
        # A fight that began before these entries is taken to have been eventful.
        under_way[channel] = Fought(eventful=began_earlier)
        recap.fights.append(under_way[channel])
    if channel not in under_way:
        return
    match event:
        case logged.Joined(ally=False):
            under_way[channel].foes[event.who] = event
        case logged.Attacked() | logged.CastBegun() | logged.HealthChanged():
            under_way[channel].eventful = True
        case logged.FightEnded():
            under_way.pop(channel).end = event


def _count_rolls(recap: Recap, event: LogEvent) -> None:
    """Adds an event to the recap's rolls, castings and hardest blow."""
    if isinstance(event, logged.ScoreRolled):
        recap.rolls += 1
    match event:
        case logged.Attacked(who=who, blow=blow):
            is_perfect = blow in (Blow.PERFECT, Blow.CRITICAL) or event.natural == 1
            recap.perfect[who] += int(is_perfect)
            recap.fumbled[who] += int(blow in (Blow.FUMBLE, Blow.SELF_HIT))
            if event.target and not event.waits:
                _keep_if_hardest(recap, event)
        case logged.Checked(who=who, outcome=outcome, power=power):
            recap.perfect[who] += int(outcome == "perfect")
            if power:
                castings = recap.miscast if outcome == "failure" else recap.cast
                castings[who, power] += 1
        case logged.CastStopped(who=who, power=power, how=Stop.INTERRUPTED):
            recap.interrupted[who, power] += 1
        case logged.Harmed():
            _keep_if_hardest(recap, event)


def _keep_if_hardest(recap: Recap, blow: logged.Attacked | logged.Harmed) -> None:
    hardest = recap.hardest.damage if recap.hardest else None
    if (blow.damage or 0) > (hardest or 0):
        recap.hardest = blow


def _count_fates(recap: Recap, event: LogEvent) -> None:
    match event:
        case logged.Fell(who=who, foe=True):
            recap.felled[who] = event
        case logged.Fell():
            recap.falls.append(event)
        case logged.Died(who=who):
            recap.deaths[who] += 1
        case logged.Revived(who=who):
            recap.deaths[who] -= 1
        case logged.Rested(who=who):
            recap.rests[who] += 1


def _count_gains(recap: Recap, event: LogEvent) -> None:
    match event:
        case logged.ItemChanged(who=who, item=item, change=change) if event.was is not None:
            # `was` is None where the count is hidden.
            tally = recap.gained if change > 0 else recap.spent
            tally[who, item] += abs(change)
        case logged.Used(who=who, item=item):
            recap.used[who, item] += 1
        case logged.Awarded():
            recap.awards.append(event)
        case logged.Bought():
            recap.advances.append(event)
