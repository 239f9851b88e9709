"""The buttons for each kind of pending offer. An undo that restores an offer shows them again."""

from collections.abc import Iterable, Sequence

from bot.cards.card import Button, Card, Tone, Verb, button
from bot.cards.checks import call_buttons
from bot.cards.rolls import secret_buttons
from bot.cards.text import escaped
from bot.records import offers
from bot.records.offers import Offer
from bot.rules.text.wording import listed

_APPLY = {
    offers.PendingEdits: Verb.APPLY_EDITS,
    offers.PendingItems: Verb.APPLY_ITEMS,
    offers.PendingHarm: Verb.APPLY_HARM,
    offers.PendingHealing: Verb.APPLY_HEALING,
}
_HARM, _PIERCE, _HEAL = {"Harm": "harm"}, {"Harm, no armor": "pierce"}, {"Heal": "heal"}
_POWER_ANSWERS = {
    "harms": _HARM | _PIERCE,
    "harms pierces": _PIERCE,
    "heals": _HEAL,
    None: _HARM | _PIERCE | _HEAL,
}


def awaits_an_answer(buttons: Iterable[Button]) -> bool:
    """Returns whether any of the buttons belongs to an offer that holds up play."""
    verbs = (Verb.DISMISS, Verb.ANSWER_HITS, Verb.INTERRUPT)
    return any(button.id.partition("|")[0] in verbs for button in buttons)


def declined_card(by: str, terms: offers.Terms, names: Sequence[str]) -> Card:
    """Says what the member named `by` declined. `names` are the characters that it is about."""
    whom = listed(names, most=4)
    match terms:
        case offers.PendingHarm(paid_with="AEPs"):
            what = f"the harm to {whom}. The AEPs stay spent"
        case offers.PendingHarm(paid_with=thing) if thing:
            what = f"the harm to {whom}. The {thing} stays spent"
        case offers.PendingHarm():
            what = f"the harm to {whom}"
        case offers.PendingHealing(amount=amount):
            what = f"{amount} healing for {whom}"
        case offers.PowerDice(power=power):
            what = f"the dice of {power}. The AEPs stay spent"
        case offers.PendingItems():
            what = f"the change to what {whom} {'hold' if len(names) > 1 else 'holds'}"
        case _:
            what = f"the edit of {whom}"
    return Card("", escaped(f"{by} declined {what}."))


def buttons_for(offer: Offer) -> list[Button]:  # noqa: C901
    """Returns the buttons with which an offer is answered, which depend on its kind."""
    verb = _APPLY.get(type(offer.terms))
    if verb:
        apply = button("Apply", verb, offer.id, tone=Tone.PLAIN)
        return [apply, button("Decline", Verb.DISMISS, offer.id)]
    match offer.terms:
        case offers.PendingHits():
            return _answer_buttons(Verb.ANSWER_HITS, offer, {"Evade": "evade", "Take it": "take"})
        case offers.PowerDice(needs_a_target=True):
            another = button("Another target", Verb.AIM, offer.id)
            return [another, button("Dismiss", Verb.DISMISS, offer.id)]
        case offers.PowerDice(does=does):
            uses = _answer_buttons(Verb.APPLY_POWER, offer, _POWER_ANSWERS[does])
            return [*uses, button("Dismiss", Verb.DISMISS, offer.id)]
        case offers.Interruption():
            rulings = {"Interrupt": "now", "Health check": "check", "Carry on": "on"}
            return _answer_buttons(Verb.INTERRUPT, offer, rulings)
        case offers.PowerEffect(effect=effect):
            return [button(f"Put on {effect.name}", Verb.APPLY_EFFECT, offer.id, tone=Tone.PLAIN)]
        case offers.RunOut():
            return [button("Run out", Verb.RUN_OUT, offer.id)]
        case offers.SameDice():
            return [button("Same dice", Verb.SAME_DICE, offer.id)]
        case offers.Loot():
            return [button("Loot", Verb.LOOT, offer.id)]
        case offers.Call(show="everyone"):
            return call_buttons(offer.id)
        case offers.Secret():
            return secret_buttons(offer.id)
        case _:
            return []


def _answer_buttons(verb: Verb, offer: Offer, answer_by_label: dict[str, str]) -> list[Button]:
    return [button(label, verb, offer.id, answer) for label, answer in answer_by_label.items()]
