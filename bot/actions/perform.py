"""The frame around every action: apply once, keep the fight's time, log, or turn into a refusal."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from bot.actions import clock, questions
from bot.actions.suggestions import Suggester, unlabelled
from bot.actions.table import Action, Answer, Caller, Table
from bot.cards.card import Card
from bot.cards.text import refusal
from bot.records.log import Logged, Undoer
from bot.rules.dice.notation import Roll
from bot.rules.refusal import Ask, Refusal, shorten
from bot.store import journal
from bot.store.database import Connection
from bot.store.store import Store

_MAX_SUMMARY = 6_000


class Reply(NamedTuple):
    answer: Answer
    notices: Sequence[tuple[int, Card]] = ()  # further cards, by channel
    trackers: Sequence[int] = ()  # the channels whose tracker is now out of date
    spent_button: bool = False
    erased: bool = False


def perform(
    action: Action,
    options: dict[str, Any],
    suggesters: Mapping[str, Suggester],
    caller: Caller,
    roll: Roll,
    connection: Connection,
) -> Reply | None:
    """None means that this interaction was delivered before, and has been applied."""
    table = Table(Store(connection, caller.server), caller, roll)
    if table.store.has_applied(caller.interaction):
        return None
    try:
        typed = {name: value for name, value in options.items() if isinstance(value, str)}
        answer = table.run(action, **{**options, **unlabelled(table, suggesters, typed)})
        trackers = clock.keep_time(table)
    except Refusal as no:
        asking, table = table.running, Table(table.store.start_over(), caller, roll)
        if isinstance(no, Ask) and asking:
            return Reply(questions.ask(table, no, *asking))
        return Reply(refusal(str(no)))
    if table.deeds:
        _log(table)
    if table.store.written:
        table.store.mark_applied(caller.interaction, table.timestamp)
    return Reply(answer, table.notices, trackers, table.spent_button, table.erased)


def _log(table: Table) -> None:
    caller, deed = table.caller, table.deeds[0]
    entry = Logged(
        at=table.timestamp,
        channel=caller.channel,
        user=caller.user,
        user_name=caller.name,
        summary=shorten("; ".join(deed.summary for deed in table.deeds), _MAX_SUMMARY),
        gm_note=shorten("; ".join(filter(None, (d.gm_note for d in table.deeds))), _MAX_SUMMARY),
        audience=deed.audience,
        # Undoing dice would be a reroll, which is the GM's to grant.
        undoer=Undoer.GM if table.rolled and deed.undoer is Undoer.SELF else deed.undoer,
        in_fight=bool(table.fight or table.store.fights.before.get(str(caller.channel))),
        undoes=deed.undoes,
    )
    seats = {character.seat for character in table.store.characters.written()}
    journal.write(table.store, entry, filter(None, seats | {caller.seat}))
