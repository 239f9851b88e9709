"""Erases a member or a server, by id and a batch at a time. Nothing here is journalled."""

import hashlib
import json
import re
from collections.abc import Callable, Iterable
from sqlite3 import Connection
from typing import Any, TypeAlias

from bot.records import logged
from bot.records.forgetting import Forgotten
from bot.records.logged import LogEvent
from bot.store import old_names
from bot.store.repositories import LAYOUT_OF, LAYOUTS, Repository
from bot.store.store import Store

ErasureBatch: TypeAlias = Callable[[Store], bool]
"""A function that erases a little in one transaction, and returns whether to run it again."""

_BATCH_SIZE = 100  # rows
_LARGE_BATCH_SIZE = 500

TABLES_WITH_A_USER_COLUMN = ("uploads", "members")
"""The tables, besides repositories and the log, whose `user` column names a row's member."""


def fingerprint(server: int, user: int = 0) -> bytes:
    """Returns a hash by which an erased member or server is found in a backup without its id."""
    return hashlib.sha256(f"{server} {user}".encode()).digest()


def record(connection: Connection, server: int, user: int, at: int) -> None:
    """Records an erasure before it starts, so that neither a crash nor a restore can lose it.

    A `user` of 0 means the whole server. `at` is in seconds since 1970.
    """
    connection.execute("INSERT INTO erasures VALUES (?, ?)", (fingerprint(server, user), at))
    connection.execute("REPLACE INTO pending_erasures VALUES (?, ?)", (server, user))


def pending(connection: Connection) -> list[tuple[int, int]]:
    """Returns the server and the user of each unfinished erasure."""
    return connection.execute("SELECT server, user FROM pending_erasures").fetchall()


def batch_eraser_for(user: int) -> ErasureBatch:
    """Returns a function that erases one batch, and returns True while there is more to erase.

    It erases the member `user`, or the whole server if that is 0. After the last batch, it takes
    the erasure off the pending list.
    """
    erase: ErasureBatch = MemberErasure(user) if user else erase_server

    def batch(store: Store) -> bool:
        has_more = erase(store)
        if not has_more:
            query = "DELETE FROM pending_erasures WHERE server = ? AND user = ?"
            store.execute_for_server(query, user)
        return has_more

    return batch


def servers_holding(connection: Connection, user: int) -> list[int]:
    """Returns the servers that hold any data of this user's."""
    rows = connection.execute("SELECT server FROM members WHERE user = ?", (user,))
    return [server for (server,) in rows]


def erase_server(store: Store) -> bool:
    """Deletes one batch of a server's data, and returns whether there is more.

    History goes first. The last batch deletes the server's row, and all live data with it.
    """
    for table, key in (("journal", "rowid"), ("log", "number"), ("ledger", "rowid")):
        one_batch = f"SELECT {key} FROM {table} WHERE server = ?1 LIMIT {_LARGE_BATCH_SIZE}"
        query = f"DELETE FROM {table} WHERE server = ?1 AND {key} IN ({one_batch})"
        if store.execute_for_server(query).rowcount:
            return True
    store.execute_for_server("DELETE FROM servers WHERE server = ?")
    return False


class MemberErasure:
    """An `ErasureBatch` for a member. It erases their history first, and live data last."""

    def __init__(self, user: int) -> None:
        self._user = user
        self._characters: frozenset[str] = frozenset()  # the member's, when this scan began
        self._rewind()

    def _rewind(self) -> None:
        """Makes the next batch start from the first row of the journal, log and ledger."""
        self._last_journal_key: tuple[int, str, str] = (0, "", "")
        self._last_log_number = -(2**62)  # below every entry's number
        self._last_ledger_key = ""

    def __call__(self, store: Store) -> bool:
        """Erases one batch of the member's data, and returns whether there is more."""
        forgotten = self._forgotten(store)
        has_a_new_character = not forgotten.characters.issubset(self._characters)
        if has_a_new_character:  # rows already passed may mention it
            self._characters = forgotten.characters
            self._rewind()
        if _rename_a_thing_named_after_them(store, forgotten):
            return True
        for erase in (self._erase_in_journal, self._erase_in_log, self._erase_in_ledger):
            has_more = erase(store, forgotten)
            if has_more:
                return True
        _erase_live_records(store, forgotten)
        return False

    def _forgotten(self, store: Store) -> Forgotten:
        """Returns who is to be erased: the member, and their characters, deleted ones too."""
        rows = store.execute_for_server(
            "SELECT key FROM characters WHERE server = ?1 AND owner = ?2 "
            "UNION SELECT key FROM departed WHERE server = ?1 AND owner = ?2",
            self._user,
        )
        return Forgotten(
            self._user,
            characters=frozenset(key for (key,) in rows),
            present_owner_of=lambda character: store.name_and_owner(character).owner,
        )

    def _erase_in_journal(self, store: Store, forgotten: Forgotten) -> bool:
        """Erases the member from the journal's next batch. Returns whether more may follow."""
        rows = store.execute_for_server(
            "SELECT rowid, number, shelf, key, data FROM journal WHERE server = ? "
            "AND (number, shelf, key) > (?, ?, ?) ORDER BY number, shelf, key LIMIT ?",
            *self._last_journal_key,
            _BATCH_SIZE,
        ).fetchall()
        for rowid, number, table, key, data in rows:  # a `shelf` is the name of an SQL table
            self._last_journal_key = number, table, key
            if _mentions(f"{key} {data}", forgotten):
                _erase_in_journal_row(store, forgotten, rowid, table, data)
        return len(rows) == _BATCH_SIZE

    def _erase_in_log(self, store: Store, forgotten: Forgotten) -> bool:
        """Erases the member from a batch of the log, and returns whether there may be more."""
        rows = store.execute_for_server(
            "SELECT number, user, deeds FROM log WHERE server = ? AND number > ? "
            "ORDER BY number LIMIT ?",
            self._last_log_number,
            _BATCH_SIZE,
        ).fetchall()
        for number, user, events in rows:
            self._last_log_number = number
            if user == self._user:
                _rewrite_log_entry(store, number, user=None, events=[])
            elif _mentions(events, forgotten):
                _rewrite_log_entry(
                    store, number, user, forgotten.events_left(logged.from_json(events))
                )
        return len(rows) == _BATCH_SIZE

    def _erase_in_ledger(self, store: Store, forgotten: Forgotten) -> bool:
        """Erases the member from a batch of the Merit ledger. Returns whether there may be more."""
        rows = store.execute_for_server(
            "SELECT key, data FROM ledger WHERE server = ? AND key > ? ORDER BY key LIMIT ?",
            self._last_ledger_key,
            _LARGE_BATCH_SIZE,
        ).fetchall()
        _erase_in_records(store.ledger, forgotten, rows)
        if rows:
            self._last_ledger_key, _ = rows[-1]
        return len(rows) == _LARGE_BATCH_SIZE


