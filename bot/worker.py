"""Slow work, in a process of its own that is capped in time and memory."""

import logging
import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from bot.rules.refusal import Refusal

log = logging.getLogger(__name__)

T = TypeVar("T")

MEGABYTES = 200
RESTARTING = "I am restarting, and nothing was saved. Try again shortly."
_WALL_CLOCK_FACTOR = 20  # a job's wall-clock limit, as a multiple of its processor time


class Job(NamedTuple, Generic[T]):
    work: Callable[[], T]  # pickled, as is its result
    cpu_seconds: float  # of processor time
    over_limit_message: str  # the refusal's message if the job exceeds a cap
    megabytes: int = MEGABYTES


class Stopped(Exception):
    """The job was stopped through its `StopHandle`."""


class StopHandle:
    """Lets another thread stop a job, and any later one that is run with the same handle."""

    def __init__(self) -> None:
        self.stopped = False
        self.process: subprocess.Popen[bytes] | None = None

    def stop(self) -> None:
        self.stopped = True
        if self.process:
            self.process.terminate()


def run(job: Job[T], handle: StopHandle | None = None) -> T:
    """Runs a job in a new process and returns its result. It blocks, so call it from a thread."""
    handle = handle or StopHandle()
    with _start_process() as process:
        handle.process = process
        if handle.stopped:  # while the process was starting
            process.terminate()
        try:
            request = pickle.dumps((job.work, job.cpu_seconds, job.megabytes))
            stdout, stderr = process.communicate(
                request, timeout=job.cpu_seconds * _WALL_CLOCK_FACTOR
            )
        except subprocess.TimeoutExpired:
            process.kill()
            raise Refusal("The host is too busy for that just now. Try again shortly.") from None
    if handle.stopped:
        raise Stopped
    if process.returncode:
        raise _failure(job, process.returncode, stderr.decode(errors="replace"))
    result: T
    refusal_message, result = pickle.loads(stdout)  # as `_main` wrote them
    if refusal_message:
        raise Refusal(refusal_message)
    return result


def _start_process() -> subprocess.Popen[bytes]:
    """Starts a Python that runs `_main`, with no DISCORD_TOKEN in its environment."""
    return subprocess.Popen(
        [sys.executable, "-m", "bot.worker"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        cwd=Path(__file__).parents[1],  # so that `bot` is this package and no other
        env={name: value for name, value in os.environ.items() if name != "DISCORD_TOKEN"},
    )


def _failure(job: Job[T], exit_code: int, stderr: str) -> Exception:
    """Returns the exception to raise for a worker that ended without an answer."""
    if exit_code > 0:  # Python ended with an error
        if "MemoryError" in stderr or "RecursionError" in stderr:
            return Refusal(job.over_limit_message)
        return RuntimeError(f"A worker failed:\n{stderr}")
    ending_signal = -exit_code  # a negative exit code is the signal that ended the process
    # SIGPROF means that CPU time ran out. SIGABRT or SIGSEGV means that C code was refused memory.
    if ending_signal in (signal.SIGPROF, signal.SIGABRT, signal.SIGSEGV):
        return Refusal(job.over_limit_message)
    if ending_signal == signal.SIGTERM:
        return Refusal(RESTARTING)
    log.warning("A worker was ended by signal %d. The host may be short of memory.", ending_signal)
    return Refusal(
        "The host stopped that work, and nothing was saved. Try again, and tell the bot's host if "
        "it goes on."
    )


def _main() -> None:
    """Runs the job pickled on stdin, and pickles (refusal message or "", result) to stdout."""
    work, seconds, megabytes = pickle.load(sys.stdin.buffer)
    if sys.platform == "linux":  # macOS does not enforce this limit
        import resource

        # Unlike RLIMIT_AS, this leaves out mapped files, such as 200 MB of installed locales.
        resource.setrlimit(resource.RLIMIT_DATA, (megabytes * 2**20, megabytes * 2**20))
    if sys.platform != "win32":  # Windows has no timer for processor time
        signal.setitimer(signal.ITIMER_PROF, seconds)  # its signal ends the process
    try:
        answer = "", work()
    except Refusal as refusal:
        answer = str(refusal), None
    pickle.dump(answer, sys.stdout.buffer)


if __name__ == "__main__":
    _main()
