"""Battles from stat blocks."""

from bot.rules.battle.battle import Battle
from bot.rules.battle.fight import Combatant, Fight
from bot.rules.games import GAMES
from bot.rules.switches import Switches
from tests.table import edited


def battle_of(game, party, foes):
    """Each side is its stat blocks, by id."""
    rules = GAMES[game]
    combatants = tuple(Combatant(id=who, side=who, foe=who in foes) for who in party | foes)
    fight = Fight(
        id="", channel=0, room=0, game=game, any_order=not rules.initiative, combatants=combatants
    )
    sheets = {who: edited(rules.blank, text) for who, text in (party | foes).items()}
    return Battle(fight, sheets, Switches(), rules.initiative)
