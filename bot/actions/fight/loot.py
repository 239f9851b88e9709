"""Loot: what the fallen carried, what a copy was handed, and what the spared have on them."""

from collections.abc import Sequence

from bot.actions.base.action import READING, Done, action
from bot.actions.base.groups import find_several
from bot.actions.base.holders import holder_by_id, holders_seen, save_holder
from bot.actions.base.presence import leave_out_away_and_dead, require_living
from bot.actions.base.table import Table
from bot.cards.card import MAX_CHOICES, Button, Card
from bot.cards.items import loot_card, looted_card
from bot.cards.text import italic_note
from bot.records.characters import PARTY, Character
from bot.records.loot import LootItem, checksum_of, left_behind, things_on
from bot.records.moves import Move, Parcels, carry_out, shared_out
from bot.records.offers import Loot
from bot.records.redaction import all_seen, seen
from bot.records.stashes import Holder
from bot.rules.battle.fight import Fight
from bot.rules.refusal import Refusal
from bot.rules.sheets.inventory import Inventory, pooled


def offer_loot(table: Table, fight: Fight, leaving: Sequence[Character]) -> list[Button]:
    """Saves an offer of the loot on those `leaving` a fight, and returns its button, if any."""
    foes = fight.foe_ids
    friends = table.store.characters.with_ids(c.id for c in fight.combatants if not c.foe)
    # Copies are about to be deleted, so their things move into the offer.
    from_copies = left_behind([c for c in leaving if c.is_a_copy], foes)
    # Other NPCs keep theirs until they are taken, so the offer only says who they are.
    npcs = [c for c in leaving if c.id in foes and c.npc and not c.is_a_copy]
    loot = from_copies.but(
        fallen=tuple(npc.id for npc in npcs if npc.sheet.down),
        standing=tuple(npc.id for npc in npcs if not npc.sheet.down),
        takers=tuple(c.id for c in friends if c.owner and not c.away),
    )
    return _loot_button(table, loot)


def _loot_button(table: Table, loot: Loot) -> list[Button]:
    """Offers the loot, unless there is nothing to it but claws and the like."""
    worth_it = _selected_finds(loot, _finds(table, loot)) or _is_unsearched(table, loot)
    return table.offer_buttons(loot) if worth_it else []


def _finds(table: Table, loot: Loot) -> list[LootItem]:
    """Returns the items left to loot. An NPC since healed or given to a player is not looted."""
    finds = []
    for thing in loot.things:  # dropped by copies, which no longer exist
        was_given_in_play = thing.base_name in loot.handed
        finds.append(LootItem(thing, holder=None, is_starting_gear=not was_given_in_play))
    still_down = [c for c in table.store.characters.with_ids(loot.fallen) if c.sheet.down]
    standing_but_searched = table.store.characters.with_ids(loot.searched)
    for character in (*still_down, *standing_but_searched):
        if character.npc:
            finds += things_on(character)
    return sorted(finds, key=lambda find: find.is_body_part)  # claws and the like come last


def _with_the_rest_searched(loot: Loot) -> Loot:
    """Returns the loot after **Search the rest**, which adds what the standing foes carry."""
    return loot.but(
        # `spared`, the things of standing copies, join the pile.
        things=pooled((*loot.things, *loot.spared)),
        spared=(),
        # Other standing NPCs keep theirs until they are taken, so only their ids move.
        searched=loot.standing,
        standing=(),
        unticked=None,  # the GM chooses afresh what to hand out
    )


def _is_unsearched(table: Table, loot: Loot) -> bool:
    """Returns whether **Search the rest** would add anything but claws and the like."""
    without_what_is_found = loot.but(things=(), fallen=(), handed=())
    new_finds = _finds(table, _with_the_rest_searched(without_what_is_found))
    return any(not find.is_body_part for find in new_finds)


def _selected_finds(loot: Loot, finds: Sequence[LootItem]) -> list[LootItem]:
    """Returns the items ticked in the select. At first, that is all but claws and the like.

    Any that do not fit in the select wait for the next hand-out.
    """
    shown = finds[:MAX_CHOICES]
    if loot.unticked is None:  # the GM has not chosen yet
        return [find for find in shown if not find.is_body_part]
    return [find for find in shown if find.key not in loot.unticked]


def _takers(table: Table, loot: Loot) -> list[Character]:
    """Returns the living characters who fought or, if there are none, the party at this table."""
    fought = table.store.characters.with_ids(loot.takers)
    living = [c for c in fought if not c.sheet.dead]
    return living or leave_out_away_and_dead(table, find_several(table, PARTY, party_anywhere=True))


