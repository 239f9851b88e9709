"""Small pieces of English, for refusals and cards alike."""

from collections.abc import Sequence


def shorten(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1].rstrip() + "…"


def quote(typed: str) -> str:
    """Returns the user's text as a short code span, safe to repeat in a refusal."""
    one_line = " ".join(typed.replace("`", "'").split())
    return f"`{shorten(one_line, 60)}`" if one_line else "` `"


def listed(names: Sequence[str], joiner: str = "and", most: int = 8) -> str:
    """Gives `Ann, Bo and Cy`. A list of over `most` names ends as in `and 5 more`."""
    if len(names) > most:
        shown = names[: most - 1]
        names = [*shown, f"{len(names) - len(shown):,} more"]
    if len(names) <= 1:
        return "".join(names)
    return f"{', '.join(names[:-1])} {joiner} {names[-1]}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def as_sentence_start(text: str) -> str:
    """Returns the text as the start of a sentence. Only `the stash` ever needs changing."""
    return "T" + text[1:] if text.startswith("the ") else text
