"""Repositories: tables of records that remember how each row was before it was written."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from sqlite3 import Connection
from typing import Any, Generic, NamedTuple, TypeVar

from bot.records.characters import Character
from bot.records.fights import Turns
from bot.records.ledger import LedgerLine
from bot.records.offers import Offer
from bot.records.settings import KnownEffect, KnownKind, Macro, Settings, TableGame
from bot.records.stashes import Stash
from bot.rules.battle.fight import Fight
from bot.rules.text.names import fold
from bot.rules.value import Value

R = TypeVar("R", bound=Value)


class Row(NamedTuple):
    """A record as its table holds it. A worker can build these, to spare the writer that work."""

    key: str
    columns: tuple[Any, ...]
    data: str


@dataclass(frozen=True)
class Layout(Generic[R]):
    table: str
    model: type[R]
    key: Callable[[R], object]
    columns: dict[str, Callable[[R], object]] = field(default_factory=dict)
    dump_options: dict[str, Any] = field(default_factory=dict)  # to shorten the JSON

    @property
    def insert_sql(self) -> str:
        names = ["server", "key", *self.columns, "data"]
        return (
            f"INSERT INTO {self.table} ({', '.join(names)}) VALUES ({', '.join('?' * len(names))})"
        )

    @property
    def update_sql(self) -> str:
        assignments = ", ".join(f"{name} = ?" for name in (*self.columns, "data"))
        return f"UPDATE {self.table} SET {assignments} WHERE server = ? AND key = ?"

    def load(self, data: str) -> R:
        return self.model.model_validate_json(data)

    def dump(self, record: R) -> str:
        return record.model_dump_json(**self.dump_options)

    def row(self, record: R) -> Row:
        """Returns the record as its table holds it: its key, indexed columns and JSON."""
        columns = tuple([value_of(record) for value_of in self.columns.values()])
        return Row(str(self.key(record)), columns, self.dump(record))


SETTINGS = Layout("settings", Settings, lambda _: "")
TABLE_GAMES = Layout("table_games", TableGame, lambda table: table.channel)
CHARACTERS = Layout(
    "characters",
    Character,
    lambda character: character.id,
    {
        "name": lambda character: character.name,
        "folded": lambda character: fold(character.name),
        "owner": lambda character: character.owner,
        "game": lambda character: character.sheet.game,
        "seat": lambda character: character.seat,
        "played": lambda character: character.played,
        "fight": lambda character: character.fight_channel,
        "copy_of": lambda character: character.copy_of,
        "appeared": lambda character: character.appeared,
        "dead": lambda character: character.sheet.dead,
        "companion": lambda character: character.companion,
    },
    {"exclude_none": True},
)
LEDGER = Layout(
    "ledger", LedgerLine, lambda line: line.id, {"character": lambda line: line.character}
)
MACROS = Layout(
    "macros", Macro, lambda macro: f"{macro.owner} {fold(macro.name)}", {"owner": lambda m: m.owner}
)
EFFECTS = Layout("effects", KnownEffect, lambda known: fold(known.effect.name))
KINDS = Layout(
    "kinds",
    KnownKind,
    lambda known: f"{known.game} {known.name}",
    {"game": lambda known: known.game, "name": lambda k: k.name, "kind": lambda k: k.kind.value},
)
STASHES = Layout("stashes", Stash, lambda stash: stash.id, dump_options={"exclude_defaults": True})
ROSTERS = Layout(
    "fights", Fight, lambda fight: fight.channel, dump_options={"exclude_defaults": True}
)
TURNS = Layout("turns", Turns, lambda turns: turns.channel, dump_options={"exclude_defaults": True})
OFFERS = Layout(
    "offers",
    Offer,
    lambda offer: offer.id,
    {
        "at": lambda offer: int(offer.at.timestamp()),
        "user": lambda offer: offer.user,
        "channel": lambda offer: offer.channel,
        "kind": lambda offer: offer.terms.kind,
    },
)
LAYOUTS: tuple[Layout[Any], ...] = (
    SETTINGS, TABLE_GAMES, CHARACTERS, LEDGER, MACROS, EFFECTS, KINDS, STASHES,
    ROSTERS, TURNS, OFFERS,
)  # fmt: skip
LAYOUT_OF = {layout.table: layout for layout in LAYOUTS}


class Repository(Generic[R]):
    """One server's records of one kind, for the length of one transaction."""

    def __init__(
        self,
        layout: Layout[R],
        connection: Connection,
        server: int,
        begin_writing: Callable[[], None],
    ) -> None:
        self.layout = layout
        self._connection = connection
        self._server = server
        self._begin_writing = begin_writing
        self._rows: dict[str, Row | None] = {}  # a cache by key; None if there is no such row
        self._records: dict[str, R] = {}  # a cache of the rows that have been parsed
        self._all_rows_cached = False
        self.rows_before_writes: dict[str, Row | None] = {}
        """Each row that has been written, as it was when the transaction began."""
        self.on_read: Callable[[R], R] = lambda record: record
        """Applied to every record as it is read, as to hide an NPC's sheet from a player."""

    # Reading

    def get(self, key: object) -> R | None:
        key = str(key)
        if key not in self._records:
            row = self.row(key)
            if row is None:
                return None
            self._records[key] = self.on_read(self.layout.load(row.data))
        return self._records[key]

    def with_ids(self, keys: Iterable[object]) -> list[R]:
        """Returns the records of those keys that exist."""
        rows = self.rows(map(str, keys))  # one query, which caches them all for `get`
        records = (self.get(row.key) for row in rows)
        return [record for record in records if record is not None]

    def all(self, **columns: object) -> list[R]:
        """Returns the records with these values in their columns, in the order of their keys."""
        return self.with_ids(row.key for row in self.rows_with(**columns))

    def row(self, key: str) -> Row | None:
        if key not in self._rows and not self._all_rows_cached:
            self._rows[key] = None  # so that a missing key is not queried again
            self.rows_with(key=key)  # caches the row, if there is one
        return self._rows.get(key)

    def rows(self, keys: Iterable[str]) -> list[Row]:
        """Returns the rows of those keys that exist, querying only for those not yet cached."""
        keys = list(keys)
        unread = [] if self._all_rows_cached else [key for key in keys if key not in self._rows]
        if unread:
            self._rows |= dict.fromkeys(unread)  # None, so that a missing key is not queried again
            self._select(" AND key IN (SELECT value FROM json_each(?))", [json.dumps(unread)])
        return list(filter(None, map(self._rows.get, keys)))

    def rows_with(self, **columns: object) -> list[Row]:
        """Reads and caches the rows with these values in their columns, sorted by key."""
        return sorted(self._select(conditions(columns), columns.values()))

    def read_all(self) -> list[Row]:
        """Reads every row once, so that no later look-up needs a query."""
        if not self._all_rows_cached:
            self._select("", ())
            self._all_rows_cached = True
        return list(filter(None, self._rows.values()))

    def stream(self, skip: int = 0, **columns: object) -> Iterator[R]:
        """Yields the records with these values in their columns, in the order of their keys.

        They are read one at a time and not cached, for when there may be many. The first `skip` are
        left out.
        """
        rows = self._connection.execute(
            f"SELECT data FROM {self.layout.table} WHERE server = ?{conditions(columns)} "
            "ORDER BY key LIMIT -1 OFFSET ?",
            (self._server, *columns.values(), skip),
        )
        return (self.on_read(self.layout.load(data)) for (data,) in rows)

    def count(self, **columns: object) -> int:
        query = f"SELECT count(*) FROM {self.layout.table} WHERE server = ?{conditions(columns)}"
        return int(self._connection.execute(query, (self._server, *columns.values())).fetchone()[0])

    def _select(self, where: str, values: Iterable[object]) -> list[Row]:
        """Reads and caches this server's rows that match `where`.

        `where` is SQL such as ` AND key = ?`, or empty for all rows. `values` fill its `?`s.
        """
        names = ", ".join(["key", *self.layout.columns, "data"])
        query = f"SELECT {names} FROM {self.layout.table} WHERE server = ?{where}"
        cursor = self._connection.execute(query, (self._server, *values))
        rows = [Row(row[0], row[1:-1], row[-1]) for row in cursor]
        self._rows.update((row.key, row) for row in rows)
        return rows

    # Writing

    def put(self, record: R) -> R:
        """Inserts or updates the record, and returns it."""
        layout = self.layout
        row = layout.row(record)
        stored_row = self.row(row.key)
        self._prepare_write(row.key, row)
        self._records[row.key] = record
        if stored_row is None:
            self._connection.execute(
                layout.insert_sql, (self._server, row.key, *row.columns, row.data)
            )
        else:
            self._connection.execute(
                layout.update_sql, (*row.columns, row.data, self._server, row.key)
            )
        return record

    def leave_for_undo(self, record: R) -> None:
        """Arranges for `record` to be stored only if this transaction is undone.

        It pretends that the transaction deleted the record, since undo puts back every row in
        `rows_before_writes`. The record's key must not be in use.
        """
        self._begin_writing()
        row = self.layout.row(record)
        self.rows_before_writes[row.key] = row
        self._rows[row.key] = None

    def remove(self, record: R) -> None:
        self.write({str(self.layout.key(record)): None})

    def remove_all(self, **columns: object) -> None:
        """Removes the records with these values in their columns."""
        self.write({row.key: None for row in self.rows_with(**columns)})

    def stored_under_key_of(self, record: R) -> R | None:
        """Returns the stored record that `put(record)` would replace, if there is one."""
        return self.get(self.layout.key(record))

    def write(self, rows: Mapping[str, Row | None]) -> None:
        """Writes many rows at once, by key, and removes those that are None."""
        stored_rows = self.rows(rows.keys())  # caches them for `_prepare_write`
        stored_keys = [row.key for row in stored_rows]
        for key, row in rows.items():
            self._prepare_write(key, row)
        # Deleting all before inserting any lets two records swap a name that must be unique.
        self._connection.execute(
            f"DELETE FROM {self.layout.table} "
            "WHERE server = ? AND key IN (SELECT value FROM json_each(?))",
            (self._server, json.dumps(stored_keys)),
        )
        new_rows = ((self._server, row.key, *row.columns, row.data) for row in rows.values() if row)
        self._connection.executemany(self.layout.insert_sql, new_rows)

    def _prepare_write(self, key: str, row: Row | None) -> None:
        """Remembers the row as it first was, and caches the new `row` (None to delete)."""
        self._begin_writing()
        self.rows_before_writes.setdefault(key, self._rows.get(key))
        self._rows[key] = row
        self._records.pop(key, None)

    # What has been written

    def written_keys(self) -> list[str]:
        """Returns the keys of the rows that this transaction has added, changed or deleted."""
        return list(self.rows_before_writes)

    def changes(self) -> Iterator[tuple[Row | None, Row | None]]:
        """Yields each written row, as it was and as it is."""
        return ((old, self._rows[key]) for key, old in self.rows_before_writes.items())

    def as_it_was(self, key: object) -> R | None:
        """Returns the record as it was when the transaction began."""
        key = str(key)
        row = self.rows_before_writes[key] if key in self.rows_before_writes else self.row(key)
        return self.layout.load(row.data) if row else None


def conditions(columns: Iterable[str]) -> str:
    """Returns SQL such as ` AND owner = ? AND seat = ?`, to follow a first condition."""
    return "".join([f" AND {column} = ?" for column in columns])
