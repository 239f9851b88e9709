"""Answering an interaction: perform, commit, then send. This is the one error boundary."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from pathlib import PurePath
from typing import Any, Concatenate, ParamSpec

import discord

from bot.actions import buttons
from bot.actions.base.action import Action, Answer, Erasing, InWorker, SetUpCheck
from bot.actions.base.table import Caller, Table
from bot.actions.completing import with_labels_as_values
from bot.actions.continuing import until_answered
from bot.actions.dice import rolls
from bot.actions.odds.odds import ODDS_PER_MINUTE
from bot.actions.perform import Reply, Work, perform
from bot.cards.card import Card
from bot.cards.text import refusal_card
from bot.files.contents import check_size
from bot.records.imports import Upload
from bot.records.offers import Audience, Offer
from bot.rules.refusal import Refusal
from bot.store.database import Access, Connection, NotSaved
from bot.store.store import Store
from bot.ui.autocomplete import suggesters_of
from bot.ui.caller import caller_of, is_in_a_locked_thread
from bot.ui.checking import check_set_up
from bot.ui.client import Interaction
from bot.ui.delivery import deliver
from bot.ui.lateness import age_of
from bot.ui.refining import deliver_then_refine
from bot.ui.rendering import typed_into_form
from bot.ui.sending import defer, ignoring_discord_failures, is_answered, post
from bot.worker import RESTARTING, Job, StopHandle, Stopped

log = logging.getLogger(__name__)

P = ParamSpec("P")

_DEFER_AFTER_SECONDS = 1.5  # of the 3 that Discord allows
_SAFE_SECONDS_LATE = 1.0  # any later, a change is made only once Discord has taken a deferral


async def act(
    interaction: Interaction, action: Action[P, Answer], /, *args: P.args, **options: P.kwargs
) -> None:
    """Runs the action with these arguments for the interaction's user, and sends its answer."""

    def work(table: Table) -> Answer:
        typed = {name: value for name, value in options.items() if isinstance(value, str)}
        # Discord often sends an autocomplete label, `value (detail)`, in place of the bare value.
        may_hold_a_label = any(" (" in value for value in typed.values())
        if may_hold_a_label:
            options.update(with_labels_as_values(table, suggesters_of(interaction), typed))
        return action(table, *args, **options)

    await _perform_and_answer(interaction, work, action.access(options))


async def act_on_file(
    interaction: Interaction,
    action: Action[Concatenate[Upload, P], Answer],
    file: discord.Attachment,
    /,
    *args: P.args,
    **options: P.kwargs,
) -> None:
    """Downloads the file, runs the action with it as the first argument, and sends the answer."""

    async def download_and_perform(handle: StopHandle) -> Reply:
        check_size(file.size)
        # Queue before downloading, so that a server's waiting files are not all in memory.
        async with interaction.client.workers.queued(interaction.guild_id or 0, "files"):
            upload = await _download(file)
            access = action.access(options)
            return await _perform(
                interaction, lambda table: action(table, upload, *args, **options), access, handle
            )

    await _answer(interaction, download_and_perform, may_write=True)


async def _download(file: discord.Attachment) -> Upload:
    try:
        return Upload(_name_of(file), await file.read())
    except discord.HTTPException:
        raise Refusal("Discord would not hand me that file. Please attach it again.") from None


def _name_of(file: discord.Attachment) -> str:
    """Returns the name that the file was uploaded with.

    Discord moves a name that is not ASCII to `title`. A title of `Zoë` or `Zoë.csv`, with a
    `filename` that ends in `.csv`, gives `Zoë.csv`.
    """
    if not file.title:
        return file.filename
    suffix = PurePath(file.filename).suffix
    return file.title.removesuffix(suffix) + suffix


async def act_sparingly(
    interaction: Interaction, action: Action[P, Answer], /, *args: P.args, **options: P.kwargs
) -> None:
    """Runs `act` under a rate limit. It is for odds, which cost the host the most."""
    now = discord.utils.utcnow().timestamp()
    if interaction.client.odds_cooldown.update_rate_limit(interaction, now):
        message = f"You can ask for odds {ODDS_PER_MINUTE} times a minute. Wait a little."
        await deliver(interaction, Reply(refusal_card(message)))
    else:
        await act(interaction, action, *args, **options)


