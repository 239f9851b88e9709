"""Autocomplete."""

import logging
from collections.abc import Callable, Coroutine
from functools import partial
from typing import Any, TypeVar

from discord import app_commands

from bot.actions.suggestions import Suggester, suggest
from bot.rules.refusal import shorten
from bot.ui.caller import consult
from bot.ui.client import Interaction

log = logging.getLogger(__name__)

T = TypeVar("T")
Choices = list[app_commands.Choice[str]]


def suggesting(**options: Suggester) -> Callable[[T], T]:
    """Gives each of a command's named options its suggestions."""
    return app_commands.autocomplete(
        **{name: _callback(source) for name, source in options.items()}
    )


def _callback(suggester: Suggester) -> Callable[[Interaction, str], Coroutine[Any, Any, Choices]]:
    async def choices(interaction: Interaction, typed: str) -> Choices:
        filled = {name: value for name, value in interaction.namespace if isinstance(value, str)}
        try:
            found = await consult(
                interaction, partial(suggest, suggester=suggester, typed=typed, filled=filled)
            )
        except Exception:
            log.exception("Autocomplete failed")
            return []
        return [
            app_commands.Choice(name=shorten(label, 100), value=value[:100])
            for label, value in found
        ]

    return choices
