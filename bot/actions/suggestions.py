"""What autocomplete offers. Each function shows only what the caller may know."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from itertools import islice
from typing import TypeAlias

from bot.actions import history, macros, merits
from bot.actions.actors import who_acts
from bot.actions.casting import GAME, avatar_of
from bot.actions.finding import (
    acting,
    game_here,
    is_here,
    known,
    of_game,
    own,
    party_listings,
    several,
)
from bot.actions.table import Table
from bot.cards.history import label as entry_label
from bot.records.characters import NOBODY, PARTY, Character, Listing
from bot.rules.dice.difficulties import steps_of
from bot.rules.games import GAMES
from bot.rules.lejendary.merits import for_sale, raise_score
from bot.rules.lejendary.powers import GRADES
from bot.rules.names import fold
from bot.rules.refusal import Refusal, shorten

MAX_SUGGESTIONS = 25
MAX_LABEL = 100

Filled: TypeAlias = Mapping[str, str]
"""The command's options, as far as they have been typed."""
TYPED = ""
"""In `Filled`, the option that is being typed."""
Suggestion: TypeAlias = str | tuple[str, str]
"""A value, perhaps with a detail to show beside it."""
Suggester: TypeAlias = Callable[[Table, Filled], Iterable[Suggestion]]


def _labelled(table: Table, suggester: Suggester, filled: Filled) -> dict[str, str]:
    """Each value, with its label."""
    labels: dict[str, str] = {}
    with suppress(Refusal):
        for suggestion in suggester(table, filled):
            value, detail = (suggestion, "") if isinstance(suggestion, str) else suggestion
            room = MAX_LABEL - len(value) - len(" ()")
            label = f"{value} ({shorten(detail, room)})" if detail and room > 1 else value
            if 0 < len(value) <= MAX_LABEL:
                labels.setdefault(value, label)
    return labels


def suggest(
    table: Table, suggesters: Mapping[str, Suggester], option: str, filled: Filled
) -> list[tuple[str, str]]:
    """Labels and values. A tap on the first never changes the meaning of what was typed."""
    typed, key = filled[option].strip(), fold(filled[option])
    filled = {**unlabelled(table, suggesters, filled), TYPED: typed}
    labels = _labelled(table, suggesters[option], filled)
    fitting = [(label, value) for value, label in labels.items() if key in fold(label)]
    fitting.sort(key=lambda pair: (key not in map(fold, pair), not fold(pair[1]).startswith(key)))
    if fitting and key not in fold(fitting[0][1]) and key != fold(fitting[0][0]):
        fitting.insert(0, (typed, typed))
    return fitting[:MAX_SUGGESTIONS]


def unlabelled(table: Table, suggesters: Mapping[str, Suggester], filled: Filled) -> Filled:
    """Discord often sends a suggestion's label in place of its value."""
    values = dict(filled)
    # Who acts comes first, as it decides what the other options suggest.
    for option in sorted(suggesters, key=lambda option: option != "who"):
        if " (" in (typed := values.get(option, "")):
            labels = _labelled(table, suggesters[option], {**values, TYPED: ""})
            for value, label in labels.items():
                if label != value and label in typed and typed not in labels:
                    values[option] = values[option].replace(label, value)
    return values


def or_new(suggester: Suggester) -> Suggester:
    """For an option that also takes a name that is not among its suggestions."""
    return lambda table, filled: [*suggester(table, filled), filled[TYPED]]


def _here_first(table: Table, listings: Iterable[Listing]) -> list[str]:
    return [c.name for c in sorted(listings, key=lambda c: (not is_here(table, c), not c.fight))]


def _groups(listings: Iterable[Listing]) -> list[Suggestion]:
    return [(c.copy_of, "all of them") for c in listings if c.fight and c.name != c.copy_of]


def anyone(table: Table, filled: Filled) -> Iterable[Suggestion]:
    return _here_first(table, known(table))


def controlled(table: Table, filled: Filled) -> Iterable[Suggestion]:
    return _here_first(table, (c for c in known(table) if table.controls(c)))


def actors(table: Table, filled: Filled) -> Iterable[Suggestion]:
    mine = [c for c in known(table, in_play=True) if table.controls(c)]
    return _here_first(table, mine)


def attackers(table: Table, filled: Filled) -> Iterable[Suggestion]:
    return [*_groups(known(table) if table.is_gm else []), *actors(table, filled)]


def party_or_actors(table: Table, filled: Filled) -> Iterable[Suggestion]:
    return [*[PARTY] * table.is_gm, *attackers(table, filled)]


