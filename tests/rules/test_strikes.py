"""One step of attacks: who strikes whom, how often, and what comes of it."""

import pytest

from bot.rules.battle import attacks
from bot.rules.battle.attacks import Orders, add_health
from bot.rules.battle.battle import Battle
from bot.rules.battle.events import (
    Consent,
    HealthChanged,
    HeldBack,
    Irregular,
    Irregularity,
    Spent,
    Struck,
    Unarmed,
    WaitingHit,
)
from bot.rules.battle.fight import Lost
from bot.rules.damage import read_damage
from bot.rules.extacy.combat import through_soak
from bot.rules.games import GAMES
from bot.rules.outcomes import Hit, Modifier, Special
from bot.rules.sheets.effects import Effect
from bot.rules.sheets.entries import Gear
from bot.rules.sheets.pool import Pool
from bot.rules.switches import Switches
from tests.battles import battle_of
from tests.table import edited, faces

CLAWS = "hit 50, claw d6 damage; routine: claw, claw, claw"
HIT, MISS, FUMBLE, SELF_HIT = 30, 90, 97, 100


def strike(battle, attackers, targets, *dice, **more):
    """On exactly these dice."""
    roll = faces(*dice, 1)
    weapons = {who: battle.sheets[who].weapon_per_attack(None) for who in attackers}
    step = attacks.strike(battle, Orders(weapons, list(targets), **more), roll)
    assert roll(1) == 1
    return step


def only(kind, events):
    return [event for event in events if isinstance(event, kind)]


def healths(battle):
    return [sheet.health.current for sheet in battle.sheets.values()]


@pytest.mark.parametrize(
    ("hp", "dice", "blows", "after"),
    [
        ("4/9", [SELF_HIT, 4], 1, [0, 20]),
        ("5/9", [SELF_HIT, 4, HIT, 2, HIT, 3], 3, [1, 15]),
        ("0/9", [HIT, 1, HIT, 2, HIT, 3], 3, [0, 14]),
    ],
)
def test_an_attacker_who_falls_to_a_self_hit_stops_there(hp, dice, blows, after):
    start = battle_of("extacy", {"a": f"hp {hp}, {CLAWS}"}, {"x": "hp 20"})
    battle, events = strike(start, "a", "x", *dice)
    assert (len(only(Struck, events)), healths(battle)) == (blows, after)


def test_a_self_hit_meets_no_soak_and_does_nothing_to_the_target():
    start = battle_of("extacy", {"a": "hp 9, hit 50, evade 90, soak 50, gun d6"}, {"x": "hp 9"})
    battle, events = strike(start, "a", "x", SELF_HIT, 6)
    assert (healths(battle), events[0].taken, events[0].health.current) == ([3, 9], 0, 3)


@pytest.mark.parametrize(
    ("foes", "dice", "struck"),
    [
        ({"x": "hp 9", "y": "hp 9", "z": "hp 9"}, [MISS] * 3, "xyz"),
        ({"x": "hp 9", "y": "hp 9"}, [MISS] * 3, "xyx"),
        ({"x": "hp 1", "y": "hp 9"}, [HIT, 1, MISS, MISS], "xyy"),
        ({"x": "hp 0/9", "y": "hp 9"}, [MISS] * 3, "yyy"),
        ({"x": "hp 1"}, [HIT, 1], "x"),
        ({"x": "hp 0/9"}, [HIT, 1] * 3, "xxx"),
    ],
)
def test_a_routine_goes_round_the_standing_targets(foes, dice, struck):
    _, events = strike(battle_of("extacy", {"a": f"hp 9, {CLAWS}"}, foes), "a", foes, *dice)
    assert "".join(event.target for event in only(Struck, events)) == struck
    assert only(Irregular, events) == []


def test_those_with_nobody_left_to_attack_keep_their_turn():
    start = battle_of("extacy", dict.fromkeys("abc", f"hp 9, {CLAWS}"), {"x": "hp 1"})
    battle, events = strike(start, "abc", "x", HIT, 1)
    assert only(HeldBack, events) == [HeldBack("b"), HeldBack("c")]
    assert [c.id for c in battle.up] == ["b", "c"]


def test_with_no_target_every_attack_is_rolled_and_meets_no_armor():
    start = battle_of("extacy", {"a": f"hp 9, soak 50, {CLAWS}"}, {})
    battle, events = strike(start, "a", "", HIT, 6, MISS, HIT, 2)
    assert ([event.taken for event in events], healths(battle)) == ([6, 0, 2], [9])


