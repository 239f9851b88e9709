"""Saving an import, of characters or of a whole server, in one transaction."""

from bot.actions.base.action import Done
from bot.actions.base.holders import save_holder
from bot.actions.base.table import Table
from bot.actions.characters import editing
from bot.actions.characters.kinds import remember_kinds
from bot.actions.characters.roster import inherits_a_lock
from bot.actions.server.import_parts import still_to_come
from bot.actions.server.import_plan import Plan, settings_from, stashes_from
from bot.actions.server.import_rows import Batch, ImportedCharacter, Importer
from bot.cards.imports import imported_card
from bot.files.campaign import Campaign
from bot.records import logged
from bot.records.log import Undoer
from bot.rules.text.wording import counted


def imported_characters(table: Table, plan: Plan) -> list[ImportedCharacter]:
    """Returns each of the plan's characters, with the stored rows of the one that it replaces."""
    store = table.store
    imported = []
    for new, old in plan.pairs:
        if old:
            old_row = store.characters.row(old.id)
            old_ledger = store.ledger.rows_with(character=old.id)
            imported.append(ImportedCharacter(new, old_row, old_ledger))
        else:
            imported.append(ImportedCharacter(new, old=None, old_ledger=()))
    return imported


def importer_of(table: Table, plan: Plan) -> Importer:
    """Gathers what a worker needs to know of the caller and the server, to build the rows."""
    listings = sorted(table.store.listings(), key=lambda c: c.played)
    # `played` ranks an owner's characters, with the one played last highest. The listings are
    # sorted by it, so each owner's highest overwrites the lower ones in this dict.
    highest_played = {c.owner: c.played for c in listings}
    campaign = plan.incoming.campaign
    return Importer(
        caller=table.caller,
        is_gm=table.is_gm,
        played=highest_played,
        ids=frozenset(c.id for c in listings),
        caller_inherits_a_lock=inherits_a_lock(table, table.caller.user),
        exporting_server=campaign.server if campaign else None,
    )


def save(table: Table, plan: Plan, batch: Batch) -> Done:
    store = table.store
    store.characters.write(batch.characters)
    store.ledger.write(batch.ledger)
    for member in filter(None, batch.members):
        store.note_member(member)
    if plan.incoming.kinds:  # what the review settled about doubtful names: weapon, armor, etc.
        first_character, _ = plan.pairs[0]
        remember_kinds(table, first_character.game, plan.incoming.kinds)
    campaign = plan.incoming.campaign
    return _save_server(table, plan, batch, campaign) if campaign else _report(table, plan, batch)


def _report(table: Table, plan: Plan, batch: Batch) -> Done:
    """Reports the imported characters, and asks a GM about the sheets that need approval."""
    request_to_gm = Done(card=None)  # stays empty if no sheet needs approval
    if batch.waiting:
        character, sheet = batch.waiting[-1]  # the card gives only one reason
        request_to_gm = editing.await_gm(
            table, batch.waiting, character.why_edit_needs_approval(sheet)
        )
    if not batch.characters:
        return request_to_gm
    notes = plan.notes
    if batch.merits_left_out:
        notes.append("Merits in the file were left out: a GM gives them, to players' characters.")
    events = [logged.Imported(who=who) for who in batch.characters]
    gm_restores_an_export = table.is_gm and all(new.is_exported for new, _ in plan.pairs)
    return Done(
        imported_card(batch.receipts, notes),
        [*events, *request_to_gm.log_events],
        table.own_change_undoer,
        notices=[request_to_gm.card] if request_to_gm.card else [],
        restores_old_data=gm_restores_an_export,  # a restore is exempt from the server's limits
    )


def _save_server(table: Table, plan: Plan, batch: Batch, campaign: Campaign) -> Done:
    """Saves all of a server's export but its characters, and reports the whole import."""
    store, macros = table.store, plan.incoming.macros
    store.macros.write(macros)
    macro_owners = {row.columns[0] for row in macros.values()}  # the owner is their only column
    for owner in macro_owners:
        store.note_member(owner)
    for effect in campaign.effects:
        if store.effects.stored_under_key_of(effect) != effect:  # skips a needless write
            store.effects.put(effect)
    if campaign.server == table.caller.server:
        for table_game in campaign.tables:
            store.table_games.put(table_game)
    for stash in stashes_from(table, campaign):
        save_holder(table, stash)
    settings = settings_from(table, campaign)
    changes_the_gm_role = settings.gm_role != table.settings.gm_role
    undoer = Undoer.MANAGER if changes_the_gm_role else Undoer.GM
    note = _server_note(table, campaign, len(macros), has_new_settings=settings != table.settings)
    store.settings.put(settings)
    event = logged.ServerImported(characters=len(batch.characters))
    if part := campaign.part:
        event = event.but(moment=part.moment, part=part.number, last=part.last)
    card = imported_card(batch.receipts, [*plan.notes, note]).privately()
    return Done(card, [event], undoer, restores_old_data=True)


def _server_note(
    table: Table, campaign: Campaign, macro_count: int, *, has_new_settings: bool
) -> str:
    """Returns what the card says came with the characters, and what did not."""
    note = f"With {counted(macro_count, 'macro')}{' and the settings' if has_new_settings else ''}."
    if campaign.server != table.caller.server:
        note += " The file is from another server, so its channels and GM role were left out."
        if any(stash.gear for stash in campaign.stashes):
            note += " Its stashes' things are in this table's stash."
    if part := campaign.part:
        note += f" That was part {part.number}. {still_to_come(table, part)}"
    return note
