"""The exceptions with which any layer refuses a request."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from enum import StrEnum, auto

from bot.rules.text.wording import quote


class Refusal(Exception):
    """A request cannot be done. The message is for the user: plain text with `code` spans."""


class Ask(Refusal):
    """A refusal with buttons, each of which runs the action again with `option` answered."""

    def __init__(
        self,
        question: str,
        option: str,
        answers: Iterable[str] | Mapping[str, str],
        to_make: Iterable[str] = (),
    ) -> None:
        """`answers` maps each button's label to its value. In a plain list, each is its own label.

        Each name in `to_make` adds a button such as **Make Goblin**, which creates that NPC.
        """
        super().__init__(question)
        self.option = option
        self.npcs_to_make = tuple(to_make)
        self.answers = dict(answers) if isinstance(answers, Mapping) else {a: a for a in answers}


class Doubt(StrEnum):
    """A reason to ask before going on. Stored questions hold these values."""

    ACTOR_IS_DOWN = auto()
    TARGETS_ARE_DOWN = auto()
    OUT_OF_TURN = auto()
    IN_ANOTHER_FIGHT = auto()
    HIT_IS_WAITING = auto()
    FIGHT_IS_UNFINISHED = auto()
    OF_NO_USE = auto()


class Confirm(Ask):
    """An `Ask` whose one button runs the action again as it was, with the doubt settled."""

    def __init__(self, doubt: Doubt, question: str, label: str) -> None:
        """Asks the question with one button, called `label`, which fills in no option."""
        super().__init__(question, option="", answers=[label])
        self.doubt = doubt


class Misspelled(Refusal):
    """A refusal that suggests other spellings. `offering_spellings_for` turns it into an `Ask`."""

    def __init__(self, why: str, spellings: Iterable[str] = ()) -> None:
        self.why = why
        self.spellings = tuple(dict.fromkeys(spellings))  # in order, without repeats
        choices = " or ".join(map(quote, self.spellings))
        super().__init__(f"{why} Write {choices}." if choices else why)


@contextmanager
def offering_spellings_for(option: str, before: str = "") -> Iterator[None]:
    """Turns a `Misspelled` into an `Ask` for `option`, with a button for each spelling.

    `before` is a prefix for every answer: with `-`, the spelling `1d6` is offered as `-1d6`.
    """
    try:
        yield
    except Misspelled as misspelled:
        if not misspelled.spellings:
            raise
        raise Ask(
            str(misspelled), option, [before + spelling for spelling in misspelled.spellings]
        ) from None


def require_within(what: str, number: int, least: int, most: int) -> int:
    if not least <= number <= most:
        raise Refusal(f"{what} must be from {least:,} to {most:,}.")
    return number


def require_short(what: str, text: str, limit: int) -> str:
    if len(text) > limit:
        raise Refusal(f"{what} can be at most {limit:,} characters long; that is {len(text):,}.")
    return text
