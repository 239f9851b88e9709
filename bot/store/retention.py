"""How long things are kept.

Days are counted by the daily sweeps as well as by the clock, so a clock that jumps erases nothing.
"""

from collections.abc import Collection
from sqlite3 import Connection
from typing import NamedTuple

from bot.records import imports, log
from bot.records.settings import DAYS_AFTER_REMOVAL, DAYS_UNUSED

DIRECT_MESSAGES = 0
"""The server under which rolls made outside any server are kept."""

_DAY = 86_400
_AT_ONCE = 200  # rows


class Due(NamedTuple):
    server: int
    why: str


def note_membership(
    connection: Connection, server: int, application: int, left_at: int | None
) -> None:
    connection.execute(
        "UPDATE servers SET application = ?, left_at = ? WHERE server = ?",
        (application, left_at, server),
    )


def note_use_without_bot(connection: Connection, server: int, now: int) -> None:
    connection.execute(
        "UPDATE servers SET application = NULL, left_at = NULL, used_at = ? WHERE server = ?",
        (now, server),
    )


def start_afresh(connection: Connection) -> None:
    """After a restore, since the backup cannot know who has come back."""
    connection.execute("UPDATE servers SET application = NULL, left_at = NULL, used_at = NULL")
    connection.execute("DELETE FROM sweeps")


def days_ago(connection: Connection, days: int, now: int) -> int:
    """A time that is at least this many days ago, and as many sweeps. 0 if there is none."""
    query = "SELECT min(at, ?) FROM sweeps ORDER BY rowid DESC LIMIT 1 OFFSET ?"
    row = connection.execute(query, (now - days * _DAY, days - 1)).fetchone()
    return int(row[0]) if row else 0


def begin_sweep(
    connection: Connection, present: Collection[int], application: int, now: int
) -> list[Due]:
    """`present` holds the servers that the bot is in, which shows removals that it missed."""
    execute = connection.execute
    last = execute("SELECT at FROM sweeps ORDER BY rowid DESC LIMIT 1").fetchone()
    if not last or abs(now - last[0]) > _DAY * 0.9:
        execute("INSERT INTO sweeps VALUES (?)", (now,))
        execute("DELETE FROM sweeps WHERE rowid < last_insert_rowid() - ?", (DAYS_UNUSED,))
    execute("UPDATE servers SET used_at = ? WHERE used_at IS NULL", (now,))
    for server, member, left_at in execute(
        "SELECT server, application, left_at FROM servers"
    ).fetchall():
        if server in present and (member != application or left_at):
            note_membership(connection, server, application, None)
        elif server not in present and member == application and not left_at:
            note_membership(connection, server, application, now)
    execute("DELETE FROM erasures WHERE at < ?", (days_ago(connection, DAYS_UNUSED, now),))
    return due(connection, application, now)


def due(connection: Connection, application: int, now: int) -> list[Due]:
    rows = connection.execute(
        "SELECT server, left_at FROM servers WHERE server != ? AND "
        "(application = ? AND left_at <= ? OR application IS NULL AND used_at <= ?)",
        (
            DIRECT_MESSAGES,
            application,
            days_ago(connection, DAYS_AFTER_REMOVAL, now),
            days_ago(connection, DAYS_UNUSED, now),
        ),
    )
    removed = f"it removed the bot over {DAYS_AFTER_REMOVAL} days ago"
    unused = f"it has run no command for {DAYS_UNUSED} days"
    return [Due(server, removed if left_at else unused) for server, left_at in rows]


def servers(connection: Connection) -> list[int]:
    return [server for (server,) in connection.execute("SELECT server FROM servers")]


def sweep_some(connection: Connection, server: int, now: int) -> bool:
    """Deletes some of what has been kept long enough, and says whether there may be more."""
    execute, oldest = connection.execute, days_ago(connection, log.KEPT_DAYS, now)
    # Entries are numbered by age, so the first that is young enough ends the search.
    entries = execute(
        "DELETE FROM log WHERE server = ?1 AND at < ?2 AND number IN "
        "(SELECT number FROM log WHERE server = ?1 AND number > 0 ORDER BY number LIMIT ?3)",
        (server, oldest, _AT_ONCE),
    ).rowcount
    if entries:
        return True
    execute("DELETE FROM log WHERE server = ? AND number < 0 AND at < ?", (server, oldest))
    for table in ("offers", "departed"):
        execute(f"DELETE FROM {table} WHERE server = ? AND at < ?", (server, oldest))
    uploads = days_ago(connection, imports.KEPT_DAYS, now)
    execute("DELETE FROM uploads WHERE server = ? AND at < ?", (server, uploads))
    return False
