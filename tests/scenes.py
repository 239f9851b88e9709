"""Scenes: sandbox scripts with claims in them.

`##` begins a scene, which starts on the sample table. `[Import]?` presses that button if there is
one, and `file NAME TEXT` makes a file to attach. A `#>` line is a claim about the line above it,
and `OR` separates results that are both right. Patterns ignore case and Markdown.

    Aria has X, Aria lacks X     the GM's /sheet of that character
    says X, never X              what that member has just been shown
    private                      nothing public was posted
    rolls d100 d20               exactly these dice were rolled, or `nothing`
    pings player1                that member was notified
    mentions player1             a message that mentions that member is still in the channel
    offers gm /roll dice:d X     the suggested values, one to a line
"""

import re

import pytest

from bot.sandbox.lines import Mistake
from tests.table import Seen


def scenes_in(path):
    _, *parts = re.split(r"^## (.+)\n", path.read_text(encoding="utf-8"), flags=re.MULTILINE)
    return [
        pytest.param(script, id=f"{path.stem}: {title}")
        for title, script in zip(parts[::2], parts[1::2], strict=True)
    ]


def found(pattern, text):
    return bool(re.search(pattern, re.sub(r"[*\\`]", "", text), re.IGNORECASE | re.DOTALL))


async def play(table, script):
    seen, rolled = None, []
    for line in filter(None, script.splitlines()):
        if line.startswith("#>"):
            claims = line[2:].strip().split(" OR ")
            assert any([await holds(table, c, seen, rolled) for c in claims]), (line, seen, rolled)
        elif line.startswith("file "):
            _, name, text = line.split(" ", 2)
            table.stage.files[name] = text.replace("\\n", "\n").encode()
        else:
            table.dice.sides.clear()
            try:
                outcome = await table.stage.play(re.sub(r"(?<=\])\?$", "", line))
            except Mistake:
                assert line.endswith("]?"), (line, seen)
                continue
            if outcome.result:
                assert outcome.result.acknowledged
                seen, rolled = Seen(outcome), list(table.dice.sides)
                assert not table.dice.complaints, (line, seen)


async def holds(table, claim, seen, rolled):
    word, _, rest = claim.partition(" ")
    if word in ("says", "never"):
        return found(rest, "\n".join([seen.text, *seen.buttons])) == (word == "says")
    if word == "private":
        return not seen.public
    if word == "rolls":
        return [f"d{sides}" for sides in rolled] == rest.removeprefix("nothing").split()
    if word == "pings":
        return table.members[rest].id in seen.pinged
    if word == "mentions":
        return any(table.members[rest].mention in m.content for m in table.stage.messages())
    if word == "offers":
        member, command, option, typed, pattern = re.match(
            r"(\w+) /(.+?) (\w+):(\S*) (.+)", rest
        ).groups()
        choices = await table.members[member].autocomplete(
            table.stage.channel, command, option, typed
        )
        return found(pattern, "\n".join(choice["value"] for choice in choices))
    who, verb, pattern = re.match(r"(.+?) (has|lacks) (.+)", claim).groups()
    return found(pattern, (await table.sheet(who)).text) == (verb == "has")
