"""Looking at characters."""

from bot.actions.finding import acting, find, known
from bot.actions.table import Table
from bot.cards.card import Card, Verb, button
from bot.cards.sheets import list_card, npc_card, sheet_card
from bot.records.characters import Character
from bot.rules.refusal import Refusal


def looked_up(table: Table, who: str | None, game: str | None = None) -> Character:
    """Anyone may look at another's character, so naming one takes no rights."""
    return find(table, who) if who is not None else acting(table, None, game, in_play=False)


def sheet(table: Table, who: str | None) -> Card:
    return _sheet(table, looked_up(table, who), 1)


def turn_page(table: Table, character: str, page: str) -> Card:
    return _sheet(table, table.character(character), int(page)).in_place_of(table.caller.message)


def _sheet(table: Table, character: Character, page: int) -> Card:
    if character.npc and not table.is_gm:
        return npc_card(character)
    card = sheet_card(character, table.caller.user, page).privately()
    if not table.controls(character):
        return card
    verbs = {"Show": Verb.SHOW, "Edit": Verb.EDIT, "Play": Verb.PLAY}
    if character.npc:
        del verbs["Show"]
    return card.with_buttons(*(button(label, verb, character.id) for label, verb in verbs.items()))


def show(table: Table, character: str) -> Card:
    shown = table.character(character)
    table.require_control(shown)
    if shown.npc:
        raise Refusal("An NPC's numbers are for GMs only, so its sheet is not shown.")
    return sheet_card(shown, table.caller.user)


def show_list(table: Table, page: str = "1") -> Card:
    seat = table.caller.seat
    listings = sorted(known(table), key=lambda c: (c.seat != seat, not c.owner, c.folded))
    characters = [table.character(listing.id) for listing in listings]
    return list_card(characters, seat, int(page), gm=table.is_gm).in_place_of(table.caller.message)
