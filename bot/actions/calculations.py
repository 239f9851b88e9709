"""The program that `worker` starts: one calculation from standard input, one card out."""

import pickle
import sys
from collections.abc import Callable
from typing import TypeVar

from bot.cards.card import Card
from bot.cards.checks import signed
from bot.cards.odds import attack_chances_card, check_chance_card, odds_card
from bot.cards.text import plain, refusal
from bot.rules.chances import chance_of_success, chances_of_attack
from bot.rules.dice.grammar import parse
from bot.rules.dice.odds import odds_of
from bot.rules.entries import Gear
from bot.rules.games import GAMES
from bot.rules.outcomes import Modifier, Score
from bot.rules.refusal import Refusal
from bot.rules.sheet import Sheet
from bot.rules.switches import Switches

T = TypeVar("T")


def dice(notation: str) -> Card:
    return odds_card([odds_of(throw) for throw in parse(notation)])


def check(name: str, sheet: Sheet, score: Score, modifier: Modifier, switches: Switches) -> Card:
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


def _main() -> None:
    name, arguments, megabytes = pickle.load(sys.stdin.buffer)
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (megabytes * 2**20, megabytes * 2**20))
    calculations: dict[str, Callable[..., Card]] = {"dice": dice, "check": check, "attack": attack}
    try:
        card = calculations[name](*arguments)
    except Refusal as no:
        card = refusal(str(no))
    pickle.dump(card, sys.stdout.buffer)


if __name__ == "__main__":
    _main()
