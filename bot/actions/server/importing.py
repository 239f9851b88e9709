"""An import's questions: the review, the preview, and what it would replace."""

from collections.abc import Callable
from functools import partial
from typing import Literal, TypeAlias

from bot.actions.base.action import LONG_READING, READING, Answer, Done, InWorker, action
from bot.actions.base.finding import game_here
from bot.actions.base.table import STALE, Table
from bot.actions.characters.kinds import known_kinds
from bot.actions.server import import_plan, import_saving
from bot.actions.server.import_plan import Plan
from bot.actions.server.import_rows import Batch, FileContents, make_batch, read_file
from bot.cards.card import Card
from bot.cards.imports import DryRun, column_card, preview_card, replace_card
from bot.cards.review import IN_A_FILE, UNSAID, entry_card, power_card, review_card
from bot.files.contents import Unreviewed
from bot.records.imports import KEPT_DAYS, Choices, Upload
from bot.records.offers import PendingImport
from bot.rules.games import GAMES
from bot.rules.reading.reader import with_choice
from bot.rules.refusal import Refusal
from bot.store import uploads
from bot.worker import Job

SECONDS, MEGABYTES = 30, 400  # enough for the largest export that a release can write
_SMALL = 50_000  # characters of JSON, below which starting a worker costs more than it saves
_TOO_MUCH = f"That file takes over {SECONDS} seconds or {MEGABYTES} MB to read. Split it up."

Read: TypeAlias = FileContents | Unreviewed
Agreed: TypeAlias = Literal["nothing", "replace", "missing"]


@action("importing.import_characters", READING)
def import_characters(table: Table, upload: Upload, game: str | None) -> InWorker:
    return _begin(table, upload, Choices(game=game, usual_game=game_here(table)))


@action("importing.import_server", READING)
def import_server(table: Table, upload: Upload) -> InWorker:
    table.require_gm("import a server's data")
    return _begin(table, upload, Choices(whole_server=True))


def _read(
    table: Table, upload: Upload, choices: Choices, then: Callable[[Table, Read], Answer]
) -> InWorker:
    work = partial(read_file, upload, choices, {game: known_kinds(table, game) for game in GAMES})
    return InWorker(Job(work, SECONDS, _TOO_MUCH, MEGABYTES), then)


def _begin(table: Table, upload: Upload, choices: Choices) -> InWorker:
    def then(table: Table, read: Read) -> Answer:
        return _go_on(table, read, upload, PendingImport(choices=choices), "nothing", None)

    return _read(table, upload, choices, then)


def _waiting(table: Table, offer: str) -> tuple[Upload, PendingImport]:
    _, pending = table.read_offer(offer, PendingImport)
    if upload := uploads.kept(table.store, offer):
        return upload, pending
    raise Refusal(f"I keep only your latest file, and for {KEPT_DAYS} days. Import this one again.")


def _resume(table: Table, offer: str, choices: Choices, agreed: Agreed = "nothing") -> InWorker:
    """Continues an import by reading its file again, since only the file and choices are kept."""
    upload, pending = _waiting(table, offer)

    def then(table: Table, read: Read) -> Answer:
        return _go_on(table, read, upload, pending.but(choices=choices), agreed, offer)

    return _read(table, upload, choices, then)


def _go_on(
    table: Table,
    read: Read,
    upload: Upload,
    pending: PendingImport,
    agreed: Agreed,
    pressed: str | None,
) -> Answer:
    """Asks the next question, or saves. `pressed` is the previous question's offer."""

    def replace_offer(terms: PendingImport) -> str:
        _use_up(table, pressed)
        offer = table.save_offer(terms)
        uploads.keep(table.store, offer, table.timestamp, table.caller.user, upload)
        return offer

    choices = pending.choices
    if isinstance(read, Unreviewed):
        offer = replace_offer(
            PendingImport(choices=choices.but(answers=read.reading.choices, previewed=False))
        )
        return review_card(
            read.name, read.reading, GAMES[read.game].blank, IN_A_FILE, offer, read.warnings
        )
    make_plan = partial(import_plan.plan, incoming=read, only_missing=agreed == "missing")
    preview = read.preview
    if preview and not (choices.previewed or (preview.is_plain and not pressed)):
        dry_run = _dry_run(table, make_plan)
        return preview_card(
            preview, dry_run, replace_offer(pending.but(replaces=tuple(dry_run.replaces)))
        )
    plan = make_plan(table)
    if not set(plan.replaces) <= set(pending.replaces if agreed == "replace" else ()):
        offer = replace_offer(
            PendingImport(choices=choices.but(previewed=True), replaces=tuple(plan.replaces))
        )
        return replace_card(list(plan.replaces.values()), plan.new, plan.notes, offer)
    return _carry_out(table, plan, make_plan, pressed)


