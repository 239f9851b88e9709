"""Landing the dice of a Power or a thing that is marked `harms` or `heals`."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from bot.rules.battle.battle import Battle, BattleDraft, Step
from bot.rules.battle.events import (
    Healed,
    Obstacle,
    Result,
    Unreached,
    Used,
    WaitingHit,
    Worn,
)
from bot.rules.damage import Damage, read_damage
from bot.rules.dice.notation import Roll
from bot.rules.dice.record import labelled_roller
from bot.rules.outcomes import Does, Hit
from bot.rules.sheets.entries import Gear


class MarkedDice(NamedTuple):
    who: str  # the caster or user
    name: str
    does: Does
    total: int
    # By how much a casting's check succeeded, before any cover. None if no cover can stop it.
    margin: int | None = None


def hit_of(does: Does, total: int) -> Hit:
    """Returns a hit for a fixed `total` of damage. Dice that pierce ignore armor."""
    pierces = does == "harms pierces"
    return Hit(damage=Damage(terms=(), bonus=total), ignores_armor=pierces)


def apply(
    battle: Battle, dice: MarkedDice, targets: Sequence[str], at_once: Collection[str], roll: Roll
) -> Step:
    """Uses dice that were rolled earlier, such as a Power's, on the targets.

    Harm lands now on the targets in `at_once`, and waits for an Apply on the others.
    """
    draft = BattleDraft(battle, roll)
    land(draft, dice, targets, at_once)
    return draft.result()


def use(
    battle: Battle,
    who: str,
    thing: Gear,
    targets: Sequence[str],
    at_once: Collection[str],
    roll: Roll,
    *,
    as_foe: bool,
) -> Step:
    """Has the character `who` take its turn to use one `thing`, such as a potion, on the targets.

    Harm lands now on the targets in `at_once`, and waits for an Apply on the others. With `as_foe`,
    a character who is new to the fight joins as a foe.
    """
    draft = BattleDraft(battle, roll)
    draft.take_turn(who, foe=as_foe)
    position = len(draft.events)  # the use is told before the events that it causes
    draft.spend(who, thing, 1)
    dice, results = None, []
    if thing.dice and thing.does:
        dice = read_damage(thing.dice).roll(labelled_roller(roll, who, "thing"))
        results = land(draft, MarkedDice(who, thing.name, thing.does, dice.total), targets, at_once)
    draft.events.insert(position, Used(who, thing, dice, results, left=thing.count - 1))
    return draft.result()


def wear(battle: Battle, who: str, piece: Gear, roll: Roll, *, as_foe: bool) -> Step:
    """Puts a spare piece of armor on, or takes a worn one off, as its wearer's action."""
    draft = BattleDraft(battle, roll)
    draft.take_turn(who, foe=as_foe)
    puts_on = piece.spare  # spare armor is carried, and not worn
    draft.set_sheet(who, draft.sheets[who].with_item(piece.but(spare=not puts_on)))
    draft.events.append(Worn(who, piece.name, on=puts_on, armor=draft.sheets[who].armor))
    return draft.result()


def land(
    draft: BattleDraft,
    dice: MarkedDice,
    targets: Iterable[str],
    at_once: Collection[str],
    fallen_since: Collection[str] = (),
) -> list[Result]:
    """Harms or heals each target by the dice's whole total, and returns a result for each.

    Harm lands now on the targets in `at_once`, and waits for an Apply on the others. Those in
    `fallen_since` went down during the casting, and are spared.
    """
    results: list[Result] = []
    for target in targets:
        position = len(draft.events)  # a result is told before the events that it causes
        sheet = draft.sheets[target]
        if sheet.dead or target in fallen_since:
            results.append(Unreached(target, Obstacle.DEAD if sheet.dead else Obstacle.DOWN))
        elif dice.does == "heals":
            amount = max(dice.total, 0)
            results.append(Healed(target, amount, draft.add_health(target, amount), dice.name))
        elif dice.margin is not None and dice.margin + sheet.cover < 0:
            # A casting that succeeded by 10 (its `margin`) misses a target whose cover is -20.
            results.append(Unreached(target, Obstacle.COVER))
        else:
            hit = WaitingHit(hit=hit_of(dice.does, dice.total), attacker=dice.who, cause=dice.name)
            results.append(draft.land(target, hit, needs_apply=target not in at_once))
        draft.events.insert(position, results[-1])
    return results
