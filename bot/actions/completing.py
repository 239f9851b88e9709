"""Matching suggestions to what has been typed so far."""

import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from typing import NamedTuple, TypeAlias

from bot.actions.base.table import Table
from bot.rules.refusal import Refusal
from bot.rules.text.names import fold
from bot.rules.text.wording import shorten

MAX_SUGGESTIONS = 25
MAX_LABEL = 100
# What comes before the last name of a list: the `Wolf, 3x ` of `Wolf, 3x Gob`.
_BEFORE_THE_LAST_NAME = re.compile(r"(?:.*, *)?(?:[0-9]+ ?x? +)?", re.DOTALL)


class Typed(NamedTuple):
    """What a suggester may know of a command that is still being typed."""

    text: str  # of the option that is being completed
    who: str | None


Suggestion: TypeAlias = str | tuple[str, str]
"""A value, perhaps with a detail to show beside it."""
Suggester: TypeAlias = Callable[[Table, Typed], Iterable[Suggestion]]


def _labelled(table: Table, suggester: Suggester, typed: Typed) -> dict[str, str]:
    """Maps each suggested value to its label: `value (detail)`, or the bare value."""
    labels: dict[str, str] = {}
    with suppress(Refusal):  # autocomplete cannot show a refusal, so it suggests nothing
        for suggestion in suggester(table, typed):
            value, detail = _value_and_detail(suggestion)
            space_left = MAX_LABEL - len(value) - len(" ()")
            label = (
                f"{value} ({shorten(detail, space_left)})" if detail and space_left > 1 else value
            )
            if 0 < len(value) <= MAX_LABEL:
                labels.setdefault(value, label)
    return labels


def suggest(
    table: Table, suggesters: Mapping[str, Suggester], option: str, filled: Mapping[str, str]
) -> list[tuple[str, str]]:
    """Returns (label, value) pairs for the `option` being typed. `filled` has all the options."""
    text = filled[option].strip()
    # Suggestions depend on `who`, which Discord may have filled with a label and not its value.
    only_who = {name: typed for name, typed in filled.items() if name == "who"}
    who = with_labels_as_values(table, suggesters, only_who).get("who")
    label_by_value = _labelled(table, suggesters[option], Typed(text, who))
    return _fitting(label_by_value, text)[:MAX_SUGGESTIONS]


def _fitting(label_by_value: Mapping[str, str], typed: str) -> list[tuple[str, str]]:
    """Returns the (label, value) pairs that fit `typed`, best first."""

    def rank(pair: tuple[str, str]) -> tuple[bool, bool]:
        """Sorts an exact match first, and then those that start with what was typed."""
        label, value = pair
        is_exact = fold(typed) in (fold(label), fold(value))
        starts_alike = fold(value).startswith(fold(typed))
        return not is_exact, not starts_alike

    pairs = [(label, value) for value, label in label_by_value.items()]
    fitting = sorted((pair for pair in pairs if _fits(typed, *pair)), key=rank)
    # Enter picks the first suggestion. So that it does not turn `d8` into `sword (d8)`, the typed
    # text itself then goes first.
    if fitting and not _can_replace_typed(typed, *fitting[0]):
        return [(typed, typed), *fitting]
    return fitting


def _fits(typed: str, label: str, value: str) -> bool:
    """Returns whether a suggestion fits what has been typed so far.

    `gob` fits the label `Goblin (NPC)`. In a list, `Orc, lin` fits the value `Orc, Goblin`.
    """
    earlier_names, _, last_name = fold(typed).rpartition(",")
    continues_the_list = bool(earlier_names) and fold(value).startswith(earlier_names)
    return fold(typed) in fold(label) or (continues_the_list and last_name.strip() in fold(value))


def _can_replace_typed(typed: str, label: str, value: str) -> bool:
    """Returns whether the user could mean this suggestion by what they have typed.

    `swo` and `sword (d8)` could mean `sword`, but `d8` could not. Of a list, the last name counts.
    """
    _, _, last_in_the_list = fold(typed).rpartition(",")
    return fold(typed) == fold(label) or last_in_the_list.strip() in fold(value)


def with_labels_as_values(
    table: Table, suggesters: Mapping[str, Suggester], filled: Mapping[str, str]
) -> dict[str, str]:
    """Turns `sword (d8)` back into `sword`, since Discord often sends a suggestion's label."""
    values = dict(filled)
    # `who` comes first, since it decides what the other options suggest.
    for option in sorted(suggesters, key=lambda option: option != "who"):
        text = values.get(option, "")
        if " (" not in text:
            continue
        label_by_value = _labelled(table, suggesters[option], Typed(text="", who=values.get("who")))
        if text in label_by_value:  # already a value, with brackets in its own name
            continue
        for value, label in label_by_value.items():
            if label in text:
                values[option] = values[option].replace(label, value)
    return values


def or_new(suggester: Suggester) -> Suggester:
    """Wraps a suggester so that it also offers the typed text, for options that take a new name."""
    return lambda table, typed: [*suggester(table, typed), typed.text]


def in_a_list(suggester: Suggester) -> Suggester:
    """Wraps a suggester so that it also completes the last name of a list."""

    def completions(table: Table, typed: Typed) -> Iterable[Suggestion]:
        # The bare suggestions stay too, since a name may itself have a comma or a number in it.
        suggestions = list(suggester(table, typed))
        names = [_value_and_detail(suggestion)[0] for suggestion in suggestions]
        return [*suggestions, *_completed_lists(typed.text, names)]

    return completions


def _completed_lists(typed: str, names: Iterable[str]) -> list[str]:
    """Turns `Wolf, gob` into `Wolf, Goblin`, once for each name that fits."""
    start = _BEFORE_THE_LAST_NAME.match(typed)
    if not (start and start[0]):  # nothing comes before the name, so it is not a list
        return []
    list_so_far, last_name = start[0], typed[start.end() :]
    if list_so_far.endswith(","):
        list_so_far += " "
    return [list_so_far + name for name in names if fold(last_name) in fold(name)]


def _value_and_detail(suggestion: Suggestion) -> tuple[str, str]:
    return (suggestion, "") if isinstance(suggestion, str) else suggestion
