"""Remembering what kind of entry each reviewed name is, so that a server is asked only once."""

from collections.abc import Mapping

from bot.actions.base.table import Table
from bot.records.settings import MAX_KNOWN_KINDS, KnownKind
from bot.rules.reading.stat_block import Kind


def known_kinds(table: Table, game: str) -> dict[str, Kind]:
    """Returns what earlier reviews took each folded name for, such as a weapon."""
    kinds = {}
    for row in table.store.kinds.rows_with(game=game):
        _game, name, kind = row.columns
        kinds[name] = Kind(kind)
    return kinds


def remember_kinds(table: Table, game: str, kinds: Mapping[str, Kind]) -> None:
    """Saves each name's kind of entry. At the limit, known names change but none is added."""
    repository = table.store.kinds
    for name, kind in kinds.items():
        known = KnownKind.model_validate({"game": game, "name": name, "kind": kind})
        old = repository.stored_under_key_of(known)
        has_room = old is not None or repository.count() < MAX_KNOWN_KINDS
        if old != known and has_room:
            repository.put(known)
