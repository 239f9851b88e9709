import random

import d20
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from bot.cards.card import MAX_TEXT
from bot.cards.rolls import roll_text
from bot.rules.damage import read_damage
from bot.rules.dice.grammar import parse
from bot.rules.dice.macros import macro_name, with_addition
from bot.rules.dice.roller import roll_all
from bot.rules.refusal import Misspelled, Refusal
from tests.strategies import dice_terms, expressions
from tests.table import faces

PIECES = [
    *"0123456789dD%+-−*/x×()[]#;!<>= \t.,ekr",
    "kh",
    "dl",
    "ro",
    "rr",
    "mi",
    "ma",
    "d6",
    "999",
    "é",
]
TERMS = dice_terms(
    st.integers(0, 5),
    st.integers(3, 20),
    ["", "kh2", "dl1", "!", "ro1", "rr<3mi4", "!>=3kl1[fire]"],
)


@pytest.mark.parametrize(
    ("text", "rolled", "shown"),
    [
        ("4d6k3", [1, 4, 5, 6], "4d6kh3 [~~1~~, 4, 5, 6] = **15**"),
        ("2d6kh5", [2, 3], "2d6kh5 [2, 3] = **5**"),
        ("2d6dl5", [2, 3], "2d6dl5 [~~2~~, ~~3~~] = **0**"),
        ("4d6ph1pl1", [1, 4, 5, 6], "4d6dh1dl1 [~~1~~, 4, 5, ~~6~~] = **9**"),
        ("2d20kh", [3, 9], "2d20kh1 [~~3~~, 9] = **9**"),
        ("4d6 d1", [1, 4, 5, 6], "4d6dl1 [~~1~~, 4, 5, 6] = **15**"),
        ("1d6!>=5", [5, 6, 4], "1d6!>=5 [5!, 6!, 4] = **15**"),
        ("1d6!5", [6], "1d6!5 [6] = **6**"),
        ("2d6kh1!", [6, 2, 3], "2d6!kh1 [6!, ~~2~~, ~~3~~] = **6**"),
        ("2d6ro<3", [2, 1, 5], "2d6ro<3 [~~2~~, 1, 5] = **6**"),
        ("2d6ma5", [6, 2], "2d6ma5 [6→5, 2] = **7**"),
        ("d6÷2 – 1", [5], "1d6 [5] / 2 - 1 = **1**"),
        ("10-d4-2", [3], "10 - 1d4 [3] - 2 = **5**"),
        ("-(d4+1)x2", [3], "-(1d4 [3] + 1) × 2 = **-8**"),
        ("d20 xp", [3], "xp\n1d20 [3] = **3**"),
        ("d20 goblin 2", [3], "goblin 2\n1d20 [3] = **3**"),
        ("d20 hit; d8 harm;", [3, 4], "hit\n1d20 [3] = **3**\nharm\n1d8 [4] = **4**"),
        ("d25(15)", [16], "1d25 [16] = **16**\nNeeds 15 or less: **Failure**"),
        ("1-20+2-3", [9, 1], "1-20 [9] + 2-3 [1→2] = **11**"),
        ("d6; 4-20", [3, 2], "1d6 [3] = **3**\n4-20 [2→4] = **4**"),
        ("2д6+1 атака", [1, 2], "атака\n2d6 [1, 2] + 1 = **4**"),
        ("٢d٦ \N{FULLWIDTH PLUS SIGN}5", [1, 2], "2d6 [1, 2] + 5 = **8**"),
        ("d20 \N{NON-BREAKING HYPHEN}2", [3], "1d20 [3] - 2 = **1**"),
        ("d100 40% +0", [30], "1d100 [30] = **30**\nNeeds 40 or less (40 + 0): **Success**"),
        (
            "d100 40% -15% +5",
            [30],
            "1d100 [30] = **30**\nNeeds 30 or less (40 - 15 + 5): **Success**",
        ),
        (
            "d25 (15), hard",
            [11],
            "1d25 [11] = **11**\nNeeds 10 or less (15 - 5, Hard): **Failure**",
        ),
        ("d6 == 3", [3], "1d6 [3] = **3**\nNeeds exactly 3: **Success**"),
        ("d8[*a*] # _b_", [3], "\\_b\\_\n1d8 [3] (\\*a\\*) = **3**"),
    ],
)
def test_the_reading_is_shown(text, rolled, shown):
    assert roll_text(roll_all(parse(text), faces(*rolled))) == shown


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("1d20 fire + 1d6 cold", "looks like notation"),
        ("d100 stealth 30%", "looks like notation"),
        ("d20 stealth+2", "looks like notation"),
        ("1d20 d6", "Join dice"),
        ("d20, d8", "Join dice"),
        ("4d6 dl", "how many"),
        ("0-9", "`d10-1`"),
        ("d20 (15) hard", "lone `d25`"),
        ("1d20 5", "not notation"),
        ("1d6!!", "once"),
        ("1d6 !>=5", "right on the die"),
        ("d20>=10+2", "must follow"),
        ("d6*1.5", "whole numbers"),
        ("3 d6", "`3d6`"),
        ("6×4d6", "`6#4d6`"),
        ("(d6+1", "never closed"),
        ("d6+1)", "never opened"),
        ("1d6rr<6!", "never end"),
        ("1d6ro1ro2", "once"),
        ("", "can't read"),
        ("d6" + " " * 499, "500 characters"),
        ("1001d6", "1,000"),
        ("2#501d6", "1,000"),
        ("d1000001", "1,000,000"),
        ("21#d6", "20 rolls"),
        ("0#d6", "20 rolls"),
        ("(" * 33 + "d6" + ")" * 33, "32 deep"),
        ("d6[" + ")" * 200 + "]+" + "(" * 200 + "1", "32 deep"),
    ],
)
def test_what_looks_like_notation_is_never_dropped(text, why):
    with pytest.raises(Refusal, match=why):
        parse(text)


