"""The one reply to a sheet that has mistakes or doubts in it."""

from collections.abc import Sequence

from bot.cards.card import Card, Tone, Verb, button
from bot.cards.text import as_many_as_fit, lines, prose
from bot.rules.reading.meanings import Doubt
from bot.rules.reading.reader import RENAMED, Problem
from bot.rules.reading.stat_block import Kind
from bot.rules.sheet import Words
from bot.rules.wording import listed, quote

_NEAR = "near"


def _choices(doubt: Doubt, words: Words) -> dict[str, str]:
    """Each button's label, and what it carries."""
    labels = {Kind.RATING: words.rating, Kind.ABILITY: words.ability}
    near = {doubt.near: _NEAR} if doubt.near else {}
    return near | {labels.get(kind, kind.title()): kind for kind in doubt.kinds} | near


def doubts_card(
    problems: Sequence[Problem], words: Words, verb: Verb, offer: str, more: Sequence[str] = ()
) -> Card:
    """Its buttons answer the first doubt."""
    mistakes = [prose(text) for text in (*(p.mistake for p in problems), *more) if text]
    doubts = [(quote(p.line.text), p.doubt) for p in problems if p.doubt]
    rows, buttons = [as_many_as_fit(mistakes, 2_500)], []
    if doubts:
        (text, doubt), *others = doubts
        slip = f" Did you mean {doubt.near}?" if doubt.near else ""
        rows.append(prose(f"What is {text}?{slip}"))
        if others:
            rows.append(prose(f"Then: {listed([text for text, _ in others], most=10)}."))
        buttons = [button(label, verb, offer, how) for label, how in _choices(doubt, words).items()]
    rows.append("Nothing is saved yet." if doubts and not mistakes else "Nothing was saved.")
    return Card("", lines(*rows), Tone.WAITING, private=True, buttons=buttons)


def answer_to(problems: Sequence[Problem], choice: str) -> dict[str, str]:
    """What a press on that card settles, if anything."""
    for line, _, doubt in problems:
        if doubt:
            return {line.text: RENAMED + doubt.near if choice == _NEAR else choice}
    return {}
