import subprocess
import sys

import pytest
from prompt_toolkit.document import Document

from bot import worker
from bot.actions.odds.calculations import FORECAST_SECONDS
from bot.sandbox.prompt import LineCompleter
from bot.sandbox.session import open_stage
from tests.patience import PATIENCE


@pytest.fixture
def sandbox(tmp_path):
    def run(*arguments, typed="", prelude=""):
        program = f"import sys\n{prelude}\nfrom bot.cli import main\nmain()"
        return subprocess.run(
            [sys.executable, "-c", program, "sandbox", *arguments],
            input=typed,
            capture_output=True,
            encoding="utf-8",
            cwd=tmp_path,
            env={"ROLLUNDER_DATABASE": str(tmp_path / "real.db"), "TMPDIR": str(tmp_path)},
            timeout=PATIENCE,
        )

    return run


def test_the_demo_plays_both_games_and_leaves_the_real_database_alone(sandbox, tmp_path):
    done = sandbox("--demo")
    assert (done.returncode, done.stderr) == (0, "")
    for text in ("Fight: Block 1, Count 1", "Weapons 55 → 56", "Raider takes 6", "Must rest"):
        assert text in done.stdout
    assert ("The party wins" in done.stdout, "┌ Recap" in done.stdout) == (True, True)
    assert [path.name for path in tmp_path.rglob("*") if path.is_file()] == ["forecast.png"]


async def test_the_sandbox_outwaits_a_forecast_on_a_busy_machine():
    first_and_full = 2 * FORECAST_SECONDS * worker._WALL_CLOCK_FACTOR
    async with open_stage() as stage:
        assert stage.env.settle_timeout > first_and_full


def test_a_script_with_a_form_and_attachments(sandbox, tmp_path):
    (tmp_path / "orc.txt").write_text("Orc\nhealth 9, speed 5")
    script = (
        "player1: /character new game:lejendary name:Ann\r\n"
        "player1: form ratings:health 5, precision 5, speed 5 gear:axe d20\r\n"
        "gm: /character import orc.txt\r\n"
        "player1: /character export\r\n"
    )
    (tmp_path / "scene.txt").write_text(script, encoding="utf-16")
    done = sandbox("--empty", "scene.txt")
    assert done.returncode == 0
    for text in (
        "Form: Ann",
        "Ann joins the table",
        "Orc (NPC)",
        "(only gm sees this)",
        "Saved as",
    ):
        assert text in done.stdout
    assert b'"axe"' in next(tmp_path.rglob("Ann-*.json")).read_bytes()


def test_a_line_that_cannot_be_played_is_explained_and_the_rest_go_on(sandbox):
    lines = ["bob: /roll d6", "gm: /fight", "gm: [Nope]", "gm: /roll", "dice 9", "gm: /roll d6"]
    done = sandbox(typed="\n".join(lines))
    assert (done.returncode, done.stderr) == (1, "")
    for text in (
        "Start with who acts",
        "/fight start",
        "no [Nope]",
        "requires option",
        "cannot show 9",
    ):
        assert text in done.stdout


def test_without_the_extra_it_says_how_to_get_it(sandbox):
    done = sandbox(prelude="sys.modules['simcord'] = None")
    assert done.returncode == 1
    assert "'.[sandbox]'" in done.stderr


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("g", ["gm: "]),
        ("gm: /fight s", ["/fight start ", "/fight show "]),
        ("gm: /attack target:x w", ["with:"]),
        ("gm: [S", ["[Show]"]),
    ],
)
async def test_completion(table, typed, offered):
    await table("player1: /sheet")
    completions = LineCompleter(table.stage).get_completions(Document(typed), None)
    assert [completion.text for completion in completions] == offered
