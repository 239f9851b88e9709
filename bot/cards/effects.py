"""Describing effects."""

from collections.abc import Sequence

from bot.cards.text import aside, lines, plain
from bot.records.characters import Character
from bot.rules.games import GAMES
from bot.rules.sheets.effects import INCOMING, Effect, effect_named
from bot.rules.text.wording import counted, listed


def does(effect: Effect, game: str | None = None, *, hidden: bool = False) -> str:
    """Describes what an effect does. `hidden` leaves out the armor number, as for an NPC."""
    words = GAMES[game or "lejendary"].blank.words
    tick = GAMES[game].tick if game else "turn"
    armor = f"{words.armor.lower()} {effect.armor:+}{words.unit}"
    rolls = "incoming attacks" if effect.on == INCOMING else effect.on or "all rolls"
    facts = [
        effect.mod and f"{effect.mod:+} on {rolls}",
        effect.damage and f"{words.damage.lower()} {effect.damage}",
        effect.armor and (f"changes {words.armor.lower()}" if hidden else armor),
        effect.each and f"{effect.each} each {tick}",
        effect.skip and "skips turns",
    ]
    return ", ".join(str(fact) for fact in facts if fact)


def with_time_left(effect: Effect, game: str) -> str:
    left = f" ({counted(effect.left, GAMES[game].tick)} left)" if effect.left else ""
    return effect.name + left


def effect_lines(effect: Effect, bearers: Sequence[Character], *, as_before: bool) -> str:
    """Announces an effect and any that it replaces. Pass `bearers` as they were before it."""
    game = bearers[0].sheet.game
    length = f" for {counted(effect.left, GAMES[game].tick)}" if effect.left else ""
    hidden = any(bearer.npc for bearer in bearers)
    told = does(effect, game, hidden=hidden)
    replaced: dict[str, list[str]] = {}
    for bearer in bearers:
        old = effect_named(bearer.sheet.effects, effect.name)
        if old and does(old, game) != does(effect, game):
            replaced.setdefault(does(old, game, hidden=hidden) or "nothing", []).append(bearer.name)
    return lines(
        plain(f"{effect.name} is on {listed([bearer.name for bearer in bearers])}{length}."),
        plain(f"It gives: {told}.") if told else "",
        *(plain(f"On {listed(names)} it gave: {was}.") for was, names in replaced.items()),
        aside("It has the same numbers as last time.") if as_before else "",
    )
