"""Who must press Apply before a Power's or a thing's harm counts, and the cards that ask them."""

from collections.abc import Sequence

from bot.actions.base.table import Table
from bot.cards.attacks import waiting_card
from bot.cards.card import Card
from bot.cards.health import Characters
from bot.records.characters import Character
from bot.records.offers import PendingHarm, Strike
from bot.rules.battle.events import Consent, Healed, Landed


def needs_apply(table: Table, target: Character) -> bool:
    """Returns whether the target is another player's, whose health the caller cannot change."""
    return not (target.npc or table.controls(target))


def asking_to_apply(
    table: Table,
    card: Card,
    results: Sequence[Landed | Healed],
    characters: Characters,
    paid_with: str,
    channel: int | None = None,
) -> list[Card]:
    """Returns `card`, then a card for each result that waits. A lone one is joined to `card`."""
    waiting = []
    for result in results:
        if isinstance(result, Landed) and result.waits:
            strike = Strike(
                attacker=result.attacker, weapon=result.cause, damage=result.landing.taken
            )
            harm = PendingHarm(
                target=result.who, amount=strike.damage, strikes=(strike,), paid_with=paid_with
            )
            target, buttons = characters[result.who], table.offer_buttons(harm, channel)
            waiting.append(waiting_card(target, Consent.APPLY, buttons).pinging([target.owner]))
    return [card.joined_with(waiting[0])] if len(waiting) == 1 else [card, *waiting]
