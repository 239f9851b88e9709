"""`/fight`: starting and ending one, and who is in it."""

from collections.abc import Sequence
from typing import Literal, TypeAlias

from bot.actions.base.action import Done, action
from bot.actions.base.battles import Outcome, battle_of, saved
from bot.actions.base.finding import acting, ask_game, group, party_listings, require_game, several
from bot.actions.base.table import Table
from bot.actions.fight import loot
from bot.actions.fight.encounters import Band, copies, numbered, read_encounter
from bot.actions.fight.tracker import standing
from bot.cards.card import Card
from bot.cards.fights import joined_card, summary_card
from bot.cards.news import news_lines
from bot.cards.text import lines, plain, receipt
from bot.records.characters import Character
from bot.records.log import Deed, Did
from bot.records.offers import RunOut
from bot.rules.battle import clock
from bot.rules.battle.fight import Combatant, Fight
from bot.rules.games import GAMES
from bot.rules.names import fold
from bot.rules.refusal import Refusal
from bot.rules.wording import listed

Side: TypeAlias = Literal["party", "foes"]


def under_way(table: Table) -> Fight:
    if table.fight is None:
        raise Refusal("There is no fight here. A GM starts one with `/fight start`.")
    return table.fight


def new_fight(table: Table, game: str, *, any_order: bool = False) -> Fight:
    caller, unordered = table.caller, any_order or not GAMES[game].initiative
    return Fight(
        id=table.new_id(), channel=caller.channel, room=caller.room, game=game, any_order=unordered
    )


@action("fights.start")
def start(
    table: Table,
    foe: str | None,
    number: int | None,
    any_order: bool,
    surprised: Side | None = None,
    game: str | None = None,
) -> Done:
    table.require_gm("start a fight")
    if number is not None and foe is None:
        raise Refusal("Say which foe to bring that many of, as in `foe:Goblin count:4`.")
    bands = read_encounter(table, foe, number) if foe else []
    games = {listing.game for listing in party_listings(table, None)}
    if bands and (not games or bands[0].original.sheet.game in games):
        games = {bands[0].original.sheet.game}
    game = ask_game(table, game or (games.pop() if len(games) == 1 else None))
    party = table.store.characters.those(
        c.id for c in party_listings(table, game) if c.game == game
    )
    return begin(table, new_fight(table, game, any_order=any_order), party, bands, surprised)


def begin(
    table: Table,
    fight: Fight,
    party: Sequence[Character],
    bands: Sequence[Band],
    surprised: Side | None = None,
) -> Done:
    if table.fight:
        raise Refusal(
            "A fight is under way here. See it with `/fight show`, or `/fight end` it first."
        )
    table.store.fights.put(
        fight.joined_by([Combatant(id=c.id, side=c.id) for c in party], frozenset())
    )
    newcomers = [
        c for band in bands if band.original not in party for c in _bring(table, band, foe=True)
    ]
    if surprised:
        fight = under_way(table)
        caught = [c.id for c in fight.combatants if c.foe == (surprised == "foes")]
        table.store.fights.put(fight.but(surprised=tuple(caught)).passed_over(caught))
    started = Deed(did=Did.FIGHT_STARTED, how=surprised or "")
    return Done(None, [started, *_joined(newcomers, foe=True)])


@action("fights.show")
def show(table: Table) -> Done:
    under_way(table)
    return Done(None)


@action("fights.add")
def add(
    table: Table, foe: str, number: int | None, ally: bool = False, surprised: bool = False
) -> Done:
    table.require_gm("add to a fight")
    under_way(table)
    bands = [_bring(table, band, foe=not ally) for band in read_encounter(table, foe, number)]
    newcomers = [character for band in bands for character in band]
    if surprised:
        fight, caught = under_way(table), tuple(character.id for character in newcomers)
        table.store.fights.put(fight.but(surprised=fight.surprised + caught).passed_over(caught))
    return Done(joined_card(bands, ally=ally), _joined(newcomers, foe=not ally))


def _joined(newcomers: Sequence[Character], *, foe: bool) -> list[Deed]:
    """A copy is logged with its original, which the players have now met."""
    return [
        Deed(did=Did.JOINED, who=c.id, what=c.copy_of, how="" if foe or not c.npc else "ally")
        for c in newcomers
    ]


def _bring(table: Table, band: Band, *, foe: bool) -> list[Character]:
    fight, original = under_way(table), band.original
    require_game(fight.game, [original])
    if not original.npc or (band.number is None and fight.get(original.id)):
        return [_join(table, fight, original)]
    taken = {c.folded: c for c in table.store.listings() if c.fight in (0, fight.channel)}
    earlier = group(table, original.name)
    shadowed = table.store.listings(folded=fold(original.name), fight=fight.channel)
    names = numbered(original.name, taken) if band.number or earlier or shadowed else None
    for lone in earlier:
        if names and lone.name == lone.copy_of:
            table.store.characters.put(lone.but(name=next(names)))
    made = [table.store.characters.add(copy) for copy in copies(table, band, names)]
    # Allies and foes of one kind roll initiative apart.
    side = original.id if foe else f"{original.id}+"
    newcomers = [Combatant(id=copy.id, side=side, foe=foe) for copy in made]
    table.store.fights.put(fight.joined_by(newcomers, battle_of(table, fight).able()))
    if original.seat == table.caller.room and not original.appeared:
        table.store.characters.put(original.but(appeared=True))
    return made


