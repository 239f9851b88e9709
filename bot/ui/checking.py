"""`/setup`'s Check: trying each thing that play needs of Discord and of the host."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

from bot.actions.odds import calculations, odds
from bot.cards.card import Card, File
from bot.cards.settings import Trial, check_card
from bot.rules.refusal import Refusal
from bot.ui.caller import missing_permissions
from bot.ui.client import Interaction
from bot.ui.rendering import as_edit
from bot.ui.sending import (
    DISCORD_FAILURES,
    ignoring_discord_failures,
    is_answered,
    post,
    post_in_channel,
)
from bot.ui.sent import SentMessage
from bot.worker import Job, StopHandle

log = logging.getLogger(__name__)

_CHECKING = Card("", "Checking my set-up. This message will go in a moment.")
_EDITED = Card("", "Still checking. This message will go in a moment.")


# Odds load the largest of the libraries that workers use.
_CHART = Job(partial(calculations.dice, "3d4"), odds.SECONDS, "It ran out of time or memory.")


_Failures = dict[Trial, str]  # why each trial failed, for those that did


@contextmanager
def _trying(trial: Trial, failures: _Failures) -> Iterator[None]:
    """Notes a failure in place of raising it, so that the other trials go on."""
    try:
        yield
    except (Refusal, *DISCORD_FAILURES) as error:
        failures[trial] = str(error)
    except RuntimeError:  # a worker's crash, whose traceback is not for Discord
        log.exception("A check failed")
        failures[trial] = "It crashed."


async def check_set_up(interaction: Interaction) -> None:
    """Runs each trial in the interaction's channel, deletes what it sent, and reports privately."""
    client = interaction.client
    failures: _Failures = {}
    sent: list[SentMessage] = []
    with _trying(Trial.EDIT_A_RESPONSE, failures):
        response = await post(interaction, _CHECKING)
        sent.append(response)
        # Edit it through the channel, as the bot must once the response's token has expired.
        without_its_token = SentMessage(response.channel, response.message_id)
        await without_its_token.edit(client, **as_edit(_EDITED))
    if not is_answered(interaction):
        return  # Discord has told the user that it failed, and would take no report
    sent += await _try_posting(interaction, failures)
    for message in sent:
        with _trying(Trial.DELETE, failures):
            await message.delete(client)
    with _trying(Trial.WORKER, failures):
        await client.workers.run(interaction.guild_id or 0, _CHART, StopHandle())
    with ignoring_discord_failures():
        await post(interaction, check_card(failures, missing_permissions(interaction)))


async def _try_posting(interaction: Interaction, failures: _Failures) -> list[SentMessage]:
    """Tries to post, edit and attach, and returns the messages that were posted."""
    client, channel = interaction.client, interaction.channel_id or 0
    sent: list[SentMessage] = []
    with _trying(Trial.POST, failures):
        message = await post_in_channel(interaction, _CHECKING, channel)
        sent.append(message)
        with _trying(Trial.EDIT, failures):
            await message.edit(client, **as_edit(_EDITED))
        with _trying(Trial.ATTACH, failures):
            with_a_file = replace(_CHECKING, file=File("check.txt", b"A test."))
            sent.append(await post_in_channel(interaction, with_a_file, channel))
    return sent
