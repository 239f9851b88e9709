"""Putting cards into Discord. This comes after the commit, so the change stands if it fails."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import aiohttp
import discord

from bot.cards.card import Card, Form
from bot.cards.text import refusal
from bot.ui.caller import pressed_message
from bot.ui.client import Interaction
from bot.ui.rendering import as_edit, as_modal, as_new

log = logging.getLogger(__name__)

_INVALID_FORM_BODY = 50035


@contextmanager
def tolerating_discord() -> Iterator[None]:
    try:
        yield
    except (discord.HTTPException, aiohttp.ClientError, OSError) as error:
        ours = isinstance(error, discord.HTTPException) and error.code == _INVALID_FORM_BODY
        log.log(
            logging.ERROR if ours else logging.WARNING, "Discord did not take a message: %s", error
        )


async def defer(interaction: Interaction) -> None:
    """Privately, since it is not yet known whether the answer is a refusal."""
    await interaction.response.defer(ephemeral=True, thinking=not pressed_message(interaction))


async def respond(
    interaction: Interaction, answer: Card | Form, spent_button: bool = False
) -> int | None:
    """Sends the first answer, and returns its message's id if it is a new one."""
    if isinstance(answer, Form):
        if not interaction.response.is_done():
            await interaction.response.send_modal(as_modal(answer))
            return None
        answer = refusal("I was too slow to open the form. Please try again.")
    if pressed := pressed_message(interaction):
        return await _answer_press(interaction, pressed, answer, spent_button)
    if not interaction.response.is_done():
        return await post(interaction, answer)
    if answer.private:
        await interaction.edit_original_response(**as_edit(answer))
        return None
    # A follow-up can be public only once the private "thinking" message has been completed.
    await interaction.edit_original_response(content="Done.")
    message = await post(interaction, answer)
    await interaction.delete_original_response()
    return message


async def _answer_press(
    interaction: Interaction, pressed: discord.Message, card: Card, spent: bool
) -> int | None:
    takes_its_place = card.replaces == pressed.id or (spent and card.private)
    if takes_its_place and card.private == pressed.flags.ephemeral:
        lock = interaction.client.editing(pressed.id)
        if lock.locked() and not interaction.response.is_done():
            await defer(interaction)
        async with lock:
            await _rewrite(interaction, **as_edit(card))
        return None
    if spent:
        with tolerating_discord():
            await _rewrite(interaction, view=None)
    return await post(interaction, card)


async def _rewrite(interaction: Interaction, **message: Any) -> None:
    """Edits the message whose button was pressed."""
    if interaction.response.is_done():
        await interaction.edit_original_response(**message)
    else:
        await interaction.response.edit_message(**message)


async def post(interaction: Interaction, card: Card, channel: int | None = None) -> int | None:
    """Through the interaction if it can be, since that needs no permissions."""
    if channel in (None, interaction.channel_id):
        try:
            return await _post_in_reply(interaction, card)
        except discord.NotFound:  # it has expired, as one replayed after a reconnect may have
            if card.private:
                raise
    destination = interaction.client.get_partial_messageable(channel or interaction.channel_id or 0)
    return (await destination.send(**as_new(card))).id


async def _post_in_reply(interaction: Interaction, card: Card) -> int | None:
    if interaction.response.is_done():
        sent = await interaction.followup.send(**as_new(card), ephemeral=card.private, wait=True)
        return int(sent.id)
    return (
        await interaction.response.send_message(**as_new(card), ephemeral=card.private)
    ).message_id


def message_in(interaction: Interaction, channel: int, message: int) -> discord.PartialMessage:
    return interaction.client.get_partial_messageable(channel).get_partial_message(message)


async def notify(interaction: Interaction, channel: int, card: Card) -> None:
    if card.replaces:
        async with interaction.client.editing(card.replaces):
            await message_in(interaction, channel, card.replaces).edit(**as_edit(card))
    else:
        await post(interaction, card, channel)
