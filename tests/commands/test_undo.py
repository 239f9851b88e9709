import pytest


@pytest.mark.parametrize(
    ("line", "by_player"),
    [
        ("player1: /character edit stats:-mace, weapons 3", True),
        ("player1: /character new game:extacy name:New stats:hp 3", True),
        ("player1: /character rename who:Aria name:Ann", True),
        ("player1: /character play who:Vex", True),
        ("player1: /character away", True),
        ("player1: /merits spend on:weapons", True),
        ("player1: /hp -5", True),
        ("player1: /aep -5", True),
        ("player1: /hp -1d6", False),
        ("player1: /attack target:Goblin", False),
        ("player2: /hp -5", False),
        ("player2: /cast power:mend", False),
        ("player2: /powers erase:mend", False),
        ("gm: /hp change:-5 who:party", False),
        ("gm: /merits award amount:-50 who:party", False),
        ("gm: /character lock who:party", False),
        ("gm: /character give who:Aria to:player2", False),
        ("gm: /setup gm_role:Referee game:extacy sure_hits:true", False),
        ("gm: /fight start foe:Goblin count:4", False),
    ],
)
async def test_every_change_can_be_undone_and_redone(table, line, by_player):
    await table("gm: /merits award amount:500 who:Aria")
    before = table.state()
    await table("dice 5 5")
    await table(line)
    await table("dice")
    after = table.state()
    assert after != before
    if not by_player:
        await table.refused("player1: /undo", "Only")
    undoer = "player1" if by_player else "gm"
    assert "Undone" in (await table(f"{undoer}: /undo", [])).public
    assert table.state() == before
    await table.refused("player3: [Redo]", "Only")
    await table.at_once(f"{undoer}: [Redo]", f"{undoer}: [Redo]")
    assert table.state() == after


async def test_undo_repeats_and_skips_mere_rolls(table):
    for line in (
        "player1: /hp -1",
        "player1: /hp -2",
        "player2: /check stealth",
        "player2: /roll d6",
        "player1: /undo",
        "gm: /undo",
    ):
        await table(line)
    assert await table.health("Aria") == 60
    assert (await table("gm: /log")).text.count("(undone)") == 2


async def test_a_player_is_offered_their_own_slip_when_another_came_after(table):
    await table("player2: /hp -5")
    await table("player1: /hp -3")
    (own,) = (await table.refused("player2: /undo", "Only its player or a GM")).buttons
    await table(f"player2: [{own}]")
    assert (await table.health("Aria"), await table.health("Mira")) == (57, 45)


async def test_undoing_a_miss_leaves_the_hit_before_it(table):
    await table("player1: /attack target:Goblin", [30, 7])
    await table("player1: /attack target:Goblin", [99])
    assert "Miss" in await table("gm: /undo")
    assert await table.health("Goblin") == 10


async def test_a_gm_picks_an_earlier_entry_unless_a_later_one_is_in_the_way(table):
    await table("player1: /hp -1")
    await table("player2: /hp -2")
    await table("player2: /hp -3")
    _, second, first, *_ = await table.suggestions("gm", "undo", "entry")
    await table.refused(f"gm: /undo entry:{second}", "player2: Health -3 for Mira")
    await table(f"gm: /undo entry:{first.split()[0]}")
    assert (await table.health("Aria"), await table.health("Mira")) == (60, 40)
    await table.refused("gm: /undo entry:999", "no entry")


async def test_redo_is_refused_once_the_character_has_moved_on(table):
    for line in ("player1: /hp -1", "player1: /undo", "player1: /hp -7"):
        await table(line)
    await table.refused("player1: [Redo]", "stands in the way")


async def test_undo_never_makes_two_characters_share_a_name(table):
    await table("player1: /character rename who:Aria name:Ann")
    (entry, *_) = await table.suggestions("gm", "undo", "entry")
    await table("player2: /character rename who:Mira name:Aria")
    await table.refused(f"gm: /undo entry:{entry}", "renamed Mira to Aria")


async def test_a_change_made_elsewhere_shows_where_the_character_sits(table):
    await table("in #quiet")
    await table("player1: /character edit who:Aria stats:weapons 99")
    await table("in #extacy")
    assert "Weapons 55 → 99" not in await table("gm: /log")
    await table("in #lejendary")
    assert "Weapons 55 → 99" in await table("player2: /log")
    await table("gm: /undo entry:9")
    assert "Weapons 55" in await table.sheet("Aria")


async def test_a_check_in_a_thread_stays_out_of_its_channels_log(table):
    await table("in #lejendary/whispers")
    await table("player1: /check stealth")
    assert "checked Stealth" in await table("player1: /log")
    await table("in #lejendary")
    assert "checked Stealth" not in await table("player2: /log")


async def test_the_log_downloads_as_text(table):
    await table("player1: /hp -5")
    await table("player1: /log")
    last = table.file_from(await table("player1: [Download]")).decode().splitlines()[-1]
    assert last == "#9 2026-01-01 00:00 UTC player1: Health -5 for Aria: 60 → 55/60"
