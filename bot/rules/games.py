"""The two games, and what sets them apart outside their sheets."""

from collections.abc import Callable
from typing import Annotated, Literal, NamedTuple, TypeAlias

from pydantic import Field

from bot.rules.battle.initiative import Initiative
from bot.rules.dice.difficulties import DIFFICULTIES
from bot.rules.extacy.hero import Hero
from bot.rules.lejendary.avatar import Avatar
from bot.rules.lejendary.initiative import roll_in, roll_initiative, time_of
from bot.rules.sheets.sheet import Sheet

GameName: TypeAlias = Literal["lejendary", "extacy"]
AnySheet: TypeAlias = Annotated[Avatar | Hero, Field(discriminator="game")]


class Game(NamedTuple):
    blank: Sheet
    tick: str  # the unit of a fight's clock
    time: Callable[[int], str]
    initiative: Initiative | None
    names_only_it_uses: frozenset[str]  # entry names that show which game a stat block is for
    difficulties: tuple[str, ...] = ()

    @property
    def title(self) -> str:
        return self.blank.words.game


GAMES: dict[str, Game] = {
    "lejendary": Game(
        blank=Avatar(),
        tick="Count",
        time=time_of,
        initiative=Initiative(roll_initiative, roll_in),
        names_only_it_uses=frozenset({"Precision", "Speed", "Weapons"}),
    ),
    "extacy": Game(
        blank=Hero(),
        tick="round",
        time="Round {}".format,
        initiative=None,
        names_only_it_uses=frozenset({"Hit", "Evade", "Constitution"}),
        difficulties=tuple(DIFFICULTIES),
    ),
}