@action("loot.look", READING)
def look(table: Table, offer: str) -> Card:
    table.require_gm("hand out the loot")
    loot = table.terms_of(offer, Loot)
    finds, unsearched = _finds(table, loot), _is_unsearched(table, loot)
    if not (finds or unsearched):
        raise Refusal("There is nothing left to loot.")
    takers = all_seen(_takers(table, loot))
    return loot_card(finds, _selected_finds(loot, finds), takers, offer, unsearched=unsearched)


@action("loot.tick")
def tick(table: Table, offer: str, chosen: str, checksum: int | None = None) -> Card:
    """Saves which items are ticked. `chosen` holds their indexes, one to a line."""
    if redrawn := _redrawn_if_changed(table, offer, checksum):
        return redrawn
    stored, loot = table.read_offer(offer, Loot)
    ticked = [int(index) for index in chosen.split()]
    unticked = [find.key for index, find in enumerate(_finds(table, loot)) if index not in ticked]
    table.store.offers.put(stored.but(terms=loot.but(unticked=tuple(unticked))))
    return look(table, offer).in_place_of(table.caller.pressed_message_id)


def _redrawn_if_changed(table: Table, offer: str, checksum: int | None) -> Card | None:
    """Returns the loot's card anew, if it no longer lists what the pressed one did.

    `checksum` is that of the pressed card's list. An earlier release's card has none.
    """
    finds = _finds(table, table.terms_of(offer, Loot))
    if checksum in (None, checksum_of(finds)):
        return None
    card = look(table, offer).with_lines(italic_note("The loot has changed. Choose again."))
    return card.in_place_of(table.caller.pressed_message_id)


@action("loot.search")
def search(table: Table, offer: str) -> Card:
    """Adds to the loot what the foes who are still standing carry."""
    table.require_gm("hand out the loot")
    stored, loot = table.read_offer(offer, Loot)
    if _is_unsearched(table, loot):
        table.store.offers.put(stored.but(terms=_with_the_rest_searched(loot)))
    return look(table, offer).in_place_of(table.caller.pressed_message_id)


@action("loot.take")
def take(table: Table, offer: str, taker: str, checksum: int | None = None) -> Card | Done:
    """Hands out the ticked items, and offers what is left.

    `taker` is the id of the one who gets them all, or is empty to share them among the party.
    """
    table.require_gm("hand out the loot")
    if redrawn := _redrawn_if_changed(table, offer, checksum):
        return redrawn
    loot = table.use_up_offer(offer, Loot)
    takers: Sequence[Holder] = [holder_by_id(table, taker)] if taker else _takers(table, loot)
    require_living(one for one in takers if isinstance(one, Character))
    finds = _selected_finds(loot, _finds(table, loot))
    if not finds:
        raise Refusal("Nothing is ticked, so there is nothing to hand out.")

    move = _hand_out(finds, takers)
    holders_before = {who: holder_by_id(table, who) for who in move.holders}
    # The card shows what is gained, but players are not to learn what an NPC had before.
    holders_after, events = carry_out(move, holders_before, in_the_open=False)
    for who, changed in holders_after.items():
        if who in move.losses:  # a looted NPC keeps no entry with a count of 0
            changed = changed.with_inventory(changed.inventory.without_the_used_up())
        save_holder(table, changed)

    # What copies dropped has no holder but the offer, so it is taken out of the offer's own list.
    on_the_ground = Inventory(loot.things).minus(find.thing for find in finds if not find.holder)
    remaining_loot = loot.but(things=on_the_ground.without_the_used_up().things, unticked=None)
    gains = [event for event in events if event.change > 0]
    card = looted_card(gains, holders_seen(holders_after, seen))
    return Done(card.with_buttons(*_loot_button(table, remaining_loot)), gains)


def _hand_out(finds: Sequence[LootItem], takers: Sequence[Holder]) -> Move:
    """Returns the move that takes the finds from any who hold them, and shares them out."""
    losses: Parcels = {}
    things = []
    for find in finds:
        if find.holder:
            losses.setdefault(find.holder.id, []).append(find.thing)
        is_armor = find.thing.armor is not None
        things.append(find.as_found.but(spare=is_armor))  # a spare is carried, and not worn
    stacks = pooled(things)  # so that three goblins' gold is shared as one sum
    return Move(losses=losses, gains=shared_out(stacks, takers, losses))
