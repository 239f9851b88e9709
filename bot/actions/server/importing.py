"""An import's questions: the review, the preview, and what it would replace."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, TypeAlias

from bot.actions.base.action import LONG_READING, READING, Answer, Done, InWorker, OpenForm, action
from bot.actions.base.party import game_here
from bot.actions.base.table import STALE, Table
from bot.actions.characters.kinds import known_kinds
from bot.actions.server import import_plan, import_saving
from bot.actions.server.import_plan import Plan
from bot.actions.server.import_rows import (
    Batch,
    FileContents,
    ImportedCharacter,
    Importer,
    make_batch,
    read_file,
)
from bot.cards.card import Card, Verb
from bot.cards.edits import sheet_form
from bot.cards.imports import DryRun, column_card, preview_card, replace_card
from bot.cards.review import (
    VERBS_FOR_A_FILE,
    entry_card,
    is_an_unfinished_power,
    power_card,
    review_card,
)
from bot.files.contents import Unreviewed
from bot.records.imports import KEPT_DAYS, Choices, Preview, Upload
from bot.records.offers import Draft, PendingImport
from bot.rules.games import GAMES
from bot.rules.reading.forms import require_boxes_fit
from bot.rules.reading.reader import with_choice
from bot.rules.reading.stat_block import in_double_quotes
from bot.rules.reading.writing import stat_block_file
from bot.rules.refusal import Refusal
from bot.rules.sheets.entries import Heading
from bot.store import uploads
from bot.worker import Job

SECONDS, MEGABYTES = 30, 400  # enough for the largest export that a release can write
_MIN_JSON_FOR_A_WORKER = 50_000  # characters; below this, a worker costs more than it saves
_TOO_MUCH = f"That file takes over {SECONDS} seconds or {MEGABYTES} MB to read. Split it up."

ReadResult: TypeAlias = FileContents | Unreviewed
Agreed: TypeAlias = Literal["nothing", "replace", "missing"]


@dataclass(frozen=True)
class Import:
    """One interaction's share of an import. Its methods are its steps, in order.

    Only the file and the choices are kept between questions, so each answer reads the file again.
    """

    upload: Upload
    pending: PendingImport
    agreed: Agreed = "nothing"  # to replace the characters it warned of, or add only missing ones
    answered_offer: str | None = None  # the offer of the question that has just been answered

    def read_and_continue(self, table: Table) -> InWorker:
        """Has a worker read the file, and then goes on with the import."""
        return self.read_and_then(table, self._ask_or_go_on)

    def read_and_then(self, table: Table, then: Callable[[Table, ReadResult], Answer]) -> InWorker:
        """Has a worker read the file, and then hands what it found to `then`."""
        kinds_from_earlier_reviews = {game: known_kinds(table, game) for game in GAMES}
        work = partial(read_file, self.upload, self.pending.choices, kinds_from_earlier_reviews)
        return InWorker(_capped_job(work), then)

    def _ask_or_go_on(self, table: Table, contents: ReadResult) -> Answer:
        """Asks the next question that the file needs, or saves it if none is left."""
        if isinstance(contents, Unreviewed):
            return self._review(table, contents)

        unaccepted_preview = None if self.pending.choices.previewed else contents.preview
        # A press that did not accept the preview changed a choice on it, such as a column's use.
        has_changed_a_choice = self.answered_offer is not None
        if unaccepted_preview and (
            has_changed_a_choice or not unaccepted_preview.needs_no_checking
        ):
            return self._preview(table, contents, unaccepted_preview)
        plan = self._plan(table, contents)
        if unaccepted_preview and plan.left_out:
            return self._preview(table, contents, unaccepted_preview)

        # The last card listed what would be replaced, but play may have added to that since.
        warned_of = self.pending.replaces if self.agreed == "replace" else ()
        if set(plan.replaces).difference(warned_of):
            return self._ask_to_replace(table, plan)
        return self._build_and_save(table, contents, plan)

    def _review(self, table: Table, block: Unreviewed) -> Card:
        """Shows a stat block's doubtful entries, and keeps what its Save and Fix buttons need."""
        # Save accepts what the review proposes, so each proposal is stored as the user's answer.
        proposal_by_entry = block.reading.choices
        import_choices = self.pending.choices.but(answers=proposal_by_entry, previewed=False)
        npc = table.is_gm and block.may_be_an_npc
        draft = Draft(game=block.game, name=block.about["name"], npc=npc, boxes=block.boxes)
        terms = PendingImport(choices=import_choices, draft=draft, about_the_character=block.about)
        offer = self._save_question(table, terms)
        blank = GAMES[block.game].blank
        return review_card(
            draft.name, block.reading, blank, VERBS_FOR_A_FILE, offer, block.warnings
        )

    def _preview(self, table: Table, contents: FileContents, preview: Preview) -> Card:
        """Shows how a spreadsheet was read, and what importing it would add and replace."""
        try:
            plan = self._plan(table, contents)
        except Refusal as refusal:  # still show the preview, so the user can change a column's use
            dry_run = DryRun(
                replaces={}, new_count=0, npc_count=0, notes=[str(refusal)], possible=False
            )
        else:
            npcs = sum(bool(new.npc) for new, _ in plan.pairs)
            dry_run = DryRun(plan.replaces, plan.new_count, npcs, plan.notes, possible=True)
        offer = self._save_question(table, self.pending.but(replaces=tuple(dry_run.replaces)))
        return preview_card(preview, dry_run, offer)

    def _plan(self, table: Table, contents: FileContents) -> Plan:
        """Works out what the file would add and replace, without saving anything."""
        return import_plan.plan(table, contents, only_missing=self.agreed == "missing")

    def _ask_to_replace(self, table: Table, plan: Plan) -> Card:
        """Asks whether the file may replace what the server has, such as a character."""
        choices = self.pending.choices.but(previewed=True)
        offer = self._save_question(
            table, PendingImport(choices=choices, replaces=tuple(plan.replaces))
        )
        return replace_card(list(plan.replaces.values()), plan.new_count, plan.notes, offer)

    def _build_and_save(self, table: Table, contents: FileContents, plan: Plan) -> Done | InWorker:
        """Builds the database rows and saves them.

        A large import's rows are built in a worker, so that other writes need not wait.
        """
        imported = import_saving.imported_characters(table, plan)
        importer = import_saving.importer_of(table, plan)
        build_rows = partial(make_batch, importer, imported)
        if sum(character.json_length for character in imported) < _MIN_JSON_FOR_A_WORKER:
            return self._save(table, plan, build_rows())
        save_rows = partial(self._save_if_unchanged, contents, importer, imported)
        return InWorker(_capped_job(build_rows), then=save_rows)

    def _save_if_unchanged(
        self,
        contents: FileContents,
        importer: Importer,
        imported: list[ImportedCharacter],
        table: Table,
        batch: Batch,
    ) -> Done:
        """Saves the worker's `batch`, unless its characters changed while it was being built.

        `importer` and `imported` are what the worker was given, so they show the earlier state.
        """
        plan = self._plan(table, contents)
        ids_created_meanwhile = {listing.id for listing in table.store.listings()} - importer.ids
        replaced_ones_changed = import_saving.imported_characters(table, plan) != imported
        clashing_ids = ids_created_meanwhile & batch.characters.keys()
        if replaced_ones_changed or clashing_ids:
            raise Refusal("A character in the file has just changed here. Please try again.")
        return self._save(table, plan, batch)

    def _save(self, table: Table, plan: Plan, batch: Batch) -> Done:
        self._use_up_the_question(table)
        return import_saving.save(table, plan, batch)

    def _save_question(self, table: Table, terms: PendingImport) -> str:
        """Stores the next question together with the file, and returns its offer's id."""
        self._use_up_the_question(table)
        offer = table.save_offer(terms)
        uploads.keep(table.store, offer, table.timestamp, table.caller.user, self.upload)
        return offer

    def _use_up_the_question(self, table: Table) -> None:
        """Deletes the question that was just answered, if any, and the file stored with it."""
        if self.answered_offer:
            had_its_file = uploads.drop(table.store, self.answered_offer)
            if not had_its_file:
                raise Refusal(STALE)
            table.use_up_offer(self.answered_offer, PendingImport)


