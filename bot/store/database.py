"""The open database. One transaction is one job on a connection's thread."""

import asyncio
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from enum import Enum, auto
from functools import partial
from typing import TypeVar

import aiosqlite

from bot.store.backups import Backups
from bot.store.schema import MIGRATIONS, checked_version, connect, corrupt, migrate, unwritable

T = TypeVar("T")
Connection = sqlite3.Connection

_CAUSES = {
    sqlite3.SQLITE_BUSY: "the database is locked",
    sqlite3.SQLITE_LOCKED: "the database is locked",
    sqlite3.SQLITE_FULL: "the disk is full",
    sqlite3.SQLITE_IOERR: "the disk is full or failing",
    sqlite3.SQLITE_READONLY: "the database cannot be written",
}


class NotSaved(Exception):
    """The host's storage failed and the transaction was rolled back. The message is the cause."""


class Access(Enum):
    """A kind of connection. Each has its own thread, so that none waits for another."""

    WRITING = auto()
    READING = auto()
    LONG_READING = auto()


class _Thread(aiosqlite.Connection):
    """aiosqlite's thread runs one job at a time, and runs it to its end even if cancelled.

    So a transaction that is a single job needs no lock, cannot be cut in half, and costs one trip
    to the thread instead of one for each statement.
    """

    async def run(self, work: Callable[[Connection], T]) -> T:
        """Runs `work(connection)` as one job on this thread, through aiosqlite's own queue."""
        result: T = await self._execute(work, self._conn)  # type: ignore[no-untyped-call]
        return result


class Database:
    def __init__(self, threads: dict[Access, _Thread]) -> None:
        self._threads = threads

    @classmethod
    async def open(cls, backups: Backups, now: datetime) -> "Database":
        """Creates or migrates `backups.database`, and opens a connection for each `Access`."""
        await asyncio.to_thread(_prepare, backups, now)
        threads = {}
        for access in Access:
            threads[access] = _Thread(
                partial(connect, backups.database, writing=access is Access.WRITING),
                iter_chunk_size=64,  # required by aiosqlite, whose cursors are not used here
            )
            await threads[access]  # starts the thread and connects
        return cls(threads)

    async def transact(self, work: Callable[[Connection], T], access: Access = Access.WRITING) -> T:
        """Runs `work` as one transaction on the connection for `access`, and returns its result."""
        result = await self._threads[access].run(partial(_transact, work))
        if access is Access.LONG_READING:
            # A thread keeps its last job in memory, so replace this large one with a trivial one.
            await self._threads[access].run(lambda _: None)
        return result

    async def in_batches(self, batch: Callable[[Connection], bool]) -> None:
        """Runs `batch` in one transaction after another, for as long as it says there is more."""
        has_more = True
        while has_more:
            has_more = await self.transact(batch)

    async def empty_write_ahead_log(self) -> None:
        """Empties the write-ahead log, which may still hold rows that have been erased."""
        await self._threads[Access.WRITING].run(_flush)

    async def close(self) -> None:
        for thread in reversed(self._threads.values()):
            await thread.close()


def _flush(connection: Connection) -> None:
    with _storage_failure_as_not_saved():
        connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()


@contextmanager
def _storage_failure_as_not_saved() -> Iterator[None]:
    """Turns a storage failure, such as a full disk, into `NotSaved`."""
    try:
        yield
    except sqlite3.OperationalError as error:
        code = error.sqlite_errorcode & 0xFF  # the low byte is SQLite's primary code
        if code in _CAUSES:
            raise NotSaved(_CAUSES[code]) from error
        raise


def start_over(connection: Connection) -> None:
    """Rolls back the transaction, and begins another."""
    connection.rollback()
    connection.execute("BEGIN")


def _transact(work: Callable[[Connection], T], connection: Connection) -> T:
    with _storage_failure_as_not_saved(), connection:  # commits, or rolls back on any exception
        connection.execute("BEGIN")
        return work(connection)


def _prepare(backups: Backups, now: datetime) -> None:
    """Creates the database if need be, checks it, and migrates it after a backup."""
    path = backups.database
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not path.exists():
            path.touch(mode=0o600)
        elif not path.stat().st_size and backups.of_kind("*"):
            raise corrupt(path)  # the file is empty, but backups show that it once held data
        version = checked_version(path)
        if 0 < version < len(MIGRATIONS):
            backups.take("migration", now)
        with closing(connect(path)) as connection:
            migrate(connection, version)
            connection.execute("DELETE FROM servers WHERE 0")  # fails if the file is read-only
    except (OSError, sqlite3.Error) as error:
        raise unwritable(path, error) from error
