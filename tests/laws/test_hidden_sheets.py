"""Law: players learn nothing of a hidden sheet but through dice.

An NPC's sheet is planted with odd numbers, and every command in the tree is aimed at it.
"""

import re
from itertools import product

import pytest
from discord import AppCommandOptionType

from bot.actions.base import secrecy
from bot.records import redaction
from bot.sandbox import simcord_internals
from bot.sandbox.stage import buttons_of, selects_of

PLANTED = {
    "lejendary": "health 7250/7301, precision 731, speed 732, weapons 733, sorcery 734, "
    "sword d6 hit +737 uses gold, armor 738, gold x7309, potion x7305 d4 heals; "
    "powers: Mend sorcery I d4 heals; notes: 730",
    "extacy": "hp 7250/7301, hit 731%, evade 732%, dex 733, con 735; skills: climb 734%; "
    "gear: Pistol d6 hit 737 uses gold, Studded Leather 73%, gold x7309, potion x7305 d4 heals; "
    "notes: 730",
}
NUMBERS = re.compile(r"(?<![0-9#])(?:7[34][0-9]|73%|7,?[23][0-9]{2}|2,?92[0-9])(?!,?[0-9])")
PLAYED = {"lejendary": "Aria", "extacy": "Vex"}
# For the options that a command needs. Each is tried with every value.
VALUES = {
    "change": ["-1", "+1", "=10", "all", "-999999999"],
    "name": ["armor", "gold"],
    "score": ["weapons", "dex", "Evade"],
    "power": ["Mend"],
    "item": ["potion"],
    "dice": ["d2"],
    "damage": ["1"],
    "grade": ["I"],
    "on": ["weapons"],
}
BY_TYPE = {"integer": ["1"], "boolean": ["true"], "user": ["player2"], "attachment": ["d.txt"]}


def usual_values(option, npc):
    if option.choices:
        return [option.choices[0].value]
    return VALUES.get(option.display_name) or BY_TYPE.get(option.type.name, [npc])


def lines_aimed_at(npc, played, name, command):
    """The NPC, alone and in a list with players, in each text option and in all at once."""
    texts = [
        option.display_name
        for option in command.parameters
        if option.type is AppCommandOptionType.string and not option.choices
    ]
    usual = {o.display_name: usual_values(o, npc) for o in command.parameters if o.required}
    usual |= {option: [played] for option in texts if option in ("as", "target")}
    aims = [{option: whom} for option in texts for whom in (npc, f"party, {npc}")]
    for aim in [*aims, dict.fromkeys(texts, npc)]:
        others = {option: values for option, values in usual.items() if option not in aim}
        for values in product(*others.values()):
            options = dict(zip(others, values, strict=True)) | aim
            yield f"/{name} " + " ".join(f"{option}:{value}" for option, value in options.items())


def all_of(table, seen, *, public_only):
    """Every text in the messages: cards, buttons, selects, files and a form's boxes."""
    texts = [seen.public] if public_only else [seen.text, *seen.boxes.values()]
    for message in seen.messages:
        if not (public_only and message.ephemeral):
            options = [option for select in selects_of(message) for option in select["options"]]
            files = [table.stage.files[file.filename] for file in message.attachments]
            texts += [b["label"] for b in buttons_of(message)]
            texts += [option["label"] + option.get("description", "") for option in options]
            texts += [file.decode() for file in files if not file.startswith(b"\x89PNG")]
    return texts


async def plant(table, game, arrival):
    """Returns the NPC's name. `arrival` is the command that brings it in, if any."""
    table.env.bot.roll = lambda sides: min(sides, 10)
    table.env.bot.odds_cooldown._cooldown.rate = 1_000
    table.stage.files["d.txt"] = b"name: Dragon\nhealth 5"
    await table(f"in #{game}")
    await table(f"gm: /character new game:{game} name:Dragon npc:true stats:{PLANTED[game]}")
    await table(f"gm: /item name:gold change:+999999900 who:{PLAYED[game]}")
    await table(f"gm: {arrival}")
    npc = "Dragon 1" if arrival.endswith("x1") else "Dragon"
    assert len(NUMBERS.findall((await table.sheet(npc)).text)) > 9
    return npc


