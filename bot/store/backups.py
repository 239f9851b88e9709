"""Backups: taking, rotating and restoring them."""

import shutil
import sqlite3
from contextlib import closing
from dataclasses import dataclass
from datetime import datetime
from glob import escape
from pathlib import Path
from typing import NamedTuple

from bot.store import restoring
from bot.store.schema import (
    StorageError,
    checked_version,
    connect,
    corrupt,
    is_sound,
    read_only,
)

_SQLITE_SIDE_FILES = ("-wal", "-shm")
# A file whose name ends in anything else has been renamed by the host, and is never deleted.
_KINDS = ("daily", "manual", "migration", "erasure", "replaced")


class Restored(NamedTuple):
    replaced: Path | None  # where the old database was moved
    erasures: int | None  # how many were repeated; None if the old database was unreadable


@dataclass(frozen=True)
class Backups:
    database: Path
    folder: Path
    keep: int

    def take(self, kind: str, now: datetime) -> Path:
        """Makes a consistent copy, whether or not the bot is running, and returns its path.

        `kind`, such as `daily` or `manual`, goes in its name. Backups that are now too old are
        deleted.
        """
        backup = self._new_path(kind, now)
        _copy(self.database, backup)
        self._rotate(backup)
        return backup

    def take_daily(self, now: datetime) -> None:
        """Takes today's backup if there is none, and deletes other days' unfinished copies."""
        today = f"{now:%Y%m%d}T"  # as in the file name `rollunder-20250131T235959.00-daily.db`
        for unfinished in self.folder.glob("*.db.partial*"):
            if today not in unfinished.name:
                unfinished.unlink()
        # Only one is taken a day, or a crash loop would rotate the good ones out.
        if not any(today in backup.name for backup in self.of_kind("daily")):
            self.take("daily", now)

    def restore(self, backup: Path, now: datetime) -> Restored:
        """Replaces the database with `backup`, and repeats the erasures made since it was taken."""
        version = checked_version(backup)
        if not version:
            raise StorageError(f"{backup} is empty. Choose one from {self.folder}.")
        staged = Path(f"{self.database}.restored")
        _copy(backup, staged)
        # Oldest first. The databases that earlier restores replaced may know of erasures too.
        later_paths = [*reversed(self.of_kind("replaced")), self.database]
        later = restoring.read_later_databases(later_paths)
        with closing(connect(staged)) as connection, connection:
            connection.execute("BEGIN")
            erasures_repeated = restoring.repeat_missed_erasures(connection, version, later)
        old_database = self._keep_the_old_database(now)
        _remove_side_files(self.database)
        staged.replace(self.database)
        if later.erasures is None:  # the old database was too damaged to list them
            return Restored(old_database, erasures=None)
        return Restored(old_database, erasures_repeated)

    def _keep_the_old_database(self, now: datetime) -> Path | None:
        """Copies the database as plain files, since it may be too damaged for SQLite to back up."""
        if not self.database.exists():
            return None
        copy = self._new_path("replaced", now)
        for suffix in ("", *_SQLITE_SIDE_FILES):
            original = Path(f"{self.database}{suffix}")
            if original.exists():
                shutil.copy(original, f"{copy}{suffix}")
        return copy

    def _new_path(self, kind: str, now: datetime) -> Path:
        """Returns an unused path for a backup, like `rollunder-20250131T235959.00-daily.db`.

        The `00` is a counter that tells apart backups made in the same second.
        """
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        start = f"{self.database.stem}-{now:%Y%m%dT%H%M%S}."
        same_second = self.folder.glob(f"{escape(start)}??-*")
        counters = [int(path.name.removeprefix(start)[:2]) for path in same_second]
        counter = max(counters, default=-1) + 1
        return self.folder / f"{start}{counter:02}-{kind}.db"

    def of_kind(self, kind: str) -> list[Path]:
        """Returns this database's backups of that kind, newest first. `*` is any kind."""
        pattern = f"{escape(self.database.stem)}-????????T??????.??-{kind}.db"
        return sorted(self.folder.glob(pattern), reverse=True)

    def _rotate(self, newest: Path) -> None:
        """Deletes a backup once `keep` daily backups, or `keep` of its own kind, are newer than it.

        `newest` was just made. It stays even if a wrong clock has dated other backups after it.
        """
        dailies = self.of_kind("daily")
        for kind in _KINDS:
            for newer_of_its_kind, backup in enumerate(self.of_kind(kind)):
                newer_dailies = sum(daily > backup for daily in dailies)  # names sort by time
                is_too_old = newer_dailies >= self.keep or newer_of_its_kind >= self.keep
                if is_too_old and backup != newest:
                    backup.unlink()
                    _remove_side_files(backup)


def _remove_side_files(path: Path) -> None:
    for suffix in _SQLITE_SIDE_FILES:
        Path(f"{path}{suffix}").unlink(missing_ok=True)


def _copy(source: Path, target: Path) -> None:
    """Copies a database to a temporary file, and renames that only once it is checked."""
    partial = Path(f"{target}.partial")
    partial.unlink(missing_ok=True)
    partial.touch(mode=0o600)
    try:
        with read_only(source) as original, closing(sqlite3.connect(partial)) as copy:
            copy.execute("PRAGMA fullfsync = ON")
            original.backup(copy)
            copy.execute("PRAGMA journal_mode = DELETE")  # one file, to be carried anywhere
        if not is_sound(partial):
            raise corrupt(source)
        partial.replace(target)
    except sqlite3.Error as error:
        raise StorageError(f"Cannot write {target} ({error}). Check the disk's space.") from error
    finally:
        partial.unlink(missing_ok=True)
