"""Importing a large export, which comes in parts. The log tells which have been imported."""

from collections.abc import Iterator
from itertools import islice

from bot.actions.base.table import Table
from bot.files.campaign import Part
from bot.records.log import MAX_LOOK_BACK
from bot.records.logged import ServerImported
from bot.rules.refusal import Refusal
from bot.rules.text.wording import listed
from bot.store import journal


def _imports(table: Table) -> Iterator[ServerImported]:
    """Yields this room's imports of a server's data that have not been undone, newest first."""
    for entry in islice(journal.newest_first(table.store, table.caller.room), MAX_LOOK_BACK):
        if not entry.undone:
            yield from (event for event in entry.log_events if isinstance(event, ServerImported))


def require_the_same_export(table: Table, part: Part | None) -> None:
    """Refuses a later part of an export if the last import here was of another export."""
    if part is None or part.number == 1:
        return
    latest = next(_imports(table), None)
    if latest and latest.moment != part.moment:
        raise Refusal(
            f"That is part {part.number} of another export than the last one imported. "
            "Import its parts in order, from part 1."
        )


def still_to_come(table: Table, part: Part) -> str:
    """Returns a sentence on the parts that have not been imported, once `part` has."""
    is_the_last = {part.number: part.last}  # by the number of each part that is in
    for earlier in _imports(table):
        # Part 1 starts afresh, as the same files may be imported again months later.
        if 1 in is_the_last or earlier.moment != part.moment:
            break
        is_the_last[earlier.part] = earlier.last
    highest = max(is_the_last)
    to_come = [f"part {number}" for number in range(1, highest) if number not in is_the_last]
    if not is_the_last[highest]:
        to_come += [f"part {highest + 1}", "any after it"]
    return f"Still to come: {listed(to_come)}." if to_come else "All the parts are in."
