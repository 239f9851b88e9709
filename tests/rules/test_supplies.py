"""Gaining, spending, pooling and sharing out things."""

import pytest

from bot.rules.games import GAMES
from bot.rules.refusal import Refusal
from bot.rules.sheets.entries import MAX_QUANTITY, Gear
from bot.rules.sheets.supplies import fitting_in, held, plus, pooled, shares
from bot.rules.text.names import MAX_NAME

GOLD = Gear(name="gold", quantity=5)
SWORD = Gear(name="sword", dice="d8")
MAIL = Gear(name="mail", armor=4)
GRENADE = Gear(name="grenade", dice="3d6", uses="grenade")


def carrying(*gear, routine=()):
    return GAMES["lejendary"].blank.but(gear=gear, routine=routine)


@pytest.mark.parametrize(
    ("total", "holdings", "parts"),
    [
        (9, [5, 0, 2], [3, 3, 3]),
        (10, [5, 0, 2], [3, 4, 3]),
        (11, [5, 0, 2], [3, 4, 4]),
        (1, [5, 0, 2], [0, 1, 0]),
        (0, [5, 0, 2], [0, 0, 0]),
        (-1, [2, 5, 0], [0, -1, 0]),
        (-5, [5, 1, 2], [-2, -1, -2]),
    ],
)
def test_the_odd_ones_go_to_the_poorest_and_come_from_the_richest(total, holdings, parts):
    assert shares(total, holdings) == parts


def test_how_many_are_held():
    assert [held(carrying(GOLD, SWORD), name) for name in ("gold", "sword", "rope")] == [5, 1, 0]


@pytest.mark.parametrize(
    ("before", "item", "amount", "after"),
    [
        ([], GOLD, 1, [GOLD.but(quantity=1)]),
        ([], GOLD, 0, []),
        ([GOLD], GOLD, 3, [GOLD.but(quantity=8)]),
        ([GOLD], GOLD, -5, [GOLD.but(quantity=0)]),
        ([], SWORD, 1, [SWORD]),
        ([SWORD], SWORD, 1, [SWORD.but(quantity=2)]),
        ([SWORD], Gear(name="sword"), 1, [SWORD.but(quantity=2)]),
        ([SWORD.but(quantity=2)], SWORD.but(dice="d4"), -1, [SWORD]),
        ([SWORD, GOLD], SWORD, -1, [GOLD]),
        ([MAIL, GOLD], MAIL, -1, [GOLD]),
        ([GRENADE], GRENADE, -1, [GRENADE.but(quantity=0)]),
    ],
)
def test_gaining_and_spending(before, item, amount, after):
    assert list(plus(carrying(*before), item, amount).gear) == after


@pytest.mark.parametrize(
    ("item", "amount", "why"),
    [
        (GOLD, -6, "number of gold"),
        (GOLD, MAX_QUANTITY - 4, "number of gold"),
        (SWORD.but(dice="d10"), 1, "not the same thing"),
        (SWORD.but(hit=60), 1, "not the same thing"),
        (MAIL.but(armor=5), 1, "not the same thing"),
    ],
)
def test_what_cannot_be_gained_or_spent(item, amount, why):
    with pytest.raises(Refusal, match=why):
        plus(carrying(GOLD, SWORD, MAIL), item, amount)


def test_the_last_of_a_weapon_leaves_the_routine_too():
    sheet = carrying(SWORD, Gear(name="axe", dice="d6"), routine=("sword", "axe", "sword"))
    assert plus(sheet, SWORD, -1).routine == ("axe",)


@pytest.mark.parametrize(
    ("others", "name"),
    [
        ({}, "sword"),
        ({"sword": "d8"}, "sword"),
        ({"sword": "d4"}, "sword #2"),
        ({"sword": "d4", "sword #2": "d8"}, "sword #2"),
        ({"sword": "d4", "sword #2": "d6"}, "sword #3"),
        ({"sword": "d4", "sword #2": "d6", "sword #3": "d6"}, "sword #4"),
    ],
)
def test_a_thing_is_renamed_only_if_an_unlike_one_has_its_name(others, name):
    gear = [Gear(name=other, dice=dice) for other, dice in others.items()]
    assert fitting_in(SWORD, 1, gear) == SWORD.but(name=name)


@pytest.mark.parametrize(("room", "name"), [(6, "gold"), (5, "gold"), (4, "gold #2")])
def test_a_full_pile_starts_another(room, name):
    assert fitting_in(GOLD, 5, [GOLD.but(quantity=MAX_QUANTITY - room)]).name == name


def test_a_renamed_weapon_still_uses_what_it_did():
    bow = Gear(name="bow", dice="d6", uses="arrows")
    others = [bow.but(dice="d4"), GRENADE.but(dice="d4")]
    assert fitting_in(bow, 1, others).uses == "arrows"
    assert fitting_in(GRENADE, 1, others).uses == "grenade #2"


def test_a_number_never_makes_a_name_too_long():
    name = "s" * MAX_NAME
    pile = pooled(Gear(name=name, dice=f"d{sides}") for sides in range(2, 14))
    assert len({item.name for item in pile}) == 12
    assert max(len(item.name) for item in pile) == MAX_NAME


def test_pooling_adds_up_like_things_and_tells_unlike_ones_apart():
    better = SWORD.but(dice="d10")
    owned = [SWORD, GOLD, better, GOLD.but(quantity=7)]
    assert pooled(owned) == (SWORD, GOLD.but(quantity=12), better.but(name="sword #2"))
