"""Making and editing sheets, in one line or in the form."""

from collections.abc import Sequence
from typing import cast

from bot.actions.finding import acting
from bot.actions.roster import require_complete, require_room, seated
from bot.actions.table import STALE, Table
from bot.cards.card import Card, Form, Verb, button
from bot.cards.doubts import answer_to, doubts_card
from bot.cards.edits import changes, edit_card, form, pending_edits_card
from bot.cards.sheets import new_card
from bot.cards.text import receipt
from bot.records.characters import Character, character_name
from bot.records.log import Undoer
from bot.records.offers import AskedChange, Draft, PendingEdits
from bot.rules.games import GAMES, AnySheet, GameName
from bot.rules.names import listed
from bot.rules.reading.forms import as_form, read_form
from bot.rules.reading.reader import Reading, read_lines
from bot.rules.reading.stat_block import read
from bot.rules.refusal import Refusal
from bot.rules.sheet import Sheet


def new(table: Table, game: GameName, name: str, stats: str | None, npc: bool) -> Card | Form:
    draft = Draft(game=game, name=character_name(name), npc=npc)
    _require_may_create(table, draft)
    return _begin(table, draft, stats)


def edit(table: Table, who: str | None, stats: str | None) -> Card | Form:
    return _begin(table, _draft_of(acting(table, who, in_play=False)), stats)


def open_form(table: Table, character: str) -> Card | Form:
    return _begin(table, _draft_of(table.character(character)), None)


def _draft_of(character: Character) -> Draft:
    game = character.sheet.game
    return Draft(game=game, name=character.name, npc=character.npc, character=character.id)


def _character(table: Table, draft: Draft) -> Character | None:
    if draft.character is None:
        return None
    character = table.character(draft.character)
    table.require_control(character)
    return character


def _sheet(table: Table, draft: Draft) -> AnySheet:
    character = _character(table, draft)
    return character.sheet if character else cast(AnySheet, GAMES[draft.game].blank)


def _begin(table: Table, draft: Draft, stats: str | None) -> Card | Form:
    if stats is not None:
        # An option cannot hold a new line, so people type one as other bots take it.
        return _save_or_ask(table, draft.but(lines=tuple(read(stats.replace("\\n", "\n")))))
    sheet = _sheet(table, draft)
    draft = draft.but(shown=sheet, boxes=sheet.boxes())
    return form(draft, table.offer(draft))


def _reading(table: Table, draft: Draft) -> Reading:
    if draft.shown:
        return read_form(draft.shown, draft.boxes, draft.answers)
    return read_lines(_sheet(table, draft), draft.lines, draft.answers)


def fix(table: Table, offer: str) -> Form:
    """What was typed in one line goes into the form together with the rest of the sheet."""
    made, draft = table.offered(offer, Draft)
    if draft.shown is None:
        shown, boxes = as_form(_sheet(table, draft), _reading(table, draft))
        draft = draft.but(shown=shown, boxes=boxes, lines=())
        table.store.offers.put(made.but(terms=draft))
    return form(draft, offer)


def submit(table: Table, offer: str, **boxes: str) -> Card:
    made, draft = table.offered(offer, Draft)
    headings = GAMES[draft.game].blank.words.headings
    typed = {heading: boxes.get(title.lower(), "") for heading, title in headings.items()}
    table.store.offers.remove(made)
    # A form with no record of what it showed can only add and change.
    shown = draft.shown or cast(AnySheet, GAMES[draft.game].blank)
    return _save_or_ask(table, draft.but(shown=shown, boxes=typed, lines=()))


def settle_doubt(table: Table, offer: str, choice: str) -> Card:
    draft = table.claim(offer, Draft)
    if not (answer := answer_to(_reading(table, draft).problems, choice)):
        raise Refusal(STALE)
    return _save_or_ask(table, draft.but(answers=draft.answers | answer))


def _save_or_ask(table: Table, draft: Draft) -> Card:
    character, old = _character(table, draft), _sheet(table, draft)
    change, problems = _reading(table, draft)
    mistakes = []
    try:
        sheet = old.edited(change)
        if not (problems or (character.npc if character else draft.npc)):
            require_complete(table, draft.name, sheet)
        if not character:
            _require_may_create(table, draft)
    except Refusal as mistake:
        mistakes.append(str(mistake))
    if problems or mistakes:
        offer = table.offer(draft)
        card = doubts_card(problems, old.words, Verb.SETTLE_DOUBT, offer, mistakes)
        return card.with_buttons(button("Fix", Verb.FIX, offer))
    return _change(table, character, sheet) if character else _create(table, draft, sheet)


def _require_may_create(table: Table, draft: Draft) -> None:
    if draft.npc:
        table.require_gm("make NPCs")
    require_room(table, [draft.name], None if draft.npc else table.caller.user)


def _create(table: Table, draft: Draft, sheet: AnySheet) -> Card:
    owner = None if draft.npc else table.caller.user
    character = seated(
        table, Character(id=table.new_id(), name=draft.name, owner=owner, sheet=sheet)
    )
    table.store.characters.put(character)
    table.log_edit(character, f"made {character.name}")
    return new_card(character)


def _change(table: Table, character: Character, sheet: AnySheet) -> Card:
    if sheet.entries() == character.sheet.entries():
        return receipt(
            f"{character.name}'s sheet already says that. Nothing changed.", private=True
        )
    if why := why_it_waits(table, character, sheet):
        return await_gm(table, [(character, sheet)], why)
    told = changes(character.sheet, sheet)
    changed = table.store.characters.put(character.but(sheet=sheet))
    table.log_edit(character, f"edited {character.name}: {', '.join(told)}")
    return edit_card(character, changed)


def why_it_waits(table: Table, character: Character, sheet: Sheet) -> str:
    if table.is_gm:
        return ""
    if character.locked:
        return "A GM has locked the sheet."
    if character.merits.awarded and sheet.outgrows(character.sheet):
        return "It raises something that Merits buy."
    return ""


def await_gm(table: Table, edits: Sequence[tuple[Character, AnySheet]], why: str) -> Card:
    asked = {c.id: AskedChange(before=c.sheet, after=sheet) for c, sheet in edits}
    table.log(f"asked to change {listed([c.name for c, _ in edits])}", undoer=Undoer.SELF)
    return pending_edits_card(edits, why, table.pending(PendingEdits(edits=asked)))


def apply_edits(table: Table, offer: str) -> Card:
    table.require_gm("approve an edit")
    cards = []
    for character_id, asked in table.claim(offer, PendingEdits).edits.items():
        character = table.character(character_id)
        if character.sheet.game != asked.before.game:
            raise Refusal(STALE)
        sheet, passed = character.sheet.caught_up(asked.before, asked.after)
        if sheet != character.sheet or not passed:
            cards.append(_change(table, character, sheet))
        if passed:
            kept = f"{character.name}'s {listed(passed)} changed after this was asked"
            cards.append(receipt(f"{kept}, and that change stands."))
    table.notices += [(table.caller.channel, card) for card in cards[1:]]
    return cards[0]
