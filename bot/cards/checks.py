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


def _amounts_and_reasons(modifier: Modifier) -> list[tuple[int, str]]:
    """Returns the modifier that the user typed, if any, and then each effect's.

    For example: `[(-10, "Very Hard, harder"), (2, "Bless")]`.
    """
    direction = ""
    if modifier.typed_amount:
        direction = "easier" if modifier.typed_amount > 0 else "harder"
    reason = joined(", ", modifier.name, direction)
    typed = [(modifier.typed_amount, reason)] if reason else []
    from_effects = [(amount, escaped(name)) for name, amount in modifier.effects]
    return [*typed, *from_effects]


def score_with_modifiers(score: Score, modifier: Modifier) -> str:
    """Formats a score and modifier, as in `Dexterity 15 - 10 (Very Hard, harder) + 2 (Bless)`."""
    weapon_bonus = [(modifier.weapon, "weapon")] if modifier.weapon else []
    parts = [name_and_value(score)]
    for amount, reason in (*weapon_bonus, *_amounts_and_reasons(modifier)):
        if amount:
            parts.append(f"{'+' if amount > 0 else '-'} {abs(amount)}")
        parts.append(f"({reason})")
    return " ".join(parts)


def modifier_line(modifier: Modifier) -> str:
    """Formats a modifier without its score, as in `Modifier -10 (harder), +2 (Bless)`."""
    amounts = ", ".join(
        f"{amount:+} ({reason})" for amount, reason in _amounts_and_reasons(modifier)
    )
    # Without the leading word, Markdown could take the sign for a bullet.
    return f"Modifier {amounts}" if amounts else ""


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
    """Returns `d100 = **38**`, or `d25 (15) = **9**` in a game that writes the score there."""
    score = f" {check.score.notation}" if check.score.notation else ""
    return f"d{check.score.sides}{score} = **{check.natural}**"


def switch_note(switch: str) -> str:
    return f"*Server switch: {switch_title(switch)}.*"


def check_remarks(check: Check) -> str:
    """Explains a special roll, such as 01, and names any switch that decided the check."""
    return lines(
        _SPECIALS[check.special] if check.special else "",
        switch_note(check.switch_in_force) if check.decided_by_switch else "",
    )


def check_card(title: str, check: Check, *after: str) -> Card:
    """Returns the card for a check. `after` are lines to put at its end."""
    text = lines(
        score_line(check),
        f"{die_line(check)}: **{verdict(check)}**",
        check_remarks(check),
        *after,
    )
    return Card(title, text, Tone.GOOD if check.success else Tone.BAD)


def fatigue_line(check: Check) -> str:
    """Says whether a character must rest, after a fatigue roll."""
    if check.success:
        return "Can carry on."
    if check.score.hidden:
        return "Must rest."
    return f"Must rest: failed by {check.natural - check.target}."


def call_result(check: Check, *, fatigue: bool) -> str:
    """Formats one answer to a `/call`, as in `Stealth 35, Bless +2, d100 = 9, needs 37: Success.`

    `fatigue` is whether it is a fatigue roll, which also says if they must rest.
    """
    score = check.score
    # A score with a notation has its value beside the die, as in `d25 (15)`.
    name = escaped(score.name) if score.hidden or score.notation else name_and_value(score)
    for effect, amount in check.modifier.effects:
        name += f", {escaped(effect)} {amount:+}"
    roll = joined(", ", name, die_line(check))
    if check.modifier.amount and not score.hidden:
        roll += f", needs {check.target}"
    text = lines(
        f"{roll}: **{verdict(check)}**.",
        check_remarks(check),
        fatigue_line(check) if fatigue else "",
    )
    return " ".join(text.split())  # all on one line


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
    """Formats (name, result) pairs, with each name cut to `name_room` characters."""
    return [
        f"**{escaped(short_name(name, name_room))}**: {result or 'yet to roll'}"
        for name, result in results
    ]


def call_buttons(offer: str) -> list[Button]:
    return [
        button("Roll", Verb.ANSWER_CALL, offer, "mine", tone=Tone.PLAIN),
        button("GM: the rest", Verb.ANSWER_CALL, offer, "rest"),
    ]
