import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.rules.extacy.hero import Hero
from bot.rules.lejendary.avatar import Avatar
from bot.rules.reading.forms import read_form
from bot.rules.reading.writing import as_stat_block
from bot.rules.refusal import Refusal
from tests.strategies import sheets
from tests.table import edited

PIECES = [
    *["health", "speed", "aep", "hit", "armor", "order", "tablets", "sword", "Mend", "theurgy"],
    *["gear:", "powers:", "notes:", "skills", "stats:", "II", "erased", "d20", "4-20", "5", "10,5"],
    *[" ", " ", " ", *',;\n:=-/%"*#.|', "é", "hit 5", "soak", "weapons"],
    *["(", ")", "x2", " pts", " harm", "$", " ft", "12 ", "H", "Good", "Armor:"],
]
CLEAN = "health 60, precision 40, speed 10.5, weapons 55, sword d20, armor 4"


def read_back(sheet):
    return edited(type(sheet)(), as_stat_block(sheet))


@settings(max_examples=300)
@given(sheets)
def test_a_sheet_reads_back_equal(sheet):
    assert read_back(sheet) == sheet


@given(sheets)
def test_an_untouched_form_changes_nothing(sheet):
    edit = read_form(sheet, sheet.boxes()).edit_if_settled()
    assert (edit.entries, edit.removed) == ((), set())


@settings(max_examples=1_500)
@given(
    st.sampled_from([Avatar(), Hero()]),
    st.lists(st.sampled_from(PIECES), max_size=12).map("".join) | st.text(),
)
def test_any_text_is_refused_or_makes_a_sheet_that_reads_back(blank, text):
    try:
        sheet = edited(blank, text, reviewed=True)
    except Refusal:
        return
    assert read_back(sheet) == sheet


@pytest.mark.parametrize(
    "text",
    [
        "HEALTH: 60; Precision=40\r\n\r\nSpeed 10,5\nWEAPONS 55%, sword 1D20, Armour 4.",
        "Ratings\n- hp 60/60\n- precision 40\n- speed 10.50\n\n"
        "Abilities:\n• weapons\t55\nGear:\nsword: d20\narmor 4",
        "**Health** 60 | **Precision** 40 | **Speed** 10.5 | weapon 55 | sword d20 | armor 4",
        "Health 60 prec 40 spd 10.5, weapons (55), Weapon: sword (d20), armor 4",
        "gear: sword d20, health 60, precision 40, speed 10.5, weapons 55, armor 4",
    ],
)
def test_as_people_type_it(text):
    assert edited(Avatar(), text) == edited(Avatar(), CLEAN)


@pytest.mark.parametrize(
    ("blank", "text", "why"),
    [
        (Avatar(), "health 1.000", "whole number"),
        (Avatar(), "health 70/60", "whole number"),
        (Avatar(), "armor d20", "not rolled"),
        (Avatar(), "speed 10.3", "rounded down"),
        (Avatar(), "speed 10, aep 30/50", "Speed x4"),
        (Avatar(), "stealth", "needs a number"),
        (Avatar(), "stealth 35, Stealth 40", "twice"),
        (Avatar(), "stealth 1000", "0 to 999"),
        (Avatar(), "merits 700", "/merits award"),
        (Avatar(), "powers: Mend II", "Ability and Grade"),
        (Avatar(), "powers: Mend theurgy XI", "Ability and Grade"),
        (Avatar(), "sword 20-4", "low end"),
        (Avatar(), "gear: sword 1d6!", "not damage"),
        (Avatar(), "sword 101d6", "1 to 100"),
        (Avatar(precision=5), "-sword", "no `sword`"),
        (Avatar(), "notes: " + "x" * 4001, "4,000"),
        (Avatar(), "abilities: " + ",".join(f"lore{n} 50" for n in range(201)), "200 entries"),
        (Hero(), "gear: Vest 101%", "0 to 100"),
        (Hero(), "powers: Mend theurgy II", "no Powers"),
    ],
)
def test_a_mistake_is_named(blank, text, why):
    with pytest.raises(Refusal, match=why):
        edited(blank, text)


@pytest.mark.parametrize(
    ("edit", "health", "aeps"),
    [
        ("stealth 5", "48/60", "40/44"),
        ("health 65, speed 12", "53/65", "44/48"),
        ("health 50, speed 10.5", "48/50", "40/42"),
        ("health 40, speed 9", "40/40", "36/36"),
        ("health 1/60, aep 3", "1/60", "3/44"),
    ],
)
def test_pools_keep_their_wounds(edit, health, aeps):
    avatar = edited(edited(Avatar(), "health 48/60, speed 11, aep 40/44"), edit)
    assert (str(avatar.health), str(avatar.aeps)) == (health, aeps)


