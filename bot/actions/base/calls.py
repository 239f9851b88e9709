"""Calls that have been made: their cards, and whom the name `failed` means."""

from bot.actions.base.table import Table
from bot.cards.card import Card
from bot.cards.checks import call_card
from bot.records.characters import Character
from bot.records.offers import Call
from bot.rules.refusal import Ask, Refusal
from bot.rules.text.wording import listed


def card_of_call(table: Table, terms: Call, offer: str) -> Card:
    called = table.store.characters.those([*terms.results, *terms.away])
    names = {c.id: c.name for c in called if terms.results.get(c.id) or not c.sheet.dead}
    return call_card(terms, offer, names)


def last_call(table: Table) -> Call | None:
    """Returns the latest call at this table that the caller may know about."""
    for offer in table.store.calls(table.caller.room):
        call = offer.terms
        assert isinstance(call, Call)
        may_know = table.is_gm and (call.show != "me" or offer.user == table.caller.user)
        if call.show == "everyone" or may_know:
            return call
    return None


def those_who_failed(table: Table, option: str) -> list[Character]:
    """Asks first if the call was secret, or if some have yet to roll."""
    if not (call := last_call(table)):
        raise Refusal("`failed` means those who failed the last `/call`, and there has been none.")
    failed = table.store.characters.those(who for who in call.results if who in call.failed)
    waiting = table.store.characters.those(who for who, line in call.results.items() if not line)
    waiting = [character for character in waiting if not character.sheet.dead]
    doubt = f"Still to roll: {listed([c.name for c in waiting], most=4)}." if waiting else ""
    if not failed:
        raise Refusal(f"Nobody has failed the call for {call.score}. {doubt}".strip())
    if call.show != "everyone":
        doubt = "That call was secret, and this may show the players who failed."
    if doubt:
        names = listed([character.name for character in failed], most=4)
        question = f"{names} failed the call for {call.score}. {doubt}"
        raise Ask(question, option, {"Go on": ", ".join(character.id for character in failed)})
    return failed
