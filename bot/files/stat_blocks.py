"""Reads a character from a stat block file, which may also give its name, game and Merits."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import takewhile
from typing import cast

from bot.files.campaign import FileCharacter, PackedCharacter
from bot.files.contents import Contents, Kinds, Unreviewed
from bot.records.characters import character_name
from bot.records.imports import Choices
from bot.rules.games import GAMES, GameName
from bot.rules.lejendary.merits import MAX_MERITS, Merits
from bot.rules.reading.forms import as_form
from bot.rules.reading.reader import Reading, Review, read_lines
from bot.rules.reading.stat_block import (
    MAX_STAT_BLOCK,
    Line,
    split_into_lines,
    with_bracketed_scores_on_a_row,
)
from bot.rules.refusal import Refusal, require_short, require_within
from bot.rules.sheets.entries import Edit, Heading, Rating
from bot.rules.text.dice import AMOUNT, has_a_die_or_range
from bot.rules.text.names import MAX_NAME, fold, matching
from bot.rules.text.wording import quote

# `game: extacy`, `npc = yes` or `merits 700`.
_ABOUT_ENTRY = re.compile(r"(?i)(?:(name|game|npc|type|merits) ?[:=]|(merits)(?= [-0-9])) ?(.*)")
# A name may have commas in it if it is quoted, or if no entry follows it on its line.
_NAME_ROW = re.compile(
    rf'\s*name\s*[:=]\s*(?:"(.+)"|(?!.*[,;|].*\s-?{AMOUNT})(.+?))[\s,;]*', re.IGNORECASE
)
_NAME_BEFORE_A_NUMBER = re.compile(r"([^\W\d][^:=\d]*)[:=\s]*\d")
_YES = ("npc", "yes", "y", "true", "1", "x")
_NO = ("pc", "player", "no", "n", "false", "0")


def read_stat_block(
    text: str, file_stem: str, choices: Choices, kinds: Kinds, warnings: Sequence[str]
) -> Contents | Unreviewed:
    """Reads one character, or returns `Unreviewed` if its sender must first check the reading.

    `file_stem` is the file's name without its suffix. `warnings` are the file's warnings so far.
    `kinds` holds what earlier reviews decided, as in `{"extacy": {"whip": Kind.WEAPON}}`.
    """
    about, lines = _about_and_entries(text, file_stem)
    likeliest_game = choices.game or game_shown_by(_names_of_scores(lines)) or choices.usual_game
    game = game_named(about["game"]) if about.get("game") else require_a_game(likeliest_game)
    if "game" not in about:
        warnings = [*warnings, *other_game_warnings(game, choices)]
    blank, earlier_kinds = GAMES[game].blank, kinds.get(game, {})
    reading = read_lines(blank, lines, Review(choices.answers, earlier_kinds))
    edit = _accepted_edit(reading, choices, warnings)
    if edit is None:
        _, form_boxes = as_form(blank, reading)
        may_be_an_npc = is_npc(about) is not False  # None means that the file does not say
        return Unreviewed(about, cast(GameName, game), may_be_an_npc, form_boxes, reading, warnings)
    character = PackedCharacter.of(file_character(about, edit, game))
    return Contents([character], kinds=reading.kinds_to_remember(earlier_kinds))


def _accepted_edit(reading: Reading, choices: Choices, warnings: Sequence[str]) -> Edit | None:
    """Returns the edit to save, or None if the file's sender must first review the reading."""
    if choices.previewed:  # they have pressed Save, which accepts the answers that were shown
        return reading.edit_if_settled(accepted=choices.answers)
    if warnings:
        return None
    return reading.edit_if_settled()  # None if the reading has a mistake or a guess


def _names_of_scores(lines: Sequence[Line]) -> list[str]:
    """Returns the names that have a number after them, such as `speed` in `speed 10`."""
    names: list[str] = []
    for line in lines:
        # A weapon's `hit`, as in `bite d8 hit 50`, fits either game.
        if not has_a_die_or_range(line.text):
            names += _NAME_BEFORE_A_NUMBER.findall(line.text[:200])
    return names


def _about_and_entries(text: str, file_stem: str) -> tuple[dict[str, str], list[Line]]:
    """Returns a stat block's `name` and any `game`, `npc`, `type` or `merits`, and its entries.

    The name comes from a `name:` line, else a title line, else `file_stem`.
    """
    text = "\n".join(require_short("A stat block", text, MAX_STAT_BLOCK).splitlines())
    rows = with_bracketed_scores_on_a_row(text).split("\n")
    about: dict[str, str] = {}
    top_rows = list(takewhile(_is_blank_or_a_name, rows))
    titles: list[str] = []  # rows with no value, such as `Bog Imp` or `Sword`
    for row in top_rows:
        if name_row := _NAME_ROW.fullmatch(row):
            _set_name(about, name_row[1] or name_row[2])  # quoted, or bare
            titles = []  # a title above the `name:` row is neither the name nor an entry
        elif title := row.strip(" \t#*_=-"):
            titles.append(title)
    # With no `name:` row, the first title is the name. Any others are entries.
    titles_that_are_entries = titles if "name" in about else titles[1:]
    body = "\n".join([*titles_that_are_entries, *rows[len(top_rows) :]])
    lines = _entries_among(split_into_lines(body), about)  # also adds `game` and so on to `about`
    if not lines:
        raise Refusal("That file has no entries. A stat block looks like `health 15, speed 10`.")
    about.setdefault("name", titles[0] if titles else file_stem)
    return about, lines


