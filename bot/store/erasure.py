"""Erasing a user or a server. Nothing here is journalled, since nothing may remain."""

import json
import re
from collections.abc import Callable, Iterable
from sqlite3 import Connection

from bot.records.characters import Character, LedgerLine
from bot.records.log import Undoer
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
    once_theirs = _ever_owned(store, user)
    for character in store.characters.all(owner=user):
        store.characters.remove(character)
        for line in store.ledger.all(character=character.id):
            store.ledger.remove(line)
    for fight in store.fights.all():
        if (smaller := fight.without(store.characters.before)) != fight:
            store.fights.put(smaller)
    for macro in store.macros.all(owner=user):
        store.macros.remove(macro)

    living = {listing.name for listing in store.listings()}
    names = {character.name for character in once_theirs} - living
    traces = {str(user), *(character.id for character in once_theirs)}
    unname = _unnamer(names, living)
    _erase_offers(store, traces, names, living)
    _erase_journal(store, user, traces, unname)
    _erase_log(store, user, unname)
    for line in store.ledger.all():
        if (anonymous := _anonymous(line, user, unname)) != line:
            store.ledger.put(anonymous)
    store.connection.execute(
        "DELETE FROM naturals WHERE server = ? AND user = ?", (store.server, user)
    )


def _ever_owned(store: Store, user: int) -> list[Character]:
    """Under every name that they have had, with those deleted or given away."""
    rows = store.connection.execute(
        "SELECT data FROM journal WHERE server = ? AND shelf = 'characters' AND instr(data, ?)",
        (store.server, user),
    )
    past = (Character.model_validate_json(data) for (data,) in rows)
    return [c for c in (*past, *store.characters.all(owner=user)) if c.owner == user]


def _unnamer(names: set[str], spared: set[str]) -> Callable[[str], str]:
    """Longer names match first, so forgetting Aria spares another player's Aria the Red."""
    if not names:
        return str
    choices = "|".join(map(re.escape, sorted(names | spared, key=len, reverse=True)))
    pattern = re.compile(rf"(?<!\w)(?:{choices})(?!\w)", re.IGNORECASE)
    return lambda text: pattern.sub(lambda name: name[0] if name[0] in spared else SOMEONE, text)


def _as_json(names: Iterable[str]) -> set[str]:
    return {json.dumps(name, ensure_ascii=False)[1:-1] for name in names}


def _erase_offers(store: Store, traces: set[str], names: set[str], living: set[str]) -> None:
    unname = _unnamer(_as_json(names), _as_json(living))
    for query, delete in [
        (
            "SELECT rowid, data FROM offers WHERE server = ?",
            "DELETE FROM offers WHERE rowid = ?",
        ),
        (
            "SELECT rowid, data FROM journal WHERE server = ? AND shelf = 'offers' AND data > ''",
            "DELETE FROM journal WHERE rowid = ?",
        ),
    ]:
        for row, data in store.connection.execute(query, (store.server,)).fetchall():
            # Cards kept in offers have their names escaped for Markdown.
            text = data.replace("\\\\", "")
            if any(trace in data for trace in traces) or unname(text) != text:
                store.connection.execute(delete, (row,))


def _erase_journal(store: Store, user: int, traces: set[str], unname: Callable[[str], str]) -> None:
    rows = store.connection.execute(
        "SELECT rowid, shelf, key, data FROM journal WHERE server = ? "
        "AND shelf IN ('characters', 'macros', 'ledger')",
        (store.server,),
    ).fetchall()
    lines = {
        row: LedgerLine.model_validate_json(data)
        for row, shelf, _, data in rows
        if shelf == "ledger" and data
    }
    gone = {line.id for line in lines.values() if line.character in traces} | set(
        store.ledger.before
    )
    for row, _, key, _ in rows:
        if key in gone or key.split()[0] in traces:
            store.connection.execute("DELETE FROM journal WHERE rowid = ?", (row,))
        elif row in lines:
            data = _anonymous(lines[row], user, unname).model_dump_json()
            store.connection.execute("UPDATE journal SET data = ? WHERE rowid = ?", (data, row))


def _erase_log(store: Store, user: int, unname: Callable[[str], str]) -> None:
    """What the user did to others' characters stays, unsigned, so that undo keeps its order."""
    execute, scope = store.connection.execute, {"server": store.server, "user": user}
    empty = "number NOT IN (SELECT number FROM journal WHERE server = :server)"
    execute(f"DELETE FROM log WHERE server = :server AND user = :user AND {empty}", scope)
    execute(
        f"UPDATE log SET user = NULL, user_name = '{SOMEONE}', summary = '(erased)', gm_note = '' "
        "WHERE server = :server AND user = :user",
        scope,
    )
    rows = execute("SELECT number, summary, gm_note FROM log WHERE server = :server", scope)
    for number, *texts in rows.fetchall():
        summary, gm_note = map(unname, texts)
        if [summary, gm_note] != texts:
            execute(
                "UPDATE log SET summary = :summary, gm_note = :gm_note, "
                f"undoer = iif({empty}, '{Undoer.NOBODY}', undoer) "
                "WHERE server = :server AND number = :number",
                scope | {"number": number, "summary": summary, "gm_note": gm_note},
            )


def _anonymous(line: LedgerLine, user: int, unname: Callable[[str], str]) -> LedgerLine:
    return line.but(by=None if line.by == user else line.by, reason=unname(line.reason))
