"""Cards for `/item`."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeAlias

from bot.cards.card import MAX_CHOICES, Button, Card, Choice, Tone, Verb, button, select
from bot.cards.health import Characters, left_out_line, marked_dice_lines
from bot.cards.text import as_many_as_fit, aside, lines, plain
from bot.records import logged
from bot.records.loot import LootItem
from bot.records.offers import ItemMove
from bot.records.redaction import Seen
from bot.records.stashes import STASH, Stash
from bot.rules.battle.events import Used
from bot.rules.sheets.entries import Gear
from bot.rules.text.wording import capital, listed, shorten

SeenHolders: TypeAlias = Mapping[str, Seen | Stash]


def items_card(
    item: Gear,
    events: Sequence[logged.ItemChanged],
    holders: SeenHolders,
    working: str,
    away: Sequence[Seen],
) -> Card:
    def row(event: logged.ItemChanged) -> str:
        holder = holders[event.who]
        change = f"**{plain(capital(holder.name))}** {event.change:+,}"
        if event.was is None:
            return change
        now = Gear(name=event.item, quantity=event.was + event.change).written("")
        if item.armor is not None and not isinstance(holder, Stash):
            words = holder.sheet.words
            now += f" · {words.armor} in all: {holder.sheet.armor}{words.unit}"
        return f"{change} · {plain(now)}"

    rows = as_many_as_fit(list(map(row, events)), 2_500)
    return Card(item.name, lines(working, rows, _spare(events, holders), left_out_line(away)))


def pack_card(
    events: Sequence[logged.ItemChanged], holders: SeenHolders, away: Sequence[Seen]
) -> Card:
    """Returns the card for several things that changed hands at once."""
    givers = list(dict.fromkeys(holders[event.who].name for event in events if event.change < 0))
    gains = _gains([event for event in events if event.change > 0], holders)
    return Card(f"From {listed(givers, most=4)}", lines(gains, left_out_line(away)))


def pending_items_card(
    moves: Sequence[ItemMove], holders: SeenHolders, buttons: Sequence[Button]
) -> Card:
    rows = [
        plain(f"{capital(holders[who].name)}: {_what(move.item)} {change:+,}")
        for move in moves
        for who, change in move.changes.items()
    ]
    text = lines(as_many_as_fit(rows), aside("A GM has locked the sheet."))
    return Card("This waits for a GM", text, Tone.WAITING, buttons=buttons)


def _what(item: Gear) -> str:
    """Returns an item's name with any dice or armor, but not its quantity."""
    return f"{item.name} {item.but(quantity=None).said('')}".rstrip()


def used_card(used: Used, characters: Characters) -> Card:
    user, thing, text = characters[used.who], used.thing, ""
    if thing.does and used.dice:
        text = marked_dice_lines(thing.does, used.dice, used.results, characters)
    left = "" if used.left is None else aside(f"Left: {thing.name} x{used.left:,}")
    targets = [characters[result.who].name for result in used.results]
    on = f" on {listed(targets, most=3)}" if targets not in ([], [user.name]) else ""
    return Card(f"{user.name} uses {thing.name}{on}", lines(text, left), Tone.GOOD)


def loot_card(
    finds: Sequence[LootItem], ticked: Sequence[LootItem], takers: Sequence[Seen], offer: str
) -> Card:
    unit = takers[0].sheet.words.unit

    def written(those: Iterable[LootItem]) -> list[str]:
        return [find.item.written(unit) for find in those]

    buttons = [button("Share out", Verb.TAKE_LOOT, offer, "", tone=Tone.PLAIN)]
    buttons.append(button("To the stash", Verb.TAKE_LOOT, offer, STASH))
    buttons += [button(f"All to {c.name}", Verb.TAKE_LOOT, offer, c.id) for c in takers[:14]]
    choices = [
        Choice(item.written(unit), str(at), holder.name if holder else "", finds[at] in ticked)
        for at, (item, holder) in enumerate(finds)
    ]
    rest = written(find for find in finds if find not in ticked)
    text = lines(
        as_many_as_fit(list(map(plain, written(ticked))), 2_500),
        aside(f"Not ticked: {shorten(listed(rest), 500)}.") if rest else "",
    )
    ticks = select("What to hand out now", choices, Verb.TICK_LOOT, offer, most=MAX_CHOICES)
    return Card("Loot", text, Tone.WAITING, private=True, selects=[ticks], buttons=buttons)


def looted_card(gains: Sequence[logged.ItemChanged], takers: SeenHolders) -> Card:
    return Card("Loot", _gains(gains, takers), Tone.GOOD)


def _gains(gains: Sequence[logged.ItemChanged], takers: SeenHolders) -> str:
    rows = []
    for who in dict.fromkeys(gain.who for gain in gains):
        totals = sum((Counter({g.item: g.change}) for g in gains if g.who == who), Counter[str]())
        things = (Gear(name=name, quantity=total).written("") for name, total in totals.items())
        name = plain(capital(takers[who].name))
        rows.append(f"**{name}** · {plain(shorten(', '.join(things), 600))}")
    return lines(as_many_as_fit(rows, 3_000), _spare(gains, takers))


def _spare(events: Sequence[logged.ItemChanged], holders: SeenHolders) -> str:
    """Says how to put on spare armor, if a player's character has gained some."""
    gains = ((holders[event.who], event.item) for event in events if event.change > 0)
    for taker, name in gains:
        item = taker.sheet.item(name)
        if not isinstance(taker, Stash) and taker.owner and item and item.spare:
            worn = taker.sheet.written(item.but(spare=False, quantity=None)).replace("`", "'")
            return f"Armor is carried as a spare. To wear it: `/character edit stats:{worn}`"
    return ""
