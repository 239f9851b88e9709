"""Sharing the worker processes: a server's jobs wait in a queue, and servers take turns."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TypeVar
from weakref import WeakValueDictionary

from bot import worker
from bot.rules.refusal import Refusal
from bot.worker import Job, StopHandle, Stopped

T = TypeVar("T")

WORKERS = 2
MAX_WAITING = 8  # for each server


class Workers:
    def __init__(self) -> None:
        self._free_workers = asyncio.Semaphore(WORKERS)
        self._background_lock = asyncio.Lock()  # background jobs run one at a time
        # A queue is a lock and a count of its jobs, each keyed by (server, queue name).
        self._locks: WeakValueDictionary[tuple[int, str], asyncio.Lock] = WeakValueDictionary()
        self._waiting: Counter[tuple[int, str]] = Counter()

        self._running: set[StopHandle] = set()
        # For each message id, the one job that may draw its result there.
        self._job_by_message: WeakValueDictionary[int, StopHandle] = WeakValueDictionary()
        self._shutting_down = False

    @asynccontextmanager
    async def queued(self, server: int, queue: str) -> AsyncIterator[None]:
        """Waits for a turn in the server's queue of that name, or refuses if that is full."""
        key = server, queue
        if self._waiting[key] >= MAX_WAITING:
            raise Refusal("This server has several slow jobs waiting. Try again in a moment.")
        self._waiting[key] += 1
        try:
            async with self._locks.setdefault(key, asyncio.Lock()):
                yield
        finally:
            self._waiting -= Counter([key])  # unlike `[key] -= 1`, this drops a count of 0

    async def run(self, server: int, job: Job[T], handle: StopHandle) -> T:
        async with self.queued(server, "jobs"):
            return await self._run(job, handle)

    async def run_in_background(self, server: int, job: Job[T], handle: StopHandle) -> T:
        """Runs one such job at a time, so that a worker stays free for anyone who is waiting."""
        async with self.queued(server, "background"), self._background_lock:
            return await self._run(job, handle)

    async def _run(self, job: Job[T], handle: StopHandle) -> T:
        """Runs the job once a worker is free. Raises `Stopped` if `handle` stops it."""
        async with self._free_workers:
            self._running.add(handle)
            try:
                if self._shutting_down or handle.stopped:
                    raise Stopped
                return await asyncio.to_thread(worker.run, job, handle)
            except Stopped:
                if self._shutting_down:
                    raise Refusal(worker.RESTARTING) from None
                raise
            finally:
                self._running.remove(handle)

    def stop_earlier_job(self, message_id: int, handle: StopHandle) -> None:
        """Stops any other job that was to redraw the message, and reserves it for `handle`."""
        earlier = self._job_by_message.get(message_id)
        if earlier and earlier is not handle:
            earlier.stop()
        self._job_by_message[message_id] = handle

    def claim(self, message_id: int, handle: StopHandle) -> bool:
        """Reserves the redrawing of a message for `handle`. Returns False if another job has it."""
        return self._job_by_message.setdefault(message_id, handle) is handle

    def stop(self) -> None:
        self._shutting_down = True
        for handle in self._running:
            handle.stop()
