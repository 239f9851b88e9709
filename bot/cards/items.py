"""Cards for `/item`."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from bot.cards.card import MAX_CHOICES, Button, Card, Choice, Tone, Verb, button, select
from bot.cards.health import Characters, left_out_line
from bot.cards.text import as_many_as_fit, aside, lines, plain, prose
from bot.records import logged
from bot.records.characters import Character
from bot.records.loot import LootItem
from bot.rules.sheets.entries import Gear
from bot.rules.sheets.supplies import held
from bot.rules.text.wording import listed, shorten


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


def loot_card(
    finds: Sequence[LootItem], ticked: Sequence[LootItem], takers: Sequence[Character], offer: str
) -> Card:
    unit = takers[0].sheet.words.unit

    def written(those: Iterable[LootItem]) -> list[str]:
        return [find.item.written(unit) for find in those]

    buttons = [button("Share out", Verb.TAKE_LOOT, offer, "", tone=Tone.PLAIN)]
    buttons += [button(f"All to {c.name}", Verb.TAKE_LOOT, offer, c.id) for c in takers[:15]]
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


def looted_card(gains: Sequence[logged.ItemChanged], takers: Characters) -> Card:
    rows = []
    for who in dict.fromkeys(gain.who for gain in gains):
        totals = sum((Counter({g.item: g.change}) for g in gains if g.who == who), Counter[str]())
        things = (Gear(name=name, quantity=total).written("") for name, total in totals.items())
        rows.append(f"**{plain(takers[who].name)}** · {plain(shorten(', '.join(things), 600))}")
    gained = (takers[gain.who].sheet.item(gain.item) for gain in gains)
    spare = any(item and item.spare for item in gained)
    note = "Armor is carried as a spare. To wear it, take off `spare` in `/character edit`."
    return Card("Loot", lines(as_many_as_fit(rows), prose(note) if spare else ""), Tone.GOOD)
