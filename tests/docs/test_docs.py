import re

import pytest

from bot.cards import rulings
from tests.docs.refresh import PAGES, ROOT, refreshed
from tests.docs.rule_tests import TESTS


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
async def test_examples_and_generated_sections_are_current(table, page):
    text = page.read_text(encoding="utf-8")
    assert await refreshed(text, table.stage) == text, "run: python -m tests.docs.refresh"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    text = page.read_text(encoding="utf-8")
    for path, anchor in re.findall(r'(?:\]\(|src=")(?!http)([^)"# ]*)#?([\w-]*)', text):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            assert re.search(
                f"^#+ {anchor.replace('-', ' ')}$", target.read_text("utf-8"), re.I | re.M
            )


def test_every_ruling_has_a_test():
    every = (
        *rulings.BOTH_GAMES,
        *rulings.AT_THE_TABLE,
        *rulings.IN_A_CAMPAIGN,
        *rulings.THINGS,
        *rulings.WAITING,
        *rulings.SCENES,
        *rulings.LEJENDARY,
        *rulings.EXTACY,
    )
    assert sorted(ruling.topic for ruling in every) == sorted(TESTS)
    for file, test in TESTS.values():
        text = (ROOT / "tests" / file).read_text(encoding="utf-8")
        assert f"def {test}(" in text or f"## {test}\n" in text


async def test_the_readme_gets_a_stranger_to_a_first_attack(empty):
    lines = re.findall(r"^/.+", (ROOT / "README.md").read_text(encoding="utf-8"), re.MULTILINE)
    for line in lines[:-1]:
        await empty(f"gm: {line}")
    assert "Goblin takes **10**" in await empty(f"gm: {lines[-1]}", [30, 12])


async def test_the_examples_of_stat_blocks_and_spreadsheets_import(empty):
    blocks = re.findall(r"```\n(.+?)```", (ROOT / "docs/formats.md").read_text("utf-8"), re.DOTALL)
    assert len(blocks) == 3
    for number, block in enumerate(blocks):
        assert "Imported" in await empty.another_server().attach(
            "gm: /character import", f"sheet{number}.txt", block
        )
