"""One server's data, inside one transaction. Every query here is scoped to that server."""

import json
from collections.abc import Callable, Iterator
from functools import cached_property
from sqlite3 import Connection, Cursor
from typing import Any, NamedTuple, TypeVar

from bot.records.characters import Listing
from bot.records.log import NameAndOwner
from bot.records.offers import Call, Offer
from bot.records.stashes import Stash, is_a_stash
from bot.rules.value import Value
from bot.store import repositories
from bot.store.fights import Fights
from bot.store.repositories import Layout, Repository, Row, conditions

R = TypeVar("R", bound=Value)

_LISTING_COLUMNS = (
    "key, name, folded, owner, game, seat, played, fight, copy_of, appeared, dead, companion"
)


class Member(NamedTuple):
    user: int
    name: str
    gm: bool


class SavedTracker(NamedTuple):
    """The message that shows a channel's fight."""

    message: int | None = None
    warned: bool = False  # whether a GM has been told of a missing permission there


def listing_of(row: Row) -> Listing:
    """Returns a character's listing from its row of the `characters` table."""
    return Listing(row.key, *row.columns)


def _repository(layout: Layout[R]) -> "cached_property[Repository[R]]":
    """Returns a property of `Store` that opens the layout's repository when it is first used."""
    return cached_property(lambda store: store.repository(layout))


