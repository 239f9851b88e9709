"""The private panel that Attack, Cast and Use open."""

from collections.abc import Sequence

from bot.cards.card import MAX_CHOICES, Card, Choice, Select, Tone, Verb, button, select
from bot.cards.health import condition
from bot.cards.text import joined, lines, plain
from bot.records.offers import PanelSetup
from bot.records.redaction import Seen
from bot.rules.lejendary.avatar import Avatar
from bot.rules.sheets.entries import Gear
from bot.rules.sheets.sheet import Sheet
from bot.rules.text.wording import listed

USUAL = "-"
_STEPS = [f"{step:+}" if step else USUAL for step in (*range(30, -31, -5), -50)]
_ROWS = 5  # of controls in a message
_TARGETS_PER_ROW = 4


def panel_card(
    setup: PanelSetup,
    offer: str,
    actors: Sequence[Seen],
    targets: Sequence[Seen],
    sides: Sequence[Sequence[Seen]],
    usable: Sequence[Gear],
) -> Card:
    """Returns the private card on which to choose the targets of an attack, a Power or a thing.

    `offer` is the id under which `setup` is stored. `sides` are the groups that a GM could attack
    with in place of `actors`, and `usable` are the weapons that can be chosen.
    """
    actor = actors[0]
    name = f"{actor.kind} ×{len(actors)}" if len(actors) > 1 else actor.name
    selects = [*_who(setup, offer, sides), *_with_what(setup, offer, actor.sheet, usable)]
    if not setup.thing:
        selects.append(_modifier(setup, offer))

    terms: list[str | None]
    thing = actor.sheet.item(setup.thing) if setup.thing else None
    buttons = []
    if thing:
        question = f"On whom does {name} use {thing.name}?"
        terms = [thing.said(unit="")]
        most_targets = 1 if thing.does == "heals" else len(targets)
    elif setup.power:
        question = f"On whom does {name} cast {setup.power}?"
        terms = [setup.mod]
        most_targets = len(targets)
        buttons.append(button("Nobody", Verb.GO, offer, ""))
    else:
        sheet = actor.sheet
        # Of the sheet's weapons, only the usable ones count. An unarmed attack always does.
        arms = [w for w in sheet.arms(setup.weapon) if w in usable or w not in sheet.weapons]
        question = f"Whom does {name} attack?"
        terms = [listed([weapon.name for weapon in arms if weapon.name]), setup.mod]
        most_targets = max(len(arms), 1) * len(actors)

    # Each select takes a row, and one more row is kept for a select of targets.
    most_buttons = _TARGETS_PER_ROW * (_ROWS - len(selects) - 1) - len(buttons)
    choices = [Choice(target.name, target.id, condition(target, bar=False)) for target in targets]
    if len(targets) > 1 and most_targets > 1:
        selects.append(select("Several targets", choices, Verb.GO, offer, most=most_targets))
    elif len(targets) > 1 and len(targets) > most_buttons:
        # The first targets have buttons, so the select holds the last ones.
        selects.append(select("Another target", choices[-MAX_CHOICES:], Verb.GO, offer))
    target_buttons = [
        button(target.name, Verb.GO, offer, target.id, tone=Tone.PLAIN)
        for target in targets[:most_buttons]
    ]
    text = lines(plain(question), plain(joined(", ", *terms)))
    return Card(
        "", text, Tone.WAITING, private=True, selects=selects, buttons=[*target_buttons, *buttons]
    )


def _who(setup: PanelSetup, offer: str, sides: Sequence[Sequence[Seen]]) -> list[Select]:
    """Returns a select of who attacks, a whole side or one of it, unless there is no choice."""
    groups, singles = [], []
    for side in sides:
        if len(side) > 1:
            first = side[0]
            chosen = len(setup.actors) > 1 and first.id in setup.actors
            groups.append(Choice(f"{first.kind} ×{len(side)}", f"all {first.id}", chosen=chosen))
        singles += [Choice(c.name, c.id, chosen=setup.actors == (c.id,)) for c in side]
    if len(singles) <= 1:
        return []
    return [select("Who", [*groups, *singles], Verb.ADJUST, offer, "who")]


def _with_what(setup: PanelSetup, offer: str, sheet: Sheet, usable: Sequence[Gear]) -> list[Select]:
    """Returns a select of the thing, Power or `usable` weapon, or none if there is no choice."""
    if setup.thing:
        choices = [
            Choice(t.name, t.name, t.said(unit=""), chosen=t.name == setup.thing)
            for t in sheet.things_to_use
        ]
        return [select("Thing", choices, Verb.ADJUST, offer, "thing")] if len(choices) > 1 else []
    if setup.power and isinstance(sheet, Avatar):
        choices = [
            Choice(
                p.name,
                p.name,
                f"{p.cost.numeral}, {p.cost.aeps} AEPs",
                chosen=p.name == setup.power,
            )
            for p in sheet.ready_powers()
        ]
        return [select("Power", choices, Verb.ADJUST, offer, "power")]
    if setup.weapon:
        chosen_weapon = setup.weapon
    elif sheet.routine_at_hand:
        chosen_weapon = ""  # the routine, and no one weapon
    else:
        chosen_weapon = sheet.arms(None)[0].name
    choices = [Choice(w.name, w.name, w.dice or "", chosen=w.name == chosen_weapon) for w in usable]
    if any(weapon.name in sheet.routine for weapon in usable):
        choices.insert(
            0, Choice("Routine", USUAL, ", ".join(sheet.routine), chosen=not chosen_weapon)
        )
    return [select("Weapon", choices, Verb.ADJUST, offer, "weapon")] if len(choices) > 1 else []


def _modifier(setup: PanelSetup, offer: str) -> Select:
    choices = []
    for step in _STEPS:
        if step == USUAL:
            choices.append(Choice("No modifier", step))
        else:
            effect = "easier" if step.startswith("+") else "harder"
            choices.append(Choice(step, step, effect, chosen=step == setup.mod))
    return select("Modifier", choices, Verb.ADJUST, offer, "mod")
