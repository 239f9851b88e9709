"""Finding characters' names in what formats 1 to 3 stored as text, so that erasure can go by id."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from sqlite3 import Connection
from typing import NamedTuple

from bot.rules.text.names import fold

# Each table and column that can hold a thing's name.
_JSON_COLUMNS = {
    **dict.fromkeys(["characters", "stashes", "fights", "offers", "journal"], "data"),
    "log": "deeds",
}
# The JSON string, with its quotes, under a `name` or `item` key.
_QUOTED_NAME = re.compile(r'"(?:name|item)":("(?:[^"\\]|\\.)*")')
_AFTER_THE_OWNER = re.compile(r"'s (.+?)(?: #[0-9]+)?")  # `'s sword #2` gives `sword`


class Namesake(NamedTuple):
    """A thing that was named after a character, as `Mira's sword` was beside another sword."""

    character: str
    name: str
    new_name: str


class OldNames:
    """Every name that one server's characters have had."""

    def __init__(self, connection: Connection, server: int) -> None:
        """Maps each present or past name to its characters' ids, and builds a pattern of them."""
        self._connection, self._server = connection, server
        self._ids_by_name: dict[str, set[str]] = defaultdict(set)
        # The journal has characters as they once were, deleted ones too.
        rows = connection.execute(
            "SELECT DISTINCT key, json_extract(data, '$.name'), "
            "json_extract(data, '$.former_names') "
            "FROM (SELECT key, data FROM characters WHERE server = ?1 UNION ALL SELECT key, data "
            "FROM journal WHERE server = ?1 AND shelf = 'characters' AND data IS NOT NULL)",
            (server,),
        )
        for key, name, former_names in rows:
            for any_name in (name, *json.loads(former_names or "[]")):
                self._ids_by_name[any_name].add(key)
        # Matches any name as whole words. The longest come first, so `Ann Lee` beats `Ann`.
        longest_first = map(re.escape, sorted(self._ids_by_name, key=len, reverse=True))
        self._name_pattern = re.compile(rf"(?<!\w)(?:{'|'.join(longest_first)})(?!\w)")

    def named_in(self, text: str) -> set[str]:
        """Returns the ids of the characters whose names are in the text."""
        return {key for name in self._name_pattern.findall(text) for key in self._ids_by_name[name]}

    def namesakes(self) -> Iterator[Namesake]:
        """Yields each thing that the bot named after a character, such as `Mira's sword`.

        Old releases made up such names to tell two swords apart. Each `Namesake` also holds the
        name to use if Mira is erased, such as `unclaimed sword`.
        """
        characters_names = self._ids_by_name.keys()
        things = set(self._stored_names()) - characters_names
        taken = set(map(fold, things))
        for thing in sorted(name for name in things if "'s " in name):
            bare_thing = self._without_its_owner(thing)
            # The bot made up such a name only if there was a plain `sword` too. A name cut short
            # with `…` cannot be looked up, so it is assumed to be made up.
            if bare_thing and (bare_thing in things or bare_thing.endswith("…")):
                new_name = _unused_name(f"unclaimed {bare_thing[:60]}", taken)
                taken.add(fold(new_name))
                yield from (Namesake(who, thing, new_name) for who in self.named_in(thing))

    def _without_its_owner(self, thing: str) -> str | None:
        """Returns `sword` for `Mira's sword #2`, or None if no character has been called Mira."""
        names_found = list(self._name_pattern.finditer(thing))
        if not names_found:
            return None
        after_the_last_name = thing[names_found[-1].end() :]
        match = _AFTER_THE_OWNER.fullmatch(after_the_last_name)
        return match[1] if match else None

    def _stored_names(self) -> Iterator[str]:
        """Yields every `name` or `item` value in the server's stored JSON, with repeats."""
        for table, column in _json_columns_in(self._connection):
            query = f"SELECT {column} FROM {table} WHERE server = ? AND {column} IS NOT NULL"
            for (text,) in self._connection.execute(query, (self._server,)):
                yield from map(json.loads, _QUOTED_NAME.findall(text))


def _json_columns_in(connection: Connection) -> list[tuple[str, str]]:
    """Returns each (table, column) that can hold a thing's name and exists in this database."""
    query = "SELECT 1 FROM pragma_table_info(?) WHERE name = ?"
    return [place for place in _JSON_COLUMNS.items() if connection.execute(query, place).fetchone()]


def _unused_name(wanted: str, taken: set[str]) -> str:
    """Returns `wanted`, with a number such as `#2` if need be. `taken` holds folded names."""
    name, number = wanted, 1
    while fold(name) in taken:
        number += 1
        name = f"{wanted} #{number}"
    return name


def rename(connection: Connection, server: int, namesake: Namesake) -> None:
    """Renames a thing in all the server's JSON, as from `Mira's sword` to `unclaimed sword`."""
    # With their quotes, the names match only a whole JSON string.
    old_quoted = json.dumps(namesake.name, ensure_ascii=False)
    new_quoted = json.dumps(namesake.new_name, ensure_ascii=False)
    for table, column in _json_columns_in(connection):
        replace_old_with_new = (
            f"UPDATE {table} SET {column} = replace({column}, :old, :new) "
            f"WHERE server = :server AND instr({column}, :old)"
        )
        connection.execute(
            replace_old_with_new, {"server": server, "old": old_quoted, "new": new_quoted}
        )
        if table == "log":
            # Old releases logged an edit as a sentence. The name is inside it, with no quotes.
            connection.execute(
                f"{replace_old_with_new} AND instr(deeds, '\"edited\"')",
                {"server": server, "old": old_quoted[1:-1], "new": new_quoted[1:-1]},
            )
