"""Making and editing sheets, in one line or in the form."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, cast

from bot.actions.base.action import READING, WRITING, Answer, Done, OpenForm, Writing, action
from bot.actions.base.finding import acting_character
from bot.actions.base.groups import split_names
from bot.actions.base.party import game_or_ask
from bot.actions.base.questions import run_again
from bot.actions.base.table import STALE, Table
from bot.actions.characters.kinds import known_kinds, remember_kinds
from bot.actions.characters.roster import (
    inherits_a_lock,
    require_complete,
    require_unused,
    seated_here,
)
from bot.actions.characters.sheets import own_sheet_card
from bot.cards.card import Card
from bot.cards.edits import edit_card, pending_edits_card, portrait_card, sheet_form
from bot.cards.review import (
    VERBS_FOR_TEXT,
    entry_card,
    is_an_unfinished_power,
    power_card,
    review_card,
)
from bot.cards.sheets import new_card
from bot.cards.text import italic_note, receipt_card
from bot.records import logged
from bot.records.characters import Character, character_name, portrait_link
from bot.records.log import Undoer
from bot.records.logged import LogEvent
from bot.records.offers import AskedChange, Draft, PendingEdits, Question
from bot.records.redaction import seen
from bot.rules.games import GAMES, AnySheet, GameName
from bot.rules.reading.forms import as_form, read_form, require_boxes_fit
from bot.rules.reading.reader import Reading, Review, read_lines, with_choice
from bot.rules.reading.stat_block import split_into_lines
from bot.rules.refusal import Refusal
from bot.rules.sheets.entries import Edit
from bot.rules.sheets.template import Template
from bot.rules.text.lists import split_off_count
from bot.rules.text.names import fold
from bot.rules.text.wording import listed
from bot.store.database import Access

_NO_EDIT = Edit()


def _access(options: Mapping[str, Any]) -> Access:
    """Picks read access when the command only opens the form, so it never waits for the writer."""
    return READING if options["stats"] is None else WRITING


@action("editing.new", _access)
def new(
    table: Table,
    game: GameName,
    name: str,
    stats: str | None,
    npc: bool,
    portrait: str | None = None,
) -> Answer:
    """Makes a character from the entries typed in `stats`, or opens the form if there are none."""
    name = character_name(name)
    if portrait:
        portrait = portrait_link(portrait)
    draft = Draft(game=game, name=name, npc=npc, portrait=portrait)
    _require_may_create(table, draft)
    return _begin(table, draft, stats)


@action("editing.make", READING)
def make(table: Table, offer: str, choice: int, game: str | None = None) -> Answer:
    """Handles a button such as **Make Goblin**, on the question about a foe that does not exist.

    `choice` is the index of the pressed name, among those that the question offered to make.
    """
    question = table.terms_of(offer, Question)
    name = character_name(question.to_make[choice])
    game = _game_of_the_others(table, question) or game_or_ask(table, game)
    draft = Draft(game=cast(GameName, game), name=name, npc=True, question=offer)
    _require_may_create(table, draft)
    return _open_the_form(table, draft)


def _game_of_the_others(table: Table, question: Question) -> str | None:
    """Returns the game of those whom the waiting command names, or else of the fight here."""
    for option in ("foe", "who"):
        for part in split_names(table, str(question.options.get(option) or "")):
            name, _ = split_off_count(part)
            if namesakes := table.store.listings(folded=fold(name)):
                return namesakes[0].game
    return table.fight.game if table.fight else None


@action("editing.edit", lambda options: WRITING if options["portrait"] else _access(options))
def edit(table: Table, who: str | None, stats: str | None, portrait: str | None = None) -> Answer:
    """Changes a sheet by `stats`, sets its portrait or, with neither, opens its form."""
    character = acting_character(table, who, in_play=False)
    if not portrait:
        return _begin(table, _draft_of(character), stats)
    if stats is not None:
        raise Refusal(
            "Give `stats` and `portrait` separately, since stats may need a GM's approval."
        )
    pictured = table.store.characters.put(character.but(portrait=portrait_link(portrait)))
    event = logged.PortraitChanged(who=pictured.id)
    return Done(portrait_card(seen(pictured)), [event], table.own_change_undoer)


@action("editing.open_form", READING)
def open_form(table: Table, character: str) -> Answer:
    """Handles Edit on a sheet's card."""
    draft = _draft_of(table.character(character)).but(sheet_card=table.caller.pressed_message_id)
    return _open_the_form(table, draft)


