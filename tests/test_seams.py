"""What the type checker, and failing that the first call, must catch."""

from pathlib import Path

import pytest
from mypy import api

from bot.rules.switches import Switches

SLIPS = """
from bot.actions.checks import health
from bot.records.characters import Character
from bot.rules.refusal import Ask
from bot.ui.answering import act
from bot.ui.client import Interaction

async def slips(interaction: Interaction, character: Character) -> None:
    await act(interaction, health.hp, change="-1", who=None)
    await act(interaction, health.hp, change="-1", who=None, whom=None)
    character.but(awya=True)
    character.but(away="yes")
    Ask("Which?", "whoo", [])
"""


def test_mypy_sees_a_wrong_keyword_field_or_option(monkeypatch, tmp_path):
    monkeypatch.chdir(Path(__file__).parents[1])
    (tmp_path / "slips.py").write_text(SLIPS)
    report, _, _ = api.run([str(tmp_path / "slips.py")])
    errors = [line.split(":")[1] for line in report.splitlines() if ": error:" in line]
    assert errors == ["10", "11", "12", "13"], report


def test_a_wrong_field_never_passes_silently():
    with pytest.raises(TypeError, match="sure_hit"):
        Switches().but(sure_hit=True)
