"""Keeping each fight's tracker message current."""

from contextlib import suppress
from functools import partial

import discord

from bot.actions import tracker
from bot.ui.caller import consult
from bot.ui.client import Interaction
from bot.ui.rendering import as_edit
from bot.ui.sending import message_in, post

# Deleted; no access; no permission; archived thread; too many edits to an old message.
_CANNOT_EDIT = {10008, 50001, 50013, 50083, 30046}


async def refresh(interaction: Interaction, channel: int) -> None:
    """The card is drawn inside the lock, so the last edit always shows the latest state."""
    async with interaction.client.editing(channel):
        card = await consult(interaction, partial(tracker.current, channel=channel))
        if card.replaces:
            try:
                await message_in(interaction, channel, card.replaces).edit(**as_edit(card))
                return
            except discord.HTTPException as error:
                if error.code not in _CANNOT_EDIT:
                    raise
        if card.is_tracker and (message := await post(interaction, card, channel)):
            await consult(interaction, partial(tracker.move, channel=channel, message=message))


async def adopt(interaction: Interaction, channel: int, message: int) -> None:
    """Makes this message the tracker. The old one is deleted, as it would only go stale."""
    async with interaction.client.editing(channel):
        old = await consult(interaction, partial(tracker.move, channel=channel, message=message))
    if old:
        with suppress(discord.NotFound, discord.Forbidden):
            await message_in(interaction, channel, old).delete()
