"""Whole fights, with no database, card or Discord."""

from bot.rules.battle import attacks, casting, clock, timing
from bot.rules.battle.attacks import Orders
from bot.rules.battle.events import Stop
from bot.rules.outcomes import Modifier
from bot.rules.sheets.effects import Effect
from tests.battles import battle_of
from tests.table import faces


class Play:
    def __init__(self, battle, *dice):
        self.battle = battle
        self(lambda battle, roll: (battle, []), *dice)

    def __call__(self, step, *dice):
        """Takes the step and settles, on exactly these dice. Returns the kinds of event."""
        roll = faces(*dice, 1)
        battle, events = step(self.battle, roll)
        self.battle, more = clock.settle(battle, roll, events)
        assert roll(1) == 1
        return [type(event).__name__ for event in (*events, *more)]

    def strike(self, who, target, *dice):
        orders = Orders({who: self.battle.sheets[who].weapon_per_attack(None)}, [target])
        return self(lambda battle, roll: attacks.strike(battle, orders, roll), *dice)

    @property
    def up(self):
        return [combatant.id for combatant in self.battle.up]

    def health(self, who):
        return self.battle.sheets[who].health.current


def test_a_whole_lejendary_fight():
    start = battle_of(
        "lejendary",
        {"mage": "health 30, speed 12, sorcery 60; powers: Bolt sorcery IV 2d6, Nap sorcery X"},
        {"ogre": "health 20, speed 8, weapons 50, club d20, armor 2"},
    )
    play = Play(start, 5, 5)
    mage = start.sheets["mage"]

    def cast(power):
        begun = mage.casting(
            power, mage.score("Sorcery"), Modifier(), ["ogre"], play.battle.fight.tick
        )
        return lambda battle, roll: casting.cast(battle, "mage", begun, roll)

    assert play(cast(mage.powers[0])) == ["CastBegun"]
    assert play.strike("ogre", "mage", 30, 7, 9, 1) == ["Struck", "HealthChanged", "Shaken"]
    assert (play.battle.fight.tick, play.up, play.health("mage")) == (2, ["mage"], 23)
    assert play(clock.next_turn, 60, 3, 4) == ["CastChecked"]
    assert play.strike("ogre", "mage", 51, 9, 1) == ["Struck"]
    play(cast(mage.powers[1]))
    assert play.battle.sheets["mage"].aeps.current == 48 - 5 - 12
    stopped = play(lambda battle, roll: casting.stop(battle, "mage", Stop.CANCELLED, roll))
    assert stopped == ["CastStopped"]
    play.strike("ogre", "mage", 10, 20, 3, 1)
    assert (play.battle.standing(foes=False), play.battle.fight.length) == ([], 3)
    assert start.sheets["mage"] is mage
    assert start.fight.tick == 1


def test_a_whole_extacy_fight():
    play = Play(
        battle_of(
            "extacy",
            {"vex": "hp 30, hit 30, evade 20, rifle 3d4 uses ammo, ammo x3"},
            {"raider": "hp 12, hit 30, evade 20, soak 25, gun 2d4"},
        )
    )
    venom = Effect(name="Venom", each="-d4", left=2)
    play(lambda battle, roll: timing.put_on(battle, ["raider"], venom, roll))
    assert play.strike("vex", "raider", 97, 1) == ["Struck", "Spent"]
    assert play.strike("raider", "vex", 10, 20) == ["Struck"]
    assert play.up == []
    assert play(clock.next_turn, 3) == ["EffectRolled", "HealthChanged"]
    assert play.strike("vex", "raider") == ["Unarmed"]
    assert play(clock.next_turn, 1) == [
        "WeaponBack",
        "EffectRolled",
        "HealthChanged",
        "EffectEnded",
    ]
    play.strike("vex", "raider", 2, 50, 2, 2, 2)
    assert (play.health("raider"), play.health("vex"), play.battle.foes_are_down) == (-1, 30, True)
    assert play.battle.sheets["vex"].item("ammo").count == 1
