"""Saving what a file holds: some characters, or a whole server's data. All of it or none."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from bot.actions.base.action import Done
from bot.actions.base.table import Table
from bot.actions.characters import editing
from bot.actions.characters.roster import about, require_complete, seated
from bot.actions.lejendary.merits import book
from bot.cards.imports import imported_card
from bot.files.campaign import Campaign, Portable
from bot.records.characters import Character, LedgerLine
from bot.records.log import Deed, Did, Undoer
from bot.records.settings import Settings
from bot.rules.lejendary.merits import Merits
from bot.rules.names import fold
from bot.rules.refusal import Refusal
from bot.rules.wording import counted, listed


class Plan(NamedTuple):
    """A campaign that names its server is a whole server's data; any other is just characters."""

    campaign: Campaign
    pairs: Sequence[tuple[Portable, Character | None]]  # each with the one that it replaces
    replaces: Mapping[str, str]  # in words, by id if it is a character
    notes: Sequence[str]

    @property
    def new(self) -> int:
        return sum(old is None for _, old in self.pairs)


def plan(table: Table, campaign: Campaign, *, only_missing: bool) -> Plan:
    whole = campaign.server is not None
    if whole:
        table.require_gm("import a server's data")
    here = {listing.folded: listing for listing in table.store.listings(fight=0)}
    copies = {listing.folded for listing in table.store.listings() if listing.fight}
    pairs, spared = [], []
    for incoming in campaign.characters:
        name = fold(incoming.name)
        if name in here and only_missing:
            continue
        old = table.character(here[name].id) if name in here else None
        # Taking a GM's foe for a player's character would post its numbers.
        if incoming.npc is None:
            own = old and old.owner == table.caller.user
            incoming = incoming.but(npc=table.is_gm and not own)
        if (old and not table.controls(old)) or (not old and name in copies):
            raise Refusal(
                f"The name {incoming.name} is taken on this server. Change it in the file."
            )
        if old and old.npc != incoming.npc and not (whole and old.npc):
            spared.append(old.name)
            continue
        _require_may_import(table, incoming, old, whole=whole)
        pairs.append((incoming, old))
    notes = [_spared(spared)] if spared else []
    if not (pairs or whole):
        raise Refusal(notes[0] if notes else "All of them are here already. Nothing changed.")
    if only_missing:
        campaign = _missing_from(table, campaign)
    replaces = {old.id: old.name for _, old in pairs if old}
    replaces |= {what: what for what in _overwritten(table, campaign)}
    return Plan(campaign, pairs, replaces, notes)


def _spared(names: Sequence[str]) -> str:
    return (
        f"Left out: {listed(names, most=5)}. An NPC and a player's character never replace each "
        "other. Change the name in the file or, if it is the same one, say `npc: no` or `npc: yes`."
    )


def _missing_from(table: Table, campaign: Campaign) -> Campaign:
    macros = table.store.macros
    missing = tuple(m for m in campaign.macros if not macros.get(macros.layout.key(m)))
    effects = tuple(e for e in campaign.effects if not table.store.effects.get(fold(e.effect.name)))
    return campaign.but(macros=missing, effects=effects, tables=(), settings=table.settings)


def _require_may_import(
    table: Table, incoming: Portable, old: Character | None, *, whole: bool
) -> None:
    if incoming.npc:
        table.require_gm("import NPCs")
    else:
        require_complete(table, incoming.name, incoming.sheet)
    if old and not whole and old.sheet.game != incoming.sheet.game:
        raise Refusal(
            f"{old.name} is from {old.sheet.words.game} here. Change the name in the file."
        )


def carry_out(table: Table, plan: Plan) -> Done:
    return (
        _save_characters(table, plan) if plan.campaign.server is None else _save_server(table, plan)
    )


