"""Drives `rollunder sandbox --web` in real Chromium."""

import re
import shutil
import subprocess
import sys
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

from tests.patience import PATIENCE

CHROMIUM = (
    shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
)
PHONE = {"width": 390, "height": 844}


@contextmanager
def sandbox_page(*arguments, viewport=PHONE):
    command = [sys.executable, "-c", "from bot.cli import main; main()", "sandbox", "--web"]
    with subprocess.Popen(
        [*command, *arguments], stdout=subprocess.PIPE, encoding="utf-8"
    ) as server:
        try:
            address = next(
                filter(None, (re.search(r"http://127\S+", row) for row in server.stdout))
            )
            with sync_playwright() as playwright:
                browser = playwright.chromium.launch(executable_path=CHROMIUM)
                page = browser.new_page(viewport=viewport, device_scale_factor=2)
                page.set_default_timeout(PATIENCE * 1_000)
                page.goto(address[0])
                settled(page)
                yield page
                page.locator(".session-menu summary").click()
                page.get_by_role("button", name="End preview session").click()
                assert server.wait(PATIENCE) == 0
        finally:
            server.kill()


def settled(page):
    page.wait_for_function("() => window.simcordPreview?.ready")


def _box(page):
    return page.get_by_role("textbox", name="Message").or_(
        page.get_by_role("combobox", name="Message")
    )


def type_whole(page, line):
    settled(page)
    _box(page).press_sequentially(line)
    _box(page).press("Enter")


def tap(page, label):
    """The newest such button."""
    settled(page)
    page.locator("#channel-message-list").get_by_role("button", name=label, exact=True).last.click()


def choose(page, select, label):
    settled(page)
    page.locator("#channel-message-list").get_by_role("combobox", name=select).last.click()
    page.get_by_role("option", name=label).first.click()


def enter(page, command, *values):
    """Picks a command from the list, and fills in its required options."""
    _box(page).fill(f"/{command}")
    page.locator("#command-picker-listbox [role=option]").first.click()
    for index, value in enumerate(values):
        page.get_by_label(re.compile(", required$")).nth(index).fill(value)
    page.locator("#send-message").click()


def switch_to(page, member):
    page.get_by_label("Viewing as").select_option(label=member)
    settled(page)
