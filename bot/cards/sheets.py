"""Cards for sheets."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from textwrap import wrap

from bot.cards.card import MAX_CHOICES, Card, Choice, Tone, Verb, as_selects, button
from bot.cards.effects import effect_summary, with_time_left
from bot.cards.health import bar_of, condition
from bot.cards.text import (
    as_many_as_fit,
    escaped,
    escaped_but_for_code,
    italic_note,
    joined,
    lines,
    on_page,
    paged,
)
from bot.records.redaction import Seen
from bot.rules.lejendary.merits import Merits
from bot.rules.sheets.entries import Entry, Gear, Heading, Rating, Routine
from bot.rules.sheets.pool import Pool
from bot.rules.sheets.sheet import Sheet

PER_PAGE = 15  # rows on a page of the character list
_MAX_NOTE_LENGTH = 1_500  # the longest row of notes before escaping, which can double it
_PHONE_LINE_LENGTH = 38  # characters that fit on one line of a phone
_MAX_SCORES = 3 * MAX_CHOICES


def state_labels(character: Seen) -> list[str]:
    """Returns the labels, such as `away`, that follow a character's name on a sheet or list."""
    flags = {
        "away": character.away,
        "locked": character.locked,
        "asks to evade": character.asks_to_evade,
    }
    return [label for label, is_set in flags.items() if is_set]


def merits_line(merits: Merits) -> str:
    """Returns text such as `Merits 120, plus 30 for Stealth`. The 30 can buy only that Ability."""
    specific = (f"{amount} for {escaped(ability)}" for ability, amount in merits.specific.items())
    return ", plus ".join([f"Merits {merits.general}", *specific])


def _sheet_rows(character: Seen) -> list[str]:
    """Returns a sheet's rows, starting with what changes in play: pools, Merits and effects."""
    sheet = character.sheet.without_absent_weapons()
    rows = []
    other_entries = []
    for entry in sheet.entries():
        if isinstance(entry, Rating) and entry.current is not None:
            pool = Pool(current=entry.current, maximum=int(entry.value))
            rows.append(f"{sheet.written(entry)} {bar_of(pool)}")
        elif entry.heading is not Heading.NOTES:
            other_entries.append(entry)
    if sheet.words.merits and not character.npc:
        rows.append(merits_line(character.merits))
    rows += [escaped(f"Lost: {weapon}") for weapon in sheet.lost]
    rows += _effect_rows(sheet)
    rows += _entry_rows(sheet, other_entries)
    # An NPC written with `Health 3d6` may have rolled `Health 11` since. The rows above then lack
    # the dice, so show them from its template.
    if character.template and character.template.unrolled != sheet.unrolled:
        dice = [
            escaped(f"{unrolled.name} {unrolled.dice}") for unrolled in character.template.unrolled
        ]
        rows += ["**Rolled for each copy**", *packed_into_lines(dice)]
    return rows + _note_rows(sheet.notes)


def _entry_rows(sheet: Sheet, entries: Sequence[Entry]) -> list[str]:
    """Lists some of a sheet's entries in groups, each under its title."""
    groups: dict[str, list[str]] = {}
    for entry in entries:
        # Worn armor is labelled, as in `shield 2 (armor)`, unless it has dice too.
        is_plain_armor = isinstance(entry, Gear) and _is_worn(entry) and not entry.dice
        text = with_its_use(sheet, entry) if is_plain_armor else sheet.written(entry)
        groups.setdefault(_group_title(sheet, entry), []).append(escaped(text))
    rows = []
    for title, shown in groups.items():
        side_by_side = title in ("Carried", sheet.words.headings[Heading.RATINGS])
        rows += [f"**{title}**", *(packed_into_lines(shown) if side_by_side else shown)]
    return rows


def _note_rows(notes: str) -> list[str]:
    rows = ["**Notes**"] if notes else []
    for line in notes.splitlines():
        rows += map(escaped, wrap(line, _MAX_NOTE_LENGTH, break_on_hyphens=False))
    return rows


def _effect_rows(sheet: Sheet) -> list[str]:
    rows = ["**Effects**"] if sheet.effects else []
    for effect in sheet.effects:
        row = joined(": ", with_time_left(effect, sheet.game), effect_summary(effect, sheet.game))
        rows.append(escaped(row))
    return rows


def _is_worn(item: Gear) -> bool:
    return item.armor is not None and not item.spare


def packed_into_lines(entries: Sequence[str]) -> Iterator[str]:
    """Joins entries into lines that fit a phone, without splitting an entry."""
    line = ""
    for entry in entries:
        if line and len(f"{line}, {entry}") > _PHONE_LINE_LENGTH:
            yield line
            line = ""
        line = f"{line}, {entry}" if line else entry
    yield line


