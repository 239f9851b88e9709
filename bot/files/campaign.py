"""The export format: a campaign, or some of its characters, as versioned JSON."""

import json
from collections import Counter
from collections.abc import Iterable
from datetime import datetime
from typing import Annotated, Any, Literal, NamedTuple, Self, TypeVar

from pydantic import AwareDatetime, Field, ValidationError
from pydantic_core import from_json

from bot.files.bounds import gear_within_bounds, within_bounds
from bot.records import format_1
from bot.records.characters import ID, MAX_FORMER_NAMES, character_name, portrait_link
from bot.records.ledger import MAX_REASON
from bot.records.settings import (
    MAX_KNOWN_EFFECTS,
    KnownEffect,
    Macro,
    Settings,
    TableGame,
)
from bot.records.stashes import Stash
from bot.rules.dice.macros import macro_name
from bot.rules.dice.notation import MAX_LENGTH
from bot.rules.games import AnySheet
from bot.rules.lejendary.merits import Merits
from bot.rules.refusal import Refusal, require_short
from bot.rules.sheets.effects import checked_effect
from bot.rules.sheets.entries import Rating
from bot.rules.sheets.template import Template
from bot.rules.text.names import fold, tidy
from bot.rules.text.wording import quote
from bot.rules.value import Id, Value

V = TypeVar("V", bound=Value)

VERSION = 4
# No release can fit this many into one file, so only a file made by hand is refused.
MAX_EXPORTED_CHARACTERS = 25_000
MAX_EXPORTED_LINES = 75_000
MAX_EXPORTED_MACROS = 150_000
MAX_PARTS = 10_000
_MAX_INDENTED_LENGTH = 2**20  # bytes


class ExportedLedgerLine(Value):
    """A line of the Merit ledger."""

    at: AwareDatetime
    by: Id | None = None
    general: int = 0
    specific: int = 0
    ability: Annotated[str, Field(max_length=MAX_REASON)] | None = None
    reason: Annotated[str, Field(max_length=10 * MAX_REASON)] = ""
    aside: bool = False


class FileCharacter(Value):
    """A character as files hold it. Files other than exports fill in only a few fields."""

    name: str
    npc: bool | None = None  # None: the file does not say
    owner: Id | None = None
    sheet: AnySheet
    portrait: str | None = None
    merits: Merits | None = None
    ledger: tuple[ExportedLedgerLine, ...] = ()
    seat: Id | None = None
    played: Annotated[int, Field(ge=0, le=2**32)] = 0
    appeared: bool = False
    companion: bool = False
    locked: bool = False
    away: bool = False
    asks_to_evade: bool = False
    id: Annotated[str, Field(pattern=f"^{ID}$")] | None = None
    former_names: Annotated[tuple[str, ...], Field(max_length=MAX_FORMER_NAMES)] = ()
    template: Template | None = None  # set for an NPC that play has changed
    earlier_lines: Annotated[int, Field(ge=0)] = 0  # ledger lines in the export's earlier parts
    # The pools whose current values a table or stat block gives, as `48/60` does. None: an export.
    pools_given: Annotated[tuple[str, ...] | None, Field(exclude=True)] = None

    @property
    def is_exported(self) -> bool:
        """Returns whether it came from the bot's own export, and not a table or stat block."""
        return self.pools_given is None  # the readers of those two always set it

    def sheet_in_place_of(self, old: AnySheet) -> AnySheet:
        """Returns the sheet to save when this character is imported over the sheet `old`.

        An export keeps nothing of `old`. Any other file keeps the old effects. It also keeps the
        old wounds and spent AEPs, unless it says how much is left, as `health 48/60` does.
        """
        if self.pools_given is None:  # an export
            return self.sheet
        is_unhurt_and_unspent = old == old.rested()
        if is_unhurt_and_unspent:  # there are no wounds or spent AEPs to carry over
            return self.sheet.but(effects=old.effects, dead=old.dead)
        # `edit_to` ignores the 48 of `health 48/60`, so the file's pools are appended to the edit.
        edit = old.edit_to(self.sheet)
        ratings = (entry for entry in self.sheet.entries() if isinstance(entry, Rating))
        pools_from_the_file = (rating for rating in ratings if rating.name in self.pools_given)
        return old.edited(edit._replace(entries=(*edit.entries, *pools_from_the_file)))

    def with_ledger(self, lines: Iterable[str]) -> str:
        """Returns this character as JSON, with these ledger lines, which are JSON already."""
        unclosed_object = self.model_dump_json(exclude={"ledger"}).removesuffix("}")
        return unclosed_object + ',"ledger":[' + ",".join(lines) + "]}"


