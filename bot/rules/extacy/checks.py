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
    return Score(name, value, ACTION_DIE, f"({value})")


def percent(name: str, value: int) -> Score:
    return Score(name, value, SKILL_DIE, f"{value}%")


def situation_modifier(typed: str | None, score: Score) -> Modifier:
    """Parses a modifier: a number, or a difficulty, whose value depends on the score's die."""
    if typed is None or any(map(str.isdigit, typed)):
        modifier = read_modifier(typed)
        is_a_percentage = modifier.amount and "%" in normalized(typed or "")
        if is_a_percentage and score.sides == ACTION_DIE:
            answers = {label: f"{n:+}" for label, n in on_the_action_die(modifier.amount).items()}
            raise Ask("This check is on a d25, which takes no percentage. Which?", "mod", answers)
        return modifier
    words = fold(typed).replace("-", " ").replace("_", " ")
    name: str | None
    if re.fullmatch(DIFFICULTY, words):  # a whole name, or a variant such as `nearly impossible`
        name = difficulty_named(words)
    else:  # perhaps a part of a name, such as `chall`
        name = pick(words, DIFFICULTIES, option="mod")
    if not name:
        names = listed(list(DIFFICULTIES), "or")
        raise Refusal(f"{quote(typed)} is not a difficulty. Give a number, or {names}.")
    return Modifier(DIFFICULTIES[name][score.sides], name)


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
        switch_in_force="strictly_under",  # the server's rule that is in force
        decided_by_switch=natural == target,  # whether that rule changed the result
    )
