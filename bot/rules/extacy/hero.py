"""The Extacy sheet."""

from collections.abc import Sequence
from typing import ClassVar, Literal, Self

from bot.rules.damage import Rolled, looks_like_damage, read_damage
from bot.rules.dice.notation import Roll
from bot.rules.entries import Ability, Entry, Gear, Heading, Rating
from bot.rules.extacy import reading
from bot.rules.extacy.checks import percent, roll_check, situation_modifier, stat
from bot.rules.extacy.combat import MAX_SOAK, evade_hit, roll_attack, through_soak
from bot.rules.names import fold, hint, pick
from bot.rules.outcomes import Attack, Check, Evasion, Hit, Modifier, Score, Wound, bare_score
from bot.rules.reading.meanings import Reader
from bot.rules.refusal import Refusal, quote
from bot.rules.sheet import Sheet, Words
from bot.rules.switches import Switches


class Hero(Sheet):
    reader: ClassVar[Reader] = reading
    words: ClassVar[Words] = Words(
        game="Extacy",
        health="HP",
        damage="Damage",
        armor="Soak",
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
        scores = {name: stat(name, value) for name, value in self.stats.items()}
        for name, value in self.skills.items():
            # A skill that shares a stat's name must still be reachable.
            shared = fold(self.proper_name(name)) in map(fold, self.stats)
            scores[f"{name} skill" if shared else name] = percent(name, value)
        return scores

    def score_names(self) -> list[str]:
        return list(self._scores())

    def score(self, typed: str) -> Score:
        if (number := bare_score(typed)) is not None:
            return percent("", number) if "%" in typed else stat("", number)
        scores = self._scores()
        if name := pick(
            typed if fold(typed) in map(fold, scores) else self.proper_name(typed), scores, "score"
        ):
            return scores[name]
        raise Refusal(
            f"There is no stat or skill {quote(typed)} on the sheet.{hint(typed, list(scores))} "
            "A bare number works too: `15` or `30%`."
        )

    def modifier(self, typed: str | None, score: Score) -> Modifier:
        return situation_modifier(typed, score)

    def check(self, score: Score, modifier: Modifier, roll: Roll, switches: Switches) -> Check:
        return roll_check(score, modifier, roll, switches)

    def weapon(self, typed: str | None) -> Gear:
        if typed is not None and looks_like_damage(typed):
            return Gear(name="", dice=str(read_damage(typed)))
        weapon = self.carried(typed) if typed is not None else next(iter(self.weapons), None)
        if weapon is None or not weapon.dice:
            raise Refusal(
                "That attack has no damage dice. Give some (`with:2d4`), "
                "or add a weapon with `/character edit stats:Pistol 2d4`."
            )
        return weapon

    def attack(self, weapon: Gear, modifier: Modifier, roll: Roll) -> Attack:
        hit_percent = self.hit_percent if weapon.hit is None else weapon.hit
        if hit_percent is None:
            raise Refusal("An attack needs a Hit%. Add one with `/character edit stats:hit 30%`.")
        damage = read_damage(weapon.dice or "")
        return roll_attack(weapon.name, damage, percent("Hit", hit_percent), modifier, roll)

    def evade(self, hit: Hit, roll: Roll, switches: Switches) -> Evasion:
        if not hit.evadable or self.down or not self.evade_percent:
            return Evasion()
        if hit.automatic and switches.sure_hits:
            return Evasion(denied_by="sure_hits")
        return evade_hit(self.evade_percent, roll, switches)

    def roll_damage(self, hit: Hit, roll: Roll) -> Rolled:
        return hit.damage.roll(roll)

    def wound(self, hit: Hit, rolled: int, extra: int) -> Wound:
        return through_soak(hit, rolled, extra, self.armor)

    def entries(self, *, pools: bool = True) -> list[Entry]:
        percents = {"Hit": self.hit_percent, "Evade": self.evade_percent}
        return [
            *self.health_entry(pools),
            *(Rating(name=n, value=v, percent=True) for n, v in percents.items() if v is not None),
            *(Rating(name=name, value=value) for name, value in self.stats.items()),
            *(Ability(name=name, score=score) for name, score in self.skills.items()),
            *self.gear,
            *self.notes_entry(),
        ]

    def rebuilt(self, entries: Sequence[Entry]) -> Self:
        stats = {entry.name: int(entry.value) for entry in entries if isinstance(entry, Rating)}
        return self.but(
            hit_percent=stats.pop("Hit", None),
            evade_percent=stats.pop("Evade", None),
            stats=stats,
            skills={entry.name: entry.score for entry in entries if isinstance(entry, Ability)},
        )

    def gaps(self) -> list[str]:
        gaps = super().gaps()
        if self.hit_percent is None and any(weapon.hit is None for weapon in self.weapons):
            gaps.append("No Hit%: cannot attack.")
        return gaps
