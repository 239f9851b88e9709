"""Describing effects."""

from collections.abc import Iterator, Sequence

from bot.cards.health import Characters
from bot.cards.text import escaped, italic_note, joined, lines
from bot.rules.battle.events import EffectBegun, Event
from bot.rules.games import GAMES
from bot.rules.sheets.effects import INCOMING, Effect
from bot.rules.text.wording import counted, listed


def effect_summary(effect: Effect, game: str | None = None) -> str:
    """Describes what an effect does, as in `+10 on all rolls, skips turns`.

    The words are those of the game named `game`, or general ones if there is none.
    """
    words = GAMES[game or "lejendary"].blank.words
    tick = GAMES[game].tick if game else "turn"
    rolls = "incoming attacks" if effect.on == INCOMING else effect.on or "all rolls"
    return joined(
        ", ",
        f"{effect.mod:+} on {rolls}" if effect.mod else "",
        f"{words.damage.lower()} {effect.damage}" if effect.damage else "",
        f"{words.armor.lower()} {effect.armor:+}{words.unit}" if effect.armor else "",
        f"{effect.each} each {tick}" if effect.each else "",
        "skips turns" if effect.skip else "",
    )


def with_time_left(effect: Effect, game: str) -> str:
    """Returns text such as `Bless (2 rounds left)`, or just `Bless` if it has no time limit."""
    left = f" ({counted(effect.left, GAMES[game].tick)} left)" if effect.left else ""
    return effect.name + left


def effect_lines(events: Sequence[Event], characters: Characters) -> list[str]:
    """Announces the effects that have begun, and any that they replace."""
    by_effect: dict[Effect, list[EffectBegun]] = {}
    for event in events:
        if isinstance(event, EffectBegun):
            by_effect.setdefault(event.effect, []).append(event)
    return [_announcement(effect, begun, characters) for effect, begun in by_effect.items()]


def _announcement(effect: Effect, begun: Sequence[EffectBegun], characters: Characters) -> str:
    """Announces one effect. `begun` has an event for each character that it is now on."""
    game = characters[begun[0].who].sheet.game
    bearers = [characters[event.who].name for event in begun]
    length = f" for {counted(effect.left, GAMES[game].tick)}" if effect.left else ""
    summary = effect_summary(effect, game)  # such as "+10 on all rolls"
    has_hidden_numbers = any(event.hidden for event in begun)
    return lines(
        escaped(f"{effect.name} is on {listed(bearers)}{length}."),
        escaped(f"It gives: {summary}.") if summary else "",
        *_replacement_lines(begun, summary, characters, game),
        italic_note("A GM sees all its numbers on the sheet.") if has_hidden_numbers else "",
    )


def _replacement_lines(
    begun: Sequence[EffectBegun], new_summary: str, characters: Characters, game: str
) -> Iterator[str]:
    """Says what each replaced effect gave, unless the new one of that name gives the same."""
    names_by_old_summary: dict[str, list[str]] = {}
    for event in begun:
        if event.replaced:
            old_summary = effect_summary(event.replaced, game)
            names_by_old_summary.setdefault(old_summary, []).append(characters[event.who].name)
    for old_summary, names in names_by_old_summary.items():
        if old_summary != new_summary:
            yield escaped(f"On {listed(names)} it gave: {old_summary or 'nothing'}.")
