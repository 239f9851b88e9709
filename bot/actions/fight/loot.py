"""Loot: what the fallen carried, and what was handed to a copy that is leaving."""

from collections.abc import Sequence

from bot.actions.base.action import READING, Done, action
from bot.actions.base.finding import party, present
from bot.actions.base.holders import holder, holders_seen, save_holder
from bot.actions.base.table import Table
from bot.cards.card import MAX_CHOICES, Button, Card
from bot.cards.items import loot_card, looted_card
from bot.records import logged
from bot.records.characters import Character
from bot.records.loot import LootItem, left_by
from bot.records.offers import Loot
from bot.records.redaction import all_seen, seen
from bot.rules.battle.fight import Fight
from bot.rules.refusal import Refusal
from bot.rules.sheets import supplies
from bot.rules.sheets.entries import Gear


def offered(table: Table, fight: Fight, leaving: Sequence[Character]) -> list[Button]:
    foes = {c.id for c in fight.combatants if c.foe}
    friends = table.store.characters.those(c.id for c in fight.combatants if not c.foe)
    loot = Loot(
        things=supplies.pooled(item for c in leaving if c.fight_channel for item in left_by(c)),
        fallen=tuple(
            c.id for c in leaving if c.id in foes and c.npc and not c.fight_channel and c.sheet.down
        ),
        takers=tuple(c.id for c in friends if c.owner and not c.away),
    )
    worth_it = _ticked(loot, _finds(table, loot)) or any(any(c.handed.values()) for c in leaving)
    return table.offer_buttons(loot) if worth_it else []


def _finds(table: Table, loot: Loot) -> list[LootItem]:
    """Returns the items left to loot. An NPC since healed or given to a player keeps its own."""
    fallen = [c for c in table.store.characters.those(loot.fallen) if c.npc and c.sheet.down]
    held = (LootItem(item, npc) for npc in fallen for item in left_by(npc))
    return sorted([*map(LootItem, loot.things), *held], key=lambda find: find.is_body_part)


def _ticked(loot: Loot, finds: Sequence[LootItem]) -> list[LootItem]:
    """Returns the ticked items. Any that do not fit in the select wait for the next hand-out."""
    if loot.unticked is None:
        return [find for find in finds[:MAX_CHOICES] if not find.is_body_part]
    return [find for find in finds[:MAX_CHOICES] if find.key not in loot.unticked]


def _takers(table: Table, loot: Loot) -> list[Character]:
    """Returns the living characters who fought or, if there are none, the party at this table."""
    fought = table.store.characters.those(loot.takers)
    return [c for c in fought if not c.sheet.dead] or present(party(table))[0]


@action("loot.look", READING)
def look(table: Table, offer: str) -> Card:
    table.require_gm("hand out the loot")
    loot = table.read_offer(offer, Loot)[1]
    if not (finds := _finds(table, loot)):
        raise Refusal("There is nothing left to loot.")
    return loot_card(finds, _ticked(loot, finds), all_seen(_takers(table, loot)), offer)


@action("loot.tick")
def tick(table: Table, offer: str, chosen: str) -> Card:
    """Saves which items are ticked. `chosen` holds their indexes, one to a line."""
    made, loot = table.read_offer(offer, Loot)
    finds = enumerate(_finds(table, loot))
    unticked = tuple(find.key for at, find in finds if str(at) not in chosen.split())
    table.store.offers.put(made.but(terms=loot.but(unticked=unticked)))
    return look(table, offer).in_place_of(table.caller.message)


@action("loot.take")
def take(table: Table, offer: str, taker: str) -> Done:
    """Gives the ticked items to `taker`, or shares them if it is empty, and offers the rest."""
    table.require_gm("hand out the loot")
    loot, log_events = table.claim(offer, Loot), []
    takers = [holder(table, taker).id] if taker else [c.id for c in _takers(table, loot)]
    if not (finds := _ticked(loot, _finds(table, loot))):
        raise Refusal("Nothing is ticked, so there is nothing to hand out.")
    for item, fallen in finds:
        if fallen:
            fallen = table.character(fallen.id)
            table.store.characters.put(fallen.but(sheet=supplies.without(fallen.sheet, item)))
        holdings = [supplies.held(holder(table, who).sheet, item.name) for who in takers]
        shares = zip(takers, supplies.shares(item.count, holdings), strict=True)
        log_events += [_give(table, who, item, share) for who, share in shares if share]
        takers = [*takers[1:], takers[0]]  # so that a tie does not always go to the first
    things = tuple(thing for thing in loot.things if LootItem(thing) not in finds)
    rest = loot.but(things=things, unticked=None)
    buttons = table.offer_buttons(rest) if _ticked(rest, _finds(table, rest)) else []
    card = looted_card(log_events, holders_seen({who: holder(table, who) for who in takers}, seen))
    return Done(card.with_buttons(*buttons), log_events)


def _give(table: Table, who: str, item: Gear, amount: int) -> logged.ItemChanged:
    """Gives loot to a holder. Armor comes as a spare, so that it does not add to worn armor."""
    taker = holder(table, who)
    item = supplies.fitting_in(item, amount, taker.sheet.gear).but(spare=item.armor is not None)
    save_holder(table, taker.gaining(item, amount))
    had = supplies.held(taker.sheet, item.name)
    return logged.ItemChanged(who=who, item=item.name, change=amount, was=had)
