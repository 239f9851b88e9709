import pytest

from bot.rules.damage import read_damage
from bot.rules.extacy.checks import percent, situation_modifier, stat
from bot.rules.extacy.combat import judge_attack, through_soak
from bot.rules.outcomes import Blow, Hit


@pytest.mark.parametrize(
    ("hit_percent", "modifier", "plain_hits"),
    [(30, 0, 25), (30, 10, 35), (0, 0, 0), (30, -99, 0), (150, 0, 89)],
)
def test_attacks_over_all_100_faces(hit_percent, modifier, plain_hits):
    expected = [
        Blow.CRITICAL,
        Blow.DOUBLE,
        *[Blow.AUTOMATIC] * 3,
        *[Blow.HIT] * plain_hits,
        *[Blow.MISS] * (89 - plain_hits),
        *[Blow.FUMBLE] * 5,
        Blow.SELF_HIT,
    ]
    assert [judge_attack(face, hit_percent, modifier) for face in range(1, 101)] == expected


@pytest.mark.parametrize(
    ("damage", "soak", "taken"),
    [(4, 25, 3), (2, 25, 1), (1, 25, 1), (10, 25, 7), (5, 10, 4), (7, 100, 0), (-3, 0, 0)],
)
def test_soak_rounds_halves_up(damage, soak, taken):
    assert through_soak(Hit(damage=read_damage("d20")), damage, 0, soak).taken == taken


@pytest.mark.parametrize(
    ("name", "action", "skill"),
    [
        ("average", 0, 0),
        ("challenging", -3, -5),
        ("hard", -5, -10),
        ("Moderately Hard", -5, -10),
        ("very-hard", -10, -15),
        ("near", -15, -25),
        ("−4", -4, -4),
        ("+10", 10, 10),
    ],
)
def test_the_die_picks_the_difficulty_chart(name, action, skill):
    assert situation_modifier(name, stat("Strength", 15)).amount == action
    assert situation_modifier(name, percent("Climb", 40)).amount == skill
