import asyncio

import pytest

from bot.rules.battle.fight import MAX_COMBATANTS
from bot.sandbox import simcord_internals
from bot.sandbox.stage import buttons_of, selects_of
from tests.gateway import all_at_once
from tests.patience import PATIENCE
from tests.table import text_of, tracker_on

IN_ORDER = [10, 7, 8, 1]
"""Initiative dice for Aria, Mira, Brom and the goblins, which put them in that order."""


@pytest.fixture
async def fight(table):
    await table("gm: /fight start foe:Goblin count:4", IN_ORDER)
    return table


def tracker(table):
    embed = tracker_on(table.tracker())
    return f"{embed.title}\n{embed.description}"


def trackers(table):
    here = simcord_internals.messages(table.env, table.stage.channel)
    return [m for m in here if any(button["label"] == "Next" for button in buttons_of(m))]


async def test_a_whole_lejendary_fight(table):
    ids = {name: member.id for name, member in table.members.items()}
    started = await table("gm: /fight start", [10, 7, 8])
    assert started.pinged == [ids["player1"]]
    await table("gm: /fight add foe:Goblin count:4", [1])

    # Count 1: a mis-aimed attack is undone, a Grade VII casting begins, and Brom is absent.
    before = table.state()
    await table("player1: /attack target:Goblin 2", [30, 19])
    await table("gm: /undo", [])
    assert (table.state(), table.turn) == (before, ["Aria"])
    assert (await table("player1: /attack target:Goblin 1", [30, 19])).pinged == [ids["player2"]]
    assert "Block 1, Count 3" in await table("player2: /cast power:Fire Lance target:Goblin", [])
    assert (await table("gm: /character away who:Brom")).pinged == []
    assert table.turn == ["Goblin 2", "Goblin 3", "Goblin 4"]
    assert "Goblin 2 attacks" in await table("gm: /attack target:Aria", [99])
    volley = await table("gm: /attack target:Aria as:Goblin", [10, 9, 10, 9, 1, 10, 2])
    assert "In all, Aria takes **10** · Health 50/60" in volley

    # Count 2: Mira is first, and is not waited for. She is hit, and holds on.
    assert "Count 2" in tracker(table)
    assert table.turn == ["Goblin 2", "Goblin 3", "Goblin 4"]
    assert "harmed while casting" in await table("gm: /attack target:Mira", [10, 5])
    assert "goes on" in await table("gm: [Health check]", [45])
    await table("gm: /fight next", [])

    # Count 3: the check is rolled on her turn, and not before.
    await table("player1: [Pass]", [10, 7, 1])
    cast = await table("player1: /fight pass", [60, 9, 9, 9])
    assert "Mira casts Fire Lance on Goblin 1, Goblin 2 and 2 more" in cast
    await table("gm: [Harm]", [1, 9])
    assert tracker(table).count("· down") == 4

    # Count 4: her next casting is interrupted.
    await table("player2: /cast power:Fire Lance", [])
    await table("gm: /hp change:-1 who:Mira")
    assert "is interrupted. The AEPs stay spent" in await table("gm: [Interrupt]")
    assert "AEP 32/48" in await table.sheet("Mira")

    summary = await table("gm: [End]")
    assert "It took 4 Counts" in summary
    assert "Foes down: Goblin 1, Goblin 2, Goblin 3 and Goblin 4" in summary
    assert trackers(table) == []
    await table.refused("gm: /sheet who:Goblin 1", "nobody called")
    assert await table.health("Goblin") == 15


async def test_a_whole_extacy_fight(extacy):
    await extacy("player3: /character away")
    started = await extacy("gm: /fight start foe:Raider count:2", [])
    assert started.pinged == [extacy.members[name].id for name in ("player1", "player2")]
    assert extacy.turn == ["Vex", "Juno", "Raider 1", "Raider 2"]

    await extacy("player2: /attack target:Raider 2", [1, 90, 6, 6])
    await extacy("gm: /undo")
    await extacy("player2: /attack target:Raider 1", [1, 90, 6, 6])
    await extacy("player1: /attack target:Raider 2", [97, 2])
    assert "Gauss Rifle lost until round 4" in tracker(extacy)
    assert extacy.turn == ["Raider 2"]
    await extacy("gm: /attack target:Vex", [10, 20])
    assert "Everyone has acted" in tracker(extacy)

    for _ in range(2):
        await extacy("gm: /fight next", [])
        await extacy.refused("player1: /attack target:Raider 2", "lost until round 4")
    assert "Hit 45%" in await extacy("player1: [Pistol]", [50])
    assert "Vex has the Gauss Rifle back" in await extacy("gm: [Next]")
    await extacy("player1: /attack target:Raider 2", [1, 90, 4, 4, 4])
    assert "It took 4 rounds" in await extacy("gm: /fight end")


