"""Gateway events that simcord has no public way to send."""

from contextlib import asynccontextmanager

from simcord.backend.serializers import guild_create_payload


@asynccontextmanager
async def all_at_once(env, deliveries=1, settle=True):
    """Holds interactions and releases them together, since simcord refuses overlapping ones."""
    emit, held = env.backend.emit, []
    env.backend.emit = lambda event, data: (
        held.append(data) if event == "INTERACTION_CREATE" else emit(event, data)
    )
    try:
        yield
    finally:
        del env.backend.emit
    for interaction in held * deliveries:
        emit("INTERACTION_CREATE", interaction)
    if settle:
        await env.settle(idle=0.001)


async def remove_bot(env, server):
    env.backend.emit("GUILD_DELETE", {"id": str(server.id)})
    await env.settle()


async def add_bot(env, server):
    env.backend.emit(
        "GUILD_CREATE", guild_create_payload(env.backend, env.backend.get_guild(server.id))
    )
    await env.settle()
