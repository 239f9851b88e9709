"""Merits in Lejendary Adventure."""

from discord import app_commands
from discord.ext import commands

from bot.actions import suggestions
from bot.actions.completing import in_a_list, or_new
from bot.actions.lejendary import merits
from bot.rules.lejendary.merits import NEW_ABILITY_PRICE, NEW_ABILITY_SCORE, NEW_POWER_PRICE
from bot.ui.answering import act
from bot.ui.autocomplete import suggesting
from bot.ui.client import Interaction


class Merits(commands.GroupCog, group_name="merits", group_description="Merits (Lejendary)."):
    learn = app_commands.Group(name="learn", description="Buy something new with Merits.")

    @app_commands.command()
    @suggesting(who=in_a_list(suggestions.party_or_players), ability=or_new(suggestions.abilities))
    async def award(
        self,
        interaction: Interaction,
        amount: int,
        who: str,
        ability: str | None = None,
        reason: str | None = None,
    ) -> None:
        """Award Merits (GM only).

        Args:
            amount: For each Avatar. A negative amount corrects a mistake
            who: An Avatar, or party
            ability: Makes them specific Merits, for this Ability
            reason: For the ledger
        """
        await act(interaction, merits.award, amount=amount, who=who, ability=ability, reason=reason)

    @app_commands.command()
    @app_commands.rename(who="as")
    @suggesting(on=suggestions.purchases, who=suggestions.actors)
    async def spend(
        self, interaction: Interaction, on: str, points: int = 1, who: str | None = None
    ) -> None:
        """Raise an Ability or Base Rating.

        Args:
            on: What to raise
            points: By how much, if more than 1
            who: Who buys, if not your own Avatar
        """
        await act(interaction, merits.spend, on=on, points=points, who=who)

    @learn.command(
        description=f"Learn a new Ability at {NEW_ABILITY_SCORE}, for {NEW_ABILITY_PRICE} Merits."
    )
    @app_commands.rename(who="as")
    @app_commands.describe(name="The Ability", who="Who learns it, if not your own Avatar")
    @suggesting(name=or_new(suggestions.saved_for), who=suggestions.actors)
    async def ability(self, interaction: Interaction, name: str, who: str | None = None) -> None:
        await act(interaction, merits.learn_ability, name=name, who=who)

    @learn.command(description=f"Learn a new Psychogenic Power, for {NEW_POWER_PRICE} Merits.")
    @app_commands.rename(who="as")
    @app_commands.describe(
        name="The Power",
        grade="From I to X",
        dice="What it rolls, if anything, such as 2d20 harms",
        who="Who learns it, if not your own Avatar",
    )
    @suggesting(grade=suggestions.grades, who=suggestions.actors)
    async def power(
        self,
        interaction: Interaction,
        name: str,
        grade: str,
        dice: str | None = None,
        who: str | None = None,
    ) -> None:
        await act(interaction, merits.learn_power, name=name, grade=grade, dice=dice, who=who)

    @app_commands.command()
    @suggesting(who=suggestions.players)
    async def log(self, interaction: Interaction, who: str | None = None) -> None:
        """See every award and purchase, privately.

        Args:
            who: Whose, if not your own
        """
        await act(interaction, merits.ledger, who=who)


async def setup(bot: commands.Bot) -> None:
    await bot.add_cog(Merits())
