"""Finding the characters that a user names, or means when they name nobody."""

import re
from collections.abc import Container, Iterable, Sequence

from bot.actions.base.party import (
    callers_characters,
    of_game,
)
from bot.actions.base.presence import (
    combatants,
    is_fighting,
    is_here,
    is_unmet,
)
from bot.actions.base.table import GONE, Table
from bot.records.characters import ID, Character, Listing
from bot.rules.dice.record import labelled_roller
from bot.rules.refusal import Ask, Refusal
from bot.rules.text.names import (
    fold,
    hint,
    matching,
    near_misses,
    which_one_question,
    without_article,
)
from bot.rules.text.wording import listed, quote


def ids_by_name(characters: Iterable[Listing | Character]) -> dict[str, str]:
    """Returns a question's buttons: each shows a character's name, and answers with its id."""
    return {character.name: character.id for character in characters}


def id_list(characters: Iterable[Character]) -> str:
    """Returns `<id>, <id>`, which names these characters in an option such as `who`."""
    return ", ".join(character.id for character in characters)


def _names_taken_by_copies(table: Table, *, in_play: bool) -> set[str]:
    """Returns the folded names that mean a copy in this fight, and so no character outside it.

    While the copy Goblin 1 fights here, an NPC that is also called Goblin 1 cannot be named. With
    `in_play`, the NPC Goblin cannot be named either, so that an attack on `goblin` lands on a copy.
    """
    copies = [c for c in combatants(table) if c.is_a_copy]
    names = {fold(c.name) for c in copies}
    if in_play:
        names |= {fold(c.copy_of) for c in copies}
    return names


def _can_be_named(
    table: Table, character: Listing | Character, taken_by_copies: Container[str]
) -> bool:
    """Returns whether a name typed here can mean the character.

    `taken_by_copies` has the folded names that mean a copy in this scene.
    """
    if character.is_a_copy:
        return character.fight_channel == table.scene
    if character.folded in taken_by_copies:  # the copy is meant, unless this one is fighting too
        return is_fighting(table, character)
    return True


def known_characters(table: Table, *, in_play: bool = False) -> list[Listing]:
    """Returns the characters that the caller may know about.

    With `in_play`, an NPC is left out if copies of it are fighting here in its place.
    """
    taken_by_copies = _names_taken_by_copies(table, in_play=in_play)
    listings = [c for c in table.store.listings() if _can_be_named(table, c, taken_by_copies)]
    return listings if table.is_gm else [c for c in listings if not is_unmet(table, c)]


def playing_here(table: Table, game: str) -> list[Listing]:
    """Returns that game's characters at this table whom the caller could name as a target."""
    listings = known_characters(table, in_play=True)
    return [c for c in listings if is_here(table, c) and c.game == game]


def find_among(
    table: Table, typed: str, listings: Sequence[Listing], option: str, to_make: Sequence[str] = ()
) -> Character:
    """Finds `typed` in `listings`, preferring an exact name, then a partial match at this table.

    If it must ask, the answer fills in the command's `option`. With `to_make`, a name that fits
    nobody gets an offer to make an NPC by one of those names.
    """
    matches = matching(typed, {c.folded: c for c in listings})
    if not matches:
        matches = [c for c in listings if c.id == typed]
    if len(matches) > 1:
        matches = [c for c in matches if is_here(table, c)] or matches
    if len(matches) > 1:
        raise which_one_question(typed, ids_by_name(matches), option)
    if matches:
        return table.character(matches[0].id)
    raise _nobody_called(table, typed, listings, option, to_make)


