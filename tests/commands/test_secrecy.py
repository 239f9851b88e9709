"""Random play at two tables, in a GM's channel and in a private thread."""

import random
import re
from contextlib import suppress

import pytest

from bot.sandbox.lines import Mistake
from tests.table import Seen, text_of

TABLES = ["lejendary", "second"]
HIDDEN = {"prep": "Zelda", "lejendary/private-talk": "Zorro"}
SECRET = re.compile("Zelda|Zorro|Zeus|Zap|Zinc", re.IGNORECASE)
NPC = (
    "npc:true stats:health 90, speed 9, weapons 60, sorcery 60, Zinc d4; powers: Zap sorcery IV d4"
)

IN_SECRET = [
    "/fight start foe:{npc}",
    "/fight add foe:{npc} count:2",
    "/fight next",
    "/fight end",
    "/attack target:{pc} as:{npc}",
    "/attack target:{npc} as:{pc}",
    "/cast power:Zap as:{npc} target:{pc}",
    "/hp change:-1 who:{pc}, {npc}",
    "/fight effect who:{npc} name:Zinc mod:+5",
    "/item name:gold change:+1 who:{pc}, {npc}",
    "/say text:Zap as:{npc}",
    "/check score:sorcery as:{npc}",
    "/undo",
    "[Harm]",
    "[Interrupt]",
]
BY_THE_GM = [
    *[
        "/undo",
        "[Redo]",
        "/fight start foe:Goblin",
        "/fight next",
        "/fight end",
        "/recap",
        "[Post]",
    ],
    *["/hp change:-1 who:Zeus", "/soak damage:1 as:Zeus", "/fight effect who:Zeus name:Zap"],
    *["/character edit who:Zeus stats:armor 1", "/item name:Zinc change:+1 who:Zeus"],
]
BY_A_PLAYER = [
    *["/log", "/log", "[Older]", "[Download]", "/undo", "/undo entry:{number}", "[Redo]", "/recap"],
    *["/character list", "/character away", "/hp -1", "/sheet", "/luck", "/fight show"],
    *["/attack target:Ze", "/sheet who:Zo", "/hp change:+1 who:Zues", "/attack target:foes"],
]
SUGGESTED = [
    *[("attack", "target"), ("sheet", "who"), ("undo", "entry"), ("cast", "target")],
    *[("fight effect", "name"), ("fight add", "foe"), ("item", "to"), ("forecast", "foe")],
]


@pytest.mark.parametrize("seed", range(4))
async def test_no_player_is_shown_a_secret_name(table, seed):
    chance = random.Random(seed)
    table.env.bot.roll = lambda sides: chance.randint(1, sides)
    await table(f"gm: /character new game:lejendary name:Zeus {NPC}")
    await table("in #second")
    await table("player3: /character play who:Brom")
    for channel, npc in HIDDEN.items():
        await table(f"in #{channel}")
        await table(f"gm: /character new game:lejendary name:{npc} {NPC}")

    shown = []
    for _ in range(150):
        channel = chance.choice([*TABLES, *HIDDEN])
        member = (
            "gm" if channel in HIDDEN or chance.random() < 0.3 else f"player{chance.randint(1, 3)}"
        )
        lines = IN_SECRET if channel in HIDDEN else BY_THE_GM if member == "gm" else BY_A_PLAYER
        pc, number = chance.choice(["Aria", "Mira", "Brom"]), chance.randint(1, 80)
        await table(f"in #{channel}")
        with suppress(Mistake):
            line = chance.choice(lines).format(npc=HIDDEN.get(channel), pc=pc, number=number)
            outcome = await table.stage.play(f"{member}: {line}")
            for message in Seen(outcome).messages:
                at_a_table = table.stage.channel_of(message).name in TABLES
                if at_a_table and (member != "gm" or not message.ephemeral):
                    files = (
                        table.stage.files[file.filename].decode() for file in message.attachments
                    )
                    shown += [f"{line}: {text_of(message)} {message.components}", *files]
        if member != "gm":
            shown += await table.suggestions(member, *chance.choice(SUGGESTED))
    assert len(shown) > 100
    assert [text for text in shown if SECRET.search(text.split(": ", 1)[-1])] == []