@pytest.mark.parametrize(
    ("routine", "blows", "noted"),
    [("", 1, 0), ("", 2, 1), ("; routine: gun, gun", 2, 0), ("; routine: gun, gun", 3, 1)],
)
def test_more_attacks_than_the_routine_has_are_noted(routine, blows, noted):
    battle = battle_of("extacy", {"a": f"hp 9, hit 50, gun d6{routine}"}, {})
    orders = Orders({"a": battle.sheets["a"].weapons * blows}, [])
    _, events = attacks.strike(battle, orders, faces(*[MISS] * blows))
    assert only(Irregular, events) == [Irregular("a", Irregularity.MORE_ATTACKS)] * noted


def test_a_routine_goes_on_past_a_weapon_that_has_run_out():
    stats = "hp 9, hit 50, rifle d6 uses ammo, ammo x2, knife d4; routine: rifle x3, knife"
    _, events = strike(battle_of("extacy", {"a": stats}, {}), "a", "", MISS, MISS, MISS)
    assert only(Spent, events) == [Spent("a", "ammo", 1, 1), Spent("a", "ammo", 1, 0)]
    assert only(Unarmed, events) == [Unarmed("a", "rifle", lost=False)]
    assert only(Struck, events)[-1].attack.weapon == "knife"


def test_a_fumble_loses_only_that_weapon_for_this_round_and_a_d3_more():
    start = battle_of("extacy", {"a": "hp 9, hit 50, gun d6, knife d4"}, {})
    battle, _ = strike(start, "a", "", FUMBLE, 3)
    combatant = battle.fight.get("a")
    assert combatant.lost == (Lost("gun", 5),)
    assert [w.name for w in attacks.usable_weapons(battle.sheets["a"], combatant)] == ["knife"]
    assert attacks.weapon_name(Gear(name="", dice="2d6")) == "2d6 weapon"


@pytest.mark.parametrize(
    ("target", "needs", "dice", "waits"),
    [
        ("hp 9, evade 20", [Consent.EVADE], [], Consent.EVADE),
        ("hp 9, evade 20", [Consent.APPLY], [21, 4], Consent.APPLY),
        ("hp 9, evade 20", [Consent.APPLY], [20], None),
        ("hp 9", [Consent.EVADE, Consent.APPLY], [4], Consent.APPLY),
        ("hit 5", [Consent.APPLY], [4], None),
    ],
)
def test_a_hit_waits_only_when_there_is_something_to_decide(target, needs, dice, waits):
    start = battle_of("extacy", {"a": "hp 9, hit 50, gun d6"}, {"x": target})
    battle, (struck, *_) = strike(start, "a", "x", HIT, *dice, consent={"x": needs})
    assert (struck.waits, battle.sheets) == (waits, start.sheets)


@pytest.mark.parametrize(
    ("dice", "taken"),
    [
        ([1, 21, 6], 12),
        ([2, 21, 6], 6),
        ([HIT, 21, 6], 3),
        ([HIT, 99, 6], 3),
        ([HIT, 100, 6], 4),
        ([1, 100, 6], 14),
        ([3, 20], 0),
    ],
)
def test_extacy_damage_is_doubled_then_added_to_and_then_soaked(dice, taken):
    start = battle_of("extacy", {"a": "hp 9, hit 50, gun d6"}, {"x": "hp 20, evade 20, soak 50"})
    battle, events = strike(start, "a", "x", *dice)
    assert (events[0].taken, healths(battle)) == (taken, [9, 20 - taken])


def test_an_evade_of_100_fails_whatever_the_score():
    start = battle_of("extacy", {"a": "hp 9, hit 50, gun d6"}, {"x": "hp 20, evade 120"})
    check = strike(start, "a", "x", HIT, 100, 1)[1][0].landing.evasion.check
    assert (check.success, check.special, check.decided_by_switch) == (
        False,
        Special.IMPALED,
        False,
    )


