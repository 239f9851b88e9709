"""Prepares a backup to be the database again. Its format is kept, so its release can open it."""

import json
import re
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from sqlite3 import Connection

from bot.store import erasure, old_names
from bot.store.schema import MIGRATIONS, read_only
from bot.store.store import Store


@dataclass
class LaterDatabases:
    """What a backup must take over from the databases that came after it."""

    erasures: set[tuple[bytes, int]] | None = None  # from the latest database, if it is readable
    # Who had each character after an erasure, by its fingerprint and then by server and id.
    owners: dict[bytes, list[dict[tuple[int, str], int | None]]] = field(default_factory=dict)

    def owner_after(self, server: int, user: int, character: str) -> int | None:
        """Returns who owned the character after `user` was erased, or `user` if nobody did."""
        for owners in reversed(self.owners.get(erasure.fingerprint(server, user), [])):
            if (server, character) in owners:
                return owners[server, character]
        return user


def learn_from(databases: Iterable[Path]) -> LaterDatabases:
    """Reads the erasures and characters' owners from the databases, which come oldest first."""
    later = LaterDatabases()
    for path in databases:
        later.erasures = None  # stays None if the latest database cannot be read
        with suppress(sqlite3.Error), read_only(path) as connection:
            later.erasures = set(connection.execute("SELECT * FROM erasures"))
            rows = connection.execute(
                "SELECT server, key, owner FROM departed "
                "UNION ALL SELECT server, key, owner FROM characters"
            )
            owners = {(server, key): owner for server, key, owner in rows}
            for fingerprint, _ in later.erasures:
                later.owners.setdefault(fingerprint, []).append(owners)
    return later


def catch_up(connection: Connection, version: int, later: LaterDatabases) -> int:
    """Repeats in a backup the erasures made since it was taken, and returns their number.

    `connection` is to the backup, and `version` is its format. `later` is what the databases that
    came after it know.
    """
    execute = connection.execute
    # The backup cannot know which servers have come back.
    execute("UPDATE servers SET left_at = NULL")
    if version > 1:
        execute("UPDATE servers SET application = NULL, used_at = NULL")
    already_made = set(execute("SELECT * FROM erasures")) if version > 1 else set()
    missed = (later.erasures or set()) - already_made
    missed_fingerprints = {fingerprint for fingerprint, _ in missed}
    to_erase = [
        pair
        for pair in _held(connection, version)
        if erasure.fingerprint(*pair) in missed_fingerprints
    ]
    for server, user in to_erase:
        if user:  # 0 stands for the whole server
            _hand_over(connection, version, server, user, later)
    for server, user in to_erase:
        if user and version < len(MIGRATIONS):
            _erase_in_an_older_format(connection, version, server, user)
        elif user:
            batch = erasure.MemberErasure(user)
            while batch(Store(connection, server)):
                pass
        else:
            execute("DELETE FROM servers WHERE server = ?", (server,))
    if version > 1:
        connection.executemany("INSERT INTO erasures VALUES (?, ?)", missed)
    return len(to_erase)


def _held(connection: Connection, version: int) -> Iterator[tuple[int, int]]:
    """Yields (server, user) for each member with data here, and (server, 0) for each server.

    `version` is the database's format. Format 1 had no table of members.
    """
    sources = [("members", "user")]
    if version == 1:
        sources = [
            ("log", "user"),
            ("naturals", "user"),
            ("macros", "owner"),
            ("characters", "owner"),
            ("ledger", "json_extract(data, '$.by')"),
            ("offers", "json_extract(data, '$.user')"),
        ]
    members = (f"SELECT server, {user} FROM {table} WHERE {user}" for table, user in sources)
    return connection.execute(" UNION ".join([*members, "SELECT server, 0 FROM servers"]))


