"""Cards for Powers and Memory Tablets."""

from collections.abc import Sequence

from bot.cards.card import Button, Card, Tone, Verb, button
from bot.cards.checks import check_card, switch_note
from bot.cards.health import Characters, marked_dice_lines, result_lines, rolled_line
from bot.cards.text import as_many_as_fit, escaped, joined, lines, paged, waiting_note
from bot.records.redaction import Seen
from bot.rules.battle.events import CastChecked, Event, Result, Unreached
from bot.rules.battle.fight import Casting
from bot.rules.damage import Rolled
from bot.rules.lejendary.avatar import Avatar
from bot.rules.lejendary.initiative import time_of
from bot.rules.lejendary.powers import GRADES, TABLET, Power
from bot.rules.outcomes import Does
from bot.rules.text.wording import counted, listed


def _cost_line(casting: Casting) -> str:
    grade = GRADES[casting.grade]
    return f"Grade {grade.numeral}, {grade.name} · {grade.seconds} s · {casting.cost} AEPs"


def _aeps_left(caster: Seen) -> str:
    return f"AEP {caster.sheet.aeps}" if caster.sheet.aeps else ""


def _power_on_targets(casting: Casting, targets: Sequence[Seen]) -> str:
    """Returns text such as `Mend on Aria and Bran`, or just `Mend` if there are no targets."""
    names = listed([target.name for target in targets], most=3)
    return f"{casting.power} on {names}" if names else casting.power


def begun_card(caster: Seen, casting: Casting, targets: Sequence[Seen]) -> Card:
    """Returns the card for the start of a casting whose check comes later in the fight."""
    counts = counted(GRADES[casting.grade].counts, "Count")
    due = f"It takes {counts}: the check comes in {time_of(casting.last_count)}."
    return Card(
        f"{caster.name} begins casting {_power_on_targets(casting, targets)}",
        lines(_cost_line(casting), due, _aeps_left(caster)),
        Tone.WAITING,
        buttons=[button("Cancel casting", Verb.CANCEL_CASTING, caster.id, casting.last_count)],
    )


_HOW_TO_MARK = "To have them land at once, add `harms` or `heals` after them in `/character edit`."
_HOW_TO_AIM = "To have them land at once, give `/cast` a `target`."


def checked_card(event: CastChecked, characters: Characters, targets: Sequence[Seen]) -> Card:
    """Returns the card for a casting's check, and for what became of its dice or its AEPs."""
    caster, casting = characters[event.who], event.casting
    result = ""
    if event.dice:
        result = _dice_lines(event, event.dice, characters)
    elif event.refunded:
        result = lines(f"The {casting.cost} AEPs come back.", switch_note("refund_aeps"))
    elif not event.check.success:
        result = "The AEPs stay spent."
    title = f"{caster.name} casts {_power_on_targets(casting, targets)}"
    return check_card(title, event.check, result, _cost_line(casting), _aeps_left(caster))


def _dice_lines(event: CastChecked, dice: Rolled, characters: Characters) -> str:
    """Shows a Power's dice, and either what they did to its targets or whom they wait for."""
    caster, does = characters[event.who], event.casting.does
    was_aimed = event.results or event.needs_a_target
    if does and was_aimed:
        text = marked_dice_lines(does, dice, event.results, characters, caster.sheet.words)
        if event.needs_a_target:  # all its targets have gone during the casting
            return lines(text, waiting_note(f"{caster.name}'s player, or a GM, chooses another."))
        return text
    tip = _HOW_TO_AIM if does else _HOW_TO_MARK
    return lines(rolled_line("Dice", dice), waiting_note("They are waiting for the GM."), tip)


def applied_card(
    power: str, does: Does, total: int, events: Sequence[Event], characters: Characters
) -> Card:
    """Returns the card for a Power's harm or healing that was rolled earlier and is applied now.

    `power` is the Power's name, and `total` is the amount of harm or healing.
    """
    results = [event for event in events if isinstance(event, Result)]
    rows = as_many_as_fit([result_lines(result, characters[result.who]) for result in results])
    if results and all(isinstance(result, Unreached) for result in results):
        return Card(f"{power} reaches nobody", rows)
    if does == "heals":
        return Card(f"{power} heals {total}", rows)
    armor = ", ignoring armor" if does == "harms pierces" else ""
    return Card(f"{power} strikes{armor}", lines(f"Harm: **{total}**", rows))


def interruption_card(caster: Seen, casting: Casting, rulings: Sequence[Button]) -> Card:
    """Returns the card that asks a GM whether a casting is interrupted."""
    how = "harmed" if caster.sheet.can_act else "stopped"
    title = f"{caster.name} is {how} while casting {casting.power}"
    return Card(
        title, waiting_note("Its check waits for the GM's ruling."), Tone.WAITING, buttons=rulings
    )


def powers_card(character: Seen, avatar: Avatar, page: int) -> Card:
    """Returns a page of a character's Powers, by Memory Tablet. `avatar` is its sheet."""
    groups = {f"Tablet {n}": powers for n, powers in enumerate(avatar.memory_tablets(), 1)}
    groups["Psychogenic, no tablet needed"] = [p for p in avatar.powers if not p.needs_tablet]
    groups["Known, not inscribed"] = [p for p in avatar.powers if not avatar.can_cast(p)]
    rows = []
    for title, powers in groups.items():
        if powers:
            rows += [f"**{title}**", *map(_power_row, powers)]
    tablets = "" if avatar.tablet_count is None else counted(avatar.tablet_count, TABLET)
    text = lines(
        joined(" · ", _aeps_left(character), tablets),
        None if rows else "None yet. `/character edit` adds one, such as `Mend theurgy II`.",
    )
    card = Card(f"{character.name}'s Powers", text, private=True)
    return paged(card, rows, page, Verb.POWERS, character.id, most=30)


def _power_row(power: Power) -> str:
    grade, aeps = f"{power.ability} {power.cost.numeral}", f"{power.cost.aeps} AEPs"
    return joined(" · ", escaped(power.name), grade, aeps, power.dice, power.does)
