"""The slow parts of an import, which a worker runs: reading the file, and making its rows."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from bot.actions.base.table import Caller, new_ids
from bot.cards.imports import import_receipt
from bot.files.campaign import Campaign, ExportedLedgerLine, FileCharacter, PackedCharacter
from bot.files.contents import Kinds, Unreviewed
from bot.records.characters import Character
from bot.records.imports import Choices, Preview, Upload
from bot.records.ledger import LedgerLine
from bot.records.redaction import Seen
from bot.rules.games import AnySheet
from bot.rules.lejendary.merits import Merits
from bot.rules.reading.stat_block import Kind
from bot.rules.sheets.template import Template
from bot.rules.text.names import fold
from bot.store.repositories import CHARACTERS, LEDGER, MACROS, Row

_FIRST_ID = 1_000  # leaves the lower serials to the interaction's own transactions


class FileContents(NamedTuple):
    """A file's contents, in a form that costs the bot's own process little time or memory."""

    characters: Sequence[PackedCharacter]
    campaign: Campaign | None
    macros: Mapping[str, Row]
    preview: Preview | None
    kinds: Mapping[str, Kind]


def read_file(upload: Upload, choices: Choices, kinds: Kinds) -> FileContents | Unreviewed:
    """Reads an upload. A stat block that its sender must review first gives `Unreviewed`.

    `choices` are the sender's, such as the game. `kinds` holds the server's answers from earlier
    reviews, by game, such as that `net` is a weapon.
    """
    from bot.files.uploads import read_upload  # only workers load the readers

    contents = read_upload(upload, choices, kinds)
    if isinstance(contents, Unreviewed):
        return contents
    macros = {row.key: row for row in map(MACROS.row, contents.macros)}
    return FileContents(
        contents.characters, contents.campaign, macros, contents.preview, contents.kinds
    )


class ImportedCharacter(NamedTuple):
    """A character from the file, with the rows of the one that it replaces."""

    packed: PackedCharacter
    old: Row | None
    old_ledger: Sequence[Row]

    @property
    def json_length(self) -> int:
        """Returns how much JSON its import must parse: the file's, and that of the stored rows."""
        rows = filter(None, [self.old, *self.old_ledger])
        return len(self.packed.json) + sum(len(row.data) for row in rows)


class Importer(NamedTuple):
    caller: Caller
    is_gm: bool
    played: Mapping[int | None, int]  # each player's highest `played`
    ids: frozenset[str]  # the ids of the server's characters
    caller_inherits_a_lock: bool  # since they last played a locked character
    exporting_server: int | None  # the source server, when importing a whole server's data


@dataclass
class Batch:
    """The rows that an import will write, and what to report about them."""

    characters: dict[str, Row] = field(default_factory=dict)  # by id
    ledger: dict[str, Row | None] = field(default_factory=dict)
    members: set[int | None] = field(default_factory=set)  # the members that those rows name
    receipts: dict[str, str] = field(default_factory=dict)  # each sheet as it was read, by name
    waiting: list[tuple[Character, AnySheet]] = field(default_factory=list)  # edits for a GM
    merits_left_out: bool = False


def make_batch(importer: Importer, imported: Sequence[ImportedCharacter]) -> Batch:
    """Returns the rows to write for the imported characters and their ledgers."""
    maker = _BatchMaker(importer)
    for character in imported:
        maker.add(character)
    return maker.batch


