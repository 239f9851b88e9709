"""Effects: what is typed for one, what it changes, and how it is counted down."""

import pytest

from bot.rules.battle import clock, timing
from bot.rules.battle.events import EffectEnded
from bot.rules.damage import read_damage
from bot.rules.outcomes import Modifier, Score
from bot.rules.refusal import Refusal
from bot.rules.sheets.effects import Effect, boosted, checked_effect, effect_named, read_signed
from bot.rules.sheets.entries import Gear
from tests.battles import battle_of
from tests.table import faces

NO_DICE = faces()
VENOM = Effect(name="Venom", each="-d4", left=2)


def bearing(*effects, hp="10/20"):
    battle = battle_of("extacy", {"vex": f"hp {hp}"}, {"raider": "hp 9"})
    for effect in effects:
        battle, _ = timing.put_on(battle, ["vex"], effect, NO_DICE)
    return battle


def lengths(battle):
    return {effect.name: effect.left for effect in battle.sheets["vex"].effects}


def health(battle):
    return battle.sheets["vex"].health.current


@pytest.mark.parametrize(
    ("amounts", "damage"),
    [
        (["-2"], "d8-1"),
        (["+2"], "d8+3"),
        (["+d6+2"], "d8+d6+3"),
        (["+5", "-2", "+2d4"], "d8+2d4+4"),
    ],
)
def test_an_effect_adds_to_damage_or_takes_from_it(amounts, damage):
    effects = [Effect(name=amount, damage=amount) for amount in amounts]
    assert str(boosted(read_damage("d8+1"), effects)) == damage


@pytest.mark.parametrize(
    ("typed", "option", "kept"),
    [
        ("0", "damage", ""),
        ("-0", "each", ""),
        ("−2", "damage", "-2"),
        ("+ 1d6", "damage", "+d6"),
        ("-1d6", "each", "-d6"),
        ("+20d6", "each", "+20d6"),
    ],
)
def test_a_signed_amount(typed, option, kept):
    assert read_signed(typed, option) == kept


@pytest.mark.parametrize(
    ("typed", "option", "why"),
    [
        ("2", "damage", r"a sign, as in .\+2. or .-2."),
        ("-1d6", "damage", "takes away only a number"),
        ("+20d6+d4", "each", "20"),
    ],
)
def test_a_signed_amount_that_is_refused(typed, option, why):
    with pytest.raises(Refusal, match=why):
        read_signed(typed, option)


def test_an_effect_from_a_file_is_held_to_what_could_be_typed():
    read = checked_effect(Effect(name=" Rage ", damage="+1d6", each="-1d4"))
    assert read == Effect(name="Rage", damage="+d6", each="-d4")
    assert checked_effect(Effect(name="Wet")) == Effect(name="Wet")
    with pytest.raises(Refusal):
        checked_effect(Effect(name="Doom", each="-21d6"))


@pytest.mark.parametrize(
    ("field", "allowed", "refused"),
    [("left", (1, 1_000), (0, 1_001)), ("mod", (-999, 999), (-1_000, 1_000))],
)
def test_the_limits_of_an_effects_numbers(field, allowed, refused):
    for value in allowed:
        assert getattr(Effect(name="Wet", **{field: value}), field) == value
    for value in refused:
        with pytest.raises(ValueError, match=field):
            Effect(name="Wet", **{field: value})


@pytest.mark.parametrize(
    ("mod", "on", "moves"),
    [(5, "", True), (5, "Climb", True), (5, "Swim", False), (0, "", False), (0, "Climb", False)],
)
def test_a_mod_moves_every_roll_or_only_its_score(mod, on, moves):
    assert Effect(name="Luck", mod=mod, on=on).modifies_roll_of({"climb"}) == moves


def test_an_effect_is_found_by_its_name_in_any_case():
    effects = [Effect(name="Wet"), VENOM]
    assert (effect_named(effects, "venom"), effect_named(effects, "Dry")) == (VENOM, None)


