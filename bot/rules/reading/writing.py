"""Writes entries as text: a stat block that reads back the same, or a proposal's outcome."""

from collections.abc import Mapping, Sequence
from itertools import groupby

from bot.rules.reading.choices import REMOVE
from bot.rules.reading.meanings import kind_of
from bot.rules.reading.reader import read_lines
from bot.rules.reading.stat_block import Kind, Line, in_double_quotes, split_into_lines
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
    sheet = sheet.without_absent_weapons()
    rows = []
    for heading, entries in groupby(sheet.entries(), lambda entry: entry.heading):
        text = ", ".join(written_to_read_back(entry, sheet) for entry in entries)
        rows.append(f"{sheet.words.headings[heading].lower()}: {text}")
    return "\n".join(rows)


def stat_block_file(about: Mapping[str, str], entries: str) -> bytes:
    """Returns a file with a `label: value` row for each item of `about`, and then the `entries`.

    `about` describes the character, as in `{"name": "Ann", "game": "extacy"}`.
    """
    rows = [f'name: "{about["name"]}"']
    rows += [f"{label}: {value}" for label, value in about.items() if label != "name"]
    return "\n".join([*rows, entries, ""]).encode()


def written_to_read_back(entry: Entry, sheet: Sheet) -> str:
    """Returns the entry as text, with quotes round whatever would otherwise be misread."""
    if isinstance(entry, Routine):
        return sheet.written(entry.but(weapons=tuple(map(_quoted_if_need_be, entry.weapons))))
    if isinstance(entry, Gear):
        # Text cannot say that `sword #2` was once `sword`, so that would never read back.
        entry = entry.but(own_name=None)
    text = sheet.written(entry)
    if isinstance(entry, Notes):
        reads_as_one_note = split_into_lines(f"notes: {text}") == [Line(Heading.NOTES, text)]
        return text if reads_as_one_note else in_double_quotes(text)
    if _reads_back(text, entry, sheet):
        return text
    if isinstance(entry, Detail):  # a label with free text
        return f"{entry.name}: {in_double_quotes(entry.text)}"
    return _spelled_out(entry, sheet)


def _spelled_out(entry: Entry, sheet: Sheet) -> str:
    """Writes an entry whose usual text would be misread, in a form that is harder to mistake.

    Gear gets a word for each number: `sword d8 damage hit 55`. If need be, the name is quoted too.
    """
    if isinstance(entry, Gear):
        with_ammunition_quoted = (
            entry.but(uses=in_double_quotes(entry.uses)) if entry.uses else entry
        )
        facts = with_ammunition_quoted.labelled_value_text(sheet.words.unit)
    else:
        facts = entry.value_text(sheet.words.unit)
    text = f"{entry.name} {facts}".rstrip()
    if _reads_back(text, entry, sheet):
        return text
    return f"{in_double_quotes(entry.name)} {facts}".rstrip()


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


def _quoted_if_need_be(weapon: str) -> str:
    """Quotes a name that could be misread in a routine, such as `Mk 2` or `ball and chain`."""
    is_only_letters = weapon.replace(" ", "").isalpha()
    has_a_separator = {"and", "then"} & set(weapon.split())
    return weapon if is_only_letters and not has_a_separator else in_double_quotes(weapon)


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
