"""Decodes a file's bytes into text."""

from typing import NamedTuple

from bot.rules.refusal import Refusal


class Text(NamedTuple):
    text: str
    encoding: str

    @property
    def is_unicode(self) -> bool:
        """Returns whether the encoding is UTF or ASCII. Any other is only a guess."""
        return self.encoding.lower().startswith(("utf", "ascii"))


def decode(data: bytes) -> Text:
    import chardet  # 25 MB once used, so the bot leaves it to its workers

    all_of_it = len(data) + 1  # chardet rejects 0, which an empty file would give
    found = chardet.detect(data, encoding_era=chardet.EncodingEra.MODERN_WEB, max_bytes=all_of_it)
    if found["encoding"] is None:
        raise Refusal("That is not a text file that I can read. Save it as UTF-8 text or CSV.")
    return Text(data.decode(found["encoding"], "replace"), found["encoding"])
