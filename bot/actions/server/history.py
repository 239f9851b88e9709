"""`/log` and `/undo`."""

import re
from collections.abc import Iterator
from itertools import islice

from bot.actions.base.action import LONG_READING, READING, Done, action
from bot.actions.base.presence import is_unmet
from bot.actions.base.table import STALE, Table
from bot.actions.dice import same_dice
from bot.actions.fight import scenes
from bot.actions.server.log_reader import LogReader
from bot.cards.card import Button, Card, Mark, Verb, button, entry_key
from bot.cards.history import PAGE, entry_label, log_card, log_file_card, taken_back_card
from bot.cards.offers import buttons_for
from bot.records import logged
from bot.records.log import KEPT_DAYS, MAX_LOOK_BACK, LogEntry, Undoer, VisibleEntry
from bot.records.redaction import all_seen
from bot.rules.battle.fight import MAX_COMBATANTS
from bot.rules.refusal import Ask, Refusal
from bot.rules.text.wording import quote, shorten
from bot.store import journal
from bot.store.store import listing_of

MAX_DOWNLOAD = 5_000  # entries
MAX_RESTORED_BUTTONS = 12  # buttons on an undo's card


def reader_of(table: Table) -> LogReader:
    return LogReader(table, gm=table.is_gm)


def _can_be_undone(entry: LogEntry) -> bool:
    """Returns whether the entry allows an undo, still stands, and is not itself an undo or redo."""
    return entry.undoer != Undoer.NOBODY and not entry.undone and entry.undoes is None


def undoable(reader: LogReader) -> Iterator[VisibleEntry]:
    """Yields the recent log entries that can be undone, newest first."""
    recent = islice(reader.newest_first(), MAX_LOOK_BACK)
    return (visible for visible in recent if _can_be_undone(visible.entry))


@action("history.log", READING)
def log(table: Table, page: int = 1) -> Card:
    reader = reader_of(table)
    start = (page - 1) * PAGE
    stop = start + PAGE + 1  # the extra entry shows whether there is an older page
    entries = list(islice(reader.newest_first(), start, stop))
    return log_card(entries, reader.name_and_owner_of, page).in_place_of(
        table.caller.pressed_message_id
    )


@action("history.download", LONG_READING)
def download(table: Table) -> Card:
    reader = reader_of(table)
    return log_file_card(islice(reader.newest_first(), MAX_DOWNLOAD), reader.name_and_owner_of)


@action("history.undo")
def undo(table: Table, entry: str | None) -> Done:
    """Undoes the log entry whose number is typed in `entry`, or else the latest change."""
    chosen = _numbered(table, entry) if entry else _latest(table)
    card = _take_back(table, chosen, title="Undone", shown=chosen)
    card, cards_for_other_channels = _with_restored_buttons(table, card)
    redo = button("Redo", Verb.REDO, chosen.number, table.timestamp)
    return Done(
        card.with_buttons(redo),
        [logged.Undid(number=chosen.number, secret=card.private)],
        undoer=Undoer(chosen.undoer),  # whoever could undo it can redo it
        elsewhere=cards_for_other_channels,
        earlier_card_changes={entry_key(chosen.number): Mark.UNDONE},
        personal=chosen.personal,  # undoing a private log entry is logged privately too
        undoes=chosen.number,
        restores_old_data=True,  # old data may come back even past the server's limits
    )


@action("history.redo")
def redo(table: Table, number: int, at: int) -> Done:
    """Redoes log entry `number` by undoing its undo, which was made at the timestamp `at`."""
    undo_entry = journal.undo_of(table.store, number, at)
    original = journal.entry_numbered(table.store, number)
    if undo_entry is None or original is None:
        raise Refusal(STALE)
    card = _take_back(table, undo_entry, title="Redone", shown=original)
    card, elsewhere = _with_restored_buttons(table, card)
    marks = {
        entry_key(original.number): Mark.REDONE,  # takes "Undone" off the original action's cards
        str(number): Mark.SPENT,  # removes the Redo button, whose key is the entry's number
    }
    return Done(
        card,
        [logged.Redid(number=original.number, secret=card.private)],
        Undoer.NOBODY,
        elsewhere=elsewhere,
        earlier_card_changes=marks,
        personal=undo_entry.personal,  # redoing a private log entry is logged privately too
        undoes=undo_entry.number,
        restores_old_data=True,  # old data may come back even past the server's limits
    )


