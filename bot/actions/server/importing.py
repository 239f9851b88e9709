"""An import's questions: the review, the preview, and what it would replace."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, TypeAlias, TypeVar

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
from bot.cards.review import UNSAID, VERBS_FOR_A_FILE, entry_card, power_card, review_card
from bot.files.contents import Unreviewed
from bot.records.imports import KEPT_DAYS, Choices, Preview, Upload
from bot.records.offers import Draft, PendingImport
from bot.rules.games import GAMES
from bot.rules.reading.forms import require_boxes_fit
from bot.rules.reading.reader import with_choice
from bot.rules.reading.stat_block import quoted
from bot.rules.reading.writing import stat_block_file
from bot.rules.refusal import Refusal
from bot.rules.sheets.entries import Heading
from bot.store import uploads
from bot.worker import Job

SECONDS, MEGABYTES = 30, 400  # enough for the largest export that a release can write
_SMALL = 50_000  # characters of JSON, below which starting a worker costs more than it saves
_TOO_MUCH = f"That file takes over {SECONDS} seconds or {MEGABYTES} MB to read. Split it up."

T = TypeVar("T")
Read: TypeAlias = FileContents | Unreviewed
Agreed: TypeAlias = Literal["nothing", "replace", "missing"]


@dataclass(frozen=True)
class Import:
    """One interaction's share of an import. Its methods are its steps, in order.

    Only the file and the choices are kept between questions, so each answer reads the file again.
    """

    upload: Upload
    pending: PendingImport
    agreed: Agreed = "nothing"  # to replace the characters it warned of, or add only missing ones
    pressed: str | None = None  # the offer of the question that has just been answered

    def read(self, table: Table) -> InWorker:
        """Has a worker read the file, and then goes on with the import."""
        return self.read_for(table, self._ask_or_go_on)

    def read_for(self, table: Table, then: Callable[[Table, Read], Answer]) -> InWorker:
        """Has a worker read the file, and then hands what it found to `then`."""
        kinds_from_earlier_reviews = {game: known_kinds(table, game) for game in GAMES}
        work = partial(read_file, self.upload, self.pending.choices, kinds_from_earlier_reviews)
        return InWorker(_job(work), then)

    def _ask_or_go_on(self, table: Table, read: Read) -> Answer:
        """Asks the next question that the file needs, or saves it if none is left."""
        if isinstance(read, Unreviewed):
            return self._review(table, read)

        unaccepted_preview = None if self.pending.choices.previewed else read.preview
        # A press that did not accept the preview changed a choice on it, such as a column's use.
        has_changed_a_choice = self.pressed is not None
        if unaccepted_preview and (has_changed_a_choice or not unaccepted_preview.is_plain):
            return self._preview(table, read, unaccepted_preview)
        plan = self._plan(table, read)
        if unaccepted_preview and plan.left_out:
            return self._preview(table, read, unaccepted_preview)

        # The last card listed what would be replaced, but play may have added to that since.
        warned_of = self.pending.replaces if self.agreed == "replace" else ()
        if set(plan.replaces).difference(warned_of):
            return self._ask_to_replace(table, plan)
        return self._build_and_save(table, read, plan)

    def _review(self, table: Table, read: Unreviewed) -> Card:
        """Shows a stat block's doubtful entries, and keeps what its Save and Fix buttons need."""
        # Save accepts what the review proposes, so each proposal is stored as the user's answer.
        proposal_by_entry = read.reading.choices
        import_choices = self.pending.choices.but(answers=proposal_by_entry, previewed=False)
        npc = table.is_gm and read.may_be_an_npc
        draft = Draft(game=read.game, name=read.about["name"], npc=npc, boxes=dict(read.boxes))
        terms = PendingImport(
            choices=import_choices, draft=draft, about_the_character=dict(read.about)
        )
        offer = self._save_question(table, terms)
        blank = GAMES[read.game].blank
        return review_card(draft.name, read.reading, blank, VERBS_FOR_A_FILE, offer, read.warnings)

    def _preview(self, table: Table, read: FileContents, preview: Preview) -> Card:
        try:
            plan = self._plan(table, read)
        except Refusal as refusal:  # still show the preview, so the user can change a column's use
            dry_run = DryRun(replaces={}, new=0, npcs=0, notes=[str(refusal)], possible=False)
        else:
            npcs = sum(bool(new.npc) for new, _ in plan.pairs)
            dry_run = DryRun(plan.replaces, plan.new, npcs, plan.notes, possible=True)
        offer = self._save_question(table, self.pending.but(replaces=tuple(dry_run.replaces)))
        return preview_card(preview, dry_run, offer)

    def _plan(self, table: Table, read: FileContents) -> Plan:
        return import_plan.plan(table, read, only_missing=self.agreed == "missing")

    def _ask_to_replace(self, table: Table, plan: Plan) -> Card:
        choices = self.pending.choices.but(previewed=True)
        offer = self._save_question(
            table, PendingImport(choices=choices, replaces=tuple(plan.replaces))
        )
        return replace_card(list(plan.replaces.values()), plan.new, plan.notes, offer)

    def _build_and_save(self, table: Table, read: FileContents, plan: Plan) -> Done | InWorker:
        """Builds the database rows and saves them.

        A large import's rows are built in a worker, so that other writes need not wait.
        """
        imported = import_saving.imported_characters(table, plan)
        importer = import_saving.importer_of(table, plan)
        if sum(one.size for one in imported) < _SMALL:
            return self._save(table, plan, make_batch(importer, imported))
        then = partial(self._save_if_unchanged, read, importer, imported)
        return InWorker(_job(partial(make_batch, importer, imported)), then)

    def _save_if_unchanged(
        self,
        read: FileContents,
        importer: Importer,
        imported: list[ImportedCharacter],
        table: Table,
        batch: Batch,
    ) -> Done:
        """Saves the worker's `batch`, unless its characters changed while it was being built.

        `importer` and `imported` are what the worker was given, so they show the earlier state.
        """
        plan = self._plan(table, read)
        ids_created_meanwhile = {listing.id for listing in table.store.listings()} - importer.ids
        changed = import_saving.imported_characters(table, plan) != imported
        clashing_ids = ids_created_meanwhile & batch.characters.keys()
        if changed or clashing_ids:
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
        answered_offer = self.pressed
        if answered_offer:
            had_its_file = uploads.drop(table.store, answered_offer)
            if not had_its_file:
                raise Refusal(STALE)
            table.claim(answered_offer, PendingImport)  # deletes the offer


