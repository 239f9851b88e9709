"""An import's questions: doubts, the preview, and what it would replace."""

from collections.abc import Callable
from functools import partial
from typing import Literal, TypeAlias

from bot.actions.base.action import LONG_READING, READING, Answer, Done, Later, action
from bot.actions.base.finding import game_here
from bot.actions.base.table import STALE, Table
from bot.actions.server import import_plan, import_saving
from bot.actions.server.import_plan import Plan
from bot.actions.server.import_rows import Batch, Incoming, make_batch, read_file
from bot.cards.card import Card, Verb, button
from bot.cards.doubts import answer_to, doubts_card
from bot.cards.imports import column_card, preview_card, replace_card
from bot.files.contents import Doubtful
from bot.records.imports import KEPT_DAYS, Choices, Upload
from bot.records.offers import PendingImport
from bot.rules.games import GAMES
from bot.rules.refusal import Refusal
from bot.store import uploads
from bot.worker import Job

SECONDS, MEGABYTES = 30, 400  # enough for the largest export that a release can write
_SMALL = 50_000  # characters of JSON, whose rows take less time to make than a worker does to start
_TOO_MUCH = f"That file takes over {SECONDS} seconds or {MEGABYTES} MB to read. Split it up."

Read: TypeAlias = Incoming | Doubtful
Agreed: TypeAlias = Literal["nothing", "replace", "missing"]


@action("importing.import_characters", READING)
def import_characters(table: Table, upload: Upload, game: str | None) -> Later:
    return _begin(upload, Choices(game=game, usual_game=game_here(table)))


@action("importing.import_server", READING)
def import_server(table: Table, upload: Upload) -> Later:
    table.require_gm("import a server's data")
    return _begin(upload, Choices(whole_server=True))


def _read(upload: Upload, choices: Choices, then: Callable[[Table, Read], Answer]) -> Later:
    return Later(Job(partial(read_file, upload, choices), SECONDS, _TOO_MUCH, MEGABYTES), then)


def _begin(upload: Upload, choices: Choices) -> Later:
    def then(table: Table, read: Read) -> Answer:
        return _go_on(table, read, upload, PendingImport(choices=choices), "nothing", None)

    return _read(upload, choices, then)


def _waiting(table: Table, offer: str) -> tuple[Upload, PendingImport]:
    _, pending = table.offered(offer, PendingImport)
    if upload := uploads.kept(table.store, offer):
        return upload, pending
    raise Refusal(f"I keep only your latest file, and for {KEPT_DAYS} days. Import this one again.")


def _resume(table: Table, offer: str, choices: Choices, agreed: Agreed = "nothing") -> Later:
    """The file is read afresh each time, so nothing but it and the choices need be kept."""
    upload, pending = _waiting(table, offer)

    def then(table: Table, read: Read) -> Answer:
        return _go_on(table, read, upload, pending.but(choices=choices), agreed, offer)

    return _read(upload, choices, then)


def _go_on(
    table: Table,
    read: Read,
    upload: Upload,
    pending: PendingImport,
    agreed: Agreed,
    pressed: str | None,
) -> Answer:
    """Asks the next question, or saves. `pressed` is the offer of the question before."""

    def ask(terms: PendingImport) -> str:
        _use_up(table, pressed)
        offer = table.offer(terms)
        uploads.keep(table.store, offer, table.timestamp, table.caller.user, upload)
        return offer

    if isinstance(read, Doubtful):
        words = GAMES[read.game].blank.words
        if any(problem.mistake for problem in read.problems):
            return doubts_card(read.problems, words, Verb.IMPORT_DOUBT, "").without_buttons()
        offer = ask(pending)
        card = doubts_card(read.problems, words, Verb.IMPORT_DOUBT, offer)
        return card.with_buttons(button("Cancel", Verb.DISMISS, offer))
    choices, preview = pending.choices, read.preview
    if preview and not (choices.previewed or (preview.is_plain and not table.caller.message)):
        return preview_card(preview, ask(pending))
    make_plan = partial(import_plan.plan, incoming=read, only_missing=agreed == "missing")
    plan = make_plan(table)
    if not set(plan.replaces) <= set(pending.replaces if agreed == "replace" else ()):
        offer = ask(
            PendingImport(choices=choices.but(previewed=True), replaces=tuple(plan.replaces))
        )
        return replace_card(list(plan.replaces.values()), plan.new, offer)
    return _carry_out(table, plan, make_plan, pressed)


