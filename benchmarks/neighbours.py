"""One server plays on, while another does the heaviest things that the limits allow."""

import asyncio
import json
import re
from contextlib import AsyncExitStack, suppress
from functools import partial
from itertools import cycle
from math import inf
from pathlib import Path
from time import perf_counter

from benchmarks import campaigns, heavy
from benchmarks.process import start
from benchmarks.report import report
from tests.loopback import SERVER

PLAY = [
    ("reads", "attack", {"target": "her", "focused": "target"}),
    ("reads", "character edit", {}),
    ("writes", "attack", {"target": "Hero 1"}),
]
PAUSE = 0.01  # seconds between the quiet server's commands


def resident(pid):
    """Megabytes, of a process and all its children."""
    with suppress(OSError, TypeError):  # a worker may end at any time
        own = int(re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1])
        lists = Path(f"/proc/{pid}/task").glob("*/children")
        children = [child for path in lists for child in path.read_text().split()]
        # Until it has started its own program, a child shares its parent's memory.
        workers = [c for c in children if "bot.worker" in Path(f"/proc/{c}/cmdline").read_text()]
        return own / 1024 + sum(map(resident, workers))
    return 0


async def meanwhile(discord, process, work):
    """How long `work` took, the quiet server's waits by their kind, and the most memory seen."""
    started, waits, most = perf_counter(), {"reads": [], "writes": []}, 0
    working, answers = asyncio.create_task(work()), []

    def note(kind, sent, answer):
        deferred = kind == "writes" and "embeds" not in answer.result()
        waits[kind].append(inf if deferred else perf_counter() - sent)

    for kind, command, options in cycle(PLAY):
        sent, answer = perf_counter(), await discord.send(command, **options)
        answer.add_done_callback(partial(note, kind, sent))
        answers.append(answer)
        most = max(most, resident(process.pid))
        await asyncio.sleep(PAUSE)
        if working.done() and len(answers) > 2 * len(PLAY):
            break
    took = perf_counter() - started
    await asyncio.gather(working, *answers)
    return took, waits, most


async def measure(discord, process, what, work):
    took, waits, most = await meanwhile(discord, process, work)
    reads, writes = (sorted(waits[kind])[len(waits[kind]) * 99 // 100] for kind in waits)
    written = "deferred, past 1500" if writes == inf else f"{writes * 1e3:.0f}"
    figure = f"p99 {reads * 1e3:.0f} ms, writes {written} ms, {most:.0f} MB, done in {took:.1f} s"
    report(what, figure, "250 ms, 1500 ms, 300 MB", reads <= 0.25 and writes <= 1.5 and most < 300)


async def beside_the_heaviest(folder):
    async with AsyncExitStack() as stack:
        discord, process = await start(stack, folder / "shared.db", (SERVER, heavy.HEAVY))
        await campaigns.play_one_server(discord)
        discord.files, other = heavy.files(), heavy.Server(discord)
        refused = {
            "1,000 rows of 194 columns": "wide.csv",
            "10 MB of short rows": "long.csv",
            "Too many ledger lines": "too-many.json",
        }
        works = {
            **{what: partial(other.refused, name) for what, name in refused.items()},
            "The largest CSV": partial(other.import_table, "widest.csv"),
            "Undoing it": other.undo,
            "The largest workbook": partial(other.import_table, "widest.xlsx"),
            "Undoing that too": other.undo,
            "10 MB of sheets": partial(other.import_server, "sheets.json"),
            "Exporting them": other.export_server,
            "Importing them over themselves": partial(other.import_again, "sheets.json"),
            "Undoing that": other.undo,
            "Undoing the first": other.undo,
            "10 MB of ledger lines": partial(other.import_server, "ledgers.json"),
            "Undoing those": other.undo,
            "Importing those again": partial(other.import_server, "ledgers.json"),
            "Exporting those": other.export_server,
            "And over themselves": partial(other.import_again, "ledgers.json"),
            "Erasing that server": partial(other.erase, "server"),
            "Starting a fight of 60": other.set_up_a_fight,
            "Attacks by 59 at once": other.group_attacks,
            "5,000 attacks in it": other.single_attacks,
            "Forecasting it": other.forecast,
            "Odds that pass their cap": other.odds,
            "Its log, recap and luck": other.read_the_log,
            "Erasing its GM": partial(other.erase, "me"),
        }
        for what, work in works.items():
            await measure(discord, process, what, work)


async def moving_the_largest(folder):
    """It is exported, imported into another server, and exported again to be compared."""
    async with AsyncExitStack() as stack:
        discord, process = await start(stack, folder / "largest.db", (SERVER, heavy.HEAVY))
        await campaigns.play_one_server(discord)
        source, target, parts = heavy.Server(discord), heavy.Server(discord, heavy.HEAVY + 1), []
        await source.fill(heavy.largest_server())

        async def export():
            parts.extend(await source.export_server())

        await measure(discord, process, "Exporting the largest server", export)
        what = f"Importing its {len(parts)} parts, {sum(map(len, parts)) / 2**20:.0f} MB"
        await measure(discord, process, what, partial(target.fill, parts))
        for part, again in zip(parts, await target.export_server(), strict=True):
            assert all(
                json.loads(part)[k] == json.loads(again)[k] for k in ("characters", "macros")
            )


async def growth(folder):
    """A usual bestiary, and ten times as many rows."""
    costs = []
    for number in (100, 1_000):
        async with AsyncExitStack() as stack:
            discord, process = await start(stack, folder / f"{number}.db", (SERVER, heavy.HEAVY))
            await campaigns.play_one_server(discord)
            discord.files = {"foes.csv": heavy.csv(heavy.rows(number, 20))}
            before = resident(process.pid)
            work = partial(heavy.Server(discord).import_table, "foes.csv")
            took, _, most = await meanwhile(discord, process, work)
            costs.append((took, most - before))
    (time, memory), (more_time, more_memory) = costs
    figure = f"{more_time / time:.1f}x the time, {more_memory / memory:.1f}x the added memory"
    report("Ten times the rows", figure, "10x", max(more_time / time, more_memory / memory) <= 10)