def _draft_of(character: Character) -> Draft:
    return Draft(
        game=character.sheet.game, name=character.name, npc=character.npc, character=character.id
    )


def _existing_character(table: Table, draft: Draft) -> Character | None:
    """Returns the character that the draft edits, or None if it makes a new one."""
    if draft.character is None:
        return None
    character = table.character(draft.character)
    table.require_control(character)
    return character


def _current_sheet(table: Table, draft: Draft) -> AnySheet:
    """Returns the sheet that the draft edits, which is blank for a new character."""
    character = _existing_character(table, draft)
    return character.sheet if character else cast(AnySheet, GAMES[draft.game].blank)


def _begin(table: Table, draft: Draft, stats: str | None) -> Answer:
    """Reads the entries typed in `stats` into the draft, or opens the form if there are none."""
    if stats is None:
        return _open_the_form(table, draft)
    # An option cannot hold a line break, so users type `\n`, as they do for other bots.
    lines = split_into_lines(stats.replace("\\n", "\n"))
    return _save_or_ask(table, draft.but(lines=tuple(lines)))


def _open_the_form(table: Table, draft: Draft) -> OpenForm:
    sheet = _current_sheet(table, draft)
    draft = draft.but(shown=sheet, boxes=sheet.boxes())
    offer = table.unsaved_offer(draft)
    return OpenForm(sheet_form(draft, offer.id), offer)


def _review(table: Table, draft: Draft) -> Review:
    """Returns what settles doubtful entries: this draft's answers, and earlier reviews' kinds."""
    return Review(draft.answers, known_kinds(table, draft.game))


def _reading(table: Table, draft: Draft) -> Reading:
    """Reads what was typed for a draft: its form's boxes or, with no form, the command's lines."""
    if draft.shown:  # the sheet that its form opened with
        return read_form(draft.shown, draft.boxes, _review(table, draft))
    character, sheet = _existing_character(table, draft), _current_sheet(table, draft)
    if character and character.template:  # lets a GM name entries that only its copies have
        sheet = character.template.with_what_is_missing(sheet)
    return read_lines(sheet, draft.lines, _review(table, draft))


@action("editing.fix", READING)
def fix(table: Table, offer: str) -> OpenForm:
    """Opens the form from a review card, with the review's guesses written into the boxes.

    A form that was submitted with mistakes opens again just as it was typed.
    """
    stored_offer, draft = table.read_offer(offer, Draft)
    reading = _reading(table, draft)
    came_from_a_form = draft.shown is not None  # `shown` is the sheet that the form opened with
    if came_from_a_form and reading.mistakes:
        return OpenForm(sheet_form(draft, offer), stored_offer)
    sheet_in_form, boxes = as_form(draft.shown or _sheet_to_fix(table, draft, reading), reading)
    require_boxes_fit(boxes)
    # The typed lines and the review's answers are in the boxes now, so the draft drops them.
    form_draft = draft.but(shown=sheet_in_form, boxes=boxes, lines=(), answers={})
    return OpenForm(sheet_form(form_draft, offer), stored_offer.but(terms=form_draft))


def _sheet_to_fix(table: Table, draft: Draft, reading: Reading) -> AnySheet:
    """Returns the draft's sheet, with any gear of its copies alone that `reading` removes.

    A form can only remove what its sheet has.
    """
    sheet, character = _current_sheet(table, draft), _existing_character(table, draft)
    copies_gear = character.template.gear if character and character.template else ()
    removed = [item for item in copies_gear if item.key in reading.proposed_edit.removed]
    return Template(gear=tuple(removed)).with_what_is_missing(sheet)


@action("editing.submit")
def submit(table: Table, /, offer: str, **boxes: str) -> Card | Done:
    """Saves a submitted sheet form, or asks about it. `boxes` is each box's text, by its title."""
    draft = table.use_up_offer(offer, Draft)
    blank = cast(AnySheet, GAMES[draft.game].blank)
    headings = blank.words.headings
    typed = {heading: boxes.get(title.lower(), "") for heading, title in headings.items()}
    # The boxes are read as changes to the sheet that the form showed, or else to a blank one.
    return _save_or_ask(table, draft.but(shown=draft.shown or blank, boxes=typed, lines=()))


