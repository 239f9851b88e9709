import io
import random
import re
from functools import partial

import pytest
from PIL import Image

from bot.actions.base.battles import battle_of
from bot.actions.base.table import Caller, Table
from bot.rules.analysis.tactics import Tactics
from bot.rules.battle.attacks import why_unusable
from bot.sandbox.stage import buttons_of
from bot.store.store import Store
from tests.table import text_of

NEW_YEAR = 1_767_225_600  # when simcord's clock starts


async def test_a_forecast_is_the_gms_and_changes_nothing(table):
    await table.refused("player1: /forecast foe:Goblin x3", "Only a GM")
    before = table.state()
    seen = await table("gm: /forecast foe:Goblin x2", [])
    assert seen.private
    assert re.match(r"Against Goblin x2\n\*\*The party wins \d+% \(±\d\)", seen.text)
    assert all(text in seen for text in ("Aria: ", "Left out: Fire Lance and Mend"))
    assert Image.open(io.BytesIO(table.file_from(seen))).width == 800
    assert table.state() == before
    assert "Goblin x3" in await table("gm: [One more]", [])
    assert "Goblin x2" in await table("gm: [One fewer]", [])


async def test_a_sharper_forecast_that_is_replaced_just_as_it_ends_is_not_drawn(table, monkeypatch):
    run = table.env.bot.workers.run_in_background

    async def then_replaced(server, job, handle):
        card = await run(server, job, handle)
        handle.stop()
        return card

    monkeypatch.setattr(table.env.bot.workers, "run_in_background", then_replaced)
    assert "A first look" in await table("gm: /forecast foe:Goblin x2", [])


async def test_start_begins_the_fight_where_the_party_sits(table):
    await table("in #prep")
    await table("gm: /forecast foe:Goblin x2 who:Aria, Brom")
    started = await table("gm: [Start]", [9, 1, 5])
    (live,) = [message for message in started.messages if not message.ephemeral]
    assert live.channel_id == table.stage.channels["lejendary"].id
    assert "Goblin 2" in started.public
    assert "Mira" not in started.public
    await table("in #lejendary")
    await table("gm: /hp change:=1 who:foes")
    assert "The rest of this fight\n**The party wins 100%" in await table("gm: /forecast")


async def look(table, at):
    stage = table.stage
    channel = stage.channel.id
    caller = Caller(
        0, stage.server.id, channel, channel, channel, None, 1, "", True, frozenset(), None
    )
    return await table.env.bot.database.transact(
        lambda c: at(Table(Store(c, caller.server), caller, None))
    )


@pytest.mark.parametrize(("game", "foe"), [("lejendary", "Goblin x4"), ("extacy", "Raider x3")])
@pytest.mark.parametrize("seed", range(2))
async def test_a_forecast_and_commands_agree_on_the_same_dice_and_choices(table, game, foe, seed):
    await table(f"in #{game}")
    stats = "claw d4, darts x2, dart d6 uses darts; routine: dart, claw"
    await table(f"gm: /character edit who:Goblin stats:{stats}")
    await table("dice 9 6 2 4")
    await table(f"gm: /fight start foe:{foe}")
    await table("dice")
    await table("gm: /fight effect who:foes name:Venom each:-1d3 lasts:2")
    await table("gm: /fight effect who:party name:Bless mod:+10 lasts:3")
    battle = await look(table, lambda t: battle_of(t, t.fight))
    names = await look(table, lambda t: {who: t.character(who).name for who in battle.sheets})
    forecast = Tactics(battle, partial(random.Random(seed).randint, 1), min).play().battle

    table.env.bot.roll = partial(random.Random(seed).randint, 1)
    while battle.standing(foes=True) and battle.standing(foes=False):
        line = "gm: /fight next"
        if up := battle.up:
            actor = min(up, key=lambda combatant: combatant.id)
            sheet, target = battle.sheets[actor.id], min(battle.standing(foes=not actor.foe))
            usable = [
                w
                for w in (*sheet.weapon_per_attack(None), *sheet.weapons)
                if not why_unusable("", sheet, actor, w)
            ]
            weapon = (
                ""
                if not usable or usable[0] in sheet.weapon_per_attack(None)
                else f" with:{usable[0].name}"
            )
            line = f"gm: /attack target:{names[target]} as:{names[actor.id]}{weapon}"
            line = line if usable else f"gm: /fight pass who:{names[actor.id]}"
            if names[actor.id] == "Mira" and sheet.aeps.current >= 4:  # it beats her staff
                line = f"gm: /cast power:Thunderclap target:{names[target]} as:Mira"
        await table(line)
        battle = await look(table, lambda t: battle_of(t, t.fight))
    assert (battle.sheets, battle.fight.tick) == (forecast.sheets, forecast.fight.tick)


