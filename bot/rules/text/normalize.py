"""Other keyboards' digits, letters and dashes, as the plain ones."""

import re
import unicodedata

_SIGNS = dict.fromkeys("−ー➖", "-") | {"➕": "+", "٪": "%", "\N{ARABIC SEMICOLON}": ";"}
# Cyrillic dice: de or ka for the d, and ha for the times sign, beside a number.
_DIE = re.compile(r"(?<![^\W\d])[\u0434\u043a](?=[0-9%])", re.IGNORECASE)
_TIMES = re.compile(r"(?<![^\W\d])\u0445(?= ?[0-9])", re.IGNORECASE)


def normalized(text: str) -> str:
    """Letter for letter, so that a place in the result is the same place in `text`."""
    if text.isascii():
        return text
    return _TIMES.sub("x", _DIE.sub("d", "".join(map(_plain_key, text))))


def _plain_key(key: str) -> str:
    kind = unicodedata.category(key)
    if kind == "Nd":
        return str(unicodedata.decimal(key))
    if kind in ("Pd", "Zs"):
        return "-" if kind == "Pd" else " "
    usual = unicodedata.normalize("NFKC", key)
    # Not a raised or circled digit, which is no part of a number.
    return usual if len(usual) == 1 and usual.isascii() and kind != "No" else _SIGNS.get(key, key)
