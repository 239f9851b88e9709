"""Running the bot on real Discord: stop signals, and start-up errors that name their fix."""

import asyncio
import ctypes
import platform
import signal
from collections.abc import Iterator
from contextlib import contextmanager

import aiohttp
import discord
from discord.ext import commands

from bot.app import Rollunder, create_bot
from bot.config import Config, ConfigError

_TOKEN_REJECTED = 4004  # a gateway close code
_NO_CERTIFICATES = (
    "This Python does not trust Discord's certificate. On macOS, run "
    "`Install Certificates.command` in Python's folder under Applications. Elsewhere, install "
    "ca-certificates, and check the host's date."
)
_BLOCKED = (
    "Cloudflare, which guards Discord, is blocking this host's address. That is common on shared "
    "hosts. Wait an hour before starting again, or use another address."
)
_M_MMAP_THRESHOLD, _M_ARENA_MAX = -3, -8  # from glibc's malloc.h


async def serve(config: Config, token: str) -> None:
    """Runs the bot until SIGTERM or Ctrl-C, then finishes the answers that are under way."""
    stop = asyncio.Event()
    loop = asyncio.get_running_loop()
    for stop_signal in (signal.SIGTERM, signal.SIGINT):
        signal.signal(stop_signal, lambda *_: loop.call_soon_threadsafe(stop.set))
    _return_freed_memory()
    async with create_bot(config) as bot:
        # Open the database before logging in: Discord resets a token after too many logins, which a
        # crash loop would cause.
        await bot.open_database()
        running = asyncio.create_task(bot.start(token))
        stopped = asyncio.create_task(stop.wait())
        await asyncio.wait([running, stopped], return_when=asyncio.FIRST_COMPLETED)
        if running.done():
            with _explaining_start_up_errors(bot):
                running.result()
        await bot.finish_up()
        running.cancel()
        await asyncio.wait([running])


def _return_freed_memory() -> None:
    """By default glibc keeps what a large import has freed, which can be over 100 MB."""
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(_M_ARENA_MAX, 1)  # all threads share one heap
        libc.mallopt(_M_MMAP_THRESHOLD, 2**19)  # blocks from 512 KiB go back to the OS when freed


@contextmanager
def _explaining_start_up_errors(bot: Rollunder) -> Iterator[None]:
    """Turns a known failure to start into a `ConfigError` that names its fix."""
    try:
        yield
    except commands.ExtensionError as error:
        raise ConfigError(f"{error}. Reinstall Rollunder.") from None
    except Exception as error:
        code = error.code if isinstance(error, discord.ConnectionClosed) else None
        if isinstance(error, discord.LoginFailure) or code == _TOKEN_REJECTED:
            raise ConfigError(
                "Discord rejected the token. Reset it on the Bot page of the developer portal, "
                "and set the new one."
            ) from None
        if isinstance(error, discord.HTTPException) and error.status < 500:
            if error.response.headers.get("Content-Type", "").startswith("text/html"):
                raise ConfigError(_BLOCKED) from None  # Discord itself answers in JSON
            why = " ".join(str(error).split())[:300]
            raise ConfigError(
                f"Discord refused the start-up ({why}). Check the application's Installation page "
                "in the developer portal: Guild Install must be on."
            ) from None
        # If its first connection fails, discord.py raises AttributeError over the real cause.
        cause = error.__context__ if isinstance(error, AttributeError) and not bot.ws else error
        if not isinstance(cause, aiohttp.ClientError | OSError | discord.DiscordException):
            raise
        if isinstance(cause, aiohttp.ClientConnectorCertificateError):
            raise ConfigError(_NO_CERTIFICATES) from None
        why = " ".join(str(cause).split())[:200]
        raise ConfigError(f"Cannot reach Discord ({why}). Check the network and retry.") from None
