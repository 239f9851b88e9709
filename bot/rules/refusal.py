"""How any layer says no."""

from collections.abc import Iterable


class Refusal(Exception):
    """What was asked cannot be done. The message is plain text for the user, bar `code` spans."""


class Ask(Refusal):
    """A refusal that one press can mend, by running the action again with `option` answered."""

    def __init__(self, question: str, option: str, answers: Iterable[str]) -> None:
        super().__init__(question)
        self.option = option
        self.answers = tuple(answers)


def shorten(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1].rstrip() + "…"


def quote(typed: str) -> str:
    """Something the user typed, fit to be repeated in a refusal."""
    return "`" + (shorten(" ".join(typed.replace("`", "'").split()), 60) or " ") + "`"


def within(what: str, number: int, least: int, most: int) -> int:
    if not least <= number <= most:
        raise Refusal(f"{what} must be from {least:,} to {most:,}.")
    return number


def at_most(what: str, text: str, limit: int) -> str:
    if len(text) > limit:
        raise Refusal(f"{what} can be at most {limit:,} characters long; that is {len(text):,}.")
    return text
