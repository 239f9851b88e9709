"""Extacy's chart of situation modifiers, which its way of writing a check can name."""

import re

ACTION_DIE = 25
SKILL_DIE = 100

DIFFICULTIES = {
    "Average": {SKILL_DIE: 0, ACTION_DIE: 0},
    "Challenging": {SKILL_DIE: -5, ACTION_DIE: -3},
    "Hard": {SKILL_DIE: -10, ACTION_DIE: -5},
    "Moderately Hard": {SKILL_DIE: -10, ACTION_DIE: -5},
    "Very Hard": {SKILL_DIE: -15, ACTION_DIE: -10},
    "Near Impossible": {SKILL_DIE: -25, ACTION_DIE: -15},
}

DIFFICULTY = (
    r"\b(?:average|challenging|(?:(?:moderate?ly|very)[-_\s]*)?hard"
    r"|(?:near(?:ly)?[-_\s]*)?impossible)\b"
)


def difficulty_named(typed: str) -> str:
    """The chart's name for text that matches `DIFFICULTY`."""
    start = re.sub("^imp", "nea", typed[:3].lower())
    return next(name for name in DIFFICULTIES if name.lower().startswith(start))


def steps_of(name: str) -> str:
    chart = DIFFICULTIES[name]
    return f"{chart[ACTION_DIE]} on d{ACTION_DIE}, {chart[SKILL_DIE]}% on d{SKILL_DIE}"
