"""Each command that takes a list, at the largest size that the limits allow."""

import json
from contextlib import AsyncExitStack
from functools import partial
from itertools import product
from string import ascii_lowercase

from benchmarks import campaigns, heavy
from benchmarks.neighbours import meanwhile
from benchmarks.process import start
from benchmarks.report import report
from bot.actions.things.items import MAX_MOVED
from bot.records.characters import MAX_CHARACTERS, MAX_NAMED
from bot.rules.battle.fight import MAX_COMBATANTS
from bot.rules.text.lists import MAX_PARTS
from tests.loopback import SERVER

ENTRIES = 190
WORDS = ["".join(letters) for letters in product(ascii_lowercase, repeat=2)][:ENTRIES]
FOES = MAX_COMBATANTS - 1
BY_NAME = ", ".join(f"Avatar {n}" for n in range(MAX_PARTS))
PACKS = ", ".join(f"Avatar {n}" for n in range(MAX_MOVED // ENTRIES - 1))
GIVERS = ", ".join(f"Avatar {n}" for n in range(30))
TAKERS = ", ".join(f"Avatar {n}" for n in range(30, 65))
EVERYTHING = {"name": "everything", "change": "all"}

# By table: each command, what its card must say, and its options. Each is undone afterwards.
AT_THE_TABLES = {
    "things": [
        ("item", "From", EVERYTHING | {"who": PACKS, "to": "stash"}),
        ("item", "From", EVERYTHING | {"who": GIVERS, "to": TAKERS}),
        ("item", "at most", EVERYTHING | {"who": "party", "to": "party"}),
        ("item", "Avatar", {"name": "thing aa", "change": "+5", "who": "party"}),
        ("item", "Avatar", {"name": "gold", "change": "+5", "who": "party"}),
        ("hp", "Avatar", {"change": "-1", "who": ", ".join(["party"] * MAX_PARTS)}),
        ("hp", "Avatar", {"change": "-1", "who": BY_NAME}),
        ("aep", "Avatar", {"change": "-1", "who": "party"}),
        ("soak", "soak", {"damage": "2d6", "as": "party"}),
        ("rest", "rest", {}),
        ("character lock", "Locked", {"who": "party"}),
        ("fight effect", "Venom", {"who": "party", "name": "Venom", "each": "-d4", "lasts": 9}),
        ("cast", "Balm", {"power": "Balm", "target": "party", "as": "Avatar 0"}),
        ("use", "thing aa", {"item": "thing aa", "on": "party", "as": "Avatar 0"}),
    ],
    "scores": [
        ("merits award", "Award", {"amount": 300, "who": "party"}),
        ("merits award", "Award", {"amount": 5, "who": "party", "ability": "Lore Aa"}),
        ("call", "Lore", {"score": "Lore Aa"}),
        ("call", "secret", {"score": "Lore Aa", "show": "blind"}),
        ("fight effect", "Luck", {"who": "party", "name": "Luck", "mod": "+5", "on": "Lore Aa"}),
    ],
    "crowd": [("hp", "at most", {"change": "-1", "who": "party"}), ("fight start", "at most", {})],
}
IN_A_FIGHT = [
    ("item", "From", EVERYTHING | {"who": "foes", "to": "stash"}),
    ("item", "From", EVERYTHING | {"who": "Hero", "to": "foes"}),
    ("attack", "Hero", {"target": "Hero", "as": "foes", "with": "d2, d2"}),
    ("fight pass", "pass", {"who": "foes"}),
    ("fight remove", "Out of", {"who": "foes"}),
    ("fight add", "side", {"foe": ", ".join(f"Orc {n + 1}" for n in range(FOES)), "ally": True}),
    ("fight end", "over", {}),
    ("forecast", "Orc", {"foe": f"Orc x{FOES}"}),
]
SEATS = {name: heavy.HEAVY + at for at, name in enumerate([*AT_THE_TABLES, "fight"], 1)}


def full_server():
    bare = {"game": "lejendary", "health": {"current": 900, "maximum": 999}, "speed": 11}
    bare |= {"precision": 40, "abilities": {"Theurgy": 99}}
    things = [{"name": f"thing {word}", "quantity": 100, "dice": "d6"} for word in WORDS]
    things[0] |= {"does": "heals"}
    balm = {"name": "Balm", "ability": "Theurgy", "grade": 1, "dice": "d6", "does": "heals"}
    laden = bare | {"gear": things, "powers": [balm]}
    learned = bare | {"abilities": {f"Lore {word.title()}": 30 for word in WORDS}}
    crowd = MAX_CHARACTERS - 2 * MAX_NAMED - 2
    cast = [
        *((f"Avatar {n}", "things", laden) for n in range(MAX_NAMED)),
        *((f"Sage {n}", "scores", learned) for n in range(MAX_NAMED)),
        *((f"Peasant {n}", "crowd", bare) for n in range(crowd)),
        ("Hero", "fight", laden),
    ]
    characters = [
        {"name": name, "npc": False, "owner": number, "seat": SEATS[table], "sheet": sheet}
        for number, (name, table, sheet) in enumerate(cast, 1)
    ]
    characters.append({"name": "Orc", "npc": True, "seat": SEATS["fight"], "sheet": laden})
    head = {"format": "rollunder", "version": 3, "server": heavy.HEAVY}
    return json.dumps(head | {"characters": characters}).encode()


async def the_longest_lists(folder):
    async with AsyncExitStack() as stack:
        discord, process = await start(stack, folder / "lists.db", (SERVER, heavy.HEAVY))
        await campaigns.play_one_server(discord)
        await heavy.Server(discord).fill([full_server()])
        waits = {}

        async def measure(table, command, expected, options, *, undo=True):
            server = heavy.Server(discord, channel=SEATS[table])
            works = [partial(server.do, command, expected, **options)]
            if undo and expected not in ("at most", "secret") and command != "forecast":
                works.append(server.undo)
            for work in works:
                _, meanwhile_waits, _ = await meanwhile(discord, process, work)
                waits[command] = max(waits.get(command, 0), *meanwhile_waits["writes"])

        for table, commands in AT_THE_TABLES.items():
            for command in commands:
                await measure(table, *command)
        await measure("fight", "fight start", "Turn", {"foe": f"Orc x{FOES}"}, undo=False)
        for command in IN_A_FIGHT:
            await measure("fight", *command)
    for command, wait in waits.items():
        what = f"Longest write beside /{command}"
        report(what, f"{wait * 1e3:.0f} ms", "1500 ms", wait <= 1.5)
