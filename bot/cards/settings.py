"""The cards for `/setup`, its Check, and what Discord will not let the bot do."""

from collections.abc import Mapping, Sequence
from enum import StrEnum

from bot.cards.card import Card, Tone
from bot.cards.text import escaped, lines
from bot.records.settings import Settings
from bot.rules.games import GAMES
from bot.rules.switches import switch_title
from bot.rules.text.wording import listed, shorten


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
        f"Here I lack **{listed(permissions)}**. Play goes on, but here or in threads, cards may "
        "be out of place or left behind. Allow that for my role in this channel's permissions, or "
        "@mention me in a private thread. If I am not in the member list, ask my host for the "
        "invite link."
    )
    return Card("", text, Tone.WAITING, private=True)


class Trial(StrEnum):
    """What Check tries."""

    POST = "post a message"
    ATTACH = "attach a file"
    EDIT = "edit a message"
    DELETE = "delete a message"
    EDIT_A_RESPONSE = "edit an answer through its channel"
    WORKER = "run a worker"


def check_card(failures: Mapping[Trial, str], lacking: Sequence[str]) -> Card:
    """Reports the self-test that the **Check** button runs.

    `failures` says why each failed trial failed, and `lacking` names the bot's missing permissions.
    """
    if not (failures or lacking):
        return Card("All is well here", f"I can {listed(list(Trial))}.", Tone.GOOD, private=True)
    rows = [
        f"**I cannot {trial}.** {escaped(shorten(why, 200))}" for trial, why in failures.items()
    ]
    failures_with_own_advice = {Trial.WORKER, Trial.EDIT_A_RESPONSE}
    if lacking:
        rows.append(missing_permissions_card(lacking).text)
    elif any(trial not in failures_with_own_advice for trial in failures):
        rows.append("See that this channel is not locked and that I am not timed out, and retry.")
    if Trial.EDIT_A_RESPONSE in failures:
        rows.append(
            "A tracker that is over 15 minutes old will be left behind. Play goes on by the "
            "newest one, and anyone with Manage Messages can delete the old."
        )
    if Trial.WORKER in failures:
        rows.append(
            "Odds, forecasts and imports need one. My host should read my log, free some memory "
            "or processor time, and reinstall me if it goes on."
        )
    return Card("Something needs mending", lines(*rows), Tone.BAD, private=True)


def unreached_card(channels: Sequence[int]) -> Card:
    where = listed([f"<#{channel}>" for channel in channels])
    text = (
        f"That is saved, but Discord would not let me post in {where}, so nobody there has seen "
        "it. There, `/fight show` brings up a fight, and **Check** in `/setup` says what I lack."
    )
    return Card("", text, Tone.WAITING, private=True)
