import re
import shutil
from pathlib import Path

import pytest

from bot.records.forgetting import Forgotten
from bot.rules.value import Value
from bot.store import erasure
from bot.store.repositories import LAYOUTS
from bot.store.schema import checked_version
from tests.gateway import add_bot, remove_bot


async def leave_traces(table):
    """As player1, under several names, and in everybody else's records."""
    for line in [
        "gm: /merits award amount:400 who:party reason:Held the bridge",
        "player1: /merits spend on:weapons",
        "player1: /macro save name:zap dice:2d6",
        "player1: /roll d6 show:gm",
        "player1: /character rename who:Aria name:Zo*ë",
        "gm: /character delete who:Vex",
        "gm: [Delete]",
        "gm: /fight start foe:Goblin count:2",
        "dice 30 9 30 9 30 9",
        "player1: /attack target:Goblin 1",
        "player1: /attack target:Mira",
        "gm: /attack target:Zo as:Goblin 1",
        "gm: /fight effect who:Goblin 2 name:Held",
        "gm: /call score:stealth",
        "player1: [Roll]",
        "player2: /cast power:fire target:Zo",
        "gm: /hp -1",
        "gm: /character export who:Zo",
        "gm: /character import file:Zo-ë-2026-01-01.json",
        "gm: /character edit who:Zo",
        "gm: /item name:gold change:+5 who:party",
        "player2: /hp change:+2 who:Zo",
        "gm: /forecast foe:Goblin",
        "player1: /check precision",
        "gm: /undo",
        "gm: [Same dice]",
        "player1: /check speed",
    ]:
        await table(line)


async def test_after_a_forget_the_user_is_in_no_table(table):
    await leave_traces(table)
    traces = [str(table.members["player1"].id), "player1", "Aria", "Zo*ë", "Vex", "zap"]
    assert all(trace in repr(table.rows()) for trace in traces)
    await table.refused("player1: /data forget", "cannot be undone")
    assert (await table("player1: [Erase]")).text.count("is erased") == 1
    assert [trace for trace in traces if trace.lower() in repr(table.rows()).lower()] == []
    on_disk = b"".join(path.read_bytes() for path in table.config.database.parent.glob("*.db*"))
    assert [trace for trace in traces if trace.encode() in on_disk] == []

    assert "Merits 400" in await table.sheet("Mira")
    assert await table.health("Goblin 1") == 8
    while "Undone" in await table("gm: /undo"):
        assert "Aria" not in repr(table.state())
    await table.refused("gm: /sheet who:Mira", "nobody called")
    assert table.state()["ledger"] == []


async def test_a_character_that_was_given_away_keeps_its_history(table):
    await table("player1: /character give who:Aria to:player2")
    for line in (
        "gm: /merits award amount:5 who:Aria",
        "gm: /character delete who:Aria",
        "gm: [Delete]",
    ):
        await table(line)
    await table("player1: /data forget")
    await table("player1: [Erase]")
    assert str(table.members["player1"].id) not in repr(table.rows())
    await table("gm: /undo")
    assert "Merits 5" in await table.sheet("Aria")
    await table("gm: /undo")
    assert "Merits 0" in await table.sheet("Aria")


@pytest.mark.parametrize("name", ["Id", "Kind", "Stealth"])
async def test_a_name_that_is_also_a_word_takes_no_purchase_or_button_with_it(table, name):
    await table(f"player1: /character rename who:Aria name:{name}")
    await table("gm: /merits award amount:300 who:Brom reason:he will hold")
    await table("player3: /merits spend on:stealth")
    await table("gm: /roll d20 show:blind")
    await table("player1: /data forget")
    await table("player1: [Erase]")
    assert "Stealth 20 → 21\n<t:1767225600:D> · **+300** · he will hold" in await table(
        "player3: /merits log"
    )
    assert "Revealed" in await table("gm: [Reveal]")


async def test_a_gms_npcs_and_awards_stay(table):
    await table("gm: /merits award amount:400 who:party")
    await table("gm: /data forget")
    await table("gm: [Erase]")
    assert str(table.members["gm"].id) not in repr(table.rows())
    assert await table.health("Goblin") == 15
    assert "**+400**" in await table("player1: /merits log")


@pytest.mark.parametrize(("press", "left"), [("Erase", True), ("Erase in every server", False)])
async def test_forgetting_in_one_server_or_all(table, press, left):
    other = table.another_server()
    await other("player1: /macro save name:zap dice:d6")
    await other("player1: /data forget")
    await other(f"player1: [{press}]")
    assert (str(table.members["player1"].id) in repr(table.rows())) == left
    assert "zap" not in repr(table.rows())


def servers_in(table):
    return {
        row[0]
        for name, rows in table.rows().items()
        if name not in ("clock", "erasures")
        for row in rows
    }


async def test_a_manager_erases_the_server(table):
    await leave_traces(table)
    await table("gm: /data forget whose:server")
    await table("gm: [Erase]")
    assert servers_in(table) == set()


@pytest.mark.parametrize("comes_back", [False, True])
async def test_a_server_that_removed_the_bot_goes_after_30_days(table, comes_back):
    server = table.stage.server
    await remove_bot(table.env, server)
    await table.env.advance_time(29 * 86_400)
    assert servers_in(table) == {server.id}
    if comes_back:
        await add_bot(table.env, server)
    await table.env.advance_time(2 * 86_400)
    assert servers_in(table) == ({server.id} if comes_back else set())


