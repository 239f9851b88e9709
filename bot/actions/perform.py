"""Running an action: checking limits, advancing fights, logging, and rolling back a refusal."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeAlias

from bot.actions.base.action import (
    Answer,
    Asked,
    Continuation,
    Done,
    OpenForm,
    SetUpCheck,
)
from bot.actions.base.limits import require_within_limits
from bot.actions.base.presence import is_unmet, left_out_line
from bot.actions.base.secrecy import keep_secrets, note_appearances
from bot.actions.base.table import Caller, Table
from bot.actions.characters.sheet_dice import roll_dice_on_players_sheets
from bot.actions.dice import same_dice
from bot.actions.fight import clock, scenes
from bot.actions.fight.clock import FightUpdate
from bot.actions.fight.tracker import current_tracker
from bot.cards.card import Card, Form, Mark, entry_key
from bot.cards.settings import missing_permissions_card
from bot.cards.text import as_many_as_fit, refusal_card
from bot.records import logged
from bot.records.log import LogEntry, Undoer
from bot.records.logged import LogEvent
from bot.records.offers import Offer
from bot.rules.dice.notation import Roll
from bot.rules.dice.record import DiceRecord
from bot.rules.refusal import Refusal
from bot.store import journal
from bot.store.database import Access, Connection, start_over
from bot.store.store import Store
from bot.worker import Job

Work: TypeAlias = Callable[[Table], Answer]
_MainCard: TypeAlias = Card | Continuation | None
"""An action's own answer, as against its notices. With None, the tracker answers."""


class TrackerUpdate(NamedTuple):
    """A fight's tracker as it should now be. `card` is None if the fight is over."""

    channel: int
    card: Card | None
    message: int | None  # the tracker's message id, as last saved


class Reply(NamedTuple):
    answer: Card | Form | SetUpCheck | Continuation | Asked | None  # None: the tracker answers
    notices: Sequence[tuple[int, Card]] = ()  # further cards, by channel
    tracker_updates: Sequence[TrackerUpdate] = ()
    earlier_card_changes: Mapping[str, Mark | Card] = {}
    redrawn_pressed_card: Card | None = None
    log_entry_key: str = ""  # the key by which a later action can mark these cards
    has_saved_changes: bool = False
    ids_made: int = 0  # so that a further transaction does not make the same ones
    unsaved_form_offer: Offer | None = None  # a form's offer, still to be saved
    slower_job: Job[Card] | None = None  # work still to be done, whose card replaces the answer

    def with_unsent_parts_of(self, earlier: "Reply") -> "Reply":
        """Returns this reply with what an earlier transaction of the interaction left to send."""
        return self._replace(
            notices=[*earlier.notices, *self.notices],
            tracker_updates=[*earlier.tracker_updates, *self.tracker_updates],
            earlier_card_changes={**earlier.earlier_card_changes, **self.earlier_card_changes},
        )


def perform(
    work: Work, caller: Caller, roll: Roll, connection: Connection, access: Access = Access.WRITING
) -> Reply:
    """Runs an action in the open transaction, and turns a refusal into a private card.

    A refusal's text could give away an NPC's numbers, so a player's read-only action runs with
    NPCs' sheets hidden. A player's writing action needs the real sheets. If it is refused, it is
    run again with the sheets hidden, and the player gets that second refusal.
    """
    dice = DiceRecord(roll)
    writing = access is Access.WRITING
    try:
        return _attempt(work, caller, dice, connection, hiding_npcs=not writing)
    except Refusal as refused:
        refusal = refused

    if writing:
        start_over(connection)  # discards what the refused run wrote
        if not Table(Store(connection, caller.server), caller, roll).is_gm:
            refusal = _refusal_without_secrets(work, caller, dice, connection)
    connection.rollback()
    # A question is passed on as it is, to be saved and given its buttons.
    return Reply(refusal if isinstance(refusal, Asked) else refusal_card(str(refusal)))


def _refusal_without_secrets(
    work: Work, caller: Caller, dice: DiceRecord, connection: Connection
) -> Refusal:
    """Runs a refused action again with NPCs' sheets hidden, to get a refusal fit for a player."""
    # The first run's dice are replayed. Any more show 1, since this run is never saved.
    replayed = DiceRecord(lambda sides: 1, earlier=dice.rolled)
    try:
        _attempt(work, caller, replayed, connection, hiding_npcs=True)
    except Refusal as refused:
        return refused
    # It went through, so only a secret stood in its way.
    return Refusal("Something on the NPC's sheet is in the way. Nothing changed. Ask a GM.")


