"""One server's data, inside one transaction. Every query here is scoped to that server."""

from sqlite3 import Connection
from typing import Any

from bot.records.characters import Listing
from bot.rules.luck import Natural
from bot.store import shelves
from bot.store.shelves import Shelf

_LISTINGS = (
    "SELECT key, name, folded, owner, game, seat, played, fight, copy_of FROM characters "
    "WHERE server = ?"
)


class Store:
    def __init__(self, connection: Connection, server: int) -> None:
        self.connection = connection
        self.server = server
        self.written = False
        place = (connection, server, self.enrol)
        self.settings = Shelf(shelves.SETTINGS, *place)
        self.table_games = Shelf(shelves.TABLE_GAMES, *place)
        self.characters = Shelf(shelves.CHARACTERS, *place)
        self.ledger = Shelf(shelves.LEDGER, *place)
        self.macros = Shelf(shelves.MACROS, *place)
        self.fights = Shelf(shelves.FIGHTS, *place)
        self.offers = Shelf(shelves.OFFERS, *place)

    @property
    def shelves(self) -> list[Shelf[Any]]:
        return [shelf for shelf in vars(self).values() if isinstance(shelf, Shelf)]

    def enrol(self) -> None:
        """Called before any write, since every row hangs from its server's."""
        if not self.written:
            self.written = True
            self.connection.execute(
                "INSERT OR IGNORE INTO servers VALUES (?, NULL)", (self.server,)
            )

    def start_over(self) -> "Store":
        """Throws away all that this transaction has written."""
        self.connection.rollback()
        self.connection.execute("BEGIN")
        return Store(self.connection, self.server)

    def listings(self, **columns: object) -> list[Listing]:
        """The characters with these values in their columns, oldest first."""
        conditions = "".join(f" AND {column} = ?" for column in columns)
        rows = self.connection.execute(_LISTINGS + conditions, (self.server, *columns.values()))
        return sorted(map(Listing._make, rows))

    def has_applied(self, interaction: int) -> bool:
        query = "SELECT 1 FROM interactions WHERE id = ?"
        return self.connection.execute(query, (interaction,)).fetchone() is not None

    def mark_applied(self, interaction: int, at: int) -> None:
        self.connection.execute(
            "INSERT OR IGNORE INTO interactions VALUES (?, ?)", (interaction, at)
        )

    def add_natural(self, seat: int, key: str, at: int, user: int, natural: Natural) -> None:
        self.enrol()
        self.connection.execute(
            "INSERT INTO naturals VALUES (?, ?, ?, ?, ?, ?, ?)",
            (self.server, seat, key, at, user, *natural),
        )

    def naturals(self, seat: int, user: int | None) -> list[Natural]:
        rows = self.connection.execute(
            "SELECT sides, face FROM naturals "
            "WHERE server = ? AND seat = ? AND user = ifnull(?, user)",
            (self.server, seat, user),
        )
        return list(map(Natural._make, rows))

    def tracker(self, channel: int) -> int | None:
        query = "SELECT message FROM trackers WHERE server = ? AND channel = ?"
        row = self.connection.execute(query, (self.server, channel)).fetchone()
        return row[0] if row else None

    def set_tracker(self, channel: int, message: int) -> None:
        self.enrol()
        self.connection.execute(
            "REPLACE INTO trackers VALUES (?, ?, ?)", (self.server, channel, message)
        )
