"""The cards for the castings in a step, and the offers behind their buttons."""

from collections.abc import Iterator

from bot.actions.base.battles import SavedStep, battle_of
from bot.actions.base.table import Table
from bot.actions.fight.consent import with_waiting_hits
from bot.cards.card import Button, Card, Tone, Verb, button
from bot.cards.powers import checked_card, interruption_card
from bot.records.characters import Character
from bot.records.offers import Interruption, Offer, PowerDice, PowerEffect
from bot.records.redaction import all_seen
from bot.rules.battle.events import CastChecked, HitWaits, Shaken
from bot.rules.battle.fight import Fight
from bot.rules.text.names import fold

MAX_TARGET_BUTTONS = 8


def cards_for(table: Table, outcome: SavedStep) -> Iterator[Card]:
    """Yields the cards of each casting that was checked or shaken, saving offers as it goes.

    A casting is shaken when its caster is harmed or stunned. The GM rules whether it goes on.
    """
    fight = outcome.fight
    # Redaction removes the margin, but an offer of the dice must keep it.
    margins = {e.who: e.margin for e in outcome.unredacted if isinstance(e, CastChecked)}
    for event in outcome.events:
        if isinstance(event, CastChecked):
            yield from _checked(table, event._replace(margin=margins[event.who]), outcome)
        elif isinstance(event, Shaken) and fight:
            ruling = Interruption(
                fight=fight.id, caster=event.who, last_count=event.casting.last_count
            )
            buttons = table.offer_buttons(ruling, fight.channel)
            card = interruption_card(outcome.characters[event.who], event.casting, buttons)
            yield card.pinging(table.gm_to_ping(fight))


def _checked(table: Table, event: CastChecked, outcome: SavedStep) -> list[Card]:
    """Returns the card for a casting's check, and those for its hits that await an answer."""
    caster, fight = outcome.characters[event.who], outcome.fight
    targets = all_seen(table.store.characters.with_ids(event.casting.targets))
    buttons = _buttons(table, event, fight)
    card = checked_card(event, outcome.characters, targets).with_buttons(*buttons)
    if event.needs_a_target and caster.owner:
        card = card.pinging([caster.owner])
    elif buttons and not (table.is_gm and caster.npc):
        card = card.pinging(table.gm_to_ping(fight))
    hits = [e for e in outcome.unredacted if isinstance(e, HitWaits)]
    theirs = [hit for hit in hits if hit.waiting.attacker == caster.id]
    return with_waiting_hits(
        table, card, theirs, paid_with="AEPs", channel=fight.channel if fight else None
    )


def enemies_of(table: Table, caster: str, fight: Fight | None) -> list[Character]:
    """Returns those who are standing on the other side."""
    combatant = fight.get(caster) if fight else None
    if not combatant:
        return []
    return table.store.characters.with_ids(battle_of(table, fight).standing(foes=not combatant.foe))


def _buttons(table: Table, event: CastChecked, fight: Fight | None) -> list[Button]:
    """Saves the offers that follow a casting, to aim or apply it, and returns their buttons."""
    casting = event.casting
    buttons = _dice_buttons(table, event, fight)
    known = table.store.effects.get(fold(casting.power)) if event.check.success else None
    if known:  # an effect has the Power's name, so the GM can put it on
        effect = PowerEffect(effect=known.effect, targets=casting.targets)
        buttons += table.offer_buttons(effect, fight.channel if fight else None)
    return buttons


def _dice_buttons(table: Table, event: CastChecked, fight: Fight | None) -> list[Button]:
    """Offers dice that have yet to land: for the GM to apply, or for the caster to aim anew."""
    landed = event.results and not event.needs_a_target
    if not event.dice or landed:
        return []
    casting = event.casting
    dice = PowerDice(
        caster=event.who,
        power=casting.power,
        does=casting.does,
        amount=max(event.dice.total, 0),
        margin=event.margin,
        targets=() if event.needs_a_target else casting.targets,
        needs_a_target=event.needs_a_target,
    )
    offered = table.offer_buttons(dice, fight.channel if fight else None)
    if not event.needs_a_target:
        return offered
    offer_id = offered[0].key
    enemies = enemies_of(table, event.who, fight)[:MAX_TARGET_BUTTONS]
    aims = [button(c.name, Verb.AIM, offer_id, c.id, tone=Tone.PLAIN) for c in enemies]
    return aims + offered


def withdraw_rulings(table: Table, channel: int, fight: Fight | None) -> None:
    """Removes interruption offers, except the latest for each caster who still awaits a ruling."""
    combatants = fight.combatants if fight else ()
    awaiting_a_ruling = {c.id for c in combatants if c.casting and c.casting.shaken}
    offers: list[Offer] = table.store.open_offers(channel, "interruption")
    for offer in reversed(offers):
        assert isinstance(offer.terms, Interruption)
        if offer.terms.caster in awaiting_a_ruling:
            awaiting_a_ruling.remove(offer.terms.caster)  # so their older offers go
        else:
            table.store.offers.remove(offer)