def _job(work: Callable[[], T]) -> Job[T]:
    return Job(work, SECONDS, _TOO_MUCH, MEGABYTES)


@action("importing.import_characters", READING)
def import_characters(table: Table, upload: Upload, game: str | None) -> InWorker:
    choices = Choices(game=game, usual_game=game_here(table))
    return Import(upload, PendingImport(choices=choices)).read(table)


@action("importing.import_server", READING)
def import_server(table: Table, upload: Upload) -> InWorker:
    table.require_gm("import a server's data")
    return Import(upload, PendingImport(choices=Choices(whole_server=True))).read(table)


def _resumed(table: Table, offer: str, agreed: Agreed = "nothing", **changes: Any) -> Import:
    """Returns the import that waits on the question `offer`, with `changes` to its choices.

    `agreed` is the user's answer about existing characters: replace them, or add only missing ones.
    """
    pending = table.terms_of(offer, PendingImport)
    if not (upload := uploads.kept(table.store, offer)):
        raise Refusal(
            f"I keep only your latest file, and for {KEPT_DAYS} days. Import this one again."
        )
    choices = pending.choices.but(**changes)
    return Import(upload, pending.but(choices=choices), agreed, pressed=offer)


def _answers(table: Table, offer: str) -> dict[str, str]:
    return table.terms_of(offer, PendingImport).choices.answers


