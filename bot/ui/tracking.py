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
QUIET = 1.0  # seconds without another roll, after which the tracker moves down


def with_tracker_and_pings(card: Card, live: LiveTracker | None, pings: Sequence[int]) -> Card:
    """Returns an action's last public card with the turn's pings and, if it fits, the tracker."""
    shown = live.card_to_send if live else None
    if shown and not card.tracker and card.can_carry(shown):
        card = card.with_tracker(shown)
    return card.pinging(pings)


def answer_by_tracker(live: LiveTracker | None) -> Card:
    """Returns the answer of an action that has no card of its own, such as `/fight show`."""
    if live and live.fight_goes_on:
        return Card("", tracker=live.card)
    return receipt_card("There is no fight here.")


async def refresh(interaction: Interaction, live: LiveTracker, pings: Sequence[int]) -> None:
    """Leaves one up-to-date tracker below all the channel's other cards.

    `pings` are the users who have yet to be pinged for their turn.
    """
    # A roll has been posted below the tracker, but nothing in the fight has changed.
    needs_only_moving = live.is_buried and live.is_up_to_date and not pings
    if live.fight_goes_on and needs_only_moving:  # the move can wait until the channel is quiet
        newest = live.newest_post_id
        await asyncio.sleep(QUIET)
        if live.newest_post_id != newest:
            return  # the action that posted meanwhile will move the tracker
    if _needs_posting(live, pings):
        await _post(interaction, live, pings)
    was_updated = await _keep_only_newest(interaction.client, live)
    if not was_updated:  # as when its message has been deleted, so a new one takes its place
        await _post(interaction, live, ())
        await _keep_only_newest(interaction.client, live)
    interaction.client.trackers.drop_if_over(live)


async def keep_from_deletion(interaction: Interaction, pressed: discord.Message) -> None:
    """Keeps a tracker's message from being deleted, since a reply to it would point at nothing.

    `pressed` is the message whose button was pressed. The message stays, and loses its tracker.
    """
    live = interaction.client.trackers.get(pressed.channel.id)
    tracker_message = live.find_message(pressed.id) if live else None
    if not (live and tracker_message):
        return
    tracker_message.replied_to = True
    # A later edit needs access to the channel, or the message's token, which lasts 15 minutes.
    can_edit_later = can_post(interaction) or tracker_message.sent.has_live_token
    if not can_edit_later:  # so take the tracker off now, through this press
        live.forget(tracker_message)
        with ignoring_discord_failures():
            await edit_answer(interaction, lambda: _as_edit_without_tracker(pressed))


def _needs_posting(live: LiveTracker, pings: Sequence[int]) -> bool:
    """Returns whether the fight goes on, and has users to ping or later posts below its tracker."""
    return live.fight_goes_on and (bool(pings) or live.is_buried)


async def _post(interaction: Interaction, live: LiveTracker, pings: Sequence[int]) -> None:
    """Posts the tracker as a message of its own, and pings the users `pings` for their turn.

    The old trackers are normally removed afterwards. But if Discord's rate limit holds the post
    back and they are out of date, they are removed at once.
    """
    async with live.posting_lock:
        if not _needs_posting(live, pings):
            return  # another action moved it while this one waited for the lock
        old_trackers = live.messages[:]
        card = Card("", tracker=live.card_to_send).pinging(pings)
        sending = asyncio.create_task(_post_and_record(interaction, live, card))
        await asyncio.wait([sending], timeout=_SLOW_POST_SECONDS)  # a timeout does not cancel it
        is_held_back = not sending.done()
        if is_held_back and not live.is_up_to_date:
            await _take_off_each(interaction.client, live, old_trackers)
        await sending


async def _post_and_record(interaction: Interaction, live: LiveTracker, card: Card) -> None:
    """Posts the card in the fight's channel, and records its message if Discord takes it."""
    with ignoring_discord_failures():
        sent = await post(interaction, card, live.channel, avoid_a_reply=True)
        live.note_post(sent, card)


