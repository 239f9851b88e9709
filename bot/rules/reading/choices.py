"""Decides whether a parsed entry is sure or a proposal, and what each choice makes of it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from bot.rules.reading.building import entries_of
from bot.rules.reading.guessing import guesses, is_a_bare_weapon, near_miss
from bot.rules.reading.meanings import Proposed, Reader, Sure
from bot.rules.reading.parsed import ParsedEntry, PowerFacts
from bot.rules.reading.stat_block import Kind, Line
from bot.rules.reading.stated import in_another_unit, kind_stated_by
from bot.rules.refusal import Refusal
from bot.rules.sheets.entries import Entry, Heading, Rating
from bot.rules.text.dice import has_a_die
from bot.rules.text.names import fold
from bot.rules.text.vocabulary import (
    is_armor,
    sounds_counted,
    sounds_like_a_remark,
    sounds_like_a_remedy,
    sounds_like_a_weapon,
    sounds_like_armor,
)

# A choice is a `Kind`, a Power's Ability and Grade such as `power Theurgy 7`, or one of these.
AS_A_TYPO = "near"  # a typo for a known name
REMOVE = "remove"
LEAVE_OUT = "nothing"


class Context(NamedTuple):
    """What the sheet, and earlier reviews at this server, can tell about an entry."""

    game: Reader
    kinds_on_sheet: Mapping[str, Sequence[Kind]]  # by folded name
    reviewed_kinds: Mapping[str, Kind]  # from earlier reviews. They only choose a proposal.
    spellings: Mapping[str, str]  # the game's and the sheet's names, by folded form
    casting_abilities: Sequence[str]  # the sheet's Abilities that Powers use


def meaning(
    parsed: ParsedEntry, line: Line, context: Context, chosen: str | None
) -> Sure | Proposed:
    """Reads the entry as `Sure` if nothing about it is in doubt, or else as `Proposed`.

    `chosen` is what the user picked for it in a review, if anything. It is then always `Proposed`.
    """
    parsed = _with_the_only_casting_ability(parsed, context)
    kind = _stated_kind(parsed, line, context)
    if kind is None:
        return _proposal(parsed, line, context, chosen, stated_kind=None)
    try:
        entries = entries_of(parsed, kind, context.game)
    except Refusal as refusal:  # it cannot be what it says, so it is proposed as a note
        return _proposal(parsed, line, context, chosen, Kind.NOTE)._replace(warning=str(refusal))
    if chosen is None and is_all_read(parsed, entries):
        return Sure(entries)
    return _proposal(parsed, line, context, chosen, kind)


def _with_the_only_casting_ability(parsed: ParsedEntry, context: Context) -> ParsedEntry:
    """Completes a Power that names no Ability, as `Mend II`, if its caster has just one."""
    if parsed.power.grade and not parsed.power.ability and len(context.casting_abilities) == 1:
        return parsed._replace(power=parsed.power._replace(ability=context.casting_abilities[0]))
    return parsed


def _proposal(
    parsed: ParsedEntry, line: Line, context: Context, chosen: str | None, stated_kind: Kind | None
) -> Proposed:
    """Proposes the user's `chosen` reading, or else the likeliest, and offers the others."""
    choices = list(_possible_choices(parsed, line, context, stated_kind))
    if chosen:
        choices.insert(0, chosen)
    entries_by_choice = {}
    for choice in dict.fromkeys(choices):  # without repeats
        with suppress(Refusal):  # a choice that does not fit the entry is not offered
            entries_by_choice[choice] = _entries_for_choice(parsed, choice, context)
    # One always fits, since any entry can be left out.
    (likeliest, entries), *others = entries_by_choice.items()
    why = advice(parsed, context.game)
    return Proposed(parsed.text, likeliest, entries, dict(others), why, line.heading)


