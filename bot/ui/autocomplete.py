"""Connecting suggesters to Discord's autocomplete."""

import logging
from collections.abc import Callable, Coroutine
from typing import Any, TypeVar

from discord import app_commands

from bot.actions.base.table import Table
from bot.actions.completing import Suggester, suggest
from bot.store.database import Access, Connection
from bot.store.store import Store
from bot.ui.caller import caller_of
from bot.ui.client import Interaction

log = logging.getLogger(__name__)

T = TypeVar("T", bound=Callable[..., Any])
Choices = list[app_commands.Choice[str]]


def suggesting(**options: Suggester) -> Callable[[T], T]:
    """Returns a decorator that gives each named option of a command its suggester."""
    add_autocomplete = app_commands.autocomplete(
        **{name: _autocomplete_for(name) for name in options}
    )

    def decorate(callback: T) -> T:
        vars(callback)["suggesters"] = options  # kept on the function, for `suggesters_of`
        return add_autocomplete(callback)

    return decorate


def suggesters_of(interaction: Interaction) -> dict[str, Suggester]:
    """Returns the suggesters of the interaction's command, by parameter name."""
    command = interaction.command
    return vars(command.callback).get("suggesters", {}) if command else {}


def _texts_filled_in(interaction: Interaction) -> dict[str, str]:
    """Returns the command's text options that have been given so far, by parameter name."""
    command = interaction.command
    assert isinstance(command, app_commands.Command)
    given = {p.name: getattr(interaction.namespace, p.display_name) for p in command.parameters}
    return {name: value for name, value in given.items() if isinstance(value, str)}


def _autocomplete_for(option: str) -> Callable[[Interaction, str], Coroutine[Any, Any, Choices]]:
    """Returns the discord.py autocomplete callback for the command parameter named `option`."""

    async def choices(interaction: Interaction, typed: str) -> Choices:
        text_by_option = _texts_filled_in(interaction) | {option: typed}
        client, caller = interaction.client, caller_of(interaction)

        def find_suggestions(connection: Connection) -> list[tuple[str, str]]:
            table = Table(Store(connection, caller.server), caller, client.roll)
            table.redact_what_players_read()
            return suggest(table, suggesters_of(interaction), option, text_by_option)

        try:
            suggestions = await client.database.transact(find_suggestions, Access.READING)
        except Exception:
            log.exception("Autocomplete failed")
            return []
        return [app_commands.Choice(name=label, value=value) for label, value in suggestions]

    return choices
