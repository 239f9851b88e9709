"""The log of actions, and the journal of rows that lets each be undone."""

from collections.abc import Iterable, Iterator
from typing import Any, TypeAlias

from bot.records import logged
from bot.records.log import LogEntry, Undoer
from bot.store.repositories import LAYOUT_OF, LAYOUTS, OFFERS, Repository, Row
from bot.store.store import Store

RowsBefore: TypeAlias = dict[str, dict[str, Row | None]]
"""The rows that an action wrote, as they were before, by table and key. A new row is None."""

_ENTRY_COLUMNS = "at, channel, room, user, deeds, own, undoer, undoes, undone"
_SELECT_ENTRY = (
    f"SELECT {_ENTRY_COLUMNS}, log.number, "
    "(SELECT name FROM members WHERE server = log.server AND user = log.user)"
)
_INSERT = f"INSERT INTO log (server, {_ENTRY_COLUMNS}, number) VALUES (?, {'?, ' * 9}?)"
# Later writes to an entry's rows. An undo and the action that it took back cancel out. But an undo
# cannot be taken back past a later undo or redo of something older, as those changed the row too.
_LATER_WRITES = (
    "journal AS later CROSS JOIN log USING (server, number) "
    "WHERE later.server = :server AND later.number > :number AND NOT undone "
    "AND (undoes IS NULL OR (:is_undo AND undoes < :number)) AND (shelf, key) IN "
    "(SELECT shelf, key FROM journal WHERE server = :server AND number = :number)"
)
# The tables of what a server only remembers for next time. A later write to these blocks no undo.
_TABLES_OF_DEFAULTS = "('effects', 'kinds')"


def write(store: Store, entry: LogEntry, rooms: Iterable[int]) -> int:
    """Logs this transaction, journals its rows as they were, and returns the entry's number.

    `rooms` are those whose logs show the entry.
    """
    store.begin_writing()
    # Rolls carried over from format 1 have negative numbers.
    query = "SELECT ifnull(max(number), 0) FROM log WHERE server = ? AND number > 0"
    number: int = store.execute_for_server(query).fetchone()[0] + 1
    # The entry's last two fields are filled in only when it is read back.
    *column_values, _number, _user_name = entry
    store.execute_for_server(_INSERT, *column_values, number)
    for room in rooms:
        store.execute_for_server("INSERT INTO log_seats VALUES (?, ?, ?)", number, room)
    is_an_undo = entry.undoes is not None  # an undo is journaled so that it can be taken back too
    if entry.undoer != Undoer.NOBODY or is_an_undo:
        rows = _journal_rows(store, number)
        store.connection.executemany("INSERT INTO journal VALUES (?, ?, ?, ?, ?)", rows)
    return number


def note_revealed(store: Store, entry: LogEntry) -> None:
    """Marks the entry's secret roll as revealed. This outlasts an undo, which deletes the roll."""
    events = [
        event.but(revealed=True) if isinstance(event, logged.RolledInSecret) else event
        for event in entry.log_events
    ]
    query = "UPDATE log SET deeds = ?2 WHERE server = ?1 AND number = ?3"
    store.execute_for_server(query, logged.to_json(events), entry.number)


def _journal_rows(store: Store, number: int) -> Iterator[tuple[int, int, str, str, str | None]]:
    """Yields (server, entry number, table, key, old JSON) for each row that has been written.

    The old JSON is None for a new row. Personal offers are left out, so undo does not touch them.
    """
    for repository in store.opened.values():
        layout = repository.layout
        for old, new in repository.changes():
            row = old or new
            if row and not (layout is OFFERS and _is_personal(row)):
                yield store.server, number, layout.table, row.key, old.data if old else None


def _is_personal(offer: Row) -> bool:
    """Returns whether only the offer's maker sees it, as with a question or a draft."""
    return OFFERS.load(offer.data).terms.personal


def newest_first(store: Store, room: int, before: int | None = None) -> Iterator[LogEntry]:
    """Yields the room's log entries, newest first. With `before` 8, they run from #7 down to #1."""
    above_every_number = 2**62
    # Despite its name, `seat` holds a room. Numbers below 1 are old rolls, from format 1.
    rows = store.execute_for_server(
        f"{_SELECT_ENTRY} FROM log_seats AS seats CROSS JOIN log USING (server, number) "
        "WHERE seats.server = ? AND seat = ? AND seats.number >= 1 AND seats.number < ? "
        "ORDER BY seats.number DESC",
        room,
        above_every_number if before is None else before,
    )
    return map(LogEntry._make, rows)


def latest_gm(store: Store, room: int, scene: int) -> int | None:
    """Returns the GM who acted last in the scene or, failing that, anywhere in the room.

    Only the room's latest 500 log entries are searched.
    """
    latest_entries_in_the_room = (
        "SELECT server, number FROM log_seats WHERE server = ? AND seat = ? "
        "ORDER BY number DESC LIMIT 500"
    )
    those_in_the_scene_first = "channel = ? DESC"
    row = store.execute_for_server(
        f"SELECT user FROM ({latest_entries_in_the_room}) CROSS JOIN log USING (server, number) "
        "CROSS JOIN members USING (server, user) WHERE gm "
        f"ORDER BY {those_in_the_scene_first}, number DESC LIMIT 1",
        room,
        scene,
    ).fetchone()
    return row[0] if row else None


