"""Who is on the server: seating, renaming, handing over, locking and deleting characters."""

from collections.abc import Sequence

from bot.actions.base.action import Done, action
from bot.actions.base.finding import acting_character, find
from bot.actions.base.groups import find_several
from bot.actions.base.party import party_listings
from bot.actions.base.presence import require_living
from bot.actions.base.table import Table
from bot.cards.card import Card, Tone, Verb, button
from bot.cards.health import name_and_condition
from bot.cards.sheets import death_card
from bot.cards.text import escaped, receipt_card
from bot.records import logged
from bot.records.characters import Character, character_name
from bot.records.logged import LogEvent
from bot.records.offers import Deletion
from bot.records.redaction import seen
from bot.rules.games import GAMES
from bot.rules.refusal import Refusal
from bot.rules.sheets.entries import Heading
from bot.rules.text.names import fold
from bot.rules.text.wording import listed


def require_unused(table: Table, name: str) -> None:
    """Refuses a name in use, even by a fight's copy, which would hide the new character."""
    if table.store.listings(folded=fold(name)):
        raise Refusal(f"The name {name} is taken on this server. Choose another.")


def require_complete(table: Table, name: str, game: str, missing: Sequence[str]) -> None:
    """Refuses a player's character called `name` if any required ratings are `missing`."""
    if missing:
        example = GAMES[game].blank.words.examples[Heading.RATINGS]
        needs = f"As a player's character, {name} needs {listed(missing)}, as in `{example}`."
        raise Refusal(f"{needs} An NPC does not." if table.is_gm else needs)


def seated_here(table: Table, character: Character) -> Character:
    """Returns the character seated here, and made its player's active one.

    An NPC from a private thread stays in that thread. A companion sits where the party does.
    """
    if character.companion:
        # If the game's party is not in exactly one channel, the companion sits here.
        party_seats = {member.seat for member in party_listings(table, character.game)}
        seat = party_seats.pop() if len(party_seats) == 1 else table.caller.seat
        return character.but(seat=seat)
    if character.npc:
        return character.but(seat=table.caller.room)
    highest_played = max((c.played for c in table.store.listings(owner=character.owner)), default=0)
    return character.but(seat=table.caller.seat, played=highest_played + 1)  # the highest is active


def inherits_a_lock(table: Table, player: int) -> bool:
    """Returns whether the player's next new character starts locked.

    It does if the character they last played here, or the one they last played anywhere, is locked.
    """
    theirs = sorted(table.store.listings(owner=player), key=lambda c: c.played)
    here = [c for c in theirs if c.seat == table.caller.seat]
    last_anywhere, last_here = theirs[-1:], here[-1:]  # slices, since either list may be empty
    return any(table.character(listing.id).locked for listing in (*last_anywhere, *last_here))


def _require_right_to_change(table: Table, character: Character) -> None:
    table.require_control(character)
    if character.locked:
        table.require_gm(f"do that while {character.name}'s sheet is locked")


def _find_to_give_or_delete(table: Table, who: str) -> Character:
    """Finds a character that the caller may give away or delete."""
    character = find(table, who)
    _require_right_to_change(table, character)
    if character.is_a_copy:
        raise Refusal(
            f"{character.name} is a copy that lasts only for this fight. See `/fight remove`."
        )
    return character


def save_and_announce(table: Table, character: Character, event: LogEvent, sentence: str) -> Done:
    table.store.characters.put(character)
    return Done(Card("", escaped(sentence)), [event], table.own_change_undoer)


def save_new_state(table: Table, character: Character, state: logged.State, sentence: str) -> Done:
    """Saves a character who is already changed, and logs its new `state`, such as locked."""
    event = logged.Marked(who=character.id, state=state)
    return save_and_announce(table, character, event, sentence)


@action("roster.play")
def play(table: Table, who: str, companion: bool | None = None) -> Done:
    """Seats a character here. `companion` makes an NPC travel with the party, or stop doing so."""
    chosen = find(table, who)
    if companion:
        _require_a_possible_companion(table, chosen)
        require_living([chosen])
        joined = seated_here(table, chosen.but(companion=True, appeared=True))
        how = "fights and rests with it, and takes no share"
        sentence = f"{chosen.name} now travels with the party: {how}."
        return save_new_state(table, joined, "companion", sentence)
    if companion is False and chosen.companion:
        _require_a_possible_companion(table, chosen)
        sentence = f"{chosen.name} no longer travels with the party."
        return save_new_state(table, chosen.but(companion=False), "parted", sentence)
    return play_pressed(table, chosen.id)


def _require_a_possible_companion(table: Table, chosen: Character) -> None:
    table.require_gm("say who travels with the party")
    if not chosen.npc:
        raise Refusal(f"{chosen.name} is a player's character. Only an NPC is a companion.")
    if chosen.is_a_copy:
        raise Refusal(
            f"{chosen.name} is a copy that lasts only for this fight. "
            "To keep it afterwards, give it a name with `/character rename`."
        )


