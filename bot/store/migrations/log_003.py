"""Upgrades format 2's log events, which all shared their fields, to fields for each kind."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from sqlite3 import Connection

from bot.records.format_1 import Json
from bot.store.migrations.rewriting import dumped

_BLANK = {"who": "", "whom": "", "what": "", "how": "", "amount": 0, "was": 0, "needed": 0}
_ROLL = {"sides": "sides", "natural": "natural", "needed": "needed"}
# The old field that each new one comes from.
_FIELDS: dict[str, dict[str, str]] = {
    "attacked": {"target": "whom", "weapon": "what", "blow": "how", **_ROLL},
    "checked": {"score": "what", "outcome": "how", **_ROLL},
    "pool": {"pool": "what", "typed": "how", "was": "was", "now": "now"},
    "took": {"damage": "amount", "cause": "what"},
    "healed": {"amount": "amount", "cause": "what"},
    "offered": {"amount": "amount"},
    "declined": {"request": "what"},
    "called": {"score": "what"},
    "cast": {"power": "what", "cost": "amount", "target": "whom"},
    "cast_stopped": {"power": "what", "how": "how"},
    "effect_on": {"effect": "what"},
    "effect_off": {"effect": "what"},
    "item": {"item": "what", "change": "amount", "was": "was"},
    "joined": {"copy_of": "what"},
    "time_passed": {"time": "what"},
    "fight_ended": {"length": "amount", "unit": "what"},
    "edited": {"changes": "what"},
    "renamed": {"old": "what", "new": "how"},
    "marked": {"state": "how"},
    "awarded": {"amount": "amount", "ability": "what", "reason": "how"},
    "bought": {"advance": "what", "price": "amount"},
    "imported_server": {"characters": "amount"},
    "set_up": {"setting": "what", "value": "how"},
    "saved_macro": {"name": "what"},
    "deleted_macro": {"name": "what"},
    "undid": {"number": "amount"},
    "redid": {"number": "amount"},
    "sentence": {"text": "what", "gm_note": "how"},
    "natural": {"sides": "sides", "natural": "natural"},
}
_POWER_ABILITIES = ("Enchantment", "Geourgy", "Necrourgy", "Psychogenics", "Sorcery", "Theurgy")


@dataclass
class _SoFar:
    """What is known from a server's earlier entries, which format 2 did not repeat."""

    castings: dict[str, str] = field(default_factory=dict)  # the Power under way, by caster
    joinings: dict[str, Json] = field(default_factory=dict)  # the latest one, by character


def type_the_log(connection: Connection) -> None:
    for (server,) in connection.execute("SELECT server FROM servers").fetchall():
        query = "SELECT key FROM {} WHERE server = ?1 AND owner IS NOT NULL"
        both = f"{query.format('characters')} UNION {query.format('departed')}"
        played = {key for (key,) in connection.execute(both, (server,))}
        so_far = _SoFar()
        for number, deeds, undone in connection.execute(
            "SELECT number, deeds, undone FROM log WHERE server = ? ORDER BY number", (server,)
        ).fetchall():
            known = _SoFar(dict(so_far.castings), dict(so_far.joinings)) if undone else so_far
            events = _linked([_typed(deed) for deed in json.loads(deeds)], known, played)
            connection.execute(
                "UPDATE log SET deeds = ? WHERE server = ? AND number = ?",
                (dumped(list(events)), server, number),
            )


def _typed(deed: Json) -> Json:
    kind, old = deed["did"], _BLANK | {name: v for name, v in deed.items() if v is not None}
    event: Json = {name: deed[name] for name in ("who", "secret", "room") if name in deed}
    if (kind, old["how"]) in (("took", "evaded"), ("spoke", "shown")):
        return event | {"kind": old["how"]}
    event |= {"kind": kind} | {new: old[was] for new, was in _FIELDS.get(kind, {}).items()}
    match kind:
        case "attacked":
            evaded = old["how"] == "evaded"
            event |= {"blow": "hit" if evaded else old["how"], "evaded": evaded}
            event |= {"damage": deed.get("amount"), "waits": deed.get("waits", False)}
        case "checked":
            event["who"] = old["who"]
        case "pool":
            event["kind"] = "aeps" if old["what"] == "AEP" else "health"
        case "joined":
            event["ally"] = old["how"] == "ally"
        case "ordered":
            event["any_order"] = old["how"] == "any"
        case "fight_ended":
            event["result"] = old["how"] or "broken off"
    return event


def _linked(events: list[Json], so_far: _SoFar, played: set[str]) -> Iterator[Json]:
    """Yields the events with each casting check's Power filled in, and a `fell` for each fall."""
    begun_now = {event["who"] for event in events if event["kind"] == "cast"}
    for event in events:
        who, kind = event.get("who", ""), event["kind"]
        if kind == "cast":
            so_far.castings[who] = event["power"]
        elif kind == "cast_stopped":
            so_far.castings.pop(who, None)
        elif kind == "checked" and (who in begun_now or event["score"] in _POWER_ABILITIES):
            event["power"] = so_far.castings.pop(who, "")
        elif kind == "joined":
            so_far.joinings[who] = event
        yield event
        if kind == "health" and event["now"]["current"] <= 0 < event["was"]:
            joined = so_far.joinings.get(who, {})
            foe, copy_of = not (who in played or joined.get("ally")), joined.get("copy_of", "")
            where = {name: event[name] for name in ("who", "secret", "room") if name in event}
            yield where | {"kind": "fell", "foe": foe, "copy_of": copy_of}
