"""Checks: d100 at or under the score."""

import re
from math import floor

from bot.rules.outcomes import Score

SPEED_MULTIPLES = (2, 3, 4)
SPEED_TIMES = re.compile(r"(?:sp(?:d|e|ee|eed)?) ?[x×*]? ?([0-9]{1,3})|([0-9]{1,3}) ?[x×*] ?speed")


def succeeds(natural: int, target: int) -> bool:
    return natural == 1 or (natural != 100 and natural <= target)


def speed_score(speed: float, multiple: int) -> Score:
    return Score(f"Speed x{multiple}", floor(speed * multiple))
