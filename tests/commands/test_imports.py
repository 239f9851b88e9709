import json
import re

import pytest

from bot.actions.base import limits
from bot.files.contents import MAX_FILE
from tests.files.test_uploads import Percent, workbook

MANY_ROWS = 150  # enough for a worker to make them
BESTIARY = (
    "Things in the Marsh\r\n\r\n"
    "Name;Health;Precision;Speed;Weapons;Stealth;Armor;Gear\r\n"
    "Bog Imp;15;30;10,5;35%;40;2;spear d20\r\n"
    'Köbold;9;35;12;25;;0;"knife 1-20, sling d20"\r\n'
    ";;;;;;;\r\n"
).encode()
IMPORT = "/character import"


async def test_a_bestiary_comes_in_as_npcs_with_one_undo(empty):
    seen = await empty.attach(f"gm: {IMPORT}", "bestiary.txt", BESTIARY)
    assert seen.private
    assert (
        "**Bog Imp (NPC)**: Health 15/15, Precision 30, Speed 10.5, AEP 42/42, "
        "Weapons 35, Stealth 40, Armor 2, spear d20" in seen
    )
    assert "Weapons 25, Armor 0, knife 1-20 (weapon), sling d20 (weapon)" in seen
    assert "Köbold" in await empty.sheet("kobold")
    await empty("gm: /undo")
    assert empty.state()["characters"] == []


async def test_a_cell_that_cannot_be_read_stops_for_a_preview(empty):
    seen = await empty.attach(
        "gm: /character import", "b.csv", BESTIARY.replace(b";12;", b";fast;")
    )
    assert "Row 5: `Speed: fast` → Note" in seen
    assert empty.state()["characters"] == []


async def test_rows_can_say_that_they_are_not_npcs(empty):
    await empty.attach(
        f"gm: {IMPORT}",
        "b.csv",
        "name,npc,health,precision,speed,merits\nAnn,no,5,5,5,700\nOrc,,5,,,",
    )
    assert "Merits 700" in await empty("gm: /sheet")
    assert "**+700** · Imported" in await empty("gm: /merits log")
    assert "NPC" in await empty.sheet("Orc")


async def test_replacing_asks_first(table):
    before = table.state()
    asked = await table.attach(f"gm: {IMPORT}", "b.csv", "Name,Health\ngoblin,99\nOrc,5")
    assert "replaces Goblin, and adds 1 new" in asked
    assert table.state() == before
    await table.restart(after_days=3)
    await table.at_once("gm: [Replace]", "gm: [Replace]")
    assert await table.health("Goblin") == 99
    await table("gm: /undo")
    assert table.state() == before


@pytest.mark.parametrize("text", ["true", "false"])
@pytest.mark.parametrize("who", ["Mira", "Vex", "Goblin"])
async def test_an_exported_character_imports_equal(table, who, text):
    await table(f"gm: /hp change:-3 who:{who}")
    await table(f"gm: /character edit who:{who}")
    await table("gm: form notes:Owed\\nMerits 5000\\nName: unknown\\nname, rank, number")
    exported = await table(f"gm: /character export who:{who} text:{text}")
    assert exported.private
    other = table.another_server()
    await other.attach(f"gm: {IMPORT}", "file", table.file_from(exported))
    assert (await other.sheet(who)).text.split("\n")[2:] == (await table.sheet(who)).text.split(
        "\n"
    )[2:]


@pytest.mark.parametrize("command", ["/data", "/character"])
async def test_an_export_carries_a_companion(table, command):
    await table("gm: /character play who:Goblin companion:True")
    who = " who:Goblin" if command == "/character" else ""
    exported = table.file_from(await table(f"gm: {command} export{who}"))
    other = table.another_server()
    await other.attach(f"gm: {command} import", "x.json", exported)
    await other("player1: /character new game:lejendary name:Ann stats:H 9, P 9, S 9")
    assert "**Goblin** · unhurt · companion" in await other("player1: /sheet who:party")


