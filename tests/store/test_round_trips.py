"""Promise: what one release stored or exported opens, whole, in every later one."""

import json
import shutil
import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

import discord
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.actions.base.table import Caller
from bot.actions.perform import perform
from bot.actions.server import exporting, importing
from bot.cards.card import Button
from bot.config import Config
from bot.files.campaign import Campaign, ExportedLedgerLine, FileCharacter
from bot.records.imports import Upload
from bot.records.settings import Macro, Settings, TableGame
from bot.records.stashes import Stash
from bot.rules.lejendary.merits import Merits
from bot.rules.switches import Switches
from bot.store.schema import migrate
from bot.store.store import Store
from bot.ui.rendering import view_of
from tests.strategies import sheets

FIXTURES = Path(__file__).parents[1] / "fixtures"
NOW = datetime(2026, 1, 1, tzinfo=UTC)
INTERACTIONS = count(1)
RELEASED = (1, 2, 3, 4)

ids = st.integers(1, 2**63 - 1)
amounts = st.integers(0, 10**6)
lines = st.builds(
    ExportedLedgerLine,
    at=st.just(NOW),
    by=st.none() | ids,
    general=amounts,
    reason=st.text(max_size=9),
)
characters = st.builds(
    FileCharacter,
    name=st.sampled_from(["Aria", "Kö*bold", "D’Arc", "龍", 'The "Boss"']),
    owner=st.none() | ids,
    sheet=sheets,
    merits=st.builds(
        Merits,
        general=amounts,
        specific=st.dictionaries(st.just("Weapons"), amounts),
        awarded=st.booleans(),
    ),
    ledger=st.lists(lines, max_size=3).map(tuple),
    seat=st.none() | ids,
    played=amounts,
    locked=st.booleans(),
    away=st.booleans(),
    asks_to_evade=st.booleans(),
).map(lambda character: character.but(npc=character.owner is None))
heads = st.builds(
    Campaign,
    server=st.just(1),
    settings=st.builds(
        Settings, gm_role=st.none() | ids, switches=st.builds(Switches, sure_hits=st.booleans())
    ),
    tables=st.lists(st.builds(TableGame, channel=ids, game=st.just("extacy")), max_size=1).map(
        tuple
    ),
)


@st.composite
def exports(draw):
    cast = draw(st.lists(characters, unique_by=lambda c: c.name, max_size=4))
    macro = st.builds(Macro, owner=ids, name=st.just("zap"), dice=st.just("d6"))
    seats = dict.fromkeys(c.seat for c in cast if c.owner)
    stashes = tuple(Stash(seat=seat, gear=draw(sheets).gear) for seat in seats if seat)
    head = draw(heads).but(stashes=stashes)
    return head.to_file(
        [c.but(id=f"{number:021}").model_dump_json() for number, c in enumerate(cast)],
        [m.model_dump_json() for m in draw(st.lists(macro, max_size=1))],
    )


def answer(database, action, **options):
    caller = Caller(next(INTERACTIONS), 1, 2, 2, 2, None, 3, "gm", True, frozenset(), NOW)
    with database:
        database.execute("BEGIN")
        return perform(lambda table: action(table, **options), caller, None, database).answer


def exported(path):
    with closing(sqlite3.connect(path)) as database:
        return json.loads(answer(database, exporting.export_server).file.data)


@settings(max_examples=40)
@given(exports())
def test_a_campaign_survives_import_export_backup_and_restore(tmp_path_factory, campaign):
    config = Config(database=tmp_path_factory.mktemp("campaign") / "bot.db")
    with closing(sqlite3.connect(config.database)) as database:
        migrate(database, 0)
        later = answer(database, importing.import_server, upload=Upload("c.json", campaign))
        assert (
            "Imported" in answer(database, lambda table: later.then(table, later.job.work())).title
        )
    assert exported(config.database) == json.loads(campaign)

    backup = config.backups.take("manual", NOW)
    config.database.write_bytes(b"ruined")
    kept, _ = config.backups.restore(backup, NOW)
    assert exported(config.database) == json.loads(campaign)
    assert kept.read_bytes() == b"ruined"


def holds(newer, older):
    """A later format may add fields, but loses none."""
    if isinstance(older, dict):
        return all(key == "version" or holds(newer[key], value) for key, value in older.items())
    if isinstance(older, list):
        return len(newer) == len(older) and all(map(holds, newer, older))
    return newer == older


@pytest.mark.parametrize("version", RELEASED)
async def test_each_export_format_opens_whole(empty, version):
    old = (FIXTURES / f"export-{version}.json").read_bytes()
    await empty.attach("gm: /data import", "old.json", old)
    assert holds(json.loads(empty.file_from(await empty("gm: /data export"))), json.loads(old))


