"""Turning a question into buttons, and running the action again when one is pressed."""

from bot.actions.base.action import ACTIONS, Answer, Asked, action
from bot.actions.base.table import STALE, Table
from bot.cards.card import MAX_BUTTONS, Card, Verb, button
from bot.cards.text import refusal
from bot.records.offers import Question
from bot.rules.refusal import Refusal


def ask(table: Table, asked: Asked) -> Card:
    """Saves the question as an offer, and returns a card with a button for each answer."""
    choice = asked.ask  # the option to fill in, and its possible answers
    missing_npcs = choice.to_make  # names, each with a button that makes the NPC
    room_for_answers = MAX_BUTTONS - len(missing_npcs)
    answers = dict(list(choice.answers.items())[:room_for_answers])
    # An id may be only part of an answer, as in `<id> x3, Wolf`, so the answers' text is searched.
    answers_text = " ".join(answers.values())
    ids_in_answers = tuple(c.id for c in table.store.listings() if c.id in answers_text)
    question = Question(
        action=asked.action,
        options=asked.options,
        option=choice.option,
        answers=tuple(answers.values()),
        confirmed=asked.confirmed,
        to_make=missing_npcs,
        naming=ids_in_answers,
    )
    offer = table.save_offer(question)
    buttons = [button(label, Verb.ANSWER, offer, index) for index, label in enumerate(answers)]
    buttons += [
        button(f"Make {name}", Verb.MAKE, offer, index) for index, name in enumerate(missing_npcs)
    ]
    if len(answers) < len(choice.answers):
        return refusal(f"{asked} For one not shown here, type the command in full.", buttons)
    return refusal(str(asked), buttons)


@action("questions.answer")
def answer(table: Table, offer: str, choice: str) -> Answer:
    question = table.claim(offer, Question)
    answered = {question.option: question.answers[int(choice)]} if question.option else {}
    return run_again(table, question.but(options=question.options | answered))


def run_again(table: Table, question: Question) -> Answer:
    """Runs the action that asked `question`, with the options stored in it."""
    again, options = ACTIONS.get(question.action), question.options
    table.confirmed = question.confirmed
    if again is None or not set(options) <= set(again.options):  # asked by an earlier release
        raise Refusal(STALE)
    return again(table, **options)
