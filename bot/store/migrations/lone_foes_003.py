"""Up to format 2, an NPC named with no number fought as a copy. In format 3 it fights as itself.

The NPC takes the copy's place, now and at every point that undo can reach. A copy stays a copy if
the NPC itself was changed meanwhile, since one record could not then be both.
"""

import json
from math import inf
from sqlite3 import Connection

from bot.store.migrations.rewriting import dumped

_EVERY_STATE = """(
    SELECT server, key, data, 1e18 AS number FROM {shelf}
    UNION ALL SELECT server, key, data, number FROM journal WHERE shelf = '{shelf}'
)"""


def fold_lone_copies(connection: Connection) -> None:
    lone = connection.execute(
        f"SELECT server, key FROM {_EVERY_STATE.format(shelf='characters')} "
        "WHERE json_extract(data, '$.fight') GROUP BY server, key "
        "HAVING min(json_extract(data, '$.name') = json_extract(data, '$.copy_of')) ORDER BY key"
    ).fetchall()
    fighting_until: dict[tuple[int, str], float] = {}
    for server, copy in lone:
        if not (npc := _original_of(connection, server, copy)):
            continue
        copies, npcs = _states(connection, server, copy), _states(connection, server, npc)
        first, last = min(copies) if None in copies.values() else 0, max(copies)
        own_life = any(first < number < last and number not in copies for number in npcs)
        if not own_life and first >= fighting_until.get((server, npc), 0):
            fighting_until[server, npc] = last
            _fold(connection, server, copy, npc, copies, npcs)


def _original_of(connection: Connection, server: int, copy: str) -> str | None:
    """Returns the id of the copy's NPC, which was the copy's `side`, with a `+` for an ally."""
    rows = connection.execute(
        f"SELECT data FROM {_EVERY_STATE.format(shelf='fights')} "
        "WHERE server = ? AND instr(data, ?)",
        (server, copy),
    )
    sides = {c["id"]: c["side"] for (data,) in rows for c in json.loads(data)["combatants"]}
    npc = sides.get(copy, "").rstrip("+")
    return npc if npc and npc not in sides else None


def _states(connection: Connection, server: int, key: str) -> dict[float, str | None]:
    """Returns the record as it was before each log entry, by number, and as it is under `inf`."""
    rows = connection.execute(
        f"SELECT number, data FROM {_EVERY_STATE.format(shelf='characters')} "
        "WHERE server = ? AND key = ?",
        (server, key),
    )
    return {inf if number == 1e18 else number: data for number, data in rows}


def _fold(
    connection: Connection,
    server: int,
    copy: str,
    npc: str,
    copies: dict[float, str | None],
    npcs: dict[float, str | None],
) -> None:
    folded = {}
    for number, data in copies.items():
        stored = next((npcs[later] for later in sorted(npcs) if later >= number), None)
        original = stored and json.loads(stored)
        if not original or "template" not in original:  # it was deleted, or given to a player
            return
        folded[number] = dumped(original | {"sheet": json.loads(data)["sheet"]}) if data else stored
    execute, ids = connection.execute, {"server": server, "copy": copy, "npc": npc}
    for table in ("characters", "departed", "journal"):
        execute(f"DELETE FROM {table} WHERE server = :server AND key = :copy", ids)
    if now := folded.pop(inf, None):
        execute("UPDATE characters SET data = ? WHERE server = ? AND key = ?", (now, server, npc))
    images = [(server, number, npc, data) for number, data in folded.items()]
    connection.executemany("REPLACE INTO journal VALUES (?, ?, 'characters', ?, ?)", images)
    for table, column in (
        ("fights", "data"),
        ("offers", "data"),
        ("journal", "data"),
        ("log", "deeds"),
    ):
        execute(
            f"UPDATE {table} SET {column} = replace({column}, :copy, :npc) "
            f"WHERE server = :server AND instr({column}, :copy)",
            ids,
        )
