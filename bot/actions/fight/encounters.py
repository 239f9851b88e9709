"""Reading an encounter, such as `Brigand x3, Archer x2, Dire Wolf`, into foe groups."""

from collections.abc import Sequence
from itertools import count, islice
from typing import NamedTuple

from bot.actions.base.finding import among, is_fighting, parts_named
from bot.actions.base.table import Table
from bot.cards.health import condition
from bot.records.characters import Character, Listing
from bot.rules.battle.fight import MAX_COMBATANTS
from bot.rules.refusal import Ask, Refusal, within
from bot.rules.text.lists import keeping, with_count
from bot.rules.text.names import fold, plurals

AS_THEY_ARE, AS_COPIES = "as they are", "as copies"


class FoeGroup(NamedTuple):
    original: Character
    number: int | None  # how many copies, or None for the character itself


def read_encounter(table: Table, typed: str, number: int | None = None) -> list[FoeGroup]:
    listings = [c for c in table.store.listings() if c.fight_channel in (0, table.caller.channel)]
    names = {listing.folded for listing in listings}
    parts, foe_groups = parts_named(table, typed), dict[tuple[str, bool], FoeGroup]()
    for part in parts:
        name, own_number = with_count(part, names)
        if number is not None and (own_number is not None or len(parts) > 1):
            raise Refusal("`count` is for one foe. In a list, write `Goblin x3, Dire Wolf`.")
        name = next((key for key in plurals(name) if key in names), name)
        with keeping(parts, part, "" if own_number is None else f" x{own_number}"):
            original = among(table, name, _meant(name, listings), "foe")
        wanted = own_number if number is None else number
        if wanted is not None:
            within("The count", wanted, 1, MAX_COMBATANTS)
        if earlier := foe_groups.pop((original.id, wanted is None), None):
            wanted = (earlier.number or 1) + (wanted or 1)
        if earlier and (copied := foe_groups.pop((original.id, False), None)):
            wanted = (wanted or 0) + (copied.number or 0)
        if wanted and original.fight_channel:
            raise Refusal(f"{original.name} is a copy. For more, add `{original.kind} x{wanted}`.")
        wanted = wanted if original.npc else None
        foe_groups[original.id, wanted is None] = FoeGroup(original, wanted)
    return list(foe_groups.values())


def _meant(typed: str, listings: Sequence[Listing]) -> list[Listing]:
    """Drops copies that are not named in full, so that `gob` still finds the original Goblin."""
    return [c for c in listings if not c.fight_channel or c.folded == fold(typed) or c.id == typed]


def fit_to_come(table: Table, foe_groups: Sequence[FoeGroup], anyway: str | None) -> list[FoeGroup]:
    """Asks whether to copy NPCs who are down or in another fight. `anyway` is the answer."""
    reasons = {}
    for npc, number in foe_groups:
        if npc.npc and number is None and not is_fighting(table, npc):
            if table.store.fights.holding([npc.id]):
                reasons[npc.id] = f"{npc.name} is in another fight."
            elif npc.sheet.down:
                reasons[npc.id] = f"{npc.name} is {condition(npc)}."
    if reasons and not anyway:
        answers = {"A fresh copy": AS_COPIES, "As they are": AS_THEY_ARE}
        question = "Bring in a fresh copy, or bring them as they are?"
        raise Ask(" ".join([*list(reasons.values())[:8], question]), "anyway", answers)
    copied = reasons if anyway == AS_COPIES else {}
    return [FoeGroup(npc, 1 if npc.id in copied else number) for npc, number in foe_groups]


def copies(table: Table, foe_group: FoeGroup) -> list[Character]:
    """Returns the foe group's numbered copies, not yet saved."""
    original, caller = foe_group.original, table.caller
    taken = {c.folded for c in table.store.listings() if c.fight_channel in (0, caller.channel)}
    names = (name for n in count(1) if fold(name := f"{original.name} {n}") not in taken)
    copy = Character(
        id="",
        name="",
        sheet=original.fresh_sheet(),
        portrait=original.portrait,
        seat=caller.room,
        appeared=True,
        asks_to_evade=original.asks_to_evade,
        fight_channel=caller.channel,
        copy_of=original.name,
    )
    return [copy.but(id=table.new_id(), name=name) for name in islice(names, foe_group.number)]
