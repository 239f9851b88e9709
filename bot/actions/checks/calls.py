"""`/call`: the GM asks for a check, and each roll fills in the same card."""

from collections.abc import Sequence
from dataclasses import replace

from bot.actions.base.action import Answer, Done, action
from bot.actions.base.calls import card_of_call
from bot.actions.base.finding import ids_of, several
from bot.actions.base.presence import by_presence, is_unmet, require_living
from bot.actions.base.table import Table
from bot.actions.dice import secrets
from bot.cards.card import Card
from bot.cards.checks import call_result
from bot.cards.text import receipt
from bot.records import logged
from bot.records.battle_log import checked
from bot.records.characters import PARTY, Character
from bot.records.log import DAY, Undoer
from bot.records.logged import LogEvent
from bot.records.offers import Call, CallAnswer, Impaled, Offer, Options, SameDice
from bot.rules.dice.record import for_purpose, merged
from bot.rules.outcomes import Check, Score, Special
from bot.rules.refusal import Ask, Refusal
from bot.rules.text.names import fold
from bot.rules.text.wording import listed

OPEN_FOR = 7 * DAY  # seconds in which a typed check answers a call


@action("calls.call")
def call(
    table: Table,
    score: str,
    mod: str | None,
    who: str | None,
    show: str = secrets.EVERYONE,
    instead: str | None = None,
    fatigue: bool = False,
) -> Card | Done:
    """Calls for a check. In a secret one, those who lack the score roll `instead`."""
    table.require_gm("call for a roll")
    named = several(table, who or PARTY)
    characters, away = by_presence(named)
    terms = _terms_of(characters, score, mod).but(
        fatigue=fatigue,
        away=tuple(character.id for character in away if not is_unmet(table, character)),
        show=show,
    )
    if show == secrets.EVERYONE:
        done: Card | Done = _post(table, terms, characters)
    else:
        done = _in_secret(table, terms, characters, instead)
    assert isinstance(done, Done)  # `secrets.hide` gives a bare card only outside a call
    options: Options = {"score": terms.score, "mod": terms.mod, "who": ids_of(named)}
    options |= {"show": show, "instead": instead, "fatigue": fatigue}
    return replace(done, again=SameDice(action=call.name, options=options))


def _terms_of(characters: Sequence[Character], score: str, mod: str | None) -> Call:
    """Returns a call for `score` that nobody has rolled yet, or refuses if no sheet has it."""
    require_living(characters)
    refusals = []
    for character in characters:
        try:
            against = character.sheet.score(score)
            modifier = character.sheet.read_modifier(mod, against)
        except Refusal as refusal:
            refusals.append(refusal)
            continue
        # The first sheet that has the score fixes its name, so that everyone rolls the same one.
        signed_amount = f"{modifier.amount:+}" if modifier.amount else None
        return Call(
            score=against.name or score.strip(),
            mod=modifier.name or signed_amount,
            fatigue=False,
            results=dict.fromkeys(character.id for character in characters),
            away=(),
        )
    raise refusals[0]


def _post(table: Table, terms: Call, characters: Sequence[Character]) -> Done:
    """Posts the call. In a correction, those who had answered it answer again at once."""
    offer = table.store.make_offer(table.unsaved_offer(terms))
    events: list[LogEvent] = [logged.CheckCalled(who=c.id, score=terms.score) for c in characters]
    earlier_answers = table.correcting.answers if table.correcting else {}
    waiting = []
    for character in characters:
        lacks_the_score = _lack_of(character, terms.score)
        answer = earlier_answers.get(character.id)
        if answer and not lacks_the_score:  # so it needs no other score in its place
            answer = answer.but(instead=None)
        if answer and not _lack_of(character, answer.instead or terms.score):
            terms, check = with_answer(table, offer.id, terms, character, answer)
            events.append(checked(character.id, check))
        else:
            waiting.append(character)
    return Done(saved(table, offer, terms).pinging(c.owner for c in waiting), events)


def _in_secret(
    table: Table, terms: Call, characters: Sequence[Character], instead: str | None
) -> Card | Done:
    """Rolls for everyone at once, since asking the players to roll would reveal the check.

    Those who lack the called score roll `instead`. If that is empty they are left out, and if it is
    None the GM is asked.
    """
    refusals = {c.id: refusal for c in characters if (refusal := _lack_of(c, terms.score))}
    without_score = [character for character in characters if character.id in refusals]
    if without_score and instead is None:
        question = _ask_instead(without_score, refusals[without_score[0].id], terms.score)
        raise Ask(str(question), "instead", {"Leave them out": ""} | question.answers)
    # Each roll below replaces its character's line, so this stays only for those left out.
    terms = terms.but(results=dict.fromkeys(terms.results, "not on the sheet"))
    offer = table.store.make_offer(table.unsaved_offer(terms))
    for character in characters:
        if character.id not in refusals:
            terms, _ = with_answer(table, offer.id, terms, character, CallAnswer())
        elif instead and not _lack_of(character, instead):
            terms, _ = with_answer(table, offer.id, terms, character, CallAnswer(instead=instead))
    return secrets.hide(table, saved(table, offer, terms), terms.show, call=offer.id)


