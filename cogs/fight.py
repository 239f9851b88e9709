"""Fights, in both games."""

from discord import app_commands
from discord.ext import commands

from bot.actions import fights, powers, suggestions, turns
from bot.ui.answering import act
from bot.ui.autocomplete import suggesting
from bot.ui.client import Interaction


class Fight(commands.GroupCog, group_name="fight", group_description="Run a fight."):
    @app_commands.command()
    @suggesting(foe=suggestions.foes)
    async def start(
        self,
        interaction: Interaction,
        foe: str | None = None,
        count: int | None = None,
        any_order: bool = False,
    ) -> None:
        """Start a fight with the party in it (GM only).

        Args:
            foe: An NPC to bring in as well
            count: How many copies of it
            any_order: No initiative, for play-by-post
        """
        await act(interaction, fights.start, foe=foe, number=count, any_order=any_order)

    @app_commands.command()
    @suggesting(foe=suggestions.foes)
    async def add(self, interaction: Interaction, foe: str, count: int | None = None) -> None:
        """Add copies of an NPC, or a player's character (GM only).

        Args:
            foe: Whom to add
            count: How many copies
        """
        await act(interaction, fights.add, foe=foe, number=count)

    @app_commands.command()
    @suggesting(who=suggestions.actors)
    async def join(self, interaction: Interaction, who: str | None = None) -> None:
        """Join the fight late.

        Args:
            who: Who joins, if not your own character
        """
        await act(interaction, fights.join, who=who)

    @app_commands.command()
    async def show(self, interaction: Interaction) -> None:
        """Bring the tracker down to the foot of the channel."""
        await act(interaction, fights.show)

    @app_commands.command(name="next")
    async def next_turn(self, interaction: Interaction) -> None:
        """End the turn, or start the next round (GM only)."""
        await act(interaction, turns.next_turn)

    @app_commands.command(name="pass")
    @suggesting(who=suggestions.attackers)
    async def pass_turn(self, interaction: Interaction, who: str | None = None) -> None:
        """End your turn without attacking or casting.

        Args:
            who: Who passes, if not your own character
        """
        await act(interaction, turns.pass_turn, who=who)

    @app_commands.command()
    @suggesting(who=suggestions.actors)
    async def cancel(self, interaction: Interaction, who: str | None = None) -> None:
        """Give up a casting that is under way.

        Args:
            who: The caster, if not your own character
        """
        await act(interaction, powers.cancel, who=who)

    @app_commands.command()
    @suggesting(who=suggestions.combatants)
    async def remove(self, interaction: Interaction, who: str) -> None:
        """Take someone out of the fight (GM only).

        Args:
            who: A combatant, or a group of foes
        """
        await act(interaction, fights.remove, who=who)

    @app_commands.command()
    @suggesting(who=suggestions.combatants, name=suggestions.or_new(suggestions.effects))
    async def effect(
        self, interaction: Interaction, who: str, name: str, lasts: int | None = None
    ) -> None:
        """Put a named effect on someone (GM only).

        Args:
            who: A combatant, a group of foes, or party
            name: Such as Stunned
            lasts: Counts or rounds, this one included. 0 ends it
        """
        await act(interaction, fights.effect, who=who, name=name, lasts=lasts)

    @app_commands.command()
    async def order(self, interaction: Interaction, any_order: bool) -> None:
        """Switch a Lejendary fight between initiative and any order (GM only).

        Args:
            any_order: True for play-by-post
        """
        await act(interaction, fights.order, any_order=any_order)

    @app_commands.command()
    async def end(self, interaction: Interaction) -> None:
        """End the fight (GM only)."""
        await act(interaction, fights.end)


async def setup(bot: commands.Bot) -> None:
    await bot.add_cog(Fight())
