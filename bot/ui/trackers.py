"""What the bot remembers of each fight's tracker. `tracking.py` sends and moves them."""

import asyncio
from bisect import insort
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from bot.actions.perform import TrackerUpdate
from bot.cards.card import Card
from bot.ui.sent import SentMessage


@dataclass
class TrackerMessage:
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
    messages: list[TrackerMessage] = field(
        default_factory=list
    )  # oldest first; only the last is to stay
    saved_message_id: int | None = None  # the message that the database has
    newest_post_id: int = 0  # the id of the bot's latest public message in the channel
    cannot_remove_old: bool = False  # whether Discord forbade taking an old tracker off
    posting_lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    editing_lock: asyncio.Lock = field(default_factory=asyncio.Lock)

    @property
    def fight_goes_on(self) -> bool:
        return self.card is not None

    @property
    def card_to_send(self) -> Card | None:
        """Returns the tracker to send. It is the short one where old ones cannot be removed."""
        if self.card and self.cannot_remove_old:
            return replace(self.card, text=self.card.brief)
        return self.card

    @property
    def visible_card(self) -> Card | None:
        """Returns the tracker as the channel now sees it, if that is known."""
        card = self.messages[-1].card if self.messages else None
        return card.tracker if card else None

    @property
    def is_up_to_date(self) -> bool:
        """Returns whether the channel sees the latest tracker, in full or in its short form."""
        return self.visible_card in (self.card, self.card_to_send)

    @property
    def is_buried(self) -> bool:
        """Returns whether the tracker is not known to be the bot's last message in the channel."""
        return not self.visible_card or self.messages[-1].sent.message_id < self.newest_post_id

    def find_message(self, message: int) -> TrackerMessage | None:
        return next((s for s in self.messages if s.sent.message_id == message), None)

    def forget(self, tracker_message: TrackerMessage) -> None:
        self.messages = [other for other in self.messages if other is not tracker_message]

    def count_as_buried(self, tracker_message: TrackerMessage) -> None:
        """Counts the tracker as buried, since this message can no longer be brought up to date."""
        as_if_a_post_followed_it = tracker_message.sent.message_id + 1
        self.newest_post_id = max(self.newest_post_id, as_if_a_post_followed_it)

    def note_post(self, sent: SentMessage, card: Card) -> None:
        """Records a public message, so that `is_buried` can tell if the tracker is still last."""
        self.newest_post_id = max(self.newest_post_id, sent.message_id)
        if card.tracker:
            insort(
                self.messages,
                TrackerMessage(sent, card),
                key=lambda tracker_message: tracker_message.sent.message_id,
            )


class Trackers:
    def __init__(self) -> None:
        self._by_channel: dict[int, LiveTracker] = {}

    def get(self, channel: int) -> LiveTracker | None:
        return self._by_channel.get(channel)

    def in_channels(self, channels: Iterable[int]) -> dict[int, LiveTracker]:
        """Returns the trackers of those channels that have one, by channel."""
        return {
            channel: self._by_channel[channel]
            for channel in channels
            if channel in self._by_channel
        }

    def note(self, server: int, update: TrackerUpdate) -> None:
        """Records a tracker's new state. Call it as each transaction ends, so the latest wins."""
        channel, card, saved_id = update
        if channel not in self._by_channel:
            # After a restart, the database has the id of the tracker's message, but not its card.
            messages = (
                [TrackerMessage(SentMessage(channel, saved_id), card=None)] if saved_id else []
            )
            self._by_channel[channel] = LiveTracker(
                server, channel, messages=messages, saved_message_id=saved_id
            )
        self._by_channel[channel].card = replace(card, pings=()) if card else None

    def drop_if_over(self, live: LiveTracker) -> None:
        if not (live.card or live.messages) and self._by_channel.get(live.channel) is live:
            del self._by_channel[live.channel]
