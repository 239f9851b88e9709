"""What a character, a stash or a pile of loot holds, and how things arrive and leave."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from typing import Self

from bot.rules.sheets.entries import MAX_QUANTITY, Gear, Sort
from bot.rules.text.names import MAX_NAME, fold
from bot.rules.text.vocabulary import same_things
from bot.rules.text.wording import shorten


@dataclass(frozen=True)
class Inventory:
    """Things, each under a name of its own. Things of one sort make one stack.

    What arrives or leaves is a parcel: a thing whose count is how many of it move.
    """

    things: tuple[Gear, ...] = ()
    expected: tuple[Gear, ...] = ()  # things that are away, which come back under these names
    reserved: frozenset[str] = frozenset()  # folded names that no other newcomer may take

    @cached_property
    def _by_name(self) -> dict[str, Gear]:
        return {fold(thing.name): thing for thing in self.things}

    def named(self, name: str) -> Gear | None:
        """Finds a thing by name. If no `Potion` is left, it finds a sole `Potion #2` instead."""
        thing = _going_by(name, self._by_name)
        if thing and thing.count:
            return thing
        namesakes = [t for t in self._numbered if fold(t.own_name or "") in same_things(name)]
        return namesakes[0] if len(namesakes) == 1 else thing

    @cached_property
    def _numbered(self) -> list[Gear]:
        return [thing for thing in self.things if thing.own_name and thing.count]

    def count_of(self, name: str) -> int:
        """Returns how many there are under that very name, or its plural."""
        thing = _going_by(name, self._by_name)
        return thing.count if thing else 0

    def like(self, other: Gear) -> Gear | None:
        """Finds the thing with the same numbers and name, ignoring a suffix such as `#2`."""
        names = same_things(other.own_name or other.name)
        for thing in self.things:
            if fold(thing.own_name or thing.name) in names and thing.numbers == other.numbers:
                return thing
        return None

    def has(self, parcel: Gear) -> bool:
        held = self._by_name.get(fold(parcel.name))
        return bool(held and held.numbers == parcel.numbers and held.count >= parcel.count)

    def minus(self, parcels: Iterable[Gear]) -> Self:
        """Takes away parcels, which must all be held.

        A supply that runs out stays listed at 0. A weapon or armor that does is moved to
        `expected`, so that it gets its name back if it returns.
        """
        things, gone = dict(self._by_name), []
        for parcel in parcels:
            key = fold(parcel.name)
            things[key] = things[key].counted(things[key].count - parcel.count)
            if things[key].is_wielded and not things[key].count:
                gone.append(things.pop(key))
        return replace(self, things=tuple(things.values()), expected=(*self.expected, *gone))

    def plus(self, parcels: Iterable[Gear]) -> tuple[Self, list[str]]:
        """Adds the parcels, and also returns the name that each now goes by."""
        things, names = dict(self._by_name), []
        stacks = {thing.sort: key for key, thing in things.items()}  # each sort's key in `things`
        for parcel in parcels:
            stack = _stack_for(parcel, stacks, things)
            if stack:
                arrived = stack.counted(stack.count + parcel.count)
            else:
                arrived = parcel.renamed(self._name_for(parcel, things))
                # Only a thing that is used up gives up its name.
                used_up = _going_by(arrived.name, things)
                if used_up:
                    del things[fold(used_up.name)]
                    stacks.pop(used_up.sort, None)
            things[fold(arrived.name)] = arrived
            stacks[arrived.sort] = fold(arrived.name)
            names.append(arrived.name)
        return replace(self, things=tuple(things.values())), names

    def _name_for(self, newcomer: Gear, things: Mapping[str, Gear]) -> str:
        """Picks a free name: the one the newcomer had here before, its own, or `Name #2`.

        `things` are those held already, by folded name.
        """
        for sort in _sorts_like(newcomer):
            if sort in self._former and _is_free(self._former[sort], things):
                return self._former[sort]
        own_name = newcomer.own_name or newcomer.name
        if _is_free(own_name, things):
            used_up = _going_by(own_name, things)
            refills_a_weapon = newcomer.is_weapon and used_up is not None
            is_reserved = not self.reserved.isdisjoint(same_things(own_name))
            if refills_a_weapon or not is_reserved:
                return own_name
        stem = shorten(own_name, MAX_NAME - 6)  # leaves room for the number
        numbered = (f"{stem} #{number}" for number in count(2))
        return next(
            n for n in numbered if not _going_by(n, things) and fold(n) not in self.reserved
        )

    @cached_property
    def _former(self) -> dict[Sort, str]:
        return {thing.sort: thing.name for thing in self.expected}

    def without_the_used_up(self) -> Self:
        return replace(self, things=tuple(thing for thing in self.things if thing.count))


def pooled(parcels: Iterable[Gear]) -> tuple[Gear, ...]:
    return Inventory().plus(parcels)[0].things


def told_apart(things: Sequence[Gear]) -> tuple[Gear, ...]:
    """Keeps identical weapons or armor, such as `Armor` and `Armor #2`, from stacking.

    An edit or `/use` can make them identical, and a stack of armor would protect only once.
    Things stack by `own_name` (the name without `#2`) if they have one, so this clears it.
    """
    sorts = Counter(thing.sort for thing in things if thing.is_wielded)
    return tuple(t.but(own_name=None) if t.own_name and sorts[t.sort] > 1 else t for t in things)


def _going_by(name: str, things: Mapping[str, Gear]) -> Gear | None:
    return next((things[key] for key in same_things(name) if key in things), None)


def _is_free(name: str, things: Mapping[str, Gear]) -> bool:
    """Returns whether nothing in `things` has the name, but for what is used up."""
    rival = _going_by(name, things)
    return rival is None or rival.count == 0


def _sorts_like(thing: Gear) -> Iterator[Sort]:
    """Yields each `Sort` (stacking key) that the thing stacks with, as `arrow` does with `arrows`.

    `Bracer` and `Bracers` do not stack, as a stack of armor counts only once.
    """
    sort = thing.sort
    names = same_things(sort.name) if thing.armor is None else [sort.name]
    return (sort._replace(name=name) for name in names)


def _stack_for(parcel: Gear, stacks: Mapping[Sort, str], things: Mapping[str, Gear]) -> Gear | None:
    """Returns the held thing that the parcel joins, or None if it starts a new stack.

    `stacks` gives each sort's key in `things`. A full stack starts another, since a refusal would
    give away how much an NPC holds.
    """
    stack = next((things[stacks[sort]] for sort in _sorts_like(parcel) if sort in stacks), None)
    return stack if stack and stack.count + parcel.count <= MAX_QUANTITY else None


def shares(total: int, holdings: Sequence[int]) -> list[int]:
    """Splits `total` evenly. A remainder goes to the poorest, or is taken from the richest.

    `holdings` is how much each one has now. The shares are in the same order.
    """
    sign = -1 if total < 0 else 1
    each, remainder = divmod(abs(total), len(holdings))
    places = range(len(holdings))
    one_more = set(sorted(places, key=lambda at: sign * holdings[at])[:remainder])
    return [sign * (each + 1 if at in one_more else each) for at in places]
