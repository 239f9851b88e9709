"""Who is on the server: seating, renaming, handing over, locking and deleting characters."""

from collections.abc import Sequence

from bot.actions.finding import acting, find, several
from bot.actions.table import Table
from bot.cards.card import Card, Tone, Verb, button
from bot.cards.text import plain, receipt
from bot.records.characters import MAX_CHARACTERS, MAX_PER_PLAYER, Character, character_name
from bot.records.offers import Deletion
from bot.rules.entries import Heading
from bot.rules.names import fold, listed
from bot.rules.refusal import Refusal
from bot.rules.sheet import Sheet


def require_room(table: Table, names: Sequence[str], owner: int | None) -> None:
    """For new characters with these names."""
    for name in names:
        _require_unused(table, name)
    listings = table.store.listings(fight=0)
    if len(listings) + len(names) > MAX_CHARACTERS:
        raise Refusal(f"A server keeps at most {MAX_CHARACTERS:,} characters. Delete some first.")
    if owner and sum(listing.owner == owner for listing in listings) + len(names) > MAX_PER_PLAYER:
        raise Refusal(f"A player keeps at most {MAX_PER_PLAYER} characters. Delete some first.")


def _require_unused(table: Table, name: str) -> None:
    """A fight's copy counts too, as it would hide a newcomer of the same name."""
    if table.store.listings(folded=fold(name)):
        raise Refusal(f"The name {name} is taken on this server. Choose another.")


def require_complete(table: Table, name: str, sheet: Sheet) -> None:
    if missing := sheet.missing():
        example = sheet.words.examples[Heading.RATINGS]
        raise Refusal(
            f"As a player's character, {name} needs {listed(missing)}, as in `{example}`."
            + " One made with `npc:True` does not." * table.is_gm
        )


def seated(table: Table, character: Character) -> Character:
    """At this table, as its player's active character."""
    theirs = table.store.listings(owner=character.owner) if character.owner else []
    latest = max((listing.played for listing in theirs), default=0)
    return character.but(seat=table.caller.seat, played=latest + 1 if character.owner else 0)


def _require_free(table: Table, character: Character) -> None:
    table.require_control(character)
    if character.locked:
        table.require_gm(f"do that while {character.name}'s sheet is locked")


def _managed(table: Table, who: str) -> Character:
    character = find(table, who)
    _require_free(table, character)
    if character.fight:
        raise Refusal(
            f"{character.name} is a copy that lasts only for this fight. See `/fight remove`."
        )
    return character


def _saved(table: Table, character: Character, summary: str, sentence: str) -> Card:
    table.store.characters.put(character)
    table.log_edit(character, summary)
    return Card("", plain(sentence), private=character.npc)


def play(table: Table, who: str) -> Card:
    return play_pressed(table, find(table, who).id)


def play_pressed(table: Table, character: str) -> Card:
    chosen = table.character(character)
    table.require_control(chosen)
    role = "seated at this table" if chosen.npc else "in play at this table"
    return _saved(
        table, seated(table, chosen), f"seated {chosen.name}", f"{chosen.name} is now {role}."
    )


def rename(table: Table, who: str, name: str) -> Card:
    character, name = _managed(table, who), character_name(name)
    if fold(name) != fold(character.name):
        _require_unused(table, name)
    summary = f"renamed {character.name} to {name}"
    return _saved(
        table, character.but(name=name), summary, f"{character.name} is now called {name}."
    )


def give(table: Table, who: str, to: int, to_name: str, to_bot: bool) -> Card:
    character = _managed(table, who)
    if to_bot or to == character.owner:
        raise Refusal(f"Give {character.name} to a person who does not already have it.")
    if character.merits.awarded:
        table.require_gm("hand over a character that has been awarded Merits")
    if len(table.store.listings(owner=to)) >= MAX_PER_PLAYER:
        raise Refusal(f"{to_name} already has {MAX_PER_PLAYER} characters, which is the limit.")
    require_complete(table, character.name, character.sheet)
    # It does not become their active character until they play it.
    given = character.but(owner=to, played=0)
    sentence = f"{character.name} now belongs to {to_name}."
    return _saved(table, given, f"gave {character.name} to another player", sentence)


def lock(table: Table, who: str, locked: bool | None) -> Card:
    table.require_gm("lock or unlock a sheet")
    characters = [character for character in several(table, who) if not character.npc]
    if not characters:
        raise Refusal("Only GMs edit NPCs, so they need no lock. Name a player's character.")
    locked = not all(character.locked for character in characters) if locked is None else locked
    for character in characters:
        table.store.characters.put(character.but(locked=locked))
    names = listed([character.name for character in characters], most=30)
    table.log(f"{'locked' if locked else 'unlocked'} {names}")
    if locked:
        return receipt(f"Locked: {names}. A player's edits now wait for a GM.")
    return receipt(f"Unlocked: {names}.")


def away(table: Table, who: str | None, away: bool | None) -> Card:
    character = acting(table, who)
    away = not character.away if away is None else away
    state = "away: skipped in fights and left out of party awards" if away else "back"
    summary = f"marked {character.name} {'away' if away else 'back'}"
    return _saved(table, character.but(away=away), summary, f"{character.name} is {state}.")


def delete(table: Table, who: str) -> Card:
    character = _managed(table, who)
    offer = table.offer(Deletion(character=character.id))
    return Card(
        f"Delete {character.name}?",
        "The sheet goes, with any Merits and their ledger. `/undo` can bring them back.",
        Tone.WAITING,
        private=True,
        buttons=[
            button("Delete", Verb.DELETE, offer, tone=Tone.BAD),
            button("Cancel", Verb.DISMISS, offer),
        ],
    )


def confirm_delete(table: Table, offer: str) -> Card:
    character = table.character(table.claim(offer, Deletion).character)
    _require_free(table, character)
    table.store.characters.remove(character)
    for line in table.store.ledger.all(character=character.id):
        table.store.ledger.remove(line)
    table.log_edit(character, f"deleted {character.name}")
    return receipt(
        f"{character.name} is deleted. `/undo` brings the sheet back.", private=character.npc
    )
