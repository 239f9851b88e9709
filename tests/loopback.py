"""A fake Discord on loopback, just large enough for the real process to log in and answer."""

import asyncio
import json
import os
import sys
import time
from contextlib import asynccontextmanager
from itertools import count
from pathlib import Path

from aiohttp import web

TOKEN = "a-token.that-must.stay-secret"
SERVER, CHANNEL, GM = 1 << 40, 1 << 41, 1 << 42
_BOT = {"id": "1", "username": "Rollunder", "discriminator": "0", "avatar": None, "bot": True}
_ROOT = Path(__file__).parents[1]


def _json(data, status=200):
    # discord.py reads JSON only if the content type has no charset.
    return web.Response(
        body=json.dumps(data).encode(), status=status, content_type="application/json"
    )


class FakeDiscord:
    def __init__(self, servers=(SERVER,)):
        self.servers = servers
        self.requests = 0
        self.gateway_fault = None
        self.edits = asyncio.Queue()
        self.ready = asyncio.Event()
        self._ids = count(time.time_ns())  # the bot ignores an id that it has seen
        self._sequence = count(1)
        self._waiting = {}

    async def __aenter__(self):
        app = web.Application()
        app.add_routes(
            [
                web.get("/", self._gateway),
                web.get("/api/users/@me", self._me),
                web.get("/api/oauth2/applications/@me", self._application),
                web.put("/api/applications/1/commands", self._sync),
                web.post("/api/interactions/{id}/{token}/callback", self._callback),
                web.patch("/api/webhooks/1/{token}/messages/@original", self._edit),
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
        if request.headers["Authorization"] != f"Bot {TOKEN}":
            return _json({"message": "401: Unauthorized", "code": 0}, 401)
        return _json(_BOT)

    async def _application(self, _):
        texts = dict.fromkeys(["name", "description", "verify_key"], "")
        flags = {"bot_public": True, "bot_require_code_grant": False}
        return _json({"id": "1", "icon": None, "owner": _BOT, **texts, **flags})

    async def _sync(self, _):
        return _json([])

    async def _callback(self, request):
        interaction = request.match_info["id"]
        answer = json.loads(await request.read())
        if not (waiting := self._waiting.pop(interaction)).done():
            waiting.set_result(answer.get("data"))
        return _json({"interaction": {"id": interaction, "type": 2}})

    async def _edit(self, request):
        self.edits.put_nowait(json.loads(await request.read()))
        return _json({"id": "3", "type": 0, "content": "", "author": _BOT})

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
        return socket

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

    async def send(self, command, *, server=SERVER, focused=None, **options):
        """Sends a command from the GM, and returns a future for the data of its answer."""
        interaction = str(next(self._ids))
        kinds = {str: 3, int: 4, bool: 5}
        name, *subcommands = command.split()
        values = [
            {"name": key, "type": kinds[type(value)], "value": value, "focused": key == focused}
            for key, value in options.items()
        ]
        for subcommand in subcommands:
            values = [{"name": subcommand, "type": 1, "options": values}]
        user = {"id": str(GM), "username": "gm", "discriminator": "0", "avatar": None}
        answer = self._waiting[interaction] = asyncio.get_running_loop().create_future()
        payload = {
            "id": interaction,
            "application_id": "1",
            "type": 4 if focused else 2,
            "token": "t" + interaction,
            "version": 1,
            "attachment_size_limit": 2**20,
            "guild_id": str(server),
            "channel": {"id": str(CHANNEL), "type": 0, "name": "table", "position": 0},
            "member": {"user": user, "roles": [], "flags": 0, "permissions": "32"},
            "data": {"id": "2", "name": name, "type": 1, "options": values},
        }
        await self._dispatch("INTERACTION_CREATE", payload)
        return answer

    async def ask(self, command, **options):
        """The text of the card that a command is answered with."""
        answer = await asyncio.wait_for(await self.send(command, **options), 30)
        return answer["embeds"][0]["description"]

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
            await asyncio.wait_for(self.ready.wait(), 300)
            yield process
        finally:
            if process.returncode is None:
                process.kill()
            await process.wait()
