"""Whose turn it is, and castings that take several."""

import pytest

from bot.rules.battle import attacks, casting, clock, timing
from bot.rules.battle.battle import Battle, StillCasting
from bot.rules.battle.events import Irregular, Irregularity, Stop
from bot.rules.battle.fight import Combatant, Fight
from bot.rules.outcomes import Modifier
from bot.rules.refusal import Refusal
from bot.rules.sheets.effects import Effect
from bot.rules.switches import Switches
from tests.battles import battle_of
from tests.table import faces

NO_DICE = faces()
MAGE = "health 9, speed 12, sorcery 60; powers: Bolt sorcery IV 2d6, Spark sorcery I d6"
IN_ORDER = (5, 5, 5)  # a, b, x


def settled(step, *dice):
    """On exactly these dice."""
    roll = faces(*dice, 1)
    battle, _ = clock.settle(step[0], roll, step[1])
    assert roll(1) == 1
    return battle


@pytest.fixture
def battle():
    start = battle_of(
        "lejendary", {"a": MAGE, "b": "health 9, speed 10"}, {"x": "health 9, speed 8"}
    )
    return settled((start, ()), *IN_ORDER)


def passing(battle, who, *dice):
    return settled(clock.pass_turn(battle, who, NO_DICE), *dice)


def with_fight(battle, fight):
    return battle.after(fight, battle.sheets)


def up(battle):
    return "".join(combatant.id for combatant in battle.up)


def cast(battle, power, *dice):
    mage = battle.sheets["a"]
    begun = mage.casting(
        mage.power(power, "power"), mage.score("Sorcery"), Modifier(), ["x"], battle.fight.tick
    )
    return casting.cast(battle, "a", begun, faces(*dice))


def test_the_lineup_is_by_initiative_and_then_those_without(battle):
    fight = passing(battle, "abx", 1, 5, 10).fight
    assert [place.total for place in fight.order] == [18, 15, 13]
    fight = fight.but(combatants=(Combatant(id="late", side="late"), *fight.combatants))
    assert [c.id for c in fight.lineup()] == ["x", "b", "a", "late"]


def test_a_fights_length_leaves_out_rounds_in_which_nobody_had_a_turn():
    stunned = Effect(name="Stunned", skip=True, left=2)
    battle, _ = timing.put_on(battle_of("extacy", {"a": "hp 9"}, {}), "a", stunned, NO_DICE)
    for _ in range(3):
        battle, _ = clock.next_turn(battle, NO_DICE)
    assert (battle.fight.tick, battle.fight.length) == (4, 1)
    assert passing(battle, "a").fight.length == 2


def test_each_turn_has_its_own_name_but_a_round_in_any_order_is_one_turn(battle):
    def names(*battles):
        return {b.fight.turn_id(b.up) for b in battles}

    assert len(names(battle, passing(battle, "a"), passing(battle, "abx", *IN_ORDER))) == 3
    free = with_fight(battle, battle.fight.with_turn_order(any_order=True))
    assert len(names(free, passing(free, "a"))) == 1


@pytest.mark.parametrize(
    ("any_order", "who", "noted"),
    [
        (False, "ab", []),
        (False, "b", [Irregular("b", Irregularity.OUT_OF_TURN)]),
        (False, "aa", [Irregular("a", Irregularity.AGAIN)]),
        (True, "xb", []),
    ],
)
def test_acting_out_of_turn_or_twice_is_noted(battle, any_order, who, noted):
    battle = with_fight(battle, battle.fight.but(any_order=any_order))
    assert clock.pass_turn(battle, who, NO_DICE)[1] == noted


def test_acting_while_down_or_stunned_is_noted_as_that(battle):
    battle, _ = attacks.add_health(battle, {"b": -9}, NO_DICE)
    battle, _ = timing.put_on(battle, ["x"], Effect(name="Stunned", skip=True), NO_DICE)
    assert clock.pass_turn(battle, "bx", NO_DICE)[1] == [
        Irregular("b", Irregularity.DOWN),
        Irregular("x", Irregularity.SKIPPED),
    ]


def test_one_who_is_healed_after_their_place_has_gone_by_waits_for_the_next_count(battle):
    battle = passing(settled(attacks.add_health(battle, {"b": -9}, NO_DICE)), "a")
    assert up(settled(attacks.add_health(battle, {"b": 9}, NO_DICE))) == "x"


def test_changing_to_any_order_gives_no_turn_back(battle):
    fight = passing(battle, "a").fight.but(surprised=("x",)).passed_over("x")
    assert up(with_fight(battle, fight.with_turn_order(any_order=True))) == "b"


def test_one_who_leaves_takes_their_place_and_their_surprise_with_them(battle):
    fight = passing(battle, "a").fight.but(surprised=("a", "x")).without(["a"])
    assert [place.side for place in fight.order] == ["b", "x"]
    assert (fight.surprised, fight.done, fight.acted) == (("x",), set(), set())


def test_one_who_changes_sides_keeps_their_place(battle):
    fight = battle.fight.with_sides_changed(["b"], "turncoat")
    assert [(c.id, c.foe) for c in fight.lineup()] == [("a", False), ("b", True), ("x", True)]
    assert [place.side for place in fight.order] == ["a", "turncoat", "x"]


def test_a_fight_holds_sixty(battle):
    crowd = [Combatant(id=str(n), side="crowd") for n in range(58)]
    assert len(battle.fight.joined_by(crowd[1:], battle.able).combatants) == 60
    with pytest.raises(Refusal, match="at most 60"):
        battle.fight.joined_by(crowd, battle.able)


