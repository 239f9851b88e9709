"""A simulated server with its members and channels, played one line at a time."""

import re
from collections import deque
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import discord
from discord import AppCommandOptionType as OptionType
from discord import app_commands
from discord.ext import commands
from simcord import ChannelHandle, Env, InteractionResult, MemberActor, ResponseMessage, SetupError

from bot.app import fair_roll
from bot.cards.fights import TRACKER_TITLE
from bot.rules.games import GAMES
from bot.sandbox import simcord_internals
from bot.sandbox.lines import Command, Mistake, find_command, split_values

MEMBERS = ("gm", "player1", "player2", "player3")
DICE = re.compile(r"dice((?:[\s,]+[0-9]{1,9})*)", re.IGNORECASE)
REFEREE = re.compile(r"(\w+) is (not )?a referee", re.IGNORECASE)
_IN_CHANNEL_OR_THREAD = re.compile(r"in\s+#?([\w-]{1,50})(?:/([\w-]{1,50}))?")
_MEMBER_AND_TEXT = re.compile(r"(\w+)\s*:\s*(\S.*)", re.DOTALL)
_YES_OR_NO = {"true": True, "yes": True, "false": False, "no": False}


class LoadedDice:
    """Dice that show the queued faces first, and then roll fairly."""

    def __init__(self) -> None:
        self.faces: deque[int] = deque()
        self.complaints: list[str] = []  # one for each impossible face, such as 31 on a d20

    def __call__(self, sides: int) -> int:
        if self.faces:
            face = self.faces.popleft()
            if 1 <= face <= sides:
                return face
            self.complaints.append(f"A d{sides} cannot show {face}, so it was rolled fairly.")
        return fair_roll(sides)


@dataclass
class Outcome:
    member: str = ""
    result: InteractionResult | None = None
    new: list[ResponseMessage] = field(default_factory=list)
    edited: list[ResponseMessage] = field(default_factory=list)  # not if a tracker only left it
    ids_with_only_tracker_edited: set[int] = field(default_factory=set)


