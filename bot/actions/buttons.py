"""Which action each button runs."""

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
    sheets,
    turns,
)
from bot.actions.help import show_help
from bot.actions.table import STALE, Action, Answer, Table
from bot.cards.card import Card, Verb
from bot.cards.text import receipt
from bot.records.offers import PendingEdits, PendingHarm
from bot.rules.refusal import Refusal
from bot.store import uploads


def dismiss(table: Table, offer: str) -> Card:
    """Cancel on one's own question, or Decline on something that waits for Apply."""
    made = table.store.offers.get(offer)
    if made is None:
        raise Refusal(STALE)
    terms = table.claim(offer, type(made.terms))
    uploads.drop(table.store, offer)
    if not isinstance(terms, PendingEdits | PendingHarm):
        return receipt("Cancelled. Nothing changed.", private=True)
    if made.user != table.caller.user:
        if isinstance(terms, PendingHarm):
            table.require_control(table.character(terms.target))
        else:
            table.require_gm("decline another's edit")
    return receipt(f"{table.caller.name} declined it. Nothing changed.")


# A button's id is its verb and then these options, in this order. Ids outlive releases.
ACTIONS: dict[str, tuple[Action, *tuple[str, ...]]] = {
    Verb.ANSWER: (questions.answer, "offer", "choice"),
    Verb.DISMISS: (dismiss, "offer"),
    Verb.ROLL_AGAIN: (rolls.roll, "dice"),
    Verb.ROLL_STORED: (rolls.roll_stored, "offer"),
    Verb.PEEK: (secrets.peek, "offer"),
    Verb.REVEAL: (secrets.reveal, "offer"),
    Verb.MACROS: (macros.show_list, "page"),
    Verb.SHEET: (sheets.turn_page, "character", "page"),
    Verb.SHOW: (sheets.show, "character"),
    Verb.LIST: (sheets.show_list, "page"),
    Verb.EDIT: (editing.open_form, "character"),
    Verb.FIX: (editing.fix, "offer"),
    Verb.SUBMIT: (editing.submit, "offer"),
    Verb.APPLY_EDITS: (editing.apply_edits, "offer"),
    Verb.PLAY: (roster.play_pressed, "character"),
    Verb.DELETE: (roster.confirm_delete, "offer"),
    Verb.APPLY_HARM: (attacks.apply_harm, "offer"),
    Verb.ANSWER_HITS: (attacks.answer_hits, "offer", "choice"),
    Verb.ANSWER_CALL: (calls.press, "offer", "whose"),
    Verb.APPLY_POWER: (powers.apply_power, "offer", "way"),
    Verb.INTERRUPT: (powers.interrupt, "offer", "way"),
    Verb.CANCEL_CASTING: (powers.cancel_pressed, "caster", "last_count"),
    Verb.POWERS: (powers.turn_page, "character", "page"),
    Verb.ATTACK: (turns.attack_pressed, "turn"),
    Verb.PASS: (turns.pass_pressed, "turn"),
    Verb.JOIN: (turns.join_pressed, "fight"),
    Verb.NEXT: (turns.next_pressed, "turn"),
    Verb.END: (turns.end_pressed, "fight"),
    Verb.GM_VIEW: (turns.gm_view, "fight"),
    Verb.LEDGER: (merits.turn_page, "character", "page"),
    Verb.LOG: (history.log, "page"),
    Verb.DOWNLOAD_LOG: (history.download,),
    Verb.REDO: (history.redo, "number", "at"),
    Verb.SETTLE_DOUBT: (editing.settle_doubt, "offer", "choice"),
    Verb.IMPORT: (importing.replace, "offer"),
    Verb.IMPORT_AS_SHOWN: (importing.as_shown, "offer"),
    Verb.IMPORT_MISSING: (importing.add_missing, "offer"),
    Verb.IMPORT_DOUBT: (importing.settle_doubt, "offer", "choice"),
    Verb.IMPORT_GAME: (importing.choose_game, "offer", "game"),
    Verb.IMPORT_PAGE: (importing.choose_page, "offer"),
    Verb.IMPORT_COLUMN: (importing.choose_column, "offer", "among"),
    Verb.IMPORT_USE: (importing.choose_use, "offer", "column", "use"),
    Verb.ERASE: (forgetting.erase, "offer", "where"),
    Verb.HELP: (show_help, "topic"),
}


def press(table: Table, button_id: str, boxes: dict[str, str]) -> Answer:
    """`boxes` holds what was typed, if this is a form."""
    verb, _, rest = button_id.partition("|")
    if verb not in ACTIONS:
        raise Refusal(STALE)
    action, *names = ACTIONS[verb]
    options = dict(zip(names, rest.split("|", len(names) - 1), strict=False))
    return table.run(action, **options, **boxes)