def _capped_job(work: Callable[[], Any]) -> Job[Any]:
    """Returns a worker's job, which is refused if it takes too much time or memory."""
    return Job(work, SECONDS, _TOO_MUCH, MEGABYTES)


@action("importing.import_characters", READING)
def import_characters(table: Table, upload: Upload, game: str | None) -> InWorker:
    choices = Choices(game=game, usual_game=game_here(table))
    return Import(upload, PendingImport(choices=choices)).read_and_continue(table)


@action("importing.import_server", READING)
def import_server(table: Table, upload: Upload) -> InWorker:
    table.require_gm("import a server's data")
    return Import(upload, PendingImport(choices=Choices(whole_server=True))).read_and_continue(
        table
    )


def _reopened_import(
    table: Table, offer: str, agreed: Agreed = "nothing", **changes: Any
) -> Import:
    """Returns the import that waits on the question `offer`, with `changes` to its choices.

    `agreed` is the user's answer about existing characters: replace them, or add only missing ones.
    """
    pending = table.terms_of(offer, PendingImport)
    if not (upload := uploads.kept(table.store, offer)):
        raise Refusal(
            f"I keep only your latest file, and for {KEPT_DAYS} days. Import this one again."
        )
    choices = pending.choices.but(**changes)
    return Import(upload, pending.but(choices=choices), agreed, answered_offer=offer)


def _answers_so_far(table: Table, offer: str) -> dict[str, str]:
    return table.terms_of(offer, PendingImport).choices.answers


