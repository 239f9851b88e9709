"""Cards for imports."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from bot.cards.card import (
    MAX_CHOICES,
    Button,
    Card,
    Choice,
    File,
    Select,
    Tone,
    Verb,
    as_selects,
    button,
    select,
)
from bot.cards.sheets import merits_line, with_its_use
from bot.cards.text import (
    as_many_as_fit,
    escaped,
    escaped_but_for_code,
    escaped_to_fit,
    italic_note,
    lines,
)
from bot.records.imports import Column, Preview, Use
from bot.records.redaction import Seen
from bot.rules.games import GAMES
from bot.rules.sheets.entries import Heading
from bot.rules.text.wording import counted, listed, quote, shorten

_MAX_ROW_LENGTH = 400
_MOST_NAMES = 8
_TITLES_PER_USE = 12
_COLUMN_SELECTS = 3


class DryRun(NamedTuple):
    replaces: Mapping[str, str]  # names, by id
    new_count: int
    npc_count: int
    notes: Sequence[str]
    possible: bool


def _use_label(use: str, game: str) -> str:
    """Returns the label for what a column holds, in the game's own words, such as `Soak`."""
    words = GAMES[game].blank.words
    labels: dict[str, str] = {
        Use.ABILITY: words.ability,
        Use.ARMOR: words.armor,
        Use.CURRENT_HEALTH: f"Current {words.health}",
        Use.ENTRIES: "Gear or entries",
    }
    return labels.get(use, use)


def _importance(column: Column) -> tuple[int, str]:
    """Sorts columns by their use, with names first, and notes and unused ones last."""
    if column.use == Use.NAME:
        return 0, column.use
    if column.use in (Use.NOTES, Use.NOTHING):
        return 2, column.use
    return 1, column.use


def preview_card(preview: Preview, dry_run: DryRun, offer: str) -> Card:
    """Shows how a file is read, and what importing it would do. `offer` is the import's id."""
    columns = sorted(preview.columns, key=_importance)
    # A dry run that was refused counts no characters, so the file's rows are counted instead.
    count = dry_run.new_count + len(dry_run.replaces) if dry_run.possible else len(preview.names)
    text = _preview_text(preview, columns, dry_run)
    uncut_lines = _uncut_lines(preview, columns, dry_run)
    card_has_all = all(escaped_but_for_code(line) in text for line in uncut_lines)
    return Card(
        f"Import {counted(count, 'character')}?",
        text,
        Tone.WAITING,
        private=True,
        selects=_selects(preview, columns, offer),
        buttons=_buttons(preview.game, dry_run, offer),
        file=None if card_has_all else File("preview.txt", "\n".join(uncut_lines).encode()),
    )


def _preview_text(preview: Preview, columns: Sequence[Column], dry_run: DryRun) -> str:
    words = GAMES[preview.game].blank.words
    names = [shorten(name, 30) for name in preview.names]
    no_health = all(column.use != words.health for column in columns)
    return lines(
        escaped(f"Sheet: {preview.page}") if preview.other_pages else "",
        escaped(f"{words.game}: {listed(names, most=5)}") if names else "No row can be read.",
        _npc_warning(dry_run.npc_count, columns),
        _names_line("Replaces", list(dry_run.replaces.values())),
        _names_line("Will have no attack", preview.unarmed),
        escaped_to_fit([*preview.warnings, *dry_run.notes], 600),
        "\n**How the columns are read**",
        _columns_by_use(columns, preview.game),
        italic_note(f"No column is read as {words.health}.") if no_health else "",
        _section(f"Left out: {len(preview.left_out):,}", preview.left_out),
        _section(f"Not sure of {counted(len(preview.remarks), 'cell')}", preview.remarks),
    )


def _columns_by_use(columns: Sequence[Column], game: str) -> str:
    """Lists the columns' titles on a row for each use. They must come sorted by use."""
    rows = []
    for use, group in groupby(columns, lambda column: column.use):
        titles = listed([shorten(column.title, 24) for column in group], most=_TITLES_PER_USE)
        rows.append(f"**{escaped(_use_label(use, game))}**: {escaped(titles)}")
    return as_many_as_fit(rows, 1_000)


def _uncut_lines(preview: Preview, columns: Sequence[Column], dry_run: DryRun) -> list[str]:
    """Returns in full the lines that the preview's card may have cut short."""
    details = [*preview.left_out, *preview.remarks]
    for title, names in (("Replaces", dry_run.replaces.values()), ("No attack", preview.unarmed)):
        if len(names) > _MOST_NAMES:
            details.append(f"{title}: {', '.join(names)}")
    if len(columns) > _TITLES_PER_USE:
        details += [f"{c.title}: {_use_label(c.use, preview.game)}" for c in columns]
    return details


def _buttons(game: str, dry_run: DryRun, offer: str) -> list[Button]:
    """Returns the preview's buttons. `game` is the one that the file is now read as."""
    buttons = []
    if dry_run.possible:
        buttons.append(button("Import", Verb.IMPORT_AS_SHOWN, offer, tone=Tone.PLAIN))
    if dry_run.replaces and dry_run.new_count:
        buttons.append(button("Add only the missing", Verb.IMPORT_MISSING, offer))
    buttons += [
        button(f"As {other.title()}", Verb.IMPORT_GAME, offer, other)
        for other in GAMES
        if other != game
    ]
    return [*buttons, button("Cancel", Verb.DISMISS, offer)]


