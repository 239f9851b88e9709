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
        for choice in dict.fromkeys(choices):  # without repeats, and in order
            if choice.lower().startswith(typed.lower()):
                yield Completion(choice, start_position=-len(typed))  # it replaces `typed`

    def _choices(self, line: str) -> tuple[str, list[str]]:
        """Returns the end of the line that is being completed, and what could go there.

        For `gm: /roll d20 sh`, that is `sh` and the command's options: `dice:` and `show:`.
        """
        stage = self.stage
        after_member = re.fullmatch(r"\w+:\s*(.*)", line)  # `member: text`
        if not after_member:
            return line, [
                *(f"{member}: " for member in stage.members),
                "dice ",
                *(f"in #{channel}" for channel in stage.channels),
            ]
        text = after_member[1]
        try:
            command, options_text = find_command(text or "?", stage.commands)  # "" would crash it
        except Mistake:  # there is no whole command yet
            return text, self._things_to_do()
        last_word = options_text.rpartition(" ")[2]
        if text == f"/{command.qualified_name}":  # no space follows the command yet
            return last_word, []
        options = [f"{option.display_name}:" for option in command.parameters]
        return last_word, [option for option in options if option not in options_text]

    def _things_to_do(self) -> list[str]:
        """Returns the buttons and select choices of the last five messages, then every command."""
        newest_first = self.stage.messages()[-5:][::-1]
        selects = (select for message in newest_first for select in selects_of(message))
        return [
            *(f"[{button['label']}]" for message in newest_first for button in buttons_of(message)),
            *(f"choose {choice['label']}" for select in selects for choice in select["options"]),
            *(f"/{name} " for name in self.stage.commands),
        ]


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
