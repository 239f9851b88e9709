"""Turning a question into buttons, and a press into the action run again."""

import sys
from typing import Any

from bot.actions.table import STALE, Action, Answer, Table
from bot.cards.card import MAX_BUTTONS, Card, Verb, button
from bot.cards.text import refusal
from bot.records.offers import Question
from bot.rules.refusal import Ask, Refusal


def ask(table: Table, asked: Ask, action: Action, options: dict[str, Any]) -> Card:
    labels, answers = list(asked.answers)[:MAX_BUTTONS], tuple(asked.answers.values())[:MAX_BUTTONS]
    name = f"{action.__module__}:{action.__name__}"
    offer = table.offer(
        Question(action=name, options=options, option=asked.option, answers=answers)
    )
    buttons = [button(label, Verb.ANSWER, offer, index) for index, label in enumerate(labels)]
    more = " For one not shown here, type the command in full." * (len(labels) < len(asked.answers))
    return refusal(f"{asked}{more}", buttons)


def answer(table: Table, offer: str, choice: str) -> Answer:
    question = table.claim(offer, Question)
    module, name = question.action.split(":")
    action = getattr(sys.modules.get(module), name, None)
    if action is None:  # asked by an earlier release
        raise Refusal(STALE)
    return table.run(action, **question.options | {question.option: question.answers[int(choice)]})
