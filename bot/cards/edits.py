"""The form, and cards for what an edit changes."""

from collections.abc import Mapping, Sequence

from bot.cards.card import Box, Button, Card, File, Form, Verb, control_id
from bot.cards.items import armor_in_all, request_card
from bot.cards.rolls import working
from bot.cards.sheets import with_its_use
from bot.cards.text import as_many_as_fit, escaped, italic_note, lines
from bot.records.offers import Draft
from bot.records.redaction import Seen
from bot.rules.dice.roller import RollResult
from bot.rules.games import GAMES
from bot.rules.sheets.entries import Gear, Heading, changed_entries
from bot.rules.sheets.sheet import Sheet
from bot.rules.sheets.unrolled import Unrolled


def sheet_form(draft: Draft, offer: str, submit: Verb = Verb.SUBMIT) -> Form:
    """Returns the form for typing a sheet. `offer` is the id under which `draft` is stored."""
    words = GAMES[draft.game].blank.words
    readers = "only GMs can read these" if draft.npc else "the table can read these"
    boxes = []
    for heading, title in words.headings.items():
        label = f"{title} ({readers})" if heading is Heading.NOTES else title
        text, example = draft.boxes.get(heading, ""), words.examples.get(heading, "")
        boxes.append(Box(label, title.lower(), text, example))
    return Form(draft.name, control_id(submit, offer), boxes)


def sheet_changes(before: Sheet, after: Sheet) -> list[str]:
    """Describes each change between two sheets, in plain text."""
    words = after.words
    rows = []
    # `entry` is the same as `now`, or as `was` if the entry has been removed.
    for entry, was, now in changed_entries(before.entries(), after.entries()):
        if entry.heading is Heading.NOTES:
            rows.append("Notes changed" if now else "Notes removed")
        elif now is None:
            rows.append(f"Removed {before.written(entry)}")
        elif was is None and isinstance(entry, Gear):
            rows.append(f"Added {with_its_use(after, entry)}")
        elif was is None:
            rows.append(f"Added {after.written(entry)} to {words.headings[entry.heading]}")
        elif now.name == was.name and (text_after_name := now.value_text(words.unit)):
            rows.append(f"{before.written(was)} → {text_after_name}")  # such as `Speed 10 → 12`
        else:
            rows.append(f"{before.written(was)} → {after.written(now)}")
    armor_pieces = sum(item.armor is not None for item in after.gear)
    if before.armor != after.armor and armor_pieces > 1:
        rows.append(armor_in_all(words, after.armor))
    return rows or ["The order of entries changed"]


def _edits_of(was: Seen, now: Seen) -> list[str]:
    """Describes the changes to a character's sheet.

    If there are none, the edit was to the sheet that an NPC's copies start with.
    """
    if was.sheet.entries() != now.sheet.entries():
        return sheet_changes(was.sheet, now.sheet)
    return [
        f"For its copies: {change}"
        for change in sheet_changes(was.sheet_for_a_copy(), now.sheet_for_a_copy())
    ]


def edit_card(was: Seen, now: Seen) -> Card:
    """Lists an edit's changes, and any new warning, such as `No Hit%: cannot attack.`"""
    rows = list(map(escaped, _edits_of(was, now)))
    new_warnings = [
        italic_note(warning)
        for warning in now.sheet.warnings()
        if warning not in was.sheet.warnings()
    ]
    text = lines(as_many_as_fit(rows, 3_000), *new_warnings)
    return Card(f"{now.name}'s sheet is changed", text)


def sheet_dice_card(rolls: Sequence[tuple[Seen, Mapping[Unrolled, RollResult]]]) -> Card:
    """Lists the dice written on each character's sheet, such as `2d6 gp`, and what they rolled."""
    rows = []
    for character, results in rolls:
        for dice, result in results.items():
            label = f"{escaped(character.name)}'s {escaped(dice.name)}"
            rows.append(f"{label}: {working(result, room=300)} = **{result.total}**")
    return Card("Rolled for the sheet", as_many_as_fit(rows))


def portrait_card(character: Seen) -> Card:
    news = "has a new portrait" if character.portrait else "has no portrait now"
    text = escaped(f"{character.name} {news}.")
    return Card("", text, portrait=character.portrait)


def pending_edits_card(
    edits: Sequence[tuple[Seen, Sheet]], why: str, buttons: Sequence[Button]
) -> Card:
    """Returns the card on which a GM approves edits. A list that is too long is also attached.

    `edits` pairs each character with the sheet asked for, and `why` says why a GM is needed.
    """
    descriptions = []
    for character, sheet in edits:
        descriptions += [
            f"{character.name}: {change}" for change in sheet_changes(character.sheet, sheet)
        ]
        if sheet.notes not in ("", character.sheet.notes):
            descriptions.append(_new_notes(character.sheet.notes, sheet.notes))
    rows = list(map(escaped, descriptions))
    text = as_many_as_fit(rows)
    all_fit = text == "\n".join(rows)
    file = None if all_fit else File("changes.txt", "\n".join(descriptions).encode())
    return request_card(text, why, buttons, file)


def _new_notes(old: str, new: str) -> str:
    """Quotes the new notes, or only the lines that they add to the end of the old ones."""
    if old and new.startswith(f"{old}\n"):
        addition = new.removeprefix(f"{old}\n")
        return f"Added: “{addition}”"
    return f"“{new}”"
