"""Word lists for telling an entry's kind. A few make it sure; the rest only choose a proposal."""

import re
from collections.abc import Callable
from functools import lru_cache

from bot.rules.text.names import fold, singular_and_plural

CURRENCY_SIGNS = tuple("$£€¥")
COINS = "gp|sp|cp|pp|ep|gc|coins?|credits?|cr|dollars?|crowns?"
AMMUNITION = "arrows|bolts|quarrels|bullets|rounds|shells|darts|stones"
MEASURES = (
    "ft|feet|foot|in|inch|inches|yds?|yards?|m|meters?|metres?|cm|mm|km|miles?|lbs?|pounds?|oz|"
    "kg|g|l|ml|liters?|litres?|pints?|gallons?|gauge|cal|calib(?:er|re)|days?|weeks?|hours?"
)
_COINAGES = [
    (f"{metal[0]}p", metal, *(f"{metal} {word}" for word in ("piece", "pieces", "coin", "coins")))
    for metal in ("gold", "silver", "copper", "platinum")
] + [("cr", "credit", "credits", "creds"), ("$", "dollar", "dollars")]
_MONEY = rf"{COINS}|gold|silver|copper|platinum|money|cash"


@lru_cache(maxsize=2048)
def name_variants(name: str) -> tuple[str, ...]:
    """Returns the folded names that an item may be listed under, likeliest first."""
    names = singular_and_plural(name)
    for names_of_one_coin in _COINAGES:
        if fold(name) in names_of_one_coin:
            names += names_of_one_coin
    return tuple(names)


def _test_for_last_word(words_with_bars: str) -> Callable[[str], bool]:
    """Returns a test of whether a name ends in one of the words, or its plural.

    The test for `axe|bow` passes `long bow`, `axes` and `axe (magic)`, but not `bow string`.
    """
    pattern = re.compile(rf"\b(?:{words_with_bars})(?:e?s)?(?: \(.*\))?$")
    return lambda name: bool(pattern.search(fold(name)))


def _test_for_any_word(words_with_bars: str) -> Callable[[str], bool]:
    """Returns a test of whether a name has one of the words, such as `axe|bow`, or its plural."""
    pattern = re.compile(rf"\b(?:{words_with_bars})(?:e?s)?\b")
    return lambda name: bool(pattern.search(fold(name)))


# Only these three lists can make an entry sure. As a last word, each has only one meaning.
_BODY_PARTS = "bite|claw|talon|fang|tusk|sting|fist|tentacle|pincer"
is_a_weapon = _test_for_last_word(
    rf"{_BODY_PARTS}|\w*sword|(?:battle|hand|pick)?axe|(?:long|short|cross)?bow|mace|flail|club|"
    "dagger|knife|knives|spear|pike|halberd|glaive|(?:quarter)?staff|(?:war)?hammer|maul|sling|"
    "javelin|rapier|scimitar|pistol|revolver|rifle|(?:shot)?gun|grenade"
)
is_armor = _test_for_last_word(
    "armou?r|(?:chain|plate|ring|scale)?mail|helmet|vest|breastplate|studded leather"
)
is_a_supply = _test_for_last_word(
    "arrows|bullets|ammo|gold|gp|coins|credits|rations|torches|potion"
)


def is_plural(name: str) -> bool:
    return name.lower().endswith("s")


def is_a_coin(name: str) -> bool:
    """Returns whether the whole name is that of a coin, such as `gp` or `gold pieces`."""
    # `cr` is short for credits, but in a stat block it may be a monster's Challenge Rating.
    return any(fold(name) in spellings for spellings in _COINAGES) and fold(name) != "cr"


def is_a_phrase(name: str) -> bool:
    """Returns whether the name is a phrase, such as `immune to arrows`, and not a thing."""
    has_a_little_word = r"\b(?:to|of|no|not|my|by|from|with|against|vs|in|or|and) "
    starts_with_a_verb = r"^\w+[^s']s "  # as in `fears cats`
    return bool(re.search(f"{has_a_little_word}|{starts_with_a_verb}", fold(name)))


# These only choose a proposal.
is_ammunition = _test_for_last_word(f"{AMMUNITION}|arrow|bolt|dart")
is_a_body_part = _test_for_last_word(f"{_BODY_PARTS}|horn|tail|slam|punch|kick|hoof|hooves|attack")
sounds_like_a_weapon = _test_for_any_word(
    rf"{_BODY_PARTS}|\w*sword|\w*axe|\w*bow|mace|flail|club|dagger|knife|spear|lance|pike|\w*staff|"
    r"\w*hammer|whip|blade|baton|pistol|rifle|carbine|magnum|\w*gun|blaster|laser|horn|gore|tail|"
    "slam|punch|kick|brawl|fighting|unarmed|attack|harm|damage|dmg|weapon"
)
sounds_like_armor = _test_for_any_word(
    r"\w*armou?r|(?:chain|plate|ring|scale)?mail|shield|buckler|helm|helmet|\w*plate|leather|hide|"
    "chain|scale|padded|studded|cuirass|hauberk|gambeson|jerkin|greave|bracer|gauntlet|vest|"
    "jacket|coat|robe|suit|kevlar|carapace|soak|protection|force ?field|defen[cs]e"
)
sounds_counted = _test_for_last_word(
    f"{_MONEY}|{AMMUNITION}|gem|piece|arrow|ammo|clip|ration|"
    "torch|candle|potion|bandage|medkit|flask|vial|scroll|battery|batteries|rope|oil|lantern"
)
_sounds_like_money = _test_for_last_word(rf"(?:{_MONEY})(?: piece)?")
sounds_like_a_remedy = _test_for_any_word(
    "potion|elixir|salve|balm|bandage|heal|healing|medkit|stim|stimpack"
)
sounds_like_a_remark = _test_for_any_word(
    "age|level|lvl|xp|exp|experience|cr|challenge|hd|dice|ac|class|thac0|weight|height|size|build|"
    "move|movement|range|reach|page|source|id|index|number|no|count|qty|appearing|lair|morale|per|"
    "treasure|cost|price|value|year|type|total|init|initiative|bonus|db|modifier|extra|save|"
    "loss|point|heal|healing|potion|does|deal|take|cause|inflict|ignore|suffer"
)


def is_money(name: str) -> bool:
    """Guesses whether a supply is money, only to choose a proposal or what a summary shows."""
    return name in CURRENCY_SIGNS or _sounds_like_money(name)
