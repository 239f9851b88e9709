"""What shared code may ask of a sheet, whichever game it is from."""

import re
from abc import abstractmethod
from collections.abc import Sequence
from typing import ClassVar, Self

from bot.rules.damage import Damage, Rolled, looks_like_damage, read_damage
from bot.rules.dice.notation import Roll
from bot.rules.dice.record import for_purpose
from bot.rules.dice.roller import RollResult
from bot.rules.outcomes import Attack, Check, Evasion, Hit, Landing, Modifier, Score, Wound
from bot.rules.reading.meanings import Reader
from bot.rules.refusal import Refusal, at_most
from bot.rules.sheets.arms import Absent, in_their_order
from bot.rules.sheets.effects import ATTACKS, INCOMING, Effect, boosted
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
from bot.rules.sheets.inventory import Inventory, told_apart
from bot.rules.sheets.pool import Pool
from bot.rules.sheets.unrolled import Unrolled, dice_among, with_dice, with_value
from bot.rules.switches import Switches
from bot.rules.text.lists import keeping, parts_of, repeated
from bot.rules.text.names import fold, hint, matching, pick
from bot.rules.text.vocabulary import is_armor
from bot.rules.text.wording import quote
from bot.rules.value import Value

MAX_BOX = 4_000  # what one box of a form can hold


class Words(Value):
    """A game's own words for the things that both games have."""

    game: str
    health: str
    damage: str
    armor: str
    attack: str  # the score that attacks usually go by
    rating: str
    ability: str
    unit: str  # written after armor and percentile scores
    merits: bool
    headings: dict[Heading, str]
    examples: dict[Heading, str]


