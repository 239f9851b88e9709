"""The real process, against a fake Discord that has the real one's deadline, latency and rate."""

import asyncio
import json

import pytest

from tests.loopback import CHANNEL, GM, until
from tests.strict_discord import WINDOW, StrictDiscord

PLAYERS = {"Ann": GM + 1, "Bo": GM + 2, "Cy": GM + 3, "Di": GM + 4}
STATS = "health 900, precision 40, speed {}, weapons 50, sword d6"
BRISK = 0.5  # seconds between one tap and the next
PRIVATE_THREAD = {
    "id": "77",
    "type": 12,
    "name": "duel",
    "parent_id": str(CHANNEL),
    "owner_id": str(GM),
    "message_count": 0,
    "member_count": 5,
    "thread_metadata": {
        "archived": False,
        "auto_archive_duration": 60,
        "archive_timestamp": "2026-01-01",
    },
}


LOCKED_THREAD = PRIVATE_THREAD | {
    "type": 11,
    "thread_metadata": PRIVATE_THREAD["thread_metadata"] | {"archived": True, "locked": True},
}


async def make_characters(discord):
    for speed, (name, member) in zip((100, 80, 60, 40), PLAYERS.items(), strict=True):
        stats = STATS.format(speed)
        await discord.act(member, "character new", game="lejendary", name=name, stats=stats)
    stats = STATS.format(1)
    await discord.act(GM, "character new", game="lejendary", name="Orc", stats=stats, npc=True)


@pytest.fixture
async def discord(tmp_path):
    async with StrictDiscord() as fake, fake.running(tmp_path / "rollunder.db"):
        await make_characters(fake)
        yield fake


def said(discord):
    return json.dumps(list(discord.messages.values()))


def public(discord):
    return [message for message in discord.messages.values() if message["only_for"] is None]


async def test_five_members_play_a_fight_of_eight_at_a_brisk_pace(discord):
    async def tap(member, command, **options):
        assert await discord.act(member, command, **options), command
        await asyncio.sleep(BRISK)

    await tap(GM, "fight start", foe="Orc x4")
    for count in (1, 2):
        for member in PLAYERS.values():
            await tap(member, "[Attack]")
            await tap(member, f"[Orc {count}]")
            rolls = (
                discord.act(roller, "roll", dice="d6") for roller in list(PLAYERS.values())[:3]
            )
            assert all(await asyncio.gather(*rolls))
        await tap(GM, "[Attack]")
        await tap(GM, "[Ann]")
        if count == 1:
            await discord.drop_connection(1.5)  # so that this one comes late, but not too late
            await tap(PLAYERS["Bo"], "hp", change="-5")
    await tap(GM, "fight show")
    await discord.quiet(1.5)

    (tracker,) = discord.trackers()
    assert (tracker["title"], "Health 895/900" in tracker["description"]) == (
        "Fight: Block 1, Count 3",
        True,
    )
    assert (discord.missed, discord.idle_edits, discord.replies_to_nothing()) == (0, 0, [])
    assert [request for request in discord.log if request.status >= 400] == []
    assert (said(discord).count(" attacks "), said(discord).count("Whom does")) == (10, 0)
    pings = [said(discord).count(f"<@{member}>") for member in (*PLAYERS.values(), GM)]
    assert pings == [3, 2, 2, 2, 2]


async def test_an_attack_in_two_taps_is_one_post_in_five_requests(discord):
    await discord.act(GM, "fight start", foe="Orc x4")
    await discord.quiet()
    discord.log.clear()
    await discord.act(PLAYERS["Ann"], "[Attack]")
    await discord.act(PLAYERS["Ann"], "[Orc 1]")
    await discord.quiet()
    posts = [r for r in discord.log if (r.method, r.kind) == ("POST", "channels")]
    assert (len(discord.log), len(posts), discord.replies_to_nothing()) == (5, 1, [])
    assert ("Ann attacks Orc 1" in said(discord), "Whom does" in said(discord)) == (True, False)


@pytest.mark.parametrize(("command", "button"), [("sheet", "[Show]"), ("recap", "[Post]")])
async def test_what_a_private_card_makes_public_is_no_reply_to_it(discord, command, button):
    await discord.act(PLAYERS["Ann"], "hp", change="-5")
    await discord.act(PLAYERS["Ann"], command)
    before = len(public(discord))
    await discord.act(PLAYERS["Ann"], button)
    await until(lambda: len(public(discord)) > before)
    assert discord.replies_to_nothing() == []


async def test_commands_that_failed_while_the_connection_was_down_are_not_applied(discord):
    await discord.drop_connection(4.5)
    tries = [discord.act(PLAYERS["Ann"], "hp", change="-5") for _ in range(2)]
    assert await asyncio.gather(*tries, discord.act(GM, "roll", dice="d6")) == [False] * 3
    assert await discord.act(PLAYERS["Ann"], "hp", change="-5")
    await discord.quiet()
    assert (said(discord).count("Health -5"), "895/900" in said(discord)) == (1, True)
    assert (discord.missed, " rolls" in said(discord)) == (3, False)


async def test_a_command_that_fails_in_a_locked_thread_is_not_applied(discord):
    discord.channel = LOCKED_THREAD
    assert not await discord.act(PLAYERS["Ann"], "hp", change="-5")
    discord.channel = StrictDiscord.channel
    await discord.act(PLAYERS["Ann"], "hp", change="-1")
    assert "Health 899/900" in said(discord)


