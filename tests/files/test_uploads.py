import io
import json
import zipfile
from datetime import date

import odfdo
import openpyxl
import pytest

from bot.files.campaign import Campaign
from bot.files.contents import Contents
from bot.files.uploads import read_upload
from bot.records.imports import Choices, Upload
from bot.rules.refusal import Refusal

CSV = 'Name,Health,Speed,Weapons,Gear\nKöbold,9,10.5,25,"knife 1-20, sling d20"\nD’Arc,20,8,40,\n'
BLOCK = "name: Köbold\nhealth 9, speed 10.5\nweapons 25\ngear: knife 1-20, sling d20\n"


def contents(data, name="upload.txt", **choices):
    data = data.encode() if isinstance(data, str) else data
    found = read_upload(Upload(name, data), Choices(**choices), {})
    assert isinstance(found, Contents), found
    return found


def read(*arguments, **choices):
    return [packed.unpacked() for packed in contents(*arguments, **choices).characters]


def previewed(*arguments, **choices):
    return read(*arguments, **choices), contents(*arguments, **choices).preview


def as_export(text):
    return Campaign().to_file(packed.json for packed in contents(text).characters).decode()


def entries(character):
    return list(map(character.sheet.written, character.sheet.entries(current_values=False)))


@pytest.mark.parametrize("text", [CSV, BLOCK, as_export(CSV)], ids=["csv", "block", "json"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", "\n\n"])
def test_encodings_and_line_ends(text, encoding, line_end):
    assert read(text.replace("\n", line_end).encode(encoding), previewed=True) == read(text)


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
    assert read(f"Name,Speed\n{name},5")[0].name == name


def test_what_else_a_spreadsheet_holds():
    text = "```csv\nName,Speed,Habitat,Page,Notes\nImp,5,Bogs,9,Shy\nWolf,6\nTotal,11\n```"
    imp, wolf = read(text)
    assert (imp.sheet.notes, wolf.sheet.notes) == ("Habitat: Bogs\nPage: 9\nShy", "")


def test_a_bestiarys_other_columns_make_no_weapons():
    text = (
        "Name,Type,Speed,Number,Lair,Armor,Attack\nWolf,Beast,9,2d6,packs of 2d6,hide 2,bite d8\n"
    )
    wolf, _ = read(text + "Imp,npc,5,1,cave,chain mail 4,")
    assert ([weapon.name for weapon in wolf.sheet.weapons], wolf.sheet.armor) == (["bite"], 2)
    assert wolf.sheet.notes == "Type: Beast\nNumber: 2d6\nLair: packs of 2d6"


def test_an_export_does_not_depend_on_how_typed_names_are_guessed():
    campaign = json.loads(as_export(CSV))
    campaign["characters"][0]["sheet"]["gear"] = [{"name": "Dragonskin", "armor": 5}]
    assert read(json.dumps(campaign))[0].sheet.armor == 5


def test_an_extacy_spreadsheet():
    (raider,) = read(
        "Name,HP,Hit %,Leather,Climb,Stats,Weapon\nRaider,20,30,25%,40%,wits 9,Gun 2d4"
    )
    assert entries(raider) == [
        "HP 20",
        "Hit 30%",
        "Wits 9",
        "Climb 40%",
        "Leather 25%",
        "Gun 2d4",
    ]


@pytest.mark.parametrize(
    ("data", "why"),
    [
        ("Name,Speed" + ",x" * 192 + ("\nOrc" + ",1" * 193) * 1_000, "100,000 cells"),
        ("Name,Health\nOrc,1", "which game"),
        ('Name,Speed,Notes\nOrc,1,"big\nImp,2,small', "Row 2 has a quote"),
        ("Name,Speed\n", "1,000 rows"),
        ("Name,Speed\n" + "Orc,1\n" * 1001, "1,000 rows"),
        (r"{\rtf1\ansi Name,Speed}", "RTF"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "old Office"),
        (b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "password"),
        ("Name,Speed,Notes\nOrc,1," + "x" * 200_000, "Row 2: A cell"),
        (as_export(CSV).replace("Köbold", r"K\ud83d"), r"hex escape at line \d+ column \d+"),
        ("name: Orc\nspeed 5\nname: Imp\nspeed 6", "one character"),
        ("", "no entries"),
        (b"PK\3\4", "workbook"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\x81", "not a text file"),
        ('{"format": "rollunder",\n', "line 2"),
        ('{"name": "Orc"}', "not a Rollunder export"),
        ('{"format": "rollunder", "version": 99}', "newer"),
        ('{"format": "rollunder", "characters": [{"name": 5}]}', "characters.0.name"),
        (as_export(CSV).replace("10.5", "NaN"), "speed"),
        ("[" * 17 + "]" * 17, "not a Rollunder export"),
        ("[" * 100_000, "recursion limit exceeded at line 1 column"),
        ('{"version": ' + "1" * 5_000 + "}", "number out of range at line 1 column"),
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
    campaign = json.loads(as_export(CSV))
    campaign["characters"][0]["sheet"].update(change)
    with pytest.raises(Refusal, match="Köbold"):
        read(json.dumps(campaign))


def test_sheets_are_not_taken_for_a_servers_data():
    with pytest.raises(Refusal, match="/character import"):
        read(as_export(CSV), whole_server=True)


@pytest.mark.parametrize(
    ("row", "why"),
    [
        ("Imp,10,5,d4,", "Row 3: `d4` has no title"),
        (",10", "Row 3: It has no name"),
        ("ORC,2", "Row 3: An earlier one is also called `ORC`"),
        ("Undead", "Row 3: `Undead` is only a name"),
        ("Average,5", "Row 3: It sums up"),
        ("#REF!,5", "Row 3: It has no name. That is an error"),
    ],
)
def test_a_row_that_cannot_be_read_is_left_out_and_named(row, why):
    characters, preview = previewed(f"Name,Speed,Harm\nOrc,1,d8\n{row}")
    assert [character.name for character in characters] == ["Orc"]
    assert why in preview.left_out[0]
    assert not preview.needs_no_checking


@pytest.mark.parametrize(
    ("cells", "why"),
    [
        ("4O,", "not a number"),
        ("#DIV/0!,", "an error"),
        ("35.5,", "rounded down"),
        ("0.35,", "Weapons 35"),
        *((f"5,{day}", "is a date") for day in ["20-Apr", "Apr-20", "4/20/2026", "20.04.2026"]),
    ],
)
def test_a_cell_that_is_not_sure_is_named(cells, why):
    characters, preview = previewed(f"Name,Weapons,Harm\nOrc,1,d8\nImp,{cells}")
    (remark,) = preview.remarks
    assert remark.startswith("Row 3")
    assert why in remark
    assert not preview.needs_no_checking
    assert not characters[1].sheet.weapons


def test_rows_that_the_header_does_not_head_are_left_out_and_named():
    text = "Imp,5,8\nName,Health,Speed\nOrc,9,7\nNAME,Health,Speed\nElf,3,2\n"
    text += "Name,Speed,Health\nRat,12,1"
    characters, preview = previewed(text)
    assert [character.name for character in characters] == ["Orc", "Elf"]
    assert [why[:5] for why in preview.left_out] == ["Row 1", "Row 6", "Row 7"]


def test_health_is_never_a_percentage():
    (orc,), preview = previewed(workbook(Foes=[["Name", "HP", "Hit"], ["Orc", Percent(20), 35]]))
    assert (orc.sheet.health, preview.needs_no_checking) == (None, False)


def test_a_row_called_max_is_a_foe_unless_it_sums_up_the_others():
    foes = "Name,Health,Speed\nOrc,20,9\nImp,5,12\n"
    assert read(foes + "Max,7,7")[-1].name == "Max"
    assert read(foes + "Max,20,12")[-1].name == "Imp"


@pytest.mark.parametrize(("hit", "last"), [("35%", "Max"), ("60%", "Rat"), ("d6", "Max")])
def test_a_row_called_max_is_judged_by_its_own_percentage(hit, last):
    foes = f"Name,HP,Hit\nOrc,20,60\nImp,5,60\nBat,2,5\nRat,2,10%\nMax,20,{hit}"
    assert read(foes, game="extacy")[-1].name == last


def test_a_markdown_table_is_a_table_whatever_its_titles():
    text = "# Bestiario\n| Chi | Vita | Dove |\n|--|--|--|\n| Orco | 9 | a |\n| Lupo | 4 | b |"
    assert [c.name for c in read(text, "x.md", game="extacy")] == ["Orco", "Lupo"]


def test_braces_do_not_make_a_stat_block_json():
    found = read_upload(Upload("x.txt", b"{{block\nhp 9, str 8\n}}"), Choices(game="extacy"), {})
    assert [entry.name for entry in found.reading.proposed_edit.entries][:2] == ["HP", "Strength"]


@pytest.mark.parametrize(
    ("text", "expected", "plain"),
    [
        ("Creature,HP,Speed (ft)\nOrc,45 (6d10+12),30 ft.", "Health 45, Speed 30", False),
        ('Monster,Health,Weapons,Armor\nOrc,"1,200",84*,none', "Health 1200, Weapons 84", True),
        ("Name,Speed,Weapon,Harm\nOrc,9,spear,4-20", "Speed 9, spear 4-20", True),
        ("| Name | Speed |\n|---|---|\n| Orc | 9 |", "Speed 9", True),
        (",Orc,Imp\nH,20,9\nS,11,12\nStealth,30,40", "Health 20, Speed 11, Stealth 30", True),
        ("Name,Speed,Hit Dice,AC,XP,Gold\nOrc,9,2d8,15,100,50", "Speed 9, Gold x50", False),
        (
            "Name,Speed,Climbing,Shield,Bite\nOrc,9,45,2,d6",
            "Speed 9, Climbing 45, Shield 2, Bite d6",
            False,
        ),
        ("Name,Hit,Grit,Level\nOrc,30,12,3", "Hit 30%, Grit 12", False),
        ("Name,Speed,speed,Health\nOrc,9,8,varies\nImp,1,1,1", "Speed 9", False),
    ],
)
def test_how_columns_are_read(text, expected, plain):
    characters, preview = previewed(text, "x.csv")
    orc = characters[0]
    assert ", ".join(entry for entry in entries(orc) if entry != orc.sheet.notes) == expected
    assert (orc.name, preview.needs_no_checking) == ("Orc", plain)


@pytest.mark.parametrize(
    ("names", "encoding"),
    [(["Гоблин", "Серый волк"], "cp1251"), (["Żółw błotny", "Wąż"], "cp1250")],
)
def test_other_windows_code_pages(names, encoding):
    text = "Name;Health;Speed\n" + "".join(f"{name};15;10\n" for name in names)
    assert [character.name for character in read(text.encode(encoding))] == names


class Percent(float):
    """A cell with a percentage's format."""


def workbook(merge=None, **pages):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for title, rows in pages.items():
        page = book.create_sheet(title)
        for row in rows:
            page.append(row)
        for cell in (cell for row in page for cell in row if isinstance(cell.value, Percent)):
            cell.number_format = "0%"
        if merge:
            page.merge_cells(merge)
    book.save(file)
    return file.getvalue()


def test_a_workbook_with_percents_dates_and_two_sheets():
    data = workbook(
        Marsh=[
            [],
            [None, "In the marsh"],
            [None, "Name", "Speed", "Weapons", "Harm"],
            [None, "Imp", 10.5, Percent(0.35), "d8"],
            [None, "Hag", 1, Percent(1), "2-12"],
            [None, "Wolf", 12, 2, date(2026, 1, 20)],
        ],
        Hills=[["Name", "Speed"], ["Orc", 9]],
    )
    characters, preview = previewed(data, "b.xlsx")
    assert list(map(entries, characters)) == [
        ["Speed 10.5", "Weapons 35", "Harm d8"],
        ["Speed 1", "Weapons 100", "Harm 2-12"],
        ["Speed 12", "Weapons 2", "Harm: 2026-01-20"],
    ]
    assert "is a date" in preview.remarks[0]
    assert preview.other_pages == ["Hills"]
    assert read(data, page="Hills")[0].name == "Orc"


@pytest.mark.parametrize(
    ("speed", "merge", "plain"), [(9, None, True), ("=B2+1", None, False), (9, "B2:B3", False)]
)
def test_formulas_with_no_value_and_merged_cells_bring_up_the_preview(speed, merge, plain):
    rows = [["Name", "Speed", "Health"], ["Imp", 8, 5], ["Orc", speed, 9]]
    assert contents(workbook(merge, Foes=rows)).preview.needs_no_checking == plain


@pytest.mark.parametrize(
    ("titles", "cells", "attacks"),
    [
        ("Weapon,Damage", "sword +1,d8", ["sword +1 d8"]),
        ("Damage,Weapon", "1-3,bite", ["bite 1-3"]),
        ("Attack,Damage", "claws x2,1-6", ["claws 1-6", "claws 1-6"]),
        ("Weapon,Damage", "2 Bites,1d6", ["Bites d6", "Bites d6"]),
        ("Damage 1,Attack 1,Damage 2,Attack 2", "d4,bite,d6,tail", ["bite d4"]),
        ("Attack", "2 claws", ["claws d20", "claws d20"]),
    ],
)
def test_a_weapon_gets_the_dice_in_the_column_beside_it(titles, cells, attacks):
    (lynx,) = read(f"Name,Health,Precision,Speed,{titles}\nLynx,9,30,9,{cells}".encode())
    assert [lynx.sheet.written(weapon) for weapon in lynx.sheet.weapon_per_attack(None)] == attacks
    assert not any(weapon.name.startswith("Damage") for weapon in lynx.sheet.weapons)


def test_each_weapon_in_a_list_gets_the_dice_beside_it():
    (cat,) = read(b'Name,Precision,Weapon,Damage\nCat,20,"claw, bite",1-3')
    assert [cat.sheet.written(weapon) for weapon in cat.sheet.weapons] == ["claw 1-3", "bite 1-3"]


def test_titles_down_the_side_with_no_values_are_no_table():
    with pytest.raises(Refusal, match="no header row"):
        read(",Health\n,Speed", "foes.csv")


def test_a_bare_word_below_the_name_is_an_entry_and_one_above_it_is_not():
    upload = Upload("orc.txt", b"My foes\nname: Orc\nSword\nhealth 9, speed 8")
    review = read_upload(upload, Choices(), {})
    assert [proposal.text for proposal in review.reading.proposals] == ["Sword"]


def test_current_health_may_repeat_the_maximum_beside_it():
    (drone,) = read(b"Name,HP,Max HP,Hit\nDrone,8/12,12,40")
    assert str(drone.sheet.health) == "8/12"


def test_a_sheets_extent_is_checked_before_its_cells_are_made():
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"], book.active["XFD1048576"] = "Name", "stray"
    book.save(file)
    with pytest.raises(Refusal, match="reaches row 1,048,576"):
        read(file.getvalue())


def test_a_workbook_that_was_cut_short():
    with pytest.raises(Refusal, match="damaged"):
        read(workbook(Foes=[["Name", "Speed"], ["Orc", 9]])[:-200])


def packed(**files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return file.getvalue()


def unpacked(data):
    archive = zipfile.ZipFile(io.BytesIO(data))
    return {name: archive.read(name).decode() for name in archive.namelist()}


def test_a_pivot_table_does_not_make_a_workbook_damaged():
    files = unpacked(workbook(Foes=[["Name", "Speed"], ["Orc", 9]]))
    relationships = "http://schemas.openxmlformats.org/%s/2006/relationships"
    files["xl/worksheets/_rels/sheet2.xml.rels"] = (
        f'<Relationships xmlns="{relationships % "package"}"><Relationship Id="rId1" '
        f'Type="{relationships % "officeDocument"}/pivotTable" Target="../pivot.xml"/>'
        "</Relationships>"
    )
    files["xl/pivot.xml"] = "<pivotTableDefinition/>"
    with pytest.raises(TypeError):
        openpyxl.load_workbook(io.BytesIO(packed(**files)))
    assert read(packed(**files))[0].name == "Orc"


def test_the_strict_format_is_named():
    files = unpacked(workbook(Foes=[["Name", "Speed"], ["Orc", 9]]))
    usual, strict = (
        "schemas.openxmlformats.org/spreadsheetml/2006",
        "purl.oclc.org/ooxml/spreadsheetml",
    )
    with pytest.raises(Refusal, match="Strict"):
        read(packed(**{name: text.replace(usual, strict) for name, text in files.items()}))


def test_a_fraction_under_a_percent_sign_is_proposed_as_a_percentage():
    (orc,), preview = previewed("Name,HP,Hit %\nOrc,9,0.35")
    assert (entries(orc), preview.needs_no_checking) == (["HP 9", "Hit 35%"], False)


def test_an_opendocument_spreadsheet():
    book, table, file = odfdo.Document("spreadsheet"), odfdo.Table("Foes"), io.BytesIO()
    table.set_values([["Name", "Speed", "Weapons", "Stealth"], [None, 10.5, None, 1]])
    table.set_cell("C2", odfdo.Cell(0.35, cell_type="percentage"))
    linked, text = odfdo.Cell(), odfdo.Paragraph()
    text.append(odfdo.Link("https://example.com/imp", text="Imp"))
    linked.append(text)
    table.set_cell("A2", linked)
    book.body.clear()
    book.body.append(table)
    book.save(file)
    (imp,) = read(file.getvalue(), "b.ods")
    assert (imp.name, entries(imp)) == ("Imp", ["Speed 10.5", "Weapons 35", "Stealth 1"])


def test_a_workbook_is_measured_before_it_is_unpacked():
    with pytest.raises(Refusal, match="30 MB"):
        read(packed(sheet=" " * (30 * 2**20 + 1)), "b.xlsx")


@pytest.mark.parametrize("sealed", ["content.xml", "encrypted-package"])  # its parts, or all as one
def test_an_ods_file_with_a_password_is_named(sealed):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:encryption-data/>")
        archive.writestr(sealed, bytes(range(256)))
    with pytest.raises(Refusal, match="password"):
        read(file.getvalue(), "foes.ods")
