"""Who an interaction is from, and where."""

from collections.abc import Callable
from typing import TypeVar

import discord

from bot.actions.table import Caller, Table
from bot.store.retention import DIRECT_MESSAGES
from bot.store.store import Store
from bot.ui.client import Interaction

T = TypeVar("T")


def pressed_message(interaction: Interaction) -> discord.Message | None:
    return interaction.message if interaction.type is discord.InteractionType.component else None


def caller_of(interaction: Interaction) -> Caller:
    """Rights are read from the interaction itself, so they are as they are now."""
    user, channel = interaction.user, interaction.channel
    message = pressed_message(interaction)
    channel_id = interaction.channel_id or 0
    return Caller(
        interaction=interaction.id,
        server=interaction.guild_id or DIRECT_MESSAGES,
        seat=channel.parent_id if isinstance(channel, discord.Thread) else channel_id,
        channel=channel_id,
        message=message.id if message else None,
        user=user.id,
        name=user.display_name,
        manager=interaction.permissions.manage_guild or interaction.permissions.administrator,
        # `Member.roles` would drop those that are not cached yet, as after a reconnect.
        roles=frozenset(user._roles if isinstance(user, discord.Member) else ()),
        now=discord.utils.utcnow(),
    )


async def consult(interaction: Interaction, look: Callable[[Table], T]) -> T:
    """For what is no user's action, such as autocomplete: nothing is logged and no time passes."""
    client, caller = interaction.client, caller_of(interaction)
    return await client.database.transact(
        lambda connection: look(Table(Store(connection, caller.server), caller, client.roll))
    )
