"""`/fight`: starting and ending one, and who is in it."""

from itertools import count, islice

from bot.actions import casting, clock
from bot.actions.finding import acting, among, ask_game, group, party_listings, several
from bot.actions.table import Table
from bot.actions.tracker import tracker
from bot.cards.card import Card
from bot.cards.fights import summary_card
from bot.cards.text import plain, receipt
from bot.records.characters import Character
from bot.rules.fight import MAX_COMBATANTS, MAX_EFFECT_LENGTH, Combatant, Fight
from bot.rules.games import GAMES
from bot.rules.names import fold, listed, tidy
from bot.rules.refusal import Refusal, within


def under_way(table: Table) -> Fight:
    if table.fight is None:
        raise Refusal("There is no fight here. A GM starts one with `/fight start`.")
    return table.fight


def start(
    table: Table, foe: str | None, number: int | None, any_order: bool, game: str | None = None
) -> Card:
    table.require_gm("start a fight")
    if table.fight:
        raise Refusal(
            "A fight is under way here. See it with `/fight show`, or `/fight end` it first."
        )
    if number is not None and foe is None:
        raise Refusal("Say which foe to bring that many of, as in `foe:Goblin count:4`.")
    party_games = {listing.game for listing in party_listings(table, None)}
    game = ask_game(table, game or (party_games.pop() if len(party_games) == 1 else None))
    fight = Fight.model_validate(
        {
            "id": table.new_id(),
            "channel": table.caller.channel,
            "game": game,
            "any_order": any_order,
        }
    )
    party = [table.character(c.id) for c in party_listings(table, game) if c.game == game]
    table.log("started a fight")
    clock.join(table, fight, party)
    if foe:
        add(table, foe, number)
    return tracker(table, clock.settle(table, under_way(table)))


def show(table: Table) -> Card:
    return tracker(table, under_way(table))


def add(table: Table, foe: str, number: int | None) -> Card:
    table.require_gm("add to a fight")
    fight = under_way(table)
    original = among(table, foe, table.store.listings(fight=0), "foe")
    if not original.npc:
        return _join(table, fight, original)
    _require_same_game(fight, original)
    copies = [table.store.characters.put(copy) for copy in _copies(table, original, number)]
    clock.join(table, fight, copies, side=original.id)
    names = (
        copies[0].name if len(copies) == 1 else f"{copies[0].name} to {copies[-1].name.split()[-1]}"
    )
    table.log(f"added {names} to the fight")
    return receipt(f"{names} {'joins' if len(copies) == 1 else 'join'} the fight.")


def _copies(table: Table, original: Character, number: int | None) -> list[Character]:
    """A lone foe keeps its name and its wounds. Numbered ones are fresh."""
    copy = original.but(
        seat=table.caller.seat, fight=table.caller.channel, copy_of=original.name, away=False
    )
    listings = [c for c in table.store.listings() if c.fight in (0, table.caller.channel)]
    earlier = group(table, original.name)
    if (
        number is None
        and not earlier
        and not any(c.fight and c.folded == fold(original.name) for c in listings)
    ):
        return [copy.but(id=table.new_id())]
    number = 1 if number is None else within("The count", number, 1, MAX_COMBATANTS)
    taken = {listing.folded for listing in listings}
    free = (name for n in count(1) if fold(name := f"{original.name} {n}") not in taken)
    for lone in earlier:
        if lone.name == lone.copy_of:
            table.store.characters.put(lone.but(name=next(free)))
    fresh = original.sheet.rested()
    return [copy.but(id=table.new_id(), name=name, sheet=fresh) for name in islice(free, number)]


def _require_same_game(fight: Fight, character: Character) -> None:
    if character.sheet.game != fight.game:
        raise Refusal(
            f"This fight is in {GAMES[fight.game].title}, and {character.name} is from "
            f"{character.sheet.words.game}. Choose another character."
        )


def join(table: Table, who: str | None) -> Card:
    fight = under_way(table)
    return _join(table, fight, acting(table, who, fight.game))


def _join(table: Table, fight: Fight, character: Character) -> Card:
    _require_same_game(fight, character)
    combatant = fight.get(character.id)
    if combatant and not character.away:
        raise Refusal(f"{character.name} is already in this fight.")
    if character.away:
        table.store.characters.put(character.but(away=False))
    if not combatant:
        clock.join(table, fight, [character])
    table.log(f"{character.name} joined the fight")
    return receipt(f"{character.name} joins the fight.")


def _named(table: Table, fight: Fight, who: str) -> list[tuple[Combatant, Character]]:
    named = several(table, who, game=fight.game)
    fighting = [(combatant, c) for c in named if (combatant := fight.get(c.id))]
    if not fighting:
        raise Refusal(f"{named[0].name} is not in this fight. `/fight show` lists who is.")
    return fighting


def _take_out(table: Table, combatant: Combatant, character: Character) -> list[str]:
    """Tidies up after one who leaves, and returns what there is to tell."""
    begun = combatant.casting
    notes = [casting.cut_short(table, character, begun.power, "cut short")] if begun else []
    if character.fight:
        table.store.characters.remove(character)
    return notes


def remove(table: Table, who: str) -> Card:
    table.require_gm("remove someone from a fight")
    fight = under_way(table)
    leaving = _named(table, fight, who)
    names = listed([character.name for _, character in leaving])
    table.log(f"removed {names} from the fight")
    notes = [
        note for combatant, character in leaving for note in _take_out(table, combatant, character)
    ]
    table.store.fights.put(fight.without({character.id for _, character in leaving}))
    return receipt(" ".join([f"Out of the fight: {names}.", *notes[:5]]))


def effect(table: Table, who: str, name: str, lasts: int | None) -> Card:
    table.require_gm("put an effect on someone")
    fight, name = under_way(table), tidy(name)
    within("An effect's length", lasts or 0, 0, MAX_EFFECT_LENGTH)
    affected = _named(table, fight, who)
    if lasts == 0 and not any(fold(e.name) == fold(name) for c, _ in affected for e in c.effects):
        raise Refusal(f"There is no {name} on them to end. The tracker lists each effect.")
    for combatant, _ in affected:
        fight = fight.with_effect(combatant, name, lasts)
    table.store.fights.put(fight)
    names = listed([character.name for _, character in affected])
    length = f" to the end of {GAMES[fight.game].time(fight.tick + lasts - 1)}" if lasts else ""
    told = f"{name} ends for {names}" if lasts == 0 else f"{name} is on {names}{length}"
    table.log(told)
    return Card("", plain(f"{told}."))


def order(table: Table, any_order: bool) -> Card:
    table.require_gm("change a fight's order")
    fight = under_way(table)
    if not GAMES[fight.game].has_initiative:
        raise Refusal(f"{GAMES[fight.game].title} has no initiative: it is always in any order.")
    told = "in any order, one action each per Count" if any_order else "in initiative order"
    if any_order == fight.any_order:
        raise Refusal(f"The fight is already {told}.")
    waiting = tuple(combatant.but(done=combatant.acted) for combatant in fight.combatants)
    table.store.fights.put(fight.but(any_order=any_order, order=(), combatants=waiting))
    table.log(f"put the fight {told}")
    return receipt(f"The fight is now {told}.")


def end(table: Table) -> Card:
    table.require_gm("end a fight")
    fight = under_way(table)
    characters = clock.characters_in(table, fight)
    table.log("ended the fight")
    notes = [note for c in fight.combatants for note in _take_out(table, c, characters[c.id])]
    table.store.fights.remove(fight)
    return summary_card(fight, characters, notes)