@pytest.mark.parametrize("version", RELEASED)
async def test_each_database_format_opens_whole(empty, version):
    """The fixture is `fixtures/campaign.txt` as that format stored it, stopped in mid-fight."""
    await empty.env.bot.close()
    shutil.copy(FIXTURES / f"database-{version}.sqlite", empty.config.database)
    await empty.restart(after_days=1)
    old = json.loads((FIXTURES / f"export-{version}.json").read_bytes())
    assert holds(json.loads(empty.file_from(await empty("gm: /data export"))), old)
    offers = await empty.env.bot.database.transact(lambda c: Store(c, old["server"]).offers.all())
    assert len({offer.terms.kind for offer in offers}) >= 13
    assert "casting Fire Lance" in await empty("gm: /fight show")
    for channel in ("extacy", "lejendary"):
        await empty(f"in #{channel}")
        while "Undone" in await empty("gm: /undo"):
            pass
    assert empty.state()["characters"] == []


@pytest.fixture
async def released(empty):
    """Database 1, and a way to press the buttons that its release had posted."""
    await empty.env.bot.close()
    shutil.copy(FIXTURES / "database-1.sqlite", empty.config.database)
    with closing(sqlite3.connect(empty.config.database)) as old:
        offers = {
            json.loads(d)["terms"]["kind"]: k
            for k, d in old.execute("SELECT key, data FROM offers")
        }
        turns = {
            json.loads(d)["game"]: json.loads(d)["announced"]
            for (d,) in old.execute("SELECT data FROM fights")
        }
    await empty.restart(after_days=1)

    async def press(member, button_id, dice=None):
        view = view_of((), (Button("Old", button_id.format(**offers, **turns)),))
        await empty.env.bot.get_channel(empty.stage.channel.id).send(
            embed=discord.Embed(), view=view
        )
        return await empty(f"{member}: [Old]", dice)

    return press


async def test_database_1_plays_on_from_its_pending_buttons(empty, released):
    assert "Dazed (2 Counts left)" in await empty.sheet("Aria")
    assert "Mira's Fire Lance is interrupted" in await released(
        "gm", "interrupt|{interruption}|now"
    )
    assert "Aria passes" in await released("player1", "pass|{lejendary}")
    assert "Armor 6 → 9" in await released("gm", "edits|{edits}")
    assert "Brom takes **6**" in await released("player3", "harm|{harm}")
    assert "Whom does Mend reach" in await released("gm", "power|{power}|heal")
    assert "Health 69/70" in await empty("gm: [Brom]")
    assert "Speed x2 = 22" in await released("player1", "answer|{question}|0", [5])
    assert "Success" in await released("player1", "call|{call}|mine", [5])
    assert "Revealed" in await released("gm", "reveal|{secret}")
    assert "1d6 [3]" in await released("gm", "stored|{roll}", [3])
    assert "Imported 1" in await released("gm", "import|{import}")
    assert "Weapons 50" in (await released("player3", "fix|{draft}")).boxes["abilities"]
    assert "Added Luck 30" in await empty("gm: /character edit who:Brom stats:luck 30")
    assert "4 rolls" in await empty("gm: /luck")
    await empty("in #extacy")
    assert "1 hit waiting" in await empty("gm: /fight show")
    assert "Vex **evades**" in await released("player1", "hits|{hits}|evade", [5])


async def test_database_1_is_read_and_undone_entry_by_entry(empty, released):
    assert "Dazed is on Aria" in await empty("player1: /log")
    while "Dazed is on" not in await empty("gm: /undo"):
        assert "Dazed" in await empty.sheet("Aria")
    assert "Dazed" not in await empty.sheet("Aria")
    assert empty.turn == ["Aria"]


async def test_quantities_in_format_1_names_become_fields(empty):
    old = json.loads((FIXTURES / "export-1.json").read_bytes())
    names = ["arrows x20", "12 torches", "50 ft rope"]
    old["characters"][0]["sheet"]["gear"] = [
        *({"name": n} for n in names),
        {"name": "pin", "dice": "1-1"},
    ]
    old["macros"][0]["dice"] = "d20 adv"
    await empty.attach("gm: /data import", "old.json", json.dumps(old))
    assert "arrows x19" in await empty("gm: /item name:arrows change:-1 who:Aria")
    assert "arrows x19, torches x12, 50 ft rope" in await empty.sheet("Aria")
    assert "Harm: **1**" in await empty("gm: /attack target:nobody as:Aria", [30])
