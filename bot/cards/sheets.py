"""Cards for sheets."""

from collections.abc import Sequence
from textwrap import wrap

from bot.cards.card import Card, Tone, Verb, button
from bot.cards.health import condition
from bot.cards.text import as_many_as_fit, aside, lines, paged, plain
from bot.records.characters import Character
from bot.rules.entries import Entry, Gear, Heading
from bot.rules.lejendary.merits import Merits
from bot.rules.sheet import Sheet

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
    pools = [sheet.written(entry) for entry in everything if entry not in fixed]
    rows = [" · ".join(pools)] if pools else []
    if sheet.words.merits and not character.npc:
        rows.append(merits_line(character.merits))
    groups: dict[str, list[str]] = {}
    for entry in (e for e in everything if e in fixed and e.heading is not Heading.NOTES):
        worn = isinstance(entry, Gear) and entry.armor is not None and not entry.dice
        told = with_its_use(sheet, entry) if worn else sheet.written(entry)
        groups.setdefault(_group(sheet, entry), []).append(plain(told))
    for title, shown in groups.items():
        joiner = "\n" if title == "Powers" else " · "
        rows.append(f"**{title}**")
        rows += [joiner.join(shown[at : at + 10]) for at in range(0, len(shown), 10)]
    if sheet.notes:
        pieces = (wrap(line, _ROW) for line in sheet.notes.splitlines())
        rows += ["**Notes**", *(plain(piece) for line in pieces for piece in line)]
    return rows


def _group(sheet: Sheet, entry: Entry) -> str:
    if not isinstance(entry, Gear):
        return sheet.words.headings[entry.heading]
    if entry.dice:
        return "Weapons"
    if entry.armor is None:
        return "Carried"
    pieces = sum(item.armor is not None for item in sheet.gear)
    return f"{sheet.words.armor} {sheet.armor}{sheet.words.unit} in all" if pieces > 1 else "Worn"


def with_its_use(sheet: Sheet, entry: Entry) -> str:
    """Gear says what it does, as its name may not."""
    written = sheet.written(entry)
    if not isinstance(entry, Gear) or entry.name == sheet.words.armor:
        return written
    if entry.dice:
        return f"{written} (weapon)"
    if entry.armor is None:
        return f"{written} (carried)"
    return written if written.endswith("armor)") else f"{written} ({sheet.words.armor.lower()})"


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
    rows, gaps = _sheet_rows(character), map(aside, character.sheet.gaps())
    text = lines(_byline(character, character.owner), as_many_as_fit(rows, 3_000), *gaps)
    return Card(title, text, Tone.GOOD, private=character.npc)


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
