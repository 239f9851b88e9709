"""Rewriting records as JSON, wherever they are stored."""

import json
from collections.abc import Callable
from sqlite3 import Connection

from bot.records.format_1 import Json


def dumped(record: Json | list[Json]) -> str:
    return json.dumps(record, ensure_ascii=False, separators=(",", ":"))


def each_record(connection: Connection, shelf: str, upgrade: Callable[[int, Json], None]) -> None:
    """Calls `upgrade(server, record)` on each record of the table `shelf`, journalled ones too.

    `upgrade` changes the record's JSON in place, and any change is saved.
    """
    current = f"SELECT rowid FROM {shelf}"
    journalled = f"SELECT rowid FROM journal WHERE shelf = '{shelf}' AND data IS NOT NULL"
    for table, select_rows in [(shelf, current), ("journal", journalled)]:
        for (row,) in connection.execute(select_rows).fetchall():
            query = f"SELECT server, data FROM {table} WHERE rowid = ?"
            server, data = connection.execute(query, (row,)).fetchone()
            record = json.loads(data)
            upgrade(server, record)
            written = dumped(record)
            if written != data:
                connection.execute(f"UPDATE {table} SET data = ? WHERE rowid = ?", (written, row))
