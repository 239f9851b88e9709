"""Shelves: tables of records that remember how each row was before it was written."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from sqlite3 import Connection
from typing import Any, Generic, TypeVar

from bot.records.characters import Character, LedgerLine
from bot.records.offers import Offer
from bot.records.settings import Macro, Settings, TableGame
from bot.rules.fight import Fight
from bot.rules.names import fold
from bot.rules.value import Value

R = TypeVar("R", bound=Value)


@dataclass(frozen=True)
class Layout(Generic[R]):
    table: str
    model: type[R]
    key: Callable[[R], object]
    columns: dict[str, Callable[[R], object]]

    @cached_property
    def insert(self) -> str:
        names = ["server", "key", *self.columns, "data"]
        return (
            f"INSERT INTO {self.table} ({', '.join(names)}) VALUES ({', '.join('?' * len(names))})"
        )


SETTINGS = Layout("settings", Settings, lambda _: "", {})
TABLE_GAMES = Layout("table_games", TableGame, lambda table: table.channel, {})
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
    },
)
LEDGER = Layout(
    "ledger", LedgerLine, lambda line: line.id, {"character": lambda line: line.character}
)
MACROS = Layout(
    "macros", Macro, lambda macro: f"{macro.owner} {fold(macro.name)}", {"owner": lambda m: m.owner}
)
FIGHTS = Layout("fights", Fight, lambda fight: fight.channel, {})
OFFERS = Layout("offers", Offer, lambda offer: offer.id, {"at": lambda o: int(o.at.timestamp())})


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
        self.before: dict[str, R | None] = {}
        """Each row that has been written, as it was when the transaction began."""

    def get(self, key: object) -> R | None:
        if (key := str(key)) not in self._known:
            self._known[key] = next(iter(self.all(key=key)), None)
        return self._known[key]

    def those(self, keys: Iterable[object]) -> list[R]:
        """The records of these keys that still exist."""
        return list(filter(None, map(self.get, keys)))

    def all(self, **columns: object) -> list[R]:
        """The records with these values in their columns, in the order of their keys."""
        conditions = "".join(f" AND {column} = ?" for column in columns)
        rows = self._connection.execute(
            f"SELECT key, data FROM {self.layout.table} WHERE server = ?{conditions} ORDER BY key",
            (self._server, *columns.values()),
        )
        return [self._read(key, data) for key, data in rows]

    def _read(self, key: str, data: str) -> R:
        record = self._known[key] = self._known.get(key) or self.layout.model.model_validate_json(
            data
        )
        return record

    def put(self, record: R) -> R:
        layout, key = self.layout, str(self.layout.key(record))
        old = self._replace(key, record)
        values: dict[str, Any] = {name: value(record) for name, value in layout.columns.items()}
        if old is None:
            row = (self._server, key, *values.values(), record.model_dump_json())
            self._connection.execute(layout.insert, row)
            return record
        # Setting an indexed column rewrites its index, even to the value that it had.
        values = {name: new for name, new in values.items() if new != layout.columns[name](old)}
        self._connection.execute(
            f"UPDATE {layout.table} SET {''.join(f'{name} = ?, ' for name in values)}data = ? "
            "WHERE server = ? AND key = ?",
            (*values.values(), record.model_dump_json(), self._server, key),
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

    def rewritten(self) -> list[R]:
        """The records that have been written and still exist, as they are."""
        return self.those(self.before)

    def written(self) -> Iterator[R]:
        """Every written record, both as it was and as it is."""
        for key, old in self.before.items():
            yield from filter(None, (old, self._known[key]))
