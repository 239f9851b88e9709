"""From the names that users type, or leave out, to characters."""

from collections.abc import Sequence

from bot.actions.table import Table
from bot.records.characters import PARTY, Character, Listing
from bot.rules.games import GAMES
from bot.rules.names import fold, hint, listed, matching, near_misses, which
from bot.rules.refusal import Ask, Refusal, quote


def is_here(table: Table, listing: Listing) -> bool:
    fight = table.fight
    return listing.seat == table.caller.seat or bool(fight and fight.get(listing.id))


def known(table: Table, *, in_play: bool = False, **columns: object) -> list[Listing]:
    """The characters that the caller may name.

    A fight's copies hide an NPC of the same name. `in_play`, they also hide the one they were
    copied from, so that a blow meant for a goblin never lands on the bestiary.
    """
    listings = [c for c in table.store.listings(**columns) if c.fight in (0, table.caller.channel)]
    copies = table.store.listings(fight=table.caller.channel) if table.fight else []
    hidden = {c.folded for c in copies} | {fold(c.copy_of) for c in copies if in_play}
    return [
        c
        for c in listings
        if (c.fight or c.folded not in hidden) and (c.owner or table.is_gm or is_here(table, c))
    ]


def of_game(listings: Sequence[Listing], game: str | None) -> list[Listing]:
    return [listing for listing in listings if game in (None, listing.game)]


def among(table: Table, typed: str, listings: Sequence[Listing], option: str) -> Character:
    """An exact name wins, then a prefix of someone at this table, then of anyone."""
    found = matching(typed, {c.folded: c for c in listings})
    if len(found) > 1:
        found = [c for c in found if is_here(table, c)] or found
    if len(found) > 1:
        raise which(typed, [c.name for c in found], option)
    if not found:
        missing = f"There is nobody called {quote(typed)} here."
        if near := near_misses(typed, [c.name for c in listings]):
            raise Ask(f"{missing} Did you mean {listed(near, 'or')}?", option, near)
        here = [c.name for c in listings if is_here(table, c)]
        raise Refusal(missing + (hint(typed, here) or " Make one with `/character new`."))
    return table.character(found[0].id)


def find(table: Table, typed: str, option: str = "who", *, in_play: bool = False) -> Character:
    exact = known(table, in_play=in_play, folded=fold(typed))  # spares reading all the names
    return among(table, typed, exact or known(table, in_play=in_play), option)


def group(table: Table, typed: str) -> list[Character]:
    """The copies of the foe of that name in this fight, if there are any."""
    copies = table.store.characters.all(fight=table.caller.channel) if table.fight else []
    return [copy for copy in copies if fold(copy.copy_of) == fold(typed)]


def several(
    table: Table, typed: str, option: str = "who", game: str | None = None
) -> list[Character]:
    """The party, a group of foes, or one character."""
    if fold(typed) == PARTY:
        return party(table, game)
    return group(table, typed) or [find(table, typed, option, in_play=True)]


def present(characters: Sequence[Character]) -> tuple[list[Character], list[str]]:
    """Those who take part, and the names of those left out for being away."""
    if len(characters) == 1:
        return list(characters), []
    here = [character for character in characters if not character.away]
    if not here:
        raise Refusal("They are all marked away. Bring one back with `/character away`.")
    return here, [character.name for character in characters if character.away]


def game_here(table: Table) -> str | None:
    """The game chosen in `/setup`, or else the one that those seated here agree on."""
    if chosen := table.store.table_games.get(table.caller.seat):
        return chosen.game
    seated = table.store.listings(seat=table.caller.seat)
    games = {c.game for c in seated if c.owner} or {c.game for c in seated}
    return games.pop() if len(games) == 1 else None


def ask_game(table: Table, typed: str | None) -> str:
    game = typed.lower() if typed else game_here(table)
    if game is None:
        raise Ask(
            "Which game is this? A GM can set it for the channel with `/setup game`.",
            "game",
            [name.title() for name in GAMES],
        )
    return game


def party_listings(table: Table, game: str | None) -> list[Listing]:
    """Those seated here or, if there are none, all the server's of the table's game."""
    if seated := [c for c in table.store.listings(seat=table.caller.seat) if c.owner]:
        return [c for c in seated if c.game == game] or seated
    game = game_here(table) or game
    return [c for c in of_game(table.store.listings(), game) if c.owner]


def party(table: Table, game: str | None = None) -> list[Character]:
    members = party_listings(table, game)
    if not members:
        raise Refusal("There is no party here yet. Players join with `/character new` or `play`.")
    if len({c.game for c in members}) > 1 and members[0].seat != table.caller.seat:
        raise Refusal("Nobody is seated here, and the server plays both games. Use `/setup game`.")
    return [table.character(member.id) for member in members]


def own(table: Table, game: str | None = None) -> list[Listing]:
    """The caller's active character here or, failing that, all of theirs that would fit."""
    mine = table.store.listings(owner=table.caller.user)
    if seated := [c for c in mine if c.seat == table.caller.seat]:
        return [max(seated, key=lambda c: (c.game == game, c.played))]
    if chosen := table.store.table_games.get(table.caller.seat):
        return [c for c in mine if c.game == chosen.game]
    game = game or game_here(table)
    return [c for c in mine if c.game == game] or mine


def acting(
    table: Table, who: str | None, game: str | None = None, *, in_play: bool = True
) -> Character:
    """The character that the caller acts for: the one named, or else their own."""
    if who is not None:
        character = find(table, who, in_play=in_play)
        table.require_control(character)
        return character
    fitting = own(table, game)
    if len(fitting) == 1:
        return table.character(fitting[0].id)
    if fitting:
        names = [c.name for c in fitting]
        raise Ask(
            f"Which of yours: {listed(names, 'or')}? `/character play` sets one.", "who", names
        )
    here = [c for c in of_game(known(table, in_play=in_play), game) if is_here(table, c)]
    if here and table.is_gm:
        raise Ask("For whom?", "who", [c.name for c in sorted(here, key=lambda c: bool(c.owner))])
    raise Refusal("You have no character for this table yet. Make one with `/character new`.")
