"""What the type checker, and failing that the first call, must catch."""

import ast
from pathlib import Path

import pytest
from mypy import api

from bot.actions import buttons
from bot.actions.base.action import ACTIONS
from bot.rules.switches import Switches

SLIPS = """
from bot.actions.checks import health
from bot.records.characters import Character
from bot.ui.answering import act
from bot.ui.client import Interaction

async def slips(interaction: Interaction, character: Character) -> None:
    await act(interaction, health.hp, change="-1", who=None)
    await act(interaction, health.hp, change="-1", who=None, whom=None)
    character.but(awya=True)
    character.but(away="yes")
"""


def test_mypy_sees_a_wrong_keyword_or_field(monkeypatch, tmp_path):
    monkeypatch.chdir(Path(__file__).parents[1])
    (tmp_path / "slips.py").write_text(SLIPS)
    report, _, _ = api.run([str(tmp_path / "slips.py")])
    errors = [line.split(":")[1] for line in report.splitlines() if ": error:" in line]
    assert errors == ["9", "10", "11"], report


def test_a_wrong_field_never_passes_silently():
    with pytest.raises(TypeError, match="sure_hit"):
        Switches().but(sure_hit=True)


def test_every_question_is_about_an_option_that_some_action_has():
    """Otherwise it would be shown with no buttons."""
    position = {"Ask": 1, "pick": 2, "which": 2, "respelling": 0}
    sources = Path(buttons.__file__).parents[1].rglob("*.py")
    nodes = (node for path in sources for node in ast.walk(ast.parse(path.read_bytes())))
    arguments = []
    for call in nodes:
        if isinstance(call, ast.Call) and getattr(call.func, "id", "") in position:
            by_keyword = [keyword.value for keyword in call.keywords if keyword.arg == "option"]
            arguments += by_keyword or [call.args[position[call.func.id]]]
    asked = {argument.value for argument in arguments if isinstance(argument, ast.Constant)}
    options = {option for action in ACTIONS.values() for option in action.option_names}
    assert {"who", "instead"} <= asked <= options
