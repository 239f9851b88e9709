"""Cards for `/log` and `/undo`."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime

from bot.cards.card import Card, File, Verb, button
from bot.cards.health import name_and_condition
from bot.cards.log_wording import CharacterById, worded
from bot.cards.sheets import merits_line
from bot.cards.text import as_many_as_fit, escaped, first_that_fits, lines
from bot.records.log import KEPT_DAYS, VisibleEntry
from bot.records.redaction import Seen

PAGE = 10


def _entry_text(visible: VisibleEntry, by_id: CharacterById, width: int) -> str:
    """Words a log entry. One over `width` is cut in the middle, as its end gives the outcome."""
    text = f"{visible.entry.user_name or 'someone'}: {worded(visible.log_events, by_id)}"
    return text if len(text) <= width else f"{text[: width // 2]}…{text[-width // 2 + 1 :]}"


def entry_label(visible: VisibleEntry, by_id: CharacterById) -> str:
    """Returns a log entry on one line, such as `#12 Sam: Aria rested`."""
    return f"#{visible.entry.number} {_entry_text(visible, by_id, 200)}"


def log_card(entries: Sequence[VisibleEntry], by_id: CharacterById, page: int) -> Card:
    """Returns a page of the log. One extra item in `entries` means that an older page exists."""
    # Escaping can make the page too long, and then its rows are cut shorter.
    versions = (_log_rows(entries[:PAGE], by_id, width) for width in (360, 180))
    rows = first_that_fits(versions, 3_899)
    buttons = [button("Newer", Verb.LOG, page - 1)] if page > 1 else []
    if len(entries) > PAGE:
        buttons.append(button("Older", Verb.LOG, page + 1))
    if entries:
        buttons.append(button("Download", Verb.DOWNLOAD_LOG))
    footer = "`/undo` takes one back, by its number." if rows else "Nothing has happened yet."
    return Card("The table's log, newest first", lines(rows, footer), private=True, buttons=buttons)


def _log_rows(entries: Sequence[VisibleEntry], by_id: CharacterById, width: int) -> str:
    """Gives each entry a numbered row, with its words cut to `width` characters."""
    rows = []
    for visible in entries:
        entry_text = escaped(_entry_text(visible, by_id, width))
        undone = " *(undone)*" if visible.entry.undone else ""
        rows.append(f"`#{visible.entry.number}` {entry_text}{undone}")
    return lines(*rows)


def log_file_card(entries: Iterable[VisibleEntry], by_id: CharacterById) -> Card:
    """Returns the log as a file. `entries` come newest first."""
    rows = []
    for visible in entries:
        entry = visible.entry
        when = f"{datetime.fromtimestamp(entry.at, UTC):%Y-%m-%d %H:%M} UTC"
        undone = " (undone)" if entry.undone else ""
        rows.append(f"#{entry.number} {when} {_entry_text(visible, by_id, 500)}{undone}\n")
    text = f"The latest {len(rows):,} actions, oldest first. The log keeps {KEPT_DAYS} days."
    file = File("log.txt", "".join(reversed(rows)).encode())
    return Card("The table's log", text, private=True, file=file)


def taken_back_card(
    title: str,
    visible: VisibleEntry,
    by_id: CharacterById,
    restored: Sequence[Seen],
    total: int,
    *,
    merits: bool,
) -> Card:
    """Returns the card for undoing or redoing the log entry `visible`.

    `restored` is the first few of the `total` characters that changed. With `merits`, a player's
    character shows its Merits in place of its health.
    """
    rows = []
    for character in restored:
        if merits and not character.npc:
            rows.append(f"**{escaped(character.name)}** · {merits_line(character.merits)}")
        else:
            rows.append(name_and_condition(character))
    text = lines(
        f"`#{visible.entry.number}` {escaped(_entry_text(visible, by_id, 600))}",
        as_many_as_fit(rows, 1_500, total=total),
    )
    return Card(title, text)
