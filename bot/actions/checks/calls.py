"""`/call`: the GM asks for a check, and each roll fills in the same card."""

from collections.abc import Sequence
from itertools import islice

from bot.actions.base.action import Answer, Done, action
from bot.actions.base.calls import card_of_call
from bot.actions.base.finding import id_list
from bot.actions.base.groups import find_several
from bot.actions.base.presence import is_unmet, present_and_absent, require_living
from bot.actions.base.table import Table
from bot.actions.dice import secrets
from bot.cards.card import Card
from bot.cards.checks import call_result
from bot.cards.text import receipt_card
from bot.records import logged
from bot.records.battle_log import check_event
from bot.records.characters import PARTY, Character
from bot.records.log import DAY, Undoer
from bot.records.logged import LogEvent
from bot.records.offers import Audience, Call, CallAnswer, Impaled, Offer, Options, SameDice
from bot.rules.dice.record import labelled_roller, merged_dice
from bot.rules.outcomes import Check, Score, Special
from bot.rules.refusal import Ask, Refusal
from bot.rules.sheets.sheet import Sheet
from bot.rules.text.names import fold
from bot.rules.text.wording import listed

OPEN_FOR = 7 * DAY  # seconds in which a typed check answers a call
_MAX_CALLS_SEARCHED = 100  # a typed check answers only one of so many of a scene's latest calls


@action("calls.call")
def call(
    table: Table,
    score: str,
    mod: str | None,
    who: str | None,
    show: Audience = secrets.EVERYONE,
    instead: str | None = None,
    fatigue: bool = False,
) -> Done:
    """Runs `/call`, in which a GM asks the characters `who` for a check of `score`.

    `show` says who sees the results. A secret call is rolled at once, and `instead` is then the
    score for anyone who lacks the called one.
    """
    table.require_gm("call for a roll")
    named = find_several(table, who or PARTY)
    characters, away = present_and_absent(named)
    terms = _new_call(characters, score, mod).but(
        fatigue=fatigue,
        # The card lists who is away, and must not reveal an NPC that the players have not met.
        away=tuple(character.id for character in away if not is_unmet(table, character)),
        show=show,
    )
    if show == secrets.EVERYONE:
        done = _post(table, terms, characters)
    else:
        done = _in_secret(table, terms, characters, stand_in=instead)
    options: Options = {"score": terms.score, "mod": terms.mod, "who": id_list(named)}
    options |= {"show": show, "instead": instead, "fatigue": fatigue}
    done.same_dice = SameDice(action=call.name, options=options)
    return done


def _new_call(characters: Sequence[Character], score: str, mod: str | None) -> Call:
    """Returns a new call for `score`, or refuses if no sheet accepts both `score` and `mod`.

    The first sheet that accepts both gives the score's full name, so everyone rolls the same score.
    """
    require_living(characters)
    refusals = []
    for character in characters:
        try:
            found_score = character.sheet.score(score)
            modifier = character.sheet.read_modifier(mod, found_score)
        except Refusal as refusal:
            refusals.append(refusal)
            continue
        signed_amount = f"{modifier.amount:+}" if modifier.amount else None
        return Call(
            score=found_score.name or score.strip(),
            mod=modifier.name or signed_amount,  # as text, for each sheet to read again
            fatigue=False,
            results=dict.fromkeys(character.id for character in characters),  # None until rolled
            away=(),
        )
    raise refusals[0]


def _post(table: Table, terms: Call, characters: Sequence[Character]) -> Done:
    """Posts the call's card, and pings those who have yet to roll.

    If a GM is correcting an undone call with Same dice, those who had rolled for it roll at once.
    """
    offer = table.store.make_offer(table.unsaved_offer(terms))
    events: list[LogEvent] = [logged.CheckCalled(who=c.id, score=terms.score) for c in characters]
    earlier_answers = table.correcting.answers if table.correcting else {}
    waiting = []
    for character in characters:
        if answer := _usable_answer(character, terms.score, earlier_answers.get(character.id)):
            terms, check = roll_answer(table, offer.id, terms, character, answer)
            if check:
                events.append(check_event(character.id, check))
        else:
            waiting.append(character)
    return Done(save_call(table, offer, terms).pinging(c.owner for c in waiting), events)


