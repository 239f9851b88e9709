"""A fight's tracker, and the cards for joining and ending a fight."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from bot.cards.card import Card, Tone, Verb, button
from bot.cards.effects import with_time_left
from bot.cards.health import Characters, condition
from bot.cards.news import news_lines
from bot.cards.text import (
    INDENT,
    as_many_as_fit,
    escaped,
    first_that_fits,
    italic_note,
    joined,
    lines,
    receipt_card,
    short_name,
)
from bot.records.offers import PowerDice
from bot.records.redaction import Seen
from bot.rules.battle.battle import Battle
from bot.rules.battle.events import Event
from bot.rules.battle.fight import Combatant, Fight
from bot.rules.games import GAMES
from bot.rules.text.wording import counted, listed, shorten

BEGUN_ELSEWHERE = Card("", "The fight has begun where the party sits.", private=True)
TRACKER_TITLE = "Fight: "  # and then the time
CROWD = 6  # copies of one NPC, from which on they share rows
# Widths for a name and for its details, tried in turn until the card fits.
_WIDTHS = [(90, 1_000), (30, 100), (20, 40), (14, 16), (10, 6), (7, 0)]


class Unanswered(NamedTuple):
    hits: Counter[str]  # how many wait for Evade or Apply, by target
    dice: Mapping[str, PowerDice]  # those that wait for the GM, by offer, oldest first


class FightView(NamedTuple):
    fight: Fight
    battle: Battle
    characters: Characters
    unanswered: Unanswered

    @property
    def title(self) -> str:
        return f"{TRACKER_TITLE}{GAMES[self.fight.game].time(self.fight.tick)}"


def tracker_card(view: FightView, *, can_cast: bool, can_use: bool) -> Card:
    """Returns the tracker.

    `can_cast` and `can_use` say whether anyone whose turn it is has a Power to cast or a thing to
    use.
    """
    fight, battle = view.fight, view.battle
    turn_id = fight.turn_id(battle.up)
    to_act = [c for c in battle.up if not c.casting]
    foes_are_down = battle.foes_are_down
    buttons = []
    if to_act and not foes_are_down:
        buttons.append(button("Attack", Verb.ATTACK, turn_id, tone=Tone.PLAIN))
    if can_cast:
        buttons.append(button("Cast", Verb.CAST, turn_id, tone=Tone.PLAIN))
    if can_use:
        buttons.append(button("Use", Verb.USE, turn_id, tone=Tone.PLAIN))
    if to_act:
        buttons.append(button("Pass", Verb.PASS, turn_id))
    buttons += [
        button("Join", Verb.JOIN, fight.id),
        button("Next", Verb.NEXT, turn_id),
        button("End", Verb.END, fight.id, tone=Tone.PLAIN if foes_are_down else Tone.BAD),
        button("GM view", Verb.GM_VIEW, fight.id),
    ]
    return Card(
        view.title, _tracker_text(view), buttons=buttons, short_text=_whose_turn(view, name_room=20)
    )


def gm_view_card(view: FightView) -> Card:
    return Card(view.title, _tracker_text(view), private=True)


def _tracker_text(view: FightView) -> str:
    """Returns the tracker's text, with names and details shortened until it fits."""
    if not view.fight.combatants:
        return "Nobody is in it yet. Use Join, or `/fight add`."
    rows = _grouped_into_rows(view)

    def version(name_room: int, details_room: int) -> str:
        """Returns the tracker's text, with names and details cut to that many characters."""
        texts = (_row(view, row, name_room, details_room) for row in rows)
        footer = lines(_waiting_dice_line(view.unanswered), _whose_turn(view, name_room))
        return lines(*texts, "\n" + footer)

    return first_that_fits(version(*widths) for widths in _WIDTHS)


def _grouped_into_rows(view: FightView) -> list[list[Combatant]]:
    """Groups the combatants into rows. On a crowded side, copies in the same state share a row."""
    # The dead get no row. They stay in the fight so that they can be looted or brought back.
    living = [c for c in view.fight.lineup() if not view.battle.sheets[c.id].dead]
    side_sizes = Counter(c.side for c in living)
    rows: dict[object, list[Combatant]] = {}
    for combatant in living:
        character = view.characters[combatant.id]
        is_in_a_crowd = side_sizes[combatant.side] >= CROWD
        is_a_numbered_copy = _copy_number(character) != 0
        if is_in_a_crowd and is_a_numbered_copy:
            state = condition(character), _details(view, combatant), character.away
            row_key = combatant.side, _turn_symbol(view, combatant), state
            rows.setdefault(row_key, []).append(combatant)
        else:
            rows[combatant.id] = [combatant]
    return list(rows.values())