@pytest.mark.parametrize(
    ("text", "total"),
    [("(" * 32 + "d6" + ")" * 32, 6), ("-" * 498 + "d6", 6), ("1000d1000000", 10**9)],
)
def test_rolls_at_the_limits_work(text, total):
    assert roll_all(parse(text), lambda sides: sides)[0].total == total


@pytest.mark.parametrize(
    ("text", "why"), [("d6!", "1,000 dice"), ("d6" + "*999999" * 4, "too large")]
)
def test_limits_that_show_only_in_rolling(text, why):
    with pytest.raises(Refusal, match=why):
        roll_all(parse(text), lambda sides: sides)


@settings(max_examples=1_000)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join) | st.text(), st.randoms())
def test_any_text_is_rolled_or_refused(text, chance):
    try:
        results = roll_all(parse(text), lambda sides: chance.randint(1, sides))
    except Refusal as refusal:
        answer = str(refusal)
    else:
        answer = roll_text(results)
    assert 0 < len(answer) <= MAX_TEXT


@given(expressions(TERMS))
def test_the_reading_reads_back_the_same(text):
    (spec,) = parse(text)
    assert parse(spec.notation)[0].expression == spec.expression


@given(expressions(st.integers(0, 20).map(str) | st.just("d6"), most=8))
def test_arithmetic_agrees_with_python(text):
    (result,) = roll_all(parse(f"0d6+{text}"), lambda _: 5)
    assert result.total == eval(text.replace("d6", "5").replace("/", "//"))


@pytest.mark.parametrize(
    "text",
    [
        "20#50d1000000",
        "20#" + "+".join(["d9[**]"] * 50) + "#" + "*" * 140,
        "20#d6" + "+1" * 245 + "<9",
    ],
)
def test_every_total_survives_a_long_roll(text):
    results = roll_all(parse(text), lambda sides: sides)
    shown = roll_text(results)
    assert len(shown) <= MAX_TEXT
    assert shown.count(f"= **{results[0].total}**") == 20


