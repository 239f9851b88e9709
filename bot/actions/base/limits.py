"""Limits on what a server can store. They are checked after every action."""

from collections import Counter
from collections.abc import Hashable
from typing import Any

from bot.records.characters import MAX_CHARACTERS, MAX_PER_PLAYER, NOT_A_COPY
from bot.records.fights import MAX_FIGHTS
from bot.records.settings import MAX_MACROS, MAX_SERVER_MACROS
from bot.records.stashes import MAX_STASHES
from bot.rules.refusal import Refusal
from bot.store.repositories import ROSTERS, Repository
from bot.store.store import Store


def _has_grown(repository: Repository[Any]) -> bool:
    added = sum(1 for old, new in repository.changes() if new and not old)
    deleted = sum(1 for old, new in repository.changes() if old and not new)
    return added > deleted


def _values_with_more_rows(repository: Repository[Any], column: str) -> list[Hashable]:
    """Returns the values of `column` that more rows have after the action than before.

    For the column `owner` of the macros, they are the owners who have gained a macro.
    """
    position = list(repository.layout.columns).index(column)
    before = Counter(old.columns[position] for old, _ in repository.changes() if old)
    after = Counter(new.columns[position] for _, new in repository.changes() if new)
    return list(after - before)  # subtracting Counters keeps only the positive counts


def require_within_limits(store: Store) -> None:
    """Refuses an action that grew something past its limit. A server already past one can play."""
    characters, macros, fights = store.characters, store.macros, store.repository(ROSTERS)
    # Copies do not count. The `fight` column holds a copy's fight, and `NOT_A_COPY` for the rest.
    gained_a_non_copy = NOT_A_COPY in _values_with_more_rows(characters, "fight")
    if gained_a_non_copy and characters.count(fight=NOT_A_COPY) > MAX_CHARACTERS:
        raise Refusal(f"A server keeps at most {MAX_CHARACTERS:,} characters. Delete some first.")
    for owner in _values_with_more_rows(characters, "owner"):
        if owner and characters.count(owner=owner) > MAX_PER_PLAYER:  # an NPC has no owner
            raise Refusal(f"A player keeps at most {MAX_PER_PLAYER} characters. Delete some first.")
    for owner in _values_with_more_rows(macros, "owner"):
        if macros.count(owner=owner) > MAX_MACROS:
            raise Refusal(f"A player keeps {MAX_MACROS} macros. Make room with `/macro delete`.")
    if _has_grown(macros) and macros.count() > MAX_SERVER_MACROS:
        raise Refusal(f"A server keeps at most {MAX_SERVER_MACROS:,} macros.")
    if _has_grown(store.stashes) and store.stashes.count() > MAX_STASHES:
        raise Refusal(f"A server can have things in the stashes of {MAX_STASHES} tables.")
    if _has_grown(fights) and fights.count() > MAX_FIGHTS:
        raise Refusal(f"A server can have {MAX_FIGHTS} fights open. `/fight end` one first.")