def _copy_number(copy: Seen) -> int:
    """Returns the 3 of `Goblin 3`, or 0 for one who is not a numbered copy."""
    kind, _, number = copy.name.rpartition(" ")
    return int(number) if kind == copy.copy_of and re.fullmatch("[0-9]{1,4}", number) else 0


def _name_of(alike: Sequence[Seen], room: int) -> str:
    """Returns one name, cut to `room`. Several copies share it, as in `Goblin 1-3, 7`."""
    if len(alike) == 1:
        return short_name(alike[0].name, room)
    consecutive_runs: list[list[int]] = []
    for number in sorted(map(_copy_number, alike)):
        if consecutive_runs and number == consecutive_runs[-1][-1] + 1:
            consecutive_runs[-1].append(number)
        else:
            consecutive_runs.append([number])
    spans = (f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in consecutive_runs)
    return f"{short_name(alike[0].copy_of, room)} {', '.join(spans)}"


def _turn_symbol(view: FightView, combatant: Combatant) -> str:
    """Returns ▶ if it is their turn, ✓ if they have acted, and otherwise ◦."""
    if any(up.id == combatant.id for up in view.battle.up):
        return "▶"
    return "✓" if combatant.id in view.fight.acted else "◦"


def _row(view: FightView, alike: Sequence[Combatant], name_room: int, details_room: int) -> str:
    """Returns the tracker's row for one combatant, or for several copies in the same state.

    The name is cut to `name_room` characters, and the line below it to `details_room`.
    """
    combatant = alike[0]
    character = view.characters[combatant.id]
    name = escaped(_name_of([view.characters[c.id] for c in alike], name_room))
    symbol = _turn_symbol(view, combatant)
    has_the_turn = symbol == "▶"
    head = f"{symbol} **{name}**" if has_the_turn else f"{symbol} {name}"
    has_room_to_spare = details_room > 20
    health = condition(character, bar=has_room_to_spare)
    initiative = _initiative(view.fight, combatant) if has_room_to_spare else ""
    row = joined(" · ", head, health, _allegiance(character, combatant), initiative)
    details = _details(view, combatant) if details_room else ""
    return f"{row}\n{INDENT}{escaped(shorten(details, details_room))}" if details else row


def _allegiance(character: Seen, combatant: Combatant) -> str:
    """Marks one who is away, an NPC who is an ally, or a player's character who is a foe."""
    if character.away:
        return "away"
    if character.npc:
        return "" if combatant.foe else "ally"
    return "foe" if combatant.foe else ""


def _initiative(fight: Fight, combatant: Combatant) -> str:
    """Shows a side's initiative as die+Speed=total, such as `7+12=19`, or "" if it has none."""
    for place in fight.order:
        if place.side == combatant.side and place.die:  # a hidden die is 0
            return f"{place.die}+{place.speed:g}={place.total:g}"
    return ""


def _details(view: FightView, combatant: Combatant) -> str:
    """Lists a combatant's waiting hits, surprise, casting, lost weapons and effects."""
    fight = view.fight
    details = []
    if hits := view.unanswered.hits[combatant.id]:
        details.append(f"{counted(hits, 'hit')} waiting")
    if combatant.id in fight.surprised:
        details.append("surprised")
    if casting := combatant.casting:
        # The + 1 counts the tick that is under way.
        left = counted(casting.last_count + 1 - fight.tick, GAMES[fight.game].tick)
        details.append(f"casting {casting.power} ({left} left)")
    details += [f"{weapon.name} lost until round {weapon.until}" for weapon in combatant.lost]
    effects = view.characters[combatant.id].sheet.effects
    return "; ".join([*details, *(with_time_left(effect, fight.game) for effect in effects)])


