"""The sandbox's prompt, with completion and history."""

import re
from collections.abc import AsyncIterator, Iterator

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document

from bot.sandbox.lines import Mistake, find_command
from bot.sandbox.stage import Stage, buttons_of, selects_of

HOW_TO = """\
Type lines like these. Tab completes, and Ctrl-D or `quit` leaves.
  player1: /roll 3d4+2            a command; the members are gm and player1 to player3
  player1: /attack target:Goblin  a value runs to the next option's name
  gm: [Apply]                     press the newest such button
  player1: choose mace            pick from the newest select that has it
  player1: form gear:axe d20      submit the open form, with these boxes changed
  dice 31 12                      the next dice show these faces
  player3 is a referee            give the role that `/setup` can make the GMs'
  in #extacy                      change channel; `in #extacy/duel` is a thread"""


class LineCompleter(Completer):
    def __init__(self, stage: Stage) -> None:
        self.stage = stage

    def get_completions(
        self, document: Document, complete_event: CompleteEvent
    ) -> Iterator[Completion]:
        typed, choices = self._choices(document.text_before_cursor)
        for choice in dict.fromkeys(choices):
            if choice.lower().startswith(typed.lower()):
                yield Completion(choice, -len(typed))

    def _choices(self, line: str) -> tuple[str, list[str]]:
        """Returns the end of the line that is being completed, and what could go there."""
        stage = self.stage
        said = re.fullmatch(r"\w+:\s*(.*)", line)  # `member: text`
        if not said:
            return line, [
                *(f"{member}: " for member in stage.members),
                "dice ",
                *(f"in #{channel}" for channel in stage.channels),
            ]
        text = said[1]
        try:
            # `find_command` crashes on empty text, so `?` stands in as an unknown command.
            command, rest = find_command(text or "?", stage.commands)
        except Mistake:  # there is no whole command yet
            latest = stage.messages()[-5:][::-1]
            selects = (select for message in latest for select in selects_of(message))
            choices = (choice for select in selects for choice in select["options"])
            return text, [
                *(f"[{button['label']}]" for message in latest for button in buttons_of(message)),
                *(f"choose {choice['label']}" for choice in choices),
                *(f"/{name} " for name in stage.commands),
            ]
        last_word = rest.rpartition(" ")[2]
        if text == f"/{command.qualified_name}":  # no space follows the command yet
            return last_word, []
        options = [f"{option.display_name}:" for option in command.parameters]
        return last_word, [option for option in options if option not in rest]


async def typed_lines(stage: Stage) -> AsyncIterator[str]:
    session: PromptSession[str] = PromptSession(completer=LineCompleter(stage))
    while True:
        try:
            line = await session.prompt_async(f"#{stage.channel.name}> ")
        except KeyboardInterrupt:
            continue
        except EOFError:
            return
        if line.strip() in ("quit", "exit"):
            return
        yield line
