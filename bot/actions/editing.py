"""Making and editing sheets, in one line or in the form."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import cast

from bot.actions.finding import acting
from bot.actions.roster import require_complete, require_room, seated
from bot.actions.table import Table
from bot.cards.card import Card, Form, Verb, button
from bot.cards.sheets import changes, edit_card, form, new_card, pending_edits_card
from bot.cards.text import lines, receipt, refusal
from bot.records.characters import Character, character_name
from bot.records.log import Undoer
from bot.records.offers import Draft, PendingEdits
from bot.rules.entries import Edit, difference
from bot.rules.games import GAMES, AnySheet, GameName
from bot.rules.refusal import Refusal
from bot.rules.sheet import Sheet
from bot.rules.stat_block import Heading, Line, read


def new(table: Table, game: GameName, name: str, stats: str | None, npc: bool) -> Card | Form:
    draft = Draft(game=game, name=character_name(name), npc=npc)
    _require_may_create(table, draft)
    return _from_line(table, draft, GAMES[game].blank, stats)


def edit(table: Table, who: str | None, stats: str | None) -> Card | Form:
    return _edit(table, acting(table, who, in_play=False), stats)


def open_form(table: Table, character: str) -> Card | Form:
    return _edit(table, table.character(character), None)


def _edit(table: Table, character: Character, stats: str | None) -> Card | Form:
    table.require_control(character)
    sheet = character.sheet
    draft = Draft(game=sheet.game, name=character.name, npc=character.npc, character=character.id)
    if stats is None:
        draft = draft.but(shown=tuple(sheet.entries(pools=False)), boxes=sheet.boxes())
    return _from_line(table, draft, sheet, stats)


def _from_line(table: Table, draft: Draft, sheet: Sheet, stats: str | None) -> Card | Form:
    if stats is None:
        return form(draft, table.offer(draft))
    typed = read(stats)
    return _save_or_offer_fix(
        table, draft, typed, lambda: table.offer(draft.but(boxes=_boxed(sheet, typed)))
    )


def _boxed(sheet: Sheet, typed: Sequence[Line]) -> dict[Heading, str]:
    """Each entry in the box that it belongs in, or else in the first."""
    boxes: dict[Heading, str] = {}
    for line in typed:
        heading = line.heading
        with suppress(Refusal):
            heading = sheet.read_edit([line]).entries[0].heading
        box = heading if heading and heading in sheet.words.headings else Heading.RATINGS
        boxes[box] = lines(boxes.get(box), line.text)
    return boxes


def fix(table: Table, offer: str) -> Form:
    return form(table.offered(offer, Draft)[1], offer)


def submit(table: Table, offer: str, **boxes: str) -> Card:
    made, draft = table.offered(offer, Draft)
    headings = GAMES[draft.game].blank.words.headings
    draft = draft.but(boxes={h: boxes.get(title.lower(), "") for h, title in headings.items()})
    typed = [line for heading, text in draft.boxes.items() for line in read(text, heading)]
    table.store.offers.remove(made)
    return _save_or_offer_fix(
        table, draft, typed, lambda: table.store.offers.put(made.but(terms=draft)).id
    )


def _save_or_offer_fix(
    table: Table, draft: Draft, typed: Sequence[Line], keep_draft: Callable[[], str]
) -> Card:
    """`keep_draft` stores what was typed, for the Fix button to bring back."""
    character = table.character(draft.character) if draft.character else None
    if character:
        table.require_control(character)
    try:
        old = character.sheet if character else GAMES[draft.game].blank
        change = old.read_edit(typed)
        if draft.shown:
            change = difference(draft.shown, change.entries)
        sheet = cast(AnySheet, old.edited(change))
        if not (character.npc if character else draft.npc):
            require_complete(table, draft.name, sheet)
        if not character:
            _require_may_create(table, draft)
    except Refusal as mistake:
        return refusal(f"{mistake} Nothing was saved.", [button("Fix", Verb.FIX, keep_draft())])
    return _change(table, character, change) if character else _create(table, draft, sheet)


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


def _change(table: Table, character: Character, change: Edit) -> Card:
    sheet = character.sheet.edited(change)
    if sheet.entries() == character.sheet.entries():
        return receipt(
            f"{character.name}'s sheet already says that. Nothing changed.", private=True
        )
    if why := why_it_waits(table, character, sheet):
        return await_gm(table, [(character, change)], why)
    told = changes(character.sheet, sheet)
    table.store.characters.put(character.but(sheet=sheet))
    table.log_edit(character, f"edited {character.name}: {', '.join(told)}")
    return edit_card(character, told)


def why_it_waits(table: Table, character: Character, sheet: Sheet) -> str:
    if table.is_gm:
        return ""
    if character.locked:
        return "A GM has locked the sheet."
    if character.merits.awarded and sheet.outgrows(character.sheet):
        return "It raises something that Merits buy."
    return ""


def await_gm(table: Table, edits: Sequence[tuple[Character, Edit]], why: str) -> Card:
    told = [
        f"{character.name}: {change}"
        for character, edit in edits
        for change in changes(character.sheet, character.sheet.edited(edit))
    ]
    buttons = table.pending(PendingEdits(edits={character.id: edit for character, edit in edits}))
    table.log(f"asked to change {', '.join(told)}", undoer=Undoer.SELF)
    return pending_edits_card(told, why, buttons)


def apply_edits(table: Table, offer: str) -> Card:
    table.require_gm("approve an edit")
    cards = []
    for character_id, change in table.claim(offer, PendingEdits).edits.items():
        cards.append(_change(table, table.character(character_id), change))
    table.notices += [(table.caller.channel, card) for card in cards[1:]]
    return cards[0]
