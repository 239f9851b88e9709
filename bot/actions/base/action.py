"""The `@action` decorator, and the types that an action can return."""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Concatenate, Generic, NamedTuple, ParamSpec, TypeAlias, TypeVar

from bot.actions.base.table import Table
from bot.cards.card import Card, Form, Mark
from bot.records.log import LogEntry, Undoer
from bot.records.logged import LogEvent
from bot.records.offers import Offer, SameDice
from bot.rules.refusal import Ask, Doubt, Refusal
from bot.store.database import Access
from bot.worker import Job

P = ParamSpec("P")
R = TypeVar("R", bound="Answer", covariant=True)


@dataclass
class Done:
    """The result of an action that changed something. With no card, the tracker is the answer."""

    card: Card | None
    log_events: Sequence[LogEvent] = ()
    undoer: Undoer = Undoer.GM
    notices: Sequence[Card] = ()  # further cards to send
    elsewhere: Sequence[tuple[int, Card]] = ()  # cards for other channels
    earlier_card_changes: Mapping[str, Mark | Card] = field(default_factory=dict)  # by key
    redrawn_pressed_card: Card | None = None  # replaces the private card whose button was pressed
    personal: bool = False  # whether only the caller sees the log entry
    undoes: int | None = None
    belongs_to_entry: LogEntry | None = None  # an earlier entry, whose undo marks this card too
    same_dice: SameDice | None = None  # how Same dice would make it again, if it can
    next_action: "Writing | None" = None  # is run once this is saved, and gives the last card
    restores_old_data: bool = False  # if so, it may exceed the server's limits


@dataclass(frozen=True)
class InWorker:
    """Slow work for a worker, outside any transaction. `then` is given its result."""

    job: Job[Any]
    then: Callable[[Table, Any], "Answer"] | None = None
    slower_job: Job[Card] | None = None  # slower work, whose card replaces the one that `job` gives


@dataclass(frozen=True)
class Writing:
    """Continues a long read in a transaction that can write."""

    then: Callable[[Table], "Answer"]


@dataclass(frozen=True)
class InChannel:
    """Continues the action in a new transaction, as if it had been given in `channel`."""

    channel: int
    then: Callable[[Table], "Answer"]


@dataclass(frozen=True)
class Erasing:
    """Continues an erasure in a new transaction on `server`, with no member as its author."""

    server: int
    then: Callable[[Table], "Answer"]


class OpenForm(NamedTuple):
    """A form and its unsaved offer. A form cannot be deferred, so it opens before the save."""

    form: Form
    offer: Offer | None = None  # None if it is saved already


class SetUpCheck:
    """Leaves the answer to `ui/checking.py`, since only it can try Discord out."""


Continuation: TypeAlias = InWorker | Writing | InChannel | Erasing
Answer: TypeAlias = Card | OpenForm | SetUpCheck | Done | Continuation
AccessRule: TypeAlias = Access | Callable[[Mapping[str, Any]], Access]
"""The kind of connection that an action needs, or a function that picks it from the options."""


class Asked(Refusal):
    """An `Ask`, with the action to run again once it is answered, and how it was run."""

    def __init__(
        self, ask: Ask, action: str, options: dict[str, Any], confirmed: Iterable[Doubt] = ()
    ) -> None:
        super().__init__(str(ask))
        self.ask = ask
        self.action = action
        self.options = options
        self.confirmed = frozenset(confirmed)


class Action(Generic[P, R]):
    def __init__(
        self, name: str, run: Callable[Concatenate[Table, P], R], access: AccessRule
    ) -> None:
        self.name = name
        self._access = access
        self._run = run
        # The function's first parameter is the table, and the rest are the action's options.
        _table, *options = inspect.signature(run).parameters.values()
        self.option_names = [option.name for option in options]
        self._int_options = {o.name for o in options if o.annotation in (int, int | None)}

    def read_option(self, name: str, text: str) -> str | int | None:
        """Turns the text from a button's id into the type that the option is declared with."""
        if name in self._int_options:
            return int(text) if text else None
        return text

    def access(self, options: Mapping[str, Any]) -> Access:
        return self._access if isinstance(self._access, Access) else self._access(options)

    def __call__(self, table: Table, /, *args: P.args, **kwargs: P.kwargs) -> R:
        """Runs the action. An `Ask` is raised again as `Asked`, with what is needed to rerun it."""
        try:
            return self._run(table, *args, **kwargs)
        except Ask as ask:
            if ask.option and ask.option not in self.option_names:
                raise Refusal(str(ask)) from None  # a rerun could not take the answer
            options = dict(zip(self.option_names, args, strict=False)) | kwargs
            raise Asked(ask, self.name, options, table.confirmed) from None


ACTIONS: dict[str, Action[..., Answer]] = {}


def action(
    name: str, access: AccessRule = Access.WRITING
) -> Callable[[Callable[Concatenate[Table, P], R]], Action[P, R]]:
    """Registers an action. Stored questions refer to it by `name`, so never change that."""

    def register(run: Callable[Concatenate[Table, P], R]) -> Action[P, R]:
        assert name not in ACTIONS, name
        ACTIONS[name] = registered = Action(name, run, access)
        return registered

    return register


WRITING, READING, LONG_READING = Access.WRITING, Access.READING, Access.LONG_READING
