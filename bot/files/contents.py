"""What reading a file comes to."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from bot.files.campaign import Campaign, Packed
from bot.records.imports import Preview
from bot.records.settings import Macro
from bot.rules.reading.reader import Problem
from bot.rules.refusal import Refusal

MAX_FILE = 10 * 2**20  # what Discord lets a bot send, so any export can come back


class Contents(NamedTuple):
    characters: Sequence[Packed]
    campaign: Campaign | None = None  # the rest of a whole server's data
    macros: Iterable[Macro] = ()
    preview: Preview | None = None


class Doubtful(NamedTuple):
    """A stat block that cannot be read as it stands."""

    game: str
    problems: Sequence[Problem]


def check_size(size: int) -> None:
    if size > MAX_FILE:
        raise Refusal(f"That file is too large: the limit is {MAX_FILE // 2**20} MB.")