def players(table: Table, filled: Filled) -> Iterable[Suggestion]:
    return _here_first(table, (c for c in known(table) if c.owner))


def party_or_players(table: Table, filled: Filled) -> Iterable[Suggestion]:
    return [PARTY, *players(table, filled)]


def targets(table: Table, filled: Filled) -> Iterable[Suggestion]:
    """The other side first: NPCs for a player, and the party for a GM."""
    others = [
        c
        for c in of_game(known(table, in_play=True), game_here(table))
        if c.owner != table.caller.user
    ]
    others.sort(key=lambda c: (not is_here(table, c), bool(c.owner) != table.is_gm, not c.fight))
    return [*(c.name for c in others if is_here(table, c)), NOBODY, *(c.name for c in others)]


def power_targets(table: Table, filled: Filled) -> Iterable[Suggestion]:
    listings = known(table, in_play=True)
    return [PARTY, *_groups(listings), *_here_first(table, listings)]


def foes(table: Table, filled: Filled) -> Iterable[Suggestion]:
    table.require_gm("add foes")
    game = table.fight.game if table.fight else game_here(table)
    listings = of_game(table.store.listings(fight=0), game)
    return [c.name for c in sorted(listings, key=lambda c: (bool(c.owner), not is_here(table, c)))]


def combatants(table: Table, filled: Filled) -> Iterable[Suggestion]:
    fighting = [c for c in known(table) if table.fight and table.fight.get(c.id)]
    return [*(c.name for c in fighting), *_groups(fighting)]


def effects(table: Table, filled: Filled) -> Iterable[Suggestion]:
    return [e.name for c in (table.fight.combatants if table.fight else ()) for e in c.effects]


def _actor(table: Table, filled: Filled, game: str | None = None) -> Character:
    return acting(table, filled.get("who"), game)


def scores(table: Table, filled: Filled) -> Iterable[Suggestion]:
    sheet = _actor(table, filled).sheet
    return [(name, str(sheet.score(name).value)) for name in sheet.score_names()]


def party_scores(table: Table, filled: Filled) -> Iterable[Suggestion]:
    table.require_gm("call for a roll")
    return [
        name for c in several(table, filled.get("who") or PARTY) for name in c.sheet.score_names()
    ]


def difficulties(table: Table, filled: Filled) -> Iterable[Suggestion]:
    games = {game_here(table), *(c.game for c in own(table) or party_listings(table, None))}
    return [(d, steps_of(d)) for name in GAMES if name in games for d in GAMES[name].difficulties]


def weapons(table: Table, filled: Filled) -> Iterable[Suggestion]:
    attacker = who_acts(table, filled.get("who"), None)[0]
    return [(weapon.name, weapon.dice or "") for weapon in attacker.sheet.weapons]


def powers(table: Table, filled: Filled) -> Iterable[Suggestion]:
    caster = who_acts(table, filled.get("who"), GAME)[0]
    return [(p.name, f"{p.cost.numeral}, {p.cost.aeps} AEPs") for p in avatar_of(caster).powers]


def purchases(table: Table, filled: Filled) -> Iterable[Suggestion]:
    avatar = avatar_of(_actor(table, filled, GAME))
    offers = {name: raise_score(avatar, name, 1) for name in for_sale(avatar)}
    return [
        (name, f"{offer.what.removeprefix(name).strip()}: {offer.price} Merits")
        for name, offer in offers.items()
    ]


def abilities(table: Table, filled: Filled) -> Iterable[Suggestion]:
    return merits.abilities_of(several(table, filled.get("who") or PARTY, game=GAME))


def saved_for(table: Table, filled: Filled) -> Iterable[Suggestion]:
    """Abilities not yet learned that specific Merits are tied to."""
    character = _actor(table, filled, GAME)
    return [
        name for name in character.merits.specific if name not in avatar_of(character).abilities
    ]


def grades(table: Table, filled: Filled) -> Iterable[Suggestion]:
    return [(g.numeral, f"{g.name}: {g.seconds} s, {g.aeps} AEPs") for g in GRADES.values()]


def macro_names(table: Table, filled: Filled) -> Iterable[Suggestion]:
    return [(name, macro.dice) for name, macro in macros.mine(table).items()]


def log_entries(table: Table, filled: Filled) -> Iterable[Suggestion]:
    entries = (
        entry for entry in islice(history.undoable(table), 200) if history.may_undo(table, entry)
    )
    return [(str(entry.number), entry_label(entry).split(" ", 1)[1]) for entry in entries]
