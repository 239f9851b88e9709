import pytest

from tests.table import text_of


@pytest.fixture
async def dummy(table):
    """A target with the defences of the worked cases, in each channel."""
    await table("in #extacy")
    await table("gm: /character edit who:Raider stats:hp 100")
    await table("in #lejendary")
    await table("gm: /character edit who:Goblin stats:health 100, armor 4")
    return table


@pytest.mark.parametrize(
    ("options", "rolled", "taken", "shown"),
    [
        ("", [55, 12], 8, "**Hit**"),
        ("", [56], 0, "**Miss**"),
        ("", [5, 12], 12, "ignoring armor"),
        ("", [6, 12], 8, "takes **8**"),
        ("", [1], 20, "Perfect hit"),
        ("", [30, 3], 0, "stops it all"),
        ("", [44, 20, 10, 2], 28, "d20 [20] + d10 [10] + d5 [2] = **32**"),
        ("mod:+50", [100], 0, "**Miss**"),
        ("mod:+50", [10, 12], 8, "needs 105"),
        ("with:mace", [5, 1], 4, "4-20 [1→4]"),
        ("with:2d6+1", [1], 13, "the most for 2d6+1"),
    ],
)
async def test_lejendary_attacks(dummy, options, rolled, taken, shown):
    assert shown in (await dummy(f"player1: /attack target:goblin {options}", rolled)).public
    assert await dummy.health("Goblin") == 100 - taken


@pytest.mark.parametrize(
    ("options", "rolled", "taken", "shown"),
    [
        ("", [30, 62, 3, 3, 2], 6, "takes **6**"),
        ("", [31], 0, "**Miss**"),
        ("", [10, 20], 0, "**evades**"),
        ("", [10, 90, 1, 1, 2], 3, "takes **3**"),
        ("", [1, 50, 3, 3, 2], 16, "Critical"),
        ("", [2, 50, 3, 3, 2], 12, "8 × 2 = 16"),
        ("", [2, 100, 3, 3, 2], 13, "16 + 2 = 18"),
        ("", [97, 2], 0, "Gauss Rifle is lost for 2 rounds"),
        ("", [100, 4, 4, 1], 0, "Vex takes **9** · HP 21/30"),
        ("mod:-50", [5, 20], 0, "Automatic hit"),
        ("with:pistol", [45, 21, 4, 4], 6, "Hit 45%"),
    ],
)
async def test_extacy_attacks(dummy, options, rolled, taken, shown):
    await dummy("in #extacy")
    assert shown in (await dummy(f"player1: /attack target:raider {options}", rolled)).public
    assert await dummy.health("Raider") == 100 - taken


async def test_the_card_shows_a_players_armor_arithmetic(table):
    seen = await table("gm: /attack target:Aria as:Goblin say:*Yah*", [30, 12])
    assert "*“\\*Yah\\*”*" in seen
    assert "Armor 4: 12 - 4 = 8\nAria takes **8** · Health 52/60" in seen


async def test_without_weapons_or_a_weapon_it_is_precision_and_a_d20(table):
    await table("player1: /character edit stats:-weapons, -sword, -mace")
    seen = await table("player1: /attack target:nobody", [40, 17])
    assert "Precision 40\nd100 = **40**: **Hit**\nNo Weapons Ability, so Precision is used" in seen
    assert "d20 [17] = **17**" in seen


async def test_the_sure_hits_switch(extacy):
    await extacy("gm: /setup sure_hits:true")
    assert "cannot be evaded" in await extacy("player1: /attack target:Raider", [5, 1, 1, 2])
    assert "switch" not in await extacy("player1: /attack target:Raider", [6, 1])


@pytest.mark.parametrize("stats", ["-evade", "evade 0", "hp 0/20"])
async def test_who_does_not_roll_to_evade(extacy, stats):
    await extacy(f"gm: /character edit who:Raider stats:{stats}")
    line = "player1: /attack target:Raider"
    if stats.startswith("hp"):
        await extacy.refused(line, "Raider is already down")
        line = "player1: [Attack anyway]"
    assert "takes **3**" in await extacy(line, [10, 1, 1, 2])


async def test_without_hp_damage_is_only_reported(extacy):
    await extacy("player2: /character edit stats:-hp")
    before = extacy.state()
    assert (await extacy("player1: /attack target:Juno", [10, 90, 1, 1, 2])).text.endswith(
        "Juno takes **4**"
    )
    assert extacy.state() == before
    await extacy.refused("player2: /hp -1", "no HP")


async def test_soak(extacy):
    assert "Soak 25%: 4 - 1 = 3\nVex takes **3** · HP 27/30" in await extacy("player1: /soak 4", [])
    assert "Vex takes **6**" in await extacy("player1: /soak 2d4", [4, 4])


