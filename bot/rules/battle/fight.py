"""Who is in a fight, and whose turn it is.

Whose turn it is is never stored. It is the first place in the order with someone who can act and
has not, so adding, dropping or removing a combatant cannot skip anybody.
"""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple, Self

from bot.rules.battle.initiative import Place
from bot.rules.outcomes import Does, Modifier, Score
from bot.rules.refusal import Refusal
from bot.rules.value import Value

MAX_COMBATANTS = 60


class Lost(NamedTuple):
    """A fumbled weapon, which comes back when tick `until` begins."""

    name: str
    until: int


class Casting(Value):
    power: str
    grade: int
    cost: int
    dice: str | None = None
    does: Does | None = None
    score: Score
    modifier: Modifier
    targets: tuple[str, ...]
    at_once: tuple[str, ...] = ()  # the targets on which marked dice land with no Apply
    down_from_the_start: tuple[str, ...] = ()  # the targets that were down already when it began
    last_count: int
    shaken: bool = False  # the caster has been harmed, and the GM has yet to rule

    @property
    def harms(self) -> bool:
        return self.does in ("harms", "harms pierces")


class Combatant(Value):
    id: str
    side: str  # identical foes share one, and with it their initiative and their turn
    foe: bool = False
    casting: Casting | None = None
    lost: tuple[Lost, ...] = ()


class Fight(Value):
    id: str
    channel: int
    room: int  # the room whose log records the fight
    game: str
    any_order: bool = False
    tick: int = 1  # the Count or round
    idle: int = 0  # how many ticks passed with no action
    combatants: tuple[Combatant, ...] = ()
    order: tuple[Place, ...] = ()
    surprised: tuple[str, ...] = ()  # those who lose their turn in this tick
    done: frozenset[str] = frozenset()  # those who have acted in this tick, or been passed over
    acted: frozenset[str] = frozenset()
    announced: str = ""  # what the players were last told that the fight is waiting for

    @property
    def length(self) -> int:
        """Returns the number of ticks in which somebody has acted."""
        finished_ticks = self.tick - 1 - self.idle
        return finished_ticks + 1 if self.acted else finished_ticks

    @property
    def foe_ids(self) -> list[str]:
        return [c.id for c in self.combatants if c.foe]

    def get(self, character: str) -> Combatant | None:
        return next((c for c in self.combatants if c.id == character), None)

    def lineup(self) -> Sequence[Combatant]:
        """Returns everyone in turn order. Those with no initiative this Count come last."""
        places = {place.side: number for number, place in enumerate(self.order)}
        return sorted(self.combatants, key=lambda c: places.get(c.side, len(places)))

    def up(self, able: frozenset[str]) -> list[Combatant]:
        """Returns the combatants whose turn it is, out of those whose ids are in `able`."""
        yet_to_act = able - self.done
        waiting = [c for c in self.combatants if c.id in yet_to_act]
        if not waiting:
            return []
        if self.any_order:  # castings are checked after everybody else has acted
            not_casting = [c for c in waiting if not c.casting]
            return not_casting or waiting
        sides = [c.side for c in waiting]
        first = next((place.side for place in self.order if place.side in sides), sides[0])
        return [c for c in waiting if c.side == first]

    def turn(self, up: Sequence[Combatant]) -> str:
        """Returns an id for the turn of those `up`, so that a button can tell when it is over."""
        side = up[0].side if up and not self.any_order else ""
        return f"{self.id}.{self.tick}.{side}"

    def with_combatant(self, changed: Combatant) -> Self:
        combatants = (changed if c.id == changed.id else c for c in self.combatants)
        return self.but(combatants=tuple(combatants))

    def without(self, characters: Collection[str]) -> Self:
        staying = tuple(c for c in self.combatants if c.id not in characters)
        sides = {c.side for c in staying}
        return self.but(
            combatants=staying,
            order=tuple(place for place in self.order if place.side in sides),
            done=self.done.difference(characters),
            acted=self.acted.difference(characters),
            surprised=tuple(who for who in self.surprised if who not in characters),
        )

    def passed_over(self, characters: Iterable[str]) -> Self:
        return self.but(done=self.done.union(characters))

    def surprising(self, characters: Collection[str]) -> Self:
        """Takes this tick's turn away from them."""
        return self.but(surprised=(*self.surprised, *characters)).passed_over(characters)

    def after_action(self, character: str) -> Self:
        """Ends the character's turn. Unlike one who was passed over, it also counts as `acted`."""
        return self.but(done=self.done | {character}, acted=self.acted | {character})

    def joined_by(self, newcomers: Iterable[Combatant], able: frozenset[str] = frozenset()) -> Self:
        """Adds the newcomers. Once anyone has acted in this tick, whoever is up keeps the turn.

        `able` holds the ids of the combatants who can act.
        """
        combatants = (*self.combatants, *newcomers)
        if len(combatants) > MAX_COMBATANTS:
            raise Refusal(
                f"A fight holds at most {MAX_COMBATANTS} combatants, and this one has "
                f"{len(self.combatants)}. Make room with `/fight remove`."
            )
        up_before_they_joined = self.up(able)
        return self.but(combatants=combatants).keeping_turn(up_before_they_joined)

    def with_sides_changed(self, movers: Collection[str], new_side: str) -> Self:
        """Turns foes into allies, or back.

        `movers` are the ids of some or all of one side. They become `new_side`, which takes the
        same initiative as the side that they leave.
        """
        old_side = next(c.side for c in self.combatants if c.id in movers)
        combatants = tuple(
            c.but(foe=not c.foe, side=new_side) if c.id in movers else c for c in self.combatants
        )
        order = []
        for place in self.order:
            order.append(place)
            if place.side == old_side:
                order.append(place._replace(side=new_side))
        sides = {c.side for c in combatants}
        return self.but(combatants=combatants, order=tuple(p for p in order if p.side in sides))

    def keeping_turn(self, next_up: Sequence[Combatant]) -> Self:
        """Keeps the turn with `next_up` after a latecomer joins, unless nobody has acted yet."""
        return self.skipped_to(next_up) if self.acted else self

    def skipped_to(self, next_up: Sequence[Combatant]) -> Self:
        """Moves the turn to `next_up`, passing over everyone ahead of them in the order."""
        if self.any_order or not next_up:
            return self
        sides = [place.side for place in self.order]
        their_side = next_up[0].side
        sides_ahead = sides[: sides.index(their_side)] if their_side in sides else sides
        skipped = [c.id for c in self.combatants if c.id not in self.done and c.side in sides_ahead]
        return self.passed_over(skipped) if skipped else self

    def with_turn_order(self, *, any_order: bool) -> Self:
        """Returns the fight with turns taken in any order, or else by initiative.

        Anyone who was passed over in this tick gets their turn back, unless they were surprised.
        """
        return self.but(any_order=any_order, order=(), done=self.acted.union(self.surprised))
