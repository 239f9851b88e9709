"""`/data forget`."""

from collections.abc import Sequence
from functools import partial

from bot.actions.base.action import Answer, Erasing, action
from bot.actions.base.table import Table
from bot.cards.card import Card, Tone, Verb, button
from bot.cards.text import escaped, lines, receipt_card
from bot.records.offers import Erasure
from bot.rules.refusal import Refusal
from bot.rules.text.wording import listed
from bot.store import erasure
from bot.store.repositories import ROSTERS

_FOR_GOOD = "**This cannot be undone.** The host's backups keep a copy until they age out."


def _require_manager(table: Table) -> None:
    if not table.caller.manager:
        raise Refusal("Only someone with Manage Server can erase a server's data.")


def _other_servers(table: Table) -> list[int]:
    holding = erasure.servers_holding(table.store.connection, table.caller.user)
    return [server for server in holding if server != table.caller.server]


@action("forgetting.forget")
def forget(table: Table, whose: str) -> Card:
    """Asks before erasing. `whose` is "server" for all its data, or else means the caller's."""
    if whose == "server":
        _require_manager(table)
        title = "Erase all of this server's data?"
        text = (
            "Every character, Merit, macro, fight, setting and log entry goes. "
            "`/data export` saves a copy."
        )
    else:
        names = [listing.name for listing in table.store.listings(owner=table.caller.user)]
        title = "Erase what is held about you here?"
        text = (
            f"Your characters ({escaped(listed(names)) or 'none'}) go, with their Merits, "
            "and so do your macros, rolls and log entries. "
            "NPCs that you made stay with the server, and so does what others wrote."
        )
    offer = table.save_offer(Erasure(whole_server=whose == "server"))
    buttons = [button("Erase", Verb.ERASE, offer, "here", tone=Tone.BAD)]
    if whose != "server" and _other_servers(table):
        buttons.append(
            button("Erase in every server", Verb.ERASE, offer, "everywhere", tone=Tone.BAD)
        )
    buttons.append(button("Cancel", Verb.DISMISS, offer))
    return Card(title, lines(text, _FOR_GOOD), Tone.WAITING, private=True, buttons=buttons)


@action("forgetting.erase")
def erase(table: Table, offer: str, where: str) -> Answer:
    """Carries out a confirmed erasure. `where` is "here", or "everywhere" for all servers."""
    caller = table.caller
    if table.use_up_offer(offer, Erasure).whole_server:
        _require_manager(table)
        for roster in table.store.repository(ROSTERS).all():  # so that their trackers go
            table.store.fights.remove(roster)
        servers = [caller.server]
        user = 0  # stands for everyone
        card = receipt_card("This server's data is erased.")
    else:
        others = _other_servers(table) if where == "everywhere" else []
        servers = [*others, caller.server]
        user = caller.user
        card = receipt_card(f"What was held about you {where} is erased.", private=True)
    for server in servers:
        erasure.record(table.store.connection, server, user, table.timestamp)
    return _start_erasing(servers, user, card)


def _start_erasing(servers: Sequence[int], user: int, final_card: Card) -> Erasing:
    """Begins erasing `user`'s data, one server at a time. A `user` of 0 stands for everyone.

    `final_card` is shown once the last server is done.
    """
    eraser = erasure.batch_eraser_for(user)
    first_batch = partial(_erase_a_batch, eraser, servers, user, final_card)
    return Erasing(server=servers[0], then=first_batch)


def _erase_a_batch(
    eraser: erasure.ErasureBatch, servers: Sequence[int], user: int, final_card: Card, table: Table
) -> Answer:
    """Erases one batch of `user`'s data from the first of `servers`, and returns what is next.

    That is another batch, the next server, or `final_card`. A `user` of 0 stands for everyone.
    """
    has_more = eraser(table.store)
    if has_more:
        next_batch = partial(_erase_a_batch, eraser, servers, user, final_card)
        return Erasing(server=servers[0], then=next_batch)
    servers_left = servers[1:]
    return _start_erasing(servers_left, user, final_card) if servers_left else final_card
