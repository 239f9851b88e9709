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
from bot.store.retention import DIRECT_MESSAGES

EVERYONE: Final = "everyone"


def check_as_shown(check: Check, roller: Character, show: str) -> Check:
    """Returns a check for its card. Only one that can never be revealed keeps an NPC's score."""
    return check if show == "me" else seen_check(check, roller)


def hide(table: Table, card: Card, show: str, rolled_for: str = "", call: str = "") -> Card | Done:
    """Keeps a roll's card from the other players.

    `show` is `me` for the caller alone, `blind` for GMs alone, and otherwise means both.
    For one character's check, `rolled_for` is that character's id. For a GM's call for checks,
    `call` is the id of the call's offer. Plain dice have neither.
    """
    event = logged.RolledInSecret(call=bool(call))
    if show == "me":  # only a call is logged, in an entry that nobody else sees
        return Done(card.privately(), [event], own=True) if call else card.privately()
    if table.caller.server == DIRECT_MESSAGES:
        raise Refusal("There is no GM outside a server. Use `show:me` here.")
    secret = Secret(blind=show == "blind", call=call)
    if call:  # its card is not stored, but built from the call each time that it is shown
        undoer = Undoer.GM
    elif rolled_for:
        secret = secret.but(title=card.title, text=card.text, rolled_for=(rolled_for,))
        undoer = Undoer.GM_IF_LATEST  # a bare `/undo` skips it, unless it is the latest entry
    else:
        secret = secret.but(title=card.title, text=card.text)
        undoer = Undoer.NOBODY
    # A GM's correction is shown under the name of the player who first rolled.
    roller = table.store.member_name(table.player) if table.correcting and table.player else None
    return Done(
        secret_card(roller or table.caller.name, table.save_offer(secret), blind=secret.blind),
        [event],
        undoer,
        notices=[card.privately()] if table.is_gm or not secret.blind else [],
    )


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
def reveal(table: Table, offer: str) -> Card:
    table.require_gm("reveal a secret roll")
    card = _card(table, table.claim(offer, Secret))
    return Card(f"Revealed: {card.title}", card.text)
