import pytest

from bot.actions.buttons import VERBS
from bot.cards.card import MAX_TEXT, Tone, Verb
from bot.cards.help import TOPICS


def characters_in(node):
    own = len(node["name"]) + len(node.get("description", "")) + len(str(node.get("value", "")))
    return own + sum(map(characters_in, [*node.get("options", []), *node.get("choices", [])]))


def check_limits(node):
    options = node.get("options", [])
    assert 1 < len(node["description"]) <= 100, node["name"]
    assert not node["description"].endswith("…"), node["name"]
    assert len(node["name"]) <= 32
    assert len(options) <= 25
    assert len(node.get("choices", [])) <= 25
    for option in options:
        check_limits(option)


async def test_the_command_tree_fits_discords_limits(empty):
    tree = empty.env.bot.tree
    commands = [command.to_dict(tree) for command in tree.get_commands()]
    assert 20 < len(commands) <= 100
    for command in commands:
        check_limits(command)
        assert characters_in(command) <= 8_000
    anywhere = [
        c["name"] for c in commands if c["contexts"] != [0] or c["integration_types"] != [0]
    ]
    assert anywhere == ["roll", "odds", "help"]


async def test_every_name_has_autocomplete_that_fits(table):
    rows = "\n".join(f"{'n' * 77} {n},5,5" for n in range(30))
    await table.attach("gm: /character import", "many.csv", f"name,health,speed\n{rows}")
    await table("gm: /fight start foe:Goblin count:2")
    longest = 0
    for name, command in table.stage.commands.items():
        for option in command.parameters:
            if option.display_name in (
                "who",
                "as",
                "target",
                "with",
                "foe",
                "power",
                "score",
                "on",
            ):
                assert option.autocomplete or name == "luck"
            for member in ("gm", "player2") if option.autocomplete else ():
                offered = await table.suggestions(member, name, option.display_name)
                longest = max(longest, len(offered))
                assert all(0 < len(choice) <= 100 for choice in offered)
    assert longest == 25


def test_every_button_has_an_action():
    assert set(VERBS) == set(Verb)


@pytest.mark.parametrize("topic", TOPICS)
async def test_help_pages_fit(empty, topic):
    seen = await empty(f"player1: /help topic:{topic}")
    assert seen.private
    assert TOPICS[topic][1] in seen
    assert len(TOPICS[topic][1]) <= MAX_TEXT


async def test_help_shows_the_tables_with_their_marks(empty):
    assert "/character new" in await empty("player1: /help")
    assert "X Extreme: 20 s, 7 Counts, 12 AEPs" in await empty("player1: [Powers]")
    assert "+1 to an Ability at 51-75: 300" in await empty("player1: [Merits]")
    rules = await empty("player1: [Extacy]")
    assert "Very Hard: -10 on d25, -15% on d100" in rules
    assert "*(house)*" in rules


@pytest.mark.parametrize(
    ("member", "command", "option", "others"),
    [
        ("player1", "attack", "with", {"target": "nobody"}),
        ("player1", "check", "score", {}),
        ("player1", "roll", "dice", {}),
        ("player1", "macro delete", "name", {}),
        ("player1", "merits spend", "on", {}),
        ("player1", "merits learn power", "grade", {"name": "Sight"}),
        ("player1", "check", "mod", {"score": "dex", "as": "Vex"}),
        ("player2", "cast", "power", {}),
        ("gm", "hp", "who", {"change": "-1"}),
        ("gm", "attack", "with", {"target": "nobody", "as": "Goblin (all of them)"}),
        ("gm", "undo", "entry", {}),
    ],
)
async def test_a_label_works_as_its_value(table, member, command, option, others):
    await table("gm: /merits award amount:5000 who:Aria")
    await table("gm: /character edit who:Aria stats:psychogenics 20")
    await table("player1: /macro save name:smite dice:d20+5")
    await table("gm: /fight start foe:Goblin count:2")
    await table("in #extacy" if option == "mod" else "in #lejendary")
    labels = await table.suggestions(member, command, option, **others)
    given = "".join(f" {name}:{value}" for name, value in others.items())
    label = next(label for label in labels if "(" in label)
    seen = await table(f"{member}: /{command} {option}:{label}{given}")
    assert seen.messages[0].embeds[0].colour.value != Tone.WAITING.value or "begins" in seen, seen
