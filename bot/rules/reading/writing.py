"""Writes entries as text: a stat block that reads back the same, or a proposal's outcome."""

from collections.abc import Mapping, Sequence
from itertools import groupby

from bot.rules.reading.choices import REMOVE
from bot.rules.reading.meanings import kind_of
from bot.rules.reading.reader import read_lines
from bot.rules.reading.stat_block import Kind, Line, quoted, split_into_lines
from bot.rules.sheets.entries import (
    Detail,
    Edit,
    Entry,
    Gear,
    Heading,
    Notes,
    Rating,
    Routine,
    named_among,
)
from bot.rules.sheets.sheet import Sheet


def as_stat_block(sheet: Sheet) -> str:
    """Returns the sheet as text, with a row for each heading, such as `gear: axe d8, rope`."""
    sheet = sheet.as_it_stands()  # forgets weapons that have left it, as by a hand-over
    rows = []
    for heading, entries in groupby(sheet.entries(), lambda entry: entry.heading):
        text = ", ".join(written_to_read_back(entry, sheet) for entry in entries)
        rows.append(f"{sheet.words.headings[heading].lower()}: {text}")
    return "\n".join(rows)


def stat_block_file(about: Mapping[str, str], entries: str) -> bytes:
    """Returns a file that says `about` its character, such as its name, and then has `entries`."""
    rows = [f'name: "{about["name"]}"', *(f"{k}: {v}" for k, v in about.items() if k != "name")]
    return "\n".join([*rows, entries, ""]).encode()


def written_to_read_back(entry: Entry, sheet: Sheet) -> str:
    """Returns the entry as text, with quotes round whatever would otherwise be misread."""
    if isinstance(entry, Routine):
        names = (
            name if _needs_no_quotes_in_a_routine(name) else quoted(name) for name in entry.weapons
        )
        return sheet.written(entry.but(weapons=tuple(names)))
    if isinstance(entry, Gear):
        entry = entry.but(own_name=None)  # text has no way to say `own_name`
    text = sheet.written(entry)
    if isinstance(entry, Notes):
        return (
            text
            if split_into_lines(f"notes: {text}") == [Line(Heading.NOTES, text)]
            else quoted(text)
        )
    if isinstance(entry, Detail):
        return text if _reads_back(text, entry, sheet) else f"{entry.name}: {quoted(entry.text)}"
    return text if _reads_back(text, entry, sheet) else _spelled_out(entry, sheet)


def _spelled_out(entry: Entry, sheet: Sheet) -> str:
    """Writes gear with a word for each number, as in `sword d8 damage hit 55`.

    Any entry that would still be misread gets quotes round its name.
    """
    if isinstance(entry, Gear):
        quoted_ammunition = quoted(entry.uses) if entry.uses else entry.uses
        after_name = entry.but(uses=quoted_ammunition).labelled_value_text(sheet.words.unit)
    else:  # only gear has a form with labels
        after_name = entry.value_text(sheet.words.unit)
    spelled_out = f"{entry.name} {after_name}".rstrip()
    if _reads_back(spelled_out, entry, sheet):
        return spelled_out
    return f"{quoted(entry.name)} {after_name}".rstrip()


def _reads_back(text: str, entry: Entry, sheet: Sheet) -> bool:
    """Returns whether the text would be read as exactly this entry of the sheet, with no review."""
    if isinstance(entry, Rating) and entry.name == "AEP":
        return True  # it cannot be tried alone, as it is read only on a sheet with Speed
    is_quoted = text.startswith('"')
    if isinstance(entry, Gear) and not is_quoted:
        other_gear = [item for item in sheet.gear if item.name != entry.name]
        if named_among(other_gear, entry.name):  # as `arrow` would join a stack of `arrows`
            return False
    reading = read_lines(sheet.blank(), split_into_lines(text, entry.heading))
    as_read = reading.edit_if_settled()  # None if the text has a mistake or needs a review
    if as_read and isinstance(entry, Rating | Gear) and entry.rolled_with:
        # The text `gold x2d6` omits the number that the entry holds, so compare the two as text.
        return [sheet.written(each) for each in as_read.entries] == [sheet.written(entry)]
    return as_read == Edit((entry,))


def _needs_no_quotes_in_a_routine(weapon: str) -> bool:
    return weapon.replace(" ", "").isalpha() and not {"and", "then"} & set(weapon.split())


def kind_name(kind: Kind, sheet: Sheet) -> str:
    """Returns the word that the sheet's game uses for the kind."""
    words = sheet.words
    own = {Kind.RATING: words.rating, Kind.ABILITY: words.ability, Kind.ARMOR: words.armor}
    return own.get(kind, kind.title())


def choice_outcome(choice: str, entries: Sequence[Entry], sheet: Sheet) -> str:
    """Says what a choice would do, as in `Supply: wolf hides x12`."""
    if choice == REMOVE:
        return f"Remove {sheet.written(entries[0])}"
    if not entries:
        return "Leave out"
    besides_notes = [entry for entry in entries if not isinstance(entry, Notes)]
    if not besides_notes:
        return "Note"
    text = ", ".join(f"{kind_name(kind_of(e), sheet)}: {sheet.written(e)}" for e in besides_notes)
    return text if len(besides_notes) == len(entries) else f"{text}, and a note"
