"""A character from the lines of a stat block, which in a file may also say who it is."""

import re
from collections.abc import Iterable

from bot.files.campaign import Portable
from bot.files.contents import Doubtful
from bot.records.characters import character_name
from bot.records.imports import Choices
from bot.rules.entries import Edit, Heading, Rating
from bot.rules.games import GAMES
from bot.rules.lejendary.merits import MAX_MERITS, Merits
from bot.rules.names import fold, matching
from bot.rules.reading.reader import read_lines
from bot.rules.reading.stat_block import MAX_STAT_BLOCK, read
from bot.rules.refusal import Refusal, at_most, within
from bot.rules.wording import quote

_ABOUT_ENTRY = re.compile(r"(?:(name|game|npc|type) ?[:=]|(merits)\b ?[:=]?) ?(.*)", re.IGNORECASE)
# A name may have commas in it if it is quoted, or if no entry follows it on its line.
_NAME_ROW = re.compile(
    r'\s*name\s*[:=]\s*(?:"(.+)"|(?!.*[,;|].*\s-?d?[0-9])(.+?))[\s,;]*', re.IGNORECASE
)
_YES = ("npc", "yes", "y", "true", "1", "x")
_NO = ("pc", "player", "no", "n", "false", "0")


def read_stat_block(text: str, file_stem: str, choices: Choices) -> Portable | Doubtful:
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
        said = line.heading is not Heading.NOTES and _ABOUT_ENTRY.fullmatch(line.text)
        if said and (fold(said[1] or "") != "type" or says_whether_npc(said[3])):
            _note(about, (said[1] or said[2]).lower(), said[3])
        else:
            lines.append(line)
    if not lines:
        raise Refusal("That file has no entries. A stat block looks like `health 15, speed 10`.")
    names = (
        name
        for line in lines
        if not re.search(r"\b[0-9]*d[0-9]|[0-9]-[0-9]", line.text)  # a weapon's `hit` tells nothing
        for name in re.findall(r"([^\W\d][^:=\d]*)[:=\s]*\d", line.text[:200])
    )
    game = game_of(about.get("game", ""), choices.game or given_away(names) or choices.usual_game)
    if "name" not in about:
        about["name"] = _name_among(titles, rows[0], game) or file_stem
    edit, problems = read_lines(GAMES[game].blank, lines, choices.answers)
    return Doubtful(game, problems) if problems else portable(about, edit, game)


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
    if not titles and numbered and fold(numbered[1]) not in GAMES[game].blank.reader.KNOWN:
        raise Refusal(f"Is {quote(first_row)} the name or an entry? Add a `name:` line.")
    if len(titles) > 1:
        raise Refusal(f"Is the name {quote(titles[0])} or {quote(titles[1])}? Add a `name:` line.")
    return titles[0] if titles else None


def game_of(said: str, otherwise: str | None) -> str:
    """What the file says comes first."""
    if said:
        names = {fold(rules.title): name for name, rules in GAMES.items()}
        if not (found := matching(said, names)):
            raise Refusal(f"{quote(said)} is not a game here. Write `lejendary` or `extacy`.")
        return found[0]
    if otherwise:
        return otherwise
    raise Refusal("I can't tell which game that is for. Add `game:lejendary` or `game:extacy`.")


def given_away(names: Iterable[str]) -> str | None:
    """The game, if these entries or columns have names that only one game uses."""
    # Both games have a Weapon, but only one has Weapons.
    names = [name.strip(" %(") for name in names if fold(name) != "weapon"]
    fitting = [
        game
        for game, rules in GAMES.items()
        if rules.telltales & set(map(rules.blank.proper_name, names))
    ]
    return fitting[0] if len(fitting) == 1 else None


def portable(about: dict[str, str], edit: Edit, game: str) -> Portable:
    ratings = (entry for entry in edit.entries if isinstance(entry, Rating))
    return Portable.model_validate(
        {
            "name": character_name(about["name"]),
            "npc": is_npc(about.get("npc") or about.get("type") or ""),
            "sheet": GAMES[game].blank.edited(edit),
            "merits": merits(about.get("merits", "")),
            "pools": [r.name for r in ratings if r.current is not None or r.name == "AEP"],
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
    if not re.fullmatch(r"[0-9]{1,12}|[0-9]{1,3}(?:,[0-9]{3}){1,3}", said):
        raise Refusal(f"Merits must be a whole number, as in `700`, not {quote(said)}.")
    return Merits().plus(within("Merits", int(said.replace(",", "")), 0, MAX_MERITS))
