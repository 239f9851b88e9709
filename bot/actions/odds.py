"""`/odds`, `/chances` and `/luck`."""

from collections.abc import Callable
from functools import partial

from bot.actions import attacks, calculations, checks, macros
from bot.actions.actors import who_acts
from bot.actions.table import Later, Table
from bot.cards.card import Card
from bot.cards.luck import luck_card
from bot.records.characters import NOBODY
from bot.rules.luck import luck_of
from bot.rules.outcomes import read_modifier
from bot.rules.refusal import Refusal
from bot.worker import MEGABYTES, Job

SECONDS = 2
ODDS_PER_MINUTE = 20  # for each user


def _worked_out(calculation: Callable[[], Card]) -> Later:
    too_much = (
        f"Those odds would take over {SECONDS} seconds or {MEGABYTES} MB to work out, which is "
        "the limit. Try fewer or smaller dice."
    )
    return Later(Job(calculation, SECONDS, too_much))


def odds(table: Table, dice: str) -> Later:
    return _worked_out(partial(calculations.dice, macros.expand(table, dice)))


def chances(
    table: Table,
    target: str | None,
    score: str | None,
    weapon: str | None,
    mod: str | None,
    who: str | None,
    game: str | None = None,
) -> Later:
    if score is None:
        return _of_attack(table, target, weapon, mod, who)
    if target or weapon:
        raise Refusal("Give `score` for a check, or `target` and `with` for an attack, not both.")
    character, sheet = checks.checker(table, score, who, game)
    against = sheet.score(score)
    name = character.name if character else table.caller.name
    modifier = sheet.modifier(mod, against)
    return _worked_out(partial(calculations.check, name, sheet, against, modifier, table.switches))


def _of_attack(
    table: Table, typed: str | None, weapon: str | None, mod: str | None, who: str | None
) -> Later:
    target = attacks.target_named(table, typed or NOBODY)
    attacker = who_acts(table, who, target.sheet.game if target else None)[0]
    attacks.require_same_game(attacker, target)
    title = f"{attacker.name} against {target.name}" if target else f"{attacker.name}'s attack"
    defender = target.sheet if target and (table.is_gm or not target.npc) else None
    arms = attacker.sheet.weapon(weapon)
    return _worked_out(
        partial(
            calculations.attack,
            title,
            attacker.sheet,
            arms,
            read_modifier(mod),
            defender,
            table.switches,
        )
    )


def luck(table: Table, user: int | None, name: str | None) -> Card:
    naturals = table.store.naturals(table.caller.seat, user)
    title = f"{name}'s luck at this table" if name else "This table's luck"
    return luck_card(title, luck_of(naturals) if naturals else None)
