"""One server plays on, while another does the heaviest things that the limits allow."""

import asyncio
import re
from contextlib import AsyncExitStack, suppress
from functools import partial
from itertools import cycle
from pathlib import Path
from statistics import quantiles
from time import perf_counter

from benchmarks import campaigns, heavy
from benchmarks.process import start
from benchmarks.report import report
from tests.loopback import SERVER

PLAY = [
    ("attack", {"target": "her", "focused": "target"}),
    ("character edit", {}),
    ("attack", {"target": "Hero 1"}),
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
    """How long `work` took, the quiet server's waits, and the most memory seen."""
    started, waits, most = perf_counter(), [], 0
    working, answers = asyncio.create_task(work()), []
    for command, options in cycle(PLAY):
        sent, answer = perf_counter(), await discord.send(command, **options)
        answer.add_done_callback(lambda _, sent=sent: waits.append(perf_counter() - sent))
        answers.append(answer)
        most = max(most, resident(process.pid))
        await asyncio.sleep(PAUSE)
        if working.done() and len(answers) > 1:
            break
    took = perf_counter() - started
    await asyncio.gather(working, *answers)
    return took, waits, most


async def beside_the_heaviest(folder):
    async with AsyncExitStack() as stack:
        discord, process = await start(stack, folder / "shared.db", (SERVER, heavy.HEAVY))
        await campaigns.play_one_server(discord)
        discord.files, other = heavy.files(), heavy.Server(discord)
        refused = {
            "1,000 rows of 194 columns": "wide.csv",
            "10 MB of short rows": "long.csv",
            "10 MB of ledger lines": "ledgers.json",
        }
        works = {
            **{what: partial(other.refused, name) for what, name in refused.items()},
            "The largest CSV": partial(other.import_table, "widest.csv"),
            "Undoing it": other.undo,
            "The largest workbook": partial(other.import_table, "widest.xlsx"),
            "Undoing that too": other.undo,
            "The largest /data import": other.import_server,
            "Exporting it": other.export_server,
            "Undoing that": other.undo,
            "Importing it again": other.import_server,
            "And over itself": other.import_again,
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
            took, waits, most = await meanwhile(discord, process, work)
            p99 = quantiles(waits, n=100, method="inclusive")[-1]
            figure = f"p99 {p99 * 1e3:.0f} ms, {most:.0f} MB, done in {took:.1f} s"
            met = p99 <= 0.25 and most < 300 and (took < 3 or what not in refused)
            report(what, figure, "250 ms, 300 MB", met)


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