@action("editing.pick", READING)
def pick(table: Table, offer: str, place: int) -> Card:
    """Shows the ways to read the review's entry at index `place`."""
    draft = table.terms_of(offer, Draft)
    card = entry_card(
        _reading(table, draft), place, _current_sheet(table, draft), VERBS_FOR_TEXT, offer
    )
    return card.in_place_of(table.caller.pressed_message_id)


@action("editing.choose")
def choose(table: Table, offer: str, place: int, choice: str) -> Card | Done:
    """Records `choice` as the way to read the review's entry at index `place`."""
    if is_an_unfinished_power(choice):  # ask for its Ability or Grade
        question = power_card(choice, VERBS_FOR_TEXT, offer, place)
        return question.in_place_of(table.caller.pressed_message_id)
    draft = table.use_up_offer(offer, Draft)
    answers = with_choice(_reading(table, draft).choices, place, choice)
    return _save_or_ask(table, draft.but(answers=answers))


@action("editing.accept")
def accept(table: Table, offer: str) -> Card | Done:
    """Handles Save on a review, which accepts every guess as the card showed it."""
    draft = table.use_up_offer(offer, Draft)
    return _save_or_ask(table, draft, accepted=draft.answers)


def _save_or_ask(table: Table, draft: Draft, accepted: Mapping[str, str] = {}) -> Card | Done:
    """Saves the draft, or returns a review card if it has mistakes or unconfirmed guesses.

    `accepted` maps each typed text to the reading of it that the user has agreed to.
    """
    old_sheet = _current_sheet(table, draft)
    reading = _reading(table, draft)
    meanwhile = draft.shown.edit_to(old_sheet) if draft.shown else _NO_EDIT  # since the form opened
    clashes = reading.proposed_edit.clashes_with(meanwhile)
    reading = reading._replace(proposed_edit=reading.proposed_edit.yielding_to(meanwhile))
    try:
        new_sheet = old_sheet.edited(reading.proposed_edit)
        _require_may_save(table, draft, new_sheet)
    except Refusal as refusal:  # it is wrong even if every guess is right
        reading = reading.with_mistake(str(refusal))
    else:
        if reading.is_settled(accepted):
            return _noting_clashes(_save(table, draft, reading, new_sheet), clashes)

    offer = table.save_offer(draft.but(answers=reading.choices))
    return review_card(draft.name, reading, old_sheet, VERBS_FOR_TEXT, offer)


def _noting_clashes(done: Done, clashes: Sequence[str]) -> Done:
    """Adds to the card which entries someone else changed while the form was open."""
    if clashes and done.card:
        note = f"{listed(clashes)} changed while the form was open, and that change stands."
        done.card = done.card.with_lines(italic_note(note))
    return done


def _save(table: Table, draft: Draft, reading: Reading, sheet: AnySheet) -> Done:
    """Makes or changes the draft's character. `sheet` is what the accepted `reading` gives."""
    character = _existing_character(table, draft)
    if character:
        done = _change(table, character, sheet, reading.proposed_edit)
    else:
        done = _create(table, draft, sheet)

    if done.log_events:  # something changed, so remember answers such as that `net` is a weapon
        remember_kinds(table, draft.game, reading.kinds_to_remember(known_kinds(table, draft.game)))
    opened_from_the_sheet = draft.sheet_card and draft.sheet_card == table.caller.pressed_message_id
    if character and opened_from_the_sheet:
        done.redrawn_pressed_card = own_sheet_card(table, table.character(character.id))
    return done


def _require_may_save(table: Table, draft: Draft, sheet: AnySheet) -> None:
    """Refuses a player's incomplete sheet, or a new character that the caller may not make."""
    character = _existing_character(table, draft)
    is_npc = character.npc if character else draft.npc
    if not is_npc:
        require_complete(table, draft.name, sheet.game, sheet.missing())
    if not character:
        _require_may_create(table, draft)


def _require_may_create(table: Table, draft: Draft) -> None:
    if draft.npc:
        table.require_gm("make NPCs")
    require_unused(table, draft.name)


