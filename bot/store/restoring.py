"""Prepares a backup to be the database again. Its format is kept, so its release can open it."""

import json
import re
import sqlite3
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from sqlite3 import Connection
from typing import Any

from bot.store import erasure, old_names
from bot.store.schema import MIGRATIONS, read_only
from bot.store.store import Store


@dataclass
class LaterDatabases:
    """What a backup must take over from the databases that came after it."""

    erasures: set[tuple[bytes, int]] | None = None  # from the latest database, if it is readable
    # By an erasure's fingerprint: a {(server, character id): owner} from each database that
    # records that erasure, oldest first.
    owners: dict[bytes, list[dict[tuple[int, str], int | None]]] = field(default_factory=dict)

    def owner_after(self, server: int, user: int, character: str) -> int | None:
        """Returns who owned the character after `user` was erased, or `user` if it is not found."""
        owners_in_each_database = self.owners.get(erasure.fingerprint(server, user), [])
        for owners in reversed(owners_in_each_database):  # the latest first
            if (server, character) in owners:
                return owners[server, character]
        return user


def read_later_databases(databases: Iterable[Path]) -> LaterDatabases:
    """Reads the erasures and characters' owners from the databases, which come oldest first."""
    later = LaterDatabases()
    for path in databases:
        erasures = _rows_if_readable(path, "SELECT * FROM erasures")
        rows = _rows_if_readable(
            path,
            "SELECT server, key, owner FROM departed "
            "UNION ALL SELECT server, key, owner FROM characters",
        )
        owner_by_character = {(server, key): owner for server, key, owner in rows or ()}
        # A member may have given a character away before being erased. These owners show that.
        for fingerprint, _ in erasures or ():
            later.owners.setdefault(fingerprint, []).append(owner_by_character)
        # Each database lists all earlier erasures too, so only the last one's list is kept.
        later.erasures = None if erasures is None else set(erasures)
    return later


def _rows_if_readable(database: Path, query: str) -> list[Any] | None:
    """Returns the query's rows, or None if the database is damaged or too old to have them."""
    try:
        with read_only(database) as connection:
            return connection.execute(query).fetchall()
    except sqlite3.Error:
        return None


def repeat_missed_erasures(connection: Connection, version: int, later: LaterDatabases) -> int:
    """Repeats in a backup the erasures made since it was taken, and returns their number.

    `connection` is to the backup, and `version` is its format. `later` is what the databases that
    came after it know.
    """
    _reset_retention(connection, version)
    has_erasures_table = version > 1
    already_made = (
        set(connection.execute("SELECT * FROM erasures")) if has_erasures_table else set()
    )
    missed = (later.erasures or set()) - already_made
    missed_fingerprints = {fingerprint for fingerprint, _ in missed}
    # An erasure is stored as a hash, so hash everyone in the backup to find whose it was.
    to_erase = [
        (server, user)
        for server, user in _members_and_servers(connection, version)
        if erasure.fingerprint(server, user) in missed_fingerprints
    ]
    for server, user in to_erase:
        if user:  # 0 stands for the whole server
            _give_to_later_owners(Store(connection, server), version, user, later)
    for server, user in to_erase:
        _erase(connection, version, server, user)
    if has_erasures_table:
        connection.executemany("INSERT INTO erasures VALUES (?, ?)", missed)
    return len(to_erase)


def _reset_retention(connection: Connection, version: int) -> None:
    """Forgets which servers had left or gone unused, as a backup cannot know which came back."""
    connection.execute("UPDATE servers SET left_at = NULL")
    if version > 1:
        connection.execute("UPDATE servers SET application = NULL, used_at = NULL")


def _members_and_servers(connection: Connection, version: int) -> Iterator[tuple[int, int]]:
    """Yields (server, user) for each member with data here, and (server, 0) for each server.

    `version` is the database's format. Format 1 had no table of members.
    """
    # Each source is a table, and the SQL for the user that a row of it belongs to.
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
    queries = (f"SELECT server, {user} FROM {table} WHERE {user}" for table, user in sources)
    return connection.execute(" UNION ".join([*queries, "SELECT server, 0 FROM servers"]))


def _give_to_later_owners(store: Store, version: int, user: int, later: LaterDatabases) -> None:
    """Gives `user`'s characters in a backup to whoever owned them later, so erasure spares them.

    `version` is the backup's format, and `later` knows those owners.
    """
    has_departed_and_members = version > 1  # `departed` lists deleted characters
    tables = ["characters", "departed"] if has_departed_and_members else ["characters"]
    for table in tables:
        query = f"SELECT key FROM {table} WHERE server = ? AND owner = ?"
        for (key,) in store.execute_for_server(query, user).fetchall():
            owner = later.owner_after(store.server, user, key)  # None if it became an NPC
            if owner == user:
                continue
            _set_owner(store, table, key, owner)
            if owner and has_departed_and_members:
                store.note_member(owner)


def _set_owner(store: Store, table: str, character: str, owner: int | None) -> None:
    """Sets the character's owner. `table` is `characters`, or `departed` if it was deleted."""
    where = "WHERE server = ?1 AND key = ?2"
    store.execute_for_server(f"UPDATE {table} SET owner = ?3 {where}", character, owner)
    # A live character's JSON holds its owner too. The new owner has not `played` it yet.
    store.execute_for_server(
        "UPDATE characters SET played = 0, "
        f"data = json_set(data, '$.owner', ?3, '$.played', 0) {where}",
        character,
        owner,
    )


