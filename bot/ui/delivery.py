"""Sending a reply: the answer, further cards, marks on earlier cards, and trackers."""

import asyncio
import logging
from collections.abc import Collection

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
    if isinstance(reply.answer, Form):
        with ignoring_discord_failures():
            await _open_form(interaction, reply.answer)
        return
    here = interaction.channel_id or 0
    trackers = interaction.client.trackers
    # An action with no card of its own, such as `/fight show`, is answered by the tracker.
    answer = (
        reply.answer
        if isinstance(reply.answer, Card)
        else tracking.answer_by_tracker(trackers.get(here))
    )
    delivery = _Delivery(interaction, reply, [(here, answer), *reply.notices])
    await delivery.send_cards()
    await delivery.update_marks_and_trackers()
    await _report_unreached(interaction, delivery.unreached() - {here}, answer)


class _Delivery:
    """A reply on its way to Discord, and what each channel is still owed."""

    def __init__(
        self, interaction: Interaction, reply: Reply, cards: list[tuple[int, Card]]
    ) -> None:
        """`cards` are all that are to be sent, each with its channel. The first is the answer."""
        self._interaction, self._reply, self._cards = interaction, reply, cards
        # The index in `cards` of each channel's last public card.
        self._last_public_index = {
            channel: index
            for index, (channel, card) in enumerate(cards)
            if _is_new_and_public(card)
        }
        # In each channel whose fight changed, the users who have yet to be pinged for their turn.
        self._owed_pings = {
            update.channel: update.card.pings if update.card else ()
            for update in reply.tracker_updates
        }
        self._channels_awaiting_a_public_card = set(self._last_public_index)
        self._trackers = interaction.client.trackers.in_channels(
            [*self._last_public_index, *self._owed_pings]
        )

    async def send_cards(self) -> None:
        """Sends each card. A changed fight's tracker goes on its channel's last public card."""
        for index, (channel, card) in enumerate(self._cards):
            tracker = self._trackers.get(channel)
            is_its_last_post = self._last_public_index.get(channel) == index
            its_fight_changed = channel in self._owed_pings
            carries_tracker = is_its_last_post and its_fight_changed
            if carries_tracker:
                card = tracking.with_tracker_and_pings(card, tracker, self._owed_pings[channel])
            sent = await _send(
                self._interaction, channel, card, self._reply, is_the_answer=index == 0
            )
            if sent and not sent.private:
                self._note_posted(sent, card, channel, had_the_pings=carries_tracker)

    def _note_posted(
        self, sent: SentMessage, card: Card, channel: int, *, had_the_pings: bool
    ) -> None:
        """Records that a public card reached `channel`, and whether the turn's pings went too."""
        self._channels_awaiting_a_public_card.discard(channel)
        if tracker := self._trackers.get(channel):
            tracker.note_post(sent, card)
        if had_the_pings:
            self._owed_pings[channel] = ()

    async def update_marks_and_trackers(self) -> None:
        """Marks earlier cards, and refreshes each tracker with any pings that no card delivered."""
        refreshes = [
            tracking.refresh(self._interaction, tracker, self._owed_pings.get(channel, ()))
            for channel, tracker in self._trackers.items()
        ]
        if self._reply.marks or refreshes:
            await asyncio.gather(mark_cards(self._interaction, self._reply.marks), *refreshes)

    def unreached(self) -> set[int]:
        """Returns the channels where every public card failed, or the tracker was not updated."""
        # A tracker that is out of date, and has other posts below it, is no use to anyone there.
        tracker_not_updated = {
            channel
            for channel, tracker in self._trackers.items()
            if tracker.fight_goes_on and tracker.is_buried and not tracker.is_up_to_date
        }
        return self._channels_awaiting_a_public_card | tracker_not_updated


async def _send(
    interaction: Interaction, channel: int, card: Card, reply: Reply, *, is_the_answer: bool
) -> SentMessage | None:
    """Sends one card of the reply. Returns None if that made no new message, or Discord refused."""
    with ignoring_discord_failures():
        if is_the_answer:
            sent = await _send_answer(interaction, card, reply)
        else:
            sent = await _send_notice(interaction, channel, card)
        if sent:
            sent.waiting_embeds = embeds_that_wait(
                card
            )  # kept to redraw the card once it is answered
            _remember(interaction, sent, reply)
        return sent
    return None


