"""A fake Discord on loopback, just large enough for the real process to log in and answer."""

import asyncio
import json
import os
import sys
from contextlib import asynccontextmanager
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path

from aiohttp import web
from discord.utils import time_snowflake

from bot.ui.caller import PERMISSIONS
from tests.patience import PATIENCE

TOKEN = "a-token.that-must.stay-secret"
SERVER, CHANNEL, GM = 1 << 40, 1 << 41, 1 << 42
_BOT = {"id": "1", "username": "Rollunder", "discriminator": "0", "avatar": None, "bot": True}
_ROOT = Path(__file__).parents[1]


def json_response(data, status=200):
    # discord.py reads JSON only if the content type has no charset.
    return web.Response(
        body=json.dumps(data).encode(), status=status, content_type="application/json"
    )


async def body_of(request):
    """A message's file, if it has one, is under `file`."""
    if not request.content_type.startswith("multipart"):
        return json.loads(await request.read())
    form = await request.post()
    body = json.loads(form["payload_json"])
    for field in form.values():
        if isinstance(field, web.FileField):
            field.file.seek(0)
            body.get("data", body)["file"] = field.file.read()
    return body


async def until(condition):
    async with asyncio.timeout(PATIENCE):
        while not condition():
            await asyncio.sleep(0.002)


