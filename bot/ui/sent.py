"""Messages that the bot has sent, and how to edit or delete them later."""

from collections import OrderedDict
from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, TypeVar

import discord

from bot.cards.card import Button

_TOKEN_LASTS = timedelta(minutes=14)
_MAX_KEYS = 1_000
_CARDS_PER_KEY = 10


T = TypeVar("T")


@dataclass
class SentMessage:
    """A sent message. While its token lasts, it can be edited without access to the channel."""

    channel: int
    message_id: int
    token: str = ""
    token_issued_at: datetime | None = None
    buttons: Sequence[Button] = ()
    pings: Sequence[int] = ()
    private: bool = False
    waiting_embeds: Sequence[discord.Embed] = ()  # only of a card that waits for an answer

    @property
    def has_live_token(self) -> bool:
        """Returns whether its interaction's token, which lets the bot edit it, is still valid."""
        if not self.token_issued_at:
            return False
        return discord.utils.utcnow() - self.token_issued_at < _TOKEN_LASTS

    async def edit(self, client: discord.Client, **changes: Any) -> discord.Message:
        return await self._request(
            client,
            lambda webhook: webhook.edit_message(self.message_id, **changes),
            lambda message: message.edit(**changes),
        )

    async def delete(self, client: discord.Client) -> None:
        await self._request(
            client,
            lambda webhook: webhook.delete_message(self.message_id),
            lambda message: message.delete(),
        )

    async def _request(
        self,
        client: discord.Client,
        by_token: Callable[[discord.Webhook], Awaitable[T]],
        by_channel: Callable[[discord.PartialMessage], Awaitable[T]],
    ) -> T:
        """Acts on the message through its interaction's token, or failing that through its channel.

        `by_token` and `by_channel` make the same request, one for each of those routes.
        """
        if self.has_live_token:
            webhook = discord.Webhook.partial(client.application_id or 0, self.token, client=client)
            try:
                return await by_token(webhook)
            except discord.HTTPException as error:  # as when the token has expired after all
                if self.private or error.status >= 500:
                    raise
        channel = client.get_partial_messageable(self.channel)
        return await by_channel(channel.get_partial_message(self.message_id))


class RecentCards:
    """The latest public cards and panels, by key, for marking later. A restart forgets them."""

    def __init__(self) -> None:
        # By server and key. The oldest comes first, and is forgotten first.
        self._cards: OrderedDict[tuple[int, str], list[SentMessage]] = OrderedDict()

    def add(self, server: int, keys: Iterable[str], sent: SentMessage) -> None:
        """Remembers the message under each key, and forgets the oldest beyond the limits."""
        for key in keys:
            cards = self._cards.setdefault((server, key), [])
            cards.append(sent)
            del cards[:-_CARDS_PER_KEY]
        while len(self._cards) > _MAX_KEYS:
            self._cards.popitem(last=False)

    def get(self, server: int, key: str) -> list[SentMessage]:
        return self._cards.get((server, key), [])