async def _report_unreached(
    interaction: Interaction, unreached: Collection[int], answer: Card
) -> None:
    """Tells the user of any other channels that Discord would not let the bot post in."""
    if not unreached:
        return
    card = unreached_card(sorted(unreached))
    with ignoring_discord_failures():
        if answer == BEGUN_ELSEWHERE:  # replace it, since the fight was not announced there
            await rewrite(interaction, card)
        else:
            await post(interaction, card)


def _is_new_and_public(card: Card) -> bool:
    return not (card.private or card.replaces)


async def _open_form(interaction: Interaction, form: Form) -> None:
    if is_answered(interaction):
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
        if not reply.saved:
            raise
        log.warning("Discord did not take an answer: %s", error)
    if card.private or card.replaces:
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
    return any(reply.marks.get(button.key) is Mark.SPENT for button in buttons_on(pressed))


def _should_rewrite(pressed: discord.Message, card: Card, reply: Reply) -> bool:
    if card.private != pressed.flags.ephemeral:
        return False  # an edit cannot change who sees a message
    return card.replaces == pressed.id or (card.private and _used_up_a_button(pressed, reply))


async def _rewrite_pressed(interaction: Interaction, pressed: discord.Message, card: Card) -> None:
    lock = interaction.client.edit_lock(pressed.id)
    # Discord allows 3 seconds for a first response, and another edit may hold the lock for longer.
    if lock.locked():
        await defer(interaction)
    async with lock:
        await rewrite(interaction, card)


async def _acknowledge_private(
    interaction: Interaction, pressed: discord.Message, reply: Reply
) -> None:
    """Acknowledges a press on a private card. A used-up question or panel is deleted."""
    is_a_question_or_panel = not any(embed.title for embed in pressed.embeds)  # these are untitled
    if is_a_question_or_panel and _used_up_a_button(pressed, reply):
        await defer(interaction)
        with ignoring_discord_failures():
            await interaction.delete_original_response()
    else:
        await _update_pressed_card(interaction, pressed, reply)
        await defer(interaction)


async def _update_pressed_card(
    interaction: Interaction, pressed: discord.Message, reply: Reply
) -> None:
    """Redraws the pressed card if it is private, or else removes its used-up buttons."""
    buttons = buttons_on(pressed)
    unspent = tuple(button for button in buttons if reply.marks.get(button.key) is not Mark.SPENT)
    with ignoring_discord_failures():
        if reply.redrawn and pressed.flags.ephemeral:
            await rewrite(interaction, reply.redrawn)
        elif len(unspent) < len(buttons):
            await edit_answer(
                interaction, lambda: as_edit_of_buttons(buttons=unspent, embeds=pressed.embeds)
            )


async def _send_notice(interaction: Interaction, channel: int, card: Card) -> SentMessage | None:
    """Posts a further card and returns its message, or edits the message that it `replaces`."""
    if card.replaces:
        async with interaction.client.edit_lock(card.replaces):
            await SentMessage(channel, card.replaces).edit(interaction.client, **as_edit(card))
        return None
    return await post(interaction, card, channel, avoid_a_reply=True)


def _remember(interaction: Interaction, sent: SentMessage, reply: Reply) -> None:
    """Remembers a sent card, so that a later action can remove its buttons or show it as undone.

    The card is found again by its buttons' keys or, if it is public, by its log entry's key.
    """
    recent = interaction.client.recent_cards
    button_keys = {button.key for button in sent.buttons}  # such as the ids of their offers
    # Play can make only one private card stale: the panel for choosing a target, which Attack, Cast
    # and Use open. Its target buttons have the verb GO.
    has_a_target_button = any(button.id.startswith(f"{Verb.GO}|") for button in sent.buttons)
    if sent.private and has_a_target_button:
        recent.add(interaction.guild_id or 0, button_keys, sent)
    elif reply.key and not sent.private:
        recent.add(interaction.guild_id or 0, {reply.key, *button_keys}, sent)
