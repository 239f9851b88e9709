"""`/roll`."""

from bot.actions.base.action import Asked, Done, action
from bot.actions.base.party import callers_characters, party_listings
from bot.actions.base.table import Table
from bot.actions.dice import macros, secrets
from bot.cards.card import MAX_BUTTON_ID, Button, Card, Verb, button
from bot.cards.rolls import roll_card
from bot.records.characters import MAX_NAMED
from bot.records.offers import Audience, LongRoll
from bot.rules.dice.grammar import NotNotation, parse
from bot.rules.dice.macros import split_name_and_addition
from bot.rules.dice.notation import Roll
from bot.rules.dice.roller import roll_all
from bot.rules.refusal import Ask, Refusal
from bot.rules.text.names import fold, matching
from bot.rules.text.wording import quote

_MAX_NOTATION_IN_BUTTON_ID = MAX_BUTTON_ID // 2 - 10  # in characters; an emoji may count as two


def _roll_again_button(verb: Verb, dice_or_offer: str) -> Button:
    return button("Roll again", verb, dice_or_offer)


def quick_roll(name: str, dice: str, show: Audience, roll: Roll) -> Card | None:
    """Rolls plain, public notation without the database. Returns None for any other roll.

    `name` is the roller's, and `show` says who may see the result.
    """
    if show != secrets.EVERYONE or len(dice) > _MAX_NOTATION_IN_BUTTON_ID:
        return None
    try:
        specs = parse(dice)
    except Refusal:
        return None
    return roll_card(name, roll_all(specs, roll), [_roll_again_button(Verb.ROLL_AGAIN, dice)])


@action("rolls.roll")
def roll(table: Table, dice: str, show: Audience = secrets.EVERYONE) -> Card | Done:
    try:
        dice = macros.expand(table, dice)
    except NotNotation:
        _ask_if_it_is_a_score(table, dice, show)  # `/roll Stealth` may mean `/check Stealth`
        raise
    card = roll_card(table.caller.name, roll_all(parse(dice), table.roll))
    if show != secrets.EVERYONE:
        return secrets.hide(table, card, show)
    if len(dice) > _MAX_NOTATION_IN_BUTTON_ID:  # too long for the button's id, so it is stored
        offer = table.save_offer(LongRoll(dice=dice))
        return card.with_buttons(_roll_again_button(Verb.ROLL_STORED, offer))
    return card.with_buttons(_roll_again_button(Verb.ROLL_AGAIN, dice))


def _ask_if_it_is_a_score(table: Table, typed: str, show: Audience) -> None:
    """Raises a question that offers a `/check`, if what was typed as dice names a score.

    The scores are those of the caller's character or, for a GM with none, of the party.
    """
    listings = callers_characters(table)
    if not listings and table.is_gm:
        listings = party_listings(table, None)
    sheets = [c.sheet for c in table.store.characters.with_ids(c.id for c in listings[:MAX_NAMED])]
    scores = {fold(score): score for sheet in sheets for score in sheet.score_names()}

    without_comment = typed.partition("#")[0]
    # `Stealth+5` gives `Stealth` and `+5`.
    name, mod = split_name_and_addition(without_comment, scores)
    matches = matching(name, scores)
    if matches:
        answers = {f"Check {score}": score for score in matches}
        ask = Ask(f"{quote(name)} is a score, not dice.", "score", answers)
        other_options = {"mod": mod.strip() or None, "who": None, "show": show}
        # The answer runs `/check`, and not `/roll` again.
        raise Asked(ask, action="checks.check", options=other_options)


@action("rolls.roll_stored")
def roll_stored(table: Table, offer: str) -> Card | Done:
    return roll(table, table.terms_of(offer, LongRoll).dice)