class Stage:
    def __init__(self, env: Env, dice: LoadedDice) -> None:
        self.env = env
        self.dice = dice
        simcord_internals.name_bot(env, "Rollunder")
        simcord_internals.restart_ids(env)
        self.server = env.create_guild("Rollunder sandbox")
        self.channels = {name: self.server.create_text_channel(name) for name in GAMES}
        self.channel = self.channels["lejendary"]
        managers = self.server.create_role(
            "Managers", permissions=discord.Permissions(manage_guild=True)
        )
        self._referee = self.server.create_role("Referee")
        self.members = {
            name: self.server.add_member(
                env.create_user(name), roles=[managers] if name == "gm" else []
            )
            for name in MEMBERS
        }
        self.files: dict[str, bytes] = {}
        """The files that the bot has sent, by name. A later command can attach them."""
        self._forms: dict[str, InteractionResult] = {}  # each member's open form, by their name

    @property
    def commands(self) -> dict[str, Command]:
        assert isinstance(self.env.bot, commands.Bot)
        every = self.env.bot.tree.walk_commands()
        return {c.qualified_name: c for c in every if isinstance(c, app_commands.Command)}

    def messages(self) -> list[ResponseMessage]:
        messages = []
        for channel in self.channels.values():
            messages += simcord_internals.messages(self.env, channel)
        return sorted(messages, key=lambda message: message.id)

    async def play(self, line: str) -> Outcome:
        """Plays a line: `dice 31 12`, `in #channel/thread`, `gm is a referee` or `gm: /roll d20`.

        A blank line or a `#` comment does nothing.
        """
        line = line.strip()
        if faces := DICE.fullmatch(line):
            self.dice.faces = deque(map(int, re.findall(r"[0-9]+", faces[1])))
        elif place := _IN_CHANNEL_OR_THREAD.fullmatch(line.lower()):
            self._enter(name=place[1], thread=place[2])
        elif referee := REFEREE.fullmatch(line.lower()):
            name, negated = referee.groups()
            member = self._required_member(name)
            simcord_internals.set_role(self.env, member, self._referee, on=not negated)
        elif line and not line.startswith("#"):
            return await self._act(line)
        return Outcome()

    def _enter(self, name: str, thread: str | None) -> None:
        """Moves to the channel `name`, or to its `thread`, creating either if it is new."""
        if name not in self.channels:
            self.channels[name] = self.server.create_text_channel(name)
        if thread:
            parent = self.channels[name]
            name = f"{name}/{thread}"
            if name not in self.channels:
                self.channels[name] = simcord_internals.create_thread(
                    self.env, parent, thread, self.members.values()
                )
        self.channel = self.channels[name]

    def _required_member(self, name: str) -> MemberActor:
        if name not in self.members:
            raise Mistake(
                f"Start with who acts ({', '.join(self.members)}), as in `gm: /roll d20`."
            )
        return self.members[name]

    async def _act(self, line: str) -> Outcome:
        """Plays a `member: text` line, and returns which messages it added or edited."""
        match = _MEMBER_AND_TEXT.fullmatch(line)
        name, text = (match[1].lower(), match[2]) if match else ("", line)  # "" is refused below
        state_before = {
            message.id: simcord_internals.state_of(message) for message in self.messages()
        }
        try:
            result = await self._interact(name, text)
        except SetupError as error:  # simcord has refused the interaction
            raise Mistake(str(error)) from None
        if result.modal:
            self._forms[name] = result

        outcome = Outcome(name, result)
        for message in self.messages():
            if message.id in state_before:
                _note_any_edit(outcome, message, was=state_before[message.id])
            else:
                outcome.new.append(message)
        self._download_files(outcome)
        return outcome

    def _download_files(self, outcome: Outcome) -> None:
        for message in outcome.new + outcome.edited:
            for file in message.attachments:
                self.files[file.filename] = simcord_internals.download(self.env, file.url)

    async def _interact(self, name: str, text: str) -> InteractionResult:
        """Has the named member do `text`: a `/command`, a `[Button]`, `choose …` or `form …`."""
        member = self._required_member(name)
        if text.startswith("/"):
            command, options_text = find_command(text, self.commands)
            types = {option.display_name: option.type for option in command.parameters}
            options = {
                option: self._parse_option(types[option], typed)
                for option, typed in split_values(options_text, names=types).items()
            }
            return await member.slash(self.channel, command.qualified_name, **options)
        if match := re.fullmatch(r"\[(.+)\]", text):
            message, custom_id = self.button(member, label=match[1])
            return await member.click(message, custom_id=custom_id)
        if match := re.fullmatch(r"choose\s+(.+)", text, re.IGNORECASE):
            message, custom_id, values = self._find_select(member, match[1])
            return await member.select(message, values, custom_id=custom_id)
        if match := re.fullmatch(r"form\b(.*)", text, re.DOTALL):
            return await self._submit_form(name, match[1])
        raise Mistake("After the name comes a /command, a [Button], `choose` or `form`.")

    def button(self, member: MemberActor, label: str) -> tuple[ResponseMessage, str]:
        """Returns the message and id of the newest such button that the member sees here."""
        for message in self._seen_by(member):
            for button in buttons_of(message):
                if button["label"].casefold() == label.casefold():
                    return message, button["custom_id"]
        raise Mistake(f"{member.name} sees no [{label}] button in this channel.")

    def _seen_by(self, member: MemberActor) -> list[ResponseMessage]:
        """Returns the messages that the member can see in the current channel, newest first."""
        here = reversed(simcord_internals.messages(self.env, self.channel))
        return [message for message in here if simcord_internals.is_visible(message, member.id)]

    def _find_select(
        self, member: MemberActor, typed: str
    ) -> tuple[ResponseMessage, str, list[str]]:
        """Finds the newest select that offers all the `typed` labels, such as `mace, sword`.

        Returns its message, its id, and the values of those labels.
        """
        for message in self._seen_by(member):
            for select in selects_of(message):
                value_by_label = {
                    option["label"].casefold(): option["value"] for option in select["options"]
                }
                # Try the whole text as one label first, since a label may hold a comma.
                for labels in ([typed], typed.split(",")):
                    values = [value_by_label.get(label.strip().casefold(), "") for label in labels]
                    if all(values):
                        return message, select["custom_id"], values
        raise Mistake(f"{member.name} sees no select with {typed} in this channel.")

    async def _submit_form(self, name: str, text: str) -> InteractionResult:
        """Submits the named member's open form, with the boxes in `text` (`box:value`) changed."""
        if name not in self._forms:
            raise Mistake(f"{name} has no form open. `/character edit` opens one.")
        boxes = {box["custom_id"]: box.get("value", "") for box in boxes_of(self._forms[name])}
        typed = split_values(text.replace("\\n", "\n"), boxes)  # a typed `\n` breaks the line
        return await self.members[name].submit_modal(self._forms.pop(name), boxes | typed)

    def _parse_option(self, kind: OptionType, typed: str) -> Any:
        """Converts typed text to an option's value: `yes` is True, and `@gm` is that member."""
        values_by_kind: dict[OptionType, dict[str, Any]] = {
            OptionType.boolean: _YES_OR_NO,
            OptionType.user: self.members,
            OptionType.role: {
                name.lower().lstrip("@"): role for name, role in self.server.roles.items()
            },
        }
        if kind in values_by_kind:
            value_by_name = values_by_kind[kind]
            name = typed.lower().lstrip("@")
            if name not in value_by_name:
                raise Mistake(f"{typed!r} should be one of {', '.join(value_by_name)}.")
            return value_by_name[name]
        try:
            if kind is OptionType.attachment:  # a file that the bot has sent, or else one on disk
                path = Path(typed).expanduser()
                data = self.files[typed] if typed in self.files else path.read_bytes()
                return path.name, data
            return int(typed) if kind is OptionType.integer else typed
        except OSError as error:
            raise Mistake(f"Cannot attach {typed}: {error.strerror}.") from None
        except ValueError:
            raise Mistake(f"{typed!r} should be a whole number.") from None

    def channel_of(self, message: ResponseMessage) -> ChannelHandle:
        return next(c for c in self.channels.values() if c.id == message.channel_id)


