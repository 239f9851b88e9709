import re

import pytest

from bot.app import fair_roll
from tests.table import text_of


@pytest.mark.parametrize(
    ("typed", "rolled", "result"),
    [
        ("3d4+2", [1, 2, 4], "9"),
        ("1D20+4 perception", [7], "11"),
        ("d%", [100], "100"),
        ("d00", [1], "1"),
        ("0d6+3", [], "3"),
        ("1d3", [3], "3"),
        ("1d20 -5", [12], "7"),
        ("1d20+-5", [12], "7"),
        ("1d20−2", [12], "10"),
        ("1d10x10", [4], "40"),
        ("1d6×2", [4], "8"),
        ("1d6+2*3", [1], "7"),
        ("(1d8+4)*2", [3], "14"),
        ("1d6/2", [5], "2"),
        ("(1d6-8)/2", [1], "-4"),
        ("4d6kh3", [1, 4, 5, 6], "15"),
        ("4d6k3", [1, 4, 5, 6], "15"),
        ("4d6d1", [1, 4, 5, 6], "15"),
        ("4d6 k3", [1, 4, 5, 6], "15"),
        ("2d20kl1+5", [18, 3], "8"),
        ("1d6!+2", [6, 6, 1], "15"),
        ("1d6e6", [6, 2], "8"),
        ("1d6 ! fire", [6], "6"),
        ("1d6ro1", [1, 1], "1"),
        ("1d6rr1", [1, 1, 4], "4"),
        ("2d6mi3", [1, 5], "8"),
        ("1d8[fire]+1d4[cold]", [5, 2], "7"),
        ("1d20+6 dex save", [10], "16"),
        ("1d20 please hit", [10], "10"),
        ("1d20 # 2 goblins; +5 later", [10], "10"),
        ("d20 #@everyone", [10], "10"),
        ("d100<=45", [45], "Success"),
        ("1d20+5>=15", [9], "Failure"),
        ("d100 30%", [30], "Success"),
        ("d100 30%", [31], "Failure"),
        ("d25 (15)", [14], "Success"),
        ("d25 (20)", [23], "Failure"),
        ("3#1d6+1", [1, 2, 3], "2, 3, 4"),
        ("3 1d6", [4, 5, 6], "4, 5, 6"),
        ("1d20+1; 1d8", [10, 3], "11, 3"),
    ],
)
async def test_notation(empty, typed, rolled, result):
    seen = await empty(f"player1: /roll {typed}", rolled)
    verdicts = re.findall(r"\*\*(Success|Failure)\*\*", seen.public)
    assert ", ".join(verdicts or re.findall(r"= \*\*(-?\d+)\*\*$", seen.public, re.M)) == result


@pytest.mark.parametrize(
    ("typed", "rolled", "offers"),
    [
        ("1d6r1", [], ["ro1", "rr1"]),
        ("6x4d6", [], ["6#4d6", "6*4d6"]),
        ("100+1", [], ["needs dice"]),
        ("1d20 - sneak", [], ["`#`"]),
        ("1d20 +", [], ["must follow"]),
        ("1d20 1d6", [], ["`+`", "`;`"]),
        ("1d0", [], ["sides"]),
        ("1d6/0", [3], ["zero"]),
        ("d1!", [], ["never end"]),
        ("1d6rr<7", [], ["never end"]),
        ("9999999d999999999", [], ["1,000"]),
    ],
)
async def test_refusals_show_what_would_work(empty, typed, rolled, offers):
    seen = await empty(f"player1: /roll {typed}", rolled)
    assert seen.private
    assert all(offer in seen for offer in offers), seen


async def test_a_comment_pings_nobody(empty):
    seen = await empty("player1: /roll d20 #@everyone <@1> **x")
    assert "\\@everyone \\<@1> \\*\\*x" in seen
    assert empty.env.http_requests[-1].json["data"]["allowed_mentions"] == {"parse": []}


async def test_odd_dice_are_rolled_with_their_own_sides(empty):
    assert "= **63**" in await empty("player1: /roll d3+d5+d25+d30", [3, 5, 25, 30])


async def test_rolling_in_a_direct_message(empty):
    user = empty.members["player1"].user
    empty.dice.faces.extend([4, 5])
    rolled = await user.slash("roll", dice="d6" + "+1" * 100)
    assert text_of(rolled.response).endswith("= **104**")
    assert text_of((await user.click(rolled.response, label="Roll again")).response).endswith(
        "**105**"
    )
    assert "no GM outside" in text_of((await user.slash("roll", dice="d6", show="gm")).response)


@pytest.mark.parametrize("comment", ["short | piped", "long " * 60])
async def test_anyone_can_roll_again_after_a_restart(empty, comment):
    await empty(f"player1: /roll d6+1 # {comment}", [2])
    await empty.restart(after_days=3)
    seen = await empty("player2: [Roll again]", [5])
    assert seen.public.startswith("player2 rolls")
    assert seen.public.endswith("= **6**")


async def test_macros(empty):
    assert (await empty("player1: /macro save name:Fire Bolt dice:2d6")).private
    assert "Fire Bolt\n2d6 [1, 2] + 2 = **5**" in await empty("player1: /roll fire bolt+2", [1, 2])
    assert "at dawn\n2d6 [1, 2] = **3**" in await empty("player1: /roll Fire Bolt at dawn", [1, 2])
    assert await empty.suggestions("player1", "roll", "dice", "fi") == ["Fire Bolt (2d6)"]
    await empty.refused("player1: /roll fire blot", "your macro Fire Bolt")
    await empty.refused("player2: /roll fire bolt", "can't read")
    await empty.another_server().refused("player1: /roll fire bolt", "can't read")
    await empty.refused("player1: /macro save name:x dice:2d", "dice")

    await empty("player1: /macro delete name:fire")
    assert "None yet" in await empty("player1: /macro list")
    await empty.refused("gm: /undo", "nothing to undo")
    assert (await empty("player1: /undo")).private
    assert "**Fire Bolt**: 2d6" in await empty("player1: /macro list")


@pytest.mark.parametrize(("command", "face"), [("/roll d100", 73), ("/check score:stealth", 73)])
@pytest.mark.parametrize(("show", "allowed"), [("gm", {"gm", "player1"}), ("blind", {"gm"})])
async def test_who_sees_a_secret_roll(table, command, face, show, allowed):
    seen = await table(f"player1: {command} show:{show}", [face])
    assert seen.public.startswith("player1 rolls in secret")
    assert "73" not in seen.public
    assert ("73" in seen) == ("player1" in allowed)
    await table.restart(after_days=3)
    for member in table.members:
        peek = await table(f"{member}: [Show me]")
        assert peek.private
        assert ("**73**" in peek) == (member in allowed)
        assert "73" not in await table(f"{member}: /log")
        assert "No checks or attacks" in await table(f"{member}: /luck")
    await table.refused("player1: [Reveal]", "Only a GM")
    assert "**73**" in (await table("gm: [Reveal]")).public


@pytest.mark.parametrize("command", ["/roll d100", "/check score:stealth"])
async def test_a_roll_for_me_leaves_no_trace(table, command):
    before = table.rows()
    seen = await table(f"player1: {command} show:me", [73])
    assert seen.private
    assert "**73**" in seen
    assert table.rows() == before


@pytest.mark.parametrize("sides", [1, 2, 6, 20, 100])
def test_real_dice_show_every_face_and_no_other(sides):
    assert {fair_roll(sides) for _ in range(sides * 60)} == set(range(1, sides + 1))
