"""Stores the files of pending imports: one for each member, and a few for each server."""

from bot.records.imports import KEPT_PER_SERVER, Upload
from bot.store.store import Store


def keep(store: Store, key: str, at: int, user: int, upload: Upload) -> None:
    """Stores a member's file under its offer's id, `key`. `at` is in seconds since 1970.

    It replaces that member's earlier file, and the server's oldest if there are too many.
    """
    store.begin_writing()
    store.execute_for_server(
        "DELETE FROM uploads WHERE server = ?1 AND (user = ?2 OR key NOT IN "
        "(SELECT key FROM uploads WHERE server = ?1 ORDER BY key DESC LIMIT ?3))",
        user,
        KEPT_PER_SERVER - 1,  # leaves room for this one
    )
    store.execute_for_server(
        "INSERT INTO uploads VALUES (?, ?, ?, ?, ?, ?)", key, at, user, *upload
    )


def kept(store: Store, key: str) -> Upload | None:
    query = "SELECT name, data FROM uploads WHERE server = ? AND key = ?"
    row = store.execute_for_server(query, key).fetchone()
    return Upload._make(row) if row else None


def drop(store: Store, key: str) -> bool:
    """Deletes the file, and returns whether it was still there."""
    query = "DELETE FROM uploads WHERE server = ? AND key = ?"
    return bool(store.execute_for_server(query, key).rowcount)
