"""The bot's base class, which holds the state that answering an interaction needs."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeAlias
from weakref import WeakValueDictionary

import discord
from discord.ext import commands

from bot.actions.odds.odds import ODDS_PER_MINUTE
from bot.rules.dice.notation import Roll
from bot.store.database import Database
from bot.ui.lateness import Lateness
from bot.ui.sent import RecentCards
from bot.ui.trackers import Trackers
from bot.ui.workers import Workers

_REMEMBERED = 1_000  # interactions


class Client(commands.Bot):
    database: Database
    host = ""  # how to reach whoever runs the bot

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
        self.odds_cooldown = commands.CooldownMapping[Interaction].from_cooldown(
            ODDS_PER_MINUTE, 60, lambda interaction: interaction.user.id
        )
        self.trackers = Trackers()
        self.shut_out: set[int] = set()  # channels and threads that have refused a post
        self.lateness = Lateness()
        self.recent = RecentCards()
        self._delivered: dict[int, None] = {}  # recent interactions' ids, as a set in order of age
        self.under_way: set[asyncio.Future[None]] = set()
        self.stopping = False
        self.workers = Workers()
        self._edits: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    def is_new(self, interaction: "Interaction") -> bool:
        """Records the interaction. Returns False for a repeat, which a resumed gateway may send."""
        if interaction.id in self._delivered:
            return False
        self._delivered[interaction.id] = None
        if len(self._delivered) > _REMEMBERED:
            del self._delivered[next(iter(self._delivered))]
        return True

    @contextmanager
    def answering(self) -> Iterator[None]:
        """Marks an answer as under way, so that a shutdown waits for it."""
        finished = asyncio.get_running_loop().create_future()
        self.under_way.add(finished)
        try:
            yield
        finally:
            self.under_way.remove(finished)
            finished.set_result(None)

    def editing(self, message: int) -> asyncio.Lock:
        """Returns the lock for editing a message, which keeps an older edit from landing last."""
        return self._edits.setdefault(message, asyncio.Lock())

    async def on_thread_join(self, thread: discord.Thread) -> None:
        self.shut_out.discard(thread.id)


Interaction: TypeAlias = discord.Interaction[Client]
