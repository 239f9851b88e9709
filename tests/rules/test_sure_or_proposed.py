"""An entry is sure only when something states its meaning. The rest is proposed."""

import pytest

from bot.rules.extacy.hero import Hero
from bot.rules.lejendary.avatar import Avatar
from bot.rules.reading.reader import Review, read_lines
from bot.rules.reading.stat_block import Kind, split_into_lines
from bot.rules.reading.writing import as_stat_block, choice_outcome
from tests.table import edited

CASTER = Avatar(abilities={"Sorcery": 60})


def written(sheet):
    return ", ".join(map(sheet.written, sheet.entries(current_values=False)))


@pytest.mark.parametrize(
    ("blank", "text", "expected"),
    [
        (Avatar(), "stealth 35", "Stealth 35"),
        (Avatar(), "zorb x20", "zorb x20"),
        (Avatar(), "Attack: zorb for 3-12 harm.", "zorb 3-12"),
        (
            Avatar(),
            "H 9. P 8. Defense: 4 points natural armor.",
            "Health 9, Precision 8, Defense 4",
        ),
        (Avatar(), "zorb d6 uses darts", "zorb d6 uses darts"),
        (Avatar(), "weapons: zorb d6", "zorb d6"),
        (Avatar(), "worn: zorb 3", "zorb (3 armor)"),
        (Avatar(), "carried: chain 10", "chain x10"),
        (Avatar(), "abilities: zorb 40", "Zorb 40"),
        (Avatar(), "gear: rope", "rope"),
        (Avatar(), "rusty sword d8, barbed arrows 12", "rusty sword d8, barbed arrows x12"),
        (Avatar(), "speed 12.25, Repute 25, 9th Rank", "Speed 12.25, Rank: 9th, Repute: 25"),
        (CASTER, "powers: Zorb grade 4", "Sorcery 60, Zorb Sorcery IV"),
        (Avatar(abilities={"Zorb": 30}), "zorb 4", "Zorb 4"),
        (Hero(), "Attack: Bite 45%, 1d8. Sting 1d4.", "Bite d8 hit 45%, Sting d4"),
        (Avatar(), "Attack: spear. Defense: leather 6.", "spear d20, leather 6"),
        (Hero(), "zorb 20% soak", "zorb 20%"),
        (Hero(), "flak vest 25%", "flak vest 25%"),
        (Hero(), "stats: credits 300", "credits x300"),
    ],
)
def test_what_is_stated_is_sure(blank, text, expected):
    assert written(edited(blank, text)) == expected