@pytest.mark.parametrize(
    ("dice", "taken", "special"),
    [
        ([1], 17, None),
        ([5, 10], 7, None),
        ([6, 10], 5, None),
        ([5, 1], 0, None),
        ([6, 20, 3], 18, None),
        ([99], 0, None),
        ([100], 0, Special.ALWAYS_FAILS),
    ],
)
def test_lejendary_harm_meets_armor_unless_the_roll_is_low(dice, taken, special):
    start = battle_of(
        "lejendary", {"a": "health 9, weapons 50, axe d20-3"}, {"x": "health 30, armor 2"}
    )
    battle, (struck, *_) = strike(start, "a", "x", *dice)
    assert (healths(battle), struck.attack.check.special) == ([9, 30 - taken], special)


def test_a_hit_that_waited_lands_through_armor():
    start = battle_of("lejendary", {}, {"x": "health 30, armor 2"})
    battle, _ = attacks.land(
        start,
        [("x", WaitingHit(hit=Hit(damage=read_damage("d20"))))],
        faces(20),
        even_if_down=False,
    )
    assert healths(battle) == [12]


@pytest.mark.parametrize(
    ("was", "now", "fell", "rose"),
    [
        (1, 0, True, False),
        (1, -3, True, False),
        (2, 1, False, False),
        (0, -1, False, False),
        (-1, 0, False, False),
        (0, 1, False, True),
        (-3, 1, False, True),
        (1, 2, False, False),
    ],
)
def test_down_is_at_0_or_less(was, now, fell, rose):
    change = HealthChanged("a", Pool(current=was, maximum=9), Pool(current=now, maximum=9))
    assert (change.fell, change.rose) == (fell, rose)


def test_an_extacy_attack_is_a_d100_and_its_fumble_a_d3():
    sheet, sides = battle_of("extacy", {"a": "hit 50, gun d6"}, {}).sheets["a"], []
    sheet.attack(sheet.weapons[0], Modifier(), lambda n: sides.append(n) or min(n, FUMBLE))
    assert sides == [100, 3]


@pytest.mark.parametrize(("natural", "evadable"), [(1, False), (5, False), (6, True)])
def test_sure_hits_spares_only_a_natural_1_to_5_from_evasion(natural, evadable):
    sheet = battle_of("extacy", {"a": "hit 50, evade 20, gun d6"}, {}).sheets["a"]
    hit = sheet.attack(sheet.weapons[0], Modifier(), faces(natural)).hit
    assert sheet.may_evade(hit, Switches(sure_hits=True)) == evadable


@pytest.mark.parametrize(
    ("rolled", "extra", "soak", "taken"), [(7, 0, 7, 7), (99, 0, 50, 49), (-1, 2, 0, 2)]
)
def test_under_half_a_point_is_not_soaked_and_a_roll_counts_as_at_least_0(
    rolled, extra, soak, taken
):
    assert through_soak(Hit(damage=read_damage("d6")), rolled, extra, soak).taken == taken


def test_soak_stops_at_100():
    sheet = battle_of("extacy", {"a": "hp 9, soak 90"}, {}).sheets["a"]
    assert sheet.but(effects=(Effect(name="Shield", armor=20),)).armor == 100


def test_half_dice_are_a_d10_a_d5_a_d3_and_a_d2():
    sheet = battle_of("lejendary", {"a": "health 9"}, {}).sheets["a"]
    rolled = sheet.roll_damage(Hit(damage=read_damage("d20"), half_dice=True), lambda top: top)
    assert [(term.times, term.top) for term, _ in rolled.faces] == [
        (1, sides) for sides in (20, 10, 5, 3, 2)
    ]


@pytest.mark.parametrize(
    ("score", "natural", "success", "stand_in"),
    [("weapons", 50, True, False), ("weapons", 51, False, False), ("precision", 50, True, True)],
)
def test_a_lejendary_attack_says_how_its_check_went(score, natural, success, stand_in):
    sheet = battle_of("lejendary", {"a": f"{score} 50, axe d20"}, {}).sheets["a"]
    attack = sheet.attack(sheet.weapons[0], Modifier(), faces(natural))
    assert (attack.check.success, attack.used_fallback_score) == (success, stand_in)


def test_lejendary_harm_is_never_below_0():
    assert GAMES["lejendary"].blank.wound(Hit(damage=read_damage("d4-3")), -2, 0).dealt == 0


def test_no_step_heals_the_dead():
    corpse = edited(GAMES["lejendary"].blank, "health 3/9").but(dead=True)
    after, events = add_health(Battle(None, {"a": corpse}, Switches()), {"a": 5}, faces())
    assert (after.sheets["a"], events) == (corpse, [])
