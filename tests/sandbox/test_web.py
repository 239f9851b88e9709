import os

import pytest
from playwright.sync_api import expect

from tests.browser import CHROMIUM, choose, enter, sandbox_page, settled, switch_to, tap, type_whole
from tests.patience import PATIENCE

pytestmark = pytest.mark.skipif(
    not CHROMIUM and not os.environ.get("CI"), reason="Chromium is not installed"
)
expect.set_options(timeout=PATIENCE * 1_000)


def newest(page):
    return page.locator("#channel-message-list > article").last


def test_commands_are_played_whether_picked_or_typed_and_their_answers_are_in_view():
    with sandbox_page() as page:
        type_whole(page, "dice 31 12")
        expect(newest(page)).to_contain_text("Noted")
        enter(page, "attack", "Goblin")
        expect(newest(page)).to_contain_text("Goblin takes 10")
        for number in range(5):
            type_whole(page, f"/roll d20 # try {number}")
            expect(newest(page)).to_contain_text(f"try {number}")
            expect(newest(page).get_by_role("button", name="Roll again")).to_be_in_viewport()
        page.reload()
        expect(newest(page).get_by_role("button", name="Roll again")).to_be_in_viewport()
        type_whole(page, "/help")
        expect(newest(page)).to_contain_text("First steps")
        type_whole(page, "/rol d20")
        expect(newest(page)).to_contain_text("Try /roll")

        type_whole(page, "/sheet")
        expect(newest(page)).to_contain_text("Stealth 35")
        switch_to(page, "gm")
        expect(page.locator("#channel-message-list")).not_to_contain_text("Stealth 35")
        type_whole(page, "/setup gm_role:Referee")
        expect(newest(page)).to_contain_text("Settings")
        type_whole(page, "player3 is a referee")
        expect(newest(page)).to_contain_text("Noted")
        switch_to(page, "player3")
        type_whole(page, "/sheet who:Goblin")
        expect(newest(page)).to_contain_text("Health 5/15")


def test_a_whole_count_is_played_by_taps_on_a_phone(tmp_path):
    (tmp_path / "fight.txt").write_text(
        "dice 9 6 2 4\ngm: /fight start foe:Goblin x2\ndice 30 2 10 5 20 9 99"
    )
    with sandbox_page(tmp_path / "fight.txt") as page:
        channel = page.locator("#channel-message-list")

        def taps(member, *steps, then):
            switch_to(page, member)
            for step, shows in steps:
                tap(page, step) if isinstance(step, str) else choose(page, *step)
                expect(channel).to_contain_text(shows)
            expect(newest(page)).to_contain_text(then)
            expect(newest(page).get_by_role("button", name="Next")).to_be_in_viewport()

        taps(
            "player1",
            ("Attack", "Whom does Aria attack?"),
            (("Weapon", "mace"), "mace"),
            ("Goblin 1", "Goblin 1 takes 2"),
            then="Turn: Mira",
        )
        taps(
            "player2",
            ("Cast", "On whom does Mira cast"),
            (("Power", "Mend"), "cast Mend?"),
            ("Aria", "Mira casts Mend on Aria"),
            then="Turn: Goblin",
        )
        taps("gm", ("Attack", "Goblin ×2 attack"), ("Brom", "Brom takes 3"), then="Turn: Brom")
        taps("player3", ("Pass", "Brom passes"), then="Count 2")


def test_a_forecasts_first_answer_is_drawn_and_the_select_below_its_chart_works():
    with sandbox_page() as page:
        switch_to(page, "gm")
        type_whole(page, "/forecast foe:Goblin x5")
        expect(newest(page)).to_contain_text("A first look")
        expect(newest(page)).to_contain_text("From 2,000 fights")
        switch_to(page, "player1")
        type_whole(page, "/odds 3d4")
        expect(newest(page).locator("article img")).to_be_visible()
        type_whole(page, "/Sheet")
        expect(newest(page)).to_contain_text("Stealth 35")
        select = newest(page).get_by_role("combobox")
        place = select.bounding_box()
        select.click()
        settled(page)
        assert select.bounding_box() == place
        select.press("Escape")
        checks = page.locator("#channel-message-list > article", has_text="Aria checks Stealth")
        for count in (1, 2):
            choose(page, "Roll", "Stealth")
            expect(checks).to_have_count(count)
