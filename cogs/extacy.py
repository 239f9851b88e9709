"""Extacy's own rolls."""

from discord import app_commands
from discord.ext import commands

from bot.actions import extacy, suggestions
from bot.actions.completing import in_a_list
from bot.ui.answering import act
from bot.ui.autocomplete import suggesting
from bot.ui.client import Interaction


class Extacy(commands.Cog):
    @app_commands.command()
    @suggesting(who=in_a_list(suggestions.party_or_actors), mod=suggestions.difficulties)
    async def fatigue(
        self, interaction: Interaction, who: str | None = None, mod: str | None = None
    ) -> None:
        """Roll Constitution against tiring (Extacy).

        Args:
            who: A character, or party for a card that each rolls on
            mod: Such as -3 or Hard. Plus helps
        """
        await act(interaction, extacy.fatigue, who=who, mod=mod)

    @app_commands.command()
    @app_commands.rename(who="as")
    @suggesting(who=suggestions.actors)
    async def evade(
        self,
        interaction: Interaction,
        mod: str | None = None,
        who: str | None = None,
        ask: bool | None = None,
    ) -> None:
        """Evade a danger that the GM narrates (Extacy).

        Args:
            mod: Such as +10 or -5. Plus helps
            who: Who evades, if not your own character
            ask: Instead of rolling, choose whether you are asked before evading attacks
        """
        await act(interaction, extacy.evade, mod=mod, who=who, ask=ask)


async def setup(bot: commands.Bot) -> None:
    await bot.add_cog(Extacy())
