"""Merits, and what they buy."""

from typing import Annotated, NamedTuple, Self

from pydantic import Field

from bot.rules.damage import read_damage
from bot.rules.lejendary import reading
from bot.rules.lejendary.avatar import Avatar
from bot.rules.lejendary.powers import PSYCHOGENICS, Power
from bot.rules.outcomes import MAX_SCORE
from bot.rules.reading.entry_names import entry_name
from bot.rules.reading.parsed import does_of
from bot.rules.refusal import Refusal, require_within
from bot.rules.sheets.entries import Ability, Edit, Entry, Rating
from bot.rules.sheets.pool import MAX_POOL
from bot.rules.text.names import fold, hint, pick, titled
from bot.rules.text.wording import quote
from bot.rules.value import Value

MAX_AWARD = 1_000_000
MAX_POINTS = 100
MAX_MERITS = 10**12

ABILITY_PRICES = {0: 200, 20: 250, 51: 300, 76: 350, 101: 400}
"""The price of one point, by the lowest score that it applies from."""
RATING_PRICES = {"Health": 1000, "Precision": 1500, "Speed": 3000}
NEW_ABILITY_PRICE = 2500
NEW_ABILITY_SCORE = 20
NEW_POWER_PRICE = 3000

Amount = Annotated[int, Field(ge=0, le=MAX_MERITS)]


class Merits(Value):
    """A character's Merits. They are kept apart from the sheet, so no edit can change them."""

    general: Amount = 0
    specific: dict[str, Amount] = {}
    awarded: bool = False

    def tied_to(self, ability: str | None) -> int:
        """Returns the `specific` Merits that only this Ability can use, or 0 for no Ability."""
        return sum(n for name, n in self.specific.items() if fold(name) == fold(ability or ""))

    def balance(self, ability: str | None) -> int:
        """Returns the Merits tied to that Ability, or the general ones if none is given."""
        return self.tied_to(ability) if ability else self.general

    def plus(self, amount: int, ability: str | None = None) -> Self:
        """Adds Merits. A negative amount corrects a mistake, and the balance stops at 0.

        With `ability`, they are the specific Merits that only that Ability can use.
        """
        total = min(max(self.balance(ability) + amount, 0), MAX_MERITS)
        merits = self.but(awarded=self.awarded or amount > 0)  # whether any were ever given
        if not ability:
            return merits.but(general=total)
        others = {name: n for name, n in self.specific.items() if fold(name) != fold(ability)}
        # An Ability with no Merits left is dropped from the list.
        return merits.but(specific={**others, ability: total} if total else others)

    def spendable_on(self, ability: str | None) -> int:
        return self.general + self.tied_to(ability)

    def pay(self, purchase: "Purchase") -> Self:
        """Pays for the purchase with Merits tied to its Ability first, and then general ones."""
        spendable = self.spendable_on(purchase.ability)
        if purchase.price > spendable:
            raise Refusal(
                f"{purchase.what} costs {purchase.price} Merits, and there are only "
                f"{spendable} to spend on it. Nothing was bought."
            )
        from_tied = min(self.tied_to(purchase.ability), purchase.price)
        from_general = purchase.price - from_tied
        return self.plus(-from_tied, purchase.ability).plus(-from_general)


class Purchase(NamedTuple):
    what: str
    prices: tuple[int, ...]  # one for each point
    entry: Entry
    ability: str | None = None  # whose specific Merits may pay

    @property
    def price(self) -> int:
        return sum(self.prices)

    def applied_to(self, avatar: Avatar) -> Avatar:
        return avatar.edited(Edit(entries=(self.entry,)))


def point_price(score: int) -> int:
    """Returns the price of one more point in an Ability: 250 for a score from 20 to 50."""
    band = max(band_start for band_start in ABILITY_PRICES if band_start <= score)
    return ABILITY_PRICES[band]


def for_sale(avatar: Avatar) -> list[str]:
    """Returns the names of the Abilities and Base Ratings that Merits can raise."""
    return [*avatar.abilities, *(name for name in avatar.base_ratings if name in RATING_PRICES)]


