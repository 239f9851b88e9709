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
from bot.ui.trackers import LiveTracker, Showing

log = logging.getLogger(__name__)

_REMOVAL_TRIES = 5
_SLOW_POST = 1.0  # seconds, after which a post is taken to be waiting on the rate limit
QUIET = 1.0  # seconds without another roll, after which the tracker moves down


def with_tracker(card: Card, live: LiveTracker | None, pings: Sequence[int]) -> Card:
    """Returns an action's last public card with the turn's pings and, if it fits, the tracker."""
    shown = live.to_show if live else None
    if shown and not card.tracker and card.can_carry(shown):
        card = card.with_tracker(shown)
    return card.pinging(pings)


def alone(live: LiveTracker | None) -> Card:
    """Returns the answer of an action that has no card of its own, such as `/fight show`."""
    if live and live.fight_goes_on:
        return Card("", tracker=live.card)
    return receipt_card("There is no fight here.")


async def refresh(interaction: Interaction, live: LiveTracker, pings: Sequence[int]) -> None:
    """Leaves one up-to-date tracker below all the channel's other cards.

    `pings` are the users who have yet to be pinged for their turn.
    """
    # A roll has been posted below the tracker, but nothing in the fight has changed.
    needs_only_moving = live.is_buried and live.is_current and not pings
    if live.fight_goes_on and needs_only_moving:  # the move can wait until the channel is quiet
        newest = live.newest_post
        await asyncio.sleep(QUIET)
        if live.newest_post != newest:
            return  # the action that posted meanwhile will move the tracker
    if _needs_posting(live, pings):
        await _post(interaction, live, pings)
    was_updated = await _update_last_and_remove_rest(interaction.client, live)
    if not was_updated:  # as when its message has been deleted, so a new one takes its place
        await _post(interaction, live, ())
        await _update_last_and_remove_rest(interaction.client, live)
    interaction.client.trackers.drop_if_over(live)


async def before_replying_to(interaction: Interaction, pressed: discord.Message) -> None:
    """Keeps a tracker's message from being deleted, since a reply to it would point at nothing.

    `pressed` is the message whose button was pressed. The message stays, and loses its tracker.
    """
    live = interaction.client.trackers.get(pressed.channel.id)
    showing = live.showing_on(pressed.id) if live else None
    if not (live and showing):
        return
    showing.replied_to = True
    # A later edit needs access to the channel, or the message's token, which lasts 15 minutes.
    can_edit_later = can_post(interaction) or showing.sent.has_live_token
    if not can_edit_later:  # so take the tracker off now, through this press
        live.forget(showing)
        with ignoring_discord_failures():
            await edit_answer(interaction, lambda: _what_stays_of(pressed))


def _needs_posting(live: LiveTracker, pings: Sequence[int]) -> bool:
    """Returns whether the fight goes on, and has users to ping or later posts below its tracker."""
    return live.fight_goes_on and (bool(pings) or live.is_buried)


async def _post(interaction: Interaction, live: LiveTracker, pings: Sequence[int]) -> None:
    """Posts the tracker as a message of its own, and pings the users `pings` for their turn.

    The old trackers are normally removed afterwards. But if Discord's rate limit holds the post
    back and they are out of date, they are removed at once.
    """
    async with live.posting:
        if not _needs_posting(live, pings):
            return  # another action moved it while this one waited for the lock
        old_trackers = live.messages[:]
        card = Card("", tracker=live.to_show).pinging(pings)
        sending = asyncio.create_task(_send(interaction, live, card))
        await asyncio.wait([sending], timeout=_SLOW_POST)  # a timeout does not cancel it
        is_held_back = not sending.done()
        if is_held_back and not live.is_current:
            await _retire(interaction.client, live, old_trackers)
        await sending


async def _send(interaction: Interaction, live: LiveTracker, card: Card) -> None:
    """Posts the card in the fight's channel, and records its message if Discord takes it."""
    with ignoring_discord_failures():
        sent = await post(interaction, card, live.channel, avoid_a_reply=True)
        live.note_post(sent, card)


