"""The rules as implemented, built from the values used in play. `docs/rules.md` repeats them."""

from enum import StrEnum
from itertools import pairwise
from typing import NamedTuple

from bot.cards.attacks import BLOWS
from bot.rules.dice import difficulties
from bot.rules.extacy import combat
from bot.rules.lejendary import merits
from bot.rules.lejendary.combat import HALF_DICE, HARM_DIE
from bot.rules.lejendary.initiative import COUNTS_PER_BLOCK, INITIATIVE_DIE, SECONDS_PER_COUNT
from bot.rules.lejendary.powers import AEPS_PER_SPEED, GRADES, POWERS_PER_TABLET
from bot.rules.text.wording import counted


class Basis(StrEnum):
    TEXT = "text"
    READING = "reading"
    HOUSE = "house"


KEY_TO_SOURCES = (
    "Marks: *text*, the rule text settles it; *reading*, the best reading of unclear text; "
    "*house*, the text is silent."
)


class Ruling(NamedTuple):
    topic: str
    source: Basis
    text: str


TEXT, READING, HOUSE = Basis

BOTH_GAMES = [
    Ruling(
        "Special rolls", READING, "The natural die decides them, whatever the score or modifier."
    ),
    Ruling("Modifiers", READING, "They move the target number. Plus always helps."),
    Ruling("Least damage", HOUSE, "0. A hit never heals."),
    Ruling("Down", HOUSE, "At 0 health or less. The value is kept, and death is the GM's call."),
    Ruling("Healing", HOUSE, "It stops at the maximum."),
    Ruling("Odd dice", TEXT, "A d3, d5, d25 or d30 gives each face equally."),
]

AT_THE_TABLE = [
    Ruling(
        "Effects",
        HOUSE,
        "They belong to the character. Different names add up, and the same name replaces.",
    ),
    Ruling("A new length", HOUSE, "Given only `lasts`, an effect keeps its other numbers."),
    Ruling(
        "An effect's mod",
        HOUSE,
        "It moves the target of every roll, or only of the score in `on`. Special rolls stand.",
    ),
    Ruling("Cover", HOUSE, "With `on:incoming`, an effect's mod moves attacks on its bearer."),
    Ruling("A weapon's bonus", HOUSE, "`hit +10` is a modifier, and `hit 70` a score of its own."),
    Ruling("An effect's armor", HOUSE, "Armor stays at 0 or more, and soak within 0 to 100%."),
    Ruling(
        "An effect's length",
        HOUSE,
        "It applies at once, and covers its bearer's next `lasts` turns.",
    ),
    Ruling(
        "An effect's each",
        HOUSE,
        "Rolled as each of its Counts or rounds ends, with no armor. It does not harm one who is "
        "already down.",
    ),
    Ruling(
        "Effects outside a fight",
        HOUSE,
        "No time passes. Timed effects end with a fight, but the GM runs out those with `each`.",
    ),
    Ruling("Routines", HOUSE, "Several attacks as one action, in order, until the target is down."),
    Ruling("Several targets", HOUSE, "Attacks go round the standing ones, in the order named."),
    Ruling(
        "Ammunition", HOUSE, "Each attack spends one, hit or miss, or three if it `uses 3 rounds`."
    ),
    Ruling(
        "An NPC with no number",
        HOUSE,
        "It fights as itself. Its wounds, its fall and what it gains or loses all stay.",
    ),
    Ruling(
        "Copies",
        HOUSE,
        "`Goblin x3`, or `x1`, start from the sheet as a GM last wrote it, at full health. They "
        "have only the effects with no length that a GM gave outside a fight.",
    ),
    Ruling(
        "Coming as they are",
        HOUSE,
        "For an NPC who is down, dead or in another fight, the GM chooses that or a fresh copy.",
    ),
    Ruling(
        "A named copy",
        HOUSE,
        "One that a GM has renamed stays, as an NPC of its own. Its copies start "
        "with what it had left, less what it was handed.",
    ),
    Ruling("Changing sides", HOUSE, "Whoever changes sides keeps their place in the order."),
    Ruling("A foe's condition", HOUSE, "Unhurt, hurt, badly hurt (half or less), or down."),
    Ruling(
        "Forecast tactics",
        HOUSE,
        "Each attacks a random standing enemy, with their routine or first usable weapon. "
        "With no initiative, they act in random order. Nobody uses things.",
    ),
    Ruling(
        "Forecast casting",
        HOUSE,
        "A marked Power is cast if its expected harm for each Count, after armor, beats "
        "the attack's. Healing goes to the worst off of those at half health or less.",
    ),
]

