"""The private panel that Attack, Cast and Use open."""

from collections.abc import Sequence

from bot.cards.card import MAX_CHOICES, Card, Choice, Select, Tone, Verb, button, select
from bot.cards.health import condition
from bot.cards.text import escaped, joined, lines
from bot.records.offers import PanelSetup
from bot.records.redaction import Seen
from bot.rules.lejendary.avatar import Avatar
from bot.rules.lejendary.powers import Power
from bot.rules.sheets.entries import Gear
from bot.rules.sheets.sheet import Sheet
from bot.rules.text.wording import listed

USUAL = "-"  # the value of the choice that leaves an option unset: no modifier, or the routine
_MODIFIERS = [*range(30, -31, -5), -50]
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
    question, most_targets = _question_and_most_targets(setup, actors, usable, len(targets))
    selects = [
        *_attacker_select(setup, offer, sides),
        *_thing_power_or_weapon_select(setup, offer, actors[0].sheet, usable),
    ]
    if not setup.thing:
        selects.append(_modifier_select(setup, offer))
    no_target_button = [button("Nobody", Verb.GO, offer, "")] if setup.power else []

    # Each select takes a row, and one more row is kept for a select of targets.
    most_buttons = _TARGETS_PER_ROW * (_ROWS - len(selects) - 1) - len(no_target_button)
    buttons = [
        button(t.name, Verb.GO, offer, t.id, tone=Tone.PLAIN) for t in targets[:most_buttons]
    ]
    selects += _target_select(offer, targets, most_targets, len(buttons))
    buttons += no_target_button
    return Card("", escaped(question), Tone.WAITING, private=True, selects=selects, buttons=buttons)


def _question_and_most_targets(
    setup: PanelSetup, actors: Sequence[Seen], usable: Sequence[Gear], target_count: int
) -> tuple[str, int]:
    """Returns what the panel asks, and how many targets can be picked at once.

    Below the question is what has been chosen so far, such as the weapon and modifier.
    `usable` are the weapons that are neither lost nor out of ammunition.
    """
    actor, sheet = actors[0], actors[0].sheet
    name = f"{actor.original_name} ×{len(actors)}" if len(actors) > 1 else actor.name
    thing = sheet.item(setup.thing) if setup.thing else None
    if thing:
        thing_facts = thing.value_text(unit="")  # such as `x2 2d10 heals`
        most_targets = 1 if thing.does == "heals" else target_count
        return lines(f"On whom does {name} use {thing.name}?", thing_facts), most_targets
    if setup.power:
        return lines(f"On whom does {name} cast {setup.power}?", setup.mod), target_count
    unusable = [weapon for weapon in sheet.weapons if weapon not in usable]
    # One weapon for each attack: those chosen, or else the usual ones.
    weapons = [weapon for weapon in sheet.weapon_per_attack(setup.weapon) if weapon not in unusable]
    weapon_names = [w.name for w in weapons if w.name]  # an unarmed attack has no name
    details = joined(", ", listed(weapon_names), setup.mod)
    attack_count = max(len(weapons), 1) * len(actors)
    return lines(f"Whom does {name} attack?", details), attack_count


def _target_select(
    offer: str, targets: Sequence[Seen], most_picks: int, button_count: int
) -> list[Select]:
    """Returns a select of targets, or an empty list if the buttons are enough.

    Up to `most_picks` can be picked at once. The first `button_count` targets have buttons.
    """
    if len(targets) <= 1:
        return []
    choices = [Choice(target.name, target.id, condition(target, bar=False)) for target in targets]
    if most_picks > 1:
        return [select("Several targets", choices, Verb.GO, offer, most=most_picks)]
    if len(targets) > button_count:  # if not all fit, drop the first, which have buttons
        return [select("Another target", choices[-MAX_CHOICES:], Verb.GO, offer)]
    return []


def _attacker_select(
    setup: PanelSetup, offer: str, sides: Sequence[Sequence[Seen]]
) -> list[Select]:
    """Returns a select of who attacks: a whole side, or one of its members.

    The list is empty if there is nobody else to choose.
    """
    whole_sides, individuals = [], []
    for side in sides:
        if len(side) > 1:
            first = side[0]
            chosen = len(setup.actors) > 1 and first.id in setup.actors
            whole_sides.append(
                Choice(f"{first.original_name} ×{len(side)}", f"all {first.id}", chosen=chosen)
            )
        individuals += [Choice(c.name, c.id, chosen=setup.actors == (c.id,)) for c in side]
    if len(individuals) <= 1:
        return []
    return [select("Who", [*whole_sides, *individuals], Verb.ADJUST, offer, "who")]


def _thing_power_or_weapon_select(
    setup: PanelSetup, offer: str, sheet: Sheet, usable: Sequence[Gear]
) -> list[Select]:
    """Returns a select of the thing, Power or `usable` weapon, or none if there is no choice."""
    if setup.thing:
        choices = [
            Choice(t.name, t.name, t.value_text(unit=""), chosen=t.name == setup.thing)
            for t in sheet.things_to_use
        ]
        return [select("Thing", choices, Verb.ADJUST, offer, "thing")] if len(choices) > 1 else []
    if setup.power and isinstance(sheet, Avatar):
        choices = [_power_choice(power, setup.power) for power in sheet.ready_powers()]
        return [select("Power", choices, Verb.ADJUST, offer, "power")]
    choices = _weapon_choices(sheet, usable, setup.weapon)
    return [select("Weapon", choices, Verb.ADJUST, offer, "weapon")] if len(choices) > 1 else []


def _power_choice(power: Power, chosen_name: str) -> Choice:
    cost = f"{power.cost.numeral}, {power.cost.aeps} AEPs"
    return Choice(power.name, power.name, cost, chosen=power.name == chosen_name)


def _weapon_choices(sheet: Sheet, usable: Sequence[Gear], picked: str | None) -> list[Choice]:
    """Lists the routine of several attacks, if there is one, and each of the `usable` weapons.

    The weapon named `picked` is ticked. With none picked, the routine is, or else the usual weapon.
    """
    if not picked and not sheet.routine_at_hand:
        picked = sheet.weapon_per_attack(typed=None)[0].name
    choices = [Choice(w.name, w.name, w.dice or "", chosen=w.name == picked) for w in usable]
    if any(weapon.name in sheet.routine for weapon in usable):
        routine = Choice("Routine", USUAL, ", ".join(sheet.routine), chosen=not picked)
        return [routine, *choices]
    return choices


def _modifier_select(setup: PanelSetup, offer: str) -> Select:
    choices = []
    for amount in _MODIFIERS:
        if amount == 0:
            choices.append(Choice("No modifier", USUAL))
        else:
            signed = f"{amount:+}"
            direction = "easier" if amount > 0 else "harder"
            choices.append(Choice(signed, signed, direction, chosen=signed == setup.mod))
    return select("Modifier", choices, Verb.ADJUST, offer, "mod")
