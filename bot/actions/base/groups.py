"""Finding the characters that a list of names, or a word such as `party`, means."""

import re
from collections.abc import Container, Sequence, Sized

from bot.actions.base.calls import those_who_failed
from bot.actions.base.finding import (
    acting_character,
    find,
    id_list,
    known_characters,
    means_the_word,
)
from bot.actions.base.party import (
    in_this_scene,
    party,
    party_listings,
)
from bot.actions.base.presence import (
    combatants,
    leave_out_away_and_dead,
)
from bot.actions.base.table import Table
from bot.records.characters import FAILED, FOES, ID, MAX_NAMED, PARTY, Character
from bot.rules.refusal import Ask, Refusal
from bot.rules.text.lists import SEPARATOR, parts_of, whole_list_in_any_question
from bot.rules.text.names import (
    fold,
    singular_and_plural,
    without_article,
)


def group_of_copies(table: Table, typed: str) -> list[Character]:
    """Returns Goblin's copies in this fight for `goblin` or `goblins`, or [] if there are none.

    The original Goblin is returned with its copies if it is fighting too.
    """
    npcs = [c for c in combatants(table) if c.npc]
    if not npcs:
        return []
    for name in singular_and_plural(typed):
        has_copies_here = any(fold(c.copy_of) == name for c in npcs)
        if has_copies_here:  # `kind` is the name that an NPC shares with its copies
            return [c for c in npcs if fold(c.original_name) == name]
        if table.store.characters.all(folded=name):  # it is someone's name, so try no other form
            break
    return []


class _StartsOfNames(Container[str]):
    """The server's names and their beginnings, so that a list is not split inside one."""

    def __init__(self, table: Table) -> None:
        self._names = [listing.folded for listing in table.store.listings()]

    def __contains__(self, start: object) -> bool:
        """Returns whether any character's name begins with `start`, with or without its article."""
        starts = (str(start), without_article(str(start)))
        return any(name.startswith(starts) for name in self._names)


def split_names(table: Table, typed: str) -> list[str]:
    """Splits `Ann, Bob and Cy` into its names, but not inside a name such as Salt and Pepper."""
    return parts_of(typed, _StartsOfNames(table)) if SEPARATOR.search(typed) else [typed]


def find_several(
    table: Table,
    typed: str,
    option: str = "who",
    game: str | None = None,
    *,
    whole_groups: bool = False,
    party_anywhere: bool = False,
) -> list[Character]:
    """Returns those named by `party`, `foes`, `failed`, a group of copies, or a list of names.

    `whole_groups`: `goblin` means the NPC Goblin and its copies, unless they are on both sides.
    `party_anywhere`: `party` means every member, in whatever scene, and no companions.
    """
    parts = split_names(table, typed)
    found: dict[str, Character] = {}
    for part in dict.fromkeys(parts):
        name = _without_a_loose_article(table, part)
        # If `gob` in `Aria, gob` raises a question, each answer must still name Aria.
        with whole_list_in_any_question(parts, part):
            if fold(name) == PARTY:
                meant = _party(table, game, anywhere=party_anywhere)
            else:
                meant = _meant_by(table, name, option, whole_groups=whole_groups)
        found |= {character.id: character for character in meant}
        require_few(found)
    # If `party` left Aria out, `party, Aria` still includes her, so she is not listed as left out.
    table.left_out = [character for character in table.left_out if character.id not in found]
    return list(found.values())


def require_few(named: Sized) -> None:
    """Refuses too many characters, since one slow command would hold up every server's writes."""
    if len(named) > MAX_NAMED:
        raise Refusal(f"A command takes at most {MAX_NAMED} characters. Name fewer of them.")


def _party(table: Table, game: str | None, *, anywhere: bool) -> list[Character]:
    """Returns those meant by `party`. `game` narrows one that has characters of both games."""
    require_few(party_listings(table, game))  # refuses a huge party before its sheets are loaded
    members = party(table, game)
    return members if anywhere else in_this_scene(table, members)


def _meant_by(table: Table, typed: str, option: str, *, whole_groups: bool) -> list[Character]:
    """Returns those meant by one name other than `party`, such as `goblins` in `Aria, goblins`."""
    if failed := _who_failed_the_call(table, typed, option):
        # Remembered because harm to `failed` is greater for any who were impaled.
        table.named_as_failed.update(character.id for character in failed)
        return failed
    if means_the_word(table, typed, FOES):
        foe_ids = _foe_ids(table)
        if not foe_ids:
            raise Refusal("There are no foes in a fight here. Give names, with commas between.")
        return table.store.characters.with_ids(foe_ids)

    group = group_of_copies(table, typed)
    if len(group) > 1:
        _ask_if_only_some_are_meant(table, typed, group, option, whole_groups=whole_groups)
    return group or [find(table, typed, option, in_play=True)]


def _ask_if_only_some_are_meant(
    table: Table, typed: str, group: Sequence[Character], option: str, *, whole_groups: bool
) -> None:
    """Asks if the group is on both sides of the fight, or if `typed` is one member's name."""
    kind, foe_ids = group[0].original_name, _foe_ids(table)
    foes = [member for member in group if member.id in foe_ids]
    allies = [member for member in group if member.id not in foe_ids]
    just_one = {f"Only {c.name}": c.id for c in group if c.folded == fold(typed)}
    if foes and allies:
        answers = {"The foes": id_list(foes), "The allies": id_list(allies)} | just_one
        raise Ask(f"{kind} is on both sides. Which?", option, answers)
    if just_one and not whole_groups:
        answers = just_one | {f"All {len(group)}": id_list(group)}
        raise Ask(f"{kind} is here with copies. Which do you mean?", option, answers)


def _foe_ids(table: Table) -> list[str]:
    return table.fight.foe_ids if table.fight else []


def _without_a_loose_article(table: Table, typed: str) -> str:
    """Turns `the party` into `party`, but leaves the start of a name such as The Baron."""
    bare = without_article(typed)
    if bare == typed:
        return typed
    starts_a_name = any(c.folded.startswith(fold(typed)) for c in known_characters(table))
    return typed if starts_a_name else bare


def _who_failed_the_call(table: Table, typed: str, option: str) -> list[Character]:
    """Returns the characters that `failed` or `<id> failed` means, or [] for any other text.

    `failed` means everyone who failed the last `/call`. `<id> failed` means only the character with
    that id. It comes from the **Go on** button, with which the user confirms who failed.
    """
    if means_the_word(table, typed, FAILED):
        return those_who_failed(table, option)
    if id_and_failed := re.fullmatch(f"({ID}) {FAILED}", typed):
        return [find(table, id_and_failed[1], option, in_play=True)]
    return []


def named_or_own(table: Table, who: str | None, game: str | None = None) -> list[Character]:
    """Returns the named characters who are present, or else the caller's own."""
    if who:
        return leave_out_away_and_dead(table, find_several(table, who, game=game))
    return [acting_character(table, None, game)]
