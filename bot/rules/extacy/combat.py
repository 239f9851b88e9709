"""Attacks, evasion and soak."""

from dataclasses import replace
from enum import Enum

from bot.rules.damage import Damage
from bot.rules.dice.notation import Roll
from bot.rules.extacy.checks import percent, roll_check
from bot.rules.outcomes import Attack, Check, Evasion, Hit, Modifier, Score, Wound
from bot.rules.switches import Switches

IMPALED_DAMAGE = 2
LOST_WEAPON_DIE = 3
MAX_SOAK = 100


class Blow(Enum):
    CRITICAL = "Critical hit: double damage, no soak"
    DOUBLE = "Hit: double damage"
    AUTOMATIC = "Automatic hit"
    HIT = "Hit"
    MISS = "Miss"
    FUMBLE = "Miss, and a fumble"
    SELF_HIT = "Self-hit: no evade, no soak"


BANDS = {
    range(1, 2): Blow.CRITICAL,
    range(2, 3): Blow.DOUBLE,
    range(3, 6): Blow.AUTOMATIC,
    range(95, 100): Blow.FUMBLE,
    range(100, 101): Blow.SELF_HIT,
}


def judge_attack(natural: int, hit_percent: int, modifier: int) -> Blow:
    for band, blow in BANDS.items():
        if natural in band:
            return blow
    return Blow.HIT if natural <= hit_percent + modifier else Blow.MISS


def roll_attack(
    weapon: str, damage: Damage, score: Score, modifier: Modifier, roll: Roll
) -> Attack:
    natural = roll(100)
    blow = judge_attack(natural, score.value, modifier.amount)
    hits = blow not in (Blow.MISS, Blow.FUMBLE, Blow.SELF_HIT)
    check = Check(score, modifier, natural, hits)
    if blow is Blow.SELF_HIT:
        return Attack(weapon, check, blow.value, self_hit=Hit(damage=damage, ignores_armor=True))
    if not hits:
        return Attack(weapon, check, blow.value, fumbled=blow is Blow.FUMBLE)
    hit = Hit(
        damage=damage,
        doubled=blow in (Blow.CRITICAL, Blow.DOUBLE),
        ignores_armor=blow is Blow.CRITICAL,
        evadable=True,
        automatic=blow is not Blow.HIT,
    )
    return Attack(weapon, check, blow.value, hit, critical=blow is Blow.CRITICAL)


def roll_rounds_lost(roll: Roll) -> int:
    return roll(LOST_WEAPON_DIE)


def roll_evasion(evade_percent: int, modifier: Modifier, roll: Roll, switches: Switches) -> Check:
    check = roll_check(percent("Evade", evade_percent), modifier, roll, switches)
    if check.natural < 100:
        return check
    remark = f"100 always fails, and adds {IMPALED_DAMAGE} damage"
    return replace(check, success=False, remark=remark, switched=False)


def evade_hit(evade_percent: int, roll: Roll, switches: Switches) -> Evasion:
    check = roll_evasion(evade_percent, Modifier(), roll, switches)
    return Evasion(check, IMPALED_DAMAGE if check.natural == 100 else 0)


def through_soak(hit: Hit, rolled: int, extra: int, soak_percent: int) -> Wound:
    damage, steps = max(rolled, 0), []
    if hit.doubled:
        steps.append(f"Doubled: {damage} × 2 = {damage * 2}")
        damage *= 2
    if extra:
        steps.append(f"Evade of 100: {damage} + {extra} = {damage + extra}")
        damage += extra
    soaked = 0 if hit.ignores_armor else (damage * soak_percent + 50) // 100  # halves round up
    return Wound(tuple(steps), damage, soaked)
