"""Cards for `/odds` and `/chances`."""

from collections.abc import Sequence
from fractions import Fraction

from bot.cards.card import Card, File
from bot.cards.chart import chart
from bot.cards.checks import named, signed, switch_note
from bot.cards.figures import percent, two_places
from bot.cards.rolls import needs
from bot.cards.text import as_many_as_fit, lines, plain
from bot.rules.chances import Chances
from bot.rules.dice.odds import Odds
from bot.rules.outcomes import Modifier, Score
from bot.rules.refusal import shorten
from bot.rules.sheet import Words

_CHARTS = 3


def odds_card(all_odds: Sequence[Odds]) -> Card:
    charted = all_odds[:_CHARTS]
    told = "; ".join(f"{_name(o)}, from {_range(o)}, mean {two_places(o.mean)}" for o in charted)
    picture = File("odds.png", chart(charted), f"Bar chart of the chance of each total of {told}.")
    more = f"The chart shows the first {_CHARTS}." if len(all_odds) > _CHARTS else ""
    return Card("Odds", lines(as_many_as_fit(list(map(_figures, all_odds))), more), file=picture)


def _name(odds: Odds) -> str:
    return shorten(odds.throw.reading, 60)


def _range(odds: Odds) -> str:
    return f"{odds.totals.min_outcome()} to {odds.totals.max_outcome()}"


def _figures(odds: Odds) -> str:
    throw = odds.throw
    rows = [
        f"**{plain(_name(odds))}**" + f", each of {throw.repeats} rolls" * (throw.repeats > 1),
        f"Mean: **{two_places(odds.mean)}**",
        f"Range: {_range(odds)}",
    ]
    if throw.comparison:
        chance = odds.chance_of(throw.comparison)
        rows.append(f"Chance of {needs(throw.comparison)}: **{percent(chance)}**")
    if odds.tail_cut:
        rows.append("*Explosions have no top: the tail is cut where under 1 in a billion is left.*")
    return lines(*rows)


def check_chance_card(
    name: str, score: Score, modifier: Modifier, chance: Fraction, switches: Sequence[str]
) -> Card:
    text = lines(
        f"{named(score)} {signed(modifier)}".strip(),
        f"Success on a d{score.sides}: **{percent(chance)}**",
        *map(switch_note, switches),
    )
    return Card(f"{name}'s chances", text, private=True)


def attack_chances_card(
    title: str,
    heading: str,
    chances: Chances,
    words: Words,
    switches: Sequence[str],
    *,
    blind: bool,
) -> Card:
    """If `blind`, the target was left out, and the figures come from the attacker's sheet alone."""
    damage = f"Mean {words.damage.lower()} per attack"
    outcomes = {"Miss": chances.miss, "Evaded": chances.evaded, "Hit": chances.hit}
    naturals = {
        "critical": chances.critical,
        "fumble": chances.fumble,
        "self-hit": chances.self_hit,
    }
    text = lines(
        heading,
        *(f"{name}: **{percent(chance)}**" for name, chance in outcomes.items() if chance),
        "Among these: " + ", ".join(f"{name} {percent(p)}" for name, p in naturals.items() if p),
        f"{damage}: **{two_places(chances.mean_damage)}**",
        "" if chances.drop is None else f"Drops the target: **{percent(chances.drop)}**",
        "*From the attacker's sheet alone, before the target's defences.*" if blind else "",
        *map(switch_note, switches),
    )
    return Card(title, text, private=True)