def rolled_faces(store: Store, room: int) -> Iterator[tuple[int | None, str, int, int]]:
    """Yields (member, character id or "", die's sides, face) for the room's checks and attacks.

    A die that was used again after an undo is marked `reused`, and counts only the first time.
    """
    # Here `seat` holds a room. `deeds` is an entry's events as JSON, and `value` is one event.
    rolled_a_die = "json_extract(value, '$.natural')"
    room_of_the_event = "ifnull(json_extract(value, '$.room'), room)"
    return store.execute_for_server(
        "SELECT user, ifnull(json_extract(value, '$.who'), ''), json_extract(value, '$.sides'), "
        "json_extract(value, '$.natural') FROM log_seats AS seats "
        "CROSS JOIN log USING (server, number) CROSS JOIN json_each(deeds) "
        f"WHERE seats.server = ?1 AND seat = ?2 AND {rolled_a_die} AND {room_of_the_event} = ?2 "
        "AND json_extract(value, '$.reused') IS NULL",
        room,
    )


def latest_change(store: Store) -> int:
    """Returns the number of the latest log entry that wrote to any table but `offers`, or 0."""
    query = "SELECT ifnull(max(number), 0) FROM journal WHERE server = ? AND shelf != 'offers'"
    return int(store.execute_for_server(query).fetchone()[0])


def entry_numbered(store: Store, number: int) -> LogEntry | None:
    return _first_entry(store, "log WHERE server = ? AND number = ?", (store.server, number))


def undo_of(store: Store, number: int, at: int) -> LogEntry | None:
    """Returns the entry that undid entry `number` at time `at`, unless it has been undone too."""
    # An undo comes after what it undoes, so `number > ?` spares searching the older entries.
    where = "server = ? AND number > ? AND undoes = ? AND at = ? AND NOT undone"
    return _first_entry(store, f"log WHERE {where}", (store.server, number, number, at))


def _first_entry(store: Store, source: str, parameters: Any) -> LogEntry | None:
    """Returns the first log entry that a query finds. `source` is its SQL after `FROM`."""
    row = store.connection.execute(f"{_SELECT_ENTRY} FROM {source} LIMIT 1", parameters).fetchone()
    return LogEntry._make(row) if row else None


def entry_blocking_undo(store: Store, entry: LogEntry) -> LogEntry | None:
    """Returns the entry that blocks undoing `entry`, if any.

    That is the latest action since, not itself undone, that wrote one of the same rows. Changing
    a remembered default, such as what `Bless` gives, blocks nothing.
    """
    return _first_entry(
        store,
        f"{_LATER_WRITES} AND shelf NOT IN {_TABLES_OF_DEFAULTS} ORDER BY later.number DESC",
        _later_writes_parameters(store, entry),
    )


def _later_writes_parameters(store: Store, entry: LogEntry) -> dict[str, int]:
    """Returns the values for the `:names` in the SQL of `_LATER_WRITES`."""
    return {"server": store.server, "number": entry.number, "is_undo": entry.undoes is not None}


def last_to_write(store: Store, repository: Repository[Any], key: str) -> LogEntry | None:
    """Returns the latest log entry, not undone, that wrote the repository's row `key`."""
    return _first_entry(
        store,
        "journal CROSS JOIN log USING (server, number) "
        "WHERE server = ? AND shelf = ? AND key = ? AND NOT undone ORDER BY number DESC",
        (store.server, repository.layout.table, key),
    )


def original_action(store: Store, entry: LogEntry | None) -> LogEntry | None:
    """Follows an undo or a redo back to the original action. Other entries come back as is."""
    while entry and entry.undoes:  # a redo undoes an undo, which undid the action
        entry = entry_numbered(store, entry.undoes)
    return entry


def rows_before(store: Store, entry: LogEntry) -> RowsBefore:
    """Returns the rows that undoing `entry` puts back, by table and key. None means delete it."""
    # A remembered default, such as what `Bless` gives, is not put back if it has changed since.
    stay_as_they_are = _defaults_replaced_since(store, entry)
    before_rows: RowsBefore = {table: {} for table in LAYOUT_OF}
    query = "SELECT shelf, key, data FROM journal WHERE server = ? AND number = ?"
    for table, key, data in store.execute_for_server(query, entry.number):
        if (table, key) in stay_as_they_are:
            continue
        layout = LAYOUT_OF[table]
        before_rows[table][key] = layout.row(layout.load(data)) if data else None
    return before_rows


def _defaults_replaced_since(store: Store, entry: LogEntry) -> set[tuple[str, str]]:
    """Returns the (table, key) of each default that `entry` saved and a later action replaced.

    A default is what the server remembers for next time: `Bless` gives +5, or `flail` is a weapon.
    """
    query = f"SELECT shelf, key FROM {_LATER_WRITES} AND shelf IN {_TABLES_OF_DEFAULTS}"
    return set(store.connection.execute(query, _later_writes_parameters(store, entry)))


def take_back(store: Store, entry: LogEntry, before_rows: RowsBefore) -> None:
    """Puts back every row that `entry` wrote, and marks `entry` as undone."""
    for layout in LAYOUTS:
        if rows := before_rows[layout.table]:
            store.repository(layout).write(rows)
    # `entry` becomes undone. If it was itself an undo, the entry that it undid stops being undone.
    store.connection.execute(
        "UPDATE log SET undone = (number = :number) "
        "WHERE server = :server AND number IN (:number, :undoes)",
        {"server": store.server, "number": entry.number, "undoes": entry.undoes},
    )
