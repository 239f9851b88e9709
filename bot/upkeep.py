"""The daily backup, and erasing what has been kept long enough."""

import asyncio
import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import date, datetime
from functools import partial

import discord
from discord.ext import tasks

from bot.store import erasure, retention
from bot.store.backups import Backups
from bot.store.database import Connection, NotSaved
from bot.store.store import Store
from bot.ui.client import Client

log = logging.getLogger(__name__)


def _seconds(now: datetime) -> int:
    return int(now.timestamp())


class Upkeep:
    def __init__(self, client: Client, backups: Backups) -> None:
        self._client, self._backups = client, backups
        self._used_on: dict[int, date] = {}

    @property
    def _application(self) -> int:
        return self._client.application_id or 0

    async def note_membership(self, server: int, *, left: bool) -> None:
        self._used_on.pop(server, None)
        left_at = _seconds(discord.utils.utcnow()) if left else None
        await self._client.database.transact(
            lambda c: retention.note_membership(c, server, self._application, left_at)
        )

    async def note_use_without_bot(self, server: int) -> None:
        """Once a day. Commands work in a server that added the app with no bot user."""
        now = discord.utils.utcnow()
        if self._used_on.get(server) != now.date() and not self._client.stopping:
            with suppress(NotSaved):
                await self._client.database.transact(
                    lambda c: retention.note_use_without_bot(c, server, _seconds(now))
                )
                self._used_on[server] = now.date()

    @tasks.loop(hours=24)
    async def daily(self) -> None:
        now, database = discord.utils.utcnow(), self._client.database
        self._used_on.clear()
        with _logging_failure("Today's backup"):
            await asyncio.to_thread(self._backups.take_daily, now)
        with _logging_failure("Today's erasing of servers"):
            await self._erase_servers(now)
        with _logging_failure("Today's sweep of old data"):
            for server in await database.transact(retention.servers):
                while await database.transact(
                    partial(retention.sweep_some, server=server, now=_seconds(now))
                ):
                    pass
            await database.flush()

    async def _erase_servers(self, now: datetime) -> None:
        database, present = self._client.database, {guild.id for guild in self._client.guilds}
        due = await database.transact(
            lambda c: retention.begin_sweep(c, present, self._application, _seconds(now))
        )
        if not due:
            return
        backup = await asyncio.to_thread(self._backups.take, "erasure", now)
        for server, why in due:
            log.warning("Erasing server %d, as %s. Its data is in %s", server, why, backup)
            while await database.transact(partial(self._erase_some, server, now)):
                pass

    def _erase_some(self, server: int, now: datetime, connection: Connection) -> bool:
        """It may have come back while the backup was taken."""
        still_due = retention.due(connection, self._application, _seconds(now))
        return server in dict(still_due) and erasure.erase_server(Store(connection, server))


@contextmanager
def _logging_failure(what: str) -> Iterator[None]:
    """An exception would end the daily loop, and with it all backups."""
    try:
        yield
    except Exception:
        log.exception("%s failed", what)
