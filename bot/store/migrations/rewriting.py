"""Rewriting records as JSON, wherever they are stored."""

import json
from collections.abc import Callable
from sqlite3 import Connection

from bot.records.format_1 import Json


def dumped(record: Json | list[Json]) -> str:
    return json.dumps(record, ensure_ascii=False, separators=(",", ":"))


def each_record(connection: Connection, shelf: str, upgrade: Callable[[int, Json], None]) -> None:
    """Calls `upgrade(server, record)` on each row and journal row, and saves what it changes."""
    for table, where in [(shelf, "1"), ("journal", f"shelf = '{shelf}' AND data IS NOT NULL")]:
        for (row,) in connection.execute(f"SELECT rowid FROM {table} WHERE {where}").fetchall():
            query = f"SELECT server, data FROM {table} WHERE rowid = ?"
            server, data = connection.execute(query, (row,)).fetchone()
            upgrade(server, record := json.loads(data))
            if (written := dumped(record)) != data:
                connection.execute(f"UPDATE {table} SET data = ? WHERE rowid = ?", (written, row))
