"""Cards, buttons and forms as plain data, independent of discord.py."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import Enum, StrEnum, auto
from typing import NamedTuple

MAX_TEXT = 4_000
MAX_BUTTONS = 25
MAX_CHOICES = 25
MAX_BUTTON_ID = 100
_MAX_IN_ALL = 5_400  # characters in all of a message's cards, leaving room for their titles


class Tone(Enum):
    PLAIN = 0x5865F2
    GOOD = 0x2E9E5B
    BAD = 0xD9534F
    WAITING = 0xE0A030


class Verb(StrEnum):
    """What a button does. Sent messages hold these values, so never change one."""

    ANSWER = "answer"
    DISMISS = "dismiss"
    ROLL_AGAIN = "again"
    ROLL_STORED = "stored"
    PEEK = "peek"
    REVEAL = "reveal"
    SHEET = "sheet"
    PARTY = "party"
    SHOW = "show"
    EDIT = "edit"
    PLAY = "play"
    FIX = "fix"
    SUBMIT = "submit"
    APPLY_EDITS = "edits"
    DELETE = "delete"
    LIST = "list"
    APPLY_HARM = "harm"
    APPLY_HEALING = "healing"
    APPLY_ITEMS = "items"
    APPLY_EFFECT = "effect"
    RUN_OUT = "run-out"
    RUN_OUT_SHEET = "run-out-sheet"
    LOOT = "loot"
    TICK_LOOT = "loot-tick"
    TAKE_LOOT = "loot-take"
    SEARCH = "loot-search"
    STASH_PACK = "stash-pack"
    CHECK = "check"
    ANSWER_HITS = "hits"
    ANSWER_CALL = "call"
    APPLY_POWER = "power"
    AIM = "aim"
    INTERRUPT = "interrupt"
    CANCEL_CASTING = "cancel"
    ATTACK = "attack"
    CAST = "cast"
    USE = "use"
    ADJUST = "adjust"
    GO = "go"
    PASS = "pass"
    JOIN = "join"
    NEXT = "next"
    END = "end"
    GM_VIEW = "numbers"
    POWERS = "powers"
    MACROS = "macros"
    LEDGER = "ledger"
    ADVANCES = "advances"
    BUY = "buy"
    FORECAST = "forecast"
    START_FORECAST = "forecast-start"
    RECAP = "recap"
    POST_RECAP = "recap-post"
    LOG = "log"
    DOWNLOAD_LOG = "download"
    REDO = "redo"
    SAME_DICE = "same-dice"
    CORRECT = "correct"
    RECOVER = "recover"
    MAKE = "make"
    IMPORT_FIX = "import-fix"
    IMPORT_FIXED = "import-fixed"
    REVIEW_PICK = "review-pick"
    REVIEW_CHOOSE = "review-choose"
    REVIEW_SAVE = "review-save"
    IMPORT = "import"
    IMPORT_AS_SHOWN = "import-shown"
    IMPORT_MISSING = "import-missing"
    IMPORT_PICK = "import-pick"
    IMPORT_CHOOSE = "import-choose"
    IMPORT_GAME = "import-game"
    IMPORT_PAGE = "import-page"
    IMPORT_COLUMN = "import-column"
    IMPORT_USE = "import-use"
    EXPORT_PART = "export-part"
    ERASE = "erase"
    CHECK_SET_UP = "check-set-up"
    HELP = "help"


class Button(NamedTuple):
    label: str
    id: str
    tone: Tone | None = None

    @property
    def key(self) -> str:
        """The id's first argument, such as the offer or the caster that the button acts on."""
        _verb, *arguments = self.id.split("|")
        return arguments[0] if arguments else ""


def button(label: str, verb: Verb, *arguments: object, tone: Tone | None = None) -> Button:
    return Button(label, control_id(verb, *arguments), tone)


def control_id(verb: Verb, *arguments: object) -> str:
    """Returns the id of a button, select or form, such as `sheet|abc|2`. None is written as ""."""
    return "|".join([verb, *("" if argument is None else str(argument) for argument in arguments)])


class Choice(NamedTuple):
    label: str
    value: str
    detail: str = ""
    chosen: bool = False


