"""What an NPC's copies start with, which edits change and play does not."""

from collections.abc import Iterable
from typing import Self, TypeVar

from bot.rules.lejendary.avatar import Avatar
from bot.rules.sheets.effects import Effect
from bot.rules.sheets.entries import Edit, Gear, Heading, Rating
from bot.rules.sheets.sheet import Sheet
from bot.rules.sheets.unrolled import Unrolled
from bot.rules.text.names import fold
from bot.rules.value import Value

S = TypeVar("S", bound=Sheet)


class Template(Value):
    """The parts of a sheet that play can change, as a GM last wrote them."""

    gear: tuple[Gear, ...] = ()
    routine: tuple[str, ...] = ()
    effects: tuple[Effect, ...] = ()
    unrolled: tuple[Unrolled, ...] = ()
    tablets: int | None = None

    @classmethod
    def of(cls, sheet: Sheet) -> Self:
        return cls(
            gear=sheet.gear,
            routine=sheet.as_it_stands().routine,
            effects=_traits(sheet.effects),
            unrolled=sheet.unrolled,
            tablets=_tablets(sheet),
        )

    def fresh(self, sheet: S) -> S:
        """Returns the sheet for a new copy, with any dice on it still to be rolled."""
        rested = sheet.rested().but(dead=False, unrolled=self.unrolled, absent=(), lost=())
        if self.tablets is not None:  # only an Avatar has this field, so mypy would refuse `but`
            rested = rested.model_copy(update={"tablets": self.tablets})
        return rested.but(gear=self.gear, routine=self.routine, effects=self.effects)

    def with_what_is_missing(self, sheet: S) -> S:
        """Returns the sheet with the gear that it has lost in play and its copies still get."""
        missing = (item for item in self.gear if not sheet.item(item.name))
        return sheet.but(gear=(*sheet.gear, *missing))

    def after_edit(self, before: Sheet, after: Sheet, typed: Edit) -> Self:
        """Returns the template with what the edit named, ignoring changes made in play.

        `before` and `after` are the NPC's own sheet, on either side of the edit `typed`.
        """
        old_gear, new_gear = _by_name(before.gear), _by_name(after.gear)
        gear = {fold(item.name): item for item in self.gear if item.key not in typed.removed}

        # The keys of the entries whose numbers, or dice, now come from `after`.
        retyped = {*typed.removed, *(e.key for e in typed.entries if isinstance(e, Rating))}
        for name, item in _by_name(e for e in typed.entries if isinstance(e, Gear)).items():
            old = old_gear.get(name, item)
            same_count = item.quantity == old.quantity and not item.rolled_with
            if name in gear and item != old and same_count:
                # The edit is about its other numbers, and its count is only what play has left.
                gear[name] = item.but(quantity=gear[name].quantity)
            else:
                gear[name] = item.but(rolled_with=None)
                retyped.add(item.key)

        old_order = [name for name in old_gear if name in new_gear]
        new_order = [name for name in new_gear if name in old_gear]
        if new_order != old_order:  # the edit reordered the gear
            on_the_sheet = [name for name in new_gear if name in gear]
            only_for_copies = [name for name in gear if name not in new_gear]
            gear = {name: gear[name] for name in (*on_the_sheet, *only_for_copies)}

        routine = self.routine if after.routine == before.routine else after.routine
        for name in map(fold, routine):
            if name not in gear and name in new_gear:  # a weapon that was gained in play
                gear[name] = new_gear[name]

        dice = {u.key: u for u in self.unrolled if u.key not in retyped}
        dice |= {u.key: u for u in after.unrolled if u.key in retyped}
        same_dice = set(after.unrolled) == set(dice.values())  # then the sheet's order is kept
        return self.but(
            gear=tuple(gear.values()),
            routine=tuple(name for name in routine if fold(name) in gear),
            unrolled=after.unrolled if same_dice else tuple(dice.values()),
            tablets=_tablets(after) if (Heading.RATINGS, "tablets") in retyped else self.tablets,
        )

    def with_effect(self, effect: Effect) -> Self:
        """Adds a lasting effect. One that is timed or skips turns is ignored."""
        if not _traits([effect]):
            return self
        return self.but(effects=(*self.without_effect(effect.name).effects, effect))

    def without_effect(self, name: str) -> Self:
        return self.but(effects=tuple(e for e in self.effects if fold(e.name) != fold(name)))


def _tablets(sheet: Sheet) -> int | None:
    return sheet.tablets if isinstance(sheet, Avatar) else None


def _by_name(gear: Iterable[Gear]) -> dict[str, Gear]:
    return {fold(item.name): item for item in gear}


def _traits(effects: Iterable[Effect]) -> tuple[Effect, ...]:
    """Returns the effects that can be part of a creature, such as a troll's healing."""
    return tuple(e.but(waits=False) for e in effects if not (e.left or e.skip))