@pytest.mark.parametrize(
    ("blank", "text", "proposed"),
    [
        (Avatar(), "leather 4", "Armor: leather 4"),
        (Avatar(), "hide 30", "Ability: Hide 30"),
        (Avatar(), "gear: wolf hides 12", "Supply: wolf hides x12"),
        (Avatar(), "sword 45", "Ability: Sword 45"),
        (Avatar(), "35 Climbing", "Ability: Climbing 35"),
        (Avatar(), "helth 70", "Base Rating: Health 70"),
        (Avatar(), "Goblin: H 20", "Base Rating: Health 20, and a note"),
        (Avatar(), "Hit Points 45 (6d10+12)", "Base Rating: Health 45, and a note"),
        (Avatar(), "stealth 35.5", "Ability: Stealth 35"),
        (Avatar(), "Habitat: bogs", "Note"),
        *((Avatar(), text, "Note") for text in ["ignores armor 4", "immune to arrows", "Speed x3"]),
        *((Avatar(), text, "Note") for text in ["arrows +5", "health 20%", "notes: Shy\narmor 4"]),
        (Avatar(), "bag of gold", "Supply: bag of gold"),
        (Avatar(speed=9), "health 5, -armor", "Leave out"),
        (Hero(), "2k credits", "Supply: 2k credits"),
        (Hero(), "skills: Kevlar Vest 25%", "Soak: Kevlar Vest 25%"),
        (Avatar(), "rope", "Supply: rope"),
        (Avatar(), "worn: leather armor", "Supply: leather armor"),
        (Avatar(), "weapons: shield 2", "Armor: shield 2"),
        (Avatar(), "abilities: 12 arrows", "Supply: arrows x12"),
        (Avatar(), "healing potion 2d6", "Note"),
        (Avatar(), "Mk 2 rifle 3d4", "Weapon: Mk 2 rifle 3d4"),
        (Avatar(), "bow d6 (9 arrows)", "Weapon: bow d6 uses arrows, Supply: arrows x9"),
        (Avatar(abilities={"Fast Talk": 30}), "fast tlak 40", "Ability: Fast Talk 40"),
        (CASTER, "Fireball VII 3d20", "Power: Fireball Sorcery VII 3d20"),
        (Hero(), "gear: Battery 80%", "Note"),
        (Hero(), "Damage Bonus: 1d4", "Note"),
        (Hero(), "Zorb 55%, damage 1d6", "Weapon: Zorb d6 hit 55%"),
        (Avatar(), "Defense: hide 3. Morale 10.", "Note"),
        (Avatar(), "Attack: bite 1-8. Regenerates 1-4.", "Weapon: Regenerates 1-4"),
        (Avatar(), "H 9, long sword.", "Weapon: long sword d20"),
        (Avatar(), "claws (2) 1-8", "Weapon: claws 1-8, and a note"),
        (Avatar(), "weapons: mace, shield", "Supply: shield"),
        (Avatar(), "Special: Regenerates 1-4 Health per round", "Note"),
        (Hero(), "Shotgun 3d6 (2 shots)", "Weapon: Shotgun 3d6, and a note"),
        (Avatar(), "zorb d6 harm", "Weapon: zorb d6"),
        (Avatar(), "Sunlight does 2d6 damage", "Note"),
        (Avatar(), "weapons: zweihander", "Weapon: zweihander d20"),
        (Avatar(), "abilities: Weapns 55", "Ability: Weapons 55"),
        (Hero(), "Knife 1d4+db", "Weapon: Knife d4, and a note"),
        (Hero(), "armor 4", "Note"),
        (Hero(), "Vest 25", "Soak: Vest 25%"),
        (Hero(), "kevlar vest (armor 4)", "Note"),
        (Hero(), "grit 12", "Stat: Grit 12"),
        (Hero(), "stats: evad 20", "Stat: Evade 20%"),
    ],
)
def test_the_rest_is_proposed(blank, text, proposed):
    reading = read_lines(blank, split_into_lines(text))
    assert [choice_outcome(p.choice, p.entries, blank) for p in reading.proposals] == [proposed]
    assert reading.edit_if_settled() is None
    assert reading.edit_if_settled(reading.choices) == reading.proposed_edit


@pytest.mark.parametrize(("text", "kind"), [("zorb 3", Kind.ARMOR), ("zorb d6", Kind.WEAPON)])
def test_an_earlier_review_only_chooses_the_proposal_if_it_takes_the_value(text, kind):
    reading = read_lines(
        Avatar(), split_into_lines(text), Review(remembered_kinds={"zorb": Kind.ARMOR})
    )
    assert reading.choices == {text: kind}


def test_attacks_in_one_sentence_are_proposed_apart():
    reading = read_lines(Avatar(), split_into_lines("Attack: 2 claws 1-8 and bite 3-12."))
    assert [p.entries[0].name for p in reading.proposals] == ["claws", "bite"]


def test_accepting_another_choice_is_not_accepting_this_one():
    reading = read_lines(Avatar(), split_into_lines("leather 4"))
    assert reading.edit_if_settled({"leather 4": Kind.SUPPLY}) is None


@pytest.mark.parametrize("text", ["aep 10.5", "Habitat: bogs, Mend\nMend"])
def test_one_text_has_one_proposal(text):
    reading = read_lines(Avatar(), split_into_lines(text))
    assert {(p.text, p.choice) for p in reading.proposals} == set(reading.choices.items())


def test_titles_and_sentences_in_a_block():
    text = "Combat Notes\nIt hides in the reeds by day, and hunts by night\nstr 14"
    hero = edited(Hero(), text, reviewed=True)
    assert written(hero.but(notes="")) == "Strength 14"
    assert "It hides in the reeds by day, and hunts by night" in hero.notes.splitlines()


def test_scores_in_brackets_after_a_name():
    orc = edited(Avatar(), "Orc Chief (H 40, P 30, S 10)", reviewed=True)
    assert written(orc) == "Health 40, Precision 30, Speed 10, Orc Chief"


@pytest.mark.parametrize(
    "notes", ["| a | b |\n|---|---|\n| 1 | 2 |", "Foe (H 4, P 3, S 1)\narmor 4"]
)
def test_notes_are_kept_exactly(notes):
    assert edited(Avatar(), as_stat_block(Avatar(notes=notes))).notes == notes
