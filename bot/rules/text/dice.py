"""How dice look in running text. What they mean is for `rules/dice/grammar.py` to say."""

import re

from bot.rules.text.normalize import normalized

DIE = r"[0-9]*[dD](?:[0-9]+|%)"
RANGE = r"[0-9]+-[0-9]+"
DICE = rf"(?:{DIE}(?:[-+x*][0-9]+)?|{RANGE})"  # as in `2d6+1`, `3d6x10` or `4-20`
AMOUNT = rf"(?:{DICE}|[0-9]+)"


def has_a_die(text: str) -> bool:
    """Returns whether the text has a die such as `d6` in it. A range such as `4-20` is not one."""
    return bool(re.search(rf"\b{DIE}", normalized(text)))


def rolls_a_die(notation: str) -> bool:
    """Returns whether a roll has a `d` die, as in `2xd6`, outside its labels and its comment."""
    repeats = r"^\s*[0-9]+\s*#"  # the `3#` of `3#d6`
    label = r"\[[^\[\]]*\]"  # `[fire]`
    comment = r"(?:#|\s!).*"  # `# to hit` or ` ! to hit`
    bare = re.sub(f"{repeats}|{label}|{comment}", "", normalized(notation))
    at_word_start_or_after_x = r"(?:\b|(?<=[xX]))"
    return bool(re.search(at_word_start_or_after_x + DIE, bare))


def has_a_die_or_range(text: str) -> bool:
    """Returns whether the text has a die or a range in it."""
    return bool(re.search(rf"\b{DICE}", normalized(text)))


def starts_with_an_amount(text: str) -> bool:
    return bool(re.match(rf"[\s(]*{AMOUNT}", normalized(text)))