def _dry_run(table: Table, make_plan: Callable[[Table], Plan]) -> DryRun:
    """Returns what the import would do. A refusal becomes a note, as a column change may fix it."""
    try:
        plan = make_plan(table)
    except Refusal as no:
        return DryRun({}, 0, [str(no)], possible=False)
    return DryRun(plan.replaces, plan.new, plan.notes, possible=True)


def _use_up(table: Table, offer: str | None) -> None:
    if offer:
        if not uploads.drop(table.store, offer):  # an erasure has removed the file
            raise Refusal(STALE)
        table.claim(offer, PendingImport)


def _carry_out(
    table: Table, plan: Plan, make_plan: Callable[[Table], Plan], pressed: str | None
) -> Done | InWorker:
    """Saves the import. A worker makes a large one's rows, so that the writer is not held up."""
    imported = import_saving.imported_characters(table, plan)
    importer = import_saving.importer_of(table, plan)
    work = partial(make_batch, importer, imported)

    def save(table: Table, batch: Batch) -> Done:
        _use_up(table, pressed)
        return import_saving.save(table, plan, batch)

    def save_if_unchanged(table: Table, batch: Batch) -> Done:
        added = [c for c in table.store.listings() if c.id not in importer.ids]
        clash = any(c.id in batch.characters for c in added)
        if clash or import_saving.imported_characters(table, make_plan(table)) != imported:
            raise Refusal("A character in the file has just changed here. Please try again.")
        return save(table, batch)

    if sum(one.size for one in imported) < _SMALL:
        return save(table, work())
    return InWorker(Job(work, SECONDS, _TOO_MUCH, MEGABYTES), save_if_unchanged)


def _choices(table: Table, offer: str) -> Choices:
    return table.read_offer(offer, PendingImport)[1].choices


@action("importing.as_shown", LONG_READING)
def as_shown(table: Table, offer: str) -> InWorker:
    return _resume(table, offer, _choices(table, offer).but(previewed=True), "replace")


@action("importing.replace", LONG_READING)
def replace(table: Table, offer: str) -> InWorker:
    return _resume(table, offer, _choices(table, offer), "replace")


@action("importing.add_missing", LONG_READING)
def add_missing(table: Table, offer: str) -> InWorker:
    return _resume(table, offer, _choices(table, offer).but(previewed=True), "missing")


@action("importing.choose_game", LONG_READING)
def choose_game(table: Table, offer: str, game: str) -> InWorker:
    return _resume(table, offer, _choices(table, offer).but(game=game, answers={}))


@action("importing.choose_page", LONG_READING)
def choose_page(table: Table, offer: str, chosen: str) -> InWorker:
    return _resume(table, offer, _choices(table, offer).but(page=chosen, answers={}))


@action("importing.choose_use", LONG_READING)
def choose_use(table: Table, offer: str, column: str, use: str, chosen: str = "") -> InWorker:
    """Sets how a column is read. A select passes that as `chosen`, and a button as `use`."""
    choices, use = _choices(table, offer), chosen or use
    return _resume(table, offer, choices.but(answers=choices.answers | {column: use}))


@action("importing.choose_column", LONG_READING)
def choose_column(table: Table, offer: str, among: str, chosen: str) -> InWorker:
    """Shows a column's possible uses. `among` is unused: it makes each select's id unique."""

    def then(table: Table, read: Read) -> Card:
        if isinstance(read, Unreviewed) or not read.preview:
            raise Refusal(STALE)
        column = next(c for c in read.preview.columns if c.number == int(chosen))
        return column_card(column, read.preview.game, offer).in_place_of(table.caller.message)

    upload, pending = _waiting(table, offer)
    return _read(table, upload, pending.choices, then)


@action("importing.pick", LONG_READING)
def pick(table: Table, offer: str, among: str, chosen: str) -> InWorker:
    """Shows the choices for one entry. `among` is unused: it makes each select's id unique."""

    def then(table: Table, read: Read) -> Card:
        if not isinstance(read, Unreviewed):
            raise Refusal(STALE)
        card = entry_card(read.reading, int(chosen), GAMES[read.game].blank, IN_A_FILE, offer)
        return card.in_place_of(table.caller.message)

    upload, pending = _waiting(table, offer)
    return _read(table, upload, pending.choices, then)


@action("importing.choose", LONG_READING)
def choose(table: Table, offer: str, place: str, choice: str) -> Card | InWorker:
    if choice.endswith(UNSAID):
        return power_card(choice, IN_A_FILE, offer, int(place)).in_place_of(table.caller.message)
    choices = _choices(table, offer)
    answers = with_choice(choices.answers, int(place), choice)
    return _resume(table, offer, choices.but(answers=answers))
