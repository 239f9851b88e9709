"""`/odds`, `/chances` and `/luck`."""

from collections.abc import Callable
from functools import cache, partial

from bot.actions.base.action import LONG_READING, READING, InWorker, action
from bot.actions.base.finding import ids_by_name
from bot.actions.base.presence import require_game
from bot.actions.base.table import Table
from bot.actions.checks import checks
from bot.actions.dice import macros
from bot.actions.fight.actors import who_acts
from bot.actions.fight.attacks import targets_named
from bot.actions.odds import calculations
from bot.cards.card import Card
from bot.cards.luck import luck_card
from bot.records.characters import Character
from bot.rules.analysis.luck import Natural, luck_of
from bot.rules.battle.attacks import why_unusable
from bot.rules.battle.fight import Casting
from bot.rules.lejendary.avatar import Avatar
from bot.rules.lejendary.powers import Power
from bot.rules.outcomes import Modifier, read_modifier
from bot.rules.refusal import Ask, Refusal
from bot.rules.sheets.entries import Gear
from bot.rules.sheets.sheet import Sheet
from bot.rules.text.names import fold, matching
from bot.store import journal
from bot.worker import MEGABYTES, Job

SECONDS = 2
ODDS_PER_MINUTE = 20  # for each user


def in_a_worker(calculation: Callable[[], Card], seconds: float = SECONDS) -> InWorker:
    too_much = (
        f"Those odds would take over {seconds} seconds or {MEGABYTES} MB to work out, which is "
        "the limit. Try fewer or smaller dice."
    )
    return InWorker(Job(calculation, seconds, too_much))


@action("odds.odds", READING)
def odds(table: Table, dice: str) -> InWorker:
    return in_a_worker(partial(calculations.dice, macros.expand(table, dice)))


@action("odds.chances", READING)
def chances(
    table: Table,
    target: str | None,
    score: str | None,
    weapon: str | None,
    mod: str | None,
    who: str | None,
    game: str | None = None,
) -> InWorker:
    """Shows the chances of `who` on a check of `score`, or else of an attack on `target`.

    `mod` is a typed modifier.
    """
    if score is None:
        return _chances_of_attack(table, target, weapon, mod, who)
    if target or weapon:
        raise Refusal("Give `score` for a check, or `target` and `with` for an attack, not both.")
    character, sheet = checks.character_to_check(table, score, who, game)
    checked_score = sheet.score(score)
    name = character.name if character else table.caller.name  # `score:55` needs no character
    modifier = sheet.read_modifier(mod, checked_score)
    return in_a_worker(
        partial(calculations.check, name, sheet, checked_score, modifier, table.switches)
    )


def _chances_of_attack(
    table: Table, target_name: str | None, weapon: str | None, mod: str | None, who: str | None
) -> InWorker:
    """Shows the chances of an attack by `who`, or of a casting if `weapon` names a Power."""
    targets = targets_named(table, target_name)
    if len(targets) > 1:
        raise Ask("Against which of them?", "target", ids_by_name(targets))
    target = targets[0] if targets else None
    targets_game = target.game if target else None
    attacker = who_acts(table, who, targets_game)[0]  # the first stands for a group
    sheet = attacker.sheet
    require_game(sheet.game, targets)

    # For a player, an NPC's sheet is left out, since the chances would give its numbers away.
    target_sheet = target.sheet if target and (table.is_gm or not target.npc) else None
    modifier = read_modifier(mod)
    casting = _casting_named(sheet, weapon or "", modifier)
    deed = "casting" if casting else "attack"
    title = f"{attacker.name} against {target.name}" if target else f"{attacker.name}'s {deed}"

    if casting:
        return in_a_worker(partial(calculations.casting, title, sheet, casting, target_sheet))
    arms = _usable_arms(table, attacker, weapon)
    return in_a_worker(
        partial(calculations.attack, title, sheet, arms, modifier, target_sheet, table.switches)
    )


def _usable_arms(table: Table, attacker: Character, weapon: str | None) -> list[Gear]:
    """Returns a weapon for each attack that can be made. `weapon` is None for the usual ones."""
    sheet = attacker.sheet
    combatant = table.fight.get(attacker.id) if table.fight else None
    arms = [
        w
        for w in sheet.weapon_per_attack(weapon)
        if not why_unusable(attacker.id, sheet, combatant, w)
    ]
    if not arms:
        raise Refusal("That weapon is lost, or has nothing left to shoot. Name another in `with`.")
    return arms


def _casting_named(sheet: Sheet, typed: str, modifier: Modifier) -> Casting | None:
    """Returns a casting if `typed` matches one Power, and matches no weapon equally well."""
    if not isinstance(sheet, Avatar):
        return None
    powers_and_weapons = {fold(entry.name): entry for entry in (*sheet.powers, *sheet.weapons)}
    match matching(typed, powers_and_weapons):
        case [Power() as power] if power.ability in sheet.abilities:
            return sheet.casting(power, sheet.score(power.ability), modifier, targets=(), tick=0)
        case [Power() as power]:
            raise Refusal(f"{power.name} is cast with {power.ability}, which is not on the sheet.")
    return None


@action("odds.luck", LONG_READING)
def luck(table: Table, user: int | None, name: str | None) -> Card:
    """Shows the luck of one member, whose id is `user`, or of the whole table if that is None.

    `name` is the member's. A roll counts for its character's owner, even if someone else rolled it.
    """
    name_and_owner = cache(table.store.name_and_owner)
    naturals = [  # each die as it fell, before any modifier
        Natural(sides, face)
        for roller, character_id, sides, face in journal.rolled_faces(
            table.store, table.caller.room
        )
        if user is None or user == (name_and_owner(character_id).owner or roller)
    ]
    title = f"{name}'s luck at this table" if name else "This table's luck"
    return luck_card(title, luck_of(naturals) if naturals else None)
