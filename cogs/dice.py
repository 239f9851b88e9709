"""Dice for any game."""

import discord
from discord import app_commands
from discord.ext import commands

from bot.actions import suggestions
from bot.actions.dice import macros
from bot.actions.odds import odds
from bot.records.offers import Audience
from bot.ui.answering import act, act_sparingly, roll_dice
from bot.ui.autocomplete import suggesting
from bot.ui.client import Interaction
from bot.ui.decorators import anywhere


class Dice(commands.Cog):
    macro = app_commands.Group(name="macro", description="Your named rolls.")

    @app_commands.command()
    @anywhere
    @suggesting(dice=suggestions.macro_names)
    async def roll(self, interaction: Interaction, dice: str, show: Audience = "everyone") -> None:
        """Roll dice, or one of your macros.

        Args:
            dice: Such as 3d4+2, d100 30%, 4-20 or 4d6kh3
            show: Who sees it. gm is you and the GM; blind is the GM alone
        """
        await roll_dice(interaction, dice, show)

    @app_commands.command()
    @anywhere
    @suggesting(dice=suggestions.macro_names)
    async def odds(self, interaction: Interaction, dice: str) -> None:
        """The exact odds of a roll, with a chart.

        Args:
            dice: Anything that /roll takes, such as 3d4 or 2d6>=8
        """
        await act_sparingly(interaction, odds.odds, dice=dice)

    @app_commands.command()
    async def luck(self, interaction: Interaction, who: discord.User | None = None) -> None:
        """Natural rolls on checks and attacks, beside fair dice.

        Args:
            who: One player, instead of the whole table
        """
        await act(
            interaction,
            odds.luck,
            user=who.id if who else None,
            name=who.display_name if who else None,
        )

    @macro.command(name="save")
    async def save_macro(self, interaction: Interaction, name: str, dice: str) -> None:
        """Name a roll, to use in /roll.

        Args:
            name: Such as fireball
            dice: Such as 8d6
        """
        await act(interaction, macros.save, name=name, dice=dice)

    @macro.command(name="list")
    async def list_macros(self, interaction: Interaction) -> None:
        """List your macros."""
        await act(interaction, macros.show_list)

    @macro.command(name="delete")
    @suggesting(name=suggestions.macro_names)
    async def delete_macro(self, interaction: Interaction, name: str) -> None:
        """Delete one of your macros.

        Args:
            name: Which one
        """
        await act(interaction, macros.delete, name=name)


async def setup(bot: commands.Bot) -> None:
    await bot.add_cog(Dice())
