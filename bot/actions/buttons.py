"""Which action each button runs."""

from typing import Any

from bot.actions import panel
from bot.actions.base import questions
from bot.actions.base.action import Action, Answer, Done, action
from bot.actions.base.table import STALE, Table
from bot.actions.characters import editing, roster, sheets
from bot.actions.checks import calls, checks, health
from bot.actions.dice import macros, rolls, same_dice, secrets
from bot.actions.fight import attacks, consent, effects, loot, turns
from bot.actions.lejendary import casting, merits, powers
from bot.actions.odds import forecasts
from bot.actions.server import exporting, forgetting, history, importing, recap, settings
from bot.actions.server.help import show_help
from bot.actions.things import items, moving
from bot.cards.card import Card, Verb
from bot.cards.offers import declined_card
from bot.cards.text import receipt_card
from bot.records import logged
from bot.records.offers import AwaitsTarget, Offer, PowerDice, Terms
from bot.rules.refusal import Refusal
from bot.store import uploads


@action("buttons.dismiss")
def dismiss(table: Table, offer: str) -> Card | Done:
    """Handles Cancel on the caller's own question, and Decline on an offer that awaits Apply."""
    stored, terms = table.read_offer(offer, Terms)
    if terms.personal:  # only the caller sees it, so there is nothing to log
        table.store.offers.remove(stored)
        uploads.drop(table.store, offer)
        return receipt_card("Cancelled. Nothing changed.", private=True)

    _require_may_decline(table, stored)
    table.store.offers.remove(stored)
    # The log names these three kinds of offer, and calls any other a change.
    kinds: dict[str, logged.Request] = {"harm": "harm", "healing": "healing", "power": "power"}
    what = kinds.get(terms.kind, "change")
    events = [logged.Declined(who=who, request=what) for who in terms.character_ids()]
    names = [table.store.name_and_owner(who).name for who in terms.character_ids()]
    return Done(declined_card(table.caller.name, terms, names), events)


def _require_may_decline(table: Table, stored: Offer) -> None:
    """Refuses a caller who may not decline the offer. A GM may decline any."""
    terms = stored.terms
    if isinstance(terms, PowerDice):
        if terms.needs_a_target:  # the dice wait for their caster to aim them
            table.require_control(table.character(terms.caster))
        else:  # they wait for a GM to apply them
            table.require_gm("dismiss a Power's dice")
    elif stored.user == table.caller.user:
        return  # anyone may take back their own request
    elif isinstance(terms, AwaitsTarget):
        table.require_control(table.character(terms.target))
    else:
        table.require_gm("decline another's request")


@action("buttons.stale")
def _stale(table: Table) -> Card:
    raise Refusal(STALE)


