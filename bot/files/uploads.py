"""Tells what kind of file was uploaded by what it holds, since names mislead."""

import re
from pathlib import PurePath
from typing import NamedTuple

from bot.files.campaign import Campaign, read_campaign
from bot.files.spreadsheet import read_rows, table_in
from bot.files.stat_blocks import read_stat_block
from bot.files.text import decode
from bot.rules.refusal import Refusal

MAX_FILE = 10 * 2**20  # what Discord lets a bot send, so any export can come back


class Upload(NamedTuple):
    name: str
    data: bytes


def check_size(size: int) -> None:
    if size > MAX_FILE:
        raise Refusal(f"That file is too large: the limit is {MAX_FILE // 2**20} MB.")


def _text_of(upload: Upload) -> str:
    """Without the code fence of text that was copied out of a chat."""
    return re.sub(r"(?m)^```\w*", "", decode(upload.data))


def read_characters(
    upload: Upload, game: str | None, usual_game: str | None, *, gm: bool
) -> Campaign:
    path = PurePath(upload.name)
    if upload.data.startswith(b"PK\3\4"):
        raise Refusal("I can't read a workbook or document. Save it as CSV or plain text.")
    text = _text_of(upload)
    if text.lstrip().startswith(("{", "[")) or path.suffix.lower() == ".json":
        if characters := read_campaign(text).characters:
            return Campaign(characters=characters)
        raise Refusal("That export has no characters in it.")
    if table := table_in(text):
        read = read_rows(table, game, usual_game)
    elif path.suffix.lower() in (".csv", ".tsv"):
        raise Refusal("I found no header row. One needs a Name column, as in `Name,Health,Speed`.")
    else:
        read = [read_stat_block(text, path.stem, game, usual_game)]
    # Taking a GM's foe for a player's character would post its numbers.
    return Campaign(characters=tuple(c.but(npc=gm) if c.npc is None else c for c in read))


def read_server(upload: Upload) -> Campaign:
    text = _text_of(upload)
    if text.lstrip().startswith(("{", "[")) and (campaign := read_campaign(text)).server:
        return campaign
    raise Refusal("That file is not from `/data export`. For sheets, use `/character import`.")
