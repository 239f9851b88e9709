"""The heaviest things that the limits let one server do."""

import io
import json

import openpyxl

from bot.files.campaign import MAX_EXPORTED_LINES
from bot.files.grids import MAX_CELLS, MAX_ROWS
from bot.records.characters import MAX_CHARACTERS
from bot.records.settings import MAX_SERVER_MACROS
from bot.rules.battle.fight import MAX_COMBATANTS
from bot.rules.sheets.sheet import MAX_BOX
from tests.loopback import GM, SERVER

HEAVY = SERVER + 1
ATTACKS = 5_000
_STATS = "health 99999, precision 40, speed 11, weapons 55, sword d20, armor 4"


def rows(number, columns):
    titles = ["Name", "Health", *(f"Lore{chr(97 + n // 26)}{chr(97 + n % 26)}" for n in range(200))]
    return [titles[:columns], *([f"Foe {n}", *[35] * (columns - 1)] for n in range(number))]


def csv(table):
    return "\n".join(",".join(map(str, row)) for row in table).encode()


def workbook(table):
    book, data = openpyxl.Workbook(write_only=True), io.BytesIO()
    page = book.create_sheet()
    for row in table:
        page.append(row)
    book.save(data)
    return data.getvalue()


def export(characters, lines=0, items=0, notes=0, first=0, macros=0):
    """Each character has that many ledger lines, items and letters of notes."""
    line = {"at": "2026-01-01T00:00:00Z", "by": GM, "general": 250, "reason": "Held the bridge"}
    sheet = {
        "game": "lejendary",
        "health": {"current": 60, "maximum": 60},
        "precision": 40,
        "speed": 11,
        "gear": [{"name": f"curious thing{n}", "quantity": n} for n in range(items)],
        "notes": "n" * notes,
    }
    avatars = [
        {"name": f"Avatar {n}", "npc": False, "owner": n + 1, "sheet": sheet}
        | {"ledger": [line] * lines, "merits": {"general": 250 * lines}}
        for n in range(first, first + characters)
    ]
    saved = [
        {"owner": n // 100 + 1, "name": f"m{n}", "dice": "d6 # ".ljust(500, "x")}
        for n in range(macros)
    ]
    campaign = {"format": "rollunder", "version": 2, "server": HEAVY, "characters": avatars}
    return json.dumps(campaign | {"macros": saved}, separators=(",", ":")).encode()


def largest_server():
    """Files that fill a server: every character, sheet and macro, and 500,000 ledger lines."""
    yield export(0, macros=MAX_SERVER_MACROS)
    for first in range(0, MAX_CHARACTERS, 200):
        yield export(200, lines=250, items=175, notes=MAX_BOX, first=first)


def files():
    widest = rows(MAX_ROWS - 1, MAX_CELLS // MAX_ROWS)
    return {
        "wide.csv": csv(rows(1_000, 194)),
        "long.csv": b"Name,Health\n" + b"a,1\n" * 2_500_000,
        "too-many.json": export(1, lines=MAX_EXPORTED_LINES + 1),
        "widest.csv": csv(widest),
        "widest.xlsx": workbook(widest),
        "sheets.json": export(MAX_CHARACTERS, items=50, notes=2_800),
        "ledgers.json": export(MAX_CHARACTERS, lines=MAX_EXPORTED_LINES // MAX_CHARACTERS),
    }


class Server:
    """Each method is one heavy thing, and checks that it was done."""

    def __init__(self, discord, server=HEAVY, channel=HEAVY):
        self._discord, self._where = discord, {"server": server, "channel": channel}

    async def do(self, command, expected, **options):
        card = await self._discord.card(command, **self._where, **options)
        assert expected in str(card["embeds"]), (command, card["embeds"])
        return card

    async def refused(self, name):
        command = "data import" if name.endswith(".json") else "character import"
        await self.do(command, "00 ", file=name)

    async def import_table(self, name):
        preview = await self.do("character import", "Foe 0", file=name, game="lejendary")
        await self.do("[Import]", "Imported", on=preview)

    async def import_server(self, name):
        await self.do("data import", "Imported", file=name)

    async def import_again(self, name):
        question = await self.do("data import", "Replace", file=name)
        await self.do("[Replace]", "Imported", on=question)

    async def export_server(self):
        """Returns the parts."""
        card = await self.do("data export", "characters")
        parts = [card["file"]]
        while card.get("components"):
            card = await self.do("[Next part]", "characters", on=card)
            parts.append(card["file"])
        return parts

    async def fill(self, files):
        for file in files:
            self._discord.files["part.json"] = file
            await self.import_server("part.json")

    async def undo(self):
        await self.do("undo", "Undone")

    async def set_up_a_fight(self):
        for name in ("Hero", "Orc"):
            await self.do(
                "character new", name, game="lejendary", name=name, stats=_STATS, npc=name == "Orc"
            )
        await self.do("fight start", "Turn", foe=f"Orc x{MAX_COMBATANTS - 1}")

    async def group_attacks(self):
        for _ in range(ATTACKS // 118):
            await self.do("attack", "Hero", target="Hero", **{"as": "Orc", "with": "d2, d2"})

    async def single_attacks(self):
        for number in range(ATTACKS):
            await self.do("attack", "Orc", target=f"Orc {number % 59 + 1}", **{"as": "Hero"})

    async def forecast(self):
        await self.do("forecast", "fight")

    async def odds(self):
        await self.do("odds", "limit", dice="100d100kh50")

    async def read_the_log(self):
        await self.do("[Download]", "", on=await self.do("log", "Orc"))
        await self.do("recap", "Orc")
        await self.do("luck", "rolls")

    async def erase(self, whose):
        question = await self.do("data forget", "Erase", whose=whose)
        await self.do("[Erase]", "is erased", on=question)
