"""Cards for `/roll`."""

from collections.abc import Sequence

from bot.cards.card import MAX_TEXT, Button, Card, Tone, Verb, button
from bot.cards.text import escaped, paged
from bot.records.settings import Macro
from bot.rules.dice.notation import MAX_LENGTH, Comparison, Dice
from bot.rules.dice.roller import Die, RolledDice, RollResult
from bot.rules.text.wording import shorten

_NEEDS = {
    "<=": "{} or less",
    "<": "under {}",
    ">=": "{} or more",
    ">": "over {}",
    "=": "exactly {}",
}
_ALL_FACES = 1_000
_ROOM_FOR_TOTAL_AND_VERDICT = 130  # characters


def roll_card(name: str, results: Sequence[RollResult], again: Sequence[Button] = ()) -> Card:
    """Returns the card for the rolls of `name`. `again` holds any Roll again button.

    It is green or red only if all of its comparisons came out the same.
    """
    verdicts = {r.spec.comparison.holds(r.total) for r in results if r.spec.comparison}
    tone = Tone.PLAIN
    if len(verdicts) == 1:
        tone = Tone.GOOD if True in verdicts else Tone.BAD
    return Card(f"{name} rolls", roll_text(results), tone, buttons=again)


def roll_text(results: Sequence[RollResult]) -> str:
    """Formats rolls. If they do not fit on a card, each one's dice are cut, but not its total."""
    text = _roll_text(results, room_per_working=MAX_TEXT)
    if len(text) <= MAX_TEXT:
        return text
    comment_room = 2 * MAX_LENGTH  # escaping can double what was typed
    room_each = (MAX_TEXT - comment_room) // len(results)
    return _roll_text(results, room_per_working=room_each - _ROOM_FOR_TOTAL_AND_VERDICT)


def _roll_text(results: Sequence[RollResult], room_per_working: int) -> str:
    """Formats rolls and their verdicts. A working, as in `2d6 [3, 4]`, is cut to fit its room."""
    rows, successes = [], []
    previous_spec = None
    for result in results:
        # The repeats of one roll share its spec, and its comment is shown only once.
        if result.spec is not previous_spec and result.spec.comment:
            rows.append(escaped(result.spec.comment))
        previous_spec = result.spec
        rows.append(f"{working(result, room_per_working)} = **{result.total}**")
        if comparison := result.spec.comparison:
            successes.append(comparison.holds(result.total))
            verdict = "Success" if successes[-1] else "Failure"
            target_sum = f" ({comparison.working})" if comparison.working else ""
            rows.append(f"Needs {needs(comparison)}{shorten(target_sum, 40)}: **{verdict}**")
    if len(successes) > 2:
        rows.append(f"Successes: {sum(successes)} of {len(successes)}")
    return "\n".join(rows)


def needs(comparison: Comparison) -> str:
    """Puts a comparison into words, such as `40 or less` for `<=40`."""
    return _NEEDS[comparison.sign].format(comparison.target)


def working(result: RollResult, room: int) -> str:
    """Shows a roll's dice and their faces in `room` characters, as in `2d6 [3, 4] + 1`.

    If that is too long, it shows fewer faces and, as a last resort, only the start of the notation.
    """
    for most_faces in (_ALL_FACES, 20, 3):
        dice_by_term = iter(result.dice_by_term)  # in the same order as the `Dice` parts
        text = ""
        for part in result.spec.parts:
            if isinstance(part, str):  # such as an operator or a number
                text += " × " if part == " * " else part
            elif isinstance(part, Dice):
                text += f"{part.notation} [{_faces(next(dice_by_term), most_faces)}]"
            else:  # a label, such as the `fire` of `2d6[fire]`
                text += f" ({escaped(part.text)})"
            if len(text) > room:
                break  # try again with fewer faces
        else:  # every part fitted
            return text
    room_before_escaping = max(room // 2, 10)  # escaping can double the length
    return escaped(shorten(result.spec.notation, room_before_escaping))


def _faces(rolled_dice: RolledDice, most: int) -> str:
    """Lists the first `most` dice, as in `3, 6!, 2, …`."""
    shown = ", ".join(map(_die, rolled_dice[:most]))
    return shown if len(rolled_dice) <= most else f"{shown}, …"


def _die(die: Die | int) -> str:
    """Formats a die: `6!` exploded, `1→3` counts as 3, and one struck out does not count."""
    if isinstance(die, int):
        return str(die)
    text = f"{die.face}!" if die.exploded else str(die.face)
    if die.worth != die.face:
        text += f"→{die.worth}"
    return text if die.counts else f"~~{text}~~"


def secret_card(name: str, offer: str, *, blind: bool) -> Card:
    """Returns what the table sees of a secret roll. A `blind` one is hidden from its roller too."""
    return Card(
        f"{name} rolls in secret",
        "Only a GM can see the result." if blind else "The roller and any GM can see the result.",
        buttons=secret_buttons(offer),
    )


def secret_buttons(offer: str) -> list[Button]:
    return [button("Show me", Verb.PEEK, offer), button("Reveal", Verb.REVEAL, offer)]


def macros_card(macros: Sequence[Macro], page: int) -> Card:
    advice = "" if macros else "None yet. Try `/macro save name:fireball dice:8d6`."
    rows = [f"**{escaped(macro.name)}**: {escaped(macro.dice)}" for macro in macros]
    return paged(Card("Your macros", advice, private=True), rows, page, Verb.MACROS)
