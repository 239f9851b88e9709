"""How the worker processes are shared and capped."""

import asyncio
import os
import signal
import threading
from functools import partial

import pytest

from bot import worker
from bot.actions.odds import calculations
from bot.rules.refusal import Refusal
from bot.ui.workers import WORKERS, Workers
from bot.worker import MEGABYTES, Job, StopHandle


async def test_background_jobs_leave_a_worker_free_for_an_answer(monkeypatch):
    answered = threading.Event()
    monkeypatch.setattr(worker, "run", lambda job, _: job())
    workers = Workers()
    background = [
        workers.run_in_background(server, lambda: answered.wait(5), StopHandle())
        for server in range(WORKERS)
    ]
    *saw_the_answer, _ = await asyncio.gather(
        *background, workers.run(0, answered.set, StopHandle())
    )
    assert saw_the_answer == [True] * WORKERS


def test_a_mapped_file_such_as_all_the_locales_does_not_count_as_a_workers_memory(
    tmp_path, monkeypatch
):
    with (tmp_path / "locale-archive").open("wb") as archive:
        archive.truncate(2 * MEGABYTES * 2**20)
    (tmp_path / "sitecustomize.py").write_text(
        f"import mmap\nfile = open({archive.name!r}, 'rb')\n"
        "locales = mmap.mmap(file.fileno(), 0, mmap.MAP_PRIVATE, mmap.PROT_READ)"
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    assert worker.run(Job(partial(calculations.dice, "3d4"), 10, "too much")).file
    with pytest.raises(Refusal, match="too much"):
        worker.run(Job(partial(bytearray, MEGABYTES * 2**20), 10, "too much"))


@pytest.mark.parametrize(
    ("name", "why"),
    [("SIGKILL", "host stopped"), ("SIGHUP", "host stopped"), ("SIGABRT", "too much")],
)
def test_only_a_worker_that_passed_a_cap_blames_its_job(name, why):
    with pytest.raises(Refusal, match=why):
        worker.run(Job(partial(signal.raise_signal, signal.Signals[name]), 10, "too much"))


def test_a_worker_does_not_give_way_to_the_hosts_other_programs():
    assert worker.run(Job(partial(os.nice, 0), 10, "")) == os.nice(0)
