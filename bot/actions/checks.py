"""`/check`."""

from bot.actions import secrets
from bot.actions.finding import acting, ask_game, own
from bot.actions.table import Table
from bot.cards.card import Card
from bot.cards.checks import check_card, verdict
from bot.records.characters import Character
from bot.records.log import Undoer
from bot.rules.games import GAMES
from bot.rules.outcomes import Check, bare_score
from bot.rules.sheet import Sheet


def checker(
    table: Table, score: str, who: str | None, game: str | None
) -> tuple[Character | None, Sheet]:
    """A bare number needs no character, only a game to be rolled by."""
    if who is None and bare_score(score) is not None and len(own(table)) != 1:
        return None, GAMES[ask_game(table, game)].blank
    character = acting(table, who)
    return character, character.sheet


def check(
    table: Table, score: str, mod: str | None, who: str | None, show: str, game: str | None = None
) -> Card:
    character, sheet = checker(table, score, who, game)
    against = sheet.score(score)
    rolled = sheet.check(against, sheet.modifier(mod, against), table.roll, table.switches)
    name = character.name if character else table.caller.name
    hidden = bool(character and character.npc) and show != "me"
    card = check_card(f"{name} checks {against.name}".strip(), rolled, hidden=hidden)
    if show != secrets.EVERYONE:
        return secrets.hide(table, card, show)
    record(table, character, rolled)
    return card


def record(
    table: Table, character: Character | None, rolled: Check, undoer: Undoer = Undoer.NOBODY
) -> None:
    """Puts a check that was rolled in the open into the log and the table's luck."""
    table.count_for_luck(character, rolled)
    subject = f"{character.name} checked" if character else "checked"
    result = f"d{rolled.score.sides} {rolled.natural}, {verdict(rolled)}"
    table.log(
        f"{subject} {rolled.score.name or 'a score'}: {result}",
        f"needed {rolled.target}",
        undoer=undoer,
    )
