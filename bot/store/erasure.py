"""Erasing a user or a server. Nothing here is journalled, since nothing may remain."""

import re
from collections.abc import Iterator
from sqlite3 import Connection
from typing import Any

from bot.records.characters import Character, LedgerLine
from bot.records.log import Undoer
from bot.records.offers import Offer
from bot.records.settings import Macro
from bot.rules.fight import Fight
from bot.rules.names import fold
from bot.rules.value import Value
from bot.store.shelves import Shelf
from bot.store.store import Store

SOMEONE = "someone"


def erase_server(store: Store) -> None:
    store.enrol()
    store.connection.execute("DELETE FROM servers WHERE server = ?", (store.server,))


def servers_holding(connection: Connection, user: int) -> list[int]:
    """The one query that looks across servers, for a user who asks to be forgotten in all."""
    rows = connection.execute(
        "SELECT server FROM characters WHERE owner = :user "
        "UNION SELECT server FROM macros WHERE owner = :user "
        "UNION SELECT server FROM log WHERE user = :user "
        "UNION SELECT server FROM naturals WHERE user = :user "
        "UNION SELECT server FROM ledger WHERE instr(data, :user) "
        "UNION SELECT server FROM offers WHERE instr(data, :user) "
        "UNION SELECT server FROM journal WHERE instr(data, :user)",
        {"user": user},
    )
    return [server for (server,) in rows]


def erase_user(store: Store, user: int) -> None:
    """Removes what is the user's, and takes their characters' names out of what is others'."""
    store.enrol()
    past = [character for _, character in _journalled(store, store.characters)]
    eraser = _Eraser(user, past, store.characters.all())
    for shelf in store.shelves:
        _erase_shelf(store, shelf, eraser)
    _erase_log(store, eraser)
    store.connection.execute(
        "DELETE FROM uploads WHERE server = ? AND instr(data, ?)",
        (store.server, str(user).encode()),
    )
    for table in ("naturals", "uploads"):
        store.connection.execute(
            f"DELETE FROM {table} WHERE server = ? AND user = ?", (store.server, user)
        )


class _Eraser:
    def __init__(self, user: int, past: list[Character], living: list[Character]) -> None:
        """`past` is every earlier version of every character, oldest first."""
        history = [*past, *living]
        self.user = user
        self.owners = {character.id: character.owner for character in history}
        self.gone = {key for key, owner in self.owners.items() if owner == user}
        names = {character.name for character in history if character.id in self.gone}
        spared = {character.name for character in living if character.id not in self.gone}
        # Longer names match first, so forgetting Aria spares another player's Aria the Red.
        choices = sorted(names | spared, key=len, reverse=True) if names else [SOMEONE]
        self._any_name = re.compile(
            rf"(?<!\w)(?:{'|'.join(map(re.escape, choices))})(?!\w)", re.IGNORECASE
        )
        self._spared = set(map(fold, spared))

    def unnamed(self, text: str) -> str:
        return self._any_name.sub(lambda n: n[0] if fold(n[0]) in self._spared else SOMEONE, text)

    def what_stays(self, record: Value) -> Value | None:
        match record:
            case Character() if record.id in self.gone:
                return None
            case Character() if record.owner == self.user:  # as it was before they gave it away
                return record.but(owner=self.owners[record.id])
            case Macro() if record.owner == self.user:
                return None
            case LedgerLine():
                return None if record.character in self.gone else self._unsigned(record)
            case Fight():
                return self._without_them(record)
            case Offer() if any(
                map(self._tells_of_them, _leaves(record.model_dump(exclude={"terms": {"kind"}})))
            ):
                return None
        return record

    def _unsigned(self, line: LedgerLine) -> LedgerLine:
        spent = line.general + line.specific < 0 and line.by == self.owners.get(line.character)
        reason = line.reason if spent else self.unnamed(line.reason)  # a purchase names no one
        return line.but(by=None if line.by == self.user else line.by, reason=reason)

    def _without_them(self, fight: Fight) -> Fight:
        fight = fight.without(self.gone)
        for combatant in fight.combatants:
            effects = tuple(e._replace(name=self.unnamed(e.name)) for e in combatant.effects)
            fight = fight.with_each({combatant.id}, effects=effects)
        return fight

    def _tells_of_them(self, value: str) -> bool:
        text = value.replace("\\", "")  # as escaped for Markdown or JSON
        return value in self.gone or str(self.user) in value or self.unnamed(text) != text


def _leaves(data: Any) -> Iterator[str]:
    if isinstance(data, dict | list | tuple):
        for value in data.values() if isinstance(data, dict) else data:
            yield from _leaves(value)
    else:
        yield str(data)


def _journalled(store: Store, shelf: Shelf[Any]) -> list[tuple[int, Any]]:
    """Each earlier version of the shelf's records, oldest first, with its row."""
    rows = store.connection.execute(
        "SELECT rowid, data FROM journal WHERE server = ? AND shelf = ? AND data IS NOT NULL "
        "ORDER BY number",
        (store.server, shelf.layout.table),
    )
    return [(row, shelf.layout.model.model_validate_json(data)) for row, data in rows]


def _erase_shelf(store: Store, shelf: Shelf[Any], eraser: _Eraser) -> None:
    execute, erased = store.connection.execute, set()
    for row, record in [*((None, record) for record in shelf.all()), *_journalled(store, shelf)]:
        stays = eraser.what_stays(record)
        if stays is None:
            erased.add(str(shelf.layout.key(record)))
        elif stays != record and row:
            execute("UPDATE journal SET data = ? WHERE rowid = ?", (stays.model_dump_json(), row))
        elif stays != record:
            shelf.put(stays)
    for record in shelf.those(erased):
        shelf.remove(record)
    rows = execute(
        "SELECT rowid, key FROM journal WHERE server = ? AND shelf = ?",
        (store.server, shelf.layout.table),
    )
    store.connection.executemany(
        "DELETE FROM journal WHERE rowid = ?", [(row,) for row, key in rows if key in erased]
    )


def _erase_log(store: Store, eraser: _Eraser) -> None:
    """What the user did to others' characters stays, unsigned, so that undo keeps its order."""
    execute, scope = store.connection.execute, {"server": store.server, "user": eraser.user}
    empty = "NOT EXISTS (SELECT 1 FROM journal WHERE server = log.server AND number = log.number)"
    execute(f"DELETE FROM log WHERE server = :server AND user = :user AND {empty}", scope)
    execute(
        f"UPDATE log SET user = NULL, user_name = '{SOMEONE}', summary = '(erased)', gm_note = '' "
        "WHERE server = :server AND user = :user",
        scope,
    )
    rows = execute("SELECT number, summary, gm_note FROM log WHERE server = :server", scope)
    for number, *texts in rows.fetchall():
        summary, gm_note = map(eraser.unnamed, texts)
        if [summary, gm_note] != texts:
            execute(
                "UPDATE log SET summary = :summary, gm_note = :gm_note, "
                f"undoer = iif({empty}, '{Undoer.NOBODY}', undoer) "
                "WHERE server = :server AND number = :number",
                scope | {"number": number, "summary": summary, "gm_note": gm_note},
            )
