"""Deciding who acts when a command in a fight names nobody, or several characters."""

from collections.abc import Sequence

from bot.actions.base.battles import callers_combatants_up
from bot.actions.base.finding import acting_character, ids_by_name
from bot.actions.base.groups import find_several
from bot.actions.base.party import callers_characters
from bot.actions.base.table import Table
from bot.records.characters import Character
from bot.rules.battle.fight import Combatant, Fight
from bot.rules.refusal import Ask, Refusal


def who_acts(table: Table, who: str | None, game: str | None) -> list[Character]:
    """Returns those named in `who`. With no name, it is the one that the caller most likely means.

    That is a character of theirs whose turn it is, or else the one that they usually play.
    """
    fight = table.fight
    if who:
        named = find_several(table, who, game=game, whole_groups=True)
        for character in named:
            table.require_control(character)
        # A group leaves out any who cannot act, but one who is named alone acts regardless.
        return _able_to_act(fight, named) if len(named) > 1 else named

    waiting = callers_combatants_up(table, fight) if fight else []
    # A player whose usual character has yet to join the fight means that one, whoever is up.
    if fight and waiting and not plays_a_latecomer(table, fight):
        return [_pick_actor(table, waiting)]
    return [acting_character(table, None, game)]


def _able_to_act(fight: Fight | None, named: list[Character]) -> list[Character]:
    """Returns those in `named` who can act, preferring those whose turn is not over."""
    casting = {c.id for c in fight.combatants if c.casting} if fight else set()
    free = [character for character in named if character.can_act and character.id not in casting]
    if not free:
        raise Refusal("None of them can act: they are down, away or busy.")
    done = fight.done if fight else set()
    yet_to_act = [character for character in free if character.id not in done]
    return yet_to_act or free


def plays_a_latecomer(table: Table, fight: Fight) -> bool:
    """Returns whether the caller is a player whose active character has not joined the fight."""
    if table.is_gm:
        return False
    for character in callers_characters(table, fight.game):
        if character.seat == table.caller.seat:  # so it is their active one
            return character.game == fight.game and fight.get(character.id) is None
    return False


def _pick_actor(table: Table, waiting: Sequence[Combatant]) -> Character:
    """Picks who acts, from the caller's combatants whose turn it is.

    If they share an initiative roll, as three goblins do, it is the first. Otherwise it is the
    character that the player usually plays. Failing that, it asks.
    """
    characters = [table.character(combatant.id) for combatant in waiting]
    if len({combatant.side for combatant in waiting}) == 1:
        return characters[0]
    active = set() if table.is_gm else {listing.id for listing in callers_characters(table)}
    chosen = [character for character in characters if character.id in active]
    if len(chosen) != 1:
        raise Ask("Who acts?", "who", ids_by_name(characters))
    return chosen[0]
