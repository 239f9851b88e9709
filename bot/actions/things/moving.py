"""Carrying out what `/item` has worked out, now or once a GM approves."""

from collections.abc import Mapping, Sequence

from bot.actions.base.action import Done, action
from bot.actions.base.holders import holder, holders_seen, save_holder
from bot.actions.base.table import Table
from bot.cards.items import items_card, pack_card, pending_items_card
from bot.records import logged
from bot.records.characters import Character
from bot.records.log import Undoer
from bot.records.offers import ItemMove, PendingItems
from bot.records.redaction import all_seen, seen, seen_log_events
from bot.records.stashes import Holder, Stash
from bot.rules.refusal import Refusal
from bot.rules.sheets import supplies
from bot.rules.sheets.entries import Gear
from bot.rules.text.wording import capital


def move(
    table: Table,
    moves: Sequence[ItemMove],
    working: str = "",
    away: Sequence[Character] = (),
    *,
    in_the_open: bool = True,
) -> Done:
    """Makes the moves, or asks a GM to if a player's would add to a locked sheet."""
    holders, events = _after(table, moves)
    if not table.is_gm and _needs_a_gm(table, holders, events):
        terms = PendingItems(**dict(moves[0]), more=tuple(moves[1:]))
        card = pending_items_card(moves, holders_seen(holders, seen), table.offer_buttons(terms))
        asked = [logged.ChangeRequested(who=who) for who in holders]
        return Done(card.pinging(table.gm_to_ping()), asked, Undoer.SELF)
    for changed in holders.values():
        save_holder(table, changed)
    characters = [c for c in holders.values() if isinstance(c, Character)]
    events = [event.but(in_the_open=in_the_open) for event in events]
    told = seen_log_events(events, table.store.named) if in_the_open else events
    gains = [event for event in told if isinstance(event, logged.ItemChanged)]
    shown = holders_seen(holders, seen if in_the_open else table.in_full)
    if moves[1:]:
        card = pack_card(gains, shown, all_seen(away))
    else:
        card = items_card(moves[0].item, gains, shown, working, all_seen(away))
    all_own = all(character.owner == table.caller.user for character in characters)
    return Done(card, events, table.own_change_undoer if all_own else Undoer.GM)


@action("items.apply")
def apply_items(table: Table, offer: str) -> Done:
    table.require_gm("approve a gain on a locked sheet")
    return move(table, table.claim(offer, PendingItems).moves)


def _needs_a_gm(
    table: Table, holders: Mapping[str, Holder], events: Sequence[logged.ItemChanged]
) -> bool:
    """A player whose sheet is locked may fill the stash only from a locked sheet."""
    takers = [holders[event.who] for event in events if event.change > 0]
    givers = [holders[event.who] for event in events if event.change < 0]
    if any(isinstance(taker, Stash) for taker in takers) and not any(g.locked for g in givers):
        takers += table.store.characters.all(
            owner=table.caller.user, seat=table.caller.seat, dead=0
        )
    return any(taker.locked for taker in takers)


def _after(
    table: Table, moves: Sequence[ItemMove]
) -> tuple[dict[str, Holder], list[logged.ItemChanged]]:
    """Returns each holder as the moves would leave it, and the events for the log."""
    holders = {who: holder(table, who) for one in moves for who in one.changes}
    events = []
    for one in moves:
        for who, amount in one.changes.items():
            was, item = holders[who], _as_it_arrives(table, one, holders[who])
            if (held := supplies.held(was.sheet, item.name)) + amount < 0:
                short = f"{capital(was.name)} has {held:,} {item.name}, not {-amount:,}."
                raise Refusal(f"{short} Nothing changed.")
            holders[who] = was.gaining(item, amount)
            name = one.item.name if was.npc else item.name
            events.append(logged.ItemChanged(who=who, item=name, change=amount, was=held))
    return holders, [event for event in events if event.change]


def _as_it_arrives(table: Table, one: ItemMove, taker: Holder) -> Gear:
    amount = one.changes[taker.id]
    # Refusing a player over a clash of names would reveal what an NPC has.
    if amount <= 0 or not (one.as_loot or (taker.npc and not table.is_gm)):
        return one.item
    item = supplies.fitting_in(one.item, amount, taker.sheet.gear)
    return item.but(spare=item.armor is not None) if one.as_loot or item != one.item else item
