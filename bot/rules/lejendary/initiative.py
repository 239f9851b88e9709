"""Time in a fight, and who goes first."""

from collections.abc import Mapping, Sequence
from itertools import groupby

from bot.rules.battle.initiative import Place
from bot.rules.dice.notation import Roll
from bot.rules.dice.record import labelled_roller

SECONDS_PER_COUNT = 3
COUNTS_PER_BLOCK = 4
INITIATIVE_DIE = 10
_ROLL_OFFS = 10  # dice that tie this often in a row are left as they stand


def _rank(place: Place) -> tuple[float, float]:
    """Ranks a place by its total, and then by Speed."""
    return place.total, place.speed


def _roll_die(roll: Roll, side: str) -> int:
    roll_for_the_side = labelled_roller(roll, side)
    return roll_for_the_side(INITIATIVE_DIE)


def time_of(count: int) -> str:
    block, within_block = divmod(count - 1, COUNTS_PER_BLOCK)
    return f"Block {block + 1}, Count {within_block + 1}"


def roll_initiative(speeds: Mapping[str, float], roll: Roll) -> tuple[Place, ...]:
    """Rolls for each side in `speeds`, and returns them from first to last."""
    places = [Place(side, _roll_die(roll, side), speed) for side, speed in speeds.items()]
    places.sort(key=_rank, reverse=True)
    order: list[Place] = []
    for _, tied in groupby(places, _rank):
        order += _roll_off(list(tied), roll)
    return tuple(order)


def roll_in(order: Sequence[Place], side: str, speed: float, roll: Roll) -> tuple[Place, ...]:
    """Rolls initiative for a latecomer and inserts them. The others keep their order."""
    late = Place(side, _roll_die(roll, side), speed)
    ahead = [place for place in order if _rank(place) > _rank(late)]
    tied = [place for place in order if _rank(place) == _rank(late)]
    if tied:  # one roll-off, against the first of them, puts the latecomer before or after them all
        winner, _ = _roll_off([tied[0], late], roll)
        if winner is not late:
            ahead += tied
    behind = order[len(ahead) :]
    return (*ahead, late, *behind)


def _roll_off(tied: list[Place], roll: Roll, tries: int = _ROLL_OFFS) -> list[Place]:
    """Orders tied sides by a die each, highest first. Ties roll again, up to `tries` times."""
    if len(tied) == 1 or not tries:
        return tied
    faces = [_roll_die(roll, place.side) for place in tied]
    order = []
    for face in sorted(set(faces), reverse=True):
        still_tied = [place for place, rolled in zip(tied, faces, strict=True) if rolled == face]
        order += _roll_off(still_tied, roll, tries - 1)
    return order
