"""Building a fight's tracker, and recording which message shows it."""

from collections import Counter

from bot.actions.base.battles import battle_of, characters_of
from bot.actions.base.table import Table
from bot.cards.card import Card
from bot.cards.fights import FightView, tracker_card
from bot.records.offers import PendingHarm, PendingHits
from bot.rules.battle.battle import Battle
from bot.rules.battle.fight import Fight
from bot.store.store import Store


def unanswered(table: Table, fight: Fight) -> Counter[str]:
    """Counts, for each character, the hits in this fight that wait for Evade or Apply."""
    waiting: Counter[str] = Counter()
    for kind in ("hits", "harm"):
        for offer in table.store.offers_since(fight.channel, kind, fight.id):
            if isinstance(terms := offer.terms, PendingHits | PendingHarm):
                waiting[terms.target] += len(terms.hits) if isinstance(terms, PendingHits) else 1
    return waiting


def fight_view(table: Table, fight: Fight, battle: Battle | None = None) -> FightView:
    battle = battle or battle_of(table, fight)
    assert battle.fight
    return FightView(battle.fight, battle, characters_of(table, battle), unanswered(table, fight))


def current_tracker(table: Table, fight: Fight, battle: Battle | None = None) -> Card:
    return tracker_card(fight_view(table, fight, battle))


def move(store: Store, channel: int, message: int | None) -> None:
    if (tracker := store.tracker(channel)).message != message:
        store.set_tracker(channel, tracker._replace(message=message))
