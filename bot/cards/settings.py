"""The card for `/setup`."""

from bot.cards.card import Card
from bot.cards.text import lines
from bot.records.settings import Settings
from bot.rules.games import GAMES
from bot.rules.switches import switch_title


def settings_card(settings: Settings, game: str | None) -> Card:
    role = f" and <@&{settings.gm_role}>" if settings.gm_role else ""
    return Card(
        "Settings",
        lines(
            f"GMs: members with Manage Server{role}",
            f"This table's game: {GAMES[game].title if game else 'not chosen'}",
            "**Switches, for the whole server**",
            *(
                f"{switch_title(name).capitalize()}: {'**on**' if on else 'off'}"
                for name, on in settings.switches
            ),
        ),
    )
