"""Action Checks on a d25, Skill Checks on a d100, and their situation modifiers."""

import re

from bot.rules.dice.difficulties import (
    ACTION_DIE,
    DIFFICULTIES,
    DIFFICULTY,
    SKILL_DIE,
    difficulty_named,
    on_the_action_die,
)
from bot.rules.dice.notation import Roll
from bot.rules.outcomes import Check, Modifier, Score, read_modifier
from bot.rules.refusal import Ask, Refusal
from bot.rules.switches import Switches
from bot.rules.text.names import fold, pick
from bot.rules.text.normalize import normalized
from bot.rules.text.wording import listed, quote


def stat(name: str, value: int) -> Score:
    """Returns a score that is rolled against on a d25, and shown as `(14)`."""
    return Score(name, value, ACTION_DIE, f"({value})")


def percent(name: str, value: int) -> Score:
    """Returns a score that is rolled against on a d100, and shown as `40%`."""
    return Score(name, value, SKILL_DIE, f"{value}%")


def situation_modifier(typed: str | None, score: Score) -> Modifier:
    """Parses a modifier: a number, or a difficulty, whose value depends on the score's die."""
    if typed is None:
        return Modifier()
    if not any(map(str.isdigit, typed)):
        name = _difficulty(typed)
        return Modifier(DIFFICULTIES[name][score.sides], name)

    modifier = read_modifier(typed)
    if modifier.amount and "%" in normalized(typed) and score.sides == ACTION_DIE:
        # On a d25, `-15%` could mean -10, -4 or -15, so each gets a button.
        answers = {label: f"{n:+}" for label, n in on_the_action_die(modifier.amount).items()}
        raise Ask("This check is on a d25, which takes no percentage. Which?", "mod", answers)
    return modifier


def _difficulty(typed: str) -> str:
    """Returns the chart's name for text such as `nearly impossible` or `chall`."""
    words = fold(typed).replace("-", " ").replace("_", " ")
    if re.fullmatch(DIFFICULTY, words):
        return difficulty_named(words)
    if name := pick(words, DIFFICULTIES, option="mod"):
        return name
    names = listed(list(DIFFICULTIES), "or")
    raise Refusal(f"{quote(typed)} is not a difficulty. Give a number, or {names}.")


def roll_check(score: Score, modifier: Modifier, roll: Roll, switches: Switches) -> Check:
    """Rolls at or under the target or, where the server has chosen that rule, strictly under."""
    natural, target = roll(score.sides), score.value + modifier.amount
    if not switches.strictly_under:
        return Check(score, modifier, natural, success=natural <= target)
    return Check(
        score,
        modifier,
        natural,
        success=natural < target,
        switch_in_force="strictly_under",
        decided_by_switch=natural == target,
    )
