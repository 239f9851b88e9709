"""Runs a program with discord.py pointed at loopback: launcher.py PORT MODULE:FUNCTION ARGUMENTS"""

import pkgutil
import sys

import discord.gateway
import discord.http
import yarl

if __name__ == "__main__":
    port, program = sys.argv.pop(1), sys.argv.pop(1)
    discord.http.Route.BASE = f"http://127.0.0.1:{port}/api"
    discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(f"ws://127.0.0.1:{port}/")
    pkgutil.resolve_name(program)()
