"""The one way in which things move: between characters, stashes and loot, or in and out of play."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeAlias

from bot.records import logged
from bot.records.stashes import Holder
from bot.rules.games import GAMES
from bot.rules.refusal import Refusal
from bot.rules.sheets.entries import Gear
from bot.rules.sheets.inventory import Inventory, even_shares
from bot.rules.text.wording import as_sentence_start
from bot.rules.value import Value

Parcels: TypeAlias = dict[str, list[Gear]]
"""Things, each counted as so many of it, by the id of their holder."""


class Move(Value):
    """What each holder loses and gains. In a hand-over the two come to the same."""

    losses: Parcels = {}
    gains: Parcels = {}

    @property
    def holders(self) -> list[str]:
        """Returns the id of everyone who loses or gains anything, each once."""
        return list(self.losses | self.gains)


def parcel(thing: Gear, count: int, game: str | None) -> Gear:
    """Returns `count` of a thing as it travels. `game` is that of the sheet that it comes from."""
    # A plain thing, such as money, passes between the games.
    its_game = None if thing.is_plain else (thing.game or game)
    return thing.with_count(count).but(game=its_game)


def shared_out(parcels: Iterable[Gear], takers: Sequence[Holder], losses: Parcels) -> Parcels:
    """Shares each parcel evenly, and returns what each taker gains.

    A remainder goes to those who hold the least, once the same move's `losses` are taken off.
    """
    # NPCs count as holding nothing, or the remainder would tell what they have.
    inventories = {
        taker.id: Inventory() if taker.npc else _inventory_without(taker, losses.get(taker.id, ()))
        for taker in takers
    }
    gains: Parcels = {taker.id: [] for taker in takers}
    taker_ids = list(gains)
    for thing in parcels:
        holdings = [inventories[who].count_of(thing.name) for who in taker_ids]
        for who, share in zip(taker_ids, even_shares(thing.count, holdings), strict=True):
            if share:
                gains[who].append(thing.with_count(share))
        # The first taker moves to the back, so that ties do not all go to the same one.
        taker_ids = [*taker_ids[1:], taker_ids[0]]
    return {who: things for who, things in gains.items() if things}


def carry_out(
    move: Move, holders: Mapping[str, Holder], *, in_the_open: bool
) -> tuple[dict[str, Holder], list[logged.ItemChanged]]:
    """Returns the holders, by id, as the move leaves them, and its events for the log.

    `in_the_open` is whether players may know the amounts, even an NPC's.
    """
    holders_after, events = {}, []
    for who in move.holders:
        holder = holders[who]
        inventory, changes = _exchange(holder, move.losses.get(who, []), move.gains.get(who, []))
        holders_after[who] = holder.with_inventory(inventory)
        events += _log_events(holder, inventory, changes, in_the_open)
    return holders_after, events


def _exchange(
    holder: Holder, losses: list[Gear], gains: list[Gear]
) -> tuple[Inventory, dict[str, int]]:
    """Returns the holder's new inventory, and its changes, such as `{"rope": -1, "gold": 5}`."""
    kept = _inventory_without(holder, losses)
    # A thing may be renamed as it arrives, as a second `sword` becomes `sword #2`.
    inventory, names_on_arrival = kept.plus(_as_received(thing, holder) for thing in gains)
    changes: dict[str, int] = defaultdict(int)
    for thing in losses:
        changes[thing.name] -= thing.count
    for thing, name in zip(gains, names_on_arrival, strict=True):
        changes[name] += thing.count
    return inventory, changes


def _inventory_without(holder: Holder, parcels: Sequence[Gear]) -> Inventory:
    """Returns the holder's inventory without the parcels. Refuses if any is not held."""
    inventory = holder.inventory
    for thing in parcels:
        if not inventory.has(thing):
            held = inventory.count_of(thing.name)
            if held >= thing.count:  # there are enough by that name, but not the same thing
                what_they_have = f"another {thing.name} by now"
            else:
                what_they_have = f"{held:,} {thing.name}, not {thing.count:,}"
            raise Refusal(
                f"{as_sentence_start(holder.name)} has {what_they_have}. Nothing changed."
            )
    return inventory.minus(parcels)


def _as_received(thing: Gear, taker: Holder) -> Gear:
    """Returns a parcel as its taker will hold it. Refuses one from the other game."""
    if not (taker.game and thing.game):
        return thing
    if thing.game != taker.game:
        raise Refusal(
            f"{thing.name} is from {GAMES[thing.game].title}, and {taker.name} is not. "
            "Only money and plain supplies pass between the games. Nothing changed."
        )
    return thing.but(game=None)  # on a sheet, the sheet says which game it is from


def _log_events(
    holder: Holder, after: Inventory, changes: Mapping[str, int], in_the_open: bool
) -> list[logged.ItemChanged]:
    """Returns the log events for one holder, whose inventory has become `after`.

    `changes` is such as `{"rope": -1}`. `in_the_open` is whether players may know those amounts.
    """
    held_by_name = {thing.name: thing for thing in after.things}
    events = []
    for name, change in changes.items():
        if not change:
            continue
        held = held_by_name.get(name, Gear(name=name, quantity=0))
        events.append(
            logged.ItemChanged(
                who=holder.id,
                # `sword #2` would tell players that an NPC has another sword, so say `sword`.
                item=held.base_name if holder.npc else name,
                change=change,
                was=held.count - change,
                in_the_open=in_the_open,
            )
        )
    return events
