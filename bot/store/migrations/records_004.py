"""Upgrades format 3's records to format 4, as plain JSON, since the models keep changing."""

import json
import re
from functools import cache, partial
from sqlite3 import Connection

from bot.records.format_1 import Json
from bot.store.migrations.rewriting import dumped, each_record
from bot.store.old_names import OldNames

_REQUESTS = {"a Power's dice": "power", "a change": "change", "an edit": "change"}
_STATES = {"asked whether to evade each hit": "asks", "evading automatically": "evades"}


def rewrite(connection: Connection) -> None:
    names_at = cache(partial(OldNames, connection))
    for (server,) in connection.execute("SELECT server FROM servers").fetchall():
        _upgrade_the_log(connection, server, names_at(server))
        namesakes = [(server, *namesake) for namesake in names_at(server).namesakes()]
        connection.executemany("INSERT INTO namesakes VALUES (?, ?, ?, ?)", namesakes)
    each_record(
        connection, "offers", lambda server, offer: _offer(offer["terms"], names_at(server))
    )


def _offer(terms: Json, names: OldNames) -> None:
    if terms["kind"] == "secret" and not terms.get("rolled_for"):
        terms["rolled_for"] = sorted(names.named_in(terms["title"]))


def _upgrade_the_log(connection: Connection, server: int, names: OldNames) -> None:
    execute = connection.execute
    for (number,) in execute("SELECT number FROM log WHERE server = ?", (server,)).fetchall():
        where, ids = "WHERE server = ? AND number = ?", (server, number)
        events = json.loads(stored := execute(f"SELECT deeds FROM log {where}", ids).fetchone()[0])
        for event in events:
            if event["kind"] == "sentence":
                rows = execute(f"SELECT key FROM journal {where} AND shelf = 'characters'", ids)
                named = names.named_in(f"{event['text']} {event.get('gm_note', '')}")
                event["about"] = sorted(named | {key for (key,) in rows})
            _words_into_values(event)
        if (upgraded := dumped(events)) != stored:
            execute(f"UPDATE log SET deeds = ? {where}", (upgraded, *ids))


def _words_into_values(event: Json) -> None:
    match event["kind"]:
        case "declined":
            event["request"] = _REQUESTS.get(event["request"], event["request"])
        case "marked":
            event["state"] = _STATES.get(event["state"], event["state"])
        case "bought":
            event["advance"] = _advance(event["advance"])


def _advance(text: str) -> Json:
    if power := re.fullmatch("New Power (.+) (Psychogenics .+)", text):
        return {"heading": "powers", "name": power[1], "now": power[2]}
    if raised := re.fullmatch(r"(.+) (\S+) → (\S+)", text):
        heading = "ratings" if raised[1] in ("Health", "Precision", "Speed") else "abilities"
        return {"heading": heading, "name": raised[1], "was": raised[2], "now": raised[3]}
    name, _, score = text.removeprefix("New Ability ").rpartition(" ")
    return {"heading": "abilities", "name": name, "now": score}
