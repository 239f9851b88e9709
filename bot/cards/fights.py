"""The tracker, and what a fight says as it goes."""

from collections.abc import Mapping, Sequence

from bot.cards.card import Button, Card, Tone, Verb, button
from bot.cards.health import condition
from bot.cards.text import as_many_as_fit, first_that_fits, lines, plain, short_name
from bot.records.characters import Character
from bot.rules.fight import Combatant, Fight
from bot.rules.games import GAMES
from bot.rules.names import counted, listed
from bot.rules.refusal import shorten

Characters = Mapping[str, Character]
"""A fight's characters, by id."""

# Room for a name and for what follows it, tried in turn until the tracker fits.
_WIDTHS = [(90, 1_000), (30, 100), (20, 40), (14, 16), (10, 6), (7, 0)]


def tracker_card(
    fight: Fight, characters: Characters, able: Sequence[str], *, numbers: bool = False
) -> Card:
    """With `numbers` it is a GM's private copy."""
    up = {combatant.id for combatant in fight.up(able)}

    def rows(name_room: int, room: int) -> str:
        return lines(
            *(
                _row(fight, c, characters[c.id], c.id in up, numbers, name_room, room)
                for c in fight.lineup()
            ),
            "" if fight.combatants else "Nobody is in it yet. Use Join, or `/fight add`.",
            f"\n{_whose_turn(fight, characters, able, 4, name_room)}" if fight.combatants else "",
        )

    text = first_that_fits(rows(*widths) for widths in _WIDTHS)
    if numbers:
        return Card(f"Fight: {fight.time}", text, private=True)
    turn = fight.turn(able)
    buttons = [
        *_moves(turn),
        button("Join", Verb.JOIN, fight.id),
        button("Next", Verb.NEXT, turn),
        button("End", Verb.END, fight.id, tone=Tone.BAD),
        button("GM view", Verb.GM_VIEW, fight.id),
    ]
    return Card(f"Fight: {fight.time}", text, buttons=buttons, is_tracker=True)


def _moves(turn: str) -> list[Button]:
    return [button("Attack", Verb.ATTACK, turn, tone=Tone.PLAIN), button("Pass", Verb.PASS, turn)]


def _row(
    fight: Fight,
    combatant: Combatant,
    character: Character,
    up: bool,
    numbers: bool,
    name_room: int,
    room: int,
) -> str:
    name = plain(short_name(character.name, name_room))
    head = f"▶ **{name}**" if up else f"{'✓' if combatant.acted else '◦'} {name}"
    place = next((place for place in fight.order if place.side == combatant.side), None)
    shown = place and room > 20 and (numbers or not character.npc)
    facts = [
        condition(character, numbers=numbers),
        "away" * character.away,
        f"init {place.die}+{place.speed:g}={place.total:g}" if place and shown else "",
    ]
    extras = _extras(fight, combatant)
    tail = f"\n\u2003{plain(shorten(extras, room))}" if extras and room else ""
    return " · ".join([head, *filter(None, facts)]) + tail


def _extras(fight: Fight, combatant: Combatant) -> str:
    def left(until: int | None) -> str:
        return f" ({counted(until - fight.tick, GAMES[fight.game].tick)} left)" if until else ""

    casting = combatant.casting
    extras = [f"casting {casting.power.name}" + left(casting.last_count + 1)] if casting else []
    extras += [f"{weapon.name} lost until round {weapon.until}" for weapon in combatant.lost]
    extras += [effect.name + left(effect.until) for effect in combatant.effects]
    return "; ".join(extras)


def _whose_turn(
    fight: Fight, characters: Characters, able: Sequence[str], most: int, room: int = 90
) -> str:
    names = [short_name(characters[combatant.id].name, room) for combatant in fight.up(able)]
    if names:
        lead = "Turn" if fight.ordered else "Yet to act"
        return f"{lead}: **{plain(listed(names, most=most))}**"
    if able:
        return "Everyone has acted. The GM starts the next round with Next."
    return "Nobody can act. The GM can heal someone, add foes or end the fight."


def turn_card(
    fight: Fight, characters: Characters, able: Sequence[str], news: Sequence[str], *, ping: bool
) -> Card:
    up = fight.up(able)
    text = lines(
        as_many_as_fit(list(map(plain, news)), 2_500), _whose_turn(fight, characters, able, 8)
    )
    players = dict.fromkeys(owner for c in up if ping and (owner := characters[c.id].owner))
    return Card(
        fight.time, text, buttons=_moves(fight.turn(able)) if up else (), pings=list(players)
    )


def over_card() -> Card:
    return Card("Fight", "This fight is over.")


def summary_card(fight: Fight, characters: Characters, notes: Sequence[str]) -> Card:
    everyone = [characters[combatant.id] for combatant in fight.combatants]
    rows = [
        f"**{plain(character.name)}** · {condition(character) or 'standing'}"
        for character in everyone
        if not character.npc
    ]
    for state in ("down", "hurt", "unhurt", ""):
        if names := [short_name(c.name, 30) for c in everyone if c.npc and condition(c) == state]:
            rows.append(plain(f"Foes {state or 'standing'}: {listed(names)}"))
    length = f"It took {counted(fight.tick, GAMES[fight.game].tick)}."
    return Card("The fight is over", lines(length, as_many_as_fit([*rows, *map(plain, notes)])))