# A button's id is its verb, then these options in order. Sent buttons rely on that order.
VERBS: dict[str, tuple[Action[..., Answer], *tuple[str, ...]]] = {
    Verb.ANSWER: (questions.answer, "offer", "choice"),
    Verb.DISMISS: (dismiss, "offer"),
    Verb.ROLL_AGAIN: (rolls.roll, "dice"),
    Verb.ROLL_STORED: (rolls.roll_stored, "offer"),
    Verb.PEEK: (secrets.peek, "offer"),
    Verb.REVEAL: (secrets.reveal, "offer"),
    Verb.MACROS: (macros.show_list, "page"),
    Verb.SHEET: (sheets.turn_page, "character", "page"),
    Verb.PARTY: (sheets.show_party, "page"),
    Verb.SHOW: (sheets.show, "character"),
    Verb.LIST: (sheets.show_list, "page"),
    Verb.EDIT: (editing.open_form, "character"),
    Verb.MAKE: (editing.make, "offer", "choice"),
    Verb.FIX: (editing.fix, "offer"),
    Verb.SUBMIT: (editing.submit, "offer"),
    Verb.APPLY_EDITS: (editing.apply_edits, "offer"),
    Verb.PLAY: (roster.play_pressed, "character"),
    Verb.DELETE: (roster.confirm_delete, "offer"),
    Verb.APPLY_HARM: (consent.apply_harm, "offer"),
    Verb.APPLY_HEALING: (health.apply_healing, "offer"),
    Verb.APPLY_ITEMS: (moving.apply_items, "offer"),
    Verb.APPLY_EFFECT: (effects.from_power, "offer"),
    Verb.RUN_OUT: (effects.run_out, "offer"),
    Verb.RUN_OUT_SHEET: (effects.run_out_sheet, "character"),
    Verb.LOOT: (loot.look, "offer"),
    Verb.TICK_LOOT: (loot.tick, "offer", "checksum", "chosen"),
    Verb.TAKE_LOOT: (loot.take, "offer", "taker", "checksum"),
    Verb.SEARCH: (loot.search, "offer"),
    Verb.STASH_PACK: (items.stash_pack, "character"),
    Verb.CHECK: (checks.from_sheet, "character", "score"),
    Verb.ANSWER_HITS: (consent.answer_hits, "offer", "choice"),
    Verb.ANSWER_CALL: (calls.press, "offer", "whose"),
    Verb.APPLY_POWER: (casting.apply_power, "offer", "way"),
    Verb.AIM: (casting.aim, "offer", "target"),
    Verb.INTERRUPT: (casting.interrupt, "offer", "way"),
    Verb.CANCEL_CASTING: (casting.cancel_pressed, "caster", "last_count"),
    Verb.POWERS: (powers.turn_page, "character", "page"),
    Verb.ATTACK: (panel.attack_pressed, "turn"),
    Verb.CAST: (panel.cast_pressed, "turn"),
    Verb.USE: (panel.use_pressed, "turn"),
    Verb.ADJUST: (panel.adjust, "offer", "what", "chosen"),
    Verb.GO: (panel.go, "offer", "chosen"),
    Verb.PASS: (turns.pass_pressed, "turn"),
    Verb.JOIN: (turns.join_pressed, "fight"),
    Verb.NEXT: (turns.next_pressed, "turn"),
    Verb.END: (turns.end_pressed, "fight"),
    Verb.GM_VIEW: (turns.gm_view, "fight"),
    Verb.LEDGER: (merits.turn_page, "character", "page"),
    Verb.ADVANCES: (merits.advances, "offer"),
    Verb.BUY: (merits.buy_chosen, "character", "chosen"),
    Verb.FORECAST: (forecasts.with_number, "offer", "number"),
    Verb.START_FORECAST: (forecasts.start, "offer"),
    Verb.RECAP: (recap.session_page, "before", "days"),
    Verb.POST_RECAP: (recap.post, "before", "days"),
    Verb.LOG: (history.log, "page"),
    Verb.DOWNLOAD_LOG: (history.download,),
    Verb.REDO: (history.redo, "number", "at"),
    Verb.SAME_DICE: (same_dice.open_form, "offer"),
    Verb.CORRECT: (same_dice.submit, "offer"),
    Verb.RECOVER: (attacks.recover, "character", "weapon"),
    Verb.REVIEW_PICK: (editing.pick, "offer", "place"),
    Verb.REVIEW_CHOOSE: (editing.choose, "offer", "place", "choice"),
    Verb.REVIEW_SAVE: (editing.accept, "offer"),
    Verb.IMPORT: (importing.accept_as_shown, "offer"),
    Verb.IMPORT_AS_SHOWN: (importing.accept_as_shown, "offer"),
    Verb.IMPORT_MISSING: (importing.add_missing, "offer"),
    Verb.IMPORT_PICK: (importing.pick, "offer", "place"),
    Verb.IMPORT_CHOOSE: (importing.choose, "offer", "place", "choice"),
    Verb.IMPORT_FIX: (importing.fix, "offer"),
    Verb.IMPORT_FIXED: (importing.submit_fix_form, "offer"),
    Verb.IMPORT_GAME: (importing.choose_game, "offer", "game"),
    Verb.IMPORT_PAGE: (importing.choose_page, "offer", "page"),
    Verb.IMPORT_COLUMN: (importing.choose_column, "offer", "column"),
    Verb.IMPORT_USE: (importing.choose_use, "offer", "column", "use"),
    Verb.EXPORT_PART: (exporting.next_part, "who", "part", "owner", "character", "line", "moment"),
    Verb.ERASE: (forgetting.erase, "offer", "where"),
    Verb.CHECK_SET_UP: (settings.check,),
    Verb.HELP: (show_help, "topic"),
}


def pressed(
    control_id: str, picked: str | None = None
) -> tuple[Action[..., Answer], dict[str, Any]]:
    """Returns the action and options for a button, select or form, whose id is `verb|value|value`.

    What was `picked` in a select is the value of the verb's last option.
    """
    verb, _, joined_values = control_id.partition("|")
    if verb not in VERBS:
        return _stale, {}
    its_action, *option_names = VERBS[verb]
    if not option_names:
        return its_action, {}

    # The last value may itself hold a `|`.
    values = joined_values.split("|", maxsplit=len(option_names) - 1)
    texts = dict(zip(option_names, values, strict=False))
    if picked is not None:
        texts[option_names[-1]] = picked
    return its_action, {name: its_action.read_option(name, text) for name, text in texts.items()}
