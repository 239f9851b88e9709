"""Keeping each fight's one tracker at the foot of its channel, in few requests.

The tracker rides on an action's own card where it can, and is edited off the card before. It is
posted by itself only below a card with buttons, such as a roll.
"""

import asyncio
from collections.abc import Sequence
from functools import partial

import discord

from bot.actions.fight import tracker
from bot.cards.card import Card
from bot.cards.fights import TRACKER_TITLE, tracker_stub
from bot.cards.text import receipt
from bot.store.store import Store
from bot.ui.client import Client, Interaction
from bot.ui.rendering import as_edit
from bot.ui.sending import post, retrying, tolerating_discord
from bot.ui.sent import SentMessage
from bot.ui.trackers import LiveTracker, Showing

_MOST_TO_RETRY = 5
QUIET = 1.0  # seconds without another roll, after which the tracker moves down


def with_tracker(card: Card, live: LiveTracker | None, pings: Sequence[int]) -> Card:
    """Returns an action's last public card with the turn's pings and, if it fits, the tracker."""
    shown = live.to_show if live else None
    rides = shown and not card.tracker and card.can_carry(shown)
    return (card.carrying(shown) if rides else card).pinging(pings)


def alone(live: LiveTracker | None) -> Card:
    """Returns the answer of an action that has no card of its own, such as `/fight show`."""
    return Card("", tracker=live.card) if live and live.card else receipt("There is no fight here.")


async def refresh(interaction: Interaction, live: LiveTracker, pings: Sequence[int]) -> None:
    """Leaves one current tracker at the foot of the channel. `pings` have yet to be sent."""
    if live.card and live.is_buried and live.is_current and not pings:
        newest = live.newest_post
        await asyncio.sleep(QUIET)
        if live.newest_post != newest:
            return  # whoever posted that moves it
    if live.card and (pings or live.is_buried):
        await _post(interaction, live, pings)
    if not await _tidy(interaction.client, live):
        await _post(interaction, live, ())
        await _tidy(interaction.client, live)
    interaction.client.trackers.drop_if_over(live)


async def _post(interaction: Interaction, live: LiveTracker, pings: Sequence[int]) -> None:
    async with live.posting:
        if not (live.card and (pings or live.is_buried)):
            return  # another action has moved it meanwhile
        card = Card("", tracker=live.to_show).pinging(pings)
        # A post can wait for seconds on the channel's rate limit, so the old ones go meanwhile.
        retiring = asyncio.create_task(_retire(interaction.client, live, live.messages[:]))
        try:
            live.note_post(await post(interaction, card, live.channel, unthreaded=True), card)
        finally:
            await retiring


async def _tidy(client: Client, live: LiveTracker) -> bool:
    """Retires all but the last message, and updates that one. Returns False if it is lost."""
    await _retire(client, live, live.messages[:-1] if live.card else live.messages[:])
    async with live.tidying:
        last = live.messages[-1] if live.card and live.messages else None
        if last and last.card and not live.is_current:
            card = last.card.carrying(live.to_show)
            if not (
                last.card.can_carry(live.to_show or card) and await _edited(client, last, card)
            ):
                live.newest_post = max(live.newest_post, last.sent.message + 1)
                return False
        if (message := last.sent.message if last else None) != live.saved:
            live.saved = message
            await client.database.transact(
                lambda connection: tracker.move(
                    Store(connection, live.server), live.channel, message
                )
            )
    return True


async def _edited(client: Client, showing: Showing, card: Card) -> bool:
    with tolerating_discord():
        await retrying(lambda: showing.sent.edit(client, **as_edit(card)))
        showing.card = card
        return True
    return False


async def _retire(client: Client, live: LiveTracker, old: Sequence[Showing]) -> None:
    """Takes the tracker off old messages. One that Discord fails on is tried again next time."""
    async with live.tidying:
        for showing in filter(live.messages.__contains__, old):
            with tolerating_discord():
                try:
                    await retrying(partial(_take_off, client, showing))
                    live.stuck = False
                except discord.NotFound:
                    pass  # somebody has deleted it
                except discord.Forbidden:
                    live.stuck = True
                live.messages.remove(showing)
        del live.messages[:-_MOST_TO_RETRY]


async def _take_off(client: Client, showing: Showing) -> None:
    sent, card = showing.sent, showing.card
    if card is None:
        await _take_off_unknown(client, sent)
    elif card.title or card.text:
        await sent.edit(client, **as_edit(card.carrying(None)))
    elif card.tracker and (card.pings or showing.replied_to):
        await sent.edit(client, **as_edit(tracker_stub(card.tracker.title)))
    else:
        await sent.delete(client)


async def _take_off_unknown(client: Client, sent: SentMessage) -> None:
    # Reading a message needs a permission that the bot does not ask for, but an edit returns it.
    message = await sent.edit(client, view=None)
    titles = [embed.title or "" for embed in message.embeds]
    if len(titles) > 1:
        await sent.edit(client, embeds=message.embeds[:1])
    elif titles and titles[0].startswith(TRACKER_TITLE):
        stub = as_edit(tracker_stub(titles[0]))
        await (sent.edit(client, **stub) if message.content else sent.delete(client))