async def roll_dice(interaction: Interaction, dice: str, show: Audience) -> None:
    """Answers `/roll`. `dice` is what was typed, and `show` is `everyone`, `me`, `gm` or `blind`.

    A public roll such as `3d6` is made here, without the database.
    """
    try:
        card = rolls.quick_roll(interaction.user.display_name, dice, show, interaction.client.roll)
    except Exception as error:
        card = _error_card(error)
    if card is None:  # the roll needs the database, as a macro or a secret roll does
        await act(interaction, rolls.roll, dice=dice, show=show)
    elif interaction.client.is_first_arrival(interaction):  # Discord may send an interaction twice
        await _send_roll(interaction, card)


async def _send_roll(interaction: Interaction, card: Card) -> None:
    """Sends a roll's card. If a fight is on in the channel, its tracker moves below the card."""
    if interaction.client.trackers.get(interaction.channel_id or 0):
        with interaction.client.delaying_shutdown():
            await deliver(interaction, Reply(card))
    else:  # a plain post is quicker than `deliver`, and this is the commonest command
        with ignoring_discord_failures():
            await post(interaction, card)


async def on_component(interaction: Interaction) -> None:
    """Handles a button press, a choice in a select, or a submitted form."""
    data: Any = interaction.data
    picked = "\n".join(data["values"]) if "values" in data else None  # a select's, one to a line
    action, options = buttons.pressed(data["custom_id"], picked)
    options |= typed_into_form(data)
    if action is rolls.roll:  # the Roll again button
        await roll_dice(interaction, options["dice"], "everyone")
    else:
        await _perform_and_answer(interaction, partial(action, **options), action.access(options))


async def on_command_error(interaction: Interaction, error: Exception) -> None:
    """Reports an error that escaped `_answer`, from before the action ran or after it was saved."""
    log.error("A command failed", exc_info=error)
    message = "Something went wrong on my side. `/log` shows what was saved."
    with ignoring_discord_failures():
        await post(interaction, refusal_card(message))  # posted, as the answer may be out already


def _error_card(error: Exception) -> Card:
    """Returns the private card that tells the user of an error, and logs any but a refusal."""
    if isinstance(error, Refusal):
        return refusal_card(str(error))
    if isinstance(error, NotSaved):
        log.warning("Nothing was saved: %s", error)
        return refusal_card(
            f"Nothing was saved: {error}. Try again, and tell the bot's host if it goes on."
        )
    log.error("A command failed", exc_info=error)
    return refusal_card(
        "Something went wrong on my side, and nothing was saved. The host's log has the details."
    )


async def _perform(
    interaction: Interaction, work: Work, access: Access, handle: StopHandle
) -> Reply:
    """Runs `work`, and any transactions and worker jobs that it leads to. Returns the reply.

    An import, for example, reads its file in a worker, and saves in a later transaction.
    `access` is whether the first transaction reads or writes. `handle` lets a later button press
    stop the worker jobs.
    """
    client = interaction.client
    first_caller = caller_of(interaction)  # a later transaction may act in another channel
    has_erased_data = False

    async def transact(next_work: Work, caller: Caller, next_access: Access) -> Reply:
        """Runs one transaction, and brings the trackers and workers into line with its reply."""
        nonlocal has_erased_data
        job = partial(perform, next_work, caller, client.roll, access=next_access)
        reply = await client.database.transact(job, next_access)
        # Note tracker updates in transaction order, as replies may be sent out of order.
        for update in reply.tracker_updates:
            client.trackers.note(caller.server, update)
        if caller.pressed_message_id and _outdates_a_forecast(reply):
            client.workers.stop_earlier_job(caller.pressed_message_id, handle)
        has_erased_data |= isinstance(reply.answer, Erasing)
        return reply

    async def in_a_worker(job: Job[Any]) -> Any:
        whose_queue = first_caller.server or first_caller.user  # a direct message has no server
        return await client.workers.run(whose_queue, job, handle)

    reply = await until_answered(work, first_caller, access, transact, in_a_worker)
    if has_erased_data:  # SQLite's write-ahead log may still hold the erased rows
        with suppress(NotSaved):  # the daily sweep tries again
            await client.database.empty_write_ahead_log()
    return reply


def _outdates_a_forecast(reply: Reply) -> bool:
    """Returns whether the reply to a press makes a forecast still running for that card useless.

    A forecast (`/forecast`) shows a quick estimate, and its `slower_job` later redraws the card.
    """
    starts_a_forecast = isinstance(reply.answer, InWorker) and reply.answer.slower_job is not None
    # Saved changes make its numbers out of date.
    return starts_a_forecast or reply.has_saved_changes


