"""Who is in this scene, and who can take part in an action."""

from collections.abc import Iterable, Sequence

from bot.actions.base.table import Table
from bot.cards.text import escaped
from bot.records.characters import Character, Listing
from bot.rules.games import GAMES
from bot.rules.refusal import Doubt, Refusal
from bot.rules.text.wording import listed


def is_fighting(table: Table, character: Listing | Character) -> bool:
    return bool(table.fight and table.fight.get(character.id))


def fights_elsewhere(table: Table, character: Listing | Character) -> bool:
    return not is_fighting(table, character) and bool(table.store.fights.containing(character.id))


def is_here(table: Table, character: Listing | Character) -> bool:
    return character.seat in (table.caller.seat, table.caller.room) or is_fighting(table, character)


def is_unmet(table: Table, character: Listing | Character) -> bool:
    """Returns whether the character is an NPC that the players here have not met."""
    if character.owner or character.companion:
        return False
    appeared_here = character.appeared and is_here(table, character)
    return not (appeared_here or is_fighting(table, character))


def combatants(table: Table) -> list[Character]:
    if not table.fight:
        return []
    return table.store.characters.with_ids(c.id for c in table.fight.combatants)


def leave_out_away_and_dead(table: Table, characters: Sequence[Character]) -> list[Character]:
    """Returns those who take part. The action's card names the others."""
    here, absent = present_and_absent(characters)
    table.left_out += absent
    return here


def left_out_line(characters: Sequence[Character]) -> str:
    """Returns a line such as `Left out: Aria and Bran`, or "" if there is nobody to name."""
    names = list(dict.fromkeys(character.name for character in characters))
    return escaped(f"Left out: {listed(names)}") if names else ""


def present_and_absent(characters: Sequence[Character]) -> tuple[list[Character], list[Character]]:
    """Splits characters into those who take part, and the away or dead. A lone one takes part."""
    if len(characters) <= 1:
        return list(characters), []
    here = [character for character in characters if not (character.away or character.sheet.dead)]
    if not here:
        require_living(characters)  # if any is dead, that is the refusal to give
        raise Refusal("They are all marked away. Bring one back with `/character away`.")
    return here, [character for character in characters if character not in here]


def require_living(characters: Iterable[Character]) -> None:
    for character in characters:
        if character.sheet.dead:
            raise Refusal(
                f"{character.name} is dead. Only a GM can take that back, with `/character dead`."
            )


def ask_if_down(table: Table, actor: Character, button_label: str) -> None:
    if actor.sheet.down:
        table.confirm(Doubt.ACTOR_IS_DOWN, f"{actor.name} is down.", button_label)


def ask_if_all_down(table: Table, targets: Sequence[Character], button_label: str) -> None:
    """Asks whether to go on if every target is down or dead."""
    if targets and all(target.sheet.down for target in targets):
        names = listed([target.name for target in targets], most=4)
        state = "dead" if all(target.sheet.dead for target in targets) else "down"
        are = "is" if len(targets) == 1 else "are"
        table.confirm(Doubt.TARGETS_ARE_DOWN, f"{names} {are} already {state}.", button_label)


def require_game(game: str, characters: Sequence[Character]) -> None:
    for other in characters:
        if other.game != game:
            raise Refusal(
                f"This is {GAMES[game].title}, and {other.name} is from {other.sheet.words.game}. "
                "Choose someone from the same game."
            )
