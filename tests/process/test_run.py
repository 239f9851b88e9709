"""The real `rollunder` process, against a fake Discord on loopback."""

import asyncio
import json
import re
import signal
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest

from bot.records.log import DAY
from tests.loopback import GM, TOKEN, FakeDiscord, until
from tests.patience import PATIENCE

FIXTURES = Path(__file__).parents[1] / "fixtures"
AVATAR = {"game": "lejendary", "stats": "health 60, precision 40, speed 11"}


@pytest.fixture
async def discord():
    async with FakeDiscord() as fake:
        yield fake


@pytest.fixture
def database(tmp_path):
    return tmp_path / "rollunder.db"


async def finished(process):
    output, _ = await asyncio.wait_for(process.communicate(), PATIENCE)
    assert TOKEN.encode() not in output
    return process.returncode, output.decode()


async def under_load(discord, stop):
    """Awards Merits to two Avatars, ten commands in flight, and calls `stop` in the thick of it."""
    for name in ("Ann", "Bo"):
        await discord.ask("character new", name=name, **AVATAR)
    answers = {}
    for number in range(200):
        answers[str(number)] = await discord.send(
            "merits award", amount=1, who="party", reason=str(number)
        )
        if number >= 10:
            await answers[str(number - 10)]
    stop()
    return answers


def awarded(answers):
    done = {reason: answer.result() for reason, answer in answers.items() if answer.done()}
    return {
        reason for reason, data in done.items() if "Award" in data["embeds"][0].get("title", "")
    }


def stored_awards(database):
    """The reasons of the awards in the database, each of which must be whole."""
    with closing(sqlite3.connect(database)) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert connection.execute("PRAGMA foreign_key_check").fetchall() == []
        ledger = [
            json.loads(data)["reason"] for (data,) in connection.execute("SELECT data FROM ledger")
        ]
        merits = [
            json.loads(data)["merits"]["general"]
            for (data,) in connection.execute("SELECT data FROM characters")
        ]
        (logged,) = connection.execute(
            "SELECT count(*) FROM log WHERE instr(deeds, 'awarded')"
        ).fetchone()
    assert merits == [logged, logged]
    assert sorted(ledger) == sorted([*set(ledger)] * 2)
    assert len(ledger) == 2 * logged
    return set(ledger)


@pytest.mark.parametrize("attempt", range(3))
async def test_sigkill_loses_nothing_that_was_answered(discord, database, attempt):
    async with discord.running(database) as process:
        answers = await under_load(discord, process.kill)
        await process.wait()
    async with discord.running(database):
        sheet = await discord.ask("sheet", who="Ann")
    stored = stored_awards(database)
    assert len(awarded(answers)) >= 190
    assert awarded(answers) <= stored
    assert f"Merits {len(stored)}" in sheet


async def test_sigterm_answers_all_that_it_saves_and_exits_0(discord, database):
    async with discord.running(database) as process:
        answers = await under_load(discord, lambda: process.send_signal(signal.SIGTERM))
        code, output = await finished(process)
    assert code == 0
    assert awarded(answers) == stored_awards(database)
    assert "client_id=1&scope=bot+applications.commands&permissions=274877959168" in output
    assert "Traceback" not in output


async def test_a_slow_command_is_deferred_while_a_roll_is_answered(discord, database):
    async with discord.running(database):
        odds = await discord.send("odds", dice="100d100kh50")
        assert "= **" in await discord.ask("roll", dice="d6")
        assert not odds.done()
        assert await odds == {"flags": 64}
        edit = await asyncio.wait_for(discord.edits.get(), PATIENCE)
        assert "which is the limit" in edit["embeds"][0]["description"]


@pytest.mark.parametrize(
    ("fault", "why"), [(503, "Cannot reach Discord"), (4004, "rejected the token")]
)
async def test_a_gateway_that_refuses_ends_in_one_line(discord, database, fault, why):
    discord.gateway_fault = fault
    code, output = await finished(await discord.start(database, "run"))
    assert code == 1
    assert why in output.splitlines()[-1]


