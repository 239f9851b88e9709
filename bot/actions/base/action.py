"""An action, and what it can return."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Concatenate, Generic, NamedTuple, ParamSpec, TypeAlias, TypeVar

from bot.actions.base.table import Table
from bot.cards.card import Card, Form, Mark
from bot.records.log import Undoer
from bot.records.logged import LogEvent
from bot.records.offers import Offer
from bot.rules.refusal import Ask, Refusal
from bot.store.database import Access
from bot.worker import Job

P = ParamSpec("P")
R = TypeVar("R", bound="Answer", covariant=True)


@dataclass
class Done:
    """What an action that did something hands on. With no card, the fight's own is the answer."""

    card: Card | None
    log_events: Sequence[LogEvent] = ()
    undoer: Undoer = Undoer.GM
    notices: Sequence[Card] = ()  # further cards
    marks: Mapping[str, Mark | Card] = field(default_factory=dict)  # for earlier cards, by key
    redrawn: Card | None = None  # in place of the private card whose button was pressed
    own: bool = False  # whether the log tells only its doer
    undoes: int | None = None
    restores: bool = False  # it brings back data that was once kept, which no limit may block


@dataclass(frozen=True)
class InWorker:
    """Slow work for a worker, outside any transaction. `then` is given its result."""

    job: Job[Any]
    then: Callable[[Table, Any], "Answer"] | None = None


@dataclass(frozen=True)
class InChannel:
    """The action goes on in a new transaction, as if it had been given in that channel."""

    channel: int
    then: Callable[[Table], "Answer"]


@dataclass(frozen=True)
class Erasing:
    """An erasure goes on in a new transaction at that server, with no member as its author."""

    server: int
    then: Callable[[Table], "Answer"]


class OpenForm(NamedTuple):
    """A form cannot be deferred, so it opens at once, and its offer waits its turn to be saved."""

    form: Form
    offer: Offer


Answer: TypeAlias = Card | OpenForm | Done | InWorker | InChannel | Erasing
AccessRule: TypeAlias = Access | Callable[[Mapping[str, Any]], Access]
"""An action's lane, or a function from its options to that."""


class Asked(Refusal):
    """An `Ask`, with the action that is to be run again and the options that it had."""

    def __init__(self, ask: Ask, action: str, options: dict[str, Any]) -> None:
        super().__init__(str(ask))
        self.ask, self.action, self.options = ask, action, options


class Action(Generic[P, R]):
    def __init__(
        self, name: str, run: Callable[Concatenate[Table, P], R], access: AccessRule
    ) -> None:
        self.name, self._access, self._run = name, access, run
        self.options = list(inspect.signature(run).parameters)[1:]

    def access(self, options: Mapping[str, Any]) -> Access:
        return self._access if isinstance(self._access, Access) else self._access(options)

    def __call__(self, table: Table, /, *args: P.args, **kwargs: P.kwargs) -> R:
        try:
            return self._run(table, *args, **kwargs)
        except Ask as ask:
            if ask.option not in self.options:  # so no button could answer it
                raise Refusal(str(ask)) from None
            options = dict(zip(self.options, args, strict=False)) | kwargs
            raise Asked(ask, self.name, options) from None


ACTIONS: dict[str, Action[..., Answer]] = {}


def action(
    name: str, access: AccessRule = Access.WRITING
) -> Callable[[Callable[Concatenate[Table, P], R]], Action[P, R]]:
    """Stored questions hold `name`, so it stays the same wherever the function goes."""

    def register(run: Callable[Concatenate[Table, P], R]) -> Action[P, R]:
        assert name not in ACTIONS, name
        ACTIONS[name] = made = Action(name, run, access)
        return made

    return register


WRITING, READING, LONG_READING = Access.WRITING, Access.READING, Access.LONG_READING