async def test_a_tracker_whose_token_has_expired_is_removed_through_its_channel(discord):
    await discord.act(GM, "fight start", foe="Orc x4")
    await discord.quiet()
    discord.expire_tokens()
    await discord.act(PLAYERS["Ann"], "hp", change="-5")
    await discord.quiet()
    (tracker,) = discord.trackers()
    assert "Health 895/900" in tracker["description"]


async def test_a_gm_is_told_of_a_tracker_elsewhere_that_cannot_be_brought_up_to_date(discord):
    await discord.act(GM, "fight start", foe="Orc x4")
    await discord.quiet()
    discord.expire_tokens()
    discord.bot_permissions = 0
    discord.channel = StrictDiscord.channel | {"id": "78", "name": "behind-the-screen"}
    await discord.act(GM, "hp", change="-5", who="Ann")
    await discord.quiet()
    assert ("895/900" in said(discord), f"post in <#{CHANNEL}>" in said(discord)) == (True, True)


@pytest.mark.parametrize("closed", [True, False])
async def test_start_says_whether_the_partys_channel_saw_its_fight(discord, closed):
    await discord.act(GM, "character edit", who="Orc", stats="health 5")
    discord.closed_channels = {str(CHANNEL)} if closed else set()
    discord.channel = StrictDiscord.channel | {"id": "78", "name": "behind-the-screen"}
    await discord.act(GM, "forecast", foe="Orc x2", who="Ann, Bo")
    await discord.act(GM, "[Start]")
    await until(lambda: discord.trackers() or f"post in <#{CHANNEL}>" in said(discord))
    await discord.quiet()
    assert ("has begun" in said(discord), len(discord.trackers())) == (not closed, int(not closed))


@pytest.mark.parametrize(
    "channel", [StrictDiscord.channel, PRIVATE_THREAD], ids=["post", "follow-up"]
)
async def test_a_post_whose_reply_is_lost_leaves_one_tracker(discord, channel):
    discord.channel = channel
    await discord.act(GM, "fight start", foe="Orc x4")
    await discord.quiet()
    discord.lose_replies = 1
    await discord.act(GM, "roll", dice="d6")
    await discord.quiet(1.5)
    assert (discord.lose_replies, len(discord.trackers())) == (0, 1)


async def test_many_actions_at_once_leave_one_tracker(discord):
    await discord.act(GM, "fight start", foe="Orc x4")
    wounds = (discord.act(member, "hp", change="-5") for member in [*PLAYERS.values()] * 2)
    assert all(await asyncio.gather(*wounds))
    await discord.quiet()
    (tracker,) = discord.trackers()
    assert tracker["description"].count("Health 890/900") == 4


async def test_a_shutdown_waits_for_the_tracker_to_move_below_a_roll(tmp_path):
    async with StrictDiscord() as discord, discord.running(tmp_path / "rollunder.db") as bot:
        await make_characters(discord)
        await discord.act(GM, "fight start", foe="Orc x4")
        await discord.act(GM, "roll", dice="d6")
        bot.terminate()
        await bot.wait()
        *_, last = discord.messages.values()
        assert discord.trackers() == last["embeds"]


async def test_a_tracker_is_shown_in_time_when_the_channels_posts_are_used_up(discord):
    await discord.act(GM, "fight start", foe="Orc x4")
    discord.use_up_the_posts()
    await discord.act(GM, "roll", dice="d6")
    await until(lambda: discord.log[-1].status == 429)
    assert await discord.act(GM, "fight show")
    await discord.quiet(WINDOW)
    assert (len(discord.trackers()), discord.missed) == (1, 0)


async def test_a_wrong_tracker_does_not_stay_up_while_its_successor_waits(discord):
    await discord.act(GM, "character edit", who="Bo", portrait="https://example.com/bo.png")
    await discord.act(GM, "fight start", foe="Orc x4")
    discord.use_up_the_posts()
    await discord.act(GM, "character dead", who="Bo")  # the tracker cannot ride on a portrait
    await until(lambda: not discord.trackers())
    await until(discord.trackers)
    assert "Bo" not in discord.trackers()[0]["description"]


async def test_a_private_thread_without_the_bot_is_never_posted_to(discord):
    discord.channel = PRIVATE_THREAD
    await discord.act(GM, "fight start", foe="Orc x4")
    await discord.act(GM, "roll", dice="d6")
    await discord.quiet(1.5)
    assert "an invitation to this private thread" in said(discord)
    assert [request for request in discord.log if request.kind == "channels"] == []
    assert len(discord.trackers()) == 1


async def test_a_forecast_answers_at_once_and_a_new_press_replaces_the_run_under_way(discord):
    await discord.act(GM, "character edit", who="Orc", stats="health 5")
    await discord.act(GM, "forecast", foe="Orc x6")
    await until(lambda: "A first look" in said(discord))
    await discord.act(GM, "[One fewer]")
    await until(lambda: "Orc x5" in said(discord))
    assert "A first look" in said(discord)
    seen = set()
    await until(lambda: seen.add(said(discord)) or "A first look" not in said(discord))
    await discord.quiet(1)
    assert not any("Orc x6" in text for text in {*seen, said(discord)})
    assert said(discord).count("The party wins") == 1


async def test_a_forecast_whose_fight_has_begun_is_not_redrawn(discord):
    await discord.act(GM, "character edit", who="Orc", stats="health 5")
    await discord.act(GM, "forecast", foe="Orc x6")
    await discord.act(GM, "[Start]")
    await discord.act(GM, "forecast")  # it is sharpened only once the other run is over
    await until(lambda: "The rest of this fight" in said(discord))
    await until(lambda: "*From " in said(discord))
    assert "*From " in json.dumps([*discord.messages.values()][-1])
    assert '"Start"' not in said(discord)