class Sheet(Value):
    words: ClassVar[Words]
    reader: ClassVar[Reader]
    most_armor: ClassVar[int]  # the limit for one item

    game: str
    health: Pool | None = None
    gear: tuple[Gear, ...] = ()
    routine: tuple[str, ...] = ()  # it skips a weapon that is absent
    absent: tuple[Absent, ...] = ()
    lost: tuple[str, ...] = ()  # weapons fumbled outside a fight, where no rounds pass
    notes: str = ""
    effects: tuple[Effect, ...] = ()
    unrolled: tuple[Unrolled, ...] = ()
    dead: bool = False  # only a GM says so, whatever the health

    @classmethod
    def blank(cls) -> Self:
        return cls.model_validate({})

    # Checks

    @classmethod
    def proper_name(cls, typed: str) -> str:
        """Returns the game's own spelling of a name: `dex` and `DEX CHECK` give `Dexterity`."""
        name = re.sub(r"(?i)\s+(?:check|roll)\s*$", "", typed)
        return cls.reader.KNOWN.get(fold(name), name)

    @abstractmethod
    def score_names(self) -> list[str]: ...

    @abstractmethod
    def score(self, typed: str) -> Score:
        """Returns the score of that name, or a bare number as this game would roll it."""

    @abstractmethod
    def read_modifier(self, typed: str | None, score: Score) -> Modifier: ...

    def modifier_for(
        self,
        score: Score,
        typed: Modifier,
        weapon: Gear | None = None,
        target: "Sheet | None" = None,
    ) -> Modifier:
        """Adds up every modifier of a check or, given a `weapon`, of an attack.

        Give the `target` of an attack or of a Power that harms, since its cover counts.
        """
        bonus = (weapon and weapon.hit_bonus) or 0
        cover = target.effects if target else ()
        if not (self.effects or bonus or cover):
            return typed
        names = {fold(score.name), fold(score.name).rsplit(" x", 1)[0]}  # Speed x3 is Speed
        if weapon:
            names |= {ATTACKS, fold(self.words.attack)}
        effects = [effect for effect in self.effects if effect.moves(names)]
        effects += [effect for effect in cover if effect.on == INCOMING and effect.mod]
        steps = tuple((effect.name, effect.mod) for effect in effects)
        total = typed.amount + bonus + sum(step for _, step in steps)
        return Modifier(total, typed.name, (*typed.effects, *steps), bonus)

    @property
    def cover(self) -> int:
        """Returns what its effects add to the roll of whoever attacks it."""
        return sum(effect.mod for effect in self.effects if effect.on == INCOMING)

    @abstractmethod
    def roll_check(
        self, score: Score, modifier: Modifier, roll: Roll, switches: Switches
    ) -> Check: ...

    def check(
        self,
        score: Score,
        typed: Modifier,
        roll: Roll,
        switches: Switches,
        target: "Sheet | None" = None,
    ) -> Check:
        return self.roll_check(score, self.modifier_for(score, typed, None, target), roll, switches)

    @property
    def aeps(self) -> Pool | None:
        """Returns the casting energy, in a game that has any."""
        return None

    def with_energy(self, change: int) -> Self:
        """Returns the sheet with its casting energy changed, in a game that has any."""
        return self

    # Gear

    @property
    def weapons(self) -> list[Gear]:
        return [item for item in self.gear if item.is_weapon]

    @property
    def things_to_use(self) -> list[Gear]:
        return [item for item in self.gear if item.does and item.count]

    @property
    def inventory(self) -> Inventory:
        return Inventory(
            told_apart(self.gear),
            expected=tuple(gone.weapon for gone in self.absent),
            reserved=frozenset(map(fold, (*self.routine, Routine(weapons=()).name))),
        )

    def holding(self, inventory: Inventory) -> Self:
        """Returns the sheet after things have come or gone."""
        before = told_apart(self.gear)
        gear, absent = in_their_order(before, inventory.things, self.absent, self.routine)
        return self._if_there_is_room(self.but(gear=gear, absent=absent))

    def item(self, name: str) -> Gear | None:
        return named_among(self.gear, name)

    def with_item(self, changed: Gear) -> Self:
        return self.but(gear=tuple(changed if i.name == changed.name else i for i in self.gear))

    # Attacking

    @property
    def routine_at_hand(self) -> list[Gear]:
        return [item for item in map(self.item, self.routine) if item and not item.does]

    def as_it_stands(self) -> Self:
        """Returns the sheet with no trace of the weapons that are away."""
        return self.but(routine=tuple(weapon.name for weapon in self.routine_at_hand), absent=())

    def arms(self, typed: str | None) -> list[Gear]:
        """Returns a weapon for each attack: those typed, else the routine, else the first one."""
        if typed is None:
            return self.routine_at_hand or self.weapons[:1] or [Gear(name="")]
        names = {fold(item.name) for item in self.gear}
        parts = repeated(parts_of(typed, names), names)
        weapons = [self._weapon(part, parts) for part in parts]
        if thing := next((weapon for weapon in weapons if weapon.does), None):
            raise Refusal(f"{thing.name} is not a weapon. Try `/use`.")
        return weapons

    def _weapon(self, typed: str, among: Sequence[str]) -> Gear:
        if item := self.item(typed):
            return item
        if looks_like_damage(typed):
            return Gear(name="", dice=str(read_damage(typed)))
        items = {item.name: item for item in self.gear if item.dice or item.armor is None}
        with keeping(among, typed):
            if name := pick(typed, items, "weapon"):
                return items[name]
        advice = hint(typed, [weapon.name for weapon in self.weapons])
        raise Refusal(
            f"There is no {quote(typed)} on the sheet.{advice} You can also give dice: `with:2d6`."
        )

    @abstractmethod
    def damage_of(self, weapon: Gear) -> Damage: ...

    @abstractmethod
    def attack_score(self, weapon: Gear) -> Score: ...

    @abstractmethod
    def roll_attack(
        self, weapon: str, damage: Damage, score: Score, modifier: Modifier, roll: Roll
    ) -> Attack: ...

    def attack(
        self, weapon: Gear, typed: Modifier, roll: Roll, target: "Sheet | None" = None
    ) -> Attack:
        damage, score = self.damage_of(weapon), self.attack_score(weapon)
        boosts = [effect for effect in self.effects if effect.damage]
        modifier = self.modifier_for(score, typed, weapon, target)
        attack = self.roll_attack(weapon.name, boosted(damage, boosts), score, modifier, roll)
        if not boosts:
            return attack
        names = tuple(effect.name for effect in boosts)
        hit, self_hit = (h and h.but(effects=names) for h in (attack.hit, attack.self_hit))
        return attack._replace(hit=hit, self_hit=self_hit)

    # Taking a hit

    @property
    def down(self) -> bool:
        return self.dead or (self.health is not None and self.health.current <= 0)

    @property
    def can_act(self) -> bool:
        return not (self.down or (self.effects and any(effect.skip for effect in self.effects)))

    @property
    def armor(self) -> int:
        worn = sum([item.protection for item in self.gear if item.armor])
        return max(worn + sum([effect.armor for effect in self.effects]), 0)

    @abstractmethod
    def evade(self, hit: Hit, roll: Roll, switches: Switches) -> Evasion: ...

    @abstractmethod
    def roll_damage(self, hit: Hit, roll: Roll) -> Rolled: ...

    @abstractmethod
    def wound(self, hit: Hit, rolled: int, extra: int) -> Wound: ...

    def take(self, hit: Hit, roll: Roll, switches: Switches, who: str = "") -> Landing:
        """`who` is this sheet's character. The evade is theirs, and the damage the attacker's."""
        evasion = self.evade(hit, for_purpose(roll, "evade", who), switches)
        if evasion.evaded:
            return Landing(evasion, None)
        rolled = self.roll_damage(hit, for_purpose(roll, "damage"))
        wound = self.wound(hit, rolled.total, evasion.extra_damage + hit.extra)
        wards = tuple(e.name for e in self.effects if e.armor and not hit.ignores_armor)
        return Landing(evasion, (rolled, wound), hit.effects, wards)

    def may_evade(self, hit: Hit, switches: Switches) -> bool:
        return self.evade(hit, lambda sides: sides, switches).check is not None

    @property
    def initiative_bonus(self) -> float:
        return 0

    # Describing and editing

    @abstractmethod
    def game_entries(self, *, pools: bool) -> list[Entry]: ...

    def entries(self, *, pools: bool = True) -> list[Entry]:
        """Returns every entry. Without `pools`, current values such as health are left out."""
        entries, dice = self.game_entries(pools=pools), {u.key: u.dice for u in self.unrolled}
        return [with_dice(entry, dice) for entry in entries] if dice else entries

    def rolled(self, roll: Roll) -> tuple[Self, dict[Unrolled, RollResult]]:
        """Rolls the ratings and quantities that are dice. Returns the new sheet, and the rolls."""
        if not self.unrolled:
            return self, {}
        rolls = {unrolled: unrolled.roll(roll) for unrolled in self.unrolled}
        values = {unrolled.key: result.total for unrolled, result in rolls.items()}
        if (health := (Heading.RATINGS, fold(self.words.health))) in values:
            values[health] = max(values[health], 1)
        entries = self.game_entries(pools=False)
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
        carried = (item.name for item in self.gear if item.armor is None and not item.dice)
        inert = [name for name in carried if is_armor(name) and not self.armor]
        empty = (item for item in self.gear if item.uses and not self.item(item.uses))
        gaps += [f"{item.name} cannot be used: there are no {item.uses}." for item in empty][:3]
        return [*gaps, *(f"{name} stops nothing: it has no number." for name in inert[:3])]

    def edited(self, edit: Edit) -> Self:
        return self._if_there_is_room(self.made_of(edit.over(self.entries(pools=False))))

    def _if_there_is_room(self, sheet: Self) -> Self:
        """Returns the changed sheet. One that is past a size limit may change, but not grow."""
        entries = len(sheet.entries(pools=False))
        if entries > MAX_ENTRIES and entries > len(self.entries(pools=False)):
            raise Refusal(f"A sheet can hold at most {MAX_ENTRIES} entries.")
        for heading, text in sheet.boxes().items():
            if len(text) > MAX_BOX and len(text) > len(self.boxes()[heading]):
                at_most(f"The {self.words.headings[heading]} section", text, MAX_BOX)
        return sheet

    def made_of(self, entries: Sequence[Entry]) -> Self:
        """Returns the sheet with exactly these entries. Wounds and effects stay."""
        health = next(
            (e for e in entries if e.key == (Heading.RATINGS, fold(self.words.health))), None
        )
        sheet = self.rebuilt([entry for entry in entries if entry is not health]).but(
            health=health.pool(self.health) if isinstance(health, Rating) else None,
            gear=tuple(
                e.but(rolled_with=None) if e.rolled_with else e
                for e in entries
                if isinstance(e, Gear)
            ),
            unrolled=dice_among(entries, self.unrolled),
            notes="".join(entry.text for entry in entries if isinstance(entry, Notes)),
        )
        routine = next((entry.weapons for entry in entries if isinstance(entry, Routine)), ())
        return sheet.but(routine=tuple(map(sheet._in_routine, routine)))

    def _in_routine(self, typed: str) -> str:
        if not self.item(typed) and (gone := named_among((a.weapon for a in self.absent), typed)):
            return gone.name
        found = matching(typed, {fold(item.name): item for item in self.weapons})
        if (item := self.item(typed) or (len(found) == 1 and found[0])) and not item.does:
            return item.name
        raise Refusal(
            f"The routine has {quote(typed)}, which is not one weapon on the sheet. "
            "Add it, change the routine, or remove that with `-routine`."
        )

    def caught_up(self, before: "Sheet", after: "Sheet") -> tuple[Self, list[str]]:
        """Applies the change from `before` to `after`, skipping entries changed since then.

        Returns the new sheet and the names of the skipped entries.
        """
        fixed = before.entries(pools=False)
        edit = difference(fixed, after.entries(pools=False))
        pools = difference(before.edited(edit).entries(), after.entries()).entries
        since = difference(fixed, self.entries(pools=False))
        moved = {entry.key for entry in since.entries} | since.removed
        entries = tuple(e for e in (*edit.entries, *pools) if e.key not in moved)
        unmade = difference(self.entries(pools=False), after.entries(pools=False))
        wanted = {entry.key for entry in edit.entries} | edit.removed
        passed = [e.name for e in unmade.entries if e.key in wanted & moved]
        passed += [e.name for e in since.entries if e.key in edit.removed]
        return self.edited(Edit(entries, edit.removed - moved, edit.order)), passed

    def rested(self) -> Self:
        """Returns the sheet with every pool full."""
        return self.but(health=self.health and self.health.at(self.health.maximum))

    def written(self, entry: Entry) -> str:
        return entry.written(self.words.unit)

    def boxes(self) -> dict[Heading, str]:
        """Returns the text of each box of the sheet's form."""
        entries = self.entries(pools=False)
        return {
            heading: "\n".join(self.written(e) for e in entries if e.heading is heading)
            for heading in self.words.headings
        }

    def health_entry(self, pools: bool) -> list[Entry]:
        if self.health is None:
            return []
        current = self.health.current if pools else None
        return [Rating(name=self.words.health, value=self.health.maximum, current=current)]

    def gear_entries(self) -> list[Entry]:
        return [*self.gear, Routine(weapons=self.routine)] if self.routine else [*self.gear]

    def notes_entry(self) -> list[Entry]:
        return [Notes(text=self.notes)] if self.notes else []
