"""Ending turns, by command or from the tracker, whose buttons know which turn they were for."""

from bot.actions import attacks, clock, fights
from bot.actions.actors import waiting_on_caller, who_acts
from bot.actions.finding import acting
from bot.actions.table import Answer, Table
from bot.actions.tracker import tracker
from bot.cards.card import Card
from bot.cards.text import aside, lines, plain, receipt
from bot.records.characters import Character
from bot.rules.fight import Fight
from bot.rules.games import GAMES
from bot.rules.names import listed
from bot.rules.refusal import Ask, Refusal


def next_turn(table: Table) -> Card:
    table.require_gm("move a fight on")
    fight = fights.under_way(table)
    up, ended = fight.up(clock.able(table, fight)), f"{fight.time} is over"
    for combatant in up:
        fight = fight.after_action(combatant.id)
    if up and fight.ordered:
        ended = f"The turn is over for {listed([table.character(c.id).name for c in up], most=4)}"
    elif not (up and GAMES[fight.game].has_initiative):
        fight = clock.tick(table, fight)
    table.store.fights.put(fight)
    table.log(ended)
    return receipt(f"{ended}.")


def pass_turn(table: Table, who: str | None) -> Card:
    """With nobody named, it passes for all that the turn is waiting on the caller for."""
    fight = fights.under_way(table)
    passing = [table.character(c.id) for c in waiting_on_caller(table, fight) if not who]
    passing = passing or who_acts(table, who, fight.game)
    for character in passing:
        _require_action_left(fight, character)
    notes = [note for character in passing for note in clock.take_turn(table, character)]
    told = (
        f"{listed([c.name for c in passing], most=4)} {'passes' if len(passing) == 1 else 'pass'}"
    )
    table.log(told)
    return Card("", lines(plain(f"{told}."), *map(aside, notes[:4])))


def _require_action_left(fight: Fight, character: Character) -> None:
    combatant = fight.get(character.id)
    if combatant is None:
        raise Refusal(f"{character.name} is not in this fight. Use Join, or just `/attack`.")
    if combatant.acted:
        raise Refusal(f"{character.name} has already acted this {GAMES[fight.game].tick}.")


def _same_fight(table: Table, fight_id: str) -> Fight:
    fight = table.fight
    if fight is None or fight.id != fight_id:
        raise Refusal("That button is from a fight that is over. Nothing changed.")
    return fight


def _same_turn(table: Table, turn: str) -> Fight:
    fight = _same_fight(table, turn.split(".")[0])
    if fight.turn(clock.able(table, fight)) != turn:
        raise Refusal(
            f"That button is from a turn that is over; it is now {fight.time}. Nothing changed. "
            "`/fight show` brings up the tracker."
        )
    return fight


def attack_pressed(table: Table, turn: str, who: str | None = None) -> Answer:
    fight = _same_turn(table, turn)
    if table.is_gm and not who and not waiting_on_caller(table, fight):
        who = next((table.character(c.id).name for c in fight.up(clock.able(table, fight))), None)
    return table.run(aim, turn=turn, who=who_acts(table, who, fight.game)[0].name)


def aim(table: Table, turn: str, who: str, target: str | None = None) -> Answer:
    """Asks for a target, even if there is only one, so that a double press attacks once."""
    fight = _same_turn(table, turn)
    attacker = acting(table, who)
    if fight.get(attacker.id):
        _require_action_left(fight, attacker)
    if target is not None:
        return table.run(attacks.attack, target=target, who=who)
    everyone = clock.characters_in(table, fight).values()
    others = [c for c in everyone if c.id != attacker.id and not c.sheet.down]
    foes = [other for other in others if other.npc != attacker.npc] or others
    if not foes:
        raise Refusal("Nobody in this fight is left to attack. Try `/attack` or `/fight add`.")
    raise Ask(f"Whom does {who} attack?", "target", [foe.name for foe in foes])


def pass_pressed(table: Table, turn: str) -> Answer:
    fight = _same_turn(table, turn)
    if table.is_gm and not waiting_on_caller(table, fight):
        raise Refusal("None of yours has the turn. To end it for whoever does, use Next.")
    return table.run(pass_turn, who=None)


def next_pressed(table: Table, turn: str) -> Card:
    table.require_gm("move a fight on")
    _same_turn(table, turn)
    return next_turn(table)


def join_pressed(table: Table, fight: str) -> Answer:
    _same_fight(table, fight)
    return table.run(fights.join, who=None)


def end_pressed(table: Table, fight: str) -> Card:
    _same_fight(table, fight)
    return fights.end(table)


def gm_view(table: Table, fight: str) -> Card:
    table.require_gm("see the foes' numbers")
    return tracker(table, _same_fight(table, fight), numbers=True)