class PackedCharacter(NamedTuple):
    """A checked character as JSON, with the fields needed to plan its import without parsing."""

    name: str
    npc: bool | None
    id: str | None
    former_names: tuple[str, ...]
    game: str
    missing: list[str]  # what it would need as a player's character
    earlier_lines: int
    pools_given: tuple[str, ...] | None
    json: str

    @classmethod
    def of(cls, character: FileCharacter) -> Self:
        return cls(
            character.name,
            character.npc,
            character.id,
            character.former_names,
            character.sheet.game,
            character.sheet.missing(),
            character.earlier_lines,
            character.pools_given,
            character.model_dump_json(),
        )

    @property
    def is_exported(self) -> bool:
        """Returns whether it came from the bot's own export, and not a table or stat block."""
        return self.pools_given is None  # the readers of those two always set it

    def unpacked(self) -> FileCharacter:
        """Parses the JSON back into a character."""
        character = FileCharacter.model_validate_json(self.json)
        # Planning the import may have changed `name` and `npc`, and the JSON omits `pools_given`.
        return character.but(name=self.name, npc=self.npc, pools_given=self.pools_given)


class Part(Value):
    """Which part of a large export a file is."""

    number: Annotated[int, Field(ge=1, le=MAX_PARTS)]
    moment: int  # the server's latest change, which is the same for every part of one export
    last: bool


class Campaign(Value):
    """An export's top-level fields, apart from its long lists of `characters` and `macros`."""

    format: Literal["rollunder"] = "rollunder"
    version: int = VERSION
    server: Id | None = None  # set when this is a whole server's data
    part: Part | None = None
    settings: Settings = Settings()
    tables: tuple[TableGame, ...] = ()
    effects: Annotated[tuple[KnownEffect, ...], Field(max_length=MAX_KNOWN_EFFECTS)] = ()
    stashes: tuple[Stash, ...] = ()

    def to_file(self, characters: Iterable[str], macros: Iterable[str] = ()) -> bytes:
        """Returns the export file. The arguments are JSON already. A short file is indented."""
        characters_field = '"characters":[\n' + ",\n".join(characters) + "\n]"
        macros_field = '"macros":[\n' + ",\n".join(macros) + "\n]"
        unclosed_object = self.model_dump_json().removesuffix("}")
        text = ",".join([unclosed_object, characters_field, macros_field]) + "}"
        if len(text) < _MAX_INDENTED_LENGTH:
            text = json.dumps(json.loads(text), indent=1, ensure_ascii=False)
        return text.encode()


class Export(NamedTuple):
    campaign: Campaign
    characters: list[PackedCharacter]
    macros: Iterable[Macro]  # each is validated as it is iterated


def read_export(text: str) -> Export:
    """Parses an export, and refuses one that is too large or has a mistake in it."""
    data = _export_data(text)
    listed_characters = _pop_list(data, "characters")
    listed_macros = _pop_list(data, "macros")
    if len(listed_characters) > MAX_EXPORTED_CHARACTERS:
        raise Refusal(f"An export can have at most {MAX_EXPORTED_CHARACTERS:,} characters.")
    ledger_lines = text.count('"at":')  # each line has one `at` field
    if ledger_lines > MAX_EXPORTED_LINES:
        raise Refusal(f"An export can have at most {MAX_EXPORTED_LINES:,} lines of Merit ledgers.")
    if len(listed_macros) > MAX_EXPORTED_MACROS:
        raise Refusal(f"An export can have at most {MAX_EXPORTED_MACROS:,} macros.")
    campaign = _validated(Campaign, data)
    characters = _packed(listed_characters, campaign.version)
    macros = (
        _checked_macro(_validated(Macro, m, "macros", at)) for at, m in enumerate(listed_macros)
    )
    effects = tuple(known.but(effect=checked_effect(known.effect)) for known in campaign.effects)
    stashes = tuple(stash.but(gear=gear_within_bounds(stash.gear)) for stash in campaign.stashes)
    return Export(campaign.but(effects=effects, stashes=stashes), characters, macros)


