"""Who plays at this table: its game, its party, their companions, and the caller's own."""

from collections.abc import Sequence

from bot.actions.base.presence import (
    fights_elsewhere,
    is_fighting,
)
from bot.actions.base.table import Table
from bot.records.characters import MAX_NAMED, Character, Listing
from bot.rules.games import GAMES
from bot.rules.refusal import Ask, Doubt, Refusal


def game_here(table: Table) -> str | None:
    """Returns the game chosen in `/setup`, or else the one that the seated characters share."""
    if chosen := table.store.table_games.get(table.caller.seat):
        return chosen.game
    seated = table.store.listings(seat=table.caller.seat)
    player_characters = [c for c in seated if c.owner]
    games = {c.game for c in player_characters or seated}
    return games.pop() if len(games) == 1 else None


def game_or_ask(table: Table, typed: str | None) -> str:
    """Returns the game that was typed, or else this table's. It asks if there is neither."""
    game = typed.lower() if typed else game_here(table)
    if game is None:
        raise Ask(
            "Which game is this? A GM can set it for the channel in `/setup`.",
            "game",
            [name.title() for name in GAMES],
        )
    return game


def party_listings(table: Table, game: str | None) -> list[Listing]:
    """Returns the party: the players' living characters who are seated in this channel.

    If some of them are from `game`, the others are left out. If no player's character is seated
    here, the party is the whole server's, narrowed to this table's game or, failing that, `game`.
    """
    seated = [c for c in table.store.listings(seat=table.caller.seat) if c.owner]
    if seated:
        living = [c for c in seated if not c.dead]
        return of_game(living, game) or living
    likeliest_game = game_here(table) or game
    return [c for c in of_game(table.store.listings(dead=False), likeliest_game) if c.owner]


def party(table: Table, game: str | None = None) -> list[Character]:
    """Returns the players' living characters seated here, or else the server's of the game."""
    members = party_listings(table, game)
    if not members:
        raise Refusal("There is no party here yet. Players join with `/character new` or `play`.")
    seated_here = members[0].seat == table.caller.seat  # all are, or none is
    if not seated_here and len({c.game for c in members}) > 1:
        raise Refusal("Nobody is seated here, and the server plays both games. Choose in `/setup`.")
    return table.store.characters.with_ids(member.id for member in members)


def companions(table: Table, members: Sequence[Character]) -> list[Character]:
    """Returns the living NPCs who travel with these members of a party."""
    seats = {None, table.caller.seat, *(c.seat for c in members)}  # None: not seated anywhere
    games = {c.game for c in members}
    living = table.store.listings(companion=True, dead=False)
    ids = [c.id for c in living if c.seat in seats and c.game in games]
    return table.store.characters.with_ids(ids[:MAX_NAMED])


def in_this_scene(table: Table, members: Sequence[Character]) -> list[Character]:
    """Returns those of the party's `members` and their companions who can take part here.

    The rest are added to `table.left_out`. If no player is here, it asks whether to take everyone.
    """
    everyone = [*members, *companions(table, members)]
    if table.fight and any(is_fighting(table, member) for member in members):
        # Only those in this fight take part, less any companion who has gone over to the foes.
        foes = table.fight.foe_ids
        turncoats = {c.id for c in everyone if c.npc and c.id in foes}
        here = [c for c in everyone if is_fighting(table, c) and c.id not in turncoats]
    else:
        here = [c for c in everyone if not fights_elsewhere(table, c)]

    no_player_is_here = all(character.npc for character in here)
    if no_player_is_here:
        question = "The whole party is in a fight in another scene."
        table.confirm(Doubt.IN_ANOTHER_FIGHT, question, "Go on")
        return everyone
    table.left_out += [character for character in everyone if character not in here]
    return here


def callers_characters(table: Table, game: str | None = None) -> list[Listing]:
    """Returns the characters that the caller may mean when they name none.

    That is their active character in this channel. If they have none here, it is all of theirs that
    suit the game.
    """
    mine = table.store.listings(owner=table.caller.user)
    seated = [c for c in mine if c.seat == table.caller.seat]
    if seated:
        # Prefer a living one, then one of this game, then the one played last.
        return [max(seated, key=lambda c: (not c.dead, c.game == game, c.played))]
    candidates = [c for c in mine if not c.dead] or mine
    if chosen := table.store.table_games.get(table.caller.seat):  # `/setup` allows no other game
        return of_game(candidates, chosen.game)
    likeliest_game = game or game_here(table)
    return of_game(candidates, likeliest_game) or candidates


def of_game(listings: Sequence[Listing], game: str | None) -> list[Listing]:
    """Returns those of that game, or all of them if `game` is None."""
    return [listing for listing in listings if game in (None, listing.game)]
