"""Undo, the log, recaps, settings, help and the server's data."""

from typing import Literal

import discord
from discord import app_commands
from discord.ext import commands

from bot.actions import suggestions
from bot.actions.server import exporting, forgetting, history, importing, recap, settings
from bot.actions.server.help import show_help
from bot.cards.help import TOPICS
from bot.rules.games import GameName
from bot.ui.answering import act, act_on_file
from bot.ui.autocomplete import suggesting
from bot.ui.client import Interaction
from bot.ui.decorators import anywhere


class Server(commands.Cog):
    data = app_commands.Group(name="data", description="Export, import or erase data.")

    @app_commands.command()
    @suggesting(entry=suggestions.log_entries)
    async def undo(self, interaction: Interaction, entry: str | None = None) -> None:
        """Take back the latest action in this channel or thread.

        Args:
            entry: An earlier one instead, by its number in /log
        """
        await act(interaction, history.undo, entry=entry)

    @app_commands.command()
    async def log(self, interaction: Interaction) -> None:
        """See this table's latest actions, or download them."""
        await act(interaction, history.log)

    @app_commands.command()
    async def recap(self, interaction: Interaction, days: int | None = None) -> None:
        """Tell this table's latest session, privately, with a button to post it.

        Args:
            days: A span of days instead, for play-by-post
        """
        await act(interaction, recap.recap, days=days)

    @app_commands.command()
    async def setup(
        self,
        interaction: Interaction,
        gm_role: discord.Role | None = None,
        game: GameName | None = None,
        refund_aeps: bool | None = None,
        strictly_under: bool | None = None,
        sure_hits: bool | None = None,
        no_gm_role: bool = False,
    ) -> None:
        """See the settings, or change them (GM only).

        Args:
            gm_role: Members with this role are GMs (needs Manage Server)
            game: The game played in this channel
            refund_aeps: Lejendary: a failed or interrupted casting gives its AEPs back
            strictly_under: Extacy: an equal roll fails a check or an evade
            sure_hits: Extacy: a natural 1 to 5 cannot be evaded
            no_gm_role: Go back to having no GM role (needs Manage Server)
        """
        await act(
            interaction,
            settings.setup,
            gm_role=gm_role.id if gm_role else None,
            no_gm_role=no_gm_role,
            game=game,
            refund_aeps=refund_aeps,
            strictly_under=strictly_under,
            sure_hits=sure_hits,
        )

    @app_commands.command()
    @anywhere
    @app_commands.choices(topic=[app_commands.Choice(name=name, value=name) for name in TOPICS])
    async def help(self, interaction: Interaction, topic: str = "start") -> None:
        """First steps, commands and the rule tables.

        Args:
            topic: What to read about
        """
        await act(interaction, show_help, topic=topic)

    @data.command()
    async def export(self, interaction: Interaction) -> None:
        """Get all of this server's sheets, Merits, macros and settings as a file (GM only)."""
        await act(interaction, exporting.export_server)

    @data.command(name="import")
    async def import_server(self, interaction: Interaction, file: discord.Attachment) -> None:
        """Read a file from /data export (GM only).

        Args:
            file: The export
        """
        await act_on_file(interaction, importing.import_server, file)

    @data.command()
    async def forget(self, interaction: Interaction, whose: Literal["me", "server"] = "me") -> None:
        """Erase what is held about you, after asking.

        Args:
            whose: With Manage Server, the whole server's data instead
        """
        await act(interaction, forgetting.forget, whose=whose)


async def setup(bot: commands.Bot) -> None:
    await bot.add_cog(Server())
