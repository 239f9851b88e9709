"""Exporting a character, or the whole server, as a file. A large export comes in parts."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from bot.actions.base.action import LONG_READING, action
from bot.actions.base.finding import acting_character
from bot.actions.base.table import Table
from bot.cards.card import Card, File, Tone, Verb, button
from bot.files.campaign import (
    MAX_EXPORTED_LINES,
    Campaign,
    ExportedLedgerLine,
    FileCharacter,
    Part,
    file_name,
)
from bot.files.contents import MAX_FILE
from bot.records.characters import NOT_A_COPY, Character
from bot.records.stashes import Stash
from bot.rules.reading.writing import as_stat_block, stat_block_file
from bot.rules.refusal import Refusal
from bot.rules.sheets.template import Template
from bot.rules.text.wording import counted
from bot.store import journal

# The bytes that a part can fill. The rest of its file is for settings and remembered effects.
_MAX_PART_BYTES = MAX_FILE - 2**19
_HOW_TO_IMPORT = "`/character import` reads this file."
_LEDGER_FIELDS = set(ExportedLedgerLine.model_fields)


class Bookmark(NamedTuple):
    """Where a part begins. Macros come first, and characters follow in the order of their ids."""

    part: int = 1
    macro_owner: int = 0
    character: str = ""
    line: int = 0  # the first line to export from that character's ledger


class _Part:
    """One file of an export. Each part is a valid export by itself."""

    def __init__(self, table: Table, start: Bookmark) -> None:
        self._store, self._start = table.store, start
        self._bytes_used = 0
        self.characters: list[str] = []
        self.macros: list[str] = []
        self.next_part_start: Bookmark | None = None  # is set once this part is full

    def make_room_for(self, stashes: Sequence[Stash]) -> None:
        """Counts the stashes against this part's size, as they go in the same file."""
        self._count_bytes([stash.model_dump_json() for stash in stashes])

    def add_macros(self) -> None:
        """Adds macros until this part is full. A member's macros are never split between parts."""
        owners_and_macros = self._store.macros_from(self._start.macro_owner)
        for owner, pairs in groupby(owners_and_macros, itemgetter(0)):
            macros = [macro for _, macro in pairs]
            self._count_bytes(macros)
            if self._is_overfull:
                self.next_part_start = Bookmark(self._start.part + 1, macro_owner=owner)
                return
            self.macros += macros

    def add_characters(self, ids: Iterable[str]) -> None:
        """Adds characters until this part is full. `ids` are sorted, and may begin before it."""
        for character_id in ids:
            if self.next_part_start is not None:
                return
            if character_id >= self._start.character:  # lower ids are in earlier parts
                (character,) = self._store.characters.stream(key=character_id)
                first_ledger_line = self._start.line if character_id == self._start.character else 0
                self._add(character, first_ledger_line)

    def _add(self, character: Character, first_line: int) -> None:
        """Adds a character, and its ledger from `first_line` on. Earlier lines are in other parts.

        A ledger is split only if it is too long for a file of its own.
        """
        without_ledger = as_file_character(character).but(earlier_lines=first_line)
        self._count_bytes([without_ledger.model_dump_json()])
        lines_that_fit = []
        for line in self._store.ledger.stream(first_line, character=character.id):
            line_json = line.model_dump_json(include=_LEDGER_FIELDS)
            self._count_bytes([line_json])
            if self._is_overfull:
                break
            lines_that_fit.append(line_json)

        next_part = Bookmark(self._start.part + 1, character=character.id, line=first_line)
        if not self._is_overfull:
            self.characters.append(without_ledger.with_ledger(lines_that_fit))
        elif self.characters or self.macros:  # the whole character waits for the next part
            self.next_part_start = next_part
        else:  # it is alone in this part, so its ledger is split
            self.characters.append(without_ledger.with_ledger(lines_that_fit))
            self.next_part_start = next_part._replace(line=first_line + len(lines_that_fit))

    def _count_bytes(self, texts: Sequence[str]) -> None:
        """Adds the texts' size to what this part has used."""
        # An import takes at most `MAX_EXPORTED_LINES` ledger lines. Short texts are counted as
        # `min_bytes_each`, so that a part is full before it has that many.
        min_bytes_each = MAX_FILE // MAX_EXPORTED_LINES + 1
        for text in texts:
            self._bytes_used += max(len(f"{text},\n".encode()), min_bytes_each)

    @property
    def _is_overfull(self) -> bool:
        """Returns whether this part has outgrown the bytes that one file has room for."""
        return self._bytes_used > _MAX_PART_BYTES

    def card(
        self, table: Table, title: str, text: str, campaign: Campaign, file_stem: str, who: str = ""
    ) -> Card:
        """Returns the card that carries this part's file, with a Next part button if there is more.

        `campaign` is all of the file but its characters and macros.
        `who` is the id of the exported character, or "" for a whole server.
        """
        buttons = []
        if self.next_part_start or self._start.part > 1:  # the export takes several files
            moment = journal.latest_change(self._store)  # the same in every part of one export
            part = Part(number=self._start.part, moment=moment, last=not self.next_part_start)
            campaign = campaign.but(part=part)
            title += f", part {part.number}"
            file_stem += f"-part-{part.number}"
            text += "\nIt is too large for one file. Import the parts in order. "
            if self.next_part_start:
                text += "**Press Next part for the rest.**"
                options = (who, *self.next_part_start, moment)  # those of the action `next_part`
                buttons.append(button("Next part", Verb.EXPORT_PART, *options, tone=Tone.PLAIN))
            else:
                text += "This is the last part."
        data = campaign.to_file(self.characters, self.macros)
        file = File(file_name(file_stem, table.caller.now, "json"), data)
        return Card(title, text, private=True, file=file, buttons=buttons)


