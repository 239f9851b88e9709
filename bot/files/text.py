"""Bytes into text."""

from math import inf

from bot.rules.refusal import Refusal

# The first that fits is taken. Guessing by how the text looks misreads short files and odd names.
_ENCODINGS = ["ascii", "utf_8", "utf_16", "cp1252"]


def decode(data: bytes) -> str:
    from charset_normalizer import from_bytes  # 3 MB that a bot with no files to read can spare

    fitting = from_bytes(data, cp_isolation=_ENCODINGS, threshold=inf, preemptive_behaviour=False)
    text = min(fitting, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
    if text is None or "\0" in str(text):
        raise Refusal("That is not a text file that I can read. Save it as UTF-8 text or CSV.")
    return str(text)
