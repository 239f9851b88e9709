"""Loading a `Battle` from the store, and saving the result of a step."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, cast

from bot.actions.base.table import Table
from bot.cards.news import irregularity_lines
from bot.records import logged
from bot.records.battle_log import for_the_log
from bot.records.characters import Character
from bot.records.logged import LogEvent
from bot.records.redaction import Seen, seen, seen_events
from bot.rules.battle.battle import Battle, Step
from bot.rules.battle.events import Event, HealthChanged
from bot.rules.battle.fight import Fight
from bot.rules.games import GAMES, AnySheet
from bot.rules.sheets.sheet import Sheet


class SavedStep(NamedTuple):
    """A step's result. Its events and characters are as the players may know them."""

    fight: Fight | None
    events: Sequence[Event]
    characters: dict[str, Seen]  # everyone in the battle, after the step
    log_events: list[LogEvent]
    unredacted: Sequence[Event]  # for what has to wait, and never for a card

    @property
    def irregularities(self) -> list[str]:
        """Returns a card's lines on what was irregular in the step, such as acting out of turn."""
        return irregularity_lines(self.events, self.characters, self.fight)


def battle_of(table: Table, fight: Fight | None, others: Iterable[Character] = ()) -> Battle:
    """Builds a `Battle` from the fight, if there is one, and any `others` who take part.

    Combatants that were deleted or have changed game are left out.
    """
    characters = {character.id: character for character in others}
    if fight:
        stored = table.store.characters.with_ids(combatant.id for combatant in fight.combatants)
        fighting = {c.id: c for c in stored if c.sheet.game == fight.game}
        if len(fighting) < len(fight.combatants):
            left_out = {combatant.id for combatant in fight.combatants} - fighting.keys()
            fight = fight.without(left_out)
        # A Power that is still being cast may be aimed at someone outside the fight.
        castings = (combatant.casting for combatant in fight.combatants if combatant.casting)
        target_ids = (who for casting in castings for who in casting.targets)
        characters |= {target.id: target for target in table.store.characters.with_ids(target_ids)}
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


def save_step(table: Table, step: Step) -> SavedStep:
    """Saves the sheets and the fight that a step changed, and makes its log events."""
    battle, events = step
    characters = characters_of(table, battle)
    log_events = list(for_the_log(events, battle.sheets))
    for who, sheet in battle.sheets.items():
        was = characters[who].sheet
        if was is not sheet:
            changed = characters[who].but(sheet=cast(AnySheet, sheet))
            characters[who] = table.store.characters.put(changed)
            log_events += _aeps_changed(who, was, sheet)
    if battle.fight and battle.fight != table.store.fights.get(battle.fight.channel):
        table.store.fights.put(battle.fight)
    falls = (e for e in events if isinstance(e, HealthChanged) and e.fell)
    log_events += [_fell(table, characters[fall.who]) for fall in falls]
    table.battle_events += events
    return SavedStep(
        fight=battle.fight,
        events=seen_events(events, characters),
        characters={who: seen(character) for who, character in characters.items()},
        log_events=log_events,
        unredacted=events,
    )


def _aeps_changed(who: str, was: Sheet, now: Sheet) -> list[logged.AepsChanged]:
    """Returns a log event if the AEPs (casting points) of the character `who` have changed."""
    before, after = was.aeps, now.aeps
    if before and after and before != after:
        return [logged.AepsChanged(who=who, was=before.current, now=after)]
    return []


def _fell(table: Table, character: Character) -> logged.Fell:
    """Returns the log event for a fall. An NPC counts as a foe unless it fights for the party."""
    fights = table.store.fights.containing(character.id)
    as_combatant = [c for fight in fights for c in fight.combatants if c.id == character.id]
    foe = character.is_foe
    if as_combatant:  # in a fight, the side that it is on decides
        foe = character.npc and all(combatant.foe for combatant in as_combatant)
    return logged.Fell(who=character.id, foe=foe, copy_of=character.copy_of)
