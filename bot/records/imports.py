"""An import in progress: what its sender has chosen, and how the file would be read."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from bot.rules.value import Value

KEPT_DAYS = 7
KEPT_PER_SERVER = 5


class Upload(NamedTuple):
    name: str
    data: bytes


class Choices(Value):
    whole_server: bool = False
    game: str | None = None  # the game that the sender asked for
    usual_game: str | None = None  # the seat's game
    page: str = ""  # the chosen sheet of a workbook
    answers: dict[str, str] = {}  # by a column's number, or by the text of an entry
    previewed: bool = False


class Use(StrEnum):
    """How a column is read, unless it holds one of the game's own scores."""

    NAME = "Name"
    NPC = "NPC or not"
    GAME = "Game"
    MERITS = "Merits"
    CURRENT_HEALTH = "Current health"
    STAT = "Stat"
    ABILITY = "Ability"
    WEAPON = "Weapon"
    ARMOR = "Armor"
    SUPPLY = "Supply"
    ENTRIES = "Entries"
    NOTES = "Notes"
    NOTHING = "Left out"


class Column(NamedTuple):
    number: int
    title: str
    use: str  # a `Use`, or a rating's name
    sample: str
    is_sure: bool  # whether `use` is sure


class Preview(NamedTuple):
    game: str
    names: Sequence[str]
    columns: Sequence[Column]
    left_out: Sequence[str]  # each row that was skipped, and why
    remarks: Sequence[str]  # on the cells that are not sure, with what is proposed
    unarmed: Sequence[str]  # the names of those who would have no attack
    warnings: Sequence[str]  # about the file as a whole
    other_pages: Sequence[str] = ()  # the workbook's other tables
    page: str = ""

    @property
    def needs_no_checking(self) -> bool:
        """Returns whether the preview has nothing for the sender to check."""
        # The sender may have meant one of the other pages of a workbook.
        has_notices = self.left_out or self.remarks or self.warnings or self.other_pages
        return not has_notices and all(column.is_sure for column in self.columns)
