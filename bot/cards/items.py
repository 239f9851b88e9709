"""Cards for `/item`."""

from collections.abc import Mapping, Sequence

from bot.cards.card import Button, Card, Tone, Verb, button
from bot.cards.health import Characters, left_out_line
from bot.cards.text import as_many_as_fit, aside, lines, plain
from bot.records.characters import Character
from bot.records.log import Deed
from bot.rules.entries import Gear
from bot.rules.supplies import held
from bot.rules.wording import shorten


def items_card(
    thing: Gear,
    changes: Mapping[str, int],
    holders: Sequence[Character],
    working: str,
    away: Sequence[Character],
    *,
    private: bool,
) -> Card:
    def row(holder: Character) -> str:
        change = f"**{plain(holder.name)}** {changes[holder.id]:+,}"
        now = Gear(name=thing.name, quantity=held(holder.sheet, thing.name)).written("")
        return change if holder.npc and not private else f"{change} · {plain(now)}"

    text = lines(working, as_many_as_fit(list(map(row, holders)), 2_500), left_out_line(away))
    return Card(thing.name, text, private=private)


def pending_items_card(
    thing: Gear, changes: Mapping[str, int], characters: Characters, buttons: Sequence[Button]
) -> Card:
    rows = [plain(f"{characters[who].name}: {thing.name} {n:+,}") for who, n in changes.items()]
    text = lines(as_many_as_fit(rows), aside("A GM has locked the sheet."))
    return Card("This waits for a GM", text, Tone.WAITING, buttons=buttons)


def loot_card(things: Sequence[Gear], takers: Sequence[Character], offer: str) -> Card:
    buttons = [button("Share out", Verb.TAKE_LOOT, offer, "", tone=Tone.PLAIN)]
    buttons += [button(f"All to {c.name}", Verb.TAKE_LOOT, offer, c.id) for c in takers[:15]]
    text = as_many_as_fit([plain(thing.written("")) for thing in things])
    return Card("The fallen carried", text, Tone.WAITING, private=True, buttons=buttons)


def looted_card(gains: Sequence[Deed], takers: Characters) -> Card:
    rows = []
    for who in dict.fromkeys(gain.who for gain in gains):
        things = (Gear(name=g.what, quantity=g.amount).written("") for g in gains if g.who == who)
        rows.append(f"**{plain(takers[who].name)}** · {plain(shorten(', '.join(things), 600))}")
    return Card("Loot", as_many_as_fit(rows), Tone.GOOD)
