"""What an NPC's copies start with, which edits change and play does not."""

from collections.abc import Iterable
from typing import Self, TypeVar

from bot.rules.lejendary.avatar import Avatar
from bot.rules.sheets.effects import Effect
from bot.rules.sheets.entries import Edit, Gear, Heading, Key, Rating, by_name
from bot.rules.sheets.sheet import Sheet
from bot.rules.sheets.unrolled import Unrolled
from bot.rules.text.names import fold
from bot.rules.value import Value

S = TypeVar("S", bound=Sheet)
_TABLETS_KEY = (Heading.RATINGS, "tablets")


class Template(Value):
    """The parts of a sheet that play can change, as a GM last wrote them."""

    gear: tuple[Gear, ...] = ()
    routine: tuple[str, ...] = ()
    effects: tuple[Effect, ...] = ()
    unrolled: tuple[Unrolled, ...] = ()
    tablets: int | None = None

    @classmethod
    def of(cls, sheet: Sheet) -> Self:
        """Returns the template for copies that start as the sheet is now."""
        return cls(
            gear=sheet.gear,
            routine=sheet.without_absent_weapons().routine,
            # `waits` holds a countdown back for one tick of a fight, so copies do not inherit it.
            effects=tuple(e.but(waits=False) for e in sheet.effects if _is_lasting(e)),
            unrolled=sheet.unrolled,
            tablets=_tablets(sheet),
        )

    def sheet_for_a_copy(self, sheet: S) -> S:
        """Returns a new copy's sheet: the NPC's `sheet` unhurt, with this template's parts."""
        if self.tablets is not None:  # only an Avatar has this field, so mypy would refuse `but`
            sheet = sheet.model_copy(update={"tablets": self.tablets})
        return sheet.rested().but(
            gear=self.gear,
            routine=self.routine,
            effects=self.effects,
            unrolled=self.unrolled,  # dice such as `health 3d6`, which each copy has yet to roll
            dead=False,
            absent=(),  # no weapon has been handed over
            lost=(),  # or fumbled
        )

    def with_what_is_missing(self, sheet: S) -> S:
        """Returns the NPC's sheet, with any of this template's gear that it no longer has."""
        missing = (item for item in self.gear if not sheet.item(item.name))
        return sheet.but(gear=(*sheet.gear, *missing))

    def after_edit(self, before: Sheet, after: Sheet, edit: Edit) -> Self:
        """Returns the template with an edit of its NPC applied to it too.

        `before` and `after` are the NPC's own sheet before and after `edit`. Changes that came
        from play, such as spent arrows, are kept out of the template.
        """
        npc_gear = by_name(self.with_what_is_missing(before).gear)  # as the edit was read against
        gear, recounted_keys = self._gear_after(edit, npc_gear)
        gear = _in_edited_order(gear, before, after)

        routine = self.routine if after.routine == before.routine else after.routine
        gear = _with_weapons_for(routine, gear, npc=after)
        usable_routine = tuple(name for name in routine if fold(name) in gear)
        template = self.but(gear=tuple(gear.values()), routine=usable_routine)

        # A rating or a count that was edited may have become dice, or have stopped being dice.
        rating_keys = [entry.key for entry in edit.entries if isinstance(entry, Rating)]
        return template._with_numbers_of(after, {*edit.removed, *rating_keys, *recounted_keys})

    def _gear_after(
        self, edit: Edit, npc_gear: dict[str, Gear]
    ) -> tuple[dict[str, Gear], set[Key]]:
        """Returns the template's gear after the edit, and the keys of items whose count it sets.

        `npc_gear` is what the NPC itself had before the edit. Both dicts are by folded name.
        """
        gear = by_name(item for item in self.gear if item.key not in edit.removed)
        recounted = set()
        edited_gear = by_name(e for e in edit.entries if isinstance(e, Gear))
        for name, item in edited_gear.items():
            if name in gear and _is_changed_but_not_recounted(item, npc_gear.get(name)):
                # If the NPC has 3 darts left of 10, editing their dice must not give copies only 3.
                gear[name] = item.but(quantity=gear[name].quantity)
            else:
                gear[name] = item.but(rolled_with=None)  # a count such as `x2d6` goes in `unrolled`
                recounted.add(item.key)
        return gear, recounted

    def _with_numbers_of(self, sheet: Sheet, edited_keys: set[Key]) -> Self:
        """Takes the sheet's unrolled dice and number of Memory Tablets, where those were edited.

        After an edit to `health 3d6`, each copy rolls 3d6. After `health 12`, no copy rolls health.
        """
        kept = [dice for dice in self.unrolled if dice.key not in edited_keys]
        edited = [dice for dice in sheet.unrolled if dice.key in edited_keys]
        unrolled = tuple(kept + edited)
        if set(unrolled) == set(sheet.unrolled):
            unrolled = sheet.unrolled  # the same dice, but in the sheet's order
        return self.but(
            unrolled=unrolled,
            tablets=_tablets(sheet) if _TABLETS_KEY in edited_keys else self.tablets,
        )

    def with_effect(self, effect: Effect) -> Self:
        """Adds the effect, in place of any of that name, if it is a lasting one."""
        if not _is_lasting(effect):
            return self
        return self.but(effects=(*self.without_effect(effect.name).effects, effect))

    def without_effect(self, name: str) -> Self:
        return self.but(effects=tuple(e for e in self.effects if fold(e.name) != fold(name)))


def _is_changed_but_not_recounted(edited: Gear, held: Gear | None) -> bool:
    """Returns whether an edit changed `held` but not its count, as from d4 to d6 on 3 darts."""
    if held is None or edited == held:
        return False
    # A count that is written as dice, such as `x2d6`, is always a new count.
    return edited.quantity == held.quantity and not edited.rolled_with


def _with_weapons_for(routine: Iterable[str], gear: dict[str, Gear], npc: Sheet) -> dict[str, Gear]:
    """Adds to a template's gear any weapon in the routine that the NPC gained in play."""
    held = by_name(npc.gear)
    gained = [name for name in map(fold, routine) if name in held and name not in gear]
    return gear | {name: held[name] for name in gained}


def _in_edited_order(gear: dict[str, Gear], before: Sheet, after: Sheet) -> dict[str, Gear]:
    """Returns a template's gear in the order of `after`, if the edit reordered the sheet's."""
    old, new = by_name(before.gear), by_name(after.gear)
    # Only the items on both sheets are compared, since to add or remove one is not to reorder.
    old_order = [name for name in old if name in new]
    new_order = [name for name in new if name in old]
    if new_order == old_order:
        return gear
    on_the_sheet = {name: gear[name] for name in new if name in gear}
    return on_the_sheet | gear  # any gear that only copies have comes last


def _tablets(sheet: Sheet) -> int | None:
    return sheet.tablets if isinstance(sheet, Avatar) else None


def _is_lasting(effect: Effect) -> bool:
    """Returns whether the effect can be part of a creature, as a troll's healing can."""
    return not effect.is_timed and not effect.skip  # one that skips turns, such as a stun, cannot
