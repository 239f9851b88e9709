"""Checks, attacks and health, in both games."""

from typing import Literal

from discord import app_commands
from discord.ext import commands

from bot.actions import attacks, calls, checks, health, odds, suggestions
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
        show: Literal["everyone", "me", "gm", "blind"] = "everyone",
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
    @suggesting(target=suggestions.targets, weapon=suggestions.weapons, who=suggestions.attackers)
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
            target: Whom to attack, or nobody to only roll
            weapon: A weapon or its dice, if not the first on the sheet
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
        weapon=suggestions.weapons,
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
        """The exact odds of an attack or a check, privately.

        Args:
            target: For an attack: on whom
            score: For a check: on what
            weapon: For an attack: a weapon or its dice
            mod: Such as +10, -5 or Very Hard. Plus helps
            who: Who would roll, if not your own character
        """
        await act_sparingly(
            interaction, odds.chances, target=target, score=score, weapon=weapon, mod=mod, who=who
        )

    @app_commands.command()
    @suggesting(who=suggestions.party_or_actors)
    async def hp(self, interaction: Interaction, change: str, who: str | None = None) -> None:
        """Change health directly. Armor does not count.

        Args:
            change: Such as -5, +1d6, =12 or full
            who: A character or party, if not your own
        """
        await act(interaction, health.hp, change=change, who=who)

    @app_commands.command()
    @suggesting(
        score=suggestions.party_scores,
        mod=suggestions.difficulties,
        who=suggestions.party_or_actors,
    )
    async def call(
        self, interaction: Interaction, score: str, mod: str | None = None, who: str | None = None
    ) -> None:
        """Ask for a check, on one card with a Roll button (GM only).

        Args:
            score: What to check
            mod: Such as +10, -5 or Very Hard. Plus helps
            who: One character, instead of the party
        """
        await act(interaction, calls.call, score=score, mod=mod, who=who)


async def setup(bot: commands.Bot) -> None:
    await bot.add_cog(Combat())
