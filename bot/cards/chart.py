"""Charts, drawn with large type on a dark background so that they suit either theme."""

import io
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, NamedTuple

from PIL import Image, ImageDraw, ImageFont

from bot.cards.figures import percent
from bot.cards.rolls import needs
from bot.rules.dice.notation import Label, as_notation
from bot.rules.text.wording import shorten

if TYPE_CHECKING:  # a forecast has no need of icepool
    from bot.rules.dice.odds import Odds

_WIDTH, _HEIGHT = 800, 480
_LEFT, _RIGHT, _TOP, _BOTTOM = 130, 770, 120, 410
_MOST_BARS = 100
_BACKGROUND, _INK, _GRIDLINE = "#1e2130", "#f2f3f5", "#4a4f66"
_BAR, _BAND, _SUCCESS, _FAILURE = "#8ea1ff", "#39416b", "#57d98a", "#6d7390"


class Bar(NamedTuple):
    lowest: int
    chance: Fraction
    success: Fraction  # the part of `chance` that meets the comparison


def bars_of(odds: "Odds") -> tuple[list[Bar], int]:
    """Returns the bars and how many totals each covers. Tails too flat to see are left off."""
    comparison = odds.spec.comparison
    low, high = _range_shown(odds)
    totals_per_bar = (high - low) // _MOST_BARS + 1
    # A total's weight is how many ways there are to roll it. These are keyed by a bar's index.
    weights, successes = Counter[int](), Counter[int]()
    for total, weight in odds.totals.items():
        if low <= total <= high:
            index = (total - low) // totals_per_bar
            weights[index] += weight
            if comparison and comparison.holds(total):
                successes[index] += weight

    all_ways = odds.totals.denominator()
    bars = [
        Bar(lowest, Fraction(weights[index], all_ways), Fraction(successes[index], all_ways))
        for index, lowest in enumerate(range(low, high + 1, totals_per_bar))
    ]
    return bars, totals_per_bar


def _range_shown(odds: "Odds") -> tuple[int, int]:
    """Returns the lowest and highest total to draw.

    If the dice explode or the range is too wide, the rarest totals at each end are left off.
    """
    totals = odds.totals
    if not odds.is_truncated and totals.max_outcome() - totals.min_outcome() < _MOST_BARS:
        return totals.min_outcome(), totals.max_outcome()
    too_rare_to_see = max(totals.quantities()) // 500  # a 500th of the tallest bar
    shown = [total for total, weight in totals.items() if weight > too_rare_to_see]
    return shown[0], shown[-1]


def chart(all_odds: Sequence["Odds"]) -> bytes:
    """Returns a PNG with a bar chart for each roll, one below another."""
    image = Image.new("RGB", (_WIDTH, _HEIGHT * len(all_odds)))
    for index, odds in enumerate(all_odds):
        image.paste(_bar_chart(odds), (0, index * _HEIGHT))
    return _as_png(image)


def _as_png(image: Image.Image) -> bytes:
    file = io.BytesIO()
    image.save(file, "PNG")
    return file.getvalue()


def _canvas(title: str, caption: str) -> tuple[Image.Image, ImageDraw.ImageDraw]:
    """Returns an empty chart under its title and caption, and the means to draw on it."""
    image = Image.new("RGB", (_WIDTH, _HEIGHT), _BACKGROUND)
    draw = ImageDraw.Draw(image)
    draw.font = ImageFont.load_default(28)
    draw.text((30, 20), title, _INK, ImageFont.load_default(40))
    draw.text((30, 68), caption, _INK)
    return image, draw


def _draw_gridline(draw: ImageDraw.ImageDraw, y: float, label: str) -> None:
    """Draws a line across the chart at height `y`, with `label` to its left."""
    draw.line([(_LEFT, y), (_RIGHT, y)], _GRIDLINE, 2)
    draw.text((_LEFT - 12, y), label, _INK, anchor="rm")  # by its right middle