def _mentions(text: str, forgotten: Forgotten) -> bool:
    """Returns whether the text holds the id of the member or of a character of theirs."""
    return bool(re.search("|".join([str(forgotten.user), *forgotten.characters]), text))


def _erase_in_journal_row(
    store: Store, forgotten: Forgotten, rowid: int, table: str, data: str | None
) -> None:
    """Deletes a row of the journal, or rewrites it without the member.

    `data` is the JSON of a record in `table` before an action, or None if the action created it.
    """
    layout = LAYOUT_OF[table]
    before = layout.load(data) if data else None
    stays = forgotten.what_stays(before) if before else None
    if stays is None:
        store.connection.execute("DELETE FROM journal WHERE rowid = ?", (rowid,))
    elif stays != before:
        query = "UPDATE journal SET data = ? WHERE rowid = ?"
        store.connection.execute(query, (layout.dump(stays), rowid))


def _rewrite_log_entry(store: Store, number: int, user: int | None, events: list[LogEvent]) -> None:
    """Sets the user and events of log entry `number`.

    An entry left with no events is deleted, unless undoing it would change something.
    """
    if events or _undo_would_change_anything(store, number):
        store.execute_for_server(
            "UPDATE log SET user = ?3, deeds = ?4 WHERE server = ?1 AND number = ?2",
            number,
            user,
            logged.to_json(events or [logged.Erased()]),  # a placeholder, if nothing is left
        )
    else:
        store.execute_for_server("DELETE FROM log WHERE server = ? AND number = ?", number)


def _undo_would_change_anything(store: Store, number: int) -> bool:
    """Returns whether undoing the log entry `number` would restore or delete a row.

    Offers and ledger lines that the entry created do not count.
    """
    # A journal row's `shelf` is its table, and its `data` is NULL if the entry created it.
    created_an_offer_or_ledger_line = "data IS NULL AND shelf IN ('offers', 'ledger')"
    rows = store.execute_for_server(
        "SELECT 1 FROM journal WHERE server = ? AND number = ? "
        f"AND NOT ({created_an_offer_or_ledger_line})",
        number,
    )
    return bool(rows.fetchall())


def _rename_a_thing_named_after_them(store: Store, forgotten: Forgotten) -> bool:
    """Renames one item named after an erased character, and returns whether there was one.

    For example, `Mira's sword`, a name that an old release made up, becomes `unclaimed sword`.
    """
    row = store.execute_for_server(
        "SELECT character, name, nameless FROM namesakes WHERE server = ? "
        "AND character IN (SELECT value FROM json_each(?))",
        json.dumps(list(forgotten.characters)),
    ).fetchone()
    if row is None:
        return False
    namesake = old_names.Namesake(*row)
    old_names.rename(store.connection, store.server, namesake)
    store.execute_for_server("DELETE FROM namesakes WHERE server = ? AND name = ?", namesake.name)
    return True


def _erase_in_records(
    repository: Repository[Any], forgotten: Forgotten, rows: Iterable[tuple[str, str]]
) -> None:
    """Deletes or rewrites each record that mentions the member. `rows` are keys with their JSON."""
    keys = [key for key, data in rows if _mentions(data, forgotten)]
    for old in repository.with_ids(keys):
        stays = forgotten.what_stays(old)
        if stays is None:
            repository.remove(old)
        elif stays != old:
            repository.put(stays)
    repository.rows_before_writes.clear()  # so that the journal keeps nothing of what was erased


def _erase_live_records(store: Store, forgotten: Forgotten) -> None:
    """Erases the member from the server's live records and fights, all at once."""
    user = forgotten.user
    fight_channels = store.fights.involving(forgotten.characters)
    for layout in LAYOUTS:
        rows = store.execute_for_server(f"SELECT key, data FROM {layout.table} WHERE server = ?")
        _erase_in_records(store.repository(layout), forgotten, rows)
    for table in TABLES_WITH_A_USER_COLUMN:
        store.execute_for_server(f"DELETE FROM {table} WHERE server = ? AND user = ?", user)
    store.execute_for_server("DELETE FROM departed WHERE server = ? AND owner = ?", user)
    # Another member's pending upload may be an export that holds this member's characters.
    # Its `data` is bytes, so it is searched for the member's id as bytes.
    store.execute_for_server(
        "DELETE FROM uploads WHERE server = ? AND instr(data, ?)", b"%d" % user
    )
    # Rewriting a fight's record leaves their combatants in it, so take those out here.
    for channel in fight_channels:
        if fight := store.fights.get(channel):
            store.fights.put(fight.without(forgotten.characters))
