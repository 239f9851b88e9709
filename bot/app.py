"""The bot itself. The CLI, the sandbox and the tests all build it with `create_bot`."""

import asyncio
import logging
import os

import discord

from bot.config import Config
from bot.rules.dice.notation import Roll
from bot.store.database import Database
from bot.ui import answering
from bot.ui.caller import PERMISSIONS
from bot.ui.client import Client, Interaction
from bot.upkeep import Upkeep

log = logging.getLogger(__name__)

COGS = ("dice", "sheets", "combat", "fight", "lejendary", "extacy", "merits", "server")
_COMPONENTS = (discord.InteractionType.component, discord.InteractionType.modal_submit)
_GRACE = 8  # seconds for what is under way to finish; Docker allows 10


def fair_roll(sides: int) -> int:
    """Uses 128 bits of the OS's randomness, so no face is favoured by even 1 part in 10**32."""
    return int.from_bytes(os.urandom(16)) % sides + 1


class Rollunder(Client):
    def __init__(self, config: Config, roll: Roll) -> None:
        super().__init__(roll)
        self.config = config
        self.upkeep = Upkeep(self, config.backups)
        self.tree.error(answering.on_command_error)

    async def open_database(self) -> None:
        if not hasattr(self, "database"):
            self.database = await Database.open(self.config.backups, discord.utils.utcnow())

    async def setup_hook(self) -> None:
        await self.open_database()
        await self.upkeep.start()
        for cog in COGS:
            await self.load_extension(f"cogs.{cog}")
        self._drop_disallowed_installs()
        self._set_host_contact()
        await self.tree.sync()
        log.info(
            "Invite link: %s",
            discord.utils.oauth_url(self.application_id or 0, permissions=PERMISSIONS),
        )

    def _drop_disallowed_installs(self) -> None:
        """Stops commands from offering "user installs" if the application has those turned off.

        A user install adds the app to one account, and not to a server. Discord refuses to sync
        commands that offer what the application does not allow.
        """
        if not (self.application and self.application.user_integration_config):
            for command in self.tree.get_commands():
                command.allowed_installs = None

    def _set_host_contact(self) -> None:
        """Sets how to reach whoever runs the bot: the configured contact, or else its owner."""
        self.host = self.config.contact
        if self.application and not self.host:
            owner = self.application.team or self.application.owner
            self.host = f"{owner.name}, on Discord"

    async def finish_up(self) -> None:
        """Stops taking new work. The first call also waits briefly for answers under way."""
        self.upkeep.stop()
        self.workers.stop()
        if self.stopping:
            return
        self.stopping = True
        if self.answers_under_way:
            await asyncio.wait(self.answers_under_way, timeout=_GRACE)

    async def close(self) -> None:
        await self.finish_up()
        try:
            await super().close()
        finally:
            if hasattr(self, "database"):
                await self.database.close()

    async def on_interaction(self, interaction: Interaction) -> None:
        self.upkeep.note_discord_time(interaction.created_at.timestamp())
        if interaction.type in _COMPONENTS:
            await answering.on_component(interaction)
        if interaction.guild_id and not self.get_guild(interaction.guild_id):  # not a member there
            await self.upkeep.note_use_without_bot(interaction.guild_id)
        await self.upkeep.back_up_if_due()

    async def on_ready(self) -> None:
        log.info("Ready as %s, in %d servers", self.user, len(self.guilds))
        if self.upkeep.daily.is_running():  # this is a reconnection
            await self.upkeep.back_up_if_due()
        else:
            self.upkeep.daily.start()

    async def on_resumed(self) -> None:
        await self.upkeep.back_up_if_due()  # as when a laptop wakes

    async def on_guild_join(self, guild: discord.Guild) -> None:
        await self.upkeep.note_membership(guild.id, left=False)

    async def on_guild_remove(self, guild: discord.Guild) -> None:
        await self.upkeep.note_membership(guild.id, left=True)


def create_bot(config: Config, roll: Roll = fair_roll) -> Rollunder:
    return Rollunder(config, roll)
