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
    """Replaces each unnumbered copy in a fight with the NPC that it was made from.

    `first` and `last` are the log entries between which the copy existed. It stays a copy if the
    NPC was changed in that time, or had already taken an overlapping copy's place.
    """
    # `HAVING min(a = b)` means that the two are equal in every state of the copy.
    lone_copies = connection.execute(
        f"SELECT server, key FROM {_EVERY_STATE.format(shelf='characters')} "
        "WHERE json_extract(data, '$.fight') GROUP BY server, key "
        "HAVING min(json_extract(data, '$.name') = json_extract(data, '$.copy_of')) ORDER BY key"
    ).fetchall()
    fighting_until: dict[tuple[int, str], float] = {}
    for server, copy in lone_copies:
        if not (npc := _original_of(connection, server, copy)):
            continue
        copy_states = _states(connection, server, copy)
        npc_states = _states(connection, server, npc)
        creation_is_journalled = None in copy_states.values()
        first = min(copy_states) if creation_is_journalled else 0
        last = max(copy_states)
        npc_changed_meanwhile = any(
            first < number < last and number not in copy_states for number in npc_states
        )
        if not npc_changed_meanwhile and first >= fighting_until.get((server, npc), 0):
            fighting_until[server, npc] = last
            _fold(connection, server, copy, npc, copy_states, npc_states)


def _original_of(connection: Connection, server: int, copy: str) -> str | None:
    """Returns the id of the copy's NPC, or None if that is unknown or was itself in its fights.

    A copy's `side` in a fight was its NPC's id, followed by `+` for an ally.
    """
    rows = connection.execute(
        f"SELECT data FROM {_EVERY_STATE.format(shelf='fights')} "
        "WHERE server = ? AND instr(data, ?)",
        (server, copy),
    )
    sides = {c["id"]: c["side"] for (data,) in rows for c in json.loads(data)["combatants"]}
    npc = sides.get(copy, "").rstrip("+")
    return npc if npc and npc not in sides else None


def _states(connection: Connection, server: int, key: str) -> dict[float, str | None]:
    """Returns a character's JSON as it was before each log entry that wrote it, by entry number.

    None means that it did not exist yet. Its present JSON is under `inf` (1e18 in the SQL).
    """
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
    copy_states: dict[float, str | None],
    npc_states: dict[float, str | None],
) -> None:
    """Gives the NPC the copy's sheet at each point in its history, and deletes the copy.

    `copy` and `npc` are ids. Each one's states map a log entry's number to its JSON before that
    entry (None if it did not exist), and `inf` to its JSON now.
    """
    folded: dict[float, str | None] = {}
    for number, data in copy_states.items():
        npc_from_then_on = (npc_states[later] for later in sorted(npc_states) if later >= number)
        npc_then = next(npc_from_then_on, None)
        original = json.loads(npc_then) if npc_then else None
        if not original or "template" not in original:  # it was deleted, or given to a player
            return
        if data:
            folded[number] = dumped(original | {"sheet": json.loads(data)["sheet"]})
        else:  # the copy did not exist yet
            folded[number] = npc_then
    execute, ids = connection.execute, {"server": server, "copy": copy, "npc": npc}
    for table in ("characters", "departed", "journal"):
        execute(f"DELETE FROM {table} WHERE server = :server AND key = :copy", ids)
    if current := folded.pop(inf, None):
        execute(
            "UPDATE characters SET data = ? WHERE server = ? AND key = ?", (current, server, npc)
        )
    journal_rows = [(server, number, npc, data) for number, data in folded.items()]
    connection.executemany("REPLACE INTO journal VALUES (?, ?, 'characters', ?, ?)", journal_rows)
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
