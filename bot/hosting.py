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
_BLOCKED_BY_CLOUDFLARE = (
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
    _make_glibc_release_freed_memory()
    async with create_bot(config) as bot:
        # Open the database before logging in: Discord resets a token after too many logins, which a
        # crash loop would cause.
        await bot.open_database()
        bot_task = asyncio.create_task(bot.start(token))
        stop_requested = asyncio.create_task(stop.wait())
        await asyncio.wait([bot_task, stop_requested], return_when=asyncio.FIRST_COMPLETED)
        if bot_task.done():
            _raise_if_failed(bot_task, bot)
        await bot.finish_up()
        bot_task.cancel()
        await asyncio.wait([bot_task])


def _make_glibc_release_freed_memory() -> None:
    """Tunes glibc, which by default keeps what a large import has freed: over 100 MB at times."""
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)  # the C library that is already loaded
        libc.mallopt(_M_ARENA_MAX, 1)  # all threads share one heap
        libc.mallopt(_M_MMAP_THRESHOLD, 2**19)  # blocks from 512 KiB go back to the OS when freed


def _raise_if_failed(bot_task: asyncio.Task[None], bot: Rollunder) -> None:
    """Raises what ended the bot's task, as a `ConfigError` if its fix is known."""
    try:
        bot_task.result()
    except Exception as error:
        if advice := _start_up_advice(error, bot):
            raise ConfigError(advice) from None
        raise


def _start_up_advice(error: Exception, bot: Rollunder) -> str | None:
    """Returns a line that names the fix for a failure to start, or None for an unknown one."""
    if isinstance(error, commands.ExtensionError):
        return f"{error}. Reinstall Rollunder."
    close_code = error.code if isinstance(error, discord.ConnectionClosed) else None
    if isinstance(error, discord.LoginFailure) or close_code == _TOKEN_REJECTED:
        return _BAD_TOKEN
    if isinstance(error, discord.HTTPException) and error.status < 500:
        return _refusal_advice(error)
    # If its first connection fails, discord.py trips over its missing websocket, `ws`.
    hides_the_cause = isinstance(error, AttributeError) and not bot.ws
    cause = error.__context__ if hides_the_cause else error
    if isinstance(cause, aiohttp.ClientConnectorCertificateError):
        return _NO_CERTIFICATES
    if isinstance(cause, aiohttp.ClientError | OSError | discord.DiscordException):
        why = " ".join(str(cause).split())[:200]
        return f"Cannot reach Discord ({why}). Check the network and retry."
    return None


def _refusal_advice(error: discord.HTTPException) -> str:
    """Returns a line that names the fix for a request that was refused during start-up."""
    if error.response.headers.get("Content-Type", "").startswith("text/html"):
        return _BLOCKED_BY_CLOUDFLARE  # Discord itself would answer in JSON
    why = " ".join(str(error).split())[:300]
    return (
        f"Discord refused the start-up ({why}). Check the application's Installation page "
        "in the developer portal: Guild Install must be on."
    )
