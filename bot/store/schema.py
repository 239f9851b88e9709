"""Checks that a file is a sound Rollunder database, and migrates it to the current format."""

import errno
import sqlite3
from contextlib import closing
from pathlib import Path

from bot.store.migrations import records_002, records_003, records_004

APPLICATION_ID = int.from_bytes(b"Roll")

MIGRATIONS = [
    script.read_text(encoding="utf-8")
    for script in sorted(Path(__file__).with_name("migrations").glob("*.sql"))
]
_REWRITES = {2: records_002.rewrite, 3: records_003.rewrite, 4: records_004.rewrite}


class StorageError(Exception):
    """The database cannot be used. The message is one line that names the fix."""


def connect(path: Path, *, writing: bool = True) -> sqlite3.Connection:
    connection = sqlite3.connect(path, isolation_level=None, timeout=1)
    if writing:
        connection.executescript(
            # On macOS, a write survives a power cut only with `fullfsync`.
            "PRAGMA fullfsync = ON; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; "
            "PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;"
        )
    else:
        connection.executescript("PRAGMA query_only = ON;")
    return connection


def read_only(path: Path) -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True))


def is_sound(path: Path) -> bool:
    """Returns whether the file is a database that passes SQLite's quick integrity check."""
    try:
        with read_only(path) as connection:
            return bool(connection.execute("PRAGMA quick_check(1)").fetchone() == ("ok",))
    except sqlite3.OperationalError as error:
        raise StorageError(f"Cannot read {path} ({error}). {_advice(error)}.") from error
    except sqlite3.DatabaseError:
        return False


def corrupt(path: Path) -> StorageError:
    return StorageError(
        f"{path} is corrupt or not a database, and was left untouched. "
        "Bring back a sound backup with `rollunder restore`."
    )


def unwritable(path: Path, error: Exception) -> StorageError:
    return StorageError(
        f"Cannot write the database {path} ({error}). {_advice(error)}, "
        "or set ROLLUNDER_DATABASE to a file that can be written."
    )


def _advice(error: Exception) -> str:
    """Returns what the host should do about an SQLite or OS error, with no full stop."""
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF  # the low byte is SQLite's primary code
    is_out_of_space = getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
    if is_out_of_space or code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
        return "The disk is full or failing: free some space"
    return "Fix its permissions"


def checked_version(path: Path) -> int:
    """Returns the file's format version, or 0 if it is empty, without writing to it."""
    if not is_sound(path):
        raise corrupt(path)
    with read_only(path) as connection:
        (application,) = connection.execute("PRAGMA application_id").fetchone()
        (version,) = connection.execute("PRAGMA user_version").fetchone()
        (tables,) = connection.execute("SELECT count(*) FROM sqlite_master").fetchone()
    if version > len(MIGRATIONS):
        raise StorageError(
            f"{path} was written by a newer Rollunder (format {version}; this one reads up to "
            f"{len(MIGRATIONS)}), and was left untouched. Upgrade Rollunder."
        )
    if tables and application != APPLICATION_ID:
        raise StorageError(f"{path} is another program's database. Choose a different file.")
    return int(version)


def migrate(connection: sqlite3.Connection, version: int) -> None:
    """Runs the migrations after `version`, each in a transaction of its own."""
    for number, script in enumerate(MIGRATIONS[version:], start=version + 1):
        with connection:
            connection.executescript(f"BEGIN IMMEDIATE; {script}")
            if rewrite := _REWRITES.get(number):
                rewrite(connection)
            connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
            connection.execute(f"PRAGMA user_version = {number}")
