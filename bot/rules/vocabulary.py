"""Everyday words that hint at what an entry is. They give no numbers: the table does."""

import re
from collections.abc import Callable

from bot.rules.names import fold, plurals

CURRENCY_SIGNS = tuple("$£€¥")
COINS = "gp|sp|cp|pp|ep|gc|coins?|credits?|cr|dollars?|crowns?"
MEASURES = (
    "ft|feet|foot|in|inch|inches|yds?|yards?|m|meters?|metres?|cm|mm|km|miles?|lbs?|pounds?|oz|"
    "kg|g|l|ml|liters?|litres?|pints?|gallons?|gauge|cal|calib(?:er|re)|days?|weeks?|hours?"
)
_COINAGES = [
    (f"{metal[0]}p", metal, *(f"{metal} {word}" for word in ("piece", "pieces", "coin", "coins")))
    for metal in ("gold", "silver", "copper", "platinum")
] + [("cr", "credit", "credits", "creds"), ("$", "dollar", "dollars")]


def same_things(name: str) -> list[str]:
    """The folded names that it may be listed under, likeliest first: `gp` is gold."""
    names = list(plurals(name))
    return names + [other for coin in _COINAGES if names[0] in coin for other in coin]


def _having(words: str, end: str = r"\b") -> Callable[[str], bool]:
    pattern = re.compile(rf"\b(?:{words})(?:e?s)?{end}")
    return lambda name: bool(pattern.search(fold(name)))


sounds_like_armor = _having(
    r"\w*armou?r|(?:chain|plate|ring|scale)?mail|shield|buckler|helm|helmet|\w*plate|leather|"
    "hide|chain|scale|padded|padding|studded|splint|banded|cuirass|hauberk|gambeson|brigandine|"
    "jerkin|greave|bracer|gauntlet|boot|glove|coif|vest|jacket|coat|cloak|robe|suit|kevlar|"
    "pauldron|vambrace|lamellar|cuirbouilli|carapace|chitin|soak|protection|barding|force ?field"
)
is_called_armor = _having(r"\w*armou?r|(?:chain|plate|ring|scale)?mail|soak", "$")
is_meant_as_armor = _having(r"\w*armou?r|\w*mail|\w*plate|leather|shield|helm|helmet", "$")
is_shield_or_helm = _having("shield|helm|helmet", "$")
sounds_like_a_weapon = _having(
    r"\w*sword|\w*axe|\w*bow|mace|flail|club|dagger|knife|knives|spear|lance|pike|halberd|\w*staff|"
    r"\w*hammer|maul|whip|sling|javelin|rapier|scimitar|sab(?:re|er)|blade|pistol|rifle|\w*gun|"
    "blaster|laser|bite|claw|talon|fang|tusk|horn|gore|sting|tail|slam|fist|punch|kick|"
    "attack|harm|damage|dam|dmg|weapon"
)
is_natural_weapon = _having(
    "bite|claw|talon|fang|tusk|horn|sting|tail|slam|fist|punch|kick|tentacle|hoof|hooves|pincer|"
    "attack",
    "$",
)
sounds_healing = _having("potion|heal|healing|medkit|medpack|stim|stimpack|salve|elixir|bandage")
is_counted = _having(
    f"{COINS}|gold|silver|copper|platinum|money|cash|gem|piece|arrow|bolt|quarrel|dart|bullet|"
    "round|ammo|ammunition|clip|magazine|grenade|ration|torch|candle|potion|bandage|medkit|"
    "stimpack|flask|vial|scroll|spike|battery|batteries",
    "$",
)
is_bookkeeping = _having(
    "age|level|lvl|xp|exp|experience|cr|challenge(?: rating)?|hd|hit dice|ac|armou?r class|thac0|"
    "weight|height|size|move|movement|range|reach|page|source|id|index|number|no|count|qty|"
    "appearing|lair|morale|treasure|cost|price|value|year|type|total|init|initiative|bonus|save"
)
