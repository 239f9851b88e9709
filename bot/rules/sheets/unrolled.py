"""Ratings and quantities that are written as dice, as in a bestiary's `H 21-30` or `2d6 gp`."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

from bot.rules.damage import MAX_DAMAGE_DICE
from bot.rules.dice.grammar import parse_amount
from bot.rules.dice.notation import Dice, Label, Roll, RollSpec, with_even_odds
from bot.rules.dice.roller import RollResult, roll_all
from bot.rules.refusal import Refusal, require_short, require_within
from bot.rules.sheets.entries import Entry, Gear, Heading, Key, Rating
from bot.rules.sheets.pool import MAX_POOL
from bot.rules.text.names import fold
from bot.rules.text.wording import quote
from bot.rules.value import Value

_MAX_LENGTH = 40
HEALTH_DICE = (-MAX_POOL, MAX_POOL)  # what they may give. Rolled health is then at least 1.


class Unrolled(Value):
    """The dice of one entry. Until they are rolled, the entry has their middle value."""

    heading: Heading
    name: str
    dice: str

    @property
    def key(self) -> Key:
        return self.heading, fold(self.name)

    def roll(self, roll: Roll) -> RollResult:
        # In a range of things, such as `4-20 gold`, each number is as likely as any other.
        dice = with_even_odds(self.dice) if self.heading is Heading.GEAR else self.dice
        (result,) = roll_all([parse_amount(dice, ranges=True)], roll)
        return result


def middle_of(dice: str, least: int, most: int) -> int:
    """Returns the middle of what the dice can give, such as 7 for `2d6`, or refuses bad dice."""
    lowest, highest = checked_range(dice, least, most)
    return (lowest + highest) // 2


def checked_range(dice: str, least: int, most: int) -> tuple[int, int]:
    """Returns the lowest and highest total of the dice. Refuses either outside the given limits."""
    spec = _plain_spec(dice)
    if spec is None:
        raise Refusal(f"Write {quote(dice)} as plain dice or a range, such as `2d6+1` or `21-30`.")
    require_within("The number of dice", sum(term.count for term in spec.dice), 1, MAX_DAMAGE_DICE)
    (lowest,) = roll_all([spec], roll=lambda sides: 1)
    (highest,) = roll_all([spec], roll=lambda sides: sides)
    for end in (lowest, highest):
        require_within(f"What {dice} gives", end.total, least, most)
    return lowest.total, highest.total


def _plain_spec(text: str) -> RollSpec | None:
    """Parses plain dice or a range, such as `2d6+1` or `21-30`.

    Returns None for anything else, such as `5`, `10-1d6`, `4d6kh3` or `2d6/2`.
    """
    try:
        spec = parse_amount(require_short("Dice", text, _MAX_LENGTH), ranges=True)
    except Refusal:
        return None
    for previous_part, part in pairwise(["", *spec.parts]):
        is_a_die = isinstance(part, Dice) and not part.is_range
        if is_a_die and previous_part in ("-", " - "):  # `-1d6` or `10 - 1d6`
            return None
        if isinstance(part, Label) or part in ("(", " / "):  # a label, brackets or a division
            return None
    all_plain = all(term.plain or term.is_range for term in spec.dice)
    return spec if spec.dice and all_plain and not spec.comment else None


def with_dice(entry: Entry, dice: Mapping[Key, str]) -> Entry:
    """Gives the entry its unrolled dice, if it has any. A rating then has no current value."""
    if isinstance(entry, Rating) and entry.key in dice:
        return entry.but(rolled_with=dice[entry.key], current=None)
    if isinstance(entry, Gear) and entry.key in dice:
        return entry.but(rolled_with=dice[entry.key])
    return entry


def with_value(entry: Entry, value: int) -> Entry:
    """Puts the value that was rolled in place of the entry's dice: `2d6 gp` becomes `7 gp`."""
    if isinstance(entry, Rating):
        return entry.but(value=value, rolled_with=None)
    if isinstance(entry, Gear):
        return entry.but(quantity=value, rolled_with=None)
    return entry


def dice_among(entries: Iterable[Entry], earlier: Sequence[Unrolled]) -> tuple[Unrolled, ...]:
    """Returns the entries' unrolled dice, such as the `2d6` of `2d6 gp`.

    `earlier` is the sheet's dice before this edit. Those keep their order, and new ones follow.
    """
    found = {
        entry.key: Unrolled(heading=entry.heading, name=entry.name, dice=entry.rolled_with)
        for entry in entries
        if isinstance(entry, Rating | Gear) and entry.rolled_with
    }
    in_the_old_order = []
    for old in earlier:
        if old.key in found:
            in_the_old_order.append(found.pop(old.key))
    return (*in_the_old_order, *found.values())
