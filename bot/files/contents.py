"""The results of reading a file."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from bot.files.campaign import Campaign, PackedCharacter
from bot.records.imports import Preview
from bot.records.settings import Macro
from bot.rules.games import GameName
from bot.rules.reading.reader import Reading
from bot.rules.reading.stat_block import Kind
from bot.rules.refusal import Refusal
from bot.rules.sheets.entries import Heading

MAX_FILE = 10 * 2**20  # what Discord lets a bot send, so any export can come back


class Contents(NamedTuple):
    characters: Sequence[PackedCharacter]
    campaign: Campaign | None = None  # the rest of a whole server's data
    macros: Iterable[Macro] = ()
    preview: Preview | None = None
    kinds: Mapping[str, Kind] = {}  # what a stat block's review has settled


class Unreviewed(NamedTuple):
    """A stat block with something in it that its sender has yet to accept."""

    about: dict[str, str]  # its `name`, and any `npc`, `type` or `merits`
    game: GameName
    may_be_an_npc: bool
    boxes: dict[Heading, str]  # the reading, as a form shows it
    reading: Reading
    warnings: Sequence[str]


Kinds: TypeAlias = Mapping[str, Mapping[str, Kind]]
"""The kinds that a server's reviews have given to names, by game."""


def check_size(size: int) -> None:
    if size > MAX_FILE:
        raise Refusal(f"That file is too large: the limit is {MAX_FILE // 2**20} MB.")
