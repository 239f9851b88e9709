"""What reading a file comes to. The readers themselves are loaded only by the worker."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.files.campaign import Campaign
from bot.records.imports import Choices, Preview, Upload
from bot.rules.reading.reader import Problem
from bot.rules.refusal import Refusal

MAX_FILE = 10 * 2**20  # what Discord lets a bot send, so any export can come back


class Contents(NamedTuple):
    campaign: Campaign
    preview: Preview | None = None


class Doubtful(NamedTuple):
    """A stat block that cannot be read as it stands."""

    game: str
    problems: Sequence[Problem]


def check_size(size: int) -> None:
    if size > MAX_FILE:
        raise Refusal(f"That file is too large: the limit is {MAX_FILE // 2**20} MB.")


def contents_of(upload: Upload, choices: Choices) -> Contents | Doubtful:
    from bot.files.uploads import read_upload

    return read_upload(upload, choices)
