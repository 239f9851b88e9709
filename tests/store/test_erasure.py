"""Erasure on a bare database: what goes, what stays, and histories longer than one batch."""

import sqlite3
from datetime import UTC, datetime

import pytest

from bot.records import logged
from bot.records.characters import Character
from bot.records.forgetting import Forgotten
from bot.records.ledger import LedgerLine
from bot.records.offers import Call, Erasure, LongRoll, Offer, PendingHarm, PendingHits, Secret
from bot.records.settings import Macro
from bot.rules.battle.events import WaitingHit
from bot.rules.battle.fight import Combatant, Fight, Lost
from bot.rules.damage import Damage
from bot.rules.games import GAMES
from bot.rules.outcomes import Hit
from bot.store import erasure
from bot.store.repositories import CHARACTERS
from bot.store.schema import migrate
from bot.store.store import Store

SERVER, LEAVER, STAYER = 7, 111_111, 222_222
NOW = datetime(2026, 1, 1, tzinfo=UTC)
ARIA = Character(id="a" * 21, name="Aria", owner=LEAVER, sheet=GAMES["lejendary"].blank)
MIRA = ARIA.but(id="b" * 21, name="Mira", owner=STAYER)
FORGOTTEN = Forgotten(LEAVER, frozenset([ARIA.id]), lambda _: STAYER)
ERASED = [logged.Erased()]


@pytest.fixture
def database():
    connection = sqlite3.connect(":memory:", isolation_level=None)
    migrate(connection, 0)
    connection.execute("PRAGMA foreign_keys = ON")
    for character in (ARIA, MIRA):
        Store(connection, SERVER).characters.put(character)
    yield connection
    connection.close()


def harmed(character, attacker=""):
    return logged.Harmed(who=character.id, damage=3, attacker=attacker, weapon=attacker and "axe")


def write_entry(database, number, user, events, *before):
    """`before` is its journal: a table, a key and the row as it was."""
    database.execute(
        "INSERT INTO log (server, number, at, channel, user, deeds, undoer, undone) "
        "VALUES (?, ?, 0, 1, ?, ?, 'gm', 0)",
        (SERVER, number, user, logged.to_json(events)),
    )
    rows = [(SERVER, number, *row) for row in before]
    database.executemany("INSERT INTO journal VALUES (?, ?, ?, ?, ?)", rows)


def as_it_was(character):
    return "characters", character.id, CHARACTERS.dump(character)


def entries(database):
    rows = database.execute("SELECT number, user, deeds FROM log")
    return {number: (user, logged.from_json(events)) for number, user, events in rows}


def finish(database, batch):
    """Returns how many more times the batch had to be run."""
    return next(n for n in range(50) if not batch(Store(database, SERVER)))


def everything(database):
    return "\n".join(database.iterdump())


def long_history(database):
    ledger = Store(database, SERVER).ledger
    write_entry(database, -500, LEAVER, [harmed(ARIA)])  # format 1's rolls are numbered below 0
    for number in range(2, 522):
        write_entry(database, number, STAYER, [harmed(ARIA), harmed(MIRA)], as_it_was(ARIA))
        ledger.put(LedgerLine(id=f"{number:03}", character=MIRA.id, at=NOW, by=LEAVER))


def test_a_long_history_is_erased_to_its_end_a_little_at_a_time(database):
    long_history(database)
    erasure.record(database, SERVER, LEAVER, 0)
    batch = erasure.batch_eraser_for(LEAVER)
    assert batch(Store(database, SERVER))
    assert erasure.pending(database) == [(SERVER, LEAVER)]
    assert finish(database, batch) >= 10
    assert erasure.pending(database) == []
    assert not any(trace in everything(database) for trace in (ARIA.id, str(LEAVER)))
    assert list(entries(database).values()) == [(STAYER, [harmed(MIRA)])] * 520
    assert [line.by for line in Store(database, SERVER).ledger.all()] == [None] * 520


def test_a_character_gained_partway_is_erased_from_the_start_of_the_history(database):
    long_history(database)
    write_entry(database, 1, STAYER, [harmed(MIRA)], as_it_was(MIRA))
    batch = erasure.batch_eraser_for(LEAVER)
    for _ in range(8):
        assert batch(Store(database, SERVER))
    Store(database, SERVER).characters.put(MIRA.but(owner=LEAVER))
    finish(database, batch)
    assert MIRA.id not in everything(database)


def test_a_server_is_erased_in_batches_and_its_neighbour_stays(database):
    long_history(database)
    Store(database, SERVER + 1).characters.put(MIRA)
    batch = erasure.batch_eraser_for(0)
    assert batch(Store(database, SERVER))
    assert len(Store(database, SERVER).characters.all()) == 2
    finish(database, batch)
    assert ARIA.id not in everything(database)
    assert Store(database, SERVER + 1).characters.all() == [MIRA]


