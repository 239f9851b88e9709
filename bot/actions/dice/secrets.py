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
from bot.records.offers import Call, Secret
from bot.records.redaction import seen_check
from bot.rules.outcomes import Check
from bot.rules.refusal import Refusal
from bot.store import journal
from bot.store.retention import DIRECT_MESSAGES

EVERYONE: Final = "everyone"


def check_as_shown(check: Check, roller: Character, show: str) -> Check:
    """Returns a check for its card. Only one that can never be revealed keeps an NPC's score."""
    return check if show == "me" else seen_check(check, roller)


def hide(table: Table, card: Card, show: str, rolled_for: str = "", call: str = "") -> Card | Done:
    """Answers with a roll that is kept from the other players. `card` shows its result.

    `show` is `me` for the caller alone, `blind` for GMs alone, or `gm` for the caller and GMs. For
    a character's check, `rolled_for` is its id. For a GM's call, `call` is the id of its offer.
    """
    is_a_call = bool(call)
    event = logged.RolledInSecret(call=is_a_call)
    if show == "me":
        if is_a_call:  # it is logged, so that it can be undone
            return Done(card.privately(), [event], personal=True)
        return card.privately()
    if table.caller.server == DIRECT_MESSAGES:
        raise Refusal("There is no GM outside a server. Use `show:me` here.")
    secret = Secret(
        blind=show == "blind", call=call, rolled_for=(rolled_for,) if rolled_for else ()
    )
    if not is_a_call:  # a call's card is built afresh each time that it is shown
        secret = secret.but(title=card.title, text=card.text)
    public_card = secret_card(_rollers_name(table), table.save_offer(secret), blind=secret.blind)
    caller_sees_it = table.is_gm or not secret.blind
    notices = [card.privately()] if caller_sees_it else []
    return Done(public_card, [event], undoer=_undoer(secret), notices=notices)


def _undoer(secret: Secret) -> Undoer:
    """Returns who may undo a secret roll: whoever could undo the same roll made in public."""
    if secret.call:
        return Undoer.GM
    is_a_characters_check = bool(secret.rolled_for)
    return Undoer.GM_IF_LATEST if is_a_characters_check else Undoer.NOBODY


def _rollers_name(table: Table) -> str:
    """Returns the caller's name or, if a GM is using Same dice, that of whoever first rolled."""
    player = table.correcting.player if table.correcting else None
    name = table.store.member_name(player) if player else None
    return name or table.caller.name


def _card(table: Table, secret: Secret) -> Card:
    if secret.call:
        return card_of_call(table, table.terms_of(secret.call, Call), "")
    return Card(secret.title, secret.text)


@action("secrets.peek", READING)
def peek(table: Table, offer: str) -> Card:
    stored, secret = table.read_offer(offer, Secret)
    if secret.blind or stored.user != table.caller.user:
        table.require_gm("see a blind roll" if secret.blind else "see another's secret roll")
    return _card(table, secret).privately()


@action("secrets.reveal")
def reveal(table: Table, offer: str) -> Done:
    table.require_gm("reveal a secret roll")
    secret = table.claim(offer, Secret)
    if secret.call:
        stored, call = table.read_offer(secret.call, Call)
        table.store.offers.put(stored.but(terms=call.but(revealed=True)))

    card = _card(table, secret)
    the_roll = journal.last_to_write(table.store, table.store.offers, offer)
    return Done(Card(f"Revealed: {card.title}", card.text), undone_with=the_roll)
