"""Cards for `/log` and `/undo`."""

from collections.abc import Sequence
from datetime import UTC, datetime

from bot.cards.card import Card, File, Verb, button
from bot.cards.health import status
from bot.cards.sheets import merits_line
from bot.cards.text import as_many_as_fit, lines, plain
from bot.records.characters import Character
from bot.records.log import KEPT_DAYS, Audience, Logged
from bot.rules.refusal import shorten

PAGE = 10


def _told(entry: Logged, *, gm: bool) -> str:
    note = f" ({entry.gm_note})" if gm and entry.gm_note else ""
    return f"{entry.user_name}: {entry.summary}{note}"


def label(entry: Logged) -> str:
    return f"#{entry.number} {_told(entry, gm=False)}"


def log_card(entries: Sequence[Logged], page: int, *, gm: bool) -> Card:
    """`entries` is a page of them, and one more if there are older ones."""
    rows = [
        f"`#{e.number}` {plain(shorten(_told(e, gm=gm), 180))}{' *(undone)*' if e.undone else ''}"
        for e in entries[:PAGE]
    ]
    buttons = [button("Newer", Verb.LOG, page - 1)] * (page > 1)
    buttons += [button("Older", Verb.LOG, page + 1)] * (len(entries) > PAGE)
    buttons += [button("Download", Verb.DOWNLOAD_LOG)] * bool(entries)
    text = lines(*rows, "`/undo entry` takes one back." if rows else "Nothing has happened yet.")
    return Card("The table's log, newest first", text, private=True, buttons=buttons)


def log_file_card(entries: Sequence[Logged], *, gm: bool) -> Card:
    rows = (
        f"#{e.number} {datetime.fromtimestamp(e.at, UTC):%Y-%m-%d %H:%M} UTC "
        f"{shorten(_told(e, gm=gm), 400)}{' (undone)' if e.undone else ''}\n"
        for e in reversed(entries)
    )
    text = f"The latest {len(entries):,} actions, oldest first. The log keeps {KEPT_DAYS} days."
    return Card("The table's log", text, private=True, file=File("log.txt", "".join(rows).encode()))


def taken_back_card(
    title: str, entry: Logged, restored: Sequence[Character], *, merits: bool
) -> Card:
    rows = [
        f"**{plain(c.name)}** · {merits_line(c.merits)}" if merits and not c.npc else status(c)
        for c in restored
    ]
    text = lines(
        f"`#{entry.number}` {plain(shorten(_told(entry, gm=False), 600))}",
        as_many_as_fit(rows, 1_500),
    )
    return Card(title, text, private=entry.audience != Audience.TABLE)
