"""Decodes a file's bytes into text."""

from typing import NamedTuple

from bot.rules.refusal import Refusal


class Text(NamedTuple):
    text: str
    warnings: list[str]  # that its encoding is only a guess, as any but UTF or ASCII is


def decode(data: bytes) -> Text:
    import chardet  # 25 MB once used, so the bot leaves it to its workers

    all_of_it = len(data) + 1  # chardet rejects 0, which an empty file would give
    found = chardet.detect(data, encoding_era=chardet.EncodingEra.MODERN_WEB, max_bytes=all_of_it)
    encoding = found["encoding"]
    if encoding is None:
        raise Refusal("That is not a text file that I can read. Save it as UTF-8 text or CSV.")
    is_unicode = encoding.lower().startswith(("utf", "ascii"))
    warning = f"The file is not Unicode, so I read it as {encoding}. Check the letters."
    return Text(data.decode(encoding, "replace"), [] if is_unicode else [warning])
