"""The card for `/setup`."""

from collections.abc import Sequence

from bot.cards.card import Card, Tone
from bot.cards.text import lines
from bot.records.settings import Settings
from bot.rules.games import GAMES
from bot.rules.switches import switch_title
from bot.rules.text.wording import listed


def settings_card(settings: Settings, game: str | None, lacking: Sequence[str]) -> Card:
    """Returns the settings. `lacking` names the permissions that the bot is missing here."""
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
            f"\n{missing_permissions_card(lacking).text}" if lacking else "",
        ),
    )


def missing_permissions_card(permissions: Sequence[str]) -> Card:
    text = (
        f"Here I lack **{listed(permissions)}**. Play goes on, but a fight's old cards may be left "
        "behind. Allow that for my role in this channel's permissions, or @mention me in a private "
        "thread. "
        "If I am not in the member list, ask my host for the invite link."
    )
    return Card("", text, Tone.WAITING, private=True)


def unreached_card(channels: Sequence[int]) -> Card:
    where = listed([f"<#{channel}>" for channel in channels])
    text = (
        f"That is saved, but Discord would not let me post in {where}, so nobody there has seen "
        "it. There, `/fight show` brings up a fight, and **Check** in `/setup` says what I lack."
    )
    return Card("", text, Tone.WAITING, private=True)
