"""Cards and forms as discord.py objects.

Every view and form is stopped before it is sent. discord.py then keeps nothing for it, and presses
arrive through `on_component` by their ids alone, which is why they outlive a restart.
"""

import io
from collections.abc import Sequence
from math import ceil
from typing import Any

import discord

from bot.cards.card import Button, Card, Form, Select, Tone
from bot.cards.offers import awaits_an_answer
from bot.cards.text import escaped, without_waiting_notes
from bot.rules.sheets.sheet import MAX_BOX
from bot.rules.text.wording import shorten

_STYLES: dict[Tone | None, discord.ButtonStyle] = {
    Tone.PLAIN: discord.ButtonStyle.primary,
    Tone.BAD: discord.ButtonStyle.danger,
}


def _embed(card: Card) -> discord.Embed:
    """Returns the card as an embed, cut to Discord's limits. A file with alt text is its image."""
    embed = discord.Embed(
        title=shorten(escaped(card.title, links=False), 256) or None,
        description=shorten(card.text, 4096),
        colour=card.tone.value,
    )
    if card.file and card.file.alt_text:
        embed.set_image(url=f"attachment://{card.file.name}")
    if card.portrait:
        embed.set_thumbnail(url=card.portrait)
    return embed


def _select(select: Select, row: int) -> discord.ui.Select[discord.ui.View]:
    """Returns the select as a control in that row of a message, cut to Discord's limits."""
    hint, custom_id, choices, max_picks = select
    options = [
        discord.SelectOption(
            label=shorten(label, 100),
            value=value,
            description=shorten(detail, 100) or None,
            default=chosen,
        )
        for label, value, detail, chosen in choices
    ]
    return discord.ui.Select(
        custom_id=custom_id,
        placeholder=shorten(hint, 150),
        options=options,
        max_values=max_picks,
        row=row,
    )


def view_of(selects: Sequence[Select], buttons: Sequence[Button]) -> discord.ui.View | None:
    """Returns a message's controls, if it has any: a row for each select, then rows of buttons."""
    if not (selects or buttons):
        return None
    view = discord.ui.View(timeout=None)
    for row, select in enumerate(selects):
        view.add_item(_select(select, row))
    rows_wanted = ceil(len(buttons) / 4)  # a phone wraps a row of more than four
    rows_free = 5 - len(selects)  # Discord allows five rows
    button_row_count = min(rows_wanted, rows_free)
    for index, (label, custom_id, tone) in enumerate(buttons):
        style = _STYLES.get(tone, discord.ButtonStyle.secondary)
        # Spread them evenly: six buttons make rows of 3 and 3, and not 4 and 2.
        row = len(selects) + index * button_row_count // len(buttons)
        view.add_item(
            discord.ui.Button(label=shorten(label, 80), custom_id=custom_id, style=style, row=row)
        )
    view.stop()  # or discord.py would keep it in memory; presses are handled by their ids alone
    return view


def buttons_on(message: discord.Message) -> list[Button]:
    """Reads a Discord message's buttons back into the `Button`s that they were made from."""
    tones = {style: tone for tone, style in _STYLES.items()}
    rows = (row for row in message.components if isinstance(row, discord.ActionRow))
    return [
        Button(item.label or "", item.custom_id or "", tones.get(item.style))
        for row in rows
        for item in row.children
        if isinstance(item, discord.Button)
    ]


def _files(card: Card) -> list[discord.File]:
    file = card.file
    if not file:
        return []
    return [discord.File(io.BytesIO(file.data), file.name, description=file.alt_text)]


def _embeds_and_view(card: Card) -> tuple[list[discord.Embed], discord.ui.View | None]:
    """Returns the embeds and controls for a card, and for any tracker that rides below it.

    A card that carries a tracker has no controls of its own.
    """
    tracker = card.tracker
    if not tracker:
        return [_embed(card)], view_of(card.selects, card.buttons)
    cards = [tracker] if card.is_blank else [card, tracker]
    return list(map(_embed, cards)), view_of((), tracker.buttons)


def mentioning(users: Sequence[int], text_after: str = "") -> dict[str, Any]:
    """Returns the discord.py arguments for content that pings only these users: `<@1> <@2> Hi`."""
    allowed = discord.AllowedMentions(
        everyone=False, roles=False, replied_user=False, users=list(map(discord.Object, users))
    )
    mentions = [f"<@{user}>" for user in users]
    content = " ".join([*mentions, text_after]).strip()
    return {"content": content or None, "allowed_mentions": allowed}


def as_new(card: Card) -> dict[str, Any]:
    """Returns the discord.py arguments for sending the card."""
    embeds, view = _embeds_and_view(card)
    message: dict[str, Any] = {"embeds": embeds}
    if view:
        message["view"] = view
    if card.file:
        message["files"] = _files(card)
    if card.pings:
        message |= mentioning(card.pings)  # an embed pings nobody
    return message


def as_edit_of_buttons(
    buttons: Sequence[Button], embeds: Sequence[discord.Embed]
) -> dict[str, Any]:
    """Returns the discord.py arguments that leave a message only these buttons.

    `embeds` are the message's own. If no button such as Apply is left, the first embed loses its
    notes about waiting, and its waiting colour.
    """
    changes: dict[str, Any] = {"view": view_of((), buttons)}
    old_text = embeds[0].description if embeds else None
    if not old_text or awaits_an_answer(buttons):
        return changes
    new_text = without_waiting_notes(old_text)
    if new_text != old_text:
        embed = embeds[0].copy()
        embed.description = new_text or None
        if not (new_text or embed.title):  # Discord refuses an empty embed
            embed.description = "Answered."
        if embed.colour and embed.colour.value == Tone.WAITING.value:
            embed.colour = Tone.PLAIN.value
        changes["embeds"] = [embed]
    return changes


def embeds_that_wait(card: Card) -> list[discord.Embed]:
    """Returns the card's embed if it has a button such as Apply, whose press will edit it."""
    return [_embed(card)] if awaits_an_answer(card.buttons) else []


def as_edit(card: Card) -> dict[str, Any]:
    """Returns the discord.py arguments for editing a message into the card. Its pings stay."""
    embeds, view = _embeds_and_view(card)
    return {"embeds": embeds, "view": view, "attachments": _files(card)}


def as_modal(form: Form) -> discord.ui.Modal:
    modal = discord.ui.Modal(title=shorten(form.title, 45), custom_id=form.id)
    for box in form.boxes:
        text: discord.ui.TextInput[discord.ui.Modal] = discord.ui.TextInput(
            custom_id=box.name,
            style=discord.TextStyle.paragraph,
            default=box.text[:MAX_BOX] or None,
            placeholder=box.example or None,
            required=False,
        )
        modal.add_item(discord.ui.Label(text=box.label, component=text))
    modal.stop()  # or discord.py would keep it in memory; it is handled by its id alone
    return modal


def typed_into_form(payload: Any) -> dict[str, str]:
    """Returns the text of each box of a submitted form, by the box's name."""
    boxes = (row["component"] for row in payload.get("components", ()))
    return {box["custom_id"]: box.get("value") or "" for box in boxes}