def _hand_over(
    connection: Connection, version: int, server: int, user: int, later: LaterDatabases
) -> None:
    """Gives away again, in a backup, each character that `user` gave away before being erased.

    `version` is the backup's format, and `later` knows who owned each character afterwards.
    """
    execute = connection.execute
    where = "WHERE server = ?2 AND key = ?3"
    for table in ("characters", "departed") if version > 1 else ("characters",):
        query = f"SELECT key FROM {table} WHERE server = ? AND owner = ?"
        for (key,) in execute(query, (server, user)).fetchall():
            owner = later.owner_after(server, user, key)
            if owner == user:
                continue
            execute(f"UPDATE {table} SET owner = ?1 {where}", (owner, server, key))
            # A character's JSON holds its owner too, and the new owner has not played it yet.
            execute(
                "UPDATE characters SET played = 0, "
                f"data = json_set(data, '$.owner', ?1, '$.played', 0) {where}",
                (owner, server, key),
            )
            if owner and version > 1:
                Store(connection, server).note_member(owner)


def _erase_in_an_older_format(connection: Connection, version: int, server: int, user: int) -> None:
    """Erases a member from an older format, by deleting the records that it cannot rewrite.

    Others' actions from before the member's last trace stay in the log, but cannot be undone.
    """
    execute = connection.execute
    ids = {"server": server, "user": user}
    # Find their characters. 1e18 sorts a live row after its journalled states.
    rows = execute(
        "SELECT key, owner, 1e18 AS number FROM characters WHERE server = :server UNION ALL "
        "SELECT key, json_extract(data, '$.owner'), number FROM journal WHERE server = :server "
        "AND shelf = 'characters' AND data IS NOT NULL ORDER BY number",
        ids,
    )
    last_owners = {key: owner for key, owner, _ in rows}
    their_characters = [key for key, owner in last_owners.items() if owner == user]

    # In the SQL below, `mentioned` looks for their ids, and `named` for their characters' names.
    mentioned = re.compile("|".join([str(user), *their_characters])).search
    connection.create_function("mentioned", 1, lambda text: bool(mentioned(str(text))))
    names = old_names.OldNames(connection, server)
    connection.create_function(
        "named", 1, lambda text: bool(names.named_in(str(text)) & {*their_characters})
    )
    for namesake in list(names.namesakes()):
        if namesake.character in their_characters:
            old_names.rename(connection, server, namesake)

    # Find the log entries with a trace of them, and bar undo up to the last of those.
    in_the_log = "named(summary || ' ' || gm_note)"
    if version > 1:  # a sentence from format 1 has names where an event has ids
        in_the_log = "mentioned(deeds) OR (instr(deeds, '\"sentence\"') AND named(deeds))"
    traces = [
        number
        for (number,) in execute(
            "SELECT number FROM journal WHERE server = :server AND shelf != 'fights' "
            "AND (mentioned(key) OR mentioned(data)) UNION SELECT number FROM log WHERE "
            f"server = :server AND (user = :user OR {in_the_log})",
            ids,
        )
    ]
    ids |= {"last": max(traces, default=0)}
    execute("UPDATE log SET undoer = 'nobody' WHERE server = :server AND number <= :last", ids)

    conditions = {  # which rows to delete, by table
        "journal": "number <= :last",
        "log": f"number IN (SELECT value FROM json_each('{json.dumps(traces)}'))",
        "ledger": "mentioned(character)",
        "offers": "mentioned(data) OR named(json_extract(data, '$.terms.title'))",
        "characters": "owner = :user",
        "macros": "owner = :user",
    }
    if version == 1:
        conditions["naturals"] = "user = :user"
    else:
        conditions["members"] = "user = :user"
        conditions["departed"] = "owner = :user"
        conditions["uploads"] = "user = :user OR mentioned(data)"
    for table, condition in conditions.items():
        execute(f"DELETE FROM {table} WHERE server = :server AND ({condition})", ids)
    execute(
        "UPDATE ledger SET data = json_set(data, '$.by', NULL) "
        "WHERE server = :server AND json_extract(data, '$.by') = :user",
        ids,
    )
