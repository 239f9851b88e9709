"""Law: what is handed over and back changes nothing. Nothing is made or lost on the way."""

import random
from collections import Counter
from functools import partial

import pytest

from bot.actions.checks import health
from bot.actions.fight import attacks
from bot.actions.things import items
from bot.records import logged
from bot.rules.reading.stat_block import in_double_quotes
from tests.laws.play import CASTS, Play, WhatIf


def in_play(what_if, character):
    """How the character attacks and what a blow does to it, on the same dice each time."""
    told = []
    for seed in range(2):
        trial, roll = what_if.fork(), partial(random.Random(seed).randint, 1)
        attack = trial.do(attacks.attack, roll=roll, target="nobody", who=character.id).answer
        told.append(getattr(attack, "text", str(attack)).split("Left: ")[0])
    return [*told, trial.do(health.soak, damage="20", who=character.id).answer.text]


def totals(what_if):
    store, things = what_if.store, Counter()
    for holder in (*store.characters.all(), *store.stashes.all()):
        for thing in holder.inventory.things:
            things[thing.identity.name.split(" #")[0], thing.facts_in_play] += thing.count
    return +things


def hand_over(what_if, name, change, giver, taker):
    reply = what_if.do(items.item, name=name, change=change, who=giver, to=taker, split=False)
    assert reply.has_saved_changes, reply.answer
    return [e for e in what_if.last_events() if isinstance(e, logged.ItemChanged) and e.change > 0]


def there_and_back(what_if, chance, giver, taker):
    """Returns whether the giver had anything to hand over."""
    if not (things := [thing for thing in giver.inventory.things if thing.count]):
        return False
    name, change = chance.choice(
        [("everything", "all"), (in_double_quotes(chance.choice(things).name), "1")]
    )
    before = totals(what_if)
    arrived = hand_over(what_if, name, change, giver.id, taker)
    assert totals(what_if) == before
    for gain in chance.sample(arrived, len(arrived)):
        hand_over(what_if, in_double_quotes(gain.item), str(gain.change), taker, giver.id)
    assert totals(what_if) == before
    return True


@pytest.mark.parametrize("game", CASTS)
@pytest.mark.parametrize("seed", range(2))
async def test_a_move_and_its_reverse_leave_attack_and_harm_as_they_were(table, game, seed):
    await table(f"in #{game}")
    play, tried = Play(table, seed), 0
    for _ in range(40):
        for _ in range(5):
            await play.step()
        what_if = WhatIf(table)
        party = what_if.store.characters.all(game=game, fight=0, dead=0)
        party = [character for character in party if character.owner]
        if len(party) > 1:
            pair = play.chance.sample(party, 2)
            before = [in_play(what_if, character) for character in pair]
            taker = play.chance.choice([pair[1].id, "stash"])
            tried += there_and_back(what_if, play.chance, pair[0], taker)
            assert [in_play(what_if, character) for character in pair] == before
    assert tried >= 10


@pytest.mark.parametrize("way", ["Replace", "Add only the missing"])
@pytest.mark.parametrize("seed", range(3))
async def test_an_import_makes_and_loses_nothing(table, way, seed):
    chance, holders = random.Random(seed), ["Aria", "Mira", "Brom", "stash"]

    async def move_things():
        for _ in range(6):
            name, (giver, taker) = chance.choice(["gold", "everything"]), chance.sample(holders, 2)
            await table(f"gm: /item name:{name} change:all who:{giver} to:{taker}")

    await table("gm: /item name:gold change:+100 who:party, stash")
    await move_things()
    await table("gm: /item name:gold change:+7 who:stash")
    before = totals(WhatIf(table))
    await table("gm: /data export")
    await move_things()
    await table("gm: /item name:everything change:all who:stash to:Aria")
    await table("gm: /character delete who:Goblin")
    await table("gm: [Delete]")
    await table("gm: /data import file:campaign-2026-01-01.json")
    assert "Imported" in await table(f"gm: [{way}]")
    assert totals(WhatIf(table)) == before