async def test_a_turn_pings_its_player_and_nobody_else(fight):
    await fight("player1: [Pass]")
    ping = fight.env.http_requests[-2].json["data"]
    assert ping["allowed_mentions"] == {"parse": [], "users": [fight.members["player2"].id]}


async def test_acting_out_of_turn_is_noted_and_uses_the_action(fight):
    assert "Mira acts out of turn" in await fight("player2: /attack target:Goblin 1", [99])
    assert "already acted" in await fight("player2: /attack target:Goblin 1", [99])
    assert fight.turn == ["Aria"]
    await fight("player1: /fight pass")
    assert fight.turn == ["Brom"]


async def test_the_attack_button_asks_for_a_target(fight):
    asked = await fight("player1: [Attack]", [])
    assert asked.buttons == ["Goblin 1", "Goblin 2", "Goblin 3", "Goblin 4"]
    await fight("player1: [Attack]")
    assert "Aria attacks Goblin 3" in (await fight("player1: [Goblin 3]", [30, 9])).public
    await fight.refused("player1: [Goblin 3]", "already acted")


async def test_a_group_stops_when_its_target_drops(fight):
    await fight("gm: /hp change:=5 who:Brom")
    assert "Goblin 3 and Goblin 4 did not attack" in await fight(
        "gm: /attack target:Brom as:goblin", [99, 1]
    )


async def test_a_blow_for_a_goblin_never_lands_on_the_original(fight):
    assert len((await fight.refused("player1: /attack target:Goblin", "Which")).buttons) == 4


async def test_a_foe_prepared_elsewhere_joins_alone_and_then_in_numbers(fight):
    await fight("in #prep")
    await fight("gm: /character new game:lejendary name:Ogre npc:true stats:health 40, speed 1")
    await fight("in #lejendary")
    await fight("gm: /fight add foe:ogre", [1])
    await fight("player1: /attack target:Ogre", [30, 9])
    await fight("gm: /fight add foe:ogre count:2", [])
    assert [await fight.health(f"Ogre{n}") for n in ("", " 1", " 2")] == [31, 40, 40]


@pytest.mark.parametrize(
    ("acted", "die", "turns"),
    [
        (False, 10, ["Late", "Aria"]),
        (True, 10, ["Mira", "Brom", "Goblin 1"]),
        (True, 1, ["Mira", "Late", "Brom"]),
    ],
)
async def test_a_latecomer_acts_if_their_place_is_still_to_come(fight, acted, die, turns):
    if acted:
        await fight("player1: [Pass]")
    await fight(
        "player3: /character new game:lejendary name:Late stats:health 9, precision 9, speed 17"
    )
    await fight("player3: [Join]", [die])
    for name in turns:
        assert fight.turn[0] == name
        await fight("gm: [Next]")


async def test_a_players_new_character_joins_by_acting(fight):
    await fight(
        "player1: /character new game:lejendary name:Late stats:health 9, precision 9, speed 1"
    )
    assert "Late joins the fight" in await fight("player1: /attack target:Goblin 1", [99, 1])


async def test_nobody_can_take_a_copys_name(fight):
    await fight.refused("player1: /character rename who:Aria name:goblin 1", "taken")


async def test_an_expired_interaction_still_gets_its_card_and_ping(fight):
    fight.env.inject_error("POST", "/interactions/*", status=404, code=10062, times=None)
    (card,) = (await fight.stage.play("player1: /fight pass")).new
    assert text_of(card).startswith(f"{fight.members['player2'].mention}\nAria passes.\nFight")


async def test_acting_joins_the_fight(fight):
    await fight("gm: /fight remove who:Brom")
    assert "Brom joins the fight" in await fight("player3: /attack target:Goblin 1", [99, 5])
    assert "✓ Brom" in tracker(fight)


@pytest.mark.parametrize(
    "lines",
    [
        ["gm: /fight remove who:Mira"],
        ["gm: /hp change:=0 who:Mira"],
        ["player2: /character away"],
        ["gm: /character delete who:Mira", "gm: [Delete]"],
        ["player2: /data forget", "player2: [Erase]"],
    ],
)
async def test_losing_the_one_whose_turn_it_is_skips_nobody(fight, lines):
    await fight("player1: [Pass]")
    for line in lines:
        seen = await fight(line)
    assert fight.turn == ["Brom"]
    assert seen.pinged == [fight.members["player3"].id]


