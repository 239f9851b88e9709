"""Generated dice notation and sheets."""

from hypothesis import strategies as st

from bot.rules.extacy.hero import Hero
from bot.rules.lejendary.avatar import Avatar
from bot.rules.lejendary.powers import POWER_ABILITIES, PSYCHOGENICS, Power
from bot.rules.sheets.entries import Gear
from bot.rules.sheets.pool import Pool


def expressions(terms, most=4):
    def combined(inner):
        return st.one_of(
            st.builds("{}{}{}".format, inner, st.sampled_from(["+", " - ", "*", "+-"]), inner),
            st.builds("({})/{}".format, inner, st.sampled_from([2, 3, -2])),
        )

    return st.recursive(terms, combined, max_leaves=most)


def dice_terms(counts, sides, modifiers):
    return st.builds("{}d{}{}".format, counts, sides, st.sampled_from(modifiers))


def _names(*names):
    return st.sampled_from(names)


scores = st.integers(0, 150)
damage = _names("d20", "4-20", "3d4", "2d6+3", "d8+d6-1", "2-8+1", "d20+2d6", "3")
pools = st.integers(1, 200).flatmap(
    lambda top: st.builds(Pool, current=st.integers(-20, top), maximum=st.just(top))
)
notes = st.one_of(
    st.text("ab1 ,;:\n\"'*-é#", max_size=30).map(str.strip),
    _names("Owes money.\ngear: none, really", '"Quoted"', "tall; skills: lying", "notes: twice"),
)
_gear_names = _names(
    *("sword", "Gauss Rifle", "AK-47", "Drà's bow", "Longsword +1", "rope 50 ft", "9mm"),
    *("armor", "hp", "2 handed sword", "44 Magnum", "Mk 2, rusty", 'the "Nail"', "notes", "gp"),
)
_skills = st.dictionaries(
    _names("Stealth", "Fast Talk", "Écriture", "Race Lore", "Sorcery"), scores
)


def _gear(*kinds):
    items = st.one_of(*(st.builds(Gear, **{"name": _gear_names} | kind) for kind in kinds))
    return st.lists(items, unique_by=lambda item: item.key, max_size=4).map(tuple)


_powers = st.builds(
    Power,
    name=_names("Mend", "Fire Lance", "Sorcery Ward", "Vision II", "Order Beast"),
    ability=st.sampled_from(POWER_ABILITIES),
    grade=st.integers(1, 10),
    dice=st.none() | damage,
    erased=st.booleans(),
).filter(lambda power: not (power.erased and power.ability == PSYCHOGENICS))

avatars = st.builds(
    Avatar,
    health=pools,
    precision=scores,
    speed=st.integers(4, 40).map(lambda halves: halves / 2),
    intellect=st.none() | scores,
    aeps_spent=st.integers(0, 8),
    details=st.fixed_dictionaries(
        {}, optional={"Order": _names("Soldier", "Mage of 7 Towers"), "Rank": _names("9", "11th")}
    ).map(lambda details: dict(sorted(details.items()))),
    abilities=_skills,
    gear=_gear(
        {"quantity": st.none() | scores},
        {"dice": damage, "armor": st.none() | scores, "quantity": st.none() | scores},
        {"name": _names("Armor", "Old shield", "Dragonskin"), "armor": st.integers(0, 20)},
    ),
    powers=st.lists(_powers, unique_by=lambda power: power.name, max_size=5).map(tuple),
    tablets=st.none() | st.integers(0, 3),
    notes=notes,
)
heroes = st.builds(
    Hero,
    health=st.none() | pools,
    hit_percent=st.none() | scores,
    evade_percent=st.none() | scores,
    stats=st.dictionaries(_names("Strength", "Dexterity", "Constitution", "Wits"), scores),
    skills=_skills,
    gear=_gear({}, {"dice": damage, "hit": st.none() | scores}, {"armor": st.integers(0, 100)}),
    notes=notes,
)
sheets = avatars | heroes
