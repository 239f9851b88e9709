"""Rolls that not everyone sees. Their results are kept out of the log and of `/luck`."""

from typing import Final

from bot.actions.table import Table
from bot.cards.card import Card
from bot.cards.rolls import secret_card
from bot.records.log import Undoer
from bot.records.offers import Secret
from bot.rules.refusal import Refusal
from bot.store.retention import DIRECT_MESSAGES

EVERYONE: Final = "everyone"


def hide(table: Table, card: Card, show: str) -> Card:
    if show == "me":
        return card.privately()
    if table.caller.server == DIRECT_MESSAGES:
        raise Refusal("There is no GM outside a server. Use `show:me` here.")
    blind = show == "blind"
    offer = table.offer(Secret(blind=blind, title=card.title, text=card.text))
    table.log("rolled in secret", undoer=Undoer.NOBODY)
    if table.is_gm or not blind:
        table.notices.append((table.caller.channel, card.privately()))
    return secret_card(table.caller.name, offer, blind=blind)


def peek(table: Table, offer: str) -> Card:
    made, secret = table.offered(offer, Secret)
    if secret.blind or made.user != table.caller.user:
        table.require_gm("see a blind roll" if secret.blind else "see another's secret roll")
    return Card(secret.title, secret.text, private=True)


def reveal(table: Table, offer: str) -> Card:
    table.require_gm("reveal a secret roll")
    secret = table.claim(offer, Secret)
    return Card(f"Revealed: {secret.title}", secret.text)
