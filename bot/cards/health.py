"""How damage and health are told. An NPC's health is told in words and its armor not at all."""

from bot.cards.checks import die_line, remarks, switch_note, verdict
from bot.cards.text import lines, plain
from bot.records.characters import Character
from bot.rules.damage import Rolled, Term
from bot.rules.outcomes import Evasion, Landing, Wound
from bot.rules.sheet import Sheet


def condition(character: Character, *, numbers: bool = False) -> str:
    """`Health 48/60`, or for an NPC `hurt` unless a GM is to see the `numbers`."""
    sheet = character.sheet
    if sheet.health is None:
        return ""
    if character.npc and not numbers:
        return (
            "down"
            if sheet.down
            else "hurt"
            if sheet.health.current < sheet.health.maximum
            else "unhurt"
        )
    return f"{sheet.words.health} {sheet.health}{', down' if sheet.down else ''}"


def status(character: Character) -> str:
    state = condition(character)
    return f"**{plain(character.name)}**{state and f' · {state}'}"


def takes(character: Character, amount: int) -> str:
    """`character` is as the damage left it."""
    state = condition(character)
    return f"{plain(character.name)} takes **{amount}**{state and f' · {state}'}"


def rolled_line(what: str, rolled: Rolled) -> str:
    parts = " + ".join(f"{term} [{_faces(term, faces)}]" for term, faces in rolled.faces)
    if parts and rolled.bonus:
        parts += f" {'+' if rolled.bonus > 0 else '-'} {abs(rolled.bonus)}"
    return (
        f"{what}: {parts and f'{parts} = '}**{rolled.total}**{rolled.note and f' ({rolled.note})'}"
    )


def _faces(term: Term, faces: tuple[int, ...]) -> str:
    return ", ".join(str(f) if term.worth(f) == f else f"{f}→{term.worth(f)}" for f in faces)


def evasion_lines(evasion: Evasion, *, hidden: bool) -> str:
    if (check := evasion.check) is None:
        return evasion.denied_by and switch_note(evasion.denied_by)
    return lines(
        f"Evade: {die_line(check, hidden=hidden)}: {verdict(check)}", remarks(check, hidden=hidden)
    )


def armor_line(sheet: Sheet, wound: Wound, *, hidden: bool) -> str:
    if not wound.stopped:
        return ""
    if hidden:
        return f"{sheet.words.armor} stops {'some' if wound.taken else 'it all'}"
    armor = f"{sheet.words.armor} {sheet.armor}{sheet.words.unit}"
    if wound.stopped > wound.dealt:
        return f"{armor} stops it all"
    return f"{armor}: {wound.dealt} - {wound.stopped} = {wound.taken}"


def landing_lines(sheet: Sheet, landing: Landing, *, hidden: bool) -> str:
    """All the working between a hit and what `sheet` takes."""
    evasion = evasion_lines(landing.evasion, hidden=hidden)
    if landing.damage is None:
        return evasion
    rolled, wound = landing.damage
    damage = rolled_line(sheet.words.damage, rolled)
    return lines(evasion, damage, *wound.steps, armor_line(sheet, wound, hidden=hidden))


def landed_lines(target: Character, landing: Landing) -> str:
    """The working and its end, for a landing that has been applied to `target`."""
    evaded = landing.evasion.evaded
    end = f"{plain(target.name)} **evades**" if evaded else takes(target, landing.taken)
    return lines(landing_lines(target.sheet, landing, hidden=target.npc), end)