async def test_fix_never_cuts_long_notes_short(table):
    await table.attach(f"gm: {IMPORT}", "x.txt", "name: Imp\nH 9, zorb 3\nnotes: " + "a" * 4_001)
    assert "at most 4,000" in await table("gm: [Fix]")


async def test_a_name_with_a_comma_survives_a_stat_block(table):
    await table("gm: /character rename who:Goblin name:Orc, level 3")
    exported = table.file_from(await table("gm: /character export who:Orc text:true"))
    assert "replaces Orc, level 3." in await table.attach(f"gm: {IMPORT}", "x.txt", exported)


async def test_a_players_import_never_changes_merits_or_skips_the_gm(table):
    await table("gm: /merits award amount:5 who:Aria")
    campaign = json.loads(table.file_from(await table("player1: /character export")))
    (aria,) = campaign["characters"]
    aria["merits"]["general"] = 9000
    aria["sheet"]["abilities"]["Weapons"] = 99
    await table.attach(f"player1: {IMPORT}", "aria.json", json.dumps(campaign))
    assert "Aria: Weapons 55 → 99" in (await table("player1: [Replace]")).public
    assert "Weapons 55" in await table.sheet("Aria")
    await table("gm: [Apply]")
    assert "Merits 5" in await table.sheet("Aria")

    aria.update(name="Twin", owner=table.members["player2"].id)
    assert "left out" in await table.attach(f"player1: {IMPORT}", "twin.json", json.dumps(campaign))
    assert (
        "Twin\nLejendary Adventure\nHealth 60/60 ▰▰▰▰▰\nAEP 44/44 ▰▰▰▰▰\nMerits 0"
        in await table("player1: /sheet")
    )


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("name: Mira\nhealth 1, precision 1, speed 1", "taken"),
        ("name: Orc\nnpc: yes\nhealth 1", "Only a GM"),
        ("name: Half\nhealth 1", "needs Precision"),
    ],
)
async def test_what_a_player_cannot_import(table, text, why):
    table.stage.files["x.txt"] = text.encode()
    await table.refused(f"player1: {IMPORT} file:x.txt", why)


async def test_size_is_checked_before_downloading(table):
    table.stage.files["big.csv"] = b"x" * (MAX_FILE + 1)
    await table.refused(f"gm: {IMPORT} file:big.csv", "limit is 10 MB")


@pytest.fixture
async def campaign(table):
    for line in [
        "gm: /setup gm_role:Referee game:lejendary refund_aeps:true",
        "gm: /merits award amount:400 who:party reason:Ünïcode",
        "player1: /merits spend on:weapons",
        "player2: /macro save name:zap dice:2d6",
        "gm: /character lock who:Brom",
        "player3: /character away",
        "gm: /fight start foe:Goblin count:2",
    ]:
        await table(line)
    exported = await table("gm: /data export")
    assert exported.private
    return table.file_from(exported)


async def test_another_server_gets_all_but_channels_and_roles(table, campaign):
    other = table.another_server()
    other.stage.files["c.json"] = campaign
    await other.refused("player1: /data import file:c.json", "Only a GM")
    assert (await other("gm: /data import file:c.json")).private
    expected = json.loads(campaign) | {"server": other.stage.server.id, "tables": [], "stashes": []}
    expected["settings"]["gm_role"] = None
    for character in expected["characters"]:
        character["seat"] = None
    assert json.loads(other.file_from(await other("gm: /data export"))) == expected
    assert "2d6" in await other("player2: /roll zap")


async def test_importing_over_a_server_asks_first_and_can_be_undone(table, campaign):
    await table("gm: /merits award amount:7 who:Aria")
    await table("gm: /setup gm_role:Managers")
    before = table.state()
    assert "and the GM role" in await table.attach("gm: /data import", "c.json", campaign)
    assert table.state() == before
    await table("gm: [Replace]")
    assert table.file_from(await table("gm: /data export")) == campaign
    await table("gm: /undo")
    assert table.state() == before


