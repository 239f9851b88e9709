"""Marking earlier cards: as undone, or by taking off buttons that no longer work."""

from collections.abc import Mapping
from typing import Any

from bot.cards.card import Card, Mark
from bot.ui.client import Client, Interaction
from bot.ui.rendering import as_edit, as_edit_of_buttons, mentioning
from bot.ui.sending import ignoring_discord_failures
from bot.ui.sent import SentMessage


async def mark_cards(interaction: Interaction, marks: Mapping[str, Mark | Card]) -> None:
    """Edits recently sent cards. `marks` maps their key to a `Mark`, or to a card to become."""
    pressed_message = interaction.message.id if interaction.message else None
    for key, mark in marks.items():
        for sent in interaction.client.recent_cards.get(interaction.guild_id or 0, key):
            changes = _apply_mark(sent, key, mark)
            if sent.message_id != pressed_message:  # sending the answer updates that one
                with ignoring_discord_failures():
                    await _edit_or_delete(interaction.client, sent, changes)


async def _edit_or_delete(client: Client, sent: SentMessage, changes: dict[str, Any]) -> None:
    """Edits a public message. A private one is no longer needed, so it is deleted."""
    if sent.private:
        if sent.has_live_token:  # Discord allows this only until the interaction's token expires
            await sent.delete(client)
    elif changes:
        async with client.edit_lock(sent.message_id):
            await sent.edit(client, **changes)


def _apply_mark(sent: SentMessage, key: str, mark: Mark | Card) -> dict[str, Any]:
    """Updates `sent.buttons`, and returns the discord.py edit arguments that show the mark.

    A `Card` replaces the message. `SPENT` removes the buttons whose key is `key`. `UNDONE` removes
    them all and adds the word "Undone", which `REDONE` takes off again.
    """
    old_buttons = sent.buttons
    if isinstance(mark, Card):
        sent.buttons = mark.buttons
        return as_edit(mark)
    if mark is Mark.REDONE:
        return mentioning(sent.pings)  # the original mentions alone, without "Undone"
    if mark is Mark.SPENT:
        sent.buttons = tuple(button for button in old_buttons if button.key != key)
    else:
        sent.buttons = ()
    lost_a_button = len(sent.buttons) < len(old_buttons)
    changes = as_edit_of_buttons(sent.buttons, sent.waiting_embeds) if lost_a_button else {}
    if mark is Mark.UNDONE:
        changes |= mentioning(sent.pings, after="↩ **Undone**")
    return changes
