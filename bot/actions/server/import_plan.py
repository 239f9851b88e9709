"""What an import would add and replace, worked out from names alone."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from bot.actions.base.table import Table
from bot.actions.characters.roster import require_complete
from bot.actions.server.import_parts import require_the_same_export
from bot.actions.server.import_rows import FileContents
from bot.files.campaign import MAX_EXPORTED_CHARACTERS, Campaign, PackedCharacter
from bot.records.characters import NOT_A_COPY, Listing
from bot.records.settings import Settings
from bot.records.stashes import Stash
from bot.rules.games import GAMES
from bot.rules.refusal import Refusal, require_within
from bot.rules.sheets.inventory import pooled
from bot.rules.text.names import MAX_NAME, fold
from bot.rules.text.wording import listed, shorten

_NO_REFUND = "Merits stay as they are. An advance that the file lacks is not refunded."


Pair: TypeAlias = tuple[PackedCharacter, Listing | None]
"""A character in the file, with the one that it replaces."""


class Plan(NamedTuple):
    incoming: FileContents
    pairs: Sequence[Pair]
    replaces: Mapping[str, str]  # display names, by id for a character
    left_out: Sequence[str]  # a sentence for each reason
    warnings: Sequence[str] = ()

    @property
    def notes(self) -> list[str]:
        return [*self.left_out, *self.warnings]

    @property
    def new_count(self) -> int:
        return sum(old is None for _, old in self.pairs)


def plan(table: Table, incoming: FileContents, *, only_missing: bool) -> Plan:
    """Works out what importing a file would do. With `only_missing`, it only adds what is gone."""
    if incoming.campaign:  # the file is a whole server's export
        table.require_gm("import a server's data")
        require_the_same_export(table, incoming.campaign.part)
    counterparts = _counterparts(table, incoming.characters)
    pairs, left_out = _pairs(table, incoming, counterparts, only_missing=only_missing)

    if not pairs and not incoming.campaign:  # there is nothing to import
        if left_out:
            raise Refusal(left_out[0])
        why = "All of them are here already." if incoming.characters else "No row can be read."
        raise Refusal(f"{why} Nothing changed.")
    total = table.store.characters.count() + sum(old is None for _, old in pairs)
    require_within("The number of characters after an import", total, 0, MAX_EXPORTED_CHARACTERS)

    if only_missing:
        missing = _only_missing(table, incoming, counterparts.values())
        return Plan(missing, pairs, replaces={}, left_out=left_out)
    replaces = {old.id: _name_in_a_warning(new, old) for new, old in pairs if old}
    warnings = [_NO_REFUND] if _may_lose_advances(table, replaces) else []
    for thing in _overwritten(table, incoming):
        replaces[thing] = thing  # a thing such as `a stash` has no id, so its name is its key
    return Plan(incoming, pairs, replaces, left_out, warnings)


def _may_lose_advances(table: Table, replaced_ids: Iterable[str]) -> bool:
    """Returns whether the import may wipe out scores that were bought with Merits.

    A player's import replaces the sheet, but keeps the ledger of Merits won and spent.
    """
    return not table.is_gm and any(table.store.ledger.count(character=who) for who in replaced_ids)


def _pairs(
    table: Table, incoming: FileContents, counterparts: Mapping[str, Listing], *, only_missing: bool
) -> tuple[list[Pair], list[str]]:
    """Returns each character to import with the one it replaces, and notes on any left out.

    `counterparts` holds the matching characters here, by their names in the file. With
    `only_missing`, a character who is here is skipped, unless the file continues its ledger.
    """
    whole_server = incoming.campaign is not None
    names_in_use = {listing.folded for listing in table.store.listings()}
    matched_names = {old.folded for old in counterparts.values()}
    pairs = []
    left_out: dict[str, list[str]] = {}  # names, by the reason
    for new in incoming.characters:
        old = counterparts.get(new.name)
        if old and only_missing and not _continues_the_stored_ledger(table, new, old):
            continue
        new = _with_npc_settled(table, new, old)
        if old:
            name_is_taken = not table.controls(old)
        else:
            if fold(new.name) in matched_names:  # its namesake here matches another in the file
                new = _marked_as_imported(new)
            name_is_taken = fold(new.name) in names_in_use
        if name_is_taken:
            raise Refusal(f"The name {new.name} is taken on this server. Change it in the file.")
        if old and (why := _why_it_cannot_replace(new, old, whole_server=whole_server)):
            left_out.setdefault(why, []).append(old.name)
            continue
        _require_may_import(table, new, old)
        pairs.append((new, old))
    return pairs, [f"Left out: {listed(names, most=5)}. {why}" for why, names in left_out.items()]


def _with_npc_settled(table: Table, new: PackedCharacter, old: Listing | None) -> PackedCharacter:
    """Settles whether a character is an NPC, if its file does not say. `old` is whom it replaces.

    A GM's import defaults to an NPC, because a player's character has its numbers shown.
    """
    if new.npc is not None:
        return new
    replaces_callers_own = old is not None and old.owner == table.caller.user
    return new._replace(npc=table.is_gm and not replaces_callers_own)


def _marked_as_imported(new: PackedCharacter) -> PackedCharacter:
    suffix = " (imported)"
    return new._replace(name=shorten(new.name, MAX_NAME - len(suffix)) + suffix)


class _Matcher:
    """The ways to find which of the server's characters is the same as one in a file."""

    def __init__(self, table: Table) -> None:
        self._table = table
        here = table.store.listings(fight=NOT_A_COPY)
        self._former_names_by_id = {
            who: set(map(fold, names)) for who, names in table.store.former_names().items()
        }
        self._by_id = {c.id: c for c in here}
        self._by_name = {c.folded: c for c in here}
        self._by_former_name = {
            name: c for c in here for name in self._former_names_by_id.get(c.id, ())
        }

    def same_id(self, new: PackedCharacter) -> Listing | None:
        """Finds the character here with the id of `new`, if they have ever shared a name.

        The id is not enough, as people change the name in an export to make someone else.
        """
        old = self._by_id.get(new.id or "")
        if old is None:
            return None
        former_names_here = self._former_names_by_id.get(old.id, ())
        has_same_name = fold(new.name) == old.folded
        was_renamed_here = fold(new.name) in former_names_here
        was_renamed_in_file = old.folded in map(fold, new.former_names)
        return old if has_same_name or was_renamed_here or was_renamed_in_file else None

    def same_name(self, new: PackedCharacter) -> Listing | None:
        return self._by_name.get(fold(new.name))

    def renamed(self, new: PackedCharacter) -> Listing | None:
        """Finds the character here that used to have the name of `new`.

        This applies only to a file that the bot exported as JSON, and not to a stat block or table.
        """
        old = self._by_former_name.get(fold(new.name))
        if old is None or not new.is_exported:
            return None
        is_same_game_and_type = old.game == new.game and old.npc == new.npc
        return old if is_same_game_and_type and self._table.controls(old) else None


