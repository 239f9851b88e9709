"""`/help`."""

from bot.actions.table import Table
from bot.cards.card import Card
from bot.cards.help import help_card


def show_help(table: Table, topic: str) -> Card:
    return help_card(topic).in_place_of(table.caller.message)
