"""Bringing characters, or a whole server's data, in from a file. All of it or none."""

from functools import partial

from bot.actions import editing
from bot.actions.finding import game_here
from bot.actions.merits import book
from bot.actions.roster import require_complete, require_room, seated
from bot.actions.table import Later, Table
from bot.cards.card import Card
from bot.cards.imports import imported_card, replace_card
from bot.files.campaign import Campaign, Portable
from bot.files.uploads import Upload, read_characters, read_server
from bot.records.characters import Character, LedgerLine
from bot.records.log import Audience, Undoer
from bot.records.offers import PendingImport
from bot.records.settings import Settings
from bot.rules.entries import difference
from bot.rules.lejendary.merits import Merits
from bot.rules.names import counted, fold, listed
from bot.rules.refusal import Refusal


def import_characters(table: Table, upload: Upload, game: str | None) -> Later:
    return Later(
        partial(read_characters, upload, game, game_here(table), gm=table.is_gm), _bring_in
    )


def import_server(table: Table, upload: Upload) -> Later:
    table.require_gm("import a server's data")
    return Later(partial(read_server, upload), _bring_in)


def confirm(table: Table, offer: str) -> Card:
    pending = table.claim(offer, PendingImport)
    return _bring_in(table, Campaign.model_validate_json(pending.campaign), pending.replaces)


def _bring_in(table: Table, campaign: Campaign, agreed: tuple[str, ...] = ()) -> Card:
    """A campaign that names its server is a whole server's data; any other is just characters."""
    whole = campaign.server is not None
    if whole:
        table.require_gm("import a server's data")
    pairs = [(incoming, _namesake(table, incoming)) for incoming in campaign.characters]
    for incoming, old in pairs:
        _require_may_import(table, incoming, old, whole=whole)
    new = [incoming.name for incoming, old in pairs if old is None]
    require_room(table, new, None if table.is_gm else table.caller.user)

    replaces = [old.name for _, old in pairs if old] + (
        _overwritten(table, campaign) if whole else []
    )
    if not set(replaces) <= set(agreed):
        pending = PendingImport(campaign=campaign.model_dump_json(), replaces=tuple(replaces))
        return replace_card(replaces, len(new), table.offer(pending))
    return _save_server(table, campaign, pairs) if whole else _save_characters(table, pairs)


def _namesake(table: Table, incoming: Portable) -> Character | None:
    return next(iter(table.store.characters.all(folded=fold(incoming.name), fight=0)), None)


def _require_may_import(
    table: Table, incoming: Portable, old: Character | None, *, whole: bool
) -> None:
    if old and not table.controls(old):
        raise Refusal(f"The name {incoming.name} is taken on this server. Change it in the file.")
    if incoming.npc:
        table.require_gm("import NPCs")
    if old and not whole and old.sheet.game != incoming.sheet.game:
        raise Refusal(
            f"{old.name} is from {old.sheet.words.game} here. Change the name in the file."
        )
    if not (old.npc if old and not whole else incoming.npc):
        require_complete(table, incoming.name, incoming.sheet)


def _save_characters(table: Table, pairs: list[tuple[Portable, Character | None]]) -> Card:
    saved, waiting, why = [], [], ""
    for incoming, old in pairs:
        if old and (reason := editing.why_it_waits(table, old, incoming.sheet)):
            waiting.append((old, difference(old.sheet.entries(), incoming.sheet.entries())))
            why = reason
            continue
        character = old.but(sheet=incoming.sheet) if old else seated(table, _made(table, incoming))
        saved.append(table.store.characters.put(character))
        if table.is_gm:
            _take_merits(table, character, incoming)
    secret = any(character.npc for character in saved)
    if saved:
        table.log(
            f"imported {listed([character.name for character in saved])}",
            undoer=Undoer.GM if table.is_gm else Undoer.SELF,
            audience=Audience.GM if all(character.npc for character in saved) else Audience.TABLE,
        )
    if waiting:
        pending = editing.await_gm(table, waiting, why)
        if not saved:
            return pending
        table.notices.append((table.caller.channel, pending))
    ignored = not table.is_gm and any(
        incoming.merits and incoming.merits.awarded for incoming, _ in pairs
    )
    note = "Merits in the file were left out: only a GM gives them." if ignored else ""
    return imported_card([table.character(c.id) for c in saved], note).privately(secret)


def _made(table: Table, incoming: Portable) -> Character:
    """Only a GM's import keeps the owner that the file names."""
    owner = None if incoming.npc else (table.is_gm and incoming.owner) or table.caller.user
    return Character(
        id=table.new_id(),
        name=incoming.name,
        owner=owner,
        sheet=incoming.sheet,
        asks_to_evade=incoming.asks_to_evade,
    )


def _take_merits(table: Table, character: Character, incoming: Portable) -> None:
    if incoming.merits is None or character.npc:
        return
    if incoming.ledger:
        _replace_ledger(
            table, table.store.characters.put(character.but(merits=incoming.merits)), incoming
        )
    elif incoming.merits != character.merits:
        book(table, character, character.but(merits=incoming.merits), None, "Imported")


def _replace_ledger(table: Table, character: Character, incoming: Portable) -> None:
    for line in table.store.ledger.all(character=character.id):
        table.store.ledger.remove(line)
    for imported in incoming.ledger:
        table.store.ledger.put(
            LedgerLine(id=table.new_id(), character=character.id, **dict(imported))
        )


def _settings(table: Table, campaign: Campaign) -> Settings:
    """A role means nothing in another server, and only a manager may change the GM role."""
    keeps_role = campaign.server == table.caller.server and table.caller.manager
    return (
        campaign.settings if keeps_role else campaign.settings.but(gm_role=table.settings.gm_role)
    )


def _overwritten(table: Table, campaign: Campaign) -> list[str]:
    """Besides characters."""
    store, settings, now = table.store, _settings(table, campaign), table.settings
    tables = campaign.tables if campaign.server == table.caller.server else ()
    changes = {
        "the switches": now.switches not in (Settings().switches, settings.switches),
        "the GM role": now.gm_role not in (None, settings.gm_role),
        "a table's game": any(store.table_games.get(t.channel) not in (None, t) for t in tables),
        "some macros": any(
            store.macros.get(store.macros.layout.key(m)) not in (None, m) for m in campaign.macros
        ),
    }
    return [what for what, changed in changes.items() if changed]


def _save_server(
    table: Table, campaign: Campaign, pairs: list[tuple[Portable, Character | None]]
) -> Card:
    store, at_home, saved = table.store, campaign.server == table.caller.server, []
    for incoming, old in pairs:
        character = _made(table, incoming).but(
            id=old.id if old else table.new_id(),
            merits=incoming.merits or Merits(),
            played=incoming.played,
            locked=incoming.locked,
            away=incoming.away,
            seat=incoming.seat if at_home else old and old.seat,
        )
        saved.append(store.characters.put(character))
        _replace_ledger(table, character, incoming)
    for macro in campaign.macros:
        store.macros.put(macro)
    for chosen in campaign.tables if at_home else ():
        store.table_games.put(chosen)
    settings = _settings(table, campaign)
    undoer = Undoer.GM if settings.gm_role == table.settings.gm_role else Undoer.MANAGER
    store.settings.put(settings)
    table.log(f"imported a server's data, with {counted(len(saved), 'character')}", undoer=undoer)
    note = f"With {counted(len(campaign.macros), 'macro')} and the settings."
    if not at_home:
        note += " Seats, tables' games and the GM role named the other server, and were left out."
    return imported_card(saved, note).privately()