@pytest.mark.parametrize(
    ("saved", "added", "notation"),
    [
        ("d20", "", "1d20 # sword"),
        ("d20+1", "+2", "1d20 + 1 + 2 # sword"),
        ("d20+1", "*2", "(1d20 + 1) * 2 # sword"),
        ("d100<=45 # sneak", "-10", "1d100 - 10 <= 45 # sneak"),
        ("4-20", "+d6", "1d20mi4 + 1d6 # sword"),
        ("4-20", "+1-3", "4-20 + 1-3 # sword"),
        ("4-20+2", "-5", "4-20 + 2 - (5) # sword"),
        ("4-20+2", "-1", "4-20 + 2 - 1 # sword"),
        ("4-20+2", "-3-6", "4-20 + 2 - (3-6) # sword"),
        ("1-3", "-5", "1-3 - 5 # sword"),
        ("d20+2", "-5", "1d20 + 2 - 5 # sword"),
        ("d8[fire]", "[cold]", "(1d8[fire])[cold] # sword"),
        ("d25 (3) -5", "+4", "1d25 (0)-2+4 # sword"),
        ("d25 (15)", "+2;", "1d25 (15)+2 # sword"),
        ("d100 40%", " hard", "1d100 (40) hard # sword"),
        ("3#d6!", " >=4 at night", "3#1d6! >= 4 # at night"),
    ],
)
def test_an_addition_joins_the_macros_expression(saved, added, notation):
    assert with_addition("sword", saved, added) == notation


def outcome(text, seed):
    """Returns a roll's total and the sides of each die that it drew, or None if it is refused."""
    chance, drawn = random.Random(seed), []

    def roll(sides):
        drawn.append(sides)
        return chance.randint(1, sides)

    try:
        (result,) = roll_all(parse(text), roll)
    except Refusal:
        return None
    return result.total, drawn


def steps(operands, most):
    operators = st.sampled_from(["+", "-", "-", " - ", "-+", "*", "/"])
    labels = st.sampled_from(["", "", "", "[fire]"])
    return st.lists(st.tuples(operators, operands, labels).map("".join), max_size=most).map("".join)


_NUMBERS = st.integers(1, 9).map(str)
_OPERANDS = _NUMBERS | st.sampled_from(["4-20", "3-6", "(2)"])
_MACROS = st.tuples(st.sampled_from(["4-20", "21-30", "d8"]), steps(_OPERANDS, 3)).map("".join)


@settings(max_examples=300)
@given(_MACROS, st.sampled_from(["", "", "[cold]"]), steps(_OPERANDS, 2), st.integers(0, 99))
def test_a_macro_with_an_addition_rolls_as_if_in_brackets(saved, label, added, seed):
    joined = with_addition("sword", saved, label + added)
    assert outcome(joined, seed) == outcome(f"({saved}){label}{added}", seed)


@given(_MACROS, st.integers(0, 99))
def test_a_macros_ranges_stay_ranges_beside_added_dice(saved, seed):
    alone = outcome(saved, seed)
    assume(alone)
    total, drawn = alone
    assert outcome(with_addition("sword", saved, "+3d1"), seed) == (total + 3, [*drawn, 1, 1, 1])


@pytest.mark.parametrize(
    ("saved", "added", "spelling"),
    [
        ("d20+1", "+2 adv", "2d20kh1 + 1 + 2"),
        ("d20+1", "*2 vs 9", "(1d20 + 1) * 2 <= 9"),
        ("4-20+2", "-5 vs 9", "4-20 + 2 - (5) <= 9"),
        ("4-20", "+1-3 vs 9 # d6", "4-20 + 1-3 <= 9 # d6"),
        ("4-20", "xd6 vs 9", "(1d20mi4) * 1d6 <= 9"),
        ("d20+1", " times 2", "(1d20 + 1) * 2"),
        ("3d6", " kh1", "3d6kh1"),
        ("d6!", " exploding", "1d6! # exploding"),
        ("2#d20>10", " adv plus 2", "2#2d20kh1 + 2 > 10"),
        ("3#d6", " vs 4", "3#1d6 <= 4"),
        ("d100<=45", " adv", "2d100kl1 <= 45"),
        ("2#d20>10", "+2 adv # parry", "2#2d20kh1 + 2 > 10 # parry"),
        ("5d10", " xbow t7", "5#1d10 >= 7 # xbow"),
        ("4-20", "+d6 vs 9", "1d20mi4 + 1d6 <= 9"),
    ],
)
def test_a_respelled_addition_keeps_the_macros_meaning(saved, added, spelling):
    with pytest.raises(Misspelled) as refusal:
        with_addition("sword", saved, added)
    assert refusal.value.spellings[0] == spelling


