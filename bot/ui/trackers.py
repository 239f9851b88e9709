"""What the bot remembers of each fight's tracker. `tracking.py` sends and moves them."""

import asyncio
from bisect import insort
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from bot.actions.perform import TrackerUpdate
from bot.cards.card import Card
from bot.ui.sent import SentMessage


@dataclass
class Showing:
    """A message that shows a tracker."""

    sent: SentMessage
    card: Card | None  # the card that it rides on, with it; None for one from before a restart
    replied_to: bool = False
    removal_tries: int = 0


@dataclass
class LiveTracker:
    server: int
    channel: int
    card: Card | None = None  # as it should now be; None once the fight is over
    messages: list[Showing] = field(default_factory=list)  # oldest first; only the last is to stay
    saved: int | None = None  # the message that the database has
    newest_post: int = 0  # the id of the bot's latest public message in the channel
    cannot_remove: bool = False  # whether an old one was out of reach; new ones are then short
    posting: asyncio.Lock = field(default_factory=asyncio.Lock)
    tidying: asyncio.Lock = field(default_factory=asyncio.Lock)

    @property
    def fight_goes_on(self) -> bool:
        return self.card is not None

    @property
    def to_show(self) -> Card | None:
        """Returns the tracker to send. It is the short one where old ones cannot be removed."""
        if self.card and self.cannot_remove:
            return replace(self.card, text=self.card.brief)
        return self.card

    @property
    def shown(self) -> Card | None:
        """Returns the tracker as the channel now sees it, if that is known."""
        card = self.messages[-1].card if self.messages else None
        return card.tracker if card else None

    @property
    def is_current(self) -> bool:
        """Returns whether the channel sees the latest tracker, in full or in its short form."""
        return self.shown in (self.card, self.to_show)

    @property
    def is_buried(self) -> bool:
        """Returns whether the tracker is not known to be the bot's last message in the channel."""
        return not self.shown or self.messages[-1].sent.message_id < self.newest_post

    def showing_on(self, message: int) -> Showing | None:
        return next((s for s in self.messages if s.sent.message_id == message), None)

    def forget(self, showing: Showing) -> None:
        self.messages = [other for other in self.messages if other is not showing]

    def give_up_on(self, showing: Showing) -> None:
        """Counts the tracker as buried, since this message can no longer be brought up to date."""
        as_if_a_post_followed_it = showing.sent.message_id + 1
        self.newest_post = max(self.newest_post, as_if_a_post_followed_it)

    def note_post(self, sent: SentMessage, card: Card) -> None:
        """Records a public message, so that `is_buried` can tell if the tracker is still last."""
        self.newest_post = max(self.newest_post, sent.message_id)
        if card.tracker:
            insort(self.messages, Showing(sent, card), key=lambda showing: showing.sent.message_id)


class Trackers:
    def __init__(self) -> None:
        self._live: dict[int, LiveTracker] = {}

    def get(self, channel: int) -> LiveTracker | None:
        return self._live.get(channel)

    def of(self, channels: Iterable[int]) -> dict[int, LiveTracker]:
        """Returns the trackers of those channels that have one, by channel."""
        return {channel: self._live[channel] for channel in channels if channel in self._live}

    def note(self, server: int, update: TrackerUpdate) -> None:
        """Records a tracker's new state. Call it as each transaction ends, so the latest wins."""
        channel, card, saved_id = update
        if channel not in self._live:
            # After a restart, the database has the id of the tracker's message, but not its card.
            messages = [Showing(SentMessage(channel, saved_id), card=None)] if saved_id else []
            self._live[channel] = LiveTracker(server, channel, messages=messages, saved=saved_id)
        self._live[channel].card = replace(card, pings=()) if card else None

    def drop_if_over(self, live: LiveTracker) -> None:
        if not (live.card or live.messages) and self._live.get(live.channel) is live:
            del self._live[live.channel]
