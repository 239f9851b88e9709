"""Bytes into text."""

from bot.rules.refusal import Refusal

# Among all code pages, a short file with one accent is too often guessed wrong.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]


def decode(data: bytes) -> str:
    from charset_normalizer import from_bytes  # 3 MB that a bot with no files to read can spare

    text = from_bytes(data, cp_isolation=_ENCODINGS, threshold=1).best()
    if text is None or "\0" in str(text):
        raise Refusal("That is not a text file that I can read. Save it as UTF-8 text or CSV.")
    return str(text)
