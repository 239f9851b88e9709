import pytest

NEW = "/character new game:lejendary"
STATS = "stats:health 10, precision 10, speed 10"


async def test_the_sheet(table):
    await table("gm: /merits award amount:25 who:Aria ability:weapons")
    await table("gm: /merits award amount:700 who:Aria")
    await table("player1: /hp -12")
    await table("player1: /aep -4")
    seen = await table("player1: /sheet")
    assert seen.private
    assert seen.buttons == ["Show", "Edit", "Play"]
    for text in ("Health 48/60", "AEP 40/44", "Weapons 55", "Merits 700, plus 25 for Weapons"):
        assert text in seen
    assert "Health 48/60" in (await table("player1: [Show]")).public
    assert (await table("player2: /sheet who:aria")).buttons == []


async def test_a_new_character_through_the_form_and_a_restart(empty):
    opened = await empty("player1: /character new game:extacy name:Vex")
    assert list(opened.boxes) == ["stats", "skills", "gear", "notes"]
    await empty.restart()
    seen = await empty(
        "player1: form stats:hp 30, wits 9 skills:climb 40 gear:Vest 25% notes:Skills, none"
    )
    for text in ("HP 30/30", "Wits 9", "Climb 40%", "Vest 25% (soak)", "Skills, none"):
        assert text in seen.public


async def test_a_mistake_offers_the_form_with_everything_still_typed(empty):
    await empty.refused(
        f"player1: {NEW} name:Aria stats:health 60, speed x, weapons 55, sword d20", "`speed x`"
    )
    boxes = (await empty("player1: [Fix]")).boxes
    assert boxes == {
        "ratings": "Health 60\nspeed x",
        "abilities": "Weapons 55",
        "gear": "sword d20",
        "powers": "",
        "notes": "",
    }
    await empty.refused("player1: form ratings:health 60, speed 11", "needs Precision")
    assert (await empty("player1: [Fix]")).boxes["ratings"] == "Health 60\nSpeed 11"
    assert "Weapons 55" in await empty("player1: form ratings:health 60, speed 11, precision 4")


async def test_fixing_a_one_line_edit_keeps_the_rest_of_the_sheet(table):
    await table.refused("player1: /character edit stats:-mace, stealth x", "`stealth x`")
    boxes = (await table("player1: [Fix]")).boxes
    assert (boxes["abilities"], boxes["gear"]) == ("Weapons 55\nStealth 35", "sword d20\nArmor 4")
    seen = await table(f"player1: form ratings:{boxes['ratings'].replace('th x', 'th 40')}")
    assert seen.public.splitlines()[1:] == ["Removed mace 4-20", "Stealth 35 → 40"]


async def test_a_form_saves_only_what_was_changed_in_it(table):
    await table("player1: /character edit")
    await table("gm: /hp change:-20 who:Aria")
    await table("gm: /character edit who:Aria stats:weapons 60, luck 5")
    seen = await table("player1: form abilities:Weapons 55\\nStealth 36 gear:mace 4-20\\nsword d20")
    assert seen.public.splitlines()[1:] == ["Removed Armor 4", "Stealth 35 → 36"]
    sheet = await table.sheet("Aria")
    assert all(
        text in sheet for text in ("Health 40/60", "Weapons 60", "Luck 5", "mace 4-20\nsword d20")
    )


@pytest.mark.parametrize(
    "stats", ["weapons 56", "health 61", "speed 11.5", "archery 5", "Sight psychogenic I"]
)
async def test_raising_what_merits_buy_waits_once_any_were_awarded(table, stats):
    await table("gm: /merits award amount:1 who:Aria")
    before = table.state()
    assert "waits for a GM" in (await table(f"player1: /character edit stats:{stats}")).public
    assert table.state() == before
    await table.refused("player1: [Apply]", "Only a GM")
    assert "is changed" in (await table("gm: [Apply]")).public
    assert table.state() != before


@pytest.mark.parametrize("stats", ["weapons 54", "intellect 90", "axe d20", "Mend theurgy I"])
async def test_other_edits_wait_only_on_a_locked_sheet(table, stats):
    await table("gm: /merits award amount:1 who:Aria")
    await table("gm: /character lock who:Aria")
    assert "locked" in await table(f"player1: /character edit stats:{stats}")
    await table.refused("player1: /character delete who:Aria", "locked")
    await table("gm: /character lock who:Aria")
    assert "is changed" in await table(f"player1: /character edit stats:{stats}")


