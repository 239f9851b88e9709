"""Keeping each fight's one tracker at the foot of its channel."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field, replace

import discord

from bot.actions.perform import TrackerUpdate
from bot.cards.card import Card
from bot.cards.fights import over_card
from bot.ui.rendering import as_edit
from bot.ui.sending import post, tolerating_discord
from bot.ui.sent import SentMessage

_UNKNOWN_MESSAGE = 10008


@dataclass
class PostedTracker:
    server: int
    channel: int
    card: Card | None  # None once the fight is over
    sent: SentMessage | None
    pings: Sequence[int] = ()
    outdated: bool = False
    buried: bool = False  # whether a later message is below it
    stuck: bool = False  # whether deleting the previous tracker failed
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)


class Trackers:
    """Keeps the posted trackers up to date. Of several waiting changes, only the latest is sent."""

    def __init__(self, save_message: Callable[[int, int, int | None], Awaitable[None]]) -> None:
        """`save_message` is given a server, a channel and the id of its tracker's message."""
        self._save_message = save_message
        self._cards: dict[int, PostedTracker] = {}

    def get(self, channel: int | None) -> PostedTracker | None:
        return self._cards.get(channel or 0)

    def note(self, server: int, change: TrackerUpdate) -> None:
        """Records a tracker's new state. Call it as each transaction ends, so the latest wins."""
        channel, card, message = change
        sent = SentMessage(channel, message) if message else None
        posted = self._cards.setdefault(channel, PostedTracker(server, channel, card, sent))
        posted.card, posted.outdated = card and replace(card, pings=()), True
        posted.pings = (card.pings or posted.pings) if card else ()

    def take(self, message: discord.Message) -> bool:
        """Releases the tracker's message for reuse as an answer. Returns whether it could."""
        posted = self.get(message.channel.id)
        if (
            not (posted and posted.sent and posted.sent.message == message.id)
            or posted.lock.locked()
        ):
            return False
        posted.sent, posted.buried = None, True
        return True

    async def refresh(
        self,
        interaction: discord.Interaction,
        channel: int,
        *,
        buried: bool,
        as_answer: bool = False,
    ) -> None:
        if not (posted := self.get(channel)):
            return
        posted.buried |= buried
        async with posted.lock:
            if not (posted.outdated or posted.buried or as_answer):
                return
            card, old, moves = (
                posted.card,
                posted.sent,
                posted.buried or as_answer or bool(posted.pings),
            )
            posted.outdated = posted.buried = False
            if card and old and not moves and await _edited(interaction, old, card):
                return
            if card:
                shown = replace(card, text=card.brief) if posted.stuck and not as_answer else card
                shown, posted.pings = shown.pinging(posted.pings), ()
                posted.sent = await post(interaction, shown, channel, unthreaded=not as_answer)
            else:
                posted.sent = None
            if old:
                posted.stuck = not await _deleted(interaction, old)
            if posted.card is None:
                self._cards.pop(channel, None)
            await self._save_message(
                posted.server, channel, posted.sent.message if posted.sent else None
            )


async def _edited(interaction: discord.Interaction, sent: SentMessage, card: Card) -> bool:
    with tolerating_discord():
        await sent.edit(interaction.client, **as_edit(card))
        return True
    return False


async def _deleted(interaction: discord.Interaction, sent: SentMessage) -> bool:
    try:
        await sent.delete(interaction.client)
    except discord.HTTPException as error:
        if error.code != _UNKNOWN_MESSAGE:
            await _edited(interaction, sent, over_card())
            return False
    return True
