"""Rolls that not everyone sees. Their results stay out of the log, and so out of `/luck`."""

from typing import Final

from bot.actions.base.action import READING, Done, action
from bot.actions.base.calls import card_of_call
from bot.actions.base.table import Table
from bot.cards.card import Card
from bot.cards.rolls import secret_card
from bot.records import logged
from bot.records.characters import Character
from bot.records.log import Undoer
from bot.records.offers import Audience, Call, Secret
from bot.records.redaction import seen_check
from bot.rules.outcomes import Check
from bot.rules.refusal import Refusal
from bot.store import journal
from bot.store.retention import DIRECT_MESSAGES

EVERYONE: Final = "everyone"


def check_as_shown(check: Check, roller: Character, show: Audience) -> Check:
    """Hides an NPC's score, unless the card can never reach anyone but the caller."""
    is_only_for_the_caller = show == "me"  # any other secret card has a Reveal button
    return check if is_only_for_the_caller else seen_check(check, roller)


def hide(table: Table, card: Card, show: Audience, rolled_for: str = "") -> Card | Done:
    """Answers with a roll that is kept from the other players. `card` shows its result.

    `show` is `me` for the caller alone, `blind` for GMs alone, or `gm` for the caller and GMs. For
    a character's check, `rolled_for` is its id.
    """
    if show == "me":
        return card.privately()
    secret = Secret(blind=show == "blind", title=card.title, text=card.text)
    if rolled_for:  # a check can be undone, as it could be in public, but a plain roll cannot
        return _save_and_announce(
            table, secret.but(rolled_for=(rolled_for,)), card, Undoer.GM_IF_LATEST
        )
    return _save_and_announce(table, secret, card, Undoer.NOBODY)


def hide_call(table: Table, card: Card, show: Audience, call_offer: str) -> Done:
    """Answers a secret call, whose results are on `card`, so that only `show` may see them."""
    if show == "me":  # a private card, and a log entry that nobody else can read
        return Done(card.privately(), [logged.RolledInSecret(call=True)], personal=True)
    secret = Secret(blind=show == "blind", call=call_offer)
    return _save_and_announce(table, secret, card, undoer=Undoer.GM)


def _save_and_announce(table: Table, secret: Secret, result: Card, undoer: Undoer) -> Done:
    """Saves a secret for its Peek and Reveal buttons, and tells the table that there was a roll."""
    if table.caller.server == DIRECT_MESSAGES:
        raise Refusal("There is no GM outside a server. Use `show:me` here.")
    # A roll that a GM corrects still belongs to the player who first made it.
    roller = table.acting_player_id or table.caller.user
    offer = table.store.make_offer(table.unsaved_offer(secret).but(user=roller))
    public_card = secret_card(_rollers_name(table), offer.id, blind=secret.blind)
    caller_sees_it = table.is_gm or not secret.blind
    notices = [result.privately()] if caller_sees_it else []
    return Done(public_card, [logged.RolledInSecret(call=bool(secret.call))], undoer, notices)


def _rollers_name(table: Table) -> str:
    """Returns the caller's name or, if a GM is using Same dice, that of whoever first rolled."""
    player = table.correcting.player if table.correcting else None
    name = table.store.member_name(player) if player else None
    return name or table.caller.name


def _result_card(table: Table, secret: Secret) -> Card:
    """Returns the card with a secret roll's result."""
    if secret.call:
        return card_of_call(table, table.terms_of(secret.call, Call), offer=secret.call)
    return Card(secret.title, secret.text)


@action("secrets.peek", READING)
def peek(table: Table, offer: str) -> Card:
    stored, secret = table.read_offer(offer, Secret)
    if secret.blind or stored.user != table.caller.user:
        table.require_gm("see a blind roll" if secret.blind else "see another's secret roll")
    return _result_card(table, secret).privately()


@action("secrets.reveal")
def reveal(table: Table, offer: str) -> Done:
    """Shows a secret roll to everyone. If the roll is later undone, this card is marked too."""
    table.require_gm("reveal a secret roll")
    secret = table.use_up_offer(offer, Secret)
    if secret.call:
        stored, call = table.read_offer(secret.call, Call)
        table.store.offers.put(stored.but(terms=call.but(revealed=True)))

    card = _result_card(table, secret)
    # The log entry that last saved this offer is the roll's, or that of a redo of the roll.
    roll_or_its_redo = journal.last_to_write(table.store, table.store.offers, key=offer)
    log_entry_of_the_roll = journal.original_action(table.store, roll_or_its_redo)
    if log_entry_of_the_roll:
        journal.note_revealed(table.store, log_entry_of_the_roll)
    return Done(Card(f"Revealed: {card.title}", card.text), belongs_to_entry=log_entry_of_the_roll)
