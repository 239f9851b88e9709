"""`/roll`."""

from bot.actions.base.action import Done, action
from bot.actions.base.table import Table
from bot.actions.dice import macros, secrets
from bot.cards.card import MAX_BUTTON_ID, Button, Card, Verb, button
from bot.cards.rolls import roll_card
from bot.records.offers import LongRoll
from bot.rules.dice.grammar import parse
from bot.rules.dice.notation import Roll
from bot.rules.dice.roller import roll_all
from bot.rules.refusal import Refusal

_MAX_CARRIED = MAX_BUTTON_ID // 2 - 10  # dice text in a button's id; an emoji may count as two


def _again(verb: Verb, argument: str) -> list[Button]:
    return [button("Roll again", verb, argument)]


def quick_roll(name: str, dice: str, show: str, roll: Roll) -> Card | None:
    """Rolls plain, public notation without the database. Returns None for any other roll."""
    if show != secrets.EVERYONE or len(dice) > _MAX_CARRIED:
        return None
    try:
        specs = parse(dice)
    except Refusal:
        return None
    return roll_card(name, roll_all(specs, roll), _again(Verb.ROLL_AGAIN, dice))


@action("rolls.roll")
def roll(table: Table, dice: str, show: str = secrets.EVERYONE) -> Card | Done:
    dice = macros.expand(table, dice)
    card = roll_card(table.caller.name, roll_all(parse(dice), table.roll))
    if show != secrets.EVERYONE:
        return secrets.hide(table, card, show)
    if len(dice) > _MAX_CARRIED:
        return card.with_buttons(*_again(Verb.ROLL_STORED, table.save_offer(LongRoll(dice=dice))))
    return card.with_buttons(*_again(Verb.ROLL_AGAIN, dice))


@action("rolls.roll_stored")
def roll_stored(table: Table, offer: str) -> Card | Done:
    return roll(table, table.read_offer(offer, LongRoll)[1].dice)
