"""Rendering the outcome of a line as text for a terminal."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime

import discord
from rich.text import Text
from simcord import ResponseMessage

from bot.rules.text.wording import listed
from bot.sandbox.stage import Outcome, Stage, boxes_of, buttons_of, selects_of

_MARKDOWN = re.compile(
    r"\\(?P<escaped>.)|`(?P<code>[^`]+)`|(?P<mention><[@#]&?[0-9]+>)|<(?P<link>https?://\S+?)>"
    r"|<t:(?P<date>[0-9]+):D>|\*\*|\*|~~"
)
_STYLES = {"**": "bold", "*": "italic", "~~": "strike"}


def transcript(stage: Stage, outcome: Outcome) -> Iterator[Text]:
    """Yields the terminal rows for a played line: any form, then edited and new messages."""
    if outcome.result and outcome.result.modal:
        yield Text(f"  ┌ Form: {outcome.result.modal['title']}", "bold")
        for box in boxes_of(outcome.result):
            value = ", ".join(box.get("value", "").splitlines())
            example = f"e.g. {box['placeholder']}" if box.get("placeholder") and not value else ""
            yield Text.assemble(f"  │ {box['custom_id']}: {value}", (example, "dim"))
        yield Text(f"  └ Submit with: {outcome.member}: form BOX:text BOX:text", "dim")
    # A tracker's update alone is not worth printing its whole message again.
    for message in outcome.edited + outcome.new:
        if message.id not in outcome.ids_with_only_tracker_edited:
            yield from _rows_of_message(stage, message, outcome)


def _rows_of_message(stage: Stage, message: ResponseMessage, outcome: Outcome) -> Iterator[Text]:
    """Yields the terminal rows for one message: its card, any tracker, controls and notes."""
    embed, *trackers = message.embeds
    channel = stage.channel_of(message)
    notes = []
    if message.ephemeral:
        notes.append(f"only {outcome.member} sees this")
    if message in outcome.edited:
        notes.append("edited")
    if channel is not stage.channel:
        notes.append(f"in #{channel.name}")

    rows = [_styled(stage, message.content)] if message.content else []
    rows += _rows_of_embed(stage, embed)
    tracker_row = len(rows) if trackers else None
    for tracker in trackers:
        rows += _rows_of_embed(stage, tracker)
    rows += [Text(f"Attached: {file.filename}") for file in message.attachments]
    for select in selects_of(message):
        labels = listed([option["label"] for option in select["options"]], "or")
        rows.append(Text(f"<{select['placeholder']}: {labels}>", "cyan"))
    if buttons := buttons_of(message):
        rows.append(Text(" ".join(f"[{button['label']}]" for button in buttons), "cyan"))
    if embed.thumbnail.url:
        rows.append(Text(f"Portrait: {embed.thumbnail.url}", "dim"))
    if notes:
        rows.append(Text(f"({', '.join(notes)})", "dim"))
    yield from _with_edge(rows, str(embed.colour), tracker_row)


def _with_edge(rows: list[Text], colour: str, tracker_row: int | None) -> Iterator[Text]:
    """Yields the rows with a bracket (┌ │ └) down their left, and ├ where a tracker begins."""
    edges = ["│"] if len(rows) == 1 else ["┌", *["│"] * (len(rows) - 2), "└"]
    if tracker_row:
        edges[tracker_row] = "├"
    for edge, row in zip(edges, rows, strict=True):
        line = Text.assemble((f"  {edge} ", colour), row)
        line.rstrip()  # rich's `Text` strips in place
        yield line


def _rows_of_embed(stage: Stage, embed: discord.Embed) -> list[Text]:
    title = [Text.assemble(_styled(stage, embed.title), style="bold")] if embed.title else []
    return title + [_styled(stage, row) for row in (embed.description or "").split("\n")]


def _styled(stage: Stage, markdown: str) -> Text:
    """Turns a card's Markdown into styled text: `**Hit** <@12>` is a bold `Hit`, then `@gm`."""
    name_by_mention = {f"<@{member.id}>": f"@{name}" for name, member in stage.members.items()}
    name_by_mention |= {channel.mention: f"#{name}" for name, channel in stage.channels.items()}
    name_by_mention |= {role.mention: f"@{name}" for name, role in stage.server.roles.items()}
    text = Text()
    position = 0
    styles: set[str] = set()
    for match in _MARKDOWN.finditer(markdown):
        text.append(markdown[position : match.start()], " ".join(styles))
        position = match.end()
        markup = match[0]
        if markup in _STYLES:
            styles ^= {_STYLES[markup]}  # the same markup turns a style on and off
            if markup == "~~":  # a struck-out die keeps a tilde, to show where styles do not
                text.append("~", "dim")
        elif match["date"]:
            day = datetime.fromtimestamp(int(match["date"]), UTC)
            text.append(f"{day.day} {day:%B %Y}")
        elif match["escaped"]:
            text.append(match["escaped"], " ".join(styles))
        else:
            text.append(
                match["code"] or match["link"] or name_by_mention.get(markup, markup), "cyan"
            )
    return text.append(markdown[position:], " ".join(styles))
