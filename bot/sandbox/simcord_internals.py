"""Every use of simcord that is not its public API, which is why its version is pinned."""

import asyncio
import json
from collections.abc import Awaitable, Callable, Iterable, Sequence
from functools import partial
from typing import Any, NamedTuple

import simcord
from discord import ChannelType
from simcord import ChannelHandle, Env, InteractionResult, MemberActor, ResponseMessage, RoleHandle

_FIRST_ID = 26
_SECONDS_PER_FRAME = 0.25  # seconds between looks at what the bot has sent


def shorten_idle_wait() -> None:
    """Cuts simcord's 50 ms wait after each action, which is 20 times what the bot needs."""
    # The wait is the default of the keyword argument `idle`, in seconds.
    defaults: Any = simcord.Env._settle_internal.__kwdefaults__
    defaults["idle"] = 0.001


def restart_ids(env: Env) -> None:
    """Resets simcord's id counters, so that the ids stored in fixtures stay the same.

    Each slash command takes an id, so a new command would otherwise shift every later id.
    """
    backend = env.backend
    if not backend.guilds:  # once a server exists, a reset would hand out its ids again
        backend._reserved_ids.clear()
        backend._sequences = dict.fromkeys(backend._sequences, _FIRST_ID)


def name_bot(env: Env, name: str) -> None:
    env.backend.bot_user.name = name


def messages(env: Env, channel: ChannelHandle) -> list[ResponseMessage]:
    """Returns a channel's messages, oldest first, including everyone's private ones."""
    return [ResponseMessage(env, m) for m in env.backend.messages.get(channel.id, {}).values()]


def is_visible(message: ResponseMessage, user: int) -> bool:
    return message._message.visible_to(user)


class State(NamedTuple):
    embeds: list[dict[str, Any]]
    content: str


def state_of(message: ResponseMessage) -> State:
    """Returns a cheap value that changes when the message's card is rewritten."""
    return State(message._message.embeds, message._message.content)


def download(env: Env, url: str) -> bytes:
    return env.backend.cdn.get(url) or b""


def clear(env: Env, channel: ChannelHandle) -> None:
    for message in messages(env, channel):
        env.backend.delete_message(channel.id, message.id)


def create_thread(
    env: Env, parent: ChannelHandle, name: str, members: Iterable[MemberActor]
) -> ChannelHandle:
    """Creates a thread, which is private if its name contains "private"."""
    kind = ChannelType.private_thread if "private" in name else ChannelType.public_thread
    thread = env.backend.create_thread(parent.id, name, env.backend.bot_user.id, type=kind.value)
    for member in members:
        env.backend.add_thread_member(thread.id, member.id)
    return ChannelHandle(env, parent.guild, thread)


def post_as_bot(env: Env, channel: ChannelHandle, text: str) -> None:
    env.backend.create_message(channel.id, env.backend.bot_user.id, text)


def set_role(env: Env, member: MemberActor, role: RoleHandle, *, on: bool) -> None:
    change = env.backend.add_member_role if on else env.backend.remove_member_role
    change(member.guild.id, member.id, role.id)


def play_what_is_typed(
    preview: Any,
    is_a_sandbox_line: Callable[[str], bool],
    play: Callable[[str, str], Awaitable[InteractionResult | None]],
) -> None:
    """Makes simcord's preview page call `play(member name, text)` in place of posting chat.

    That is only for text that `is_a_sandbox_line` accepts.
    """
    usual_handler_for = preview._prepare_action

    def handler_for(page: Any, kind: str, body: Any) -> Any:
        """Returns the coroutine function that will handle what a visitor has done on the page."""
        usual_handler = usual_handler_for(page, kind, body)
        if kind == "send_message" and is_a_sandbox_line(body["content"]):
            return partial(play_line, page, body["content"])
        return usual_handler

    async def play_line(page: Any, text: str, action: Any, cursor: int) -> Any:
        """Plays a typed line. `action` and `cursor` are simcord's own, and only handed back."""
        interaction = await play(page.viewer.name, text)
        if interaction:
            # simcord wants something to await, and `sleep(0)` gives its `result` straight back.
            awaitable = asyncio.sleep(0, result=interaction)
            return await preview._run_interaction_action(page, action, cursor, awaitable)
        # A line such as `dice 31` makes no interaction, so end the action and redraw the page.
        finished = preview._finish_action(page, action, "settled", cursor)
        preview._publish(page)
        return finished

    preview._prepare_action = handler_for


def follow_the_newest(preview: Any) -> None:
    """Makes the page open at the newest message, and scroll to it after each action."""
    usual_publish, usual_open_page = preview._publish, preview._open_page

    def open_at_newest(viewer_id: Any = None, target_id: Any = None) -> Any:
        newest_id = preview._initial_target(preview.viewers[0], preview.channel.id)
        preview._python.target_id = newest_id  # the message at which simcord opens a new page
        return usual_open_page(viewer_id, target_id)

    def publish_at_newest(page: Any, *, reason: str = "action") -> None:
        """Redraws the page, scrolled to the newest message if an action caused the redraw."""
        if reason == "action":
            page.target_id = preview._initial_target(page.viewer, page.channel_id)  # the newest
            page.window_end_id = None  # show messages up to the very last
        usual_publish(page, reason=reason)

    preview._publish, preview._open_page = publish_at_newest, open_at_newest


def draw_while_the_bot_works(preview: Any, env: Env) -> None:
    """Makes the page show a slow action's first answer. By itself it waits for the whole action."""
    usual_run_action = preview._action

    def message_states() -> list[State]:
        return [state_of(message) for message in messages(env, preview.channel)]

    async def run_and_draw(*arguments: Any) -> Any:
        """Runs the action, and redraws the page whenever the messages change meanwhile."""
        states_drawn = message_states()
        running = asyncio.ensure_future(usual_run_action(*arguments))
        while not running.done():
            await asyncio.wait([running], timeout=_SECONDS_PER_FRAME)
            if not running.done() and message_states() != states_drawn:
                states_drawn = message_states()
                preview._publish_message_pages()
        return running.result()

    preview._action = run_and_draw


# Escape closes the page's list of commands, so that the Enter after it sends what is typed.
_SEND_AT_ONCE = """
document.addEventListener("keydown", ({ key, target }) => {
  if (key !== "Enter" || target.id !== "channel-composer-input") return;
  if (%s.includes(target.value.trim().toLowerCase()))
    target.dispatchEvent(new KeyboardEvent("keydown", { key: "Escape" }));
}, true);
"""
# The text to replace in each of the page's scripts, and its replacement.
_PATCHES_BY_PATH = {
    # Opening a select redrew every message, and a reloading chart then pushed it out of view.
    "/timeline.js": ("(force ||", '((force && record.element.querySelector(".preview-select")) ||'),
    # An option that was picked last time did nothing.
    "/select-drafts.js": ("&& changed) dispatch(", "&& (changed || !dropdown.multi)) dispatch("),
}


def mend_the_scripts(preview: Any, bare_commands: Sequence[str]) -> None:
    """Patches the page's scripts to fix its selects. Call it before serving.

    It also makes one press of Enter send any of `bare_commands`: those that need no options.
    """
    serve_original = preview._server._static

    async def serve_patched(request: Any) -> Any:
        response = await serve_original(request)
        if request.path == "/app.js":
            response.text += _SEND_AT_ONCE % json.dumps(bare_commands)
        elif request.path in _PATCHES_BY_PATH:
            old_text, new_text = _PATCHES_BY_PATH[request.path]
            response.text = response.text.replace(old_text, new_text)
        return response

    preview._server._static = serve_patched
