"""Plays sandbox lines as members, and reports what they see."""

import re
import sqlite3
from contextlib import closing

import discord

from bot.app import create_bot
from bot.cards.card import Button
from bot.rules.reading.reader import read_lines
from bot.rules.reading.stat_block import split_into_lines
from bot.rules.refusal import Refusal
from bot.sandbox import simcord_internals
from bot.sandbox.stage import LoadedDice, Stage, boxes_of, buttons_of
from bot.ui.rendering import view_of
from tests.gateway import all_at_once


class CountedDice(LoadedDice):
    def __init__(self):
        super().__init__()
        self.sides = []

    def __call__(self, sides):
        self.sides.append(sides)
        return super().__call__(sides)


def faces(*listed):
    """A roll function that shows exactly these faces."""
    left = list(listed)

    def roll(sides):
        assert 1 <= left[0] <= sides
        return left.pop(0)

    return roll


def edited(sheet, text, *, reviewed=False):
    """Unless `reviewed`, the text must be sure."""
    reading = read_lines(sheet, split_into_lines(text))
    if (edit := reading.edit_if_settled(reading.choices if reviewed else {})) is None:
        doubts = (f"In doubt: {p.text}. {p.warning}" for p in reading.proposals)
        raise Refusal(" ".join([*reading.mistakes, *doubts]))
    return sheet.edited(edit)


def text_of(message):
    parts = [message.content, *(p for e in message.embeds for p in (e.title, e.description))]
    return "\n".join(filter(None, parts))


def tracker_on(message):
    """The message's tracker, if it shows one."""
    return next((e for e in message.embeds if (e.title or "").startswith("Fight: ")), None)


class Seen:
    """The messages that one line posted or rewrote."""

    def __init__(self, outcome):
        self.result = outcome.result
        self.messages = [*outcome.new, *outcome.edited]
        self.text = "\n".join(map(text_of, self.messages))
        self.public = "\n".join(text_of(m) for m in self.messages if not m.ephemeral)
        self.private = bool(self.messages) and not self.public
        self.buttons = [b["label"] for m in self.messages for b in buttons_of(m)]
        self.pinged = [int(user) for m in outcome.new for user in re.findall(r"\d+", m.content)]
        self.boxes = {box["custom_id"]: box.get("value", "") for box in boxes_of(outcome.result)}

    def __contains__(self, text):
        return text in self.text

    def __repr__(self):
        return repr(self.text)


class Table:
    def __init__(self, env, dice, config):
        self.env, self.dice, self.config = env, dice, config
        self.stage = Stage(env, dice)
        self.members = self.stage.members

    async def __call__(self, line, dice=None):
        """With `dice`, exactly those must be drawn."""
        self.dice.faces.extend(dice or ())
        self.dice.sides.clear()
        outcome = await self.stage.play(line)
        if outcome.result is None:
            return None
        assert outcome.result.acknowledged
        seen = Seen(outcome)
        assert not self.dice.complaints, seen
        assert dice is None or len(self.dice.sides) == len(dice), seen
        return seen

    async def refused(self, line, why, dice=()):
        """The line gets a private answer with `why` in it, and changes nothing."""
        before = self.state()
        seen = await self(line, dice)
        assert seen.private, seen
        assert why in seen
        assert self.state() == before
        return seen

    async def press(self, member, button_id, dice=None, **more):
        """Presses a button that an earlier release posted. `{loot}` is the latest such offer."""
        offers = {row[6]: row[1] for row in self.rows("offers")["offers"]}
        view = view_of((), (Button("Old", button_id.format(**offers, **more)),))
        await self.env.bot.get_channel(self.stage.channel.id).send(embed=discord.Embed(), view=view)
        return await self(f"{member}: [Old]", dice)

    async def sheet(self, who):
        return await self(f"gm: /sheet who:{who}")

    async def health(self, who):
        return int(re.search(r"(?:Health|HP) (-?\d+)/", (await self.sheet(who)).text)[1])

    async def attach(self, line, name, data):
        self.stage.files[name] = data.encode() if isinstance(data, str) else data
        return await self(f"{line} file:{name}")

    def file_from(self, seen):
        (attachment,) = seen.messages[0].attachments
        return self.stage.files[attachment.filename]

    async def suggestions(self, member, command, option, typed="", **filled):
        choices = await self.members[member].autocomplete(
            self.stage.channel, command, option, typed, **filled
        )
        return [choice["name"] for choice in choices]

    def tracker(self):
        here = simcord_internals.messages(self.env, self.stage.channel)
        return [m for m in here if tracker_on(m) and not m.ephemeral][-1]

    @property
    def turn(self):
        return re.findall(r"▶ \*\*(.+?)\*\*", tracker_on(self.tracker()).description)

    async def at_once(self, *lines, deliveries=1):
        """Plays the lines together, and returns the text of every answer."""
        before = {message.id: text_of(message) for message in self.stage.messages()}
        async with all_at_once(self.env, deliveries):
            results = [(await self.stage.play(line)).result for line in lines]
        assert all(result.acknowledged for result in results)
        return [text_of(m) for m in self.stage.messages() if before.get(m.id) != text_of(m)]

    async def restart(self, after_days=0):
        await self.env.advance_time(after_days * 86_400)
        await self.env.bot.close()
        await self.env.restart_bot(create_bot(self.config, roll=self.dice))

    def another_server(self):
        """With the same people in it."""
        other = Table(self.env, self.dice, self.config)
        roles = [other.stage.server.roles["Managers"]]
        for name, member in self.members.items():
            other.members[name] = other.stage.server.add_member(
                member.user, roles=roles * (name == "gm")
            )
        return other

    def blind_channel(self):
        """One that members can see and the bot cannot."""
        server = self.stage.server
        overwrites = {server.default_role: discord.PermissionOverwrite(view_channel=False)}
        overwrites |= {
            m: discord.PermissionOverwrite(view_channel=True) for m in self.members.values()
        }
        return server.create_text_channel("blind", overwrites=overwrites)

    def rows(self, *tables):
        with closing(sqlite3.connect(self.config.database)) as database:
            every = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
            return {
                name: sorted(database.execute(f"SELECT * FROM {name}"), key=repr)
                for name in tables or [name for (name,) in every]
            }

    def state(self):
        return self.rows(
            "characters",
            "ledger",
            "fights",
            "turns",
            "effects",
            "stashes",
            "macros",
            "settings",
            "table_games",
        )
