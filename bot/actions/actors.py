"""Who acts when a command in a fight does not say, or names a whole group."""

from collections.abc import Sequence

from bot.actions.clock import able
from bot.actions.finding import acting, group, own
from bot.actions.table import Table
from bot.records.characters import Character
from bot.rules.fight import Combatant, Fight
from bot.rules.refusal import Ask, Refusal


def waiting_on_caller(table: Table, fight: Fight) -> list[Combatant]:
    """Those whose turn it is that the caller plays: their own and, for a GM, the NPCs."""
    up = ((c, table.character(c.id)) for c in fight.up(able(table, fight)))
    return [c for c, who in up if who.owner == table.caller.user or (who.npc and table.is_gm)]


def who_acts(table: Table, who: str | None, game: str | None) -> list[Character]:
    """The character or group that is named, or else the caller's whose turn it is."""
    fight = table.fight
    if fight and who and (foes := group(table, who)):
        table.require_control(foes[0])
        return _ready(fight, foes)
    waiting = waiting_on_caller(table, fight) if fight and not who else []
    if fight and waiting and not _plays_a_latecomer(table, fight):
        return [_first_of(table, waiting)]
    return [acting(table, who, game)]


def _ready(fight: Fight, foes: list[Character]) -> list[Character]:
    """Those of a group that have yet to act or, if all have, those that are able to."""
    casting = {combatant.id for combatant in fight.combatants if combatant.casting}
    acted = {combatant.id for combatant in fight.combatants if combatant.acted}
    free = [foe for foe in foes if foe.can_act and foe.id not in casting]
    if not free and len(foes) > 1:
        raise Refusal(f"No {foes[0].copy_of} can act: they are down, away or casting.")
    return [foe for foe in free if foe.id not in acted] or free or foes


def _plays_a_latecomer(table: Table, fight: Fight) -> bool:
    """A player whose active character has yet to join means that one, whoever else they have."""
    active = [
        c for c in own(table, fight.game) if c.seat == table.caller.seat and c.game == fight.game
    ]
    return not table.is_gm and any(not fight.get(listing.id) for listing in active)


def _first_of(table: Table, waiting: Sequence[Combatant]) -> Character:
    characters = [table.character(combatant.id) for combatant in waiting]
    if len({combatant.side for combatant in waiting}) == 1:
        return characters[0]
    active = {listing.id for listing in own(table) if not table.is_gm}
    chosen = [character for character in characters if character.id in active]
    if len(chosen) != 1:
        raise Ask("Who acts?", "who", [character.name for character in characters])
    return chosen[0]
