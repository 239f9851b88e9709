"""How long things are kept.

Nothing is erased until both the host's clock and Discord's say that its time is up.
"""

from collections.abc import Collection
from sqlite3 import Connection
from typing import NamedTuple

from bot.records import imports, log
from bot.records.log import DAY
from bot.records.settings import DAYS_AFTER_REMOVAL, DAYS_UNUSED

DIRECT_MESSAGES = 0
"""The server under which rolls made outside any server are kept."""

_BATCH_SIZE = 200  # rows


class BothClocks(NamedTuple):
    """The time by the host's clock and by Discord's, in seconds since 1970.

    A wait starts by the later clock and ends by the earlier, so a wrong one only keeps data longer.
    """

    host: int
    discord: int

    @property
    def later_of_host_and_discord(self) -> int:
        return max(self.host, self.discord)

    @property
    def earlier_of_host_and_discord(self) -> int:
        return min(self.host, self.discord)

    def days_ago(self, days: int) -> int:
        """Returns the time that many days ago, by the earlier clock so that nothing goes early."""
        return self.earlier_of_host_and_discord - days * DAY


class Due(NamedTuple):
    server: int
    why: str


def note_membership(
    connection: Connection, server: int, application: int, left_at: int | None
) -> None:
    """Records when the bot left the server, or with None that it is there.

    `application` is the id of this bot's Discord application.
    """
    connection.execute(
        "UPDATE servers SET application = ?, left_at = ? WHERE server = ?",
        (application, left_at, server),
    )


def note_use_without_bot(connection: Connection, server: int, now: int) -> None:
    """Records a command from a server that has the app but not its bot user."""
    connection.execute(
        "UPDATE servers SET application = NULL, left_at = NULL, used_at = ? WHERE server = ?",
        (now, server),
    )


def last_saved_discord_time(connection: Connection) -> int:
    """Returns Discord's time at the last sweep."""
    return int(connection.execute("SELECT at FROM clock").fetchone()[0])


def begin_sweep(
    connection: Connection, present: Collection[int], application: int, now: BothClocks
) -> list[Due]:
    """Notes the time and any missed joins or removals, and returns the servers due for erasure.

    `present` holds the servers that the bot is in. `application` is its Discord application's id.
    """
    execute = connection.execute
    # `last_saved_discord_time` reads this back on a restart.
    execute("UPDATE clock SET at = ?", (now.discord,))
    # A server with no recorded use, such as one restored from a backup, counts as used just now.
    execute(
        "UPDATE servers SET used_at = ? WHERE used_at IS NULL", (now.later_of_host_and_discord,)
    )
    servers = execute("SELECT server, application, left_at FROM servers").fetchall()
    for server, noted_application, left_at in servers:
        noted_as_present = noted_application == application and not left_at
        if server in present and not noted_as_present:
            note_membership(connection, server, application, left_at=None)
        elif server not in present and noted_as_present:
            note_membership(connection, server, application, left_at=now.later_of_host_and_discord)
    execute("DELETE FROM erasures WHERE at < ?", (now.days_ago(DAYS_UNUSED),))
    return due(connection, application, now)


def due(connection: Connection, application: int, now: BothClocks) -> list[Due]:
    """Returns the servers that removed the bot long ago, or lack it and have long gone unused.

    `application` is the id of this bot's Discord application.
    """
    # A server's row has no application if the bot was never a member, or an old release wrote it.
    removed_us_long_ago = (
        "(application = :ours OR application IS NULL) AND left_at <= :removal_cutoff"
    )
    long_unused = "application IS NULL AND used_at <= :use_cutoff"
    rows = connection.execute(
        "SELECT server, left_at FROM servers "
        f"WHERE server != :direct AND (({removed_us_long_ago}) OR ({long_unused}))",
        {
            "direct": DIRECT_MESSAGES,
            "ours": application,
            "removal_cutoff": now.days_ago(DAYS_AFTER_REMOVAL),
            "use_cutoff": now.days_ago(DAYS_UNUSED),
        },
    )
    why_removed = f"it removed the bot over {DAYS_AFTER_REMOVAL} days ago"
    why_unused = f"it has run no command for {DAYS_UNUSED} days"
    return [Due(server, why_removed if left_at else why_unused) for server, left_at in rows]


def servers(connection: Connection) -> list[int]:
    return [server for (server,) in connection.execute("SELECT server FROM servers")]


def delete_expired_batch(connection: Connection, server: int, now: BothClocks) -> bool:
    """Deletes a batch of expired log entries, and returns True if there were any.

    Once there are none, it deletes the server's other expired rows and returns False.
    """
    execute = connection.execute
    cutoff = now.days_ago(log.KEPT_DAYS)
    # The lowest numbers are the oldest entries. If none of those has expired, no later one has.
    deleted = execute(
        "DELETE FROM log WHERE server = ?1 AND at < ?2 AND number IN "
        "(SELECT number FROM log WHERE server = ?1 AND number > 0 ORDER BY number LIMIT ?3)",
        (server, cutoff, _BATCH_SIZE),
    ).rowcount
    if deleted:
        return True
    # Rolls carried over from format 1 have negative numbers, in no order of age.
    execute("DELETE FROM log WHERE server = ? AND number < 0 AND at < ?", (server, cutoff))
    for table in ("offers", "departed"):
        execute(f"DELETE FROM {table} WHERE server = ? AND at < ?", (server, cutoff))
    upload_cutoff = now.days_ago(imports.KEPT_DAYS)
    execute("DELETE FROM uploads WHERE server = ? AND at < ?", (server, upload_cutoff))
    return False
