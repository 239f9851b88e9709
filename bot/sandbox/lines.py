"""Reading the options of a typed command, as Discord's client would."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from discord import app_commands

_OPTION_NAME = re.compile(r"(?<!\S)(\w+):")


class Mistake(Exception):
    """A line that the sandbox cannot play."""


Command = app_commands.Command[Any, ..., Any]


def find_command(text: str, commands: Mapping[str, Command]) -> tuple[Command, str]:
    """Returns the command that `text` starts with, and the rest of the text."""
    for name, command in commands.items():
        if match := re.match(rf"/{name}(?:\s+|$)", text, re.IGNORECASE):
            return command, text[match.end() :]
    first = text.split()[0].lower()
    similar = [f"/{name}" for name in commands if f"/{name}".startswith(first)]
    raise Mistake(f"There is no such command. Try {', '.join(similar) or '/help'}.")


def split_values(text: str, names: Iterable[str]) -> dict[str, str]:
    """Splits `3d6 show:gm` into `{"dice": "3d6", "show": "gm"}`, if `names` are `dice` and `show`.

    Text before the first `name:` goes to the first option that was not given.
    """
    unused_names = list(names)
    values = {}
    option = ""  # the leading text, such as `3d6`, is kept under "" until the end
    value_start = 0
    for match in _OPTION_NAME.finditer(text):
        if match[1] in unused_names:  # any other `word:` is part of a value
            values[option] = text[value_start : match.start()].strip()  # the previous option's
            option, value_start = match[1], match.end()
            unused_names.remove(option)
    values[option] = text[value_start:].strip()

    leading_text = values.pop("")
    if leading_text:
        if not unused_names:
            raise Mistake(f"There is no option left for {leading_text!r}.")
        values[unused_names[0]] = leading_text
    return values