def _export_data(text: str) -> dict[str, Any]:
    """Returns the parsed JSON, if it is an export in a format that this release knows."""
    try:
        data = from_json(text.encode())
    except ValueError as error:  # it gives the line and column
        raise Refusal(f"I can't read that JSON: {error}.") from None
    if not isinstance(data, dict) or data.get("format") != "rollunder":
        raise Refusal("That JSON is not a Rollunder export. Make one with `/character export`.")
    if isinstance(data.get("version"), int) and data["version"] > VERSION:
        raise Refusal(
            f"That export is format {data['version']}, from a newer Rollunder than this one. "
            "Ask the host to upgrade."
        )
    return data


def _packed(listed_characters: list[Any], version: int) -> list[PackedCharacter]:
    """Checks and packs one character at a time, so the largest export fits a worker's memory."""
    characters = []
    for index, raw_character in enumerate(listed_characters):
        character = _validated(FileCharacter, raw_character, "characters", index)
        listed_characters[index] = None  # frees its memory
        if version == 1:  # the first export format wrote sheets differently
            sheet = format_1.upgrade_sheet(raw_character["sheet"])
            character = character.but(sheet=character.sheet.model_validate(sheet))
        characters.append(PackedCharacter.of(_checked(character)))
    name_counts = Counter(fold(character.name) for character in characters)
    for name, times in name_counts.items():
        if times > 1:
            raise Refusal(f"The export has two characters called {quote(name)}. Rename one.")
    return characters


def _pop_list(data: dict[str, Any], name: str) -> list[Any]:
    found = data.pop(name, [])
    if not isinstance(found, list):
        raise Refusal(f"The export has a mistake at {quote(name)}: It should be a list.")
    return found


def _validated(model: type[V], data: Any, *place: object) -> V:
    """Parses part of an export as `model`, or refuses and says where the mistake is.

    `place` is the path to `data`: `"characters", 3` gives a place such as `characters.3.name`.
    """
    try:
        return model.model_validate(data)
    except ValidationError as error:
        problem = error.errors()[0]
        where = quote(".".join(map(str, (*place, *problem["loc"]))))
        raise Refusal(f"The export has a mistake at {where}: {problem['msg']}.") from None


def _checked_macro(macro: Macro) -> Macro:
    try:
        require_short("A roll", macro.dice, MAX_LENGTH)
        return macro.but(name=macro_name(macro.name))
    except Refusal as refusal:
        raise Refusal(f"The macro {quote(macro.name)}: {refusal}") from None


def _checked(character: FileCharacter) -> FileCharacter:
    """Applies the limits on typed characters, since the file may have been edited."""
    try:
        sheet = within_bounds(character.sheet)
        template = character.template
        return character.but(
            name=character_name(character.name),
            former_names=tuple(map(tidy, character.former_names)),
            sheet=sheet,
            # The limits are for sheets, so a template is checked as the sheet of a new copy.
            template=Template.of(within_bounds(template.sheet_for_a_copy(sheet)))
            if template
            else None,
            portrait=portrait_link(character.portrait) if character.portrait else None,
        )
    except Refusal as refusal:
        raise Refusal(f"{quote(character.name)}: {refusal}") from None


def file_name(stem: str, now: datetime, suffix: str) -> str:
    safe = "".join(letter if letter.isalnum() else "-" for letter in stem).strip("-")
    return f"{safe or 'rollunder'}-{now:%Y-%m-%d}.{suffix}"
