"""Measures each figure in docs/performance.md beside its peer, and prints them. Linux only."""

import asyncio
import platform
import tempfile
from os import cpu_count
from pathlib import Path

from benchmarks import dice, evening, forecast, lists, neighbours, process


async def main():
    print(f"Python {platform.python_version()}, {platform.machine()}, {cpu_count()} cores")
    dice.against_d20()
    dice.worst_rolls()
    forecast.against_a_bare_loop()
    # Beside the checkout, since a temporary folder may be in memory, where a sync costs nothing.
    with tempfile.TemporaryDirectory(prefix=".bench-", dir=".") as name:
        folder = Path(name).resolve()
        await evening.requests_for_each_action(folder)
        await evening.a_forecasts_first_answer(folder)
        await process.rates_and_memory(folder)
        await process.at_scale(folder)
        await neighbours.beside_the_heaviest(folder)
        await lists.the_longest_lists(folder)
        await neighbours.moving_the_largest(folder)
        await neighbours.growth(folder)


asyncio.run(main())