def _npc_warning(count: int, columns: Sequence[Column]) -> str:
    """Warns that the import makes `count` NPCs, or returns "" if it makes none."""
    if not count:
        return ""
    text = (
        f"This makes {counted(count, 'NPC')}. For players' characters, add an NPC column of `no`."
    )
    if any(column.use == Use.MERITS for column in columns):
        text += " An NPC's Merits are dropped."
    return escaped_but_for_code(text)


def _names_line(title: str, names: Sequence[str]) -> str:
    """Returns a line such as `**Replaces**: Aria and Bran`, or "" if there are no names."""
    shown = listed([shorten(name, 24) for name in names], most=_MOST_NAMES)
    return f"**{title}**: {escaped(shown)}" if names else ""


def _section(title: str, rows: Sequence[str]) -> str:
    """Returns a bold title over as many of the rows as fit, or "" if there are no rows."""
    return lines(f"\n**{title}**", escaped_to_fit(rows, 650)) if rows else ""


def _selects(preview: Preview, columns: Sequence[Column], offer: str) -> list[Select]:
    """Returns the preview's selects. `columns` come most important first, as not all may fit."""
    listed_columns = sorted(
        columns[: MAX_CHOICES * _COLUMN_SELECTS], key=lambda column: column.number
    )
    choices = [
        Choice(c.title, str(c.number), _use_label(c.use, preview.game)) for c in listed_columns
    ]
    selects = as_selects("Change a column", choices, Verb.IMPORT_COLUMN, offer)
    if preview.other_pages:  # the file is a workbook with other tables
        # A choice's value can have at most 100 characters.
        worksheets = [Choice(title, title[:100]) for title in preview.other_pages]
        selects.append(select("Read another sheet", worksheets, Verb.IMPORT_PAGE, offer))
    return selects


def column_card(column: Column, game: str, offer: str) -> Card:
    """Asks what a file's column holds, with a button for each use and a select of abilities."""
    sheet = GAMES[game].blank
    uses = [Use.NAME, *sheet.reader.RATINGS, Use.CURRENT_HEALTH]
    if game == "extacy":
        uses.append(Use.STAT)
    uses += [Use.ABILITY, Use.WEAPON, Use.ARMOR, Use.SUPPLY, Use.ENTRIES, Use.NOTES, Use.NOTHING]
    abilities = [Choice(name, name) for name in sorted(sheet.reader.ABILITIES)]
    current_use = _use_label(column.use, game)
    return Card(
        f"How is {column.title} read?",
        escaped_but_for_code(
            f"It has cells such as {quote(column.sample)}, and is now: {current_use}."
        ),
        Tone.WAITING,
        private=True,
        selects=as_selects(sheet.words.ability, abilities, Verb.IMPORT_USE, offer, column.number),
        buttons=[
            button(_use_label(use, game), Verb.IMPORT_USE, offer, column.number, use)
            for use in uses
        ],
    )


def replace_card(
    replaced_names: Sequence[str], new_count: int, notes: Sequence[str], offer: str
) -> Card:
    """Asks whether an import may replace characters. It also adds `new_count` new ones."""
    text = f"This import replaces {escaped(listed(replaced_names, most=20))}"
    buttons = [button("Replace", Verb.IMPORT, offer, tone=Tone.BAD)]
    if new_count:
        text += f", and adds {new_count:,} new"
        buttons.append(button("Add only the missing", Verb.IMPORT_MISSING, offer, tone=Tone.PLAIN))
    return Card(
        "Replace what is here?",
        lines(
            f"{text}. `/undo` can take it all back.",
            escaped_to_fit(notes, 1_500),
        ),
        Tone.WAITING,
        private=True,
        buttons=[*buttons, button("Cancel", Verb.DISMISS, offer)],
    )


def imported_card(entries_by_name: Mapping[str, str], notes: Sequence[str]) -> Card:
    """Lists what was imported. If that does not fit on the card, it is attached as a file."""
    first_fifty = list(entries_by_name.items())[:50]
    rows = [
        f"**{escaped(name)}**: {escaped(shorten(entries, _MAX_ROW_LENGTH))}"
        for name, entries in first_fifty
    ]
    text = as_many_as_fit(rows, 2_800, total=len(entries_by_name))
    no_row_is_cut = all(len(entries) <= _MAX_ROW_LENGTH for entries in entries_by_name.values())
    card_has_all = text == "\n".join(rows) and no_row_is_cut
    listing = "".join(f"{name}: {entries}\n" for name, entries in entries_by_name.items())
    return Card(
        f"Imported {counted(len(entries_by_name), 'character')}",
        lines(text, *map(escaped_but_for_code, notes)),
        Tone.GOOD,
        file=None if card_has_all else File("imported.txt", listing.encode()),
    )


def import_receipt(character: Seen) -> dict[str, str]:
    """Returns one item for `imported_card`: `{"Goblin (NPC)": its whole sheet on one line}`."""
    sheet = character.sheet
    parts = [merits_line(character.merits)] if character.merits.awarded else []
    parts += [with_its_use(sheet, e) for e in sheet.entries() if e.heading is not Heading.NOTES]
    if sheet.notes:
        parts.append(f"Notes: “{' '.join(sheet.notes.split())}”")
    title = f"{character.name} (NPC)" if character.npc else character.name
    return {title: shorten(" ".join([*sheet.warnings(), ", ".join(parts)]), 4_000)}
