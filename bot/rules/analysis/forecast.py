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
        """Returns the win rate's 95% margin of error, to the far end of Wilson's interval."""
        chance, z, n = self.won / self.fights, 1.96, self.fights
        centre = (chance + z * z / (2 * n)) / (1 + z * z / n)
        reach = z * sqrt(chance * (1 - chance) / n + z * z / (4 * n * n)) / (1 + z * z / n)
        return abs(centre - chance) + reach


def forecast_of(battle: Battle, played: Iterator[Played]) -> Forecast:
    """Sums up the fights that were `played` from this battle."""
    assert battle.fight
    party = {c.id for c in battle.fight.combatants if not c.foe}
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