def _note_any_edit(
    outcome: Outcome, message: ResponseMessage, was: simcord_internals.State
) -> None:
    """Lists the message as edited if it is not as it `was`. Losing its tracker does not count."""
    now = simcord_internals.state_of(message)
    if was == now:
        return
    if _differ_only_in_tracker(was, now):
        if not _has_a_tracker(now):
            return
        outcome.ids_with_only_tracker_edited.add(message.id)
    outcome.edited.append(message)


def _has_a_tracker(state: simcord_internals.State) -> bool:
    return any(embed.get("title", "").startswith(TRACKER_TITLE) for embed in state.embeds)


def _differ_only_in_tracker(was: simcord_internals.State, now: simcord_internals.State) -> bool:
    """Returns whether an edit did no more than update a message's tracker, or take it off."""
    embeds_above_tracker = was.embeds[:-1]
    return (
        _has_a_tracker(was)
        and was.content == now.content
        and embeds_above_tracker == now.embeds[: len(embeds_above_tracker)]
    )


def buttons_of(message: ResponseMessage) -> list[dict[str, Any]]:
    return _controls_of(message, discord.ComponentType.button)


def selects_of(message: ResponseMessage) -> list[dict[str, Any]]:
    return _controls_of(message, discord.ComponentType.select)


def _controls_of(message: ResponseMessage, kind: discord.ComponentType) -> list[dict[str, Any]]:
    """Returns the JSON of a message's buttons or selects, which Discord keeps in rows."""
    controls = (control for row in message.components for control in row["components"])
    return [control for control in controls if control["type"] == kind.value]


def boxes_of(result: InteractionResult) -> list[dict[str, Any]]:
    """Returns the JSON of each text box of the form that the interaction opened, if any."""
    return [row["component"] for row in (result.modal or {}).get("components", [])]
