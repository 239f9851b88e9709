import re

import pytest

SECRET_STATS = (
    "health 871, precision 613, speed 437, weapons 529, stealth 463, "
    "Sight psychogenic I, psychogenics 347"
)
SECRETS = re.compile(r"\b(871|8[56]\d|613|437|43[89]|44\d|529|463|347|174\d)\b")


@pytest.mark.parametrize(
    "line",
    [
        "/merits award amount:5 who:Aria",
        "/character new game:extacy name:Orc npc:true stats:hp 5",
        "/character edit who:Mira stats:weapons 1",
        "/character edit who:Goblin",
        "/character rename who:Mira name:X",
        "/character delete who:Goblin",
        "/character give who:Mira to:player1",
        "/character lock who:Aria",
        "/character away who:Mira",
        "/character play who:Mira",
        "/character export who:Goblin",
        "/check score:weapons as:Mira",
        "/attack target:Aria as:Goblin",
        "/chances target:Aria as:Goblin",
        "/cast power:Mend as:Mira",
        "/powers who:Mira erase:Mend",
        "/powers who:Goblin",
        "/hp change:-5 who:Goblin 1",
        "/hp change:full who:party",
        "/aep change:-5 who:Mira",
        "/merits spend on:weapons as:Mira",
        "/call score:stealth",
        "/fight start",
        "/fight add foe:Goblin",
        "/fight next",
        "/fight remove who:Goblin 1",
        "/fight effect who:Aria name:Haste",
        "/fight order any_order:true",
        "/fight pass who:Mira",
        "/fight end",
        "[Next]",
        "[End]",
        "[GM view]",
        "/setup game:extacy",
        "/data export",
        "/undo",
    ],
)
async def test_a_player_cannot_do_what_is_a_gms(table, line):
    await table("gm: /fight start foe:Goblin count:2")
    assert re.search(
        "[Oo]nly (a|its player or a) GM", (await table.refused(f"player1: {line}", "GM")).text
    )


async def test_the_gm_role_is_checked_at_each_command_button_and_form(table):
    server = table.stage.server
    table.members["referee"] = server.add_member(
        table.env.create_user("referee"), roles=[server.roles["Referee"]]
    )
    await table.refused("referee: /merits award amount:5 who:Aria", "Only a GM")
    await table("gm: /setup gm_role:Referee")
    await table.refused("referee: /undo", "Manage Server")
    await table.refused("referee: /setup gm_role:Managers", "Manage Server")
    await table.refused("referee: /data forget whose:server", "Manage Server")
    assert "Merits 5" in await table("referee: /merits award amount:5 who:Aria")
    await table("referee: /character delete who:Mira")
    await table("referee: /character edit who:Goblin")
    await table("gm: /setup no_gm_role:true")
    await table.refused("referee: [Delete]", "not yours")
    await table.refused("referee: form abilities:weapons 1", "not yours")


async def test_two_servers_never_see_each_others_data(table):
    other = table.another_server()
    await table("gm: /setup strictly_under:true")
    await table("player1: /check stealth")
    before = table.state()
    await other.refused("gm: /sheet who:Aria", "nobody called")
    await other.refused("player1: /sheet", "no character")
    await other.refused("gm: /undo", "nothing to undo")
    assert "None yet" in await other("gm: /character list")
    assert "Nothing has happened" in await other("gm: /log")
    assert "No checks" in await other("gm: /luck")
    assert "**on**" not in await other("gm: /setup")
    assert await other.suggestions("gm", "sheet", "who") == ["party"]
    assert b"Aria" not in other.file_from(await other("gm: /data export"))
    await other("player1: /character new game:extacy name:Aria stats:hp 3")
    await other("gm: /data forget whose:server")
    await other("gm: [Erase]")
    assert table.state() == before


async def test_a_player_never_sees_an_npcs_numbers(table):
    lines = [
        f"gm: /character new game:lejendary name:Ogre npc:true stats:{SECRET_STATS}",
        "gm: /character edit who:Ogre stats:stealth 464",
        "gm: /undo",
        "gm: /hp change:=866 who:Ogre",
        "gm: /undo",
        "gm: [Redo]",
        "gm: /aep change:-1 who:Ogre",
        "gm: /check score:stealth as:Ogre mod:5",
        "gm: /check score:stealth as:Ogre show:gm",
        "gm: [Reveal]",
        "gm: /call score:stealth who:Ogre",
        "gm: [Roll]",
        "gm: /cast power:Sight as:Ogre",
        "gm: /fight start foe:Ogre count:2",
        "gm: /attack target:Brom as:Ogre",
        "dice 30 5",
        "player1: /attack target:Ogre 1",
        "gm: [GM view]",
        "player1: /undo",
        "player1: /sheet who:Ogre 1",
        "player1: /sheet who:Ogre",
        "player1: /character list",
        "player1: /chances target:Ogre 1",
        "player1: /fight show",
        "player1: /log",
        "player1: [Older]",
        "gm: /fight end",
    ]
    shown, to_gm = [], []
    for line in lines:
        if seen := await table(line):
            shown.append(seen.text if line.startswith("player") else seen.public)
            to_gm.append(seen.text)
    shown.append(table.file_from(await table("player1: [Download]")).decode())
    for command, option, filled in [
        ("check", "score", {"as": "Ogre"}),
        ("cast", "power", {"as": "Ogre"}),
        ("undo", "entry", {}),
        ("call", "score", {"who": "Ogre"}),
    ]:
        shown += await table.suggestions("player1", command, option, **filled)
    assert SECRETS.findall("\n".join(shown)) == []
    assert {"871", "866", "529"} <= set(SECRETS.findall("\n".join(to_gm)))
    assert (
        "needed 529"
        in table.file_from(await table("gm: /log") and await table("gm: [Download]")).decode()
    )


async def test_a_tie_does_not_give_an_npcs_evade_away(extacy):
    await extacy("gm: /setup strictly_under:true")
    tie = await extacy("player1: /attack target:Raider", [10, 20, 1, 1, 2])
    other = await extacy("player1: /attack target:Raider", [10, 77, 1, 1, 2])
    assert tie.text.replace("20", "77") == other.text


async def test_npcs_at_other_tables_are_not_offered_to_players(table):
    await table("in #prep")
    await table("gm: /character new game:lejendary name:Dragon npc:true stats:health 99")
    assert "Dragon" not in await table("player1: /log")
    await table("in #lejendary")
    assert "Dragon" not in await table.suggestions("player1", "attack", "target")
    assert "Dragon" not in await table("player1: /character list")
    assert "Dragon" not in await table.refused("player1: /attack target:Dragn", "nobody called")
    await table("gm: /character play who:Dragon")
    assert "NPC · unhurt" in await table("player1: /sheet who:Dragon")