def _group_title(sheet: Sheet, entry: Entry) -> str:
    """Returns the title under which an entry is shown on a sheet's card."""
    if isinstance(entry, Routine) or (isinstance(entry, Gear) and entry.is_weapon):
        return "Attacks"
    if not isinstance(entry, Gear):
        return sheet.words.headings[entry.heading]
    if not _is_worn(entry):
        return "Carried"
    pieces_worn = sum(map(_is_worn, sheet.gear))
    armor_is_a_sum = pieces_worn > 1 or any(effect.armor for effect in sheet.effects)
    if armor_is_a_sum:  # the title gives the total, as in `Armor 6 in all`
        return f"{sheet.words.armor} {sheet.armor}{sheet.words.unit} in all"
    return "Worn"


def with_its_use(sheet: Sheet, entry: Entry) -> str:
    """Formats an entry. Gear also gets its use, as in `rope (carried)` or `axe 1d8 (weapon)`."""
    written = sheet.written(entry)
    if not isinstance(entry, Gear):
        return written
    if entry.name == sheet.words.armor:  # it is named just `Armor` or `Soak`
        return written
    if entry.does:
        return f"{written} (for /use)"
    if entry.dice:
        return f"{written} (weapon)"
    if not _is_worn(entry):
        return f"{written} (carried)"
    is_labelled_already = written.endswith("armor)")
    return written if is_labelled_already else f"{written} ({sheet.words.armor.lower()})"


def _byline(character: Seen, player: str) -> str:
    """Returns the line under a sheet's title: its game, its player's name and its state."""
    whose = "NPC" if character.npc else escaped(player)
    down = ""
    if character.sheet.dead:
        down = "**dead**"
    elif character.sheet.down:
        down = "**down**"
    return joined(" · ", character.sheet.words.game, whose, down, *state_labels(character))


def sheet_card(character: Seen, player: str, page: int = 1) -> Card:
    """Returns a page of a sheet. `player` is the owner's name, or "" when the owner is reading."""
    card = Card(character.name, _byline(character, player), portrait=character.portrait)
    return paged(card, _sheet_rows(character), page, Verb.SHEET, character.id, most=80)


def with_controls(card: Card, character: Seen, *, gm: bool) -> Card:
    """Adds a sheet's buttons and its selects of checks. `gm` is whether a GM is reading."""
    sheet = character.sheet
    verbs = {"Show": Verb.SHOW, "Edit": Verb.EDIT, "Play": Verb.PLAY}
    if gm and any(effect.has_rolls_left for effect in sheet.effects):
        verbs["Run out"] = Verb.RUN_OUT_SHEET
    scores = [Choice(name, name, str(sheet.score(name).value)) for name in sheet.score_names()]
    selects = as_selects("Roll a check", scores[:_MAX_SCORES], Verb.CHECK, character.id)
    card = card.with_buttons(*(button(label, verb, character.id) for label, verb in verbs.items()))
    return replace(card, selects=selects)


def npc_card(character: Seen) -> Card:
    """Returns a card with only what a player may know of an NPC."""
    effects = [escaped(effect.name) for effect in character.sheet.effects]
    text = joined(" · ", "NPC", condition(character), *effects)
    return Card(character.name, text, portrait=character.portrait)


def death_card(character: Seen, heir: str) -> Card:
    """Announces a death. `heir` names the character that its player now plays, if any."""
    plays = f"Their player now plays {heir}." if heir else "For another, use `/character new`."
    text = lines(
        "Their sheet and things stay.",
        "" if character.npc else escaped_but_for_code(plays),
    )
    card = Card(f"{character.name} is dead", text, Tone.BAD, portrait=character.portrait)
    if any(thing.count for thing in character.inventory.things):
        return card.with_buttons(button("Stash their things", Verb.STASH_PACK, character.id))
    return card


def said_card(speaker: Seen, text: str) -> Card:
    """Returns the card on which a character says `text`."""
    return Card(speaker.name, escaped(text), portrait=speaker.portrait)


def new_card(character: Seen) -> Card:
    title = f"{character.name} is ready" if character.npc else f"{character.name} joins the table"
    rows = _sheet_rows(character)
    warnings = map(italic_note, character.sheet.warnings())
    text = lines(_byline(character, player=""), as_many_as_fit(rows, 2_800), *warnings)
    return Card(title, text, Tone.GOOD, portrait=character.portrait)


def list_card(
    characters: Sequence[tuple[Seen, str]],
    here: Collection[int],
    page: int,
    pages: int,
) -> Card:
    """Returns page `page` of `pages` of the character list.

    `characters` holds that page's (character, player's name) pairs. A seat whose channel id is in
    `here` is shown as `here`.
    """
    rows = []
    for character, player in characters:
        where = f"<#{character.seat}>" if character.seat else ""
        if character.seat in here:
            where = "here"
        row = joined(
            " · ",
            f"**{escaped(character.name)}**",
            "NPC" if character.npc else escaped(player),
            condition(character, bar=False),
            where,
            *state_labels(character),
        )
        rows.append(row)
    text = lines(*rows) or "None yet. Make one with `/character new`."
    return on_page(Card("Characters", text, private=True), page, pages, Verb.LIST)
