"""The review of a sheet's unsure entries, and the cards that change one of them."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.cards.card import MAX_CHOICES, Card, Choice, File, Tone, Verb, as_selects, button
from bot.cards.text import (
    as_many_as_fit,
    escaped,
    escaped_but_for_code,
    escaped_to_fit,
    italic_note,
    lines,
)
from bot.rules.lejendary.powers import GRADES, POWER_ABILITIES
from bot.rules.reading.choices import AS_A_TYPO, REMOVE
from bot.rules.reading.meanings import Proposed
from bot.rules.reading.reader import Reading
from bot.rules.reading.stat_block import Kind
from bot.rules.reading.writing import choice_outcome
from bot.rules.refusal import Refusal
from bot.rules.sheets.entries import Entry
from bot.rules.sheets.sheet import Sheet
from bot.rules.text.wording import listed, quote, shorten

_STILL_TO_ASK = "?"
"""The suffix of a Power choice whose Ability or Grade has not been asked for yet."""
_POWER_TO_BE_ASKED_ABOUT = f"{Kind.POWER} {_STILL_TO_ASK}"

_MAX_CHANGEABLE = 4 * MAX_CHOICES  # the fifth row of controls holds the buttons


class Verbs(NamedTuple):
    """The verbs of a review's controls, which differ between a typed sheet and a file."""

    pick: Verb
    choose: Verb
    save: Verb
    fix: Verb


VERBS_FOR_TEXT = Verbs(Verb.REVIEW_PICK, Verb.REVIEW_CHOOSE, Verb.REVIEW_SAVE, Verb.FIX)
VERBS_FOR_A_FILE = Verbs(
    Verb.IMPORT_PICK, Verb.IMPORT_CHOOSE, Verb.IMPORT_AS_SHOWN, Verb.IMPORT_FIX
)


def review_card(
    name: str,
    reading: Reading,
    sheet: Sheet,
    verbs: Verbs,
    offer: str,
    warnings: Sequence[str] = (),
) -> Card:
    """Returns the card on which a user checks the entries that had to be guessed at.

    `name` is the character's name, `sheet` is their sheet as it stands, and `reading` holds the
    unsaved changes. `offer` is the review's id.
    """
    numbered_proposals = sorted(enumerate(reading.distinct_proposals), key=_most_urgent_first)
    proposals = [proposal for _, proposal in numbered_proposals]
    guesses, file_of_all_guesses = _guesses(proposals, sheet)
    choices = [
        Choice(proposal.text, str(place), choice_outcome(proposal.choice, proposal.entries, sheet))
        for place, proposal in numbered_proposals
    ]
    save = [] if reading.mistakes else [button("Save", verbs.save, offer, tone=Tone.PLAIN)]
    text = lines(
        escaped_to_fit([*reading.mistakes, *warnings], 1_000),
        _fight_summary(sheet, reading),
        "**I had to guess at these**" if proposals else "",
        guesses,
        italic_note("Nothing was saved." if reading.mistakes else "Nothing is saved yet."),
    )
    return Card(
        f"Check {name}'s sheet",
        text,
        Tone.WAITING,
        private=True,
        selects=as_selects("Change one", choices[:_MAX_CHANGEABLE], verbs.pick, offer),
        buttons=[*save, button("Fix", verbs.fix, offer), button("Cancel", Verb.DISMISS, offer)],
        file=file_of_all_guesses,
    )


def _most_urgent_first(numbered: tuple[int, Proposed]) -> tuple[bool, bool]:
    """Sorts notes last. Among equals, those with a warning come first."""
    _, proposal = numbered
    return proposal.choice == Kind.NOTE, not proposal.warning


def _guesses(proposals: Sequence[Proposed], sheet: Sheet) -> tuple[str, File | None]:
    """Returns the rows that fit on the card, and a file of them all if some do not."""
    plain_notes = [p for p in proposals if p.choice == Kind.NOTE and not p.warning]
    rows = [_row(p, sheet) for p in proposals if p not in plain_notes]
    note_rows = [_row(p, sheet) for p in plain_notes]  # these matter least, and get little room
    shown = lines(as_many_as_fit(rows, 1_900), as_many_as_fit(note_rows, 300))
    all_are_shown = shown == lines(*rows, *note_rows)
    if all_are_shown:
        return shown, None
    listing = (
        f"{p.text} → {choice_outcome(p.choice, p.entries, sheet)}. {p.warning}" for p in proposals
    )
    return shown, File("review.txt", "\n".join(listing).encode())


