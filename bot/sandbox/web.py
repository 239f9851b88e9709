"""The sandbox in a browser, through simcord's preview page."""

import asyncio
import sys
import webbrowser
from contextlib import suppress
from functools import partial

import click
from simcord import InteractionResult

from bot.sandbox import simcord_internals
from bot.sandbox.lines import Mistake
from bot.sandbox.stage import DICE, REFEREE, Stage

_GREETING = """\
**Welcome to the Rollunder sandbox.** This is the real bot on a simulated Discord.
**To enter a command,** type it whole, as in `/roll 3d4+2`, or type `/` and pick from the list.
**To switch member,** use the **Viewing as** menu above. `gm` is the GM.
`dice 31 12` sets the next dice, and `player3 is a referee` gives a role for `/setup` to name."""
_SAMPLES = "Each player has a character here. Try `/sheet`, `/attack` or, as `gm`, `/fight start`."


def _is_a_sandbox_line(text: str) -> bool:
    text = text.strip()
    return text.startswith("/") or bool(DICE.fullmatch(text) or REFEREE.fullmatch(text))


async def _play(stage: Stage, member: str, text: str) -> InteractionResult | None:
    """Plays a line that the named member typed on the page, and returns its interaction.

    A mistake makes no interaction, nor does `dice 31`, which only sets the next die. For those,
    the bot replies in the channel and None is returned.
    """
    text = text.strip()
    try:
        outcome = await stage.play(f"{member}: {text}" if text.startswith("/") else text)
    except Mistake as mistake:
        reply = str(mistake)
    else:
        if outcome.result:
            return outcome.result
        reply = f"Noted: {text}."
    simcord_internals.post_as_bot(stage.env, stage.channel, reply)
    return None


async def serve_page(stage: Stage, *, samples: bool) -> None:
    """Serves the sandbox's page until Ctrl-C. `samples` says whether the sample party is there."""
    greeting = f"{_GREETING}\n{_SAMPLES if samples else 'Start with `/help`.'}"
    simcord_internals.post_as_bot(stage.env, stage.channel, greeting)
    gm, *players = stage.members.values()
    page = stage.env.preview(stage.channel, viewers=[*players, gm], layout="channel")
    commands_that_need_no_options = [
        f"/{name}"
        for name, command in stage.commands.items()
        if not any(option.required for option in command.parameters)
    ]
    simcord_internals.mend_the_scripts(page, commands_that_need_no_options)
    async with page:
        simcord_internals.play_what_is_typed(page, _is_a_sandbox_line, partial(_play, stage))
        simcord_internals.follow_the_newest(page)
        simcord_internals.draw_while_the_bot_works(page, stage.env)
        click.echo(f"The sandbox is at {page.url}\nPress Ctrl-C to stop it.")
        if sys.stdout.isatty():
            await asyncio.to_thread(webbrowser.open, page.url)
        with suppress(asyncio.CancelledError):  # Ctrl-C
            await page.wait_closed()
