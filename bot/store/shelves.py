"""Shelves: tables of records that remember how each row was before it was written."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from sqlite3 import Connection
from typing import Any, Generic, TypeVar

from bot.records.characters import Character, LedgerLine
from bot.records.fights import Turns
from bot.records.offers import Offer
from bot.records.settings import KnownEffect, Macro, Settings, TableGame
from bot.rules.battle.fight import Fight
from bot.rules.names import fold
from bot.rules.value import Value

R = TypeVar("R", bound=Value)


@dataclass(frozen=True)
class Layout(Generic[R]):
    table: str
    model: type[R]
    key: Callable[[R], object]
    columns: dict[str, Callable[[R], object]] = field(default_factory=dict)
    terse: dict[str, Any] = field(default_factory=dict)  # what its JSON may leave out

    @cached_property
    def insert(self) -> str:
        names = ["server", "key", *self.columns, "data"]
        return (
            f"INSERT INTO {self.table} ({', '.join(names)}) VALUES ({', '.join('?' * len(names))})"
        )

    @cached_property
    def load(self) -> Callable[[str], R]:
        """Records are immutable, and the same few are read again and again."""
        return lru_cache(maxsize=32)(self.model.model_validate_json)

    def dump(self, record: R) -> str:
        return record.model_dump_json(**self.terse)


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
        "fight": lambda character: character.fight,
        "copy_of": lambda character: character.copy_of,
        "appeared": lambda character: character.appeared,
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
ROSTERS = Layout("fights", Fight, lambda fight: fight.channel, terse={"exclude_defaults": True})
TURNS = Layout("turns", Turns, lambda turns: turns.channel, terse={"exclude_defaults": True})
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
    SETTINGS, TABLE_GAMES, CHARACTERS, LEDGER, MACROS, EFFECTS, ROSTERS, TURNS, OFFERS
)  # fmt: skip


class Shelf(Generic[R]):
    """One server's records of one kind, for the length of one transaction."""

    def __init__(
        self, layout: Layout[R], connection: Connection, server: int, enrol: Callable[[], None]
    ) -> None:
        self.layout = layout
        self._connection = connection
        self._server = server
        self._enrol = enrol
        self._known: dict[str, R | None] = {}
        self._has_all = False
        self.stored: dict[str, str] = {}
        """The JSON of each row that has been read, as it was when the transaction began."""
        self.before: dict[str, R | None] = {}
        """Each row that has been written, as it was then."""

    def get(self, key: object) -> R | None:
        if (key := str(key)) not in self._known:
            if key not in self.stored and not self._has_all:
                self._select(key=key)
            data = self.stored.get(key)
            self._known[key] = self.layout.load(data) if data else None
        return self._known[key]

    def those(self, keys: Iterable[object]) -> list[R]:
        """The records of these keys that still exist."""
        wanted = list(map(str, keys))
        unread = [key for key in wanted if key not in self._known and key not in self.stored]
        if len(unread) > 1:
            query = f"SELECT key, data FROM {self.layout.table} WHERE server = ? AND key IN "
            marks = ", ".join("?" * len(unread))
            self.stored.update(
                self._connection.execute(f"{query}({marks})", (self._server, *unread))
            )
        return list(filter(None, map(self.get, wanted)))

    def all(self, **columns: object) -> list[R]:
        """The records with these values in their columns, in the order of their keys."""
        return self.those(self._select(**columns))

    def read_all(self) -> dict[str, str]:
        """Reads every row in one query, and parses none."""
        if not self._has_all:
            self._select()
            self._has_all = True
        return self.stored

    def count(self, **columns: object) -> int:
        query = f"SELECT count(*) FROM {self.layout.table} WHERE server = ?{conditions(columns)}"
        return int(self._connection.execute(query, (self._server, *columns.values())).fetchone()[0])

    def _select(self, **columns: object) -> list[str]:
        rows = self._connection.execute(
            f"SELECT key, data FROM {self.layout.table} WHERE server = ?{conditions(columns)}",
            (self._server, *columns.values()),
        ).fetchall()
        self.stored.update(row for row in rows if row[0] not in self.before)
        return sorted(key for key, _ in rows)

    def put(self, record: R) -> R:
        layout, key = self.layout, str(self.layout.key(record))
        old = self._replace(key, record)
        values: dict[str, Any] = {name: value(record) for name, value in layout.columns.items()}
        if old is None:
            row = (self._server, key, *values.values(), layout.dump(record))
            self._connection.execute(layout.insert, row)
            return record
        # Setting an indexed column rewrites its index, even to the value that it had.
        values = {name: new for name, new in values.items() if new != layout.columns[name](old)}
        self._connection.execute(
            f"UPDATE {layout.table} SET {''.join(f'{name} = ?, ' for name in values)}data = ? "
            "WHERE server = ? AND key = ?",
            (*values.values(), layout.dump(record), self._server, key),
        )
        return record

    def add(self, record: R) -> R:
        """One with a new key, which spares looking for an old one."""
        self._known[str(self.layout.key(record))] = None
        return self.put(record)

    def remove(self, record: R) -> None:
        key = str(self.layout.key(record))
        self._replace(key, None)
        self._connection.execute(
            f"DELETE FROM {self.layout.table} WHERE server = ? AND key = ?", (self._server, key)
        )

    def _replace(self, key: str, record: R | None) -> R | None:
        self._enrol()
        old = self.get(key)
        self.before.setdefault(key, old)
        self._known[key] = record
        return old

    def forget(self) -> None:
        """How its rows were, so that the journal cannot keep it."""
        for key in self.before:
            self.stored.pop(key, None)
            if record := self._known[key]:
                self.stored[key] = self.layout.dump(record)
        self.before.clear()

    def changes(self) -> Iterator[tuple[R | None, R | None]]:
        """Each written record, as it was and as it is."""
        return ((old, self._known[key]) for key, old in self.before.items())

    def rewritten(self) -> list[R]:
        """The records that have been written and still exist, as they are."""
        return self.those(self.before)


def conditions(columns: Iterable[str]) -> str:
    return "".join([f" AND {column} = ?" for column in columns])
