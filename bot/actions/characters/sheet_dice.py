"""Rolling the dice on a player's sheet, however they came to be there."""

from bot.actions.base.action import Done
from bot.actions.base.table import Table
from bot.cards.edits import sheet_dice_card
from bot.records import logged
from bot.records.redaction import seen


def roll_players_dice(table: Table, done: Done) -> None:
    """Rolls the dice, such as `2d6 gp`, on each player's sheet that the action saved.

    The log events and a card of the rolls are added to `done`.
    """
    saved = [new.id for _, new in table.store.changed_characters() if new and new.owner]
    rolls = []
    for character in table.store.characters.with_ids(saved):
        sheet, results = character.sheet.rolled(table.roll)
        if results:
            table.store.characters.put(character.but(sheet=sheet))
            rolls.append((seen(character), results))
            changes = logged.entry_changes(character.sheet, sheet)
            event = logged.Edited(who=character.id, changes=changes)
            done.log_events = [*done.log_events, event]
    if rolls:
        done.notices = [*done.notices, sheet_dice_card(rolls)]
