"""What every action is given: who is asking, where, and that server's data."""

from collections.abc import Iterator
from datetime import datetime
from functools import cached_property
from itertools import count, islice
from typing import NamedTuple, TypeVar

from bot.cards.card import Button
from bot.cards.offers import buttons_for
from bot.records.characters import Character, Listing
from bot.records.log import MAX_LOOK_BACK, LogEntry, Undoer
from bot.records.offers import AnyTerms, Offer, SameDice, Terms
from bot.records.redaction import Seen, has_hidden_sheet, seen
from bot.records.settings import Settings
from bot.rules.battle.events import Event
from bot.rules.battle.fight import Fight
from bot.rules.dice.notation import Roll
from bot.rules.dice.record import DiceRecord
from bot.rules.refusal import Confirm, Doubt, Refusal
from bot.rules.switches import Switches
from bot.store import journal
from bot.store.store import Member, Store

T = TypeVar("T", bound=Terms)

STALE = "That button has already been used, or what it was for is gone. Nothing changed."

GONE = "The character that this was for is gone. Nothing changed."
_NO_SETTINGS = Settings()


class Caller(NamedTuple):
    interaction: int
    server: int
    seat: int  # the channel whose party plays here: for a thread, its parent
    room: int  # the channel whose log and NPCs are shared: `seat`, or a private thread
    channel: int  # this very channel or thread
    pressed_message_id: int | None  # the message whose button was pressed
    user: int
    name: str
    manager: bool
    roles: frozenset[int]
    now: datetime
    missing_permissions: tuple[str, ...] = ()  # those that the bot needs here
    can_post: bool = True  # whether the bot can post here, besides answering
    host: str = ""  # how to reach whoever runs the bot
    ids_made: int = 0  # by this interaction's earlier transactions


def new_ids(caller: Caller, start: int) -> Iterator[str]:
    """Yields ids that sort by age and are never reused, even after a backup is restored."""
    return (id_from(caller.interaction, serial) for serial in count(start))


def id_from(discord_id: int, serial: int) -> str:
    """Returns a record's id in 21 hex digits: 16 for `discord_id`, and then 5 for `serial`."""
    return f"{discord_id:016x}{serial % 16**5:05x}"


