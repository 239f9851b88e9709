"""The cards for the castings in a step, and the offers behind their buttons."""

from collections.abc import Iterator, Sequence

from bot.actions.base.battles import SavedStep, battle_of
from bot.actions.base.table import Table
from bot.actions.fight.consent import with_waiting_hits
from bot.cards.card import Button, Card, Tone, Verb, button
from bot.cards.offers import buttons_for
from bot.cards.powers import checked_card, interruption_card
from bot.records.characters import Character
from bot.records.offers import Interruption, PowerDice, PowerEffect
from bot.records.redaction import all_seen
from bot.rules.battle.events import CastChecked, Event, HitWaits, Shaken, Unreached
from bot.rules.battle.fight import Fight
from bot.rules.text.names import fold

MAX_TARGET_BUTTONS = 8


def cards_for(table: Table, outcome: SavedStep) -> Iterator[Card]:
    """Yields the cards for the castings in a step, and saves the offers behind their buttons.

    A casting whose check was rolled gets its result. One that was `Shaken`, by harm or a stun to
    its caster, gets a card on which the GM rules whether it goes on.
    """
    fight = outcome.fight
    # `outcome.events` hides each check's margin of success. It is put back, since a button that
    # lands the Power's dice later needs it to tell whether cover protects a target.
    margins = {e.who: e.margin for e in outcome.unredacted_events if isinstance(e, CastChecked)}
    for event in outcome.events:
        if isinstance(event, CastChecked):
            yield from _cards_for_check(table, event._replace(margin=margins[event.who]), outcome)
        elif isinstance(event, Shaken) and fight:
            ruling = Interruption(
                fight=fight.id, caster=event.who, last_count=event.casting.last_count
            )
            buttons = table.offer_buttons(ruling, fight.channel)
            card = interruption_card(outcome.characters[event.who], event.casting, buttons)
            yield card.pinging(table.gm_to_ping(fight))


def _cards_for_check(table: Table, event: CastChecked, outcome: SavedStep) -> list[Card]:
    """Returns the card for a casting's check, and those for its hits that await an answer."""
    caster, fight = outcome.characters[event.who], outcome.fight
    casting = event.casting
    targets = all_seen(table.store.characters.with_ids(casting.targets))
    channel = fight.channel if fight else None
    buttons = _dice_buttons(table, event, fight, channel)
    if event.check.success:
        buttons += effect_button(table, casting.power, casting.targets, event.results, channel)
    card = checked_card(event, outcome.characters, targets).with_buttons(*buttons)
    gm_is_playing_the_caster = table.is_gm and caster.npc
    if event.needs_a_target and caster.owner:  # its player must aim it anew
        card = card.pinging([caster.owner])
    elif buttons and not gm_is_playing_the_caster:  # the buttons wait for a GM
        card = card.pinging(table.gm_to_ping(fight))

    # `outcome.events` is what players may know, and so lacks a hit that waits on an NPC.
    waiting_hits = [e for e in outcome.unredacted_events if isinstance(e, HitWaits)]
    casters_hits = [hit for hit in waiting_hits if hit.waiting.attacker == caster.id]
    return with_waiting_hits(table, card, casters_hits, paid_with="AEPs", channel=channel)


def enemies_of(table: Table, caster: str, fight: Fight | None) -> list[Character]:
    """Returns those still standing who fight against the character whose id is `caster`."""
    combatant = fight.get(caster) if fight else None
    if not combatant:
        return []
    return table.store.characters.with_ids(battle_of(table, fight).standing(foes=not combatant.foe))


def effect_button(
    table: Table,
    power: str,
    targets: Sequence[str],
    events: Sequence[Event],
    channel: int | None = None,
) -> list[Button]:
    """Offers the GM any effect that has the Power's name, for those `targets` that it reached."""
    known = table.store.effects.get(fold(power))
    unreached = {event.who for event in events if isinstance(event, Unreached)}
    reached = tuple(target for target in targets if target not in unreached)
    if not known or (targets and not reached):
        return []
    return table.offer_buttons(PowerEffect(effect=known.effect, targets=reached), channel)


def _dice_buttons(
    table: Table, event: CastChecked, fight: Fight | None, channel: int | None
) -> list[Button]:
    """Returns the buttons for a Power's dice that were rolled but have not landed on anyone.

    The GM applies them or, if all the targets fell during the casting, the caster picks another.
    """
    if not event.dice:
        return []
    casting = event.casting
    dice = PowerDice(
        caster=event.who,
        power=casting.power,
        does=casting.does,
        amount=max(event.dice.total, 0),
        margin=event.margin,
        targets=casting.targets,
    )
    if event.needs_a_target:
        unaimed = dice.but(targets=(), needs_a_target=True)
        offer = table.store.make_offer(table.unsaved_offer(unaimed, channel))
        enemies = enemies_of(table, event.who, fight)[:MAX_TARGET_BUTTONS]
        aims = [button(c.name, Verb.AIM, offer.id, c.id, tone=Tone.PLAIN) for c in enemies]
        return aims + buttons_for(offer)
    has_landed = bool(event.results)
    return [] if has_landed else table.offer_buttons(dice, channel)


def withdraw_rulings(table: Table, channel: int) -> None:
    """Removes the stale offers that ask a GM whether a harmed caster's casting is interrupted.

    Only the newest is kept for each caster who still awaits that ruling.
    """
    fight = table.store.fights.get(channel)
    combatants = fight.combatants if fight else ()
    awaiting_a_ruling = {c.id for c in combatants if c.casting and c.casting.shaken}
    newest_first = reversed(table.store.open_offers(channel, "interruption"))
    for offer in newest_first:
        assert isinstance(offer.terms, Interruption)
        if offer.terms.caster in awaiting_a_ruling:
            awaiting_a_ruling.remove(offer.terms.caster)  # this offer stays, and older ones go
        else:
            table.store.offers.remove(offer)
