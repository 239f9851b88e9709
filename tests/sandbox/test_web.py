import os

import pytest
from playwright.sync_api import expect

from tests.browser import CHROMIUM, enter, sandbox_page, switch_to


@pytest.mark.skipif(not CHROMIUM and not os.environ.get("CI"), reason="Chromium is not installed")
def test_the_sample_table_plays_in_a_browser(tmp_path):
    expect.set_options(timeout=30_000)
    (tmp_path / "dice.txt").write_text("dice 31 12 10 7 8")
    with sandbox_page(tmp_path / "dice.txt") as page:
        channel = page.locator("#channel-message-list")
        expect(channel).to_contain_text("To enter a command")

        enter(page, "attack", "Goblin")
        expect(channel).to_contain_text("Goblin takes 10 · badly hurt")
        enter(page, "sheet")
        expect(channel).to_contain_text("Stealth 35")

        switch_to(page, "gm")
        expect(channel).not_to_contain_text("Stealth 35")
        enter(page, "fight start")
        expect(channel).to_contain_text("▶ Aria")
        channel.get_by_role("button", name="Next").click()
        expect(channel).to_contain_text("▶ Mira")
