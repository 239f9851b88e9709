"""The pages of `/help`."""

from collections.abc import Iterable

from bot.cards import rulings
from bot.cards.card import Card, Verb, button
from bot.cards.text import escaped, lines
from bot.records import imports, log, settings
from bot.rules.battle.fight import MAX_COMBATANTS
from bot.rules.dice.notation import MAX_DICE, MAX_LENGTH, MAX_ROLLS

_START = """\
**Just dice?** `/roll 3d4+2` needs no set-up.

**Players**
1. `/character new`: give a game and a name, and fill in the form.
2. `/check`, `/attack`, `/cast`, `/use`, `/item` and `/sheet` then use that character.

**GMs** have Manage Server, or the role chosen in `/setup`. Its **Check** tries my set-up.
1. `/fight start foe:Goblin x4`. If there is no Goblin yet, I offer to make one.
2. `/forecast foe:Goblin x4` tells how a fight tends to go, and `/call` asks for a check.
3. `/merits award amount:250 who:party`, and then `/rest`

**By post?** Each thread is its own scene. Give `/fight start` and `/call` the `who` that are there.
**A hireling** is an NPC that you seat as a `companion`, with `/character play`.

A slip? `/undo` takes it back. `/log` shows what happened, and `/recap` tells the session."""

_DICE = f"""\
`3d4+2`, `d%`, `(1d8+4)*2`: division rounds down
`4-20`: a d20 that counts as at least 4; in other ranges, each value is equally likely
`4d6kh3`, `2d20kl1`, `4d6dl1`: keep or drop
`1d6!`, `1d6!>=5`: explode
`1d6ro1`, `1d6rr1`: reroll once, or until gone
`2d6mi3`, `2d6ma5`: least and most per die
`d100<=45`, `d100 30%`, `d25 (15) Hard`: compare
`6#4d6`, `d20; d8`: repeats, several rolls
`d8[fire]`, `d20 # why`: labels, comments
Up to {MAX_LENGTH} characters, {MAX_DICE:,} dice and {MAX_ROLLS} rolls.

`show:me` is private, `show:gm` is for you and the GM, and `show:blind` for the GM alone.
`/macro save` names a roll; then `/roll fireball+2`.
`/odds` charts a roll, `/chances` weighs an attack or check, and `/luck` looks back."""

_SHEETS = """\
A sheet is a list of entries, with commas or new lines between them. I show you any that I have \
to guess at before they are saved.

**Lejendary**
`H 60, P 40, S 11, weapons 55, armor 4, sword d20, mace 4-20`
`powers: Fire Lance enchantment VII 3d20 harms`

**Extacy**
`str 14, dex 15, con 20, hp 30, hit 30%, evade 20%`
`gear: Gauss Rifle 3d4, Studded Leather 25%`
`skills: climb 40%`

**Both**
`bow d20 hit 70 uses arrows, arrows x20, gold x150`
`magic sword d20 hit +10, rifle 2d6 uses 3 rounds`
`Potion x2 2d10 heals, bomb x3 2d6 harms`
`H 21-30, 2d6 gp` are rolled, and anew for each copy of an NPC.
`weapons:`, `worn:` and `carried:` say what the things after them are.
`routine: bite, claw, claw` is the usual attack. Without one, the first weapon is.
`notes:` takes any text, which the table can read.

`/character edit` changes only what you give it, and `-mace` removes an entry. \
`/character play` switches characters, `/character away` sits one out, and `/say` speaks as one."""

_FIGHTS = f"""\
`/fight start foe:Brigand x3, Dire Wolf` brings in the party, three copies of the Brigand, and the \
Dire Wolf itself. `Brigand x1d4` rolls how many. \
A fight holds {MAX_COMBATANTS}.

**On your turn** press Attack, Cast or Use and then a target, or Pass. The commands work too, \
and acting also joins a fight.

**For the GM**
`/forecast` plays a fight out beforehand, or the rest of this one.
`surprised` costs a side its first turn, and `/fight add ally:True` adds or wins over an ally.
On the foes' turn, `/attack` is the next of them, and `as:Goblin` is them all.
Next ends a turn, or starts Extacy's next round.
GM view shows the foes' numbers, and after End, Loot shares out what the fallen carried.
`/fight order` drops initiative, for play-by-post.
After `/undo`, Same dice makes the action again with another target or modifier, and no reroll.

In play, wherever `party` works, so do `foes`, `failed` and names with commas between them.
Whoever is down or away is skipped. Acting out of turn is noted, never blocked."""

_EFFECTS = """\
A GM puts one on with `/fight effect`, in a fight or out of one:
`who:party name:Bless mod:+10 lasts:3`
`who:Aria name:Venom each:-1d6 lasts:4`
`who:Aria name:Cover mod:-20 on:incoming`
It also takes `damage`, `armor` and `skip`. A name alone does what it did last time, and \
`lasts:0` ends it. A Power of that name offers it when it succeeds.
"""