async def _update_last_and_remove_rest(client: Client, live: LiveTracker) -> bool:
    """Takes the tracker off all but the newest message, and brings that one up to date.

    Returns False if that message could not be updated, so the tracker must be posted anew.
    """
    old_trackers = live.messages[:-1] if live.fight_goes_on else live.messages[:]
    await _retire(client, live, old_trackers)
    async with live.tidying:
        newest = live.messages[-1] if live.fight_goes_on and live.messages else None
        if newest and not await _brought_up_to_date(client, live, newest):
            live.give_up_on(newest)
            return False
        message_id = newest.sent.message_id if newest else None
        if message_id != live.saved:
            await _save(client, live, message_id)
    return True


async def _brought_up_to_date(client: Client, live: LiveTracker, showing: Showing) -> bool:
    """Updates the tracker on a message. Returns False if it needed an edit and did not get one."""
    tracker_card = live.to_show
    if live.is_current or tracker_card is None:
        return True
    if showing.card is None:  # the message is from before a restart, and will be replaced
        return True
    if not showing.card.can_carry(tracker_card):
        return False
    return await _edited(client, showing, showing.card.with_tracker(tracker_card))


async def _save(client: Client, live: LiveTracker, message: int | None) -> None:
    """Saves which message shows the tracker, so that it can be retired after a restart."""
    try:
        await client.database.transact(
            lambda connection: tracker.move(Store(connection, live.server), live.channel, message)
        )
        live.saved = message
    except NotSaved as error:
        log.warning("A tracker's place was not saved: %s", error)


async def _edited(client: Client, showing: Showing, card: Card) -> bool:
    """Edits the message into `card`, and returns whether Discord took the edit."""
    with ignoring_discord_failures():
        await retrying(lambda: showing.sent.edit(client, **as_edit(card)))
        showing.card = card
        return True
    return False  # `ignoring_discord_failures` swallowed a failure


async def _retire(client: Client, live: LiveTracker, old: Sequence[Showing]) -> None:
    """Takes the tracker off old messages. One that Discord fails on is tried again next time."""
    async with live.tidying:
        for showing in old:
            if showing not in live.messages:
                continue  # another action has retired it meanwhile
            showing.removal_tries += 1
            is_settled = await _try_to_take_off(client, live, showing)
            if is_settled or showing.removal_tries >= _REMOVAL_TRIES:
                live.forget(showing)


async def _try_to_take_off(client: Client, live: LiveTracker, showing: Showing) -> bool:
    """Returns False if a retry may help, and True if the tracker is gone or Discord forbids it."""
    with ignoring_discord_failures():
        try:
            await retrying(partial(_take_off, client, showing))
            live.cannot_remove = False
        except discord.NotFound:
            pass  # somebody has deleted it
        except discord.Forbidden:
            live.cannot_remove = True
        return True
    return False  # `ignoring_discord_failures` swallowed a failure


async def _take_off(client: Client, showing: Showing) -> None:
    """Edits the tracker off a message, or deletes the message if nothing else needs it."""
    sent, card = showing.sent, showing.card
    if card is None:
        await _take_off_unknown(client, showing)
    elif card.is_blank and not (card.pings or showing.replied_to):
        await sent.delete(client)
    else:
        await sent.edit(client, **as_edit(without_tracker(card)))


async def _take_off_unknown(client: Client, showing: Showing) -> None:
    """Takes the tracker off a message from before a restart, whose card is not remembered."""
    # Removing the buttons also returns the message, which the bot may lack permission to fetch.
    message = await showing.sent.edit(client, view=None)
    if not any((embed.title or "").startswith(TRACKER_TITLE) for embed in message.embeds):
        return
    has_more_than_the_tracker = len(message.embeds) > 1 or message.content
    if has_more_than_the_tracker or showing.replied_to:
        await showing.sent.edit(client, **_what_stays_of(message))
    else:
        await showing.sent.delete(client)


def _what_stays_of(message: discord.Message) -> dict[str, Any]:
    """Returns the edit that takes the tracker, which is the last embed, off a message."""
    *card_embeds, tracker_embed = message.embeds
    if card_embeds:
        return {"embeds": card_embeds, "view": None}
    return as_edit(tracker_stub(tracker_embed.title or ""))
