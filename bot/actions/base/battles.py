"""Between the store and the battle's steps: load one, and save what a step made of it."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, cast

from bot.actions.base.action import Done
from bot.actions.base.finding import is_secret
from bot.actions.base.table import Table
from bot.cards.card import Card
from bot.records.characters import Character
from bot.records.deeds import deeds_of, pool_changed
from bot.records.log import Deed
from bot.rules.battle.battle import Battle, Step
from bot.rules.battle.events import Event
from bot.rules.battle.fight import Fight
from bot.rules.games import GAMES, AnySheet
from bot.rules.lejendary.avatar import Avatar


class Outcome(NamedTuple):
    battle: Battle
    events: Sequence[Event]
    characters: dict[str, Character]  # all of the battle's, as the step left them
    deeds: list[Deed]


def fight_of(table: Table, character: Character) -> Fight | None:
    """The fight here, if it is of this character's game."""
    fight = table.fight
    return fight if fight and fight.game == character.sheet.game else None


def battle_of(table: Table, fight: Fight | None, others: Iterable[Character] = ()) -> Battle:
    """Combatants that have been deleted, or have changed game, are left out."""
    characters = {character.id: character for character in others}
    if fight:
        found = table.store.characters.those(combatant.id for combatant in fight.combatants)
        fighting = {c.id: c for c in found if c.sheet.game == fight.game}
        if len(fighting) < len(fight.combatants):
            fight = fight.without({c.id for c in fight.combatants} - fighting.keys())
        characters |= fighting
    return Battle(
        fight,
        {who: character.sheet for who, character in characters.items()},
        table.switches,
        GAMES[fight.game].initiative if fight else None,
        frozenset(who for who, character in characters.items() if character.away),
    )


def characters_of(table: Table, battle: Battle) -> dict[str, Character]:
    return {who: table.character(who) for who in battle.sheets}


def saved(table: Table, step: Step) -> Outcome:
    battle, events = step
    characters, deeds = characters_of(table, battle), list(deeds_of(events, battle.sheets))
    for who, sheet in battle.sheets.items():
        if (was := characters[who].sheet) is sheet:
            continue
        characters[who] = table.store.characters.put(
            characters[who].but(sheet=cast(AnySheet, sheet))
        )
        if (
            isinstance(was, Avatar)
            and isinstance(sheet, Avatar)
            and was.aeps_spent != sheet.aeps_spent
        ):
            deeds += (
                [pool_changed(who, "AEP", was.aeps, sheet.aeps)] if was.aeps and sheet.aeps else []
            )
    if battle.fight and battle.fight != table.store.fights.get(battle.fight.channel):
        table.store.fights.put(battle.fight)
    return Outcome(battle, events, characters, deeds)


def discreetly(table: Table, card: Card, about: Iterable[Character], deeds: Iterable[Deed]) -> Done:
    """What is done to an NPC that the players have not met is for the GM alone."""
    secret = {character.id for character in about if is_secret(table, character)}
    return Done(card.privately(bool(secret)), [d.but(secret=d.who in secret) for d in deeds])
