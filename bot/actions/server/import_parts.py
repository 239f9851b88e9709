"""Importing a large export, which comes in parts. The log tells which have been imported."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from bot.actions.base.table import Table
from bot.files.campaign import Part
from bot.records.logged import ServerImported
from bot.rules.refusal import Refusal
from bot.rules.text.wording import listed


def _imports(table: Table) -> Iterator[ServerImported]:
    """Yields this room's imports of a server's data that have not been undone, newest first."""
    for entry in table.recent_log():
        if not entry.undone:
            yield from (event for event in entry.log_events if isinstance(event, ServerImported))


def require_the_same_export(table: Table, part: Part | None) -> None:
    """Refuses a later part of an export if the last import here was of another export."""
    if part is None or part.number == 1:
        return
    latest = next(_imports(table), None)
    if latest and latest.moment != part.moment:  # all the parts of one export share a `moment`
        raise Refusal(
            f"That is part {part.number} of another export than the last one imported. "
            "Import its parts in order, from part 1."
        )


def still_to_come(table: Table, part: Part) -> str:
    """Returns a sentence on which parts of an export are missing, now that `part` is imported."""
    # All the parts of one export share a `moment`.
    of_this_export = takewhile(lambda event: event.moment == part.moment, _imports(table))
    oldest_first = reversed(list(of_this_export))
    parts_so_far: list[Part] = []
    for event in oldest_first:
        earlier_part = part.but(number=event.part, last=event.last)
        parts_so_far.append(earlier_part)
        if not _missing(parts_so_far):
            # The whole export was imported. Importing it a second time needs every part again.
            parts_so_far = []
    missing = _missing([*parts_so_far, part])  # `part` is not in the log yet
    return f"Still to come: {listed(missing)}." if missing else "All the parts are in."


def _missing(imported: Sequence[Part]) -> list[str]:
    """Names the parts that have not been imported.

    The total is unknown until the last part is in, so parts 1 and 3 of five give `part 2`,
    `part 4` and `any after it`.
    """
    numbers = {part.number for part in imported}
    missing = [f"part {number}" for number in range(1, max(numbers)) if number not in numbers]
    if not any(part.last for part in imported):
        missing += [f"part {max(numbers) + 1}", "any after it"]
    return missing
