"""Checks that the text after an expression is a comment, and not mistyped notation."""

import re

from bot.rules.dice.dialects import other_bots_phrase
from bot.rules.refusal import Misspelled, Refusal
from bot.rules.text.dice import DIE
from bot.rules.text.wording import quote

_AS_COMMENT = "To make it a comment, put `#` before it."

# The first pattern found explains the refusal.
_MISTAKES = [
    (
        rf"^[\s,]+{DIE}\b",
        "Join dice with `+` to add them (`1d20+1d6`), or `;` to roll them apart (`1d20; 1d6`).",
    ),
    (
        r"^\s*[-+*/×÷]|^\s*x\s*$",
        f"A number or dice must follow a plain `+ - * /`. {_AS_COMMENT}",
    ),
    (r"^\s*(?:k|[dp][hl]|r[or]?)\s*$", f"Say how many, as in `4d6dl1`. {_AS_COMMENT}"),
    (r"^\s*\)", "That bracket was never opened."),
    (r"^\s*[<>=≤≥]", "Compare with one whole number, as in `d100<=45`."),
    (r"^[.,][0-9]", "Use whole numbers without separators; for a half, write `/2`."),
    (
        r"^(?![,:.?](?:\s|$))\S|^\s*[0-9%\[]|^\s*\(\s*[0-9]",
        f"That is not notation that I know; see `/help dice`. {_AS_COMMENT}",
    ),
    (
        rf"\b{DIE}|(?:[+*/×÷<>=≤≥]|(?<!\w)[-x])\s*\(?[0-9]|[0-9]\s*%|\([0-9]+\)",
        f"It looks like notation. Label dice as in `1d8[fire]+1d4[cold]`. {_AS_COMMENT}",
    ),
]
_LOOSE_EXPLOSION = re.compile(r"\s!(?:$|[-+<>=!]|[0-9]+\s*$)")


def require_mere_words(roll: str, words: str, marked_comment: str) -> None:
    """Refuses text after a roll that may be mistyped notation, and not a comment.

    The arguments are three pieces of one line. In `1d20 to hit # orc`, `roll` is "1d20", `words` is
    " to hit ", and `marked_comment` is "# orc".
    """
    if found := other_bots_phrase(roll.rstrip(), words):  # such as `drop lowest`
        phrase, our_spellings = found
        as_a_comment = f"{roll.rstrip()} # {words.strip()}"
        spellings = [spelling + marked_comment for spelling in (*our_spellings, as_a_comment)]
        raise Misspelled(f"{quote(phrase)} is not how I write that.", spellings)
    for pattern, advice in _MISTAKES:
        if re.search(pattern, words, re.IGNORECASE):
            raise Refusal(f"I can't read {quote(words)} there. {advice}")
    # A `!` after a space marks a comment too, so `1d6 !` would not explode.
    if not words.strip() and _LOOSE_EXPLOSION.match(marked_comment):
        raise Refusal(f"To explode, put `!` right on the die, as in `1d6!`. {_AS_COMMENT}")


def comment(words: str, marked: str) -> str:
    """Joins the loose `words` after a roll to any text that is `marked` as a comment by `#` or `!`.

    `, to hit ` and `# orc` give `to hit # orc`. With no words, `# orc` gives `orc`.
    """
    if not words.strip():
        without_its_mark = marked.strip()[1:]
        return " ".join(without_its_mark.split())
    return " ".join((words.lstrip(",:.?") + marked).split())
