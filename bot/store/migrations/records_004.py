"""Upgrades format 3's records to format 4, as plain JSON, since the models keep changing."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import cache, partial
from sqlite3 import Connection
from typing import TypeAlias

from bot.records.format_1 import Json
from bot.store.migrations.rewriting import dumped, each_record
from bot.store.old_names import OldNames

Games: TypeAlias = Mapping[tuple[str | None, int | None], list[tuple[str, str]]]
"""The name and game of each thing that a sheet has had, by its dice and armor."""

_REQUESTS = {"a Power's dice": "power", "a change": "change", "an edit": "change"}
_STATES = {"asked whether to evade each hit": "asks", "evading automatically": "evades"}


def rewrite(connection: Connection) -> None:
    """Upgrades every server's log, offers, stashes and characters from format 3 to format 4."""
    names_in_server = cache(partial(OldNames, connection))
    for (server,) in connection.execute("SELECT server FROM servers").fetchall():
        _upgrade_the_log(connection, server, names_in_server(server))
        namesakes = [(server, *namesake) for namesake in names_in_server(server).namesakes()]
        connection.executemany("INSERT INTO namesakes VALUES (?, ?, ?, ?)", namesakes)
    games_in_server = cache(partial(_games_of_things, connection))

    def upgrade_offer(server: int, offer: Json) -> None:
        _upgrade_terms(offer["terms"], names_in_server(server), partial(games_in_server, server))

    def upgrade_stash(server: int, stash: Json) -> None:
        _note_games(stash.get("gear", []), games_in_server(server))

    each_record(connection, "offers", upgrade_offer)
    each_record(connection, "stashes", upgrade_stash)
    each_record(connection, "characters", lambda _, character: _character(character))


def _character(character: Json) -> None:
    if character.get("template") and "tablets" in character["sheet"]:
        character["template"]["tablets"] = character["sheet"]["tablets"]


def _games_of_things(connection: Connection, server: int) -> Games:
    """Maps (dice, armor) to the (name, game) of each such thing that a sheet here has had."""
    rows = connection.execute(
        "SELECT DISTINCT json_extract(data, '$.sheet.game'), json_extract(thing.value, '$.name'), "
        "json_extract(thing.value, '$.dice'), json_extract(thing.value, '$.armor') "
        "FROM (SELECT data FROM characters WHERE server = ?1 UNION ALL SELECT data FROM journal "
        "WHERE server = ?1 AND shelf = 'characters'), json_each(data, '$.sheet.gear') AS thing",
        (server,),
    )
    games = defaultdict(list)
    for game, name, dice, armor in rows:
        games[dice, armor].append((name, game))
    return games


def _note_games(things: Iterable[Json], games: Games) -> None:
    """Sets each thing's `game`, if all gear with its numbers and a like name is from one game.

    `games` maps (dice, armor) to the (name, game) of gear that has been on sheets.
    """
    for thing in things:
        numbers = thing.get("dice"), thing.get("armor")
        candidates = {game for name, game in games.get(numbers, []) if name in thing["name"]}
        if numbers != (None, None) and len(candidates) == 1:
            thing["game"] = candidates.pop()


def _as_one_move(terms: Json, games: Games) -> None:
    """Rewrites an `items` offer's terms in place, as one move of losses and gains by holder.

    The old terms had an `item`, its `changes` in quantity by holder, and `more` of the same.
    Each item is also labelled with the game that `games` knows it to be from.
    """
    move: Json = {"losses": {}, "gains": {}}
    for old in (terms, *terms.get("more", [])):
        _note_games([old["item"]], games)
        for who, change in old["changes"].items():
            if change:
                parcel = old["item"] | {"quantity": abs(change)}
                move["gains" if change > 0 else "losses"].setdefault(who, []).append(parcel)
    terms.clear()
    terms.update(kind="items", move=move)


