"""Gaining, spending, pooling and sharing out things."""

from itertools import permutations

import pytest

from bot.rules.games import GAMES
from bot.rules.sheets.entries import MAX_QUANTITY, Gear
from bot.rules.sheets.inventory import even_shares, pooled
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
    assert even_shares(total, holdings) == parts


def gaining(sheet, *parcels):
    return sheet.with_inventory(sheet.inventory.plus(parcels)[0])


def losing(sheet, *parcels):
    return sheet.with_inventory(sheet.inventory.minus(parcels))


def names(things):
    return [thing.name for thing in things]


def test_how_many_are_held():
    inventory = carrying(GOLD, SWORD).inventory
    assert [inventory.count_of(name) for name in ("gp", "sword", "rope")] == [5, 1, 0]


@pytest.mark.parametrize(
    ("before", "parcel", "after"),
    [
        ([], GOLD, [GOLD]),
        ([GOLD], GOLD.but(name="gp"), [GOLD.but(quantity=10)]),
        ([SWORD], SWORD, [SWORD.but(quantity=2)]),
        (
            [SWORD],
            SWORD.but(dice="d4"),
            [SWORD, Gear(name="sword #2", own_name="sword", dice="d4")],
        ),
        ([], Gear(name="sword #2", own_name="sword", dice="d8"), [SWORD]),
        ([GRENADE.but(quantity=0), GOLD], Gear(name="grenade"), [GOLD, Gear(name="grenade")]),
    ],
)
def test_gaining(before, parcel, after):
    assert list(gaining(carrying(*before), parcel).gear) == after


@pytest.mark.parametrize(
    ("before", "parcel", "after"),
    [
        ([GOLD], GOLD, [GOLD.but(quantity=0)]),
        ([SWORD.but(quantity=2)], SWORD, [SWORD]),
        ([SWORD, GOLD], SWORD, [GOLD]),
        ([MAIL, GOLD], MAIL, [GOLD]),
    ],
)
def test_losing(before, parcel, after):
    assert list(losing(carrying(*before), parcel).gear) == after


@pytest.mark.parametrize(
    "other",
    [
        SWORD.but(dice="d10"),
        SWORD.but(hit=60),
        SWORD.but(hit_bonus=5),
        SWORD.but(uses="oil"),
        MAIL.but(armor=5),
        MAIL.but(spare=True),
    ],
)
def test_things_that_differ_in_play_never_stack(other):
    assert names(gaining(carrying(SWORD, MAIL), other).gear) == [
        "sword",
        "mail",
        f"{other.name} #2",
    ]


@pytest.mark.parametrize(("room", "stacks"), [(5, ["gold"]), (4, ["gold", "gold #2"])])
def test_a_full_stack_starts_another(room, stacks):
    assert names(pooled([GOLD.but(quantity=MAX_QUANTITY - room), GOLD])) == stacks


def test_a_renamed_weapon_still_uses_what_it_did():
    bow = Gear(name="bow", dice="d6", uses="arrows")
    pile = pooled([bow.but(dice="d4"), GRENADE.but(dice="d4"), bow, GRENADE])
    assert [thing.uses for thing in pile[2:]] == ["arrows", "grenade #2"]


def test_a_number_never_makes_a_name_too_long():
    pile = pooled(Gear(name="s" * MAX_NAME, dice=f"d{sides}") for sides in range(2, 200))
    assert len(set(names(pile))) == 198
    assert max(map(len, names(pile))) == MAX_NAME


@pytest.mark.parametrize("leaving", permutations(range(3)))
@pytest.mark.parametrize("returning", permutations(range(3)))
def test_weapons_come_back_to_their_places_in_any_order(leaving, returning):
    weapons = [SWORD, Gear(name="axe", dice="d6"), Gear(name="club", dice="d4")]
    sheet = whole = carrying(*weapons, routine=("club", "sword"))
    for at in leaving:
        sheet = losing(sheet, weapons[at])
    for at in returning:
        sheet = gaining(sheet, weapons[at])
    assert sheet == whole


def test_a_newcomer_takes_neither_the_usual_place_nor_one_in_the_routine():
    axe, other = Gear(name="axe", dice="d6"), SWORD.but(dice="d4")
    for routine in ((), ("sword", "axe")):
        sheet = gaining(losing(carrying(SWORD, axe, routine=routine), SWORD), other)
        assert sheet.weapon_per_attack(None) == [axe]
        assert gaining(sheet, SWORD).weapon_per_attack(None)[0].dice == "d8"


def test_two_like_pieces_that_are_both_worn_stay_two():
    sheet = carrying(MAIL, MAIL.renamed("mail #2"))
    assert gaining(carrying(), *pooled(sheet.inventory.things)).armor == sheet.armor == 8


def test_a_numbered_newcomer_displaces_nothing_that_its_name_is_the_singular_of():
    held = [Gear(name="sword", dice="d6"), Gear(name="sword #2s", quantity=5)]
    assert [thing.name for thing in pooled([*held, SWORD])] == ["sword", "sword #2s", "sword #3"]
