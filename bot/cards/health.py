"""Describing damage and health."""

from collections.abc import Mapping, Sequence
from math import ceil
from typing import TypeAlias

from bot.cards.card import Button, Card, Tone
from bot.cards.checks import check_remarks, die_line, modifier_line, switch_note, verdict
from bot.cards.text import as_many_as_fit, escaped, joined, lines, waiting_note
from bot.records.redaction import Seen
from bot.rules.battle.events import Healed, Obstacle, Result, Unreached
from bot.rules.damage import Rolled, Term
from bot.rules.outcomes import Does, Evasion, Landing, Wound
from bot.rules.sheets.pool import Pool, RoughPool
from bot.rules.sheets.words import Words
from bot.rules.text.wording import listed

Characters: TypeAlias = Mapping[str, Seen]
"""Characters by id."""

_BAR_LENGTH = 5
OBSTACLES = {Obstacle.DOWN: "is down", Obstacle.DEAD: "is dead", Obstacle.COVER: "is harder to hit"}


def bar_of(pool: Pool) -> str:
    """Draws a health bar such as `▰▰▰▱▱`. It is full only when unhurt, and empty only when down."""
    filled = ceil(_BAR_LENGTH * max(pool.current, 0) / (pool.maximum or 1))
    is_hurt = pool.current < pool.maximum
    filled = min(filled, _BAR_LENGTH - 1 if is_hurt else _BAR_LENGTH)
    return "▰" * filled + "▱" * (_BAR_LENGTH - filled)


def condition(character: Seen, *, bar: bool = True) -> str:
    """Returns text such as `Health 48/60`, or a word such as `hurt` if the numbers are hidden.

    With `bar`, a health bar follows the numbers.
    """
    sheet = character.sheet
    if sheet.dead:
        return "dead"
    health = sheet.health
    if health is None:
        return ""
    if isinstance(health, RoughPool):
        return str(health)
    for unrolled in sheet.unrolled:
        if unrolled.name == sheet.words.health:  # it is still dice, as in `Health 3d6`
            return f"{sheet.words.health} {escaped(unrolled.dice)}"
    text = f"{sheet.words.health} {health}"
    if sheet.down:
        return f"{text}, down"
    return f"{text} {bar_of(health)}" if bar else text


def with_condition(text: str, character: Seen) -> str:
    """Adds the character's health to `text`, as in `Aria takes 5 · Health 48/60 ▰▰▰▰▱`."""
    return joined(" · ", text, condition(character))


def name_and_condition(character: Seen) -> str:
    return with_condition(f"**{escaped(character.name)}**", character)


def damage_taken_line(character: Seen, amount: int) -> str:
    """Describes damage taken. Pass `character` as it is after the damage."""
    return with_condition(f"{escaped(character.name)} takes **{amount}**", character)


def rolled_line(what: str, rolled: Rolled, *, colon: bool = True) -> str:
    """Formats a roll after the label `what`, as in `Harm: 2d6 [3, 4] + 1 = **8**`."""
    parts = " + ".join(f"{term} [{_faces(term, faces)}]" for term, faces in rolled.faces)
    if parts and rolled.bonus:
        parts += f" {'+' if rolled.bonus > 0 else '-'} {abs(rolled.bonus)}"
    total = f"{parts} = **{rolled.total}**" if parts else f"**{rolled.total}**"
    if rolled.note:
        total += f" ({rolled.note})"
    return f"{what}: {total}" if colon else f"{what} {total}"


def _faces(term: Term, faces: tuple[int, ...]) -> str:
    """Lists the faces rolled. One that counts as another number shows both, as in `3→4, 17`."""
    return ", ".join(
        str(face) if term.worth(face) == face else f"{face}→{term.worth(face)}" for face in faces
    )


def evasion_lines(evasion: Evasion) -> str:
    """Shows the roll to evade or, if there was none, any server switch that forbade it."""
    check = evasion.check
    if check is None:
        return switch_note(evasion.denied_by) if evasion.denied_by else ""
    target_number = "" if check.score.hidden else f": needs {check.target}"
    return lines(
        f"Evade · {modifier_line(check.modifier)}{target_number}" if check.modifier.effects else "",
        f"Evade: {die_line(check)}: {verdict(check)}",
        check_remarks(check),
    )


def _with_effects(effects: Sequence[str]) -> str:
    """Returns a suffix such as ` (with Bless and Rage)`, or "" if there are no effects."""
    return escaped(f" (with {listed(effects)})") if effects else ""


