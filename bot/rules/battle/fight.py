"""Who is in a fight, and whose turn it is.

Whose turn it is is never stored. It is the first place in the order with someone who can act and
has not, so adding, dropping or removing a combatant cannot skip anybody.
"""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple, Self

from bot.rules.battle.initiative import Place
from bot.rules.dice.record import RolledDie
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
    undone_dice: tuple[RolledDie, ...] = ()  # kept by Same dice, for when it is checked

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
    one_who_acted_left: bool = False  # in this tick, so they are no longer in `acted`
    foes_left_beaten: bool = False  # whether all the foes were down when someone last left
    announced: str = ""  # what the players were last told that the fight is waiting for

    @property
    def anyone_acted(self) -> bool:
        """Returns whether anyone has acted in this tick."""
        return bool(self.acted) or self.one_who_acted_left

    @property
    def length(self) -> int:
        """Returns the number of ticks in which somebody has acted."""
        earlier_ticks = self.tick - 1 - self.idle  # `idle` counts those in which nobody acted
        return earlier_ticks + 1 if self.anyone_acted else earlier_ticks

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
        ids_yet_to_act = able - self.done
        yet_to_act = [c for c in self.combatants if c.id in ids_yet_to_act]
        if not yet_to_act:
            return []
        if self.any_order:  # all are up at once, except that casters come after the others
            not_casting = [c for c in yet_to_act if not c.casting]
            return not_casting or yet_to_act
        sides = [c.side for c in yet_to_act]
        # The side with the best initiative is up. If none has rolled yet, the first listed is.
        first_side = next((place.side for place in self.order if place.side in sides), sides[0])
        return [c for c in yet_to_act if c.side == first_side]

    def turn_id(self, up: Sequence[Combatant]) -> str:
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
            one_who_acted_left=self.one_who_acted_left or not self.acted.isdisjoint(characters),
            surprised=tuple(who for who in self.surprised if who not in characters),
        )

    def passed_over(self, characters: Iterable[str]) -> Self:
        """Returns the fight with their turns in this tick over, though they have not acted."""
        return self.but(done=self.done.union(characters))

    def with_surprised(self, characters: Collection[str]) -> Self:
        """Returns the fight with these characters surprised, which costs them this tick's turn."""
        return self.but(surprised=(*self.surprised, *characters)).passed_over(characters)

    def after_action(self, character: str) -> Self:
        """Returns the fight with the character's turn over (`done`) and used (`acted`)."""
        return self.but(done=self.done | {character}, acted=self.acted | {character})

    def joined_by(self, newcomers: Iterable[Combatant], able: frozenset[str] = frozenset()) -> Self:
        """Returns the fight with the newcomers added. `able` holds the ids of those who can act."""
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

        `movers` are the ids of some or all of one side. They form a side called `new_side`, which
        gets a copy of their old side's initiative, and comes right after it.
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
        sides = {c.side for c in combatants}  # the old side drops out if everyone has left it
        return self.but(combatants=combatants, order=tuple(p for p in order if p.side in sides))

    def keeping_turn(self, were_up: Sequence[Combatant]) -> Self:
        """Stops a latecomer from taking the turn away from those who `were_up` before they joined.

        If nobody has acted in this tick yet, the latecomer is allowed to go first.
        """
        return self.skipped_to(were_up) if self.anyone_acted else self

    def skipped_to(self, next_up: Sequence[Combatant]) -> Self:
        """Moves the turn to `next_up`, passing over everyone ahead of them in the order."""
        if self.any_order or not next_up:
            return self
        sides = [place.side for place in self.order]
        their_side = next_up[0].side  # all who are up together are of one side
        # A side that has no initiative yet comes after all that do.
        sides_ahead = sides[: sides.index(their_side)] if their_side in sides else sides
        skipped = [c.id for c in self.combatants if c.id not in self.done and c.side in sides_ahead]
        return self.passed_over(skipped) if skipped else self

    def with_turn_order(self, *, any_order: bool) -> Self:
        """Returns the fight with turns taken in any order, or else by initiative.

        Anyone who was passed over in this tick gets their turn back, unless they were surprised.
        """
        still_done = self.acted.union(self.surprised)
        return self.but(any_order=any_order, order=(), done=still_done)
