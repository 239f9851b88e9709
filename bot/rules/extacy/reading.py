"""What the entries of an Extacy stat block mean."""

from collections.abc import Iterable

from bot.rules.entries import gear_entry
from bot.rules.names import fold, titled
from bot.rules.refusal import Refusal, quote
from bot.rules.stat_block import Entry, Heading, Line, shape

STATS = ("Strength", "Dexterity", "Constitution")
ALIASES = {
    **{fold(name): name for name in (*STATS, "HP", "Hit", "Evade", "Soak")},
    **{fold(name)[:3]: name for name in STATS},
    "health": "HP",
    "hit points": "HP",
    "hit%": "Hit",
    "hit %": "Hit",
    "evade%": "Evade",
    "evade %": "Evade",
    "evasion": "Evade",
    "soak%": "Soak",
    "soak %": "Soak",
    "armor": "Soak",
    "armour": "Soak",
}


def understand(line: Line, on_sheet: Iterable[Entry]) -> Entry:
    if line.heading is Heading.POWERS:
        raise Refusal(f"Extacy has no Powers. Put {quote(line.text)} under `gear:` or `notes:`.")
    name, arms, number = shape(line.text)
    if (known := ALIASES.get(fold(name))) and (number or arms):
        return Entry(
            Heading.GEAR if known == "Soak" and number else Heading.RATINGS, known, number or arms
        )
    if arms or line.heading is Heading.GEAR:
        return gear_entry(name, arms or number, unmistakable=number.endswith("%"))
    if not number:
        raise Refusal(
            f"{quote(line.text)} needs a plain number or dice, as in `dex 15` or `Pistol 2d4`. "
            "Other things go under `gear:` or `notes:`."
        )
    if line.heading:
        return Entry(line.heading, titled(name), number)
    known_here = [
        e for e in on_sheet if fold(e.name) == fold(name) and e.heading is not Heading.NOTES
    ]
    if len(known_here) != 1:
        raise Refusal(
            f"{quote(line.text)} could be a stat, a skill or armor. "
            "Put it under a heading (`stats:`, `skills:` or `gear:`), or a column of that name."
        )
    return known_here[0]._replace(value=number)
