import pytest


@pytest.mark.parametrize(
    ("stats", "line", "price", "shown"),
    [
        ("luck 19", "spend on:luck", 200, "Luck 20"),
        ("luck 50", "spend on:luck", 250, "Luck 51"),
        ("luck 49", "spend on:luck points:3", 800, "Luck 52"),
        ("luck 100", "spend on:luck points:2", 750, "Luck 102"),
        ("health 48/60", "spend on:health", 1000, "Health 49/61"),
        ("precision 41", "spend on:precision", 1500, "Precision 42"),
        ("aep 40", "spend on:speed", 3000, "AEP 44/48"),
        ("luck 1", "learn ability name:fast talk", 2500, "Fast Talk 20"),
        ("psychogenics 20", "learn power name:Sight grade:3", 3000, "Sight Psychogenics III"),
    ],
)
async def test_prices(table, stats, line, price, shown):
    await table(f"player1: /character edit stats:{stats}")
    await table(f"gm: /merits award amount:{price - 1} who:Aria")
    await table.refused(f"player1: /merits {line}", f"costs {price} Merits")
    await table("gm: /merits award amount:8 who:Aria")
    assert "Merits 7" in (await table(f"player1: /merits {line}")).public
    assert shown in await table.sheet("Aria")


async def test_specific_merits_are_spent_first(table):
    await table("gm: /merits award amount:25 who:Aria ability:Weapons")
    await table("gm: /merits award amount:300 who:Aria")
    await table.refused("player1: /merits spend on:stealth points:2", "only 300")
    seen = await table("player1: /merits spend on:weapons")
    assert seen.text.endswith("Paid with 25 specific and 275 general.\nMerits 25")


async def test_specific_merits_can_be_saved_for_an_ability_not_yet_owned(table):
    await table("gm: /merits award amount:2500 who:Aria ability:archery")
    assert "Archery 20" in await table("player1: /merits learn ability name:Archery")


async def test_a_likely_typo_in_an_award_is_asked_about(table):
    await table.refused(
        "gm: /merits award amount:25 who:Aria ability:wepons", "Did you mean Weapons"
    )
    assert "25 for Wepons" in await table('gm: ["Wepons"]')


async def test_a_party_award_and_its_correction(table):
    await table("player3: /character away")
    seen = await table("gm: /merits award amount:250 who:party")
    assert seen.public.count("+250 · Merits 250") == 2
    assert "Left out, away: Brom" in seen
    assert "**Aria** -250 · Merits 0" in await table("gm: /merits award amount:-999 who:Aria")


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("player1: /merits spend on:intellect", "do not buy Intellect"),
        ("player1: /merits spend on:archery", "/merits learn ability"),
        ("player1: /merits spend on:weapons points:-1", "1 to 100"),
        ("player1: /merits learn ability name:weapons", "already"),
        ("player1: /merits learn ability name:health", "not an Ability"),
        ("player1: /merits learn ability name:a, b", "can't be a name"),
        ("player1: /merits learn power name:Sight grade:XI", "not a Grade"),
        ("gm: /merits award amount:0 who:Aria", "Give an amount"),
        ("gm: /merits award amount:1000001 who:Aria", "1,000,000"),
        ("gm: /merits award amount:5 who:Goblin", "NPC"),
    ],
)
async def test_refusals(table, line, why):
    await table("gm: /merits award amount:9000 who:Aria")
    await table.refused(line, why)


async def test_the_ledger_outlasts_the_log(table):
    await table("gm: /merits award amount:300 who:Aria reason:Held the bridge")
    await table("player1: /merits spend on:weapons")
    await table.restart(after_days=91)
    assert "Nothing has happened" in await table("gm: /log")
    ledger = await table("player1: /merits log")
    assert "**-300** · Weapons 55 → 56\n<t:1767225600:D> · **+300** · Held the bridge" in ledger


async def test_100_simultaneous_awards_all_count(table):
    await table.at_once(*["gm: /merits award amount:3 who:Aria"] * 100)
    assert "Merits 300" in await table.sheet("Aria")
    assert len(table.rows("ledger")["ledger"]) == 100
