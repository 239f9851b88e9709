"""The Lejendary Adventure sheet."""

from collections.abc import Sequence
from typing import Annotated, ClassVar, Literal, Self

from pydantic import Field

from bot.rules.battle.fight import Casting
from bot.rules.damage import Damage, Rolled, read_damage
from bot.rules.dice.notation import Roll
from bot.rules.lejendary import reading
from bot.rules.lejendary.checks import SPEED_CHECKS, SPEED_TIMES, speed_score, succeeds
from bot.rules.lejendary.combat import HARM_DIE, judge_attack, roll_harm
from bot.rules.lejendary.powers import AEPS_PER_SPEED, POWERS_PER_TABLET, TABLET, Power, inscribed
from bot.rules.outcomes import (
    MAX_SCORE,
    Attack,
    Blow,
    Check,
    Hit,
    Modifier,
    Score,
    Special,
    Wound,
    bare_score,
)
from bot.rules.reading.meanings import Reader
from bot.rules.reading.parsed import PowerFacts
from bot.rules.refusal import Ask, Refusal, require_within
from bot.rules.sheets.entries import Ability, Detail, Entry, Gear, Heading, Rating, named_among
from bot.rules.sheets.inventory import Inventory
from bot.rules.sheets.pool import Pool
from bot.rules.sheets.sheet import Sheet
from bot.rules.sheets.words import Words
from bot.rules.switches import Switches
from bot.rules.text.names import fold, hint, nearest, pick
from bot.rules.text.wording import quote


