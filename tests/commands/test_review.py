"""No way in saves an entry whose meaning nothing states, until its review is accepted."""

import random

import pytest

from tests.files.test_uploads import workbook

VALUES = ["", "3", "12", "45", "45%", "2 pts", "d6", "2d6+1", "4-20", "10.5", "(7)", "3/8"]
BASICS = {"lejendary": "health 9, precision 9, speed 9", "extacy": "hp 9, hit 9%, evade 9%"}


def made_up(draw):
    words = ("".join(draw.choice("bdgkmvz") + draw.choice("aou") for _ in range(3)) for _ in "12")
    name = " ".join(list(words)[: draw.randint(1, 2)]) + draw.choice(["", "s"])
    return draw.choice([str.lower, str.title, str.upper])(name), draw.choice(VALUES)


async def new(table, game, who, name, value):
    stats = f"{BASICS[game]}, {name} {value}"
    return await table(f"gm: /character new game:{game} name:{who}2 npc:true stats:{stats}")


async def edit(table, game, who, name, value):
    return await table(f"gm: /character edit who:{who} stats:{name} {value}")


async def form(table, game, who, name, value):
    await table(f"gm: /character edit who:{who}")
    return await table(f"gm: form gear:{name} {value or 3}")  # the box says what a bare name is


async def block(table, game, who, name, value):
    text = f"name: Imp\ngame: {game}\n{BASICS[game]}\n{name} {value}"
    return await table.attach("gm: /character import", "imp.txt", text)


async def column(table, game, who, name, value):
    text = f"Name,Game,Health,{name}\nImp,{game},9,{value or 'yes'}"
    return await table.attach("gm: /character import", "imp.csv", text)


async def cell(table, game, who, name, value):
    rows = [["Name", "Game", "Health", "Gear"], ["Imp", game, 9, f"{name} {value or 3}"]]
    return await table.attach("gm: /character import", "imp.xlsx", workbook(Foes=rows))


@pytest.mark.parametrize("way_in", [new, edit, form, block, column, cell])
@pytest.mark.parametrize(("game", "who"), [("lejendary", "Goblin"), ("extacy", "Raider")])
async def test_a_made_up_name_is_never_saved_unreviewed(table, way_in, game, who):
    await table(f"in #{game}")
    draw, before = random.Random(f"{way_in.__name__} {game}"), table.state()
    for _ in range(12):
        name, value = made_up(draw)
        seen = await way_in(table, game, who, name, value)
        assert (table.state(), seen.private) == (before, True), (name, value)
        assert name.lower() in seen.text.lower()
    await table("gm: [Import]" if "Import" in seen.buttons else "gm: [Save]")
    assert name.lower() in str(table.state()).lower()
