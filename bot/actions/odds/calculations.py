"""The odds calculations that a worker runs. Only workers import icepool and Pillow."""

import random
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from bot.cards.card import Button, Card
from bot.rules.battle.battle import Battle
from bot.rules.battle.fight import Casting
from bot.rules.dice.grammar import parse
from bot.rules.dice.notation import Roll
from bot.rules.outcomes import Modifier, Score
from bot.rules.sheets.entries import Gear
from bot.rules.sheets.sheet import Sheet
from bot.rules.switches import Switches

if TYPE_CHECKING:
    from bot.rules.analysis.tactics import Played, RolledCount

T = TypeVar("T")

FORECAST_FIGHTS = 2_000
FIRST_FIGHTS = 50  # for the first answer
_FIRST_SECONDS = 0.5
FORECAST_SECONDS = 24  # enough to play every fight of four against four
LARGE_FIGHT_SECONDS = 8  # a GM would rather have a wider margin than a longer wait
_MAX_OPENING_DRAWS = 50  # give up after this many fights if none is decided
SEED = 1


def dice(notation: str) -> Card:
    from bot.cards.odds import odds_card
    from bot.rules.dice.odds import odds_of

    return odds_card([odds_of(spec) for spec in parse(notation)])


def check(name: str, sheet: Sheet, score: Score, modifier: Modifier, switches: Switches) -> Card:
    """Returns a card with the chance that the character called `name` passes a check."""
    from bot.cards.odds import check_chance_card
    from bot.rules.analysis.chances import chance_of_success

    chance, switch_names = _with_switches_that_matter(
        switches, lambda tried: chance_of_success(sheet, score, modifier, tried)
    )
    return check_chance_card(name, score, sheet.modifier_for(score, modifier), chance, switch_names)


def attack(
    title: str,
    sheet: Sheet,
    weapons: Sequence[Gear],
    modifier: Modifier,
    target: Sheet | None,
    switches: Switches,
) -> Card:
    """Returns a card with the chances of one action's attacks. No `target` means a blank sheet."""
    from bot.cards.odds import attack_chances_card
    from bot.rules.analysis.chances import chances_of_action

    defender = target or sheet.blank()
    chances, switch_names = _with_switches_that_matter(
        switches,
        lambda tried: chances_of_action(sheet, weapons, modifier, defender, tried),
    )
    return attack_chances_card(title, sheet, weapons, modifier, target, chances, switch_names)


def casting(title: str, sheet: Sheet, planned: Casting, target: Sheet | None) -> Card:
    """Returns a card with the chances of a `planned` casting. No `target` means a blank sheet."""
    from bot.cards.odds import casting_chances_card
    from bot.rules.analysis.chances import chances_of_casting

    defender = target or sheet.blank()
    switches = Switches()  # the defaults will do, since no switch changes a casting's chances
    chances = chances_of_casting(sheet, planned, defender, switches)
    return casting_chances_card(title, sheet, planned, target, chances)


class Encounter(NamedTuple):
    """What a forecast is of, and what its card needs."""

    title: str
    battle: Battle
    names: Mapping[str, str]
    rolled_counts: Sequence["RolledCount"] = ()
    buttons: Sequence[Button] = ()
    replaces: int | None = None  # the id of the message whose place the card takes
    note: str = ""  # a last line for the card


def forecast(encounter: Encounter, *, first_look: bool) -> Card:
    """Plays the fight many times, and returns its card. A `first_look` is quick and rough."""
    from bot.cards.forecast import forecast_card
    from bot.rules.analysis.forecast import forecast_of
    from bot.rules.analysis.tactics import fights

    battle = encounter.battle
    roll, choose = seeded()
    most_fights = FIRST_FIGHTS if first_look else FORECAST_FIGHTS
    played = islice(fights(battle, roll, choose, encounter.rolled_counts), most_fights)
    deadline = time.process_time() + _FIRST_SECONDS if first_look else _full_deadline(battle)
    results = forecast_of(battle, _until_late_or_deadlocked(played, deadline))
    card = forecast_card(encounter.title, results, battle, encounter.names, first_look=first_look)
    card = card.with_lines(encounter.note).with_buttons(*encounter.buttons)
    return card.in_place_of(encounter.replaces)


def _full_deadline(battle: Battle) -> float:
    """Returns when a full forecast must stop, in CPU seconds since its own process began."""
    seconds_allowed = LARGE_FIGHT_SECONDS if len(battle.sheets) > 8 else FORECAST_SECONDS
    return seconds_allowed - 2  # leaves 2 for the last fight and the chart


def seeded() -> tuple[Roll, Callable[[Sequence[str]], str]]:
    """Returns `roll(sides)` and `choose(options)` functions, with a fixed seed.

    A forecast is then repeatable.
    """
    chance = random.Random(SEED)
    return lambda sides: int(chance.random() * sides) + 1, chance.choice


def _until_late_or_deadlocked(played: Iterable["Played"], deadline: float) -> Iterator["Played"]:
    """Yields fights until the CPU time passes `deadline`, or the first few all have no winner."""
    all_undecided = True
    for number, fight in enumerate(played, 1):
        yield fight
        all_undecided = all_undecided and fight.is_undecided
        if time.process_time() > deadline or (all_undecided and number == _MAX_OPENING_DRAWS):
            return


def _with_switches_that_matter(
    switches: Switches, calculate: Callable[[Switches], T]
) -> tuple[T, list[str]]:
    """Returns the result of `calculate`, and the names of the switches that changed it."""
    result = calculate(switches)
    names = []
    for name, is_on in switches:
        if is_on and calculate(switches.but(**{name: False})) != result:
            names.append(name)
    return result, names
