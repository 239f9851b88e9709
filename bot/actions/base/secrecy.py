"""Which answers and log events are for GMs alone. `perform` asks this of every action."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from bot.actions.base.action import Answer, Done
from bot.actions.base.presence import is_unmet
from bot.actions.base.table import Table
from bot.cards.card import Card
from bot.records import logged
from bot.records.characters import Listing
from bot.records.logged import LogEvent
from bot.records.redaction import has_hidden_sheet
from bot.store.store import listing_of

# An action with one of these is played in front of the players, whomever it names.
_IN_THE_OPEN = (
    logged.ScoreRolled | logged.CastBegun | logged.Used | logged.Wore | logged.Spoke
    | logged.Shown | logged.CheckCalled | logged.RolledInSecret | logged.Joined | logged.Left
    | logged.FightEnded
)  # fmt: skip
# These are a GM's own business even when the players have met the NPC.
_RECORD_CHANGES = (
    logged.Created | logged.Edited | logged.Imported | logged.Renamed | logged.Marked
    | logged.PortraitChanged | logged.Deleted
)  # fmt: skip


def keep_secrets(table: Table, answer: Answer) -> Answer:
    """Makes an answer private if it tells of an unmet NPC, or shows or edits any NPC's sheet."""
    if isinstance(answer, Done):
        return _with_secrets_marked(table, answer)
    if isinstance(answer, Card):
        named_npcs = _npcs_named_or_deleted(table, table.named_by_caller)
        if table.shows_an_npcs_sheet or _npcs_to_keep_secret(table, named_npcs, events=()):
            return answer.privately()
    return answer


def _with_secrets_marked(table: Table, done: Done) -> Done:
    """Marks the log events that are for GMs alone, and makes the cards private if need be."""
    subject_ids = map(logged.subject_of, done.log_events)
    npcs = _npcs_named_or_deleted(table, [*table.named_by_caller, *subject_ids])
    secret_npcs = _npcs_to_keep_secret(table, npcs, done.log_events)

    events = []
    for event in done.log_events:
        subject_id = logged.subject_of(event)
        changes_an_npcs_record = subject_id in npcs and isinstance(event, _RECORD_CHANGES)
        is_for_gms = subject_id in secret_npcs or changes_an_npcs_record
        events.append(event.but(secret=True) if is_for_gms else event)

    tells_a_secret = table.shows_an_npcs_sheet or secret_npcs or any(e.secret for e in events)
    if not tells_a_secret:
        return done
    return replace(
        done,
        card=done.card.privately() if done.card else None,
        notices=[notice.privately() for notice in done.notices],
        log_events=events,
    )


def _npcs_named_or_deleted(table: Table, ids: Iterable[str]) -> dict[str, Listing]:
    """Returns, by id, the NPCs among `ids` and any NPC that this action has deleted."""
    present = map(listing_of, table.store.characters.rows(ids))
    deleted = (old for old, new in table.store.changed_characters() if old and not new)
    return {c.id: c for c in (*present, *deleted) if has_hidden_sheet(c)}


def _npcs_to_keep_secret(
    table: Table, npcs: dict[str, Listing], events: Sequence[LogEvent]
) -> set[str]:
    """Returns the ids of the `npcs` that a GM's action must not give away: those not yet met.

    There are none if the `events` are played in front of the players, as a roll or an attack is.
    """
    attacked = any(isinstance(event, logged.Harmed) and event.attacker for event in events)
    in_the_open = attacked or any(isinstance(event, _IN_THE_OPEN) for event in events)
    if in_the_open or not table.is_gm:
        return set()
    return {npc.id for npc in npcs.values() if is_unmet(table, npc)}


def note_appearances(table: Table, log_events: Sequence[LogEvent]) -> None:
    """Marks the NPCs in this room as met once a public log event names them."""
    characters = table.store.characters
    named_in_public: set[str] = set()
    for event in log_events:
        if not event.secret:
            named_in_public.update(logged.characters_in(event))
    for named in map(listing_of, characters.rows(named_in_public)):
        if named.npc and not named.appeared and named.seat == table.caller.room:
            characters.put(table.character(named.id).but(appeared=True))
