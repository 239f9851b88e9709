"""Upgrades format 2's records to format 3, as plain JSON, since the models keep changing."""

import json
from collections import defaultdict
from functools import cache, partial
from sqlite3 import Connection

from bot.records.format_1 import Json
from bot.store.migrations.log_003 import type_the_log
from bot.store.migrations.lone_foes_003 import fold_lone_copies
from bot.store.migrations.rewriting import each_record

_DISCORD_EPOCH = 1_420_070_400


def rewrite(connection: Connection) -> None:
    counts_of = cache(partial(_counts_of, connection))

    names = _names_in_the_journal(connection)

    def upgrade(server: int, character: Json) -> None:
        former = [name for name in names[server, character["id"]] if name != character["name"]]
        character["former_names"] = former[-20:]
        if character["fight"]:
            character["handed"] = _handed(character, counts_of(server, character["copy_of"]))
        elif character.get("owner") is None:
            character["template"] = _template(character["sheet"])

    each_record(connection, "characters", upgrade)
    fold_lone_copies(connection)
    type_the_log(connection)
    _set_the_clock(connection)


def _set_the_clock(connection: Connection) -> None:
    """Sets the clock from the newest id, which starts with a Discord id and so holds a time."""
    query = "SELECT max(key) FROM (SELECT key FROM characters UNION ALL SELECT key FROM offers)"
    if newest := connection.execute(query).fetchone()[0]:
        seconds = (int(newest[:16], 16) >> 22) // 1_000 + _DISCORD_EPOCH
        connection.execute("UPDATE clock SET at = ?", (seconds,))


def _names_in_the_journal(connection: Connection) -> dict[tuple[int, str], list[str]]:
    names = defaultdict(list)
    for server, key, name in connection.execute(
        "SELECT server, key, json_extract(data, '$.name') FROM journal "
        "WHERE shelf = 'characters' AND data IS NOT NULL GROUP BY 1, 2, 3 ORDER BY max(number)"
    ):
        names[server, key].append(name)
    return names


def _template(sheet: Json) -> Json:
    traits = [e for e in sheet.get("effects", []) if not (e.get("left") or e.get("skip"))]
    return {"gear": sheet["gear"], "routine": sheet.get("routine", []), "effects": traits}


def _counts(sheet: Json) -> dict[str, int]:
    quantities = {item["name"]: item.get("quantity") for item in sheet["gear"]}
    return {name: 1 if quantity is None else quantity for name, quantity in quantities.items()}


def _counts_of(connection: Connection, server: int, npc: str) -> dict[str, int]:
    query = "SELECT data FROM characters WHERE server = ? AND name = ? AND fight = 0"
    row = connection.execute(query, (server, npc)).fetchone()
    return _counts(json.loads(row[0])["sheet"]) if row else {}


def _handed(copy: Json, original: dict[str, int]) -> dict[str, int]:
    """Returns what the copy has more of than its original, since format 2 kept no count."""
    more = {name: count - original.get(name, 0) for name, count in _counts(copy["sheet"]).items()}
    return {name: count for name, count in more.items() if count > 0}
