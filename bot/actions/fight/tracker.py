"""Building a fight's tracker, and recording which message shows it."""

from collections import Counter

from bot.actions.base.battles import battle_of, characters_of
from bot.actions.base.table import Table
from bot.cards.card import Button, Card
from bot.cards.fights import FightView, Unanswered, tracker_card
from bot.cards.offers import buttons_for
from bot.records.offers import PowerDice, WaitingHits
from bot.records.redaction import seen, seen_fight
from bot.rules.battle.battle import Battle
from bot.rules.battle.fight import Fight
from bot.rules.lejendary.avatar import Avatar
from bot.store.store import Store


def unanswered(table: Table, fight: Fight) -> Unanswered:
    """Returns the fight's hits and Powers' dice that wait for someone to press a button."""
    hits_by_target: Counter[str] = Counter()
    dice_by_offer = {}
    offer_kinds = ("hits", "harm", "power")  # the first two are both `WaitingHits`
    # Ids sort by time, so `after` leaves out the offers from before this fight.
    for offer in table.store.open_offers(fight.channel, *offer_kinds, after=fight.id):
        match offer.terms:
            case WaitingHits(target=target, hits=waiting):
                hits_by_target[target] += len(waiting)
            case PowerDice():
                dice_by_offer[offer.id] = offer.terms
    return Unanswered(hits_by_target, dice_by_offer)


def oldest_dice_buttons(table: Table, waiting: Unanswered) -> list[Button]:
    """Returns the buttons for the oldest Power whose rolled dice still wait to be applied.

    A Power whose targets have all been deleted is passed over.
    """
    characters = table.store.characters
    for offer_id, dice in waiting.dice.items():  # the oldest come first
        all_targets_are_deleted = dice.targets and not characters.with_ids(dice.targets)
        offer = table.store.offers.get(offer_id)
        if offer and not all_targets_are_deleted:
            return buttons_for(offer)
    return []


def fight_view(table: Table, battle: Battle) -> FightView:
    """Returns the battle's fight as the players may know it."""
    assert battle.fight
    characters = characters_of(table, battle)
    shown = {who: seen(character) for who, character in characters.items()}
    shown_fight = seen_fight(battle.fight, characters)
    shown_sheets = {who: character.sheet for who, character in shown.items()}
    shown_battle = battle.after(shown_fight, shown_sheets)
    return FightView(shown_fight, shown_battle, shown, unanswered(table, shown_fight))


def full_view(table: Table, fight: Fight) -> FightView:
    """Returns the fight as a GM sees it, with nothing hidden."""
    battle = battle_of(table, fight)
    assert battle.fight
    shown = {who: table.as_caller_may_see(c) for who, c in characters_of(table, battle).items()}
    return FightView(battle.fight, battle, shown, unanswered(table, fight))


def current_tracker(table: Table, fight: Fight, battle: Battle | None = None) -> Card:
    """Returns the fight's tracker card. `battle` saves loading it again, if it is at hand."""
    battle = battle or battle_of(table, fight)
    # A GM needs the Cast and Use buttons for NPCs too, so these sheets are not redacted.
    sheets_to_act = [battle.sheets[c.id] for c in battle.up if not c.casting]
    can_cast = any(isinstance(sheet, Avatar) and sheet.ready_powers() for sheet in sheets_to_act)
    can_use = any(sheet.things_to_use for sheet in sheets_to_act)
    return tracker_card(fight_view(table, battle), can_cast=can_cast, can_use=can_use)


def move(store: Store, channel: int, message: int | None) -> None:
    """Saves which message now shows the channel's tracker."""
    tracker = store.tracker(channel)
    if tracker.message != message:
        store.set_tracker(channel, tracker._replace(message=message))
