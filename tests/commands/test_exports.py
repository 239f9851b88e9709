"""Whatever a server holds can be exported, and whatever was exported can be imported."""

import json
import shutil
from pathlib import Path

import pytest

from bot.actions.server import exporting
from bot.actions.server.import_rows import Batch
from bot.store.store import Store

FIXTURES = Path(__file__).parents[1] / "fixtures"


async def with_a_long_ledger(table, lines):
    export = json.loads(table.file_from(await table("gm: /data export")))
    line = {"at": "2025-01-01T00:00:00Z", "by": 7, "general": 1}
    export["characters"][0] |= {
        "ledger": [line | {"reason": f"evening {n}"} for n in range(lines)],
        "merits": {"general": lines, "awarded": True},
    }
    await table.attach("gm: /data import", "long.json", json.dumps(export))
    assert "Imported 8" in await table("gm: [Replace]")


async def every_part(table, command):
    seen = await table(command)
    parts = [table.file_from(seen)]
    while "Next part" in seen.buttons:
        seen = await table("gm: [Next part]")
        parts.append(table.file_from(seen))
    return parts


def ledger_of(table):
    rows = table.rows("ledger")["ledger"]
    own = sorted(row[1:] for row in rows if row[0] == table.stage.server.id)
    return [json.loads(data)["reason"] for _, _, data in own]


async def test_past_10_000_ledger_lines_awards_undo_and_exports_all_work(table):
    await with_a_long_ledger(table, 10_001)
    assert "Merits 10006" in await table("gm: /merits award amount:5 who:Aria reason:last")
    await table("gm: /character delete who:Aria")
    await table("gm: [Delete]")
    assert "Merits 10006" in await table("gm: /undo")
    other = table.another_server()
    await other.attach(
        "gm: /data import", "c.json", table.file_from(await table("gm: /data export"))
    )
    assert ledger_of(other) == [*(f"evening {n}" for n in range(10_001)), "last"]


@pytest.mark.parametrize("press", ["Replace", "Add only the missing"])
async def test_an_export_too_large_for_one_file_comes_in_parts(table, monkeypatch, press):
    await with_a_long_ledger(table, 70)
    for member in ("player1", "player2"):
        for number in range(20):
            await table(f"{member}: /macro save name:zap{number} dice:d6")
    whole = json.loads(table.file_from(await table("gm: /data export")))
    monkeypatch.setattr(exporting, "_MAX_PART_BYTES", 4_000)
    parts, other = await every_part(table, "gm: /data export"), table.another_server()
    monkeypatch.undo()
    continued = [part for part in parts if b'"earlier_lines": 0' not in part and b"Aria" in part]
    assert "earlier part" in await other.attach("gm: /data import", "c.json", continued[0])
    for part in parts:
        seen = await other.attach("gm: /data import", "c.json", part)
        if "Replace" in seen.buttons:
            await other(f"gm: [{press if press in seen.buttons else 'Replace'}]")
    back = json.loads(other.file_from(await other("gm: /data export")))
    assert back["macros"] == whole["macros"]
    assert back["characters"] == [c | {"seat": None} for c in whole["characters"]]


async def test_parts_are_of_one_moment(table, monkeypatch):
    await with_a_long_ledger(table, 70)
    monkeypatch.setattr(exporting, "_MAX_PART_BYTES", 4_000)
    earlier = await every_part(table, "gm: /data export")
    await table("gm: /data export")
    await table("gm: /item name:gold change:+100 who:Aria")
    assert "Export again" in await table("gm: [Next part]")
    later, other = await every_part(table, "gm: /data export"), table.another_server()
    assert "Still to come: part 2" in await other.attach("gm: /data import", "c.json", earlier[0])
    assert "another export" in await other.attach("gm: /data import", "c.json", later[1])


async def test_a_parts_receipt_names_those_still_to_come(table, monkeypatch):
    for number in range(12):
        await table(f"gm: /character new lejendary name:Orc {number} stats:H 20 npc:true")
    monkeypatch.setattr(exporting, "_MAX_PART_BYTES", 7_000)
    parts, other = await every_part(table, "gm: /data export"), table.another_server()
    assert len(parts) == 3

    async def receipt_for(number):
        seen = await other.attach("gm: /data import", "c.json", parts[number - 1])
        return await other("gm: [Replace]") if "Replace" in seen.buttons else seen

    assert "Still to come: part 2 and any after it." in await receipt_for(1)
    assert "Still to come: part 2." in await receipt_for(3)
    assert "All the parts are in." in await receipt_for(2)
    await other("gm: /undo")
    assert "Still to come: part 2." in await receipt_for(3)
    assert "All the parts are in." in await receipt_for(2)
    # The same files, imported once more and in another order.
    assert "Still to come: part 1 and part 2." in await receipt_for(3)
    assert "Still to come: part 1." in await receipt_for(2)
    assert "All the parts are in." in await receipt_for(1)


async def test_a_part_given_twice_changes_nothing(table, monkeypatch):
    await with_a_long_ledger(table, 70)
    monkeypatch.setattr(exporting, "_MAX_PART_BYTES", 4_000)
    parts, other = await every_part(table, "gm: /data export"), table.another_server()
    for part in [*parts, *parts[:2]]:
        if "Replace" in (await other.attach("gm: /data import", "c.json", part)).buttons:
            await other("gm: [Replace]")
    assert ledger_of(other) == [f"evening {n}" for n in range(70)]


