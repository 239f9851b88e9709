"""Keeping each fight's one tracker at the foot of its channel, in few requests.

The tracker rides on an action's own card where it can, and is edited off the card before. It is
posted by itself only below a card with buttons, such as a roll.
"""

import asyncio
import logging
from collections.abc import Sequence
from functools import partial
from typing import Any

import discord

from bot.actions.fight import tracker
from bot.cards.card import Card
from bot.cards.fights import TRACKER_TITLE, tracker_stub, without_tracker
from bot.cards.text import receipt_card
from bot.store.database import NotSaved
from bot.store.store import Store
from bot.ui.caller import can_post
from bot.ui.client import Client, Interaction
from bot.ui.rendering import as_edit
from bot.ui.sending import edit_answer, ignoring_discord_failures, post, retrying
from bot.ui.trackers import LiveTracker, TrackerMessage

log = logging.getLogger(__name__)

_REMOVAL_TRIES = 5
_SLOW_POST_SECONDS = 1.0  # after which a post is taken to be waiting on the rate limit
QUIET_SECONDS = 1.0  # seconds without another roll, after which the tracker moves down


def with_tracker_and_pings(card: Card, live: LiveTracker | None, pings: Sequence[int]) -> Card:
    """Returns the card with the tracker below it, if it fits, and pinging the users `pings`."""
    tracker_card = live.card_to_send if live else None
    if tracker_card and not card.tracker and card.can_carry(tracker_card):
        card = card.with_tracker(tracker_card)
    return card.pinging(pings)


def answer_by_tracker(live: LiveTracker | None) -> Card:
    """Returns a blank card that only carries the tracker, or a note that there is no fight."""
    if live and live.fight_goes_on:
        return Card("", tracker=live.card)
    return receipt_card("There is no fight here.")


async def refresh(interaction: Interaction, live: LiveTracker, pings: Sequence[int]) -> None:
    """Leaves one up-to-date tracker below all the channel's other cards.

    `pings` are the users who have yet to be pinged for their turn.
    """
    client = interaction.client
    needs_only_moving = live.is_buried and live.is_up_to_date and not pings  # as after a `/roll`
    if live.fight_goes_on and needs_only_moving:
        # Wait for a pause, so that a burst of rolls moves the tracker only once.
        newest_before_wait = live.newest_post_id
        await asyncio.sleep(QUIET_SECONDS)
        if live.newest_post_id != newest_before_wait:
            return  # the action that posted meanwhile will move the tracker

    if _needs_posting(live, pings):
        await _post(interaction, live, pings)
    was_updated = await _keep_only_newest(client, live)
    if not was_updated:  # its message may have been deleted, so post a new one
        await _post(interaction, live, pings=())
        await _keep_only_newest(client, live)
    client.trackers.drop_if_over(live)


async def keep_from_deletion(interaction: Interaction, pressed: discord.Message) -> None:
    """Makes sure that the message `pressed` stays when its tracker moves on, if it shows one.

    The answer to the press will be a reply to it, which must not point at a deleted message.
    """
    live = interaction.client.trackers.get(pressed.channel.id)
    tracker_message = live.find_message(pressed.id) if live else None
    if not (live and tracker_message):
        return
    tracker_message.replied_to = True  # `_take_off` edits such a message, and never deletes it
    can_edit_later = can_post(interaction) or tracker_message.sent.has_live_token
    if not can_edit_later:  # this press is the last chance to take the tracker off
        live.forget(tracker_message)
        with ignoring_discord_failures():
            await edit_answer(interaction, lambda: _as_edit_without_tracker(pressed))


def _needs_posting(live: LiveTracker, pings: Sequence[int]) -> bool:
    """Returns whether the fight goes on, and has users to ping or later posts below its tracker."""
    return live.fight_goes_on and (bool(pings) or live.is_buried)


async def _post(interaction: Interaction, live: LiveTracker, pings: Sequence[int]) -> None:
    """Posts the tracker as a message of its own, and pings the users `pings` for their turn."""
    async with live.posting_lock:
        if not _needs_posting(live, pings):
            return  # another action moved it while this one waited for the lock
        old_messages = live.messages.copy()
        card = Card("", tracker=live.card_to_send).pinging(pings)
        posting = asyncio.create_task(_post_and_record(interaction, live, card))
        await asyncio.wait([posting], timeout=_SLOW_POST_SECONDS)  # a timeout does not cancel it
        is_rate_limited = not posting.done()
        if is_rate_limited and not live.is_up_to_date:
            # Do not leave a wrong tracker showing while the new one waits.
            await _take_off_each(interaction.client, live, old_messages)
        await posting


