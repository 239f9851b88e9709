"""The export format: a campaign, or some of its characters, as versioned JSON."""

import json
from collections import Counter
from datetime import datetime
from typing import Annotated, Any, Literal, cast

from pydantic import AwareDatetime, Field, ValidationError

from bot.records import format_1
from bot.records.characters import (
    MAX_CHARACTERS,
    MAX_LEDGER_LINES,
    MAX_REASON,
    character_name,
    portrait_link,
)
from bot.records.settings import (
    MAX_KNOWN_EFFECTS,
    MAX_SERVER_MACROS,
    KnownEffect,
    Macro,
    Settings,
    TableGame,
)
from bot.rules.dice.macros import macro_name
from bot.rules.dice.notation import MAX_LENGTH
from bot.rules.effects import checked_effect
from bot.rules.entries import Edit, Rating, difference
from bot.rules.games import GAMES, AnySheet
from bot.rules.lejendary.merits import Merits
from bot.rules.names import fold
from bot.rules.reading.bounds import within_bounds
from bot.rules.refusal import Refusal, at_most
from bot.rules.value import Id, Value
from bot.rules.wording import quote

VERSION = 2
MAX_NESTING = 16


class Line(Value):
    """A line of the Merit ledger."""

    at: AwareDatetime
    by: Id | None = None
    general: int = 0
    specific: int = 0
    ability: Annotated[str, Field(max_length=MAX_REASON)] | None = None
    reason: Annotated[str, Field(max_length=10 * MAX_REASON)] = ""
    aside: bool = False


class Portable(Value):
    """A character as files hold it. Files other than exports fill in only a few fields."""

    name: str
    npc: bool | None = None  # None: the file does not say
    owner: Id | None = None
    sheet: AnySheet
    portrait: str | None = None
    merits: Merits | None = None
    ledger: tuple[Line, ...] = ()
    seat: Id | None = None
    played: Annotated[int, Field(ge=0, le=2**32)] = 0
    appeared: bool = False
    locked: bool = False
    away: bool = False
    asks_to_evade: bool = False
    # The pools whose current values the file gives. An export gives them all.
    pools: Annotated[tuple[str, ...] | None, Field(exclude=True)] = None

    def over(self, old: AnySheet) -> AnySheet:
        """The sheet that takes the place of `old`, with the wounds that the file leaves unsaid."""
        if self.pools is None:
            return self.sheet
        if old == old.rested():
            return self.sheet.but(effects=old.effects)
        edit = difference(old.entries(pools=False), self.sheet.entries(pools=False))
        given = (e for e in self.sheet.entries() if isinstance(e, Rating) and e.name in self.pools)
        return old.edited(edit._replace(entries=(*edit.entries, *given)))


class Campaign(Value):
    format: Literal["rollunder"] = "rollunder"
    version: int = VERSION
    server: Id | None = None  # set when this is a whole server's data
    settings: Settings = Settings()
    tables: tuple[TableGame, ...] = ()
    characters: tuple[Portable, ...] = ()
    macros: tuple[Macro, ...] = ()
    effects: Annotated[tuple[KnownEffect, ...], Field(max_length=MAX_KNOWN_EFFECTS)] = ()

    @property
    def size(self) -> int:
        return sum(1 + len(character.ledger) for character in self.characters) + len(self.macros)

    def to_file(self) -> bytes:
        return self.model_dump_json(indent=1).encode()


def _json(text: str) -> Any:
    try:
        data = json.loads(text)
    except json.JSONDecodeError as error:
        raise Refusal(
            f"The JSON breaks at line {error.lineno}, column {error.colno}: {error.msg}."
        ) from None
    except RecursionError:
        raise _too_deep() from None
    except ValueError:
        raise Refusal("The JSON holds a number that is far too long.") from None
    if _deeper_than(data, MAX_NESTING):
        raise _too_deep()
    return data


def read_campaign(text: str) -> Campaign:
    if text.count('"at"') > MAX_LEDGER_LINES:
        raise Refusal(f"An export can have at most {MAX_LEDGER_LINES:,} lines of Merit ledgers.")
    if text.count('"sheet"') > MAX_CHARACTERS:
        raise Refusal(f"An export can have at most {MAX_CHARACTERS:,} characters.")
    data = _json(text)
    if not isinstance(data, dict) or data.get("format") != "rollunder":
        raise Refusal("That JSON is not a Rollunder export. Make one with `/character export`.")
    if isinstance(data.get("version"), int) and data["version"] > VERSION:
        raise Refusal(
            f"That export is format {data['version']}, from a newer Rollunder than this one. "
            "Ask the host to upgrade."
        )
    try:
        campaign = Campaign.model_validate(data)
    except ValidationError as error:
        problem = error.errors()[0]
        where = quote(".".join(map(str, problem["loc"])))
        raise Refusal(f"The export has a mistake at {where}: {problem['msg']}.") from None
    if campaign.version == 1:
        for character in data.get("characters", ()):
            format_1.upgrade_sheet(character["sheet"])
        campaign = Campaign.model_validate(data)
    characters = tuple(map(_checked, campaign.characters))
    names = Counter(fold(character.name) for character in characters)
    if twice := next((name for name, times in names.items() if times > 1), None):
        raise Refusal(f"The export has two characters called {quote(twice)}. Rename one.")
    if len(campaign.macros) > MAX_SERVER_MACROS:
        raise Refusal(f"An export can have at most {MAX_SERVER_MACROS:,} macros.")
    macros = tuple(map(_checked_macro, campaign.macros))
    effects = tuple(known.but(effect=checked_effect(known.effect)) for known in campaign.effects)
    return campaign.but(characters=characters, macros=macros, effects=effects)


def _checked_macro(macro: Macro) -> Macro:
    try:
        at_most("A roll", macro.dice, MAX_LENGTH)
        return macro.but(name=macro_name(macro.name))
    except Refusal as refusal:
        raise Refusal(f"The macro {quote(macro.name)}: {refusal}") from None


def _checked(character: Portable) -> Portable:
    """A file may have been edited, so each sheet is rebuilt within the limits on typed ones."""
    try:
        edit = Edit(
            entries=tuple(within_bounds(e, character.sheet) for e in character.sheet.entries())
        )
        sheet = GAMES[character.sheet.game].blank.edited(edit)
        sheet = sheet.but(effects=tuple(map(checked_effect, character.sheet.effects)))
        portrait = portrait_link(character.portrait) if character.portrait else None
        name = character_name(character.name)
        return character.but(name=name, sheet=cast(AnySheet, sheet), portrait=portrait)
    except Refusal as refusal:
        raise Refusal(f"{quote(character.name)}: {refusal}") from None


def _too_deep() -> Refusal:
    return Refusal(f"That JSON is nested more than {MAX_NESTING} deep, so it is not an export.")


def _deeper_than(data: Any, depth: int) -> bool:
    if not isinstance(data, dict | list):
        return False
    values = data.values() if isinstance(data, dict) else data
    return depth == 0 or any(_deeper_than(value, depth - 1) for value in values)


def file_name(stem: str, now: datetime, suffix: str) -> str:
    safe = "".join(letter if letter.isalnum() else "-" for letter in stem).strip("-")
    return f"{safe or 'rollunder'}-{now:%Y-%m-%d}.{suffix}"
