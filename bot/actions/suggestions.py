"""What autocomplete offers. Each function shows only what the caller may know."""

from collections.abc import Iterable
from itertools import islice

from bot.actions.base.calls import last_call
from bot.actions.base.finding import acting_character, known_characters
from bot.actions.base.groups import find_several
from bot.actions.base.holders import holders_named
from bot.actions.base.party import callers_characters, game_here, of_game, party_listings
from bot.actions.base.presence import is_fighting, is_here
from bot.actions.base.table import Table
from bot.actions.completing import Suggester, Suggestion, Typed
from bot.actions.dice import macros
from bot.actions.fight.actors import who_acts
from bot.actions.fight.effects import scores_of
from bot.actions.lejendary import merits
from bot.actions.lejendary.powers import GAME, avatar_of
from bot.actions.server import history
from bot.actions.things.items import EVERYTHING
from bot.cards.effects import effect_summary
from bot.cards.history import entry_label
from bot.records.characters import FAILED, FOES, NOBODY, NOT_A_COPY, PARTY, Listing
from bot.records.stashes import STASH, Stash
from bot.rules.dice.difficulties import modifiers_text
from bot.rules.games import GAMES
from bot.rules.lejendary.avatar import Avatar
from bot.rules.lejendary.merits import for_sale, raise_score
from bot.rules.lejendary.powers import GRADES


def _group_words(table: Table) -> list[str]:
    """Returns the words for a group that mean something now: `party`, `foes` and `failed`."""
    words = [PARTY]
    if table.fight and table.fight.foe_ids:
        words.append(FOES)
    if last := last_call(table):
        _, call = last
        if call.failed:
            words.append(FAILED)
    return words


def _here_first(table: Table, listings: Iterable[Listing]) -> list[str]:
    """Returns the names, with those at this table first, and copies ahead of other characters."""
    return [
        c.name for c in sorted(listings, key=lambda c: (not is_here(table, c), not c.is_a_copy))
    ]


def _groups_of_copies(listings: Iterable[Listing]) -> list[Suggestion]:
    """Suggests `Goblin (all of them)` for copies such as Goblin 1 and Goblin 2."""
    return [(c.copy_of, "all of them") for c in listings if c.is_a_copy]


def anyone(table: Table, typed: Typed) -> Iterable[Suggestion]:
    return _here_first(table, known_characters(table))


def anyone_or_party(table: Table, typed: Typed) -> Iterable[Suggestion]:
    return [PARTY, *anyone(table, typed)]


def or_stash(suggester: Suggester) -> Suggester:
    return lambda table, typed: [STASH, *suggester(table, typed)]


def controlled(table: Table, typed: Typed) -> Iterable[Suggestion]:
    return _here_first(table, (c for c in known_characters(table) if table.controls(c)))


def actors(table: Table, typed: Typed) -> Iterable[Suggestion]:
    mine = [c for c in known_characters(table, in_play=True) if table.controls(c)]
    return _here_first(table, mine)


def attackers(table: Table, typed: Typed) -> Iterable[Suggestion]:
    """Suggests those whom the caller can act for. A GM also gets each group of copies."""
    groups = _groups_of_copies(known_characters(table)) if table.is_gm else []
    return [*groups, *actors(table, typed)]


def party_or_actors(table: Table, typed: Typed) -> Iterable[Suggestion]:
    return [*(_group_words(table) if table.is_gm else ()), *attackers(table, typed)]


def players(table: Table, typed: Typed) -> Iterable[Suggestion]:
    return _here_first(table, (c for c in known_characters(table) if c.owner))


def party_or_players(table: Table, typed: Typed) -> Iterable[Suggestion]:
    return [PARTY, *players(table, typed)]


def targets(table: Table, typed: Typed) -> Iterable[Suggestion]:
    """Suggests targets here, then elsewhere. In each, opponents come first, led by any copies.

    A player's opponents are the NPCs, and a GM's are the players' characters.
    """
    others = [
        c
        for c in of_game(known_characters(table, in_play=True), game_here(table))
        if c.owner != table.caller.user and not c.dead
    ]

    def priority(listing: Listing) -> tuple[bool, bool]:
        is_an_opponent = bool(listing.owner) if table.is_gm else not listing.owner
        return is_an_opponent, listing.is_a_copy

    others.sort(key=priority, reverse=True)
    here = [c.name for c in others if is_here(table, c)]
    elsewhere = [c.name for c in others if not is_here(table, c)]
    group_words = _group_words(table) if table.is_gm else []
    return [*here, *group_words, NOBODY, *elsewhere]


def everyone_here(table: Table, typed: Typed) -> Iterable[Suggestion]:
    listings = known_characters(table, in_play=True)
    return [
        *_group_words(table),
        *_groups_of_copies(listings),
        *_here_first(table, of_game(listings, game_here(table))),
    ]


def foes(table: Table, typed: Typed) -> Iterable[Suggestion]:
    """Suggests whom a GM may add: NPCs, players' characters, then this fight's copies."""
    table.require_gm("add foes")
    game = table.fight.game if table.fight else game_here(table)
    originals = of_game(table.store.listings(fight=NOT_A_COPY), game)
    originals.sort(key=lambda c: (not c.npc, not is_here(table, c)))
    copies_here = table.store.listings(fight=table.scene)  # to turn an ally into a foe, or back
    return [c.name for c in (*originals, *copies_here)]


