"""Converts other keyboards' digits, letters and dashes to plain ASCII ones."""

import re
import unicodedata

_SIGNS = dict.fromkeys("−ー➖", "-") | {"➕": "+", "٪": "%", "\N{ARABIC SEMICOLON}": ";"}
# Cyrillic keyboards type de or ka for a die's `d`, and ha for `x`, before a number.
_DIE = re.compile(r"(?<![^\W\d])[\u0434\u043a](?=[0-9%])", re.IGNORECASE)
_TIMES = re.compile(r"(?<![^\W\d])\u0445(?= ?[0-9])", re.IGNORECASE)


def normalized(text: str) -> str:
    """Converts other keyboards' digits, letters and signs to ASCII: `➕2` gives `+2`.

    Characters are replaced one for one, so an index in the result is also an index in `text`.
    """
    if text.isascii():
        return text
    return _TIMES.sub("x", _DIE.sub("d", "".join(map(_as_ascii, text))))


def _as_ascii(character: str) -> str:
    """Returns the ASCII character that one typed character stands for, or else that character."""
    category = unicodedata.category(character)
    if category == "Nd":  # a digit
        return str(unicodedata.decimal(character))
    if category == "Pd":  # a dash
        return "-"
    if category == "Zs":  # a space
        return " "
    usual = unicodedata.normalize("NFKC", character)
    # A superscript or circled digit ("No") stays as it is, since it is not part of a number.
    if len(usual) == 1 and usual.isascii() and category != "No":
        return usual
    return _SIGNS.get(character, character)
