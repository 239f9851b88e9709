"""What a server can pile up. Checked after any action, so that no way in can miss it."""

from collections import Counter
from collections.abc import Callable, Hashable
from typing import TypeVar

from bot.records.characters import MAX_CHARACTERS, MAX_LEDGER_LINES, MAX_PER_PLAYER
from bot.records.fights import MAX_FIGHTS
from bot.records.settings import MAX_MACROS, MAX_SERVER_MACROS
from bot.rules.refusal import Refusal
from bot.rules.value import Value
from bot.store.shelves import ROSTERS, Shelf
from bot.store.store import Store

R = TypeVar("R", bound=Value)
K = TypeVar("K", bound=Hashable)


def _grown(shelf: Shelf[R], pile: Callable[[R], K]) -> list[K]:
    """The piles that this transaction has added to."""
    growth: Counter[K] = Counter()
    for old, new in shelf.changes():
        growth.subtract([pile(old)] if old else [])
        growth.update([pile(new)] if new else [])
    return list(+growth)


def require_within_limits(store: Store) -> None:
    if not any(
        old is None or getattr(old, "owner", None) != getattr(new, "owner", None)
        for shelf in store.opened.values()
        for old, new in shelf.changes()
    ):
        return
    characters, macros = store.characters, store.macros
    if 0 in _grown(characters, lambda c: c.fight) and characters.count(fight=0) > MAX_CHARACTERS:
        raise Refusal(f"A server keeps at most {MAX_CHARACTERS:,} characters. Delete some first.")
    for owner in filter(None, _grown(characters, lambda character: character.owner)):
        store.note_member(owner)
        if characters.count(owner=owner) > MAX_PER_PLAYER:
            raise Refusal(f"A player keeps at most {MAX_PER_PLAYER} characters. Delete some first.")
    for owner in _grown(macros, lambda macro: macro.owner):
        store.note_member(owner)
        if macros.count(owner=owner) > MAX_MACROS:
            raise Refusal(f"A player keeps {MAX_MACROS} macros. Make room with `/macro delete`.")
    _require_room_in_server(store)


def _require_room_in_server(store: Store) -> None:
    if _grown(store.macros, bool) and store.macros.count() > MAX_SERVER_MACROS:
        raise Refusal(f"A server keeps at most {MAX_SERVER_MACROS:,} macros.")
    if _grown(store.ledger, bool) and store.ledger.count() > MAX_LEDGER_LINES:
        raise Refusal(
            f"A server's Merit ledgers hold at most {MAX_LEDGER_LINES:,} lines. "
            "Export and delete some retired Avatars first."
        )
    for signer in filter(None, _grown(store.ledger, lambda line: line.by)):
        store.note_member(signer)
    if _grown(store.shelf(ROSTERS), bool) and store.shelf(ROSTERS).count() > MAX_FIGHTS:
        raise Refusal(f"A server can have {MAX_FIGHTS} fights open. `/fight end` one first.")
