"""The Extacy sheet."""

from collections.abc import Sequence
from typing import ClassVar, Literal, Self

from bot.rules.damage import Damage, read_damage
from bot.rules.dice.notation import Roll
from bot.rules.extacy import reading
from bot.rules.extacy.checks import percent, roll_check, situation_modifier, stat
from bot.rules.extacy.combat import (
    EVADE,
    LOST_WEAPON_DIE,
    MAX_SOAK,
    evasion_of,
    judge_attack,
    roll_evasion,
    through_soak,
)
from bot.rules.outcomes import (
    Attack,
    Blow,
    Check,
    Evasion,
    Hit,
    Modifier,
    Score,
    Wound,
    bare_score,
)
from bot.rules.reading.meanings import Reader
from bot.rules.refusal import Refusal
from bot.rules.sheets.entries import Ability, Entry, Gear, Heading, Rating
from bot.rules.sheets.sheet import Sheet
from bot.rules.sheets.words import Words
from bot.rules.switches import Switches
from bot.rules.text.names import fold, hint, pick
from bot.rules.text.normalize import normalized
from bot.rules.text.wording import quote


class Hero(Sheet):
    reader: ClassVar[Reader] = reading
    most_armor: ClassVar[int] = MAX_SOAK
    words: ClassVar[Words] = Words(
        game="Extacy",
        health="HP",
        damage="Damage",
        armor="Soak",
        attack="Hit",
        rating="Stat",
        ability="Skill",
        unit="%",
        merits=False,
        headings={
            Heading.RATINGS: "Stats",
            Heading.ABILITIES: "Skills",
            Heading.GEAR: "Gear",
            Heading.NOTES: "Notes",
        },
        examples={
            Heading.RATINGS: "str 14, dex 15, con 20, hp 30, hit 30%, evade 20%",
            Heading.ABILITIES: "climb 40%, repair 60%",
            Heading.GEAR: "Gauss Rifle 3d4, Studded Leather 25%",
        },
    )

    game: Literal["extacy"] = "extacy"
    hit_percent: int | None = None
    evade_percent: int | None = None
    stats: dict[str, int] = {}
    skills: dict[str, int] = {}

    @property
    def armor(self) -> int:
        return min(super().armor, MAX_SOAK)

    def _scores(self) -> dict[str, Score]:
        """Returns all that a check can be rolled against, by name: stats, skills and Evade."""
        scores = {name: stat(name, value) for name, value in self.stats.items()}
        for name, value in self.skills.items():
            # A skill `Con` is listed as `Con skill`, since `con` would find the stat.
            is_also_a_stat = fold(self.proper_name(name)) in map(fold, self.stats)
            scores[f"{name} skill" if is_also_a_stat else name] = percent(name, value)
        if self.evade_percent:
            scores[EVADE] = percent(EVADE, self.evade_percent)
        return scores

    def score_names(self) -> list[str]:
        return list(self._scores())

    def score(self, typed: str) -> Score:
        """Returns the stat or skill named, or a nameless one for a number such as `15` or `30%`."""
        if (number := bare_score(typed)) is not None:
            make_score = percent if "%" in normalized(typed) else stat
            return make_score(name="", value=number)
        scores = self._scores()
        is_on_the_sheet = fold(typed) in map(fold, scores)
        full_name = typed if is_on_the_sheet else self.proper_name(typed)  # `dex` is Dexterity
        if name := pick(full_name, scores, option="score"):
            return scores[name]
        raise Refusal(
            f"There is no stat or skill {quote(typed)} on the sheet.{hint(typed, list(scores))} "
            "A bare number works too: `15` or `30%`."
        )

    def read_modifier(self, typed: str | None, score: Score) -> Modifier:
        if score.name == EVADE:  # it takes a number, but no difficulty such as `hard`
            return super().read_modifier(typed, score)
        return situation_modifier(typed, score)

    def roll_check(self, score: Score, modifier: Modifier, roll: Roll, switches: Switches) -> Check:
        if score.name == EVADE:
            return roll_evasion(score, modifier, roll, switches)
        return roll_check(score, modifier, roll, switches)

    def damage_of(self, weapon: Gear) -> Damage:
        if not weapon.dice:
            raise Refusal(
                "That attack has no damage dice. Give some (`with:2d4`), "
                "or add a weapon with `/character edit`, as in `Pistol 2d4`."
            )
        return read_damage(weapon.dice)

    def attack_score(self, weapon: Gear) -> Score:
        hit_percent = self.hit_percent if weapon.hit is None else weapon.hit
        if hit_percent is None:
            raise Refusal(
                "An attack needs a Hit%. Add one with `/character edit`, as in `hit 30%`."
            )
        return percent("Hit", hit_percent)

    def roll_attack(
        self,
        weapon: str,
        damage: Damage,
        boosts: tuple[str, ...],
        score: Score,
        modifier: Modifier,
        roll: Roll,
    ) -> Attack:
        """Rolls d100 to hit. `boosts` names the effects that are already added to `damage`."""
        natural = roll(100)
        blow = judge_attack(natural, score.value, modifier.amount)
        hits = blow not in (Blow.MISS, Blow.FUMBLE, Blow.SELF_HIT)
        check = Check(score, modifier, natural, hits)
        if blow is Blow.SELF_HIT:
            self_hit = Hit(damage=damage, effects=boosts, ignores_armor=True)
            return Attack(weapon, check, blow, self_hit=self_hit)
        if not hits:
            rounds_lost = roll(LOST_WEAPON_DIE) if blow is Blow.FUMBLE else 0
            return Attack(weapon, check, blow, weapon_lost_for_rounds=rounds_lost)
        hit = Hit(
            damage=damage,
            effects=boosts,
            doubled=blow in (Blow.CRITICAL, Blow.DOUBLE),
            ignores_armor=blow is Blow.CRITICAL,
            evadable=True,
            automatic=blow is not Blow.HIT,  # the natural roll hits whatever the Hit% is
        )
        return Attack(weapon, check, blow, hit)

    def fails_unrolled(self, score: Score) -> bool:
        return self.down and score.name == EVADE

    def evade(self, hit: Hit, roll: Roll, switches: Switches) -> Evasion:
        """Rolls to evade the hit, if it can be. An empty `Evasion` means that there was no roll."""
        if not hit.evadable or self.down or not self.evade_percent:
            return Evasion()
        if hit.automatic and switches.sure_hits:  # the server rules that these cannot be evaded
            return Evasion(denied_by="sure_hits")
        return evasion_of(
            self.check(percent(EVADE, self.evade_percent), Modifier(), roll, switches)
        )

    def wound(self, hit: Hit, rolled: int, extra: int) -> Wound:
        return through_soak(hit, rolled, extra, self.armor)

    def game_entries(self, *, current_values: bool) -> list[Entry]:
        """Returns the stats and skills. `current_values` is unused, as none of them is spent."""
        percents = {"Hit": self.hit_percent, "Evade": self.evade_percent}
        return [
            *(Rating(name=n, value=v, percent=True) for n, v in percents.items() if v is not None),
            *(Rating(name=name, value=value) for name, value in self.stats.items()),
            *(Ability(name=name, score=score) for name, score in self.skills.items()),
        ]

    def with_game_entries(self, entries: Sequence[Entry]) -> Self:
        stats = {entry.name: int(entry.value) for entry in entries if isinstance(entry, Rating)}
        return self.but(
            hit_percent=stats.pop("Hit", None),
            evade_percent=stats.pop("Evade", None),
            stats=stats,
            skills={entry.name: entry.score for entry in entries if isinstance(entry, Ability)},
        )

    def warnings(self) -> list[str]:
        warnings = super().warnings()
        if self.hit_percent is None and any(weapon.hit is None for weapon in self.weapons):
            warnings.append("No Hit%: cannot attack.")
        return warnings
