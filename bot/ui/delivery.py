"""Sending a reply: the answer, further cards, marks on earlier cards, and trackers."""

import logging
from collections.abc import Mapping
from typing import Any

import discord

from bot.actions.perform import Reply
from bot.cards.card import Card, Form, Mark
from bot.cards.text import receipt, refusal
from bot.ui.client import Interaction
from bot.ui.rendering import as_edit, as_modal, buttons_on, view_of
from bot.ui.sending import (
    FAILURES,
    can_post,
    first_response,
    is_answered,
    post,
    retrying,
    sent_by,
    tolerating_discord,
)
from bot.ui.sent import SentMessage

log = logging.getLogger(__name__)


async def defer(interaction: Interaction) -> None:
    """Defers the interaction privately, since the answer may turn out to be a refusal."""
    thinking = interaction.message is None
    await first_response(
        interaction, lambda: interaction.response.defer(ephemeral=True, thinking=thinking)
    )


async def deliver(interaction: Interaction, reply: Reply) -> None:
    """Sends every part of a reply, even if Discord refuses an earlier part."""
    here, answer, posted_in = interaction.channel_id or 0, reply.answer, set()
    trackers = interaction.client.trackers
    if isinstance(answer, Card | Form):
        with tolerating_discord():
            if await _answer_or_say_saved(interaction, answer, reply):
                posted_in.add(here)
    else:
        with tolerating_discord():
            await _make_way(interaction, reply)
            await trackers.refresh(interaction, here, buried=False, as_answer=True)
    for channel, card in reply.notices:
        with tolerating_discord():
            if await _notify(interaction, channel, card, reply):
                posted_in.add(channel)
    if reply.marks:
        await _mark(interaction, reply.marks)
    for channel in {*posted_in, *(update.channel for update in reply.tracker_updates)}:
        if trackers.get(channel):
            with tolerating_discord():
                await trackers.refresh(interaction, channel, buried=channel in posted_in)


async def _answer_or_say_saved(interaction: Interaction, answer: Card | Form, reply: Reply) -> bool:
    """Sends the answer, and returns whether something public was posted.

    If the answer to a saved change is lost, it says so, or the user would repeat the command.
    """
    try:
        return await _answer(interaction, answer, reply)
    except FAILURES as error:
        if not reply.saved:
            raise
        log.warning("Discord did not take an answer: %s", error)
    name = interaction.user.display_name
    told = receipt(f"{name}, that was saved, but my answer was lost. `/log` shows it.")
    await post(interaction, told.pinging([interaction.user.id]), unthreaded=True)
    return True


async def _answer(interaction: Interaction, answer: Card | Form, reply: Reply) -> bool:
    if isinstance(answer, Form):
        if not is_answered(interaction):
            await first_response(
                interaction, lambda: interaction.response.send_modal(as_modal(answer))
            )
            return False
        return await _answer(
            interaction, refusal("I was too slow to open the form. Try again."), reply
        )
    if pressed := interaction.message:
        return await _answer_press(interaction, pressed, answer, reply)
    if is_answered(interaction) and answer.private:
        await retrying(lambda: interaction.edit_original_response(**as_edit(answer)))
    elif is_answered(interaction):
        await _make_way(interaction, reply)
        _remember(interaction, await post(interaction, answer, unthreaded=True), reply)
    else:
        _remember(interaction, await post(interaction, answer), reply, answer.private)
    return not answer.private


async def _make_way(interaction: Interaction, reply: Reply) -> None:
    """Updates the pressed card, or clears "thinking", before a separate public answer is posted."""
    if pressed := interaction.message:
        await _spend(interaction, pressed, reply)
    elif is_answered(interaction):
        with tolerating_discord():
            if can_post(interaction) and reply.answer:
                await interaction.delete_original_response()
            else:  # a public follow-up needs a finished original response to follow
                await interaction.edit_original_response(content="Done.")


async def _answer_press(
    interaction: Interaction, pressed: discord.Message, card: Card, reply: Reply
) -> bool:
    client, on_private = interaction.client, pressed.flags.ephemeral
    spent = any(reply.marks.get(button.key) is Mark.SPENT for button in buttons_on(pressed))
    if card.private == on_private and (card.replaces == pressed.id or (spent and on_private)):
        lock = client.editing(pressed.id)
        if lock.locked() and not is_answered(interaction):
            await defer(interaction)
        async with lock:
            await _rewrite(interaction, **as_edit(card))
        return False
    # Turn the tracker into the answer. A reply to it would soon show "Original message was
    # deleted".
    if reply.saved and not (card.private or card.pings) and client.trackers.take(pressed):
        try:
            await _rewrite(interaction, content=None, **as_edit(card))
        except FAILURES:
            await SentMessage(pressed.channel.id, pressed.id).edit(
                client, content=None, **as_edit(card)
            )
        _remember(interaction, sent_by(interaction, pressed.id, card), reply)
        return True
    await _spend(interaction, pressed, reply)
    sent = await post(interaction, card, unthreaded=on_private and is_answered(interaction))
    _remember(interaction, sent, reply, card.private)
    return not card.private


async def _spend(interaction: Interaction, pressed: discord.Message, reply: Reply) -> None:
    """Redraws the pressed card, or removes its used-up buttons."""
    buttons = buttons_on(pressed)
    left = tuple(button for button in buttons if reply.marks.get(button.key) is not Mark.SPENT)
    with tolerating_discord():
        if reply.redrawn and pressed.flags.ephemeral:
            await _rewrite(interaction, **as_edit(reply.redrawn))
        elif len(left) < len(buttons):
            await _rewrite(interaction, view=view_of((), left))


async def _rewrite(interaction: Interaction, **message: Any) -> None:
    """Edits the message whose button was pressed."""
    if is_answered(interaction):
        await retrying(lambda: interaction.edit_original_response(**message))
    else:
        await first_response(interaction, lambda: interaction.response.edit_message(**message))


async def _notify(interaction: Interaction, channel: int, card: Card, reply: Reply) -> bool:
    if card.replaces:
        async with interaction.client.editing(card.replaces):
            await SentMessage(channel, card.replaces).edit(interaction.client, **as_edit(card))
        return False
    sent = await post(interaction, card, channel, unthreaded=True)
    _remember(interaction, sent, reply, card.private)
    return not card.private


def _remember(
    interaction: Interaction, sent: SentMessage | None, reply: Reply, private: bool = False
) -> None:
    if sent and reply.key and not private:
        keys = {reply.key, *(button.key for button in sent.buttons)}
        interaction.client.recent.add(interaction.guild_id or 0, keys, sent)


async def _mark(interaction: Interaction, marks: Mapping[str, Mark | Card]) -> None:
    client, pressed = interaction.client, interaction.message
    for key, mark in marks.items():
        for sent in client.recent.get(interaction.guild_id or 0, key):
            changes = _changes(sent, key, mark)
            if changes and not (pressed and pressed.id == sent.message):
                with tolerating_discord():
                    async with client.editing(sent.message):
                        await sent.edit(client, **changes)


def _changes(sent: SentMessage, key: str, mark: Mark | Card) -> dict[str, Any]:
    had = sent.buttons
    if isinstance(mark, Card):
        sent.buttons = mark.buttons
        return as_edit(mark)
    if mark is Mark.REDONE:
        return {"content": None}
    sent.buttons = tuple(button for button in had if mark is Mark.SPENT and button.key != key)
    if mark is Mark.UNDONE:
        return {"content": "↩ **Undone**", "view": None}
    return {"view": view_of((), sent.buttons)} if len(sent.buttons) < len(had) else {}
