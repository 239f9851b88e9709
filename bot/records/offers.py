"""What buttons act on. An offer is consumed as it is applied, so a second press finds nothing."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field

from bot.records.imports import Choices
from bot.rules.entries import Heading
from bot.rules.games import AnySheet, GameName
from bot.rules.lejendary.powers import Power
from bot.rules.outcomes import Hit
from bot.rules.reading.stat_block import Line
from bot.rules.value import Value

Option = str | int | bool | None


class Question(Value):
    """An action that stopped to ask, and can be run again with the answer."""

    kind: Literal["question"] = "question"
    action: str
    options: dict[str, Option]
    option: str
    answers: tuple[str, ...]


class Draft(Value):
    """A sheet being typed. `shown` is what its form held when opened, so only changes are saved."""

    kind: Literal["draft"] = "draft"
    game: GameName
    name: str
    npc: bool
    character: str | None = None
    lines: tuple[Line, ...] = ()  # typed in one line, so long as there is no form
    shown: AnySheet | None = None
    boxes: dict[Heading, str] = {}
    answers: dict[str, str] = {}  # to doubts, by the text that was in doubt


class AskedChange(Value):
    before: AnySheet
    after: AnySheet


class PendingEdits(Value):
    kind: Literal["edits"] = "edits"
    edits: dict[str, AskedChange]  # by character


class PendingHarm(Value):
    """A player's harm to another player's character."""

    kind: Literal["harm"] = "harm"
    target: str
    amount: int


class PendingHits(Value):
    """Hits on a character whose player chooses whether to evade."""

    kind: Literal["hits"] = "hits"
    target: str
    hits: tuple[Hit, ...]


class PowerDice(Value):
    kind: Literal["power"] = "power"
    power: Power
    amount: int
    targets: tuple[str, ...]


class Interruption(Value):
    """Harm has come to a caster."""

    kind: Literal["interruption"] = "interruption"
    fight: str
    caster: str
    last_count: int


class Call(Value):
    """A check that the GM has asked for."""

    kind: Literal["call"] = "call"
    score: str
    mod: str | None
    fatigue: bool
    away: tuple[str, ...]
    results: dict[str, str | None]  # each character's line on the card, once it has rolled


class Secret(Value):
    kind: Literal["secret"] = "secret"
    blind: bool
    title: str
    text: str


class LongRoll(Value):
    """Notation too long for a Roll again button to carry."""

    kind: Literal["roll"] = "roll"
    dice: str


class Deletion(Value):
    kind: Literal["deletion"] = "deletion"
    character: str


class PendingImport(Value):
    """An import that has something to ask. Its file is kept beside it, under the offer's id."""

    kind: Literal["import"] = "import"
    choices: Choices
    replaces: tuple[str, ...] = ()  # what it has warned of


class Erasure(Value):
    kind: Literal["erasure"] = "erasure"
    whole_server: bool


Terms = (
    Question
    | Draft
    | PendingEdits
    | PendingHarm
    | PendingHits
    | PowerDice
    | Interruption
    | Call
    | Secret
    | LongRoll
    | Deletion
    | PendingImport
    | Erasure
)


class Offer(Value):
    id: str
    user: int
    at: datetime
    terms: Annotated[Terms, Field(discriminator="kind")]
