"""Random play at two tables, in a GM's channel and in a private thread."""

import random
import re
from contextlib import suppress
from functools import partial
from itertools import product

import pytest
from discord import AppCommandOptionType

from bot.actions.base.table import Caller
from bot.actions.perform import perform
from bot.cards.card import Card
from bot.rules.reading.writing import as_stat_block
from bot.sandbox.lines import Mistake
from bot.sandbox.stage import selects_of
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


PLANTED = {
    "lejendary": "health 7301, precision 731, speed 732, weapons 733, sorcery 734, "
    "sword 3d735+736 hit 737, armor 738, gold x7309; powers: Mend sorcery I d739; notes: 730",
    "extacy": "hp 7301, hit 731%, evade 732%, dex 733; skills: climb 734%; "
    "gear: Pistol 3d735+736 hit 737, Studded Leather 73%, gold x7309; notes: 730",
}
NUMBERS = re.compile(r"(?<![0-9])(?:73[0-9]?|7,?30[0-9]|7,?[23][0-9]{2}|2928)(?![0-9])")
# For the options that a command needs. Each is tried with the first, and in turn with the others.
VALUES = {
    "change": ["-1", "+1", "=0", "-999999999"],
    "name": ["armor", "sword", "gold", "Pistol", "Studded Leather"],
    "score": ["weapons", "dex", "climb", "Evade"],
    "power": ["Mend"],
    "dice": ["d2"],
    "damage": ["1"],
    "grade": ["I"],
    "on": ["weapons"],
}


def lines_aimed_at(npc, name, command):
    """The NPC in each text option in turn, and in all at once."""
    texts = [o.display_name for o in command.parameters if o.type is AppCommandOptionType.string]
    texts = [
        o for o in texts if not command.get_parameter(o) or not command.get_parameter(o).choices
    ]
    usual = {
        o.display_name: [o.choices[0].value]
        if o.choices
        else VALUES.get(o.display_name)
        or {
            "integer": ["1"],
            "boolean": ["true"],
            "user": ["player2"],
            "attachment": ["d.txt"],
        }.get(o.type.name, [npc])
        for o in command.parameters
        if o.required
    }
    for aimed in [*([option] for option in texts), texts]:
        others = {option: values for option, values in usual.items() if option not in aimed}
        for values in product(*others.values()):
            options = dict(zip(others, values, strict=True)) | dict.fromkeys(aimed, npc)
            yield f"/{name} " + " ".join(f"{option}:{value}" for option, value in options.items())


@pytest.mark.parametrize("game", PLANTED)
@pytest.mark.parametrize("foe", ["Dragon", "Dragon x1", None])
async def test_no_command_or_suggestion_shows_a_player_an_npcs_numbers(table, game, foe):
    table.env.bot.roll = lambda sides: min(sides, 20)
    table.env.bot.odds_cooldown._cooldown.rate = 1_000
    table.stage.files["d.txt"] = b"name: Dragon\nhealth 5"
    await table(f"in #{game}")
    await table(f"gm: /character new game:{game} name:Dragon npc:true stats:{PLANTED[game]}")
    await table(f"gm: /fight start foe:{foe}" if foe else "gm: /character play who:Dragon")
    npc = "Dragon 1" if foe == "Dragon x1" else "Dragon"
    assert len(NUMBERS.findall((await table.sheet(npc)).text)) > 9
    await table(
        "gm: /item name:gold change:+999999999 who:" + ("Aria" if game == "lejendary" else "Vex")
    )

    shown = []
    for name, command in table.stage.commands.items():
        for line in dict.fromkeys(lines_aimed_at(npc, name, command)):
            seen = await table(f"player1: {line}")
            files = [table.stage.files[f.filename] for m in seen.messages for f in m.attachments]
            labels = [
                o["label"] + o.get("description", "")
                for m in seen.messages
                for s in selects_of(m)
                for o in s["options"]
            ]
            texts = [file.decode() for file in files if not file.startswith(b"\x89PNG")]
            shown += [
                (line, text)
                for text in (seen.text, *seen.buttons, *labels, *texts, *seen.boxes.values())
            ]
            if line.startswith(("/item", "/character rename")) and not seen.private:
                await table("gm: /undo")
        options = [o.display_name for o in command.parameters if o.autocomplete]
        for option in options:
            filled = dict.fromkeys(set(options) - {option}, npc)
            for typed in ("", npc):
                choices = await table.suggestions("player1", name, option, typed, **filled)
                shown += [(f"{name} {option}", choice) for choice in choices]
    assert len(shown) > 300
    assert [(line, text) for line, text in shown if NUMBERS.search(text)] == []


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
    assert "Armor 2\n**Carried**\ncopper x6, Aria's Armor 4 spare" in await table.sheet("Goblin")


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
