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
        _label_with_game(stash.get("gear", []), games_in_server(server))

    each_record(connection, "offers", upgrade_offer)
    each_record(connection, "stashes", upgrade_stash)
    each_record(connection, "characters", lambda _, character: _copy_tablets_to_template(character))


def _copy_tablets_to_template(character: Json) -> None:
    """Gives an NPC's template the `tablets` that its sheet has."""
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


def _label_with_game(things: Iterable[Json], games: Games) -> None:
    """Sets each thing's `game`, if all the gear that it matches is from one game.

    `games` maps (dice, armor) to the (name, game) of gear that has been on sheets. A thing matches
    gear with the same numbers whose name is part of its own, as `sword` is of `Mira's sword`.
    """
    for thing in things:
        numbers = thing.get("dice"), thing.get("armor")
        candidates = {game for name, game in games.get(numbers, []) if name in thing["name"]}
        if numbers != (None, None) and len(candidates) == 1:
            thing["game"] = candidates.pop()


def _as_one_move(terms: Json, games: Games) -> None:
    """Rewrites an `items` offer's terms in place, as one move of losses and gains by holder.

    `{item: rope, changes: {a: -1, b: 1}}` becomes `{losses: {a: [rope]}, gains: {b: [rope]}}`.
    Any further items are listed in `more`. Each item is labelled with its game, from `games`.
    """
    move: Json = {"losses": {}, "gains": {}}
    for transfer in (terms, *terms.get("more", [])):
        _label_with_game([transfer["item"]], games)
        for who, change in transfer["changes"].items():
            if change:
                parcel = transfer["item"] | {"quantity": abs(change)}
                move["gains" if change > 0 else "losses"].setdefault(who, []).append(parcel)
    terms.clear()
    terms.update(kind="items", move=move)


def _as_waiting_hits(terms: Json) -> None:
    """Rewrites a `harm` or `hits` offer's terms in place, as hits with an attacker and a cause.

    The old terms kept each hit's attacker and weapon in a parallel list, `strikes`, if at all.
    """
    strikes = terms.pop("strikes", None) or []
    if terms["kind"] == "harm":  # it had no hits, only amounts from which armor was already taken
        total = terms.pop("amount")
        amounts = [strike["damage"] for strike in strikes] or [total]
        # A damage is stored as [dice, bonus], so this is a fixed amount.
        terms["hits"] = [{"damage": [[], amount], "ignores_armor": True} for amount in amounts]
        terms["even_if_down"] = True
    if not strikes:
        strikes = [{} for _ in terms["hits"]]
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
        _label_with_game(terms["things"], get_games())
        # Foes' own weapons lost their `hit` score as loot, so one that has it was handed to them.
        terms["handed"] = [thing["name"] for thing in terms["things"] if thing.get("hit")]
    elif terms["kind"] == "secret" and not terms.get("rolled_for"):
        terms["rolled_for"] = sorted(names.named_in(terms["title"]))


def _upgrade_the_log(connection: Connection, server: int, names: OldNames) -> None:
    """Upgrades the events of each of a server's log entries, which are JSON in `deeds`."""
    numbers = connection.execute("SELECT number FROM log WHERE server = ?", (server,)).fetchall()
    for (number,) in numbers:
        query = "SELECT deeds FROM log WHERE server = ? AND number = ?"
        (stored,) = connection.execute(query, (server, number)).fetchone()
        events = json.loads(stored)
        for event in events:
            if event["kind"] == "sentence":  # plain text, which gains the ids of those it is about
                named = names.named_in(f"{event['text']} {event.get('gm_note', '')}")
                event["about"] = sorted(named | _characters_changed(connection, server, number))
            event.pop("later_dice", None)
            _words_into_values(event)
        upgraded = dumped(events)
        if upgraded != stored:
            query = "UPDATE log SET deeds = ? WHERE server = ? AND number = ?"
            connection.execute(query, (upgraded, server, number))


def _characters_changed(connection: Connection, server: int, number: int) -> set[str]:
    """Returns the ids of the characters that log entry `number` wrote."""
    query = "SELECT key FROM journal WHERE server = ? AND number = ? AND shelf = 'characters'"
    return {key for (key,) in connection.execute(query, (server, number))}


def _words_into_values(event: Json) -> None:
    """Replaces, in place, the display text that format 3 kept in a log event with plain values."""
    match event["kind"]:
        case "declined":
            event["request"] = _REQUESTS.get(event["request"], event["request"])
        case "marked":
            event["state"] = _STATES.get(event["state"], event["state"])
        case "bought":
            event["advance"] = _parse_advance(event["advance"])


def _parse_advance(text: str) -> Json:
    """Parses the text of what Merits bought, such as `Health 50 → 51`, into fields.

    The other forms are `New Ability <name> <score>` and `New Power <name> Psychogenics <...>`.
    """
    if power := re.fullmatch("New Power (.+) (Psychogenics .+)", text):
        return {"heading": "powers", "name": power[1], "now": power[2]}
    if raised := re.fullmatch(r"(.+) (\S+) → (\S+)", text):
        heading = "ratings" if raised[1] in ("Health", "Precision", "Speed") else "abilities"
        return {"heading": heading, "name": raised[1], "was": raised[2], "now": raised[3]}
    name, _, score = text.removeprefix("New Ability ").rpartition(" ")
    return {"heading": "abilities", "name": name, "now": score}
