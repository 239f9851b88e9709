"""The card for `/recap`."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime

from bot.cards.card import Card
from bot.cards.deeds import NameOf
from bot.cards.text import as_many_as_fit, lines, plain
from bot.records.log import Deed, Did
from bot.records.recap import Fought, Recap
from bot.rules.outcomes import Blow
from bot.rules.wording import counted, listed, shorten

_SECTION = 520  # characters, so that all fit two screens of a phone


def recap_card(recap: Recap, named: NameOf) -> Card:
    first, last = (datetime.fromtimestamp(at, UTC) for at in (recap.began, recap.ended))
    span = f"{first.day} {first:%B}"
    if first.date() != last.date():
        span += f" to {last.day} {last:%B}"
    sections = {
        "Fights": [_fight(fight, named) for fight in recap.fights],
        "Moments": list(_moments(recap, named)),
        "Powers": _by_character(recap.cast, named, "cast"),
        "Things": [
            *_by_character(recap.gained, named, "gained", players=True),
            *_by_character(recap.spent, named, "parted with", players=True),
        ],
        "Merits": list(_merits(recap, named)),
    }
    text = "\n\n".join(
        lines(f"**{title}**", as_many_as_fit([plain(shorten(row, 250)) for row in rows], _SECTION))
        for title, rows in sections.items()
        if rows
    )
    quiet = f"A quiet session, with {counted(recap.rolls, 'roll')} and nothing gained or lost."
    return Card(f"Recap: {span}", text or quiet)


def _times(counts: Iterable[tuple[str, int]]) -> str:
    return listed([name if n == 1 else f"{name} x{n:,}" for name, n in counts if n], most=6)


def _fight(fight: Fought, named: NameOf) -> str:
    foes = Counter(d.what or named(d.who).name for d in fight.foes if not named(d.who).owner)
    against = f"Against {_times(foes.items())}" if foes else "A fight"
    if fight.end is None:
        return f"{against}: not over yet."
    result = {"won": "won", "lost": "lost"}.get(fight.end.how, "broken off")
    return f"{against}: {result} after {counted(fight.end.amount or 0, fight.end.what)}."


def _moments(recap: Recap, named: NameOf) -> Iterator[str]:
    def who(counts: Counter[str], *, players: bool | None = None) -> str:
        chosen = (c for c in counts if c and players in (None, bool(named(c).owner)))
        return _times((named(character).name, counts[character]) for character in chosen)

    for title, names in {
        "Went down": who(recap.fell, players=True),
        "Felled": who(recap.fell, players=False),
        "Perfect rolls": who(recap.perfect),
        "Fumbles": who(recap.fumbled),
    }.items():
        if names:
            yield f"{title}: {names}."
    if blow := recap.hardest:
        yield f"Hardest blow: {blow.amount}, {_source(blow, named)}."


def _source(blow: Deed, named: NameOf) -> str:
    name = named(blow.who).name
    if blow.did is Did.TOOK:
        return f"to {name} from {blow.what}" if blow.what else f"to {name}"
    weapon = f"{name}'s {blow.what}" if blow.what else name
    return f"by {weapon} on {'themselves' if blow.how == Blow.SELF_HIT else named(blow.whom).name}"


def _by_character(
    counts: Counter[tuple[str, str]], named: NameOf, verb: str, *, players: bool = False
) -> list[str]:
    """Those with the same list share a line."""
    lists: dict[str, list[str]] = {}
    for who in dict.fromkeys(who for who, _ in counts if named(who).owner or not players):
        things = _times((what, number) for (whose, what), number in counts.items() if whose == who)
        lists.setdefault(things, []).append(named(who).name)
    return [
        f"{listed(names)} {'each ' if len(names) > 1 else ''}{verb} {things}."
        for things, names in lists.items()
    ]


def _merits(recap: Recap, named: NameOf) -> Iterator[str]:
    awards: dict[tuple[int, str, str], list[str]] = {}
    for deed in recap.awards:
        if deed.amount:
            awards.setdefault((deed.amount, deed.what, deed.how), []).append(named(deed.who).name)
    for (amount, ability, reason), names in awards.items():
        tied = f" for {ability}" if ability else ""
        yield f"{_times(Counter(names).items())}: {amount:+}{tied}{reason and f' ({reason})'}."
    for who in dict.fromkeys(deed.who for deed in recap.advances):
        bought: Sequence[str] = [deed.what for deed in recap.advances if deed.who == who]
        yield f"{named(who).name} bought {listed(bought)}."
