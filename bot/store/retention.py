"""How long things are kept."""

from collections.abc import Collection
from datetime import datetime, timedelta
from sqlite3 import Connection

from bot.records.log import KEPT_DAYS

DAYS_AFTER_REMOVAL = 30
DIRECT_MESSAGES = 0
"""The server under which rolls made outside any server are kept."""


def note_presence(connection: Connection, server: int, left_at: datetime | None) -> None:
    connection.execute(
        "UPDATE servers SET left_at = ? WHERE server = ?",
        (left_at and int(left_at.timestamp()), server),
    )


def sweep(connection: Connection, present: Collection[int], now: datetime) -> None:
    """`present` holds the servers that the bot is in now, which shows removals that it missed."""

    def days_ago(days: int) -> tuple[int]:
        return (int((now - timedelta(days=days)).timestamp()),)

    for server, left_at in connection.execute("SELECT server, left_at FROM servers").fetchall():
        here = server in present or server == DIRECT_MESSAGES
        if here == (left_at is not None):
            note_presence(connection, server, None if here else now)
    connection.execute("DELETE FROM servers WHERE left_at <= ?", days_ago(DAYS_AFTER_REMOVAL))
    for table in ("log", "offers", "naturals"):
        connection.execute(f"DELETE FROM {table} WHERE at < ?", days_ago(KEPT_DAYS))
    connection.execute("DELETE FROM interactions WHERE at < ?", days_ago(1))
