"""Cards for sheets, and for what changed on them."""

from collections.abc import Sequence
from itertools import groupby
from textwrap import wrap

from bot.cards.card import Box, Button, Card, Form, Tone, Verb, button
from bot.cards.health import condition
from bot.cards.text import as_many_as_fit, aside, lines, paged, plain
from bot.records.characters import Character
from bot.records.offers import Draft
from bot.rules.entries import difference
from bot.rules.games import GAMES
from bot.rules.lejendary.merits import Merits
from bot.rules.sheet import Sheet
from bot.rules.stat_block import Entry, Heading

_ROW = 1_500  # before escaping, which can double it


def mention(user: int | None) -> str:
    return f"<@{user}>" if user else "someone"


def marks(character: Character) -> list[str]:
    flags = {
        "away": character.away,
        "locked": character.locked,
        "asks to evade": character.asks_to_evade,
    }
    return [mark for mark, on in flags.items() if on]


def merits_line(merits: Merits) -> str:
    specific = (f"{amount} for {plain(ability)}" for ability, amount in merits.specific.items())
    return " · ".join([f"Merits {merits.general}", *specific])


def _sheet_rows(character: Character) -> list[str]:
    """What changes in play comes first."""
    sheet = character.sheet
    everything, fixed = sheet.entries(), set(sheet.entries(pools=False))
    pools = [entry for entry in everything if entry not in fixed]
    rows = [" · ".join(map(str, pools))] * bool(pools)
    if sheet.words.merits and not character.npc:
        rows.append(merits_line(character.merits))
    for heading, entries in groupby((e for e in everything if e in fixed), lambda e: e.heading):
        rows.append(f"**{sheet.words.headings[heading]}**")
        if heading is Heading.NOTES:
            pieces = (wrap(line, _ROW) for line in sheet.notes.splitlines())
            rows += [plain(piece) for line in pieces for piece in line]
            continue
        shown = [_shown(sheet, entry) for entry in entries]
        if heading is Heading.GEAR and sum(item.armor is not None for item in sheet.gear) > 1:
            shown.append(f"**{sheet.words.armor} {sheet.armor}{sheet.words.unit} in all**")
        joiner = "\n" if heading is Heading.POWERS else " · "
        rows += [joiner.join(shown[at : at + 10]) for at in range(0, len(shown), 10)]
    return rows


def _shown(sheet: Sheet, entry: Entry) -> str:
    if entry.heading is Heading.RATINGS and entry.value and not entry.value[0].isdigit():
        return plain(f"{entry.name}: {entry.value}")
    is_piece = any(item.name == entry.name and item.armor is not None for item in sheet.gear)
    if entry.heading is Heading.GEAR and is_piece and entry.name != sheet.words.armor:
        return f"{plain(str(entry))} ({sheet.words.armor.lower()})"
    return plain(str(entry))


def _byline(character: Character, viewer: int | None) -> str:
    whose = ["NPC"] if character.npc else [mention(character.owner)] * (character.owner != viewer)
    down = ["**down**"] * character.sheet.down
    return " · ".join([character.sheet.words.game, *whose, *down, *marks(character)])


def sheet_card(character: Character, viewer: int, page: int = 1) -> Card:
    card = Card(character.name, _byline(character, viewer))
    rows = _sheet_rows(character)
    return paged(
        card, rows, page, lambda label, to: button(label, Verb.SHEET, character.id, to), 60
    )


def npc_card(character: Character) -> Card:
    """All that a player may know of an NPC."""
    return Card(
        character.name, " · ".join(filter(None, ["NPC", condition(character)])), private=True
    )


def new_card(character: Character) -> Card:
    title = f"{character.name} is ready" if character.npc else f"{character.name} joins the table"
    text = lines(_byline(character, character.owner), as_many_as_fit(_sheet_rows(character)))
    return Card(title, text, Tone.GOOD, private=character.npc)


def changes(before: Sheet, after: Sheet) -> list[str]:
    """What an edit did, in plain text."""
    old = {entry.key: entry for entry in before.entries()}
    told = []
    for entry in difference(before.entries(), after.entries()).entries:
        if entry.heading is Heading.NOTES:
            told.append("Notes changed" if entry.value else "Notes removed")
        elif entry.value is None:
            told.append(f"Removed {old[entry.key]}")
        elif entry.key in old:
            told.append(
                f"{old[entry.key]} → {entry.value if entry.name == old[entry.key].name else entry}"
            )
        else:
            told.append(f"Added {entry} to {after.words.headings[entry.heading]}")
    if before.armor != after.armor and sum(item.armor is not None for item in after.gear) > 1:
        told.append(f"{after.words.armor} in all: {after.armor}{after.words.unit}")
    return told or ["The order of entries changed"]


def edit_card(character: Character, told: Sequence[str]) -> Card:
    text = as_many_as_fit(list(map(plain, told)))
    return Card(f"{character.name}'s sheet is changed", text, private=character.npc)


def pending_edits_card(told: Sequence[str], why: str, buttons: Sequence[Button]) -> Card:
    text = lines(as_many_as_fit(list(map(plain, told))), aside(why))
    return Card("This waits for a GM", text, Tone.WAITING, buttons=buttons)


def form(draft: Draft, offer: str) -> Form:
    words = GAMES[draft.game].blank.words
    boxes = [
        Box(title, title.lower(), draft.boxes.get(heading, ""), words.examples.get(heading, ""))
        for heading, title in words.headings.items()
    ]
    return Form(draft.name, button("", Verb.SUBMIT, offer).id, boxes)


def list_card(characters: Sequence[Character], seat: int, page: int, *, gm: bool) -> Card:
    rows = []
    for character in characters:
        player = "NPC" if character.npc else mention(character.owner)
        where = "here" if character.seat == seat else character.seat and f"<#{character.seat}>"
        facts = [player, condition(character, numbers=gm), where, *marks(character)]
        rows.append(
            " · ".join([f"**{plain(character.name)}**", *(str(fact) for fact in facts if fact)])
        )
    card = Card(
        "Characters", "" if rows else "None yet. Make one with `/character new`.", private=True
    )
    return paged(card, rows, page, lambda label, to: button(label, Verb.LIST, to))