def as_file_character(character: Character) -> FileCharacter:
    """Returns the character without its ledger."""
    fields = {name: value for name, value in character if name in FileCharacter.model_fields}
    # The template is left out if an import can rebuild it from the sheet.
    changed_by_play = character.template != Template.of(character.sheet)
    template = character.template if changed_by_play else None
    return FileCharacter(npc=character.npc, **fields).but(template=template)


@action("exporting.export_character", LONG_READING)
def export_character(table: Table, who: str | None, text: bool) -> Card:
    """Exports a character as a JSON file or, with `text`, as a stat block."""
    character = acting_character(table, who, in_play=False)
    if not text:
        return _export_character(table, character, Bookmark())
    file = File(file_name(character.name, table.caller.now, "txt"), _stat_block_of(character))
    return Card(character.name, _HOW_TO_IMPORT, private=True, file=file)


def _stat_block_of(character: Character) -> bytes:
    sheet, template = character.sheet, character.template
    if template and not character.companion:  # as a GM wrote it, with dice such as `2d6 gp`
        sheet = sheet.but(gear=template.gear, routine=template.routine, unrolled=template.unrolled)
    about = {"name": character.name, "game": sheet.game, "npc": "yes" if character.npc else "no"}
    return stat_block_file(about, as_stat_block(sheet))


def _export_character(table: Table, character: Character, start: Bookmark) -> Card:
    """Exports a character as JSON. A long ledger takes several files, so it resumes at `start`."""
    table.require_control(character)
    part = _Part(table, start)
    part.add_characters([character.id])
    name, no_server_data = character.name, Campaign()
    return part.card(table, name, _HOW_TO_IMPORT, no_server_data, file_stem=name, who=character.id)


@action("exporting.export_server", LONG_READING)
def export_server(table: Table) -> Card:
    return _export_server(table, Bookmark())


def _export_server(table: Table, start: Bookmark) -> Card:
    """Exports the server's data from `start` on, as far as fits in one file."""
    table.require_gm("export the server's data")
    store = table.store
    part = _Part(table, start)
    stashes = _stashes(table) if start.part == 1 else ()
    part.make_room_for(stashes)
    if not start.character:  # a part that starts at a character is past all the macros
        part.add_macros()
    part.add_characters(listing.id for listing in store.listings(fight=NOT_A_COPY))
    campaign = Campaign(
        server=store.server,
        settings=table.settings,
        tables=tuple(store.table_games.all()),
        effects=tuple(store.effects.all()),
        stashes=stashes,
    )
    text = (
        f"{counted(len(part.characters), 'character')} with their Merit ledgers, "
        f"{counted(len(part.macros), 'macro')}, the stashes and the settings. "
        "`/data import` reads this file."
    )
    return part.card(table, "This server's data", text, campaign, file_stem="campaign")


def _stashes(table: Table) -> tuple[Stash, ...]:
    """Returns each table's stash, with an empty one for a players' table that has none.

    Importing an empty stash clears the table's stash. Without that, a sword stashed after the
    export would be doubled: one in the stash, and one on the imported character.
    """
    by_seat = {c.seat: Stash(seat=c.seat) for c in table.store.listings() if c.owner and c.seat}
    for stash in table.store.stashes.all():
        by_seat[stash.seat] = stash
    return tuple(by_seat.values())


@action("exporting.next_part", LONG_READING)
def next_part(
    table: Table,
    who: str,
    part: int,
    owner: int,
    character: str,
    line: int,
    moment: int | None = None,
) -> Card:
    """Exports the next file of a long export. `who` is a character's id, or "" for the server.

    `moment` is the server's latest change when the previous file was made. The other options are
    the `Bookmark` where this file begins.
    """
    if moment != journal.latest_change(table.store):
        raise Refusal(
            "Play has changed something since the last part, so the next would not fit it. "
            "Export again from the start."
        )
    start = Bookmark(part, owner, character, line)
    if who:
        return _export_character(table, table.character(who), start)
    return _export_server(table, start)
