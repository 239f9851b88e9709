"""What `/setup` and `/macro` keep, and what a server has said its effects and entries are."""

from bot.rules.games import GameName
from bot.rules.reading.stat_block import Kind
from bot.rules.sheets.effects import Effect
from bot.rules.switches import Switches
from bot.rules.value import Id, Value

DAYS_AFTER_REMOVAL = 30  # how long a server's data is kept after it removes the bot
DAYS_UNUSED = 730  # how long unused data is kept, if the bot was never a member
MAX_MACROS = 100
MAX_SERVER_MACROS = 10_000
MAX_KNOWN_KINDS = 2_000  # after which no more are remembered
MAX_KNOWN_EFFECTS = 200  # after which the one used longest ago is forgotten


class Settings(Value):
    gm_role: Id | None = None
    switches: Switches = Switches()


class TableGame(Value):
    channel: Id
    game: GameName


class Macro(Value):
    owner: Id
    name: str
    dice: str


class KnownEffect(Value):
    """An effect as it was last given, remembered so that its name is enough next time."""

    effect: Effect
    used: int  # seconds since 1970


class KnownKind(Value):
    """What a review has said that a name on a sheet is, so that it is asked only once."""

    game: GameName
    name: str  # folded
    kind: Kind