def _latest(table: Table) -> LogEntry:
    """Returns this scene's latest change. If it has none, asks about the latest elsewhere."""
    if entry := _latest_here(table):
        return entry
    for visible in undoable(reader_of(table)):
        elsewhere = visible.entry
        if elsewhere.channel != table.scene and may_undo(table, elsewhere):
            latest = f"The latest elsewhere is {_described(table, elsewhere)}."
            question = f"There is nothing to undo here. {latest}"
            raise Ask(question, "entry", {"Undo that": str(elsewhere.number)})
    raise Refusal(f"There is nothing to undo here. The log keeps {KEPT_DAYS} days.")


def _latest_here(table: Table) -> LogEntry | None:
    """Returns the latest entry in this scene that a bare `/undo` means.

    A check changes nothing, so it counts only for a GM, and only if nothing has come after it.
    """
    recent = islice(reader_of(table).newest_first(), MAX_LOOK_BACK)
    here = (visible.entry for visible in recent if visible.entry.channel == table.scene)
    for index, entry in enumerate(here):
        is_a_check = entry.undoer == Undoer.GM_IF_LATEST
        is_the_latest = index == 0
        if is_a_check and not (table.is_gm and is_the_latest):
            continue
        if _can_be_undone(entry):
            return entry
    return None


def _numbered(table: Table, typed: str) -> LogEntry:
    """Returns the entry whose number `typed` starts with, as `12` or `#12`."""
    if digits := re.match(r"\s*#?([0-9]{1,12})\b", typed):
        number = int(digits[1])
        visible = next(reader_of(table).newest_first(before=number + 1), None)
        if visible and visible.entry.number == number and _can_be_undone(visible.entry):
            return visible.entry
    raise Refusal(
        f"There is no entry {quote(typed)} to undo here. Give a number from `/log`, like `12`."
    )


def _described(table: Table, entry: LogEntry | None) -> str:
    """Returns a short description of a log entry, as far as the caller may see it."""
    reader = reader_of(table)
    visible = reader.visible(entry) if entry else None
    if visible and visible.log_events:
        return shorten(entry_label(visible, reader.name_and_owner_of), 200)
    return "something that you cannot see"


def may_undo(table: Table, entry: LogEntry) -> bool:
    if entry.undoer == Undoer.MANAGER:
        return table.caller.manager
    return table.is_gm or (entry.undoer == Undoer.SELF and entry.user == table.caller.user)


def _take_back(table: Table, entry: LogEntry, title: str, shown: LogEntry) -> Card:
    """Undoes `entry`, and returns a card that tells of the action `shown`.

    For an undo, `shown` is `entry`. For a redo, `entry` is an undo and `shown` the original action.
    """
    if not may_undo(table, entry):
        raise _refusal_to_undo(table, entry, shown)
    before_rows = journal.rows_before(table.store, entry)
    _require_clear_way(table, entry)
    _require_names_free(table, before_rows)

    # The action is read for the card first, since the undo may delete characters that it names.
    is_public = _players_can_see(table, shown)
    may_show_secrets = table.is_gm and not is_public
    reader = LogReader(table, gm=may_show_secrets)
    visible = reader.visible(shown)
    reader.remember_names_in(visible)

    journal.take_back(table.store, entry, before_rows)
    scenes.require_one_fight_each(table)
    # Keep the dice that others rolled, such as a target's evade, for the GM's Same dice button.
    same_dice.complete_offer_after_undo(table, entry.number)

    changed_ids = _ids_to_show(table, visible, public=is_public)
    on_card = all_seen(table.store.characters.with_ids(changed_ids[:MAX_COMBATANTS]))
    merits_changed = bool(table.store.ledger.written_keys())
    card = taken_back_card(
        title,
        visible,
        reader.name_and_owner_of,
        on_card,
        total=len(changed_ids),
        merits=merits_changed,
    )
    return card.privately(not is_public)


def _players_can_see(table: Table, entry: LogEntry) -> bool:
    as_a_player_sees_it = LogReader(table, gm=False).visible(entry)
    return bool(as_a_player_sees_it.log_events) and not entry.personal


