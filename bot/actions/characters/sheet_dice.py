"""Rolling the dice on a player's sheet, however they came to be there."""

from dataclasses import replace

from bot.actions.base.action import Done
from bot.actions.base.table import Table
from bot.cards.edits import sheet_dice_card
from bot.records import logged
from bot.records.redaction import seen


def roll_dice_on_players_sheets(table: Table, done: Done) -> Done:
    """Rolls the dice, such as `2d6 gp`, on each player's sheet that the action saved.

    Returns `done` with their log events, and a card of the rolls.
    """
    saved = [new.id for _, new in table.store.changed_characters() if new and new.owner]
    rolls, events = [], list(done.log_events)
    for character in table.store.characters.with_ids(saved):
        sheet, results = character.sheet.rolled(table.roll)
        if results:
            table.store.characters.put(character.but(sheet=sheet))
            rolls.append((seen(character), results))
            changes = logged.entry_changes(character.sheet, sheet)
            events.append(logged.Edited(who=character.id, changes=changes))
    if not rolls:
        return done
    return replace(done, log_events=events, notices=[*done.notices, sheet_dice_card(rolls)])
