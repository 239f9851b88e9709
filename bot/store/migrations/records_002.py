"""Upgrades format 1's records to format 2, in their tables and the journal, as plain JSON."""

import json
import logging
from functools import partial
from sqlite3 import Connection

from bot.records.format_1 import Json, upgrade_sheet
from bot.store.migrations.edits_002 import edited
from bot.store.migrations.fights_002 import move_effects, split_fights
from bot.store.migrations.rewriting import each_record

log = logging.getLogger(__name__)


def rewrite(connection: Connection) -> None:
    _set_uploads_apart(connection)
    made_in = _channels_of_offers(connection)
    each_record(connection, "offers", partial(_offer_if_possible, connection, made_in))
    for table in ("offers", "journal"):
        connection.execute(f"DELETE FROM {table} WHERE data = '{{}}'")
    connection.execute(
        "UPDATE offers SET user = json_extract(data, '$.user'), "
        "channel = json_extract(data, '$.channel'), kind = json_extract(data, '$.terms.kind')"
    )
    query = "SELECT server, key FROM characters WHERE appeared"
    appeared = set(connection.execute(query))
    each_record(
        connection, "characters", lambda server, character: _character(character, server, appeared)
    )
    move_effects(connection)
    split_fights(connection)


def _set_uploads_apart(connection: Connection) -> None:
    connection.execute(
        "INSERT INTO uploads SELECT server, key, at, json_extract(data, '$.user'), 'import.json', "
        "CAST(json_extract(data, '$.terms.campaign') AS BLOB) FROM offers "
        "WHERE json_extract(data, '$.terms.kind') = 'import'"
    )


def _character(character: Json, server: int, appeared: set[tuple[int, str]]) -> None:
    upgrade_sheet(character["sheet"])
    character["appeared"] = bool(character["fight"]) or (server, character["id"]) in appeared


def _channels_of_offers(connection: Connection) -> dict[str, int]:
    return dict(
        connection.execute(
            "SELECT key, channel FROM journal JOIN log USING (server, number) "
            "WHERE shelf = 'offers' ORDER BY number DESC"
        )
    )


def _question(terms: Json) -> None:
    """Renames a question's action, which format 1 named by module and function."""
    terms["action"] = terms["action"].removeprefix("bot.actions.").replace(":", ".")
    if terms["action"] == "turns.aim":
        terms["action"] = "attacks.attack"
        del terms["options"]["turn"]


def _offer_if_possible(
    connection: Connection, made_in: dict[str, int], server: int, offer: Json
) -> None:
    """Upgrades an offer, or empties it if that fails, so one button cannot stop the migration."""
    try:
        _offer(connection, server, offer, made_in)
    except (ValueError, LookupError, TypeError) as error:
        log.warning("A waiting button in server %d cannot be carried over: %r", server, error)
        offer.clear()


def _offer(connection: Connection, server: int, offer: Json, made_in: dict[str, int]) -> None:
    terms, offer["channel"] = offer["terms"], made_in.get(offer["id"], 0)
    if terms["kind"] == "question":
        _question(terms)
    elif terms["kind"] == "power":
        terms["power"] = terms["power"]["name"]
    elif terms["kind"] == "import":
        whole = json.loads(terms.pop("campaign"))["server"] is not None
        terms["choices"] = {"whole_server": whole}
        query = "SELECT name, key FROM characters WHERE server = ? AND fight = 0"
        ids = dict(connection.execute(query, (server,)))
        terms["replaces"] = [ids.get(name, name) for name in terms["replaces"]]
    elif terms["kind"] == "draft":
        shown = terms.pop("shown")
        if shown or not terms["character"]:
            terms["shown"] = upgrade_sheet(edited({"game": terms["game"]}, shown))
        else:  # a one-line edit that had a mistake in it
            boxes = terms.pop("boxes").items()
            terms["lines"] = [
                [heading, row, None]
                for heading, text in boxes
                for row in ([text] if heading == "notes" else text.splitlines())
            ]
    elif terms["kind"] == "edits":
        sheets = {key: _sheet_of(connection, server, key) for key in terms["edits"]}
        terms["edits"] = {
            key: {
                "after": upgrade_sheet(edited(sheet, terms["edits"][key]["entries"])),
                "before": upgrade_sheet(sheet),
            }
            for key, sheet in sheets.items()
            if sheet
        }


def _sheet_of(connection: Connection, server: int, key: str) -> Json | None:
    """Returns the character's sheet or, if the character is deleted, its last journalled one."""
    row = connection.execute(
        "SELECT data, 1e18 AS number FROM characters WHERE server = :server AND key = :key "
        "UNION ALL SELECT data, number FROM journal WHERE server = :server "
        "AND shelf = 'characters' AND key = :key AND data IS NOT NULL ORDER BY number DESC",
        {"server": server, "key": key},
    ).fetchone()
    return json.loads(row[0])["sheet"] if row else None
