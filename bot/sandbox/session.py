"""One run of `rollunder sandbox`."""

import sys
import tempfile
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from importlib.resources import files
from pathlib import Path
from typing import BinaryIO

import click
import simcord
from rich.console import Console
from rich.text import Text

from bot.app import create_bot
from bot.config import Config
from bot.files.text import decode
from bot.rules.refusal import Refusal
from bot.sandbox import simcord_internals
from bot.sandbox.lines import Mistake
from bot.sandbox.prompt import HOW_TO, typed_lines
from bot.sandbox.stage import LoadedDice, Stage
from bot.sandbox.transcript import transcript
from bot.sandbox.web import serve_page

MAX_SCRIPT = 2**20  # bytes
_LINE_TIMEOUT = 3_600  # seconds for a line. On a busy machine a worker may take minutes to give up.


def bundled_script(name: str) -> list[str]:
    return (files("bot.sandbox") / f"{name}.txt").read_text(encoding="utf-8").splitlines()


async def seat_samples(stage: Stage) -> None:
    """Creates the sample party and foes, and clears the messages that this leaves."""
    for line in bundled_script("samples"):
        await stage.play(line)
    for channel in stage.channels.values():
        simcord_internals.clear(stage.env, channel)


@asynccontextmanager
async def open_stage() -> AsyncIterator[Stage]:
    """Yields a stage whose bot has a temporary database."""
    simcord_internals.shorten_idle_wait()
    with tempfile.TemporaryDirectory(prefix="rollunder-") as folder:
        dice = LoadedDice()
        bot = create_bot(Config(database=Path(folder, "sandbox.db")), roll=dice)
        try:
            async with simcord.run(bot, settle_timeout=_LINE_TIMEOUT) as env:
                yield Stage(env, dice)
        finally:
            await bot.close()


class Terminal:
    def __init__(self, stage: Stage) -> None:
        self.stage = stage
        self.console = Console(
            file=click.open_file("-", "w", errors="replace"),
            soft_wrap=True,
            highlight=False,
            markup=False,
            emoji=False,
        )
        self.went_well = True
        self._downloads: Path | None = None

    async def play_script(self, lines: Iterable[str]) -> None:
        for line in filter(str.strip, lines):
            self.console.print(line, style="dim" if line.startswith("#") else "bold")
            await self.play(line)

    async def play(self, line: str) -> None:
        """Plays one line, prints its outcome, and saves any files that the bot sent."""
        try:
            outcome = await self.stage.play(line)
        except Mistake as mistake:
            self.complain(str(mistake))
            return
        for row in transcript(self.stage, outcome):
            self.console.print(row)
        dice_complaints = self.stage.dice.complaints  # as after `dice 31` and then a d20
        while dice_complaints:
            self.complain(dice_complaints.pop(0))
        for message in outcome.edited + outcome.new:
            for file in message.attachments:
                self._save_file(file.filename)

    def _save_file(self, name: str) -> None:
        """Writes a file that the bot sent to a temporary folder, made on first use."""
        self._downloads = self._downloads or Path(tempfile.mkdtemp(prefix="rollunder-files-"))
        path = self._downloads / name
        path.write_bytes(self.stage.files[name])
        self.console.print(f"  Saved as {path}", style="dim")

    def complain(self, message: str) -> None:
        self.went_well = False
        self.console.print(Text(f"  ! {message}", "red"))

    def read(self, script: BinaryIO) -> list[str]:
        data = script.read(MAX_SCRIPT + 1)
        try:
            if len(data) > MAX_SCRIPT:
                raise Refusal(f"A script can be at most {MAX_SCRIPT:,} bytes.")
            return decode(data).text.splitlines()
        except Refusal as refusal:
            self.complain(str(refusal))
            return []


async def play(
    script: BinaryIO | None, channel: str, *, empty: bool, demo: bool, web: bool
) -> bool:
    """Runs the sandbox, starting in `channel`. Returns False if a scripted line was not played.

    `empty` leaves out the sample party, `demo` first plays a scene of each game, and `web` goes on
    in a browser. With no script, lines come from a prompt or a pipe.
    """
    async with open_stage() as stage:
        terminal = Terminal(stage)
        if not empty:
            await seat_samples(stage)
        await stage.play(f"in #{channel}")
        if demo:
            await terminal.play_script(bundled_script("demo"))
        if script:
            await terminal.play_script(terminal.read(script))

        if web:
            await serve_page(stage, samples=not empty)
        elif not script and sys.stdin.isatty():  # a person is typing
            terminal.console.print(HOW_TO)
            async for line in typed_lines(stage):
                await terminal.play("gm: /help" if line.strip() == "help" else line)
            return True  # a typing mistake is no failure
        elif not (script or demo):  # the lines come through a pipe
            await terminal.play_script(terminal.read(sys.stdin.buffer))
        return terminal.went_well
