import sqlite3
import time
from contextlib import closing

import pytest

from tests.table import text_of


async def test_an_unexpected_error_rolls_back_and_is_logged(table, caplog):
    table.env.bot.roll = lambda sides: 1 // 0
    before = table.rows()
    await table.refused("player2: /cast power:mend", "nothing was saved")  # after paying its AEPs
    await table.refused("player2: /roll d6", "went wrong")
    assert table.rows() == before
    assert [record.exc_info[0] for record in caplog.records if record.exc_info] == [
        ZeroDivisionError
    ] * 2
    caplog.clear()


async def test_a_redelivered_interaction_applies_once(table):
    answers = await table.at_once("player1: /hp -5", "player1: /sheet", deliveries=2)
    assert len(answers) == 2
    assert await table.health("Aria") == 55


async def test_with_the_database_locked_nothing_is_saved_and_reading_works(table):
    with closing(sqlite3.connect(table.config.database)) as other:
        other.execute("BEGIN IMMEDIATE")
        await table.refused("player1: /hp -5", "Nothing was saved: the database is locked")
        assert await table.health("Aria") == 60
    assert "55/60" in await table("player1: /hp -5")


async def test_with_the_disk_full_nothing_is_saved(table):
    await table.env.bot.database.transact(
        lambda c: c.execute("PRAGMA max_page_count = 1").fetchall()
    )
    await table.refused(f"player1: /character edit stats:notes: {'é' * 4_000}", "the disk is full")


async def test_an_answer_that_discord_drops_is_sent_again(table):
    table.env.inject_error("POST", "/interactions/*", status=503)
    assert "55/60" in await table("player1: /hp -5")
    assert await table.health("Aria") == 55


async def test_if_a_private_answer_is_lost_the_channel_hears_that_it_was_saved(table):
    table.env.inject_error("POST", "/interactions/*", status=404, code=10062)
    (told,) = (await table.stage.play("gm: /hp change:-5 who:Goblin")).new
    assert "that was saved" in text_of(told)
    assert "Goblin" not in text_of(told)
    assert await table.health("Goblin") == 10


async def test_every_change_is_synced_to_disk(table):
    pragma = await table.env.bot.database.transact(
        lambda c: c.execute("PRAGMA synchronous").fetchone()
    )
    assert pragma == (2,)  # FULL
    pragma = await table.env.bot.database.transact(
        lambda c: c.execute("PRAGMA fullfsync").fetchone()
    )
    assert pragma == (1,)


@pytest.fixture
def late(table):
    """Dice that take two seconds of Discord's time, and do not fall until the bot has deferred."""
    backend = table.env.backend

    def roll(sides):
        answered = len(backend.http_requests)
        table.env.bot.loop.call_soon_threadsafe(backend.advance_clock, 2)
        for _ in range(1_000):
            if len(backend.http_requests) > answered:
                return 1
            time.sleep(0.01)
        raise AssertionError("The bot never deferred")

    table.env.bot.roll = roll
    return table


async def test_a_late_command_is_deferred_and_still_public(late):
    seen = await late("player1: /check stealth")
    assert [(m.ephemeral, text_of(m).splitlines()[0]) for m in seen.messages] == [
        (False, "Aria checks Stealth")
    ]


async def test_a_late_refusal_is_still_private(late):
    await late.refused("player1: /hp -1d6/0", "divides by zero")


async def test_a_late_press_still_rewrites_its_card(late):
    card = (await late("gm: /call score:stealth")).messages[0]
    seen = await late("player1: [Roll]")
    assert [message.id for message in seen.messages] == [card.id]
    assert "Success" in seen
