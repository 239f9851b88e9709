import io
import time
from functools import partial

import pytest
from PIL import Image

from bot import worker
from bot.rules.refusal import Refusal
from bot.worker import Job


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("3d4", "Mean: **7.50**\nRange: 3 to 12"),
        ("4d6kh3>=15", "Mean: **12.24**\nRange: 3 to 18\nChance of 15 or more: **23.15%**"),
        ("1d6!", "Mean: **4.20**\nRange: 1 to 71\n*Explosions have no top: the tail is cut"),
        ("0d6+3; 2#d100 30%", "Range: 3 to 3\n**1d100**, each of 2 rolls"),
    ],
)
async def test_odds_come_with_a_chart(empty, typed, shown):
    seen = await empty(f"player1: /odds {typed}", [])
    assert shown in seen.public
    assert Image.open(io.BytesIO(empty.file_from(seen))).width == 800
    assert seen.messages[0].attachments[0].description.startswith("Bar chart")


async def test_odds_that_can_divide_by_zero_are_refused(empty):
    await empty.refused("player1: /odds d6/(d2-1)", "zero")


@pytest.mark.parametrize("typed", ["1000d1000", "(99d99)*(99d99)"])
async def test_heavy_odds_are_stopped_while_play_goes_on(empty, typed):
    answers = await empty.at_once(f"player1: /odds {typed}", "player2: /roll d6")
    assert sum("which is the limit" in answer for answer in answers) == 1
    callbacks = [r.json["data"] for r in empty.env.http_requests if r.path.endswith("/callback")]
    assert callbacks[0]["embeds"][0]["title"] == "player2 rolls"


async def test_one_user_gets_20_a_minute(empty):
    for _ in range(20):
        await empty.refused("player1: /odds nonsense", "can't read")
    await empty.refused("player1: /chances score:15", "20 times a minute")
    await empty.refused("player2: /odds nonsense", "can't read")
    await empty.env.advance_time(60)
    await empty.refused("player1: /odds nonsense", "can't read")


async def test_chances_of_a_check_follow_the_switches(extacy):
    assert "d25: **40%**" in await extacy("player1: /chances score:dex mod:hard")
    await extacy("gm: /setup strictly_under:true")
    assert "**36%**\n*Server switch" in await extacy("player1: /chances score:dex mod:hard")


async def test_against_an_npc_a_player_gets_only_their_own_figures(extacy):
    gm = await extacy("gm: /chances target:Raider as:Vex")
    assert gm.private
    assert "Miss: **70%**\nEvaded: **6%**\nHit: **24%**" in gm
    assert "critical 1%, fumble 5%, self-hit 1%" in gm
    assert "Drops the target" in gm
    player = await extacy("player1: /chances target:Raider")
    alone = await extacy("player1: /chances")
    assert player.text.splitlines()[1:] == alone.text.splitlines()[1:]
    assert "Mean damage per attack: **2.40**" in player


async def test_luck_is_honest_about_small_samples(table):
    await table("player1: /attack target:nobody", [100])
    for _ in range(28):
        await table("player1: /check stealth", [80])
    await table("player2: /check stealth", [1])
    own = await table("player3: /luck who:player1")
    assert "29 rolls\nAverage 80.7 (fair: 50.5)" in own
    assert "Too few rolls" in own
    assert "Unlucky" in await table("player3: /luck")


async def test_the_chart_is_green_where_the_roll_succeeds(empty):
    chart = Image.open(io.BytesIO(empty.file_from(await empty("player1: /odds d6>=5"))))
    greens = [x for x in range(chart.width) if chart.getpixel((x, 300)) == (0x57, 0xD9, 0x8A)]
    assert min(greens) > chart.width * 0.65


def test_a_worker_is_capped_in_memory_and_in_processor_time():
    assert len(worker.run(Job(partial(bytes, 2**20), 5, ""))) == 2**20
    for work in (partial(bytearray, worker.MEGABYTES * 2**20), partial(pow, 7, 10**8)):
        with pytest.raises(Refusal, match="too much"):
            worker.run(Job(work, 0.5, "too much"))


def test_waiting_costs_a_worker_none_of_its_time():
    assert worker.run(Job(partial(time.sleep, 0.6), 0.3, "too much")) is None