class _BatchMaker:
    def __init__(self, importer: Importer) -> None:
        self.batch = Batch()
        self._importer = importer
        self._fresh_ids = new_ids(importer.caller, _FIRST_ID)
        self._highest_played = Counter(importer.played)  # by owner; it marks their active one

    def add(self, imported: ImportedCharacter) -> None:
        """Adds one character's rows to the batch or, if a GM must approve it, its edit."""
        importer, batch = self._importer, self.batch
        in_file = imported.packed.unpacked()
        old = CHARACTERS.load(imported.old.data) if imported.old else None
        if importer.exporting_server:  # the file is a whole server's export
            character = _from_server_export(importer, in_file, old, self._free_id(in_file.id))
        elif old:
            character = _replacing(importer, in_file, old)
            if not importer.is_gm and old.why_edit_needs_approval(character.sheet):
                batch.waiting.append((old, character.sheet))
                return
        else:
            character = self._put_in_play(_new_character(importer, in_file, next(self._fresh_ids)))
        character = self._with_merits(character, in_file, old, imported.old_ledger)

        batch.characters[character.id] = CHARACTERS.row(character)
        batch.members.add(character.owner)
        # Nothing is redacted: the card that reports an NPC's import is private.
        batch.receipts |= import_receipt(Seen(character))

    def _free_id(self, wanted: str | None) -> str:
        """Returns the file's id, `wanted`, if no character has it, or else a fresh one."""
        in_use = wanted in self._importer.ids or wanted in self.batch.characters
        return wanted if wanted and not in_use else next(self._fresh_ids)

    def _put_in_play(self, character: Character) -> Character:
        """Returns a new character as its player's active one. An NPC stays as it is."""
        if not character.owner:
            return character
        self._highest_played[character.owner] += 1  # the highest `played` is the active one
        is_the_callers = character.owner == self._importer.caller.user
        locked = is_the_callers and self._importer.caller_inherits_a_lock
        return character.but(played=self._highest_played[character.owner], locked=locked)

    def _with_merits(
        self,
        character: Character,
        in_file: FileCharacter,
        old: Character | None,
        old_ledger: Sequence[Row],
    ) -> Character:
        """Returns `character`, which is about to be saved, with any Merits that may be imported.

        `in_file` is what the file says of it. `old` and `old_ledger` are what the server has now.
        """
        if self._importer.exporting_server:  # a whole server's export is restored as it is
            return self._with_ledger(character, in_file, old, old_ledger)
        if not in_file.merits:
            return character
        if character.npc or not self._importer.is_gm:  # only a GM gives Merits, and only to players
            if in_file.merits.awarded:
                self.batch.merits_left_out = True
            return character
        if in_file.ledger:
            return self._with_ledger(character, in_file, old, old_ledger)
        if in_file.merits != character.merits:  # a bare number, as in a table's Merits column
            return self._with_merits_set_to(character, in_file.merits)
        return character

    def _with_ledger(
        self,
        character: Character,
        in_file: FileCharacter,
        old: Character | None,
        old_ledger: Sequence[Row],
    ) -> Character:
        """Returns the character with the file's Merits, and replaces its ledger with the file's.

        A long ledger is exported in several files. If this file starts at the ledger's line 501,
        `in_file.earlier_lines` is 500, and the first 500 stored lines are kept.
        """
        character = character.but(merits=in_file.merits or Merits())
        replaceable_rows = old_ledger[in_file.earlier_lines :]
        unchanged_count = _lines_in_common(in_file.ledger, replaceable_rows)
        has_every_line = unchanged_count == len(in_file.ledger)
        is_imported_already = has_every_line and old and old.merits == character.merits
        if is_imported_already:  # stored lines after this file's last are not deleted
            return character
        for row in replaceable_rows[unchanged_count:]:
            self.batch.ledger[row.key] = None  # deletes it
        for line in in_file.ledger[unchanged_count:]:
            key = next(self._fresh_ids)
            self.batch.ledger[key] = LEDGER.row(
                LedgerLine(id=key, character=character.id, **dict(line))
            )
        self.batch.members.update(line.by for line in in_file.ledger)
        return character

    def _with_merits_set_to(self, character: Character, merits: Merits) -> Character:
        """Returns the character with these Merits, and adds a ledger line for the change."""
        caller, key = self._importer.caller, next(self._fresh_ids)
        change = merits.general - character.merits.general
        line = LedgerLine(
            id=key,
            character=character.id,
            at=caller.now,
            by=caller.user,
            general=change,
            reason="Imported",
        )
        self.batch.ledger[key] = LEDGER.row(line)
        return character.but(merits=merits)


def _lines_in_common(exported: Sequence[ExportedLedgerLine], stored: Sequence[Row]) -> int:
    """Returns how many lines two ledgers begin with that are the same in both."""
    same = 0
    for line, row in zip(exported, stored, strict=False):
        stored_line = LEDGER.load(row.data)
        if any(getattr(stored_line, name) != value for name, value in line):
            break
        same += 1
    return same


def _new_character(importer: Importer, in_file: FileCharacter, character_id: str) -> Character:
    """Builds a new character. Only a GM's import keeps the file's owner and effects."""
    caller = importer.caller
    sheet = in_file.sheet if importer.is_gm else in_file.sheet.but(effects=(), dead=False)
    player = in_file.owner if importer.is_gm and in_file.owner else caller.user
    is_in_the_party = not in_file.npc or in_file.companion
    return Character(
        id=character_id,
        name=in_file.name,
        former_names=in_file.former_names,
        owner=None if in_file.npc else player,
        sheet=sheet,
        template=(in_file.template or Template.of(sheet)) if in_file.npc else None,
        portrait=in_file.portrait,
        seat=caller.seat if is_in_the_party else caller.room,  # a private thread keeps its own NPCs
        companion=bool(in_file.npc and in_file.companion),
        asks_to_evade=in_file.asks_to_evade,
    )


def _replacing(importer: Importer, in_file: FileCharacter, old: Character) -> Character:
    """Returns `old` with the file's sheet and portrait, and for an NPC the file's template."""
    sheet = in_file.sheet_in_place_of(old.sheet)
    if not importer.is_gm:  # a player cannot shed effects, or revive, by importing
        sheet = sheet.but(effects=old.sheet.effects, dead=old.sheet.dead)
    character = old.but(sheet=sheet, portrait=in_file.portrait or old.portrait)
    if not old.npc:
        return character
    template = in_file.template or Template.of(in_file.sheet)
    if old.template and not in_file.is_exported:  # a table or stat block cannot give effects
        template = template.but(effects=old.template.effects)
    return character.but(template=template, companion=old.companion or in_file.companion)


def _from_server_export(
    importer: Importer, in_file: FileCharacter, old: Character | None, new_id: str
) -> Character:
    """Builds a character from a whole server's export. `in_file` is what the file says of it.

    If it replaces a character, `old`, it keeps that one's id and name. Otherwise it gets `new_id`.
    """
    same_server = importer.exporting_server == importer.caller.server
    old_seat = old.seat if old else None
    character = _new_character(importer, in_file, old.id if old else new_id).but(
        played=in_file.played,
        locked=in_file.locked,
        away=in_file.away,
        appeared=in_file.appeared,
        seat=in_file.seat if same_server else old_seat,  # another server's channels are not here
    )
    if old and old.folded != fold(in_file.name):
        return character.but(name=old.name, former_names=old.former_names)
    return character