def _lack_of(character: Character, score: str) -> Refusal | None:
    """Returns the refusal that rolling `score` would raise, or None if the sheet has it."""
    try:
        character.sheet.score(score)
    except Refusal as lacking:
        return lacking
    return None


def with_answer(
    table: Table, offer: str, terms: Call, character: Character, answer: CallAnswer
) -> tuple[Call, Check]:
    """Rolls one character's check, and returns the call with its result."""
    sheet = character.sheet
    score = sheet.score(answer.instead or terms.score)
    modifier = sheet.read_modifier(terms.mod, score)
    personal = sheet.read_modifier(answer.mod, score)
    if personal.amount:
        modifier = modifier.with_step("own modifier", personal.amount) if terms.mod else personal
    roll = for_purpose(table.roll, character.id, "check")
    check = sheet.check(score, modifier, roll, table.switches)
    if check.special is Special.IMPALED:
        table.save_offer(Impaled(call=offer, hero=character.id))
    line = call_result(secrets.check_as_shown(check, character, terms.show), fatigue=terms.fatigue)
    answered = terms.but(
        results=terms.results | {character.id: line},
        failed=terms.failed if check.success else (*terms.failed, character.id),
        answers=terms.answers | {character.id: answer},
    )
    return answered, check


def saved(table: Table, offer: Offer, terms: Call) -> Card:
    """Saves the call with the dice that have been rolled for it, and returns its card."""
    table.store.offers.put(offer.but(terms=terms.but(dice=merged(terms.dice, table.roll.dice))))
    return card_of_call(table, terms, offer.id)


def waiting_for(table: Table, character: Character, score: Score) -> tuple[Offer, Call] | None:
    """Returns the latest call in this channel that still waits for this roll."""
    for offer in reversed(table.store.open_offers(table.scene, "call")):
        terms = offer.terms
        if table.timestamp - offer.at.timestamp() > OPEN_FOR or not isinstance(terms, Call):
            break
        if table.correcting and offer.id > table.correcting.replaces:
            continue  # the call came after the check that is being made again
        unrolled = character.id in terms.results and terms.results[character.id] is None
        score_name = score.name or str(score.value)  # a bare number has no name
        if unrolled and fold(terms.score).rstrip("%") == fold(score_name):
            return offer, terms
    return None


@action("calls.press")
def press(table: Table, offer: str, whose: str) -> Answer:
    return roll_for(table, offer=offer, rest=whose == "rest", message=table.caller.message)


@action("calls.roll_for")
def roll_for(
    table: Table, offer: str, rest: bool, message: int | None, score: str | None = None
) -> Done:
    """Rolls the caller's characters for a call or, with `rest`, everyone who has yet to roll.

    `message` is the id of the call's card. The first character without the called score rolls
    `score` instead.
    """
    stored, terms = table.read_offer(offer, Call)
    table.roll.reuse(terms.dice)  # which a correction may have left for those yet to roll
    events, unrolled = [], []
    for character in _rolled_by_caller(table, terms, rest):
        try:
            terms, check = with_answer(table, offer, terms, character, CallAnswer())
        except Refusal as lacking:
            if score is None:
                unrolled.append((character, lacking))
                continue
            terms, check = with_answer(table, offer, terms, character, CallAnswer(instead=score))
            score = None  # it was chosen for this character alone
        events.append(checked(character.id, check))
    if not events:
        character, lack = unrolled[0]
        raise _ask_instead([character], lack, terms.score)

    card = saved(table, stored, terms).in_place_of(message)
    notices = []
    if unrolled:
        character, _ = unrolled[0]
        reminder = f"{character.name} has no {terms.score}. Press again to choose a score."
        notices.append(receipt(reminder, private=True))
    if message != table.caller.message:  # the press was on a question, and not on the call's card
        notices.append(card)
        card = receipt("Rolled. The result is on the GM's card.", private=True)
    return Done(card, events, Undoer.NOBODY, notices)


def _rolled_by_caller(table: Table, terms: Call, rest: bool) -> list[Character]:
    """Returns those who have yet to roll: the caller's or, if a GM rolls the `rest`, all."""
    called = table.store.characters.with_ids(terms.results)
    waiting = [c for c in called if not (terms.results[c.id] or c.sheet.dead)]
    if rest:
        table.require_gm("roll for the rest")
    else:
        waiting = [c for c in waiting if c.owner == table.caller.user or (c.npc and table.is_gm)]
    if not waiting:
        raise Refusal("You have nothing left to roll on this card.")
    return waiting


def _ask_instead(without: Sequence[Character], lacking: Refusal, score: str) -> Ask:
    """Returns the question of which score to roll for those `without` the called `score`.

    `lacking` is the first one's refusal. If it suggests scores, those are the choices.
    """
    choices = list(lacking.answers) if isinstance(lacking, Ask) else without[0].sheet.score_names()
    names = listed([c.name for c in without], most=4)
    have = "have" if len(without) > 1 else "has"
    return Ask(f"{names} {have} no {score}. Which score does the GM allow?", "score", choices)