def _stated_kind(parsed: ParsedEntry, line: Line, context: Context) -> Kind | None:
    """Returns the kind that the entry's words, its heading or the sheet make certain, or None."""
    kinds_on_sheet = context.kinds_on_sheet.get(fold(parsed.name), ())
    kind = kind_stated_by(parsed, line, context.game, kinds_on_sheet)
    is_under_powers = line.heading is Heading.POWERS and not line.list_may_have_ended
    if is_under_powers and not kind and not parsed.power.grade:
        return Kind.POWER  # so that `entries_of` refuses it, and asks for an Ability and Grade
    return kind


def is_all_read(parsed: ParsedEntry, entries: Sequence[Entry]) -> bool:
    """Returns whether `parsed` became `entries` with no guess, extra note or rounding."""
    has_an_extra_entry = len(entries) > 1  # such as a note of the words that were not understood
    if parsed.ambiguous or has_an_extra_entry:
        return False
    (entry,) = entries
    # Only a rating, such as `speed 10.5`, can keep its .5. `Stealth 40.5` is rounded to 40.
    fraction_kept = entry.value % 1 if isinstance(entry, Rating) else 0
    return fraction_kept == parsed.fraction


def _possible_choices(
    parsed: ParsedEntry, line: Line, context: Context, stated_kind: Kind | None
) -> Iterator[str]:
    """Yields every choice that a review might offer, likeliest first, with repeats.

    `stated_kind` is the kind that the entry is taken for without guessing, if there is one.
    """
    game = context.game
    if parsed.power.grade and not parsed.power.ability:  # `Mend II` names no Ability to cast with
        for ability in context.casting_abilities:
            yield f"{Kind.POWER} {ability} {parsed.power.grade}"
    # Offer what an earlier review made of this name, if the entry would pass for that kind.
    reviewed = context.reviewed_kinds.get(fold(parsed.name))
    if reviewed and kind_stated_by(parsed, line, game, on_sheet=[reviewed]) is reviewed:
        yield reviewed
    if _looks_like_a_note(parsed, line):
        yield Kind.NOTE
    if stated_kind:
        yield stated_kind
    if game.DEFAULT_WEAPON_DICE and is_a_bare_weapon(parsed, line):  # the game has dice to give it
        yield Kind.WEAPON
    if parsed.number and not parsed.dice and near_miss(parsed.name, context.spellings):
        yield AS_A_TYPO  # read it as a typo for a known name
    if _lacks_its_value(parsed, line, game):
        yield Kind.NOTE
    if parsed.number and line.kind_by_current_heading in (Kind.WEAPON, Kind.ARMOR):
        # `shield 2` is proposed as armor, even under `Weapons:`.
        gear_kind = Kind.ARMOR if sounds_like_armor(parsed.name) else line.kind_by_current_heading
        yield gear_kind if game.number_suits(parsed, gear_kind) else Kind.NOTE
    yield from guesses(parsed, game)  # these end with a note
    yield from game.KINDS
    yield LEAVE_OUT


def _lacks_its_value(parsed: ParsedEntry, line: Line, game: Reader) -> bool:
    """Returns whether the entry needs a number or dice but has none, as in a bare `Health`."""
    if parsed.has_value:
        return False
    if _first_word(parsed) in game.OFFICIAL_NAMES:  # `Health high`
        return True
    seems_a_weapon = line.kind_by_heading is Kind.WEAPON or sounds_like_a_weapon(parsed.name)
    if seems_a_weapon and "/" in parsed.name:  # `claw/bite`
        return True
    if line.heading is Heading.GEAR:  # `rope` needs no value
        return False
    return line.heading is not None or ":" in parsed.text  # `abilities: Stealth`, `Morale: high`


def _first_word(parsed: ParsedEntry) -> str:
    return fold(parsed.name).partition(" ")[0]


