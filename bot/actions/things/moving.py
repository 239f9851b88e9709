"""Making a move of things, now or once a GM approves."""

from collections.abc import Mapping, Sequence
from functools import cache

from bot.actions.base.action import Done, action
from bot.actions.base.holders import holder_by_id, holders_seen, save_holder
from bot.actions.base.table import Table
from bot.cards.card import Card
from bot.cards.items import items_card, pending_items_card
from bot.records import logged
from bot.records.characters import LOCKED, Character
from bot.records.log import Undoer
from bot.records.moves import Move, carry_out
from bot.records.offers import PendingItems
from bot.records.redaction import seen, seen_log_events
from bot.records.stashes import Holder, Stash
from bot.rules.refusal import Refusal


def make_move(table: Table, move: Move, working: str = "", *, in_the_open: bool = True) -> Done:
    """Carries out a move of things, or offers it to a GM if it needs approval.

    `working` shows any dice rolled for the amount. `in_the_open` is whether players may see the
    amounts that NPCs gain or lose.
    """
    before = {who: holder_by_id(table, who) for who in move.holders}
    after, events = carry_out(move, before, in_the_open=in_the_open)  # nothing is saved yet
    if not events:
        raise Refusal("That changes nothing.")
    if not table.is_gm:
        if move.gains:  # so any losses are handed over, and not just spent
            for giver in move.losses:
                _require_fumbled_weapons_stay(table, before[giver], after[giver])
        if why := _why_it_waits(table, before, after, events):
            return _left_to_a_gm(table, move, before, why)

    for changed in after.values():
        save_holder(table, changed)
    card = _card(table, move, after, events, working, in_the_open=in_the_open)
    characters = [holder for holder in after.values() if not isinstance(holder, Stash)]
    caller_owns_them_all = all(character.owner == table.caller.user for character in characters)
    return Done(card, events, table.own_change_undoer if caller_owns_them_all else Undoer.GM)


def _card(
    table: Table,
    move: Move,
    holders: Mapping[str, Holder],
    events: Sequence[logged.ItemChanged],
    working: str,
    *,
    in_the_open: bool,
) -> Card:
    """Returns a move's card. `working` shows any dice rolled for the amount.

    With `in_the_open` it is for the players, and hides how many an NPC has left. Otherwise it is
    for a GM, and hides nothing.
    """
    if not in_the_open:
        return items_card(move, events, holders_seen(holders, table.as_caller_may_see), working)
    name_and_owner = cache(table.store.name_and_owner)  # many events are of the same holder
    for_players = seen_log_events(events, name_and_owner)
    changes = [event for event in for_players if isinstance(event, logged.ItemChanged)]
    return items_card(move, changes, holders_seen(holders, seen), working)


def _left_to_a_gm(table: Table, move: Move, holders: Mapping[str, Holder], why: str) -> Done:
    """Offers the move for a GM to approve. `why` says on the card why it has to wait."""
    buttons = table.offer_buttons(PendingItems(move=move))
    card = pending_items_card(move, holders_seen(holders, seen), why, buttons)
    asked = [logged.ChangeRequested(who=who) for who in holders]
    return Done(card.pinging(table.gm_to_ping()), asked, Undoer.SELF)


@action("items.apply")
def apply_items(table: Table, offer: str) -> Done:
    table.require_gm("approve that")
    return make_move(table, table.use_up_offer(offer, PendingItems).move)


def _require_fumbled_weapons_stay(table: Table, before: Holder, after: Holder) -> None:
    """Refuses to let the living hand over a weapon that they have fumbled and not got back."""
    if not isinstance(before, Character) or before.sheet.dead:
        return
    lost = list(before.sheet.lost)
    for fight in table.store.fights.containing(before.id):
        if combatant := fight.get(before.id):
            lost += [weapon.name for weapon in combatant.lost]
    for name in lost:
        if before.inventory.count_of(name) and not after.inventory.count_of(name):
            raise Refusal(
                f"{before.name}'s {name} is lost, and can't be handed over until it is back."
            )


def _why_it_waits(
    table: Table,
    before: Mapping[str, Holder],
    after: Mapping[str, Holder],
    events: Sequence[logged.ItemChanged],
) -> str:
    """Returns why a player's move needs a GM's approval, or "" if it does not.

    `before` and `after` are the move's holders, by id. A gain is judged like an edit of the sheet.
    """
    givers = {event.who for event in events if event.change < 0}
    receivers = {event.who for event in events if event.change > 0}
    for who in receivers:
        was, now = before[who], after[who]
        if isinstance(was, Character) and isinstance(now, Character):
            if givers:  # being handed back one's own weapon is no gain
                was = _as_if_weapons_had_not_left(was)
            if why := was.why_edit_needs_approval(now.sheet):
                return why
        if isinstance(now, Stash) and _fills_the_stash_past_a_lock(table, givers):
            return LOCKED
    return ""


def _as_if_weapons_had_not_left(character: Character) -> Character:
    """Returns the character with the weapons that it has parted with back in its gear."""
    sheet = character.sheet
    former_weapons = (gone.weapon for gone in sheet.absent)
    return character.but(sheet=sheet.but(gear=(*sheet.gear, *former_weapons)))


def _fills_the_stash_past_a_lock(table: Table, givers: set[str]) -> bool:
    """Returns whether the caller could be using the stash to get round a GM's lock on a sheet.

    A player with a locked sheet could add a sword straight to the stash, or make a second character
    with a sword and stash that. `givers` are the ids of the holders that the things come from.
    """
    callers_own = table.store.characters.all(owner=table.caller.user, seat=table.caller.seat)
    locked_and_living = [c.id for c in callers_own if c.locked and not c.sheet.dead]
    if not locked_and_living:
        return False
    if not givers:  # the things come from nowhere
        return True
    oldest = locked_and_living[0]  # any others may have been made after the lock, with any gear
    dead = {c.id for c in callers_own if c.locked and c.sheet.dead}  # their packs go to the party
    trusted_givers = {oldest, *dead}
    return not givers.issubset(trusted_givers)
