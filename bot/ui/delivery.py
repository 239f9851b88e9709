"""Sending a reply: the answer, further cards, marks on earlier cards, and trackers."""

import asyncio
import logging

import discord

from bot.actions.perform import Reply
from bot.cards.card import Card, Form, Mark, Verb
from bot.cards.fights import BEGUN_ELSEWHERE
from bot.cards.settings import unreached_card
from bot.cards.text import receipt_card, refusal_card
from bot.ui import tracking
from bot.ui.caller import can_post
from bot.ui.client import Interaction
from bot.ui.marking import mark_cards
from bot.ui.rendering import as_edit, as_edit_of_buttons, as_modal, buttons_on, embeds_that_wait
from bot.ui.sending import (
    DISCORD_FAILURES,
    defer,
    edit_answer,
    first_response,
    ignoring_discord_failures,
    is_answered,
    post,
    post_in_channel,
    rewrite,
)
from bot.ui.sent import SentMessage

log = logging.getLogger(__name__)


async def deliver(interaction: Interaction, reply: Reply) -> None:
    """Sends every part of a reply, even if Discord refuses an earlier part."""
    answer = reply.answer
    if isinstance(answer, Form):
        with ignoring_discord_failures():
            await _open_form(interaction, answer)
        return
    here = interaction.channel_id or 0
    if not isinstance(answer, Card):  # the action has no card of its own, as with `/fight show`
        answer = tracking.answer_by_tracker(interaction.client.trackers.get(here))
    delivery = _Delivery(interaction, reply, [(here, answer), *reply.notices])
    await delivery.send_cards()
    await delivery.update_marks_and_trackers()
    await _report_unreached(interaction, delivery.unreached_channels() - {here}, answer)


class _Delivery:
    """A reply on its way to Discord, and what each channel is still owed."""

    def __init__(
        self, interaction: Interaction, reply: Reply, cards: list[tuple[int, Card]]
    ) -> None:
        """`cards` are (channel, card) pairs, in the order of sending. The first is the answer."""
        self._interaction, self._reply, self._cards = interaction, reply, cards
        # By channel, the index of its last new public card. A later index overwrites an earlier.
        self._last_public_index = {
            channel: index
            for index, (channel, card) in enumerate(cards)
            if _is_new_and_public(card)
        }
        self._channels_awaiting_a_public_card = set(self._last_public_index)
        # By channel whose fight changed, the users who have yet to be pinged for their turn.
        self._owed_pings = {
            update.channel: update.card.pings if update.card else ()
            for update in reply.tracker_updates
        }
        channels_affected = [*self._last_public_index, *self._owed_pings]
        self._trackers = interaction.client.trackers.in_channels(channels_affected)

    async def send_cards(self) -> None:
        """Sends each card. A changed fight's tracker goes on its channel's last public card."""
        for index, (channel, card) in enumerate(self._cards):
            is_last_public_card = self._last_public_index.get(channel) == index
            fight_changed = channel in self._owed_pings  # it is a key even with nobody to ping
            carries_tracker = is_last_public_card and fight_changed
            if carries_tracker:
                tracker = self._trackers.get(channel)
                card = tracking.with_tracker_and_pings(card, tracker, self._owed_pings[channel])
            sent = await self._send(channel, card, is_the_answer=index == 0)
            if sent and not sent.private:
                self._note_public_post(channel, sent, card)
                if carries_tracker:
                    self._owed_pings[channel] = ()

    async def _send(self, channel: int, card: Card, *, is_the_answer: bool) -> SentMessage | None:
        """Sends one card, and returns its new message. An edit or a failure gives None."""
        with ignoring_discord_failures():
            if is_the_answer:
                sent = await _send_answer(self._interaction, card, self._reply)
            else:
                sent = await _send_notice(self._interaction, channel, card)
            if sent:
                sent.waiting_embeds = embeds_that_wait(card)  # for redrawing it once answered
                _remember(self._interaction, sent, self._reply)
            return sent
        return None

    def _note_public_post(self, channel: int, sent: SentMessage, card: Card) -> None:
        self._channels_awaiting_a_public_card.discard(channel)
        if tracker := self._trackers.get(channel):
            tracker.note_post(sent, card)

    async def update_marks_and_trackers(self) -> None:
        """Marks earlier cards, and refreshes each tracker with any pings that no card delivered."""
        refreshes = [
            tracking.refresh(self._interaction, tracker, self._owed_pings.get(channel, ()))
            for channel, tracker in self._trackers.items()
        ]
        if self._reply.earlier_card_changes or refreshes:
            await asyncio.gather(
                mark_cards(self._interaction, self._reply.earlier_card_changes), *refreshes
            )

    def unreached_channels(self) -> set[int]:
        """Returns the channels where every public card failed, or the tracker was not updated."""
        channels_with_a_stale_tracker = {
            channel
            for channel, tracker in self._trackers.items()
            if tracker.fight_goes_on and tracker.is_buried and not tracker.is_up_to_date
        }
        return self._channels_awaiting_a_public_card | channels_with_a_stale_tracker