def _nobody_called(
    table: Table, typed: str, listings: Sequence[Listing], option: str, to_make: Sequence[str]
) -> Refusal:
    """Returns the refusal for a name that fits none of `listings`.

    It is a question if a near miss could fill in the command's `option`, or if an NPC could be made
    by one of the names in `to_make`.
    """
    if re.fullmatch(ID, typed):
        return Refusal(GONE)
    missing = f"There is nobody called {quote(typed)} here."
    ids = ids_by_name(listings)
    if near := near_misses(typed, ids):
        question = f"{missing} Did you mean {listed(near, 'or')}?"
        return Ask(question, option, {name: ids[name] for name in near}, to_make)
    if to_make:
        npcs = [c for c in listings if c.npc]
        npcs_to_suggest = [c for c in npcs if is_here(table, c)] or npcs
        question = missing + hint(typed, [c.name for c in npcs_to_suggest])
        return Ask(question, option, answers=[], to_make=to_make)
    here = [c.name for c in listings if is_here(table, c)]
    return Refusal(missing + (hint(typed, here) or " Make one with `/character new`."))


def _by_full_name(table: Table, typed: str, *, in_play: bool) -> Character | None:
    """Finds the character named `typed`. A player can find an NPC here even before meeting it."""
    namesakes = table.store.characters.all(folded=fold(typed))
    if not namesakes:
        return None
    taken_by_copies = _names_taken_by_copies(table, in_play=in_play)
    for character in namesakes:
        caller_may_name_it = character.owner or is_here(table, character) or table.is_gm
        if caller_may_name_it and _can_be_named(table, character, taken_by_copies):
            return character
    return None


def find(table: Table, typed: str, option: str = "who", *, in_play: bool = False) -> Character:
    """Returns the one character that `typed` names. If it must ask, the answer fills in `option`.

    Set `in_play` if the character is to act or be acted on, and not only to be shown or edited.
    """
    if means_the_word(table, typed, "me"):
        return acting_character(table, None)
    character = _by_any_name(table, typed, option, prefer_copies=in_play)
    table.named_by_caller.add(character.id)  # the answer is made private if that is an unmet NPC
    if in_play and table.rolls_sheet_dice:  # play needs a number in place of `Health 3d6`
        return roll_and_save_sheet_dice(table, character)
    return character


def _by_any_name(table: Table, typed: str, option: str, *, prefer_copies: bool) -> Character:
    """Finds a character by its full name, or else by part of it.

    With `prefer_copies`, `goblin` means Goblin 1 in the fight here, and not the NPC Goblin.
    """
    if character := _by_full_name(table, typed, in_play=prefer_copies):
        return character
    has_an_article = without_article(typed) != typed  # `the goblin` always means a copy
    candidates = known_characters(table, in_play=prefer_copies or has_an_article)
    return find_among(table, typed, candidates, option)


def roll_and_save_sheet_dice(table: Table, character: Character) -> Character:
    """Rolls and saves any ratings and quantities that the sheet still has as dice."""
    if not character.sheet.unrolled:
        return character
    sheet, _ = character.sheet.rolled(labelled_roller(table.roll, character.id, "sheet"))
    return table.store.characters.put(character.but(sheet=sheet))


def means_the_word(table: Table, typed: str, word: str) -> bool:
    """Returns whether `typed` is a word such as `foes`. A character of that name comes first."""
    return fold(typed) == word and not _by_full_name(table, typed, in_play=True)


def acting_character(
    table: Table, who: str | None, game: str | None = None, *, in_play: bool = True
) -> Character:
    """Returns the character that the caller acts for: the one named `who`, or else their own.

    `game` picks among several of their own. With `in_play`, `goblin` means a copy in the fight
    here, if there is one, and not the NPC that it was made from.
    """
    if who is not None:
        character = find(table, who, in_play=in_play)
        table.require_control(character)
        return character
    fitting = callers_characters(table, game)
    if len(fitting) == 1:
        return table.character(fitting[0].id)
    if fitting:
        names = listed([c.name for c in fitting], "or")
        raise Ask(
            f"Which of yours: {names}? `/character play` sets one.", "who", ids_by_name(fitting)
        )
    here = [c for c in of_game(known_characters(table, in_play=in_play), game) if is_here(table, c)]
    if here and table.is_gm:
        npcs_first = sorted(here, key=lambda c: bool(c.owner))
        raise Ask("For whom?", "who", ids_by_name(npcs_first))
    raise Refusal("You have no character for this table yet. Make one with `/character new`.")
