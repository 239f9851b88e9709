"""`/help`."""

from bot.actions.base.action import READING, action
from bot.actions.base.table import Table
from bot.cards.card import Card
from bot.cards.help import help_card


@action("help.show_help", READING)
def show_help(table: Table, topic: str) -> Card:
    return help_card(topic, table.caller.host).in_place_of(table.caller.pressed_message_id)
