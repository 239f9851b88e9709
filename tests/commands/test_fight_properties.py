"""Random play and undo. It calls the actions directly, to get through thousands of steps."""

import random
import sqlite3
from collections import Counter
from datetime import UTC, datetime
from functools import partial
from itertools import count

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from bot.actions.base.table import Caller
from bot.actions.characters import editing, roster
from bot.actions.checks import health, rests
from bot.actions.fight import attacks, effects, fights, joining, loot, turns
from bot.actions.fight.encounters import AS_THEY_ARE
from bot.actions.lejendary import casting
from bot.actions.perform import perform
from bot.actions.server import history
from bot.actions.things import items, using
from bot.rules.battle.clock import awaits_ruling
from bot.store.schema import migrate
from bot.store.store import Store

STATS = {
    "lejendary": "health 25, precision 50, speed 10, sorcery 60, "
    "Slow sorcery VII d20 harms, Quick sorcery I d6 heals, bow d6 uses arrows, axe d8, arrows x3, "
    "gold x10, potion x2 d6 heals, bomb x1 2d6 harms; routine: bow, axe",
    "extacy": "hp 12, hit 60, evade 20, gun 2d6 uses arrows, knife d4, arrows x3, gold x10, "
    "potion x2 d6 heals, bomb x1 2d6 harms; routine: gun, knife",
}
NPCS = ("Orc", "Boss", "Guard")
NAMES = st.sampled_from(["Ann", "Bo", "Cy", "Orc 1", "Orc 2", "Orc 3", "Boss", "Guard"])
EFFECTS = {"Bless": {"mod": "+10"}, "Venom": {"each": "-1d4"}, "Stun": {"skip": True}}
SEEDS = st.integers(0, 1_000)


def counted(gear):
    return sum((Counter({item.name: item.count}) for item in gear), Counter())


