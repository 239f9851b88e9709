"""Charts, drawn with large type on a dark background so that they suit either theme."""

import io
from collections.abc import Sequence
from fractions import Fraction
from math import ceil
from typing import TYPE_CHECKING, NamedTuple

from PIL import Image, ImageDraw, ImageFont

from bot.cards.figures import percent
from bot.cards.rolls import needs
from bot.rules.dice.notation import Label, written
from bot.rules.text.wording import shorten

if TYPE_CHECKING:  # a forecast has no need of icepool
    from bot.rules.dice.odds import Odds

_WIDTH, _HEIGHT = 800, 480
_LEFT, _RIGHT, _TOP, _BOTTOM = 130, 770, 120, 410
_MOST_BARS = 100
_GROUND, _INK, _RULE = "#1e2130", "#f2f3f5", "#4a4f66"
_BAR, _BAND, _SUCCESS, _FAILURE = "#8ea1ff", "#39416b", "#57d98a", "#6d7390"


class Bar(NamedTuple):
    lowest: int
    chance: Fraction
    success: Fraction  # the part of `chance` that meets the comparison


def bars_of(odds: "Odds") -> tuple[list[Bar], int]:
    """Returns the bars and how many totals each covers. Tails too flat to see are left off."""
    totals, comparison = odds.totals, odds.spec.comparison
    too_rare_to_see = max(totals.quantities()) // 500  # a 500th of the tallest bar
    shown = [total for total, weight in totals.items() if weight > too_rare_to_see]
    low, high = shown[0], shown[-1]
    if not odds.tail_cut and totals.max_outcome() - totals.min_outcome() < _MOST_BARS:
        low, high = totals.min_outcome(), totals.max_outcome()

    step = (high - low) // _MOST_BARS + 1
    bar_count = (high - low) // step + 1
    failing, succeeding = [0] * bar_count, [0] * bar_count
    for total, weight in totals.items():
        if low <= total <= high:
            tally = succeeding if comparison and comparison.holds(total) else failing
            tally[(total - low) // step] += weight

    whole = totals.denominator()
    bars = [
        Bar(low + index * step, Fraction(failed + succeeded, whole), Fraction(succeeded, whole))
        for index, (failed, succeeded) in enumerate(zip(failing, succeeding, strict=True))
    ]
    return bars, step


def chart(panels: Sequence["Odds"]) -> bytes:
    image = Image.new("RGB", (_WIDTH, _HEIGHT * len(panels)))
    for index, odds in enumerate(panels):
        image.paste(_panel(odds), (0, index * _HEIGHT))
    return _as_png(image)


def _as_png(image: Image.Image) -> bytes:
    file = io.BytesIO()
    image.save(file, "PNG")
    return file.getvalue()


def _panel(odds: "Odds") -> Image.Image:
    """Draws a bar chart of the chance of each total of one roll."""
    image = Image.new("RGB", (_WIDTH, _HEIGHT), _GROUND)
    draw = ImageDraw.Draw(image)
    large, small = ImageFont.load_default(40), ImageFont.load_default(28)
    bars, step = bars_of(odds)
    comparison = odds.spec.comparison

    # Labels are left out, since the built-in font has few letters.
    title = written(part for part in odds.spec.parts if not isinstance(part, Label))
    draw.text((30, 20), shorten(title, 34).replace("…", "..."), _INK, large)
    caption = "Chance of each total" if step == 1 else f"Chance of each {step:,} totals"
    if comparison:
        caption += f"; green is {needs(comparison)}"
    draw.text((30, 68), caption, _INK, small)

    # The scale: lines at none, half and all of the tallest bar.
    tallest = max(bar.chance for bar in bars)
    for share in (Fraction(0), Fraction(1, 2), Fraction(1)):
        y = _BOTTOM - float(share) * (_BOTTOM - _TOP)
        draw.line([(_LEFT, y), (_RIGHT, y)], _RULE, 2)
        draw.text((_LEFT - 12, y), percent(tallest * share), _INK, small, anchor="rm")

    # The bars, centred, with as many labels below them as fit. Sizes are in pixels.
    bar_width = min((_RIGHT - _LEFT) / len(bars), 120)
    left = (_LEFT + _RIGHT - bar_width * len(bars)) / 2
    label_width = max(draw.textlength(str(bar.lowest), small) for bar in bars) + 18
    round_numbers = (1, 2, 5, 10, 20, 50, 100, 200, 500)
    label_every = next(n for n in round_numbers if n >= ceil(label_width / bar_width))
    gap = bar_width * 0.1 if bar_width > 12 else 0
    for index, bar in enumerate(bars):
        x = left + index * bar_width
        # The whole bar is drawn first, and then the share that succeeds over its foot.
        for chance, colour in [
            (bar.chance, _FAILURE if comparison else _BAR),
            (bar.success, _SUCCESS),
        ]:
            if chance:
                top = _BOTTOM - max(float(chance / tallest) * (_BOTTOM - _TOP), 2)
                draw.rectangle([(x + gap, top), (x + bar_width - gap, _BOTTOM)], colour)
        position = bar.lowest if step == 1 else index
        if position % label_every == 0:
            centre = min(x + bar_width / 2, _WIDTH - label_width / 2)
            draw.text((centre, _BOTTOM + 14), str(bar.lowest), _INK, small, anchor="mt")
    return image


def health_chart(health: Sequence[tuple[int, int, int]], name: str, tick: str) -> bytes:
    """Returns a PNG of the party's median health as a line, in a band from bad to good.

    `health` has the party's total at each tick in a (bad, usual, good) fight. `name` and `tick` are
    the game's words for health and for a tick.
    """
    image = Image.new("RGB", (_WIDTH, _HEIGHT), _GROUND)
    draw = ImageDraw.Draw(image)
    large, small = ImageFont.load_default(40), ImageFont.load_default(28)
    draw.text((30, 20), f"The party's {name}, {tick} by {tick}", _INK, large)
    draw.text((30, 68), "The line is the usual fight; 8 in 10 stay in the band", _INK, small)
    top = max(good for _, _, good in health)
    last = max(len(health) - 1, 1)

    def point(number: int, value: float) -> tuple[float, float]:
        x = _LEFT + number / last * (_RIGHT - _LEFT)
        y = _BOTTOM - value / top * (_BOTTOM - _TOP - 10)
        return x, y

    bad = [point(number, value) for number, (value, _, _) in enumerate(health)]
    usual = [point(number, value) for number, (_, value, _) in enumerate(health)]
    good = [point(number, value) for number, (_, _, value) in enumerate(health)]
    draw.polygon([*good, *reversed(bad)], _BAND)
    for value in {0, top // 2, top}:
        draw.line([point(0, value), point(last, value)], _RULE, 2)
        draw.text((_LEFT - 12, point(0, value)[1]), f"{value:,}", _INK, small, anchor="rm")
    draw.line(usual, _BAR, 7, "curve")
    label_every = next(step for step in (1, 2, 5, 10, 20, 50) if last / step <= 10)
    for number in range(0, last + 1, label_every):
        draw.text((point(number, 0)[0], _BOTTOM + 14), str(number), _INK, small, anchor="mt")
    return _as_png(image)
