import pytest

from bot.rules.battle.initiative import Place
from bot.rules.damage import read_damage
from bot.rules.lejendary.checks import succeeds
from bot.rules.lejendary.combat import judge_attack, roll_harm
from bot.rules.lejendary.initiative import roll_in, roll_initiative, time_of
from bot.rules.lejendary.merits import point_price
from bot.rules.lejendary.powers import GRADES
from bot.rules.outcomes import Blow, Hit
from tests.table import faces


@pytest.mark.parametrize(
    ("score", "modifier", "perfect", "ignoring", "plain"),
    [
        (55, 0, 1, 4, 50),
        (55, 50, 1, 4, 94),
        (55, -52, 1, 2, 0),
        (9, 0, 1, 0, 8),
        (0, 0, 1, 0, 0),
        (120, 0, 1, 11, 87),
    ],
)
def test_attacks_over_all_100_faces(score, modifier, perfect, ignoring, plain):
    expected = [Blow.PERFECT] * perfect + [Blow.IGNORES_ARMOR] * ignoring + [Blow.HIT] * plain
    expected += [Blow.MISS] * (100 - len(expected))
    assert [judge_attack(face, score, modifier) for face in range(1, 101)] == expected


@pytest.mark.parametrize(("target", "best"), [(-5, 1), (1, 1), (45, 45), (99, 99), (130, 99)])
def test_checks_over_all_100_faces(target, best):
    assert [face for face in range(1, 101) if succeeds(face, target)] == list(range(1, best + 1))


@pytest.mark.parametrize(
    ("dice", "rolled", "harm"),
    [
        ("d20", [19], 19),
        ("d20", [20, 9], 29),
        ("d20", [20, 10, 5, 3, 2], 40),
        ("4-20", [2], 4),
        ("4-20", [20, 1], 21),
        ("2d20+1", [20, 20, 3, 10, 4], 58),
        ("2d10", [10, 10], 20),
    ],
)
def test_harm_and_half_dice(dice, rolled, harm):
    assert roll_harm(Hit(damage=read_damage(dice), half_dice=True), faces(*rolled)).total == harm


def test_the_grade_table():
    grades = GRADES.values()
    assert [grade.seconds for grade in grades] == [1, 2, 3, 4, 5, 7, 9, 12, 16, 20]
    assert [grade.aeps for grade in grades] == [2, 3, 4, 5, 6, 7, 8, 9, 10, 12]
    assert [grade.counts for grade in grades] == [1, 1, 1, 2, 2, 3, 3, 4, 6, 7]
    assert ", ".join(grade.name for grade in grades) == (
        "Very Minimal, Minimal, Low Moderate, Moderate, Good, Very Good, Strong, Very Strong, "
        "Major, Extreme"
    )


def test_each_edge_of_the_price_table():
    prices = {0: 200, 19: 200, 20: 250, 50: 250, 51: 300, 75: 300, 76: 350, 100: 350, 101: 400}
    assert {score: point_price(score) for score in prices} == prices


def test_a_block_is_four_counts():
    assert [time_of(n) for n in (1, 4, 5)] == [
        "Block 1, Count 1",
        "Block 1, Count 4",
        "Block 2, Count 1",
    ]


@pytest.mark.parametrize(
    ("speeds", "rolled", "order"),
    [
        ([10, 10.5, 9], [5, 5, 10], "cba"),
        ([10, 12], [5, 3], "ba"),
        ([10, 10], [5, 5, 2, 7], "ba"),
        ([10, 10, 10], [5, 5, 5, 9, 2, 9, 1, 3], "cab"),
    ],
)
def test_initiative_and_its_ties(speeds, rolled, order):
    places = roll_initiative(dict(zip("abc", speeds, strict=False)), faces(*rolled))
    assert "".join(place.side for place in places) == order


def test_a_roll_off_ends_even_if_the_dice_always_tie():
    assert len(roll_initiative({"a": 10, "b": 10}, lambda _: 1)) == 2


@pytest.mark.parametrize(
    ("rolled", "order"),
    [([10], "xab"), ([6], "axb"), ([1], "abx"), ([8, 3, 4], "xab"), ([8, 4, 3], "axb")],
)
def test_a_latecomer_leaves_the_others_in_order(rolled, order):
    places = roll_in([Place("a", 8, 10), Place("b", 3, 10)], "x", 10, faces(*rolled))
    assert "".join(place.side for place in places) == order
