"""`/call`: the GM asks for a check, and each roll fills in the same card."""

from collections.abc import Sequence

from bot.actions import checks
from bot.actions.finding import present, several
from bot.actions.table import Answer, Table
from bot.cards.card import Card
from bot.cards.checks import call_card, call_result
from bot.cards.text import receipt
from bot.records.characters import PARTY, Character
from bot.records.offers import Call
from bot.rules.outcomes import Modifier, Score
from bot.rules.refusal import Ask, Refusal


def call(table: Table, score: str, mod: str | None, who: str | None) -> Card:
    return call_on(table, several(table, who or PARTY), score, mod, fatigue=False)


def call_on(
    table: Table, called: Sequence[Character], score: str, mod: str | None, *, fatigue: bool
) -> Card:
    table.require_gm("call for a roll")
    characters, away = present(called)
    refusals = []
    for character in characters:
        try:
            against, modifier = _terms(character, score, mod)
        except Refusal as refusal:
            refusals.append(refusal)
            continue
        # One sheet that has the score settles its name, so that all roll the same one.
        terms = Call(
            score=against.name or score.strip(),
            mod=modifier.name or (f"{modifier.amount:+}" if modifier.amount else None),
            fatigue=fatigue,
            results=dict.fromkeys(character.id for character in characters),
            away=tuple(away),
        )
        return call_card(terms, table.offer(terms), {c.id: c.name for c in characters})
    raise refusals[0]


def _terms(character: Character, score: str, mod: str | None) -> tuple[Score, Modifier]:
    against = character.sheet.score(score)
    return against, character.sheet.modifier(mod, against)


def press(table: Table, offer: str, whose: str) -> Answer:
    return table.run(roll_for, offer=offer, rest=whose == "rest", message=table.caller.message)


def roll_for(table: Table, offer: str, rest: bool, message: int, score: str | None = None) -> Card:
    """`score` is the answer for the first character that lacks the one that was called for."""
    made, terms = table.offered(offer, Call)
    called = table.store.characters.those(terms.results)
    results, unrolled = dict(terms.results), []
    for character in _waiting(table, [c for c in called if not results[c.id]], rest):
        try:
            against, modifier = _terms(character, terms.score, terms.mod)
        except Refusal as lacking:
            if score is None:
                unrolled.append((character, lacking))
                continue
            against, modifier = _terms(character, score, terms.mod)
            score = None
        rolled = character.sheet.check(against, modifier, table.roll, table.switches)
        checks.record(table, character, rolled)
        results[character.id] = call_result(rolled, fatigue=terms.fatigue, hidden=character.npc)
    if results == terms.results:
        raise _ask_instead(*unrolled[0], terms.score)
    terms = terms.but(results=results)
    table.store.offers.put(made.but(terms=terms))
    card = call_card(terms, offer, {c.id: c.name for c in called}).in_place_of(message)
    if unrolled:
        advice = f"{unrolled[0][0].name} has no {terms.score}. Press again to choose a score."
        table.notices.append((table.caller.channel, receipt(advice, private=True)))
    if message == table.caller.message:
        return card
    table.notices.append((table.caller.channel, card))
    return receipt("Rolled. The result is on the GM's card.", private=True)


def _waiting(table: Table, waiting: list[Character], rest: bool) -> list[Character]:
    if rest:
        table.require_gm("roll for the rest")
    else:
        waiting = [c for c in waiting if c.owner == table.caller.user or (c.npc and table.is_gm)]
    if not waiting:
        raise Refusal("You have nothing left to roll on this card.")
    return waiting


def _ask_instead(character: Character, lacking: Refusal, score: str) -> Refusal:
    choices = list(lacking.answers) if isinstance(lacking, Ask) else character.sheet.score_names()
    return Ask(f"{character.name} has no {score}. Which score does the GM allow?", "score", choices)
