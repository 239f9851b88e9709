"""The fake Discord with the real one's limits: a deadline, latency and a rate for posts.

It also keeps the channel's messages, so that members can press what they see.
"""

import asyncio
from dataclasses import dataclass
from typing import NamedTuple

from aiohttp import web
from discord import Permissions

from tests.loopback import CHANNEL, GM, SERVER, FakeDiscord, body_of, json_response, until

DEADLINE = 3
LATENCY = 0.1  # for a round trip
POSTS, WINDOW = 5, 5
_PRIVATE = 64
_SENDING = {0: "send_messages", 11: "send_messages_in_threads"}  # by the channel's type
_SHOWN = ("content", "embeds", "components")


class Request(NamedTuple):
    method: str
    kind: str  # interactions, webhooks or channels
    status: int


@dataclass
class Interaction:
    member: int
    pressed: dict | None
    sent_at: float
    answered: asyncio.Future
    original: str | None = None  # the id of the message that its token edits
    expired: bool = False


def refused(status, code, message):
    return json_response({"message": message, "code": code}, status)


class StrictDiscord(FakeDiscord):
    def __init__(self):
        super().__init__()
        self.messages = {}
        self.log = []
        self.missed = 0  # interactions whose answer came after the deadline
        self.idle_edits = 0  # edits that changed nothing
        self.lose_replies = 0  # how many of the next posts get through, but lose their reply
        self.closed_channels = set()  # the ids of those where the bot may not post
        self.edits_responses = True  # through their channel; accounts of the real one differ
        self._interactions = {}
        self._nonces = {}
        self._window = (0, 0)  # when it began, and its posts
        self._backlog = None  # events that wait while the connection is down
        self._connected = asyncio.Event()
        self._connected.set()
        self.middlewares = [self._with_latency]

    @web.middleware
    async def _with_latency(self, request, handler):
        if not request.path.startswith("/api/"):
            await self._connected.wait()
            return await handler(request)
        await asyncio.sleep(LATENCY / 2)
        response = await handler(request)
        self.log.append(Request(request.method, request.path.split("/")[2], response.status))
        await asyncio.sleep(LATENCY / 2)
        return response

    # The gateway

    async def drop_connection(self, seconds):
        """Returns once the connection is down. What is sent meanwhile comes when it resumes."""
        self._backlog = []
        self._connected.clear()
        await self._socket.close(code=4000)
        asyncio.get_running_loop().call_later(seconds, self._connected.set)

    async def _resumed(self):
        backlog, self._backlog = self._backlog, None
        for event in [*backlog, ("RESUMED", {})]:
            await self._dispatch(*event)

    async def _dispatch(self, event, data):
        if self._backlog is None:
            await super()._dispatch(event, data)
        else:
            self._backlog.append((event, data))

    # What members do

    async def act(self, member, command, **options):
        """Runs a command or presses a [Button]. Returns whether it was answered in time."""
        pressed = None
        if command.startswith("["):
            await until(lambda: self._buttons(member, command[1:-1]))
            pressed, button = self._buttons(member, command[1:-1])[-1]
            data = {"custom_id": button["custom_id"], "component_type": 2}
            what = {"type": 3, "data": data, "message": pressed}
        else:
            what = self._command(command, None, options)
        key, loop = str(next(self._ids)), asyncio.get_running_loop()
        interaction = Interaction(member, pressed, loop.time(), loop.create_future())
        self._interactions["t" + key] = interaction
        await asyncio.sleep(LATENCY / 2)
        payload = self._interaction(key, SERVER, self.channel, member, manager=member == GM)
        await self._dispatch("INTERACTION_CREATE", payload | what)
        done, _ = await asyncio.wait([interaction.answered], timeout=DEADLINE)
        return bool(done)

    channel = {"id": str(CHANNEL), "type": 0, "name": "table", "position": 0}

    def _buttons(self, member, label):
        return [
            (message, button)
            for message in self.messages.values()
            for row in message["components"] * (message["only_for"] in (None, member))
            for button in row["components"]
            if button.get("label") == label
        ]

    def replies_to_nothing(self):
        """The public messages that show as a reply to a private or deleted one."""
        public = {key: m for key, m in self.messages.items() if m["only_for"] is None}
        return [m for m in public.values() if m["reply_to"] and m["reply_to"] not in public]

    def expire_tokens(self):
        for interaction in self._interactions.values():
            interaction.expired = True

    @property
    def _is_locked(self):
        thread = self.channel.get("thread_metadata", {})
        return thread.get("locked") and thread["archived"]

    def renew_the_posts(self):
        self._window = (0, 0)

    def use_up_the_posts(self):
        self._window = (asyncio.get_running_loop().time(), POSTS)

    def trackers(self):
        embeds = (embed for message in self.messages.values() for embed in message["embeds"])
        return [embed for embed in embeds if embed.get("title", "").startswith("Fight: ")]

    async def quiet(self, seconds=0.4):
        """Returns once no request has come for that long."""
        made = -1
        while made != len(self.log):
            made = len(self.log)
            await asyncio.sleep(seconds)

    # The HTTP API

    def _create(self, body, member=None, reply_to=None):
        flags = body.get("flags", 0)
        message = self._a_message() | {"embeds": [], "components": [], "flags": flags}
        message["reply_to"] = reply_to
        message |= {key: body[key] for key in _SHOWN if body.get(key)}
        self.messages[message["id"]] = message | {"only_for": member if flags & _PRIVATE else None}
        return self.messages[message["id"]]

    def _change(self, message, body):
        changes = {key: body[key] or type(message[key])() for key in _SHOWN if key in body}
        self.idle_edits += message | changes == message
        message |= changes

    async def _callback(self, request):
        interaction, body = self._interactions[request.match_info["token"]], await body_of(request)
        if interaction.answered.done():
            return refused(400, 40060, "Already acknowledged")
        if self._is_locked:
            return refused(400, 50083, "Thread is archived")
        if asyncio.get_running_loop().time() - interaction.sent_at > DEADLINE:
            self.missed += 1
            return refused(404, 10062, "Unknown interaction")
        if body["type"] in (4, 5):
            pressed = interaction.pressed["id"] if interaction.pressed else None
            response = self._create(body.get("data", {}), interaction.member, reply_to=pressed)
            interaction.original = response["id"]
        elif body["type"] in (6, 7):
            interaction.original = interaction.pressed["id"]
        if body["type"] == 7:
            self._change(interaction.pressed, body["data"])
        interaction.answered.set_result(None)
        about = {"id": request.match_info["id"], "type": 2}
        return json_response({"interaction": about | {"response_message_id": interaction.original}})

    async def _follow_up(self, request):
        interaction = self._interactions[request.match_info["token"]]
        if not interaction.answered.done():
            return refused(404, 10015, "Unknown Webhook")
        message = self._create(await body_of(request), interaction.member, interaction.original)
        return self._lose_reply() if self.lose_replies else json_response(message)

    def _lose_reply(self):
        self.lose_replies -= 1
        return refused(503, 0, "Service Unavailable")

    async def _edit(self, request):
        return await self._message(request)

    async def _message(self, request):
        *path, key = request.path.split("/")
        if "webhooks" in path and self._interactions[path[-2]].expired:
            return refused(401, 50027, "Invalid Webhook Token")
        if key == "@original":
            key = self._interactions[path[-2]].original
        if key not in self.messages:
            return refused(404, 10008, "Unknown Message")
        if "channels" in path and not Permissions(self.bot_permissions).view_channel:
            return refused(403, 50001, "Missing Access")
        if "channels" in path and self._is_a_response(key) and not self.edits_responses:
            return refused(403, 50005, "Cannot edit a message authored by another user")
        if request.method == "DELETE":
            del self.messages[key]
            return web.Response(status=204)
        if request.method == "PATCH":
            self._change(self.messages[key], await body_of(request))
        return json_response(self.messages[key])

    def _is_a_response(self, key):
        return any(interaction.original == key for interaction in self._interactions.values())

    def _refusal_of_a_post(self, channel, body):
        granted = Permissions(self.bot_permissions)
        if self.channel["type"] == 12 or not granted.view_channel:  # 12: it was not invited
            return refused(403, 50001, "Missing Access")
        if self._is_locked:
            return refused(400, 50083, "Thread is archived")
        needed = Permissions(embed_links=True, attach_files="file" in body)
        needed.update(**{_SENDING[self.channel["type"]]: True})
        if channel in self.closed_channels or not needed <= granted:
            return refused(403, 50013, "Missing Permissions")
        return None

    async def _post(self, request):
        body, now = await body_of(request), asyncio.get_running_loop().time()
        refusal = self._refusal_of_a_post(request.match_info["channel"], body)
        if refusal is not None:
            return refusal
        began, posts = self._window if now - self._window[0] < WINDOW else (now, 0)
        wait = began + WINDOW - now
        if posts == POSTS:
            response = json_response(
                {"message": "Rate limited", "retry_after": wait, "global": False}, 429
            )
            response.headers["Via"] = "1.1 google"  # without it, discord.py takes this for a ban
            return response
        self._window = (began, posts + 1)
        if body["nonce"] not in self._nonces:
            self._nonces[body["nonce"]] = self._create(body)
        if self.lose_replies:
            return self._lose_reply()
        response = json_response(self._nonces[body["nonce"]])
        limits = {
            "Limit": POSTS,
            "Remaining": POSTS - posts - 1,
            "Reset-After": wait,
            "Bucket": "a",
        }
        response.headers.update({f"X-RateLimit-{key}": str(n) for key, n in limits.items()})
        return response