def _bar_chart(odds: "Odds") -> Image.Image:
    """Draws a bar chart of the chance of each total of one roll."""
    bars, totals_per_bar = bars_of(odds)
    comparison = odds.spec.comparison
    # The title omits labels, as in `d6[fire]`: a label may use letters that the font lacks.
    title = as_notation(part for part in odds.spec.parts if not isinstance(part, Label))
    caption = (
        "Chance of each total"
        if totals_per_bar == 1
        else f"Chance of each {totals_per_bar:,} totals"
    )
    if comparison:
        caption += f"; green is {needs(comparison)}"
    image, draw = _canvas(shorten(title, 34).replace("…", "..."), caption)

    tallest = max(bar.chance for bar in bars)
    for share in (Fraction(0), Fraction(1, 2), Fraction(1)):
        _draw_gridline(draw, _BOTTOM - float(share) * (_BOTTOM - _TOP), percent(tallest * share))
    _draw_bars(draw, bars, tallest, _FAILURE if comparison else _BAR)
    _label_bars(draw, bars, totals_per_bar)
    return image


def _bar_layout(count: int) -> tuple[float, float]:
    """Returns where the first of `count` centred bars begins, and each one's width, in pixels."""
    width = min((_RIGHT - _LEFT) / count, 120)
    return (_LEFT + _RIGHT - width * count) / 2, width


def _draw_bars(
    draw: ImageDraw.ImageDraw, bars: Sequence[Bar], tallest: Fraction, colour: str
) -> None:
    """Draws each bar in `colour`, then repaints its lower part to show the chance of success.

    `tallest` is the chance that fills the chart's height. Any chance above 0 gets 2 pixels or more.
    """
    left, width = _bar_layout(len(bars))
    gap = width * 0.1 if width > 12 else 0
    for index, bar in enumerate(bars):
        x = left + index * width
        for chance, fill in [(bar.chance, colour), (bar.success, _SUCCESS)]:
            if chance:
                top = _BOTTOM - max(float(chance / tallest) * (_BOTTOM - _TOP), 2)
                draw.rectangle([(x + gap, top), (x + width - gap, _BOTTOM)], fill)


def _label_bars(draw: ImageDraw.ImageDraw, bars: Sequence[Bar], totals_per_bar: int) -> None:
    """Writes totals below the bars, skipping enough of them that the labels do not overlap."""
    left, bar_width = _bar_layout(len(bars))
    label_width = max(draw.textlength(str(bar.lowest)) for bar in bars) + 18
    round_numbers = (1, 2, 5, 10, 20, 50, 100, 200, 500)
    label_every = next(n for n in round_numbers if n >= label_width / bar_width)
    for index, bar in enumerate(bars):
        # With one total to a bar, label round totals such as 5, 10, 15. Otherwise count the bars.
        position = bar.lowest if totals_per_bar == 1 else index
        if position % label_every == 0:
            centre = min(left + index * bar_width + bar_width / 2, _WIDTH - label_width / 2)
            draw.text((centre, _BOTTOM + 14), str(bar.lowest), _INK, anchor="mt")


def health_chart(health: Sequence[tuple[int, int, int]], name: str, tick: str) -> bytes:
    """Returns a PNG of the party's median health as a line, in a band from bad to good.

    `health` has the party's total at each tick in a (bad, usual, good) fight. `name` and `tick` are
    the game's words for health and for a tick.
    """
    caption = "The line is the usual fight; 8 in 10 stay in the band"
    image, draw = _canvas(f"The party's {name}, {tick} by {tick}", caption)
    most_health = max(good for _, _, good in health)
    last_tick = max(len(health) - 1, 1)

    def point(tick_number: int, amount: float) -> tuple[float, float]:
        """Returns the pixel at which to plot that much health at that tick."""
        x = _LEFT + tick_number / last_tick * (_RIGHT - _LEFT)
        y = _BOTTOM - amount / most_health * (_BOTTOM - _TOP - 10)
        return x, y

    lower_edge, usual_line, upper_edge = [], [], []
    for tick_number, (bad, usual, good) in enumerate(health):
        lower_edge.append(point(tick_number, bad))
        usual_line.append(point(tick_number, usual))
        upper_edge.append(point(tick_number, good))
    draw.polygon([*upper_edge, *reversed(lower_edge)], _BAND)
    for value in {0, most_health // 2, most_health}:
        _draw_gridline(draw, point(0, value)[1], f"{value:,}")
    draw.line(usual_line, _BAR, 7, "curve")
    label_every = next(step for step in (1, 2, 5, 10, 20, 50) if last_tick / step <= 10)
    for tick_number in range(0, last_tick + 1, label_every):
        draw.text((point(tick_number, 0)[0], _BOTTOM + 14), str(tick_number), _INK, anchor="mt")
    return _as_png(image)
