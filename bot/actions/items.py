"""`/item`: gaining, spending, handing over and sharing out money and supplies."""

from collections import Counter
from collections.abc import Mapping, Sequence

from bot.actions.base.action import Done, action
from bot.actions.base.finding import is_secret, present, several, subjects
from bot.actions.base.table import Table
from bot.actions.checks.pools import Change, read_change
from bot.cards.items import items_card, pending_items_card
from bot.records.characters import Character
from bot.records.log import Deed, Did, Undoer
from bot.records.offers import PendingItems
from bot.rules import supplies
from bot.rules.entries import MAX_QUANTITY, Gear
from bot.rules.keyboards import plain_keys
from bot.rules.names import hint, nearest, pick
from bot.rules.reading.shapes import entry_name
from bot.rules.refusal import Ask, Refusal
from bot.rules.vocabulary import CURRENCY_SIGNS
from bot.rules.wording import quote


@action("items.item")
def item(
    table: Table, name: str, change: str, who: str | None, to: str | None, split: bool
) -> Done:
    holders, away = subjects(table, who)
    for holder in holders:
        table.require_control(holder)
    takers, also_away = present(several(table, to, "to")) if to else ([], [])
    if to and not plain_keys(change).lstrip().startswith(("-", "=")):
        change = "-" + plain_keys(change).lstrip(" +")  # what is handed over has only one way to go
    step = read_change(table, change, MAX_QUANTITY)
    if step.sets and (to or split or step.amount < 0):
        raise Refusal(
            "`=` sets what each one has. To hand over or share out, write `-20` or `+20`."
        )
    thing = _thing(name, holders, spending=step.amount < 0)
    if not to and len(holders) > 1:  # each gains more of their own, whatever its numbers
        thing = Gear(name=thing.name) if all(h.sheet.item(thing.name) for h in holders) else thing
    changes = _changes(thing, step, holders, takers, split)
    if not any(changes.values()):
        raise Refusal("That changes nothing. Give an amount, such as `+10` or `-1`.")
    characters = {character.id: character for character in (*holders, *takers)}
    _after(table, thing, changes, characters)
    if not table.is_gm and any(characters[who].locked and changes[who] > 0 for who in changes):
        buttons = table.pending(PendingItems(item=thing, changes=changes))
        card = pending_items_card(thing, changes, characters, buttons).pinging(table.gm_to_ping())
        return Done(card, [Deed(did=Did.ASKED, who=who) for who in changes], Undoer.SELF)
    return _moved(table, thing, changes, step.working, [*away, *also_away], handed_over=bool(to))


def _thing(typed: str, holders: Sequence[Character], *, spending: bool) -> Gear:
    """A gain of something new is asked about if it is nearly something held. Quotes mean new."""
    name = typed.strip().strip('"')
    if held := next(filter(None, (holder.sheet.item(name) for holder in holders)), None):
        return held
    items = {item.name: item for holder in holders for item in holder.sheet.gear}
    if spending:
        if found := pick(name, items, "name"):
            return items[found]
        raise Refusal(f"There is no {quote(name)} to spend.{hint(name, list(items))}")
    name = name if name in CURRENCY_SIGNS else entry_name(name, name)
    if '"' not in typed and (near := nearest(name, items)):
        answers = {near: near, f"New: {name}": f'"{name}"'}
        raise Ask(f"There is no {quote(name)} yet. Did you mean {near}?", "name", answers)
    return Gear(name=name)


def _changes(
    thing: Gear,
    step: Change,
    holders: Sequence[Character],
    takers: Sequence[Character],
    split: bool,
) -> dict[str, int]:
    """What each one gains or loses. A handing over adds up to nothing."""
    if step.sets:
        return {c.id: step.amount - supplies.held(c.sheet, thing.name) for c in holders}
    if not takers:
        amounts = (
            supplies.shares(step.amount, len(holders)) if split else [step.amount] * len(holders)
        )
        return dict(zip((holder.id for holder in holders), amounts, strict=True))
    if step.amount > 0 or (len(holders) > 1 and len(takers) > 1):
        raise Refusal("Hand over from one to several, or from several to one.")
    if not split:  # nobody hands their own share to themselves
        givers = [holder for holder in holders if holder not in takers or len(holders) == 1]
        holders, takers = givers, [taker for taker in takers if taker not in givers]
    total = -step.amount * (1 if split else len(holders) * len(takers))
    changes: Counter[str] = Counter()
    for side, amount in ((holders, -total), (takers, total)) if total else ():
        for character, share in zip(side, supplies.shares(amount, len(side)), strict=True):
            changes[character.id] += share
    return dict(changes)


def _after(
    table: Table, thing: Gear, changes: Mapping[str, int], characters: Mapping[str, Character]
) -> list[tuple[Character, int]]:
    """Returns each character as the change leaves it, and how many of the thing it had."""
    changed, giver = [], characters[min(changes, key=changes.__getitem__)]
    for who, amount in changes.items():
        character, item = characters[who], thing
        if character.npc and not table.is_gm:  # a refusal would tell what the NPC has
            item = supplies.fitting_in(thing, amount, character.sheet.gear, f"{giver.name}'s")
            item = item if item == thing else item.but(spare=item.armor is not None)
        if (held := supplies.held(character.sheet, item.name)) + amount < 0:
            raise Refusal(
                f"{character.name} has {held:,} {item.name}, not {-amount:,}. Nothing changed."
            )
        changed.append((character.gaining(item, amount), held))
    return changed


def _moved(
    table: Table,
    thing: Gear,
    changes: Mapping[str, int],
    working: str = "",
    away: Sequence[Character] = (),
    *,
    handed_over: bool,
) -> Done:
    changed = _after(table, thing, changes, {who: table.character(who) for who in changes})
    after = [table.store.characters.put(character) for character, _ in changed]
    secret = any(is_secret(table, character) for character in after) and table.is_gm
    private = secret or all(character.npc for character in after)
    deeds = [
        Deed(
            did=Did.ITEM,
            who=c.id,
            what=thing.name,
            amount=changes[c.id],
            was=had,
            how="handed over" if handed_over else "",
            secret=private and c.npc,
        )
        for c, had in changed
        if changes[c.id]
    ]
    card = items_card(thing, changes, after, working, away, private=private)
    return Done(card, deeds, Undoer.GM if handed_over else table.own_slip)


@action("items.apply")
def apply_items(table: Table, offer: str) -> Done:
    table.require_gm("approve a gain on a locked sheet")
    pending = table.claim(offer, PendingItems)
    return _moved(
        table, pending.item, pending.changes, handed_over=not sum(pending.changes.values())
    )
