"""The bot itself: `create_bot` is the seam that the CLI, the sandbox and the tests all use."""

import asyncio
import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import discord
from discord.ext import tasks

from bot.config import Config
from bot.rules.dice.notation import Roll
from bot.store import retention
from bot.store.database import Database
from bot.ui import answering
from bot.ui.client import Client, Interaction

log = logging.getLogger(__name__)

COGS = ("dice", "sheets", "combat", "fight", "lejendary", "extacy", "merits", "table")
PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    embed_links=True,
    attach_files=True,
)
_GRACE = 8  # seconds for what is under way to finish; Docker allows 10


def fair_roll(sides: int) -> int:
    """From 128 bits of the OS's randomness, so no face is favoured by even 1 part in 10**32."""
    return int.from_bytes(os.urandom(16)) % sides + 1


class Rollunder(Client):
    def __init__(self, config: Config, roll: Roll) -> None:
        super().__init__(roll)
        self.config = config
        self.tree.error(answering.on_command_error)

    async def open_database(self) -> None:
        if not hasattr(self, "database"):
            self.database = await Database.open(self.config.backups, discord.utils.utcnow())

    async def setup_hook(self) -> None:
        await self.open_database()
        for cog in COGS:
            await self.load_extension(f"cogs.{cog}")
        await self.tree.sync()
        log.info(
            "Invite link: %s",
            discord.utils.oauth_url(self.application_id or 0, permissions=PERMISSIONS),
        )

    async def finish_up(self) -> None:
        """Takes on nothing new, and answers what is under way."""
        self.upkeep.cancel()
        self.workers.stop()
        stopping, self.stopping = self.stopping, True
        if self.under_way and not stopping:
            await asyncio.wait(self.under_way, timeout=_GRACE)

    async def close(self) -> None:
        await self.finish_up()
        try:
            await super().close()
        finally:
            if hasattr(self, "database"):
                await self.database.close()

    async def on_interaction(self, interaction: Interaction) -> None:
        if interaction.type in (
            discord.InteractionType.component,
            discord.InteractionType.modal_submit,
        ):
            await answering.on_component(interaction)

    async def on_ready(self) -> None:
        log.info("Ready as %s, in %d servers", self.user, len(self.guilds))
        if not self.upkeep.is_running():
            self.upkeep.start()

    async def on_guild_join(self, guild: discord.Guild) -> None:
        await self.database.transact(
            partial(retention.note_presence, server=guild.id, left_at=None)
        )

    async def on_guild_remove(self, guild: discord.Guild) -> None:
        now = discord.utils.utcnow()
        await self.database.transact(partial(retention.note_presence, server=guild.id, left_at=now))

    @tasks.loop(hours=24)
    async def upkeep(self) -> None:
        """The day's backup, and then the sweep of all that has been kept long enough."""
        now = discord.utils.utcnow()
        with _logging_failure("Today's backup"):
            await asyncio.to_thread(self.config.backups.take_daily, now)
        with _logging_failure("Today's sweep of old data"):
            present = {guild.id for guild in self.guilds}
            await self.database.transact(partial(retention.sweep, present=present, now=now))
            await self.database.flush()


@contextmanager
def _logging_failure(what: str) -> Iterator[None]:
    """An exception would end the daily loop, and with it all backups."""
    try:
        yield
    except Exception:
        log.exception("%s failed", what)


def create_bot(config: Config, roll: Roll = fair_roll) -> Rollunder:
    return Rollunder(config, roll)
