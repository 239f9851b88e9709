"""How any layer says no."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager

from bot.rules.text.wording import quote


class Refusal(Exception):
    """What was asked cannot be done. The message is plain text for the user, bar `code` spans."""


class Ask(Refusal):
    """A refusal that one press can mend, by running the action again with `option` answered."""

    def __init__(
        self, question: str, option: str, answers: Iterable[str] | Mapping[str, str]
    ) -> None:
        """`answers` are the option's values, or the buttons' labels with their values."""
        super().__init__(question)
        self.option = option
        self.answers = dict(answers) if isinstance(answers, Mapping) else {a: a for a in answers}


class Misspelled(Refusal):
    """Text that could be written in one of these ways. Its reader does not know the option."""

    def __init__(self, why: str, spellings: Iterable[str] = ()) -> None:
        self.why = why
        self.spellings = tuple(dict.fromkeys(spellings))
        ways = " or ".join(map(quote, self.spellings))
        super().__init__(f"{why} Write {ways}." if ways else why)


@contextmanager
def respelling(option: str, before: str = "") -> Iterator[None]:
    """Puts the spellings on buttons. `before` is the start of the option that was not read."""
    try:
        yield
    except Misspelled as no:
        if not no.spellings:
            raise
        raise Ask(str(no), option, [before + spelling for spelling in no.spellings]) from None


def within(what: str, number: int, least: int, most: int) -> int:
    if not least <= number <= most:
        raise Refusal(f"{what} must be from {least:,} to {most:,}.")
    return number


def at_most(what: str, text: str, limit: int) -> str:
    if len(text) > limit:
        raise Refusal(f"{what} can be at most {limit:,} characters long; that is {len(text):,}.")
    return text
