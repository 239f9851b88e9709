"""Sharing the worker processes: each server runs one job at a time, and servers take turns."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TypeVar
from weakref import WeakValueDictionary

from bot import worker
from bot.rules.refusal import Refusal

T = TypeVar("T")

WORKERS = 2
MAX_WAITING = 8  # for each server


class Workers:
    def __init__(self) -> None:
        self._free = asyncio.Semaphore(WORKERS)
        self._locks: WeakValueDictionary[tuple[int, str], asyncio.Lock] = WeakValueDictionary()
        self._waiting: Counter[tuple[int, str]] = Counter()
        self._stopped = False

    @asynccontextmanager
    async def queued(self, server: int, queue: str = "files") -> AsyncIterator[None]:
        key = server, queue
        if self._waiting[key] >= MAX_WAITING:
            raise Refusal("This server has several slow jobs waiting. Try again in a moment.")
        self._waiting[key] += 1
        try:
            async with self._locks.setdefault(key, asyncio.Lock()):
                yield
        finally:
            self._waiting -= Counter([key])

    async def run(self, server: int, job: worker.Job[T]) -> T:
        async with self.queued(server, "jobs"), self._free:
            if self._stopped:
                raise Refusal(worker.RESTARTING)
            return await asyncio.to_thread(worker.run, job)

    def stop(self) -> None:
        self._stopped = True
        worker.stop_all()