class Avatar(Sheet):
    reader: ClassVar[Reader] = reading
    most_armor: ClassVar[int] = MAX_SCORE
    words: ClassVar[Words] = Words(
        game="Lejendary Adventure",
        health="Health",
        damage="Harm",
        armor="Armor",
        attack="Weapons",
        rating="Base Rating",
        ability="Ability",
        unit="",
        merits=True,
        headings={heading: heading.title() for heading in Heading},
        examples={
            Heading.RATINGS: "health 60, precision 40, speed 11",
            Heading.ABILITIES: "weapons 55, stealth 35",
            Heading.GEAR: "sword d20, mace 4-20, armor 4",
            Heading.POWERS: "Fire Lance enchantment VII 3d20 harms",
        },
    )

    game: Literal["lejendary"] = "lejendary"
    precision: int | None = None
    speed: Annotated[float, Field(ge=0, le=MAX_SCORE + 1)] | None = None
    intellect: int | None = None
    aeps_spent: int = 0
    details: dict[str, str] = {}
    abilities: dict[str, int] = {}
    powers: tuple[Power, ...] = ()
    tablets: int | None = None

    @property
    def base_ratings(self) -> dict[str, float]:
        ratings = {
            "Health": self.health.maximum if self.health else None,
            "Precision": self.precision,
            "Speed": self.speed,
            "Intellect": self.intellect,
        }
        return {name: value for name, value in ratings.items() if value is not None}

    @property
    def aeps(self) -> Pool | None:
        if self.speed is None:
            return None
        maximum = int(self.speed * AEPS_PER_SPEED)
        return Pool(current=maximum - self.aeps_spent, maximum=maximum)

    def plus_aeps(self, change: int) -> Self:
        """Returns the sheet with `change` more AEPs left, from none up to their maximum."""
        most = self.aeps.maximum if self.aeps else 0
        return self.but(aeps_spent=min(max(self.aeps_spent - change, 0), most))

    @property
    def initiative_bonus(self) -> float:
        return self.speed or 0

    def power(self, typed: str, option: str) -> Power:
        """Returns the Power that `typed` names. If several match, asks for `option` again."""
        powers = {power.name: power for power in self.powers}
        if name := pick(typed, powers, option):
            return powers[name]
        advice = hint(typed, list(powers)) or (
            " Add one with `/character edit`, as in `powers: Mend theurgy II`."
        )
        raise Refusal(f"There is no Power {quote(typed)} on the sheet.{advice}")

    @property
    def tablet_count(self) -> int | None:
        """Returns how many Memory Tablets there are, with any in the gear. None means no limit."""
        if self.tablets is None:
            return None
        carried = named_among(self.gear, TABLET)
        return self.tablets + (carried.count if carried else 0)

    @property
    def inventory(self) -> Inventory:
        """Returns the gear, plus as many Memory Tablets as the `tablets` rating says."""
        if self.tablets is None:
            return super().inventory
        with_tablets, _ = super().inventory.plus([Gear(name=TABLET, quantity=self.tablets)])
        return with_tablets

    def with_inventory(self, inventory: Inventory) -> Self:
        """Returns the sheet with `inventory` as its gear.

        If the sheet has a `tablets` rating, Memory Tablets are counted there and not in the gear.
        """
        if self.tablets is None:
            return super().with_inventory(inventory)
        tablets = inventory.same_sort_as(Gear(name=TABLET))
        count = require_within(
            "The number of Memory Tablets", tablets.count if tablets else 0, 0, MAX_SCORE
        )
        others = tuple(thing for thing in inventory.things if thing is not tablets)
        return super().with_inventory(Inventory(others)).but(tablets=count)

    def can_cast(self, power: Power) -> bool:
        return not power.needs_tablet or power in inscribed(self.powers, self.tablet_count)

    def memory_tablets(self) -> list[list[Power]]:
        powers = inscribed(self.powers, self.tablet_count)
        return [
            powers[at : at + POWERS_PER_TABLET] for at in range(0, len(powers), POWERS_PER_TABLET)
        ]

    def _rating_check_names(self) -> list[str]:
        """Returns the Base Ratings' names, with `Speed x2`, `Speed x3` and so on for Speed."""
        checks = []
        for name in self.base_ratings:
            if name == "Speed":
                checks += SPEED_CHECKS
            else:
                checks.append(name)
        return checks

    def score_names(self) -> list[str]:
        return [*self.abilities, *self._rating_check_names()]

    def score(self, typed: str) -> Score:
        """Returns the score that `typed` names, such as `stealth`, `hp`, `speed x3` or `55`."""
        if (number := bare_score(typed)) is not None:
            return Score("", number)
        scores = self.abilities | self.base_ratings
        if SPEED_TIMES.fullmatch(fold(typed)):  # as in `speed x3` or `3x speed`
            wanted = "Speed"
        elif fold(typed) in map(fold, scores):  # a name on the sheet comes before an abbreviation
            wanted = typed
        else:
            wanted = self.proper_name(typed)  # `hp` is Health
        name = pick(wanted, scores, "score")
        if name is None:
            raise self._ask_for_another_score(typed)
        if name == "Speed":
            return speed_score(scores[name], typed)
        return Score(name, int(scores[name]))

    def _ask_for_another_score(self, typed: str) -> Ask:
        missing = f"There is no {quote(typed)} on the sheet."
        ratings = self._rating_check_names()
        if near := nearest(typed, self.abilities):
            question = f"{missing} Did you mean {near}, or a Base Rating?"
            return Ask(question, "score", [near, *ratings])
        return Ask(f"{missing} Check a Base Rating?", "score", ratings)

    def roll_check(self, score: Score, modifier: Modifier, roll: Roll, switches: Switches) -> Check:
        natural = roll(100)
        success = succeeds(natural, score.value + modifier.amount)
        special = {1: Special.PERFECT, 100: Special.ALWAYS_FAILS}.get(natural)
        return Check(score, modifier, natural, success, special)

    def damage_of(self, weapon: Gear) -> Damage:
        return read_damage(weapon.dice or f"d{HARM_DIE}")

    def attack_score(self, weapon: Gear) -> Score:
        if weapon.hit is not None:
            return Score("Hit", weapon.hit)
        if "Weapons" in self.abilities:
            return Score("Weapons", self.abilities["Weapons"])
        if self.precision is not None:
            return Score("Precision", self.precision)
        raise Refusal("An attack needs Weapons or Precision on the sheet, as in `weapons 35`.")

    def roll_attack(
        self,
        weapon: str,
        damage: Damage,
        boosts: tuple[str, ...],
        score: Score,
        modifier: Modifier,
        roll: Roll,
    ) -> Attack:
        """Rolls a d100 to hit. A low enough roll ignores armor, and a 1 also does full harm."""
        natural = roll(100)
        blow = judge_attack(natural, score.value, modifier.amount)
        special = Special.ALWAYS_FAILS if natural == 100 else None
        check = Check(score, modifier, natural, blow is not Blow.MISS, special)
        lacks_weapons_ability = score.name == "Precision"  # which stands in for Weapons
        if blow is Blow.MISS:
            return Attack(weapon, check, blow, used_fallback_score=lacks_weapons_ability)
        hit = Hit(
            damage=damage,
            effects=boosts,
            perfect=blow is Blow.PERFECT,
            half_dice=True,  # each harm d20 that shows 20 adds a run of ever smaller dice
            ignores_armor=blow is not Blow.HIT,
        )
        return Attack(weapon, check, blow, hit, used_fallback_score=lacks_weapons_ability)

    def roll_damage(self, hit: Hit, roll: Roll) -> Rolled:
        return roll_harm(hit, roll)

    def wound(self, hit: Hit, rolled: int, extra: int) -> Wound:
        """Returns the harm of a hit, `rolled` plus `extra`, and how much armor can stop."""
        harm = max(rolled + extra, 0)
        return Wound(harm, self.armor, most_stopped=0 if hit.ignores_armor else self.armor)

    def game_entries(self, *, current_values: bool) -> list[Entry]:
        """Returns the ratings, details and Abilities. `Sheet.entries` adds Health itself.

        `current_values` says whether to include what is spent in play, which here means the AEPs.
        """
        ratings = [Rating(name=n, value=v) for n, v in self.base_ratings.items() if n != "Health"]
        speed_is_dice = any(dice.name == "Speed" for dice in self.unrolled)  # so AEPs are unknown
        if current_values and self.aeps and not speed_is_dice:
            ratings.append(Rating(name="AEP", value=self.aeps.maximum, current=self.aeps.current))
        if self.tablets is not None:
            ratings.append(Rating(name="Tablets", value=self.tablets))
        return [
            *ratings,
            *(Detail(name=name, text=text) for name, text in self.details.items()),
            *(Ability(name=name, score=score) for name, score in self.abilities.items()),
        ]

    def power_entries(self) -> Sequence[Entry]:
        return self.powers

    def power_facts(self, name: str) -> PowerFacts | None:
        for power in self.powers:
            if fold(power.name) == fold(name):
                return PowerFacts(power.ability, power.grade)
        return None

    def with_game_entries(self, entries: Sequence[Entry]) -> Self:
        ratings = {entry.name: entry for entry in entries if isinstance(entry, Rating)}
        whole_ratings = {name: int(rating.value) for name, rating in ratings.items()}
        details = {entry.name: entry.text for entry in entries if isinstance(entry, Detail)}
        speed = ratings["Speed"].value if "Speed" in ratings else None
        return self.but(
            precision=whole_ratings.get("Precision"),
            speed=speed,
            intellect=whole_ratings.get("Intellect"),
            aeps_spent=self._aeps_spent(ratings.get("AEP"), speed),
            details={name: details[name] for name in reading.DETAILS if name in details},
            abilities={entry.name: entry.score for entry in entries if isinstance(entry, Ability)},
            powers=tuple(entry for entry in entries if isinstance(entry, Power)),
            tablets=whole_ratings.get("Tablets"),
        )

    def _aeps_spent(self, given: Rating | None, speed: float | None) -> int:
        """Returns the AEPs spent after an edit. The new `speed` sets their maximum.

        `given` is the edit's AEP entry, if any. Both `aep 30` and `aep 30/40` mean 30 are left.
        """
        maximum = int((speed or 0) * AEPS_PER_SPEED)
        if given is None:
            left = self.aeps.resized(maximum).current if self.aeps else maximum
            return maximum - left
        # `aep 30` has only a `value`. In `aep 30/40`, `current` is 30 and `value` is 40.
        left = int(given.value) if given.current is None else given.current
        wrong_maximum = given.current is not None and given.value != maximum
        if speed is None or left > maximum or wrong_maximum:
            raise Refusal(
                f"{quote(self.written(given))}: Maximum AEPs are Speed x{AEPS_PER_SPEED}, "
                f"which is {maximum} here."
            )
        return maximum - left

    def rested(self) -> Self:
        return super().rested().but(aeps_spent=0)

    def casting(
        self, power: Power, score: Score, modifier: Modifier, targets: Sequence[str], tick: int
    ) -> Casting:
        """Returns a casting of the Power that begins in Count `tick`."""
        return Casting(
            power=power.name,
            grade=power.grade,
            cost=power.cost.aeps,
            dice=power.dice,
            does=power.does,
            score=score,
            modifier=modifier,
            targets=tuple(targets),
            at_once=tuple(targets),  # the targets whose harm lands with no press of Apply
            last_count=tick + power.cost.counts - 1,
        )

    def ready_powers(self) -> list[Power]:
        left = self.aeps.current if self.aeps else 0
        return [power for power in self.powers if self.can_cast(power) and power.cost.aeps <= left]

    def warnings(self) -> list[str]:
        warnings = super().warnings()
        a_weapon_has_a_score = any(weapon.hit is not None for weapon in self.weapons)
        can_attack = (
            "Weapons" in self.abilities or self.precision is not None or a_weapon_has_a_score
        )
        if not can_attack:
            warnings.append("No Weapons or Precision: cannot attack.")
        return warnings

    def missing(self) -> list[str]:
        """Returns the Base Ratings that a player's character needs and this sheet lacks."""
        return [name for name in ("Health", "Precision", "Speed") if name not in self.base_ratings]

    def has_higher_scores_than(self, earlier: Self) -> bool:
        """Returns whether this sheet may have more than `earlier` of anything that Merits buy."""
        if any(dice.heading is Heading.RATINGS for dice in self.unrolled):
            return True  # a rating that is still to be rolled may come up higher
        had, has = earlier._bought_with_merits(), self._bought_with_merits()
        return any(has[key] > had.get(key, -1) for key in has)  # with -1, even a new 0 counts

    def _bought_with_merits(self) -> dict[tuple[str, str], float]:
        """Returns the numbers that only Merits may raise, as in `{("ability", "stealth"): 35}`."""
        numbers: dict[tuple[str, str], float] = {}
        # A weapon's own score or bonus counts, since it is as good as a higher Weapons Ability. Of
        # two weapons with one name, the higher number counts.
        for weapon in self.weapons:
            if weapon.hit is not None:
                key = "hit", weapon.identity.name
                numbers[key] = max(weapon.hit, numbers.get(key, weapon.hit))
            if weapon.hit_bonus and weapon.hit_bonus > 0:
                key = "bonus", weapon.identity.name
                numbers[key] = max(weapon.hit_bonus, numbers.get(key, 0))
        for name, value in self.base_ratings.items():
            if name != "Intellect":  # Merits do not buy Intellect
                numbers["rating", name] = value
        for name, score in self.abilities.items():
            numbers["ability", fold(name)] = score
        for power in self.powers:
            if not power.needs_tablet:  # Merits buy only Psychogenic Powers, which need no tablet
                numbers["power", fold(power.name)] = power.grade
        return numbers