async def shown_to_players(table, member, npc, commands):
    """Plays the commands, undoing each, and returns each line with a text that players got."""
    shown, is_gm, played = [], member == "gm", PLAYED[table.stage.channel.name]
    for name, command in commands.items():
        if is_gm and name == "forecast":
            continue  # it is always private, and would fight this foe for 20 seconds
        simcord_internals.clear(table.env, table.stage.channel)  # a long channel is slow to read
        for line in dict.fromkeys(lines_aimed_at(npc, played, name, command)):
            before = table.state()
            seen = await table(f"{member}: {line}")
            shown += [(line, text) for text in all_of(table, seen, public_only=is_gm)]
            if "GM: the rest" in seen.buttons:
                shown.append((line, (await table("gm: [GM: the rest]")).public))
            if table.state() != before:
                shown.append((line, (await table("player2: /recap")).text))
                shown.append((line, (await table("gm: /undo")).public))
        options = [o.display_name for o in command.parameters if o.autocomplete and not is_gm]
        for option, typed in product(options, ["", npc]):
            filled = dict.fromkeys(set(options) - {option}, npc)
            choices = await table.suggestions(member, name, option, typed, **filled)
            shown += [(f"{name} {option}", choice) for choice in choices]
    await table("player2: /log")
    log = table.file_from(await table("player2: [Download]")).decode()
    return [*shown, *(("/log", line) for line in log.splitlines())]


def leaks(shown, pattern=NUMBERS):
    return [(line, text) for line, text in shown if pattern.search(text)]


@pytest.mark.parametrize(
    ("member", "game", "arrival"),
    [
        ("player1", "lejendary", "/fight start foe:Dragon"),
        ("player1", "extacy", "/fight start foe:Dragon x1"),
        ("player1", "lejendary", "/character play who:Dragon"),
        ("player1", "extacy", "/character play who:Dragon companion:True"),
        ("gm", "lejendary", "/fight start foe:Dragon x1"),
        ("gm", "extacy", "/fight start foe:Dragon"),
        ("gm", "lejendary", "/character play who:Dragon companion:True"),
        ("gm", "extacy", "/character play who:Dragon"),
    ],
)
async def test_no_command_shows_players_an_npcs_numbers(table, member, game, arrival):
    npc = await plant(table, game, arrival)
    commands = table.stage.commands
    if member == "gm":
        del commands["character give"]  # which makes it a player's sheet
    shown = await shown_to_players(table, member, npc, commands)
    assert sum(npc in text for _, text in shown) > 30
    assert leaks(shown) == []


async def test_with_the_redaction_switched_off_the_numbers_are_found(table, monkeypatch):
    for module in (redaction, secrecy):
        monkeypatch.setattr(module, "has_hidden_sheet", lambda character: False)
    npc = await plant(table, "lejendary", "/character play who:Dragon")
    names = ["attack", "call", "cast", "check", "item", "rest", "soak", "use"]
    commands = {name: table.stage.commands[name] for name in names}
    found = leaks(await shown_to_players(table, "gm", npc, commands))
    assert {line.split()[0] for line, _ in found} == {f"/{name}" for name in [*names, "log"]}


# The commands with which a GM brings an NPC before the players.
INTRODUCING = (
    "attack", "call", "cast", "check", "evade", "fatigue", "say", "use",
    "fight start", "fight add", "fight join", "character give",
)  # fmt: skip


@pytest.mark.parametrize("game", PLANTED)
async def test_no_other_command_names_an_unmet_npc(table, game):
    npc = await plant(table, game, "/log")
    await table("gm: /fight effect who:Dragon name:Venom each:-1 lasts:2")
    commands = {n: c for n, c in table.stage.commands.items() if n not in INTRODUCING}
    shown = await shown_to_players(table, "gm", npc, commands)
    assert len(shown) > 100
    # What a GM types as a name, a reason or a roll's comment is theirs to say.
    typed = re.compile(r"(?:name|reason|ability|dice):(?:party, )?Dragon")
    said = [(line, text) for line, text in shown if not typed.search(line) and line != "/log"]
    assert leaks(said, re.compile("Dragon")) == []
    assert "Dragon" not in await table("player1: /character list")
