"""A room's log. Each entry holds one action's events, which are put into words when read."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from bot.records.logged import LogEvent, from_json

DAY = 86_400  # seconds
KEPT_DAYS = 90
MAX_LOOK_BACK = 2_000  # entries to search, as for one that can be undone


class Undoer(StrEnum):
    """Who may undo an action. Each level also allows those after it, except NOBODY."""

    SELF = "self"
    GM = "gm"
    GM_IF_LATEST = "roll"  # a check: a bare `/undo` passes over it, unless it is the latest entry
    MANAGER = "manager"
    NOBODY = "nobody"


class LogEntry(NamedTuple):
    at: int  # seconds since 1970
    channel: int
    room: int
    user: int | None
    events_json: str
    personal: bool  # whether only the member who did it may see it
    undoer: str
    undoes: int | None = None
    undone: bool = False
    number: int = 0
    user_name: str | None = None

    @property
    def log_events(self) -> list[LogEvent]:
        return from_json(self.events_json)


class NameAndOwner(NamedTuple):
    """What the log needs to know of a character, which may have been deleted since."""

    name: str
    owner: int | None
    shared: bool = False  # true for a stash

    @property
    def npc(self) -> bool:
        """Returns whether it is an NPC. A stash has no owner either, but is `shared`."""
        return not (self.owner or self.shared)


class VisibleEntry(NamedTuple):
    """An entry, with those of its events that its reader may know."""

    entry: LogEntry
    log_events: Sequence[LogEvent]