def _usable_answer(
    character: Character, score: str, answer: CallAnswer | None
) -> CallAnswer | None:
    """Returns `answer` as the character can give it to a call for `score`, or else None.

    The answer's other score, `instead`, is rolled only by one who lacks the called score.
    """
    if answer is None:
        return None
    if _has_score(character, score):
        return answer.but(instead=None)
    return answer if answer.instead and _has_score(character, answer.instead) else None


def _in_secret(
    table: Table, terms: Call, characters: Sequence[Character], stand_in: str | None
) -> Done:
    """Rolls for everyone at once, since asking the players to roll would reveal the check.

    `stand_in` is the score that the GM has chosen for any who lack the called one. It is None until
    the GM has been asked, and empty to leave them out.
    """
    without_score = [c for c in characters if not _has_score(c, terms.score)]
    if without_score and stand_in is None:
        choices = {name: name for name in _stand_ins(without_score[0].sheet, terms.score)}
        question = _which_score_instead(without_score, terms.score)
        raise Ask(question, "instead", {"Leave them out": ""} | choices)

    offer = table.store.make_offer(table.unsaved_offer(terms))
    for character in characters:
        if answer := _usable_answer(character, terms.score, CallAnswer(instead=stand_in)):
            terms, _ = roll_answer(table, offer.id, terms, character, answer)
        else:
            terms = terms.but(results=terms.results | {character.id: "not on the sheet"})
    return secrets.hide_call(table, save_call(table, offer, terms), terms.show, offer.id)


def _has_score(character: Character, score: str, mod: str | None = None) -> bool:
    """Returns whether the character has the score, and its game takes the modifier `mod`."""
    try:
        character.sheet.read_modifier(mod, character.sheet.score(score))
    except Refusal:
        return False
    return True


def roll_answer(
    table: Table, offer: str, terms: Call, character: Character, answer: CallAnswer
) -> tuple[Call, Check | None]:
    """Rolls one character's check for the call `terms`, whose offer's id is `offer`.

    `answer` holds the roller's own modifier, and any score to roll instead of the called one.
    Returns the call with the result filled in, not yet saved, and the check if one was rolled.
    """
    sheet = character.sheet
    score = sheet.score(answer.instead or terms.score)
    if sheet.fails_unrolled(score):
        line = "down, and does not evade: **Failure**."
        return _with_result(terms, character.id, answer, line, success=False), None

    modifier = sheet.read_modifier(terms.mod, score)
    own_modifier = sheet.read_modifier(answer.mod, score)
    if own_modifier.amount and terms.mod:  # the GM's modifier and the roller's own add up
        modifier = modifier.plus("own modifier", own_modifier.amount)
    elif own_modifier.amount:
        modifier = own_modifier
    roll = labelled_roller(table.roll, character.id, "check")
    check = sheet.check(score, modifier, roll, table.switches)
    if check.special is Special.IMPALED:  # `claim_the_impaled` collects the extra damage later
        table.save_offer(Impaled(call=offer, hero=character.id))
    line = call_result(secrets.check_as_shown(check, character, terms.show), fatigue=terms.fatigue)
    return _with_result(terms, character.id, answer, line, success=check.success), check


def _with_result(terms: Call, who: str, answer: CallAnswer, line: str, *, success: bool) -> Call:
    return terms.but(
        results=terms.results | {who: line},
        failed=terms.failed if success else (*terms.failed, who),
        answers=terms.answers | {who: answer},
    )


def save_call(table: Table, offer: Offer, terms: Call) -> Card:
    """Saves the call with the dice that have been rolled for it, and returns its card."""
    table.store.offers.put(
        offer.but(terms=terms.but(dice=merged_dice(terms.dice, table.roll.dice)))
    )
    return card_of_call(table, terms, offer.id)


def waiting_for(table: Table, character: Character, score: Score) -> tuple[Offer, Call] | None:
    """Returns the latest call in this channel that still waits for this roll."""
    for offer, call in islice(table.store.calls(table.scene), _MAX_CALLS_SEARCHED):
        if table.timestamp - offer.at.timestamp() > OPEN_FOR:
            break
        # A check that a GM is correcting cannot answer a call made after it. A greater id is newer.
        if table.correcting and offer.id > table.correcting.replaces:
            continue
        has_yet_to_roll = character.id in call.results and call.results[character.id] is None
        if has_yet_to_roll and _is_called_for(score, call):
            return offer, call
    return None