@pytest.mark.parametrize("status", [429, 403])
async def test_a_block_by_cloudflare_is_named(discord, database, status):
    discord.cloudflare = status
    code, output = await finished(await discord.start(database, "run"))
    assert (code, output.count("\n"), discord.requests) == (1, 1, 1), output
    assert ("Cloudflare" in output, "Guild Install" in output) == (True, False)


async def test_backup_works_while_running_but_not_restore_or_a_second_run(discord, database):
    async with discord.running(database):
        await discord.ask("character new", name="Ann", **AVATAR)
        code, backup = await finished(await discord.start(database, "backup"))
        assert code == 0
        await discord.ask("hp", change="-5")
        for command in (["run"], ["restore", backup.strip()]):
            code, output = await finished(await discord.start(database, *command))
            assert (code, output.count("\n"), "already running" in output) == (1, 1, True)

    _, output = await finished(await discord.start(database, "restore", backup.strip()))
    replaced = output.split()[-1].rstrip(".")
    async with discord.running(database):
        assert "Health 60/60" in await discord.ask("sheet")
    await finished(await discord.start(database, "restore", replaced))
    async with discord.running(database):
        assert "Health 55/60" in await discord.ask("sheet")


@pytest.mark.parametrize(
    ("files", "environment", "why", "logins"),
    [
        ({}, {"DISCORD_TOKEN": ""}, "Set DISCORD_TOKEN", 0),
        ({}, {"DISCORD_TOKEN": TOKEN + "x"}, "rejected the token", 1),
        ({"config.toml": f"token = {TOKEN}"}, {}, "config.toml is not valid TOML", 0),
        ({"rollunder.db": "not a database"}, {}, "rollunder restore", 0),
        ({"file": ""}, {"ROLLUNDER_DATABASE": "file/bot.db"}, "Cannot write the database", 0),
    ],
)
async def test_a_start_up_error_is_one_line(discord, database, files, environment, why, logins):
    for name, text in files.items():
        database.with_name(name).write_text(text)
    code, output = await finished(await discord.start(database, "run", **environment))
    assert (code, output.count("\n"), discord.requests) == (1, 1, logins), output
    assert why in output


async def test_a_cog_that_fails_to_load_is_fatal(discord, database):
    database.with_name("broken.py").write_text(
        "import sys\nfrom bot.cli import main\nsys.modules['bot.ui.decorators'] = None\n"
    )
    code, output = await finished(
        await discord.start(database, "run", program="broken:main", PYTHONPATH=str(database.parent))
    )
    assert code == 1
    assert "cogs.dice" in output
    assert not discord.ready.is_set()


async def test_a_server_without_the_bot_user_plays_a_fight_and_keeps_its_data(database):
    async with FakeDiscord(servers=()) as discord:
        discord.bot_permissions = 0
        async with discord.running(database):
            await discord.ask("character new", name="Ann", **AVATAR)
            assert "Turn: **Ann**" in await discord.ask("fight start")
            assert "View Channel" in await discord.ask("setup")
        # 100 days have gone by, and the sweep at start-up takes the log and nothing more.
        with closing(sqlite3.connect(database)) as connection, connection:
            connection.execute("UPDATE clock SET at = ?", (int(time.time()),))
            connection.execute("UPDATE servers SET used_at = ?", (int(time.time()) - 100 * DAY,))
            connection.execute("UPDATE log SET at = at - ?", (100 * DAY,))
        async with discord.running(database):
            await until(lambda: not count(database, "log"))
            assert "Health 60/60" in await discord.ask("sheet")


def count(database, table):
    with closing(sqlite3.connect(database)) as connection:
        return connection.execute(f"SELECT count(*) FROM {table}").fetchone()[0]


