"""Reading what `/item` is given as a name. It is all name, but for dice, a mark or armor."""

import re
from collections.abc import Iterator

from bot.rules.reading.building import entries_of
from bot.rules.reading.facts import with_facts_read
from bot.rules.reading.parsed import ParsedEntry
from bot.rules.reading.stat_block import QUOTED, Kind, in_double_quotes, unquoted
from bot.rules.refusal import Ask, Refusal
from bot.rules.sheets.entries import Gear
from bot.rules.sheets.sheet import Sheet
from bot.rules.text import vocabulary as words
from bot.rules.text.dice import AMOUNT, DIE, has_a_die
from bot.rules.text.names import tidy
from bot.rules.text.normalize import normalized
from bot.rules.text.wording import quote

_ALL_A_NAME = "It is all a name"


def read_thing(typed: str, blank: Sheet) -> Gear:
    """Reads the name given to `/item`, such as `rope` or `sword d8`, or asks what it means.

    `blank` is the game's empty sheet.
    """
    text = " ".join(typed.split())
    if re.fullmatch(QUOTED, text):
        return Gear(name=tidy(unquoted(text)))
    # `potion heals 2d4` becomes `potion 2d4 heals`.
    text = re.sub(rf"(?i) (heals|harms(?: pierces)?) ({AMOUNT}\S*)$", r" \2 \1", text)
    for parsed in _ways_to_split(text):
        if parsed.quantity:
            raise Refusal(f"Give the number in `change`, and the name as {quote(parsed.name)}.")
        if kind := _kind(parsed, blank):
            thing, *extra_entries = entries_of(parsed, kind, blank.reader)
            if isinstance(thing, Gear) and not extra_entries:  # such as a note of unread text
                return thing
    # No way of splitting it made one piece of gear, so all the text is taken as the name.
    _ask_unless_only_a_name(text)
    return Gear(name=tidy(text))


def _ask_unless_only_a_name(text: str) -> None:
    """Asks before taking text such as `20 arrows` or `d8 sword` as a thing's whole name."""
    # The question's one button resends the text in double quotes, which mark all of it as a name.
    keep_it_whole = {_ALL_A_NAME: in_double_quotes(text)}
    plain_text = normalized(text)
    name = re.sub(r"^[0-9][0-9,]* | [0-9][0-9,]*$", "", plain_text)  # drops a number at either end
    if name != plain_text and words.is_a_supply(name):
        question = f"For so many, give the name as {quote(name)} and the number in `change`."
        raise Ask(question, "name", keep_it_whole)
    if re.search(rf"\b{DIE}\b", plain_text):
        question = f"I can't read the dice in {quote(text)}. They go last, as in `sword d8+1`."
        raise Ask(question, "name", keep_it_whole)


def _ways_to_split(text: str) -> Iterator[ParsedEntry]:
    """Yields each way to split the text into a name and then only values, shortest name first.

    `Mk 2 rifle 3d4` gives the name `Mk 2 rifle`. The name `Mk` would leave `rifle` unread.
    """
    if in_quotes := re.match(QUOTED, text):
        names_and_ends = [(unquoted(in_quotes[0]), in_quotes.end())]
    else:
        ends = [gap.start() for gap in re.finditer(r"(?<=\S),? ", text)]
        names_and_ends = [(text[:end], end) for end in ends]
    for name, name_end in names_and_ends:
        parsed = with_facts_read(ParsedEntry(text, name), at=name_end)
        if not parsed.leftover:
            yield parsed


def _kind(parsed: ParsedEntry, blank: Sheet) -> Kind | None:
    """Returns the kind of gear, or None if its values are part of its name: `Key to room 12`."""
    if parsed.typed_mark:  # it says `heals` or `harms`
        return Kind.SUPPLY
    if parsed.label in ("armor", "soak") or parsed.spare:  # it says `armor`, `soak` or `spare`
        return Kind.ARMOR
    if parsed.dice and parsed.number:  # in `gauge 12 d8`, the 12 is part of the name
        return None
    dice_are_clearly_damage = parsed.quoted or parsed.label or parsed.has_weapon_facts
    if parsed.dice and not dice_are_clearly_damage:
        _ask_unless_a_weapon(parsed)
    if parsed.dice or parsed.weapon.hit or parsed.weapon.hit_bonus:
        return Kind.WEAPON
    if parsed.number.isdigit() and words.sounds_like_armor(parsed.name):
        _ask_unless_armor(parsed, blank)
        return Kind.ARMOR
    return None


def _ask_unless_a_weapon(parsed: ParsedEntry) -> None:
    """Raises `Ask` if the dice may heal, or be part of a name.

    Each answer is a new `name` option, written so that it can be read in only one way.
    """
    facts = parsed.text[len(parsed.name) :]
    with_name_quoted = in_double_quotes(parsed.name) + facts
    may_be_a_supply = words.sounds_like_a_remedy(parsed.name) or words.sounds_counted(parsed.name)
    if may_be_a_supply and not words.is_a_weapon(parsed.name):
        answers = {
            "Heal": f"{with_name_quoted} heals",
            "Harm": f"{with_name_quoted} harms",
            "It is a weapon": with_name_quoted,
        }
        raise Ask("What do its dice do?", "name", answers)
    if not has_a_die(parsed.dice) and not words.sounds_like_a_weapon(parsed.name):  # `Map 3-4`
        answers = {"It is a weapon": with_name_quoted, _ALL_A_NAME: in_double_quotes(parsed.text)}
        raise Ask(f"Is {quote(parsed.dice)} its damage, or part of its name?", "name", answers)


def _ask_unless_armor(parsed: ParsedEntry, blank: Sheet) -> None:
    """Asks whether the 3 of `Key to vest 3` is an armor value or part of the name.

    It asks only if the name is a phrase, or if the number is unusual for armor in this game.
    Each answer is a new `name` option, written so that it can be read in only one way.
    """
    if words.is_a_phrase(parsed.name) or not blank.reader.number_suits(parsed, Kind.ARMOR):
        armor = f"{parsed.number}{blank.words.unit}"
        answers = {
            f"{blank.words.armor} {armor}": f"{in_double_quotes(parsed.name)} ({armor} armor)",
            _ALL_A_NAME: in_double_quotes(parsed.text),
        }
        raise Ask(f"Is {parsed.number} what it stops, or part of its name?", "name", answers)
