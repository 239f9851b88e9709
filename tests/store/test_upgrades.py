"""Databases with odd things in them, each made by a release from the script beside it."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from bot.store.schema import migrate

FIXTURES = Path(__file__).parents[1] / "fixtures"


async def test_a_number_in_front_of_a_name_is_a_quantity_only_if_it_must_be(upgraded):
    table = await upgraded("odd-1.sqlite")
    assert "2 handed sword 2d20" in await table.sheet("Aria")
    assert "arrows x12, torches x3" in await table.sheet("Aria")
    assert "44 Magnum 2d6" in await table.sheet("Vex")
    assert "Miss" in await table("player1: /attack target:nobody with:2 handed sword", [99])


async def test_one_in_two_fights_keeps_the_effects_of_both(upgraded):
    table = await upgraded("odd-1.sqlite")
    sheet = await table.sheet("Aria")
    assert all(e in sheet for e in ("Dazed (2 Counts left)", "Blessed (5 Counts left)", "Prone"))


async def test_a_lost_weapon_stays_lost_under_its_new_name(upgraded):
    table = await upgraded("odd-1.sqlite")
    await table("in #extacy")
    await table("gm: /fight show")
    await table.refused("player1: /attack target:Raider with:Grenade", "is lost until round 5")


@pytest.mark.parametrize(("grade", "carried_over"), [("ıı", True), ("??", False)])  # noqa: RUF001
async def test_a_pending_edit_never_stops_the_upgrade(upgraded, grade, carried_over):
    table = await upgraded(
        "odd-1.sqlite", f"UPDATE offers SET data = replace(data, char(305, 305), '{grade}')"
    )
    assert ('"name":"Zap","ability":"Theurgy","grade":2' in repr(table.rows())) == carried_over
    assert await table.health("Mira") == 45


async def test_lone_copies_in_mid_fight_become_their_npcs(upgraded):
    table = await upgraded("odd-2.sqlite")
    await table("gm: /fight end")
    assert await table.health("Boss") == 60
    assert "gold x60" in await table.sheet("Guard")
    assert "gold x10" in await table("gm: [Loot]")
    await table("gm: /fight start foe:Guard x1")
    assert "gold" not in await table.sheet("Guard 1")


async def test_undo_goes_back_through_the_fights_of_lone_copies(upgraded):
    table, healths = await upgraded("odd-2.sqlite"), []
    for _ in range(8):
        assert "someone" not in await table("gm: /undo")
        healths.append(await table.health("Boss"))
        if len(healths) == 6:
            assert "**Boss** · hurt" in await table("gm: /fight show")
    assert healths == [80, 80, 80, 80, 80, 80, 90, 90]
    assert "gold" not in await table.sheet("Guard")


def test_a_lone_copy_stays_one_if_its_npc_was_changed_meanwhile(tmp_path):
    with closing(sqlite3.connect(shutil.copy(FIXTURES / "odd-2.sqlite", tmp_path))) as database:
        database.executescript(
            "INSERT INTO journal SELECT server, (SELECT max(number) - 1 FROM log), 'characters', "
            "key, data FROM characters WHERE name = 'Boss' AND NOT fight"
        )
        migrate(database, 2)
        copies = database.execute("SELECT name FROM characters WHERE fight ORDER BY name")
        assert copies.fetchall() == [("Boss",), ("Goblin 1",)]


async def test_a_log_reads_as_its_own_release_read_it(upgraded):
    table, text = await upgraded("log-2.sqlite"), b""
    for channel in ("lejendary", "extacy"):
        for member in ("gm", "player1"):
            await table(f"in #{channel}")
            await table(f"{member}: /log")
            text += table.file_from(await table(f"{member}: [Download]"))
    assert text.decode() == (FIXTURES / "log-2.log").read_text(encoding="utf-8")


async def test_an_old_logs_recap_knows_failed_powers_and_allies(upgraded):
    table = await upgraded("log-2.sqlite")
    await table("in #lejendary")
    recap = await table("player1: /recap")
    assert "Went down: Guard.\nFelled: Goblin x2." in recap
    assert "Mira failed to cast Mend." in recap


async def test_an_old_log_undoes_to_its_start(upgraded):
    table = await upgraded("log-2.sqlite")
    await table("in #lejendary")
    while "nothing to undo" not in (undone := await table("gm: /undo")):
        assert "Undone" in undone
    assert "nobody called" in await table.sheet("Aria")


async def test_0_3_0s_purchases_marks_and_refusals_read_as_they_did(upgraded):
    table = await upgraded("odd-3.sqlite")
    await table("player1: /log")
    log = table.file_from(await table("player1: [Download]")).decode()
    for told in [
        "Mira spent 3000 Merits: Speed 12 → 13\n",
        "Mira spent 2500 Merits: New Ability Luck 20\n",
        "Mira spent 3000 Merits: New Power Mind Bolt Psychogenics II d6 harms\n",
        "declined a change for Mira\n",
        "edited Brom: Added dagger d4 (weapon)\n",
    ]:
        assert told in log
    await table("in #extacy")
    assert "marked Vex asked whether to evade each hit" in await table("player1: /log")


async def test_0_3_0s_stashes_loot_and_waiting_pack_hold_what_they_did(upgraded):
    table = await upgraded("odd-3.sqlite")
    stash = "sword d20, Mira's sword d8\nArmor 6 spare, gold x100\nPotion x2 2d10 heals"
    assert stash in await table.sheet("party")
    assert "bow · Weapons 55" in await table("player1: /attack target:nobody", [99, 99])
    loot = await table.press("gm", "loot|{loot}")
    assert "copper x6\nOrc's spear x2 d8\ngold x6\nHelm x2 (2 armor)\nmaul 2d20\ngold x70" in loot
    assert "gold x76" in await table("gm: [All to Aria]")
    assert "staff x1, Memory Tablet x2" in await table.press("gm", "items|{items}")
    assert "Tablets 0" in await table.sheet("Mira")
    await table("gm: /fight end")
    assert "Loot\narrows x5" in await table("gm: [Loot]")
    await table("in #extacy")
    await table("gm: /setup game:lejendary")  # so that only the upgrade can know the things' game
    assert "Plate 40% spare, Pistol 2d4 hit 45%" in await table.sheet("party")
    await table.refused("gm: /item name:Plate change:1 who:stash to:Aria", "from Extacy")
