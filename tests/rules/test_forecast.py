import io
import random
from collections import Counter
from functools import cache, partial
from itertools import islice

import pytest
from PIL import Image

from bot.cards.chart import health_chart
from bot.rules.analysis.forecast import forecast_of
from bot.rules.analysis.tactics import Played, fights
from bot.rules.battle.casting import cast
from bot.rules.damage import read_damage
from bot.rules.outcomes import Modifier
from bot.rules.sheets.effects import Effect
from tests.battles import battle_of


def forecast(battle, seed, number):
    chance = random.Random(seed)
    played = fights(battle, partial(chance.randint, 1), chance.choice)
    return forecast_of(battle, islice(played, number))


def lejendary_blow(score, sides, armor):
    """The chance of each (harm dealt, harm suffered, rounds lost), worked out from the rulings."""
    yield (sides, 0, 0), 0.01
    for natural in range(2, score + 1):
        for face in range(1, sides + 1):
            yield (max(face - (armor if natural * 10 > score else 0), 0), 0, 0), 0.01 / sides
    yield (0, 0, 0), 1 - score / 100


def extacy_blow(hit, sides):
    """Against no evade and no soak."""
    for face in range(1, sides + 1):
        yield (2 * face, 0, 0), 0.02 / sides
        yield (face, 0, 0), (hit - 2) / 100 / sides
        yield (0, face, 0), 0.01 / sides
    for rounds in (1, 2, 3):
        yield (0, 0, rounds + 1), 0.05 / 3
    yield (0, 0, 0), (94 - hit) / 100


def after_a_turn(blows, state, who):
    """A state is both healths, and then for how long each has no weapon."""
    if min(state[:2]) <= 0 or state[2 + who]:
        return {state: 1}
    after = {}
    for (dealt, suffered, lost), chance in blows[who]:
        new = list(state)
        new[1 - who] -= dealt
        new[who] -= suffered
        new[2 + who] = lost
        after[tuple(new)] = after.get(tuple(new), 0) + chance
    return after


def exact(healths, blows, first):
    """The first one's chance to win, going first in a round with chance `first`."""
    acts = cache(partial(after_a_turn, blows))
    states, won = {(*healths, 0, 0): 1}, 0
    while sum(states.values()) > 1e-7:
        earlier, states = states, {}
        for state, chance in earlier.items():
            for who, order in ((0, first), (1, 1 - first)):
                for middle, p in acts(state, who).items():
                    for (mine, theirs, *lost), q in acts(middle, 1 - who).items():
                        key = (mine, theirs, *(max(rounds - 1, 0) for rounds in lost))
                        if theirs <= 0:
                            won += chance * order * p * q
                        elif mine > 0:
                            states[key] = states.get(key, 0) + chance * order * p * q
    return won


DUELS = {
    "lejendary": (
        (
            "health 9, speed 12, weapons 55, axe d8, armor 1",
            "health 10, speed 10, weapons 45, club d6",
        ),
        # Speed 12 goes first unless the other's d10 is 3 or more higher: 28 ways in 100.
        ((9, 10), [list(lejendary_blow(55, 8, 0)), list(lejendary_blow(45, 6, 1))], 0.72),
    ),
    "extacy": (
        ("hp 6, hit 50, gun d4", "hp 5, hit 40, club d6"),
        ((6, 5), [list(extacy_blow(50, 4)), list(extacy_blow(40, 6))], 0.5),
    ),
}


@pytest.mark.parametrize("game", DUELS)
def test_a_duel_agrees_with_the_exact_answer_and_the_margin_is_honest(game):
    (ours, theirs), duel = DUELS[game]
    battle, truth = battle_of(game, {"a": ours}, {"b": theirs}), exact(*duel)
    runs = [forecast(battle, seed, 100) for seed in range(80)]
    within = sum(abs(run.won / run.fights - truth) <= run.margin for run in runs)
    assert within >= 73
    assert sum(abs(run.won / run.fights - truth) <= run.margin / 2 for run in runs) < 70
    assert sum(run.won for run in runs) / 8_000 == pytest.approx(truth, abs=0.011)


def test_a_duel_of_a_power_against_a_weapon_with_a_bonus_agrees_with_the_exact_answer():
    mage = "health 9, speed 200, sorcery 55; powers: Bolt sorcery I d8 harms"
    foe = "health 10, speed 10, weapons 45, club d6 hit +30, armor 2"
    battle = battle_of("lejendary", {"a": mage + "; gear: club 0 damage"}, {"b": foe})
    covered = battle.sheets["a"].but(effects=(Effect(name="Cover", mod=-10, on="incoming"),))
    battle = battle.after(battle.fight, {**battle.sheets, "a": covered})
    bolt = [((max(face - 2, 0), 0, 0), 0.54 / 8) for face in range(1, 9)]
    bolt += [((6, 0, 0), 0.01), ((0, 0, 0), 0.45)]
    truth = exact((9, 10), [bolt, list(lejendary_blow(65, 6, 0))], 1)
    assert forecast(battle, 0, 5_000).won / 5_000 == pytest.approx(truth, abs=0.014)


