"""`/recap`: a summary of a session, from the log events that the players here could see."""

from collections.abc import Iterator
from functools import partial
from itertools import islice

from bot.actions.base.action import LONG_READING, Done, Writing, action
from bot.actions.base.table import Table
from bot.actions.server.log_reader import LogReader
from bot.cards.card import Button, Card, Verb, button
from bot.cards.recap import recap_card
from bot.cards.text import aside
from bot.records import logged
from bot.records.log import DAY, KEPT_DAYS, VisibleEntry
from bot.records.offers import Posted
from bot.rules.refusal import Refusal, within
from bot.store import journal

SILENCE = 6 * 3_600  # a gap of this many seconds ends a session
MAX_ENTRIES = 10_000

# Only these events count as play, so editing a sheet between games starts no session.
_PLAY = (
    logged.ScoreRolled | logged.PoolChanged | logged.Fell | logged.Harmed | logged.Evaded
    | logged.CastBegun | logged.CastStopped | logged.ItemChanged | logged.EffectBegun
    | logged.FightStarted | logged.Joined | logged.Passed | logged.TurnEnded | logged.TimePassed
    | logged.FightEnded | logged.Awarded | logged.Bought | logged.Spoke | logged.Shown
    | logged.Died | logged.Revived | logged.Rested | logged.Used
)  # fmt: skip


def _entries_with_play(
    table: Table, reader: LogReader, before: int | None
) -> Iterator[VisibleEntry]:
    """Yields this room's log entries that have a `_PLAY` event, newest first.

    With `before`, it yields only the entries that have a lower number.
    """
    for entry in islice(journal.newest_first(table.store, table.caller.room, before), MAX_ENTRIES):
        if entry.undone:
            continue
        entry, events = reader.visible(entry)  # marks a roll for an undone call as undone
        events = [e for e in events if isinstance(e, _PLAY) and reader.is_here(entry, e)]
        if events and not entry.undone:
            yield VisibleEntry(entry, events)


def _latest_session(
    newest_first: Iterator[VisibleEntry], days: int | None
) -> tuple[list[VisibleEntry], bool]:
    """Returns the latest session's entries, newest first, and whether any older entries remain.

    With `days`, a session is that many days, and does not end at a silence.
    """
    session = list(islice(newest_first, 1))
    for visible in newest_first:
        if days:
            is_before_the_session = session[0].entry.at - visible.entry.at >= days * DAY
        else:
            is_before_the_session = session[-1].entry.at - visible.entry.at >= SILENCE
        if is_before_the_session:
            return session, True
        session.append(visible)
    return session, False


def _session(table: Table, before: int | None, days: int | None) -> tuple[Card, int, int]:
    """Returns (card, this_cursor, earlier_cursor) for the last session before log entry `before`.

    A cursor is the `before` that finds a session. `earlier_cursor` is 0 if no session is earlier.
    """
    reader = LogReader(table, gm=False)
    session, has_earlier_session = _latest_session(_entries_with_play(table, reader, before), days)
    if not session:
        raise Refusal(f"Nothing has been played at this table in the last {KEPT_DAYS} days.")
    session.reverse()
    first, last = session[0].entry.number, session[-1].entry.number
    this_cursor = last + 1
    earlier_cursor = first if has_earlier_session else 0
    return recap_card(session, reader.named), this_cursor, earlier_cursor


@action("recap.recap", LONG_READING)
def recap(table: Table, days: int | None) -> Card:
    return turn_to(table, "", str(within("`days`", days, 1, KEPT_DAYS)) if days is not None else "")


@action("recap.turn_to", LONG_READING)
def turn_to(table: Table, before: str, days: str) -> Card:
    """Shows the caller the last session before log entry `before`, or the latest if that is empty.

    `days` is the session's length. If it is empty, a long gap in play ends the session.
    """
    card, this_cursor, earlier_cursor = _session(
        table, int(before) if before else None, int(days) if days else None
    )
    buttons = [
        button("Post", Verb.POST_RECAP, this_cursor, days),
        *_paging(earlier_cursor, days, latest=not before),
    ]
    return card.with_buttons(*buttons).privately().in_place_of(table.caller.message)


def _paging(earlier_cursor: int, days: str, *, latest: bool) -> list[Button]:
    earlier = [button("Earlier", Verb.RECAP, earlier_cursor, days)] if earlier_cursor else []
    return earlier if latest else [*earlier, button("Latest", Verb.RECAP, "", days)]


@action("recap.post", LONG_READING)
def post(table: Table, before: str, days: str) -> Writing:
    """Shows everyone the recap of the last session before log entry `before`, but only once.

    `days` is the session's length. If it is empty, a long gap in play ends the session.
    """
    card, this_cursor, earlier_cursor = _session(table, int(before), int(days) if days else None)
    paging_buttons = _paging(earlier_cursor, days, latest=False)
    private_copy = card.with_buttons(*paging_buttons).with_lines(aside("Posted.")).privately()
    done = Done(card, redrawn=private_copy)
    # Reading the log is slow, so only `_only_once` runs in a transaction that can write.
    return Writing(partial(_only_once, done, this_cursor))


def _only_once(done: Done, session_cursor: int, table: Table) -> Done:
    """Returns `done`, or refuses if this session has already been posted from the pressed card."""
    # A `Posted` offer records the first press. Its id is made from the message and the session, so
    # a second press finds it. The id has 21 hex digits, to match those from `Table.new_id`.
    pressed_message = table.caller.message or 0
    cursor_in_five_hex_digits = f"{session_cursor % 16**5:05x}"
    offer_id = f"{pressed_message:016x}{cursor_in_five_hex_digits}"
    if table.store.offers.get(offer_id):
        raise Refusal("That is posted already.")
    record_of_posting = table.unsaved_offer(Posted()).but(id=offer_id)
    table.store.make_offer(record_of_posting)
    return done
