"""Who an interaction is from, and where."""

import discord

from bot.actions.base.table import Caller
from bot.store.retention import DIRECT_MESSAGES
from bot.ui.client import Interaction

_INVITATION = "an invitation to this private thread"
_NEEDED = {"view_channel": "View Channel", "embed_links": "Embed Links"}
_IN_CHANNELS = _NEEDED | {"send_messages": "Send Messages"}
_IN_THREADS = _NEEDED | {"send_messages_in_threads": "Send Messages in Threads"}


def caller_of(interaction: Interaction) -> Caller:
    """Builds the `Caller`. Rights come from the interaction itself, so they are never stale."""
    user, channel, message = interaction.user, interaction.channel, interaction.message
    channel_id = seat = room = interaction.channel_id or 0
    rights = interaction.permissions
    if isinstance(channel, discord.Thread):
        seat = channel.parent_id
        room = channel_id if channel.is_private() else seat
    return Caller(
        interaction=interaction.id,
        server=interaction.guild_id or DIRECT_MESSAGES,
        seat=seat,
        room=room,
        channel=channel_id,
        message=message.id if message else None,
        user=user.id,
        name=user.display_name,
        manager=rights.manage_guild or rights.administrator,
        # `Member.roles` would drop those that are not cached yet, as after a reconnect.
        roles=frozenset(user._roles if isinstance(user, discord.Member) else ()),
        now=interaction.created_at,  # by Discord's clock, as the host's may be wrong
        lacking=lacking(interaction),
        host=interaction.client.host,
    )


def is_in_a_locked_thread(interaction: Interaction) -> bool:
    return isinstance(interaction.channel, discord.Thread) and interaction.channel.locked


def lacking(interaction: Interaction) -> tuple[str, ...]:
    """Returns the names of the permissions, or the invitation, that the bot needs to post here."""
    channel, granted = interaction.channel, interaction.app_permissions
    needed = _IN_THREADS if isinstance(channel, discord.Thread) else _IN_CHANNELS
    missing = tuple([name for flag, name in needed.items() if not getattr(granted, flag)])
    if missing or not (isinstance(channel, discord.Thread) and channel.is_private()):
        return missing
    # Permissions do not show an invitation, but Discord tells a bot only of threads that it is in.
    guild = interaction.guild
    knows_the_thread = guild is not None and guild.get_thread(channel.id) is not None
    if knows_the_thread and channel.id not in interaction.client.shut_out:
        return ()
    return (_INVITATION,)