async def _report_unreached(
    interaction: Interaction, unreached_channels: set[int], answer: Card
) -> None:
    """Tells the user of any channels that the bot could not post in. `answer` is already sent."""
    if not unreached_channels:
        return
    report = unreached_card(sorted(unreached_channels))
    with ignoring_discord_failures():
        if answer == BEGUN_ELSEWHERE:  # "The fight has begun where the party sits" would mislead
            await rewrite(interaction, report)
        else:
            await post(interaction, report)


def _is_new_and_public(card: Card) -> bool:
    return not (card.private or card.replaces_message_id)


async def _open_form(interaction: Interaction, form: Form) -> None:
    if is_answered(interaction):  # Discord opens a form only as the first response
        await deliver(
            interaction, Reply(refusal_card("I was too slow to open the form. Try again."))
        )
    else:
        await first_response(interaction, lambda: interaction.response.send_modal(as_modal(form)))


async def _send_answer(interaction: Interaction, card: Card, reply: Reply) -> SentMessage | None:
    """Sends the answer, and returns its message if that is a new one.

    If that fails after a change was saved, it posts in the channel instead, so that the user does
    not repeat the command. If nothing was saved, the error is raised.
    """
    try:
        if pressed := interaction.message:
            return await _answer_press(interaction, pressed, card, reply)
        return await _answer_command(interaction, card)
    except DISCORD_FAILURES as error:
        if not reply.has_saved_changes:
            raise
        log.warning("Discord did not take an answer: %s", error)
    if not _is_new_and_public(card):  # it cannot go in the channel, so a short notice does
        notice = f"{interaction.user.display_name}, that was saved, but my answer was lost."
        card = receipt_card(f"{notice} `/log` shows it.").pinging([interaction.user.id])
    return await post_in_channel(interaction, card, interaction.channel_id or 0)


async def _answer_command(interaction: Interaction, card: Card) -> SentMessage | None:
    """Answers a slash command. Returns the new message, or None if it edited the deferral."""
    was_deferred = is_answered(interaction)
    if not was_deferred:
        return await post(interaction, card)
    if card.private:
        await rewrite(interaction, card)
        return None
    # The "thinking…" message is private, and an edit cannot make it public, so a new one is posted.
    with ignoring_discord_failures():
        if can_post(interaction):
            await interaction.delete_original_response()
        else:  # a public follow-up needs a finished original response to follow
            await interaction.edit_original_response(content="Done.")
    return await post(interaction, card, avoid_a_reply=True)


async def _answer_press(
    interaction: Interaction, pressed: discord.Message, card: Card, reply: Reply
) -> SentMessage | None:
    """Answers a press on the message `pressed` with `card`.

    Returns the new message, or None if the pressed one was rewritten as the card.
    """
    if _should_rewrite(pressed, card, reply):
        await _rewrite_pressed(interaction, pressed, card)
        return None
    if not card.private:
        await tracking.keep_from_deletion(interaction, pressed)
    # Discord shows an answer as a reply to the pressed message. If only its user can see that
    # message, everyone else would see a broken reply, so the card is sent by itself.
    must_not_be_a_reply = pressed.flags.ephemeral and not card.private and can_post(interaction)
    if must_not_be_a_reply:
        await _acknowledge_private(interaction, pressed, reply)
        return await post(interaction, card, avoid_a_reply=True)
    await _update_pressed_card(interaction, pressed, reply)
    return await post(interaction, card)


