import logging
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from bot.app import create_bot
from bot.config import Config
from bot.sandbox import simcord_internals
from bot.sandbox.session import seat_samples
from bot.ui import tracking
from tests.patience import PATIENCE
from tests.table import CountedDice, Table

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
simcord_internals.shorten_idle_wait()
tracking.QUIET_SECONDS = 0.01  # simcord really waits this out


@pytest.fixture(autouse=True)
def no_errors_logged(caplog):
    """A test that expects an error takes it out with `caplog.clear()`."""
    yield
    errors = [r for r in caplog.get_records("call") if r.levelno >= logging.ERROR]
    assert not errors, [logging.Formatter().format(record) for record in errors]


@pytest.fixture
def dice():
    return CountedDice()


@pytest.fixture
def config(tmp_path):
    return Config(database=tmp_path / "rollunder.db")


@pytest.fixture
def simcord_bot(config, dice):
    return create_bot(config, roll=dice)


@pytest.fixture
async def empty(simcord_env, dice, config):
    """A server with a GM, three players and no characters."""
    simcord_env.settle_timeout = PATIENCE
    yield Table(simcord_env, dice, config)
    await simcord_env.bot.close()


@pytest.fixture
async def table(empty):
    """The sandbox's samples, in #lejendary: Aria, Mira, Brom and the Goblin."""
    with empty.env.time_context():
        await seat_samples(empty.stage)
        await empty.stage.play("in #lejendary")
    return empty


@pytest.fixture
async def extacy(table):
    """The samples in #extacy: Vex, Juno, Tank and the Raider."""
    await table.stage.play("in #extacy")
    return table


@pytest.fixture
def upgraded(empty):
    """Opens a released database, after running any SQL in `script` on it."""

    async def upgrade(name, script=""):
        await empty.env.bot.close()
        shutil.copy(Path(__file__).parent / "fixtures" / name, empty.config.database)
        with closing(sqlite3.connect(empty.config.database)) as database:
            database.executescript(script)
        await empty.restart(after_days=1)
        return empty

    return upgrade
