"""Keeping a fight's time: taking a turn, and moving on to whoever can act next."""

from collections.abc import Sequence

from bot.actions import casting
from bot.actions.table import Table
from bot.cards.fights import turn_card
from bot.cards.powers import interruption_card
from bot.records.characters import Character
from bot.records.offers import Interruption
from bot.rules.fight import Combatant, Fight
from bot.rules.games import GAMES
from bot.rules.names import listed
from bot.rules.refusal import Refusal


def characters_in(table: Table, fight: Fight) -> dict[str, Character]:
    """Its characters by id, without any that have been deleted or have changed game."""
    found = table.store.characters.those(combatant.id for combatant in fight.combatants)
    return {c.id: c for c in found if c.sheet.game == fight.game}


def able(table: Table, fight: Fight) -> dict[str, float]:
    """Those who get a turn, with their initiative bonus. A casting goes on while one is away."""
    characters = characters_in(table, fight)
    return {
        c.id: characters[c.id].sheet.initiative_bonus
        for c in fight.combatants
        if c.id in characters and (c.casting or characters[c.id].can_act)
    }


def fight_of(table: Table, character: Character) -> Fight | None:
    """The fight here, if it is of this character's game."""
    fight = table.fight
    return fight if fight and fight.game == character.sheet.game else None


def join(
    table: Table, fight: Fight, characters: Sequence[Character], side: str | None = None
) -> Fight:
    newcomers = [Combatant(id=character.id, side=side or character.id) for character in characters]
    return table.store.fights.put(fight.joined_by(newcomers, able(table, fight)))


def take_turn(table: Table, character: Character) -> list[str]:
    """Uses up the character's action, and returns what is irregular about it. That never blocks."""
    name = character.name
    notes = [f"{name} is down, and acts anyway."] * character.sheet.down
    fight = fight_of(table, character)
    if fight is None:
        return notes
    combatant = fight.get(character.id)
    if combatant is None:
        fight = join(table, fight, [character])
        notes.append(f"{name} joins the fight.")
    elif combatant.casting:
        raise Refusal(
            f"{name} is still casting {combatant.casting.power.name}. "
            "To do something else, give it up first with `/fight cancel`."
        )
    elif combatant.acted:
        notes.append(f"{name} has already acted this {GAMES[fight.game].tick}.")
    elif fight.ordered and combatant not in fight.up(able(table, fight)):
        notes.append(f"{name} acts out of turn.")
    table.store.fights.put(fight.after_action(character.id))
    return notes


def tick(table: Table, fight: Fight) -> Fight:
    fight, ended, back = fight.ticked()
    news = table.news[fight.channel]
    for name in dict.fromkeys(effect.name for _, effect in ended):
        freed = [table.character(who).name for who, effect in ended if effect.name == name]
        news.append(f"{name} ends for {listed(freed)}.")
    news += [f"{table.character(who).name} has the {weapon.name} back." for who, weapon in back]
    return fight


def settle(table: Table, fight: Fight) -> Fight:
    """Moves on until somebody has to act: past the down, the away and those in mid-cast."""
    before = fight
    characters = characters_in(table, fight)
    fight = _after_harm(table, fight.without({c.id for c in fight.combatants} - characters.keys()))
    while True:
        speeds = able(table, fight)
        fight = fight.with_places(speeds, table.roll)
        up = fight.up(speeds)
        fight = fight.come_to(up)
        if casters := [combatant for combatant in up if combatant.casting]:
            fight = _pass_casters(table, fight, casters)
        elif up or not speeds or not GAMES[fight.game].has_initiative:
            break
        else:
            fight = tick(table, fight)
    fight = fight.but(announced=fight.turn(speeds))
    return fight if fight == before else table.store.fights.put(fight)


def _after_harm(table: Table, fight: Fight) -> Fight:
    for combatant in fight.combatants:
        if not (begun := combatant.casting):
            continue
        caster = table.character(combatant.id)
        if caster.sheet.down:
            fight = fight.with_casting(caster.id, None)
            table.news[fight.channel].append(
                casting.cut_short(table, caster, begun.power, "interrupted")
            )
        elif caster.id in table.harmed:
            rulings = table.pending(
                Interruption(fight=fight.id, caster=caster.id, last_count=begun.last_count)
            )
            table.notices.append((fight.channel, interruption_card(caster, begun.power, rulings)))
    return fight


def _pass_casters(table: Table, fight: Fight, casters: Sequence[Combatant]) -> Fight:
    for combatant in casters:
        fight = fight.passed_over({combatant.id})
        if combatant.casting and combatant.casting.last_count <= fight.tick:
            card = casting.finish(table, table.character(combatant.id), combatant.casting)
            table.notices.append((fight.channel, card))
            fight = fight.with_casting(combatant.id, None).after_action(combatant.id)
    return fight


def keep_time(table: Table) -> list[int]:
    """Settles each fight that this action touched, anywhere. Returns their channels."""
    fights, changed = table.store.fights, table.store.characters.before
    if not (changed or fights.before):
        return []
    channels = set(map(int, fights.before))
    for fight in fights.all():
        if fight.channel in channels or any(c.id in changed for c in fight.combatants):
            channels.add(fight.channel)
            was = fights.before.get(str(fight.channel), fight)
            _announce(table, settle(table, fight), was.announced if was else "")
    return sorted(channels)


def _announce(table: Table, fight: Fight, last_turn: str) -> None:
    news, new_turn = table.news[fight.channel], fight.announced != last_turn
    if fight.combatants and (news or new_turn):
        card = turn_card(
            fight, characters_in(table, fight), list(able(table, fight)), news, ping=new_turn
        )
        table.notices.append((fight.channel, card))