async def test_erasure_knows_every_table_and_kind_of_record(table):
    await leave_traces(table)
    await table("gm: /setup game:lejendary sure_hits:true")
    await table("gm: /character edit who:Goblin stats:leather 4")
    await table("gm: [Save]")
    await table("gm: /item name:gold change:+5 who:stash")
    history, of_nobody = (
        {"log", "log_seats", "journal", "departed", "namesakes"},
        {"servers", "trackers", "clock", "erasures", "pending_erasures"},
    )
    repositories = {layout.table: layout.model for layout in LAYOUTS}
    assert set(table.rows()) == {
        *repositories,
        *erasure.TABLES_WITH_A_USER_COLUMN,
        *history,
        *of_nobody,
    }
    forgotten = Forgotten(1, frozenset(), lambda _: None)
    for name, model in repositories.items():
        (row, *_) = table.rows(name)[name]
        record = model.model_validate_json(next(c for c in row if str(c).startswith("{")))
        assert forgotten.what_stays(record) == record
    with pytest.raises(NotImplementedError):
        forgotten.what_stays(Value())


@pytest.mark.parametrize("whose", ["me", "server"])
async def test_restore_repeats_the_erasures_made_since_the_backup(table, whose):
    await leave_traces(table)
    backup = table.config.backups.take("manual", table.env.now())
    member = "player1" if whose == "me" else "gm"
    await table(f"{member}: /data forget whose:{whose}")
    await table(f"{member}: [Erase]")
    await table.env.bot.close()
    assert table.config.backups.restore(backup, table.env.now()).erasures == 1
    assert str(table.members["player1"].id) not in repr(table.rows())
    assert ("Mira" in repr(table.rows())) == (whose == "me")


async def test_an_erased_server_is_backed_up_and_logged_and_a_restore_keeps_it(table, caplog):
    server = table.stage.server
    await remove_bot(table.env, server)
    await table.env.advance_time(31 * 86_400)
    (backup,) = table.config.backups.of_kind("erasure")
    assert f"Erasing server {server.id}" in caplog.text
    await table.env.bot.close()
    table.config.backups.restore(backup, table.env.now())
    await table.restart()
    await remove_bot(table.env, server)
    await table.env.advance_time(20 * 86_400)
    assert "Aria" in repr(table.state())


async def forget(table, member):
    await table(f"{member}: /data forget")
    await table(f"{member}: [Erase]")


@pytest.mark.parametrize("first_restored", [False, True])
async def test_restore_keeps_a_character_that_was_given_away_before_the_erasure(
    empty, first_restored
):
    backups = empty.config.backups
    earliest = backups.take("manual", empty.env.now())
    for name in ("Kept", "Erased"):
        await empty(f"player1: /character new game:extacy name:{name} stats:hp 9")
    backup = backups.take("manual", empty.env.now())
    await empty("player1: /character give who:Kept to:player2")
    await forget(empty, "player1")
    await empty.env.bot.close()
    for file in [earliest, backup] if first_restored else [backup]:
        backups.restore(file, empty.env.now())
    await empty.restart()
    assert "HP 8/9" in await empty("player2: /hp -1 who:Kept")
    assert not re.search(f"Erased|{empty.members['player1'].id}", repr(empty.rows()))


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("erased", [False, True])
async def test_restoring_the_backup_from_before_an_upgrade_keeps_its_format(empty, version, erased):
    await empty.env.bot.close()
    shutil.copy(
        Path(__file__).parents[1] / f"fixtures/database-{version}.sqlite", empty.config.database
    )
    await empty.restart(after_days=1)
    if erased:
        await empty("player1: /character give who:Vex to:player2")
        await forget(empty, "player1")
    await empty.env.bot.close()
    (backup,) = empty.config.backups.of_kind("migration")
    assert empty.config.backups.restore(backup, empty.env.now()).erasures == erased
    assert checked_version(empty.config.database) == version
    assert (str(empty.members["player1"].id) in repr(empty.rows())) != erased
    names = {row[2] for row in empty.rows("characters")["characters"]}
    assert ("Aria" in names, {"Vex", "Mira"} < names) == (not erased, True)
    await empty.restart()
    assert "casting Fire Lance" in await empty("gm: /fight show")


async def test_a_host_who_runs_the_bot_once_a_week_keeps_the_log_for_90_days(table):
    await table("player1: /roll d6 show:gm")
    kept = []
    for _ in range(14):
        await table.env.bot.close()
        await table.restart(after_days=7)
        await table("player1: /sheet")
        kept.append("secret" in repr(table.rows("log", "offers")))
    assert kept == [True] * 12 + [False] * 2


async def restored(table, backup):
    await table.env.bot.close()
    table.config.backups.restore(backup, table.env.now())
    await table.restart()


async def test_a_gift_that_a_restore_took_back_does_not_save_a_character_from_erasure(table):
    backup = table.config.backups.take("manual", table.env.now())
    await table("player1: /character give who:Aria to:player2")
    await restored(table, backup)
    await forget(table, "player1")
    await restored(table, backup)
    assert ("Aria" in repr(table.rows()), "Mira" in repr(table.rows())) == (False, True)


async def test_an_erasure_is_not_repeated_on_what_was_made_after_going_back_to_format_1(empty):
    await empty.env.bot.close()
    shutil.copy(Path(__file__).parents[1] / "fixtures/database-1.sqlite", empty.config.database)
    await empty.restart(after_days=1)
    await forget(empty, "player1")
    await restored(empty, empty.config.backups.of_kind("migration")[0])
    await empty("player1: /character new game:extacy name:Later stats:hp 9")
    await restored(empty, empty.config.backups.take("manual", empty.env.now()))
    assert await empty.health("Later") == 9