def _counterparts(table: Table, incoming: Sequence[PackedCharacter]) -> dict[str, Listing]:
    """Maps each name in the file to the matching character here, even one renamed since.

    The surest way of matching is tried on everyone first, and nobody is matched twice.
    """
    matcher = _Matcher(table)
    counterparts: dict[str, Listing] = {}
    matched_ids: set[str] = set()
    for find in (matcher.same_id, matcher.same_name, matcher.renamed):
        for new in incoming:
            old = None if new.name in counterparts else find(new)
            if old and old.id not in matched_ids:
                counterparts[new.name] = old
                matched_ids.add(old.id)
    return counterparts


def _continues_the_stored_ledger(table: Table, new: PackedCharacter, old: Listing) -> bool:
    """Returns whether the file's ledger lines begin just where the stored ones end.

    A long ledger is exported in several files. `earlier_lines` counts those of the earlier files.
    """
    if not new.earlier_lines:
        return False
    return new.earlier_lines == table.store.ledger.count(character=old.id)


def _name_in_a_warning(new: PackedCharacter, old: Listing) -> str:
    return old.name if old.folded == fold(new.name) else f"{old.name} ({new.name} in the file)"


def _why_it_cannot_replace(new: PackedCharacter, old: Listing, *, whole_server: bool) -> str:
    """Returns why `new` may not replace `old`, or "" if it may.

    `whole_server` is whether the file is an export of a whole server.
    """
    may_turn_an_npc_into_a_pc = whole_server and old.npc
    if old.npc != new.npc and not may_turn_an_npc_into_a_pc:
        return (
            "An NPC and a player's character never replace each other. Change the name in the "
            "file or, if it is the same one, say `npc: no` or `npc: yes`."
        )
    if old.game != new.game and not whole_server:
        return f"The name is from {GAMES[old.game].title} here. Change it in the file."
    return ""


