"""`/recap`: a summary of a session, from the log events that the players here could see."""

from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple

from bot.actions.base.action import LONG_READING, Done, Writing, action
from bot.actions.base.table import Table, id_from
from bot.actions.server.log_reader import LogReader
from bot.cards.card import Button, Card, Verb, button
from bot.cards.recap import recap_card
from bot.cards.text import italic_note
from bot.records import logged
from bot.records.log import DAY, KEPT_DAYS, VisibleEntry
from bot.records.offers import Posted
from bot.rules.refusal import Refusal, require_within
from bot.store import journal

SESSION_GAP = 6 * 3_600  # a gap of this many seconds ends a session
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
        # This marks the entry as undone too, if it answers an undone call.
        entry, events = reader.visible(entry)
        events = [e for e in events if isinstance(e, _PLAY) and reader.is_here(entry, e)]
        if events and not entry.undone:
            yield VisibleEntry(entry, events)


def _latest_session(
    newest_first: Iterator[VisibleEntry], days: int | None
) -> tuple[list[VisibleEntry], bool]:
    """Returns the latest session's entries, newest first, and whether any older entries remain.

    A session reaches back `days` from its newest entry or, without that, to a long gap in play.
    """
    session = list(islice(newest_first, 1))
    for visible in newest_first:
        if days:
            is_before_the_session = session[0].entry.at - visible.entry.at >= days * DAY
        else:
            is_before_the_session = session[-1].entry.at - visible.entry.at >= SESSION_GAP
        if is_before_the_session:
            return session, True
        session.append(visible)
    return session, False


class _Session(NamedTuple):
    card: Card
    first_entry: int  # its number in the log
    last_entry: int
    is_the_oldest: bool


def _session(table: Table, before: int | None, days: int | None) -> _Session:
    """Sums up the last session before log entry number `before`, or else the latest one.

    With `days`, a session is that many days long.
    """
    reader = LogReader(table, gm=False)
    entries, has_older = _latest_session(_entries_with_play(table, reader, before), days)
    if not entries:
        raise Refusal(f"Nothing has been played at this table in the last {KEPT_DAYS} days.")
    entries.reverse()
    first, last = entries[0].entry.number, entries[-1].entry.number
    return _Session(
        recap_card(entries, reader.name_and_owner_of), first, last, is_the_oldest=not has_older
    )


@action("recap.recap", LONG_READING)
def recap(table: Table, days: int | None) -> Card:
    if days is not None:
        require_within("`days`", days, 1, KEPT_DAYS)
    return session_page(table, before=None, days=days)


@action("recap.turn_to", LONG_READING)
def session_page(table: Table, before: int | None, days: int | None) -> Card:
    """Shows the caller the last session before log entry number `before`, or else the latest.

    A session is `days` long or, without that, ends at a long gap in play.
    """
    session = _session(table, before, days)
    post_button = button("Post", Verb.POST_RECAP, session.last_entry + 1, days)
    paging = _paging(session, days, is_the_latest=before is None)
    card = session.card.with_buttons(post_button, *paging)
    return card.privately().in_place_of(table.caller.pressed_message_id)


def _paging(session: _Session, days: int | None, *, is_the_latest: bool) -> list[Button]:
    """Returns the buttons that turn to the session before this one, and to the latest."""
    buttons = []
    if not session.is_the_oldest:
        buttons.append(button("Earlier", Verb.RECAP, session.first_entry, days))
    if not is_the_latest:
        buttons.append(button("Latest", Verb.RECAP, None, days))
    return buttons


@action("recap.post", LONG_READING)
def post(table: Table, before: int, days: int | None) -> Writing:
    """Shows everyone the recap of the last session before log entry number `before`."""
    session = _session(table, before, days)
    paging = _paging(session, days, is_the_latest=False)
    private_copy = session.card.with_buttons(*paging).with_lines(italic_note("Posted.")).privately()
    posting = Done(session.card, redrawn_pressed_card=private_copy)
    # Reading the log is slow, so only `_unless_already_posted` runs as a write.
    return Writing(partial(_unless_already_posted, posting, session.last_entry + 1))


def _unless_already_posted(done: Done, entry_number: int, table: Table) -> Done:
    """Returns `done`, or refuses if this session has already been posted from the pressed card."""
    # The first press stores a `Posted` offer as a marker. A second press works out the same id.
    offer_id = id_from(table.caller.pressed_message_id or 0, entry_number)
    if table.store.offers.get(offer_id):
        raise Refusal("That is posted already.")
    table.store.make_offer(table.unsaved_offer(Posted()).but(id=offer_id))
    return done
