"""The card for `/recap`."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from bot.cards.card import Card
from bot.cards.log_wording import CharacterById, advance_of
from bot.cards.text import as_many_as_fit, date_markup, escaped, lines
from bot.records import logged
from bot.records.log import DAY, VisibleEntry
from bot.records.logged import LogEvent
from bot.rules.battle.events import Stop
from bot.rules.outcomes import Blow
from bot.rules.text.wording import as_sentence_start, counted, listed, shorten

_SECTION = 520  # characters in a section, so that the card fits two phone screens


@dataclass
class _FightSummary:
    foes: dict[str, logged.Joined] = field(default_factory=dict)  # by id
    end: logged.FightEnded | None = None
    eventful: bool = False


def recap_card(session: Sequence[VisibleEntry], by_id: CharacterById) -> Card:
    """Sums up a session's entries, which must come oldest first."""
    began, ended = session[0].entry.at, session[-1].entry.at
    when = date_markup(began)
    if ended - began >= DAY:  # an evening that passes midnight is still that evening
        when += f" to {date_markup(ended)}"
    events = [event for visible in session for event in visible.log_events]
    sections = {
        "Fights": [_fight_line(fight, by_id) for fight in _fights(session) if fight.eventful],
        "Moments": [*_moments(events, by_id), *_hardest_blow(events, by_id)],
        "Powers": _powers(events, by_id),
        "Things": _things(events, by_id),
        "Merits": [*_awards(events, by_id), *_advances(events, by_id)],
    }
    text = "\n\n".join(_section(title, rows) for title, rows in sections.items() if rows)
    rolls = sum(isinstance(event, logged.ScoreRolled) for event in events)
    quiet = f"A quiet session, with {counted(rolls, 'roll')}."
    return Card("Recap", lines(when, text or quiet))


def _section(title: str, rows: Sequence[str]) -> str:
    short_rows = [escaped(shorten(row, 250)) for row in rows]
    return lines(f"**{title}**", as_many_as_fit(short_rows, _SECTION))


def _listed_with_counts(counts: dict[str, int]) -> str:
    """Turns `{"gold": 5, "rope": 1}` into `gold x5 and rope`."""
    return listed([name if n == 1 else f"{name} x{n:,}" for name, n in counts.items()], most=6)


def _fights(session: Sequence[VisibleEntry]) -> list[_FightSummary]:
    """Returns the session's fights in the order in which they began."""
    fights = []
    under_way: dict[int, _FightSummary] = {}  # by channel
    for entry, events in session:
        channel = entry.channel
        for event in events:
            happens_only_in_a_fight = isinstance(event, logged.Joined | logged.FightEnded)
            began_before_the_session = happens_only_in_a_fight and channel not in under_way
            if isinstance(event, logged.FightStarted) or began_before_the_session:
                # A fight that began before the session is taken to have been eventful.
                under_way[channel] = _FightSummary(eventful=began_before_the_session)
                fights.append(under_way[channel])
            match event:
                case logged.Joined(ally=False):
                    under_way[channel].foes[event.who] = event
                case logged.FightEnded():
                    under_way.pop(channel).end = event
                case logged.Attacked() | logged.CastBegun() | logged.HealthChanged():
                    if channel in under_way:
                        under_way[channel].eventful = True
    return fights


def _fight_line(fight: _FightSummary, by_id: CharacterById) -> str:
    """Sums up a fight in one line: against which NPCs, and how it ended."""
    npc_foes = [foe for foe in fight.foes.values() if not by_id(foe.who).owner]
    against = f"Against {_counted_by_kind(npc_foes, by_id)}" if npc_foes else "A fight"
    if fight.end is None:
        return f"{against}: not over yet."
    length = f" after {counted(fight.end.length, fight.end.unit)}" if fight.end.length else ""
    return f"{against}: {fight.end.result}{length}."


