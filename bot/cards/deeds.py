"""Words for the log's deeds, for one reader. An NPC's numbers are for GMs."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import TypeAlias

from bot.cards.attacks import BLOWS
from bot.records.deeds import EVADED
from bot.records.log import Deed, Did, Named
from bot.rules.outcomes import Blow
from bot.rules.wording import counted, listed

NameOf: TypeAlias = Callable[[str], Named]

_FEW_ATTACKS = 3

# Deeds in a row that differ only in `who` share one of these.
_WORDS = {
    Did.DECLINED: "declined {what} for {who}",
    Did.OFFERED: "offered {who} {amount} healing",
    Did.CALLED: "called for {what} from {who}",
    Did.ROLLED_IN_SECRET: "rolled in secret",
    Did.CAST: "{who} cast {what} for {amount} AEPs",
    Did.CAST_STOPPED: "{who}'s {what} was {how}",
    Did.CARRIED_ON: "{who} went on casting",
    Did.EFFECT_ON: "{what} is on {who}",
    Did.EFFECT_OFF: "{what} ended for {who}",
    Did.FIGHT_STARTED: "started a fight",
    Did.JOINED: "{who} joined the fight",
    Did.LEFT: "removed {who} from the fight",
    Did.PASSED: "{who} passed",
    Did.TURN_ENDED: "ended the turn of {who}",
    Did.TIME_PASSED: "ended {what}",
    Did.ORDERED: "put the fight in {how} order",
    Did.FIGHT_ENDED: "ended the fight",
    Did.MADE: "made {who}",
    Did.EDITED: "edited {who}: {what}",
    Did.ASKED: "asked to change {who}",
    Did.IMPORTED: "imported {who}",
    Did.RENAMED: "renamed {what} to {how}",
    Did.GIVEN: "gave {who} to another player",
    Did.MARKED: "marked {who} {how}",
    Did.DELETED: "deleted {who}",
    Did.BOUGHT: "{who} spent {amount} Merits: {what}",
    Did.IMPORTED_SERVER: "imported a server's data (characters: {amount})",
    Did.SET_UP: "set {what} {how}",
    Did.SAVED_MACRO: "saved the macro {what}",
    Did.DELETED_MACRO: "deleted the macro {what}",
    Did.UNDID: "undid #{amount}",
    Did.REDID: "redid #{amount}",
    Did.ERASED: "(erased)",
    Did.NATURAL: "rolled {natural} on a d{sides}",
}


def worded(deeds: Sequence[Deed], named: NameOf, *, gm: bool) -> str:
    """Where each one was left comes last, once, however many blows led to it."""
    ends: dict[tuple[str, str], Deed] = {}
    others = []
    for deed in deeds:
        if deed.did is Did.POOL and not deed.how:
            first = ends.get((deed.who, deed.what), deed)
            ends[deed.who, deed.what] = deed.but(was=first.was)
        else:
            others.append(deed)
    attacks = [deed for deed in others if deed.did is Did.ATTACKED]
    parts = []
    if len(attacks) > _FEW_ATTACKS:
        parts.append(_volley(attacks, named))
        others = [deed for deed in others if deed.did not in (Did.ATTACKED, Did.ITEM)]
    parts += _runs([*others, *ends.values()], named, gm)
    return "; ".join(filter(None, parts))


def _runs(deeds: Sequence[Deed], named: NameOf, gm: bool) -> Iterator[str]:
    for _, alike in groupby(deeds, lambda deed: deed.but(who="")):
        run = list(alike)
        deed, who = run[0], listed([named(d.who).name for d in run if d.who], most=6)
        if deed.did in _WORDS:
            yield _WORDS[deed.did].format_map(vars(deed) | {"who": who}).strip()
        elif deed.did is Did.AWARDED:
            yield f"awarded {deed.amount} Merits{deed.what and f' for {deed.what}'} to {who}"
        else:
            yield from (_one(deed, named, gm) for deed in run)


def _one(deed: Deed, named: NameOf, gm: bool) -> str:
    name, owner = named(deed.who)
    needed = f" (needed {deed.needed})" if gm else ""
    match deed.did:
        case Did.ATTACKED:
            target = named(deed.whom).name if deed.whom else "nobody"
            return (
                f"{name} attacked {target}: d{deed.sides} {deed.natural}, {_result(deed)}{needed}"
            )
        case Did.CHECKED:
            checked = f"{name if deed.who else ''} checked {deed.what or 'a score'}".strip()
            return f"{checked}: d{deed.sides} {deed.natural}, {deed.how.title()}{needed}"
        case Did.POOL:
            return _pool(deed, name, numbers=gm or bool(owner))
        case Did.TOOK | Did.HEALED:
            took = "was healed by" if deed.did is Did.HEALED else "took"
            cause = f" from {deed.what}" if deed.what else ""
            return f"{name} evaded" if deed.how else f"{name} {took} {deed.amount}{cause}"
        case Did.ITEM:
            left = (deed.was or 0) + (deed.amount or 0)
            change = f"{deed.what} {deed.amount:+} for {name}"
            return f"{change}: {deed.was} → {left}" if gm or owner else change
        case Did.SPOKE:
            return f"showed {name}" if deed.how else f"spoke as {name}"
    return f"{deed.what} ({deed.how})" if gm and deed.how else deed.what


def _result(attack: Deed) -> str:
    if attack.how == EVADED:
        return "Hit, evaded"
    damage = "" if attack.amount is None else f", {attack.amount} damage"
    return (
        f"{BLOWS[Blow(attack.how)].name}{damage}{', waiting for an answer' if attack.waits else ''}"
    )


def _pool(deed: Deed, name: str, *, numbers: bool) -> str:
    if numbers:
        change = f"{deed.what} {deed.how} for {name}" if deed.how else f"{name}'s {deed.what}"
        return f"{change}: {deed.was} → {deed.now}"
    if deed.what != "AEP" and deed.now and deed.now.current <= 0 < (deed.was or 0):
        return f"{name} went down"
    return f"changed {deed.what} of {name}" if deed.how else ""


def _volley(attacks: Sequence[Deed], named: NameOf) -> str:
    who = listed(list(dict.fromkeys(named(deed.who).name for deed in attacks)), most=3)
    whom = listed(list(dict.fromkeys(named(d.whom).name for d in attacks if d.whom)), most=3)
    landed = [d.amount for d in attacks if d.amount is not None and d.how != Blow.SELF_HIT]
    waiting = ", waiting for an answer" if any(deed.waits for deed in attacks) else ""
    return (
        f"{who} attacked {whom or 'nobody'}: {len(landed)} of {counted(len(attacks), 'attack')} "
        f"landed, for {sum(landed)} damage{waiting}"
    )
