"""A table's log: each entry is what one action did, as deeds that are worded when read."""

from collections.abc import Sequence
from enum import StrEnum, auto
from typing import NamedTuple

from pydantic import TypeAdapter

from bot.rules.pool import Pool
from bot.rules.value import Value

KEPT_DAYS = 90


class Undoer(StrEnum):
    """Who may take an action back. Each includes those after it, up to NOBODY."""

    SELF = "self"
    GM = "gm"
    MANAGER = "manager"
    NOBODY = "nobody"


class Did(StrEnum):
    """These are stored, so a value never changes. `cards/deeds.py` shows what each one holds."""

    ATTACKED = auto()
    CHECKED = auto()
    POOL = auto()
    TOOK = auto()
    HEALED = auto()
    DECLINED = auto()
    OFFERED = auto()
    CALLED = auto()
    ROLLED_IN_SECRET = auto()
    SPOKE = auto()
    CAST = auto()
    CAST_STOPPED = auto()
    CARRIED_ON = auto()
    EFFECT_ON = auto()
    EFFECT_OFF = auto()
    ITEM = auto()

    FIGHT_STARTED = auto()
    JOINED = auto()
    LEFT = auto()
    PASSED = auto()
    TURN_ENDED = auto()
    TIME_PASSED = auto()
    ORDERED = auto()
    FIGHT_ENDED = auto()

    MADE = auto()
    EDITED = auto()
    ASKED = auto()
    IMPORTED = auto()
    RENAMED = auto()
    GIVEN = auto()
    MARKED = auto()
    DELETED = auto()
    AWARDED = auto()
    BOUGHT = auto()

    IMPORTED_SERVER = auto()
    SET_UP = auto()
    SAVED_MACRO = auto()
    DELETED_MACRO = auto()
    UNDID = auto()
    REDID = auto()
    ERASED = auto()

    # All that database 1 kept of an action, and of a roll for `/luck`.
    SENTENCE = auto()
    NATURAL = auto()


class Deed(Value):
    did: Did
    who: str = ""  # a character's id
    whom: str = ""
    what: str = ""  # a weapon, score, Power, effect or item
    how: str = ""
    amount: int | None = None
    sides: int = 0
    natural: int = 0
    needed: int | None = None
    was: int | None = None
    now: Pool | None = None
    waits: bool = False  # for someone's answer
    secret: bool = False  # only GMs know of it
    room: int = 0  # where it happened, if not where its action was made


_DEEDS = TypeAdapter(list[Deed])


def stored(deeds: Sequence[Deed]) -> str:
    return _DEEDS.dump_json(list(deeds), exclude_defaults=True).decode()


def read_deeds(data: str) -> list[Deed]:
    return _DEEDS.validate_json(data)


class Logged(NamedTuple):
    at: int  # seconds since 1970
    channel: int
    room: int
    user: int | None
    stored_deeds: str
    own: bool  # only its doer knows of it
    undoer: str
    in_fight: bool = False
    undoes: int | None = None
    undone: bool = False
    number: int = 0
    user_name: str | None = None

    @property
    def deeds(self) -> list[Deed]:
        return read_deeds(self.stored_deeds)


class Named(NamedTuple):
    """A character as the log speaks of it. It may have been deleted since."""

    name: str
    owner: int | None


class Told(NamedTuple):
    """An entry, with those of its deeds that its reader may know."""

    entry: Logged
    deeds: Sequence[Deed]