def _save_characters(table: Table, plan: Plan) -> Done:
    saved, waiting, why = [], [], ""
    for incoming, old in plan.pairs:
        sheet = incoming.over(old.sheet) if old else incoming.sheet
        if not table.is_gm:  # only a GM gives or ends effects
            sheet = sheet.but(effects=old.sheet.effects if old else ())
            incoming = incoming.but(sheet=sheet)
        if old and (reason := editing.why_it_waits(table, old, sheet)):
            waiting.append((old, sheet))
            why = reason
            continue
        if old:
            portrait = incoming.portrait or old.portrait
            rewritten = old.but(sheet=sheet, portrait=portrait).written_anew()
            character = table.store.characters.put(rewritten)
        else:
            character = table.store.characters.add(seated(table, _made(table, incoming)))
        saved.append(character)
        if table.is_gm:
            _take_merits(table, character, incoming)
    asked = editing.await_gm(table, waiting, why) if waiting else Done(None)
    if not saved:
        return asked
    notes = list(plan.notes)
    if not table.is_gm and any(new.merits and new.merits.awarded for new, _ in plan.pairs):
        notes.append("Merits in the file were left out: only a GM gives them.")
    card = imported_card([table.character(c.id) for c in saved], notes)
    deeds = [about(character, Deed(did=Did.IMPORTED)) for character in saved]
    private = any(character.npc for character in saved)
    notices = list(filter(None, [asked.card]))
    return Done(card.privately(private), [*deeds, *asked.deeds], table.own_slip, notices)


def _made(table: Table, incoming: Portable) -> Character:
    """Only a GM's import keeps the owner that the file names."""
    owner = None if incoming.npc else (table.is_gm and incoming.owner) or table.caller.user
    return Character(
        id=table.new_id(),
        name=incoming.name,
        owner=owner,
        sheet=incoming.sheet,
        portrait=incoming.portrait,
        asks_to_evade=incoming.asks_to_evade,
    ).written_anew()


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
    """Lines that the two begin with in common stay as they are."""
    old = table.store.ledger.all(character=character.id)
    new = [LedgerLine(id="", character=character.id, **dict(line)) for line in incoming.ledger]
    same = 0
    while same < min(len(old), len(new)) and old[same].but(id="") == new[same]:
        same += 1
    for line in old[same:]:
        table.store.ledger.remove(line)
    for line in new[same:]:
        table.store.ledger.add(line.but(id=table.new_id()))


def _settings(table: Table, campaign: Campaign) -> Settings:
    """A role means nothing in another server, and only a manager may change the GM role."""
    keeps_role = campaign.server == table.caller.server and table.caller.manager
    return (
        campaign.settings if keeps_role else campaign.settings.but(gm_role=table.settings.gm_role)
    )


def _overwritten(table: Table, campaign: Campaign) -> list[str]:
    """Besides characters."""
    if campaign.server is None:
        return []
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


def _save_server(table: Table, plan: Plan) -> Done:
    store, campaign, saved = table.store, plan.campaign, []
    at_home = campaign.server == table.caller.server
    for incoming, old in plan.pairs:
        character = _made(table, incoming).but(
            id=old.id if old else table.new_id(),
            merits=incoming.merits or Merits(),
            played=incoming.played,
            locked=incoming.locked,
            away=incoming.away,
            appeared=incoming.appeared,
            seat=incoming.seat if at_home else (old.seat if old else None),
        )
        saved.append(store.characters.put(character))
        _replace_ledger(table, character, incoming)
    for macro in campaign.macros:
        store.macros.put(macro)
    for known in campaign.effects:
        if store.effects.get(fold(known.effect.name)) != known:
            store.effects.put(known)
    for chosen in campaign.tables if at_home else ():
        store.table_games.put(chosen)
    settings = _settings(table, campaign)
    undoer = Undoer.GM if settings.gm_role == table.settings.gm_role else Undoer.MANAGER
    store.settings.put(settings)
    note = f"With {counted(len(campaign.macros), 'macro')} and the settings."
    if not at_home:
        note += " Seats, tables' games and the GM role named the other server, and were left out."
    card = imported_card(saved, [*plan.notes, note]).privately()
    return Done(card, [Deed(did=Did.IMPORTED_SERVER, amount=len(saved))], undoer)
