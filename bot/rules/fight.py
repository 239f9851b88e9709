"""A fight's clock: who is in it, whose turn it is, and what is running out.

Whose turn it is is never stored. It is the first place in the order with someone who can act and
has not, so adding, dropping or removing a combatant cannot skip anybody.
"""

from collections.abc import Collection, Iterable, Mapping
from itertools import takewhile
from typing import Any, NamedTuple, Self

from bot.rules.dice.notation import Roll
from bot.rules.games import GAMES, GameName
from bot.rules.lejendary.initiative import Place, roll_in, roll_initiative
from bot.rules.lejendary.powers import Power
from bot.rules.names import fold
from bot.rules.outcomes import Modifier, Score
from bot.rules.refusal import Refusal
from bot.rules.value import Value

MAX_COMBATANTS = 60
MAX_EFFECTS = 10
MAX_EFFECT_LENGTH = 1_000


class Timed(NamedTuple):
    """An effect or a lost weapon. It is over when tick `until` begins."""

    name: str
    until: int | None


class Casting(Value):
    power: Power
    score: Score
    modifier: Modifier
    targets: tuple[str, ...]
    last_count: int


class Combatant(Value):
    id: str
    side: str  # identical foes share one, and with it their initiative and their turn
    done: bool = False  # has acted in this tick, or has been passed over
    acted: bool = False
    casting: Casting | None = None
    lost: tuple[Timed, ...] = ()
    effects: tuple[Timed, ...] = ()


class Fight(Value):
    id: str
    channel: int
    game: GameName
    tick: int = 1
    any_order: bool = False
    combatants: tuple[Combatant, ...] = ()
    order: tuple[Place, ...] = ()
    announced: str = ""  # the turn that the table was last told of

    @property
    def time(self) -> str:
        return GAMES[self.game].time(self.tick)

    @property
    def ordered(self) -> bool:
        return GAMES[self.game].has_initiative and not self.any_order

    def get(self, character: str) -> Combatant | None:
        return next((c for c in self.combatants if c.id == character), None)

    def lineup(self) -> list[Combatant]:
        """Everyone, in turn order. Those with no initiative this Count come last."""
        places = {place.side: number for number, place in enumerate(self.order)}
        return sorted(self.combatants, key=lambda c: places.get(c.side, len(places)))

    def up(self, able: Collection[str]) -> list[Combatant]:
        """Those whose turn it is."""
        waiting = [c for c in self.lineup() if not c.done and c.id in able]
        if self.ordered:
            return [c for c in waiting if c.side == waiting[0].side]
        # In any order, castings are checked when everybody else has had their go.
        return [c for c in waiting if not c.casting] or waiting

    def turn(self, able: Collection[str]) -> str:
        """Names this turn, so that a button can tell when it is over."""
        up = self.up(able) if self.ordered else []
        return f"{self.id}.{self.tick}.{up[0].side if up else ''}"

    def with_each(self, characters: Collection[str], **changes: Any) -> Self:
        """With these changes made to the combatants of those characters."""
        combatants = (c.but(**changes) if c.id in characters else c for c in self.combatants)
        return self.but(combatants=tuple(combatants))

    def with_casting(self, caster: str, casting: Casting | None) -> Self:
        return self.with_each({caster}, casting=casting)

    def without(self, characters: Collection[str]) -> Self:
        staying = tuple(c for c in self.combatants if c.id not in characters)
        sides = {c.side for c in staying}
        return self.but(combatants=staying, order=tuple(p for p in self.order if p.side in sides))

    def passed_over(self, characters: Collection[str]) -> Self:
        return self.with_each(characters, done=True)

    def after_action(self, character: str) -> Self:
        return self.with_each({character}, done=True, acted=True)

    def joined_by(self, newcomers: Iterable[Combatant], able: Collection[str]) -> Self:
        combatants = (*self.combatants, *newcomers)
        if len(combatants) > MAX_COMBATANTS:
            raise Refusal(
                f"A fight holds at most {MAX_COMBATANTS} combatants, and this one has "
                f"{len(self.combatants)}. Make room with `/fight remove`."
            )
        return self.but(combatants=combatants)._keeping_turn(self.up(able))

    def with_places(self, speeds: Mapping[str, float], roll: Roll) -> Self:
        """Rolls for each side that has no initiative yet. `speeds` holds those who can act."""
        placed = {place.side for place in self.order}
        waiting = (c for c in self.combatants if c.id in speeds and c.side not in placed)
        sides = {c.side: speeds[c.id] for c in waiting}
        if not self.ordered or not sides:
            return self
        if not self.order:
            return self.but(order=roll_initiative(sides, roll))
        order = self.order
        for side, speed in sides.items():
            order = roll_in(order, side, speed, roll)
        return self.but(order=order)._keeping_turn(self.up(speeds))

    def _keeping_turn(self, holders: list[Combatant]) -> Self:
        """Latecomers act in this Count if their place is still to come, or nobody has acted."""
        return self.come_to(holders) if any(c.acted for c in self.combatants) else self

    def come_to(self, holders: list[Combatant]) -> Self:
        """Whoever has a place ahead of these has let their turn go by."""
        if not (self.ordered and holders):
            return self
        ahead = takewhile(lambda c: c.side != holders[0].side, self.lineup())
        return self.passed_over({c.id for c in ahead})

    def ticked(self) -> tuple[Self, list[tuple[str, Timed]], list[tuple[str, Timed]]]:
        """The next Count or round, with the effects that ended and the weapons that came back."""
        tick = self.tick + 1
        ended = [(c.id, e) for c in self.combatants for e in c.effects if e.until == tick]
        back = [(c.id, w) for c in self.combatants for w in c.lost if w.until == tick]
        combatants = tuple(
            c.but(
                done=False,
                acted=False,
                effects=tuple(e for e in c.effects if e.until != tick),
                lost=tuple(w for w in c.lost if w.until != tick),
            )
            for c in self.combatants
        )
        return self.but(tick=tick, combatants=combatants, order=()), ended, back

    def with_effect(self, combatant: Combatant, name: str, lasts: int | None) -> Self:
        """The tick under way is the first that it lasts. Lasting 0 takes it off."""
        effects = [effect for effect in combatant.effects if fold(effect.name) != fold(name)]
        if lasts != 0:
            effects.append(Timed(name, None if lasts is None else self.tick + lasts))
        if len(effects) > MAX_EFFECTS:
            raise Refusal(f"A combatant has at most {MAX_EFFECTS} effects. End one with `lasts:0`.")
        return self.with_each({combatant.id}, effects=tuple(effects))

    def with_weapon_lost(self, combatant: Combatant, weapon: str, rounds: int) -> Self:
        """Gone for the rest of this round and the next `rounds`."""
        lost = Timed(weapon, self.tick + rounds + 1)
        return self.with_each({combatant.id}, lost=(*combatant.lost, lost))
