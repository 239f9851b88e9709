"""Runs one of `calculations` in a process of its own, which can be capped and stopped."""

import pickle
import subprocess
import sys
import threading
from pathlib import Path

from bot.cards.card import Card
from bot.rules.refusal import Refusal

SECONDS = 2
MEGABYTES = 200
ODDS_PER_MINUTE = 20  # for each user
_START_UP = 0.5  # seconds for Python to start and import the rules

_SLOTS = threading.BoundedSemaphore(2)
_TOO_MUCH = (
    f"Those odds would take over {SECONDS} seconds or {MEGABYTES} MB to work out, which is the "
    "limit. Try fewer or smaller dice."
)


def calculate(name: str, *arguments: object) -> Card:
    """Blocks, so call it from a thread. Going by name keeps icepool and Pillow out of the bot."""
    if not _SLOTS.acquire(timeout=SECONDS + _START_UP):
        raise Refusal("I am busy with other people's odds. Ask again in a moment.")
    try:
        done = subprocess.run(
            [sys.executable, "-m", "bot.actions.calculations"],
            input=pickle.dumps((name, arguments, MEGABYTES)),
            capture_output=True,
            timeout=SECONDS + _START_UP,
            cwd=Path(__file__).parents[2],  # so that `bot` is this package and no other
        )
    except subprocess.TimeoutExpired:
        raise Refusal(_TOO_MUCH) from None
    finally:
        _SLOTS.release()
    if done.returncode < 0 or b"MemoryError" in done.stderr or b"RecursionError" in done.stderr:
        raise Refusal(_TOO_MUCH)
    if done.returncode:
        raise RuntimeError(f"The odds worker failed:\n{done.stderr.decode(errors='replace')}")
    card: Card = pickle.loads(done.stdout)
    return card