def _as_waiting_hits(terms: Json) -> None:
    """Rewrites a `harm` or `hits` offer's terms in place, as hits with an attacker and a cause.

    The old terms kept each hit's attacker and weapon apart, in `strikes`.
    """
    strikes = terms.pop("strikes", None) or []
    if terms["kind"] == "harm":  # it held what was left after armor, so it ignores armor now
        amount = terms.pop("amount")
        amounts = [strike["damage"] for strike in strikes] or [amount]
        terms["hits"] = [{"damage": [[], taken], "ignores_armor": True} for taken in amounts]
        terms["even_if_down"] = True
    strikes = strikes or [{}] * len(terms["hits"])
    terms["hits"] = [
        {"hit": hit, "attacker": strike.get("attacker", ""), "cause": strike.get("weapon", "")}
        for hit, strike in zip(terms["hits"], strikes, strict=True)
    ]


def _upgrade_terms(terms: Json, names: OldNames, get_games: Callable[[], Games]) -> None:
    """Upgrades an offer's terms to format 4, in place.

    `get_games` returns what is known of which game each piece of gear is from.
    """
    if terms["kind"] == "items":
        _as_one_move(terms, get_games())
    elif terms["kind"] in ("harm", "hits"):
        _as_waiting_hits(terms)
    elif terms["kind"] == "call":
        room = terms.pop("room", 0)
        if not room:  # it is from format 2, which kept only the lines of text
            results = terms["results"].items()
            terms["failed"] = [who for who, line in results if line and "**Failure**" in line]
    elif terms["kind"] == "loot":
        _note_games(terms["things"], get_games())
        # Foes' own weapons lost their `hit` score as loot, so one that has it was handed to them.
        terms["handed"] = [thing["name"] for thing in terms["things"] if thing.get("hit")]
    elif terms["kind"] == "secret" and not terms.get("rolled_for"):
        terms["rolled_for"] = sorted(names.named_in(terms["title"]))


def _upgrade_the_log(connection: Connection, server: int, names: OldNames) -> None:
    """Upgrades a server's log events. A plain sentence gains the ids of those it is `about`."""
    execute = connection.execute
    for (number,) in execute("SELECT number FROM log WHERE server = ?", (server,)).fetchall():
        where, entry = "WHERE server = ? AND number = ?", (server, number)
        (stored,) = execute(f"SELECT deeds FROM log {where}", entry).fetchone()
        events = json.loads(stored)
        for event in events:
            if event["kind"] == "sentence":
                rows = execute(f"SELECT key FROM journal {where} AND shelf = 'characters'", entry)
                named = names.named_in(f"{event['text']} {event.get('gm_note', '')}")
                event["about"] = sorted(named | {key for (key,) in rows})
            event.pop("later_dice", None)
            _words_into_values(event)
        if (upgraded := dumped(events)) != stored:
            execute(f"UPDATE log SET deeds = ? {where}", (upgraded, *entry))


def _words_into_values(event: Json) -> None:
    """Replaces, in place, the display text that format 3 kept in a log event with plain values."""
    match event["kind"]:
        case "declined":
            event["request"] = _REQUESTS.get(event["request"], event["request"])
        case "marked":
            event["state"] = _STATES.get(event["state"], event["state"])
        case "bought":
            event["advance"] = _advance(event["advance"])


def _advance(text: str) -> Json:
    """Parses the text of what Merits bought into the fields of an advance.

    It is `New Power <name> Psychogenics <...>`, `<name> <was> → <now>` or `New Ability <name>
    <score>`.
    """
    if power := re.fullmatch("New Power (.+) (Psychogenics .+)", text):
        return {"heading": "powers", "name": power[1], "now": power[2]}
    if raised := re.fullmatch(r"(.+) (\S+) → (\S+)", text):
        heading = "ratings" if raised[1] in ("Health", "Precision", "Speed") else "abilities"
        return {"heading": heading, "name": raised[1], "was": raised[2], "now": raised[3]}
    name, _, score = text.removeprefix("New Ability ").rpartition(" ")
    return {"heading": "abilities", "name": name, "now": score}
