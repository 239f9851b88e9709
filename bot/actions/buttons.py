"""Which action each button runs."""

from inspect import signature
from typing import Any

from bot.actions import (
    attacks,
    calls,
    editing,
    forgetting,
    history,
    importing,
    macros,
    merits,
    powers,
    questions,
    rolls,
    roster,
    secrets,
    settings,
    sheets,
    turns,
)
from bot.actions.table import STALE, Action, Answer, Table
from bot.cards.card import Card, Verb
from bot.cards.text import receipt
from bot.records.offers import PendingEdits, PendingHarm
from bot.rules.refusal import Refusal


def dismiss(table: Table, offer: str) -> Card:
    """Cancel on one's own question, or Decline on something that waits for Apply."""
    made = table.store.offers.get(offer)
    if made is None:
        raise Refusal(STALE)
    terms = table.claim(offer, type(made.terms))
    if not isinstance(terms, PendingEdits | PendingHarm):
        return receipt("Cancelled. Nothing changed.", private=True)
    if made.user != table.caller.user:
        if isinstance(terms, PendingHarm):
            table.require_control(table.character(terms.target))
        else:
            table.require_gm("decline another's edit")
    return receipt(f"{table.caller.name} declined it. Nothing changed.")


ACTIONS: dict[str, Action] = {
    Verb.ANSWER: questions.answer,
    Verb.DISMISS: dismiss,
    Verb.ROLL_AGAIN: rolls.roll_again,
    Verb.ROLL_STORED: rolls.roll_stored,
    Verb.PEEK: secrets.peek,
    Verb.REVEAL: secrets.reveal,
    Verb.MACROS: macros.show_list,
    Verb.SHEET: sheets.turn_page,
    Verb.SHOW: sheets.show,
    Verb.LIST: sheets.show_list,
    Verb.EDIT: editing.open_form,
    Verb.FIX: editing.fix,
    Verb.SUBMIT: editing.submit,
    Verb.APPLY_EDITS: editing.apply_edits,
    Verb.PLAY: roster.play_pressed,
    Verb.DELETE: roster.confirm_delete,
    Verb.APPLY_HARM: attacks.apply_harm,
    Verb.ANSWER_HITS: attacks.answer_hits,
    Verb.ANSWER_CALL: calls.press,
    Verb.APPLY_POWER: powers.apply_power,
    Verb.INTERRUPT: powers.interrupt,
    Verb.CANCEL_CASTING: powers.cancel_pressed,
    Verb.POWERS: powers.turn_page,
    Verb.ATTACK: turns.attack_pressed,
    Verb.PASS: turns.pass_pressed,
    Verb.JOIN: turns.join_pressed,
    Verb.NEXT: turns.next_pressed,
    Verb.END: turns.end_pressed,
    Verb.GM_VIEW: turns.gm_view,
    Verb.LEDGER: merits.turn_page,
    Verb.LOG: history.log,
    Verb.DOWNLOAD_LOG: history.download,
    Verb.REDO: history.redo,
    Verb.IMPORT: importing.confirm,
    Verb.ERASE: forgetting.erase,
    Verb.HELP: settings.show_help,
}


def press(table: Table, button_id: str, boxes: dict[str, str]) -> Answer:
    """The id is a verb and its action's first arguments. A form adds what was typed in it."""
    verb, _, rest = button_id.partition("|")
    if verb not in ACTIONS:
        raise Refusal(STALE)
    names = [
        p.name for p in signature(ACTIONS[verb]).parameters.values() if p.kind is not p.VAR_KEYWORD
    ][1:]
    options: dict[str, Any] = dict(zip(names, rest.split("|", len(names) - 1), strict=False))
    return table.run(ACTIONS[verb], **options, **boxes)
