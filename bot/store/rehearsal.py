"""A long transaction, run on a copy of its server's rows so that the writer need only repeat it.

Most of its time is Python's. This keeps it whole, without holding up other servers for that long.
"""

import sqlite3
from collections.abc import Callable
from contextlib import closing
from itertools import groupby
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

from bot.store.schema import migrate

T = TypeVar("T")


class _Recording(sqlite3.Connection):
    writes: list[tuple[str, Any]] | None = None

    def execute(self, sql: str, parameters: Any = (), /) -> sqlite3.Cursor:
        if self.writes is not None and not sql.startswith("SELECT"):
            self.writes.append((sql, parameters))
        return super().execute(sql, parameters)

    def executemany(self, sql: str, rows: Any, /) -> sqlite3.Cursor:
        if self.writes is not None:
            self.writes += [(sql, row) for row in rows]
        return super().executemany(sql, rows)

    def rollback(self) -> None:
        self.writes = []
        super().rollback()


class Rehearsed(NamedTuple, Generic[T]):
    server: int
    state: object
    writes: list[tuple[str, Any]]
    result: T

    def still_holds(self, connection: sqlite3.Connection) -> bool:
        return self.state == _state(connection, self.server)

    def repeat(self, connection: sqlite3.Connection) -> T:
        for sql, writes in groupby(self.writes, lambda write: write[0]):
            connection.executemany(sql, [parameters for _, parameters in writes])
        return self.result


def _state(connection: sqlite3.Connection, server: int) -> object:
    """Any change is logged, but for an offer that is dismissed and for an erasure."""
    return connection.execute(
        "SELECT (SELECT max(number) FROM log WHERE server = ?1), "
        "(SELECT count(*) FROM offers WHERE server = ?1), "
        "(SELECT count(*) FROM members WHERE server = ?1)",
        (server,),
    ).fetchone()


def rehearse(database: Path, server: int, work: Callable[[sqlite3.Connection], T]) -> Rehearsed[T]:
    # With no name, SQLite makes a temporary file that nobody else can open.
    with closing(sqlite3.connect("", isolation_level=None, factory=_Recording, uri=True)) as copy:
        migrate(copy, 0)
        copy.execute("ATTACH ? AS original", (f"{database.resolve().as_uri()}?mode=ro",))
        tables = copy.execute(
            "SELECT tables.name FROM main.sqlite_master AS tables, pragma_table_info(tables.name) "
            "AS columns WHERE tables.type = 'table' AND columns.name = 'server'"
        ).fetchall()
        copy.execute("BEGIN")
        for (table,) in tables:
            copy.execute(
                f"REPLACE INTO main.{table} SELECT * FROM original.{table} WHERE server = ?",
                (server,),
            )
        state, copy.writes = _state(copy, server), []
        result = work(copy)
        return Rehearsed(server, state, copy.writes, result)