def raise_score(avatar: Avatar, typed: str, points: int) -> Purchase:
    """Returns the purchase of `points` more in the Ability or Base Rating that `typed` names."""
    # Intellect is not for sale. It is a choice only so that it gets a refusal of its own.
    name = pick(avatar.proper_name(typed), [*for_sale(avatar), "Intellect"], option="on")
    if name is None:
        raise Refusal(
            f"There is no {quote(typed)} on the sheet.{hint(typed, for_sale(avatar))} "
            "For a new Ability, use `/merits learn ability`."
        )
    if name == "Intellect":
        raise Refusal("Merits do not buy Intellect. Try an Ability, Health, Precision or Speed.")
    if name in RATING_PRICES:
        return _raise_rating(name, avatar.base_ratings[name], points)
    return _raise_ability(name, avatar.abilities[name], points)


def _raise_rating(name: str, value: float, points: int) -> Purchase:
    """Returns the purchase of `points` more in a Base Rating. Each point costs the same."""
    require_within(name, int(value) + points, 0, _highest_allowed(name))
    raised = Rating(name=name, value=value + points)
    prices = (RATING_PRICES[name],) * points
    return Purchase(f"{name} {value:g} → {raised.value:g}", prices, raised)


def _raise_ability(name: str, score: int, points: int) -> Purchase:
    """Returns the purchase of `points` more in an Ability. Points cost more as the score rises."""
    prices = tuple(map(point_price, range(score, score + points)))
    raised = Ability(name=name, score=require_within(name, score + points, 0, MAX_SCORE))
    return Purchase(f"{name} {score} → {raised.score}", prices, raised, ability=name)


def _highest_allowed(score_name: str) -> int:
    return MAX_POOL if score_name == "Health" else MAX_SCORE


def ability_name(typed: str) -> str:
    """Returns the name as a sheet would spell it, or refuses one that no Ability can have."""
    name = Avatar.proper_name(titled(entry_name(typed)))
    if name in (*reading.RATINGS, *reading.DETAILS, "Armor", "Merits"):
        raise Refusal(f"{name} is not an Ability. Name one such as `Stealth`.")
    return name


def learn_ability(avatar: Avatar, typed: str) -> Purchase:
    name = ability_name(typed)
    if fold(name) in map(fold, avatar.abilities):
        raise Refusal(f"{name} is already on the sheet. Raise it with `/merits spend`.")
    entry = Ability(name=name, score=NEW_ABILITY_SCORE)
    return Purchase(f"New Ability {avatar.written(entry)}", (NEW_ABILITY_PRICE,), entry, name)


def learn_power(avatar: Avatar, typed: str, grade: int, dice: str | None) -> Purchase:
    """Returns the purchase of a Psychogenic Power. `dice` may end in a mark, such as `harms`."""
    name = entry_name(typed)
    dice, marks = reading.without_marks(dice or "")
    if avatar.power_facts(name):
        raise Refusal(f"{name} is already on the sheet; `/powers` lists them all.")
    entry = Power(
        name=name,
        ability=PSYCHOGENICS,
        grade=grade,
        dice=str(read_damage(dice)) if dice else None,
        does=does_of(marks),
    )
    return Purchase(f"New Power {avatar.written(entry)}", (NEW_POWER_PRICE,), entry)


class Advance(NamedTuple):
    what: str
    price: int
    score: tuple[str, float] | None = None  # the score that it raises, and its value now


def affordable(avatar: Avatar, merits: Merits) -> list[Advance]:
    """Returns all that the Merits could buy: a point in a score, a new Ability or a new Power."""
    scores = avatar.abilities | avatar.base_ratings
    advances = []
    for name in for_sale(avatar):
        if scores[name] < _highest_allowed(name):
            purchase = raise_score(avatar, name, points=1)
            if purchase.price <= merits.spendable_on(purchase.ability):
                advances.append(Advance(purchase.what, purchase.price, score=(name, scores[name])))
    for name in _affordable_new_abilities(avatar, merits):
        advances.append(Advance(f"{name}, at {NEW_ABILITY_SCORE}", NEW_ABILITY_PRICE))
    if merits.general >= NEW_POWER_PRICE:
        advances.append(Advance("A new Psychogenic Power", NEW_POWER_PRICE))
    return advances


def _affordable_new_abilities(avatar: Avatar, merits: Merits) -> list[str]:
    """Returns the names of the Abilities that the Merits could buy, or one label if any will do."""
    if merits.general >= NEW_ABILITY_PRICE:
        return ["A new Ability"]
    # Merits that are tied to an Ability not yet learned may make up the price.
    unlearned = [name for name in merits.specific if name not in avatar.abilities]
    return [name for name in unlearned if merits.spendable_on(name) >= NEW_ABILITY_PRICE]