def _used_up_a_button(pressed: discord.Message, reply: Reply) -> bool:
    """Returns whether the action has used up a button on the pressed message."""
    return any(
        reply.earlier_card_changes.get(button.key) is Mark.SPENT for button in buttons_on(pressed)
    )


def _should_rewrite(pressed: discord.Message, card: Card, reply: Reply) -> bool:
    """Returns whether `card` should overwrite the message whose button was pressed."""
    if card.private != pressed.flags.ephemeral:
        return False  # an edit cannot change who sees a message
    if card.replaces_message_id == pressed.id:
        return True
    return card.private and _used_up_a_button(pressed, reply)


async def _rewrite_pressed(interaction: Interaction, pressed: discord.Message, card: Card) -> None:
    """Turns the pressed message into the card, once any other edit of it has finished."""
    lock = interaction.client.edit_lock(pressed.id)
    # Discord allows 3 seconds for a first response, and another edit may hold the lock for longer.
    if lock.locked():
        await defer(interaction)
    async with lock:
        await rewrite(interaction, card)


async def _acknowledge_private(
    interaction: Interaction, pressed: discord.Message, reply: Reply
) -> None:
    """Acknowledges a press on a private card. One that only asked something is then deleted."""
    only_asks = not any(embed.title for embed in pressed.embeds)  # such cards have no title
    if only_asks and _used_up_a_button(pressed, reply):
        await defer(interaction)
        with ignoring_discord_failures():
            await interaction.delete_original_response()  # after a press, that is `pressed`
    else:
        await _update_pressed_card(interaction, pressed, reply)
        await defer(interaction)


async def _update_pressed_card(
    interaction: Interaction, pressed: discord.Message, reply: Reply
) -> None:
    """Takes used-up buttons off the pressed card. A private one may be redrawn whole instead."""
    marks = reply.earlier_card_changes
    unspent = [button for button in buttons_on(pressed) if marks.get(button.key) is not Mark.SPENT]
    with ignoring_discord_failures():
        if reply.redrawn_pressed_card and pressed.flags.ephemeral:
            await rewrite(interaction, reply.redrawn_pressed_card)
        elif _used_up_a_button(pressed, reply):
            await edit_answer(interaction, lambda: as_edit_of_buttons(unspent, pressed.embeds))


async def _send_notice(interaction: Interaction, channel: int, card: Card) -> SentMessage | None:
    """Sends a card other than the answer. Returns its message, or None if it edited an old one."""
    if card.replaces_message_id:
        old_message = SentMessage(channel, message_id=card.replaces_message_id)
        async with interaction.client.edit_lock(card.replaces_message_id):
            await old_message.edit(interaction.client, **as_edit(card))
        return None
    return await post(interaction, card, channel, avoid_a_reply=True)


def _remember(interaction: Interaction, sent: SentMessage, reply: Reply) -> None:
    """Remembers a sent card, so that a later action can remove its buttons or show it as undone.

    The card is found again by its buttons' keys or, if it is public, by its log entry's key.
    """
    button_keys = {button.key for button in sent.buttons}  # such as the ids of their offers
    # The only private card that can go stale is the one that asks for a target, with GO buttons.
    asks_for_a_target = any(button.id.startswith(f"{Verb.GO}|") for button in sent.buttons)
    recent_cards = interaction.client.recent_cards
    if sent.private and asks_for_a_target:
        recent_cards.add(interaction.guild_id or 0, button_keys, sent)
    elif reply.log_entry_key and not sent.private:
        recent_cards.add(interaction.guild_id or 0, {reply.log_entry_key, *button_keys}, sent)
