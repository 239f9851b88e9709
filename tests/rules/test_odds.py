from collections import Counter
from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.cards.chart import bars_of
from bot.rules.analysis.chances import chances_of_action, chances_of_casting
from bot.rules.analysis.luck import Natural, luck_of
from bot.rules.battle.attacks import Orders, strike
from bot.rules.battle.battle import Battle
from bot.rules.battle.casting import cast
from bot.rules.battle.events import Struck
from bot.rules.battle.fight import Combatant, Fight
from bot.rules.dice.grammar import parse
from bot.rules.dice.odds import odds_of
from bot.rules.dice.roller import roll_all
from bot.rules.games import GAMES
from bot.rules.outcomes import Blow, Modifier
from bot.rules.sheets.effects import Effect
from bot.rules.switches import Switches
from tests.strategies import dice_terms, expressions
from tests.table import edited

TERMS = dice_terms(
    st.integers(0, 3),
    st.integers(2, 3),
    ["", "kh1", "kl2", "dl1", "dh1dl1", "mi2", "ma1", "ro1", "ro>1kh1"],
)


class TooDeep(Exception):
    pass


def brute_force(play, most_dice=99):
    """The chance of each result of `play`, by counting through every sequence of faces."""
    chances, path = Counter(), []
    while True:
        drawn = 0

        def roll(sides):
            nonlocal drawn
            if drawn == most_dice:
                raise TooDeep
            if drawn == len(path):
                path.append([1, sides])
            drawn += 1
            return path[drawn - 1][0]

        try:
            result = play(roll)
        except TooDeep:
            result = TooDeep
        ways = 1
        for _, sides in path:
            ways *= sides
        chances[result] += Fraction(1, ways)
        while path and path[-1][0] == path[-1][1]:
            path.pop()
        if not path:
            return chances
        path[-1][0] += 1


def both_ways(text, most_dice=99):
    specs = parse(text)
    totals = odds_of(specs[0]).totals
    exact = {total: Fraction(ways, totals.denominator()) for total, ways in totals.items() if ways}
    return exact, brute_force(lambda roll: roll_all(specs, roll)[0].total, most_dice)


@settings(max_examples=80)
@given(expressions(TERMS, most=2))
def test_odds_equal_the_real_roller(text):
    exact, counted = both_ways(text)
    assert exact == counted


@pytest.mark.parametrize(
    "text", ["1d4!", "2d4!kh2", "2d4!dl1", "2d4rr1", "1d4ro<3rr1", "1d4ro1!mi2", "1d4!1+1d2"]
)
def test_endless_dice_agree_with_the_roller_as_far_as_it_is_followed(text):
    exact, counted = both_ways(text, most_dice=11)
    unfollowed = counted.pop(TooDeep)
    assert unfollowed < Fraction(1, 10_000)
    assert all(abs(exact.get(n, 0) - counted[n]) <= unfollowed for n in {*exact, *counted})


def test_the_mean_of_4d6kh3():
    assert odds_of(parse("4d6kh3")[0]).mean == Fraction(15869, 1296)


@pytest.mark.parametrize(
    ("game", "attacker", "target", "modifier", "switches"),
    [
        ("lejendary", "weapons 55, sword d20", "health 15, armor 4", 0, {}),
        ("lejendary", "weapons 120, mace 4-20+d2-3", "health 30", -30, {}),
        ("lejendary", "precision 5, claws 2d20", "health 2/9, armor 20", 0, {}),
        ("extacy", "hit 30, gun 2d3", "hp 5, evade 20, soak 25", 0, {}),
        ("extacy", "hit 9, gun d4-2", "hp 3, evade 100", 5, {"strictly_under": True}),
        ("extacy", "hit 1, gun d6 hit 12", "hp 9, evade 50, soak 50", 0, {"sure_hits": True}),
        ("extacy", "hit 99, gun 3d4", "soak 10", 0, {}),
    ],
)
def test_chances_equal_every_way_that_an_attack_can_go(game, attacker, target, modifier, switches):
    blank, switches = GAMES[game].blank, Switches(**switches)
    attacker, target = (edited(blank, text) for text in (attacker, target))
    (weapon,) = attacker.weapon_per_attack(None)

    def play(roll):
        attack = attacker.attack(weapon, Modifier(modifier), roll)
        critical = attack.blow in (Blow.PERFECT, Blow.CRITICAL)
        if not attack.hit:
            return "miss", 0, critical, bool(attack.weapon_lost_for_rounds)
        landing = target.roll_hit_taken(attack.hit, roll, switches)
        return "evaded" if landing.evasion.evaded else "hit", landing.taken, critical, False

    ways = brute_force(play).items()
    found = chances_of_action(attacker, [weapon], Modifier(modifier), target, switches)
    chances = found.attacks[weapon]
    for name in ("miss", "evaded", "hit"):
        assert getattr(chances, name) == sum(p for way, p in ways if way[0] == name)
    assert found.mean_damage == sum(way[1] * p for way, p in ways)
    assert chances.critical == sum(p for way, p in ways if way[2])
    assert chances.fumble == sum(p for way, p in ways if way[3])
    drop = target.health and sum(p for way, p in ways if way[1] >= target.health.current)
    assert found.chance_to_drop == drop


