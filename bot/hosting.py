"""Running the bot on real Discord: stop signals, and start-up errors that name their fix."""

import asyncio
import ctypes
import platform
import signal

import aiohttp
import discord
from discord.ext import commands

from bot.app import Rollunder, create_bot
from bot.config import Config, ConfigError

_TOKEN_REJECTED = 4004  # a gateway close code
_BAD_TOKEN = (
    "Discord rejected the token. Reset it on the Bot page of the developer portal, "
    "and set the new one."
)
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


def _event_set_by_a_stop_signal() -> asyncio.Event:
    stop, loop = asyncio.Event(), asyncio.get_running_loop()
    for stop_signal in (signal.SIGTERM, signal.SIGINT):
        signal.signal(stop_signal, lambda *_: loop.call_soon_threadsafe(stop.set))
    return stop


async def serve(config: Config, token: str) -> None:
    """Runs the bot until SIGTERM or Ctrl-C, then finishes the answers that are under way."""
    stop = _event_set_by_a_stop_signal()
    _return_freed_memory()
    async with create_bot(config) as bot:
        # Open the database before logging in: Discord resets a token after too many logins, which a
        # crash loop would cause.
        await bot.open_database()
        running = asyncio.create_task(bot.start(token))
        stopped = asyncio.create_task(stop.wait())
        await asyncio.wait([running, stopped], return_when=asyncio.FIRST_COMPLETED)
        if running.done():
            _raise_if_failed(running, bot)
        await bot.finish_up()
        running.cancel()
        await asyncio.wait([running])


def _return_freed_memory() -> None:
    """By default glibc keeps what a large import has freed, which can be over 100 MB."""
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(_M_ARENA_MAX, 1)  # all threads share one heap
        libc.mallopt(_M_MMAP_THRESHOLD, 2**19)  # blocks from 512 KiB go back to the OS when freed


def _raise_if_failed(running: asyncio.Task[None], bot: Rollunder) -> None:
    """Raises what ended the bot's task, as a `ConfigError` if its fix is known."""
    try:
        running.result()
    except Exception as error:
        if advice := _start_up_advice(error, bot):
            raise ConfigError(advice) from None
        raise


def _start_up_advice(error: Exception, bot: Rollunder) -> str | None:
    """Returns a line that names the fix for a failure to start, or None for an unknown one."""
    if isinstance(error, commands.ExtensionError):
        return f"{error}. Reinstall Rollunder."
    code = error.code if isinstance(error, discord.ConnectionClosed) else None
    if isinstance(error, discord.LoginFailure) or code == _TOKEN_REJECTED:
        return _BAD_TOKEN
    if isinstance(error, discord.HTTPException) and error.status < 500:
        return _refusal_advice(error)
    # If its first connection fails, discord.py raises AttributeError over the real cause.
    cause = error.__context__ if isinstance(error, AttributeError) and not bot.ws else error
    if isinstance(cause, aiohttp.ClientConnectorCertificateError):
        return _NO_CERTIFICATES
    if isinstance(cause, aiohttp.ClientError | OSError | discord.DiscordException):
        why = " ".join(str(cause).split())[:200]
        return f"Cannot reach Discord ({why}). Check the network and retry."
    return None


def _refusal_advice(error: discord.HTTPException) -> str:
    if error.response.headers.get("Content-Type", "").startswith("text/html"):
        return _BLOCKED  # Discord itself answers in JSON
    why = " ".join(str(error).split())[:300]
    return (
        f"Discord refused the start-up ({why}). Check the application's Installation page "
        "in the developer portal: Guild Install must be on."
    )
