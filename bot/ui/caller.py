"""Who an interaction is from, and where."""

import discord

from bot.actions.base.table import Caller
from bot.store.retention import DIRECT_MESSAGES
from bot.ui.client import Interaction

_INVITATION = "an invitation to this private thread"
_PERMISSIONS = {
    "view_channel": "View Channel",
    "send_messages": "Send Messages",
    "send_messages_in_threads": "Send Messages in Threads",
    "embed_links": "Embed Links",
    "attach_files": "Attach Files",
}
PERMISSIONS = discord.Permissions(**dict.fromkeys(_PERMISSIONS, True))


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
        pressed_message_id=message.id if message else None,
        user=user.id,
        name=user.display_name,
        manager=rights.manage_guild or rights.administrator,
        # `Member.roles` would drop those that are not cached yet, as after a reconnect.
        roles=frozenset(user._roles if isinstance(user, discord.Member) else ()),
        now=interaction.created_at,  # by Discord's clock, as the host's may be wrong
        missing_permissions=missing_permissions(interaction),
        can_post=can_post(interaction),
        host=interaction.client.host,
    )


def is_in_a_locked_thread(interaction: Interaction) -> bool:
    """Returns whether the caller is in a thread whose lock applies to them.

    A moderator can still use a locked thread, unless the thread is also archived.
    """
    thread = interaction.channel
    if not (isinstance(thread, discord.Thread) and thread.locked):
        return False
    return thread.archived or not interaction.permissions.manage_threads


def missing_permissions(interaction: Interaction) -> tuple[str, ...]:
    """Names the permissions that the bot lacks here. An invitation to a thread counts as one."""
    needed = dict(_PERMISSIONS)
    if isinstance(interaction.channel, discord.Thread):
        del needed["send_messages"]  # in a thread, Discord checks Send Messages in Threads instead
    granted = interaction.app_permissions
    missing = [name for flag, name in needed.items() if not getattr(granted, flag)]
    if granted.view_channel and _is_uninvited(interaction):
        missing.append(_INVITATION)
    return tuple(missing)


def can_post(interaction: Interaction) -> bool:
    """Returns whether the bot can post a card here by itself, and not only as an answer."""
    granted = interaction.app_permissions
    is_a_thread = isinstance(interaction.channel, discord.Thread)
    may_send = granted.send_messages_in_threads if is_a_thread else granted.send_messages
    is_allowed = may_send and granted.view_channel and granted.embed_links
    return is_allowed and not _is_uninvited(interaction)


def _is_uninvited(interaction: Interaction) -> bool:
    """Returns whether this is a private thread that the bot is not in."""
    channel, guild = interaction.channel, interaction.guild
    if not (isinstance(channel, discord.Thread) and channel.is_private()):
        return False
    # Permissions do not show an invitation, but Discord tells a bot only of threads that it is in.
    knows_the_thread = guild is not None and guild.get_thread(channel.id) is not None
    return not knows_the_thread or channel.id in interaction.client.denied_channels