def _require_may_import(table: Table, new: PackedCharacter, old: Listing | None) -> None:
    """Refuses an NPC from a player, an incomplete character, or files imported out of order.

    `old` is the character that `new` would replace.
    """
    if new.npc:
        table.require_gm("import NPCs")
    else:
        require_complete(table, new.name, new.game, new.missing)
    # A long ledger is exported in several files, and `earlier_lines` counts those before this one.
    if new.earlier_lines and table.is_gm:  # only a GM imports ledgers
        stored_lines = table.store.ledger.count(character=old.id) if old else 0
        if stored_lines < new.earlier_lines:
            raise Refusal(f"{new.name}'s ledger begins in an earlier part. Import that part first.")


def _only_missing(
    table: Table, incoming: FileContents, already_here: Collection[Listing]
) -> FileContents:
    """Returns the file without the macros, effects and stashes that the server has.

    `already_here` holds the server's characters that are also in the file.
    """
    store, campaign = table.store, incoming.campaign
    if campaign is None:
        return incoming
    stored_macros = {row.key for row in store.macros.rows(incoming.macros)}
    effects = tuple(e for e in campaign.effects if not store.effects.stored_under_key_of(e))
    stashes = _missing_stashes(table, campaign, already_here)
    # With no `tables` and the server's own settings, saving this changes no game and no setting.
    return incoming._replace(
        campaign=campaign.but(effects=effects, stashes=stashes, tables=(), settings=table.settings),
        macros={key: row for key, row in incoming.macros.items() if key not in stored_macros},
    )


def _missing_stashes(
    table: Table, campaign: Campaign, already_here: Collection[Listing]
) -> tuple[Stash, ...]:
    """Returns the file's stashes that the server lacks, unless players may have emptied them.

    Restoring an emptied stash would double the things that were taken from it.
    `already_here` holds the server's characters that are also in the file.
    """
    # A player's character from the file may have moved to another channel with a stash's things.
    if any(not character.npc for character in already_here):
        return ()
    # Characters made since the export may have emptied the stash where they play.
    seats_with_players = {listing.seat for listing in table.store.listings() if listing.owner}
    missing = [s for s in stashes_from(table, campaign) if not table.store.stashes.get(s.id)]
    return tuple(stash for stash in missing if stash.seat not in seats_with_players)


def settings_from(table: Table, campaign: Campaign) -> Settings:
    """Returns the file's settings. Its GM role applies only for a manager on the same server."""
    if campaign.server == table.caller.server and table.caller.manager:
        return campaign.settings
    return campaign.settings.but(gm_role=table.settings.gm_role)


def stashes_from(table: Table, campaign: Campaign) -> Sequence[Stash]:
    """Returns the file's stashes. Those of another server become one, at this table."""
    if campaign.server == table.caller.server:
        return campaign.stashes
    things = [item for stash in campaign.stashes for item in stash.gear]
    return [Stash(seat=table.caller.seat, gear=pooled(things))] if things else []


def _overwritten(table: Table, incoming: FileContents) -> list[str]:
    """Returns what the import would replace besides characters, such as `the GM role`."""
    campaign = incoming.campaign
    if not campaign:
        return []
    store = table.store
    settings, new_settings = table.settings, settings_from(table, campaign)
    new_games = campaign.tables if campaign.server == table.caller.server else ()
    new_stashes = stashes_from(table, campaign)
    stored_macros = store.macros.rows(incoming.macros)
    # Nothing is lost if the value here is unset (None, or the default) or equals the file's.
    is_overwritten = {
        "the switches": settings.switches not in (Settings().switches, new_settings.switches),
        "the GM role": settings.gm_role not in (None, new_settings.gm_role),
        "a table's game": any(
            store.table_games.get(new.channel) not in (None, new) for new in new_games
        ),
        "a stash": any(store.stashes.get(new.id) not in (None, new) for new in new_stashes),
        "some macros": any(row != incoming.macros[row.key] for row in stored_macros),
    }
    return [what for what, overwritten in is_overwritten.items() if overwritten]