class Fighting(RuleBasedStateMachine):
    @initialize(game=st.sampled_from(["lejendary", "lejendary", "extacy"]), seed=SEEDS)
    def start(self, game, seed):
        self.database = sqlite3.connect(":memory:", isolation_level=None)
        migrate(self.database, 0)
        self.interactions, self.past = count(1), []
        for name in ("Ann", "Bo", "Cy", *NPCS):
            self.perform(editing.new, 0, game=game, name=name, stats=STATS[game], npc=name in NPCS)
        self.as_written = next(iter(self.state()[1].values())).sheet
        self.perform(fights.start, seed, foe="Orc x2, Boss", number=None, any_order=False)
        self.perform(joining.add, seed, foe="Guard", number=None, ally=True)

    def teardown(self):
        self.database.close()

    def perform(self, action, seed, **options):
        now, dice = datetime(2026, 1, 1, tzinfo=UTC), random.Random(seed)
        caller = Caller(next(self.interactions), 1, 2, 2, 2, None, 3, "gm", True, frozenset(), now)
        self.database.execute("BEGIN")
        work, roll = partial(action, **options), partial(dice.randint, 1)
        perform(work, caller, roll, self.database)
        self.database.commit()

    def state(self):
        store = Store(self.database, 1)
        return store.fights.get(2), {c.id: c for c in store.characters.all()}, store.stashes.all()

    def logged(self):
        return self.database.execute("SELECT count(*) FROM log").fetchone()

    def step(self, action, seed, actor=None, **options):
        before, entries, things = self.state(), self.logged(), self.things()
        self.perform(action, seed, **options)
        if self.logged() == entries:
            assert self.state() == before
            return
        self.past.append((before, self.state(), action, seed, options))
        if action is using.use:
            things -= Counter([options["item"]])
        self.things_are_conserved(before, things, action, actor)
        self.the_dead_stay_so(before, action)
        if action in (fights.end, fights.remove, loot.take, items.item, roster.dead):
            self.wounds_are_conserved(before, action)
        if not (before[0] and self.state()[0]):
            return
        self.nothing_ticks_twice(before, action)
        if action is not fights.order:
            self.nobody_is_skipped(before, actor, ends_turn=action is turns.next_turn)

    def loot_offers(self):
        return Store(self.database, 1).offers.all(kind="loot")

    def things(self):
        """All that is on a sheet, in the stash or on offer as loot."""
        _, cast, stashes = self.state()
        gear = [item for holder in (*cast.values(), *stashes) for item in holder.inventory.things]
        loot = [item for o in self.loot_offers() for item in (*o.terms.things, *o.terms.spared)]
        return counted(gear + loot)

    def things_are_conserved(self, before, things, action, actor):
        """A copy brings its own things, and only a standing ally takes them away."""
        cast_before, cast, now = before[1], self.state()[1], self.things()
        own = counted(self.as_written.gear)
        for key in cast.keys() - cast_before.keys():
            assert counted(cast[key].sheet.gear) == own
            things += own
        gone = [cast_before[key] for key in cast_before.keys() - cast.keys()]
        allies = [copy for copy in gone if not before[0].get(copy.id).foe]
        most_lost = sum((own for copy in allies if not copy.sheet.down), Counter())
        if action is attacks.attack:
            most_lost["arrows"] += sum(actor in (c.name, c.original_name) for c in cast.values())
        assert things - most_lost <= now <= things

    def the_dead_stay_so(self, before, action):
        fight, cast, _ = self.state()
        for key, was in before[1].items() if action is not roster.dead else ():
            if key in cast:
                assert cast[key].sheet.dead == was.sheet.dead
            if key in cast and was.sheet.dead:
                assert cast[key].sheet.health.current <= was.sheet.health.current
                acted = [bool(one and key in one.acted) for one in (before[0], fight)]
                assert acted != [False, True]

    def wounds_are_conserved(self, before, action):
        (was, cast_before, _), (fight, cast, _) = before, self.state()
        casting = was and any(combatant.casting for combatant in was.combatants)
        if not (fight and (casting or (was and fight.tick > was.tick))):  # then time may do harm
            for key in cast.keys() & cast_before.keys():
                assert cast[key].sheet.health == cast_before[key].sheet.health, action

    def nothing_ticks_twice(self, before, action):
        (was, cast_before, _), (fight, cast, _) = before, self.state()
        for key in (
            cast.keys() & cast_before.keys() if action not in (effects.effect, rests.rest) else ()
        ):
            left = {effect.name: effect.left for effect in cast[key].sheet.effects}
            for effect in cast_before[key].sheet.effects:
                ticks = max(fight.tick - was.tick - effect.waits, 0) if fight.get(key) else 0
                assert left.get(effect.name, 0) == max(effect.left - ticks, 0)

    def nobody_is_skipped(self, before, actor, ends_turn):
        (was, cast_before, _), (fight, cast, _) = before, self.state()
        able = {key for key, character in cast_before.items() if character.can_act}
        able |= {c.id for c in was.combatants if c.casting}
        holders = {c.id for c in was.up(able)} if ends_turn else set()
        for earlier in was.combatants:
            now = fight.get(earlier.id)
            if (
                now
                and not (earlier.id in was.done or earlier.casting)
                and earlier.id in able
                and cast[now.id].can_act
            ):
                lost_turn = now.id in fight.done or fight.tick > was.tick
                acted = actor in (cast[now.id].name, cast[now.id].original_name)
                assert not lost_turn or acted or now.id in holders

    @rule(who=NAMES, victim=NAMES, seed=SEEDS)
    def attack(self, who, victim, seed):
        self.step(attacks.attack, seed, who, who=who, target=victim)

    @rule(who=NAMES, power=st.sampled_from(["Slow", "Quick"]), on=st.none() | NAMES, seed=SEEDS)
    def cast(self, who, power, on, seed):
        self.step(casting.cast, seed, who, who=who, power=power, target=on, mod=None)

    @rule(who=NAMES, thing=st.sampled_from(["potion", "bomb"]), on=NAMES, seed=SEEDS)
    def use(self, who, thing, on, seed):
        self.step(using.use, seed, who, who=who, item=thing, on=on)

    @rule(who=NAMES, seed=SEEDS)
    def die_or_come_back(self, who, seed):
        self.step(roster.dead, seed, who=who)

    @rule(amount=st.sampled_from([None, "25%", "d6"]), ends=st.booleans(), seed=SEEDS)
    def rest(self, amount, ends, seed):
        if ends:
            self.step(fights.end, seed)
        entries = self.logged()
        self.step(rests.rest, seed, who="Ann, Bo, Cy", health=amount, aep=amount)
        if self.logged() != entries and amount is None:
            for rested in list(self.state()[1].values())[:3]:
                assert rested.sheet.dead or rested.sheet == rested.sheet.rested().but(effects=())
        if ends:
            self.start_again(seed)

    @rule(
        name=st.sampled_from(["everything", "gold", "potion"]),
        other=NAMES | st.just("party"),
        putting=st.booleans(),
    )
    def stash_it_all(self, name, other, putting):
        who, to = (other, "stash") if putting else ("stash", other)
        self.step(items.item, 0, name=name, change="all", who=who, to=to, split=False)

    @rule(who=NAMES, seed=SEEDS)
    def pass_turn(self, who, seed):
        self.step(turns.pass_turn, seed, who, who=who)

    @rule(seed=SEEDS, times=st.integers(1, 5))
    def next_turn(self, seed, times):
        for _ in range(times):
            self.step(turns.next_turn, seed)

    @rule(who=NAMES, change=st.sampled_from(["=0", "full", "-3"]), seed=SEEDS)
    def hp(self, who, change, seed):
        self.step(health.hp, seed, who=who, change=change)

    @rule(
        action=st.sampled_from([fights.remove, joining.join, casting.cancel]), who=NAMES, seed=SEEDS
    )
    def come_or_go(self, action, who, seed):
        self.step(action, seed, who=who)

    @rule(who=NAMES, seed=SEEDS)
    def away(self, who, seed):
        self.step(roster.away, seed, who=who, away=None)

    @rule(
        foe=st.sampled_from(["Orc x1", "Boss x1", "Boss", "Guard", "Orc 1"]),
        ally=st.booleans(),
        seed=SEEDS,
    )
    def add_or_change_sides(self, foe, ally, seed):
        self.step(joining.add, seed, foe=foe, number=None, ally=ally, bring_as=AS_THEY_ARE)

    @rule(seed=SEEDS, again=st.sampled_from([True, True, True, False]))
    def end(self, seed, again):
        self.step(fights.end, seed)
        if again:
            self.start_again(seed)

    def start_again(self, seed):
        foes = {"foe": "Orc x2, Boss", "number": None, "bring_as": AS_THEY_ARE}
        self.step(fights.start, seed, any_order=False, **foes)

    @precondition(lambda self: self.loot_offers())
    @rule(way=st.integers(0, 2), searching=st.booleans())
    def take_loot(self, way, searching):
        offer = self.loot_offers()[-1]
        if searching:
            self.step(loot.search, 0, offer=offer.id)
        self.step(loot.take, 0, offer=offer.id, taker=["", "stash", min(self.state()[1])][way])

    @rule(who=NAMES, lasts=st.integers(0, 3), name=st.sampled_from(list(EFFECTS)))
    def effect(self, who, lasts, name):
        self.step(effects.effect, 0, who=who, name=name, lasts=lasts, **EFFECTS[name])

    @rule(
        name=st.sampled_from(["gold", "gold", "arrows", "axe", "knife"]),
        who=NAMES,
        to=NAMES | st.sampled_from(["party", "Bo, Guard", "stash"]),
        amount=st.sampled_from([1, 1, 2, 7, 12]),
        split=st.booleans(),
    )
    def hand_over(self, name, who, to, amount, split):
        self.step(items.item, 0, name=name, change=f"-{amount}", who=who, to=to, split=split)

    @rule(any_order=st.booleans(), seed=SEEDS)
    def order(self, any_order, seed):
        self.step(fights.order, seed, any_order=any_order)

    @precondition(lambda self: self.past)
    @rule(times=st.integers(1, 3), replay=st.booleans())
    def undo(self, times, replay):
        for _ in range(min(times, len(self.past))):
            before, after, action, seed, options = last = self.past.pop()
            self.perform(history.undo, 0, entry=None)
            assert self.state() == before
        if replay and action not in (joining.add, fights.start, loot.take):  # these make new ids
            self.perform(action, seed, **options)
            assert self.state() == after  # so nothing ticked twice
            self.past.append(last)

    @invariant()
    def the_clock_is_never_stuck_or_late(self):
        fight, cast, _ = self.state()
        if fight is None:
            return
        able = {c.id for c in fight.combatants if cast[c.id].can_act or c.casting}
        up = fight.up(able)
        assert up or not able or fight.game == "extacy"
        assert all(awaits_ruling(c, fight) for c in up if c.casting)
        for c in fight.combatants:
            assert all(lost.until > fight.tick for lost in c.lost)
            assert not c.casting or (
                c.casting.last_count >= fight.tick and not cast[c.id].sheet.down
            )


TestFighting = Fighting.TestCase
TestFighting.settings = settings(max_examples=100, stateful_step_count=40)
