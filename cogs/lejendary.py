"""Powers in Lejendary Adventure."""

from discord import app_commands
from discord.ext import commands

from bot.actions import suggestions
from bot.actions.completing import in_a_list
from bot.actions.lejendary import casting, powers
from bot.ui.answering import act
from bot.ui.autocomplete import suggesting
from bot.ui.client import Interaction


class Lejendary(commands.Cog):
    @app_commands.command()
    @app_commands.rename(who="as")
    @suggesting(
        power=suggestions.powers,
        target=in_a_list(suggestions.everyone_here),
        who=suggestions.actors,
    )
    async def cast(
        self,
        interaction: Interaction,
        power: str,
        target: str | None = None,
        mod: str | None = None,
        who: str | None = None,
    ) -> None:
        """Cast a Power (Lejendary).

        Args:
            power: Which Power
            target: Names, a group of foes, party or foes
            mod: Such as +10 or -5. Plus helps
            who: Who casts, if not your own character
        """
        await act(interaction, casting.cast, power=power, target=target, mod=mod, who=who)

    @app_commands.command(name="powers")
    @suggesting(who=suggestions.anyone, inscribe=suggestions.powers, erase=suggestions.powers)
    async def tablets(
        self,
        interaction: Interaction,
        who: str | None = None,
        inscribe: str | None = None,
        erase: str | None = None,
    ) -> None:
        """See Powers and Memory Tablets, or change what is inscribed (Lejendary).

        Args:
            who: Whose, if not your own
            inscribe: A Power to put on a tablet
            erase: A Power to take off its tablet
        """
        await act(interaction, powers.powers, who=who, inscribe=inscribe, erase=erase)

    @app_commands.command()
    @suggesting(who=in_a_list(suggestions.party_or_actors))
    async def aep(self, interaction: Interaction, change: str, who: str | None = None) -> None:
        """Change Activation Energy Points (Lejendary).

        Args:
            change: Such as -5, +1d6, =12 or full
            who: A character or party, if not your own
        """
        await act(interaction, powers.aep, change=change, who=who)


async def setup(bot: commands.Bot) -> None:
    await bot.add_cog(Lejendary())
