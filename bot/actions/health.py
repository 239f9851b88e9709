"""`/hp`, and the one place where harm is done."""

from bot.actions.pools import pools_card, read_change, whose_pools
from bot.actions.table import Table
from bot.cards.card import Card
from bot.cards.health import condition
from bot.records.characters import Character
from bot.rules.pool import Pool
from bot.rules.refusal import Refusal


def set_health(table: Table, character: Character, health: Pool) -> Character:
    if character.sheet.health and health.current < character.sheet.health.current:
        table.harmed.add(character.id)
    return table.store.characters.put(character.with_health(health))


def harm(table: Table, character: Character, amount: int) -> Character:
    """A character with no health on its sheet is told the damage, and nothing is tracked."""
    health = character.sheet.health
    return set_health(table, character, health.plus(-amount)) if health and amount else character


def heal(table: Table, character: Character, amount: int) -> Character:
    health = character.sheet.health
    return set_health(table, character, health.plus(amount)) if health else character


def hp(table: Table, change: str, who: str | None) -> Card:
    characters, left_out = whose_pools(table, who)
    pools = [
        (character, character.sheet.health) for character in characters if character.sheet.health
    ]
    what = characters[0].sheet.words.health
    if not pools:
        raise Refusal(
            f"{characters[0].name} has no {what} to track. "
            f"Add it with `/character edit stats:{what.lower()} 30`."
        )
    left_out += [character.name for character in characters if not character.sheet.health]
    step = read_change(table, change)
    changed = [
        (set_health(table, c, step.apply(pool)), pool, step.apply(pool)) for c, pool in pools
    ]
    return pools_card(table, what, step, changed, left_out)


def numbers(character: Character) -> str:
    """For the GM's side of the log."""
    state = condition(character, numbers=True)
    return state and f"{character.name} at {state}"
