"""Retakes the pictures in docs/images: python -m tests.docs.pictures"""

import tempfile
from pathlib import Path

from bot.cards.chart import chart
from bot.rules.dice.grammar import parse
from bot.rules.dice.odds import odds_of
from tests.browser import sandbox_page, switch_to

IMAGES = Path(__file__).parents[2] / "docs/images"
SCENE = """\
dice 9 6 2 4
gm: /fight start foe:Goblin x3
dice 44 20 7
player1: /attack target:Goblin 1 say:For the Old Road!
player2: /cast power:Fire Lance target:Goblin
gm: /fight effect who:Brom name:Shield wall armor:+4 lasts:2
dice 22 13
gm: /attack target:Aria
gm: /forecast foe:Goblin x5
"""
CARDS = {"attack": "Aria attacks", "forecast": "The party wins", "tracker": "Fight: Block"}


def main():
    (IMAGES / "odds-3d4.png").write_bytes(chart([odds_of(*parse("3d4"))]))
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "scene.txt").write_text(SCENE)
        with sandbox_page(Path(folder, "scene.txt")) as page:
            switch_to(page, "gm")
            for name, text in CARDS.items():
                card = page.locator("#channel-message-list > *", has_text=text).first
                card.screenshot(path=IMAGES / f"{name}.png")


if __name__ == "__main__":
    main()
