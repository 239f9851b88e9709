import pytest


@pytest.mark.parametrize(
    ("options", "face", "shown"),
    [
        ("stealth", 35, "Stealth 35\nd100 = **35**: **Success**"),
        ("STE", 36, "**Failure**"),
        ("stealth mod:+10", 45, "Stealth 35 + 10 (easier): needs 45\nd100 = **45**: **Success**"),
        ("stealth mod:-50", 1, "**Success**\n01 is perfect"),
        ("stealth mod:90", 100, "**Failure**\n00 always fails"),
        ("precision", 40, "Precision 40\nd100 = **40**: **Success**"),
        ("Speed x3", 33, "Speed x3 = 33\nd100 = **33**: **Success**"),
        ("speed×4", 45, "**Failure**"),
        ("120", 99, "Score 120\nd100 = **99**: **Success**"),
    ],
)
async def test_lejendary_checks(table, options, face, shown):
    assert shown in (await table(f"player1: /check {options}", [face])).public


async def test_base_ratings_are_checked_at_their_maximum(table):
    await table("player1: /character edit stats:health 5/60, intellect 70, speed 10.5")
    assert "Success" in await table("player1: /check health", [60])
    assert "Success" in await table("player1: /check intellect", [70])
    assert "Speed x3 = 31" in await table("player1: /check speed x3", [31])


@pytest.mark.parametrize("typed", ["speed", "speed x1", "speed x5"])
async def test_a_speed_check_asks_for_its_multiple(table, typed):
    asked = await table.refused(f"player1: /check {typed} mod:5", "x2, x3 or x4")
    assert asked.buttons == ["Speed x2", "Speed x3", "Speed x4"]
    assert "Speed x2 = 22 + 5" in (await table("player1: [Speed x2]", [27])).public


async def test_a_missing_ability_offers_the_base_ratings(table):
    asked = await table.refused("player1: /check stelth", "Did you mean Stealth")
    assert asked.buttons == ["Stealth", "Health", "Precision", "Speed x2", "Speed x3", "Speed x4"]
    assert "Precision 40" in (await table("player1: [Precision]", [9])).public


@pytest.mark.parametrize(
    ("line", "face", "shown"),
    [
        ("player1: /check dex", 14, "d25 (15) = **14**: **Success**"),
        ("player1: /check dex", 15, "**Success**"),
        ("player1: /check dex mod:-20", 1, "**Failure**"),
        ("player1: /check climb mod:+60", 100, "d100 40% = **100**: **Success**"),
        ("player2: /check dex mod:Very Hard", 8, "needs 8\nd25 (18) = **8**: **Success**"),
        ("player2: /check dex mod:Very Hard", 9, "**Failure**"),
        ("player1: /check repair mod:very hard", 45, "needs 45\nd100 60% = **45**: **Success**"),
        ("player1: /check repair mod:very hard", 46, "**Failure**"),
        ("gm: /check 15", 15, "d25 (15) = **15**: **Success**"),
        ("gm: /check 30%", 31, "d100 30% = **31**: **Failure**"),
        ("gm: /check 30\N{FULLWIDTH PERCENT SIGN}", 31, "d100 30% = **31**: **Failure**"),
        ("player1: /evade", 20, "d100 20% = **20**: **Success**"),
        ("player1: /evade mod:+90", 100, "**Failure**\n100 always fails, and adds 2"),
    ],
)
async def test_extacy_checks(extacy, line, face, shown):
    assert shown in (await extacy(line, [face])).public


async def test_fatigue(extacy):
    tired = await extacy("player1: /fatigue", [23])
    assert "d25 (20) = **23**: **Failure**\nMust rest: failed by 3." in tired
    assert "Can carry on" in await extacy("player1: /fatigue mod:hard", [15])


@pytest.mark.parametrize(
    ("line", "tie"), [("/check dex", 15), ("/check climb", 40), ("/evade", 20)]
)
async def test_the_strictly_under_switch_is_named_when_it_matters(extacy, line, tie):
    await extacy("gm: /setup strictly_under:true")
    assert "**Failure**\n*Server switch: rolls must be strictly under" in await extacy(
        f"player1: {line}", [tie]
    )
    assert "switch" not in await extacy(f"player1: {line}", [tie - 1])


async def test_a_bare_number_asks_for_the_game_only_if_nothing_shows_it(empty):
    await empty.refused("player1: /check 15", "Which game")
    assert "d25 (15)" in await empty("player1: [Extacy]", [3])
    await empty("gm: /setup game:lejendary")
    assert "d100 = **3**" in await empty("player1: /check 15", [3])


@pytest.mark.parametrize(
    ("channel", "line", "why"),
    [
        ("lejendary", "/check stealth mod:hard", "takes a number"),
        ("lejendary", "/check stealth mod:1000", "999"),
        ("lejendary", "/fatigue", "rule of Extacy"),
        ("extacy", "/check clmb", "Did you mean Climb"),
        ("extacy", "/check climb mod:easy", "Very Hard"),
        ("extacy", "/evade mod:hard", "takes a number"),
        ("extacy", "/attack target:Raider mod:hard", "takes a number"),
    ],
)
async def test_refusals(table, channel, line, why):
    await table(f"in #{channel}")
    await table.refused(f"player1: {line}", why)


async def test_a_call_fills_in_one_card_once_each(table):
    await table("player3: /character away")
    card = (await table("gm: /call score:ste mod:-5")).messages[0]
    await table.restart(after_days=3)
    table.dice.faces.extend([30, 30])
    answers = await table.at_once("player1: [Roll]", "player1: [Roll]")
    assert sum("nothing left to roll" in answer for answer in answers) == 1
    table.dice.faces.clear()
    await table.refused("player3: [Roll]", "nothing left")
    await table.refused("player1: [GM: the rest]", "Only a GM")
    seen = await table("gm: [GM: the rest]", [21])
    assert [message.id for message in seen.messages] == [card.id]
    assert "**Aria**: Stealth 35, d100 = **30**, needs 30: **Success**" in seen
    assert "**Mira**: Stealth 25, d100 = **21**, needs 20: **Failure**" in seen
    assert "Away: Brom" in seen
    assert not seen.buttons


async def test_two_players_answer_a_call_at_once(extacy):
    await extacy("gm: /fatigue")
    extacy.dice.faces.extend([23, 3])
    (card,) = await extacy.at_once("player1: [Roll]", "player2: [Roll]")
    assert "Must rest: failed by 3" in card
    assert "Can carry on" in card
    assert "**Tank**: yet to roll" in card


async def test_a_call_never_falls_back_silently(table):
    await table.refused("gm: /call score:speed", "x2, x3 or x4")
    await table("gm: /call score:theurgy")
    assert "Aria has no Theurgy" in await table("gm: [GM: the rest]", [9])
    await table.refused("player1: [Roll]", "Aria has no Theurgy")
    assert (
        "**Aria**: Precision 40, d100 = **7**" in (await table("player1: [Precision]", [7])).public
    )
