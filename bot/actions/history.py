"""`/log` and `/undo`."""

import re
from collections.abc import Iterator
from itertools import islice

from bot.actions.table import STALE, Table
from bot.cards.card import Card, Verb, button
from bot.cards.history import PAGE, label, log_card, log_file_card, taken_back_card
from bot.cards.offers import buttons_for
from bot.records.log import KEPT_DAYS, Audience, Logged, Undoer
from bot.rules.names import fold
from bot.rules.refusal import Ask, Refusal, quote, shorten
from bot.store import journal

MAX_DOWNLOAD = 5_000  # entries


def _may_see(table: Table, entry: Logged) -> bool:
    if entry.audience == Audience.SELF:
        return entry.user == table.caller.user
    return entry.audience == Audience.TABLE or table.is_gm


def visible(table: Table) -> Iterator[Logged]:
    """A roll that changed nothing stays in the thread where it was made, which may be private."""
    for entry in journal.newest_first(table.store, table.caller.seat):
        mere_roll = entry.undoer == Undoer.NOBODY and entry.undoes is None
        if _may_see(table, entry) and not (mere_roll and entry.channel != table.caller.channel):
            yield entry


def undoable(table: Table) -> Iterator[Logged]:
    return (
        e for e in visible(table) if e.undoer != Undoer.NOBODY and not e.undone and e.undoes is None
    )


def log(table: Table, page: str = "1") -> Card:
    start = (int(page) - 1) * PAGE
    entries = list(islice(visible(table), start, start + PAGE + 1))
    return log_card(entries, int(page), gm=table.is_gm).in_place_of(table.caller.message)


def download(table: Table) -> Card:
    return log_file_card(list(islice(visible(table), MAX_DOWNLOAD)), gm=table.is_gm)


def undo(table: Table, entry: str | None) -> Card:
    chosen = _numbered(table, entry) if entry else _latest(table)
    card = _take_back(table, chosen, "Undone", chosen)
    table.log(
        f"undid #{chosen.number}",
        undoer=Undoer(chosen.undoer),
        audience=Audience(chosen.audience),
        undoes=chosen.number,
    )
    return card.with_buttons(button("Redo", Verb.REDO, chosen.number, table.timestamp))


def redo(table: Table, number: str, at: str) -> Card:
    """Takes back the undo itself, since undoing once too often is a mistake too."""
    undid = journal.undo_of(table.store, int(number), int(at))
    original = journal.numbered(table.store, int(number))
    if undid is None or original is None:
        raise Refusal(STALE)
    card = _take_back(table, undid, "Redone", original)
    table.log(
        f"redid #{number}",
        undoer=Undoer.NOBODY,
        audience=Audience(undid.audience),
        undoes=undid.number,
    )
    table.spent_button = True
    return card


def _latest(table: Table) -> Logged:
    """A fight in another of this table's threads has its own undo."""
    here = (e for e in undoable(table) if not e.in_fight or e.channel == table.caller.channel)
    if entry := next(here, None):
        return entry
    raise Refusal(f"There is nothing to undo at this table. The log keeps {KEPT_DAYS} days.")


def _numbered(table: Table, typed: str) -> Logged:
    number = re.match(r"\s*#?([0-9]{1,12})\b", typed)
    if entry := number and next((e for e in undoable(table) if e.number == int(number[1])), None):
        return entry
    raise Refusal(
        f"There is no entry {quote(typed)} to undo here. Give a number from `/log`, like `12`."
    )


def _named(table: Table, entry: Logged | None) -> str:
    return (
        shorten(label(entry), 200)
        if entry and _may_see(table, entry)
        else "something that you cannot see"
    )


def may_undo(table: Table, entry: Logged) -> bool:
    if entry.undoer == Undoer.MANAGER:
        return table.caller.manager
    return table.is_gm or (entry.undoer == Undoer.SELF and entry.user == table.caller.user)


def _take_back(table: Table, entry: Logged, title: str, shown: Logged) -> Card:
    if not may_undo(table, entry):
        raise _not_theirs(table, entry)
    _require_clear_way(table, entry)
    store = table.store
    journal.take_back(store, entry)
    characters = [
        c for c in store.characters.rewritten() if not c.npc or c.seat == table.caller.seat
    ]
    card = taken_back_card(title, shown, characters, merits=bool(store.ledger.before))
    return card.with_buttons(
        *[b for offer in store.offers.rewritten() for b in buttons_for(offer)][:6]
    )


def _not_theirs(table: Table, entry: Logged) -> Refusal:
    who = {Undoer.MANAGER: "someone with Manage Server", Undoer.SELF: "its player or a GM"}
    why = f"Only {who.get(Undoer(entry.undoer), 'a GM')} can take back {_named(table, entry)}."
    own = next((e for e in islice(undoable(table), PAGE) if may_undo(table, e)), None)
    if own and entry.undoes is None:
        return Ask(f"{why} Undo this one of yours instead?", "entry", [label(own)])
    return Refusal(f"{why} Players can undo their own edits, purchases, and slips without dice.")


def _require_clear_way(table: Table, entry: Logged) -> None:
    store = table.store
    if later := journal.in_the_way(store, entry):
        where = "" if later.channel == table.caller.channel else " in the channel where it was done"
        raise Refusal(
            f"A later action stands in the way: {_named(table, later)}. Undo that first{where}."
        )
    before = journal.rows_before(store, entry, store.characters)
    for character in filter(None, before.values()):
        for rival in store.listings(folded=fold(character.name), fight=character.fight):
            if rival.id not in before:
                later = journal.last_to_write(store, store.characters, rival.id)
                raise Refusal(
                    f"Another character has taken the name {character.name} since: "
                    f"{_named(table, later)}. Rename it first."
                )