def _is_called_for(score: Score, terms: Call) -> bool:
    """Returns whether `score` is the one that the call asks for."""
    if score.name:
        return fold(terms.score) == fold(score.name)
    return fold(terms.score).rstrip("%") == str(score.value)  # a bare number, as `15` or `30%`


@action("calls.press")
def press(table: Table, offer: str, whose: str) -> Answer:
    """Handles the buttons on a call's card: **Roll**, and **GM: the rest**."""
    return roll_for(
        table, offer=offer, rest=whose == "rest", message=table.caller.pressed_message_id
    )


@action("calls.roll_for")
def roll_for(
    table: Table, offer: str, rest: bool, message: int | None, score: str | None = None
) -> Done:
    """Rolls for a call: the caller's own characters or, with `rest`, all who have yet to roll.

    `message` is the id of the call's card. `score` is None until a character lacks the called
    score and is asked for another. It is then `<character's id> <score to roll instead>`.
    """
    stored, terms = table.read_offer(offer, Call)
    table.roll.reuse(terms.dice)  # if the call was made with Same dice, these are from before
    events, without_score = [], []
    for character in _yet_to_roll(table, terms, rest):
        if answer := _how_to_answer(character, terms, choice=score or ""):
            terms, check = roll_answer(table, offer, terms, character, answer)
            if check:
                events.append(check_event(character.id, check).but(call=offer))
        else:
            without_score.append(character)

    notices = []
    if without_score:
        first = without_score[0]
        if not events:  # a question would discard the others' rolls, so it needs a press to itself
            choices = {name: f"{first.id} {name}" for name in _stand_ins(first.sheet, terms.score)}
            raise Ask(_which_score_instead([first], terms.score), "score", choices)
        reminder = f"{first.name} has no {terms.score}. Press again to choose a score."
        notices.append(receipt_card(reminder, private=True))

    call_card = save_call(table, stored, terms).in_place_of(message)
    if message == table.caller.pressed_message_id:  # the button was on the call's own card
        return Done(call_card, events, Undoer.NOBODY, notices)
    reply = receipt_card("Rolled. The result is on the GM's card.", private=True)
    return Done(reply, events, Undoer.NOBODY, [*notices, call_card])


def _how_to_answer(character: Character, terms: Call, choice: str) -> CallAnswer | None:
    """Returns how the character rolls for the call, or None if it has no score to roll.

    `choice` is empty, or `<character's id> <score>` for one who rolls another score instead.
    """
    if _has_score(character, terms.score, terms.mod):
        return CallAnswer()
    chosen_for, _, stand_in = choice.partition(" ")
    return CallAnswer(instead=stand_in) if chosen_for == character.id else None


def _yet_to_roll(table: Table, terms: Call, for_everyone: bool) -> list[Character]:
    """Returns the living who have yet to roll: the caller's own, or all with `for_everyone`."""
    called = table.store.characters.with_ids(terms.results)
    waiting = [c for c in called if not (terms.results[c.id] or c.sheet.dead)]
    if for_everyone:
        table.require_gm("roll for the rest")
    else:
        waiting = [character for character in waiting if table.is_callers_own(character)]
    if not waiting:
        raise Refusal("You have nothing left to roll on this card.")
    return waiting


def _which_score_instead(without: Sequence[Character], score: str) -> str:
    """Returns the question of which score to roll for those `without` the called `score`."""
    names = listed([c.name for c in without], most=4)
    have = "have" if len(without) > 1 else "has"
    return f"{names} {have} no {score}. Which score does the GM allow?"


def _stand_ins(sheet: Sheet, score: str) -> list[str]:
    """Returns the scores that could be rolled in place of `score`, which the sheet lacks."""
    try:
        sheet.score(score)
    except Ask as question:  # the lookup asks which score to use, and offers some
        return list(question.answers)
    except Refusal:  # the lookup offers none, so any score will do
        pass
    return sheet.score_names()
