"""The parts of the docs that are drawn from the code."""

from bot import worker
from bot.actions.characters import sheets
from bot.actions.fight import attacks
from bot.actions.odds import calculations, odds
from bot.actions.server import history, importing
from bot.actions.things import items
from bot.cards import rulings
from bot.files import campaign, contents, grids, workbooks
from bot.records import characters, fights, imports, ledger, offers, settings, stashes
from bot.rules import damage, outcomes
from bot.rules.battle import fight
from bot.rules.dice import macros, notation
from bot.rules.lejendary import merits
from bot.rules.reading import stat_block
from bot.rules.sheets import effects, entries, pool, sheet
from bot.rules.text import lists, names
from bot.ui import workers

SAID_ONCE = ("as", "show")  # options that the page explains at its top


def table(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def bullets(rows):
    return "\n".join(f"- {row}" for row in rows)


def ruling_table(listed):
    return table(["Topic", "Ruling", "Mark"], ((r.topic, r.text, r.source) for r in listed))


def command_reference(commands):
    def usage(option):
        return option.display_name if option.required else f"[{option.display_name}]"

    def described(option):
        choices = ", ".join(f"`{choice.value}`" for choice in option.choices)
        return f"`{option.display_name}`: {option.description}{choices and f' ({choices})'}"

    sections = {}
    for name, command in commands.items():
        entry = (
            f"**`{' '.join([f'/{name}', *map(usage, command.parameters)])}`** {command.description}"
        )
        options = bullets(
            described(o) for o in command.parameters if o.display_name not in SAID_ONCE
        )
        sections.setdefault(command.binding.__class__.__name__, []).append(
            f"{entry}\n\n{options}".strip()
        )
    return "\n\n".join(f"## {cog}\n\n" + "\n\n".join(entries) for cog, entries in sections.items())


LIMITS = {
    "A roll": (
        f"{notation.MAX_LENGTH} characters, {notation.MAX_DICE:,} dice with rerolls, "
        f"{notation.MAX_SIDES:,} sides, {notation.MAX_ROLLS} rolls, brackets "
        f"{notation.MAX_NESTING} deep, a total of {notation.MAX_TOTAL:,}"
    ),
    "Odds": (
        f"{odds.SECONDS} seconds of processor time and {worker.MEGABYTES} MB each; "
        f"{odds.ODDS_PER_MINUTE} a minute for each user"
    ),
    "Macros": f"{settings.MAX_MACROS} for each player, {settings.MAX_SERVER_MACROS:,} a server; "
    f"names of {macros.MAX_MACRO_NAME} characters",
    "Characters": f"{characters.MAX_CHARACTERS:,} a server, {characters.MAX_PER_PLAYER} a player",
    "Names": f"{names.MAX_NAME} characters",
    "A sheet": (
        f"{sheet.MAX_ENTRIES} entries, {sheet.MAX_BOX:,} characters under each heading, "
        f"{stat_block.MAX_STAT_BLOCK:,} as typed; a server remembers the kinds of "
        f"{settings.MAX_KNOWN_KINDS:,} names"
    ),
    "Scores and modifiers": f"{outcomes.MAX_SCORE}",
    "Health, and changes to it": f"{pool.MAX_POOL:,}",
    "A weapon's or Power's dice": (
        f"{damage.MAX_DAMAGE_DICE} dice of {damage.MAX_DAMAGE_SIDES:,} sides, "
        f"and a bonus of {damage.MAX_BONUS:,}"
    ),
    "Merits": f"{merits.MAX_AWARD:,} an award, {merits.MAX_POINTS} points a purchase",
    "Text": (
        f"{ledger.MAX_REASON} characters in a `reason`, {attacks.MAX_SAY} in an attack's "
        f"`say`, {sheets.MAX_SPEECH:,} in `/say`, {characters.MAX_LINK} in a portrait's link"
    ),
    "Fights": f"{fights.MAX_FIGHTS} open in a server, each of {fight.MAX_COMBATANTS} combatants",
    "Lists": (
        f"{lists.MAX_PARTS} names, for up to {characters.MAX_NAMED} characters and "
        f"{items.MAX_MOVED:,} things that change hands; "
        f"{entries.MAX_ROUTINE} attacks in a routine, "
        f"and {attacks.MAX_ATTACKS} in a group's"
    ),
    "Effects": (
        f"{effects.MAX_EFFECTS} on a character, each of {effects.MAX_EFFECT_LENGTH:,} turns and "
        f"{effects.MAX_EFFECT_DICE} dice; a server remembers {settings.MAX_KNOWN_EFFECTS}"
    ),
    "A forecast": (
        f"{calculations.FORECAST_FIGHTS:,} fights, or as many as fit in "
        f"{calculations.FORECAST_SECONDS} seconds, or "
        f"{calculations.LARGE_FIGHT_SECONDS} with over eight combatants; it counts as odds"
    ),
    "Slow jobs (odds, forecasts, files)": f"{workers.MAX_WAITING} in a server's queue",
    "Buttons that wait": (
        f"A member's latest {offers.MAX_OFFERS:,} of a kind, or {offers.MAX_BULKY_OFFERS} of "
        f"forms, questions and edits; one import for each member and {imports.KEPT_PER_SERVER} "
        f"for a server, for {imports.KEPT_DAYS} days"
    ),
    "Imports and exports": (
        f"{contents.MAX_FILE // 2**20} MB a file, and a larger export comes in parts; "
        f"{campaign.MAX_EXPORTED_CHARACTERS:,} characters, {campaign.MAX_EXPORTED_LINES:,} ledger "
        f"lines, {campaign.MAX_EXPORTED_MACROS:,} macros; "
        f"{importing.SECONDS} seconds of processor time and {importing.MEGABYTES} MB to read"
    ),
    "A spreadsheet": (
        f"{grids.MAX_ROWS:,} rows, {sheet.MAX_ENTRIES} columns, {grids.MAX_CELLS:,} cells of "
        f"{grids.MAX_CELL:,} characters; a workbook has {workbooks.MAX_PAGES} sheets that each "
        f"span {workbooks.MAX_EXTENT:,} cells, and unpacks to {workbooks.MAX_UNPACKED // 2**20} MB"
    ),
    "Stashes": f"{stashes.MAX_STASHES} in a server, each holding what a sheet's gear can",
    "A quantity": f"{entries.MAX_QUANTITY:,}",
    "A downloaded log": f"The latest {history.MAX_DOWNLOAD:,} actions",
}


def sections(commands):
    return {
        "commands": command_reference(commands),
        "limits": table(["Input", "At most"], LIMITS.items()),
        "both games": ruling_table(rulings.BOTH_GAMES),
        "at the table": ruling_table(rulings.AT_THE_TABLE),
        "in a campaign": ruling_table(rulings.IN_A_CAMPAIGN),
        "things": ruling_table(rulings.THINGS),
        "waiting": ruling_table(rulings.WAITING),
        "scenes": ruling_table(rulings.SCENES),
        "lejendary": ruling_table(rulings.LEJENDARY),
        "extacy": ruling_table(rulings.EXTACY),
        "grades": bullets(rulings.grade_rows()),
        "prices": bullets(rulings.price_rows()),
        "bands": bullets(rulings.band_rows()),
        "difficulties": bullets(rulings.difficulty_rows()),
    }
