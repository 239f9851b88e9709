"""Looking at characters, and speaking as one."""

from math import ceil

from bot.actions.base.action import READING, Done, action
from bot.actions.base.finding import acting_character, find, known_characters
from bot.actions.base.holders import names_the_stash, stash_here
from bot.actions.base.party import companions, party, party_listings
from bot.actions.base.table import Table
from bot.cards.card import Card
from bot.cards.party import party_card
from bot.cards.sheets import PER_PAGE, list_card, npc_card, said_card, sheet_card, with_controls
from bot.records import logged
from bot.records.characters import PARTY, Character
from bot.records.log import Undoer
from bot.records.redaction import Seen, all_seen, seen
from bot.rules.refusal import require_short
from bot.rules.text.names import fold

MAX_SPEECH = 1_500


def named_or_own_character(table: Table, who: str | None, game: str | None = None) -> Character:
    """Returns the named character, or else the caller's own. Looking needs no rights."""
    if who is None:
        return acting_character(table, None, game, in_play=False)
    return find(table, who)


def player_of(table: Table, character: Character) -> str:
    name = table.store.member_name(character.owner) if character.owner else None
    return name or "another player"


@action("sheets.sheet", READING)
def sheet(table: Table, who: str | None) -> Card:
    if who and (fold(who) == PARTY or names_the_stash(table, who)):
        return show_party(table)
    return own_sheet_card(table, named_or_own_character(table, who))


@action("sheets.show_party", READING)
def show_party(table: Table, page: int = 1) -> Card:
    stash = stash_here(table)
    # `party` refuses if there is nobody, but a stash with things in it is still worth showing.
    only_a_stash = not party_listings(table, None) and stash.gear
    members = [] if only_a_stash else party(table)
    members += companions(table, members)
    return party_card(all_seen(members), stash, page).in_place_of(table.caller.pressed_message_id)


@action("sheets.turn_page", READING)
def turn_page(table: Table, character: str, page: int) -> Card:
    card = own_sheet_card(table, table.character(character), page)
    return card.in_place_of(table.caller.pressed_message_id)


def own_sheet_card(table: Table, character: Character, page: int = 1) -> Card:
    """Returns a private card with as much of the sheet as the caller may see."""
    if character.npc and not table.is_gm:
        return npc_card(seen(character)).privately()
    # Not `table.as_caller_may_see`: for an NPC, that makes the other cards private too.
    unredacted = Seen(character)
    player = "" if character.owner in (None, table.caller.user) else player_of(table, character)
    card = sheet_card(unredacted, player, page).privately()
    return with_controls(card, unredacted, gm=table.is_gm) if table.controls(character) else card


@action("sheets.show")
def show(table: Table, character: str) -> Card | Done:
    shown = seen(table.character(character))
    table.require_control(shown)
    if shown.npc:  # the log event is what marks it as met by the players
        return Done(npc_card(shown), [logged.Shown(who=shown.id)], Undoer.NOBODY)
    return sheet_card(shown, player_of(table, shown))


@action("sheets.show_list", READING)
def show_list(table: Table, page: int = 1) -> Card:
    here = (table.caller.seat, table.caller.room)
    # False sorts first: those seated here lead, and players' characters precede NPCs.
    listings = sorted(
        known_characters(table), key=lambda c: (c.seat not in here, not c.owner, c.folded)
    )
    pages = max(ceil(len(listings) / PER_PAGE), 1)
    page_number = min(page, pages)
    start = (page_number - 1) * PER_PAGE
    shown = table.store.characters.with_ids(c.id for c in listings[start:][:PER_PAGE])
    rows = [
        (table.as_caller_may_see(character), player_of(table, character)) for character in shown
    ]
    return list_card(rows, here, page_number, pages).in_place_of(table.caller.pressed_message_id)


@action("sheets.say")
def say(table: Table, text: str, who: str | None) -> Done:
    speaker = seen(acting_character(table, who))
    card = said_card(speaker, require_short("What you say", text, MAX_SPEECH).replace("\\n", "\n"))
    return Done(card, [logged.Spoke(who=speaker.id)], Undoer.NOBODY)
