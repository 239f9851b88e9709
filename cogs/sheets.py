"""Characters and their sheets, in both games."""

import discord
from discord import app_commands
from discord.ext import commands

from bot.actions import suggestions
from bot.actions.characters import editing, roster, sheets
from bot.actions.completing import in_a_list, or_new
from bot.actions.server import exporting, importing
from bot.actions.suggestions import or_stash
from bot.actions.things import items, using
from bot.rules.games import GameName
from bot.ui.answering import act, act_on_file
from bot.ui.autocomplete import suggesting
from bot.ui.client import Interaction


class Sheets(commands.Cog):
    character = app_commands.Group(name="character", description="Make and manage characters.")

    @app_commands.command()
    @suggesting(who=suggestions.anyone_or_party)
    async def sheet(self, interaction: Interaction, who: str | None = None) -> None:
        """Look at a sheet, privately.

        Args:
            who: Whose, if not your own. party is everyone at a glance, with the stash
        """
        await act(interaction, sheets.sheet, who=who)

    @app_commands.command()
    @suggesting(
        name=or_new(suggestions.items),
        who=in_a_list(or_stash(suggestions.party_or_actors)),
        to=in_a_list(or_stash(suggestions.everyone_here)),
    )
    async def item(
        self,
        interaction: Interaction,
        name: str,
        change: str,
        who: str | None = None,
        to: str | None = None,
        split: bool = False,
    ) -> None:
        """Gain, spend, hand over or share out money and supplies.

        Args:
            name: Such as gold or arrows, or everything
            change: Such as +300, -2, +2d6, =10 or all
            who: Names, party or stash, if not your own character
            to: Hands it over to them, or to the stash
            split: Share the amount out, instead of giving it to each
        """
        await act(interaction, items.item, name=name, change=change, who=who, to=to, split=split)

    @app_commands.command()
    @app_commands.rename(who="as")
    @suggesting(
        item=suggestions.things_to_use,
        on=in_a_list(suggestions.everyone_here),
        who=suggestions.actors,
    )
    async def use(
        self, interaction: Interaction, item: str, on: str | None = None, who: str | None = None
    ) -> None:
        """Use up a thing such as a potion: it is spent, rolled and applied.

        Args:
            item: A thing on the sheet, such as Potion x2 2d10 heals
            on: Names, party or foes, if not the one who uses it
            who: Who uses it, if not your own character
        """
        await act(interaction, using.use, item=item, on=on, who=who)

    @app_commands.command()
    @app_commands.rename(who="as")
    @suggesting(who=suggestions.actors)
    async def say(self, interaction: Interaction, text: str, who: str | None = None) -> None:
        """Speak as a character.

        Args:
            text: What they say
            who: Who speaks, if not your own character
        """
        await act(interaction, sheets.say, text=text, who=who)

    @character.command()
    async def new(
        self,
        interaction: Interaction,
        game: GameName,
        name: str,
        stats: str | None = None,
        npc: bool = False,
        portrait: str | None = None,
    ) -> None:
        """Make a character, in one line or in a form.

        Args:
            game: Which game it is for
            name: What it is called
            stats: Such as health 60, precision 40, speed 11, sword d20. Leave out for the form
            npc: Make an NPC (GM only)
            portrait: A link to a picture
        """
        await act(
            interaction, editing.new, game=game, name=name, stats=stats, npc=npc, portrait=portrait
        )

    @character.command()
    @suggesting(who=suggestions.controlled)
    async def edit(
        self,
        interaction: Interaction,
        who: str | None = None,
        stats: str | None = None,
        portrait: str | None = None,
    ) -> None:
        """Change some entries of a sheet.

        Args:
            who: Whose, if not your own
            stats: Such as armor 5, -mace. Leave out for the form
            portrait: A link to a picture, or none
        """
        await act(interaction, editing.edit, who=who, stats=stats, portrait=portrait)

    @character.command()
    @suggesting(who=suggestions.controlled)
    async def play(self, interaction: Interaction, who: str, companion: bool | None = None) -> None:
        """Seat a character at this table, as its player's active one.

        Args:
            who: Which character
            companion: Whether this NPC travels with the party (GM only)
        """
        await act(interaction, roster.play, who=who, companion=companion)

    @character.command(name="list")
    async def list_characters(self, interaction: Interaction) -> None:
        """List the characters."""
        await act(interaction, sheets.show_list)

    @character.command()
    @suggesting(who=suggestions.controlled)
    async def rename(self, interaction: Interaction, who: str, name: str) -> None:
        """Rename a character.

        Args:
            who: Which character
            name: The new name
        """
        await act(interaction, roster.rename, who=who, name=name)

    @character.command()
    @suggesting(who=suggestions.controlled)
    async def delete(self, interaction: Interaction, who: str) -> None:
        """Delete a character, after asking.

        Args:
            who: Which character
        """
        await act(interaction, roster.delete, who=who)

    @character.command()
    @suggesting(who=suggestions.controlled)
    async def give(self, interaction: Interaction, who: str, to: discord.User) -> None:
        """Hand a character to another player.

        Args:
            who: Which character
            to: Its new player
        """
        await act(
            interaction, roster.give, who=who, to=to.id, to_name=to.display_name, to_bot=to.bot
        )

    @character.command()
    @suggesting(who=in_a_list(suggestions.party_or_players))
    async def lock(self, interaction: Interaction, who: str, locked: bool | None = None) -> None:
        """Lock or unlock a sheet, so that edits wait for a GM (GM only).

        Args:
            who: A character, or party
            locked: Leave out to switch it over
        """
        await act(interaction, roster.lock, who=who, locked=locked)

    @character.command()
    @suggesting(who=suggestions.actors)
    async def away(
        self, interaction: Interaction, who: str | None = None, away: bool | None = None
    ) -> None:
        """Mark a character away or back. The away miss turns and party awards.

        Args:
            who: Whose, if not your own
            away: Leave out to switch it over
        """
        await act(interaction, roster.away, who=who, away=away)

    @character.command()
    @suggesting(who=suggestions.anyone)
    async def dead(self, interaction: Interaction, who: str) -> None:
        """Declare a character dead, or take that back (GM only).

        Args:
            who: Which character
        """
        await act(interaction, roster.dead, who=who)

    @character.command(name="import")
    async def import_characters(
        self, interaction: Interaction, file: discord.Attachment, game: GameName | None = None
    ) -> None:
        """Read characters from a file.

        Args:
            file: A spreadsheet (CSV, .xlsx or .ods), a stat block in a text file, or an export
            game: Which game, if the file does not show it
        """
        await act_on_file(interaction, importing.import_characters, file, game=game)

    @character.command()
    @suggesting(who=suggestions.controlled)
    async def export(
        self, interaction: Interaction, who: str | None = None, text: bool = False
    ) -> None:
        """Get a character as a file, privately.

        Args:
            who: Whose, if not your own
            text: As a stat block, without Merits, instead of JSON
        """
        await act(interaction, exporting.export_character, who=who, text=text)


async def setup(bot: commands.Bot) -> None:
    await bot.add_cog(Sheets())