def _ids_to_show(table: Table, undone: VisibleEntry, *, public: bool) -> list[str]:
    """Returns the ids of the characters whom an undo has changed.

    A `public` card leaves out NPCs that the players have not met, unless `undone` names them.
    """
    changed = [after for _, after in table.store.changed_characters() if after]
    if public:
        mentioned = {who for event in undone.log_events for who in logged.characters_in(event)}
        changed = [c for c in changed if c.id in mentioned or not is_unmet(table, c)]
    return [character.id for character in changed]


def _with_restored_buttons(table: Table, card: Card) -> tuple[Card, list[tuple[int, Card]]]:
    """Returns an undo's card with the buttons that work again here, and copies for elsewhere.

    The copies are (channel id, card) pairs, each with that channel's buttons.
    """
    by_channel: dict[int, list[Button]] = {}
    changed_by_the_undo = table.store.offers.written_keys()
    for offer in table.store.offers.with_ids(changed_by_the_undo):
        by_channel.setdefault(offer.channel or table.scene, []).extend(buttons_for(offer))
    here = by_channel.pop(table.scene, [])
    elsewhere = [
        (channel, card.with_buttons(*buttons[:MAX_RESTORED_BUTTONS]))
        for channel, buttons in by_channel.items()
        if buttons and not card.private
    ]
    return card.with_buttons(*here[:MAX_RESTORED_BUTTONS]), elsewhere


def _refusal_to_undo(table: Table, entry: LogEntry, shown: LogEntry) -> Refusal:
    """Returns the refusal for a caller who may not undo `entry`, offering another if it can.

    If `entry` is itself an undo, `shown` is the action that it undid.
    """
    wording = {Undoer.MANAGER: "someone with Manage Server", Undoer.SELF: "its player or a GM"}
    who_may = wording.get(Undoer(entry.undoer), "a GM")
    if entry.undoes is not None:
        return Refusal(f"Only {who_may} can redo this: {_described(table, shown)}.")
    why = f"Only {who_may} can undo this: {_described(table, entry)}."

    reader = reader_of(table)
    recent = islice(undoable(reader), PAGE)
    their_latest = next((visible for visible in recent if may_undo(table, visible.entry)), None)
    if their_latest and _is_safe_to_offer(table, their_latest.entry):
        label = entry_label(their_latest, reader.name_and_owner_of)
        number = str(their_latest.entry.number)
        return Ask(f"{why} Undo this one of yours instead?", "entry", {label: number})
    return Refusal(f"{why} Players can undo their own changes, if no dice were rolled.")


def _is_safe_to_offer(table: Table, entry: LogEntry) -> bool:
    """Returns whether to suggest undoing `entry`: it must delete no character, nor be blocked."""
    characters_before = journal.rows_before(table.store, entry)["characters"]
    created_nobody = all(characters_before.values())  # a created character's earlier row is None
    return created_nobody and not journal.entry_blocking_undo(table.store, entry)


def _require_clear_way(table: Table, entry: LogEntry) -> None:
    """Refuses an undo if a later action is in its way."""
    if later := journal.entry_blocking_undo(table.store, entry):
        if later.undoes is None:
            where = "" if later.channel == table.scene else " in the channel where it was done"
            advice = f"Undo that first{where}."
        elif later.undoer == Undoer.NOBODY:  # it is a redo, which cannot be taken back
            advice = "Give the command again instead."
        else:  # it is an undo
            advice = "Press Redo on that first."
        raise Refusal(f"A later action stands in the way: {_described(table, later)}. {advice}")


def _require_names_free(table: Table, before_rows: journal.RowsBefore) -> None:
    """Refuses an undo if a name in `before_rows`, the rows that it would put back, is taken."""
    store = table.store
    old_rows_by_id = before_rows["characters"]
    coming_back = [listing_of(row) for row in old_rows_by_id.values() if row]
    for character in coming_back:
        for namesake in store.listings(folded=character.folded, fight=character.fight_channel):
            is_undone_too = namesake.id in old_rows_by_id
            if not is_undone_too:
                took_the_name = journal.last_to_write(store, store.characters, namesake.id)
                raise Refusal(
                    f"Another character has taken the name {character.name} since: "
                    f"{_described(table, took_the_name)}. Rename it first."
                )