def _erase(connection: Connection, version: int, server: int, user: int) -> None:
    """Erases a member, or the whole server if `user` is 0, from a backup in format `version`."""
    if not user:
        connection.execute("DELETE FROM servers WHERE server = ?", (server,))
    elif version < len(MIGRATIONS):  # the current format's number
        _erase_in_an_older_format(Store(connection, server), version, user)
    else:
        erase_a_batch = erasure.MemberErasure(user)
        while erase_a_batch(Store(connection, server)):
            pass  # each call returns whether there is more


def _erase_in_an_older_format(store: Store, version: int, user: int) -> None:
    """Erases a member from a backup in the older format `version`.

    This release cannot load that format's records, so it deletes what it would otherwise rewrite.
    """
    characters = _characters_of(store, user)
    names = old_names.OldNames(store.connection, store.server)
    _define_sql_functions(store.connection, user, characters, names)
    # A thing named after one of them, such as `Mira's sword`, becomes `unclaimed sword`.
    for namesake in names.namesakes():
        if namesake.character in characters:
            old_names.rename(store.connection, store.server, namesake)
    _delete_history(store, _entries_by_or_about(store, version, user))
    _delete_records(store, version, user)


def _characters_of(store: Store, user: int) -> set[str]:
    """Returns the ids of the characters whose last owner was `user`, deleted ones too."""
    # Each character's past owners come in order, then its present one, for which 1e18 is used as
    # the entry number. So the last row for a key has its last owner.
    rows = store.execute_for_server(
        "SELECT key, owner, 1e18 AS number FROM characters WHERE server = ?1 UNION ALL "
        "SELECT key, json_extract(data, '$.owner'), number FROM journal WHERE server = ?1 "
        "AND shelf = 'characters' AND data IS NOT NULL ORDER BY number"
    )
    last_owners = {key: owner for key, owner, _ in rows}
    return {key for key, owner in last_owners.items() if owner == user}


def _define_sql_functions(
    connection: Connection, user: int, characters: set[str], names: old_names.OldNames
) -> None:
    """Gives SQL two functions that search a text for a member and their characters.

    `has_their_id(text)` looks for their ids, and `has_their_name(text)` for the characters' names.
    """
    ids = re.compile("|".join([str(user), *characters]))
    connection.create_function("has_their_id", 1, lambda text: bool(ids.search(str(text))))
    connection.create_function(
        "has_their_name", 1, lambda text: bool(names.named_in(str(text)) & characters)
    )


def _entries_by_or_about(store: Store, version: int, user: int) -> list[int]:
    """Returns the numbers of the log entries by or about the member.

    Its SQL needs the functions of `_define_sql_functions`.
    """
    if version == 1:
        about_them = "has_their_name(summary || ' ' || gm_note)"
    else:
        # `deeds` is the entry's events as JSON. They refer to characters by id, except for
        # "sentence" events, which are text kept from format 1 and use names.
        about_them = (
            "has_their_id(deeds) OR (instr(deeds, '\"sentence\"') AND has_their_name(deeds))"
        )
    # `shelf` is a journalled row's table. Rows of `fights` are skipped because they mention every
    # combatant, even when the action was somebody else's.
    rows = store.execute_for_server(
        "SELECT number FROM journal WHERE server = ?1 AND shelf != 'fights' "
        "AND (has_their_id(key) OR has_their_id(data)) "
        f"UNION SELECT number FROM log WHERE server = ?1 AND (user = ?2 OR {about_them})",
        user,
    )
    return [number for (number,) in rows]


def _delete_history(store: Store, entries: list[int]) -> None:
    """Deletes these log entries and the journal up to them, so no earlier entry can be undone."""
    newest = max(entries, default=0)
    # `store.execute_for_server` fills the first `?` with the server.
    store.execute_for_server(
        "UPDATE log SET undoer = 'nobody' WHERE server = ? AND number <= ?", newest
    )
    store.execute_for_server("DELETE FROM journal WHERE server = ? AND number <= ?", newest)
    store.execute_for_server(
        "DELETE FROM log WHERE server = ? AND number IN (SELECT value FROM json_each(?))",
        json.dumps(entries),
    )


def _delete_records(store: Store, version: int, user: int) -> None:
    """Deletes the records of the member and their characters. Needs `_define_sql_functions`."""
    conditions = {  # which rows to delete, by table
        "ledger": "has_their_id(character)",
        "offers": "has_their_id(data) OR has_their_name(json_extract(data, '$.terms.title'))",
        "characters": "owner = :user",
        "macros": "owner = :user",
    }
    if version == 1:
        conditions["naturals"] = "user = :user"
    else:
        conditions["members"] = "user = :user"
        conditions["departed"] = "owner = :user"
        conditions["uploads"] = "user = :user OR has_their_id(data)"
    for table, condition in conditions.items():
        query = f"DELETE FROM {table} WHERE server = :server AND ({condition})"
        store.connection.execute(query, {"server": store.server, "user": user})
    # Merits that they gave to others' characters stay, without their giver.
    store.execute_for_server(
        "UPDATE ledger SET data = json_set(data, '$.by', NULL) "
        "WHERE server = ? AND json_extract(data, '$.by') = ?",
        user,
    )
