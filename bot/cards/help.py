"""The pages of `/help`."""

from collections.abc import Iterable

from bot.cards import rulings
from bot.cards.card import Card, Verb, button
from bot.cards.text import lines, plain
from bot.rules.battle.fight import MAX_COMBATANTS
from bot.rules.dice.notation import MAX_DICE, MAX_LENGTH, MAX_THROWS

_START = """\
**Just dice?** `/roll 3d4+2` needs no set-up.

**Players**
1. `/character new`: give a game and a name, and fill in the form.
2. `/check`, `/attack` and `/sheet` then use that character.

**GMs** have Manage Server, or the role chosen in `/setup`.
1. Make a foe with `/character new npc:True`.
2. `/fight start foe:Goblin count:4`
3. `/merits award amount:250 who:party`

A slip? `/undo` takes it back, and `/log` shows what happened."""

_DICE = f"""\
`3d4+2`, `d%`, `(1d8+4)*2`: division rounds down
`4d6kh3`, `2d20kl1`, `4d6dl1`: keep or drop
`1d6!`, `1d6!>=5`: explode
`1d6ro1`, `1d6rr1`: reroll once, or until gone
`2d6mi3`, `2d6ma5`: least and most per die
`d100<=45`, `d100 30%`, `d25 (15)`: compare
`6#4d6`, `d20; d8`: repeats, several rolls
`d8[fire]`, `d20 # why`: labels, comments
Up to {MAX_LENGTH} characters, {MAX_DICE:,} dice and {MAX_THROWS} rolls.

`show:me` is private, `show:gm` is for you and the GM, and `show:blind` for the GM alone.
`/macro save` names a roll; then `/roll fireball+2`.
`/odds` charts a roll, `/chances` weighs an attack or check, and `/luck` looks back."""

_SHEETS = """\
A sheet is a list of entries, with commas or new lines between them.

**Lejendary**
`health 60, precision 40, speed 11, weapons 55, armor 4, sword d20, mace 4-20`
`powers: Fire Lance enchantment VII 3d20`

**Extacy**
`str 14, dex 15, con 20, hp 30, hit 30%, evade 20%`
`gear: Gauss Rifle 3d4, Studded Leather 25%`
`skills: climb 40%`

Under `gear:`, write `sword d20`, `shield 2` or `arrows x20`. \
The first weapon is the usual one. `notes:` takes any text.

`/character edit` changes only what you give it, and `-mace` removes an entry. \
`/character play` switches characters, and `/character away` sits one out."""

_FIGHTS = f"""\
`/fight start` brings in the party, and `/fight add foe:Goblin count:4` copies an NPC. \
A fight holds {MAX_COMBATANTS}.

**On your turn** press Attack or Pass, or use `/attack` or `/cast`. Acting also joins a fight.

**For the GM**
On the foes' turn, `/attack` is the next of them, and `as:Goblin` is them all.
Next ends a turn, or starts Extacy's next round.
GM view shows the foes' numbers.
`/fight effect` adds an effect, and `lasts:0` ends it.
`/fight order` drops initiative, for play-by-post.
`/call` asks everyone for a check.

The down and the away are skipped. Acting out of turn is noted, never blocked."""

_POWERS = """\
`/cast` pays the AEPs and rolls the check. In a fight a slow Power takes several Counts, and \
`/fight cancel` gives it up. `/powers` shows the Memory Tablets, and `/aep full` restores AEPs.

**Grades**"""

_MERITS = """\
A GM gives Merits with `/merits award`; with an `ability` they are specific to it. \
`/merits spend` and `/merits learn` buy, and `/merits log` shows the ledger.

**Prices**"""

_DATA = """\
`/character import` reads an export, a stat block in a text file, or a CSV with a Name column. \
`/character export` saves one character.
`/data export` and `/data import` move a whole server (GM only).
`/log` has a Download button.
`/data forget` erases what is held about you."""


def _rules(own: Iterable[rulings.Ruling], *tables: str) -> str:
    rows = (f"**{r.topic}.** {r.text} *({r.mark})*" for r in (*own, *rulings.BOTH_GAMES))
    return lines(*rows, *tables, f"\n{rulings.MARKS}")


TOPICS = {
    "start": ("First steps", _START),
    "dice": ("Dice", _DICE),
    "sheets": ("Sheets", _SHEETS),
    "fights": ("Fights", _FIGHTS),
    "powers": ("Powers", lines(_POWERS, *rulings.grade_rows())),
    "merits": ("Merits", lines(_MERITS, *rulings.price_rows())),
    "lejendary": ("Lejendary Adventure's rules", _rules(rulings.LEJENDARY)),
    "extacy": (
        "Extacy's rules",
        _rules(
            rulings.EXTACY,
            "\n**Attack bands**",
            *rulings.band_rows(),
            "\n**Difficulties**",
            *rulings.difficulty_rows(),
        ),
    ),
    "data": ("Your data", _DATA),
}


def help_card(topic: str, host: str) -> Card:
    others = [button(name.title(), Verb.HELP, name) for name in TOPICS if name != topic]
    card = Card(*TOPICS[topic], private=True, buttons=others)
    if topic not in ("start", "privacy", "data"):
        return card
    return card.with_lines(
        f"\nTo report a problem or ask about your data: {plain(host)}" if host else ""
    )
