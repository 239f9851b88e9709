"""Rolls that not everyone sees. Their results stay out of the log, and so out of `/luck`."""

from collections.abc import Sequence
from typing import Final

from bot.actions.base.action import READING, Done, action
from bot.actions.base.table import Table
from bot.cards.card import Card
from bot.cards.rolls import secret_card
from bot.records import logged
from bot.records.characters import Character
from bot.records.log import Undoer
from bot.records.offers import Secret
from bot.records.redaction import seen_check
from bot.rules.outcomes import Check
from bot.rules.refusal import Refusal
from bot.store.retention import DIRECT_MESSAGES

EVERYONE: Final = "everyone"


def check_as_shown(check: Check, roller: Character, show: str) -> Check:
    """Returns a check for its card. Only one that can never be revealed keeps an NPC's score."""
    return check if show == "me" else seen_check(check, roller)


def hide(table: Table, card: Card, show: str, rolled_for: Sequence[Character] = ()) -> Card | Done:
    if show == "me":
        return card.privately()
    if table.caller.server == DIRECT_MESSAGES:
        raise Refusal("There is no GM outside a server. Use `show:me` here.")
    blind, ids = show == "blind", tuple(character.id for character in rolled_for)
    offer = table.save_offer(Secret(blind=blind, title=card.title, text=card.text, rolled_for=ids))
    return Done(
        secret_card(table.caller.name, offer, blind=blind),
        [logged.RolledInSecret()],
        Undoer.NOBODY,
        notices=[card.privately()] if table.is_gm or not blind else [],
    )


@action("secrets.peek", READING)
def peek(table: Table, offer: str) -> Card:
    made, secret = table.read_offer(offer, Secret)
    if secret.blind or made.user != table.caller.user:
        table.require_gm("see a blind roll" if secret.blind else "see another's secret roll")
    return Card(secret.title, secret.text, private=True)


@action("secrets.reveal")
def reveal(table: Table, offer: str) -> Card:
    table.require_gm("reveal a secret roll")
    secret = table.claim(offer, Secret)
    return Card(f"Revealed: {secret.title}", secret.text)
