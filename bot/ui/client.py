"""What answering an interaction needs from the bot."""

import asyncio
from typing import TypeAlias
from weakref import WeakValueDictionary

import discord
from discord.ext import commands

from bot.actions.odds import ODDS_PER_MINUTE
from bot.rules.dice.notation import Roll
from bot.store.database import Database
from bot.ui.rate_limit import RateLimit
from bot.ui.workers import Workers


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
        self.workers = Workers()
        self._edits: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    def editing(self, message_or_channel: int) -> asyncio.Lock:
        """Held while a shared card is rewritten, so that an older edit cannot land last."""
        return self._edits.setdefault(message_or_channel, asyncio.Lock())


Interaction: TypeAlias = discord.Interaction[Client]