async def test_a_gm_imports_a_workbook_and_a_player_fights_from_it(empty):
    rows = [
        ["Creature", "H", "S", "Weapons", "Armor", "Harm"],
        ["Imp", 15, 10.5, 35, 2, "d4+2d6"],
    ]
    assert "Imported" in await empty.attach(f"gm: {IMPORT}", "b.xlsx", workbook(Marsh=rows))
    stats = "H 28 P 15 S 12, Weapons 25, flail 2d6+1d8"
    await empty(f"player1: /character new game:lejendary name:Ann stats:{stats}")
    await empty("gm: /fight start foe:Imp", [9, 1])
    await empty("player1: /attack target:Imp", [25, 3, 4, 8])
    assert empty.dice.sides == [100, 6, 6, 8]
    assert await empty.health("Imp") == 2
    await empty("gm: /attack target:Ann", [35, 4, 5, 6, 9, 1])
    assert await empty.health("Ann") == 13


async def test_a_russian_spreadsheet_from_windows(table):
    data = "Name;Health;Speed\nГоблин;15;10\nСерый волк;9;12\n".encode("cp1251")  # noqa: RUF001
    assert "not Unicode" in await table.attach(f"gm: {IMPORT}", "b.csv", data)
    await table("gm: [Import]")
    assert await table.health("Гоблин") == 15


async def test_each_weapon_column_pairs_with_its_damage_column(extacy):
    rows = "Name,HP,Weapon 1,Damage 1,Weapon 2,Damage 2\nThug,9,Gun,2d4,Knife,d4"
    await extacy.attach("gm: /character import", "foes.csv", rows)
    assert "Gun 2d4\nKnife d4" in (await extacy.sheet("Thug")).text.replace(", ", "\n")


async def test_only_a_cells_format_makes_it_a_percentage(extacy):
    rows = [["Name", "HP", "Hit", "Evade", "Strength"], ["Ace", 2, Percent(1), 1, 1]]
    await extacy.attach(f"gm: {IMPORT}", "foes.xlsx", workbook(Foes=rows))
    sheet = (await extacy.sheet("Ace")).text
    assert re.search("HP 2/2.*Hit 100%, Evade 1%, Strength 1", sheet, re.DOTALL)


async def test_an_error_cell_is_not_an_empty_one(empty):
    rows = [["Name", "Health", "Speed"], ["Imp", "#REF!", 9]]
    seen = await empty.attach(f"gm: {IMPORT}", "b.xlsx", workbook(Foes=rows))
    assert "#REF!" in seen
    assert "Import" in seen.buttons
    assert empty.state()["characters"] == []


async def test_the_preview_says_all_that_import_will_do(extacy):
    rows = "Name,HP,Hit,Shells,Weapon\nRaider,5,30,6,gun d6\nMoth,1,30,,\n,3,,"
    seen = await extacy.attach(f"gm: {IMPORT}", "b.csv", rows)
    assert "**Replaces**: Raider\n**Will have no attack**: Moth" in seen
    assert "**Left out: 1**\nRow 4" in seen
    await extacy("gm: choose Shells")
    await extacy("gm: [Evade]")
    await extacy("gm: [Import]")
    assert "Evade 6%" in await extacy.sheet("Raider")


async def test_a_long_import_is_whole_and_is_undone_and_redone_whole(table, monkeypatch):
    rows = "Name,Health\n" + "".join(f"Foe {n},9\n" for n in range(MANY_ROWS + 1))
    before = table.state()
    monkeypatch.setattr(limits, "MAX_CHARACTERS", MANY_ROWS)
    assert "at most" in await table.attach("gm: /character import", "foes.csv", rows)
    assert table.state() == before
    monkeypatch.undo()
    await table.attach("gm: /character import", "foes.csv", rows)
    after = table.state()
    assert len(after["characters"]) == len(before["characters"]) + MANY_ROWS + 1
    await table("gm: /undo")
    assert table.state() == before
    await table("gm: [Redo]")
    assert table.state() == after
