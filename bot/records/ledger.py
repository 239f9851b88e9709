"""The Merit ledger that each Avatar has."""

from datetime import datetime

from bot.rules.value import Value

MAX_REASON = 200


class LedgerLine(Value):
    id: str
    character: str
    at: datetime
    by: int | None
    general: int = 0
    specific: int = 0
    ability: str | None = None
    reason: str = ""
    aside: bool = False  # made away from its seat, so other players do not see the reason

    @property
    def amount(self) -> int:
        return self.general + self.specific