_THINGS = """\
`/item name:gold change:+50` gains, and `-50` spends.
`to:Mira` hands it over, and `who:party split:True` shares it out.
`change:all` moves a whole purse, and with `name:everything` a whole pack.
`name:Potion 2d10 heals change:+2` gives a new thing, under any name, with its dice or armor.
**The stash** is the party's. Put in with `to:stash`, and take out with `who:stash to:Aria`. \
Loot can go there too.
`/use item:Potion` spends one, rolls it and applies it. `on` names somebody else.
`/sheet who:party` shows everyone at a glance, and the stash.
"""

_CAMPAIGN = """\
**A trap:** `/call score:Stealth`, and then `/soak damage:2d6 as:failed`.
**A night's rest:** `/rest`. For less, `/rest health:25% aep:2d6`.
**A death:** `/character dead`, and again to take it back.
**Between evenings:** `/recap`, and `/sheet who:party`.
"""

_POWERS = """\
`/cast` pays the AEPs and rolls the check. In a fight a slow Power takes several Counts, and \
`/fight cancel` gives it up. `/powers` shows the Memory Tablets, and `/rest` restores AEPs.
A Power marked `harms`, `harms pierces` or `heals` lands on its `target` by itself:
`/character edit stats:powers: Mend theurgy II d20 heals`
The dice of an unmarked one wait for the GM.

**Grades**"""

_MERITS = """\
A GM gives Merits with `/merits award`; with an `ability` they are specific to it. \
`/merits spend` and `/merits learn` buy, and `/merits log` shows the ledger.

**Prices**"""

_DATA = """\
`/character import` reads a spreadsheet (CSV, .xlsx or .ods), a stat block in a text file, or an \
export. `/character export` saves one character.
`/data export` and `/data import` move a whole server (GM only).
`/log` has a Download button.
`/data forget` erases what is held about you."""

_PRIVACY = f"""\
I see only the commands, buttons, forms and files that are sent to me, never a channel's messages. \
My data is in one file on my host's machine, and goes nowhere but Discord.

**Until deleted:** sheets with their players' ids, Merit ledgers, stashes, macros and settings.
**Until you erase it:** your id and display name.
**For {log.KEPT_DAYS} days:** the log, what `/undo` needs, secret rolls and what buttons act on.
**For {imports.KEPT_DAYS} days:** a file whose import is unfinished.
**Never:** an ordinary `/roll`, or what is said with `/say`.

`/data forget` erases what is held about you, and with Manage Server it can erase the whole \
server. A server is also erased {settings.DAYS_AFTER_REMOVAL} days after it removes me. \
The host's backups hold erased data until they age out."""


def _rulings_text(shown: Iterable[rulings.Ruling], *extra_lines: str) -> str:
    """Lists the rulings `shown`, then any `extra_lines`, then what each source means."""
    rows = (f"**{ruling.topic}.** {ruling.text} *({ruling.source})*" for ruling in shown)
    return lines(*rows, *extra_lines, f"\n{rulings.KEY_TO_SOURCES}")


TOPICS = {
    "start": ("First steps", _START),
    "dice": ("Dice", _DICE),
    "sheets": ("Sheets", _SHEETS),
    "fights": ("Fights", _FIGHTS),
    "effects": (
        "Effects and other house rules",
        lines(_EFFECTS, _rulings_text(rulings.AT_THE_TABLE)),
    ),
    "things": ("Money and things", lines(_THINGS, _rulings_text(rulings.THINGS))),
    "campaign": ("Traps, rest and death", lines(_CAMPAIGN, _rulings_text(rulings.IN_A_CAMPAIGN))),
    "waiting": ("What waits, and corrections", _rulings_text(rulings.WAITING)),
    "scenes": ("Threads and companions", _rulings_text(rulings.SCENES)),
    "powers": ("Powers", lines(_POWERS, *rulings.grade_rows())),
    "merits": ("Merits", lines(_MERITS, *rulings.price_rows())),
    "lejendary": (
        "Lejendary Adventure's rules",
        _rulings_text(rulings.LEJENDARY + rulings.BOTH_GAMES),
    ),
    "extacy": (
        "Extacy's rules",
        _rulings_text(
            rulings.EXTACY + rulings.BOTH_GAMES,
            "\n**Attack bands**",
            *rulings.band_rows(),
            "\n**Difficulties**",
            *rulings.difficulty_rows(),
        ),
    ),
    "data": ("Your data", _DATA),
    "privacy": ("Privacy", _PRIVACY),
}


def help_card(topic: str, host: str) -> Card:
    """Returns a page of `/help`. `host` says how to reach whoever runs the bot, or is ""."""
    others = [button(name.title(), Verb.HELP, name) for name in TOPICS if name != topic]
    card = Card(*TOPICS[topic], private=True, buttons=others)
    if host and topic in ("start", "privacy", "data"):
        return card.with_lines(f"\nTo report a problem or ask about your data: {escaped(host)}")
    return card