async def test_one_avatars_long_ledger_comes_in_parts_too(table, monkeypatch):
    await with_a_long_ledger(table, 70)
    monkeypatch.setattr(exporting, "_MAX_PART_BYTES", 4_000)
    parts = await every_part(table, "gm: /character export who:Aria")
    ledgers = [json.loads(part)["characters"][0]["ledger"] for part in parts]
    assert len(parts) > 2
    assert [line["reason"] for ledger in ledgers for line in ledger] == ledger_of(table)


@pytest.mark.parametrize("version", [2, 3])
async def test_a_renamed_character_is_not_missing(table, version):
    await table("gm: /merits award amount:300 who:Aria")
    export = json.loads(table.file_from(await table("gm: /data export")))
    for character in export["characters"] if version == 2 else ():
        del character["id"], character["former_names"]
    for line in ("rename who:Aria name:Zoe", "rename who:Zoe name:Zara", "delete who:Brom"):
        await table(f"gm: /character {line}")
    await table("gm: [Delete]")
    asked = await table.attach("gm: /data import", "c.json", json.dumps(export))
    assert "Zara (Aria in the file)" in asked
    assert "Imported 1 character\n**Brom**" in await table("gm: [Add only the missing]")
    assert len(table.state()["characters"]) == 8
    assert len(table.state()["ledger"]) == 1


async def test_characters_who_have_swapped_names_keep_their_own_merits(table):
    await table("gm: /merits award amount:300 who:Aria")
    export = table.file_from(await table("gm: /data export"))
    for who, name in [("Aria", "Zoe"), ("Mira", "Aria")]:
        await table(f"gm: /character rename who:{who} name:{name}")
    await table.attach("gm: /data import", "c.json", export)
    await table("gm: [Replace]")
    assert "Merits 300" in await table.sheet("Zoe")
    assert "Merits 0" in await table.sheet("Aria")


async def test_a_rename_under_an_earlier_release_is_known(empty):
    await empty.env.bot.close()
    shutil.copy(FIXTURES / "odd-2.sqlite", empty.config.database)
    await empty.restart(after_days=1)
    export = (FIXTURES / "export-2.json").read_bytes()
    assert "Zoë (Mira in the file)" in await empty.attach("gm: /data import", "c.json", export)


async def test_an_export_keeps_what_an_npcs_copies_start_with(table):
    await table("gm: /item name:spear change:-1 who:Goblin to:Brom")
    other = table.another_server()
    await other.attach(
        "gm: /data import", "c.json", table.file_from(await table("gm: /data export"))
    )
    await other("gm: /fight start foe:Goblin x1")
    assert "spear" not in await other.sheet("Goblin")
    assert "spear d20" in await other.sheet("Goblin 1")


@pytest.mark.parametrize("name", ["armor", "speed", "weapons", "merits", "name", "sword"])
@pytest.mark.parametrize("who", ["Aria", "Mira"])
async def test_a_text_export_imports_whatever_a_thing_is_called(table, name, who):
    assert "+1" in await table(f'gm: /item name:"{name}" change:+1 who:{who}')
    export = table.file_from(await table(f"gm: /character export who:{who} text:true"))
    other = table.another_server()
    assert "Imported" in await other.attach("gm: /character import", "sheet.txt", export)
    assert other.file_from(await other(f"gm: /character export who:{who} text:true")) == export


async def test_a_character_that_changes_while_a_large_import_is_prepared_is_not_overwritten(
    table, monkeypatch
):
    rows = "".join(f"Orc{n},9,9\n" for n in range(200))
    run = table.env.bot.workers.run

    async def slowly(server, job, handle):
        result = await run(server, job, handle)
        if isinstance(result, Batch):
            await table.env.bot.database.transact(lambda c: wound(Store(c, server)))
        return result

    def wound(store):
        (goblin,) = store.characters.all(name="Goblin")
        store.characters.put(goblin.with_health(goblin.sheet.health.plus(-5)))

    monkeypatch.setattr(table.env.bot.workers, "run", slowly)
    await table.attach("gm: /character import", "b.csv", f"Name,Health,Speed\nGoblin,15,9\n{rows}")
    assert "has just changed" in await table("gm: [Replace]")
    monkeypatch.undo()
    assert "Imported 201" in await table("gm: [Replace]")
    assert await table.health("Goblin") == 10


async def test_a_missing_character_whose_name_another_has_taken_still_comes_back(table):
    export = table.file_from(await table("gm: /data export"))
    for line in ("/character delete who:Brom", "[Delete]", "/character rename who:Mira name:Brom"):
        await table(f"gm: {line}")
    await table.attach("gm: /data import", "c.json", export)
    await table("gm: [Add only the missing]")
    assert [await table.health(name) for name in ("Brom", "Brom (imported)")] == [45, 70]


async def test_another_servers_stashes_come_to_the_table_where_they_are_imported(table):
    await table("gm: /item name:gold change:+5 who:stash")
    await table("in #extacy")
    await table("gm: /item name:gold change:+7 who:stash")
    file, other = table.file_from(await table("gm: /data export")), table.another_server()
    await other.attach("gm: /data import", "all.json", file)
    await other("gm: /setup game:extacy")
    assert "gold x12" in await other("gm: /sheet who:party")


async def test_an_npcs_stat_block_keeps_its_dice_and_what_was_taken_from_it(table):
    await table("gm: /character edit who:Goblin stats:H 11-19")
    await table("gm: /item name:everything change:all who:Goblin to:stash")
    block = table.file_from(await table("gm: /character export who:Goblin text:True")).decode()
    assert ("Health 11-19" in block, "spear d20, Armor 2" in block) == (True, True)
