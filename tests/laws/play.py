"""Generated play that mixes every feature, as members would type and tap it."""

import random
import sqlite3
from contextlib import closing, suppress
from functools import partial
from itertools import count

from bot.actions import buttons
from bot.actions.base.table import Caller
from bot.actions.perform import perform
from bot.sandbox.lines import Mistake
from bot.store import journal
from bot.store.store import Store
from tests.table import Seen

# Only the start of each name is typed, so a whole name in the database is the bot's own doing.
CASTS = {
    "lejendary": {"player1": "Ari", "player2": "Mir", "player3": "Bro"},
    "extacy": {"player1": "Ve", "player2": "Jun", "player3": "Tan"},
}
FOES = {"lejendary": "Goblin", "extacy": "Raider"}
SCORES = {"lejendary": ["stealth", "precision"], "extacy": ["dex", "evade"]}
THINGS = ["sword", "knife", "Armor", "Vest", "gold", "Potion", "bomb", "everything"]

BY_ANYONE = [
    "/attack target:{anyone} as:{mine}",
    "/attack target:{foe} as:{mine}",
    "/cast power:{power} target:{anyone} as:{mine}",
    "/use item:Potion on:{anyone} as:{mine}",
    "/use item:bomb on:{anyone} as:{mine}",
    "/check score:{score} as:{mine} show:{show}",
    "/hp change:{amount} who:{friend}",
    "/item name:{thing} change:all who:{mine} to:{holder}",
    "/item name:{thing} change:1 who:stash to:{mine}",
    "/item name:gold change:+{die} who:{mine}",
    "/character edit who:{mine} stats:sword d{die}, Potion x2 d{die} heals, bomb x2 d{die} harms",
    "/character edit who:{mine} stats:knife d{die}, grenade x2 2d6 uses grenade; {routine}",
    "/item name:knife d{die} change:+1 who:{mine}",
    "/item name:Vest {vest} change:+1 who:{mine}",
    "/use item:Vest as:{mine}",
    "/character away who:{mine}",
    "/character edit who:{mine} stats:powers: Bolt enchantment IV d20 harms",
    "/evade ask:True as:{mine}",
    "/merits spend on:stealth as:{mine}",
    "/say text:Hello as:{mine}",
    "/fight pass",
    "/undo",
]
BY_THE_GM = [
    "/fight start foe:{kind} x2",
    "/fight add foe:{kind} x1",
    "/character play who:{kind} companion:True",
    "/character rename who:{foe} name:Snik{die}",
    "/fight next",
    "/fight end",
    "/fight effect who:{anyone} name:Venom each:-1 lasts:2",
    "/attack target:party as:foes",
    "/hp change:=0 who:foes",
    "/call score:{score} show:{show}",
    "/soak damage:{die} as:failed",
    "/item name:{thing} change:all who:party to:{holder}",
    "/merits award amount:300 who:party",
    "/character lock who:{friend}",
    "/character dead who:{friend}",
    "/rest",
    "/recap",
]


class Play:
    def __init__(self, table, seed):
        self.table, self.chance = table, random.Random(seed)
        table.env.bot.roll = lambda sides: self.chance.randint(1, sides)
        self.member, self.buttons = "gm", []

    async def step(self):
        """Plays a command, or presses a button of the last one. Returns what was seen, or None."""
        member = self.member = self.chance.choice(["gm", "gm", "player1", "player2", "player3"])
        line = self.command(member)
        if self.buttons and self.chance.random() < 0.5:
            line = f"[{self.chance.choice(self.buttons)}]"
        with suppress(Mistake):  # the button may be another member's
            seen = Seen(await self.table.stage.play(f"{member}: {line}"))
            self.buttons = seen.buttons
            return seen
        return None

    def command(self, member):
        pick, game = self.chance.choice, self.table.stage.channel.name
        friends, foe = list(CASTS[game].values()), f"{FOES[game]} {pick([1, 2])}"
        return pick(BY_ANYONE + BY_THE_GM * 2 if member == "gm" else BY_ANYONE).format(
            mine=CASTS[game].get(member) or pick([*friends, foe]),
            friend=pick(friends),
            anyone=pick([*friends, foe]),
            holder=pick([*friends, foe, "stash", "stash"]),
            foe=foe,
            kind=FOES[game],
            power=pick(["Mend", "Fire Lance", "Thunderclap", "Bolt"]),
            score=pick(SCORES[game]),
            thing=pick(THINGS),
            show=pick(["everyone", "everyone", "gm", "blind"]),
            amount=pick(["+3", "-3", "full"]),
            die=pick([4, 6, 8]),
            routine="routine: " + pick(["knife", "knife, grenade", "grenade, knife, knife"]),
            vest=pick(["1", "2"] if game == "lejendary" else ["10%", "20%"]),
        )


class WhatIf:
    """A copy of the table's database, on which actions are run directly and with seeded dice."""

    _interactions = count(2**62)

    def __init__(self, table, source=None):
        self.table, self.database = table, sqlite3.connect(":memory:", isolation_level=None)
        if source:
            source.backup(self.database)
        else:
            with closing(sqlite3.connect(table.config.database)) as live:
                live.backup(self.database)

    def fork(self):
        return WhatIf(self.table, self.database)

    @property
    def store(self):
        return Store(self.database, self.table.stage.server.id)

    def do(self, action, /, member="gm", roll=None, **options):
        """Returns the `Reply`."""
        stage, here = self.table.stage, self.table.stage.channel.id
        caller = Caller(
            *(next(self._interactions), stage.server.id, here, here, here, None),
            *(stage.members[member].id, member, member == "gm", frozenset(), self.table.env.now()),
        )
        with self.database:
            self.database.execute("BEGIN")
            roll = roll or partial(random.Random(0).randint, 1)
            return perform(partial(action, **options), caller, roll, self.database)

    def press(self, reply, label, member="gm", roll=None):
        """Presses a button of the reply, or returns None if it has no such button."""
        for card in (reply.answer, *(card for _, card in reply.notices)):
            for button in getattr(card, "buttons", ()):
                if button.label == label:
                    action, options = buttons.pressed(button.id)
                    return self.do(action, member, roll, **options)
        return None

    def last_events(self):
        return next(journal.newest_first(self.store, self.table.stage.channel.id)).log_events