def _whose_turn(view: FightView, name_room: int) -> str:
    """Says whose turn it is, or what the fight waits for. Names are cut to `name_room`."""
    fight, battle, characters, _ = view
    up = battle.up
    names = escaped(listed([short_name(characters[c.id].name, name_room) for c in up], most=4))
    if up and up[0].casting:
        turn = f"Waiting for the GM to rule on the casting of **{names}**. Next carries on."
    elif up:
        turn = f"{'Yet to act' if fight.any_order else 'Turn'}: **{names}**"
    elif battle.able:
        turn = "Everyone has acted. The GM starts the next round with Next."
    else:
        turn = "Nobody can act. The GM can heal someone, add foes or end the fight."
    return lines(
        "**The foes are down.** The GM can End the fight." if battle.foes_are_down else "", turn
    )


def _waiting_dice_line(unanswered: Unanswered) -> str:
    """Notes the Powers' dice that are not applied yet: `Dice waiting for the GM: Bolt (12).`"""
    rolls = unanswered.dice.values()
    labels = [f"{shorten(roll.power, 30)} ({roll.amount})" for roll in rolls]
    whom = "a target" if all(roll.needs_a_target for roll in rolls) else "the GM"
    return italic_note(f"Dice waiting for {whom}: {listed(labels, most=4)}.") if rolls else ""


def unanswered_lines(unanswered: Unanswered, characters: Characters) -> str:
    """Notes the hits and the Powers' dice that still wait for somebody to press a button."""
    targets = [who for who in unanswered.hits if who in characters]
    hits = counted(sum(unanswered.hits[who] for who in targets), "hit")
    names = listed([characters[who].name for who in targets], most=4)
    hits_line = italic_note(f"Still waiting for an answer: {hits} on {names}.") if names else ""
    return lines(hits_line, _waiting_dice_line(unanswered))


def tracker_stub(title: str) -> Card:
    """Returns a card that gives only the fight's time, taken from a tracker's `title`.

    It takes the place of an old tracker whose message must stay, as when the message pings someone.
    """
    return Card("", italic_note(title.removeprefix(TRACKER_TITLE)))


def without_tracker(card: Card) -> Card:
    """Takes the tracker off a card. If nothing would be left to show, returns a stub instead."""
    if card.tracker and card.is_blank:
        return tracker_stub(card.tracker.title).pinging(card.pings)
    return card.with_tracker(None)


def _group_name(group: Sequence[Seen]) -> str:
    """Returns `Wolf`, `Goblin 1 and 2` or `Goblin 1 to 5`."""
    if len(group) == 1:
        return group[0].name
    last_number = group[-1].name.split()[-1]
    return f"{group[0].name} {'to' if len(group) > 2 else 'and'} {last_number}"


def joined_card(arrivals: Sequence[Sequence[Seen]], movers: Sequence[Seen], fight: Fight) -> Card:
    """Announces who joined the fight, and the `movers` who changed sides.

    Each of `arrivals` is one character, or the copies of one NPC.
    """
    newcomers = [character for group in arrivals for character in group]
    sentences = []
    if newcomers:
        names = listed([_group_name(group) for group in arrivals])
        verb = "join" if len(newcomers) > 1 else "joins"
        foes = fight.foe_ids
        has_npc_allies = any(c.npc and c.id not in foes for c in newcomers)
        as_allies = " on the party's side" if has_npc_allies else ""
        sentences.append(f"{names} {verb} the fight{as_allies}.")
    if movers:
        verb = "are" if len(movers) > 1 else "is"
        whose = "the foes'" if movers[0].id in fight.foe_ids else "the party's"
        sentences.append(f"{listed([c.name for c in movers])} {verb} now on {whose} side.")
    return receipt_card(" ".join(sentences))


def summary_card(view: FightView, events: Sequence[Event]) -> Card:
    """Returns the card for a fight's end. `events` are what ending it caused."""
    fight, _, characters, unanswered = view
    rows = []
    foes_by_condition: dict[str, list[str]] = {}
    for combatant in fight.combatants:
        character = characters[combatant.id]
        health = condition(character) or "standing"
        if combatant.foe and character.npc:
            foes_by_condition.setdefault(health, []).append(short_name(character.name, 30))
        else:
            rows.append(f"**{escaped(character.name)}** · {health}")
    rows += [escaped(f"Foes {how}: {listed(names)}") for how, names in foes_by_condition.items()]
    length = counted(fight.length, GAMES[fight.game].tick)
    text = lines(
        f"It took {length}." if fight.length else "It ended before anyone acted.",
        as_many_as_fit([*rows, *news_lines(events, characters)], 3_000),
        unanswered_lines(unanswered, characters),
    )
    return Card("The fight is over", text)