@pytest.mark.parametrize(
    ("game", "attacker", "target"),
    [
        (
            "lejendary",
            "weapons 9, bite 2-3, dart d2 hit 5 uses darts, darts x1; routine: dart, bite",
            "health 4, armor 1",
        ),
        ("lejendary", "weapons 9, dart d3 uses darts, darts x1; routine: dart, dart", "health 9"),
        ("extacy", "hp 2, hit 3, claw d2; routine: claw, claw", "hp 3, soak 20"),
    ],
)
def test_chances_of_a_routine_with_effects_equal_a_count_over_every_face(game, attacker, target):
    attacker, target = (edited(GAMES[game].blank, text) for text in (attacker, target))
    attacker = attacker.but(effects=(Effect(name="Rage", mod=4, on="attacks", damage="+1"),))
    target = target.but(effects=(Effect(name="Ward", armor=1),))
    combatants = tuple(Combatant(id=who, side=who) for who in "ab")
    fight = Fight(id="", channel=0, room=0, game=game, any_order=True, combatants=combatants)
    battle, weapons = (
        Battle(fight, {"a": attacker, "b": target}, Switches()),
        attacker.weapon_per_attack(None),
    )

    def play(roll):
        after, events = strike(battle, Orders({"a": weapons}, ["b"]), roll)
        return sum(e.taken for e in events if isinstance(e, Struck)), after.sheets["b"].down

    ways = brute_force(play).items()
    found = chances_of_action(attacker, weapons, Modifier(), target, Switches())
    assert found.mean_damage == sum(taken * p for (taken, _), p in ways)
    assert found.chance_to_drop == sum(p for (_, down), p in ways if down)


def test_chances_with_a_bonus_a_burst_and_cover_equal_a_count_by_the_rulings():
    blank = GAMES["lejendary"].blank
    attacker = edited(blank, "weapons 30, bow d4 hit +15 uses 2 arrows, arrows x3; routine: bow x2")
    cover = Effect(name="Cover", mod=-5, on="incoming")
    target = edited(blank, "health 3, armor 1").but(effects=(cover,))
    # There are arrows for one attack. It hits on 40 or less, and ignores armor on 3 or less.
    harms = [
        0 if natural > 40 else 4 if natural == 1 else face - (natural > 3)
        for natural, face in product(range(1, 101), range(1, 5))
    ]
    found = chances_of_action(
        attacker, attacker.weapon_per_attack(None), Modifier(), target, Switches()
    )
    assert found.mean_damage == Fraction(sum(harms), 400)
    assert found.chance_to_drop == Fraction(sum(harm >= 3 for harm in harms), 400)


@pytest.mark.parametrize("mark", ["harms", "harms pierces", "heals"])
@pytest.mark.parametrize("dice", ["d20", "2d3-3", "4-20"])
def test_a_powers_chances_equal_a_count_over_every_face(dice, mark):
    blank = GAMES["lejendary"].blank
    caster = edited(blank, f"speed 9, sorcery 40; powers: Zap sorcery I {dice} {mark}")
    target = edited(blank, "health 3/50, armor 2")
    begun = caster.casting(caster.powers[0], caster.score("Sorcery"), Modifier(5), ["b"], 0)

    def play(roll):
        battle = Battle(None, {"a": caster, "b": target}, Switches())
        return cast(battle, "a", begun, roll)[0].sheets["b"].health.current

    ways = brute_force(play).items()
    found = chances_of_casting(caster, begun, target, Switches())
    assert found.success == Fraction(45, 100)
    assert found.mean == sum(abs(left - 3) * p for left, p in ways)
    assert found.chance_to_drop == (
        None if mark == "heals" else sum(p for left, p in ways if left <= 0)
    )


def test_the_chart_marks_the_totals_that_succeed():
    bars, _ = bars_of(odds_of(*parse("d6>=5")))
    assert [bar.success * 6 for bar in bars] == [0, 0, 0, 0, 1, 1]


def test_luck_weighs_each_die_against_its_own_spread():
    fair = [Natural(sides, face) for sides, face in product([25], range(1, 26))]
    assert luck_of(fair).as_extreme == 1
    low = luck_of([Natural(100, 40)] * 15 + [Natural(25, 10)] * 15)
    assert low.lucky
    assert low.as_extreme == pytest.approx(0.0327, abs=0.001)
