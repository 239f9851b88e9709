"""The real process on loopback, with ten commands in flight."""

import asyncio
import os
import random
import re
from contextlib import AsyncExitStack
from pathlib import Path
from statistics import median, quantiles
from time import perf_counter
from timeit import timeit
from typing import NamedTuple

from benchmarks import campaigns
from benchmarks.report import report
from tests.loopback import SERVER, FakeDiscord

IN_FLIGHT = 10
ROUNDS = 7
_choices = random.Random(1)


def _foe():
    return f"Hero {_choices.randrange(1, campaigns.CHARACTERS)}"


COMMANDS = {
    "/roll": lambda: ("roll", {"dice": "3d4+2"}),
    "/attack": lambda: ("attack", {"target": _foe()}),
    "/attack in a fight": lambda: ("attack", next(campaigns.TURNS)),
    "/sheet": lambda: ("sheet", {"who": _foe()}),
    "autocomplete": lambda: ("attack", {"target": "her", "focused": "target"}),
}
_EXPECTED = {
    "/roll": "ok|rolls",
    "/attack": "attacks Hero",
    "/attack in a fight": "attacks Hero",
    "/sheet": "Weapons 55",
    "autocomplete": "Hero 1",
}


class Run(NamedTuple):
    rate: float
    times: list[float]


async def load(discord, names, total):
    times = []

    async def user():
        for number in range(total // IN_FLIGHT):
            name = names[number % len(names)]
            command, options = COMMANDS[name]()
            sent = perf_counter()
            answer = await (
                await discord.send(command, server=_choices.choice(discord.servers), **options)
            )
            times.append(perf_counter() - sent)
        assert re.search(_EXPECTED[name], str(answer)), answer

    started = perf_counter()
    await asyncio.wait_for(asyncio.gather(*(user() for _ in range(IN_FLIGHT))), 600)
    return Run(total / (perf_counter() - started), times)


async def side_by_side(pairs, total):
    """Each (discord, command) takes its turn in every round, so that all meet the same noise."""
    rounds = [
        [await load(discord, [name], total) for discord, name in pairs] for _ in range(ROUNDS + 1)
    ]
    return [
        Run(median(run.rate for run in runs), [time for run in runs for time in run.times])
        for runs in zip(*rounds[1:], strict=True)
    ]


async def start(stack, database, servers=(SERVER,), **how):
    discord = await stack.enter_async_context(FakeDiscord(servers))
    process = await stack.enter_async_context(discord.running(database, **how))
    if not how:  # the day's backup and sweep come first
        while not any(database.with_name("backups").glob(f"{database.stem}-*daily.db")):
            await asyncio.sleep(0.5)
        await asyncio.sleep(1)
    return discord, process


def megabytes(process):
    return (
        int(re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1]) / 1024
    )


def sync_time(folder):
    with (folder / "sync").open("wb", buffering=0) as file:
        return timeit(lambda: (file.write(b"x" * 4096), os.fsync(file)), number=200) / 200


async def rates_and_memory(folder):
    print(f"One write and sync on this disk: {sync_time(folder) * 1e3:.2f} ms")
    async with AsyncExitStack() as stack:
        idle, idle_process = await start(
            stack, folder / "idle.db", program="benchmarks.idle_bot:main"
        )
        ours, our_process = await start(stack, folder / "rates.db")
        await campaigns.play_one_server(ours)

        floor, rolls, attacks = await side_by_side(
            [(idle, "/roll"), (ours, "/roll"), (ours, "/attack")], 3_000
        )
        for name, run, target in [("/roll", rolls, 0.65), ("/attack", attacks, 0.2)]:
            ratio = run.rate / floor.rate
            figure = f"{ratio:.2f}x its rate: {run.rate:,.0f}/s beside {floor.rate:,.0f}/s"
            report(f"{name} beside doing nothing", figure, f"{target}x", ratio >= target)
        p99 = quantiles(attacks.times, n=100)[-1]
        report("/attack, 99th percentile", f"{p99 * 1e3:.1f} ms", "50 ms", p99 < 0.05)

        mixed = ["/roll", "/attack", "/sheet", "autocomplete"]
        await load(idle, ["/roll"], 100_000)
        await load(ours, mixed, 50_000)
        halfway = megabytes(our_process)
        await load(ours, mixed, 50_000)
        mine, peer = megabytes(our_process), megabytes(idle_process)
        figure = f"{mine / peer:.2f}x: {mine:.1f} MB beside {peer:.1f} MB"
        report("Memory after 100,000 commands", figure, "1.8x", mine / peer <= 1.8)
        report(
            "Growth over the last 50,000", f"{mine - halfway:+.1f} MB", "level", mine - halfway < 1
        )

        await campaigns.start_a_fight_of_eight(ours)
        floor, fight = await side_by_side([(idle, "/roll"), (ours, "/attack in a fight")], 1_000)
        p99 = quantiles(fight.times, n=100)[-1]
        figure = f"{fight.rate / floor.rate:.2f}x: {fight.rate:,.0f}/s, p99 {p99 * 1e3:.0f} ms"
        report("/attack in a fight of eight", figure, "p99 100 ms", p99 < 0.1)


async def at_scale(folder):
    async with AsyncExitStack() as stack:
        discord, process = await start(stack, folder / "one.db")
        await campaigns.play_one_server(discord)
        process.terminate()
        await process.wait()
    servers = range(SERVER, SERVER + 2_000)
    sizes = campaigns.multiply(folder / "one.db", folder / "many.db", servers)
    print("The large database: {:,} servers, {:,} characters, {:,} actions".format(*sizes))
    async with AsyncExitStack() as stack:
        one, _ = await start(stack, folder / "one.db")
        many, _ = await start(stack, folder / "many.db", servers)
        os.sync()
        for name in ("/attack", "/sheet", "autocomplete"):
            small, large = await side_by_side([(one, name), (many, name)], 2_000)
            ratio = small.rate / large.rate
            figure = (
                f"{ratio:.2f}x the time: {1e3 / large.rate:.2f} ms beside {1e3 / small.rate:.2f} ms"
            )
            report(f"{name} at scale", figure, "1.3x", ratio <= 1.3)