def _counted_by_kind(events: Iterable[logged.Joined | logged.Fell], by_id: CharacterById) -> str:
    """Lists the events' characters, with an NPC's copies counted together: `Goblin x3 and Ogre`."""
    return _listed_with_counts(Counter(event.copy_of or by_id(event.who).name for event in events))


def _counted_by_name(ids: Iterable[str], by_id: CharacterById) -> str:
    """Lists characters with how often each is in `ids`, as in `Aria x2 and Bran`."""
    return _listed_with_counts(Counter(by_id(who).name for who in ids if who))


def _moments(events: Sequence[LogEvent], by_id: CharacterById) -> list[str]:
    """Returns a line for each kind of notable event, such as deaths or fumbles."""
    net_deaths = _deaths_less_revivals(events)
    revivals = -net_deaths  # negating a Counter keeps only what was below 0
    falls = [event for event in events if isinstance(event, logged.Fell)]
    fell_but_lived = [fall for fall in falls if not fall.foe and net_deaths[fall.who] <= 0]
    foes_felled = {fall.who: fall for fall in falls if fall.foe}  # each foe counts once
    perfect, fumbled = _perfect_and_fumbled(events)
    rested = [event.who for event in events if isinstance(event, logged.Rested)]
    names_by_title = {
        "Died": _counted_by_name(net_deaths.elements(), by_id),
        "Alive again": _counted_by_name(revivals.elements(), by_id),
        "Went down": _counted_by_kind(fell_but_lived, by_id),
        "Felled": _counted_by_kind(foes_felled.values(), by_id),
        "Perfect rolls": _counted_by_name(perfect, by_id),
        "Fumbles": _counted_by_name(fumbled, by_id),
        "Rested": _counted_by_name(rested, by_id),
    }
    return [f"{title}: {names}." for title, names in names_by_title.items() if names]


def _deaths_less_revivals(events: Sequence[LogEvent]) -> Counter[str]:
    """Counts deaths minus revivals, by id. It is -1 for one who began dead and was revived."""
    deaths = Counter[str]()
    for event in events:
        if isinstance(event, logged.Died):
            deaths[event.who] += 1
        elif isinstance(event, logged.Revived):
            deaths[event.who] -= 1
    return deaths


def _perfect_and_fumbled(events: Sequence[LogEvent]) -> tuple[list[str], list[str]]:
    """Returns the roller's id for each perfect roll, and then for each fumble."""
    perfect, fumbled = [], []
    for event in events:
        match event:
            # Migrated logs record a perfect blow that was evaded as a plain hit with a 1.
            case logged.Attacked(blow=Blow.PERFECT | Blow.CRITICAL) | logged.Attacked(natural=1):
                perfect.append(event.who)
            case logged.Checked(outcome="perfect"):
                perfect.append(event.who)
            case logged.Attacked(blow=Blow.FUMBLE | Blow.SELF_HIT):
                fumbled.append(event.who)
    return perfect, fumbled


def _hardest_blow(events: Sequence[LogEvent], by_id: CharacterById) -> Iterator[str]:
    """Yields a line for the first blow that did the most damage, if any did damage."""
    blows = []
    for event in events:
        if isinstance(event, logged.Attacked) and (event.waits or not event.target):
            continue  # it harmed nobody, or is logged again when it lands
        if isinstance(event, logged.Attacked | logged.Harmed):
            blows.append(event)
    hardest = max(blows, key=lambda blow: blow.damage or 0, default=None)
    if hardest and hardest.damage:
        yield f"Hardest blow: {hardest.damage}, {_who_hit_whom(hardest, by_id)}."


def _who_hit_whom(blow: logged.Attacked | logged.Harmed, by_id: CharacterById) -> str:
    """Says who dealt a blow and who took it, as in `by Aria's sword on Goblin 2`."""
    if isinstance(blow, logged.Attacked):
        attacker = by_id(blow.who).name
        target = "themselves" if blow.blow is Blow.SELF_HIT else by_id(blow.target).name
    else:
        target = by_id(blow.who).name
        if not blow.attacker:
            return f"to {target} from {blow.cause}" if blow.cause else f"to {target}"
        attacker = by_id(blow.attacker).name
    if blow.weapon:
        return f"by {attacker}'s {blow.weapon} on {target}"
    return f"by {attacker} on {target}"


