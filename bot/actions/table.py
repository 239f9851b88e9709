"""What every action is given: who is asking, where, and that server's data."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from itertools import count
from typing import Any, NamedTuple, TypeAlias, TypeVar

from bot.cards.card import Button, Card, Form
from bot.cards.offers import buttons_for
from bot.records.characters import Character, Listing
from bot.records.log import Audience, Undoer
from bot.records.offers import Offer, Terms
from bot.records.settings import Settings
from bot.rules.dice.notation import Roll
from bot.rules.fight import Fight
from bot.rules.luck import Natural
from bot.rules.outcomes import Check
from bot.rules.refusal import Refusal
from bot.rules.switches import Switches
from bot.store.store import Store
from bot.worker import Job

T = TypeVar("T", bound=Terms)

STALE = "That button has already been used, or what it was for is gone. Nothing changed."


class Caller(NamedTuple):
    interaction: int
    server: int
    seat: int  # the table's channel, which for a thread is its parent
    channel: int
    message: int | None  # the one whose button was pressed
    user: int
    name: str
    manager: bool
    roles: frozenset[int]
    now: datetime


@dataclass(frozen=True)
class Later:
    """Slow work to do outside the transaction. `then` is an action that is given its result."""

    job: Job[Any]
    then: Callable[["Table", Any], "Answer"] | None = None


Answer: TypeAlias = Card | Form | Later
Action: TypeAlias = Callable[..., Answer]


class Deed(NamedTuple):
    """What an action says of itself in the log."""

    summary: str
    gm_note: str
    undoer: Undoer
    audience: Audience
    undoes: int | None


class Table:
    def __init__(self, store: Store, caller: Caller, roll: Roll) -> None:
        self.store = store
        self.caller = caller
        self._roll = roll
        self._serial = count()

        # What the action leaves behind besides rows and its answer.
        self.deeds: list[Deed] = []
        self.notices: list[tuple[int, Card]] = []
        self.news: dict[int, list[str]] = defaultdict(list)
        self.harmed: set[str] = set()
        self.rolled = False
        self.spent_button = False
        self.erased = False
        self.running: tuple[Action, dict[str, Any]] | None = None

    def run(self, action: Action, **options: Any) -> Answer:
        """Runs an action so that, if it stops to ask, it is the one that the answer goes to."""
        self.running = action, options
        return action(self, **options)

    def roll(self, sides: int) -> int:
        self.rolled = True
        return self._roll(sides)

    def new_id(self) -> str:
        """Sorts by age, and is never used again, even after a backup is restored."""
        return f"{self.caller.interaction:016x}{next(self._serial):05x}"

    @property
    def timestamp(self) -> int:
        return int(self.caller.now.timestamp())

    @property
    def settings(self) -> Settings:
        return self.store.settings.get("") or Settings()

    @property
    def switches(self) -> Switches:
        return self.settings.switches

    @property
    def fight(self) -> Fight | None:
        return self.store.fights.get(self.caller.channel)

    # Rights

    @cached_property
    def is_gm(self) -> bool:
        return self.caller.manager or self.settings.gm_role in self.caller.roles

    def require_gm(self, to: str) -> None:
        if not self.is_gm:
            raise Refusal(
                f"Only a GM can {to}. A GM has Manage Server, or the role chosen in `/setup`."
            )

    def controls(self, character: Character | Listing) -> bool:
        return character.owner == self.caller.user or self.is_gm

    def require_control(self, character: Character) -> None:
        if not self.controls(character):
            whose = "a GM" if character.npc else "its player or a GM"
            raise Refusal(f"{character.name} is not yours: only {whose} can do that.")

    # The log

    def log(
        self,
        summary: str,
        gm_note: str = "",
        *,
        undoer: Undoer = Undoer.GM,
        audience: Audience = Audience.TABLE,
        undoes: int | None = None,
    ) -> None:
        """The first call says who may see and undo the entry. Later ones add to its text."""
        self.deeds.append(Deed(summary, gm_note, undoer, audience, undoes))

    def log_edit(self, character: Character, summary: str) -> None:
        """Players may take back their own edits, and do not see the GM's work on NPCs."""
        audience = Audience.GM if character.npc else Audience.TABLE
        mine = character.owner == self.caller.user and not self.is_gm
        self.log(summary, undoer=Undoer.SELF if mine else Undoer.GM, audience=audience)

    def count_for_luck(self, character: Character | None, check: Check) -> None:
        user = (character and character.owner) or self.caller.user
        natural = Natural(check.score.sides, check.natural)
        self.store.add_natural(self.caller.seat, self.new_id(), self.timestamp, user, natural)

    # Buttons

    def offer(self, terms: Terms) -> str:
        return self._put_offer(terms).id

    def pending(self, terms: Terms) -> list[Button]:
        """The buttons that will apply these terms."""
        return buttons_for(self._put_offer(terms))

    def _put_offer(self, terms: Terms) -> Offer:
        offer = Offer(id=self.new_id(), user=self.caller.user, at=self.caller.now, terms=terms)
        return self.store.offers.put(offer)

    def offered(self, offer_id: str, kind: type[T]) -> tuple[Offer, T]:
        offer = self.store.offers.get(offer_id)
        if offer is None or not isinstance(offer.terms, kind):
            raise Refusal(STALE)
        return offer, offer.terms

    def claim(self, offer_id: str, kind: type[T]) -> T:
        """Uses an offer up. A refusal after this rolls back, and so leaves it standing."""
        offer, terms = self.offered(offer_id, kind)
        self.store.offers.remove(offer)
        self.spent_button = True
        return terms

    def character(self, character_id: str) -> Character:
        """For a button, which may have outlived the character."""
        character = self.store.characters.get(character_id)
        if character is None:
            raise Refusal("The character that this was for is gone. Nothing changed.")
        return character
