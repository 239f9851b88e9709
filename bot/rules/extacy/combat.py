"""Attacks, evasion and soak."""

from bot.rules.dice.notation import Roll
from bot.rules.extacy.checks import roll_check
from bot.rules.outcomes import Blow, Check, Evasion, Hit, Modifier, Score, Special, Wound
from bot.rules.switches import Switches

IMPALED_DAMAGE = 2
LOST_WEAPON_DIE = 3
MAX_SOAK = 100
EVADE = "Evade"


BANDS = {
    range(1, 2): Blow.CRITICAL,
    range(2, 3): Blow.DOUBLE,
    range(3, 6): Blow.AUTOMATIC,
    range(95, 100): Blow.FUMBLE,
    range(100, 101): Blow.SELF_HIT,
}


def judge_attack(natural: int, hit_percent: int, modifier: int) -> Blow:
    """Judges a d100 attack roll. A face in `BANDS`, such as 1 or 100, ignores the chance to hit."""
    for faces, blow in BANDS.items():
        if natural in faces:
            return blow
    return Blow.HIT if natural <= hit_percent + modifier else Blow.MISS


def roll_evasion(score: Score, modifier: Modifier, roll: Roll, switches: Switches) -> Check:
    """Rolls an evade. A natural 100 always fails, and impales the one who tried."""
    check = roll_check(score, modifier, roll, switches)
    if check.natural < 100:
        return check
    return check._replace(success=False, special=Special.IMPALED, decided_by_switch=False)


def evasion_of(check: Check) -> Evasion:
    return Evasion(check, IMPALED_DAMAGE if check.special is Special.IMPALED else 0)


def through_soak(hit: Hit, rolled: int, extra: int, soak_percent: int) -> Wound:
    """Works out the damage after soak. `extra` is added after any doubling of `rolled`."""
    wound = Wound(max(rolled, 0), soak_percent, multiplier=2 if hit.doubled else 1, extra=extra)
    if hit.ignores_armor:
        return wound
    return wound._replace(most_stopped=(wound.dealt * soak_percent + 50) // 100)  # halves round up