IN_A_CAMPAIGN = [
    Ruling(
        "Rest",
        HOUSE,
        "Health and AEPs each come back in full, unless the GM gives an amount for it. A "
        "percentage is of the maximum, rounded down, and dice are rolled for each character.",
    ),
    Ruling(
        "Effects and rest",
        HOUSE,
        "Poison is run out first, and timed effects end. Those with no length stay.",
    ),
    Ruling(
        "Death",
        HOUSE,
        "Only a GM declares it, or takes it back. The dead are in no party, fight, rest, share or "
        "award, and cannot be healed. Their sheet, things and ledger stay.",
    ),
    Ruling(
        "Dice on a sheet",
        HOUSE,
        "An NPC's are rolled for each copy, in the order written, and once for the NPC itself when "
        "it is first needed. A player's are rolled in the open as the sheet is saved.",
    ),
]

WAITING = [
    Ruling("Hits that waited", HOUSE, "They land one by one, and stop when their target is down."),
    Ruling(
        "A slow Power's target",
        HOUSE,
        "One that harms does not reach a target who has fallen meanwhile. If none is left, its "
        "caster or a GM chooses another. One that heals does not reach the dead.",
    ),
    Ruling(
        "Cover and Powers",
        HOUSE,
        "Cover counts against a Power marked `harms`, for each target. An effect's `damage` is for "
        "weapons only.",
    ),
    Ruling("A modifier in answer to a call", HOUSE, "It adds to the call's."),
    Ruling(
        "An evade of 100 in a call",
        TEXT,
        f"It adds {combat.IMPALED_DAMAGE} to what that hero next takes through `failed`.",
    ),
    Ruling(
        "A weapon lost outside a fight",
        HOUSE,
        "It stays lost until a rest, or until its bearer or a GM presses It is back. "
        "So does one whose bearer leaves a fight that goes on.",
    ),
    Ruling(
        "The same dice",
        HOUSE,
        "A GM makes an undone action again. Each die keeps its roller and its purpose, and so does "
        "each that followed. Only dice that were never rolled are new.",
    ),
]

SCENES = [
    Ruling(
        "A scene",
        HOUSE,
        "Each channel and thread has its own fight, `failed` and `/undo`. The party, stash, log "
        "and recap are the table's.",
    ),
    Ruling("Nothing to undo here", HOUSE, "`/undo` names the table's latest change, and asks."),
    Ruling(
        "Who is there",
        HOUSE,
        "`/fight start` takes `who`. Without it, any who are in another fight are left out. In a "
        "fight, `party` is those of it who are there, but shares and awards are for all.",
    ),
    Ruling("One fight at a time", HOUSE, "Joining from another fight asks, and then moves them."),
    Ruling(
        "A companion",
        HOUSE,
        "An NPC that a GM seats with the `companion` of `/character play`. It fights and rests "
        "with the party, keeps its numbers hidden, and gets no share or award.",
    ),
]

THINGS = [
    Ruling(
        "The usual weapon",
        HOUSE,
        "It and the routine outlast a weapon's absence, and a routine skips one that is away. One "
        "that arrives is the usual weapon only if it was before, or there is no other.",
    ),
    Ruling(
        "Spare armor",
        HOUSE,
        "A piece keeps its `spare` mark, or the lack of it, wherever it goes. Only Loot adds one. "
        "`/use` puts a piece on or takes it off.",
    ),
    Ruling(
        "Names in /item",
        HOUSE,
        "The text is the name, but for dice, a mark or armor. A name alone is the one thing that "
        "the party and the stash hold by it.",
    ),
    Ruling(
        "Two of one name",
        HOUSE,
        "Both are held, and the newcomer is numbered. What is used up blocks nothing.",
    ),
    Ruling("The other game", HOUSE, "Only money and plain supplies pass between the games."),
    Ruling("Shares", HOUSE, "What does not divide goes to those who hold the least of it."),
    Ruling(
        "Loot",
        HOUSE,
        "All that fallen foes and fallen copies carried, and whatever a copy was handed. Foes who "
        "were still standing can be searched.",
    ),
    Ruling(
        "Using a thing",
        HOUSE,
        "Its marked dice land as a Power's do, with no check and no evade. One is spent, and in a "
        "fight it is the user's action.",
    ),
    Ruling(
        "Healing that was paid for",
        HOUSE,
        "That of a thing or a marked Power lands at once, on anyone living.",
    ),
    Ruling("Declined harm", HOUSE, "The thing or the AEPs stay spent."),
    Ruling("A weapon's own hit", HOUSE, "As a score or a bonus, it counts among what Merits buy."),
    Ruling("Locks", HOUSE, "A player's next character is locked if their last one was."),
]

