import sqlite3
from contextlib import closing

import pytest

from bot.store import retention
from bot.store.retention import BothClocks
from bot.store.schema import MIGRATIONS, migrate

DAY, START, SERVER, APP = 86_400, 1_800_000_000, 7, 1


@pytest.fixture
def database():
    connection = sqlite3.connect(":memory:", isolation_level=None)
    migrate(connection, 0)
    connection.execute("INSERT INTO servers (server) VALUES (?)", (SERVER,))
    yield connection
    connection.close()


def first_due(database, days, application=APP):
    """The first of these days on which the server, which the bot is not in, would be erased."""
    due = (d for d in days if retention.begin_sweep(database, (), application, on_day(d)))
    return next(due, None)


def on_day(day):
    return BothClocks(START + day * DAY, START + day * DAY)


def test_a_server_that_never_had_the_bot_goes_two_years_after_its_last_command(database):
    assert first_due(database, range(100)) is None
    retention.note_use_without_bot(database, SERVER, START + 100 * DAY)
    assert first_due(database, range(100, 1_000)) == 830


def test_a_removal_that_was_missed_counts_from_when_it_is_seen(database):
    retention.begin_sweep(database, {SERVER}, APP, on_day(0))
    assert first_due(database, range(1, 100)) == 31


def test_a_command_after_the_removal_keeps_the_server(database):
    retention.note_membership(database, SERVER, APP, START)
    retention.note_use_without_bot(database, SERVER, START + DAY)
    assert first_due(database, range(700)) is None


def test_another_token_erases_nothing(database):
    retention.begin_sweep(database, {SERVER}, APP, on_day(0))
    assert first_due(database, range(1, 1_000), application=APP + 1) is None


@pytest.mark.parametrize(
    "now", [BothClocks(START + 5_000 * DAY, START), BothClocks(START, START + 5_000 * DAY)]
)
def test_one_clock_that_jumps_erases_nothing(database, now):
    retention.note_membership(database, SERVER, APP, START)
    assert retention.begin_sweep(database, (), APP, now) == []


def test_a_removal_seen_while_the_hosts_clock_is_behind_gets_its_30_days(database):
    retention.begin_sweep(database, {SERVER}, APP, on_day(0))
    retention.begin_sweep(database, (), APP, BothClocks(0, START))
    assert first_due(database, range(100)) == 30


def test_days_are_not_counted_in_sweeps(database):
    retention.note_membership(database, SERVER, APP, START)
    assert first_due(database, range(0, 100, 7)) == 35


@pytest.mark.parametrize(("last_command", "due"), [(-5, 30), (5, 730)])
def test_a_server_that_left_under_format_1_goes_after_30_days_unless_it_plays_on(last_command, due):
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as old:
        old.executescript(MIGRATIONS[0])
        old.execute("INSERT INTO servers VALUES (?, ?)", (SERVER, START))
        entry = (SERVER, START + last_command)
        old.execute(
            "INSERT INTO log VALUES (?, 1, ?, 1, 1, '', '', '', '', 'gm', 0, NULL, 0)", entry
        )
        migrate(old, 1)
        assert first_due(old, range(1_000)) == due
