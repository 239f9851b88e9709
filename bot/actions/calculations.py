"""What a worker runs for odds. icepool and Pillow are imported late, to stay out of the bot."""

from collections.abc import Callable
from typing import TypeVar

from bot.cards.card import Card
from bot.cards.checks import signed
from bot.cards.text import plain
from bot.rules.dice.grammar import parse
from bot.rules.entries import Gear
from bot.rules.games import GAMES
from bot.rules.outcomes import Modifier, Score
from bot.rules.sheet import Sheet
from bot.rules.switches import Switches

T = TypeVar("T")


def dice(notation: str) -> Card:
    from bot.cards.odds import odds_card
    from bot.rules.dice.odds import odds_of

    return odds_card([odds_of(throw) for throw in parse(notation)])


def check(name: str, sheet: Sheet, score: Score, modifier: Modifier, switches: Switches) -> Card:
    from bot.cards.odds import check_chance_card
    from bot.rules.chances import chance_of_success

    chance, named = _under(switches, lambda on: chance_of_success(sheet, score, modifier, on))
    return check_chance_card(name, score, modifier, chance, named)


def attack(
    title: str,
    sheet: Sheet,
    weapon: Gear,
    modifier: Modifier,
    target: Sheet | None,
    switches: Switches,
) -> Card:
    from bot.cards.odds import attack_chances_card
    from bot.rules.chances import chances_of_attack

    defender = target or GAMES[sheet.game].blank
    chances, named = _under(
        switches, lambda on: chances_of_attack(sheet, weapon, modifier, defender, on)
    )
    heading = " ".join(filter(None, [plain(weapon.name), weapon.dice, signed(modifier)]))
    return attack_chances_card(title, heading, chances, sheet.words, named, blind=target is None)


def _under(switches: Switches, figure: Callable[[Switches], T]) -> tuple[T, list[str]]:
    """The figure, and the switches without which it would be different."""
    result = figure(switches)
    return result, [
        name for name, on in switches if on and figure(switches.but(**{name: False})) != result
    ]