def test_dice_for_health_and_for_a_count_are_rolled_anew_for_each_fight():
    foe = "health 1-9, speed 10, weapons 45, club d6"
    battle = battle_of("lejendary", {"a": "health 9, speed 12, weapons 55, axe d8"}, {"b": foe})
    blows = [list(lejendary_blow(55, 8, 0)), list(lejendary_blow(45, 6, 0))]
    truth = sum(exact((9, health), blows, 0.72) for health in range(1, 10)) / 9
    assert forecast(battle, 0, 4_000).won / 4_000 == pytest.approx(truth, abs=0.012)

    crowd = battle_of("lejendary", {"a": "health 9, weapons 99"}, dict.fromkeys("bcd", foe))
    played = fights(crowd, partial(random.Random(0).randint, 1), min, [(read_damage("d3"), "bcd")])
    sizes = Counter(len(fight.battle.sheets) - 1 for fight in islice(played, 300))
    assert sorted(sizes) == [1, 2, 3]
    assert min(sizes.values()) > 75


def test_a_casting_under_way_needs_no_apply_in_a_forecast():
    mage = "health 9, speed 20, sorcery 90; powers: Bolt sorcery IV 9 harms"
    battle = battle_of("lejendary", {"a": mage}, {"b": "health 5, speed 1"})
    caster = battle.sheets["a"].but(aeps_spent=75)  # which leaves enough for this casting alone
    begun = caster.casting(caster.powers[0], caster.score("Sorcery"), Modifier(), ["b"], 1)
    battle = battle.after(battle.fight, {**battle.sheets, "a": caster})
    battle, _ = cast(battle, "a", begun.but(at_once=()), lambda _: 2)
    assert next(fights(battle, lambda _: 2, min)).battle.sheets["b"].down


def test_a_fight_that_neither_side_can_win():
    found = forecast(battle_of("lejendary", {"a": "health 5"}, {"b": "health 5"}), 0, 3)
    assert (found.undecided, found.won) == (3, 0)


def test_a_caster_uses_a_marked_power_when_it_is_better():
    foe = {"b": "health 60, speed 10, weapons 40, club d8"}
    mage = "health 20, speed 10, weapons 20, sorcery 90, staff d4; powers: Bolt sorcery I 10d10"
    unmarked, marked = (
        forecast(battle_of("lejendary", {"a": text}, foe), 0, 100)
        for text in (mage, f"{mage} harms")
    )
    assert (unmarked.won, marked.won) == (0, 100)


def test_a_slow_power_is_turned_on_another_when_its_target_falls():
    mage = "health 9, speed 20, sorcery 90; powers: Bolt sorcery IV 9d6 harms"
    foes = dict.fromkeys("xy", "health 5, speed 1")
    # Both begin on the same foe, and both Bolts come in the second Count.
    played = next(fights(battle_of("lejendary", {"a": mage, "b": mage}, foes), lambda _: 2, min))
    assert played.battle.foes_are_down
    assert played.battle.fight.tick <= 3


def test_a_healer_picks_the_worst_off_of_those_at_half_health_or_less():
    party = {
        "healer": "health 9, speed 20, theurgy 90; powers: Mend theurgy I 2d6 heals",
        "half": "health 4/8, speed 1",
        "quarter": "health 10/40, speed 2",
        "third": "health 10/30, speed 3",
        "fighter": "health 9, speed 10, weapons 50, sword d8",
    }
    foe = "health 1, speed 4"
    # Every die shows 2, so the healer mends 4, and then the fighter ends the fight.
    played = next(fights(battle_of("lejendary", party, {"foe": foe}), lambda _: 2, min))
    healths = [played.battle.sheets[who].health.current for who in ("half", "quarter", "third")]
    assert healths == [4, 14, 10]


def test_the_bands_are_a_bad_a_usual_and_a_good_fight():
    battle = battle_of("lejendary", {"a": "health 99"}, {"b": "health 5"})
    courses = [[99, 70 + n, n] for n in range(20)]
    random.Random(0).shuffle(courses)
    found = forecast_of(battle, (Played(battle, set(), course, 0) for course in courses))
    assert found.health == [(99, 99, 99), (72, 80, 88), (2, 10, 18)]


def test_the_chart_draws_the_usual_fight_as_a_line_in_a_band_from_bad_to_good():
    image = Image.open(io.BytesIO(health_chart([(100, 100, 100), (20, 40, 80)], "HP", "round")))
    # Just inside the right edge, where 0 is at 410 pixels down and 100 is at 130.
    colour = {hp: image.getpixel((765, 410 - hp * 28 // 10)) for hp in (10, 30, 40, 60, 75, 90)}
    ground, band, line = image.getpixel((0, 0)), colour[30], colour[40]
    assert len({ground, band, line}) == 3
    assert list(colour.values()) == [ground, band, line, band, band, ground]
