from pathlib import Path

import pytest

from tests.scenes import play, scenes_in

SCENES = sorted((Path(__file__).parent / "scenes").glob("*.txt"))


@pytest.mark.parametrize("script", [scene for path in SCENES for scene in scenes_in(path)])
async def test_scene(table, script):
    await play(table, script)