async def _perform_and_answer(interaction: Interaction, work: Work, access: Access) -> None:
    """Runs `work` in a transaction that reads or writes, as `access` says, and sends its reply."""
    may_write = access is not Access.READING
    await _answer(interaction, partial(_perform, interaction, work, access), may_write=may_write)


async def _answer(
    interaction: Interaction, work: Callable[[StopHandle], Awaitable[Reply]], *, may_write: bool
) -> None:
    """Runs `work` and sends its reply, unless the bot is stopping or the interaction is a repeat.

    `may_write` says that the work may change data.
    """
    client = interaction.client
    if client.stopping:
        await deliver(interaction, Reply(refusal_card(RESTARTING)))
    elif client.is_first_arrival(interaction):
        with client.delaying_shutdown():
            await _run_and_send(interaction, work, may_write=may_write)


async def _run_and_send(
    interaction: Interaction, work: Callable[[StopHandle], Awaitable[Reply]], *, may_write: bool
) -> None:
    """Runs `work` and sends its reply, within the three seconds that Discord allows.

    If Discord refuses the answer, the user sees a failure and repeats the command. So where that
    is likely, work that `may_write` data is run only once Discord has accepted a deferral.
    """
    lateness = interaction.client.lateness  # compares an age with those of recent interactions
    age_on_arrival = age_of(interaction)
    seconds_late = max(lateness.seconds_late(age_on_arrival), 0)
    may_be_refused = seconds_late > _SAFE_SECONDS_LATE or is_in_a_locked_thread(interaction)
    if may_write and may_be_refused:
        await _try_to_defer(interaction)
        if not is_answered(interaction):
            return  # the deferral was refused, and Discord has shown the user a failure

    # A late interaction is deferred sooner, but never so soon that quick work cannot finish.
    defer_after = _DEFER_AFTER_SECONDS - min(seconds_late, _SAFE_SECONDS_LATE)
    handle = StopHandle()  # by which a later press can stop the work
    reply = await _deferring_if_slow(interaction, partial(work, handle), defer_after)
    await _send_reply(interaction, reply, handle)
    if is_answered(interaction):
        lateness.note_answered(age_on_arrival)


async def _send_reply(interaction: Interaction, reply: Reply | None, handle: StopHandle) -> None:
    """Sends a reply in the way that its kind needs. `handle` can stop the reply's `slower_job`."""
    if reply is None:  # a later press has stopped the work, and taken its card over
        await _try_to_defer(interaction)
    elif form_offer := reply.unsaved_form_offer:
        # Discord cannot open a form after a deferral, so the form does not wait for the save.
        await asyncio.gather(_save_form_offer(interaction, form_offer), deliver(interaction, reply))
    elif isinstance(reply.answer, SetUpCheck):
        await check_set_up(interaction)
    elif reply.slower_job:  # the job's more exact card will replace this answer
        await deliver_then_refine(interaction, reply, reply.slower_job, handle)
    else:
        await deliver(interaction, reply)


async def _try_to_defer(interaction: Interaction) -> None:
    with ignoring_discord_failures():
        await defer(interaction)


async def _save_form_offer(interaction: Interaction, offer: Offer) -> None:
    """Saves the offer that submitting the form will use.

    Writes run in order, and this one is queued before the form opens, so the offer is there first.
    """
    caller = caller_of(interaction)

    def save(connection: Connection) -> None:
        # A `Table` makes the store record the caller as a member when it writes.
        table = Table(Store(connection, caller.server), caller, interaction.client.roll)
        table.store.make_offer(offer)

    try:
        await interaction.client.database.transact(save)
    except NotSaved as error:
        log.warning("A form was not saved: %s", error)


async def _deferring_if_slow(
    interaction: Interaction, work: Callable[[], Awaitable[Reply]], seconds: float
) -> Reply | None:
    """Awaits `work`, and defers the interaction if that takes over `seconds`.

    An error becomes a reply that explains it. Returns None if the work was stopped.
    """
    deferrals: list[asyncio.Task[None]] = []  # the timer puts one task here, if it goes off
    timer = asyncio.get_running_loop().call_later(
        seconds, lambda: deferrals.append(asyncio.create_task(_try_to_defer(interaction)))
    )
    try:
        return await work()
    except Stopped:
        return None
    except Exception as error:
        return Reply(_error_card(error))
    finally:
        timer.cancel()
        for deferral in deferrals:
            await deferral  # it must reach Discord before the answer does
