"""The card for `/rest`."""

from collections.abc import Sequence

from bot.cards.card import Card, Tone
from bot.cards.health import Characters, name_and_condition, rolled_line
from bot.cards.news import news_lines
from bot.cards.text import INDENT, as_many_as_fit, lines
from bot.records.redaction import Seen
from bot.rules.battle.events import Event, Rested


def rest_card(events: Sequence[Event], characters: Characters) -> Card:
    rests = [event for event in events if isinstance(event, Rested)]
    text = lines(
        as_many_as_fit(news_lines(events, characters), 1_400),
        as_many_as_fit([_row(rested, characters[rested.who]) for rested in rests], 1_800),
    )
    return Card("A rest", text, Tone.GOOD)


def _row(rested: Rested, character: Seen) -> str:
    """Shows a character after a rest, with any dice for the health and AEPs that came back."""
    sheet = character.sheet
    rows = [name_and_condition(character)]
    if rested.health:
        rows.append(rolled_line(f"{INDENT}{sheet.words.health} back", rested.health))
    if rested.aeps:
        rows.append(rolled_line(f"{INDENT}AEPs back", rested.aeps) + f" · AEP {sheet.aeps}")
    return lines(*rows)
