"""The events that the log keeps. They are stored, so a `kind` or a field's name never changes."""

import json
from collections.abc import Sequence
from typing import Annotated, Literal, TypeAlias

from pydantic import Field, TypeAdapter

from bot.rules.battle.events import Obstacle, Stop
from bot.rules.outcomes import Blow
from bot.rules.sheets.entries import Entry, Heading, changed_entries
from bot.rules.sheets.pool import Pool
from bot.rules.sheets.sheet import Sheet
from bot.rules.value import Value


class _Event(Value):
    kind: str
    secret: bool = False  # only GMs know of it
    room: int = 0  # where it happened, if that is not where the command was run


class CharacterEvent(_Event):
    who: str  # the character's id


class ScoreRolled(CharacterEvent):
    """A roll under a score. `/luck` reads these fields with SQL."""

    sides: int
    natural: int
    needed: int | None  # None where it is hidden
    reused: bool = False  # whether `natural` was first rolled for something that was undone


# Play


class Attacked(ScoreRolled):
    kind: Literal["attacked"] = "attacked"
    target: str = ""
    weapon: str = ""
    blow: Blow
    evaded: bool = False
    damage: int | None = None
    waits: bool = False  # for its target's Evade or Apply


class Checked(ScoreRolled):
    """A check was rolled. `who` is empty for a check of a bare number."""

    kind: Literal["checked"] = "checked"
    score: str = ""
    outcome: Literal["perfect", "success", "failure"]
    power: str = ""  # the one that this check casts
    call: str = ""  # the id of the call that it answers, which is undone together with it


class PoolChanged(CharacterEvent):
    pool: str  # the game's name for the pool
    typed: str = ""  # the change, if a command gave it
    was: int
    now: Pool


class HealthChanged(PoolChanged):
    kind: Literal["health"] = "health"


class AepsChanged(PoolChanged):
    kind: Literal["aeps"] = "aeps"
    pool: str = "AEP"


class Fell(CharacterEvent):
    kind: Literal["fell"] = "fell"
    foe: bool = False
    copy_of: str = ""


class Died(CharacterEvent):
    kind: Literal["died"] = "died"


class Revived(CharacterEvent):
    """A GM took a death back."""

    kind: Literal["revived"] = "revived"


class Rested(CharacterEvent):
    kind: Literal["rested"] = "rested"


class Harmed(CharacterEvent):
    """Damage from an effect, a Power or a trap, or from an attack that waited for an answer."""

    kind: Literal["took"] = "took"
    damage: int
    cause: str = ""
    attacker: str = ""
    weapon: str = ""


class Evaded(CharacterEvent):
    kind: Literal["evaded"] = "evaded"


class Unreached(CharacterEvent):
    kind: Literal["unreached"] = "unreached"
    obstacle: Obstacle


class Recovered(CharacterEvent):
    kind: Literal["recovered"] = "recovered"
    weapon: str


class Healed(CharacterEvent):
    kind: Literal["healed"] = "healed"
    amount: int
    cause: str = ""


class HealingOffered(CharacterEvent):
    kind: Literal["offered"] = "offered"
    amount: int


Request: TypeAlias = Literal["harm", "healing", "power", "change"]


class Declined(CharacterEvent):
    kind: Literal["declined"] = "declined"
    request: Request


class CheckCalled(CharacterEvent):
    kind: Literal["called"] = "called"
    score: str


class RolledInSecret(_Event):
    kind: Literal["rolled_in_secret"] = "rolled_in_secret"
    call: bool = False
    revealed: bool = False


class Spoke(CharacterEvent):
    kind: Literal["spoke"] = "spoke"


class Shown(CharacterEvent):
    kind: Literal["shown"] = "shown"


class CastBegun(CharacterEvent):
    kind: Literal["cast"] = "cast"
    power: str
    cost: int
    target: str = ""


class CastStopped(CharacterEvent):
    kind: Literal["cast_stopped"] = "cast_stopped"
    power: str
    how: Stop


class CarriedOn(CharacterEvent):
    kind: Literal["carried_on"] = "carried_on"


class EffectBegun(CharacterEvent):
    kind: Literal["effect_on"] = "effect_on"
    effect: str


class EffectEnded(CharacterEvent):
    kind: Literal["effect_off"] = "effect_off"
    effect: str


class ItemChanged(CharacterEvent):
    kind: Literal["item"] = "item"
    item: str
    change: int
    was: int | None  # None where it is hidden
    in_the_open: bool = False  # whether `change` was typed or changed hands, and so is no secret


class Used(CharacterEvent):
    kind: Literal["used"] = "used"
    item: str


class Wore(CharacterEvent):
    kind: Literal["wore"] = "wore"
    piece: str
    on: bool


# Fights


class FightStarted(_Event):
    kind: Literal["fight_started"] = "fight_started"


class Joined(CharacterEvent):
    kind: Literal["joined"] = "joined"
    copy_of: str = ""
    ally: bool = False  # an NPC on the party's side
    changed_sides: bool = False  # if so, it was in the fight already


class Left(CharacterEvent):
    kind: Literal["left"] = "left"


class Passed(CharacterEvent):
    kind: Literal["passed"] = "passed"


class TurnEnded(CharacterEvent):
    kind: Literal["turn_ended"] = "turn_ended"


class TimePassed(_Event):
    kind: Literal["time_passed"] = "time_passed"
    time: str  # as in `Round 2`


class OrderChanged(_Event):
    kind: Literal["ordered"] = "ordered"
    any_order: bool


class FightEnded(_Event):
    kind: Literal["fight_ended"] = "fight_ended"
    length: int
    unit: str  # Count or round
    result: Literal["won", "lost", "broken off"]