def _powers(events: Sequence[LogEvent], by_id: CharacterById) -> list[str]:
    """Returns lines on the Powers that each character cast, failed at or was interrupted in."""
    checks = [event for event in events if isinstance(event, logged.Checked) and event.power]
    stops = [event for event in events if isinstance(event, logged.CastStopped)]
    cast = Counter((check.who, check.power) for check in checks if check.outcome != "failure")
    miscast = Counter((check.who, check.power) for check in checks if check.outcome == "failure")
    interrupted = Counter((stop.who, stop.power) for stop in stops if stop.how is Stop.INTERRUPTED)
    return [
        *_by_character(cast, by_id, "cast"),
        *_by_character(miscast, by_id, "failed to cast"),
        *_by_character(interrupted, by_id, "got interrupted in"),
    ]


def _things(events: Sequence[LogEvent], by_id: CharacterById) -> list[str]:
    """Returns lines on the things that each character gained, used or otherwise parted with."""
    gained, spent = Counter[tuple[str, str]](), Counter[tuple[str, str]]()
    for event in events:
        # `was` is None where the count is hidden.
        if isinstance(event, logged.ItemChanged) and event.was is not None:
            tally = gained if event.change > 0 else spent
            tally[event.who, event.item] += abs(event.change)
    used = Counter((event.who, event.item) for event in events if isinstance(event, logged.Used))
    return [
        *_by_character(gained, by_id, "gained"),
        *_by_character(used, by_id, "used"),
        *_by_character(spent - used, by_id, "parted with"),  # what was used was also spent
    ]


def _by_character(
    counts: Counter[tuple[str, str]], by_id: CharacterById, verb: str
) -> Iterator[str]:
    """Yields lines such as `Aria gained gold x5.` and `Bran and Cy each gained rope.`

    `counts` is keyed by a character's id and the name of a thing or Power.
    """
    things_by_character: dict[str, dict[str, int]] = {}
    for (who, thing), count in counts.items():
        things_by_character.setdefault(who, {})[thing] = count

    # Characters with the very same things share a line.
    names_by_phrase: dict[str, list[str]] = {}
    for who, things in things_by_character.items():
        phrase = _listed_with_counts(things)  # such as `gold x5 and rope`
        names_by_phrase.setdefault(phrase, []).append(by_id(who).name)
    for phrase, names in names_by_phrase.items():
        each = "each " if len(names) > 1 else ""
        yield f"{as_sentence_start(listed(names))} {each}{verb} {phrase}."


def _awards(events: Sequence[LogEvent], by_id: CharacterById) -> Iterator[str]:
    """Yields a line for each award of Merits, naming all who got it."""
    awards: dict[tuple[int, str, str], list[str]] = {}
    for event in events:
        if isinstance(event, logged.Awarded) and event.amount:
            award = event.amount, event.ability, event.reason
            awards.setdefault(award, []).append(by_id(event.who).name)
    for (amount, ability, reason), names in awards.items():
        for_ability = f" for {ability}" if ability else ""
        why = f" ({reason})" if reason else ""
        yield f"{_listed_with_counts(Counter(names))}: {amount:+}{for_ability}{why}."


def _advances(events: Sequence[LogEvent], by_id: CharacterById) -> Iterator[str]:
    """Yields a line for each character who spent Merits."""
    bought: dict[str, list[str]] = {}
    for event in events:
        if isinstance(event, logged.Bought):
            bought.setdefault(event.who, []).append(advance_of(event.advance))
    for who, advances in bought.items():
        yield f"{by_id(who).name} bought {listed(advances)}."