class Store:
    settings = _repository(repositories.SETTINGS)
    table_games = _repository(repositories.TABLE_GAMES)
    characters = _repository(repositories.CHARACTERS)
    ledger = _repository(repositories.LEDGER)
    macros = _repository(repositories.MACROS)
    effects = _repository(repositories.EFFECTS)
    kinds = _repository(repositories.KINDS)
    stashes = _repository(repositories.STASHES)
    offers = _repository(repositories.OFFERS)

    def __init__(self, connection: Connection, server: int) -> None:
        self.connection = connection
        self.server = server
        self.written = False  # whether this transaction has written anything
        # Returns the member who is acting, to be saved with the first write. `Table` sets it.
        self.get_acting_member: Callable[[], Member | None] = lambda: None
        self.opened: dict[str, Repository[Any]] = {}  # by SQL table
        self.fights = Fights(
            self.repository(repositories.ROSTERS), self.repository(repositories.TURNS)
        )

    def repository(self, layout: Layout[R]) -> Repository[R]:
        if layout.table not in self.opened:
            self.opened[layout.table] = Repository(
                layout, self.connection, self.server, self.begin_writing
            )
        return self.opened[layout.table]

    def execute_for_server(self, query: str, *values: object) -> Cursor:
        """Runs a query whose first `?` is this server. `values` fill the others."""
        return self.connection.execute(query, (self.server, *values))

    def close(self) -> None:
        """Breaks the reference cycle with the repositories, so their records are freed at once."""
        self.__dict__.clear()

    def changed_characters(self) -> Iterator[tuple[Listing | None, Listing | None]]:
        """Yields each character that has been written, as it was and as it is.

        The first is None for a new character, and the second for a deleted one.
        """
        for old, new in self.characters.changes():
            yield listing_of(old) if old else None, listing_of(new) if new else None

    def begin_writing(self) -> None:
        """Before the first write, saves the acting member and makes sure that the server has a row.

        Inserting a member creates the server's row too.
        """
        if self.written:
            return
        self.written = True
        if member := self.get_acting_member():
            self.execute_for_server(
                "INSERT INTO members VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE "
                "SET name = excluded.name, gm = excluded.gm "
                "WHERE name IS NOT excluded.name OR gm != excluded.gm",
                *member,
            )
        else:
            self.execute_for_server("INSERT OR IGNORE INTO servers (server) VALUES (?)")

    def note_member(self, user: int, name: str | None = None) -> None:
        """Lists a user as a member, so that erasure finds them even if they never ran a command.

        That is needed when someone else gives them a character, or imports their data.
        """
        self.execute_for_server(
            "INSERT INTO members VALUES (?, ?, ?, 0) "
            "ON CONFLICT DO UPDATE SET name = ifnull(excluded.name, name)",
            user,
            name,
        )

    def member_name(self, user: int) -> str | None:
        query = "SELECT name FROM members WHERE server = ? AND user = ?"
        row = self.execute_for_server(query, user).fetchone()
        return row[0] if row else None

    def listings(self, **columns: object) -> list[Listing]:
        """Returns the characters with these values in their columns, oldest first."""
        query = f"SELECT {_LISTING_COLUMNS} FROM characters WHERE server = ?{conditions(columns)}"
        rows = self.execute_for_server(query, *columns.values())
        return sorted(map(Listing._make, rows))

    def name_and_owner(self, character: str) -> NameAndOwner:
        """Returns the name and owner for the id of a character, even a deleted one, or a stash."""
        if is_a_stash(character):
            return NameAndOwner(Stash.name, None, shared=True)
        row = self.execute_for_server(
            "SELECT name, owner FROM characters WHERE server = ?1 AND key = ?2 "
            "UNION ALL SELECT name, owner FROM departed WHERE server = ?1 AND key = ?2",
            character,
        ).fetchone()
        return NameAndOwner(*row) if row else NameAndOwner("someone", None)

    def former_names(self) -> dict[str, list[str]]:
        """Returns the former names of each renamed character, by its id."""
        rows = self.execute_for_server(
            "SELECT key, json_extract(data, '$.former_names') AS names FROM characters "
            "WHERE server = ? AND names != '[]'"
        )
        return {key: json.loads(names) for key, names in rows}

    def macros_from(self, owner: int) -> Iterator[tuple[int, str]]:
        """Yields (owner, JSON) for the macros of user id `owner` and all higher ids, in order.

        This lets an export go on from where it stopped.
        """
        query = "SELECT owner, data FROM macros WHERE server = ? AND owner >= ? ORDER BY owner, key"
        return self.execute_for_server(query, owner)

    def remember_deleted_characters(self, at: int) -> None:
        """Keeps the names and owners of deleted characters, so the log can still name them.

        `at` is the time of this transaction, in seconds since 1970.
        """
        for old, new in self.changed_characters():
            if old and not new:
                query = "REPLACE INTO departed VALUES (?, ?, ?, ?, ?)"
                self.execute_for_server(query, old.id, at, old.name, old.owner)
            elif new and not old:
                self.execute_for_server("DELETE FROM departed WHERE server = ? AND key = ?", new.id)

    def make_offer(self, offer: Offer) -> Offer:
        """Saves the offer, and deletes the member's oldest of that kind if there are too many."""
        self.offers.put(offer)
        self.execute_for_server(
            "DELETE FROM offers WHERE rowid IN (SELECT rowid FROM offers "
            "WHERE server = ? AND user = ? AND kind = ? ORDER BY key DESC LIMIT -1 OFFSET ?)",
            offer.user,
            offer.terms.kind,
            offer.terms.max_kept_per_member,
        )
        return offer

    def open_offers(self, channel: int, *kinds: str, after: str = "") -> list[Offer]:
        """Returns up to 100 of the channel's latest offers of those kinds, oldest first.

        `after` is an id. Ids sort by time, so only offers made since that one are returned.
        """
        rows = self.execute_for_server(
            "SELECT key FROM offers INDEXED BY offers_by_channel WHERE server = ? AND channel = ? "
            f"AND kind IN ({', '.join('?' * len(kinds))}) AND key > ? ORDER BY key DESC LIMIT 100",
            channel,
            *kinds,
            after,
        )
        return self.offers.with_ids(sorted(key for (key,) in rows))

    def calls(self, channel: int) -> Iterator[tuple[Offer, Call]]:
        """Yields each of a GM's calls for a check in the channel, newest first, with its offer."""
        rows = self.execute_for_server(
            "SELECT data FROM offers WHERE server = ? AND channel = ? AND kind = 'call' "
            "ORDER BY key DESC",
            channel,
        )
        for (data,) in rows:
            offer = self.offers.layout.load(data)
            assert isinstance(offer.terms, Call)
            yield offer, offer.terms

    def tracker(self, channel: int) -> SavedTracker:
        """Returns the message that shows the channel's fight. A stored id of 0 means none."""
        query = "SELECT nullif(message, 0), warned FROM trackers WHERE server = ? AND channel = ?"
        row = self.execute_for_server(query, channel).fetchone()
        return SavedTracker(*row) if row else SavedTracker()

    def set_tracker(self, channel: int, tracker: SavedTracker) -> None:
        self.begin_writing()
        query = "REPLACE INTO trackers VALUES (?, ?, ?, ?)"
        self.execute_for_server(query, channel, tracker.message or 0, tracker.warned)
