"""The tracker's messages: what each action costs, and what happens when Discord says no."""

import pytest

from bot.sandbox import simcord_internals
from bot.store.database import NotSaved
from bot.ui import tracking
from tests.commands.test_fights import IN_ORDER, trackers
from tests.table import text_of


@pytest.fixture
async def fight(table):
    await table("gm: /fight start foe:Goblin count:4", IN_ORDER)
    return table


async def requests_of(table, *lines):
    """The method and kind of each request, such as `POST channels`."""
    before = len(table.env.http_requests)
    for line in lines:
        await table(line)
    return [f"{r.method} {r.path.split('/')[1]}" for r in table.env.http_requests[before:]]


def everything_in(table):
    return simcord_internals.messages(table.env, table.stage.channel)


async def test_a_two_tap_attack_takes_five_requests_and_leaves_no_panel(fight):
    await fight("dice 30 9")
    made = await requests_of(fight, "player1: [Attack]", "player1: [Goblin 1]")
    assert sorted(made) == [
        *("DELETE webhooks", "PATCH webhooks", "POST channels"),
        *["POST interactions"] * 2,
    ]
    first, attack = everything_in(fight)
    assert text_of(first) == f"{fight.members['player1'].mention}\n*Block 1, Count 1*"
    assert attack.content == fight.members["player2"].mention
    assert [embed.title for embed in attack.embeds] == [
        "Aria attacks Goblin 1",
        "Fight: Block 1, Count 1",
    ]


async def test_a_panel_whose_token_has_expired_is_still_removed(fight):
    await fight("player1: [Attack]")
    await fight.env.advance_time(20 * 60)
    assert "Aria attacks" in (await fight("player1: [Goblin 1]", [90])).public
    assert not any(message.ephemeral for message in everything_in(fight))


async def test_a_change_that_the_tracker_does_not_show_sends_no_edit(fight):
    assert await requests_of(fight, "gm: /item name:gold change:+5 who:Goblin 1") == [
        "POST interactions"
    ]
    assert len(await requests_of(fight, "gm: /hp change:-5 who:Goblin 1")) == 2


async def test_a_burst_of_rolls_moves_the_tracker_once(fight, monkeypatch):
    monkeypatch.setattr(tracking, "QUIET_SECONDS", 0.3)
    before = len(fight.env.http_requests)
    await fight.at_once(*(f"player{n}: /roll d6" for n in (1, 2, 3)))
    posts = [r for r in fight.env.http_requests[before:] if r.path.startswith("/channels")]
    assert [request.method for request in posts] == ["POST"]
    assert [message.id for message in trackers(fight)] == [everything_in(fight)[-1].id]


@pytest.mark.parametrize("restart", [False, True])
async def test_every_ping_and_card_stays_as_the_tracker_moves_on(fight, restart):
    for line in ("player1: /fight pass", "player3: /roll d6", "player2: /fight pass"):
        if restart:
            await fight.restart()
        await fight(line)
    said = "\n".join(map(text_of, everything_in(fight)))
    assert all(fight.members[f"player{n}"].mention in said for n in (1, 2, 3))
    assert (said.count("passes"), said.count("Fight:"), len(trackers(fight))) == (2, 1, 1)


async def test_a_retried_post_keeps_its_nonce(fight):
    fight.env.inject_error("POST", "/channels/*/messages", status=503)
    await fight("player3: /roll d6")
    first, again = (r.json for r in fight.env.http_requests if r.json and "nonce" in r.json)
    assert (first["nonce"], first["enforce_nonce"]) == (again["nonce"], True)


async def test_a_tracker_that_could_not_be_removed_goes_at_the_next_action(fight):
    await fight("player3: /roll d6")
    fight.env.inject_error("DELETE", "/channels/*/messages/*", status=503, times=3)
    await fight("player1: /fight pass")
    assert len(trackers(fight)) == 2
    assert "over" not in "\n".join(map(text_of, everything_in(fight)))
    await fight("player2: /fight pass")
    assert len(trackers(fight)) == 1


