"""What answering an interaction needs from the bot."""

import asyncio
from collections import deque
from collections.abc import Callable
from datetime import datetime, timedelta
from typing import TypeAlias, TypeVar
from weakref import WeakValueDictionary

import discord
from discord.ext import commands

from bot.actions.table import Caller, Table
from bot.actions.worker import ODDS_PER_MINUTE
from bot.rules.dice.notation import Roll
from bot.store.database import Database
from bot.store.retention import DIRECT_MESSAGES
from bot.store.store import Store

T = TypeVar("T")


class RateLimit:
    """So many for each user in any one minute."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._recent: deque[tuple[datetime, int]] = deque()

    def allows(self, user: int, now: datetime) -> bool:
        while self._recent and now - self._recent[0][0] >= timedelta(minutes=1):
            self._recent.popleft()
        if sum(asker == user for _, asker in self._recent) >= self._most:
            return False
        self._recent.append((now, user))
        return True


class Client(commands.Bot):
    database: Database

    def __init__(self, roll: Roll) -> None:
        super().__init__(
            command_prefix=commands.when_mentioned,
            help_command=None,
            intents=discord.Intents(guilds=True),
            max_messages=None,
            allowed_mentions=discord.AllowedMentions.none(),
            allowed_contexts=discord.app_commands.AppCommandContext(guild=True),
            allowed_installs=discord.app_commands.AppInstallationType(guild=True),
        )
        self.roll = roll
        self.odds_limit = RateLimit(ODDS_PER_MINUTE)
        self.under_way: set[asyncio.Future[None]] = set()
        self.stopping = False
        self._edits: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    def editing(self, message_or_channel: int) -> asyncio.Lock:
        """Held while a shared card is rewritten, so that an older edit cannot land last."""
        return self._edits.setdefault(message_or_channel, asyncio.Lock())


Interaction: TypeAlias = discord.Interaction[Client]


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
        roles=frozenset(role.id for role in user.roles)
        if isinstance(user, discord.Member)
        else frozenset(),
        now=discord.utils.utcnow(),
    )


async def consult(interaction: Interaction, look: Callable[[Table], T]) -> T:
    """For what is no user's action, such as autocomplete: nothing is logged and no time passes."""
    client, caller = interaction.client, caller_of(interaction)
    return await client.database.transact(
        lambda connection: look(Table(Store(connection, caller.server), caller, client.roll))
    )
