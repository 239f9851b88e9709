"""A sheet as a list of entries, which can be written out and edited."""

import re
from abc import abstractmethod
from collections.abc import Sequence
from typing import ClassVar, Self

from bot.rules.dice.notation import Roll
from bot.rules.dice.roller import RollResult
from bot.rules.reading.meanings import Reader
from bot.rules.reading.parsed import PowerFacts
from bot.rules.refusal import Refusal, require_short
from bot.rules.sheets.arms import absent_weapons, in_lineup_order, weapon_lineup
from bot.rules.sheets.entries import (
    MAX_ENTRIES,
    Edit,
    Entry,
    Gear,
    Heading,
    Notes,
    Rating,
    Routine,
    by_name,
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
        return cls.reader.OFFICIAL_NAMES.get(fold(name), name)

    def with_inventory(self, inventory: Inventory) -> Self:
        """Returns the sheet with `inventory` as its gear, or refuses if that is too much for it.

        A weapon that has left is remembered in `absent`, to get its old place back if it returns.
        """
        old_gear = told_apart(self.gear)  # so that two weapons that are alike each keep a place
        lineup = weapon_lineup(old_gear, self.absent)
        gear = in_lineup_order(inventory.things, lineup)
        absent = absent_weapons(gear, lineup, self.routine)
        return self._require_size_limits(self.but(gear=gear, absent=absent))

    @abstractmethod
    def game_entries(self, *, current_values: bool) -> list[Entry]:
        """Returns the entries that only this game has, for `entries` to list after health."""

    def power_entries(self) -> Sequence[Entry]:
        return ()

    def power_facts(self, name: str) -> PowerFacts | None:
        """Returns the Ability and Grade of the sheet's Power of that name, if it has one."""
        return None

    def entries(self, *, current_values: bool = True) -> list[Entry]:
        """Returns every entry. With `current_values`, health is `48/60`, and not just `60`."""
        entries: list[Entry] = []
        if self.health:
            current = self.health.current if current_values else None
            entries += [Rating(name=self.words.health, value=self.health.maximum, current=current)]
        entries += self.game_entries(current_values=current_values)
        entries += self.gear
        if self.routine:
            entries += [Routine(weapons=self.routine)]
        entries += self.power_entries()
        if self.notes:
            entries += [Notes(text=self.notes)]
        dice_by_key = {unrolled.key: unrolled.dice for unrolled in self.unrolled}
        if dice_by_key:  # some values are dice that are yet to be rolled, as in `2d6 gp`
            return [with_dice(entry, dice_by_key) for entry in entries]
        return entries

    def rolled(self, roll: Roll) -> tuple[Self, dict[Unrolled, RollResult]]:
        """Rolls the ratings and quantities that are dice. Returns the new sheet, and the rolls."""
        if not self.unrolled:
            return self, {}
        rolls = {unrolled: unrolled.roll(roll) for unrolled in self.unrolled}
        values = {unrolled.key: result.total for unrolled, result in rolls.items()}
        health_key = (Heading.RATINGS, fold(self.words.health))
        if health_key in values:  # nobody starts out down, even if `1d4-2` rolls low
            values[health_key] = max(values[health_key], 1)
        entries = self.entries(current_values=False)
        rolled = [with_value(e, values[e.key]) if e.key in values else e for e in entries]
        return self.with_entries(rolled), rolls

    @abstractmethod
    def with_game_entries(self, entries: Sequence[Entry]) -> Self:
        """Returns the sheet with its game's own fields set from exactly these entries."""

    def missing(self) -> list[str]:
        """Returns the names of the entries that a player's character needs and this lacks."""
        return []

    def has_higher_scores_than(self, earlier: Self) -> bool:
        """Returns whether this sheet has more than `earlier` of anything that Merits buy."""
        return False

    def can_attack(self) -> bool:
        """Returns whether the sheet's usual attack has both a score and damage."""
        try:
            usual_weapons = self.weapon_per_attack(typed=None)
            return all(self.damage_of(w) and self.attack_score(w) for w in usual_weapons)
        except Refusal:  # the sheet lacks one of the two
            return False

    def warnings(self) -> list[str]:
        """Returns warnings about what will not work in play, with at most three of each sort."""
        warnings = []
        if not self.health:
            warnings.append(f"No {self.words.health}: {self.words.damage.lower()} is not tracked.")
        lacking_ammunition = [item for item in self.gear if item.uses and not self.item(item.uses)]
        for item in lacking_ammunition[:3]:
            warnings.append(f"{item.name} cannot be used: there are no {item.uses}.")
        if not self.armor:
            numberless_armor = [item for item in self.gear if item.is_plain and is_armor(item.name)]
            for item in numberless_armor[:3]:
                warnings.append(f"{item.name} stops nothing: it has no number.")
        return warnings

    def edited(self, edit: Edit) -> Self:
        """Returns the sheet with the edit made, or refuses if that would be too large."""
        entries = edit.applied_to(self.entries(current_values=False))
        return self._require_size_limits(self.with_entries(entries))

    def _require_size_limits(self, changed: Self) -> Self:
        """Returns `changed`, a new version of this sheet, or refuses it if it has grown too big.

        A sheet that is over a limit already may still be changed, as long as it does not grow.
        """
        entry_count = len(changed.entries(current_values=False))
        if entry_count > MAX_ENTRIES and entry_count > len(self.entries(current_values=False)):
            raise Refusal(f"A sheet can hold at most {MAX_ENTRIES} entries.")
        for heading, text in changed.boxes().items():
            if len(text) > MAX_BOX and len(text) > len(self.boxes()[heading]):
                # The text is too long, so this always raises the usual refusal for that.
                require_short(f"The {self.words.headings[heading]} section", text, MAX_BOX)
        return changed

    def with_entries(self, entries: Sequence[Entry]) -> Self:
        """Returns the sheet with exactly these entries. Wounds and effects stay."""
        health_key = (Heading.RATINGS, fold(self.words.health))
        health = next((entry for entry in entries if entry.key == health_key), None)
        gear = [entry for entry in entries if isinstance(entry, Gear)]

        # Each game sets its own fields, such as its ratings. The fields below are common to both.
        sheet = self.with_game_entries([entry for entry in entries if entry is not health])
        sheet = sheet.but(
            health=health.pool(was=self.health) if isinstance(health, Rating) else None,
            notes="".join(entry.text for entry in entries if isinstance(entry, Notes)),
            # Dice that are yet to be rolled, as in `2d6 gp`, move from their entry to `unrolled`.
            gear=tuple(item.but(rolled_with=None) if item.rolled_with else item for item in gear),
            unrolled=dice_among(entries, earlier=self.unrolled),
        )
        # The routine comes last, since it names weapons in the new gear.
        routine = next((entry.weapons for entry in entries if isinstance(entry, Routine)), ())
        return sheet.but(routine=tuple(map(sheet._routine_weapon_name, routine)))

    def _routine_weapon_name(self, typed: str) -> str:
        """Returns the full name of a routine's weapon, even of one that has left the sheet."""
        former_weapons = (gone.weapon for gone in self.absent)
        item = self.item(typed) or named_among(former_weapons, typed)
        if item is None:  # it may be part of a name, as `sword` is of `long sword`
            matches = matching(typed, by_name(self.weapons))
            item = matches[0] if len(matches) == 1 else None
        if item is None or item.does:  # a thing that is marked `harms` or `heals` is for `/use`
            raise Refusal(
                f"The routine has {quote(typed)}, which is not one weapon on the sheet. "
                "Add it, change the routine, or remove that with `-routine`."
            )
        return item.name

    def with_change_from(self, before: "Sheet", after: "Sheet") -> tuple[Self, list[str]]:
        """Makes a change that waited for approval, except to entries that have changed since.

        The request was to turn `before` into `after`. Returns the new sheet, and the names of the
        entries that were skipped.
        """
        request = before.edit_to(after)
        meanwhile = before.edit_to(self)  # what happened to the sheet while the request waited
        # `edit_to` leaves out current values, such as the 48 of `health 48/60`, so find those too.
        current_values = difference(before.edited(request).entries(), after.entries()).entries
        wanted = Edit((*request.entries, *current_values), request.removed, request.order)
        return self.edited(wanted.yielding_to(meanwhile)), request.clashes_with(meanwhile)

    def edit_to(self, other: "Sheet") -> Edit:
        """Returns the edit that gives `other`, apart from current values such as health."""
        return difference(self.entries(current_values=False), other.entries(current_values=False))

    def rested(self) -> Self:
        """Returns the sheet with every pool full."""
        return self.but(
            health=self.health.with_current(self.health.maximum) if self.health else None
        )

    def written(self, entry: Entry) -> str:
        return entry.written(self.words.unit)

    def boxes(self) -> dict[Heading, str]:
        """Returns the text of each box of the sheet's form."""
        entries = self.entries(current_values=False)
        return {
            heading: "\n".join(self.written(e) for e in entries if e.heading is heading)
            for heading in self.words.headings
        }
