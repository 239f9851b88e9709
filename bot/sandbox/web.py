"""The sandbox in a browser, through simcord's preview page."""

import asyncio
import sys
import webbrowser
from contextlib import suppress

import click

from bot.sandbox import simcord_internals
from bot.sandbox.stage import Stage

_GREETING = """\
**Welcome to the Rollunder sandbox.** This is the real bot on a simulated Discord.
**To enter a command,** type `/` in the box below, pick one from the list, fill in its options \
and press Enter. A command that is pasted in whole is posted as chat.
**To switch member,** use the **Viewing as** menu above. `gm` is the GM."""
_SAMPLES = "Each player has a character here. Try `/sheet`, `/attack` or, as `gm`, `/fight start`."


async def serve_page(stage: Stage, *, samples: bool) -> None:
    greeting = f"{_GREETING}\n{_SAMPLES if samples else 'Start with `/help`.'}"
    simcord_internals.post_as_bot(stage.env, stage.channel, greeting)
    gm, *players = stage.members.values()
    async with stage.env.preview(stage.channel, viewers=[*players, gm], layout="channel") as page:
        click.echo(f"The sandbox is at {page.url}\nPress Ctrl-C to stop it.")
        if sys.stdout.isatty():
            await asyncio.to_thread(webbrowser.open, page.url)
        with suppress(asyncio.CancelledError):  # Ctrl-C
            await page.wait_closed()
