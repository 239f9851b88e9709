"""Cards for Powers and Memory Tablets."""

from collections.abc import Sequence

from bot.cards.card import Button, Card, Tone, Verb, button
from bot.cards.checks import switch_note
from bot.cards.text import aside, lines, paged, plain
from bot.records.characters import Character
from bot.rules.fight import Casting
from bot.rules.lejendary.avatar import Avatar
from bot.rules.lejendary.powers import POWERS_PER_TABLET, Power, inscribed
from bot.rules.names import counted


def cost(power: Power) -> str:
    grade = power.cost
    return f"Grade {grade.numeral}, {grade.name} · {grade.seconds} s · {grade.aeps} AEPs"


def aeps_line(caster: Character, avatar: Avatar) -> str:
    return "" if caster.npc else f"AEP {avatar.aeps}"


def lost_aeps_line(power: Power, *, refunded: bool) -> str:
    if refunded:
        return lines(f"The {power.cost.aeps} AEPs come back.", switch_note("refund_aeps"))
    return "The AEPs stay spent."


def begun_card(
    caster: Character, avatar: Avatar, casting: Casting, due: str, notes: Sequence[str]
) -> Card:
    power = casting.power
    text = lines(
        cost(power),
        f"It takes {counted(power.cost.counts, 'Count')}: the check comes in {due}.",
        aeps_line(caster, avatar),
        *map(aside, notes),
    )
    cancel = button("Cancel casting", Verb.CANCEL_CASTING, caster.id, casting.last_count)
    return Card(f"{caster.name} begins casting {power.name}", text, Tone.WAITING, buttons=[cancel])


def interruption_card(caster: Character, power: Power, rulings: Sequence[Button]) -> Card:
    title = f"{caster.name} is harmed while casting {power.name}"
    return Card(
        title,
        "The GM may rule on it. Otherwise the casting goes on.",
        Tone.WAITING,
        buttons=rulings,
    )


def powers_card(character: Character, avatar: Avatar, page: int) -> Card:
    on_tablets = inscribed(avatar.powers, avatar.tablets)
    shelves = {
        f"Tablet {at // POWERS_PER_TABLET + 1}": on_tablets[at : at + POWERS_PER_TABLET]
        for at in range(0, len(on_tablets), POWERS_PER_TABLET)
    }
    shelves["Psychogenic, no tablet needed"] = [p for p in avatar.powers if not p.needs_tablet]
    shelves["Known, not inscribed"] = [p for p in avatar.powers if not avatar.can_cast(p)]
    rows = []
    for title, powers in shelves.items():
        rows += [f"**{title}**"] * bool(powers) + [_power_row(power) for power in powers]
    room = avatar.tablets is not None and counted(avatar.tablets, "Memory Tablet")
    text = lines(
        " · ".join(str(fact) for fact in (avatar.aeps and f"AEP {avatar.aeps}", room) if fact),
        None if rows else "None yet. Add one with `/character edit stats:powers: Mend theurgy II`.",
    )
    card = Card(f"{character.name}'s Powers", text, private=True)
    return paged(
        card, rows, page, lambda label, to: button(label, Verb.POWERS, character.id, to), 30
    )


def _power_row(power: Power) -> str:
    facts = [f"{power.ability} {power.cost.numeral}", f"{power.cost.aeps} AEPs", power.dice]
    return " · ".join([plain(power.name), *filter(None, facts)])
