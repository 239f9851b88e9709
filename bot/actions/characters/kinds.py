"""Remembering what kind of entry each reviewed name is, so that a server is asked only once."""

from collections.abc import Mapping

from bot.actions.base.table import Table
from bot.records.settings import MAX_KNOWN_KINDS, KnownKind
from bot.rules.reading.stat_block import Kind


def known_kinds(table: Table, game: str) -> dict[str, Kind]:
    rows = table.store.kinds.rows_with(game=game)
    return {name: Kind(kind) for _, name, kind in (row.columns for row in rows)}


def remember_kinds(table: Table, game: str, kinds: Mapping[str, Kind]) -> None:
    """Saves each name's kind of entry. At the limit, known names change but none is added."""
    repository = table.store.kinds
    for name, kind in kinds.items():
        known = KnownKind.model_validate({"game": game, "name": name, "kind": kind})
        old = repository.get(repository.layout.key(known))
        if old != known and (old or repository.count() < MAX_KNOWN_KINDS):
            repository.put(known)
