"""`/item`: gaining, spending, handing over and sharing out money and supplies."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from bot.actions.base.action import Done, action
from bot.actions.base.finding import (
    by_id,
    is_here,
    is_secret,
    known,
    own,
    present,
    several,
    subjects,
)
from bot.actions.base.table import Table
from bot.actions.checks.pools import Change, evenly, read_change
from bot.cards.items import items_card, pending_items_card
from bot.records import logged
from bot.records.characters import NOBODY, Character
from bot.records.log import Undoer
from bot.records.offers import PendingItems
from bot.rules.reading.parsing import entry_name
from bot.rules.refusal import Ask, Refusal
from bot.rules.sheets import supplies
from bot.rules.sheets.entries import MAX_QUANTITY, Gear
from bot.rules.text.names import fold, hint, matching, near_misses
from bot.rules.text.normalize import normalized
from bot.rules.text.vocabulary import CURRENCY_SIGNS
from bot.rules.text.wording import listed, quote


@action("items.item")
def item(
    table: Table, name: str, change: str, who: str | None, to: str | None, split: bool
) -> Done:
    if to and _is_a_gift(table, who, change):
        who, to, change = to, None, re.sub(r"^\s*[-+]?(?!\s*=)", "+", normalized(change))
    holders, away = subjects(table, who)
    for holder in holders:
        table.require_control(holder)
    takers, also_away = present(several(table, to, "to")) if to else ([], [])
    if to and not normalized(change).lstrip().startswith(("-", "=")):
        change = "-" + normalized(change).lstrip(" +")  # a handover is a loss for the giver
    delta = read_change(table, evenly(change), MAX_QUANTITY)
    if delta.sets and (to or split or delta.amount < 0):
        raise Refusal(
            "`=` sets what each one has. To hand over or share out, write `-20` or `+20`."
        )
    thing = _thing(name, holders, spending=delta.amount < 0)
    if not to and len(holders) > 1:  # each adds to their own item, whatever its stats
        thing = Gear(name=thing.name) if all(h.sheet.item(thing.name) for h in holders) else thing
    changes = _changes(table, thing, delta, holders, takers, split)
    if not any(changes.values()):
        raise Refusal("That changes nothing. Give an amount, such as `+10` or `-1`.")
    characters = {character.id: character for character in (*holders, *takers)}
    _after(table, thing, changes, characters)
    if not table.is_gm and any(characters[who].locked and changes[who] > 0 for who in changes):
        buttons = table.offer_buttons(PendingItems(item=thing, changes=changes))
        card = pending_items_card(thing, changes, characters, buttons).pinging(table.gm_to_ping())
        return Done(card, [logged.ChangeRequested(who=who) for who in changes], Undoer.SELF)
    return _moved(table, thing, changes, delta.working, [*away, *also_away], handed_over=bool(to))


def _is_a_gift(table: Table, who: str | None, change: str) -> bool:
    """Returns whether a GM's handover comes from nobody. Asks if it could come from a character."""
    if who or not table.is_gm:
        return table.is_gm and fold(who or "") == NOBODY
    givers = own(table)
    if not givers and normalized(change).lstrip().startswith("-"):
        givers = [c for c in known(table, in_play=True) if is_here(table, c)]
    if givers:
        raise Ask("Whom does it come from?", "who", {"Nobody: a gift": NOBODY} | by_id(givers))
    return True


def _thing(typed: str, holders: Sequence[Character], *, spending: bool) -> Gear:
    """Returns the held or new item that `typed` names. Asks about a near miss unless quoted."""
    name = typed.strip().strip('"')
    if held := next(filter(None, (holder.sheet.item(name) for holder in holders)), None):
        return held
    items = {fold(item.name): item.name for holder in holders for item in holder.sheet.gear}
    near = matching(name, items) if spending else []
    near = near or near_misses(name, items.values())
    question = f"Did you mean {listed(near, 'or')}?" if near else ""
    if spending and near:
        raise Ask(f"There is no {quote(name)} to spend. {question}", "name", near)
    if spending:
        raise Refusal(f"There is no {quote(name)} to spend.{hint(name, list(items.values()))}")
    name = name if name in CURRENCY_SIGNS else entry_name(name)
    if '"' not in typed and near:
        answers = {held: held for held in near} | {f"New: {name}": f'"{name}"'}
        raise Ask(f"There is no {quote(name)} yet. {question}", "name", answers)
    return Gear(name=name)


def _changes(
    table: Table,
    thing: Gear,
    delta: Change,
    holders: Sequence[Character],
    takers: Sequence[Character],
    split: bool,
) -> dict[str, int]:
    """Returns each character's gain or loss, by id. In a handover they sum to zero."""
    if delta.sets:
        return {c.id: delta.amount - supplies.held(c.sheet, thing.name) for c in holders}
    if takers and (delta.amount > 0 or (len(holders) > 1 and len(takers) > 1)):
        raise Refusal("Hand over from one to several, or from several to one.")
    if takers and not split:  # nobody hands their own share to themselves
        givers = [holder for holder in holders if holder not in takers or len(holders) == 1]
        holders, takers = givers, [taker for taker in takers if taker not in givers]
        if not takers:
            return {}
    total = delta.amount * (1 if split else len(holders) * max(len(takers), 1))
    changes: Counter[str] = Counter()
    for side, amount in ((holders, total), (takers, -total))[: 2 if takers else 1]:
        # For a player, NPCs count as holding none, or the remainder would reveal what they have.
        holdings = [
            changes[c.id] + (supplies.held(c.sheet, thing.name) if table.is_gm or c.owner else 0)
            for c in side
        ]
        for character, share in zip(side, supplies.shares(amount, holdings), strict=True):
            changes[character.id] += share
    return dict(changes)


def _after(
    table: Table, thing: Gear, changes: Mapping[str, int], characters: Mapping[str, Character]
) -> list[tuple[Character, int]]:
    """Returns each character as the change leaves it, and how many of the thing it had."""
    changed, giver = [], characters[min(changes, key=changes.__getitem__)]
    for who, amount in changes.items():
        character, item = characters[who], thing
        if character.npc and not table.is_gm:  # a refusal would reveal what the NPC has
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
    events = [
        logged.ItemChanged(
            who=c.id,
            item=thing.name,
            change=changes[c.id],
            was=had,
            secret=private and c.npc,
        )
        for c, had in changed
        if changes[c.id]
    ]
    card = items_card(thing, changes, after, working, away, private=private)
    return Done(card, events, Undoer.GM if handed_over else table.own_change_undoer)


@action("items.apply")
def apply_items(table: Table, offer: str) -> Done:
    table.require_gm("approve a gain on a locked sheet")
    pending = table.claim(offer, PendingItems)
    return _moved(
        table, pending.item, pending.changes, handed_over=not sum(pending.changes.values())
    )
