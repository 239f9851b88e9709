"""The log as one member may read it."""

from collections.abc import Iterator
from functools import cache

from bot.actions.base.table import Table
from bot.records import logged
from bot.records.log import LogEntry, Undoer, VisibleEntry
from bot.records.logged import LogEvent
from bot.records.redaction import seen_log_events
from bot.store import journal

# Players may read these events from any room, since a sheet shows their results anyway.
_SHEET_CHANGES = (
    logged.HealthChanged | logged.AepsChanged | logged.ItemChanged | logged.EffectBegun
    | logged.EffectEnded | logged.Created | logged.Edited | logged.Imported | logged.Renamed
    | logged.Given | logged.Marked | logged.Deleted | logged.Awarded | logged.Bought
    | logged.Died | logged.Revived | logged.PortraitChanged | logged.OldEdit | logged.Wore
)  # fmt: skip


class LogReader:
    """Filters the log for one reader.

    A GM sees every event, except in another member's own entries. A player sees the public events
    from this room, and from elsewhere only changes to players' sheets.
    """

    def __init__(self, table: Table, *, gm: bool) -> None:
        self._table, self._gm = table, gm
        self.name_and_owner_of = cache(table.store.name_and_owner)

    def remember_names_in(self, visible: VisibleEntry) -> None:
        """Looks up the entry's characters now, so that they keep their names once deleted."""
        for event in visible.log_events:
            self.name_and_owner_of(logged.subject_of(event))

    def is_here(self, entry: LogEntry, event: LogEvent) -> bool:
        """Returns whether the entry's event happened in the reader's room or channel."""
        # An event has its own `room` only if it happened away from where the command was given.
        return (event.room or entry.room) in (self._table.caller.room, self._table.caller.channel)

    def visible(self, entry: LogEntry) -> VisibleEntry:
        """Returns the entry with the events that this reader may see."""
        events = entry.log_events  # decoded anew on each access
        if self._answers_an_undone_call(entry, events):
            entry = entry._replace(undone=True)
        if entry.personal:  # a private entry, such as saving a macro, is hidden even from a GM
            reader_is_its_author = entry.user == self._table.caller.user
            return VisibleEntry(entry, events if reader_is_its_author else [])
        return VisibleEntry(entry, events if self._gm else self._for_a_player(entry, events))

    def _for_a_player(self, entry: LogEntry, events: list[LogEvent]) -> list[LogEvent]:
        """Returns those of the entry's events that a player may see, without hidden numbers."""
        shown = []
        for event in events:
            if event.secret:
                continue
            if self.is_here(entry, event):
                shown.append(event)
            elif isinstance(event, _SHEET_CHANGES) and self.name_and_owner_of(event.who).owner:
                # A change to a player's sheet shows in any room, but an award's reason does not.
                shown.append(event.but(reason="") if isinstance(event, logged.Awarded) else event)
        return seen_log_events(shown, self.name_and_owner_of)

    def _answers_an_undone_call(self, entry: LogEntry, events: list[LogEvent]) -> bool:
        """Returns whether the entry is a roll for a call whose offer an undo has deleted."""
        if entry.undoer != Undoer.NOBODY:  # a roll for a call always has `Undoer.NOBODY`
            return False
        calls = [e.call for e in events if isinstance(e, logged.Checked) and e.call]
        return bool(calls) and not self._table.store.offers.row(calls[0])

    def newest_first(self, before: int | None = None) -> Iterator[VisibleEntry]:
        """Yields the visible entries. A roll that changed nothing shows only in its own channel."""
        caller = self._table.caller
        for entry in journal.newest_first(self._table.store, caller.room, before):
            is_a_check = entry.undoer == Undoer.GM_IF_LATEST
            cannot_be_undone = entry.undoer == Undoer.NOBODY  # such as `/say`, or a call's roll
            is_an_undo_or_redo = entry.undoes is not None
            changed_nothing = (is_a_check or cannot_be_undone) and not is_an_undo_or_redo
            if changed_nothing and entry.channel != caller.channel:
                continue
            visible = self.visible(entry)
            if visible.log_events:
                yield visible
