"""The cards for the castings in a step, and the offers behind their buttons."""

from collections.abc import Iterator

from bot.actions.base.battles import SavedStep
from bot.actions.base.table import Table
from bot.actions.fight.consent import asking_to_apply
from bot.cards.card import Button, Card
from bot.cards.powers import checked_card, interruption_card
from bot.records.offers import Interruption, Offer, PowerDice, PowerEffect
from bot.records.redaction import all_seen
from bot.rules.battle.events import CastChecked, Shaken
from bot.rules.battle.fight import Fight
from bot.rules.text.names import fold


def cards_for(table: Table, outcome: SavedStep) -> Iterator[Card]:
    """Yields a card for each casting that was checked or shaken, saving its offers as it goes."""
    fight = outcome.fight
    for event in outcome.events:
        if isinstance(event, CastChecked):
            caster = outcome.characters[event.who]
            targets = all_seen(table.store.characters.those(event.casting.targets))
            buttons = _for_the_gm(table, event, fight)
            card = checked_card(event, outcome.characters, targets).with_buttons(*buttons)
            own_doing = table.is_gm and caster.npc
            card = card.pinging(_gm(table, fight) if buttons and not own_doing else ())
            channel = fight.channel if fight else None
            yield from asking_to_apply(
                table, card, event.results, outcome.characters, "AEPs", channel
            )
        elif isinstance(event, Shaken) and fight:
            ruling = Interruption(
                fight=fight.id, caster=event.who, last_count=event.casting.last_count
            )
            buttons = table.offer_buttons(ruling, fight.channel)
            card = interruption_card(outcome.characters[event.who], event.casting, buttons)
            yield card.pinging(_gm(table, fight))


def _gm(table: Table, fight: Fight | None) -> list[int]:
    return table.gm_to_ping(fight.room if fight else None)


def _for_the_gm(table: Table, event: CastChecked, fight: Fight | None) -> list[Button]:
    casting, channel, buttons = event.casting, fight.channel if fight else None, []
    if event.dice and not event.results:
        dice = PowerDice(
            caster=event.who,
            power=casting.power,
            does=casting.does,
            amount=max(event.dice.total, 0),
            targets=casting.targets,
        )
        buttons += table.offer_buttons(dice, channel)
    if event.check.success and (known := table.store.effects.get(fold(casting.power))):
        buttons += table.offer_buttons(
            PowerEffect(effect=known.effect, targets=casting.targets), channel
        )
    return buttons


def withdraw_rulings(table: Table, channel: int, fight: Fight | None) -> None:
    """Removes interruption offers, except the latest for each caster who is still shaken."""
    shaken = {c.id for c in fight.combatants if c.casting and c.casting.shaken} if fight else set()
    offers: list[Offer] = table.store.open_offers(channel, "interruption")
    for offer in reversed(offers):
        assert isinstance(offer.terms, Interruption)
        if offer.terms.caster in shaken:
            shaken.remove(offer.terms.caster)
        else:
            table.store.offers.remove(offer)
