"""Turning a question into buttons, and running the action again when one is pressed."""

from collections.abc import Mapping
from hashlib import sha256

from bot.actions.base.action import ACTIONS, Answer, Asked, action
from bot.actions.base.battles import callers_combatants_up
from bot.actions.base.calls import last_call
from bot.actions.base.party import callers_characters
from bot.actions.base.presence import combatants
from bot.actions.base.table import STALE, Table
from bot.cards.card import MAX_BUTTONS, Card, Verb, button
from bot.cards.text import refusal_card
from bot.records.offers import Question
from bot.rules.refusal import Confirm, Refusal


def ask(table: Table, asked: Asked) -> Card:
    """Saves the question as an offer, and returns a card with a button for each answer."""
    npcs_to_make = asked.ask.npcs_to_make
    all_labels = list(asked.ask.answers)
    labels = all_labels[: MAX_BUTTONS - len(npcs_to_make)]
    answers = tuple(asked.ask.answers[label] for label in labels)
    offer = table.save_offer(_question(table, asked, answers))

    buttons = [button(label, Verb.ANSWER, offer, index) for index, label in enumerate(labels)]
    for index, name in enumerate(npcs_to_make):
        buttons.append(button(f"Make {name}", Verb.MAKE, offer, index))
    if labels != all_labels:
        return refusal_card(f"{asked} For one not shown here, type the command in full.", buttons)
    return refusal_card(str(asked), buttons)


def _question(table: Table, asked: Asked, answers: tuple[str, ...]) -> Question:
    """Returns what must be stored to run the action again with one of the `answers`."""
    confirmed = asked.confirmed
    if isinstance(asked.ask, Confirm):  # its only answer is yes
        confirmed |= {asked.ask.doubt}
    all_answers = " ".join(answers)
    character_ids_in_answers = tuple(c.id for c in table.store.listings() if c.id in all_answers)
    return Question(
        action=asked.action,
        options=asked.options,
        option=asked.ask.option,
        answers=answers,
        confirmed=confirmed,
        situation=_situation(table, asked.options),
        to_make=asked.ask.npcs_to_make,
        naming=character_ids_in_answers,  # so that erasing one of them deletes the question
    )


def _situation(table: Table, options: Mapping[str, object]) -> str:
    """Returns a hash of what decides whom an action's `options` mean, such as whose turn it is.

    A question stores it, so that its answer can be refused if it has changed. It is a hash so that
    it holds no character's id, which an erasure would have to find.
    """
    own = sorted(listing.id for listing in callers_characters(table))
    actors = own
    who_is_left_empty = "who" in options and options["who"] is None
    if table.fight and who_is_left_empty:  # `who` then defaults to those whose turn it is
        actors = (
            sorted(combatant.id for combatant in callers_combatants_up(table, table.fight)) or own
        )
    npcs_in_the_fight = sorted(character.id for character in combatants(table) if character.npc)
    call_id, _ = last_call(table) or ("", None)  # which decides whom `failed` means
    return sha256(f"{own} {actors} {npcs_in_the_fight} {call_id}".encode()).hexdigest()


@action("questions.answer")
def answer(table: Table, offer: str, choice: int) -> Answer:
    """Runs a question's action again, with the answer whose button was pressed."""
    question = table.use_up_offer(offer, Question)
    return run_again(table, question, question.answers[choice])


def run_again(table: Table, question: Question, answer: str | None = None) -> Answer:
    """Runs the action that asked `question`, with any `answer` in the option that it was about."""
    asker = ACTIONS.get(question.action)
    if asker is None or not set(question.options) <= set(asker.option_names):
        raise Refusal(STALE)  # an earlier release asked it
    if question.situation and question.situation != _situation(table, question.options):
        raise Refusal("That could now mean someone else, so I stopped. Give the command again.")

    options = dict(question.options)
    if question.option and answer is not None:  # a plain "Go on" fills in no option
        options[question.option] = answer
    table.confirmed = set(question.confirmed)
    return asker(table, **options)