async def _keep_only_newest(client: Client, live: LiveTracker) -> bool:
    """Takes the tracker off all but the newest message, and brings that one up to date.

    Returns False if that message could not be updated, so the tracker must be posted anew.
    """
    old_trackers = live.messages[:-1] if live.fight_goes_on else live.messages[:]
    await _take_off_each(client, live, old_trackers)
    async with live.editing_lock:
        newest = live.messages[-1] if live.fight_goes_on and live.messages else None
        if newest and not await _brought_up_to_date(client, live, newest):
            live.count_as_buried(newest)
            return False
        message_id = newest.sent.message_id if newest else None
        if message_id != live.saved_message_id:
            await _save_message_id(client, live, message_id)
    return True


async def _brought_up_to_date(
    client: Client, live: LiveTracker, tracker_message: TrackerMessage
) -> bool:
    """Updates the tracker on a message. Returns False if it needed an edit and did not get one."""
    tracker_card = live.card_to_send
    if live.is_up_to_date or tracker_card is None:
        return True
    if tracker_message.card is None:  # the message is from before a restart, and will be replaced
        return True
    if not tracker_message.card.can_carry(tracker_card):
        return False
    return await _edited(client, tracker_message, tracker_message.card.with_tracker(tracker_card))


async def _save_message_id(client: Client, live: LiveTracker, message: int | None) -> None:
    """Saves which message shows the tracker, so that it can be retired after a restart."""
    try:
        await client.database.transact(
            lambda connection: tracker.move(Store(connection, live.server), live.channel, message)
        )
        live.saved_message_id = message
    except NotSaved as error:
        log.warning("A tracker's place was not saved: %s", error)


async def _edited(client: Client, tracker_message: TrackerMessage, card: Card) -> bool:
    """Edits the message into `card`, and returns whether Discord took the edit."""
    with ignoring_discord_failures():
        await retrying(lambda: tracker_message.sent.edit(client, **as_edit(card)))
        tracker_message.card = card
        return True
    return False  # `ignoring_discord_failures` swallowed a failure


async def _take_off_each(client: Client, live: LiveTracker, old: Sequence[TrackerMessage]) -> None:
    """Takes the tracker off old messages. One that Discord fails on is tried again next time."""
    async with live.editing_lock:
        for tracker_message in old:
            if tracker_message not in live.messages:
                continue  # another action has retired it meanwhile
            tracker_message.removal_tries += 1
            is_settled = await _try_to_take_off(client, live, tracker_message)
            if is_settled or tracker_message.removal_tries >= _REMOVAL_TRIES:
                live.forget(tracker_message)


async def _try_to_take_off(
    client: Client, live: LiveTracker, tracker_message: TrackerMessage
) -> bool:
    """Returns False if a retry may help, and True if the tracker is gone or Discord forbids it."""
    with ignoring_discord_failures():
        try:
            await retrying(partial(_take_off, client, tracker_message))
            live.cannot_remove_old = False
        except discord.NotFound:
            pass  # somebody has deleted it
        except discord.Forbidden:
            live.cannot_remove_old = True
        return True
    return False  # `ignoring_discord_failures` swallowed a failure


async def _take_off(client: Client, tracker_message: TrackerMessage) -> None:
    """Edits the tracker off a message, or deletes the message if nothing else needs it."""
    sent, card = tracker_message.sent, tracker_message.card
    if card is None:
        await _take_off_after_restart(client, tracker_message)
    elif card.is_blank and not (card.pings or tracker_message.replied_to):
        await sent.delete(client)
    else:
        await sent.edit(client, **as_edit(without_tracker(card)))


async def _take_off_after_restart(client: Client, tracker_message: TrackerMessage) -> None:
    """Takes the tracker off a message from before a restart, whose card is not remembered."""
    # Removing the buttons also returns the message, which the bot may lack permission to fetch.
    message = await tracker_message.sent.edit(client, view=None)
    if not any((embed.title or "").startswith(TRACKER_TITLE) for embed in message.embeds):
        return
    has_more_than_the_tracker = len(message.embeds) > 1 or message.content
    if has_more_than_the_tracker or tracker_message.replied_to:
        await tracker_message.sent.edit(client, **_as_edit_without_tracker(message))
    else:
        await tracker_message.sent.delete(client)


def _as_edit_without_tracker(message: discord.Message) -> dict[str, Any]:
    """Returns the edit that takes the tracker, which is the last embed, off a message."""
    *card_embeds, tracker_embed = message.embeds
    if card_embeds:
        return {"embeds": card_embeds, "view": None}
    return as_edit(tracker_stub(tracker_embed.title or ""))
