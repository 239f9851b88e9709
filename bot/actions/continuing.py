"""Carrying an interaction through its transactions, with any slow work between them."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from bot.actions.base import questions
from bot.actions.base.action import Answer, Asked, Erasing, InChannel, InWorker, Writing
from bot.actions.base.table import Caller, Table
from bot.actions.perform import Reply, Work
from bot.store.database import Access
from bot.worker import Job


async def until_answered(
    work: Work,
    caller: Caller,
    access: Access,
    transact: Callable[[Work, Caller, Access], Awaitable[Reply]],
    in_a_worker: Callable[[Job[Any]], Awaitable[Any]],
) -> Reply:
    """Runs `work`, and then each continuation that it returns, until there is a reply to send.

    `transact` runs one piece of work in a transaction, and `in_a_worker` runs a slow job in another
    process. The first transaction has `access`, and later ones can write.
    """
    so_far = Reply(answer=None)
    while True:
        reply = await transact(work, caller, access)
        so_far = reply.with_unsent_parts_of(so_far)
        access = Access.WRITING
        caller = caller._replace(ids_made=caller.ids_made + reply.ids_made)
        match so_far.answer:
            case Asked() as asked:  # saving a question needs the writing connection
                work = partial(questions.ask, asked=asked)
            case Writing() as writing:
                work = writing.then
            case InChannel(channel) as elsewhere:
                work = elsewhere.then
                caller = caller._replace(seat=channel, room=channel, channel=channel, can_post=True)
            case Erasing(server) as erasing:
                work = erasing.then
                # No member is recorded as the author of an erasure, so the user is 0.
                caller = caller._replace(server=server, user=0, manager=False, roles=frozenset())
            case InWorker(job, then, slower_job):
                result = await in_a_worker(job)
                if then is None:  # the result is the card, which `slower_job` may later replace
                    return so_far._replace(answer=result, slower_job=slower_job)
                work = partial(_go_on_with, then, result)
            case _:
                return so_far


def _go_on_with(then: Callable[[Table, Any], Answer], result: object, table: Table) -> Answer:
    return then(table, result)
