"""A sheet as a list of entries, which can be written out and edited."""

import re
from abc import abstractmethod
from collections.abc import Sequence
from typing import ClassVar, Self

from bot.rules.dice.notation import Roll
from bot.rules.dice.roller import RollResult
from bot.rules.reading.meanings import Reader
from bot.rules.refusal import Refusal, at_most
from bot.rules.sheets.arms import in_their_order
from bot.rules.sheets.entries import (
    MAX_ENTRIES,
    Edit,
    Entry,
    Gear,
    Heading,
    Notes,
    Rating,
    Routine,
    difference,
    named_among,
)
from bot.rules.sheets.fighter import Fighter
from bot.rules.sheets.inventory import Inventory, told_apart
from bot.rules.sheets.unrolled import Unrolled, dice_among, with_dice, with_value
from bot.rules.text.names import fold, matching
from bot.rules.text.vocabulary import is_armor
from bot.rules.text.wording import quote

MAX_BOX = 4_000  # what one box of a form can hold


class Sheet(Fighter):
    """What shared code may ask of a sheet, whichever game it is from."""

    reader: ClassVar[Reader]
    most_armor: ClassVar[int]  # the limit for one item

    @classmethod
    def proper_name(cls, typed: str) -> str:
        """Returns the game's own spelling of a name: `dex` and `DEX CHECK` give `Dexterity`."""
        name = re.sub(r"(?i)\s+(?:check|roll)\s*$", "", typed)
        return cls.reader.KNOWN.get(fold(name), name)

    def holding(self, inventory: Inventory) -> Self:
        """Returns the sheet with `inventory` as its gear.

        A weapon that has left is remembered in `absent`, to get its old place back if it returns.
        """
        old_gear = told_apart(self.gear)
        gear, absent = in_their_order(old_gear, inventory.things, self.absent, self.routine)
        return self._if_there_is_room(self.but(gear=gear, absent=absent))

    @abstractmethod
    def game_entries(self, *, pools: bool) -> list[Entry]:
        """Returns the game's own entries that stand between health and gear."""

    def power_entries(self) -> Sequence[Entry]:
        return ()

    def entries(self, *, pools: bool = True) -> list[Entry]:
        """Returns every entry. Without `pools`, current values such as health are left out."""
        entries: list[Entry] = []
        if self.health:
            current = self.health.current if pools else None
            entries += [Rating(name=self.words.health, value=self.health.maximum, current=current)]
        entries += self.game_entries(pools=pools)
        entries += self.gear
        if self.routine:
            entries += [Routine(weapons=self.routine)]
        entries += self.power_entries()
        if self.notes:
            entries += [Notes(text=self.notes)]
        dice = {unrolled.key: unrolled.dice for unrolled in self.unrolled}
        return [with_dice(entry, dice) for entry in entries] if dice else entries

    def rolled(self, roll: Roll) -> tuple[Self, dict[Unrolled, RollResult]]:
        """Rolls the ratings and quantities that are dice. Returns the new sheet, and the rolls."""
        if not self.unrolled:
            return self, {}
        rolls = {unrolled: unrolled.roll(roll) for unrolled in self.unrolled}
        values = {unrolled.key: result.total for unrolled, result in rolls.items()}
        health = (Heading.RATINGS, fold(self.words.health))
        if health in values:
            values[health] = max(values[health], 1)
        entries = self.entries(pools=False)
        rolled = [with_value(e, values[e.key]) if e.key in values else e for e in entries]
        return self.made_of(rolled), rolls

    @abstractmethod
    def rebuilt(self, entries: Sequence[Entry]) -> Self:
        """Returns the sheet with its game's own fields set from exactly these entries."""

    def missing(self) -> list[str]:
        """Returns the names of the entries that a player's character needs and this lacks."""
        return []

    def outgrows(self, earlier: Self) -> bool:
        """Returns whether this sheet has more than `earlier` of anything that Merits buy."""
        return False

    def can_attack(self) -> bool:
        """Returns whether the sheet's usual attack has both a score and damage."""
        try:
            return all(self.damage_of(w) and self.attack_score(w) for w in self.arms(None))
        except Refusal:
            return False

    def gaps(self) -> list[str]:
        """Returns warnings about what will not work in play as the owner may expect."""
        words = self.words
        gaps = [] if self.health else [f"No {words.health}: {words.damage.lower()} is not tracked."]
        unsupplied = [item for item in self.gear if item.uses and not self.item(item.uses)]
        for item in unsupplied[:3]:
            gaps.append(f"{item.name} cannot be used: there are no {item.uses}.")
        numberless_armor = [i.name for i in self.gear if i.is_plain and is_armor(i.name)]
        if numberless_armor and not self.armor:
            gaps += [f"{name} stops nothing: it has no number." for name in numberless_armor[:3]]
        return gaps

    def edited(self, edit: Edit) -> Self:
        return self._if_there_is_room(self.made_of(edit.over(self.entries(pools=False))))

    def _if_there_is_room(self, changed: Self) -> Self:
        """Returns `changed`, or refuses if it is over a size limit and bigger than this sheet."""
        entry_count = len(changed.entries(pools=False))
        if entry_count > MAX_ENTRIES and entry_count > len(self.entries(pools=False)):
            raise Refusal(f"A sheet can hold at most {MAX_ENTRIES} entries.")
        for heading, text in changed.boxes().items():
            if len(text) > MAX_BOX and len(text) > len(self.boxes()[heading]):
                at_most(f"The {self.words.headings[heading]} section", text, MAX_BOX)  # refuses
        return changed

    def made_of(self, entries: Sequence[Entry]) -> Self:
        """Returns the sheet with exactly these entries. Wounds and effects stay."""
        health_key = (Heading.RATINGS, fold(self.words.health))
        health = next((entry for entry in entries if entry.key == health_key), None)
        gear = [entry for entry in entries if isinstance(entry, Gear)]
        with_game_fields = self.rebuilt([entry for entry in entries if entry is not health])
        sheet = with_game_fields.but(
            health=health.pool(was=self.health) if isinstance(health, Rating) else None,
            # The dice for a quantity are kept in `unrolled`, and not on the item.
            gear=tuple(item.but(rolled_with=None) if item.rolled_with else item for item in gear),
            unrolled=dice_among(entries, self.unrolled),
            notes="".join(entry.text for entry in entries if isinstance(entry, Notes)),
        )
        routine = next((entry.weapons for entry in entries if isinstance(entry, Routine)), ())
        return sheet.but(routine=tuple(map(sheet._routine_weapon_name, routine)))

    def _routine_weapon_name(self, typed: str) -> str:
        """Returns the full name for `typed`, a weapon in a routine. It may have left the sheet."""
        item = self.item(typed)
        if not item:
            if gone := named_among((absent.weapon for absent in self.absent), typed):
                return gone.name
            matches = matching(typed, {fold(weapon.name): weapon for weapon in self.weapons})
            item = matches[0] if len(matches) == 1 else None
        if item and not item.does:
            return item.name
        raise Refusal(
            f"The routine has {quote(typed)}, which is not one weapon on the sheet. "
            "Add it, change the routine, or remove that with `-routine`."
        )

    def with_change_from(self, before: "Sheet", after: "Sheet") -> tuple[Self, list[str]]:
        """Applies the change from `before` to `after`, skipping entries changed since then.

        Returns the new sheet and the names of the skipped entries.
        """
        original = before.entries(pools=False)
        current = self.entries(pools=False)
        requested = after.entries(pools=False)
        edit = difference(original, requested)
        # `edit` leaves out current values, such as the 48 of `health 48/60`. Whatever still
        # differs once it is applied is a current value that the change sets.
        pool_changes = difference(before.edited(edit).entries(), after.entries()).entries

        meanwhile = difference(original, current)
        changed_meanwhile = {entry.key for entry in meanwhile.entries} | meanwhile.removed
        to_set = tuple(e for e in (*edit.entries, *pool_changes) if e.key not in changed_meanwhile)
        to_remove = edit.removed - changed_meanwhile

        # An entry that is already as requested does not count as skipped.
        not_as_requested = difference(current, requested).entries
        conflicts = {entry.key for entry in edit.entries} & changed_meanwhile
        skipped = [entry.name for entry in not_as_requested if entry.key in conflicts]
        skipped += [entry.name for entry in meanwhile.entries if entry.key in edit.removed]
        return self.edited(Edit(to_set, to_remove, edit.order)), skipped

    def rested(self) -> Self:
        """Returns the sheet with every pool full."""
        return self.but(health=self.health.at(self.health.maximum) if self.health else None)

    def written(self, entry: Entry) -> str:
        return entry.written(self.words.unit)

    def boxes(self) -> dict[Heading, str]:
        """Returns the text of each box of the sheet's form."""
        entries = self.entries(pools=False)
        return {
            heading: "\n".join(self.written(e) for e in entries if e.heading is heading)
            for heading in self.words.headings
        }