@action("importing.as_shown", LONG_READING)
def as_shown(table: Table, offer: str) -> InWorker:
    """Accepts what the card showed: a review, a preview, or what would be replaced."""
    return _resumed(table, offer, agreed="replace", previewed=True).read(table)


@action("importing.add_missing", LONG_READING)
def add_missing(table: Table, offer: str) -> InWorker:
    """Handles **Add only the missing**, which imports all that the server does not have."""
    return _resumed(table, offer, agreed="missing", previewed=True).read(table)


@action("importing.choose_game", LONG_READING)
def choose_game(table: Table, offer: str, game: str) -> InWorker:
    return _resumed(table, offer, game=game, answers={}).read(table)


@action("importing.choose_page", LONG_READING)
def choose_page(table: Table, offer: str, page: str) -> InWorker:
    return _resumed(table, offer, page=page, answers={}).read(table)


@action("importing.choose_use", LONG_READING)
def choose_use(table: Table, offer: str, column: str, use: str) -> InWorker:
    """Reads the spreadsheet again, with one column put to another use."""
    answers = _answers(table, offer) | {column: use}
    return _resumed(table, offer, answers=answers).read(table)


@action("importing.choose_column", LONG_READING)
def choose_column(table: Table, offer: str, column: int) -> InWorker:
    """Shows the possible uses of a spreadsheet's column."""
    return _resumed(table, offer).read_for(table, partial(_show_column, offer, column))


def _show_column(offer: str, number: int, table: Table, read: Read) -> Card:
    if isinstance(read, Unreviewed) or not read.preview:
        raise Refusal(STALE)
    column = next(column for column in read.preview.columns if column.number == number)
    return column_card(column, read.preview.game, offer).in_place_of(table.caller.message)


@action("importing.pick", LONG_READING)
def pick(table: Table, offer: str, place: int) -> InWorker:
    """Shows the ways to read the review's entry at index `place`."""
    return _resumed(table, offer).read_for(table, partial(_show_entry, offer, place))


def _show_entry(offer: str, place: int, table: Table, read: Read) -> Card:
    if not isinstance(read, Unreviewed):
        raise Refusal(STALE)
    card = entry_card(read.reading, place, GAMES[read.game].blank, VERBS_FOR_A_FILE, offer)
    return card.in_place_of(table.caller.message)


@action("importing.choose", LONG_READING)
def choose(table: Table, offer: str, place: int, choice: str) -> Card | InWorker:
    """Takes the review's `choice` for the entry at index `place`."""
    if choice.endswith(UNSAID):  # a Power whose Ability or Grade is still to be asked
        return power_card(choice, VERBS_FOR_A_FILE, offer, place).in_place_of(table.caller.message)
    answers = with_choice(_answers(table, offer), place, choice)
    return _resumed(table, offer, answers=answers).read(table)


def _draft(table: Table, offer: str) -> Draft:
    if draft := table.terms_of(offer, PendingImport).draft:
        return draft
    raise Refusal(STALE)


@action("importing.fix", READING)
def fix(table: Table, offer: str) -> OpenForm:
    draft = _draft(table, offer)
    require_boxes_fit(draft.boxes)
    return OpenForm(sheet_form(draft, offer, Verb.IMPORT_FIXED))


@action("importing.fixed", LONG_READING)
def fixed(table: Table, /, offer: str, **boxes: str) -> InWorker:
    """Imports the text of the Fix form in place of the uploaded file.

    `boxes` maps each box's lower-case title to its text.
    """
    game = _draft(table, offer).game
    rows = []
    for heading, title in GAMES[game].blank.words.headings.items():
        if text := boxes.get(title.lower(), "").strip():
            rows.append(f"{heading}:\n{quoted(text) if heading is Heading.NOTES else text}")
    pending = _resumed(table, offer, answers={}, previewed=False).pending
    new_file = stat_block_file(pending.about_the_character | {"game": game}, "\n".join(rows))
    return Import(Upload("fixed.txt", new_file), pending, pressed=offer).read(table)
