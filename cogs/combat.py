"""Checks, attacks and health, in both games."""

from discord import app_commands
from discord.ext import commands

from bot.actions import suggestions
from bot.actions.checks import calls, checks, health, rests
from bot.actions.completing import in_a_list
from bot.actions.fight import attacks
from bot.actions.odds import forecasts, odds
from bot.records.offers import Audience
from bot.ui.answering import act, act_sparingly
from bot.ui.autocomplete import suggesting
from bot.ui.client import Interaction


class Combat(commands.Cog):
    @app_commands.command()
    @app_commands.rename(who="as")
    @suggesting(score=suggestions.scores, mod=suggestions.difficulties, who=suggestions.actors)
    async def check(
        self,
        interaction: Interaction,
        score: str,
        mod: str | None = None,
        who: str | None = None,
        show: Audience = "everyone",
    ) -> None:
        """Roll under a score.

        Args:
            score: An Ability, rating, Speed x3, stat, skill or bare number
            mod: Such as +10, -5 or Very Hard. Plus helps
            who: Who rolls, if not your own character
            show: Who sees it. gm is you and the GM; blind is the GM alone
        """
        await act(interaction, checks.check, score=score, mod=mod, who=who, show=show)

    @app_commands.command()
    @app_commands.rename(weapon="with", who="as")
    @suggesting(
        target=in_a_list(suggestions.targets),
        weapon=in_a_list(suggestions.weapons),
        who=in_a_list(suggestions.attackers),
    )
    async def attack(
        self,
        interaction: Interaction,
        target: str,
        weapon: str | None = None,
        mod: str | None = None,
        who: str | None = None,
        say: str | None = None,
    ) -> None:
        """Attack: hit, evade, damage, armor and health in one step.

        Args:
            target: Whom to attack: a name, a list, party, foes, or nobody to only roll
            weapon: A weapon, dice, or several such as bite, claw, claw
            mod: Such as +10 or -5. Plus helps
            who: Who attacks, or a whole group of foes
            say: Words to show on the card
        """
        await act(
            interaction, attacks.attack, target=target, weapon=weapon, mod=mod, who=who, say=say
        )

    @app_commands.command()
    @app_commands.rename(weapon="with", who="as")
    @suggesting(
        target=suggestions.targets,
        score=suggestions.scores,
        weapon=suggestions.weapons_or_powers,
        who=suggestions.actors,
    )
    async def chances(
        self,
        interaction: Interaction,
        target: str | None = None,
        score: str | None = None,
        weapon: str | None = None,
        mod: str | None = None,
        who: str | None = None,
    ) -> None:
        """The exact odds of an attack, a Power or a check, privately.

        Args:
            target: For an attack: on whom
            score: For a check: on what
            weapon: For an attack: a weapon, its dice or a Power
            mod: Such as +10, -5 or Very Hard. Plus helps
            who: Who would roll, if not your own character
        """
        await act_sparingly(
            interaction, odds.chances, target=target, score=score, weapon=weapon, mod=mod, who=who
        )

    @app_commands.command()
    @suggesting(who=in_a_list(suggestions.party_or_actors))
    async def hp(self, interaction: Interaction, change: str, who: str | None = None) -> None:
        """Change health directly. Armor does not count.

        Args:
            change: Such as -5, +1d6, =12 or full
            who: Names, party or foes, if not your own character
        """
        await act(interaction, health.hp, change=change, who=who)

    @app_commands.command()
    @suggesting(
        score=suggestions.party_scores,
        mod=suggestions.difficulties,
        who=in_a_list(suggestions.party_or_actors),
    )
    async def call(
        self,
        interaction: Interaction,
        score: str,
        mod: str | None = None,
        who: str | None = None,
        show: Audience = "everyone",
    ) -> None:
        """Ask for a check, on one card with a Roll button (GM only).

        Args:
            score: What to check, or Evade
            mod: Such as +10, -5 or Very Hard. Plus helps
            who: Names, instead of the party
            show: Other than everyone, it is rolled at once and in secret
        """
        await act(interaction, calls.call, score=score, mod=mod, who=who, show=show)

    @app_commands.command()
    @app_commands.rename(who="as")
    @suggesting(who=in_a_list(suggestions.party_or_actors))
    async def soak(self, interaction: Interaction, damage: str, who: str | None = None) -> None:
        """Take damage that the GM narrates, such as a trap's, less what armor stops.

        Args:
            damage: Such as 8, 2d4 or 4-20
            who: Names, party or foes, if not your own character
        """
        await act(interaction, health.soak, damage=damage, who=who)

    @app_commands.command()
    @suggesting(who=in_a_list(suggestions.party_or_actors))
    async def rest(
        self,
        interaction: Interaction,
        who: str | None = None,
        health: str | None = None,
        aep: str | None = None,
    ) -> None:
        """Rest the party: health and AEPs come back, and timed effects end (GM only).

        Args:
            who: Names, instead of the party
            health: How much comes back, if not all: such as 5, 2d6, 25% or 0
            aep: How many AEPs come back, if not all: such as 5, 2d6, 25% or 0
        """
        await act(interaction, rests.rest, who=who, health=health, aep=aep)

    @app_commands.command()
    @suggesting(foe=in_a_list(suggestions.foes), who=in_a_list(suggestions.party_or_players))
    async def forecast(
        self, interaction: Interaction, foe: str | None = None, who: str | None = None
    ) -> None:
        """Play a fight many times over, and see how it tends to go (GM only).

        Args:
            foe: Such as Brigand x3, Dire Wolf. Leave out for the rest of the fight under way
            who: The party, if not the one at this table, such as party, Guard x3
        """
        await act_sparingly(interaction, forecasts.forecast, foe=foe, who=who)


async def setup(bot: commands.Bot) -> None:
    await bot.add_cog(Combat())
