"""`/setup`'s Check, against the strict fake."""

import pytest
from discord import Permissions

from bot.ui.caller import PERMISSIONS
from tests.loopback import GM, until
from tests.process.test_evening import PRIVATE_THREAD, public, said
from tests.strict_discord import StrictDiscord

NAMES = {
    "view_channel": "View Channel",
    "send_messages": "Send Messages",
    "send_messages_in_threads": "Send Messages in Threads",
    "embed_links": "Embed Links",
    "attach_files": "Attach Files",
}
THREAD = PRIVATE_THREAD | {"type": 11}


@pytest.fixture
async def discord(tmp_path):
    async with StrictDiscord() as fake, fake.running(tmp_path / "rollunder.db"):
        yield fake


async def checked(discord):
    """The text of the Check's report, which must be all that is left of it."""
    discord.messages.clear()
    discord.renew_the_posts()
    await discord.act(GM, "setup")
    assert await discord.act(GM, "[Check]")
    await until(lambda: "All is well" in said(discord) or "needs mending" in said(discord))
    _, report = discord.messages.values()
    assert (public(discord), discord.missed) == ([], 0)
    return "{title}\n{description}".format(**report["embeds"][0])


@pytest.mark.parametrize("channel", [StrictDiscord.channel, THREAD], ids=["channel", "thread"])
async def test_all_is_well_once_everything_has_been_tried(discord, channel):
    discord.channel = channel
    assert "All is well" in await checked(discord)
    in_the_channel = [request.method for request in discord.log if request.kind == "channels"]
    assert in_the_channel == ["PATCH", "POST", "PATCH", "POST", "DELETE", "DELETE"]


async def test_each_permission_is_named_when_it_alone_is_missing(discord):
    assert Permissions(**dict.fromkeys(NAMES, True)) == PERMISSIONS
    for flag, name in NAMES.items():
        discord.bot_permissions = (PERMISSIONS & ~Permissions(**{flag: True})).value
        report = await checked(discord)
        assert f"I lack **{name}**." in report
        assert said(discord).count(f"I lack **{name}**.") == 2  # the settings say so too
        assert ("cannot attach" in report) == (flag == "attach_files")


async def test_a_private_thread_needs_an_invitation(discord):
    discord.channel = PRIVATE_THREAD
    report = await checked(discord)
    assert ("cannot post" in report, "an invitation" in report) == (True, True)


async def test_a_refusal_that_the_permissions_do_not_show_is_reported(discord):
    discord.closed_channels = {discord.channel["id"]}
    assert "**I cannot post a message.** 403" in await checked(discord)


async def test_it_says_what_follows_if_a_response_cannot_be_edited_through_its_channel(discord):
    discord.edits_responses = False
    report = await checked(discord)
    assert (report.count("I cannot"), "tracker" in report) == (1, True)


@pytest.mark.parametrize("fault", ["raise MemoryError", "os.kill(os.getpid(), 9)", "1 / 0"])
async def test_a_worker_that_fails_is_reported(tmp_path, fault):
    (tmp_path / "icepool.py").write_text(f"import os\n{fault}")  # which only workers import
    database = tmp_path / "rollunder.db"
    async with StrictDiscord() as discord, discord.running(database, PYTHONPATH=str(tmp_path)):
        report = await checked(discord)
    assert (report.count("I cannot"), "cannot run a worker" in report) == (1, True)
    assert "Traceback" not in report


async def test_a_check_that_discord_has_failed_posts_nothing(discord):
    await discord.act(GM, "setup")
    await discord.drop_connection(4.5)
    assert not await discord.act(GM, "[Check]")
    await until(lambda: discord.missed)
    await discord.quiet()
    assert [request for request in discord.log if request.kind == "channels"] == []


async def test_a_player_has_no_check(discord):
    await discord.act(GM + 1, "setup")
    assert ("Settings" in said(discord), "Check" in said(discord)) == (True, False)