async def test_a_hosts_clock_that_is_a_year_ahead_erases_nothing(discord, database):
    discord.days_ahead = -365
    async with discord.running(database):
        await discord.ask("character new", name="Ann", **AVATAR)
        await until(lambda: dump(database).count('INSERT INTO "clock" VALUES(1'))
        assert "made Ann" in await discord.ask("log")
        discord.days_ahead = 0
        await discord.ask("roll", dice="d6")
        await until(lambda: not count(database, "log"))


def dump(database):
    with closing(sqlite3.connect(database)) as connection:
        return "\n".join(connection.iterdump())


async def with_a_long_history(discord):
    """Another member's Avatar, and the GM's, whose log and ledger take many pieces to erase."""
    await discord.ask("character new", name="Bystander", member=GM + 1, **AVATAR)
    await discord.ask("character new", name="Leaver", **AVATAR)
    for number in range(120):
        await discord.ask("merits award", amount=1, who="party", reason=f"evening {number}")
    export = json.loads((FIXTURES / "export-2.json").read_bytes())
    line = {"at": "2026-01-01T00:00:00Z", "by": GM, "general": 1}
    export["characters"] = [export["characters"][0] | {"owner": GM, "ledger": [line] * 10_000}]
    discord.files["long.json"] = json.dumps(export).encode()
    await discord.ask("data import", file="long.json")


def assert_erased(database, whose):
    held = dump(database)
    assert not re.search(f"{GM}|Leaver|Aria", held)
    assert (count(database, "pending_erasures"), count(database, "erasures")) == (0, 1)
    assert ("Bystander" in held, count(database, "ledger")) == (
        (True, 120) if whose == "me" else (False, 0)
    )


@pytest.mark.parametrize("whose", ["me", "server"])
async def test_an_erasure_of_many_pieces_leaves_nothing(discord, database, whose):
    async with discord.running(database):
        await with_a_long_history(discord)
        question = await discord.card("data forget", whose=whose)
        assert "is erased" in await discord.ask("[Erase]", on=question)
        assert_erased(database, whose)


@pytest.mark.parametrize("whose", ["me", "server"])
async def test_an_erasure_that_is_killed_is_finished_at_start_up(discord, database, whose):
    async with discord.running(database) as process:
        await with_a_long_history(discord)
        rows = count(database, "journal")
        await discord.send("[Erase]", on=await discord.card("data forget", whose=whose))
        await until(lambda: count(database, "journal") < rows)
        process.kill()
    assert count(database, "pending_erasures") == 1
    assert "Leaver" in dump(database)
    async with discord.running(database):
        assert_erased(database, whose)


async def test_an_answer_is_sent_again_after_a_dropped_connection(discord, database):
    async with discord.running(database):
        await discord.ask("character new", name="Ann", **AVATAR)
        discord.callback_faults = ["drop"]
        assert "55/60" in await discord.ask("hp", change="-5")
        assert not discord.callback_faults
        assert "Health 55/60" in await discord.ask("sheet")


async def test_the_channel_is_told_of_a_change_whose_private_answer_came_too_late(
    discord, database
):
    async with discord.running(database):
        discord.callback_faults = [404]
        await discord.send("character new", name="Ogre", npc=True, **AVATAR)
        told = (await asyncio.wait_for(discord.posts.get(), PATIENCE))["embeds"][0]["description"]
        assert ("that was saved" in told, "Ogre" in told) == (True, False)
        assert "Health 60/60" in await discord.ask("sheet", who="Ogre")


@pytest.mark.parametrize("user_install", [True, False])
async def test_commands_ask_only_for_the_installs_that_are_on(discord, database, user_install):
    discord.user_install = user_install
    async with discord.running(database):
        anywhere = {c["name"] for c in discord.synced if 1 in c["integration_types"]}
        assert anywhere == ({"roll", "odds", "help"} if user_install else set())
