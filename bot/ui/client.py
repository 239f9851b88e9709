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

_MAX_SEEN_IDS = 1_000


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
        self.denied_channels: set[int] = set()  # channels and threads that have refused a post
        self.lateness = Lateness()
        self.recent_cards = RecentCards()
        self._seen_ids: dict[int, None] = {}  # of recent interactions; a set, in order of age
        self.answers_under_way: set[asyncio.Future[None]] = set()
        self.stopping = False
        self.workers = Workers()
        self._edit_locks: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    def is_first_arrival(self, interaction: "Interaction") -> bool:
        """Records the interaction. Returns False for a repeat, which a resumed gateway may send."""
        if interaction.id in self._seen_ids:
            return False
        self._seen_ids[interaction.id] = None
        if len(self._seen_ids) > _MAX_SEEN_IDS:
            del self._seen_ids[next(iter(self._seen_ids))]
        return True

    @contextmanager
    def delaying_shutdown(self) -> Iterator[None]:
        """Marks an answer as under way, so that a shutdown waits for it."""
        finished = asyncio.get_running_loop().create_future()
        self.answers_under_way.add(finished)
        try:
            yield
        finally:
            self.answers_under_way.remove(finished)
            finished.set_result(None)

    def edit_lock(self, message_id: int) -> asyncio.Lock:
        """Returns the lock for editing a message, which keeps an older edit from landing last."""
        return self._edit_locks.setdefault(message_id, asyncio.Lock())

    async def on_thread_join(self, thread: discord.Thread) -> None:
        self.denied_channels.discard(thread.id)  # the bot is in the thread, so it may post there


Interaction: TypeAlias = discord.Interaction[Client]
