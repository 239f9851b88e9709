"""Matching suggestions to what has been typed so far."""

import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from typing import TypeAlias

from bot.actions.base.table import Table
from bot.rules.refusal import Refusal
from bot.rules.text.names import fold
from bot.rules.text.wording import shorten

MAX_SUGGESTIONS = 25
MAX_LABEL = 100
# What comes before the last name of a list: the `Wolf, 3x ` of `Wolf, 3x Gob`.
_BEFORE_THE_LAST_NAME = re.compile(r"(?:.*, *)?(?:[0-9]+ ?x? +)?", re.DOTALL)
TypedOptions: TypeAlias = Mapping[str, str]
"""The command's options, as far as they have been typed."""
TYPED = ""
"""The key in `TypedOptions` for the text that is being typed."""
Suggestion: TypeAlias = str | tuple[str, str]
"""A value, perhaps with a detail to show beside it."""
Suggester: TypeAlias = Callable[[Table, TypedOptions], Iterable[Suggestion]]


def _labelled(table: Table, suggester: Suggester, filled: TypedOptions) -> dict[str, str]:
    """Maps each suggested value to its label: `value (detail)`, or the bare value."""
    labels: dict[str, str] = {}
    with suppress(Refusal):
        for suggestion in suggester(table, filled):
            value, detail = _value_and_detail(suggestion)
            room = MAX_LABEL - len(value) - len(" ()")
            label = f"{value} ({shorten(detail, room)})" if detail and room > 1 else value
            if 0 < len(value) <= MAX_LABEL:
                labels.setdefault(value, label)
    return labels


def suggest(
    table: Table, suggesters: Mapping[str, Suggester], option: str, filled: TypedOptions
) -> list[tuple[str, str]]:
    """Returns (label, value) pairs for the `option` being typed. `filled` is every option's text.

    Enter picks the first pair, so typing `d8` puts `d8` itself before `sword (d8)`.
    """
    typed = filled[option].strip()
    filled = {**unlabelled(table, suggesters, filled), TYPED: typed}
    labels = _labelled(table, suggesters[option], filled)
    return _fitting(labels, typed)[:MAX_SUGGESTIONS]


def _fitting(labels: Mapping[str, str], typed: str) -> list[tuple[str, str]]:
    """Returns the (label, value) pairs that fit `typed`, best first. `labels` is by value."""
    fitting = [(label, value) for value, label in labels.items() if _fits(typed, label, value)]

    def rank(pair: tuple[str, str]) -> tuple[bool, bool]:
        label, value = pair
        is_exact = fold(typed) in (fold(label), fold(value))
        starts_alike = fold(value).startswith(fold(typed))
        return not is_exact, not starts_alike

    fitting.sort(key=rank)
    if fitting and _fits_only_its_detail(typed, *fitting[0]):
        # Pressing Enter picks the first suggestion, and must not turn `d8` into `sword`.
        return [(typed, typed), *fitting]
    return fitting


def _fits(typed: str, label: str, value: str) -> bool:
    """Returns whether a suggestion fits what has been typed so far.

    `gob` fits the label `Goblin (NPC)`. In a list, `Orc, lin` fits the value `Orc, Goblin`.
    """
    earlier_names, _, last_name = fold(typed).rpartition(",")
    continues_the_list = bool(earlier_names) and fold(value).startswith(earlier_names)
    return fold(typed) in fold(label) or (continues_the_list and last_name.strip() in fold(value))


def _fits_only_its_detail(typed: str, label: str, value: str) -> bool:
    """Returns whether the typed text matches a suggestion only in the brackets of its label.

    For example, `d8` matches the label `sword (d8)` but not the value `sword`.
    """
    is_the_whole_label = fold(typed) == fold(label)
    _, _, last_in_the_list = fold(typed).rpartition(",")
    fits_the_value = last_in_the_list.strip() in fold(value)
    return not (is_the_whole_label or fits_the_value)


def unlabelled(
    table: Table, suggesters: Mapping[str, Suggester], filled: TypedOptions
) -> TypedOptions:
    """Turns labels back into values, since Discord often sends a suggestion's label instead."""
    values = dict(filled)
    # `who` comes first, since it decides what the other options suggest.
    for option in sorted(suggesters, key=lambda option: option != "who"):
        typed = values.get(option, "")
        if " (" not in typed:  # a label is `value (detail)`
            continue
        with_nothing_being_typed = {**values, TYPED: ""}
        label_by_value = _labelled(table, suggesters[option], with_nothing_being_typed)
        if typed in label_by_value:  # already a value, with brackets in its own name
            continue
        for value, label in label_by_value.items():
            if label in typed:
                values[option] = values[option].replace(label, value)
    return values


def or_new(suggester: Suggester) -> Suggester:
    """Wraps a suggester so that it also offers the typed text, for options that take a new name."""
    return lambda table, filled: [*suggester(table, filled), filled[TYPED]]


def in_a_list(suggester: Suggester) -> Suggester:
    """Wraps a suggester so that it also completes the last name of a list."""

    def completions(table: Table, filled: TypedOptions) -> Iterable[Suggestion]:
        # The bare suggestions stay too, since a name may itself have a comma or a number in it.
        suggestions = list(suggester(table, filled))
        names = [_value_and_detail(suggestion)[0] for suggestion in suggestions]
        return [*suggestions, *_completed_lists(filled[TYPED], names)]

    return completions


def _completed_lists(typed: str, names: Iterable[str]) -> list[str]:
    """Turns `Wolf, gob` into `Wolf, Goblin`, once for each name that fits."""
    start = _BEFORE_THE_LAST_NAME.match(typed)
    if not (start and start[0]):
        return []
    list_so_far, last_name = start[0], typed[start.end() :]
    if list_so_far.endswith(","):
        list_so_far += " "
    return [list_so_far + name for name in names if fold(last_name) in fold(name)]


def _value_and_detail(suggestion: Suggestion) -> tuple[str, str]:
    return (suggestion, "") if isinstance(suggestion, str) else suggestion