@action("fights.join")
def join(table: Table, who: str | None) -> Done:
    fight = under_way(table)
    character = acting(table, who, fight.game)
    require_game(fight.game, [character])
    _join(table, fight, character)
    return Done(joined_card([[character]], ally=False), _joined([character], foe=True))


def _join(table: Table, fight: Fight, character: Character) -> Character:
    combatant = fight.get(character.id)
    if combatant and not character.away:
        more = " For more of them, give a `count`." if character.npc else ""
        raise Refusal(f"{character.name} is already in this fight.{more}")
    if character.away:
        table.store.characters.put(character.but(away=False))
    if not combatant:
        newcomer = Combatant(id=character.id, side=character.id, foe=character.npc)
        table.store.fights.put(fight.joined_by([newcomer], battle_of(table, fight).able()))
    return character


def _leave(table: Table, fight: Fight, leaving: Sequence[str], *, for_good: bool) -> Outcome:
    """Copies go. One that fought alone and lives leaves its wounds on its original."""
    outcome = saved(
        table, clock.leave(battle_of(table, fight), leaving, table.roll, for_good=for_good)
    )
    for copy in (c for who in leaving if (c := outcome.characters[who]).fight):
        table.store.characters.remove(copy)
        alone = copy.name == copy.copy_of and not copy.sheet.down
        combatant = fight.get(copy.id)
        original = combatant and table.store.characters.get(combatant.side.rstrip("+"))
        if alone and original and original.npc and original.sheet.game == copy.sheet.game:
            worn = original.sheet.worn_as(copy.sheet)
            if worn != original.sheet:
                table.store.characters.put(original.but(sheet=worn))
    return outcome


@action("fights.remove")
def remove(table: Table, who: str) -> Done:
    table.require_gm("remove someone from a fight")
    fight, named = under_way(table), several(table, who, game=under_way(table).game)
    leaving = [character for character in named if fight.get(character.id)]
    if not leaving:
        raise Refusal(f"{named[0].name} is not in this fight. `/fight show` lists who is.")
    outcome = _leave(table, fight, [character.id for character in leaving], for_good=False)
    told = plain(f"Out of the fight: {listed([character.name for character in leaving])}.")
    card = Card("", lines(told, *news_lines(outcome.events, outcome.characters)[:5]))
    return Done(card, [*(Deed(did=Did.LEFT, who=c.id) for c in leaving), *outcome.deeds])


@action("fights.order")
def order(table: Table, any_order: bool) -> Done:
    table.require_gm("change a fight's order")
    fight = under_way(table)
    if not GAMES[fight.game].initiative:
        raise Refusal(f"{GAMES[fight.game].title} has no initiative: it is always in any order.")
    told = "in any order, one action each per Count" if any_order else "in initiative order"
    if any_order == fight.any_order:
        raise Refusal(f"The fight is already {told}.")
    table.store.fights.put(fight.in_order(any_order=any_order))
    how = "any" if any_order else "initiative"
    return Done(receipt(f"The fight is now {told}."), [Deed(did=Did.ORDERED, how=how)])


@action("fights.end")
def end(table: Table) -> Done:
    table.require_gm("end a fight")
    before = standing(table, under_way(table))
    fight, battle = before.fight, before.battle
    outcome = _leave(table, fight, [c.id for c in fight.combatants], for_good=True)
    table.store.fights.remove(fight)
    staying = [*(c.id for c in fight.combatants), *table.store.characters.before]
    bearers = tuple(
        c.id
        for c in table.store.characters.those(dict.fromkeys(staying))
        if any(effect.can_run_out for effect in c.sheet.effects)
    )
    card = summary_card(before._replace(characters=outcome.characters), outcome.events)
    result = "won" if battle.foes_are_down else "" if battle.standing(foes=False) else "lost"
    ended = Deed(did=Did.FIGHT_ENDED, amount=fight.length, what=GAMES[fight.game].tick, how=result)
    buttons = table.pending(RunOut(bearers=bearers)) if bearers else []
    sides = [(c.foe, outcome.characters[c.id]) for c in fight.combatants]
    fallen = (who for foe, who in sides if foe and who.sheet.down)
    buttons += loot.offered(table, fallen, (who for foe, who in sides if not foe))
    return Done(card.with_buttons(*buttons), [ended, *outcome.deeds])
