"""The daily backup, and erasing data that has expired."""

import asyncio
import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import date
from functools import partial

import discord
from discord.ext import tasks

from bot.records.log import DAY
from bot.store import erasure, retention
from bot.store.backups import Backups
from bot.store.database import Connection, NotSaved
from bot.store.retention import BothClocks
from bot.store.store import Store
from bot.ui.client import Client

log = logging.getLogger(__name__)


class Upkeep:
    def __init__(self, client: Client, backups: Backups) -> None:
        self._client, self._backups = client, backups
        self._last_use_recorded_on: dict[int, date] = {}  # by server, to write it once a day
        # Discord's time is tracked by the event loop's clock, since the host's clock may be wrong.
        self._discord_minus_loop_time = 0.0
        self._swept_at = 0  # when the last sweep began, in seconds since 1970
        self._sweeping, self._backing_up = asyncio.Lock(), asyncio.Lock()
        self._overdue_sweep: asyncio.Task[None] | None = None
        self._backed_up_on: date | None = None

    @property
    def _application_id(self) -> int:
        return self._client.application_id or 0

    def _now(self) -> BothClocks:
        """Returns the time by the host's clock, and an estimate of it by Discord's."""
        by_host = discord.utils.utcnow().timestamp()
        by_discord = asyncio.get_running_loop().time() + self._discord_minus_loop_time
        return BothClocks(int(by_host), int(by_discord))

    async def start(self) -> None:
        """Loads Discord's time as last saved, and finishes pending erasures, before any command."""
        self.note_discord_time(
            await self._client.database.transact(retention.last_saved_discord_time)
        )
        await self._finish_erasures()

    def stop(self) -> None:
        self.daily.cancel()
        if self._overdue_sweep:
            self._overdue_sweep.cancel()

    def note_discord_time(self, seconds: float) -> None:
        """Records Discord's time, in `seconds` since 1970, and starts any overdue sweep."""
        # Keep it as an offset from the event loop's clock, which runs steadily and is never reset.
        self._discord_minus_loop_time = seconds - asyncio.get_running_loop().time()
        self._sweep_if_overdue()

    def _sweep_if_overdue(self) -> None:
        """Starts erasing old data if a day was missed, as when the host was stopped or asleep."""
        now = self._now().earlier_of_host_and_discord
        is_overdue = now - self._swept_at > DAY
        if is_overdue and self.daily.is_running() and not self._sweeping.locked():
            self._swept_at = now  # so that no second sweep is started
            self._overdue_sweep = asyncio.create_task(self._sweep())

    async def note_membership(self, server: int, *, left: bool) -> None:
        """Records that the bot has joined the server or, with `left`, been removed from it."""
        self._last_use_recorded_on.pop(server, None)  # so that a later use today is noted afresh
        left_at = self._now().later_of_host_and_discord if left else None
        await self._client.database.transact(
            lambda connection: retention.note_membership(
                connection, server, self._application_id, left_at
            )
        )

    async def note_use_without_bot(self, server: int) -> None:
        """Records, once a day, the use of a server that has the bot's commands but not the bot.

        Such a server cannot remove the bot, so its data is erased once it has long gone unused.
        """
        today = discord.utils.utcnow().date()
        if self._last_use_recorded_on.get(server) == today or self._client.stopping:
            return
        used_at = self._now().later_of_host_and_discord  # a wrong clock then only delays erasure
        with suppress(NotSaved):
            await self._client.database.transact(
                lambda connection: retention.note_use_without_bot(connection, server, used_at)
            )
            self._last_use_recorded_on[server] = today

    @tasks.loop(hours=24)
    async def daily(self) -> None:
        self._last_use_recorded_on.clear()  # it only spares repeated writes within a day
        await self._finish_erasures()
        await self._back_up()
        await self._sweep()

    async def back_up_if_due(self) -> None:
        """Takes today's backup, which the daily timer misses if the computer was asleep."""
        if self.daily.is_running() and self._backed_up_on != discord.utils.utcnow().date():
            await self._back_up()

    async def _back_up(self) -> None:
        now = discord.utils.utcnow()
        self._backed_up_on = now.date()
        async with self._backing_up:
            with _logging_failure("Today's backup"):
                await asyncio.to_thread(self._backups.take_daily, now)

    async def _finish_erasures(self) -> None:
        """Finishes erasures that were interrupted, as by a crash or a full disk."""
        database = self._client.database
        with _logging_failure("Finishing an erasure"):
            for server, user in await database.transact(erasure.pending):
                erase_batch = erasure.batch_eraser_for(user)
                await database.in_batches(partial(_erase_in_server, erase_batch, server))
                # The log may still hold the erased rows.
                await database.empty_write_ahead_log()

    async def _sweep(self) -> None:
        """Erases the servers that are due, and then every other server's expired data."""
        async with self._sweeping:
            now = self._now()
            database = self._client.database
            self._swept_at = now.earlier_of_host_and_discord
            with _logging_failure("Today's erasing of servers"):
                await self._erase_servers(now)
            with _logging_failure("Today's sweep of old data"):
                for server in await database.transact(retention.servers):
                    await database.in_batches(
                        partial(retention.delete_expired_batch, server=server, now=now)
                    )
                await database.empty_write_ahead_log()

    async def _erase_servers(self, now: BothClocks) -> None:
        """Erases the servers that removed the bot or went unused long ago, after a backup."""
        database = self._client.database
        joined_servers = {guild.id for guild in self._client.guilds}
        due = await database.transact(
            lambda connection: retention.begin_sweep(
                connection, joined_servers, self._application_id, now
            )
        )
        if not due:
            return
        backup = await asyncio.to_thread(self._backups.take, "erasure", discord.utils.utcnow())
        for server, why in due:
            log.warning("Erasing server %d, as %s. Its data is in %s", server, why, backup)
            await database.in_batches(partial(self._erase_batch_if_due, server, now))

    def _erase_batch_if_due(self, server: int, now: BothClocks, connection: Connection) -> bool:
        """Erases one batch of the server's data. Returns whether there is more to erase."""
        servers_due = dict(retention.due(connection, self._application_id, now))
        if server not in servers_due:  # it has come back since the sweep began
            return False
        return erasure.erase_server(Store(connection, server))


def _erase_in_server(
    erase_batch: erasure.ErasureBatch, server: int, connection: Connection
) -> bool:
    """Erases one batch from the server's store. Returns whether there is more to erase."""
    return erase_batch(Store(connection, server))


@contextmanager
def _logging_failure(what: str) -> Iterator[None]:
    """Logs and swallows an exception, which would otherwise end the daily loop and its backups."""
    try:
        yield
    except Exception:
        log.exception("%s failed", what)
