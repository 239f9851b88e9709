"""`/check`."""

from bot.actions.base.action import Done, action
from bot.actions.base.finding import acting_character
from bot.actions.base.party import callers_characters, game_or_ask
from bot.actions.base.presence import require_living
from bot.actions.base.table import Table
from bot.actions.characters.sheets import own_sheet_card
from bot.actions.checks import calls
from bot.actions.dice import secrets
from bot.cards.card import Card
from bot.cards.checks import check_card, fatigue_line
from bot.records.battle_log import check_event
from bot.records.characters import Character
from bot.records.log import Undoer
from bot.records.offers import Audience, CallAnswer, Options, SameDice
from bot.records.redaction import seen_check
from bot.rules.dice.record import labelled_roller
from bot.rules.games import GAMES
from bot.rules.outcomes import Check, Score, bare_score
from bot.rules.refusal import Refusal
from bot.rules.sheets.sheet import Sheet


def character_to_check(
    table: Table, score: str, who: str | None, game: str | None
) -> tuple[Character | None, Sheet]:
    """Returns the character and sheet for a check.

    A bare number, as in `/check 55`, needs no character. It gives None and a blank sheet if `who`
    is None and the caller has no character, or has several to choose from.
    """
    if who is None and bare_score(score) is not None and len(callers_characters(table)) != 1:
        return None, GAMES[game_or_ask(table, game)].blank
    character = acting_character(table, who)
    return character, character.sheet


@action("checks.check")
def check(
    table: Table,
    score: str,
    mod: str | None,
    who: str | None,
    show: Audience,
    game: str | None = None,
) -> Card | Done:
    """Rolls `/check`. `show` says who sees it, and `game` is for a bare number with no sheet."""
    character, sheet = character_to_check(table, score, who, game)
    if character is None:
        return _of_a_bare_number(table, sheet, score, mod, show)
    if show == secrets.EVERYONE:
        return roll_in_the_open(table, character, score, mod)
    return _in_secret(table, character, score, mod, show)


def _of_a_bare_number(
    table: Table, blank: Sheet, score: str, mod: str | None, show: Audience
) -> Card | Done:
    """Rolls a check of a score such as `55`, for nobody's character. `blank` sets the game."""
    no_character = ""
    rolled = _roll(table, no_character, blank, blank.score(score), mod)
    card = check_card(f"{table.caller.name} checks", rolled)
    if show == secrets.EVERYONE:
        return Done(card, [check_event(no_character, rolled)], Undoer.NOBODY)
    return secrets.hide(table, card, show)


def _in_secret(
    table: Table, character: Character, score: str, mod: str | None, show: Audience
) -> Card | Done:
    """Rolls a character's check, which only those whom `show` names may see."""
    rolled = _roll(table, character.id, character.sheet, _score_to_roll(character, score), mod)
    title = f"{character.name} checks {rolled.score.name}".strip()
    card = check_card(title, secrets.check_as_shown(rolled, character, show))
    hidden = secrets.hide(table, card, show, rolled_for=character.id)
    if isinstance(hidden, Done):  # it is logged, and so can be undone
        hidden.same_dice = _same_dice_terms(character, score, mod, show)
    return hidden


def _score_to_roll(character: Character, typed: str) -> Score:
    """Returns the score named `typed`, or refuses if the character cannot roll it."""
    require_living([character])
    score = character.sheet.score(typed)
    if character.sheet.fails_unrolled(score):
        raise Refusal(f"{character.name} is down, and does not evade. Use `/soak` for the damage.")
    return score


def _roll(table: Table, who: str, sheet: Sheet, score: Score, mod: str | None) -> Check:
    """Rolls a check. `who`, a character's id, labels the dice so that Same dice can reuse them."""
    roll = labelled_roller(table.roll, who, "check")
    return sheet.check(score, sheet.read_modifier(mod, score), roll, table.switches)


def _same_dice_terms(character: Character, score: str, mod: str | None, show: Audience) -> SameDice:
    """Returns what a GM needs to run this `/check` again on the same dice, after an undo."""
    options: Options = {"score": score, "mod": mod, "who": character.id, "show": show}
    return SameDice(action=check.name, options=options)


def roll_in_the_open(
    table: Table,
    character: Character,
    score: str,
    mod: str | None,
    title: str = "",
    *,
    fatigue: bool = False,
) -> Done:
    """Rolls a public check of the score named `score`.

    If a GM has called for this check, the roll answers that call, so there is no second try.
    With `fatigue`, the card also says whether the character must rest.
    """
    found_score = _score_to_roll(character, score)
    title = title or f"{character.name} checks {found_score.name}"
    open_call = calls.waiting_for(table, character, found_score)
    if not open_call:
        rolled = _roll(table, character.id, character.sheet, found_score, mod)
        card = _public_card(title, character, rolled, fatigue)
        correction = _same_dice_terms(character, score, mod, secrets.EVERYONE)
        return Done(
            card, [check_event(character.id, rolled)], Undoer.GM_IF_LATEST, same_dice=correction
        )

    offer, call = open_call
    table.roll.reuse(call.dice)  # a call made with Same dice keeps its earlier dice
    call, answer = calls.roll_answer(table, offer.id, call, character, CallAnswer(mod=mod))
    assert answer, "a score that is not rolled was refused above"
    updated_call_card = calls.save_call(table, offer, call)
    card = _public_card(title, character, answer, fatigue or call.fatigue)
    event = check_event(character.id, answer).but(call=offer.id)
    # Nobody can undo this one roll: the GM undoes the whole call instead.
    return Done(card, [event], Undoer.NOBODY, earlier_card_changes={offer.id: updated_call_card})


def _public_card(title: str, character: Character, rolled: Check, fatigue: bool) -> Card:
    """Returns a check's card as players may see it. `fatigue` adds whether the roller must rest."""
    shown = seen_check(rolled, character)
    return check_card(title.strip(), shown, fatigue_line(shown) if fatigue else "")


@action("checks.from_sheet")
def from_sheet(table: Table, character: str, score: str) -> Done:
    """Rolls a check that was picked in the select on a sheet."""
    roller = table.character(character)
    table.require_control(roller)
    done = roll_in_the_open(table, roller, score, mod=None)
    done.redrawn_pressed_card = own_sheet_card(table, roller)  # resets the select for another pick
    return done
