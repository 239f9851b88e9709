"""Sums up the fights that a forecast has played."""

from collections import Counter
from collections.abc import Iterator
from math import sqrt
from typing import NamedTuple

from bot.rules.analysis.tactics import Played
from bot.rules.battle.battle import Battle


class Forecast(NamedTuple):
    fights: int
    won: int
    undecided: int
    anyone_down: int
    down: Counter[str]
    lengths: list[int]  # sorted
    health: list[tuple[int, int, int]]  # the party's at each tick: 10th, 50th, 90th percentile
    attacks: int

    @property
    def margin(self) -> float:
        """Returns the win rate's 95% margin of error: 0.03 means "give or take 3 points".

        It is the distance to the far end of the Wilson score interval, a textbook formula.
        """
        z = 1.96  # the standard deviations that cover 95%
        n = self.fights
        win_rate = self.won / n
        divisor = 1 + z * z / n
        centre = (win_rate + z * z / (2 * n)) / divisor
        half_width = z * sqrt(win_rate * (1 - win_rate) / n + z * z / (4 * n * n)) / divisor
        return abs(centre - win_rate) + half_width


def forecast_of(battle: Battle, played: Iterator[Played]) -> Forecast:
    """Sums up the fights that were `played` from this battle."""
    party = {c.id for c in battle.combatants if not c.foe}
    won = undecided = anyone_down = attacks = 0
    times_down: Counter[str] = Counter()
    health_histories = []
    for fight in played:
        if fight.is_won:
            won += 1
        elif fight.is_undecided:
            undecided += 1
        if fallen_members := fight.fell & party:
            anyone_down += 1
            times_down.update(fallen_members)
        health_histories.append(fight.health)
        attacks += fight.attacks

    return Forecast(
        fights=len(health_histories),
        won=won,
        undecided=undecided,
        anyone_down=anyone_down,
        down=times_down,
        # A history has the health at the start, and then after each tick.
        lengths=sorted(len(history) - 1 for history in health_histories),
        health=_health_bands(health_histories),
        attacks=attacks,
    )


def _health_bands(histories: list[list[int]]) -> list[tuple[int, int, int]]:
    """Returns the 10th, 50th and 90th percentile of health at each tick, until 90% of fights end.

    Each of `histories` lists the party's health at each tick of one fight.
    """
    fight_count = len(histories)
    index_10th, index_50th, index_90th = fight_count // 10, fight_count // 2, fight_count * 9 // 10
    lengths = sorted(map(len, histories))
    bands = []
    for tick in range(lengths[index_90th]):
        # A fight that is over stays at its last health.
        healths = sorted(history[min(tick, len(history) - 1)] for history in histories)
        bands.append((healths[index_10th], healths[index_50th], healths[index_90th]))
    return bands