async def test_with_everyone_down_the_clock_stands_still(fight):
    await fight("gm: /hp change:=0 who:Goblin")
    assert "Nobody can act" in await fight("gm: /hp change:=0 who:party", [])
    await fight("gm: /hp change:full who:Brom")
    assert fight.turn == ["Brom"]


async def test_effects_expire_with_a_notice_and_only_once(extacy):
    await extacy("gm: /fight start")
    await extacy("gm: /fight effect who:Vex name:Stunned lasts:2")
    await extacy("gm: /fight effect who:party name:Wet")
    assert "Stunned (2 rounds left); Wet" in tracker(extacy)
    assert "ends" not in await extacy("gm: /fight next")
    assert "Stunned ends for Vex" in await extacy("gm: /fight next")
    await extacy("gm: /undo")
    assert "Stunned (1 round left)" in tracker(extacy)
    assert "Stunned ends for Vex" in await extacy("gm: /fight next")
    await extacy("gm: /fight effect who:party name:wet lasts:0")
    assert "Wet" not in tracker(extacy)


async def test_going_down_always_interrupts(fight):
    await fight("gm: /setup refund_aeps:true")
    await fight("player2: /cast power:fire")
    assert "is interrupted. The AEPs come back" in await fight("gm: /hp change:-99 who:Mira")
    assert "AEP 48/48" in await fight.sheet("Mira")


async def test_a_casting_is_cancelled_before_anything_else_is_done(fight):
    await fight("player2: /cast power:fire")
    await fight.refused("player2: /cast power:mend", "still casting")
    await fight.refused("player1: [Cancel casting]", "not yours")
    assert "is cancelled" in await fight("player2: /fight cancel")
    assert not any(buttons_of(m) for m in fight.stage.messages() if "begins casting" in text_of(m))
    assert "Success" in await fight("player2: /cast power:mend", [5, 5])


async def test_any_order_for_play_by_post(fight):
    await fight("gm: /fight order any_order:true", [])
    await fight("player2: /cast power:fire", [])
    answers = await fight.at_once("player3: [Pass]", "player1: [Pass]", "player1: [Pass]")
    assert sum("passes" in answer for answer in answers) == 2
    assert "Count 2" in await fight("gm: [Pass]", [])
    assert "Mira" not in fight.turn
    await fight("gm: [Next]", [])
    assert "Mira casts" in await fight("gm: [Next]", [99])
    assert "Count 4" in tracker(fight)


@pytest.mark.parametrize(
    ("presses", "turn"),
    [
        (["player1: [Pass]"] * 2, "Mira"),
        (["gm: [Next]"] * 2, "Mira"),
        (["player1: [Pass]", "gm: [Next]"], "Mira"),
    ],
)
async def test_a_turn_ends_once_after_a_restart_and_three_days(fight, presses, turn):
    await fight.restart(after_days=3)
    answers = await fight.at_once(*presses)
    assert sum("turn that is over" in answer for answer in answers) == 1
    assert fight.turn == [turn]


async def test_the_other_buttons_apply_once_and_explain_themselves(fight):
    await fight("gm: /fight remove who:Brom")
    await fight.restart(after_days=3)
    assert "Health 15/15 ▰▰▰▰▰ · 1+10.5=11.5" in await fight("gm: [GM view]")
    assert sum("already in" in a for a in await fight.at_once(*["player3: [Join]"] * 2)) == 1
    await fight("player1: [Attack]")
    await fight.refused("gm: [End]", "still standing")
    assert (
        sum("already been used" in a for a in await fight.at_once(*["gm: [End anyway]"] * 2)) == 1
    )
    await fight.refused("player1: [Goblin 1]", "fight that is over")


@pytest.mark.parametrize(
    ("presses", "once"),
    [
        (["gm: [Interrupt]"] * 2, "is interrupted"),
        (["gm: [Health check]"] * 2, "checks Health"),
        (["player2: [Cancel casting]", "gm: [Cancel casting]"], "is cancelled"),
        (["player1: [Goblin 2]"] * 2, "Aria attacks"),
    ],
)
async def test_buttons_on_a_fights_other_cards_apply_once_after_a_restart(fight, presses, once):
    await fight("player2: /cast power:fire")
    await fight("gm: /hp change:-1 who:Mira")
    await fight.restart(after_days=3)
    await fight("player1: [Attack]")
    answers = await fight.at_once(*presses)
    assert sum(once in answer for answer in answers) == 1
    assert sum("Nothing changed" in answer for answer in answers) == 1


