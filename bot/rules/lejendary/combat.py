"""Attacks and harm."""

from bot.rules.damage import Rolled, Term
from bot.rules.dice.notation import Roll
from bot.rules.dice.record import labelled_roller
from bot.rules.outcomes import Blow, Hit

HARM_DIE = 20
HALF_DICE = (10, 5, 3, 2)


def judge_attack(natural: int, score: int, modifier: int) -> Blow:
    """Returns what an attack comes to, given the d100's face (`natural`).

    A hit on a tenth of the unmodified score or less ignores armor: 6 or less, for a score of 60.
    """
    if natural == 1:
        return Blow.PERFECT
    if natural == 100 or natural > score + modifier:
        return Blow.MISS
    return Blow.IGNORES_ARMOR if natural * 10 <= score else Blow.HIT


def roll_harm(hit: Hit, roll: Roll) -> Rolled:
    """Rolls a hit's harm, or gives the most possible for a perfect hit.

    By the half-die rule, each d20 that shows 20 adds a d10. A 10 on that adds a d5, and so on.
    """
    if hit.perfect:
        return hit.damage.at_most()
    rolled = hit.damage.roll(roll)
    twenties = sum(faces.count(HARM_DIE) for term, faces in rolled.faces if term.top == HARM_DIE)
    if not (hit.half_dice and twenties):
        return rolled
    extra = []
    for _ in range(twenties):
        extra += _half_dice(labelled_roller(roll, "half-die"))
    return Rolled((*rolled.faces, *extra), rolled.bonus, note="half-die")


def _half_dice(roll: Roll) -> list[tuple[Term, tuple[int]]]:
    """Rolls ever smaller dice until one misses its top face. Returns them as `Rolled.faces`."""
    dice = []
    for sides in HALF_DICE:
        face = roll(sides)
        dice.append((Term(1, sides), (face,)))
        if face < sides:
            break
    return dice
