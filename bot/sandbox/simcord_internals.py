"""Every use of simcord that is not its public API, which is why its version is pinned."""

from typing import Any

import simcord
from simcord import ChannelHandle, Env, ResponseMessage


def hurry() -> None:
    """simcord idles 50 ms after each action, which is 20 times what the bot needs."""
    defaults: Any = simcord.Env._settle_internal.__kwdefaults__
    defaults["idle"] = 0.001


def name_bot(env: Env, name: str) -> None:
    env.backend.bot_user.name = name


def messages(env: Env, channel: ChannelHandle) -> list[ResponseMessage]:
    """Oldest first, with everybody's private ones."""
    return [ResponseMessage(env, m) for m in env.backend.messages.get(channel.id, {}).values()]


def is_visible(message: ResponseMessage, user: int) -> bool:
    return message._message.visible_to(user)


def state_of(message: ResponseMessage) -> object:
    """Compares equal until the card is rewritten, and is much cheaper than reading it."""
    return message._message.embeds


def download(env: Env, url: str) -> bytes:
    return env.backend.cdn.get(url) or b""


def clear(env: Env, channel: ChannelHandle) -> None:
    for message in messages(env, channel):
        env.backend.delete_message(channel.id, message.id)


def create_thread(env: Env, parent: ChannelHandle, name: str) -> ChannelHandle:
    thread = env.backend.create_thread(parent.id, name, env.backend.bot_user.id)
    return ChannelHandle(env, parent.guild, thread)


def post_as_bot(env: Env, channel: ChannelHandle, text: str) -> None:
    env.backend.create_message(channel.id, env.backend.bot_user.id, text)