def combatants(table: Table, typed: Typed) -> Iterable[Suggestion]:
    fighting = [c for c in known_characters(table) if is_fighting(table, c)]
    return [*(c.name for c in fighting), *_groups_of_copies(fighting)]


def effects(table: Table, typed: Typed) -> Iterable[Suggestion]:
    """Suggests the effects that have been given before, with the latest first."""
    table.require_gm("put an effect on someone")
    latest_first = sorted(table.store.effects.all(), key=lambda known: -known.used)  # a timestamp
    return [(known.effect.name, effect_summary(known.effect)) for known in latest_first]


def effect_scores(table: Table, typed: Typed) -> Iterable[Suggestion]:
    """Suggests the scores that an effect could change, for those in `who` or else the party."""
    table.require_gm("put an effect on someone")
    return scores_of(find_several(table, typed.who or PARTY))


def items(table: Table, typed: Typed) -> Iterable[Suggestion]:
    """Suggests the things held by those in the `who` option, or else by the caller's character."""
    who = typed.who
    named = holders_named(table, who, "who") if who else [acting_character(table, None)]
    holders = [h for h in named if isinstance(h, Stash) or table.controls(h)]
    gear = [thing for holder in holders for thing in holder.inventory.things]
    gear.sort(key=lambda thing: thing.quantity is None)  # counted supplies first
    suggestions = [(thing.name, f"x{thing.count}" if len(holders) == 1 else "") for thing in gear]
    return [*suggestions, EVERYTHING] if gear else []


def things_to_use(table: Table, typed: Typed) -> Iterable[Suggestion]:
    """Suggests the first acting character's usable things, and armor to put on or take off."""
    sheet = who_acts(table, typed.who, game=None)[0].sheet
    armor = (thing for thing in sheet.gear if thing.armor is not None)
    return [
        *((thing.name, thing.value_text(unit="")) for thing in sheet.things_to_use),
        *((piece.name, "put on" if piece.spare else "take off") for piece in armor),
    ]


def scores(table: Table, typed: Typed) -> Iterable[Suggestion]:
    sheet = acting_character(table, typed.who).sheet
    return [(name, str(sheet.score(name).value)) for name in sheet.score_names()]


def party_scores(table: Table, typed: Typed) -> Iterable[Suggestion]:
    table.require_gm("call for a roll")
    return [name for c in find_several(table, typed.who or PARTY) for name in c.sheet.score_names()]


def difficulties(table: Table, typed: Typed) -> Iterable[Suggestion]:
    """Suggests named difficulties, each with its modifiers, for the games played here.

    Those are this table's game, and the games of the caller's characters or else of the party.
    """
    characters = callers_characters(table) or party_listings(table, game=None)
    games = {game_here(table)} | {character.game for character in characters}
    return [
        (difficulty, modifiers_text(difficulty))
        for game in GAMES
        if game in games
        for difficulty in GAMES[game].difficulties
    ]


def weapons(table: Table, typed: Typed) -> Iterable[Suggestion]:
    attacker = who_acts(table, typed.who, game=None)[0]
    return [(weapon.name, weapon.dice or "") for weapon in attacker.sheet.weapons]


def powers(table: Table, typed: Typed) -> Iterable[Suggestion]:
    caster = who_acts(table, typed.who, GAME)[0]
    return [(p.name, f"{p.cost.numeral}, {p.cost.aeps} AEPs") for p in avatar_of(caster).powers]


def weapons_or_powers(table: Table, typed: Typed) -> Iterable[Suggestion]:
    sheet = who_acts(table, typed.who, game=None)[0].sheet
    return [*weapons(table, typed), *(powers(table, typed) if isinstance(sheet, Avatar) else ())]


def purchases(table: Table, typed: Typed) -> Iterable[Suggestion]:
    """Suggests each score that the Avatar can raise by one, with its price in Merits."""
    avatar = avatar_of(acting_character(table, typed.who, GAME))
    by_score = {name: raise_score(avatar, name, points=1) for name in for_sale(avatar)}
    # `purchase.what` reads `Stealth 40 → 41`, and a label already starts with the name.
    return [
        (name, f"{purchase.what.removeprefix(name).strip()}: {purchase.price} Merits")
        for name, purchase in by_score.items()
    ]


def abilities(table: Table, typed: Typed) -> Iterable[Suggestion]:
    return merits.abilities_of(find_several(table, typed.who or PARTY, game=GAME))


def saved_for(table: Table, typed: Typed) -> Iterable[Suggestion]:
    """Suggests the Abilities that the character lacks but has Merits set aside for."""
    character = acting_character(table, typed.who, GAME)
    return [
        name for name in character.merits.specific if name not in avatar_of(character).abilities
    ]


def grades(table: Table, typed: Typed) -> Iterable[Suggestion]:
    return [(g.numeral, f"{g.name}: {g.seconds} s, {g.aeps} AEPs") for g in GRADES.values()]


def macro_names(table: Table, typed: Typed) -> Iterable[Suggestion]:
    return [(name, macro.dice) for name, macro in macros.callers_macros(table).items()]


def log_entries(table: Table, typed: Typed) -> Iterable[Suggestion]:
    """Suggests the numbers of recent log entries that the caller may undo."""
    reader = history.reader_of(table)
    recent = islice(history.undoable(reader), 50)
    # An entry's label is `#12 <text>`. Only the text is kept, since the value is the number.
    return [
        (str(visible.entry.number), entry_label(visible, reader.name_and_owner_of).split(" ", 1)[1])
        for visible in recent
        if history.may_undo(table, visible.entry)
    ]