class FakeDiscord:
    def __init__(self, servers=(SERVER,)):
        self.servers = servers
        self.requests = 0
        self.gateway_fault = None
        self.cloudflare = None  # the status with which it blocks a login
        self.edits = asyncio.Queue()
        self.posts = asyncio.Queue()  # to the channel, and not through an interaction
        self.bot_permissions = PERMISSIONS.value
        self.user_install = True
        self.synced = None
        self.callback_faults = []  # for the next ones: a status, or "drop" to cut the connection
        self.files = {}
        self.middlewares = []
        self.ready = asyncio.Event()
        self.days_ahead = 0  # of the host's clock
        self._ids = (self._snowflake() + serial % 2**22 for serial in count())
        self._sequence = count(1)
        self._waiting = {}
        self._deferred = {}

    def _snowflake(self):
        return time_snowflake(datetime.now(UTC) + timedelta(days=self.days_ahead))

    async def __aenter__(self):
        app = web.Application(client_max_size=2**24, middlewares=self.middlewares)
        app.add_routes(
            [
                web.get("/", self._gateway),
                web.get("/api/users/@me", self._me),
                web.get("/api/oauth2/applications/@me", self._application),
                web.put("/api/applications/1/commands", self._sync),
                web.post("/api/interactions/{id}/{token}/callback", self._callback),
                web.patch("/api/webhooks/1/{token}/messages/@original", self._edit),
                web.post("/api/webhooks/1/{token}", self._follow_up),
                web.post("/api/channels/{channel}/messages", self._post),
                web.route("*", "/api/{kind:webhooks|channels}/{rest:.+}", self._message),
                web.get("/files/{name}", self._file),
            ]
        )
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.port = self._runner.addresses[0][1]
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()

    async def _me(self, request):
        self.requests += 1
        if self.cloudflare:
            page = "<!doctype html><title>Access denied</title>Error 1015"
            return web.Response(status=self.cloudflare, text=page, content_type="text/html")
        if request.headers["Authorization"] != f"Bot {TOKEN}":
            return json_response({"message": "401: Unauthorized", "code": 0}, 401)
        return json_response(_BOT)

    async def _application(self, _):
        texts = dict.fromkeys(["name", "description", "verify_key"], "")
        flags = {"bot_public": True, "bot_require_code_grant": False}
        kinds = ["0", "1"] if self.user_install else ["0"]
        flags["integration_types_config"] = {kind: {} for kind in kinds}
        return json_response({"id": "1", "icon": None, "owner": _BOT, **texts, **flags})

    async def _sync(self, request):
        self.synced = await request.json()
        if not self.user_install and any(1 in c["integration_types"] for c in self.synced):
            return json_response({"message": "Invalid Form Body", "code": 50035}, 400)
        return json_response([])

    async def _callback(self, request):
        interaction, answer = request.match_info["id"], await body_of(request)
        fault = self.callback_faults.pop(0) if self.callback_faults else None
        if fault == "drop":
            request.transport.abort()
        if fault:
            return json_response({"message": "Unknown interaction", "code": 10062}, 404)
        if not (waiting := self._waiting.pop(interaction)).done():
            waiting.set_result(answer.get("data"))
        return json_response(
            {"interaction": {"id": interaction, "type": 2, "response_message_id": "3"}}
        )

    async def _message(self, request):
        if request.method == "DELETE":
            return web.Response(status=204)
        return json_response(self._a_message())

    def _a_message(self):
        fields = {"id": str(next(self._ids)), "channel_id": str(CHANNEL), "author": _BOT}
        return {"type": 0, "content": "", **fields}

    async def _follow_up(self, request):
        later = self._deferred.get(request.match_info.get("token") or request.match_info["channel"])
        if later and not later.done() and "embeds" in (body := await body_of(request)):
            later.set_result(body)
        return await self._message(request)

    async def _edit(self, request):
        self.edits.put_nowait(await body_of(request))
        return await self._follow_up(request)

    async def _post(self, request):
        if not self.bot_permissions:
            return json_response({"message": "Missing Access", "code": 50001}, 403)
        self.posts.put_nowait(await body_of(request))
        return await self._follow_up(request)

    async def _file(self, request):
        return web.Response(body=self.files[request.match_info["name"]])

    async def _gateway(self, request):
        if self.gateway_fault == 503:
            return web.Response(status=503)
        self._socket = socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"op": 10, "d": {"heartbeat_interval": 40_000}})
        async for frame in socket:
            operation = frame.json()["op"]
            if operation == 1:
                await socket.send_json({"op": 11})
            elif operation == 2 and self.gateway_fault:
                await socket.close(code=self.gateway_fault)
            elif operation == 2:
                await self._identified()
            elif operation == 6:
                await self._resumed()
        return socket

    async def _resumed(self):
        await self._dispatch("RESUMED", {})

    async def _identified(self):
        ready = {
            "user": _BOT,
            "guilds": [{"id": str(server), "unavailable": True} for server in self.servers],
            "session_id": "1",
            "resume_gateway_url": f"ws://127.0.0.1:{self.port}/",
            "application": {"id": "1", "flags": 0},
        }
        await self._dispatch("READY", ready)
        for server in self.servers:
            await self._dispatch(
                "GUILD_CREATE", {"id": str(server), "name": "A server", "unavailable": False}
            )
        self.ready.set()

    async def _dispatch(self, event, data):
        await self._socket.send_json({"op": 0, "t": event, "s": next(self._sequence), "d": data})

    def _command(self, command, focused, options):
        kinds = {str: 3, int: 4, bool: 5}
        name, *subcommands = command.split()
        values = [
            {"name": key, "type": kinds[type(value)], "value": value, "focused": key == focused}
            for key, value in options.items()
        ]
        data = {"id": "2", "name": name, "type": 1}
        if file := options.get("file"):
            url, size = f"http://127.0.0.1:{self.port}/files/{file}", len(self.files[file])
            attachment = {"id": "4", "filename": file, "size": size, "url": url, "proxy_url": url}
            data["resolved"] = {"attachments": {"4": attachment}}
            values = [v | {"type": 11, "value": "4"} if v["name"] == "file" else v for v in values]
        for subcommand in subcommands:
            values = [{"name": subcommand, "type": 1, "options": values}]
        return {"type": 4 if focused else 2, "data": data | {"options": values}}

    async def send(
        self,
        command,
        *,
        server=SERVER,
        channel=CHANNEL,
        member=GM,
        focused=None,
        later=None,
        **options,
    ):
        """Sends a command from the GM, and returns a future for the data of its first answer.

        One in brackets presses that button of the card `on`. `file` is a name in `files`.
        """
        interaction = str(next(self._ids))
        if command.startswith("["):
            buttons = (b for row in options["on"]["components"] for b in row["components"])
            pressed = next(b for b in buttons if b.get("label", "").startswith(command[1:-1]))
            data = {"custom_id": pressed["custom_id"], "component_type": 2}
            card = self._a_message() | {"flags": 64, "components": options["on"]["components"]}
            what = {"type": 3, "data": data, "message": card}
        else:
            what = self._command(command, focused, options)
        answer = self._waiting[interaction] = asyncio.get_running_loop().create_future()
        if later:
            self._deferred["t" + interaction] = self._deferred[str(channel)] = later
            later.add_done_callback(lambda _: self._deferred.pop("t" + interaction, None))
        place = {"id": str(channel), "type": 0, "name": "table", "position": 0}
        payload = self._interaction(interaction, server, place, member, manager=True)
        await self._dispatch("INTERACTION_CREATE", payload | what)
        return answer

    def _interaction(self, interaction, server, channel, member, *, manager):
        user = {"id": str(member), "username": "gm", "discriminator": "0", "avatar": None}
        return {
            "id": interaction,
            "application_id": "1",
            "token": "t" + interaction,
            "version": 1,
            "attachment_size_limit": 2**20,
            "app_permissions": str(self.bot_permissions),
            "guild_id": str(server),
            "channel": channel,
            "member": {"user": user, "roles": [], "flags": 0, "permissions": str(32 * manager)},
        }

    async def card(self, command, **options):
        """The card that a command ends in, however long it takes."""
        later = asyncio.get_running_loop().create_future()
        answer = await asyncio.wait_for(await self.send(command, later=later, **options), PATIENCE)
        if answer and "embeds" in answer and not later.done():
            later.set_result(answer)
        return await asyncio.wait_for(later, PATIENCE)

    async def ask(self, command, **options):
        """The text of the card that a command is answered with."""
        return (await self.card(command, **options))["embeds"][0]["description"]

    async def start(self, database, *arguments, program="bot.cli:main", **environment):
        """Starts `rollunder`, or another program, pointed at this fake."""
        return await asyncio.create_subprocess_exec(
            *(sys.executable, _ROOT / "tests/launcher.py", str(self.port), program, *arguments),
            cwd=database.parent if database.parent.is_dir() else None,
            env=os.environ
            | {
                "DISCORD_TOKEN": TOKEN,
                "ROLLUNDER_DATABASE": str(database),
                "PYTHONPATH": str(_ROOT),
            }
            | environment,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.STDOUT,
        )

    @asynccontextmanager
    async def running(self, database, **how):
        self.ready.clear()
        process = await self.start(database, "run", **how)
        try:
            await asyncio.wait_for(self.ready.wait(), PATIENCE)
            yield process
        finally:
            if process.returncode is None:
                process.kill()
            await process.wait()