class Table:
    def __init__(self, store: Store, caller: Caller, roll: Roll) -> None:
        self.store = store
        self.caller = caller
        self.roll = roll if isinstance(roll, DiceRecord) else DiceRecord(roll)
        self.correcting: SameDice | None = None  # the undone action that is being made again
        self.named_as_failed: set[str] = set()  # the ids that `who:failed` stood for
        self.battle_events: list[Event] = []  # the events of every step saved so far
        # Whether a sheet's `Health 3d6` is rolled and saved when its character acts or is a target.
        self.rolls_sheet_dice = False
        self.named_by_caller: set[str] = set()  # the characters that the caller has named
        self.shows_an_npcs_sheet = False  # whether an NPC's whole sheet has gone into the answer
        self.left_out: list[Character] = []  # those named who take no part, as the card will say
        self.confirmed: set[Doubt] = set()  # the warnings that the caller has waved through
        self.ids_made = 0
        if caller.user:  # an erasure runs with no user, so there is no member to record
            # On its first write, the store calls this and saves the caller as a member.
            store.get_acting_member = lambda: Member(caller.user, caller.name, self.is_gm)

    def new_id(self) -> str:
        serial = self.caller.ids_made + self.ids_made
        self.ids_made += 1
        return id_from(self.caller.interaction, serial)

    @property
    def timestamp(self) -> int:
        return int(self.caller.now.timestamp())

    @property
    def settings(self) -> Settings:
        only_row = ""  # a server has one row of settings, whose key is empty
        return self.store.settings.get(only_row) or _NO_SETTINGS

    @property
    def switches(self) -> Switches:
        return self.settings.switches

    @property
    def scene(self) -> int:
        """Returns the channel or thread of this command. Each has its own fight, calls and undo."""
        return self.caller.channel

    @property
    def fight(self) -> Fight | None:
        return self.store.fights.get(self.scene)

    def recent_log(self) -> Iterator[LogEntry]:
        """Yields this room's latest log entries, newest first."""
        return islice(journal.newest_first(self.store, self.caller.room), MAX_LOOK_BACK)

    def character(self, character_id: str) -> Character:
        """Returns the character, or refuses if it is gone, as it may be for an old button."""
        character = self.store.characters.get(character_id)
        if character is None:
            raise Refusal(GONE)
        return character

    def confirm(self, doubt: Doubt, question: str, button_label: str) -> None:
        """Stops the action to ask whether to go on, unless the caller has already said so."""
        if doubt not in self.confirmed:
            raise Confirm(doubt, question, button_label)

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

    def is_callers_own(self, character: Character) -> bool:
        """Returns whether it is the caller's own character or, for a GM, an NPC."""
        return character.owner == self.caller.user or (character.npc and self.is_gm)

    def require_control(self, character: Character) -> None:
        if not self.controls(character):
            whose = "a GM" if character.npc else "its player or a GM"
            raise Refusal(f"{character.name} is not yours: only {whose} can do that.")

    @property
    def acting_player_id(self) -> int | None:
        """Returns the acting player's user id, or None for a GM.

        When a GM corrects an action, it is still the action of whoever first made it.
        """
        if self.correcting:
            return self.correcting.player
        return None if self.is_gm else self.caller.user

    def redact_what_players_read(self) -> None:
        """Makes a player's later reads of an NPC return only what players may know."""
        if not self.is_gm:
            self.store.characters.on_read = seen

    def as_caller_may_see(self, character: Character) -> Seen:
        """Returns the character as the caller may see it. Only a GM sees an NPC's whole sheet."""
        if not (self.is_gm and has_hidden_sheet(character)):
            return seen(character)  # hides an NPC's sheet
        self.shows_an_npcs_sheet = True  # makes the action's answer private
        return Seen(character)  # hides nothing

    @property
    def own_change_undoer(self) -> Undoer:
        """Who may undo a change that the caller makes to their own character."""
        return Undoer.GM if self.is_gm else Undoer.SELF

    def gm_to_ping(self, fight: Fight | None = None) -> list[int]:
        """Returns a list of one user id: the GM who last acted in the scene, or else in its room.

        The scene is `fight`'s, if that is given. The list is empty if there is no such GM.
        """
        room, scene = (fight.room, fight.channel) if fight else (self.caller.room, self.scene)
        if self.is_gm and scene == self.scene:
            return [self.caller.user]
        gm = journal.latest_gm(self.store, room or self.caller.room, scene)
        return [gm] if gm else []

    # Buttons

    def save_offer(self, terms: AnyTerms) -> str:
        return self.store.make_offer(self.unsaved_offer(terms)).id

    def offer_buttons(self, terms: AnyTerms, channel: int | None = None) -> list[Button]:
        """Saves an offer of these terms, and returns its buttons."""
        return buttons_for(self.store.make_offer(self.unsaved_offer(terms, channel)))

    def unsaved_offer(self, terms: AnyTerms, channel: int | None = None) -> Offer:
        caller = self.caller
        user, channel = caller.user or None, channel or self.scene
        return Offer(id=self.new_id(), user=user, channel=channel, at=caller.now, terms=terms)

    def read_offer(self, offer_id: str, kind: type[T]) -> tuple[Offer, T]:
        offer = self.store.offers.get(offer_id)
        if offer is None or not isinstance(offer.terms, kind):
            raise Refusal(STALE)
        return offer, offer.terms

    def terms_of(self, offer_id: str, kind: type[T]) -> T:
        _, terms = self.read_offer(offer_id, kind)
        return terms

    def use_up_offer(self, offer_id: str, kind: type[T]) -> T:
        """Removes an offer and returns its terms. A later refusal rolls the removal back."""
        offer, terms = self.read_offer(offer_id, kind)
        self.store.offers.remove(offer)
        return terms