def _row(proposal: Proposed, sheet: Sheet) -> str:
    """Shows what was typed and how it was read, and then any warning about it."""
    outcome = choice_outcome(proposal.choice, proposal.entries, sheet)
    return lines(
        f"{quote(proposal.text)} → {escaped(outcome)}", escaped_but_for_code(proposal.warning)
    )


def _fight_summary(before: Sheet, reading: Reading) -> str:
    """Gives the health, attacks and armor that the sheet would have if `reading` were saved."""
    try:
        sheet = before.edited(reading.proposed_edit)
    except Refusal:
        return ""
    words, entries = sheet.words, sheet.entries(current_values=False)
    health = [sheet.written(entry) for entry in entries if entry.name == words.health]
    usual = sheet.usual_weapons
    others = [sheet.written(weapon) for weapon in sheet.weapons if weapon not in usual]
    rows = [
        health[0] if health else f"No {words.health}",
        f"Usual attack: {listed(list(map(sheet.written, usual))) or 'no weapon'}",
        f"Other attacks: {listed(others, most=4)}" if others else "",
        f"{words.armor} in all: {sheet.armor}{words.unit}",
    ]
    return lines("**In a fight**", *(escaped(shorten(row, 120)) for row in rows))


def entry_card(reading: Reading, place: int, sheet: Sheet, verbs: Verbs, offer: str) -> Card:
    """Returns a card with a button for each way to read one guessed entry.

    `place` is its index in `reading.distinct_proposals`, and `offer` is the review's id.
    """
    if place >= len(reading.distinct_proposals):
        raise Refusal("The sheet has changed since this review. Please send it again.")
    proposal = reading.distinct_proposals[place]
    entries_by_choice = {proposal.choice: proposal.entries, **proposal.other_choices}
    labels, details = {}, []
    for choice, entries in entries_by_choice.items():
        described = choice_outcome(choice, entries, sheet)
        labels[choice] = _button_label(choice, entries, described)
        says_more_than_its_button = ":" in described  # `Supply: hides x12` does, but not `Note`
        if says_more_than_its_button:
            details.append(escaped(described))
    # An entry with no Grade was not read as a Power, but may be one.
    game_has_powers = Kind.POWER in sheet.reader.KINDS
    has_a_usable_name = Kind.SUPPLY in entries_by_choice  # what can name a supply can name a Power
    if game_has_powers and has_a_usable_name and Kind.POWER not in entries_by_choice:
        labels[_POWER_TO_BE_ASKED_ABOUT] = "Power"  # this button asks for its Ability and Grade
    text = lines(escaped_but_for_code(f"What is {quote(proposal.text)}?"), as_many_as_fit(details))
    return _question_card(text, labels, verbs, offer, place)


def _button_label(choice: str, entries: Sequence[Entry], described: str) -> str:
    """Returns the button label for one way to read an entry.

    `entries` are what `choice` would add. `described` is its outcome, such as `Supply: hides x12`.
    """
    if choice == AS_A_TYPO:  # a known name that is close to the typed one
        return entries[0].name
    if choice == REMOVE:
        return "Remove"
    if " " in choice:  # `power Theurgy 7` gives `Theurgy Power`
        ability = choice.split(" ")[1]
        return f"{ability} Power"
    return described.partition(":")[0]  # such as `Supply`


def is_an_unfinished_power(choice: str) -> bool:
    """Returns whether the choice is `power ?` or `power Theurgy ?`, which need more answers."""
    return choice.endswith(_STILL_TO_ASK)


def power_card(choice: str, verbs: Verbs, offer: str, place: int) -> Card:
    """Asks for a Power's Ability, and then its Grade.

    `choice` grows from `power ?` to `power Theurgy ?`, and the last answer is `power Theurgy 7`.
    `offer` is the review's id, and `place` is the entry's index in it.
    """
    if choice == _POWER_TO_BE_ASKED_ABOUT:
        labels = {f"{Kind.POWER} {name} {_STILL_TO_ASK}": name for name in POWER_ABILITIES}
        return _question_card("Which Ability is it cast with?", labels, verbs, offer, place)
    labels = {choice.replace(_STILL_TO_ASK, str(n)): grade.numeral for n, grade in GRADES.items()}
    return _question_card("What is its Grade?", labels, verbs, offer, place)


def _question_card(
    text: str, label_by_choice: dict[str, str], verbs: Verbs, offer: str, place: int
) -> Card:
    """Returns a question about one entry of a review, with a button for each choice.

    `offer` is the review's id, and `place` is the entry's index in it.
    """
    buttons = [
        button(label, verbs.choose, offer, place, choice)
        for choice, label in label_by_choice.items()
    ]
    return Card("", text, Tone.WAITING, private=True, buttons=buttons)