class Select(NamedTuple):
    """A select menu. Its action's last option gets the picked values, one to a line."""

    hint: str
    id: str
    choices: tuple[Choice, ...]
    most: int = 1


def select(
    hint: str, choices: Sequence[Choice], verb: Verb, *arguments: object, most: int = 1
) -> Select:
    """Returns a select in which up to `most` choices can be picked."""
    shown = tuple(choices[:MAX_CHOICES])
    return Select(hint, control_id(verb, *arguments), shown, min(most, len(shown)))


def as_selects(
    hint: str, choices: Sequence[Choice], verb: Verb, *arguments: object
) -> list[Select]:
    """Spreads the choices over as many selects as they need.

    If there are several, each one's hint gives its range, as in `Roll a check: Archery … Luck`.
    """
    selects = []
    for start in range(0, len(choices), MAX_CHOICES):
        batch = choices[start : start + MAX_CHOICES]
        label_range = (
            f": {batch[0].label} … {batch[-1].label}" if len(choices) > MAX_CHOICES else ""
        )
        # `start` keeps the ids apart, as Discord requires.
        selects.append(select(hint + label_range, batch, verb, *arguments, start))
    return selects


class File(NamedTuple):
    name: str
    data: bytes
    alt_text: str | None = None  # if set, the file is shown as a picture in the card


@dataclass(frozen=True)
class Card:
    title: str  # plain text
    text: str = ""  # Markdown
    tone: Tone = Tone.PLAIN
    private: bool = False
    buttons: Sequence[Button] = ()
    selects: Sequence[Select] = ()
    file: File | None = None
    pings: Sequence[int] = ()
    replaces_message_id: int | None = None  # the message that this card rewrites
    portrait: str | None = None
    short_text: str = ""  # a tracker's shorter text, used when the previous one cannot be deleted
    tracker: "Card | None" = None  # a fight's tracker, which rides below this card in one message

    def privately(self, private: bool = True) -> "Card":
        return replace(self, private=private)

    def with_buttons(self, *buttons: Button) -> "Card":
        return replace(self, buttons=(*self.buttons, *buttons))

    def with_lines(self, *lines: str) -> "Card":
        return replace(self, text="\n".join(filter(None, [self.text, *lines])))

    def can_take_news(self, text: str) -> bool:
        """Returns whether the card is a new public message with room for `text`."""
        return (
            not (self.private or self.replaces_message_id) and len(self.text) + len(text) < MAX_TEXT
        )

    @property
    def is_blank(self) -> bool:
        """Returns whether it has nothing of its own to show, as when it only carries a tracker."""
        return not (self.title or self.text)

    def can_carry(self, tracker: "Card") -> bool:
        """Returns whether the tracker can go below this card, in the same message."""
        # A portrait that Discord rejects would fail each later edit of the tracker.
        is_only_text = not (self.buttons or self.selects or self.file or self.portrait)
        return is_only_text and len(self.text) + len(tracker.text) <= _MAX_IN_ALL

    def with_tracker(self, tracker: "Card | None") -> "Card":
        return replace(self, tracker=tracker)

    def joined_with(self, other: "Card") -> "Card":
        """Returns a copy with the text, buttons and pings of `other` added to its own."""
        return self.with_lines(other.text).with_buttons(*other.buttons).pinging(other.pings)

    def pinging(self, users: Iterable[int | None]) -> "Card":
        """Returns a copy that also pings these user ids, once each. A None is skipped."""
        return replace(self, pings=tuple(dict.fromkeys([*self.pings, *filter(None, users)])))

    def in_place_of(self, message_id: int | None) -> "Card":
        """Returns a copy that rewrites that message, or is sent as a new one if it is None."""
        return replace(self, replaces_message_id=message_id)


class Mark(Enum):
    """A change to make to a card that was sent earlier."""

    SPENT = auto()  # the card loses the buttons with that key
    UNDONE = auto()
    REDONE = auto()


def entry_key(number: int) -> str:
    """Returns the key under which the cards of a log entry are remembered."""
    return f"#{number}"


class Box(NamedTuple):
    label: str
    name: str
    text: str
    example: str


class Form(NamedTuple):
    title: str
    id: str
    boxes: Sequence[Box]
