"""One action in a table's log."""

from enum import StrEnum
from typing import NamedTuple

KEPT_DAYS = 90


class Audience(StrEnum):
    TABLE = "table"
    GM = "gm"
    SELF = "self"


class Undoer(StrEnum):
    """Who may take an action back. Each includes those after it, up to NOBODY."""

    SELF = "self"
    GM = "gm"
    MANAGER = "manager"
    NOBODY = "nobody"


class Logged(NamedTuple):
    at: int  # seconds since 1970
    channel: int
    user: int | None
    user_name: str
    summary: str
    gm_note: str  # the numbers that only a GM may see
    audience: str
    undoer: str
    in_fight: bool = False
    undoes: int | None = None
    undone: bool = False
    number: int = 0