def _attempt(
    work: Work, caller: Caller, dice: DiceRecord, connection: Connection, *, hiding_npcs: bool
) -> Reply:
    """Runs `work` once. With `hiding_npcs`, a player reads only what players know of an NPC."""
    table = Table(Store(connection, caller.server), caller, dice)
    if hiding_npcs:
        table.redact_what_players_read()
    else:  # only this run can be saved, so only it rolls a rating such as `HP 2d6`
        table.rolls_sheet_dice = True
    try:
        answer = keep_secrets(table, work(table))
        if isinstance(answer, OpenForm):
            return Reply(answer.form, unsaved_form_offer=answer.offer)
        if isinstance(answer, SetUpCheck):
            return Reply(answer)
        if isinstance(answer, Done) or table.store.written:
            return _conclude(table, answer)
        return Reply(answer)
    finally:
        table.store.close()


def _conclude(table: Table, answer: Card | Done | Continuation) -> Reply:
    """Finishes an action that wrote: follows it up, moves fights on, logs it, and replies."""
    if isinstance(answer, Done):
        done = _follow_up(table, answer)
        main_card: _MainCard = done.card
    else:  # the action has nothing for the log, as when it has only saved a question
        done = _follow_up(table, Done(card=None))
        main_card = answer

    updates = list(clock.advance_fights(table, undoing=done.undoes is not None))
    main_card, notices = _cards_to_send(table, main_card, done, updates)
    if main_card is None:  # the action has no card of its own, as with `/fight start`
        updates += _tracker_as_the_answer(table, updates)
    spent_buttons = dict.fromkeys(_keys_of_spent_buttons(table), Mark.SPENT)

    # The log must still be able to name them.
    table.store.remember_deleted_characters(table.timestamp)
    log_key = _log_if_needed(table, done, updates)
    # An undo finds a log entry's cards by its key, to mark them "Undone". These cards can belong to
    # an earlier entry, as the card of a revealed roll belongs to the roll.
    earlier_entry = done.belongs_to_entry
    return Reply(
        main_card,
        notices=notices + _warn_of_permissions(table, updates),
        tracker_updates=[
            TrackerUpdate(update.channel, update.card, table.store.tracker(update.channel).message)
            for update in updates
        ],
        earlier_card_changes=spent_buttons | dict(done.earlier_card_changes),
        redrawn_pressed_card=done.redrawn_pressed_card,
        log_entry_key=entry_key(earlier_entry.number) if earlier_entry else log_key,
        has_saved_changes=bool(log_key),
        ids_made=table.ids_made,
    )


def _follow_up(table: Table, done: Done) -> Done:
    """Applies the rules that hold after any action. Returns its result, with what they add."""
    if not done.restores_old_data:
        require_within_limits(table.store)
        done = roll_dice_on_players_sheets(table, done)
        done = scenes.leave_other_fights(table, done)
    done = same_dice.drop_offers_from_before_an_upgrade(table, done)
    done = _with_left_out_line(table, done)
    note_appearances(table, done.log_events)
    return done


def _cards_to_send(
    table: Table, main_card: _MainCard, done: Done, updates: Sequence[FightUpdate]
) -> tuple[_MainCard, list[tuple[int, Card]]]:
    """Returns the action's answer, and any further cards as (channel, card) pairs."""
    here = table.scene
    answer, news = _with_fight_news(main_card, updates, here)
    notices_here = [(here, card) for card in done.notices]
    notices = [*notices_here, *done.elsewhere, *news]
    if done.next_action and isinstance(answer, Card):
        # Saving a new foe can resume the `/fight start` that was waiting for it. The resumed
        # command will give the answer, so the foe's own card is sent as a notice.
        return done.next_action, [(here, answer), *notices]
    return answer, notices


