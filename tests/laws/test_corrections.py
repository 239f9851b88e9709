"""Law: a correction equals having been right."""

import pytest

from bot.actions import buttons
from bot.actions.server import history
from tests.laws.play import CASTS, Play, WhatIf


def no_dice(sides):
    raise AssertionError(f"A d{sides} was rolled")


def state(what_if):
    """All that play can change, and all that waits, but for the ids that buttons go by."""
    store = what_if.store
    waiting = [
        # A secret call that is made again is a secret again, with a new Reveal button.
        offer.terms.model_dump(exclude={"dice", "undone_dice", "call", "revealed"})
        for offer in store.offers.all()
        if not offer.terms.personal and offer.terms.kind not in ("again", "secret", "impaled")
    ]
    fight = store.fights.get(what_if.table.stage.channel.id)
    return store.characters.all(), store.stashes.all(), fight, sorted(waiting, key=repr)


def corrected(what_if, roll, **changes):
    """Undoes the latest action and makes it again. Returns its form, or None if there is none."""
    undone = what_if.do(history.undo, entry=None)
    if not (opened := what_if.press(undone, "Same dice")):
        return None
    action, options = buttons.pressed(opened.answer.id)
    boxes = {box.name: box.text for box in opened.answer.boxes}
    changes = {name: text for name, text in changes.items() if name in boxes}
    reply = what_if.do(action, roll=roll, **options, **boxes | changes)
    assert reply.has_saved_changes, reply.answer
    return boxes


def are_enough(forms):
    kinds = {("target", "with", "mod"), ("score", "mod"), ("target", "with")}
    return len(forms) > 20 and kinds <= set(forms)


@pytest.mark.parametrize("game", CASTS)
@pytest.mark.parametrize("seed", range(3))
async def test_corrected_to_the_same_options_it_rolls_nothing_and_ends_the_same(table, game, seed):
    await table(f"in #{game}")
    await table("gm: /item name:Potion 2d6 heals change:+30 who:party")
    play, forms = Play(table, seed), []
    # How soon play comes to each kind of form depends on the dice, so it goes on until it has.
    for step in range(1000):
        if step >= 250 and are_enough(forms):
            break
        await play.step()
        what_if = WhatIf(table)
        before = state(what_if)
        if boxes := corrected(what_if, no_dice):
            forms.append(tuple(boxes))
            assert state(what_if) == before
            # It is the same after a wrong turn, too.
            if corrected(what_if, None, mod="-60") and corrected(what_if, no_dice, **boxes):
                assert state(what_if) == before
    assert are_enough(forms), forms
