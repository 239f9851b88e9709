"""Parsing, rolling and formatting, in this process."""

from contextlib import suppress
from statistics import geometric_mean, median
from timeit import repeat, timeit

import d20

from benchmarks.report import report
from bot.app import fair_roll
from bot.cards.rolls import roll_text
from bot.rules.dice.grammar import parse
from bot.rules.dice.roller import roll_all
from bot.rules.refusal import Refusal

EXPRESSIONS = ["1d20", "1d100", "3d4+2", "4d6kh3", "2d20kl1+5", "(1d8+4)*2", "8d6e6"]
WORST = [
    "20#d6" + "+1" * 247,
    "20#d6" + "+(1)" * 123,
    "20#" + "+".join(["d9"] * 50) + "+1" * 173,
    "20#" + "+".join(["d2kh1"] * 50) + "+(1)" * 49,
    "20#d6" + ("+" + "(" * 32 + "1" + ")" * 32) * 7,
    "20#d6" + ("+" + "(-" * 31 + "1" + ")" * 31) * 5,
    "20#d6" + "+1[*]" * 99,
    "20#50d6" + "k9" * 246,
    "1000d1000000" + "dl1" * 162,
    "(" * 32 + "d6" + "+1" * 232 + "+",
    "d1000000!>1",
    "d6" + " k1" * 165 + "x",
    "d6 " + "1 " * 248,
    "d6 a" + "9" * 496,
]


def ours(text, cold):
    if cold:
        parse.cache_clear()
    return roll_text(roll_all(parse(text), fair_roll))


def theirs(text, cold, roller=d20.Roller()):  # noqa: B008
    if cold:
        roller._parse_cache.clear()
    return roller.roll(text).result


def microseconds(work, text, cold):
    return min(repeat(lambda: work(text, cold), number=500, repeat=7)) / 500 * 1e6


def against_d20():
    for cold, target in [(False, 3), (True, 0.9)]:
        times = [
            [microseconds(work, text, cold) for work in (ours, theirs)] for text in EXPRESSIONS
        ]
        mine, peer = map(geometric_mean, zip(*times, strict=True))
        figure = f"{peer / mine:.2f}x its speed: {mine:.1f} µs beside {peer:.1f} µs"
        report(
            f"Dice beside d20, {'cold' if cold else 'warm'}",
            figure,
            f"{target}x",
            peer / mine >= target,
        )


def worst_rolls():
    def answer(text):
        with suppress(Refusal):
            ours(text, cold=True)

    times = {
        text: median(timeit(lambda t=text: answer(t), number=1) for _ in range(15))
        for text in WORST
    }
    worst = max(times, key=times.get)
    report(
        "Worst 500-character roll",
        f"{times[worst] * 1e3:.1f} ms: {worst[:30]}…",
        "20 ms",
        times[worst] <= 0.02,
    )
