"""The card for `/forecast`."""

from collections.abc import Iterable, Iterator, Mapping
from math import ceil

from bot.cards.card import Card, File
from bot.cards.text import INDENT, as_many_as_fit, escaped, italic_note, lines
from bot.rules.analysis.forecast import Forecast
from bot.rules.analysis.tactics import MAX_TICKS, ways_to_attack
from bot.rules.battle.battle import Battle
from bot.rules.games import GAMES
from bot.rules.lejendary.avatar import Avatar
from bot.rules.sheets.sheet import Sheet
from bot.rules.text.wording import counted, listed


def _percent(part: int, whole: int) -> str:
    """Formats a whole percentage, never rounding it to 0% or 100%."""
    rounded = round(100 * part / whole)
    if rounded in (0, 100) and 0 < part < whole:
        return "under 1%" if rounded == 0 else "over 99%"
    return f"{rounded}%"


def forecast_card(
    title: str, forecast: Forecast, battle: Battle, names: Mapping[str, str], *, first_look: bool
) -> Card:
    """Returns the card for the results of playing `battle` out many times.

    `names` gives names by character id. A `first_look` is an early result from a few fights, and
    has no chart.
    """
    assert battle.fight
    fights = forecast.fights
    game = GAMES[battle.fight.game]
    notes = as_many_as_fit(list(map(italic_note, _left_out(battle, names))), 900)
    if forecast.undecided == fights:
        stuck = (
            f"In each of {counted(fights, 'fight')}, both sides were still standing after "
            f"{counted(MAX_TICKS, game.tick)}."
        )
        return Card(title, lines("**Neither side can win.**", stuck, notes), private=True)

    source = "A first look, while I play on, from" if first_look else "From"
    party = {who: names[who] for who in battle.standing(foes=False) if battle.sheets[who].health}
    text = lines(
        _results(forecast, party, game.tick),
        notes,
        italic_note(f"{source} {counted(fights, 'fight')}, each side striking at random."),
    )
    picture = None if first_look else _picture(forecast, game.blank.words.health, game.tick)
    return Card(title, text, private=True, file=picture)


def _results(forecast: Forecast, party: Mapping[str, str], tick: str) -> str:
    """Says who wins, who goes down and how long it takes. `party` has names by character id."""
    fights = forecast.fights
    downs = [
        f"{INDENT}{escaped(name)}: {_percent(forecast.down[who], fights)}"
        for who, name in party.items()
    ]
    # The lengths are sorted, so these are the 10th, 50th and 90th percentiles.
    short, usual, long = (forecast.lengths[fights * tenth // 10] for tenth in (1, 5, 9))
    return lines(
        f"**The party wins {_percent(forecast.won, fights)} (±{ceil(100 * forecast.margin)})**",
        f"Neither side wins: {_percent(forecast.undecided, fights)}" if forecast.undecided else "",
        f"Someone goes down: **{_percent(forecast.anyone_down, fights)}**",
        as_many_as_fit(downs, 2_000),
        f"It usually takes **{counted(usual, tick)}** ({short} to {long}).",
    )


def _picture(forecast: Forecast, health: str, tick: str) -> File | None:
    """Charts the party's health, if it has any. `health` and `tick` are the game's words."""
    usual_health = [median for _, median, _ in forecast.health]
    if not usual_health[0]:
        return None
    from bot.cards.chart import health_chart  # late, as Pillow is slow to load and seldom needed

    ends = f"from {usual_health[0]} to usually {usual_health[-1]}"
    length = counted(len(forecast.health) - 1, tick)
    alt_text = f"Line chart of the party's {health} over {length}, {ends}."
    return File("forecast.png", health_chart(forecast.health, health, tick), alt_text)


def _left_out(battle: Battle, names: Mapping[str, str]) -> Iterator[str]:
    """Yields notes on what a forecast could not count. `names` is keyed by character id."""

    def names_of(ids: list[str]) -> str:
        return listed([names[who] for who in ids], most=4)

    sheets = {who: sheet for who, sheet in battle.sheets.items() if who not in battle.away}
    unused = _unusable_powers(sheets.values())
    if unused:
        yield (
            f"Left out: {listed(unused)}. To count a Power, add harms or heals after its "
            "dice with /character edit. Its caster also needs its Ability."
        )
    unarmed = [who for who, sheet in sheets.items() if not ways_to_attack(sheet)]
    if unarmed:
        yield f"No attack on the sheet: {names_of(unarmed)}."
    deathless = [who for who, sheet in sheets.items() if not sheet.health]
    if deathless:
        yield f"No health on the sheet, so never down: {names_of(deathless)}."
    if battle.away:
        yield f"Away: {names_of(sorted(battle.away))}."


def _unusable_powers(sheets: Iterable[Sheet]) -> list[str]:
    """Names each Power that a forecast cannot cast, once."""
    avatars = [sheet for sheet in sheets if isinstance(sheet, Avatar)]
    names = []
    for avatar in avatars:
        for power in avatar.powers:
            usable = power.does and power.dice and power.ability in avatar.abilities
            if not usable and power.name not in names:
                names.append(power.name)
    return names
