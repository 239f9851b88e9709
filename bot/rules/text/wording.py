"""Small pieces of English, for refusals and cards alike."""

from collections.abc import Sequence


def shorten(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1].rstrip() + "…"


def quote(typed: str) -> str:
    """Returns the user's text as a short code span, safe to repeat in a refusal."""
    return "`" + (shorten(" ".join(typed.replace("`", "'").split()), 60) or " ") + "`"


def listed(names: Sequence[str], joiner: str = "and", most: int = 8) -> str:
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1:,} more"]
    return f"{', '.join(names[:-1])} {joiner} {names[-1]}" if len(names) > 1 else "".join(names)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def as_sentence_start(text: str) -> str:
    """Returns the text as the start of a sentence. Only `the stash` ever needs changing."""
    return "T" + text[1:] if text.startswith("the ") else text