def _create(table: Table, draft: Draft, sheet: AnySheet) -> Done:
    owner = None if draft.npc else table.caller.user
    character = Character(
        id=table.new_id(),
        name=draft.name,
        owner=owner,
        sheet=sheet,
        portrait=draft.portrait,
        locked=owner is not None and inherits_a_lock(table, owner),
    )
    character = character.with_template_from_sheet()  # gives an NPC the template for its copies
    character = table.store.characters.put(seated_here(table, character))
    card = new_card(table.as_caller_may_see(character))
    done = Done(card, [logged.Created(who=character.id)], table.own_change_undoer)
    # If a command stopped to ask for this NPC, as with **Make Goblin**, that command runs again.
    if table.store.offers.get(draft.question):
        question = table.use_up_offer(draft.question, Question)
        done.next_action = Writing(partial(run_again, question=question))
    return done


def _change(table: Table, character: Character, sheet: AnySheet, typed: Edit = _NO_EDIT) -> Done:
    """Gives the character `sheet`, or asks a GM to approve the change.

    `typed` is the edit that made `sheet`. An NPC's template for new copies gets that edit too.
    """
    changed = character.edited_to(sheet, typed)
    sheet_is_the_same = sheet.entries() == character.sheet.entries()
    new_copies_are_the_same = changed.template == character.template
    if sheet_is_the_same and new_copies_are_the_same:
        return Done(
            receipt_card(
                f"{character.name}'s sheet already says that. Nothing changed.", private=True
            )
        )
    if not table.is_gm:
        why = character.why_edit_needs_approval(sheet)
        if why:
            return await_gm(table, [(character, sheet)], why)
    table.store.characters.put(changed)
    card = edit_card(table.as_caller_may_see(character), table.as_caller_may_see(changed))
    return Done(card, [_edited(character, changed)], table.own_change_undoer)


def _edited(was: Character, now: Character) -> logged.Edited:
    """Returns the log event for an edit."""
    if was.sheet.entries() != now.sheet.entries():
        return logged.Edited(who=now.id, changes=logged.entry_changes(was.sheet, now.sheet))
    # The sheet is the same, so the edit changed only what new copies of this NPC start with.
    changes = logged.entry_changes(was.sheet_for_a_copy(), now.sheet_for_a_copy())
    return logged.Edited(who=now.id, changes=changes, for_copies=True)


def await_gm(table: Table, edits: Sequence[tuple[Character, AnySheet]], why: str) -> Done:
    """Asks a GM to approve each (character, new sheet). `why` tells the player why it waits."""
    asked = {c.id: AskedChange(before=c.sheet, after=sheet) for c, sheet in edits}
    shown = [(seen(character), sheet) for character, sheet in edits]
    card = pending_edits_card(shown, why, table.offer_buttons(PendingEdits(edits=asked)))
    events = [logged.ChangeRequested(who=who) for who in asked]
    return Done(card.pinging(table.gm_to_ping()), events, Undoer.SELF)


@action("editing.apply_edits")
def apply_edits(table: Table, offer: str) -> Done:
    """Applies the edits that a player asked for, except to entries that have changed since."""
    table.require_gm("approve an edit")
    cards: list[Card] = []
    events: list[LogEvent] = []
    for character_id, asked in table.use_up_offer(offer, PendingEdits).edits.items():
        its_cards, its_events = _approve(table, table.character(character_id), asked)
        cards += its_cards
        events += its_events
    if not cards:
        raise Refusal(STALE)
    return Done(cards[0], events, notices=cards[1:])


def _approve(
    table: Table, character: Character, asked: AskedChange
) -> tuple[list[Card], Sequence[LogEvent]]:
    """Makes one requested change to a sheet, and returns its cards and log events.

    Entries edited since the request are skipped.
    """
    if character.game != asked.before.game:
        raise Refusal(STALE)
    sheet, skipped_entries = character.sheet.with_change_from(asked.before, asked.after)
    done = _change(table, character, sheet)
    cards = [done.card] if done.card else []
    nothing_changed = not done.log_events
    if skipped_entries:
        why_skipped = f"{character.name}'s {listed(skipped_entries)} changed after this was asked"
        explanation = receipt_card(f"{why_skipped}, and that change stands.")
        cards = [explanation] if nothing_changed else [*cards, explanation]
    if nothing_changed:
        return cards, [logged.ChangeOvertaken(who=character.id)]
    return cards, done.log_events
