"""`/data forget`."""

from bot.actions.table import Table
from bot.cards.card import Card, Tone, Verb, button
from bot.cards.text import lines, plain, receipt
from bot.records.offers import Erasure
from bot.rules.names import listed
from bot.rules.refusal import Refusal
from bot.store import erasure
from bot.store.store import Store

_FOR_GOOD = "**This cannot be undone.** The host's backups keep a copy until they age out."


def _require_manager(table: Table) -> None:
    if not table.caller.manager:
        raise Refusal("Only someone with Manage Server can erase a server's data.")


def _other_servers(table: Table) -> list[int]:
    holding = erasure.servers_holding(table.store.connection, table.caller.user)
    return [server for server in holding if server != table.caller.server]


def forget(table: Table, whose: str) -> Card:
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
            f"Your characters ({plain(listed(names)) or 'none'}) go, with their Merits, "
            "and so do your macros, rolls and log entries. "
            "NPCs that you made stay with the server."
        )
    offer = table.offer(Erasure(whole_server=whose == "server"))
    buttons = [button("Erase", Verb.ERASE, offer, "here", tone=Tone.BAD)]
    if whose != "server" and _other_servers(table):
        buttons.append(
            button("Erase in every server", Verb.ERASE, offer, "everywhere", tone=Tone.BAD)
        )
    buttons.append(button("Cancel", Verb.DISMISS, offer))
    return Card(title, lines(text, _FOR_GOOD), Tone.WAITING, private=True, buttons=buttons)


def erase(table: Table, offer: str, where: str) -> Card:
    table.erased = True
    if table.claim(offer, Erasure).whole_server:
        _require_manager(table)
        erasure.erase_server(table.store)
        return receipt("This server's data is erased.")
    user = table.caller.user
    for server in _other_servers(table) if where == "everywhere" else ():
        erasure.erase_user(Store(table.store.connection, server), user)
    erasure.erase_user(table.store, user)
    _carry_on_unsigned(table)
    return receipt(f"What was held about you {where} is erased.", private=True)


def _carry_on_unsigned(table: Table) -> None:
    """Fights that lost a combatant move on, which must not log the user or their erased rows."""
    fights = table.store.fights.rewritten()
    table.caller = table.caller._replace(user=0, name=erasure.SOMEONE)
    table.store = Store(table.store.connection, table.caller.server)
    for fight in fights:
        table.store.fights.put(fight)