@pytest.mark.parametrize(
    ("hp", "each", "dice", "after"),
    [
        ("10/20", "-d4-3", [1], 10),
        ("10/20", "-d4-3", [4], 9),
        ("10/20", "+d4-3", [1], 10),
        ("10/20", "+d4-3", [4], 11),
        ("19/20", "+d4", [4], 20),
        ("0/20", "-d4", [], 0),
        ("0/20", "+d4", [3], 3),
    ],
)
def test_a_tick_never_works_backwards_and_its_harm_spares_the_down(hp, each, dice, after):
    battle, _ = clock.next_turn(bearing(Effect(name="Tick", each=each), hp=hp), faces(*dice))
    assert (health(battle), lengths(battle)) == (after, {"Tick": None})


@pytest.mark.parametrize(("acted", "left"), [(False, [2, 1, None]), (True, [3, 2, 1, None])])
def test_an_effect_covers_as_many_of_its_bearers_turns_as_it_lasts(acted, left):
    battle, _ = clock.pass_turn(bearing(), ["vex"] * acted, NO_DICE)
    battle, _ = timing.put_on(
        battle, ["vex"], Effect(name="Haste", left=3), NO_DICE, battle.fight.done
    )
    for expected in left:
        battle, _ = clock.next_turn(battle, NO_DICE)
        assert lengths(battle).get("Haste") == expected


def test_an_eleventh_effect_is_refused_but_one_of_ten_can_be_replaced():
    battle = bearing(*(Effect(name=f"Curse {n}") for n in range(10)))
    with pytest.raises(Refusal, match="at most 10"):
        timing.put_on(battle, ["vex"], VENOM, NO_DICE)
    battle, _ = timing.put_on(battle, ["vex"], Effect(name="curse 3", left=5), NO_DICE)
    assert (len(lengths(battle)), lengths(battle)["curse 3"]) == (10, 5)


def test_taking_an_effect_off_leaves_the_others():
    battle, events = timing.take_off(bearing(VENOM, Effect(name="Wet")), ["vex"], "VENOM", NO_DICE)
    assert (lengths(battle), events) == ({"Wet": None}, [EffectEnded("vex", VENOM)])


def test_a_fights_end_takes_only_timed_effects_that_roll_nothing():
    battle, _ = clock.pass_turn(bearing(Effect(name="Haste", left=3)), ["vex"], NO_DICE)
    for effect in (VENOM, Effect(name="Wet")):
        battle, _ = timing.put_on(battle, ["vex"], effect, NO_DICE)
    battle, _ = clock.leave(battle, ["vex", "raider"], NO_DICE, fight_ends=True)
    assert (battle.fight, battle.sheets["vex"].effects) == (None, (VENOM, Effect(name="Wet")))


def test_leaving_a_fight_that_goes_on_ends_no_effect():
    battle, _ = clock.leave(
        bearing(Effect(name="Haste", left=3)), ["vex"], NO_DICE, fight_ends=False
    )
    assert ([c.id for c in battle.fight.combatants], lengths(battle)) == (["raider"], {"Haste": 3})


def test_running_out_rolls_only_what_has_both_dice_and_a_length():
    start = bearing(VENOM, Effect(name="Haste", left=1_000), Effect(name="Troll", each="+d6"))
    battle, _ = timing.run_out(start, ["vex"], faces(3, 4))
    assert (health(battle), lengths(battle)) == (3, {"Haste": 1_000, "Troll": None})


def test_at_most_a_thousand_rolls_are_run_out_at_once():
    long, endless = Effect(name="Rot", each="-1", left=1_000), Effect(name="Troll", each="+1")
    battle, _ = timing.run_out(bearing(long, endless, hp="2000"), ["vex"], NO_DICE)
    assert health(battle) == 1_000
    with pytest.raises(Refusal, match="over 1,000 rolls"):
        timing.run_out(bearing(long, endless, VENOM.but(left=1)), ["vex"], NO_DICE)


def test_one_who_is_stunned_has_no_turn_until_it_ends():
    battle = bearing(Effect(name="Stunned", skip=True, left=1))
    assert [c.id for c in battle.up] == ["raider"]
    battle, _ = clock.next_turn(battle, NO_DICE)
    assert [c.id for c in battle.up] == ["vex", "raider"]


def test_an_effect_with_only_a_name_changes_no_number():
    sheet = bearing(Effect(name="Wet")).sheets["vex"].but(gear=(Gear(name="vest", armor=25),))
    assert (sheet.armor, sheet.modifier_for(Score("Climb", 40), Modifier()).amount) == (25, 0)
