"""Formatting exact fractions as decimals and percentages."""

from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction


def two_places(number: Fraction) -> str:
    exact = Decimal(number.numerator) / Decimal(number.denominator)
    return str(exact.quantize(Decimal("0.01"), ROUND_HALF_UP) + 0)  # adding 0 turns -0.00 into 0.00


def percent(chance: Fraction) -> str:
    """Formats a chance as a percentage, never rounding it to 0% or 100%."""
    text = two_places(chance * 100).rstrip("0").rstrip(".")
    if text in ("0", "100") and 0 < chance < 1:
        return "under 0.01%" if text == "0" else "over 99.99%"
    return f"{text}%"
