"""How the worker processes are shared."""

import asyncio
import threading

from bot import worker
from bot.ui.workers import WORKERS, Workers
from bot.worker import Handle


async def test_background_jobs_leave_a_worker_free_for_an_answer(monkeypatch):
    answered = threading.Event()
    monkeypatch.setattr(worker, "run", lambda job, _: job())
    workers = Workers()
    background = [
        workers.run_in_background(server, lambda: answered.wait(5), Handle())
        for server in range(WORKERS)
    ]
    *saw_the_answer, _ = await asyncio.gather(*background, workers.run(0, answered.set, Handle()))
    assert saw_the_answer == [True] * WORKERS