async def test_a_recap_tells_the_evening_and_nothing_hidden(table):
    await table("gm: /merits award amount:50 who:party reason:Last week")
    await table.env.advance_time(7 * 86_400)
    for line in [
        "gm: /character new game:lejendary name:Wyvern npc:true stats:health 9, weapons 99",
        "gm: /hp change:=0 who:Wyvern",
        "dice 1",
        "player3: /check stealth show:gm",
        "dice 9 6 2 4",
        "gm: /fight start foe:Goblin x2",
        "dice 1",
        "player1: /attack target:Goblin 1",
        "dice 10 5",
        "player2: /cast power:Mend target:Aria",
        "gm: /hp change:=0 who:Mira",
        "gm: /undo",
        "gm: /hp change:=0 who:Brom, Goblin 2",
        "gm: /fight end",
        "gm: /item name:gold change:+90 who:party split:True",
        "player1: /item name:gold change:-5",
        "gm: /merits award amount:300 who:party reason:Held the bridge",
        "player1: /merits spend on:Weapons",
        "in #prep",
        "dice 1",
        "gm: /attack target:Aria as:Wyvern",
        "in #lejendary",
    ]:
        await table(line)
    seen = await table("gm: /recap")
    assert seen.private
    assert seen.text.replace("*", "").split("\n") == [
        "Recap",
        f"<t:{NEW_YEAR + 7 * 86_400}:D>",
        "Fights",
        "Against Goblin x2: won after 1 Count.",
        "",
        "Moments",
        "Went down: Brom.",
        "Felled: Goblin x2.",
        "Perfect rolls: Aria.",
        "Hardest blow: 20, by Aria's sword on Goblin 1.",
        "",
        "Powers",
        "Mira cast Mend.",
        "",
        "Things",
        "Aria, Mira and Brom each gained gold x30.",
        "Aria parted with gold x5.",
        "",
        "Merits",
        "Aria, Mira and Brom: +300 (Held the bridge).",
        "Aria bought Weapons 55 → 56.",
    ]
    assert (await table("gm: [Post]")).public == seen.text
    earlier = await table("gm: [Earlier]")
    assert ("Last week" in earlier, "bridge" in earlier, earlier.buttons) == (
        True,
        False,
        ["Post", "Latest"],
    )
    span = f"<t:{NEW_YEAR}:D> to <t:{NEW_YEAR + 7 * 86_400}:D>"
    assert span in await table("player1: /recap days:10")


async def test_an_evening_that_passes_midnight_in_utc_has_one_date_that_is_the_readers_own(table):
    await table.env.advance_time(23 * 3_600)
    await table("player1: /hp -5")
    await table.env.advance_time(2 * 3_600)
    await table("player1: /hp -5")
    assert f"Recap\n<t:{NEW_YEAR + 23 * 3_600}:D>\n" in await table("player1: /recap")


async def test_a_recap_is_posted_once(table):
    await table("player1: /hp -5")
    await table("player1: /recap")
    answers = await table.at_once(*["player1: [Post]"] * 2)
    assert sum("posted already" in answer for answer in answers) == 1
    assert sum("Recap" in text_of(m) and not m.ephemeral for m in table.stage.messages()) == 1
    assert not any(b["label"] == "Post" for m in table.stage.messages() for b in buttons_of(m))
