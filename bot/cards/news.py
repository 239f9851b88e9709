"""Lines about side events: what happens as time passes, and irregular actions."""

from collections.abc import Iterable, Sequence

from bot.cards.checks import switch_note
from bot.cards.health import Characters, rolled_line, with_condition
from bot.cards.text import escaped, italic_note
from bot.rules.battle.events import (
    CastStopped,
    EffectEnded,
    EffectRolled,
    Event,
    Irregular,
    Irregularity,
    WeaponBack,
)
from bot.rules.battle.fight import Fight
from bot.rules.games import GAMES
from bot.rules.text.wording import listed

_IRREGULARITIES = {
    Irregularity.DOWN: "{name} is down, and acts anyway.",
    Irregularity.SKIPPED: "{name} has an effect that skips turns, and acts anyway.",
    Irregularity.JOINS: "{name} joins the fight.",
    Irregularity.AGAIN: "{name} has already acted this {tick}.",
    Irregularity.OUT_OF_TURN: "{name} acts out of turn.",
    Irregularity.MORE_ATTACKS: "{name} makes more attacks than the sheet gives.",
}


def irregularity_lines(
    events: Iterable[Event], characters: Characters, fight: Fight | None, group_name: str = ""
) -> list[str]:
    """Returns notes on irregular actions, such as acting out of turn.

    A `group_name`, such as `Goblin ×3`, replaces each character's name, so that they share a note.
    """
    tick = GAMES[fight.game].tick if fight else ""
    notes = []
    for event in events:
        if isinstance(event, Irregular):
            name = group_name or characters[event.who].name
            note = _IRREGULARITIES[event.irregularity].format(name=name, tick=tick)
            if note not in notes:
                notes.append(note)
    return [italic_note(note) for note in notes[:4]]


def news_lines(events: Sequence[Event], characters: Characters) -> list[str]:
    """Returns lines on effects that rolled or ended, recovered weapons and stopped castings."""
    rows = []
    ended: dict[str, list[str]] = {}  # bearers' names, by effect
    for event in events:
        name = characters[event.who].name
        match event:
            case EffectRolled(who, effect, rolled, health):
                verb = "heals" if effect.each.startswith("+") else "takes"
                line = rolled_line(escaped(f"{effect.name}: {name} {verb}"), rolled, colon=False)
                rows.append(with_condition(line, characters[who].with_health(health)))
            case EffectEnded(_, effect):
                ended.setdefault(effect.name, []).append(name)
            case WeaponBack(_, weapon):
                rows.append(escaped(f"{name} has the {weapon} back."))
            case CastStopped(_, casting, how, refunded):
                aeps = f"come back. {switch_note('refund_aeps')}" if refunded else "stay spent."
                rows.append(f"{escaped(name)}'s {escaped(casting.power)} is {how}. The AEPs {aeps}")
    return [
        *rows,
        *(escaped(f"{effect} ends for {listed(names)}.") for effect, names in ended.items()),
    ]
