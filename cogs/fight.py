"""Fights, in both games."""

from discord import app_commands
from discord.ext import commands

from bot.actions import suggestions
from bot.actions.completing import in_a_list, or_new
from bot.actions.fight import effects, fights, joining, turns
from bot.actions.lejendary import casting
from bot.ui.answering import act
from bot.ui.autocomplete import suggesting
from bot.ui.client import Interaction


class Fight(commands.GroupCog, group_name="fight", group_description="Run a fight."):
    @app_commands.command()
    @suggesting(foe=in_a_list(suggestions.foes), who=in_a_list(suggestions.anyone_or_party))
    async def start(
        self,
        interaction: Interaction,
        foe: str | None = None,
        count: int | None = None,
        any_order: bool = False,
        surprised: fights.Team | None = None,
        who: str | None = None,
    ) -> None:
        """Start a fight with the party in it (GM only).

        Args:
            foe: NPCs to bring in, such as Brigand x3, Archer x2, Dire Wolf
            count: How many copies, if foe is one name
            any_order: No initiative, for play-by-post
            surprised: The side that loses its first turn
            who: Who is there, if not the whole party
        """
        await act(
            interaction,
            fights.start,
            foe=foe,
            number=count,
            any_order=any_order,
            surprised=surprised,
            who=who,
        )

    @app_commands.command()
    @suggesting(foe=in_a_list(suggestions.foes))
    async def add(
        self,
        interaction: Interaction,
        foe: str,
        count: int | None = None,
        ally: bool | None = None,
        surprised: bool = False,
    ) -> None:
        """Add a character or copies of an NPC, or change someone's side (GM only).

        Args:
            foe: Whom to add, such as Archer x2, Dire Wolf
            count: How many copies, if foe is one name
            ally: True for the party's side, False for the foes'
            surprised: They lose their first turn
        """
        await act(interaction, joining.add, foe=foe, number=count, ally=ally, surprised=surprised)

    @app_commands.command()
    @suggesting(who=suggestions.actors)
    async def join(self, interaction: Interaction, who: str | None = None) -> None:
        """Join the fight late.

        Args:
            who: Who joins, if not your own character
        """
        await act(interaction, joining.join, who=who)

    @app_commands.command()
    async def show(self, interaction: Interaction) -> None:
        """Bring the fight's tracker down to the foot of the channel."""
        await act(interaction, fights.show)

    @app_commands.command(name="next")
    async def next_turn(self, interaction: Interaction) -> None:
        """End the turn, or start the next round (GM only)."""
        await act(interaction, turns.next_turn)

    @app_commands.command(name="pass")
    @suggesting(who=in_a_list(suggestions.attackers))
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
        await act(interaction, casting.cancel, who=who)

    @app_commands.command()
    @suggesting(who=in_a_list(suggestions.combatants))
    async def remove(self, interaction: Interaction, who: str) -> None:
        """Take someone out of the fight (GM only).

        Args:
            who: Combatants, a group of foes, or foes
        """
        await act(interaction, fights.remove, who=who)

    @app_commands.command()
    @suggesting(
        who=in_a_list(suggestions.everyone_here),
        name=or_new(suggestions.effects),
        on=suggestions.effect_scores,
    )
    async def effect(
        self,
        interaction: Interaction,
        who: str,
        name: str,
        lasts: int | None = None,
        mod: str | None = None,
        on: str | None = None,
        damage: str | None = None,
        armor: str | None = None,
        each: str | None = None,
        skip: bool | None = None,
    ) -> None:
        """Put an effect on someone, in a fight or out of one (GM only).

        Args:
            who: Names, party or foes
            name: Such as Bless. Used again with no options, it does what it did last time
            lasts: How many of the bearer's turns. 0 ends it
            mod: Added to the number to roll under, such as +10
            on: The one score that mod moves, or attacks, or incoming for attacks on them
            damage: Added to the damage of their attacks, such as +3 or +1d6
            armor: Added to their armor or soak, such as +5
            each: Health lost or gained each Count or round, such as -1d6
            skip: They lose their turns
        """
        await act(
            interaction,
            effects.effect,
            who=who,
            name=name,
            lasts=lasts,
            mod=mod,
            on=on,
            damage=damage,
            armor=armor,
            each=each,
            skip=skip,
        )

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