async def test_harm_to_another_player_waits_for_apply(table):
    assert "would take **12**" in await table("player1: /attack target:Mira", [30, 12])
    assert await table.health("Mira") == 45
    await table.restart(after_days=3)
    await table.refused("player1: [Apply]", "not yours")
    await table.refused("player3: [Decline]", "not yours")
    answers = await table.at_once("player2: [Apply]", "player2: [Apply]", "gm: [Apply]")
    assert sum("already been used" in answer for answer in answers) == 2
    assert await table.health("Mira") == 33


async def test_pending_harm_can_be_declined_or_undone(table):
    await table("player1: /attack target:Mira", [30, 12])
    (undone,) = [m for m in (await table("gm: /undo")).messages if "Aria attacks" in text_of(m)]
    assert (undone.content.endswith("> ↩ **Undone**"), undone.components) == (True, [])
    await table("player1: /attack target:Mira", [30, 12])
    assert "declined" in (await table("player2: [Decline]")).public
    assert await table.health("Mira") == 45
    assert "declined harm for Mira" in await table("player3: /log")


@pytest.mark.parametrize(
    ("press", "rolled", "hp"),
    [
        ("player1: [Evade]", [20], 30),
        ("player1: [Evade]", [21, 2, 2], 27),
        ("gm: [Take it]", [4, 4], 24),
    ],
)
async def test_a_character_can_choose_to_be_asked(extacy, press, rolled, hp):
    await extacy("player1: /evade ask:true", [])
    assert (await extacy("gm: /attack target:Vex as:Raider", [10])).buttons == ["Evade", "Take it"]
    await extacy.restart(after_days=3)
    await extacy.refused("player2: [Evade]", "not yours")
    await extacy(press, rolled)
    assert await extacy.health("Vex") == hp


@pytest.mark.parametrize(
    ("options", "why"),
    [
        ("target:Gobiln", "Did you mean Goblin"),
        ("target:Aria", "themselves"),
        ("target:Juno", "same game"),
        ("target:Raider", "nobody called"),
        ("target:Goblin with:swrod", "Did you mean sword"),
        ("target:Goblin say:" + "a" * 301, "300"),
    ],
)
async def test_refusals(table, options, why):
    await table("gm: /character play who:Goblin")
    await table.refused(f"player1: /attack {options}", why)


@pytest.mark.parametrize(
    ("change", "rolled", "health"),
    [
        ("-5", [], 25),
        ("−1d6+2", [4], 24),
        ("+1d6 potion", [3], 33),
        ("+99", [], 60),
        ("=12", [], 12),
        ("FULL", [], 60),
        ("-35", [], -5),
        ("-(1d4-3)", [1], 30),
        ("-5-3", [], 22),
        ("-10+3", [], 23),
    ],
)
async def test_hp(table, change, rolled, health):
    await table("player1: /hp =30")
    seen = await table(f"player1: /hp {change}", rolled)
    assert f"Health {health}/60 (was 30)" in seen.public
    assert ("down" in seen) == (health <= 0)


async def test_hp_without_a_sign_asks(table):
    assert (await table.refused("player1: /hp 5", "Lose it")).buttons == ["-5", "+5", "=5"]
    assert "Health 55/60" in (await table("player1: [-5]")).public


async def test_hp_asks_when_a_second_minus_could_go_either_way(table):
    assert (await table.refused("player1: /hp -1d6-2", "Which")).buttons == [
        "-(1d6 - 2)",
        "-(1d6 + 2)",
    ]


async def test_hp_leaves_a_minus_in_brackets_as_it_is(table):
    assert (await table.refused("player1: /hp -(d6-1)*2-3", "Which")).buttons == [
        "-((1d6 - 1) * 2 - 3)",
        "-((1d6 - 1) * 2 + 3)",
    ]


async def test_undoing_apply_brings_the_button_back(table):
    await table("player1: /attack target:Mira", [30, 12])
    await table("player2: [Apply]")
    assert (await table("gm: /undo")).buttons == ["Apply", "Decline", "Redo"]
    assert "Health 33/45" in await table("player2: [Apply]")


async def test_a_word_of_a_name_finds_it_and_part_of_one_is_offered(table):
    await table("gm: /character rename who:Goblin name:Old Tom")
    await table("gm: /character play who:Old Tom")
    assert "Aria attacks Old Tom" in await table("player1: /attack target:tom", [99])
    await table.refused("player1: /attack target:to", "Did you mean Old Tom")
    assert "Aria attacks Old Tom" in await table("player1: [Old Tom]", [99])


async def test_the_whole_party_soaks(extacy):
    await extacy("gm: /soak damage:10 as:party")
    assert [await extacy.health(name) for name in ("Vex", "Juno", "Tank")] == [23, 14, 34]


async def test_hp_for_the_party_names_everyone(table):
    await table("player3: /character away")
    seen = await table("gm: /hp change:-1d6 who:party", [4])
    assert all(text in seen for text in ("Health 56/60", "Health 41/45", "Left out: Brom"))
