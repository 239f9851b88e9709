"""Upgrades format 1's fights to format 2, in their table and the journal, as plain JSON."""

import json
from itertools import groupby
from math import inf
from sqlite3 import Connection

from bot.records.format_1 import Json, split_quantity
from bot.rules.text.names import fold
from bot.store.migrations.rewriting import dumped

_COSTS = [2, 3, 4, 5, 6, 7, 8, 9, 10, 12]


def move_effects(connection: Connection) -> None:
    """Moves effects from fights to their bearers, at every point that undo can reach."""
    servers = connection.execute(
        "SELECT server FROM fights WHERE instr(data, :has_effects) UNION "
        "SELECT server FROM journal WHERE shelf = 'fights' AND instr(data, :has_effects)",
        {"has_effects": '"effects":[['},
    )
    for (server,) in servers.fetchall():
        _move_effects_in(connection, server)


def _move_effects_in(connection: Connection, server: int) -> None:
    """Copies one server's effects from its fights onto their bearers' sheets.

    It updates the live characters first. Then it walks the journal from the newest entry back, and
    journals each character with the effects that it had before that entry.
    """
    execute = connection.execute
    characters = dict(execute("SELECT key, data FROM characters WHERE server = ?", (server,)))
    fights = execute("SELECT key, data FROM fights WHERE server = ?", (server,))
    by_fight = {key: _effects_in(data) for key, data in fights}
    effects = _merged(by_fight)
    for key in effects.keys() & characters.keys():
        query = "UPDATE characters SET data = ? WHERE server = ? AND key = ?"
        execute(query, (_bearing(characters[key], effects[key]), server, key))
    rows = execute(
        "SELECT number, rowid FROM journal WHERE server = ? AND shelf IN ('characters', 'fights') "
        "ORDER BY number DESC",
        (server,),
    )
    # A journal row holds a record as it was before its entry, so each pass steps back in time.
    for number, entry_rows in groupby(rows.fetchall(), lambda row: row[0]):
        effects_after = effects
        written = set()  # the characters that this entry has journalled already
        for _, row in entry_rows:
            query = "SELECT shelf, key, data FROM journal WHERE rowid = ?"
            shelf, key, data = execute(query, (row,)).fetchone()
            if shelf == "fights":
                by_fight[key] = _effects_in(data)
            else:
                characters[key] = data
                written.add(key)
        effects = _merged(by_fight)
        for key in effects.keys() | effects_after.keys():
            effects_changed = effects.get(key) != effects_after.get(key)
            if characters.get(key) and (key in written or effects_changed):
                journal_row = (server, number, key, _bearing(characters[key], effects.get(key, [])))
                execute("REPLACE INTO journal VALUES (?, ?, 'characters', ?, ?)", journal_row)


def _effects_in(data: str | None) -> dict[str, list[Json]]:
    """Returns the effects in a fight's JSON, by bearer's id.

    An effect's `left` is how many ticks remain, or None if it never ends.
    """
    fight = json.loads(data) if data else {"combatants": []}
    return {
        combatant["id"]: [
            {"name": name, "left": until - fight["tick"] if until else until}
            for name, until in combatant["effects"]
        ]
        for combatant in fight["combatants"]
        if combatant["effects"]
    }


def _merged(by_fight: dict[str, dict[str, list[Json]]]) -> dict[str, list[Json]]:
    """Merges each character's effects from all fights, keeping the longer of two with one name.

    `by_fight` maps a fight's key to its effects by character id. The result is by character id.
    """
    merged: dict[str, dict[str, Json]] = {}
    for fight in sorted(by_fight):
        for key, effects in by_fight[fight].items():
            for effect in effects:
                kept = merged.setdefault(key, {})
                name = fold(effect["name"])
                if name not in kept or (effect["left"] or inf) > (kept[name]["left"] or inf):
                    kept[name] = effect
    return {key: list(kept.values()) for key, kept in merged.items()}


def _bearing(data: str, effects: list[Json]) -> str:
    character = json.loads(data)
    character["sheet"]["effects"] = effects
    return dumped(character)


def split_fights(connection: Connection) -> None:
    """Splits each fight, live or journalled, into a row in `fights` and a row in `turns`."""
    execute = connection.execute
    npc_query = " UNION ".join(
        f"SELECT key FROM {t} WHERE owner IS NULL" for t in ("characters", "departed")
    )
    foes = {key for (key,) in execute(npc_query)}
    for row, server, key, data in execute("SELECT rowid, server, key, data FROM fights").fetchall():
        roster, turns = _split(json.loads(data), foes)
        execute("UPDATE fights SET data = ? WHERE rowid = ?", (roster, row))
        execute("INSERT INTO turns VALUES (?, ?, ?)", (server, key, turns))
    for (row,) in execute("SELECT rowid FROM journal WHERE shelf = 'fights'").fetchall():
        query = "SELECT server, number, key, data FROM journal WHERE rowid = ?"
        server, number, key, data = execute(query, (row,)).fetchone()
        roster_and_turns = _split(json.loads(data), foes) if data else (None, None)
        execute("UPDATE journal SET data = ? WHERE rowid = ?", (roster_and_turns[0], row))
        execute(
            "INSERT INTO journal VALUES (?, ?, 'turns', ?, ?)",
            (server, number, key, roster_and_turns[1]),
        )


def _split(fight: Json, foes: set[str]) -> tuple[str, str]:
    """Returns a format 1 fight as two JSON texts of format 2: its roster and its turns.

    `foes` holds the ids of NPCs. `fight` itself is changed.
    """
    turns = {"channel": fight["channel"], "announced": fight.pop("announced")}
    for flag in ("done", "acted"):
        turns[flag] = [
            index for index, combatant in enumerate(fight["combatants"]) if combatant[flag]
        ]
    for combatant in fight["combatants"]:
        del combatant["done"], combatant["acted"], combatant["effects"]
        combatant["lost"] = [[split_quantity(name)[0], until] for name, until in combatant["lost"]]
        combatant["foe"] = combatant["id"] in foes
        if casting := combatant["casting"]:
            power = casting["power"]
            grade = power["grade"]
            casting.update(
                power=power["name"], grade=grade, cost=_COSTS[grade - 1], dice=power["dice"]
            )
    fight.update(room=fight["channel"], any_order=fight["any_order"] or fight["game"] == "extacy")
    return dumped(fight), dumped(turns)
