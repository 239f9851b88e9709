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
        "SELECT server FROM fights WHERE instr(data, :some) UNION "
        "SELECT server FROM journal WHERE shelf = 'fights' AND instr(data, :some)",
        {"some": '"effects":[['},
    )
    for (server,) in servers.fetchall():
        _move_effects_in(connection, server)


def _move_effects_in(connection: Connection, server: int) -> None:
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
    for number, images in groupby(rows.fetchall(), lambda row: row[0]):
        after, written = effects, set()
        for _, row in images:
            query = "SELECT shelf, key, data FROM journal WHERE rowid = ?"
            shelf, key, data = execute(query, (row,)).fetchone()
            if shelf == "fights":
                by_fight[key] = _effects_in(data)
            else:
                characters[key] = data
                written.add(key)
        effects = _merged(by_fight)
        for key in effects.keys() | after.keys():
            if characters.get(key) and (key in written or effects.get(key) != after.get(key)):
                image = (server, number, key, _bearing(characters[key], effects.get(key, [])))
                execute("REPLACE INTO journal VALUES (?, ?, 'characters', ?, ?)", image)


def _effects_in(data: str | None) -> dict[str, list[Json]]:
    fight = json.loads(data) if data else {"combatants": []}
    return {
        c["id"]: [
            {"name": name, "left": until and until - fight["tick"]} for name, until in c["effects"]
        ]
        for c in fight["combatants"]
        if c["effects"]
    }


def _merged(by_fight: dict[str, dict[str, list[Json]]]) -> dict[str, list[Json]]:
    """Merges each character's effects from all fights, keeping the longer of two with one name."""
    borne = [
        (key, effect)
        for _, bearers in sorted(by_fight.items())
        for key, effects in bearers.items()
        for effect in effects
    ]
    merged: dict[str, dict[str, Json]] = {}
    for key, effect in borne:
        other = merged.setdefault(key, {}).setdefault(fold(effect["name"]), effect)
        if (effect["left"] or inf) > (other["left"] or inf):
            merged[key][fold(effect["name"])] = effect
    return {key: list(effects.values()) for key, effects in merged.items()}


def _bearing(data: str, effects: list[Json]) -> str:
    character = json.loads(data)
    character["sheet"]["effects"] = effects
    return dumped(character)


def split_fights(connection: Connection) -> None:
    execute = connection.execute
    npcs = " UNION ".join(
        f"SELECT key FROM {t} WHERE owner IS NULL" for t in ("characters", "departed")
    )
    foes = {key for (key,) in execute(npcs)}
    for row, server, key, data in execute("SELECT rowid, server, key, data FROM fights").fetchall():
        roster, turns = _split(json.loads(data), foes)
        execute("UPDATE fights SET data = ? WHERE rowid = ?", (roster, row))
        execute("INSERT INTO turns VALUES (?, ?, ?)", (server, key, turns))
    for (row,) in execute("SELECT rowid FROM journal WHERE shelf = 'fights'").fetchall():
        query = "SELECT server, number, key, data FROM journal WHERE rowid = ?"
        server, number, key, data = execute(query, (row,)).fetchone()
        images = _split(json.loads(data), foes) if data else (None, None)
        execute("UPDATE journal SET data = ? WHERE rowid = ?", (images[0], row))
        execute(
            "INSERT INTO journal VALUES (?, ?, 'turns', ?, ?)", (server, number, key, images[1])
        )


def _split(fight: Json, foes: set[str]) -> tuple[str, str]:
    turns = {"channel": fight["channel"], "announced": fight.pop("announced")}
    for flag in ("done", "acted"):
        turns[flag] = [
            at for at, combatant in enumerate(fight["combatants"]) if combatant.pop(flag)
        ]
    for combatant in fight["combatants"]:
        del combatant["effects"]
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
