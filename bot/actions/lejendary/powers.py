"""Lejendary's `/powers` and `/aep`."""

from bot.actions.base.action import READING, Done, action
from bot.actions.base.groups import named_or_own
from bot.actions.base.presence import require_living
from bot.actions.base.table import Table
from bot.actions.characters.roster import save_and_announce
from bot.actions.characters.sheets import named_or_own_character
from bot.actions.checks.pools import pools_changed, read_pool_change
from bot.cards.card import Card
from bot.cards.powers import powers_card
from bot.records import logged
from bot.records.characters import Character
from bot.rules.lejendary.avatar import Avatar
from bot.rules.lejendary.powers import with_inscription
from bot.rules.refusal import Refusal
from bot.rules.text.wording import listed

GAME = "lejendary"


def avatar_of(character: Character) -> Avatar:
    if not isinstance(character.sheet, Avatar):
        raise Refusal(
            f"{character.sheet.words.game} has no Merits, Powers or AEPs. "
            "Scores are raised by editing the sheet, with `/character edit`."
        )
    return character.sheet


@action("powers.powers")
def powers(table: Table, who: str | None, inscribe: str | None, erase: str | None) -> Card | Done:
    """Lists an Avatar's Powers, or puts the named ones on and off its Memory Tablets."""
    character = named_or_own_character(table, who, GAME)
    if inscribe is None and erase is None:
        return turn_page(table, character.id, page=1)
    table.require_control(character)
    avatar = avatar_of(character)
    added = avatar.power(inscribe, "inscribe") if inscribe else None
    erased = avatar.power(erase, "erase") if erase else None
    sheet = avatar.but(powers=with_inscription(avatar.powers, avatar.tablet_count, added, erased))
    deeds = []
    if erased:
        deeds.append(f"erases {erased.name}")
    if added:
        deeds.append(f"inscribes {added.name}")
    event = logged.Edited(who=character.id, changes=logged.entry_changes(avatar, sheet))
    return save_and_announce(
        table, character.but(sheet=sheet), event, f"{character.name} {listed(deeds)}."
    )


@action("powers.turn_page", READING)
def turn_page(table: Table, character: str, page: int) -> Card:
    shown = table.as_caller_may_see(table.character(character))
    if shown.npc:
        table.require_gm("see an NPC's Powers")
    return powers_card(shown, avatar_of(shown), page).in_place_of(table.caller.pressed_message_id)


@action("powers.aep")
def aep(table: Table, change: str, who: str | None) -> Done:
    """Changes the AEPs (the energy that Powers cost) of `who`. `change` is as in `-5` or `full`."""
    characters = named_or_own(table, who, GAME)
    for character in characters:
        table.require_control(character)
    require_living(characters)
    pools = [(c, pool) for c in characters if (pool := avatar_of(c).aeps)]
    if not pools:
        raise Refusal("AEPs come from Speed. Add it with `/character edit`, as in `speed 10`.")
    parsed_change = read_pool_change(table, change)
    results = []
    for character, before in pools:
        aeps_left = max(parsed_change.applied_to(before).current, 0)
        sheet = character.sheet.plus_aeps(aeps_left - before.current)
        saved = table.store.characters.put(character.but(sheet=sheet))
        results.append((saved, before, before.with_current(aeps_left)))
    return pools_changed(table, logged.AepsChanged, "AEP", parsed_change, results)
