"""A forecast beside a bare loop over the same attack rule: no turns, events or effects."""

import random
from itertools import islice
from time import process_time

from benchmarks.report import report
from bot.actions.odds.calculations import FORECAST_FIGHTS, FORECAST_SECONDS, seeded
from bot.rules.analysis.forecast import forecast_of
from bot.rules.analysis.tactics import fights
from bot.rules.outcomes import Modifier
from tests.battles import battle_of

SIDES = {
    "lejendary": (
        "health 55, precision 40, speed 11, weapons 50, sword d20, armor 4",
        "health 40, precision 30, speed 10, weapons 45, axe 4-20, armor 3",
    ),
    "extacy": (
        "hp 30, hit 40%, evade 20%, rifle 3d4, soak 25",
        "hp 25, hit 35%, evade 20%, gun 3d4, soak 25",
    ),
}
ROUNDS = 5


def bare_loop(battle, roll, number):
    sheets, switches, plain, attacks = battle.sheets, battle.switches, Modifier(), 0
    weapons = {who: sheet.weapon_per_attack(None)[0] for who, sheet in sheets.items()}
    for _ in range(number):
        health = {who: sheet.health.current for who, sheet in sheets.items()}
        sides = battle.standing(foes=False), battle.standing(foes=True)
        while all(sides):
            for ours, theirs in (sides, sides[::-1]):
                for who in ours:
                    if not theirs:
                        break
                    target, attacks = random.choice(theirs), attacks + 1
                    if hit := sheets[who].attack(weapons[who], plain, roll).hit:
                        health[target] -= sheets[target].roll_hit_taken(hit, roll, switches).taken
                        if health[target] <= 0:
                            theirs.remove(target)
    return attacks


def whole_rules(battle, roll, number):
    return forecast_of(battle, islice(fights(battle, roll, random.choice), number)).attacks


def timed(play, battle, number):
    started = process_time()
    return play(battle, seeded()[0], number), process_time() - started


def against_a_bare_loop():
    for game, (ours, theirs) in SIDES.items():
        battle = battle_of(game, dict.fromkeys("ABCD", ours), dict.fromkeys("WXYZ", theirs))
        rounds = [
            [timed(play, battle, FORECAST_FIGHTS // ROUNDS) for play in (bare_loop, whole_rules)]
            for _ in range(ROUNDS)
        ]
        bare, full = (max(n / seconds for n, seconds in runs) for runs in zip(*rounds, strict=True))
        figure = f"{full / bare:.2f}x: {full:,.0f} attacks/s beside {bare:,.0f}"
        report(f"Forecast, {game}", figure, "0.18x", full / bare >= 0.18)
        seconds = sum(run[1][1] for run in rounds)
        figure = f"{seconds:.1f} s for {FORECAST_FIGHTS:,} fights"
        report(
            "  four against four",
            figure,
            f"{FORECAST_SECONDS - 2} s",
            seconds < FORECAST_SECONDS - 2,
        )
