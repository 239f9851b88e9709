"""Finding which thing the `name` of `/item` means."""

from collections.abc import Sequence

from bot.actions.base.holders import stash_here
from bot.actions.base.party import game_here, party_listings
from bot.actions.base.table import Table
from bot.records.characters import MAX_NAMED
from bot.records.moves import parcel
from bot.records.stashes import Holder
from bot.rules.games import GAMES
from bot.rules.reading.stat_block import in_double_quotes, unquoted
from bot.rules.reading.things import read_thing
from bot.rules.refusal import Ask, Refusal, require_short
from bot.rules.sheets.entries import Gear
from bot.rules.text.names import fold, hint, matching, near_misses
from bot.rules.text.vocabulary import name_variants
from bot.rules.text.wording import listed, quote

MAX_TYPED = 300  # a name, with its dice and what it uses


def held_by(table: Table, holders: Sequence[Holder], typed: str) -> dict[str, Gear]:
    """Returns the thing that `typed` means, by the id of each holder who has one.

    If none of them has it, it asks about similar names, or refuses.
    """
    if held := _by_name(holders, typed) or _by_description(table, holders, typed):
        return held
    names = {fold(t.name): t.name for holder in holders for t in holder.inventory.things}
    missing = f"There is no {quote(typed)} to spend."
    if near := matching(typed, names) or near_misses(typed, names.values()):
        raise Ask(f"{missing} Did you mean {listed(near, 'or')}?", "name", near)
    raise Refusal(missing + hint(typed, list(names.values())))


def to_gain(table: Table, holders: Sequence[Holder], typed: str) -> dict[str, Gear]:
    """Returns, by holder's id, the thing that each would gain: more of their own, or a new one.

    `typed` is a name, or a description such as `Potion 2d10 heals`.
    """
    held = _by_name(holders, typed)
    # A holder who has 0 of it lacks it, unless it is a weapon, which is picked up again as it was.
    things = {who: thing for who, thing in held.items() if thing.count or thing.is_weapon}
    lacking = [holder for holder in holders if holder.id not in things]
    if lacking:
        game = _game_of(table, lacking)
        new_thing = parcel(_new_thing(table, holders, typed, game), count=1, game=game)
        things |= {holder.id: new_thing for holder in lacking}
    return things


def _new_thing(table: Table, holders: Sequence[Holder], typed: str, game: str | None) -> Gear:
    """Returns the thing that `typed` means, for those of `holders` who do not have it yet.

    `game` is the game that they play.
    """
    if _by_name(holders, typed):  # all of it is a known name, so no part is read as dice
        thing = Gear(name=unquoted(typed.strip()))
    else:
        thing = _read_as_a_thing(table, holders, typed)
    is_quoted = typed.strip().startswith('"')  # quotes insist on the name as typed
    if thing.is_plain and not is_quoted:
        # A bare name, such as `Potion`, takes its dice or armor from a namesake at this table.
        return _known_here(table, holders, thing.name, game) or _ask_if_a_typo(holders, thing)
    return thing


def _namesakes_here(
    table: Table, holders: Sequence[Holder], name: str, game: str | None
) -> list[Gear]:
    """Returns every thing called `name` that the holders, the party or the stash have.

    If `game` is given, a thing whose dice or armor are from another game is left out.
    """
    party = table.store.characters.with_ids(c.id for c in party_listings(table, game)[:MAX_NAMED])
    spellings = name_variants(name)  # such as `arrow` and `arrows`
    namesakes = []
    for holder in (*holders, *party, stash_here(table)):
        for thing in holder.inventory.things:
            if fold(thing.name) in spellings or fold(thing.base_name) in spellings:
                namesakes.append(parcel(thing, thing.count, holder.game))
    # A parcel's `game` is None if it suits either game, as money does.
    return [thing for thing in namesakes if game is None or thing.game in (None, game)]


def _known_here(
    table: Table, holders: Sequence[Holder], name: str, game: str | None
) -> Gear | None:
    """Returns the thing of that name that the holders, party or stash have, if any.

    If there are several that differ in play, as in their dice or armor, asks which is meant.
    """
    namesakes = _namesakes_here(table, holders, name, game)
    with_dice_or_armor = [thing for thing in namesakes if not thing.is_plain]
    if not with_dice_or_armor:
        return namesakes[0] if namesakes else None
    candidates = [thing for thing in namesakes if thing.count]
    if not any(thing.count for thing in with_dice_or_armor):
        # After the last `Potion 2d10 heals` is drunk, `Potion` may still mean more of that potion.
        candidates.append(with_dice_or_armor[0])
    one_of_each_sort = list({thing.facts_in_play: thing for thing in candidates}.values())
    if len(one_of_each_sort) > 1:
        raise _which_sort(name, one_of_each_sort, game)
    return one_of_each_sort[0]


def _which_sort(name: str, things: Sequence[Gear], game: str | None) -> Ask:
    """Returns the question of which is meant. Each answer describes one of the things in full."""
    unit = GAMES[game or "lejendary"].blank.words.unit
    answers = {}
    for thing in things:
        sample = thing.renamed(thing.base_name).but(quantity=None)  # with no `#2` and no count
        label = sample.written(unit)  # the user sees `sword d8`
        as_if_typed = f"{in_double_quotes(sample.name)} {sample.labelled_value_text(unit)}"
        answers[label] = as_if_typed  # the action is run again with `"sword" d8 damage`
    return Ask(f"There is more than one sort of {quote(name)} here. Which?", "name", answers)


def _ask_if_a_typo(holders: Sequence[Holder], new: Gear) -> Gear:
    """Returns `new`, but asks first if its name looks like a typo for one of their things."""
    names = {thing.name for holder in holders for thing in holder.inventory.things}
    if near := near_misses(new.name, sorted(names)):
        answers = {name: name for name in near} | {f"New: {new.name}": in_double_quotes(new.name)}
        question = f"There is no {quote(new.name)} yet. Did you mean {listed(near, 'or')}?"
        raise Ask(question, "name", answers)
    return new


def _by_name(holders: Sequence[Holder], typed: str) -> dict[str, Gear]:
    """Returns the thing called `typed`, by the id of each holder who has one."""
    name = unquoted(typed.strip())
    found = ((holder.id, holder.inventory.named(name)) for holder in holders)
    return {who: thing for who, thing in found if thing}


def _by_description(table: Table, holders: Sequence[Holder], typed: str) -> dict[str, Gear]:
    """Returns the thing that fits text such as `Potion 2d10 heals`, by its holder's id."""
    try:
        described = _read_as_a_thing(table, holders, typed)
    except Refusal:
        return {}
    found = ((holder.id, holder.inventory.same_sort_as(described)) for holder in holders)
    return {who: thing for who, thing in found if thing}


def _game_of(table: Table, holders: Sequence[Holder]) -> str | None:
    """Returns the first game that a holder plays, or else this table's, if it has one."""
    for holder in holders:
        if holder.game:  # a stash has none
            return holder.game
    return game_here(table)


def _read_as_a_thing(table: Table, holders: Sequence[Holder], typed: str) -> Gear:
    """Reads text such as `Potion 2d10 heals` as a thing, in the words of the holders' game."""
    blank = GAMES[_game_of(table, holders) or "lejendary"].blank
    return read_thing(require_short("A thing", typed, MAX_TYPED), blank)
