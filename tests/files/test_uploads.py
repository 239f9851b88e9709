import json

import pytest

from bot.files.uploads import Upload, read_characters, read_server
from bot.rules.refusal import Refusal

CSV = 'Name,Health,Speed,Weapons,Gear\nKöbold,9,10.5,25,"knife 1-20, sling d20"\nD’Arc,20,8,40,\n'
BLOCK = "name: Köbold\nhealth 9, speed 10.5\nweapons 25\ngear: knife 1-20, sling d20\n"


def read(data, name="upload.txt", game=None):
    data = data.encode() if isinstance(data, str) else data
    return read_characters(Upload(name, data), game, None, gm=True)


@pytest.mark.parametrize(
    "text", [CSV, BLOCK, read(CSV).to_file().decode()], ids=["csv", "block", "json"]
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", "\n\n"])
def test_encodings_and_line_ends(text, encoding, line_end):
    assert read(text.replace("\n", line_end).encode(encoding)) == read(text)


@pytest.mark.parametrize(
    "text",
    [
        "sep=;\nNAME;HEALTH;SPEED;WEAPONS;GEAR\n"
        "Köbold;9;10,5;25%;knife 1-20, sling d20\nD’Arc;20;8;40\n;;;;",
        "My bestiary\t\t\n\nname\thealth\tspeed\tweapons\tgear\t\n"
        "Köbold\t9\t10.5\t25\tknife 1-20; sling d20\t\nD’Arc\t20.0\t8\t40\t-",
        ',Speed , "Health", Name, Weapons %, Gear\n'
        ',10.5, 9, Köbold , 25, "knife 1-20\nsling d20"\n,8, 20, D’Arc, 40,',
    ],
)
def test_spreadsheets_as_people_save_them(text):
    assert read(text) == read(CSV)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("x.txt", "# Köbold\n\nHEALTH: 9\nSpeed\t10,5\nWeapons = 25\nGEAR\nknife 1-20\nsling d20"),
        ("Köbold.txt", "health 9; speed 10.5; weapons 25; knife 1-20; sling d20"),
        ("x.txt", f"Things in the Marsh\n\n{BLOCK}"),
        ("x.txt", "Name: Köbold, health 9, speed 10.5, weapons 25, knife 1-20, sling d20"),
    ],
)
def test_stat_blocks_as_people_type_them(name, text):
    assert read(text, name) == read(BLOCK)


@pytest.mark.parametrize("name", ["旦姑都泛旦姑", "Гоблин", "땁복샵", "Melu 👩‍🔬", "Ñ", "℃ x"])
def test_utf_8_is_never_taken_for_anything_else(name):
    assert read(f"Name,Speed\n{name},5").characters[0].name == name


def test_what_else_a_spreadsheet_holds():
    text = "```csv\nName,Speed,Habitat,Page,Notes\nImp,5,Bogs,9,Shy\nWolf,6\nTotal,11\n```"
    imp, wolf = read(text).characters
    assert (imp.sheet.notes, wolf.sheet.notes) == ("Habitat: Bogs\nPage: 9\nShy", "")


def test_a_bestiarys_other_columns_make_no_weapons():
    text = (
        "Name,Type,Speed,Number,Lair,Armor,Attack\nWolf,Beast,9,2d6,packs of 2d6,hide 2,bite d8\n"
    )
    wolf, _ = read(text + "Imp,npc,5,1,cave,chain mail 4,").characters
    assert ([weapon.name for weapon in wolf.sheet.weapons], wolf.sheet.armor) == (["bite"], 2)
    assert wolf.sheet.notes == "Type: Beast\nNumber: 2d6\nLair: packs of 2d6"


def test_an_export_does_not_depend_on_how_typed_names_are_guessed():
    campaign = json.loads(read(CSV).to_file())
    campaign["characters"][0]["sheet"]["gear"] = [{"name": "Dragonskin", "armor": 5}]
    assert read(json.dumps(campaign)).characters[0].sheet.armor == 5


def test_an_extacy_spreadsheet():
    (raider,) = read(
        "Name,HP,Hit %,Leather,Climb,Stats,Weapon\nRaider,20,30,25%,40%,wits 9,Gun 2d4"
    ).characters
    assert list(map(str, raider.sheet.entries())) == [
        "HP 20/20",
        "Hit 30%",
        "Wits 9",
        "Climb 40%",
        "Leather 25%",
        "Gun 2d4",
    ]


@pytest.mark.parametrize(
    ("data", "why"),
    [
        ("Name,Speed\nOrc,10,5", "Row 2, column `3`"),
        ("Name,Speed\n,10", "Row 2, column `Name`"),
        ("Name,Speed\nOrc,1\n\nORC,2", "Row 4, column `Name`"),
        ("Name,Speed,NPC\nOrc,1,boss", "Row 2, column `NPC`"),
        ("Name,Speed,Stealth\nOrc,1,4O", "Row 2, column `Stealth`"),
        ("Name,Speed\nUndead\nOrc,1", "Row 2.*only a name"),
        ("Name,Speed,Gear\nOrc,1,axe d0", "Row 2, column `Gear`"),
        ("Name,Speed,speed\nOrc,1,2", "two columns"),
        ("Name,Hit,Climb\nOrc,1,2", "column `Climb`.*heading"),
        ("Name,Health\nOrc,1", "which game"),
        ('Name,Speed,Notes\nOrc,1,"big\nImp,2,small', "Row 2 has a quote"),
        ("Orc 9\nspeed 5", "name or an entry"),
        ("Name,Speed\n", "1,000 rows"),
        ("Name,Speed\n" + "Orc,1\n" * 1001, "1,000 rows"),
        ("A title\nOrc\nspeed 5", "Is the name"),
        ("name: Orc\nspeed 5\nname: Imp\nspeed 6", "one character"),
        ("", "no entries"),
        (b"PK\3\4", "workbook"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\x81", "not a text file"),
        ('{"format": "rollunder",\n', "line 2"),
        ('{"name": "Orc"}', "not a Rollunder export"),
        ('{"format": "rollunder", "version": 2}', "newer"),
        ('{"format": "rollunder", "characters": [{"name": 5}]}', "characters.0.name"),
        (read(CSV).to_file().replace(b"10.5", b"NaN"), "speed"),
        ("[" * 17 + "]" * 17, "16 deep"),
        ("[" * 100_000, "16 deep"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_refusal_names_the_cause(data, why):
    with pytest.raises(Refusal, match=why):
        read(data)


@pytest.mark.parametrize(
    "change",
    [
        {"speed": 10.3},
        {"abilities": {"Weapons": 10**6}},
        {"health": {"current": 9, "maximum": 1}},
        {"gear": [{"name": "axe", "dice": "lots"}]},
    ],
)
def test_an_edited_export_obeys_the_rules_for_typed_sheets(change):
    campaign = json.loads(read(CSV).to_file())
    campaign["characters"][0]["sheet"].update(change)
    with pytest.raises(Refusal, match="Köbold"):
        read(json.dumps(campaign))


def test_sheets_are_not_taken_for_a_servers_data():
    with pytest.raises(Refusal, match="/character import"):
        read_server(Upload("x.json", read(CSV).to_file()))
