"""The card for `/luck`."""

from bot.cards.card import Card
from bot.cards.text import lines
from bot.rules.analysis.luck import ENOUGH_ROLLS, UNUSUAL, Luck
from bot.rules.text.wording import counted


def luck_card(title: str, luck: Luck | None) -> Card:
    if luck is None:
        return Card(title, "No checks or attacks have been rolled here yet.")
    rows = [
        lines(
            f"**d{die.sides}**, {counted(die.rolls, 'roll')}",
            f"Average {die.mean:.1f} (fair: {die.fair_mean:g})",
            f"Natural 1s: {die.ones}, {die.sides}s: {die.tops} "
            f"(fair: {die.rolls / die.sides:.1f} each)",
        )
        for die in luck.dice
    ]
    return Card(title, lines(*rows, f"\n{_verdict(luck)}"))


def _verdict(luck: Luck) -> str:
    if luck.rolls < ENOUGH_ROLLS:
        return f"Too few rolls to tell luck from chance. Ask again after {ENOUGH_ROLLS}."
    chance_with_fair_dice = luck.as_extreme
    if chance_with_fair_dice >= UNUSUAL:
        return "Nothing unusual: fair dice often run like this."
    if chance_with_fair_dice > 1 / 10_000:
        often = f"about 1 time in {round(1 / chance_with_fair_dice):,}"
    else:
        often = "less than 1 time in 10,000"
    if luck.lucky:
        run = "Lucky: low rolls are good, and these ran low."
    else:
        run = "Unlucky: these ran high."
    return f"{run} Fair dice stray this far {often}, and it says nothing of the next roll."
