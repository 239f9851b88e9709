"""The `rollunder` command."""

import asyncio
import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from importlib.util import find_spec
from pathlib import Path
from typing import BinaryIO

import click
import discord

from bot.config import ConfigError, load_config
from bot.hosting import serve
from bot.rules.games import GAMES
from bot.store.lock import sole_use
from bot.store.schema import StorageError, checked_version

config_option = click.option(
    "--config",
    "config_file",
    type=click.Path(path_type=Path),
    help="The settings file.  [default: config.toml, if there is one]",
)


@contextmanager
def _one_line_errors() -> Iterator[None]:
    try:
        yield
    except (ConfigError, StorageError) as error:
        raise click.ClickException(str(error)) from None
    except OSError as error:
        raise click.ClickException(f"{error}. Check the path and its permissions.") from None


@click.group()
@click.version_option(package_name="rollunder")
def main() -> None:
    """A Discord bot for Lejendary Adventure and Extacy."""
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False  # it has no voice


@main.command()
@config_option
@_one_line_errors()
def run(config_file: Path | None) -> None:
    """Connect to Discord and play."""
    config = load_config(config_file)
    token = config.required_token()
    discord.utils.setup_logging()
    logging.getLogger("discord").setLevel(logging.WARNING)
    with sole_use(config.database):
        asyncio.run(serve(config, token))


@main.command()
@config_option
@_one_line_errors()
def backup(config_file: Path | None) -> None:
    """Back the database up now. The bot may be running."""
    config = load_config(config_file)
    if not config.database.exists():
        raise StorageError(f"There is no database at {config.database}. Check the settings.")
    checked_version(config.database)  # raises if it is corrupt, too new or another program's
    click.echo(config.backups.take("manual", datetime.now(UTC)))


@main.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@config_option
@_one_line_errors()
def restore(file: Path, config_file: Path | None) -> None:
    """Replace the database with the backup FILE. The bot must be stopped."""
    config = load_config(config_file)
    with sole_use(config.database):
        old_database, repeated_erasures = config.backups.restore(file, datetime.now(UTC))
    sentences = [f"Restored {config.database}."]
    if repeated_erasures is None:  # the old database was too damaged to list its erasures
        sentences.append("Erasures made since the backup could not be read, and need making again.")
    elif repeated_erasures:
        sentences.append(f"Erasures made since the backup, and now again: {repeated_erasures}.")
    if old_database:
        sentences.append(f"What it replaced is {old_database}.")
    click.echo(" ".join(sentences))


@main.command()
@click.argument("script", type=click.File("rb"), required=False)
@click.option("--empty", is_flag=True, help="Start without the sample party and foes.")
@click.option("--demo", is_flag=True, help="Play a scene of each game first.")
@click.option("--web", is_flag=True, help="Play in a browser instead of the terminal.")
@click.option(
    "--channel", type=click.Choice(list(GAMES)), default="lejendary", help="Where to start."
)
def sandbox(script: BinaryIO | None, empty: bool, demo: bool, web: bool, channel: str) -> None:
    """Play on a simulated Discord, with no token and no network.

    Lines come from SCRIPT, a pipe or a prompt.
    """
    if not all(map(find_spec, ("simcord", "rich", "prompt_toolkit"))):
        raise click.ClickException(
            "The sandbox needs the `sandbox` extra. In Rollunder's folder, "
            "run: pipx install --force '.[sandbox]'"
        )
    from bot.sandbox.session import play

    went_well = asyncio.run(play(script, channel, empty=empty, demo=demo, web=web))
    sys.exit(0 if went_well else 1)
