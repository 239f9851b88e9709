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


def _grown(repository: Repository[Any], column: str | None = None) -> list[Hashable]:
    """Returns the values of `column` that more rows have now than before the action.

    `_grown(macros, "owner")` lists each user who has more macros than before.
    With no `column`, all rows count as having the value None. So `if _grown(macros)` tests whether
    there are more macros in all.
    """
    growth: Counter[Hashable] = Counter()
    for old, new in repository.changes():
        for row, change in ((old, -1), (new, 1)):
            if row and column:
                position = list(repository.layout.columns).index(column)
                growth[row.columns[position]] += change
            elif row:
                growth[None] += change
    return [value for value, gained in growth.items() if gained > 0]


def require_within_limits(store: Store) -> None:
    """Refuses an action that grew something past its limit. A server already past one can play."""
    characters, macros, fights = store.characters, store.macros, store.repository(ROSTERS)
    # Copies do not count. The `fight` column holds a copy's fight, and `NOT_A_COPY` for the rest.
    gained_a_non_copy = NOT_A_COPY in _grown(characters, column="fight")
    if gained_a_non_copy and characters.count(fight=NOT_A_COPY) > MAX_CHARACTERS:
        raise Refusal(f"A server keeps at most {MAX_CHARACTERS:,} characters. Delete some first.")
    players = filter(None, _grown(characters, column="owner"))  # an NPC has no owner
    if any(characters.count(owner=player) > MAX_PER_PLAYER for player in players):
        raise Refusal(f"A player keeps at most {MAX_PER_PLAYER} characters. Delete some first.")
    if any(macros.count(owner=owner) > MAX_MACROS for owner in _grown(macros, "owner")):
        raise Refusal(f"A player keeps {MAX_MACROS} macros. Make room with `/macro delete`.")
    if _grown(macros) and macros.count() > MAX_SERVER_MACROS:
        raise Refusal(f"A server keeps at most {MAX_SERVER_MACROS:,} macros.")
    if _grown(store.stashes) and store.stashes.count() > MAX_STASHES:
        raise Refusal(f"A server can have things in the stashes of {MAX_STASHES} tables.")
    if _grown(fights) and fights.count() > MAX_FIGHTS:
        raise Refusal(f"A server can have {MAX_FIGHTS} fights open. `/fight end` one first.")