def _wound_lines(words: Words, landing: Landing) -> str:
    """Shows the arithmetic from the damage rolled, if any, to the damage taken."""
    if landing.damage is None:
        return ""
    _, wound = landing.damage
    steps = []
    multiplied = wound.rolled * wound.multiplier
    if multiplied != wound.rolled:
        steps.append(f"Doubled: {wound.rolled} × 2 = {multiplied}")
    if wound.extra:  # the target was impaled
        steps.append(f"Evade of 100: {multiplied} + {wound.extra} = {wound.dealt}")
    return lines(*steps, _armor_line(words, wound, landing.armor_effects))


def _armor_line(words: Words, wound: Wound, armor_effects: Sequence[str]) -> str:
    """Says how much damage the armor stopped, as in `Armor 4 (with Shield): 10 - 4 = 6`.

    `armor_effects` names the effects that changed the armor.
    """
    amount = "" if wound.armor is None else f" {wound.armor}{words.unit}"
    armor = f"{words.armor}{amount}{_with_effects(armor_effects)}"
    if not wound.most_stopped:
        return f"{armor} stops nothing" if armor_effects else ""
    if wound.armor is None:  # an NPC's armor is hidden, so no numbers are given
        return f"{armor} stops some" if wound.taken else f"{armor} stops it all"
    if wound.most_stopped > wound.dealt:  # the subtraction below would go under 0
        return f"{armor} stops it all"
    return f"{armor}: {wound.dealt} - {wound.most_stopped} = {wound.taken}"


def hit_working_lines(words: Words, landing: Landing) -> str:
    """Shows the steps from a hit to the damage taken: evasion, damage dice and armor."""
    evasion = evasion_lines(landing.evasion)
    if landing.damage is None:
        return evasion
    rolled, _ = landing.damage
    damage = rolled_line(words.damage + _with_effects(landing.damage_effects), rolled)
    return lines(evasion, damage, _wound_lines(words, landing))


def hit_and_outcome_lines(target: Seen, landing: Landing) -> str:
    """Shows a hit's steps, then that it was evaded, or the damage and the target's new health."""
    steps = hit_working_lines(target.sheet.words, landing)
    if landing.evasion.evaded:
        return lines(steps, f"{escaped(target.name)} **evades**")
    return lines(steps, damage_taken_line(target, landing.taken))


def marked_dice_lines(
    does: Does, dice: Rolled, results: Sequence[Result], characters: Characters, words: Words
) -> str:
    """Shows the dice of a Power or thing that harms or heals, and their result for each target.

    `does` is the mark on the dice: `heals`, `harms`, or `harms pierces` if they ignore armor.
    """
    armor = f", ignoring {words.armor.lower()}" if does == "harms pierces" else ""
    rows = [result_lines(result, characters[result.who]) for result in results]
    what = "Healing" if does == "heals" else words.damage + armor
    return lines(rolled_line(what, dice), as_many_as_fit(rows, 2_000))


def result_lines(result: Result, target: Seen) -> str:
    """Says what a Power's or a thing's dice did to one target, or would do after an Apply."""
    name = escaped(target.name)
    if isinstance(result, Unreached):
        return f"{name} {OBSTACLES[result.obstacle]}, and is not reached"
    target = target.with_health(result.health)
    if isinstance(result, Healed):
        return name_and_condition(target)
    landing = result.landing
    working = _wound_lines(target.sheet.words, landing)
    if result.waits:
        return lines(working, f"{name} would take **{landing.taken}**")
    return lines(working, damage_taken_line(target, landing.taken))


def pools_card(
    pool_name: str,
    change: str,
    working: str,
    changed: Sequence[tuple[Seen, Pool, Pool]],
    hidden_npcs: Sequence[Seen],
) -> Card:
    """Returns the card for a change to a pool, such as Health.

    `change` is text such as `-5` or `to full`, and `working` shows any dice. `changed` holds
    (character, pool before, pool after). `hidden_npcs` changed too, but show no numbers.
    """
    rows = []
    for character, was, now in changed:
        row = f"**{escaped(character.name)}** · {pool_name} {now} (was {was.current})"
        rows.append(f"{row}, down" if character.sheet.down else row)
    text = lines(working, as_many_as_fit([*rows, *map(name_and_condition, hidden_npcs)], 1_500))
    return Card(f"{pool_name} {change}", text)


def healing_card(
    healer: str, target: Seen, amount: int, working: str, buttons: Sequence[Button]
) -> Card:
    """Returns the card that offers healing. `healer` is a name, and `working` shows any dice."""
    note = waiting_note(f"It counts once {target.name}'s player or a GM presses Apply.")
    title = f"{healer} offers {target.name} {amount} healing"
    return Card(title, lines(working, note), Tone.WAITING, buttons=buttons).pinging([target.owner])
