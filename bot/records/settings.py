"""What `/setup` and `/macro` keep."""

from bot.rules.games import GameName
from bot.rules.switches import Switches
from bot.rules.value import Id, Value

MAX_MACROS = 100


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
