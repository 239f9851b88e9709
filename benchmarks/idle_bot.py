"""The floor to compare with: a discord.py bot whose one command does nothing."""

import os

import discord
from discord import app_commands


def main():
    client = discord.Client(intents=discord.Intents(guilds=True), max_messages=None)
    tree = app_commands.CommandTree(client)

    @tree.command()
    async def roll(interaction: discord.Interaction, dice: str):
        await interaction.response.send_message("ok")

    client.run(os.environ["DISCORD_TOKEN"], log_handler=None)
