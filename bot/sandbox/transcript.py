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
    edited = (message for message in outcome.edited if message.id not in outcome.tracker_only)
    for message in (*edited, *outcome.new):
        yield from _card(stage, message, outcome)


def _card(stage: Stage, message: ResponseMessage, outcome: Outcome) -> Iterator[Text]:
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
    rows += _text_of(stage, embed)
    tracker_at = len(rows) if trackers else None
    for tracker in trackers:
        rows += _text_of(stage, tracker)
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
    yield from _with_edge(rows, str(embed.colour), tracker_at)


def _with_edge(rows: list[Text], colour: str, tracker_at: int | None) -> Iterator[Text]:
    """Draws a bracket down the left of the rows, with a notch at the tracker's first row."""
    edges = ["│"] if len(rows) == 1 else ["┌", *"│" * (len(rows) - 2), "└"]
    if tracker_at:
        edges[tracker_at] = "├"
    for edge, row in zip(edges, rows, strict=True):
        line = Text.assemble((f"  {edge} ", colour), row)
        line.rstrip()
        yield line


def _text_of(stage: Stage, embed: discord.Embed) -> list[Text]:
    title = [Text.assemble(_styled(stage, embed.title), style="bold")] if embed.title else []
    return [*title, *(_styled(stage, row) for row in (embed.description or "").split("\n"))]


def _styled(stage: Stage, markdown: str) -> Text:
    """Styles the Markdown that cards use. Dropped dice keep a tilde, so they show in plain text."""
    names = {f"<@{member.id}>": f"@{name}" for name, member in stage.members.items()}
    names |= {channel.mention: f"#{name}" for name, channel in stage.channels.items()}
    names |= {role.mention: f"@{name}" for name, role in stage.server.roles.items()}
    text = Text()
    position = 0
    styles: set[str] = set()
    for mark in _MARKDOWN.finditer(markdown):
        text.append(markdown[position : mark.start()], " ".join(styles))
        position = mark.end()
        if mark[0] in _STYLES:
            styles ^= {_STYLES[mark[0]]}  # the same mark turns a style on and off
            text.append("~" if mark[0] == "~~" else "", "dim")
        elif mark["date"]:
            day = datetime.fromtimestamp(int(mark["date"]), UTC)  # the sandbox's clock is made up
            text.append(f"{day.day} {day:%B %Y}")
        elif mark["escaped"]:
            text.append(mark["escaped"], " ".join(styles))
        else:
            text.append(mark["code"] or mark["link"] or names.get(mark[0], mark[0]), "cyan")
    return text.append(markdown[position:], " ".join(styles))
