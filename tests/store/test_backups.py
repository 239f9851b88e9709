import errno
import sqlite3
import stat
from contextlib import closing
from datetime import UTC, datetime, timedelta

import discord
import pytest

from bot.store import schema
from bot.store.database import Database
from bot.store.schema import StorageError, checked_version

NOW = datetime(2026, 1, 1, tzinfo=UTC)


async def open_and_close(config):
    await (await Database.open(config.backups, NOW)).close()


def kinds(config):
    return sorted(path.stem.rsplit("-", 1)[1] for path in config.backups.folder.iterdir())


async def test_backups_are_daily_private_and_rotated(table):
    await table.restart()
    assert kinds(table.config) == ["daily"]
    table.config.backups.take("manual", NOW)
    await table.env.advance_time(13 * 86_400)
    assert kinds(table.config) == ["daily"] * 14 + ["manual"]
    await table.env.advance_time(86_400)
    assert kinds(table.config) == ["daily"] * 14
    files = [path for path in table.config.database.parent.rglob("*") if path.is_file()]
    assert {stat.S_IMODE(path.stat().st_mode) for path in files} == {0o600}


async def test_manual_backups_never_push_out_the_daily_ones(config):
    config = config.but(backups_kept=2)
    await open_and_close(config)
    config.backups.take_daily(NOW)
    for _ in range(4):
        config.backups.take("manual", NOW + timedelta(hours=1))
    assert kinds(config) == ["daily", "manual", "manual"]


@pytest.mark.parametrize("ending", ["manual-keep", "manual - Copy", "manual (1)", "finale"])
async def test_a_backup_that_the_host_has_renamed_is_left_alone(config, ending):
    config = config.but(backups_kept=1)
    await open_and_close(config)
    backup = config.backups.take("manual", NOW)
    renamed = backup.rename(backup.with_name(backup.name.replace("manual", ending)))
    config.backups.take_daily(NOW + timedelta(days=1))
    newest = config.backups.take("daily", NOW + timedelta(days=2))
    assert set(config.backups.folder.iterdir()) == {renamed, newest}


@pytest.fixture
def next_migration():
    released = len(schema.MIGRATIONS)
    yield schema.MIGRATIONS.append
    del schema.MIGRATIONS[released:]


async def test_a_migration_is_backed_up_first_and_is_all_or_nothing(config, next_migration):
    await open_and_close(config)
    version = checked_version(config.database)
    next_migration("CREATE TABLE added (x); SELECT no_such_column")
    with pytest.raises(StorageError):
        await open_and_close(config)
    schema.MIGRATIONS[-1] = "CREATE TABLE added (x)"
    await open_and_close(config)
    assert checked_version(config.database) == version + 1
    assert {checked_version(path) for path in config.backups.folder.iterdir()} == {version}
    assert kinds(config) == ["migration"] * 2


def execute(script):
    def spoil(path):
        with closing(sqlite3.connect(path)) as database:
            database.executescript(script)

    return spoil


def overwrite(start):
    def spoil(path):
        with path.open("r+b") as file:
            file.seek(start)
            file.write(b"\xff" * 4096)

    return spoil


@pytest.mark.parametrize(
    ("spoil", "why"),
    [
        (execute("PRAGMA user_version = 999"), "newer"),
        (execute("PRAGMA application_id = 7"), "another program"),
        (overwrite(0), "corrupt"),
        (overwrite(5 * 4096), "corrupt"),
    ],
)
async def test_a_bad_file_is_neither_opened_nor_restored(config, tmp_path, spoil, why):
    await open_and_close(config)
    spoil(config.database)
    before = config.database.read_bytes()
    with pytest.raises(StorageError, match=why):
        await open_and_close(config)
    other = config.but(database=tmp_path / "other.db")
    with pytest.raises(StorageError, match=why):
        other.backups.restore(config.database, NOW)
    assert config.database.read_bytes() == before
    assert not other.database.exists()


async def test_a_corrupt_copy_never_rotates_out_a_sound_backup(config):
    config = config.but(backups_kept=1)
    await open_and_close(config)
    sound = config.backups.take("daily", NOW)
    sound.with_name("rollunder-20250101T000000.00-daily.db.partial").touch()
    overwrite(5 * 4096)(config.database)
    with pytest.raises(StorageError, match="corrupt"):
        config.backups.take_daily(NOW + timedelta(days=1))
    assert list(config.backups.folder.iterdir()) == [sound]


async def test_an_emptied_database_is_not_taken_for_a_new_one(config):
    await open_and_close(config)
    config.backups.take("daily", NOW)
    config.database.write_bytes(b"")
    with pytest.raises(StorageError, match="rollunder restore"):
        await open_and_close(config)


async def test_a_failed_backup_is_logged_and_the_next_day_tries_again(table, caplog):
    folder = table.config.backups.folder
    folder.rename(folder.with_name("moved"))
    folder.touch()
    await table.env.advance_time(86_400)
    assert "backup failed" in caplog.text
    caplog.clear()
    folder.unlink()
    await table.env.advance_time(86_400)
    assert kinds(table.config) == ["daily"]


async def test_the_backup_just_made_stays_though_others_are_dated_after_it(config):
    config = config.but(backups_kept=1)
    await open_and_close(config)
    config.backups.take("daily", NOW + timedelta(days=999))
    assert config.backups.take("daily", NOW).exists()


def test_a_full_disk_is_named_as_that(tmp_path):
    error = schema.unwritable(tmp_path, OSError(errno.ENOSPC, "No space left on device"))
    assert "disk is full" in str(error)


@pytest.mark.parametrize("waking", ["a command", "resumed", "ready"])
async def test_a_host_that_has_slept_still_gets_its_daily_backup(table, monkeypatch, waking):
    before, tomorrow = (
        len(table.config.backups.of_kind("daily")),
        table.env.now() + timedelta(days=1),
    )
    monkeypatch.setattr(discord.utils, "utcnow", lambda: tomorrow)  # while no timer has moved
    for _ in range(2):
        if waking == "a command":
            await table("player1: /sheet")
        else:
            await getattr(table.env.bot, f"on_{waking}")()
    assert len(table.config.backups.of_kind("daily")) == before + 1
