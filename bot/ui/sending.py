"""Sending cards to Discord. This happens after the commit, so a failure undoes nothing."""

import logging
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import aiohttp
import discord

from bot.cards.card import Card
from bot.ui.rendering import as_new
from bot.ui.sent import SentMessage

log = logging.getLogger(__name__)

T = TypeVar("T")

_TRIES = 3
_ALREADY_ANSWERED = 40060
_INVALID_FORM_BODY = 50035
FAILURES = (discord.HTTPException, aiohttp.ClientError, OSError)
TO_POST = discord.Permissions(view_channel=True, embed_links=True)


@contextmanager
def tolerating_discord() -> Iterator[None]:
    try:
        yield
    except FAILURES as error:
        ours = isinstance(error, discord.HTTPException) and error.code == _INVALID_FORM_BODY
        log.log(
            logging.ERROR if ours else logging.WARNING, "Discord did not take a message: %s", error
        )


async def retrying(request: Callable[[], Awaitable[T]]) -> T:
    """Makes a request, retrying after a dropped connection or a Discord server error."""
    for _ in range(_TRIES - 1):
        try:
            return await request()
        except FAILURES as error:
            if isinstance(error, discord.HTTPException) and error.status < 500:
                raise
            log.warning("Trying Discord again after: %s", error)
    return await request()


async def first_response(
    interaction: discord.Interaction, request: Callable[[], Awaitable[T]]
) -> T | None:
    """Sends the initial response. Returns None if an earlier try had already got through."""
    try:
        return await retrying(request)
    except discord.HTTPException as error:
        if error.code != _ALREADY_ANSWERED:
            raise
        interaction.extras["answered"] = True
        return None


def is_answered(interaction: discord.Interaction) -> bool:
    return interaction.response.is_done() or "answered" in interaction.extras


def sent_by(
    interaction: discord.Interaction, message: int | None, card: Card
) -> SentMessage | None:
    if message is None:
        return None
    now = discord.utils.utcnow()
    return SentMessage(interaction.channel_id or 0, message, interaction.token, now, card.buttons)


def can_post(interaction: discord.Interaction) -> bool:
    granted, thread = interaction.app_permissions, isinstance(interaction.channel, discord.Thread)
    return granted >= TO_POST and (
        granted.send_messages_in_threads if thread else granted.send_messages
    )


async def post(
    interaction: discord.Interaction,
    card: Card,
    channel: int | None = None,
    *,
    unthreaded: bool = False,
) -> SentMessage | None:
    """Posts a card, through the interaction if possible, since that needs no permissions.

    A follow-up shows as a reply to the original message. To avoid that, `unthreaded` posts straight
    to the channel where the bot is allowed to.
    """
    here = channel in (None, interaction.channel_id)
    if here and unthreaded and not card.private and can_post(interaction):
        with tolerating_discord():
            return await _post_in_channel(interaction, card, interaction.channel_id or 0)
    if here or card.private:
        try:
            return await _post_in_reply(interaction, card)
        except FAILURES as error:  # the interaction may have expired, as after a reconnect
            if card.private or getattr(error, "code", 0) == _INVALID_FORM_BODY:
                raise
    return await _post_in_channel(interaction, card, channel or interaction.channel_id or 0)


async def _post_in_channel(
    interaction: discord.Interaction, card: Card, channel: int
) -> SentMessage:
    destination = interaction.client.get_partial_messageable(channel)
    message = await retrying(lambda: destination.send(**as_new(card)))
    return SentMessage(channel, message.id, buttons=card.buttons)


async def _post_in_reply(interaction: discord.Interaction, card: Card) -> SentMessage | None:
    sent: Any
    if is_answered(interaction):
        sent = await retrying(
            lambda: interaction.followup.send(**as_new(card), ephemeral=card.private, wait=True)
        )
        return sent_by(interaction, sent.id, card)
    sent = await first_response(
        interaction,
        lambda: interaction.response.send_message(**as_new(card), ephemeral=card.private),
    )
    return sent_by(interaction, sent and sent.message_id, card)
