"""Finding and saving whatever can hold things: a character, or a table's stash."""

from collections.abc import Callable, Mapping

from bot.actions.base.finding import means_the_word
from bot.actions.base.groups import find_several, require_few, split_names
from bot.actions.base.party import game_here, party_listings
from bot.actions.base.presence import leave_out_away_and_dead
from bot.actions.base.table import Table
from bot.records.characters import Character
from bot.records.redaction import Seen
from bot.records.stashes import STASH, Holder, Stash, is_a_stash
from bot.rules.refusal import Refusal
from bot.rules.sheets.entries import Gear
from bot.rules.text.lists import whole_list_in_any_question


def stash_here(table: Table) -> Stash:
    empty = Stash(seat=table.caller.seat)
    stash = table.store.stashes.get(empty.id) or empty
    # Things from an older export do not say which game they are from, so they get this table's.
    if any(_lacks_a_game(thing) for thing in stash.gear):
        game = game_here(table)
        gear = (thing.but(game=game) if _lacks_a_game(thing) else thing for thing in stash.gear)
        return stash.but(gear=tuple(gear))
    return stash


def _lacks_a_game(thing: Gear) -> bool:
    """Returns whether the thing has dice or armor, but does not say which game those are for."""
    return not thing.game and not thing.is_plain


def names_the_stash(table: Table, typed: str) -> bool:
    """Returns whether it is `stash` or `the stash`, and no character here is called that."""
    return any(means_the_word(table, typed, word) for word in (STASH, Stash.name))


def holders_named(table: Table, typed: str, option: str, *, dead_too: bool = False) -> list[Holder]:
    """Returns the holders that a list such as `Ann, Bob, stash` names.

    If the list names several characters, any who are away or dead are left out. `dead_too` keeps
    the dead. `option` is the command's option that the list was typed in.
    """
    parts = split_names(table, typed)
    characters: dict[str, Character] = {}
    stashes = []  # this table's, if it is named
    for part in parts:
        if names_the_stash(table, part):
            stashes = [stash_here(table)]
            continue
        with whole_list_in_any_question(parts, part):
            characters |= {c.id: c for c in find_several(table, part, option, party_anywhere=True)}
    require_few(characters)
    if stashes and not table.is_gm:
        depositing = option == "to"
        _require_one_of_the_party(table, depositing=depositing)

    dead_to_keep = [c for c in characters.values() if dead_too and c.sheet.dead]
    others = [c for c in characters.values() if c not in dead_to_keep]
    return [*leave_out_away_and_dead(table, others), *dead_to_keep, *stashes]


def _require_one_of_the_party(table: Table, *, depositing: bool) -> None:
    """Keeps the stash from a caller who has no living character in the party.

    For `depositing` things, a dead character who is seated here is enough.
    """
    seated_even_if_dead = table.store.listings(seat=table.caller.seat) if depositing else []
    living_party = party_listings(table, game=None)
    if all(c.owner != table.caller.user for c in (*living_party, *seated_even_if_dead)):
        raise Refusal("The stash belongs to the party here, and you have nobody in it.")


def holder_by_id(table: Table, holder_id: str) -> Holder:
    """Returns a holder by its id. Buttons stay in their channel, so a stash is always this one."""
    return stash_here(table) if is_a_stash(holder_id) else table.character(holder_id)


def holders_seen(
    holders: Mapping[str, Holder], show: Callable[[Character], Seen]
) -> dict[str, Seen | Stash]:
    """Returns the holders for a card. `show` gives what its readers may know of a character."""
    return {who: h if isinstance(h, Stash) else show(h) for who, h in holders.items()}


def save_holder(table: Table, changed: Holder) -> None:
    if isinstance(changed, Character):
        table.store.characters.put(changed)
    elif changed.gear:
        table.store.stashes.put(changed)
    else:
        table.store.stashes.remove(changed)
