"""After an erasure, a character's name is only where another member typed it."""

import json
import re

import pytest

from tests.laws.play import Play

LEAVERS = ("player1", "player2")
TYPED_BY_THE_GM = "Mira's locket"  # in odd-3
OLDER = ["database-1", "odd-1", "database-2", "log-2", "odd-2", "database-3", "odd-3"]
RELEASED = [*OLDER, "database-4"]


def names_of(table, *members):
    """A pattern for each name that their characters have had."""
    owners = [table.members[member].id for member in members]
    characters = [
        json.loads(next(c for c in row if str(c).startswith("{")))
        for row in table.rows("characters")["characters"]
    ]
    theirs = [character for character in characters if character.get("owner") in owners]
    return "|".join(name for c in theirs for name in (c["name"], *c["former_names"]))


def tables_naming(table, names):
    texts = {name: repr(rows).replace("\\'", "'") for name, rows in table.rows().items()}
    found = {
        name: re.findall(
            rf".{{0,60}}\b(?:{names})\b.{{0,30}}", text.replace(TYPED_BY_THE_GM, ""), re.I
        )
        for name, text in texts.items()
    }
    return {name: places for name, places in found.items() if places}


async def play_and_erase(table, seed, steps, leavers=LEAVERS):
    play = Play(table, seed)
    for game in ("extacy", "lejendary"):
        await table(f"in #{game}")
        for _ in range(steps):
            await play.step()
    for member in leavers:
        names = names_of(table, member)
        assert len(tables_naming(table, names)) >= 2
        await table(f"{member}: /data forget")
        await table(f"{member}: [Erase]")
        assert tables_naming(table, names) == {}
    assert "Brom" in await table("player3: /character list")


@pytest.mark.parametrize("seed", range(3))
async def test_after_generated_play(table, seed):
    await play_and_erase(table, seed, 150)


@pytest.mark.parametrize("fixture", RELEASED)
async def test_from_each_released_format(upgraded, fixture):
    await play_and_erase(await upgraded(f"{fixture}.sqlite"), 0, 30)


async def test_a_secret_check_that_a_gm_made_for_them_in_0_1_0_goes(upgraded):
    table = await upgraded(
        "database-1.sqlite",
        "UPDATE offers SET data = json_set(data, '$.terms.title', 'Mira checks Stealth') "
        "WHERE json_extract(data, '$.terms.kind') = 'secret'",
    )
    await play_and_erase(table, 0, 0, ["player2"])


async def test_a_thing_that_0_3_0_named_after_a_character_only_loses_the_name(upgraded):
    table = await upgraded("odd-3.sqlite")
    assert "Mira's sword d8" in await table.sheet("party")
    await table("player2: /data forget")
    await table("player2: [Erase]")
    assert "sword d20, unclaimed sword d8" in await table.sheet("party")
    assert TYPED_BY_THE_GM in await table.sheet("Brom")


async def test_renaming_a_thing_spares_others_notes_and_things(upgraded):
    table = await upgraded(
        "odd-3.sqlite",
        "UPDATE characters SET data = json_set(data, '$.sheet.notes', 'On Mira''s sword I swore') "
        "WHERE name = 'Brom'; UPDATE stashes SET data = replace(data, 'Potion', 'Unclaimed sword')",
    )
    await table("player2: /data forget")
    await table("player2: [Erase]")
    assert "On Mira's sword I swore" in await table.sheet("Brom")
    assert "unclaimed sword #2 d8" in await table.sheet("party")


@pytest.mark.parametrize("fixture", OLDER)
async def test_restoring_the_backup_from_before_an_upgrade_brings_no_name_back(upgraded, fixture):
    table = await upgraded(f"{fixture}.sqlite")
    names = names_of(table, *LEAVERS)
    for member in LEAVERS:
        await table(f"{member}: /data forget")
        await table(f"{member}: [Erase]")
    await table.env.bot.close()
    (backup,) = table.config.backups.of_kind("migration")
    assert table.config.backups.restore(backup, table.env.now()).erasures == 2
    assert tables_naming(table, names) == {}
    assert tables_naming(table, "Brom")
