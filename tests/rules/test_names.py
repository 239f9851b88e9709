import pytest

from bot.rules.refusal import Ask, Refusal
from bot.rules.text.names import fold, pick, tidy

NAMES = ["Köbold", "D’Arc", "Dex", "Dexterity", "Søren", "Goblin 1", "Goblin 12"]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("KOBOLD", "Köbold"),
        ("d'arc", "D’Arc"),
        ("dex", "Dex"),
        ("dext", "Dexterity"),
        (" soren ", "Søren"),
        ("goblin  1", "Goblin 1"),
        ("kobolt", None),
        ("", None),
    ],
)
def test_exact_then_prefix_and_never_a_near_miss(typed, meant):
    assert pick(typed, NAMES, "who") == meant


def test_a_shared_prefix_is_asked_about():
    with pytest.raises(Ask) as asked:
        pick("gob", NAMES, "who")
    assert asked.value.answers.keys() == {"Goblin 1", "Goblin 12"}


def test_invisible_characters_make_no_new_name():
    assert fold("Ar\u200bia") == fold("Aria")
    with pytest.raises(Refusal):
        tidy("\u200b ")


def test_a_name_loses_its_colour_codes():
    assert tidy("\x1b[1;32mBog Imp\x1b[0m") == "Bog Imp"
