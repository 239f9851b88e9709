"""The tracker card, and where its message is."""

from bot.actions import clock
from bot.actions.table import Table
from bot.cards.card import Card
from bot.cards.fights import over_card, tracker_card
from bot.rules.fight import Fight


def tracker(table: Table, fight: Fight, *, numbers: bool = False) -> Card:
    return tracker_card(
        fight, clock.characters_in(table, fight), list(clock.able(table, fight)), numbers=numbers
    )


def current(table: Table, channel: int) -> Card:
    """The tracker as it should be now, in place of its message if it has one."""
    fight = table.store.fights.get(channel)
    card = tracker(table, fight) if fight else over_card()
    return card.in_place_of(table.store.tracker(channel))


def move(table: Table, channel: int, message: int) -> int | None:
    """Notes the tracker's new message, and returns its old one."""
    old = table.store.tracker(channel)
    table.store.set_tracker(channel, message)
    return old
