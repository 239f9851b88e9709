"""`/check`."""

from bot.actions.base.action import Done, action
from bot.actions.base.finding import acting, ask_game, own, require_living
from bot.actions.base.table import Table
from bot.actions.characters.sheets import own_sheet_card
from bot.actions.checks import calls
from bot.actions.dice import secrets
from bot.actions.dice.same_dice import GrantedDice
from bot.cards.card import Card
from bot.cards.checks import check_card, fatigue_line
from bot.records.battle_log import checked
from bot.records.characters import Character
from bot.records.log import Undoer
from bot.records.redaction import seen_check
from bot.rules.games import GAMES
from bot.rules.outcomes import Score, bare_score
from bot.rules.sheets.sheet import Sheet


def checker(
    table: Table, score: str, who: str | None, game: str | None
) -> tuple[Character | None, Sheet]:
    """Returns the character and sheet for a check. A bare number can use a blank sheet."""
    if who is None and bare_score(score) is not None and len(own(table)) != 1:
        return None, GAMES[ask_game(table, game)].blank
    character = acting(table, who)
    return character, character.sheet


@action("checks.check")
def check(
    table: Table, score: str, mod: str | None, who: str | None, show: str, game: str | None = None
) -> Card | Done:
    character, sheet = checker(table, score, who, game)
    against = sheet.score(score)
    title = f"{character.name if character else table.caller.name} checks {against.name}".strip()
    if character and show == secrets.EVERYONE:
        return in_the_open(table, character, against, mod, title)
    rolled = sheet.check(against, sheet.read_modifier(mod, against), table.roll, table.switches)
    card = check_card(
        title, secrets.check_as_shown(rolled, character, show) if character else rolled
    )
    if show == secrets.EVERYONE:
        return Done(card, [checked("", rolled)], Undoer.NOBODY)
    return secrets.hide(table, card, show, character.id if character else "")


def in_the_open(
    table: Table,
    character: Character,
    score: Score,
    mod: str | None,
    title: str,
    *,
    fatigue: bool = False,
) -> Done:
    """Rolls a public check. It also answers an open call, so a failure cannot be rolled again."""
    require_living([character])
    sheet = character.sheet
    offer, call = calls.waiting_for(table, character, score) or (None, None)
    if call:
        mod, fatigue = mod or call.mod, fatigue or call.fatigue
    modifier, dice = sheet.read_modifier(mod, score), GrantedDice(table, attack=False)
    rolled = sheet.check(score, modifier, dice.roll_for(character.id), table.switches)
    shown = seen_check(rolled, character)
    done = Done(
        check_card(title, shown, fatigue_line(shown) if fatigue else ""),
        [checked(character.id, rolled)],
        Undoer.NOBODY if call else Undoer.GM_IF_MEANT,  # a call is undone as a whole
    )
    if offer and call:
        done.marks = {offer.id: calls.answered(table, offer, call, [(character, rolled)])}
    return dice.used_up(done)


@action("checks.from_sheet")
def from_sheet(table: Table, character: str, among: str, chosen: str) -> Done:
    """Rolls a check picked on a sheet. `among` is unused: it makes each select's id unique."""
    roller = table.character(character)
    table.require_control(roller)
    score = roller.sheet.score(chosen)
    done = in_the_open(table, roller, score, None, f"{roller.name} checks {score.name}")
    done.redrawn = own_sheet_card(table, roller)  # resets the select for another pick
    return done
