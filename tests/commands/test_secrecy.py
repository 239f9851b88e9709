"""Random play at two tables, in a GM's channel and in a private thread."""

import random
import re
from contextlib import suppress
from functools import partial

import pytest

from bot.actions.base.table import Caller
from bot.actions.perform import perform
from bot.cards.card import Card
from bot.rules.reading.writing import as_stat_block
from bot.sandbox.lines import Mistake
from bot.store.database import Access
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


async def test_a_refusal_that_only_the_npcs_sheet_explains_says_no_more_than_that(table):
    full = ", ".join(f"thing{number} x1" for number in range(192))
    await table(f"gm: /character edit who:Goblin stats:{full}")
    await table("player1: /item name:gold change:+1")
    seen = await table.refused("player1: /item name:gold change:-1 to:Goblin", "Ask a GM")
    assert "200" not in seen
    await table.refused("gm: /item name:gold change:-1 who:Aria to:Goblin", "200 entries")
    await table.refused(
        "player1: /item name:gold change:-2d6 to:Goblin", "has 1 gold, not 7", [3, 4]
    )


async def test_a_gift_to_an_npc_is_logged_and_never_becomes_its_own_thing(table):
    await table("player1: /item name:armor change:-1 to:Goblin")
    assert "Armor +1 for Goblin" in await table("player2: /log")
    assert "Armor 2\nArmor #2 4" in await table.sheet("Goblin")


async def test_a_gift_cannot_measure_an_npcs_purse(table):
    await table("gm: /character edit who:Goblin stats:gold x777")
    await table("player1: /item name:gold change:=999999999")
    assert "Goblin** +999,999,999" in await table(
        "player1: /item name:gold change:-999999999 to:Goblin"
    )


async def test_an_npc_that_is_given_to_a_player_leaves_its_former_names_behind(table):
    await table("gm: /character rename who:Goblin name:Bob")
    await table("gm: /character give who:Bob to:player1")
    assert b"Goblin" not in table.file_from(await table("player1: /character export who:Bob"))


@pytest.mark.parametrize("gm", [False, True])
async def test_even_a_careless_read_cannot_show_a_player_an_npcs_sheet(table, gm):
    def careless(table):
        (goblin,) = table.store.characters.all(folded="goblin")
        return Card("", as_stat_block(goblin.sheet))

    server, now = table.stage.server.id, table.env.now()
    caller = Caller(1, server, 1, 1, 1, None, 1, "Ann", gm, frozenset(), now)
    job = partial(perform, careless, caller, table.dice, access=Access.READING)
    reply = await table.env.bot.database.transact(job, Access.READING)
    assert ("spear d20" in reply.answer.text) == gm
