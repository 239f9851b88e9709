"""The log of actions, and the journal of rows that lets each be undone."""

from collections.abc import Iterable, Iterator
from typing import Any

from bot.records.log import Logged, Undoer
from bot.store.shelves import Shelf
from bot.store.store import Store

_COLUMNS = ", ".join(f"log.{name}" for name in Logged._fields)
_INSERT = (
    f"INSERT INTO log (server, {', '.join(Logged._fields)}) "
    f"VALUES (?, {', '.join('?' * len(Logged._fields))})"
)


def write(store: Store, entry: Logged, seats: Iterable[int]) -> int:
    """Logs this transaction, with every row that it wrote as it was. Returns the entry's number."""
    store.enrol()
    execute, server = store.connection.execute, store.server
    (last,) = execute("SELECT max(number) FROM log WHERE server = ?", (server,)).fetchone()
    number: int = (last or 0) + 1
    execute(_INSERT, (server, *entry[:-1], number))
    for seat in seats:
        execute("INSERT INTO log_seats VALUES (?, ?, ?)", (server, number, seat))
    for shelf in store.shelves if entry.undoer != Undoer.NOBODY else ():
        for key, old in shelf.before.items():
            row = (server, number, shelf.layout.table, key, old and old.model_dump_json())
            execute("INSERT INTO journal VALUES (?, ?, ?, ?, ?)", row)
    return number


def newest_first(store: Store, seat: int) -> Iterator[Logged]:
    rows = store.connection.execute(
        f"SELECT {_COLUMNS} FROM log_seats AS seats CROSS JOIN log USING (server, number) "
        "WHERE seats.server = ? AND seat = ? ORDER BY seats.number DESC",
        (store.server, seat),
    )
    return map(Logged._make, rows)


def numbered(store: Store, number: int) -> Logged | None:
    return _first(store, "log WHERE server = ? AND number = ?", (store.server, number))


def undo_of(store: Store, number: int, at: int) -> Logged | None:
    """The undo that was made of an entry at that time, if it still stands."""
    where = "server = ? AND number > ? AND undoes = ? AND at = ? AND NOT undone"
    return _first(store, f"log WHERE {where}", (store.server, number, number, at))


def _first(store: Store, source: str, parameters: Any) -> Logged | None:
    row = store.connection.execute(
        f"SELECT {_COLUMNS} FROM {source} LIMIT 1", parameters
    ).fetchone()
    return Logged._make(row) if row else None


def in_the_way(store: Store, entry: Logged) -> Logged | None:
    """The latest action that still stands on a row that `entry` wrote.

    An undo and the action that it took back cancel out, unless `entry` is itself an undo.
    """
    return _first(
        store,
        "journal AS later CROSS JOIN log USING (server, number) "
        "WHERE later.server = :server AND later.number > :number AND NOT undone "
        "AND (undoes IS NULL OR :is_undo) AND (shelf, key) IN "
        "(SELECT shelf, key FROM journal WHERE server = :server AND number = :number) "
        "ORDER BY later.number DESC",
        {"server": store.server, "number": entry.number, "is_undo": entry.undoes is not None},
    )


def last_to_write(store: Store, shelf: Shelf[Any], key: str) -> Logged | None:
    return _first(
        store,
        "journal CROSS JOIN log USING (server, number) "
        "WHERE server = ? AND shelf = ? AND key = ? AND NOT undone ORDER BY number DESC",
        (store.server, shelf.layout.table, key),
    )


def rows_before(store: Store, entry: Logged, shelf: Shelf[Any]) -> dict[str, Any]:
    """The records of this shelf that `entry` wrote, as they were; None if it made them."""
    rows = store.connection.execute(
        "SELECT key, data FROM journal WHERE server = ? AND number = ? AND shelf = ?",
        (store.server, entry.number, shelf.layout.table),
    )
    return {key: data and shelf.layout.model.model_validate_json(data) for key, data in rows}


def take_back(store: Store, entry: Logged) -> None:
    """Puts back every row that `entry` wrote. Taking back an undo makes its action stand again."""
    for shelf in store.shelves:
        before = rows_before(store, entry, shelf)
        # All go before any comes back, so that two never hold one name at once.
        for key in before:
            if current := shelf.get(key):
                shelf.remove(current)
        for record in filter(None, before.values()):
            shelf.put(record)
    store.connection.execute(
        "UPDATE log SET undone = (number = :number) "
        "WHERE server = :server AND number IN (:number, :undoes)",
        {"server": store.server, "number": entry.number, "undoes": entry.undoes},
    )
