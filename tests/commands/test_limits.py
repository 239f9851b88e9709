import json

import pytest

from bot.actions.base import limits
from bot.records.offers import MAX_BULKY_OFFERS
from bot.rules.battle.fight import MAX_COMBATANTS

NEW = "player1: /character new game:extacy stats:hp 5 name:"


async def test_undo_cannot_pass_the_limit_on_characters(table, monkeypatch):
    monkeypatch.setattr(limits, "MAX_PER_PLAYER", 2)
    await table.refused(f"{NEW}Third", "at most 2")
    await table("player1: /character delete who:Vex")
    await table("player1: [Delete]")
    await table(f"{NEW}Third")
    await table.refused("gm: /undo entry:9", "at most 2")
    await table.refused("gm: /character give who:Mira to:player1", "at most 2")


async def test_an_import_cannot_pass_the_limit_on_macros(table):
    campaign = json.loads(table.file_from(await table("gm: /data export")))
    macros = [{"owner": 5, "name": f"zap{n}", "dice": "d6"} for n in range(101)]
    table.stage.files["c.json"] = json.dumps(
        campaign | {"characters": [], "macros": macros}
    ).encode()
    await table.refused("gm: /data import file:c.json", "100 macros")


@pytest.mark.parametrize(
    ("limit", "line", "why"),
    [
        ("MAX_FIGHTS", "gm: /fight start foe:Goblin x2", "fights open"),
        ("MAX_LEDGER_LINES", "gm: /merits award amount:5 who:Aria", "ledgers hold"),
    ],
)
async def test_what_a_gm_can_pile_up(table, monkeypatch, limit, line, why):
    monkeypatch.setattr(limits, limit, 1)
    await table(line)
    await table("in #other")
    await table.refused(line, why, dice=None)


async def test_ignored_questions_and_files_do_not_pile_up(table):
    for _ in range(MAX_BULKY_OFFERS + 3):
        await table("player1: /check speed")
    for _ in range(2):
        await table.attach("gm: /character import", "b.csv", "Name,Health\nGoblin,9")
    rows = table.rows("offers", "uploads")
    assert (len(rows["offers"]), len(rows["uploads"])) == (MAX_BULKY_OFFERS + 2, 1)


async def test_an_attack_in_the_largest_fight_journals_under_3_kb_on_average(table):
    foes = MAX_COMBATANTS - 3
    await table("gm: /character edit who:Brom stats:health 9999")
    await table(f"gm: /fight start foe:Goblin x{foes} any_order:True")
    before = len(repr(table.rows("journal")))
    for number in range(1, foes + 1):
        await table(f"gm: /attack target:Brom as:Goblin {number}")
    assert (len(repr(table.rows("journal"))) - before) / foes < 3_000