def test_gear_called_aep_reads_back_apart_from_its_plural():
    sheet = edited(Hero(), 'carried: "AEPs" x3, "AEP" x2')
    assert edited(Hero(), as_stat_block(sheet)) == sheet


def test_abilities_keep_their_order_and_details_are_free_text():
    avatar = edited(edited(Avatar(), "stealth 1, archery 2, luck 3; race: Wood Elf"), "archery 9")
    assert list(avatar.abilities.items()) == [("Stealth", 1), ("Archery", 9), ("Luck", 3)]
    assert avatar.details == {"Race": "Wood Elf"}


def test_armor_pieces_add_up():
    assert edited(Avatar(), "armor 4, worn: shield 2").armor == 6
    assert edited(Hero(), "soak 25%, worn: Helm 10%").armor == 35
    assert edited(Hero(), "soak 75%, worn: Helm 50%").armor == 100


def test_what_is_armor_and_what_is_an_ability():
    avatar = edited(
        Avatar(),
        "leather armor 4, shield 2, blackmail 30, stealth 5, gear: arrows x20",
        reviewed=True,
    )
    avatar = edited(avatar, "gear: arrows x19, stealth 40")
    assert (avatar.armor, avatar.abilities) == (6, {"Blackmail": 30, "Stealth": 40})
    assert edited(Avatar(), "abilities: shield 35").abilities == {"Shield": 35}
    assert list(map(avatar.written, avatar.gear)) == ["leather armor 4", "shield 2", "arrows x19"]


def test_an_extacy_entry_on_the_sheet_needs_no_heading():
    hero = edited(Hero(), "con 20, stats: wits 12; skills: climb 40; gear: Vest 10%")
    hero = edited(hero, "wits 13, CLIMB 45, vest 20, -con")
    assert (hero.stats, hero.skills, hero.armor) == ({"Wits": 13}, {"Climb": 45}, 20)


@pytest.mark.parametrize(
    ("blank", "text", "written"),
    [
        (Avatar(), "H: 24 P: 30 S: 11", "Health 24, Precision 30, Speed 11"),
        (Avatar(), "H28/P15/S12", "Health 28, Precision 15, Speed 12"),
        (Avatar(), "Hit Points 45 (6d10+12), Speed 30 ft.", "Health 45, Speed 30"),
        (Avatar(), "health 1,200 fast talk 40", "Health 1200, Fast Talk 40"),
        (Avatar(), "ｈｐ ６０，mace 4–20", "Health 60, mace 4-20"),  # noqa: RUF001
        (Avatar(), "60 Stealth, 12 arrows, gold 50", "Stealth 60, arrows x12, gold x50"),
        (Avatar(), "Helm (2 pts), Armor: scales 3, bite 3 harm", "Helm 2, scales 3, bite 3 damage"),
        (
            Avatar(),
            "gear: 2 daggers d4, 10-foot pole, 50 gp",
            "daggers x2 d4, 10-foot pole, gp x50",
        ),
        (
            Avatar(),
            "gear: pack (rope, oil), sword d8 (magic)",
            "pack (rope, oil), sword (magic) d8",
        ),
        (Avatar(), "hp 9 Gear: - Holy symbol - mace 4-20", "Health 9, Holy symbol, mace 4-20"),
        (Avatar(), "Weapons:\n1. flail 2d6+1d8\n2. bow: 1d6 + 2", "flail 2d6+d8, bow d6+2"),
        (Avatar(), "powers: Zap (Sorcery, Very Good, 2d6)", "Zap Sorcery VI 2d6"),
        (Avatar(), "powers: Vision II enchantment 3", "Vision II Enchantment III"),
        (Hero(), "hp 20 hit 30% int 8", "HP 20, Hit 30%, Int 8"),
        (Hero(), "climb 40%, Rifle (3d4, 40% to hit)", "Climb 40%, Rifle 3d4 hit 40%"),
        (Hero(), "Pistol 2d4 hit 45 Knife d4", "Pistol 2d4 hit 45%, Knife d4"),
    ],
)
def test_what_people_write(blank, text, written):
    sheet = edited(blank, text, reviewed=True).but(notes="")
    assert ", ".join(map(sheet.written, sheet.entries(current_values=False))) == written
