"""The card for `/recap`."""

from collections import Counter
from collections.abc import Iterable, Iterator

from bot.cards.card import Card
from bot.cards.log_wording import NameOf, advance_of
from bot.cards.text import as_many_as_fit, date, lines, plain
from bot.records import logged
from bot.records.recap import Fought, Recap
from bot.rules.outcomes import Blow
from bot.rules.text.wording import capital, counted, listed, shorten

_DAY = 86_400  # seconds
_SECTION = 520  # characters in a section, so that the card fits two phone screens


def recap_card(recap: Recap, named: NameOf) -> Card:
    when = date(recap.began)
    if recap.ended - recap.began >= _DAY:  # an evening that passes midnight is still that evening
        when += f" to {date(recap.ended)}"
    sections = {
        "Fights": [_fight(fight, named) for fight in recap.fights],
        "Moments": list(_moments(recap, named)),
        "Powers": [
            *_by_character(recap.cast, named, "cast"),
            *_by_character(recap.miscast, named, "failed to cast"),
            *_by_character(recap.interrupted, named, "got interrupted in"),
        ],
        "Things": [
            *_by_character(recap.gained, named, "gained"),
            *_by_character(recap.used, named, "used"),
            *_by_character(recap.spent - recap.used, named, "parted with"),
        ],
        "Merits": list(_merits(recap, named)),
    }
    blocks = []
    for title, rows in sections.items():
        if rows:
            short_rows = [plain(shorten(row, 250)) for row in rows]
            blocks.append(lines(f"**{title}**", as_many_as_fit(short_rows, _SECTION)))
    text = "\n\n".join(blocks)
    quiet = f"A quiet session, with {counted(recap.rolls, 'roll')}."
    return Card("Recap", lines(when, text or quiet))


def _times(counts: Iterable[tuple[str, int]]) -> str:
    return listed([name if n == 1 else f"{name} x{n:,}" for name, n in counts if n], most=6)


def _fight(fight: Fought, named: NameOf) -> str:
    """Sums up a fight in one line: against which NPCs, and how it ended."""
    foes = [foe for foe in fight.foes.values() if not named(foe.who).owner]
    against = f"Against {_by_kind(foes, named)}" if foes else "A fight"
    if fight.end is None:
        return f"{against}: not over yet."
    length = f" after {counted(fight.end.length, fight.end.unit)}" if fight.end.length else ""
    return f"{against}: {fight.end.result}{length}."


def _by_kind(events: Iterable[logged.Joined | logged.Fell], named: NameOf) -> str:
    return _times(Counter(event.copy_of or named(event.who).name for event in events).items())


def _moments(recap: Recap, named: NameOf) -> Iterator[str]:
    """Yields a line for each kind of notable event, such as deaths or fumbles."""

    def by_name(counts: Counter[str]) -> str:
        totals = Counter[str]()
        for who, count in counts.items():
            if who and count > 0:
                totals[named(who).name] += count
        return _times(totals.items())

    survived = [fall for fall in recap.falls if recap.deaths[fall.who] <= 0]
    names_by_title = {
        "Died": by_name(recap.deaths),
        "Alive again": by_name(-recap.deaths),  # a death taken back counts as -1
        "Went down": _by_kind(survived, named),
        "Felled": _by_kind(recap.felled.values(), named),
        "Perfect rolls": by_name(recap.perfect),
        "Fumbles": by_name(recap.fumbled),
        "Rested": by_name(recap.rests),
    }
    for title, names in names_by_title.items():
        if names:
            yield f"{title}: {names}."
    if blow := recap.hardest:
        yield f"Hardest blow: {blow.damage}, {_source(blow, named)}."


def _source(blow: logged.Attacked | logged.Harmed, named: NameOf) -> str:
    """Says who dealt a blow and who took it, as in `by Aria's sword on Goblin 2`."""
    name = named(blow.who).name
    if isinstance(blow, logged.Attacked):
        attacker = name
        target = "themselves" if blow.blow is Blow.SELF_HIT else named(blow.target).name
    elif blow.attacker:
        attacker, target = named(blow.attacker).name, name
    else:
        return f"to {name} from {blow.cause}" if blow.cause else f"to {name}"
    if blow.weapon:
        return f"by {attacker}'s {blow.weapon} on {target}"
    return f"by {attacker} on {target}"


def _by_character(counts: Counter[tuple[str, str]], named: NameOf, verb: str) -> list[str]:
    """Returns lines such as `Aria gained gold x5.` Characters with the same counts share one.

    `counts` is keyed by a character's id and the name of a thing or Power.
    """
    names_by_things: dict[str, list[str]] = {}
    for who in dict.fromkeys(who for who, _ in counts):
        things = _times((what, number) for (whose, what), number in counts.items() if whose == who)
        names_by_things.setdefault(things, []).append(named(who).name)
    return [
        f"{capital(listed(names))} {'each ' if len(names) > 1 else ''}{verb} {things}."
        for things, names in names_by_things.items()
    ]


def _merits(recap: Recap, named: NameOf) -> Iterator[str]:
    """Yields a line for each award, naming all who got it, and then one for each buyer."""
    awards: dict[tuple[int, str, str], list[str]] = {}
    for event in recap.awards:
        if event.amount:
            award = event.amount, event.ability, event.reason
            awards.setdefault(award, []).append(named(event.who).name)
    for (amount, ability, reason), names in awards.items():
        for_ability = f" for {ability}" if ability else ""
        why = f" ({reason})" if reason else ""
        yield f"{_times(Counter(names).items())}: {amount:+}{for_ability}{why}."
    for who in dict.fromkeys(event.who for event in recap.advances):
        bought = [advance_of(event.advance) for event in recap.advances if event.who == who]
        yield f"{named(who).name} bought {listed(bought)}."
