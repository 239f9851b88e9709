"""Characters, and the Merit ledger that each Avatar has."""

from datetime import datetime
from typing import NamedTuple, Self

from bot.rules.games import AnySheet
from bot.rules.lejendary.merits import Merits
from bot.rules.names import fold, tidy
from bot.rules.pool import Pool
from bot.rules.refusal import Refusal, quote
from bot.rules.value import Value

MAX_CHARACTERS = 2_000
MAX_PER_PLAYER = 100
MAX_REASON = 200
PARTY = "party"
NOBODY = "nobody"


class Character(Value):
    id: str
    name: str
    owner: int | None  # None for an NPC
    sheet: AnySheet
    merits: Merits = Merits()
    seat: int | None = None  # the channel of its table
    played: int = 0  # of a player's characters at a table, the highest is the active one
    locked: bool = False
    away: bool = False
    asks_to_evade: bool = False
    fight: int = 0  # for a copy of an NPC, the channel of its fight
    copy_of: str = ""

    @property
    def npc(self) -> bool:
        return self.owner is None

    @property
    def can_act(self) -> bool:
        return not (self.away or self.sheet.down)

    def with_health(self, health: Pool) -> Self:
        return self.but(sheet=self.sheet.but(health=health))


class Listing(NamedTuple):
    """Enough of a character to find it by, without reading its sheet."""

    id: str
    name: str
    folded: str
    owner: int | None
    game: str
    seat: int | None
    played: int
    fight: int
    copy_of: str


class LedgerLine(Value):
    id: str
    character: str
    at: datetime
    by: int | None
    general: int = 0
    specific: int = 0
    ability: str | None = None
    reason: str = ""


def character_name(typed: str) -> str:
    name = tidy(typed)
    if fold(name) in (PARTY, NOBODY):
        raise Refusal(f"{quote(name)} has a meaning of its own in commands. Choose another name.")
    return name
