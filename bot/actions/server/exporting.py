"""Taking a character, or the whole server, away as a file."""

from bot.actions.base.action import LONG_READING, READING, action
from bot.actions.base.finding import acting
from bot.actions.base.table import Table
from bot.cards.card import Card, File
from bot.files.campaign import Campaign, Line, Portable, file_name
from bot.files.contents import MAX_FILE
from bot.records.characters import Character
from bot.rules.reading.stat_block import write
from bot.rules.refusal import Refusal
from bot.rules.wording import counted


def portable(table: Table, character: Character) -> Portable:
    ledger = table.store.ledger.all(character=character.id)
    return Portable(
        npc=character.npc,
        ledger=tuple(Line(**line.model_dump(include=set(Line.model_fields))) for line in ledger),
        **{name: value for name, value in character if name in Portable.model_fields},
    )


@action("exporting.export_character", READING)
def export_character(table: Table, who: str | None, text: bool) -> Card:
    character = acting(table, who, in_play=False)
    if text:
        sheet = character.sheet
        about = (
            f'name: "{character.name}"\ngame: {sheet.game}\nnpc: {"yes" if character.npc else "no"}'
        )
        data = (
            f"{about}\n{write(sheet.entries(), sheet.words.headings, sheet.words.unit)}\n".encode()
        )
    else:
        data = Campaign(characters=(portable(table, character),)).to_file()
    name = file_name(character.name, table.caller.now, "txt" if text else "json")
    return _sent(character.name, "`/character import` reads this file.", File(name, data))


@action("exporting.export_server", LONG_READING)
def export_server(table: Table) -> Card:
    table.require_gm("export the server's data")
    store = table.store
    campaign = Campaign(
        server=store.server,
        settings=table.settings,
        tables=tuple(store.table_games.all()),
        characters=tuple(portable(table, character) for character in store.characters.all(fight=0)),
        macros=tuple(store.macros.all()),
        effects=tuple(store.effects.all()),
    )
    text = (
        f"{counted(len(campaign.characters), 'character')} with their Merit ledgers, "
        f"{counted(len(campaign.macros), 'macro')} and the settings. "
        "`/data import` reads this file."
    )
    return _sent(
        "This server's data",
        text,
        File(file_name("campaign", table.caller.now, "json"), campaign.to_file()),
    )


def _sent(title: str, text: str, file: File) -> Card:
    if len(file.data) > MAX_FILE:
        raise Refusal(
            f"The export would pass Discord's limit of {MAX_FILE // 2**20} MB. "
            "Export characters one by one, or ask the host for a backup."
        )
    return Card(title, text, private=True, file=file)
