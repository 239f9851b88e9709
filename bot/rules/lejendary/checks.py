"""Checks: d100 at or under the score."""

import re
from math import floor

from bot.rules.outcomes import Score
from bot.rules.refusal import Ask
from bot.rules.text.names import fold

SPEED_MULTIPLES = (2, 3, 4)
SPEED_CHECKS = [f"Speed x{multiple}" for multiple in SPEED_MULTIPLES]
SPEED_TIMES = re.compile(r"(?:sp(?:d|e|ee|eed)?) ?[x×*]? ?([0-9]{1,3})|([0-9]{1,3}) ?[x×*] ?speed")


def succeeds(natural: int, target: int) -> bool:
    """Returns whether the d100's face is at most `target`. A 1 always succeeds, and 100 never."""
    return natural == 1 or (natural != 100 and natural <= target)


def speed_score(speed: float, typed: str) -> Score:
    """Returns Speed times the 3 of `speed x3`, or asks for a multiple that Speed is checked at."""
    if times := SPEED_TIMES.fullmatch(fold(typed)):
        multiple = int(times[1] or times[2])
        if multiple in SPEED_MULTIPLES:
            return Score(f"Speed x{multiple}", floor(speed * multiple))
    raise Ask("Speed is checked at x2, x3 or x4, as the GM says. Which?", "score", SPEED_CHECKS)
