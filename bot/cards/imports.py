"""Cards for imports."""

from collections.abc import Sequence

from bot.cards.card import Card, File, Tone, Verb, button
from bot.cards.sheets import merits_line
from bot.cards.text import as_many_as_fit, lines, plain
from bot.records.characters import Character
from bot.rules.names import counted, listed
from bot.rules.refusal import shorten
from bot.rules.stat_block import Heading

_ROW = 400


def replace_card(replaces: Sequence[str], new: int, offer: str) -> Card:
    text = f"This import replaces {plain(listed(replaces, most=20))}"
    return Card(
        "Replace what is here?",
        f"{text}{f', and adds {new:,} new' if new else ''}. `/undo` can take it all back.",
        Tone.WAITING,
        private=True,
        buttons=[
            button("Replace", Verb.IMPORT, offer, tone=Tone.BAD),
            button("Cancel", Verb.DISMISS, offer),
        ],
    )


def imported_card(characters: Sequence[Character], note: str) -> Card:
    """What does not fit on the card comes as a file, so that all that was read can be checked."""
    read = {
        character.name + " (NPC)" * character.npc: _as_read(character) for character in characters
    }
    rows = [f"**{plain(name)}**: {plain(shorten(entries, _ROW))}" for name, entries in read.items()]
    text = as_many_as_fit(rows)
    whole = text == "\n".join(rows) and all(len(entries) <= _ROW for entries in read.values())
    listing = "".join(f"{name}: {entries}\n" for name, entries in read.items())
    file = None if whole else File("imported.txt", listing.encode())
    return Card(
        f"Imported {counted(len(characters), 'character')}", lines(text, note), Tone.GOOD, file=file
    )


def _as_read(character: Character) -> str:
    merits = [merits_line(character.merits)] * character.merits.awarded
    entries = character.sheet.entries()
    told = (f"Notes: “{e}”" if e.heading is Heading.NOTES else str(e) for e in entries)
    return " ".join(", ".join([*merits, *told]).split())
