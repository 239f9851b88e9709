"""A character from the lines of a stat block, which in a file may also say who it is."""

import re
from collections.abc import Iterable, Sequence

from bot.files.campaign import Portable
from bot.records.characters import character_name
from bot.rules.games import GAMES
from bot.rules.lejendary.merits import MAX_MERITS, Merits
from bot.rules.names import fold, matching
from bot.rules.refusal import Refusal, at_most, quote, within
from bot.rules.stat_block import MAX_STAT_BLOCK, Heading, Line, read

ABOUT = ("name", "game", "npc", "type", "merits")
"""What a file may say about a character besides its sheet."""

_ABOUT_ENTRY = re.compile(r"(?:(name|game|npc|type) ?[:=]|(merits)\b ?[:=]?) ?(.*)", re.IGNORECASE)
# A name may have commas in it if it is quoted, or if no entry follows it on its line.
_NAME_ROW = re.compile(
    r'\s*name\s*[:=]\s*(?:"(.+)"|(?!.*[,;|].*\s-?d?[0-9])(.+?))[\s,;]*', re.IGNORECASE
)
_YES = ("npc", "yes", "y", "true", "1", "x")
_NO = ("pc", "player", "no", "n", "false", "0")


def read_stat_block(
    text: str, file_stem: str, game: str | None, usual_game: str | None
) -> Portable:
    """The name comes from a `name:` line, a first line that is no entry, or the file."""
    rows = at_most("A stat block", text, MAX_STAT_BLOCK).splitlines()
    about: dict[str, str] = {}
    titles = []
    while rows and (
        (named := _NAME_ROW.fullmatch(rows[0])) or not rows[0].strip() or _is_title(rows[0])
    ):
        row = rows.pop(0)
        if named:
            _note(about, "name", named[1] or named[2])
        elif title := row.strip(" \t#*_=-"):
            titles.append(title)
    lines = []
    for line in read("\n".join(rows)):
        if line.heading is not Heading.NOTES and (said := _ABOUT_ENTRY.fullmatch(line.text)):
            _note(about, (said[1] or said[2]).lower(), said[3])
        else:
            lines.append(line)
    if not lines:
        raise Refusal("That file has no entries. A stat block looks like `health 15, speed 10`.")
    game = game_of(about, lines, game, usual_game)
    if "name" not in about:
        about["name"] = _name_among(titles, rows[0], game) or file_stem.replace("_", " ")
    return portable(about, lines, game)


def _note(about: dict[str, str], key: str, value: str) -> None:
    if key in about:
        raise Refusal(
            "A stat block holds one character. For several, use a CSV with a Name column."
        )
    about[key] = value


def _is_title(row: str) -> bool:
    return not re.search(r"[:=,;\t]|\s-?d?[0-9]", row) and [line.heading for line in read(row)] == [
        None
    ]


def _name_among(titles: list[str], first_row: str, game: str) -> str | None:
    numbered = re.fullmatch(r"\s*([^,;:=0-9]+) [0-9]+\s*", first_row)
    if not titles and numbered and fold(numbered[1]) not in GAMES[game].blank.aliases:
        raise Refusal(f"Is {quote(first_row)} the name or an entry? Add a `name:` line.")
    if len(titles) > 1:
        raise Refusal(f"Is the name {quote(titles[0])} or {quote(titles[1])}? Add a `name:` line.")
    return titles[0] if titles else None


def game_of(
    about: dict[str, str], lines: Sequence[Line], game: str | None, usual: str | None
) -> str:
    """What the file says, what was asked for, what its entries give away, or the table's game."""
    if said := about.get("game"):
        names = {fold(rules.title): name for name, rules in GAMES.items()}
        if not (found := matching(said, names)):
            raise Refusal(f"{quote(said)} is not a game here. Write `lejendary` or `extacy`.")
        return found[0]
    if chosen := game or given_away(line.text for line in lines) or usual:
        return chosen
    raise Refusal("I can't tell which game that is for. Add `game:lejendary` or `game:extacy`.")


def given_away(entries: Iterable[str]) -> str | None:
    """The game, if the entries have names that only one game uses."""
    words = {word for entry in entries for word in re.findall(r"^\w+", fold(entry))}
    fitting = [
        name
        for name, rules in GAMES.items()
        if rules.telltales & {rules.blank.aliases.get(word) for word in words}
    ]
    return fitting[0] if len(fitting) == 1 else None


def portable(about: dict[str, str], lines: Sequence[Line], game: str) -> Portable:
    blank = GAMES[game].blank
    return Portable.model_validate(
        {
            "name": character_name(about["name"]),
            "npc": is_npc(about.get("npc") or about.get("type") or ""),
            "sheet": blank.edited(blank.read_edit(lines)),
            "merits": merits(about.get("merits", "")),
        }
    )


def says_whether_npc(said: str) -> bool:
    return fold(said) in (*_YES, *_NO)


def is_npc(said: str) -> bool | None:
    if said and not says_whether_npc(said):
        raise Refusal(
            f"{quote(said)} does not say whether this is an NPC. Write `npc` or `player`."
        )
    return fold(said) in _YES if said else None


def merits(said: str) -> Merits | None:
    if not said:
        return None
    if not re.fullmatch(r"[0-9]{1,12}", said):
        raise Refusal(f"Merits must be a whole number, as in `700`, not {quote(said)}.")
    return Merits().plus(within("Merits", int(said), 0, MAX_MERITS))
