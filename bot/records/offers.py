"""What buttons act on. An offer is consumed as it is applied, so a second press finds nothing."""

import re
from collections.abc import Iterable
from datetime import datetime
from typing import Annotated, ClassVar, Literal, TypeAlias

from pydantic import Field

from bot.records.characters import ID
from bot.records.imports import Choices
from bot.records.moves import Move
from bot.rules.battle.events import WaitingHit
from bot.rules.dice.record import RolledDie
from bot.rules.games import AnySheet, GameName
from bot.rules.outcomes import Does
from bot.rules.reading.stat_block import Line
from bot.rules.refusal import Doubt
from bot.rules.sheets.effects import Effect
from bot.rules.sheets.entries import Gear, Heading
from bot.rules.value import Value

MAX_OFFERS = 1_000  # of one kind from one member, after which the oldest goes
MAX_BULKY_OFFERS = 30

Options: TypeAlias = dict[str, str | bool | None]


Audience: TypeAlias = Literal["everyone", "me", "gm", "blind"]
"""Who sees a roll. `gm` is its roller and the GMs, and `blind` is the GMs alone."""


class Terms(Value):
    personal: ClassVar[bool] = False
    """Whether only its maker sees it. Such an offer changes nothing, so undo leaves it alone."""
    max_kept_per_member: ClassVar[int] = MAX_OFFERS

    kind: str

    def character_ids(self) -> Iterable[str]:
        """Returns the ids of the characters without which the offer means nothing."""
        return ()


class _Personal(Terms):
    personal = True
    max_kept_per_member = MAX_BULKY_OFFERS


class Question(_Personal):
    """An action that stopped to ask, and can be run again with the answer."""

    kind: Literal["question"] = "question"
    action: str
    options: dict[str, str | int | bool | None]
    option: str
    answers: tuple[str, ...]
    naming: tuple[str, ...] = ()  # the characters among the answers
    to_make: tuple[str, ...] = ()  # as in `Ask`
    confirmed: frozenset[Doubt] = frozenset()  # those settled so far, or by answering this
    situation: str | None = None  # a digest of whom its options could mean when it was asked

    def character_ids(self) -> Iterable[str]:
        """Returns the ids of the characters that the question offers as answers."""
        return self.naming


class Draft(_Personal):
    """A sheet being typed. `shown` is what its form held when opened, so only changes are saved."""

    kind: Literal["draft"] = "draft"
    game: GameName
    name: str
    npc: bool
    character: str | None = None
    portrait: str | None = None
    lines: tuple[Line, ...] = ()  # entries typed in the command, until a form is opened
    shown: AnySheet | None = None
    boxes: dict[Heading, str] = {}
    answers: dict[str, str] = {}  # the choices that its review shows, by the text that was typed
    sheet_card: int | None = None  # the message whose Edit was pressed
    question: str = ""  # the one whose Make was pressed, and whose action then goes on

    def character_ids(self) -> Iterable[str]:
        return [self.character] if self.character else []


class PanelSetup(_Personal):
    """The choices made so far in the panel that Attack, Cast and Use open."""

    kind: Literal["aim"] = "aim"
    turn: str
    actors: tuple[str, ...]
    power: str | None = None
    thing: str | None = None  # with neither this nor `power`, it is an attack
    weapon: str | None = None
    mod: str | None = None

    def character_ids(self) -> Iterable[str]:
        return self.actors


class ForecastSetup(_Personal):
    kind: Literal["forecast"] = "forecast"
    foes: tuple[tuple[str, int | str | None], ...]  # each NPC's id, and a number or dice
    party: tuple[str, ...]
    allies: tuple[tuple[str, int | str | None], ...] = ()  # copies on the party's side
    itself: bool = False  # whether the first foe was named with no number
    left_out: tuple[str, ...] = ()  # those of the party who are away, dead or in another fight


class Posted(_Personal):
    """Stands for a Post button that has been pressed, so that a second press does nothing."""

    kind: Literal["posted"] = "posted"


class Deletion(_Personal):
    kind: Literal["deletion"] = "deletion"
    character: str
    was_an_npc: bool = False

    def character_ids(self) -> Iterable[str]:
        return [self.character]


class PendingImport(_Personal):
    """An import that is waiting for an answer. Its file is stored under the offer's id."""

    kind: Literal["import"] = "import"
    choices: Choices
    replaces: tuple[str, ...] = ()  # the ids of the characters that it warned it would replace
    draft: Draft | None = None  # a stat block's reading, for Fix
    about_the_character: dict[str, str] = {}  # that block's name, game and the like

    def character_ids(self) -> Iterable[str]:
        """Returns the ids of the characters that the import would replace."""
        return self.replaces


class Erasure(_Personal):
    kind: Literal["erasure"] = "erasure"
    whole_server: bool


class AskedChange(Value):
    before: AnySheet
    after: AnySheet


class PendingEdits(Terms):
    max_kept_per_member = MAX_BULKY_OFFERS

    kind: Literal["edits"] = "edits"
    edits: dict[str, AskedChange]  # by character

    def character_ids(self) -> Iterable[str]:
        return self.edits.keys()


class PendingItems(Terms):
    """A move that waits for a GM, as a gain on a locked sheet does."""

    kind: Literal["items"] = "items"
    move: Move

    def character_ids(self) -> Iterable[str]:
        return self.move.holders


class AwaitsTarget(Terms):
    """Something that waits for the answer of its target's player."""

    target: str

    def character_ids(self) -> Iterable[str]:
        return [self.target]


class PendingHealing(AwaitsTarget):
    kind: Literal["healing"] = "healing"
    amount: int