# Sheets


class Created(CharacterEvent):
    kind: Literal["made"] = "made"


class EntryChange(Value):
    """One entry's value before and after, as a sheet writes it. None where there was no entry."""

    heading: Heading
    name: str
    was: str | None = None
    now: str | None = None


class Edited(CharacterEvent):
    kind: Literal["entries"] = "entries"
    changes: tuple[EntryChange, ...]  # none if only their order changed
    for_copies: bool = False  # whether only an NPC's template changed


class PortraitChanged(CharacterEvent):
    kind: Literal["portrait"] = "portrait"


class ChangeRequested(CharacterEvent):
    kind: Literal["asked"] = "asked"


class ChangeOvertaken(CharacterEvent):
    """A GM approved a change, but later ones had left nothing of it to make."""

    kind: Literal["overtaken"] = "overtaken"


class Imported(CharacterEvent):
    kind: Literal["imported"] = "imported"


class Renamed(CharacterEvent):
    kind: Literal["renamed"] = "renamed"
    old: str
    new: str


class Given(CharacterEvent):
    kind: Literal["given"] = "given"


State: TypeAlias = Literal[
    "in play", "locked", "unlocked", "away", "back", "asks", "evades", "companion", "parted"
]


class Marked(CharacterEvent):
    kind: Literal["marked"] = "marked"
    state: State


class Deleted(CharacterEvent):
    kind: Literal["deleted"] = "deleted"


class Awarded(CharacterEvent):
    kind: Literal["awarded"] = "awarded"
    amount: int
    ability: str = ""
    reason: str = ""


class Bought(CharacterEvent):
    kind: Literal["bought"] = "bought"
    advance: EntryChange
    price: int


# The server


class ServerImported(_Event):
    kind: Literal["imported_server"] = "imported_server"
    characters: int
    # For an export in parts: which export, which part, and whether that is its last.
    moment: int | None = None
    part: int = 1
    last: bool = False


class SettingChanged(_Event):
    kind: Literal["set_up"] = "set_up"
    setting: str
    value: str = ""


class MacroSaved(_Event):
    kind: Literal["saved_macro"] = "saved_macro"
    name: str


class MacroDeleted(_Event):
    kind: Literal["deleted_macro"] = "deleted_macro"
    name: str


class Undid(_Event):
    kind: Literal["undid"] = "undid"
    number: int


class Redid(_Event):
    kind: Literal["redid"] = "redid"
    number: int


class Erased(_Event):
    """Stands for a change that an erasure made, or whose events it took away."""

    kind: Literal["erased"] = "erased"


class OldSentence(_Event):
    """All that database format 1 kept of an action."""

    kind: Literal["sentence"] = "sentence"
    text: str
    gm_note: str = ""
    about: tuple[str, ...] = ()  # the characters that it names or changed


class OldEdit(CharacterEvent):
    """All that database formats 2 and 3 kept of an edit."""

    kind: Literal["edited"] = "edited"
    changes: str


class OldGrant(CharacterEvent):
    """In database format 3, a GM granted the same dice for a later roll."""

    kind: Literal["same_dice"] = "same_dice"


class OldRoll(_Event):
    """All that database format 1 kept of a roll, for `/luck`."""

    kind: Literal["natural"] = "natural"
    sides: int
    natural: int


LogEvent: TypeAlias = (
    Attacked | Checked | HealthChanged | AepsChanged | Fell | Harmed | Evaded | Healed
    | Died | Revived | Rested | Used | Wore | Unreached | Recovered
    | HealingOffered | Declined | CheckCalled | RolledInSecret | Spoke | Shown
    | CastBegun | CastStopped | CarriedOn | EffectBegun | EffectEnded | ItemChanged
    | FightStarted | Joined | Left | Passed | TurnEnded | TimePassed | OrderChanged | FightEnded
    | Created | Edited | ChangeRequested | Imported | Renamed | Given | Marked | Deleted
    | Awarded | Bought | ServerImported | SettingChanged | MacroSaved | MacroDeleted
    | PortraitChanged | ChangeOvertaken | Undid | Redid | Erased
    | OldSentence | OldEdit | OldGrant | OldRoll
)  # fmt: skip

_EVENTS = TypeAdapter(list[Annotated[LogEvent, Field(discriminator="kind")]])


def to_json(events: Sequence[LogEvent]) -> str:
    """Returns compact JSON. Fields at their default are left out, except for `kind`."""
    dicts = [{"kind": e.kind} | e.model_dump(mode="json", exclude_defaults=True) for e in events]
    return json.dumps(dicts, ensure_ascii=False, separators=(",", ":"))


def from_json(data: str) -> list[LogEvent]:
    return _EVENTS.validate_json(data)


def subject_of(event: LogEvent) -> str:
    """Returns the id of the character that the event is about, or "" if there is none."""
    return event.who if isinstance(event, CharacterEvent) else ""


def entry_changes(before: Sheet, after: Sheet) -> tuple[EntryChange, ...]:
    """Returns each entry that differs between two sheets. A note's text is given as empty."""

    def value(entry: Entry | None) -> str | None:
        if entry is None:
            return None
        return "" if entry.heading is Heading.NOTES else entry.value_text(after.words.unit)

    return tuple(
        EntryChange(heading=entry.heading, name=entry.name, was=value(was), now=value(now))
        for entry, was, now in changed_entries(before.entries(), after.entries())
    )


def characters_in(event: LogEvent) -> list[str]:
    target = event.target if isinstance(event, Attacked | CastBegun) else ""
    return [who for who in (subject_of(event), target) if who]