def _looks_like_a_note(parsed: ParsedEntry, line: Line) -> bool:
    """Returns whether the text is likelier to be a note than a score or a piece of gear."""
    is_outside_a_list = line.list_may_have_ended or not line.heading
    stands_alone = line.fills_its_row and is_outside_a_list
    is_in_lower_case = parsed.name.islower()  # `rope` may be gear, where `Cave Troll` is a title
    is_a_title = stands_alone and not parsed.has_value and not is_in_lower_case
    is_a_sentence = parsed.leftover and (":" in parsed.name or len(parsed.name.split()) > 3)
    has_unread_dice = has_a_die(parsed.name)
    return bool(is_a_title or is_a_sentence or has_unread_dice or _adds_to_a_supply(parsed))


def _adds_to_a_supply(parsed: ParsedEntry) -> bool:
    """Returns whether it is like `arrows +5`."""
    name, plus, _ = parsed.name.rpartition(" +")
    return bool(plus) and sounds_counted(name) and not parsed.has_value


def _entries_for_choice(parsed: ParsedEntry, choice: str, context: Context) -> tuple[Entry, ...]:
    """Returns the entries that the choice makes, or raises a `Refusal` if it does not fit."""
    game = context.game
    if choice == LEAVE_OUT:
        return ()
    if choice == AS_A_TYPO:  # the name is a typo, as `Helth` is for `Health`
        corrected = parsed._replace(name=near_miss(parsed.name, context.spellings))
        on_sheet = context.kinds_on_sheet.get(fold(corrected.name), ())
        under_no_heading = Line(heading=None, text="")
        kind = kind_stated_by(corrected, under_no_heading, game, on_sheet)
        if not kind:
            raise Refusal("It does not take that value.")
        return entries_of(corrected, kind, game)
    kind_name, *ability_and_grade = choice.split(" ")  # as in `weapon`, or `power Theurgy 7`
    if kind_name not in list(Kind):  # choices are stored, so one can outlast a bot upgrade
        raise Refusal("That is a choice of an earlier release.")
    if ability_and_grade:
        ability, grade = ability_and_grade
        parsed = parsed._replace(power=PowerFacts(ability, int(grade), parsed.power.marks))
    return entries_of(parsed, Kind(kind_name), game)


def advice(parsed: ParsedEntry, game: Reader) -> str:
    """Returns what a review should say about an entry that is not sure, or "" for nothing."""
    if _adds_to_a_supply(parsed):
        return f"To add to the {_first_word(parsed)}, use `/item`."
    if parsed.dice and not parsed.typed_mark and sounds_like_a_remedy(parsed.name):
        return "To `/use` it, write `heals` or `harms` after its dice."
    seems_armor = parsed.number and (parsed.label == "armor" or is_armor(parsed.name))
    if seems_armor and in_another_unit(parsed, Kind.ARMOR, game):
        return "Armor is points in Lejendary Adventure, and a percentage in Extacy."
    if has_a_die(parsed.name) and not sounds_like_a_remark(parsed.name):
        return "Those dice are not damage that I can read. Write them as in `2d6+1`."
    if parsed.fraction:
        return "A fraction is rounded down."
    has_a_stray_bonus = re.search(r"\+ ?[0-9]", parsed.leftover or parsed.name)
    if has_a_stray_bonus and parsed.dice:
        return "That bonus is ignored. Write `d8+2` for damage, or `hit +10` for the roll."
    # `Health high` needs a number. `Health 4d10` does not, since the rules accept its dice.
    if _names_a_score(parsed, game) and not parsed.number and not game.kind_by_the_rules(parsed):
        return "It needs a number in digits. This score is not rolled."
    return ""


def _names_a_score(parsed: ParsedEntry, game: Reader) -> bool:
    """Returns whether the name has one or two words and starts with a score, as `Health high`."""
    first_word = _first_word(parsed)
    is_a_whole_word = len(first_word) > 1  # not an initial, such as Lejendary's `H` for Health
    return is_a_whole_word and first_word in game.OFFICIAL_NAMES and len(parsed.name.split()) <= 2