@action("importing.as_shown", LONG_READING)
def accept_as_shown(table: Table, offer: str) -> InWorker:
    """Accepts what the card showed: a review, a preview, or what would be replaced."""
    return _reopened_import(table, offer, agreed="replace", previewed=True).read_and_continue(table)


@action("importing.add_missing", LONG_READING)
def add_missing(table: Table, offer: str) -> InWorker:
    """Handles **Add only the missing**, which imports all that the server does not have."""
    return _reopened_import(table, offer, agreed="missing", previewed=True).read_and_continue(table)


@action("importing.choose_game", LONG_READING)
def choose_game(table: Table, offer: str, game: str) -> InWorker:
    """Reads the spreadsheet again for another game, and forgets the columns' chosen uses."""
    return _reopened_import(table, offer, game=game, answers={}).read_and_continue(table)


@action("importing.choose_page", LONG_READING)
def choose_page(table: Table, offer: str, page: str) -> InWorker:
    """Reads another sheet of the workbook, and forgets the columns' chosen uses."""
    return _reopened_import(table, offer, page=page, answers={}).read_and_continue(table)


@action("importing.choose_use", LONG_READING)
def choose_use(table: Table, offer: str, column: str, use: str) -> InWorker:
    """Reads the spreadsheet again, with one column put to another use."""
    answers = _answers_so_far(table, offer) | {column: use}
    return _reopened_import(table, offer, answers=answers).read_and_continue(table)


@action("importing.choose_column", LONG_READING)
def choose_column(table: Table, offer: str, column: int) -> InWorker:
    """Shows the possible uses of a spreadsheet's column."""
    return _reopened_import(table, offer).read_and_then(table, partial(_show_column, offer, column))


def _show_column(offer: str, number: int, table: Table, contents: ReadResult) -> Card:
    """Shows the possible uses of the spreadsheet's column `number`."""
    if isinstance(contents, Unreviewed) or not contents.preview:
        raise Refusal(STALE)
    column = next(column for column in contents.preview.columns if column.number == number)
    return column_card(column, contents.preview.game, offer).in_place_of(
        table.caller.pressed_message_id
    )


@action("importing.pick", LONG_READING)
def pick(table: Table, offer: str, place: int) -> InWorker:
    """Shows the ways to read the review's entry at index `place`."""
    return _reopened_import(table, offer).read_and_then(table, partial(_show_entry, offer, place))


def _show_entry(offer: str, place: int, table: Table, contents: ReadResult) -> Card:
    """Shows the ways to read the stat block's doubtful entry at index `place`."""
    if not isinstance(contents, Unreviewed):
        raise Refusal(STALE)
    card = entry_card(contents.reading, place, GAMES[contents.game].blank, VERBS_FOR_A_FILE, offer)
    return card.in_place_of(table.caller.pressed_message_id)


@action("importing.choose", LONG_READING)
def choose(table: Table, offer: str, place: int, choice: str) -> Card | InWorker:
    """Takes the review's `choice` for the entry at index `place`."""
    if is_an_unfinished_power(choice):  # ask for its Ability or Grade
        return power_card(choice, VERBS_FOR_A_FILE, offer, place).in_place_of(
            table.caller.pressed_message_id
        )
    answers = with_choice(_answers_so_far(table, offer), place, choice)
    return _reopened_import(table, offer, answers=answers).read_and_continue(table)


def _reviewed_draft(table: Table, offer: str) -> Draft:
    if draft := table.terms_of(offer, PendingImport).draft:
        return draft
    raise Refusal(STALE)


@action("importing.fix", READING)
def fix(table: Table, offer: str) -> OpenForm:
    """Opens a form in which to correct the stat block that is being reviewed."""
    draft = _reviewed_draft(table, offer)
    require_boxes_fit(draft.boxes)
    return OpenForm(sheet_form(draft, offer, Verb.IMPORT_FIXED))


@action("importing.fixed", LONG_READING)
def submit_fix_form(table: Table, /, offer: str, **boxes: str) -> InWorker:
    """Starts the import over, with the Fix form's text in place of the uploaded file.

    `boxes` maps each box's lower-case title to its text.
    """
    game = _reviewed_draft(table, offer).game
    sections = []  # one for each filled box: its heading, and under that its text
    for heading, title in GAMES[game].blank.words.headings.items():
        if text := boxes.get(title.lower(), "").strip():
            if heading is Heading.NOTES:
                text = in_double_quotes(text)  # so that none of it is read as an entry
            sections.append(f"{heading}:\n{text}")
    pending = _reopened_import(table, offer, answers={}, previewed=False).pending
    new_file = stat_block_file(pending.about_the_character | {"game": game}, "\n".join(sections))
    new_import = Import(Upload("fixed.txt", new_file), pending, answered_offer=offer)
    return new_import.read_and_continue(table)
