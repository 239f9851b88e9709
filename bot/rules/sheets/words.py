"""Each game's own words."""

from bot.rules.sheets.entries import Heading
from bot.rules.value import Value


class Words(Value):
    """A game's own words for the things that both games have."""

    game: str
    health: str
    damage: str
    armor: str
    attack: str  # the score that attacks usually go by
    rating: str
    ability: str
    unit: str  # written after armor and percentile scores
    merits: bool
    headings: dict[Heading, str]
    examples: dict[Heading, str]