@pytest.mark.parametrize(
    ("name", "why"),
    [("ARIÁ", "taken"), ("Party", "meaning"), ("nobody", "meaning"), ("a" * 81, "80")],
)
async def test_names_that_cannot_be_used(table, name, why):
    await table.refused(f"player2: {NEW} name:{name} {STATS}", why)
    await table.refused(f"player2: /character rename who:Mira name:{name}", why)


async def test_a_name_stays_text(table):
    seen = await table(f"player1: {NEW} name:**x'); DROP TABLE log;-- @everyone {STATS}")
    assert "\\*\\*x'); DROP TABLE log;-- \\@everyone joins" in seen
    assert "\\*\\*x'); DROP TABLE log;-- \\@everyone" in await table("player1: /log")


async def test_which_character_acts(table):
    await table(f"player1: {NEW} name:Second {STATS}")
    assert "Second" in await table("player1: /sheet")
    await table("player1: /character play who:aria")
    await table("in #lejendary/side")
    assert "Aria" in await table("player1: /sheet")
    await table("in #elsewhere")
    assert "Mira" in await table("player2: /powers")
    assert (await table.refused("player1: /hp -1", "Which")).buttons == ["Aria", "Vex", "Second"]
    await table("gm: /setup game:extacy")
    assert "HP 29/30" in await table("player1: /hp -1")


async def test_with_nobody_seated_the_party_is_all_of_that_game(table):
    await table("in #elsewhere")
    seen = await table("gm: /merits award amount:5 who:party")
    assert [name for name in ("Aria", "Mira", "Brom", "Vex") if name in seen] == [
        "Aria",
        "Mira",
        "Brom",
    ]


async def test_deleting_asks_first_and_can_be_undone(table):
    await table("gm: /merits award amount:5 who:Aria")
    before = table.state()
    await table.refused("player1: /character delete who:Aria", "Delete Aria?")
    await table.refused("player1: [Cancel]", "Cancelled")
    await table("player1: /character delete who:Aria")
    await table("player1: [Delete]")
    assert table.rows("ledger") == {"ledger": []}
    await table.refused("gm: /sheet who:Aria", "nobody called")
    await table("player1: /undo")
    assert table.state() == before


async def test_a_player_cannot_give_away_a_character_with_merits(table):
    await table("gm: /merits award amount:5 who:Aria")
    await table.refused("player1: /character give who:Aria to:player2", "Only a GM")


async def test_giving_a_character(table):
    await table("player1: /character give who:Aria to:player2")
    await table.refused("player1: /hp change:-1 who:Aria", "not yours")
    assert "Mira" in await table("player2: /sheet")
    await table("gm: /character give who:Goblin to:player1")
    assert "Health 15/15" in await table("player1: /sheet")


async def test_long_lists_and_sheets_are_paged(table):
    rows = "\n".join(f"Orc {n:02},5,5" for n in range(30))
    await table.attach("gm: /character import", "orcs.csv", f"name,health,speed\n{rows}")
    assert "Orc 29" not in await table("gm: /character list")
    await table("gm: [More]")
    assert "Orc 29" in await table("gm: [More]")
    await table("player1: /character edit stats:notes: " + "*" * 3_990 + " the end")
    assert "the end" not in await table("player1: /sheet")
    await table("player1: [More]")
    assert "the end" in await table("player1: [More]")


@pytest.mark.parametrize(
    ("member", "command", "option", "typed", "offered"),
    [
        ("player1", "attack", "target", "", ["Goblin", "Mira", "Brom", "nobody"]),
        ("player1", "attack", "with", "", ["sword (d20)", "mace (4-20)"]),
        ("player1", "attack", "as", "", ["Aria", "Vex"]),
        ("player1", "check", "score", "st", ["Stealth (35)"]),
        ("player1", "merits spend", "on", "wea", ["Weapons (55 → 56: 300 Merits)"]),
        ("player2", "cast", "power", "lance", ["Fire Lance (VII, 8 AEPs)"]),
        ("gm", "hp", "who", "r", ["Raider", "party", "Aria", "Mira", "Brom"]),
        ("gm", "fight add", "foe", "go", ["Goblin"]),
        ("gm", "fight start", "foe", "Aria, 2 gob", ["Aria, 2 Goblin"]),
        ("gm", "hp", "who", "Aria,mi", ["Aria, Mira"]),
        ("gm", "fight effect", "name", "Bless", ["Bless"]),
        ("gm", "check", "score", "", []),
    ],
)
async def test_autocomplete(table, member, command, option, typed, offered):
    await table("gm: /character play who:Goblin")
    assert await table.suggestions(member, command, option, typed) == offered