async def _post_and_record(interaction: Interaction, live: LiveTracker, card: Card) -> None:
    """Posts the card in the fight's channel, and records its message if Discord takes it."""
    with ignoring_discord_failures():
        sent = await post(interaction, card, live.channel, avoid_a_reply=True)
        live.note_post(sent, card)


async def _keep_only_newest(client: Client, live: LiveTracker) -> bool:
    """Takes the tracker off older messages, and updates the newest. After the fight, none is kept.

    Returns False if the newest could not be updated, so the tracker must be posted anew.
    """
    old_messages = live.messages[:-1] if live.fight_goes_on else live.messages.copy()
    await _take_off_each(client, live, old_messages)
    async with live.editing_lock:
        newest = live.messages[-1] if live.fight_goes_on and live.messages else None
        if newest and not await _try_to_update(client, live, newest):
            live.count_as_buried(newest)
            return False
        await _save_message_id(client, live, newest.sent.message_id if newest else None)
    return True


async def _try_to_update(client: Client, live: LiveTracker, message: TrackerMessage) -> bool:
    """Edits the latest tracker into the message. Returns False if that was needed and failed."""
    tracker_card = live.card_to_send
    if live.is_up_to_date or tracker_card is None:
        return True
    if message.card is None:  # it is from before a restart, and will be replaced
        return True
    if not message.card.can_carry(tracker_card):
        return False
    updated_card = message.card.with_tracker(tracker_card)
    with ignoring_discord_failures():
        await retrying(lambda: message.sent.edit(client, **as_edit(updated_card)))
        message.card = updated_card
        return True
    return False  # the edit failed


async def _save_message_id(client: Client, live: LiveTracker, message_id: int | None) -> None:
    """Saves which message shows the tracker, if any, so that it can be found after a restart."""
    if message_id == live.saved_message_id:
        return
    try:
        await client.database.transact(
            lambda connection: tracker.move(
                Store(connection, live.server), live.channel, message_id
            )
        )
        live.saved_message_id = message_id
    except NotSaved as error:
        log.warning("A tracker's place was not saved: %s", error)


async def _take_off_each(
    client: Client, live: LiveTracker, old_messages: Sequence[TrackerMessage]
) -> None:
    """Takes the tracker off old messages. One that fails stays listed, to be tried next time."""
    async with live.editing_lock:
        for message in old_messages:
            if message not in live.messages:
                continue  # another action has dealt with it meanwhile
            message.removal_tries += 1
            is_finished = await _try_to_take_off(client, live, message)
            if is_finished or message.removal_tries >= _REMOVAL_TRIES:
                live.forget(message)


async def _try_to_take_off(client: Client, live: LiveTracker, message: TrackerMessage) -> bool:
    """Tries to take the tracker off the message. Returns False if it is worth trying again."""
    with ignoring_discord_failures():
        try:
            await retrying(partial(_take_off, client, message))
            live.cannot_remove_old = False
        except discord.NotFound:
            pass  # somebody has deleted the message
        except discord.Forbidden:
            live.cannot_remove_old = True
        return True
    return False  # some other failure, such as a dropped connection


async def _take_off(client: Client, message: TrackerMessage) -> None:
    """Edits the tracker off a message. One with no text, ping or reply to keep is deleted."""
    sent, card = message.sent, message.card
    if card is None:
        await _take_off_after_restart(client, message)
    elif not card.is_blank or card.pings or message.replied_to:
        await sent.edit(client, **as_edit(without_tracker(card)))
    else:
        await sent.delete(client)


async def _take_off_after_restart(client: Client, message: TrackerMessage) -> None:
    """Takes the tracker off a message from before a restart, whose card is not remembered."""
    # The bot may lack permission to fetch the message, but an edit returns it too.
    fetched = await message.sent.edit(client, view=None)  # removes its buttons
    if not any((embed.title or "").startswith(TRACKER_TITLE) for embed in fetched.embeds):
        return  # the tracker is off already
    has_more_than_the_tracker = len(fetched.embeds) > 1 or fetched.content
    if has_more_than_the_tracker or message.replied_to:
        await message.sent.edit(client, **_as_edit_without_tracker(fetched))
    else:
        await message.sent.delete(client)


def _as_edit_without_tracker(message: discord.Message) -> dict[str, Any]:
    """Returns the discord.py arguments that take the tracker, its last embed, off a message."""
    *card_embeds, tracker_embed = message.embeds
    if card_embeds:
        return {"embeds": card_embeds, "view": None}
    # A message cannot be empty, so one line of the tracker's title stays.
    return as_edit(tracker_stub(tracker_embed.title or ""))
