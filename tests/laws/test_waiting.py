"""Law: what waited lands as if it had not, on the sheets as they are by then."""

import random
from functools import partial

import pytest

from bot.actions import buttons, extacy
from bot.actions.checks import health
from bot.actions.fight import attacks, effects, fights
from bot.actions.lejendary import casting
from bot.actions.things import items, using
from tests.laws.play import Play, WhatIf


def on_record(action, dice):
    """The action, reusing `dice` by their purposes. Those that it rolls are added to them."""

    def run(table, **options):
        table.roll.reuse(dice)
        answer = action(table, **options)
        dice[:] = table.roll.dice
        return answer

    return run


def blows(attacker, target):
    who = {"who": attacker.id}
    yield attacks.attack, who | {"target": target.id, "mod": "+40"}
    yield attacks.attack, who | {"target": target.id, "mod": "+40", "weapon": "2d8, d20, 3d4"}
    yield using.use, who | {"on": target.id, "item": "Firepot"}
    yield casting.cast, who | {"target": target.id, "power": "Thunderclap", "mod": "+40"}


def meanwhile(what_if, seed, target):
    """The table moves on: the target is hurt, and perhaps better armored."""
    chance = random.Random(seed)
    what_if.do(health.hp, change=f"={chance.randint(1, 25)}", who=target.id)
    what_if.do(effects.effect, who=target.id, name="Ward", lasts=None, armor=chance.choice("039"))


def answer(what_if, reply, label, dice):
    """Returns whether anything waited."""
    for button in getattr(reply.answer, "buttons", ()):
        if button.label == label:
            action, options = buttons.pressed(button.id)
            return what_if.do(on_record(action, dice), **options).has_saved_changes
    return False


def healths(what_if):
    return {character.id: character.sheet.health for character in what_if.store.characters.all()}


@pytest.mark.parametrize(
    ("game", "label"), [("lejendary", "Apply"), ("extacy", "Apply"), ("extacy", "Evade")]
)
async def test_with_and_without_an_answer_the_same_dice_give_the_same_health(table, game, label):
    await table(f"in #{game}")
    play, waited = Play(table, 2), 0
    members = {member.id: name for name, member in table.members.items()}
    for seed in range(50):
        for _ in range(3):
            await play.step()
        start = WhatIf(table)
        start.do(fights.end)  # or the clock would run on while the hit waits
        party = [c for c in start.store.characters.all(game=game, dead=0) if c.owner]
        if len(party) < 2:
            continue
        attacker, target = play.chance.sample(party, 2)
        start.do(health.hp, change="full", who=f"{attacker.id}, {target.id}")
        start.do(
            items.item, name="Firepot 2d8 harms", change="+1", who=attacker.id, to=None, split=False
        )
        start.do(extacy.evade, mod=None, who=target.id, ask=False)
        for action, options in blows(attacker, target):
            at_once, later, dice = start.fork(), start.fork(), []
            roll = partial(random.Random(seed).randint, 1)
            meanwhile(at_once, seed, target)
            at_once.do(on_record(action, dice), roll=roll, **options)

            later.do(extacy.evade, mod=None, who=target.id, ask=label == "Evade")
            member = "gm" if label == "Evade" else members[attacker.owner]
            reply = later.do(on_record(action, dice), member, roll, **options)
            meanwhile(later, seed, target)
            if answer(later, reply, label, dice) and not stray(reply):
                waited += 1
                assert healths(later)[target.id] == healths(at_once)[target.id], reply.answer.text
    assert waited > 40


def stray(reply):
    """Whether a hit landed at once beside those that waited, or an attack was on the attacker."""
    return "takes **" in reply.answer.text