async def test_starting_never_discards_a_fight(fight):
    await fight.refused("gm: /fight start", "under way")


async def test_ending_a_fight_can_be_undone(fight):
    before = fight.state(), tracker(fight)
    await fight("gm: /fight end")
    await fight("gm: /undo", [])
    assert (fight.state(), tracker(fight)) == before


async def test_a_live_card_that_is_gone_is_posted_again(fight):
    fight.env.backend.delete_message(fight.stage.channel.id, fight.tracker().id)
    await fight("gm: /hp change:-1 who:Goblin 1")
    assert "Goblin 1 · hurt" in tracker(fight)


@pytest.mark.parametrize("line", ["player2: /fight pass", "gm: /fight show"])
async def test_a_restart_leaves_no_old_tracker_behind(fight, line):
    await fight("gm: /fight next")
    old = fight.tracker().id
    await fight.restart()
    await fight(line)
    (new,) = trackers(fight)
    assert new.id != old


async def test_a_surprised_bearer_loses_no_count_of_an_effect(table):
    await table("gm: /fight start foe:Goblin count:1 surprised:party", IN_ORDER)
    await table("gm: /fight effect who:Brom name:Haste mod:+10 lasts:2")
    await table("gm: /fight next", IN_ORDER)
    assert "Count 2" in tracker(table)
    assert "Haste (2 Counts left)" in tracker(table)


async def test_two_counts_of_four_leave_ten_messages_at_most(table):
    await table("gm: /fight start foe:Goblin count:1", IN_ORDER)
    for count in (1, 2):
        for player in ("player1", "player2", "player3"):
            await table(f"{player}: [Attack]", [])
            await table(f"{player}: [Goblin 1]", [90])
            messages = simcord_internals.messages(table.env, table.stage.channel)
            assert [m.id for m in trackers(table)] == [messages[-1].id]
        await table("gm: /attack target:Aria", [90, *IN_ORDER])
        assert f"Count {count + 1}" in tracker(table)
    messages = simcord_internals.messages(table.env, table.stage.channel)
    assert len([m for m in messages if not m.ephemeral]) == 9
    assert [m.id for m in messages if m.components] == [messages[-1].id]


async def test_a_roll_does_not_bury_the_live_card(fight):
    seen = await fight("player3: /roll d6")
    assert (seen.messages[-1].id, seen.pinged) == (fight.tracker().id, [])


async def test_where_the_bot_cannot_see_it_uses_the_token_and_then_keeps_short(table):
    table.stage.channel = table.stage.channels["blind"] = table.blind_channel()
    started = await table("gm: /fight start foe:Goblin count:1", IN_ORDER)
    assert "View Channel" in started
    assert "View Channel" not in started.public
    await table("player1: /fight pass")
    assert "View Channel" not in await table("gm: /fight next")
    assert len(trackers(table)) == 1
    assert "View Channel" in await table("gm: /setup")
    for line in ("player3: /fight pass", "gm: /hp change:-1 who:Aria"):
        await table.env.advance_time(20 * 60)
        await table(line)
    assert "Health" not in tracker(table)
    assert "Turn" in tracker(table)


async def test_the_panel_sets_weapon_modifier_and_targets(fight):
    await fight("player1: /character edit stats:routine: sword, sword")
    await fight("player1: [Attack]")
    await fight.restart(after_days=3)
    await fight("player1: choose +10")
    seen = await fight("player1: choose Goblin 2, Goblin 4", [65, 5, 66])
    assert "Aria attacks Goblin 2 and Goblin 4" in seen.public
    assert await fight.health("Goblin 2") == 12
    await fight("gm: /undo")
    await fight("player1: [Attack]")
    await fight("player1: choose mace")
    answers = await fight.at_once(*["player1: [Goblin 1]"] * 2)
    assert sum("mace" in answer and "Aria attacks" in answer for answer in answers) == 1


async def test_a_select_applies_once_and_explains_when_stale(fight):
    await fight("player1: [Pass]")
    await fight("player2: [Cast]")
    await fight("player2: [Cast]")
    await fight("player2: choose Mend")
    fight.dice.faces.extend([10, 5])
    answers = await fight.at_once(*["player2: choose Aria, Brom"] * 2)
    assert sum("Mira casts Mend on Aria and Brom" in answer for answer in answers) == 1
    await fight("gm: /fight end")
    await fight.refused("player2: choose -10", "fight that is over")


