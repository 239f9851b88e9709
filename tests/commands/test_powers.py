import pytest

FIVE = ", ".join(f"Spell{letter} sorcery I" for letter in "ABCDE")


async def test_outside_a_fight_a_casting_resolves_at_once(table):
    seen = await table("player2: /cast power:fire target:Goblin", [60, 20, 1, 1])
    assert "Enchantment 60\nd100 = **60**: **Success**" in seen
    assert "3d20 [20, 1, 1] = **22**" in seen
    assert "AEP 40/48" in seen
    assert await table.health("Goblin") == 15


@pytest.mark.parametrize(("press", "health"), [("Harm", 24), ("Harm, no armor", 20), ("Heal", 40)])
async def test_the_gm_applies_a_powers_dice_once(table, press, health):
    await table("player1: /hp =30")
    await table("player2: /cast power:mend target:Aria", [45, 10])
    await table.restart(after_days=3)
    await table.refused(f"player2: [{press}]", "Only a GM")
    await table.at_once(f"gm: [{press}]", f"gm: [{press}]")
    assert await table.health("Aria") == health


async def test_dice_without_a_target_ask_for_one(table):
    await table("player2: /cast power:mend", [45, 10])
    await table.refused("gm: [Harm]", "Whom does Mend reach")
    assert "Goblin takes **8**" in (await table("gm: [Goblin]")).public


@pytest.mark.parametrize(("switch", "aeps"), [("false", "AEP 40/48"), ("true", "AEP 48/48")])
async def test_a_failed_casting(table, switch, aeps):
    await table(f"gm: /setup refund_aeps:{switch}")
    seen = await table("player2: /cast power:fire", [61])
    assert aeps in seen
    assert ("Server switch" in seen) == (switch == "true")


async def test_too_few_aeps_roll_nothing_and_come_back_only_by_aep(table):
    await table("player2: /aep =7")
    await table.refused("player2: /cast power:fire", "costs 8 AEPs")
    await table("player2: /hp full")
    assert "AEP 0/48 (was 7)" in await table("player2: /aep -99")
    assert "AEP 48/48" in await table("player2: /aep full")


async def test_memory_tablets_hold_four(table):
    await table(f"player1: /character edit stats:sorcery 50, {FIVE}")
    assert "**Tablet 2**\nSpellE" in await table("player1: /powers")
    await table("player1: /character edit stats:tablets 1")
    assert "**Known, not inscribed**\nSpellE" in await table("player1: /powers")
    await table.refused("player1: /cast power:SpellE", "not on a Memory Tablet")
    await table.refused("player1: /powers inscribe:SpellE", "full")
    await table("player1: /powers erase:SpellA")
    await table.refused("player1: /cast power:SpellE", "not on a Memory Tablet")
    await table("player1: /powers inscribe:SpellE")
    for _ in range(2):
        assert "Success" in await table("player1: /cast power:SpellE", [50])
    await table.refused("player1: /cast power:SpellA", "not on a Memory Tablet")


async def test_a_psychogenic_power_needs_no_tablet(table):
    await table("player1: /character edit stats:tablets 0, Sight psychogenic III")
    await table.refused("player1: /cast power:sight", "has no Psychogenics")
    assert "Precision 40" in await table("player1: [Precision]", [9])
    await table("player1: /character edit stats:psychogenics 30")
    assert "Psychogenics 30" in await table("player1: /cast power:sight", [9])


@pytest.mark.parametrize(
    "line",
    [
        "player1: /cast x",
        "player1: /powers",
        "player1: /aep -1",
        "player1: /merits spend dex",
        "player1: /merits log",
        "gm: /merits award amount:5 who:party",
    ],
)
async def test_extacy_has_no_merits_or_powers(extacy, line):
    await extacy.refused(line, "Extacy has no Merits, Powers or AEPs")