@pytest.mark.parametrize(
    ("user", "events", "before", "left"),
    [
        (LEAVER, [harmed(MIRA)], [], None),
        (LEAVER, [harmed(ARIA)], [as_it_was(ARIA)], None),
        (LEAVER, [harmed(MIRA)], [("offers", "1", None)], None),
        (LEAVER, [harmed(MIRA)], [as_it_was(MIRA)], (None, ERASED)),
        (LEAVER, [harmed(MIRA)], [("characters", MIRA.id, None)], (None, ERASED)),
        (STAYER, [harmed(ARIA)], [as_it_was(ARIA)], None),
        (STAYER, [harmed(ARIA)], [as_it_was(MIRA)], (STAYER, ERASED)),
        (STAYER, [harmed(MIRA, ARIA.id)], [], (STAYER, [harmed(MIRA)])),
        (STAYER, [harmed(MIRA, MIRA.id)], [], (STAYER, [harmed(MIRA, MIRA.id)])),
    ],
)
def test_what_is_left_of_a_log_entry(database, user, events, before, left):
    write_entry(database, 1, user, events, *before)
    finish(database, erasure.batch_eraser_for(LEAVER))
    assert entries(database).get(1) == left


def test_an_old_sentence_goes_only_if_it_is_about_their_character(database):
    theirs, others = ([logged.OldSentence(text="hit someone", about=(c.id,))] for c in (ARIA, MIRA))
    write_entry(database, 1, STAYER, theirs, as_it_was(MIRA))
    write_entry(database, 2, STAYER, others, as_it_was(MIRA.but(owner=LEAVER)))
    finish(database, erasure.batch_eraser_for(LEAVER))
    assert entries(database) == {1: (STAYER, ERASED), 2: (STAYER, others)}
    assert (
        database.execute("SELECT shelf, key, data FROM journal").fetchall() == [as_it_was(MIRA)] * 2
    )


def test_a_fight_keeps_their_place_but_nothing_from_their_sheet():
    aria, mira = (Combatant(id=c.id, side=c.id, lost=(Lost("axe", 3),)) for c in (ARIA, MIRA))
    fight = Fight(id="", channel=1, room=1, game="extacy", combatants=(aria, mira))
    assert FORGOTTEN.what_stays(fight).combatants == (aria.but(lost=()), mira)


def test_only_their_macros_and_their_characters_ledgers_go():
    macro = Macro(owner=STAYER, name="zap", dice="d6")
    line = LedgerLine(id="1", character=MIRA.id, at=NOW, by=STAYER)
    records = [macro, macro.but(owner=LEAVER), line, line.but(character=ARIA.id)]
    assert [FORGOTTEN.what_stays(record) for record in records] == [macro, None, line, None]


def offer(user, terms):
    return Offer(id="1", user=user, channel=1, at=NOW, terms=terms)


@pytest.mark.parametrize(
    "terms",
    [Erasure(whole_server=False), LongRoll(dice="d6"), Secret(blind=True, title="", text="4")],
)
def test_a_private_offer_goes_only_with_its_maker(terms):
    assert FORGOTTEN.what_stays(offer(LEAVER, terms)) is None
    assert FORGOTTEN.what_stays(offer(STAYER, terms)) == offer(STAYER, terms)


@pytest.mark.parametrize("kind", [PendingHarm, PendingHits])
def test_a_blow_that_waits_stays_unsigned_unless_they_were_its_target(kind):
    unsigned = WaitingHit(hit=Hit(damage=Damage((), 2)))
    theirs, others = (unsigned.but(attacker=who, cause="axe") for who in (ARIA.id, "orc"))
    terms = kind(target=MIRA.id, hits=(theirs, others))
    left = FORGOTTEN.what_stays(offer(LEAVER, terms))
    assert left == offer(None, terms.but(hits=(unsigned, others)))
    assert FORGOTTEN.what_stays(offer(STAYER, terms.but(target=ARIA.id))) is None


def test_a_call_keeps_the_others_results():
    call = Call(score="Stealth", mod=None, fatigue=False, away=(), results={MIRA.id: "Success"})
    both = call.but(results={ARIA.id: "Failure", **call.results})
    assert FORGOTTEN.what_stays(offer(STAYER, both)) == offer(STAYER, call)


def test_a_member_with_no_character_leaves_the_log_and_the_members(database):
    gm = 333_333
    Store(database, SERVER).note_member(gm, "Gail")
    write_entry(database, -500, gm, [harmed(MIRA)])
    write_entry(database, 1, STAYER, [harmed(MIRA)], as_it_was(MIRA))
    write_entry(database, 2, gm, [harmed(MIRA)], as_it_was(ARIA.but(owner=gm)))
    finish(database, erasure.batch_eraser_for(gm))
    assert entries(database) == {1: (STAYER, [harmed(MIRA)]), 2: (None, ERASED)}
    assert not any(trace in everything(database) for trace in (str(gm), "Gail"))


def test_their_character_leaves_the_fight_that_it_is_in(database):
    combatants = tuple(Combatant(id=c.id, side=c.id) for c in (ARIA, MIRA))
    fight = Fight(id="1", channel=1, room=1, game="lejendary", combatants=combatants)
    Store(database, SERVER).fights.put(fight)
    finish(database, erasure.batch_eraser_for(LEAVER))
    assert Store(database, SERVER).fights.get(1).combatants == combatants[1:]


def test_other_kinds_of_event_stay_as_they_were():
    events = [logged.FightStarted(), logged.Evaded(who=MIRA.id)]
    assert FORGOTTEN.events_left([*events, logged.Evaded(who=ARIA.id)]) == events
