"""Showing a quick first answer, and then redrawing the same card with a better one."""

from contextlib import suppress

from bot.actions.perform import Reply
from bot.cards.card import Card
from bot.rules.refusal import Refusal
from bot.ui.client import Interaction
from bot.ui.delivery import deliver
from bot.ui.sending import ignoring_discord_failures, rewrite
from bot.worker import Job, StopHandle, Stopped


async def deliver_then_refine(
    interaction: Interaction, quick_reply: Reply, slower_job: Job[Card], handle: StopHandle
) -> None:
    """Sends `quick_reply`, and then redraws it with the more exact card of `slower_job`.

    A later press on the card stops that job through `handle`.
    """
    client = interaction.client
    await deliver(interaction, quick_reply)
    # If the slower job is stopped or refused, the quick answer stays. It is only less exact.
    with ignoring_discord_failures(), suppress(Stopped, Refusal):
        # After a press, the quick answer is on the pressed message.
        message_id = (interaction.message or await interaction.original_response()).id
        later_press_took_over = not client.workers.claim(message_id, handle)
        if later_press_took_over:
            return
        card = await client.workers.run_in_background(interaction.guild_id or 0, slower_job, handle)
        async with client.edit_lock(message_id):
            if not handle.stopped:
                await rewrite(interaction, card)
