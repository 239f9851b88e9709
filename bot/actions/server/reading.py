"""The log as one member may read it."""

from collections.abc import Iterator
from functools import cache

from bot.actions.base.table import Table
from bot.records.log import Deed, Did, Logged, Named, Told, Undoer
from bot.store import journal

_SOMEONE = Named("someone", None)

# What can be seen on a player's sheet anyway.
_CHANGES = {
    *(Did.POOL, Did.ITEM, Did.EFFECT_ON, Did.EFFECT_OFF, Did.MADE, Did.EDITED, Did.IMPORTED),
    *(Did.RENAMED, Did.GIVEN, Did.MARKED, Did.DELETED, Did.AWARDED, Did.BOUGHT),
}


class LogReader:
    """An entry is told in full to GMs, and where it was made. Elsewhere it has no causes."""

    def __init__(self, table: Table, *, gm: bool) -> None:
        self._table, self.gm = table, gm
        self.named = cache(lambda who: table.store.named(who) or _SOMEONE)

    def is_here(self, entry: Logged, deed: Deed) -> bool:
        return (deed.room or entry.room) in (self._table.caller.room, self._table.caller.channel)

    def told(self, entry: Logged) -> Told:
        if entry.own:
            return Told(entry, entry.deeds if entry.user == self._table.caller.user else [])
        if self.gm:
            return Told(entry, entry.deeds)
        deeds = []
        for deed in entry.deeds:
            if not deed.secret and self.is_here(entry, deed):
                deeds.append(deed)
            elif not deed.secret and deed.did in _CHANGES and self.named(deed.who).owner:
                deeds.append(deed.but(how="") if deed.did is Did.AWARDED else deed)
        return Told(entry, deeds)

    def newest_first(self, before: int | None = None) -> Iterator[Told]:
        """A roll that changed nothing stays in the very thread where it was made."""
        caller = self._table.caller
        for entry in journal.newest_first(self._table.store, caller.room, before):
            mere_roll = entry.undoer == Undoer.NOBODY and entry.undoes is None
            if (
                not (mere_roll and entry.channel != caller.channel)
                and (told := self.told(entry)).deeds
            ):
                yield told
