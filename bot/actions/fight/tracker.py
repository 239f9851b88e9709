"""Building a fight's tracker, and recording which message shows it."""

from collections import Counter

from bot.actions.base.battles import battle_of, characters_of
from bot.actions.base.table import Table
from bot.cards.card import Button, Card
from bot.cards.fights import FightView, Unanswered, tracker_card
from bot.cards.offers import buttons_for
from bot.records.offers import PendingHarm, PendingHits, PowerDice
from bot.rules.battle.battle import Battle
from bot.rules.battle.fight import Fight
from bot.store.store import Store


def unanswered(table: Table, fight: Fight) -> Unanswered:
    hits: Counter[str] = Counter()
    dice = {}
    for offer in table.store.open_offers(fight.channel, "hits", "harm", "power", after=fight.id):
        match offer.terms:
            case PendingHits(target=target, hits=waiting):
                hits[target] += len(waiting)
            case PendingHarm(target=target):
                hits[target] += 1
            case PowerDice():
                dice[offer.id] = offer.terms
    return Unanswered(hits, dice)


def oldest_dice_buttons(table: Table, waiting: Unanswered) -> list[Button]:
    """Returns the buttons of the Power's dice that have waited longest and can still land."""
    characters = table.store.characters
    ids = (key for key, d in waiting.dice.items() if not d.targets or characters.those(d.targets))
    offers = table.store.offers.those(ids)
    return buttons_for(offers[0]) if offers else []


def fight_view(table: Table, fight: Fight, battle: Battle | None = None) -> FightView:
    battle = battle or battle_of(table, fight)
    assert battle.fight
    return FightView(battle.fight, battle, characters_of(table, battle), unanswered(table, fight))


def current_tracker(table: Table, fight: Fight, battle: Battle | None = None) -> Card:
    return tracker_card(fight_view(table, fight, battle))


def move(store: Store, channel: int, message: int | None) -> None:
    if (tracker := store.tracker(channel)).message != message:
        store.set_tracker(channel, tracker._replace(message=message))
