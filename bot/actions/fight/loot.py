"""What the fallen carried, which would otherwise go with their copies when the fight ends."""

from collections.abc import Iterable

from bot.actions.base.action import READING, Done, action
from bot.actions.base.table import Table
from bot.cards.card import Button, Card
from bot.cards.items import loot_card, looted_card
from bot.records.characters import Character
from bot.records.log import Deed, Did
from bot.records.offers import Loot
from bot.rules import supplies
from bot.rules.refusal import Refusal


def offered(table: Table, fallen: Iterable[Character], party: Iterable[Character]) -> list[Button]:
    things = supplies.pooled(foe.sheet for foe in fallen if foe.fight)
    takers = tuple(c.id for c in party if c.owner and not c.away)
    return table.pending(Loot(things=things, takers=takers)) if things and takers else []


@action("loot.look", READING)
def look(table: Table, offer: str) -> Card:
    table.require_gm("hand out the loot")
    loot = table.offered(offer, Loot)[1]
    return loot_card(loot.things, table.store.characters.those(loot.takers), offer)


@action("loot.take")
def take(table: Table, offer: str, taker: str) -> Done:
    """With no `taker`, it is shared out."""
    table.require_gm("hand out the loot")
    loot, deeds = table.claim(offer, Loot), []
    takers = [c.id for c in table.store.characters.those([taker] if taker else loot.takers)]
    if not takers:
        raise Refusal("Whoever this was for is gone. Nothing changed.")
    for thing in loot.things:
        for who, share in zip(takers, supplies.shares(thing.count, len(takers)), strict=True):
            if share:
                was = table.character(who)
                sheet = supplies.plus(was.sheet, thing, share)
                table.store.characters.put(was.but(sheet=sheet))
                had = supplies.held(was.sheet, thing.name)
                deeds.append(Deed(did=Did.ITEM, who=who, what=thing.name, amount=share, was=had))
        takers = [*takers[1:], takers[0]]  # so that the odd one does not always go to the first
    return Done(looted_card(deeds, {who: table.character(who) for who in takers}), deeds)
