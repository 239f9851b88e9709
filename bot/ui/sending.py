"""Sending cards to Discord. This happens after the commit, so a failure undoes nothing."""

import logging
import secrets
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

import aiohttp
import discord

from bot.cards.card import Card
from bot.cards.fights import without_tracker
from bot.cards.text import italic_note
from bot.ui.caller import can_post
from bot.ui.client import Interaction
from bot.ui.rendering import as_edit, as_new
from bot.ui.sent import SentMessage

log = logging.getLogger(__name__)

T = TypeVar("T")

_TRIES = 3
_ALREADY_ANSWERED = 40060
_MISSING_ACCESS = 50001
_INVALID_FORM_BODY = 50035
DISCORD_FAILURES = (discord.HTTPException, aiohttp.ClientError, OSError)


@contextmanager
def ignoring_discord_failures() -> Iterator[None]:
    """Logs and swallows a failed request to Discord."""
    try:
        yield
    except DISCORD_FAILURES as error:
        is_our_bug = isinstance(error, discord.HTTPException) and error.code == _INVALID_FORM_BODY
        log.log(
            logging.ERROR if is_our_bug else logging.WARNING,
            "Discord did not take a message: %s",
            error,
        )


async def retrying(request: Callable[[], Awaitable[T]]) -> T:
    """Makes a request, retrying after a dropped connection or a Discord server error."""
    for _ in range(_TRIES - 1):
        try:
            return await request()
        except DISCORD_FAILURES as error:
            if isinstance(error, discord.HTTPException) and error.status < 500:
                raise
            log.warning("Trying Discord again after: %s", error)
    return await request()


async def first_response(interaction: Interaction, request: Callable[[], Awaitable[T]]) -> T | None:
    """Sends the initial response. Returns None if an earlier try had already got through."""
    try:
        return await retrying(request)
    except discord.HTTPException as error:
        if error.code != _ALREADY_ANSWERED:
            raise
        interaction.extras["answered"] = True  # for `is_answered`, as discord.py does not know
        return None


def is_answered(interaction: Interaction) -> bool:
    """Returns whether Discord has taken a first response, which may be only a deferral."""
    return interaction.response.is_done() or "answered" in interaction.extras


async def defer(interaction: Interaction) -> None:
    """Defers the interaction privately, since the answer may turn out to be a refusal."""
    if is_answered(interaction):
        return
    thinking = interaction.message is None  # only a command shows "thinking…", not a press
    await first_response(
        interaction, lambda: interaction.response.defer(ephemeral=True, thinking=thinking)
    )


async def _dropping_a_bad_portrait(card: Card, send: Callable[[Card], Awaitable[T]]) -> T:
    """Sends a card, and sends it again without its portrait if Discord rejects the link."""
    try:
        return await send(card)
    except discord.HTTPException as error:
        if error.code != _INVALID_FORM_BODY or not card.portrait:
            raise
    note = italic_note("Discord would not take the portrait's link.")
    return await send(replace(card, portrait=None).with_lines(note))


async def rewrite(interaction: Interaction, card: Card) -> None:
    """Turns the pressed message, or the deferred answer, into the card."""

    async def send(card: Card) -> None:
        await edit_answer(interaction, partial(as_edit, card))

    await _dropping_a_bad_portrait(card, send)


async def edit_answer(interaction: Interaction, changes: Callable[[], dict[str, Any]]) -> None:
    """Edits the pressed message, or else the interaction's first response.

    `changes` returns the edit's arguments. It is called for each try, since a file can be sent only
    once.
    """
    if interaction.message and not is_answered(interaction):
        await first_response(interaction, lambda: interaction.response.edit_message(**changes()))
    else:
        await retrying(lambda: interaction.edit_original_response(**changes()))


async def post(
    interaction: Interaction, card: Card, channel: int | None = None, *, avoid_a_reply: bool = False
) -> SentMessage:
    """Posts a card in `channel`, which is the interaction's own by default.

    There it goes as a reply to the interaction, which needs no permissions. `avoid_a_reply` asks
    for an ordinary message instead, if the bot may post one. A private card is always a reply.
    """
    here = interaction.channel_id or 0
    if not card.private:
        if channel is not None and channel != here:
            return await post_in_channel(interaction, card, channel)
        if avoid_a_reply and can_post(interaction):
            with ignoring_discord_failures():  # after a failure, fall back on a reply
                return await post_in_channel(interaction, card, here)
    return await _dropping_a_bad_portrait(card, partial(_post_in_reply, interaction))


async def post_in_channel(interaction: Interaction, card: Card, channel: int) -> SentMessage:
    """Posts a card as an ordinary message. If access is denied, it notes that and raises."""
    destination = interaction.client.get_partial_messageable(channel)

    async def send(card: Card) -> discord.Message:
        # Each retry has the same nonce, so Discord posts the message only once.
        nonce = secrets.randbits(64)
        return await retrying(lambda: destination.send(**as_new(card), nonce=nonce))

    try:
        message = await _dropping_a_bad_portrait(card, send)
    except discord.Forbidden as error:
        if error.code == _MISSING_ACCESS:
            interaction.client.denied_channels.add(channel)
        raise
    return SentMessage(channel, message.id, buttons=card.buttons, pings=card.pings)


async def _post_in_reply(interaction: Interaction, card: Card) -> SentMessage:
    """Posts a card as the interaction's first response or, after that, as a follow-up."""
    if is_answered(interaction):
        message_id = (await _follow_up(interaction, card)).id
    else:
        response = await first_response(
            interaction,
            lambda: interaction.response.send_message(**as_new(card), ephemeral=card.private),
        )
        if response and response.message_id:
            message_id = response.message_id
        else:  # the card was posted, but its id did not come back, so ask for it
            message_id = (await retrying(interaction.original_response)).id
    channel = interaction.channel_id or 0
    now = discord.utils.utcnow()
    return SentMessage(
        channel, message_id, interaction.token, now, card.buttons, card.pings, card.private
    )


async def _follow_up(interaction: Interaction, card: Card) -> discord.WebhookMessage:
    """Posts a card as a follow-up to the interaction.

    A retry can post the card twice. To avoid two trackers, any tracker is edited in afterwards.
    """
    bare = without_tracker(card)
    message = await retrying(
        lambda: interaction.followup.send(**as_new(bare), ephemeral=card.private, wait=True)
    )
    if card.tracker:
        await retrying(lambda: message.edit(**as_edit(card)))
    return message