def _tracker_as_the_answer(table: Table, updates: Sequence[FightUpdate]) -> list[FightUpdate]:
    """Returns an update that shows this scene's fight, unless `updates` has one already."""
    if not table.fight or any(update.channel == table.scene for update in updates):
        return []
    return [FightUpdate(table.scene, current_tracker(table, table.fight))]


def _with_fight_news(
    main_card: _MainCard, updates: Sequence[FightUpdate], here: int
) -> tuple[_MainCard, list[tuple[int, Card]]]:
    """Returns the action's card, and the fights' further cards as (channel, card) pairs.

    News for the channel `here` goes on the action's card if it fits, to keep the channel short.
    """
    notices = []
    for update in updates:
        news = as_many_as_fit(update.news, 2_000)
        if isinstance(main_card, Card) and update.channel == here and main_card.can_take_news(news):
            main_card = main_card.with_lines(news)
        elif news:
            notices.append((update.channel, Card("", news)))
        notices += [(update.channel, card) for card in update.notices]
    return main_card, notices


def _log_if_needed(table: Table, done: Done, updates: Sequence[FightUpdate]) -> str:
    """Writes the log and the journal. Returns the entry's key, or "" if none was needed."""
    if done.same_dice:  # if this action is undone, a GM can make it again on the same dice
        same_dice.leave_for_undo(table, done.same_dice)
    log_events = [*done.log_events, *(event for update in updates for event in update.log_events)]
    log_events = [same_dice.marked_if_reused(event, table.roll.reused) for event in log_events]
    if not log_events:
        if not table.store.fights.written():
            return ""
        # An erasure can change a fight without any event, but undo needs an entry for the change.
        log_events = [logged.Erased()]
    return entry_key(_write_log_entry(table, done, log_events))


def _with_left_out_line(table: Table, done: Done) -> Done:
    """Adds a line such as `Left out: Aria` for those whom the action skipped, such as the absent.

    A public card does not name an NPC whom the players have not met.
    """
    private = done.card is not None and done.card.private
    line = left_out_line([c for c in table.left_out if private or not is_unmet(table, c)])
    return replace(done, card=(done.card or Card("")).with_lines(line)) if line else done


def _keys_of_spent_buttons(table: Table) -> list[str]:
    """Returns the keys of buttons that no longer work: removed offers and ended castings."""
    offers = [old.key for old, new in table.store.offers.changes() if old and not new]
    return [*offers, *table.store.fights.castings_ended()]


def _warn_of_permissions(table: Table, updates: Sequence[FightUpdate]) -> list[tuple[int, Card]]:
    """Returns a (channel, card) notice that tells a GM that the bot cannot post a tracker here.

    Each channel is warned only once.
    """
    channel = table.scene
    has_a_tracker = any(update.card for update in updates)
    if table.caller.can_post or not has_a_tracker or not table.is_gm:
        return []
    tracker = table.store.tracker(channel)
    if tracker.warned:
        return []
    table.store.set_tracker(channel, tracker._replace(warned=True))
    return [(channel, missing_permissions_card(table.caller.missing_permissions))]


def _write_log_entry(table: Table, done: Done, log_events: Sequence[LogEvent]) -> int:
    """Writes the action's entry to the log of each room that it touched, and returns its number."""
    caller = table.caller
    entry = LogEntry(
        at=table.timestamp,
        channel=caller.channel,
        room=caller.room,
        user=caller.user or None,
        events_json=logged.to_json(log_events),
        personal=done.personal,
        # Undoing a roll would allow a reroll, so only a GM may do it.
        undoer=Undoer.GM if table.roll.rolled and done.undoer is Undoer.SELF else done.undoer,
        undoes=done.undoes,
    )
    return journal.write(table.store, entry, _rooms_touched(table, log_events))


def _rooms_touched(table: Table, log_events: Sequence[LogEvent]) -> Iterable[int]:
    """Returns the caller's room, any other room that an event names, and changed characters' seats.

    What is done in a private thread is not logged at the seats.
    """
    caller = table.caller
    rooms: set[int | None] = {caller.room, *(event.room for event in log_events)}
    is_in_a_private_thread = caller.room != caller.seat
    if not is_in_a_private_thread:
        for before_and_after in table.store.changed_characters():
            rooms.update(character.seat for character in before_and_after if character)
    # An event in the caller's room has the room 0, and an unseated character has the seat None.
    return filter(None, rooms)