@action("roster.play_pressed")
def play_pressed(table: Table, character: str) -> Done:
    """Seats the character whose id is `character` here. A sheet's Play button runs this."""
    chosen = table.character(character)
    table.require_control(chosen)
    require_living([chosen])
    playing = seated_here(table, chosen).but(appeared=chosen.npc)  # the players have met this NPC
    if chosen.npc:
        sentence = f"{chosen.name} is now seated at this table, where players can name it."
    else:
        sentence = f"{chosen.name} is now in play at this table."
    return save_new_state(table, playing, "in play", sentence)


@action("roster.rename")
def rename(table: Table, who: str, name: str) -> Done:
    character = find(table, who)
    name = character_name(name)
    _require_right_to_change(table, character)
    if fold(name) != character.folded:
        require_unused(table, name)
    event = logged.Renamed(who=character.id, old=character.name, new=name)
    sentence = f"{character.name} is now called {name}."
    renamed = character.renamed(name)
    if renamed.is_a_named_copy:  # as `Goblin 2` renamed `Snag`
        sentence += " It stays as an NPC of its own when the fight ends."
    # A copy refers to its original by name, so an original's copies need the new name.
    for copy in table.store.characters.all(copy_of=character.name):
        table.store.characters.put(copy.but(copy_of=name))
    return save_and_announce(table, renamed, event, sentence)


@action("roster.give")
def give(table: Table, who: str, to: int, to_name: str, to_bot: bool) -> Done:
    """Hands a character to the member whose user id is `to`. `to_bot` is whether that is a bot."""
    character = _find_to_give_or_delete(table, who)
    if to_bot or to == character.owner:
        raise Refusal(f"Give {character.name} to a person who does not already have it.")
    if character.merits.awarded:
        table.require_gm("hand over a character that has been awarded Merits")
    require_complete(table, character.name, character.game, character.sheet.missing())
    table.store.note_member(to, to_name)
    # The character does not become the new owner's active one until they play it.
    given = character.but(owner=to, played=0, template=None, companion=False)
    if character.npc:  # an NPC's former names may be secret
        given = given.but(former_names=())
    return save_and_announce(
        table, given, logged.Given(who=given.id), f"{character.name} now belongs to {to_name}."
    )


@action("roster.lock")
def lock(table: Table, who: str, locked: bool | None) -> Done:
    """Locks or unlocks players' sheets. With no `locked`, it locks them unless all are locked."""
    table.require_gm("lock or unlock a sheet")
    characters = [c for c in find_several(table, who, party_anywhere=True) if not c.npc]
    if not characters:
        raise Refusal("Only GMs edit NPCs, so they need no lock. Name a player's character.")
    if locked is None:
        locked = not all(character.locked for character in characters)
    for character in characters:
        table.store.characters.put(character.but(locked=locked))
    names = listed([character.name for character in characters], most=30)
    sentence = (
        f"Locked: {names}. A player's edits now wait for a GM." if locked else f"Unlocked: {names}."
    )
    mark: logged.State = "locked" if locked else "unlocked"
    return Done(receipt_card(sentence), [logged.Marked(who=c.id, state=mark) for c in characters])


@action("roster.away")
def away(table: Table, who: str | None, away: bool | None) -> Done:
    """Marks a character as away or back. With no `away`, it switches to the other."""
    character = acting_character(table, who)
    if away is None:
        away = not character.away
    description = "away: skipped in fights and left out of party awards" if away else "back"
    sentence = f"{character.name} is {description}."
    return save_new_state(table, character.but(away=away), "away" if away else "back", sentence)


@action("roster.dead")
def dead(table: Table, who: str) -> Done:
    """Declares a character dead, or takes that back."""
    table.require_gm("declare a death")
    before = find(table, who)
    dies = not before.sheet.dead
    after = table.store.characters.put(before.but(sheet=before.sheet.but(dead=dies)))
    if not dies:
        card = Card(f"{after.name} is alive again", name_and_condition(seen(after)), Tone.GOOD)
        return Done(card, [logged.Revived(who=after.id)])
    # The card names the player's other character here, who takes over.
    survivors = (
        table.store.listings(owner=after.owner, seat=after.seat, dead=False) if after.owner else []
    )
    heir = max(survivors, key=lambda c: c.played).name if survivors else ""
    return Done(death_card(seen(after), heir), [logged.Died(who=after.id)])


@action("roster.delete")
def delete(table: Table, who: str) -> Card:
    character = _find_to_give_or_delete(table, who)
    offer = table.save_offer(Deletion(character=character.id, was_an_npc=character.npc))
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


@action("roster.confirm_delete")
def confirm_delete(table: Table, offer: str) -> Done:
    deletion = table.use_up_offer(offer, Deletion)
    character = table.character(deletion.character)
    _require_right_to_change(table, character)
    if deletion.was_an_npc and not character.npc:
        raise Refusal(f"{character.name} is now a player's character. Nothing was deleted.")
    table.store.characters.remove(character)
    table.store.ledger.remove_all(character=character.id)
    card = receipt_card(f"{character.name} is deleted. `/undo` brings the sheet back.")
    return Done(card, [logged.Deleted(who=character.id)], table.own_change_undoer)
