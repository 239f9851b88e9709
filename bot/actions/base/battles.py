"""Loading a `Battle` from the store, and saving the result of a step."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, cast

from bot.actions.base.table import Table
from bot.cards.news import irregularity_lines, news_lines
from bot.records import logged
from bot.records.battle_log import for_the_log
from bot.records.characters import Character
from bot.records.logged import LogEvent
from bot.records.redaction import Seen, seen, seen_events
from bot.rules.battle.battle import Battle, Step
from bot.rules.battle.events import Event, HealthChanged
from bot.rules.battle.fight import Combatant, Fight
from bot.rules.games import GAMES, AnySheet
from bot.rules.sheets.sheet import Sheet


class SavedStep(NamedTuple):
    """A step's result. Its events and characters are as the players may know them."""

    fight: Fight | None
    events: Sequence[Event]
    characters: dict[str, Seen]  # everyone in the battle, after the step
    log_events: list[LogEvent]
    unredacted_events: Sequence[Event]  # for what has to wait, and never for a card

    @property
    def news(self) -> list[str]:
        """Returns a card's lines on what else happened in the step, such as an effect's end."""
        return news_lines(self.events, self.characters)

    @property
    def irregularity_lines(self) -> list[str]:
        """Returns a card's lines on what was irregular in the step, such as acting out of turn."""
        return irregularity_lines(self.events, self.characters, self.fight)


def battle_of(table: Table, fight: Fight | None, others: Iterable[Character] = ()) -> Battle:
    """Builds a `Battle` from the fight, if there is one, and any `others` who take part."""
    characters = {character.id: character for character in others}
    if fight:
        fight, in_the_fight = _with_its_characters(table, fight)
        characters |= {character.id: character for character in in_the_fight}
    return Battle(
        fight,
        {who: character.sheet for who, character in characters.items()},
        table.switches,
        GAMES[fight.game].initiative if fight else None,
        away=frozenset(who for who, character in characters.items() if character.away),
    )


def _with_its_characters(table: Table, fight: Fight) -> tuple[Fight, list[Character]]:
    """Returns the fight, and the characters who are in it or are the target of a casting.

    Any combatant who has been deleted or has changed game is dropped from the fight.
    """
    ids = [combatant.id for combatant in fight.combatants]
    fighting = [c for c in table.store.characters.with_ids(ids) if c.game == fight.game]
    if len(fighting) < len(ids):
        fight = fight.without(set(ids) - {character.id for character in fighting})
    # A Power that is still being cast may be aimed at someone outside the fight.
    aimed_at = [who for c in fight.combatants if c.casting for who in c.casting.targets]
    return fight, [*table.store.characters.with_ids(aimed_at), *fighting]


def characters_of(table: Table, battle: Battle) -> dict[str, Character]:
    return {who: table.character(who) for who in battle.sheets}


def save_step(table: Table, step: Step) -> SavedStep:
    """Saves the sheets and the fight that a step changed, and makes its log events."""
    battle, events = step
    characters = characters_of(table, battle)
    log_events = list(for_the_log(events, battle.sheets))

    for who, sheet in battle.sheets.items():
        old_sheet = characters[who].sheet
        if sheet is not old_sheet:
            changed = characters[who].but(sheet=cast(AnySheet, sheet))
            characters[who] = table.store.characters.put(changed)
            log_events += _aeps_changed(who, old_sheet, sheet)
    if battle.fight and battle.fight != table.store.fights.get(battle.fight.channel):
        table.store.fights.put(battle.fight)

    falls = (e for e in events if isinstance(e, HealthChanged) and e.fell)
    log_events += [_fall_event(table, characters[fall.who]) for fall in falls]
    table.battle_events += events
    return SavedStep(
        fight=battle.fight,
        events=seen_events(events, characters),
        characters={who: seen(character) for who, character in characters.items()},
        log_events=log_events,
        unredacted_events=events,
    )


def _aeps_changed(who: str, was: Sheet, now: Sheet) -> list[logged.AepsChanged]:
    """Returns a log event if the AEPs (casting points) of the character `who` have changed."""
    before, after = was.aeps, now.aeps
    if before and after and before != after:
        return [logged.AepsChanged(who=who, was=before.current, now=after)]
    return []


def callers_combatants_up(table: Table, fight: Fight) -> list[Combatant]:
    """Returns the caller's combatants whose turn it is."""
    up = battle_of(table, fight).up
    return [combatant for combatant in up if table.is_callers_own(table.character(combatant.id))]


def _fall_event(table: Table, character: Character) -> logged.Fell:
    """Returns the log event for a fall. An NPC counts as a foe unless it fights for the party."""
    is_foe = character.is_foe  # outside a fight, any NPC but a companion
    if fights := table.store.fights.containing(character.id):
        is_foe = character.npc and all(character.id in fight.foe_ids for fight in fights)
    return logged.Fell(who=character.id, foe=is_foe, copy_of=character.copy_of)