@pytest.mark.parametrize(
    ("foes", "down"), [({}, False), ({"x": "hp 0/9"}, True), ({"x": "hp 0/9", "y": "hp 1"}, False)]
)
def test_the_foes_are_down_when_there_are_some_and_none_stands(foes, down):
    assert battle_of("extacy", {"a": "hp 9"}, foes).foes_are_down == down


@pytest.mark.parametrize(
    ("refund", "dice", "harm", "aeps"),
    [
        (False, [60, 4], 4, 46),
        (False, [61], None, 46),
        (True, [60, 4], 4, 46),
        (True, [61], None, 48),
    ],
)
def test_only_a_failed_casting_is_refunded_and_only_by_the_switch(battle, refund, dice, harm, aeps):
    battle = Battle(battle.fight, battle.sheets, Switches(refund_aeps=refund), battle.initiative)
    battle, (_, checked) = cast(battle, "Spark", *dice)
    assert (checked.dice and checked.dice.total, checked.refunded) == (harm, aeps == 48)
    assert battle.sheets["a"].aeps.current == aeps


def test_a_caster_does_nothing_else_until_the_casting_is_given_up(battle):
    battle, _ = cast(battle, "Bolt")
    with pytest.raises(StillCasting):
        clock.pass_turn(battle, "a", NO_DICE)
    battle, (stopped,) = clock.leave(battle, "a", NO_DICE, fight_ends=False)
    assert stopped.how is Stop.CUT_SHORT


@pytest.mark.parametrize(
    ("step", "waits"),
    [
        (lambda b: attacks.add_health(b, {"a": -1}, NO_DICE), True),
        (lambda b: attacks.add_health(b, {"a": 1}, NO_DICE), False),
        (lambda b: attacks.add_health(b, {"b": -1}, NO_DICE), False),
        (lambda b: timing.put_on(b, "a", Effect(name="Stunned", skip=True), NO_DICE), True),
        (lambda b: timing.put_on(b, "a", Effect(name="Wet"), NO_DICE), False),
    ],
    ids=["harmed", "healed", "another is harmed", "stunned", "another effect"],
)
def test_the_check_of_a_harmed_or_stunned_caster_waits_for_a_ruling(battle, step, waits):
    battle, _ = attacks.add_health(battle, {"a": -2}, NO_DICE)
    battle = settled(step(settled(cast(battle, "Bolt"))))
    battle = passing(battle, "bx", *IN_ORDER, *[99] * (not waits))
    assert up(battle) == ("a" if waits else "b")
    if waits:
        assert up(settled(casting.carry_on(battle, "a", NO_DICE), 99)) == "b"


def test_poison_that_ticks_as_a_count_ends_shakes_a_caster(battle):
    battle, _ = timing.put_on(battle, "a", Effect(name="Venom", each="-1"), NO_DICE)
    battle = passing(settled(cast(battle, "Bolt")), "bx", *IN_ORDER)
    assert clock.awaits_ruling(battle.fight.get("a"), battle.fight)


def test_a_caster_who_goes_down_is_interrupted(battle):
    battle = settled(attacks.add_health(settled(cast(battle, "Bolt")), {"a": -9}, NO_DICE))
    assert battle.fight.get("a").casting is None


def test_in_any_order_a_casting_is_checked_after_everybody_elses_go(battle):
    battle = with_fight(battle, battle.fight.with_turn_order(any_order=True))
    battle = passing(settled(cast(battle, "Bolt")), "bx")
    assert (battle.fight.tick, up(battle)) == (2, "bx")
    assert passing(battle, "bx", 99).fight.get("a").casting is None


@pytest.mark.parametrize(("acted", "die", "turn"), [("", 10, "z"), ("a", 10, "b"), ("ab", 4, "x")])
def test_a_latecomer_takes_no_turn_away_once_somebody_has_acted(battle, acted, die, turn):
    battle = passing(battle, acted)
    fight = battle.fight.joined_by([Combatant(id="z", side="z")], battle.able)
    battle = battle.after(fight, battle.sheets | {"z": battle.sheets["a"]})
    assert up(settled((battle, ()), die)) == turn


def test_one_who_joins_by_acting_is_an_ally_unless_it_is_said(battle):
    battle = battle.after(battle.fight.without("a"), battle.sheets)
    for step in (clock.pass_turn(battle, "a", NO_DICE), cast(battle, "Bolt")):
        assert step[0].standing(foes=False) == ["b", "a"]


def test_healing_one_who_is_unhurt_tells_of_no_change(battle):
    assert attacks.add_health(battle, {"a": 5}, NO_DICE)[1] == []


def test_a_ruling_on_one_who_is_no_longer_casting_changes_nothing(battle):
    assert casting.carry_on(battle, "a", NO_DICE) == (battle, [])


def test_a_casting_whose_last_count_has_gone_by_is_still_ruled_on_and_checked(battle):
    battle = settled(attacks.add_health(settled(cast(battle, "Bolt")), {"a": -1}, NO_DICE))
    battle = passing(with_fight(battle, battle.fight.but(tick=2)), "bx", *IN_ORDER)
    assert (battle.fight.tick, up(battle)) == (3, "a")
    assert settled(clock.next_turn(battle, NO_DICE), 99).fight.get("a").casting is None


def test_a_stored_fight_that_does_not_say_has_initiative_and_no_foes():
    fight = Fight.model_validate_json(
        '{"id":"","channel":1,"room":1,"game":"lejendary","combatants":[{"id":"a","side":"a"}]}'
    )
    assert (fight.any_order, fight.get("a").foe) == (False, False)
