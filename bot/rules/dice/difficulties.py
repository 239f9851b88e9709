"""Extacy's chart of difficulties, which a check can name as its modifier."""

from bot.rules.text.names import fold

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
    """Returns the chart's name for text that matches `DIFFICULTY`."""
    start = fold(typed)[:3]
    if start == "imp":  # `impossible` is short for Near Impossible
        start = "nea"
    return next(name for name in DIFFICULTIES if name.lower().startswith(start))


def on_the_action_die(percent: int) -> dict[str, int]:
    """Returns each d25 modifier that this percentage could mean, keyed by a button's label.

    -15% gives -10 (the chart's Very Hard), -4 (15% of 25) and -15 (the number as typed).
    """
    modifiers: dict[str, int] = {}
    charted = [name for name, steps in DIFFICULTIES.items() if steps[SKILL_DIE] == percent]
    if charted:
        name = charted[-1]  # Hard and Moderately Hard have the same steps, so either will do
        step = DIFFICULTIES[name][ACTION_DIE]
        modifiers[f"{step:+} ({name})"] = step
    scaled = round(percent * ACTION_DIE / SKILL_DIE)
    modifiers[f"{scaled:+} ({percent:+}% of the die)"] = scaled
    modifiers[f"{percent:+}"] = percent
    return modifiers


def modifiers_text(name: str) -> str:
    """Returns what the difficulty adds to a score, as in `-5 on d25, -10% on d100`."""
    chart = DIFFICULTIES[name]
    return f"{chart[ACTION_DIE]} on d{ACTION_DIE}, {chart[SKILL_DIE]}% on d{SKILL_DIE}"
