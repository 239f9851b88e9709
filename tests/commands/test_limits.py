from bot.actions.base import groups, limits
from bot.records.offers import MAX_BULKY_OFFERS
from bot.rules.battle.fight import MAX_COMBATANTS

NEW = "player1: /character new game:extacy stats:hp 5 name:"


async def test_a_limit_stops_a_new_character_but_never_an_undo(table, monkeypatch):
    monkeypatch.setattr(limits, "MAX_PER_PLAYER", 2)
    await table.refused(f"{NEW}Third", "at most 2")
    await table("player1: /character delete who:Vex")
    await table("player1: [Delete]")
    await table(f"{NEW}Third")
    assert "Vex" in await table("gm: /undo entry:9")
    await table.refused("gm: /character give who:Mira to:player1", "at most 2")
    assert "Health 55/60" in await table("player1: /hp -5 who:Aria")


async def test_a_limit_stops_a_spreadsheet_or_a_player_but_not_a_gms_export(table, monkeypatch):
    other, export = table.another_server(), table.file_from(await table("gm: /data export"))
    own = table.file_from(await table("player1: /character export"))
    monkeypatch.setattr(limits, "MAX_CHARACTERS", 0)
    assert "at most 0" in await other.attach("player1: /character import", "a.json", own)
    assert "at most 0" in await other.attach("gm: /character import", "b.csv", "Name,Speed\nOrc,9")
    assert "Imported 8" in await other.attach("gm: /data import", "c.json", export)


async def test_a_command_takes_only_so_many_characters(table, monkeypatch):
    monkeypatch.setattr(groups, "MAX_NAMED", 3)
    await table.refused("gm: /hp change:-1 who:party, Goblin", "at most 3 characters")
    await table.refused("gm: /item name:gold change:+1 who:party, Goblin", "at most 3 characters")
    assert "Brom" in await table("gm: /hp change:-1 who:party")


async def test_open_fights_are_limited(table, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FIGHTS", 1)
    await table("gm: /fight start foe:Goblin x2")
    await table("in #other")
    await table.refused("gm: /fight start foe:Goblin x2", "fights open", dice=None)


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
