"""From an interaction to its answer: perform, commit, then send. The one error boundary is here."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from pathlib import PurePath
from typing import Any

import discord

from bot.actions import buttons, rolls
from bot.actions.odds import ODDS_PER_MINUTE
from bot.actions.perform import Reply, perform
from bot.actions.table import Action, Later
from bot.cards.card import Card
from bot.cards.text import refusal
from bot.files.uploads import check_size
from bot.records.imports import Upload
from bot.rules.refusal import Refusal
from bot.store.database import NotSaved
from bot.ui import trackers
from bot.ui.autocomplete import suggesters_of
from bot.ui.caller import caller_of
from bot.ui.client import Interaction
from bot.ui.rendering import typed_into
from bot.ui.sending import defer, notify, respond, tolerating_discord

log = logging.getLogger(__name__)

PATIENCE = 1.5  # seconds before deferring, of the 3 that Discord allows


async def act(interaction: Interaction, action: Action, /, **options: Any) -> None:
    await _answer(interaction, partial(_perform, interaction, action, options))


async def act_on_file(
    interaction: Interaction, action: Action, file: discord.Attachment, /, **options: Any
) -> None:
    async def download_and_perform() -> Reply | None:
        check_size(file.size)
        try:
            upload = Upload(_name_of(file), await file.read())
        except discord.HTTPException:
            raise Refusal("Discord would not hand me that file. Please attach it again.") from None
        return await _perform(interaction, action, {"upload": upload, **options})

    await _answer(interaction, download_and_perform)


def _name_of(file: discord.Attachment) -> str:
    """Discord changes a name that is not ASCII, and keeps its stem as the title."""
    suffix = PurePath(file.filename).suffix
    return file.title.removesuffix(suffix) + suffix if file.title else file.filename


async def act_sparingly(interaction: Interaction, action: Action, /, **options: Any) -> None:
    """For odds, which cost the host far more than anything else."""
    if interaction.client.odds_limit.allows(interaction.user.id, discord.utils.utcnow()):
        await act(interaction, action, **options)
    else:
        await _say(
            interaction,
            refusal(f"You can ask for odds {ODDS_PER_MINUTE} times a minute. Wait a little."),
        )


async def roll_dice(interaction: Interaction, dice: str, show: str) -> None:
    try:
        card = rolls.quick_roll(interaction.user.display_name, dice, show, interaction.client.roll)
    except Exception as error:
        card = _explain(error)
    await (_say(interaction, card) if card else act(interaction, rolls.roll, dice=dice, show=show))


async def on_component(interaction: Interaction) -> None:
    """A button press or a submitted form."""
    data: Any = interaction.data
    await act(
        interaction,
        buttons.press,
        button_id=data["custom_id"],
        boxes=typed_into(data),
    )


async def on_command_error(interaction: Interaction, error: Exception) -> None:
    """What escapes `_answer` came before the action ran, or after it was saved."""
    log.error("A command failed", exc_info=error)
    await _say(
        interaction, refusal("Something went wrong on my side. `/log` shows what was saved.")
    )


def _explain(error: Exception) -> Card:
    if isinstance(error, Refusal):
        return refusal(str(error))
    if isinstance(error, NotSaved):
        log.warning("Nothing was saved: %s", error)
        return refusal(
            f"Nothing was saved: {error}. Try again, and tell the bot's host if it goes on."
        )
    log.error("A command failed", exc_info=error)
    return refusal(
        "Something went wrong on my side, and nothing was saved. The host's log has the details."
    )


async def _say(interaction: Interaction, card: Card) -> None:
    with tolerating_discord():
        await respond(interaction, card)


async def _perform(
    interaction: Interaction, action: Action, options: dict[str, Any]
) -> Reply | None:
    client = interaction.client
    reply = await client.database.transact(
        partial(
            perform,
            action,
            options,
            suggesters_of(interaction),
            caller_of(interaction),
            client.roll,
        )
    )
    if reply and reply.erased:
        with suppress(NotSaved):  # the daily sweep tries again
            await client.database.flush()
    if reply is None or not isinstance(later := reply.answer, Later):
        return reply
    result = await client.workers.run(interaction.guild_id or interaction.user.id, later.job)
    if then := later.then:
        return await _perform(interaction, lambda table: then(table, result), {})
    return reply._replace(answer=result)


async def _answer(interaction: Interaction, work: Callable[[], Awaitable[Reply | None]]) -> None:
    client = interaction.client
    if client.stopping:
        await _say(
            interaction, refusal("I am restarting, and nothing was saved. Try again shortly.")
        )
        return
    finished = asyncio.get_running_loop().create_future()
    client.under_way.add(finished)
    try:
        if reply := await _in_time(interaction, work):
            await _deliver(interaction, reply)
    finally:
        client.under_way.remove(finished)
        finished.set_result(None)


async def _in_time(
    interaction: Interaction, work: Callable[[], Awaitable[Reply | None]]
) -> Reply | None:
    """Does the work, and defers the interaction meanwhile if it runs late."""
    deferrals: list[asyncio.Task[None]] = []
    timer = asyncio.get_running_loop().call_later(
        PATIENCE, lambda: deferrals.append(asyncio.create_task(defer(interaction)))
    )
    try:
        return await work()
    except Exception as error:
        return Reply(_explain(error))
    finally:
        timer.cancel()
        for deferral in deferrals:
            with tolerating_discord():
                await deferral


async def _deliver(interaction: Interaction, reply: Reply) -> None:
    """Each step is tried even if Discord refused the one before."""
    answer, outdated = reply.answer, reply.trackers
    assert not isinstance(answer, Later)
    with tolerating_discord():
        message = await respond(interaction, answer, reply.spent_button)
        if message and interaction.channel_id and isinstance(answer, Card) and answer.is_tracker:
            await trackers.adopt(interaction, interaction.channel_id, message)
            outdated = [interaction.channel_id]  # it may have moved on while it was being sent
    for channel, card in reply.notices:
        with tolerating_discord():
            await notify(interaction, channel, card)
    for channel in outdated:
        with tolerating_discord():
            await trackers.refresh(interaction, channel)
