"""Hits that wait for their target's Evade or Apply, and landing them once that comes."""

from collections.abc import Iterable

from bot.actions.base.action import Done, action
from bot.actions.base.battles import battle_of, save_step
from bot.actions.base.table import Table
from bot.cards.attacks import landings_card, waiting_card
from bot.cards.card import Card
from bot.records.characters import Character
from bot.records.offers import Offer, PendingHarm, PendingHits, WaitingHits
from bot.records.redaction import seen
from bot.rules.battle import attacks
from bot.rules.battle.events import Consent, Event, HitWaits, WaitingHit


def needs_apply(table: Table, target: Character) -> bool:
    """Returns whether harm waits for Apply: it is a player's, to another player's character."""
    return table.acting_player_id is not None and target.owner not in (None, table.acting_player_id)


def harmed_at_once(table: Table, targets: Iterable[Character]) -> tuple[str, ...]:
    """Returns the ids of the targets whose harm does not wait for Apply."""
    return tuple(target.id for target in targets if not needs_apply(table, target))


def with_waiting_hits(
    table: Table,
    card: Card,
    events: Iterable[Event],
    paid_with: str = "",
    channel: int | None = None,
) -> list[Card]:
    """Returns an action's cards: `card`, and one for each target who must press Evade or Apply.

    If there is only one such target, its buttons go on `card` itself. `paid_with` is what the hits
    cost: `AEPs`, or a thing's name. `channel` is where the buttons go, if not here.
    """
    questions = []
    for (who, consent), hits in _hits_that_wait(events).items():
        target = table.character(who)
        terms_class = PendingHits if consent is Consent.EVADE else PendingHarm
        terms = terms_class(
            target=who,
            hits=tuple(hits),
            even_if_down=target.sheet.down,  # the attacker has chosen to strike the fallen
            paid_with=paid_with,
            # In a correction, the evade and the harm will reuse the undone action's dice.
            dice=tuple(table.roll.earlier),
        )
        question = waiting_card(seen(target), consent, table.offer_buttons(terms, channel))
        questions.append(question.pinging([target.owner] if target.owner else table.gm_to_ping()))
    return [card.joined_with(questions[0])] if len(questions) == 1 else [card, *questions]


def _hits_that_wait(events: Iterable[Event]) -> dict[tuple[str, Consent], list[WaitingHit]]:
    """Groups the hits by their target's id and the answer that they wait for."""
    hits: dict[tuple[str, Consent], list[WaitingHit]] = {}
    for event in events:
        if isinstance(event, HitWaits):
            hits.setdefault((event.who, event.consent), []).append(event.waiting)
    return hits


@action("health.apply_harm")
def apply_harm(table: Table, offer: str) -> Done:
    """Handles **Apply**, which accepts harm that waited for the target's consent."""
    return _land(table, offer, "Applied", evading=False)


@action("attacks.answer_hits")
def answer_hits(table: Table, offer: str, choice: str) -> Done:
    """Handles the buttons under hits that wait: the target tries to evade, or takes them."""
    pending = table.terms_of(offer, WaitingHits)
    name = table.character(pending.target).name
    if choice == "evade":
        return _land(table, offer, f"{name} tries to evade", evading=True)
    return _land(table, offer, f"{name} takes it", evading=False)


def _land(table: Table, offer: str, title: str, *, evading: bool) -> Done:
    """Uses up an offer of waiting hits and lands them. With `evading`, the target may evade."""
    stored, pending = table.read_offer(offer, WaitingHits)
    target = table.character(pending.target)
    table.require_control(target)
    table.store.offers.remove(stored)
    # If a GM undid this attack and made it again with Same dice, the old dice come up again.
    table.roll.reuse(pending.dice)

    hits = []
    for waiting in pending.hits:
        hit = waiting.hit.but(evadable=evading)
        hits.append((target.id, waiting.but(hit=hit)))
    # A target who fell while the hits waited is spared. One who was down when attacked is not.
    down_all_along = pending.even_if_down and target.sheet.down
    battle = battle_of(table, fight=None, others=[target])
    outcome = save_step(table, attacks.land(battle, hits, table.roll, even_if_down=down_all_along))
    _keep_the_dice_for_an_undo(table, stored)
    return Done(landings_card(title, outcome.events, outcome.characters), outcome.log_events)


def _keep_the_dice_for_an_undo(table: Table, offer: Offer) -> None:
    """Notes the dice just rolled in the copy of the offer that an undo would bring back.

    A GM who then makes the attack again with Same dice gets the same evade and damage.
    """
    assert isinstance(offer.terms, PendingHits | PendingHarm)
    with_dice = offer.terms.but(undone_dice=table.roll.dice)
    table.store.offers.leave_for_undo(offer.but(terms=with_dice))
