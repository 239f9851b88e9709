"""Marking earlier cards: as undone, or by taking off buttons that no longer work."""

from collections.abc import Mapping
from typing import Any

from bot.cards.card import Button, Card, Mark
from bot.ui.client import Client, Interaction
from bot.ui.rendering import as_edit, as_edit_of_buttons, mentioning
from bot.ui.sending import ignoring_discord_failures
from bot.ui.sent import SentMessage


async def mark_cards(interaction: Interaction, marks: Mapping[str, Mark | Card]) -> None:
    """Edits recently sent cards. `marks` maps their key to a `Mark`, or to a card to become."""
    pressed_id = interaction.message.id if interaction.message else None
    for key, mark in marks.items():
        for sent in interaction.client.recent_cards.get(interaction.guild_id or 0, key):
            changes = _apply_mark(sent, key, mark)
            if sent.message_id != pressed_id:  # sending the answer updates that one
                with ignoring_discord_failures():
                    await _edit_or_delete(interaction.client, sent, changes)


async def _edit_or_delete(client: Client, sent: SentMessage, changes: dict[str, Any]) -> None:
    """Shows a mark by editing a public message. A marked private one is stale, so it is deleted."""
    if sent.private:
        if sent.has_live_token:  # without one, a private message is out of the bot's reach
            await sent.delete(client)
    elif changes:
        async with client.edit_lock(sent.message_id):
            await sent.edit(client, **changes)


def _apply_mark(sent: SentMessage, key: str, mark: Mark | Card) -> dict[str, Any]:
    """Updates `sent.buttons`, and returns the discord.py edit arguments that show the mark.

    A `Card` replaces the whole message. `key` says which buttons are `SPENT`.
    """
    if isinstance(mark, Card):
        sent.buttons = mark.buttons
        return as_edit(mark)
    if mark is Mark.SPENT:
        return _keep_buttons(sent, [button for button in sent.buttons if button.key != key])
    if mark is Mark.UNDONE:
        return _keep_buttons(sent, []) | mentioning(sent.pings, text_after="↩ **Undone**")
    return mentioning(sent.pings)  # REDONE: the original mentions, without "Undone"


def _keep_buttons(sent: SentMessage, kept: list[Button]) -> dict[str, Any]:
    """Cuts `sent.buttons` down to `kept`, and returns the discord.py edit arguments for that."""
    if len(kept) == len(sent.buttons):
        return {}
    sent.buttons = kept
    return as_edit_of_buttons(kept, sent.waiting_embeds)