class WaitingHits(AwaitsTarget):
    hits: tuple[WaitingHit, ...]
    even_if_down: bool = False  # whether the target was down already
    paid_with: str = ""  # `AEPs`, or the thing that was used
    dice: tuple[RolledDie, ...] = ()  # from before a correction, for the answer to reuse
    undone_dice: tuple[RolledDie, ...] = ()  # an undone answer's, which only a correction reuses


class PendingHarm(WaitingHits):
    """Hits whose damage has been rolled, and that wait for Apply."""

    kind: Literal["harm"] = "harm"


class PendingHits(WaitingHits):
    """Hits that wait for the target's player to choose whether to evade."""

    kind: Literal["hits"] = "hits"


class PowerDice(Terms):
    kind: Literal["power"] = "power"
    caster: str = ""
    power: str
    does: Does | None = None
    amount: int
    margin: int | None = None  # as in `MarkedDice`
    targets: tuple[str, ...]
    needs_a_target: bool = False  # whether its caster is to choose one. If not, the GM applies it.

    def character_ids(self) -> Iterable[str]:
        return [self.caster]


class PowerEffect(Terms):
    """An offer to apply the effect that has the same name as a Power that succeeded."""

    kind: Literal["effect"] = "effect"
    effect: Effect
    targets: tuple[str, ...]


class RunOut(Terms):
    kind: Literal["run-out"] = "run-out"
    bearers: tuple[str, ...]


class Loot(Terms):
    kind: Literal["loot"] = "loot"
    things: tuple[Gear, ...]  # what copies left behind
    handed: tuple[str, ...] = ()  # the names of those that they were handed in play
    spared: tuple[Gear, ...] = ()  # what standing copies had, until the rest are searched
    # NPCs keep their things until those are taken.
    fallen: tuple[str, ...] = ()
    standing: tuple[str, ...] = ()
    searched: tuple[str, ...] = ()
    takers: tuple[str, ...] = ()
    unticked: tuple[tuple[str, str], ...] | None = None  # `LootItem.key`s, once the GM has chosen


class Interruption(Terms):
    """A harmed caster, who waits for the GM to rule on the casting."""

    kind: Literal["interruption"] = "interruption"
    fight: str
    caster: str
    last_count: int

    def character_ids(self) -> Iterable[str]:
        return [self.caster]


class CallAnswer(Value):
    """What one character's roll had of its own."""

    mod: str | None = None  # added to the call's
    instead: str | None = None  # a score, if the called one is not on the sheet


class Call(Terms):
    """A check that the GM has asked for."""

    kind: Literal["call"] = "call"
    score: str
    mod: str | None
    fatigue: bool
    away: tuple[str, ...]
    results: dict[str, str | None]  # each character's line on the card, once it has rolled
    failed: tuple[str, ...] = ()
    show: Audience = "everyone"
    revealed: bool = False
    answers: dict[str, CallAnswer] = {}
    dice: tuple[RolledDie, ...] = ()

    @property
    def is_public(self) -> bool:
        return self.show == "everyone" or self.revealed


class Impaled(Terms):
    """An evade of 100 in a call, whose extra damage is still to be taken."""

    kind: Literal["impaled"] = "impaled"
    call: str
    hero: str

    def character_ids(self) -> Iterable[str]:
        return [self.hero]


class SameDice(Terms):
    """An action that a GM can make again on its dice. It exists only once that is undone."""

    kind: Literal["again"] = "again"
    action: str
    options: Options  # with characters as ids
    dice: tuple[RolledDie, ...] = ()
    player: int | None = None  # whose action it was, if not a GM's
    confirmed: frozenset[Doubt] = frozenset()
    answers: dict[str, CallAnswer] = {}  # if it was a call
    entry: int = 0  # its number in the log
    replaces: str = ""  # the offer with which it was itself made, if it was a correction

    def character_ids(self) -> Iterable[str]:
        """Returns every character id found in the text of the action's options."""
        return re.findall(ID, " ".join(map(str, self.options.values())))


class OldDice(Terms):
    """Format 3's Same dice button or grant, which can only say what the dice were."""

    kind: Literal["undone-dice", "same-dice"]
    attack: bool
    faces: dict[str, tuple[tuple[int, int], ...]]  # each die's sides and face, by character

    def character_ids(self) -> Iterable[str]:
        """Returns the ids of the characters who rolled the dice."""
        return self.faces.keys()


class Advances(Terms):
    """The Avatars who could afford an advance after an award."""

    kind: Literal["advances"] = "advances"
    avatars: tuple[str, ...]


class Secret(Terms):
    """A roll that waits to be revealed: its card or, for a call, the id of that offer."""

    kind: Literal["secret"] = "secret"
    blind: bool
    title: str = ""
    text: str = ""
    rolled_for: tuple[str, ...] = ()  # the characters that the card names
    call: str = ""

    def character_ids(self) -> Iterable[str]:
        return self.rolled_for


class LongRoll(Terms):
    """Notation too long for a Roll again button to carry."""

    kind: Literal["roll"] = "roll"
    dice: str


AnyTerms = (
    Question
    | Draft
    | PanelSetup
    | ForecastSetup
    | Posted
    | Deletion
    | PendingImport
    | Erasure
    | PendingEdits
    | PendingItems
    | PendingHarm
    | PendingHealing
    | PendingHits
    | PowerDice
    | PowerEffect
    | RunOut
    | Loot
    | Interruption
    | Call
    | Impaled
    | OldDice
    | SameDice
    | Advances
    | Secret
    | LongRoll
)


class Offer(Value):
    id: str
    user: int | None  # None once the member has been erased
    channel: int
    at: datetime
    terms: Annotated[AnyTerms, Field(discriminator="kind")]
