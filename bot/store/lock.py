"""One process at a time may run on, or restore, a database."""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from bot.store.schema import StorageError, unwritable


@contextmanager
def sole_use(database: Path) -> Iterator[None]:
    """Locks a file beside the database. The OS releases the lock however the process ends.

    The file is an empty SQLite database, since SQLite's locking works on every OS.
    """
    path = Path(f"{database.resolve()}.lock")
    with ExitStack() as stack:
        try:
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            path.touch(mode=0o600)
            lock = stack.enter_context(closing(sqlite3.connect(path, timeout=0)))
            lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        except (OSError, sqlite3.Error) as error:
            if isinstance(error, sqlite3.Error) and error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise StorageError(
                    f"Rollunder is already running on {database}. Stop it first."
                ) from None
            raise unwritable(database, error) from error
        yield
