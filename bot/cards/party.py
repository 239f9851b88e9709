"""The party at a glance, with its stash."""

from collections.abc import Sequence

from bot.cards.card import Card, Verb
from bot.cards.effects import with_time_left
from bot.cards.health import name_and_condition
from bot.cards.items import as_written
from bot.cards.sheets import merits_line, packed_into_lines
from bot.cards.text import INDENT, escaped, joined, lines, paged
from bot.records.redaction import Seen
from bot.records.stashes import Stash
from bot.rules.text.vocabulary import is_money
from bot.rules.text.wording import listed, shorten


def party_card(members: Sequence[Seen], stash: Stash, page: int) -> Card:
    things = [escaped(as_written(thing)) for thing in stash.gear]
    stash_rows = packed_into_lines(things or ["Empty"])
    rows = [*map(_member, members), "**The stash**", *stash_rows]
    card = Card("The party", private=True)
    return paged(card, rows, page, Verb.PARTY, most=40)


def _member(character: Seen) -> str:
    """Returns a character's lines on the party's card. A companion's numbers are left out."""
    sheet, words = character.sheet, character.sheet.words
    head = joined(
        " · ",
        name_and_condition(character),
        "companion" if character.companion else "",
        "away" if character.away else "",
    )
    effects = escaped(listed([with_time_left(e, sheet.game) for e in sheet.effects], most=5))
    if character.companion:
        details = [effects]
    else:
        aeps = f"AEP {sheet.aeps} · " if sheet.aeps else ""
        money = [sheet.written(item) for item in sheet.gear if is_money(item.name) and item.count]
        details = [
            f"{aeps}{words.armor} {sheet.armor}{words.unit}",
            effects,
            escaped(", ".join(money[:6])),
            shorten(merits_line(character.merits), 300) if words.merits else "",
        ]
    return lines(head, *(f"{INDENT}{detail}" for detail in details if detail))
