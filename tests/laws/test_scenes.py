"""Law: scenes do not touch."""

import random
import re
from contextlib import suppress

import pytest

from bot.sandbox.lines import Mistake
from tests.laws.play import WhatIf
from tests.table import Seen

PLAYERS = ["player1", "player3"]
LINES = [
    "gm: /fight start foe:Raider x2 who:{hero} and {companion}",
    "gm: /fight next",
    "gm: /fight end",
    "gm: /fight add foe:a raider",
    "gm: /fight effect who:{hero} name:Bleed each:-{die} lasts:2",
    "gm: /attack target:{hero}, {companion} as:foes",
    "gm: /attack target:Raider 1 as:{companion}",
    "gm: /call score:dex who:{hero}, {companion}",
    "gm: [GM: the rest]",
    "gm: /soak damage:{die} as:failed",
    "gm: /rest who:{hero}, {companion}",
    "gm: /undo",
    "gm: /undo",
    "gm: [Redo]",
    "{player}: /attack target:Raider 2 as:{hero}",
    "{player}: /check score:dex as:{hero}",
    "{player}: /item name:credits change:+{die} who:{hero}",
    "{player}: /undo",
]


STATS = "str 10, dex 12, con 10, hp 25, hit 60%, evade 10%, club 2d4"
LENGTH = 80


class Thread:
    """A hero and a companion, whose lines and dice depend only on their player and the seed."""

    def __init__(self, table, name, player, seed):
        self.table, self.name, self.story = table, name, []
        self.chance = random.Random(f"{player}{seed}")
        self.words = {"player": player, "hero": f"Hero{name}", "companion": f"Mule{name}"}

    async def open(self):
        await self.play(f"{{player}}: /character new game:extacy name:{{hero}} stats:{STATS}")
        await self.play(f"gm: /character new game:extacy name:{{companion}} npc:true stats:{STATS}")
        await self.play("gm: /character play who:{companion} companion:True")
        for _ in range(5):  # so that an undo never runs out of this thread's own changes
            await self.play("gm: /item name:credits change:+1 who:{hero}")

    async def play(self, line=None):
        self.table.env.bot.roll = lambda sides: self.chance.randint(1, sides)
        line = (line or self.chance.choice(LINES)).format(
            die=self.chance.randint(1, 4), **self.words
        )
        await self.table(f"in #extacy/{self.name}")
        with suppress(Mistake):  # there may be no such button
            seen = Seen(await self.table.stage.play(line))
            self.story.append(re.sub(rf"#\d+|{self.name}", "", seen.text))

    def sheets(self):
        return [c.sheet for c in WhatIf(self.table).store.characters.all() if self.name in c.name]


@pytest.mark.parametrize("seed", range(3))
async def test_interleaved_each_thread_reads_and_ends_as_it_does_alone(table, seed):
    await table("in #extacy")
    await table("gm: /character play who:Raider")
    alone = [Thread(table, f"{at}alone", player, seed) for at, player in enumerate(PLAYERS)]
    mixed = [Thread(table, f"{at}mixed", player, seed) for at, player in enumerate(PLAYERS)]
    for thread in (*alone, *mixed):
        await thread.open()
    for thread in alone:
        for _ in range(LENGTH):
            await thread.play()
    for thread in random.Random(seed).sample(mixed * LENGTH, 2 * LENGTH):
        await thread.play()
    for thread, twin in zip(mixed, alone, strict=True):
        assert thread.story == twin.story
        assert thread.sheets() == twin.sheets()
        assert any("Undone" in card for card in thread.story)
        assert any("Hero attacks" in card for card in thread.story)