LEJENDARY = [
    Ruling(
        "Checks", TEXT, "d100 at or under the score. 01 is a perfect success, and 00 always fails."
    ),
    Ruling(
        "Base Ratings",
        TEXT,
        "Health (at its maximum), Precision, Speed and Intellect can be checked.",
    ),
    Ruling("Speed checks", TEXT, "Against Speed x2, x3 or x4."),
    Ruling(
        "Fractions",
        HOUSE,
        "Speed may have quarter points, and its multiples and AEPs round down. "
        "Another score with a fraction is offered rounded down.",
    ),
    Ruling(
        "No such Ability",
        READING,
        "You choose a Base Rating. An attack without Weapons uses Precision.",
    ),
    Ruling("Ignoring armor", READING, "A hit that rolls at most a tenth of the unmodified score."),
    Ruling("01 on an attack", READING, "The weapon's most harm, with no armor and no dice."),
    Ruling("Harm", TEXT, f"A d{HARM_DIE}, unless the weapon has other dice."),
    Ruling(
        "Ranges",
        HOUSE,
        "One that ends in 20 is a d20 that counts as at least its start. In any other, and "
        "in a quantity, each value is equally likely.",
    ),
    Ruling(
        "Half-dice",
        READING,
        f"A natural 20 on a weapon's d{HARM_DIE} adds a d{HALF_DICE[0]}. Each top face "
        f"then adds the next of {', '.join(f'd{sides}' for sides in HALF_DICE[1:])}.",
    ),
    Ruling("Armor", HOUSE, "The pieces add up to one number, taken off each hit."),
    Ruling(
        "Time",
        TEXT,
        f"An Activity Block is {COUNTS_PER_BLOCK} Counts of {SECONDS_PER_COUNT} seconds.",
    ),
    Ruling("Initiative", TEXT, f"d{INITIATIVE_DIE} + Speed, highest first, rolled every Count."),
    Ruling("Ties", HOUSE, "Higher Speed goes first, and then a roll-off decides."),
    Ruling("Turns", HOUSE, "One action each per Count. Identical foes share a roll and a turn."),
    Ruling(
        "Latecomers",
        HOUSE,
        "They act this Count if their place is still to come, or nobody has acted.",
    ),
    Ruling("AEPs", TEXT, f"At most Speed x{AEPS_PER_SPEED}."),
    Ruling("Recovery", HOUSE, "AEPs come back only through `/rest` and `/aep`."),
    Ruling("Grades", TEXT, "A Power's Grade sets its casting time and its cost in AEPs."),
    Ruling(
        "Casting",
        READING,
        "AEPs are paid first. In a fight the check comes in the last Count that the seconds "
        "reach; outside one, at once.",
    ),
    Ruling("Failed castings", HOUSE, "The AEPs stay spent, unless the `refund_aeps` switch is on."),
    Ruling(
        "Interruptions",
        HOUSE,
        "The GM rules on harm to a caster, and the check waits. Going down always interrupts.",
    ),
    Ruling("A Power's dice", HOUSE, "Rolled once, on a success. If unmarked, the GM applies them."),
    Ruling(
        "Marked Powers",
        HOUSE,
        "`harms` lands on each target as a hit does, with no half-dice, and armor counts unless "
        "it also `pierces`. On another player, it waits for Apply.",
    ),
    Ruling("01 on a casting", HOUSE, "The Power's dice give their most. Armor still counts."),
    Ruling(
        "Memory Tablets",
        TEXT,
        f"Each holds {POWERS_PER_TABLET} Powers. Only Psychogenic Powers can be cast without one.",
    ),
    Ruling("How many tablets", HOUSE, "Enough, unless the sheet has an entry such as `tablets 2`."),
    Ruling(
        "Found tablets", HOUSE, "A `Memory Tablet` gained or lost as an item changes that number."
    ),
    Ruling(
        "Prices",
        TEXT,
        "Each Ability point costs what its starting score does. Intellect is not sold.",
    ),
    Ruling("Raised maximums", HOUSE, "Current Health and AEPs rise with their maximums."),
    Ruling(
        "Specific Merits",
        READING,
        "They pay for their Ability first, and general Merits make up the rest.",
    ),
    Ruling(
        "Party awards", HOUSE, "Each Avatar not away gets the whole amount. Corrections stop at 0."
    ),
    Ruling("Order, Rank, race", HOUSE, "Free text on the sheet, as Repute and Demerits are."),
]

