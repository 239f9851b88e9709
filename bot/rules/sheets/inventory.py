"""What a character, a stash or a pile of loot holds, and how things arrive and leave."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from typing import Self

from bot.rules.sheets.entries import MAX_QUANTITY, Gear, Identity, by_name, thing_called
from bot.rules.text.names import MAX_NAME, fold
from bot.rules.text.vocabulary import name_variants
from bot.rules.text.wording import shorten


@dataclass(frozen=True)
class Inventory:
    """Things, each under a name of its own. Things of one sort make one stack.

    What arrives or leaves is a parcel: a thing whose count is how many of it move.
    """

    things: tuple[Gear, ...] = ()
    away: tuple[Gear, ...] = ()  # things that are away, which come back under these names
    reserved: frozenset[str] = frozenset()  # folded names that no other newcomer may take

    @cached_property
    def _by_name(self) -> dict[str, Gear]:
        return by_name(self.things)

    def named(self, name: str) -> Gear | None:
        """Finds a thing by name. If no `Potion` is left, it finds a sole `Potion #2` instead."""
        thing = thing_called(name, self._by_name)
        if thing and thing.count:
            return thing
        namesakes = [t for t in self._numbered if fold(t.base_name) in name_variants(name)]
        return namesakes[0] if len(namesakes) == 1 else thing

    @cached_property
    def _numbered(self) -> list[Gear]:
        """Returns the things in stock that have a number after their `own_name`, as `Potion #2`."""
        return [thing for thing in self.things if thing.own_name and thing.count]

    def count_of(self, name: str) -> int:
        """Returns how many there are under that very name, or its plural."""
        thing = thing_called(name, self._by_name)
        return thing.count if thing else 0

    def same_sort_as(self, other: Gear) -> Gear | None:
        """Finds the thing with the same numbers and name, ignoring a suffix such as `#2`."""
        names = name_variants(other.base_name)
        for thing in self.things:
            if fold(thing.base_name) in names and thing.facts_in_play == other.facts_in_play:
                return thing
        return None

    def has(self, parcel: Gear) -> bool:
        """Returns whether it holds at least that many of that very thing."""
        held = self._by_name.get(fold(parcel.name))
        if held is None:
            return False
        return held.facts_in_play == parcel.facts_in_play and held.count >= parcel.count

    def minus(self, parcels: Iterable[Gear]) -> Self:
        """Takes away parcels, which must all be held.

        A supply that runs out stays listed at 0. A weapon or armor that does is moved to
        `away`, so that it gets its name back if it returns.
        """
        things, gone = dict(self._by_name), []
        for parcel in parcels:
            key = fold(parcel.name)
            things[key] = things[key].with_count(things[key].count - parcel.count)
            if things[key].is_weapon_or_armor and not things[key].count:
                gone.append(things.pop(key))
        return replace(self, things=tuple(things.values()), away=(*self.away, *gone))

    def plus(self, parcels: Iterable[Gear]) -> tuple[Self, list[str]]:
        """Returns the inventory with the parcels added, and the name that each got in it.

        A parcel joins a stack of its sort if there is one. Otherwise it starts one, under a free
        name: a second, different `sword` becomes `sword #2`.
        """
        things, names = dict(self._by_name), []
        stacks = {thing.identity: thing for thing in things.values()}  # an index, for speed
        for parcel in parcels:
            if stack := _stack_for(parcel, stacks):
                arrived = stack.with_count(stack.count + parcel.count)
            else:
                arrived = parcel.renamed(self._name_for(parcel, things))
                # The new thing replaces an empty stack of the same name, such as `darts x0`.
                if used_up := thing_called(arrived.name, things):
                    del things[fold(used_up.name)]
                    stacks.pop(used_up.identity, None)
            things[fold(arrived.name)] = arrived
            stacks[arrived.identity] = arrived
            names.append(arrived.name)
        return replace(self, things=tuple(things.values())), names

    def _name_for(self, newcomer: Gear, things: Mapping[str, Gear]) -> str:
        """Picks a free name: the one the newcomer had here before, its own, or `Name #2`.

        `things` are those held already, by folded name.
        """
        for identity in _identities_like(newcomer):
            former_name = self._former_names.get(identity)
            if former_name and _none_in_stock(former_name, things):
                return former_name
        name = newcomer.base_name
        if _none_in_stock(name, things) and not self._has_a_reserved_name(newcomer, things):
            return name

        stem = shorten(name, MAX_NAME - 6)  # leaves room for the number
        numbered = (f"{stem} #{number}" for number in count(2))
        return next(
            n for n in numbered if not thing_called(n, things) and fold(n) not in self.reserved
        )

    def _has_a_reserved_name(self, newcomer: Gear, things: Mapping[str, Gear]) -> bool:
        """Returns whether the newcomer's name is reserved, as `claw` is by `routine: bite, claw`.

        This is asked only if `things`, those held already, have none of that name in stock.
        """
        name = newcomer.base_name
        replaces_a_used_up_thing = thing_called(name, things) is not None
        if newcomer.is_weapon and replaces_a_used_up_thing:
            return False  # new darts may replace `darts x0`, though the routine reserves `darts`
        return any(spelling in self.reserved for spelling in name_variants(name))

    @cached_property
    def _former_names(self) -> dict[Identity, str]:
        return {thing.identity: thing.name for thing in self.away}

    def without_the_used_up(self) -> Self:
        return replace(self, things=tuple(thing for thing in self.things if thing.count))


def pooled(parcels: Iterable[Gear]) -> tuple[Gear, ...]:
    """Returns the parcels with those of one sort joined into one stack."""
    inventory, _names = Inventory().plus(parcels)
    return inventory.things


def told_apart(things: Sequence[Gear]) -> tuple[Gear, ...]:
    """Keeps identical weapons or pieces of armor that are listed apart from becoming one stack.

    An edit can give `Armor #2` the same numbers as `Armor`. In one stack, they would protect once.
    """
    times_held = Counter(thing.identity for thing in things if thing.is_weapon_or_armor)
    kept = []
    for thing in things:
        # `Armor #2` stacks as its `own_name`, `Armor`. With that cleared, it is a thing apart.
        is_a_numbered_twin = thing.own_name and times_held[thing.identity] > 1
        kept.append(thing.but(own_name=None) if is_a_numbered_twin else thing)
    return tuple(kept)


def _none_in_stock(name: str, things: Mapping[str, Gear]) -> bool:
    thing = thing_called(name, things)
    return thing is None or thing.count == 0


def _identities_like(thing: Gear) -> Iterator[Identity]:
    """Yields each identity that the thing stacks with, as `arrow` does with `arrows`.

    `Bracer` and `Bracers` do not stack, as a stack of armor counts only once.
    """
    identity = thing.identity
    names = name_variants(identity.name) if thing.armor is None else [identity.name]
    return (identity._replace(name=name) for name in names)


def _stack_for(parcel: Gear, stacks: Mapping[Identity, Gear]) -> Gear | None:
    """Returns the held thing that the parcel joins, or None if it starts a new stack.

    A parcel that would overfill a stack starts another. To refuse it would give away how much an
    NPC holds.
    """
    stack = next((stacks[alike] for alike in _identities_like(parcel) if alike in stacks), None)
    return stack if stack and stack.count + parcel.count <= MAX_QUANTITY else None


def even_shares(total: int, holdings: Sequence[int]) -> list[int]:
    """Splits `total` evenly. A remainder goes to the poorest, or is taken from the richest.

    `holdings` is how much each one has now. The shares are in the same order.
    """
    is_a_loss = total < 0
    each, remainder = divmod(abs(total), len(holdings))
    shares = [each] * len(holdings)
    first_in_line = sorted(range(len(holdings)), key=lambda at: holdings[at], reverse=is_a_loss)
    for at in first_in_line[:remainder]:
        shares[at] += 1
    return [-share for share in shares] if is_a_loss else shares