def test_a_difficulty_on_a_macro_whose_target_is_negative_must_be_a_number():
    with pytest.raises(Refusal, match="as a number"):
        with_addition("leap", "d25 (3)-5", " hard")


@pytest.mark.parametrize("name", ["d6", "2hander", "a+b", "bolt-2", "x" * 41])
def test_a_macro_is_not_named_like_dice(name):
    with pytest.raises(Refusal):
        macro_name(name)


@pytest.mark.parametrize(
    ("text", "spelling"),
    [
        ("4d6 k3r1", "4d6k3ro1"),
        ("4d6 r<3", "4d6ro<3"),
        ("10d10 t7", "10#d10>=7"),
        ("6d6>=5", "6#d6>=5"),
        ("d20+5 stealth adv; d8", "2d20kh1+5 stealth; d8"),
        ("d8; d100 with disadvantage", "d8; 2d100kh1"),
        ("d20 min4", "d20mi4"),
        ("d100 vs 45", "d100<=45"),
        ("4d6 drop the lowest", "4d6dl1"),
        ("4d6 best 3", "4d6kh3"),
        ("4d6-L", "4d6dl1"),
        ("4d6 reroll 1s", "4d6ro1"),
        ("d20 plus 5", "d20+5"),
        ("d20+2 minus 5", "d20+2-5"),
        ("4-20+2 minus 5", "4-20+2-(5)"),
        ("4-20[d6]+2 minus 5", "4-20[d6]+2-(5)"),
        ("2#d20+2 minus 5", "2#d20+2-5"),
        ("+d%", "d%"),
        ("d00+d10", "d100"),
        ("4dF", "4d3-8"),
        ("2W6+1", "2d6+1"),
        ("!roll 1d20", "1d20"),
        ("d25 (15) jump, very hard", "d25 (15) very hard jump"),
    ],
)
def test_another_bots_notation_is_offered_in_our_spelling(text, spelling):
    with pytest.raises(Misspelled) as refusal:
        parse(text)
    assert refusal.value.spellings[0] == spelling
    assert all(map(parse, refusal.value.spellings))


@pytest.mark.parametrize(
    "words", ["take cover", "keep watch", "against 2 goblins", "to disarm", "high jump", "room b2"]
)
def test_ordinary_words_are_a_comment(words):
    assert parse(f"d20 {words}")[0].comment == words


def as_d20_writes_it(low, high):
    return f"1d20mi{low}" if high == 20 else f"1d{len(range(low, high + 1))}+{low - 1}"


_DICE = st.builds("{}d{}".format, st.sampled_from(["", 1, 2, 3, 12]), st.integers(2, 30))
_RANGES = st.integers(2, 30).flatmap(lambda top: st.tuples(st.integers(1, top - 1), st.just(top)))
_PARTS = st.one_of(
    _DICE.map(lambda dice: (dice, dice)),
    _RANGES.map(lambda ends: ("{}-{}".format(*ends), as_d20_writes_it(*ends))),
    st.integers(0, 20).map(lambda bonus: (str(bonus), str(bonus))),
)


@settings(max_examples=500)
@given(st.lists(_PARTS, min_size=1, max_size=5), st.sampled_from(["+", " + "]), st.integers(0, 99))
def test_weapon_dice_agree_with_the_d20_package(parts, plus, seed):
    ours, theirs = map(plus.join, zip(*parts, strict=True))
    random.seed(seed)
    expected = d20.roll(theirs).total
    for text in (ours, str(read_damage(ours))):  # as typed, and as saved
        random.seed(seed)
        assert read_damage(text).roll(lambda sides: random.randrange(sides) + 1).total == expected