EXTACY = [
    Ruling("Attacks", TEXT, "d100 at or under Hit%."),
    Ruling("Bands", TEXT, "The lowest and highest natural rolls have effects of their own."),
    Ruling("Bands and Hit%", READING, "A band holds whatever the Hit%."),
    Ruling(
        "Equal rolls",
        READING,
        "They succeed on checks and evades, unless the `strictly_under` switch is on.",
    ),
    Ruling(
        "Evading",
        TEXT,
        f"After a hit, d100 against Evade%. A 100 fails and adds {combat.IMPALED_DAMAGE} damage.",
    ),
    Ruling(
        "No evade",
        HOUSE,
        "A target that is down or has no Evade% does not roll. "
        "One that is down fails a call to evade.",
    ),
    Ruling("Automatic hits", READING, "They can be evaded, unless the `sure_hits` switch is on."),
    Ruling(
        "Damage", READING, f"Roll it, double it, add the {combat.IMPALED_DAMAGE}, and then soak it."
    ),
    Ruling("Soak", TEXT, "Armor stops its percentage of the damage."),
    Ruling(
        "Adding soak",
        HOUSE,
        f"Pieces add up to at most {combat.MAX_SOAK}%. Halves of a point soak too.",
    ),
    Ruling(
        "Lost weapons",
        READING,
        f"Gone for this round and d{combat.LOST_WEAPON_DIE} more. Other weapons work.",
    ),
    Ruling(
        "Action Checks", TEXT, f"d{difficulties.ACTION_DIE} against a stat, with no special rolls."
    ),
    Ruling(
        "Skill Checks",
        READING,
        f"d{difficulties.SKILL_DIE} against a skill, with no special rolls.",
    ),
    Ruling("Fatigue", TEXT, "A Constitution Action Check. On a failure the hero must rest."),
    Ruling("Difficulties", READING, "They lower the target of a check. The die picks the chart."),
    Ruling("HP", HOUSE, "Optional. Without it, damage is reported and not tracked."),
    Ruling("Rounds", HOUSE, "Any order, one action each. The GM starts the next."),
    Ruling("Merits and Powers", TEXT, "There are none. Raise scores by editing the sheet."),
]


def grade_rows() -> list[str]:
    """Lists each Grade of Power, with its casting time and cost."""
    return [
        f"{g.numeral} {g.name}: {g.seconds} s, {counted(g.counts, 'Count')}, {g.aeps} AEPs"
        for g in GRADES.values()
    ]


def price_rows() -> list[str]:
    """Lists what each advance costs in Merits. An Ability's price depends on its score."""
    prices = merits.ABILITY_PRICES  # by the lowest score that has that price
    bands = [f"{low}-{high - 1}" for low, high in pairwise(prices)] + [f"{max(prices)} and up"]
    rows = [
        f"+1 to an Ability at {band}: {price}"
        for band, price in zip(bands, prices.values(), strict=True)
    ]
    rows += [f"+1 {rating}: {price}" for rating, price in merits.RATING_PRICES.items()]
    rows.append(f"A new Ability, at {merits.NEW_ABILITY_SCORE}: {merits.NEW_ABILITY_PRICE}")
    rows.append(f"A new Psychogenic Power: {merits.NEW_POWER_PRICE}")
    return rows


def band_rows() -> list[str]:
    """Lists the blow that each range of natural rolls makes in an Extacy attack."""
    rows = []
    for band, blow in combat.BANDS.items():
        naturals = f"{band[0]}-{band[-1]}" if len(band) > 1 else str(band[0])
        rows.append(f"{naturals}: {BLOWS[blow]}")
    return rows


def difficulty_rows() -> list[str]:
    return [f"{name}: {difficulties.modifiers_text(name)}" for name in difficulties.DIFFICULTIES]
