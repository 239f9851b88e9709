"""Shares the worker processes out: one at a time for each server, and servers in turn."""

import asyncio
from collections import Counter
from typing import TypeVar
from weakref import WeakValueDictionary

from bot import worker
from bot.rules.refusal import Refusal

T = TypeVar("T")

WORKERS = 2
MAX_WAITING = 6  # for each server


class Workers:
    def __init__(self) -> None:
        self._free = asyncio.Semaphore(WORKERS)
        self._turns: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()
        self._waiting: Counter[int] = Counter()
        self._stopped = False

    async def run(self, server: int, job: worker.Job[T]) -> T:
        if self._waiting[server] >= MAX_WAITING:
            raise Refusal("This server has several slow jobs waiting. Try again in a moment.")
        self._waiting[server] += 1
        try:
            async with self._turns.setdefault(server, asyncio.Lock()), self._free:
                if self._stopped:
                    raise Refusal(worker.RESTARTING)
                return await asyncio.to_thread(worker.run, job)
        finally:
            self._waiting -= Counter([server])

    def stop(self) -> None:
        self._stopped = True
        worker.stop_all()
