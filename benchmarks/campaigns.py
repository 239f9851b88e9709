"""Databases to measure against: one played server, and that server many times over."""

import shutil
import sqlite3
from contextlib import closing
from itertools import cycle

from tests.loopback import CHANNEL, SERVER

CHARACTERS = 50
ACTIONS = 500
FIGHT = CHANNEL + 1
_STATS = (
    "health 99999, precision 40, speed 11, weapons 55, stealth 35, sword d20, mace 4-20, armor 4"
)
TURNS = cycle(
    {"channel": FIGHT, "as": f"Hero {who}", "target": "Hero 0" if who[0] == "1" else "Hero 1 1"}
    for who in ("0", "1 1", "1 2", "1 3", "1 4", "2 1", "2 2", "2 3")
)
_TABLES = ("servers", "characters", "log", "log_seats", "journal", "members")


async def play_one_server(discord):
    for number in range(CHARACTERS):
        await discord.ask(
            "character new", game="lejendary", name=f"Hero {number}", stats=_STATS, npc=number > 0
        )
    for number in range(ACTIONS - CHARACTERS):
        await discord.ask("attack", target=f"Hero {number % (CHARACTERS - 1) + 1}")


async def start_a_fight_of_eight(discord):
    """In a channel of its own, in initiative order, among those whom no attack brings down."""
    await discord.ask("fight start", foe="Hero 1 x4", channel=FIGHT)
    await discord.ask("fight add", foe="Hero 2 x3", ally=True, channel=FIGHT)


def multiply(source, target, servers):
    shutil.copy(source, target)
    with closing(sqlite3.connect(target)) as database:
        database.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
        for table in _TABLES:
            columns = ", ".join(row[1] for row in database.execute(f"PRAGMA table_info({table})"))
            rest = columns.removeprefix("server")
            copy = f"INSERT INTO {table} SELECT ?{rest} FROM {table} WHERE server = {SERVER}"
            database.executemany(copy, [(server,) for server in servers if server != SERVER])
        database.commit()
        return [database.execute(f"SELECT count(*) FROM {t}").fetchone()[0] for t in _TABLES[:3]]
