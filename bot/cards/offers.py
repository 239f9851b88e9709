"""The buttons of whatever waits to be applied. An undo brings them back along with their offer."""

from bot.cards.card import Button, Tone, Verb, button
from bot.records.offers import (
    Interruption,
    Offer,
    PendingEdits,
    PendingHarm,
    PendingHits,
    PowerDice,
)


def buttons_for(offer: Offer) -> list[Button]:
    decline = button("Decline", Verb.DISMISS, offer.id)
    match offer.terms:
        case PendingEdits():
            return [button("Apply", Verb.APPLY_EDITS, offer.id, tone=Tone.PLAIN), decline]
        case PendingHarm():
            return [button("Apply", Verb.APPLY_HARM, offer.id, tone=Tone.PLAIN), decline]
        case PendingHits():
            verb, ways = Verb.ANSWER_HITS, {"Evade": "evade", "Take it": "take"}
        case PowerDice():
            verb, ways = (
                Verb.APPLY_POWER,
                {"Harm": "harm", "Harm, no armor": "pierce", "Heal": "heal"},
            )
        case Interruption():
            verb, ways = Verb.INTERRUPT, {"Interrupt": "now", "Health check": "check"}
        case _:
            return []
    return [button(label, verb, offer.id, way) for label, way in ways.items()]