async def test_the_panel_lists_only_weapons_that_can_be_used(fight):
    await fight("player1: /character edit stats:bow d8 uses arrows, arrows x0")
    (panel,) = (await fight("player1: [Attack]")).messages
    assert [option["label"] for option in selects_of(panel)[0]["options"]] == ["sword", "mace"]


async def test_a_gms_group_attacks_in_two_taps(fight):
    for _ in range(3):
        await fight("gm: [Next]")
    assert "Whom does Goblin ×4 attack?" in await fight("gm: [Attack]", [])
    assert "Goblin ×4 attacks Brom" in await fight("gm: [Brom]", [90] * 4 + IN_ORDER)


async def test_an_attack_in_a_full_fight_journals_little(table):
    rows = "\n".join(f"Foe number {n},999,{n % 20},50" for n in range(MAX_COMBATANTS - 3))
    await table.attach("gm: /character import", "foes.csv", f"name,health,speed,weapons\n{rows}")
    await table("gm: /character edit who:Brom stats:health 9999")
    await table("gm: /fight start foe:" + ", ".join(row.split(",")[0] for row in rows.splitlines()))
    before = len(repr(table.rows("journal", "log")))
    for _ in range(MAX_COMBATANTS + 1):
        (who,) = table.turn
        foe = who.startswith("Foe") or "…" in who
        await table(
            "gm: /attack target:Brom" if foe else f"gm: /attack target:Foe number 1 as:{who}"
        )
    assert "Count 2" in tracker(table)
    assert (len(repr(table.rows("journal", "log"))) - before) / (MAX_COMBATANTS + 1) < 2_000


async def test_an_older_edit_never_lands_last(table):
    await table("gm: /call score:stealth")
    lock = table.env.bot.edit_lock(table.stage.messages()[-1].id)
    async with lock:
        async with all_at_once(table.env, settle=False):
            for player in ("player1", "player2"):
                await table.stage.play(f"{player}: [Roll]")
        async with asyncio.timeout(PATIENCE):
            while len(lock._waiters or ()) < 2:
                await asyncio.sleep(0.001)
        assert text_of(table.stage.messages()[-1]).count("yet to roll") == 3
    await table.env.settle()
    assert text_of(table.stage.messages()[-1]).count("yet to roll") == 1


async def test_show_leaves_one_tracker(fight):
    await fight("player1: /fight show")
    messages = simcord_internals.messages(fight.env, fight.stage.channel)
    assert [m.id for m in trackers(fight)] == [messages[-1].id]


async def test_fights_in_a_channel_and_its_thread_stay_apart(fight):
    await fight("in #lejendary/ambush")
    await fight("player3: /character new game:lejendary name:Ann stats:H 9, P 50, S 9, sword d20")
    await fight("gm: /fight start foe:Goblin count:1 any_order:true")
    await fight("player3: /attack target:Goblin 1", [30, 9])
    await fight("in #lejendary")
    assert (fight.turn, await fight.health("Goblin 1")) == (["Aria"], 15)
    assert "started a fight" in await fight("gm: /undo")
    await fight("in #lejendary/ambush")
    assert await fight.health("Goblin 1") == 8


async def test_a_full_fight_with_long_names_fits(table):
    name, foes = "*_" * 39 + "ab", MAX_COMBATANTS - 3
    await table(f"gm: /character rename who:Goblin name:{name}")
    await table("gm: /character edit who:Brom stats:health 99999")
    await table(f"gm: /fight start foe:{name} count:{foes}")
    for number in range(10):
        await table(f"gm: /fight effect who:{name} name:{'~' * 79}{number} lasts:1000")
    for number in range(1, foes + 1):  # so that no two share a row
        await table(f"gm: /fight effect who:{name} {number} name:{'~' * 79}0 lasts:{number}")
    assert (
        len([row for row in tracker(table).splitlines() if row[:1] in ("▶", "◦")]) == MAX_COMBATANTS
    )
    assert f" {foes}" in tracker(table)
    assert "Turn" in tracker(table)
    assert "Brom · Health" in (await table("gm: [GM view]")).text.replace("*", "")
    assert "In all, Brom takes" in await table(f"gm: /attack target:Brom as:{name}")
    await table.refused(f"gm: /fight add foe:{name}", f"at most {MAX_COMBATANTS}")
    assert "Foes unhurt" in await table("gm: /fight end")