def _is_blank_or_a_name(row: str) -> bool:
    """Returns whether a row may stand above the entries: blank, `name: Imp`, `Imp` or `---`."""
    return not row.strip() or bool(_NAME_ROW.fullmatch(row)) or _is_title(row)


def _entries_among(lines: Sequence[Line], about: dict[str, str]) -> list[Line]:
    """Returns the lines that are entries, and puts the name, game and so on in `about`."""
    entries = []
    for line in lines:
        match = _ABOUT_ENTRY.fullmatch(line.text)
        if not match or line.heading is Heading.NOTES:
            entries.append(line)
            continue
        # The line is like `npc: yes`, or like `merits 700`, so only one of the keys is set.
        key_before_colon, key_before_number, value = match.groups()
        key = fold(key_before_colon or key_before_number)
        if key == "name":
            _set_name(about, value)
        elif (
            key in ("npc", "merits")
            or (key == "type" and says_whether_npc(value))
            or (key == "game" and _games_matching(value))
        ):
            about[key] = value
        else:  # such as `type: undead`, which is an ordinary entry
            entries.append(line)
    return entries


def _set_name(about: dict[str, str], name: str) -> None:
    """Puts the character's name in `about`, and refuses a second name."""
    if "name" in about:
        raise Refusal(
            "A stat block holds one character. For several, use a CSV with a Name column."
        )
    about["name"] = name


def _is_title(row: str) -> bool:
    """Returns whether a stat block's row is a name alone, or a divider such as `---`."""
    has_separator_or_amount = re.search(rf"[:=,;|\t]|\s-?{AMOUNT}", row)
    if has_separator_or_amount or len(row.strip(" \t#*_=-")) > MAX_NAME:
        return False
    is_a_divider = not any(map(str.isalpha, row))
    is_a_heading = not split_into_lines(row)  # a heading, such as `Weapons`, yields no line
    return is_a_divider or not is_a_heading


def _games_matching(text: str) -> list[str]:
    """Returns the games whose titles the text may mean: `Lej` gives `["lejendary"]`."""
    return matching(text, {fold(rules.title): name for name, rules in GAMES.items()})


def other_game_warnings(game: str, choices: Choices) -> list[str]:
    """Returns a warning if the game was guessed from the entries, and is not the seat's game."""
    if choices.game or choices.usual_game in (None, game):
        return []
    return [
        f"It looks like {GAMES[game].title}, not this table's game. If that is wrong, set `game`."
    ]


def game_named(said: str) -> str:
    """Returns the game that a file names, as in `game: lejendary`, or refuses."""
    games = _games_matching(said)
    if not games:
        raise Refusal(f"{quote(said)} is not a game here. Write `lejendary` or `extacy`.")
    return games[0]


def require_a_game(game: str | None) -> str:
    if not game:
        raise Refusal("I can't tell which game that is for. Add `game:lejendary` or `game:extacy`.")
    return game


def game_shown_by(names: Iterable[str]) -> str | None:
    """Returns the one game that these names of entries or columns point to, or else None."""
    # Either game may say `weapon`, which `proper_name` would take for Lejendary's Weapons Ability.
    # The strip is for a column headed `Hit %`.
    names = [name.strip(" %(") for name in names if fold(name) != "weapon"]
    possible_games = []
    for game, rules in GAMES.items():
        if any(rules.blank.proper_name(name) in rules.names_only_it_uses for name in names):
            possible_games.append(game)
    return possible_games[0] if len(possible_games) == 1 else None


def file_character(about: dict[str, str], edit: Edit, game: str) -> FileCharacter:
    """Returns a new character. `about` has its `name`, and any `npc`, `type` or `merits`."""
    ratings = (entry for entry in edit.entries if isinstance(entry, Rating))
    # These are the ratings for which the file says how much is left, as `health 48/60` does.
    # Any AEP entry is included, because even a lone number, as in `aep 30`, is what is left.
    pools_given = [r.name for r in ratings if r.current is not None or r.name == "AEP"]
    return FileCharacter.model_validate(
        {
            "name": character_name(about["name"]),
            "npc": is_npc(about),
            "sheet": GAMES[game].blank.edited(edit),
            "merits": read_merits(about.get("merits", "")),
            "pools_given": pools_given,
        }
    )


def says_whether_npc(text: str) -> bool:
    return fold(text) in (*_YES, *_NO)


def is_npc(about: Mapping[str, str]) -> bool | None:
    """Returns what a file's `npc` or `type` field says, or None if it has neither."""
    said = about.get("npc") or about.get("type")
    if not said:
        return None
    if not says_whether_npc(said):
        raise Refusal(
            f"{quote(said)} does not say whether this is an NPC. Write `npc` or `player`."
        )
    return fold(said) in _YES


def read_merits(said: str) -> Merits | None:
    """Reads a file's Merits, written as `1200` or `1,200`. Returns None if it gives none."""
    if not said:
        return None
    if not re.fullmatch(r"[0-9]{1,12}|[0-9]{1,3}(?:,[0-9]{3}){1,3}", said):
        raise Refusal(f"Merits must be a whole number, as in `700`, not {quote(said)}.")
    return Merits().plus(require_within("Merits", int(said.replace(",", "")), 0, MAX_MERITS))