def _use_up(table: Table, offer: str | None) -> None:
    if offer:
        if not uploads.drop(table.store, offer):  # it held the data of someone since forgotten
            raise Refusal(STALE)
        table.claim(offer, PendingImport)


def _carry_out(
    table: Table, plan: Plan, make_plan: Callable[[Table], Plan], pressed: str | None
) -> Done | Later:
    """A worker makes the rows of a large import, so that the writer has only to write them."""
    arrivals = import_saving.arrivals_of(table, plan)
    importer = import_saving.importer_of(table, plan)
    work = partial(make_batch, importer, arrivals)

    def save(table: Table, batch: Batch) -> Done:
        _use_up(table, pressed)
        return import_saving.save(table, plan, batch)

    def save_if_unchanged(table: Table, batch: Batch) -> Done:
        added = [c for c in table.store.listings() if c.id not in importer.ids]
        clash = any(c.id in batch.characters for c in added)
        if clash or import_saving.arrivals_of(table, make_plan(table)) != arrivals:
            raise Refusal("A character in the file has just changed here. Please try again.")
        return save(table, batch)

    if sum(arrival.size for arrival in arrivals) < _SMALL:
        return save(table, work())
    return Later(Job(work, SECONDS, _TOO_MUCH, MEGABYTES), save_if_unchanged)


def _choices(table: Table, offer: str) -> Choices:
    return table.offered(offer, PendingImport)[1].choices


@action("importing.as_shown", LONG_READING)
def as_shown(table: Table, offer: str) -> Later:
    return _resume(table, offer, _choices(table, offer).but(previewed=True))


@action("importing.replace", LONG_READING)
def replace(table: Table, offer: str) -> Later:
    return _resume(table, offer, _choices(table, offer), "replace")


@action("importing.add_missing", LONG_READING)
def add_missing(table: Table, offer: str) -> Later:
    return _resume(table, offer, _choices(table, offer), "missing")


@action("importing.choose_game", LONG_READING)
def choose_game(table: Table, offer: str, game: str) -> Later:
    return _resume(table, offer, _choices(table, offer).but(game=game, answers={}))


@action("importing.choose_page", LONG_READING)
def choose_page(table: Table, offer: str, chosen: str) -> Later:
    return _resume(table, offer, _choices(table, offer).but(page=chosen, answers={}))


@action("importing.choose_use", LONG_READING)
def choose_use(table: Table, offer: str, column: str, use: str) -> Later:
    choices = _choices(table, offer)
    return _resume(table, offer, choices.but(answers=choices.answers | {column: use}))


@action("importing.choose_column", LONG_READING)
def choose_column(table: Table, offer: str, among: str, chosen: str) -> Later:
    """`among` only tells the card's selects apart."""

    def then(table: Table, read: Read) -> Card:
        if isinstance(read, Doubtful) or not read.preview:
            raise Refusal(STALE)
        column = next(c for c in read.preview.columns if c.number == int(chosen))
        return column_card(column, read.preview.game, offer).in_place_of(table.caller.message)

    upload, pending = _waiting(table, offer)
    return _read(upload, pending.choices, then)


@action("importing.settle_doubt", LONG_READING)
def settle_doubt(table: Table, offer: str, choice: str) -> Later:
    upload, pending = _waiting(table, offer)

    def then(table: Table, read: Read) -> Later:
        answer = answer_to(read.problems if isinstance(read, Doubtful) else (), choice)
        return _resume(table, offer, pending.choices.but(answers=pending.choices.answers | answer))

    return _read(upload, pending.choices, then)
