import sqlite3

import pytest

from bot.store import retention
from bot.store.schema import migrate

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
    due = (d for d in days if retention.begin_sweep(database, (), application, START + d * DAY))
    return next(due, None)


def test_a_server_that_never_had_the_bot_goes_two_years_after_its_last_command(database):
    assert first_due(database, range(100)) is None
    retention.note_use_without_bot(database, SERVER, START + 100 * DAY)
    assert first_due(database, range(100, 1_000)) == 830


def test_a_removal_that_was_missed_counts_from_when_it_is_seen(database):
    retention.begin_sweep(database, {SERVER}, APP, START)
    assert first_due(database, range(1, 100)) == 31


def test_a_command_after_the_removal_keeps_the_server(database):
    retention.note_membership(database, SERVER, APP, START)
    retention.note_use_without_bot(database, SERVER, START + DAY)
    assert first_due(database, range(700)) is None


def test_another_token_erases_nothing(database):
    retention.begin_sweep(database, {SERVER}, APP, START)
    assert first_due(database, range(1, 1_000), application=APP + 1) is None


def test_a_jump_of_the_clock_is_one_day(database):
    retention.note_membership(database, SERVER, APP, START)
    assert first_due(database, [0, 5_000, 5_000, 1, 2]) is None
    assert retention.days_ago(database, 90, START + 5_000 * DAY) == 0