async def test_a_tracker_that_can_never_be_removed_is_given_up(fight):
    await fight("player3: /roll d6")
    fight.env.inject_error("DELETE", "/channels/*/messages/*", status=503, times=None)
    lines = [f"gm: /hp change:-{harm} who:Brom" for harm in range(1, 8)]
    made = [await requests_of(fight, line) for line in lines]
    assert ["DELETE channels" in requests for requests in made] == [True] * 5 + [False] * 2


async def test_a_tracker_stays_where_it_is_if_it_cannot_be_moved(fight):
    fight.env.inject_error("POST", "/channels/*/messages", status=503, times=None)
    fight.env.inject_error("POST", "/webhooks/*", status=503, times=None)
    await fight("player1: /attack target:Brom", [10, 15])
    (tracker,) = trackers(fight)
    assert "1 hit waiting" in text_of(tracker)


async def test_a_trackers_place_that_was_not_saved_is_saved_at_the_next_action(fight, monkeypatch):
    def refuse(*_):
        raise NotSaved("the disk is full")

    with monkeypatch.context() as patch:
        patch.setattr(tracking.tracker, "move", refuse)
        assert "went wrong" not in await fight("player3: /roll d6")
    await fight("gm: /hp change:-1 who:Goblin 1")
    await fight.restart()
    await fight("player1: /fight pass")
    assert len(trackers(fight)) == 1


async def test_an_error_after_the_answer_leaves_the_answer_alone(fight, monkeypatch, caplog):
    monkeypatch.setattr(tracking, "refresh", None)
    await fight("player1: /fight pass")
    *_, answer, apology = everything_in(fight)
    assert "Aria passes" in text_of(answer)
    assert (apology.ephemeral, "went wrong" in text_of(apology)) == (True, True)
    caplog.clear()
    with pytest.raises(ExceptionGroup):
        fight.env.raise_errors()


@pytest.mark.parametrize("restart", [False, True])
async def test_a_pressed_tracker_stays_as_a_stub_for_the_answer_to_reply_to(fight, restart):
    await fight("player3: /roll d6")
    if restart:
        await fight.restart()
    (pressed,) = trackers(fight)
    await fight("player1: [Pass]")
    (stub,) = (message for message in everything_in(fight) if message.id == pressed.id)
    assert text_of(stub) == "*Block 1, Count 1*"


async def test_a_press_retires_a_tracker_that_the_bot_can_reach_in_no_other_way(table):
    table.stage.channel = table.blind_channel()
    await table("gm: /fight start foe:Goblin count:1")
    await table.env.advance_time(20 * 60)
    await table("gm: [Next]")
    assert [message.id for message in trackers(table)] == [everything_in(table)[-1].id]


async def test_the_tracker_never_rides_on_a_portrait(fight):
    await fight("player1: /character edit portrait:https://example.com/aria.png")
    await fight("gm: /character dead who:Aria")
    *_, death, tracker = everything_in(fight)
    assert [embed.title for embed in death.embeds] == ["Aria is dead"]
    assert [message.id for message in trackers(fight)] == [tracker.id]


async def test_a_portrait_that_discord_rejects_costs_only_the_portrait(table):
    await table("player1: /character edit portrait:https://example.com/aria.png")
    table.env.inject_error("POST", "/interactions/*", status=400, code=50035)
    (said,) = (await table("player1: /say text:Well met")).messages
    assert ("Well met" in text_of(said), said.embeds[0].thumbnail.url) == (True, None)


async def test_a_private_thread_that_refuses_a_post_gets_no_more_and_the_gm_is_told(table):
    await table("in #lejendary/private-duel")
    table.env.inject_error("POST", "/channels/*/messages", status=403, code=50001, times=None)
    await table("gm: /fight start foe:Goblin count:1", IN_ORDER)
    assert "POST channels" in await requests_of(table, "player1: /roll d6")
    assert "POST channels" not in await requests_of(table, "player1: /roll d6")
    assert "an invitation to this private thread" in await table("gm: /fight next")
    assert len(trackers(table)) == 1
