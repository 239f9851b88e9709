"""Law: a card's advice works. It names a command, or prints one that runs as it stands."""

import ast
import re
from pathlib import Path

import pytest

import bot
from bot.cards.card import Tone
from tests.laws.play import CASTS, Play

PRINTED = re.compile(r"`(/[a-z][^`]*)`")


def names_a_command(table, text):
    return any(f"/{name} ".startswith(f"{text} ") for name in table.stage.commands)


async def runs(table, member, text):
    (card,) = (await table(f"{member}: {text}")).messages[0].embeds
    return card.color.value != Tone.WAITING.value  # the colour of a refusal or a question


def texts_in(path):
    """Each string in the file that is no docstring. What an f-string fills in is left as `{}`."""
    for node in ast.walk(tree := ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            node.value.value = ""
    for node in ast.walk(tree):
        if isinstance(node, ast.JoinedStr):
            yield "".join(
                getattr(p, "value", "") if isinstance(p, ast.Constant) else "{}"
                for p in node.values
            )
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield node.value


async def test_every_command_that_a_card_could_print(table):
    """`/help` is a manual, whose examples are about other tables."""
    paths = [path for path in Path(bot.__file__).parent.rglob("*.py") if path.stem != "help"]
    paths = [path for path in paths if "sandbox" not in path.parts[-2:]]
    printed = {c for path in paths for text in texts_in(path) for c in PRINTED.findall(text)}
    assert len(printed) > 25
    for text in sorted(printed):
        for member in ("gm", "player1"):
            assert names_a_command(table, text) or await runs(table, member, text), text


@pytest.mark.parametrize("game", CASTS)
async def test_every_command_that_generated_play_prints(table, game):
    await table(f"in #{game}")
    play, printed = Play(table, 1), set()
    for _ in range(250):
        seen = await play.step()
        for text in PRINTED.findall(seen.text) if seen else ():
            printed.add(text)
            for member in table.members if seen.public else [play.member]:
                assert names_a_command(table, text) or await runs(table, member, text), seen
    assert len(printed) > 3
