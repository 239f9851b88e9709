"""Cards for checks."""

from collections.abc import Mapping, Sequence

from bot.cards.card import Button, Card, Tone, Verb, button
from bot.cards.text import as_many_as_fit, escaped, first_that_fits, joined, lines, short_name
from bot.records.offers import Call
from bot.rules.extacy.combat import IMPALED_DAMAGE
from bot.rules.outcomes import Check, Modifier, Score, Special
from bot.rules.switches import switch_title
from bot.rules.text.wording import listed


def verdict(check: Check) -> str:
    return "Success" if check.success else "Failure"


_SPECIALS = {
    Special.PERFECT: "01 is perfect.",
    Special.ALWAYS_FAILS: "00 always fails.",
    Special.IMPALED: f"100 always fails, and adds {IMPALED_DAMAGE} damage.",
}


def _steps(modifier: Modifier) -> list[tuple[int, str]]:
    """Returns (amount, reason) for the modifier that the user typed, and then for each effect."""
    direction = ""
    if modifier.typed_amount:
        direction = "easier" if modifier.typed_amount > 0 else "harder"
    reason = joined(", ", modifier.name, direction)
    typed_steps = [(modifier.typed_amount, reason)] if reason else []
    effect_steps = [(amount, escaped(name)) for name, amount in modifier.effects]
    return [*typed_steps, *effect_steps]


def score_with_modifiers(score: Score, modifier: Modifier) -> str:
    """Formats a score and modifier, as in `Dexterity 15 - 10 (Very Hard, harder) + 2 (Bless)`."""
    weapon = [(modifier.weapon, "weapon")] if modifier.weapon else []
    parts = [name_and_value(score)]
    for step, reason in (*weapon, *_steps(modifier)):
        if step:
            parts.append(f"{'+' if step > 0 else '-'} {abs(step)}")
        parts.append(f"({reason})")
    return " ".join(parts)


def modifier_line(modifier: Modifier) -> str:
    """Formats a modifier without its score. The leading word stops Markdown making a bullet."""
    steps = ", ".join(f"{step:+} ({reason})" for step, reason in _steps(modifier))
    return f"Modifier {steps}" if steps else ""


def name_and_value(score: Score) -> str:
    """Formats a score, as in `Stealth 35`, `Climb 40%` or `Speed x3 = 33`."""
    name = escaped(score.name or "Score")
    value = f"{score.value}%" if score.notation.endswith("%") else str(score.value)
    # A name that ends in a digit would run into its value.
    return f"{name} = {value}" if name[-1].isdigit() else f"{name} {value}"


def score_line(check: Check) -> str:
    """Formats what a check rolls against. A hidden score shows only its name and modifier."""
    if check.score.hidden:
        return joined(" · ", escaped(check.score.name), modifier_line(check.modifier))
    text = score_with_modifiers(check.score, check.modifier)
    return f"{text}: needs {check.target}" if check.modifier.amount else text


def die_line(check: Check) -> str:
    """Returns text such as `d100 = 38` or, where the game writes the score, `d25 (15) = 9`."""
    score = f" {check.score.notation}" if check.score.notation else ""
    return f"d{check.score.sides}{score} = **{check.natural}**"


def switch_note(switch: str) -> str:
    return f"*Server switch: {switch_title(switch)}.*"


def check_remarks(check: Check) -> str:
    return lines(
        _SPECIALS[check.special] if check.special else "",
        switch_note(check.switch_in_force) if check.decided_by_switch else "",
    )


def check_text(check: Check) -> str:
    return lines(
        score_line(check),
        f"{die_line(check)}: **{verdict(check)}**",
        check_remarks(check),
    )


def check_card(title: str, check: Check, *after: str) -> Card:
    text = lines(check_text(check), *after)
    return Card(title, text, Tone.GOOD if check.success else Tone.BAD)


def fatigue_line(check: Check) -> str:
    if check.success:
        return "Can carry on."
    if check.score.hidden:
        return "Must rest."
    return f"Must rest: failed by {check.natural - check.target}."


def call_result(check: Check, *, fatigue: bool) -> str:
    """Formats one character's answer to a `/call`, on one line.

    `fatigue` is whether it is a fatigue roll, which also says if they must rest.
    """
    score = check.score
    die_line_shows_value = bool(score.notation)  # as in `d25 (15)`
    name = escaped(score.name) if score.hidden or die_line_shows_value else name_and_value(score)
    needs = f", needs {check.target}" if check.modifier.amount and not score.hidden else ""
    effects = "".join(f", {escaped(effect)} {step:+}" for effect, step in check.modifier.effects)
    roll = joined(", ", name + effects, die_line(check))
    text = lines(
        f"{roll}{needs}: **{verdict(check)}**.",
        check_remarks(check),
        fatigue_line(check) if fatigue else "",
    )
    return " ".join(text.split())


def call_card(call: Call, offer: str, names: Mapping[str, str]) -> Card:
    """Returns the card for a `/call`, with buttons until everyone has rolled.

    `offer` is the call's id. `names` gives names by character id, and any not in it are left out.
    """
    results = [(names[c], result) for c, result in call.results.items() if c in names]
    heading = escaped(f"Modifier: {call.mod}") if call.mod else ""
    away = [names[who] for who in call.away if who in names]
    left_out = escaped(f"Away: {listed(away, most=3)}") if away else ""
    full = lines(*_call_rows(results, name_room=80))
    brief = as_many_as_fit(_call_rows(results, name_room=12), width=3_300)
    text = first_that_fits(lines(heading, body, left_out) for body in (full, brief))
    card = Card("Fatigue roll" if call.fatigue else f"The GM calls for {call.score}", text)
    if all(result for _, result in results):
        return card
    return card.with_buttons(*call_buttons(offer))


def _call_rows(results: Sequence[tuple[str, str | None]], name_room: int) -> list[str]:
    return [
        f"**{escaped(short_name(name, name_room))}**: {result or 'yet to roll'}"
        for name, result in results
    ]


def call_buttons(offer: str) -> tuple[Button, Button]:
    return (
        button("Roll", Verb.ANSWER_CALL, offer, "mine", tone=Tone.PLAIN),
        button("GM: the rest", Verb.ANSWER_CALL, offer, "rest"),
    )
