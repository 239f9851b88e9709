"""Keeping each fight's one live card at the foot of its channel."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field, replace

import discord

from bot.actions.perform import Live
from bot.cards.card import Card
from bot.cards.fights import over_card
from bot.ui.rendering import as_edit
from bot.ui.sending import post, tolerating_discord
from bot.ui.sent import Sent

_UNKNOWN_MESSAGE = 10008


@dataclass
class LiveCard:
    server: int
    channel: int
    card: Card | None  # None once the fight is over
    sent: Sent | None
    pings: Sequence[int] = ()
    outdated: bool = False
    buried: bool = False  # under a later message
    stuck: bool = False  # the one before could not be deleted
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)


class LiveCards:
    """Changes that come while one is being sent are merged, so that only the latest goes."""

    def __init__(self, save_message: Callable[[int, int, int | None], Awaitable[None]]) -> None:
        """`save_message` is given a server, a channel and the id of its live card's message."""
        self._save_message = save_message
        self._cards: dict[int, LiveCard] = {}

    def get(self, channel: int | None) -> LiveCard | None:
        return self._cards.get(channel or 0)

    def note(self, server: int, change: Live) -> None:
        """Called as each transaction ends, so that the latest state wins."""
        channel, card, message = change
        sent = Sent(channel, message) if message else None
        live = self._cards.setdefault(channel, LiveCard(server, channel, card, sent))
        live.card, live.outdated = card and replace(card, pings=()), True
        live.pings = (card.pings or live.pings) if card else ()

    def take(self, message: discord.Message) -> bool:
        """Gives up the live card's message, once, to be turned into an answer."""
        live = self.get(message.channel.id)
        if not (live and live.sent and live.sent.message == message.id) or live.lock.locked():
            return False
        live.sent, live.buried = None, True
        return True

    async def refresh(
        self,
        interaction: discord.Interaction,
        channel: int,
        *,
        buried: bool,
        as_answer: bool = False,
    ) -> None:
        if not (live := self.get(channel)):
            return
        live.buried |= buried
        async with live.lock:
            if not (live.outdated or live.buried or as_answer):
                return
            card, old, moves = live.card, live.sent, live.buried or as_answer or bool(live.pings)
            live.outdated = live.buried = False
            if card and old and not moves and await _edited(interaction, old, card):
                return
            if card:
                shown = replace(card, text=card.brief) if live.stuck and not as_answer else card
                shown, live.pings = shown.pinging(live.pings), ()
                live.sent = await post(interaction, shown, channel, unthreaded=not as_answer)
            else:
                live.sent = None
            if old:
                live.stuck = not await _deleted(interaction, old)
            if live.card is None:
                self._cards.pop(channel, None)
            await self._save_message(live.server, channel, live.sent.message if live.sent else None)


async def _edited(interaction: discord.Interaction, sent: Sent, card: Card) -> bool:
    with tolerating_discord():
        await sent.edit(interaction.client, **as_edit(card))
        return True
    return False


async def _deleted(interaction: discord.Interaction, sent: Sent) -> bool:
    try:
        await sent.delete(interaction.client)
    except discord.HTTPException as error:
        if error.code != _UNKNOWN_MESSAGE:
            await _edited(interaction, sent, over_card())
            return False
    return True
