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
    # Oldest first. Only the last is to stay.
    messages: list[TrackerMessage] = field(default_factory=list)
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
        """Returns the tracker's card. It is kept brief if old trackers cannot be removed."""
        if self.card and self.cannot_remove_old:  # they pile up in the channel
            return replace(self.card, text=self.card.short_text)
        return self.card

    @property
    def visible_card(self) -> Card | None:
        """Returns the tracker as the channel now sees it, if that is known."""
        carrier = self.messages[-1].card if self.messages else None
        return carrier.tracker if carrier else None

    @property
    def is_up_to_date(self) -> bool:
        """Returns whether the channel sees the latest tracker, whether in full or kept brief."""
        return self.visible_card in (self.card, self.card_to_send)

    @property
    def is_buried(self) -> bool:
        """Returns whether the bot has posted below the tracker, or knows of no visible tracker."""
        if not self.visible_card:
            return True
        return self.messages[-1].sent.message_id < self.newest_post_id  # ids grow with time

    def find_message(self, message_id: int) -> TrackerMessage | None:
        return next((each for each in self.messages if each.sent.message_id == message_id), None)

    def forget(self, message: TrackerMessage) -> None:
        self.messages = [other for other in self.messages if other is not message]

    def count_as_buried(self, message: TrackerMessage) -> None:
        """Pretends that a later post follows the message, so that the tracker is posted anew."""
        later_id = message.sent.message_id + 1  # ids grow with time
        self.newest_post_id = max(self.newest_post_id, later_id)

    def note_post(self, sent: SentMessage, card: Card) -> None:
        """Records that the bot has posted `card` in the channel, as the public message `sent`."""
        self.newest_post_id = max(self.newest_post_id, sent.message_id)
        if card.tracker:
            # Posts may finish out of order, and `messages` must stay oldest first.
            insort(self.messages, TrackerMessage(sent, card), key=lambda each: each.sent.message_id)


class Trackers:
    def __init__(self) -> None:
        self._by_channel: dict[int, LiveTracker] = {}

    def get(self, channel: int) -> LiveTracker | None:
        return self._by_channel.get(channel)

    def in_channels(self, channels: Iterable[int]) -> dict[int, LiveTracker]:
        """Returns the trackers of those channels that have one, by channel."""
        return {channel: live for channel in channels if (live := self.get(channel))}

    def note(self, server: int, update: TrackerUpdate) -> None:
        """Records what a channel's tracker should show. An update with no card ends the fight."""
        channel, card, saved_id = update
        if channel not in self._by_channel:
            live = LiveTracker(server, channel, saved_message_id=saved_id)
            if saved_id:  # a fight from before a restart: its message is known, but not its card
                live.messages = [TrackerMessage(SentMessage(channel, saved_id), card=None)]
            self._by_channel[channel] = live
        # Pings are sent only once, so they are not kept with the card.
        self._by_channel[channel].card = replace(card, pings=()) if card else None

    def drop_if_over(self, live: LiveTracker) -> None:
        """Forgets the tracker once its fight has ended and no message shows it."""
        if live.fight_goes_on or live.messages:
            return
        if self.get(live.channel) is live:  # a new fight's tracker may have taken its place
            del self._by_channel[live.channel]
