"""Puts the log's events into words."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeAlias, assert_never

from bot.cards.attacks import BLOWS
from bot.cards.health import OBSTACLES
from bot.cards.text import joined
from bot.records import logged
from bot.records.log import NameAndOwner
from bot.records.logged import LogEvent
from bot.rules.outcomes import Blow
from bot.rules.sheets.entries import Heading
from bot.rules.sheets.pool import RoughPool
from bot.rules.text.wording import counted, listed

CharacterById: TypeAlias = Callable[[str], NameAndOwner]

_FEW_ATTACKS = 3
_WAITING = ", waiting for an answer"
REQUESTS = {"harm": "harm", "healing": "healing", "power": "a Power's dice", "change": "a change"}
STATES = {
    "asks": "asked whether to evade each hit",
    "evades": "evading automatically",
    "companion": "travelling with the party",
    "parted": "no longer with the party",
}
# Each of these gets its own clause, even next to the same event for another character.
_NEVER_SHARE_A_CLAUSE = (
    logged.ScoreRolled | logged.PoolChanged | logged.ItemChanged
    | logged.Harmed | logged.Healed | logged.Evaded
)  # fmt: skip


def worded(events: Sequence[LogEvent], by_id: CharacterById) -> str:
    """Words a log entry's events, as clauses joined by semicolons."""
    # Health going 20 → 15 and then 15 → 12 is told once, at the end, as 20 → 12. So are AEPs.
    # A change that a user typed, as with `/hp`, is not merged and keeps its place.
    net_changes: dict[tuple[str, str], logged.HealthChanged | logged.AepsChanged] = {}
    others: list[LogEvent] = []
    for event in events:
        if isinstance(event, logged.HealthChanged | logged.AepsChanged) and not event.typed:
            so_far = net_changes.get((event.who, event.pool), event)
            net_changes[event.who, event.pool] = event.but(was=so_far.was)
        else:
            others.append(event)

    # Many attacks are summed up in one clause, without the ammunition that they spent.
    attacks = [event for event in others if isinstance(event, logged.Attacked)]
    parts = []
    if len(attacks) > _FEW_ATTACKS:
        parts.append(_attacks_summary(attacks, by_id))
        others = [e for e in others if not isinstance(e, logged.Attacked | logged.ItemChanged)]
    parts += _clauses([*others, *net_changes.values()], by_id)
    return joined("; ", *parts)


def _clauses(events: Sequence[LogEvent], by_id: CharacterById) -> Iterator[str]:
    """Words each event. Consecutive ones that differ only in their character share a clause."""

    groups: list[list[LogEvent]] = []
    for event in events:
        if groups and _share_a_clause(groups[-1][0], event):
            groups[-1].append(event)
        else:
            groups.append([event])
    for group in groups:
        names = [by_id(who).name for who in map(logged.subject_of, group) if who]
        yield _clause(group[0], listed(names, most=6), by_id).strip()


def _share_a_clause(first: LogEvent, second: LogEvent) -> bool:
    """Returns whether two events can be told as one, as in `Aria and Bran joined`."""
    if isinstance(first, _NEVER_SHARE_A_CLAUSE):
        return False
    if isinstance(first, logged.CharacterEvent):
        # They must be equal in everything but their character.
        return first.but(who=logged.subject_of(second)) == second
    return first == second


def _clause(event: LogEvent, who: str, by_id: CharacterById) -> str:  # noqa: C901
    """Words one event. `who` names its characters."""
    match event:
        case logged.Attacked():
            target = by_id(event.target).name if event.target else "nobody"
            return f"{who} attacked {target}: {_roll_text(event, _attack_result(event))}"
        case logged.Checked(score=score, outcome=outcome):
            return f"{who} checked {score or 'a score'}: {_roll_text(event, outcome.title())}"
        case logged.HealthChanged() | logged.AepsChanged():
            return _pool_clause(event, who)
        case logged.Fell():
            return ""  # the change of health already says so
        case logged.Harmed(damage=damage):
            cause = event.cause or event.weapon
            return f"{who} took {damage}" + (f" from {cause}" if cause else "")
        case logged.Died():
            return f"{who} died"
        case logged.Revived():
            return f"took back the death of {who}"
        case logged.Rested():
            return f"{who} rested"
        case logged.Evaded():
            return f"{who} evaded"
        case logged.Healed(amount=amount, cause=cause):
            return f"{who} was healed by {amount}" + (f" from {cause}" if cause else "")
        case logged.HealingOffered(amount=amount):
            return f"offered {who} {amount} healing"
        case logged.Declined(request=request):
            return f"declined {REQUESTS[request]} for {who}"
        case logged.Unreached(obstacle=obstacle):
            return f"{who} {OBSTACLES[obstacle]}, and was not reached"
        case logged.Recovered(weapon=weapon):
            return f"{who} had the {weapon} back"
        case logged.OldGrant():
            return f"granted {who} the same dice"
        case logged.CheckCalled(score=score):
            return f"called for {score} from {who}"
        case logged.RolledInSecret():
            return "rolled in secret"
        case logged.Spoke():
            return f"spoke as {who}"
        case logged.Shown():
            return f"showed {who}"
        case logged.CastBegun(power=power, cost=cost):
            return f"{who} cast {power} for {cost} AEPs"
        case logged.CastStopped(power=power, how=how):
            return f"{who}'s {power} was {how}"
        case logged.CarriedOn():
            return f"{who} went on casting"
        case logged.EffectBegun(effect=effect):
            return f"{effect} is on {who}"
        case logged.EffectEnded(effect=effect):
            return f"{effect} ended for {who}"
        case logged.ItemChanged(item=item, change=change, was=was):
            sums = "" if was is None else f": {was} → {was + change}"
            return f"{item} {change:+} for {who}{sums}"
        case logged.Used(item=item):
            return f"{who} used {item}"
        case logged.Wore(piece=piece, on=on):
            return f"{who} {'put on' if on else 'took off'} {piece}"
        case logged.FightStarted():
            return "started a fight"
        case logged.Joined(changed_sides=changed_sides):
            return f"{who} changed sides" if changed_sides else f"{who} joined the fight"
        case logged.Left():
            return f"removed {who} from the fight"
        case logged.Passed():
            return f"{who} passed"
        case logged.TurnEnded():
            return f"ended the turn of {who}"
        case logged.TimePassed(time=time):
            return f"ended {time}"
        case logged.OrderChanged(any_order=any_order):
            return f"put the fight in {'any' if any_order else 'initiative'} order"
        case logged.FightEnded():
            return "ended the fight"
        case logged.Created():
            return f"made {who}"
        case logged.Edited(changes=changes, for_copies=for_copies):
            told = ", ".join(map(_entry_change, changes)) or "the order of entries"
            return f"edited {who}{' for its copies' if for_copies else ''}: {told}"
        case logged.OldEdit(changes=text):
            return f"edited {who}: {text}"
        case logged.PortraitChanged():
            return f"edited {who}: the portrait"
        case logged.ChangeRequested():
            return f"asked to change {who}"
        case logged.ChangeOvertaken():
            return f"approved a change to {who}, which later ones had overtaken"
        case logged.Imported():
            return f"imported {who}"
        case logged.Renamed(old=old, new=new):
            return f"renamed {old} to {new}"
        case logged.Given():
            return f"gave {who} to another player"
        case logged.Marked(state=state):
            return f"marked {who} {STATES.get(state, state)}"
        case logged.Deleted():
            return f"deleted {who}"
        case logged.Awarded(amount=amount, ability=ability):
            for_ability = f" for {ability}" if ability else ""
            return f"awarded {amount} Merits{for_ability} to {who}"
        case logged.Bought(advance=advance, price=price):
            return f"{who} spent {price} Merits: {advance_of(advance)}"
        case logged.ServerImported(characters=characters):
            return f"imported a server's data (characters: {characters})"
        case logged.SettingChanged(setting=setting, value=value):
            return f"set {setting} {value}"
        case logged.MacroSaved(name=name):
            return f"saved the macro {name}"
        case logged.MacroDeleted(name=name):
            return f"deleted the macro {name}"
        case logged.Undid(number=number):
            return f"undid #{number}"
        case logged.Redid(number=number):
            return f"redid #{number}"
        case logged.Erased():
            return "(erased)"
        case logged.OldSentence(text=text, gm_note=note):
            return f"{text} ({note})" if note else text
        case logged.OldRoll(sides=sides, natural=natural):
            return f"rolled {natural} on a d{sides}"
        case _:
            assert_never(event)


def _entry_change(change: logged.EntryChange) -> str:
    if change.heading is Heading.NOTES:
        return "Notes removed" if change.now is None else "Notes changed"
    if change.was is None:
        return f"Added {change.name} {change.now}".rstrip()
    if change.now is None:
        return f"Removed {change.name} {change.was}".rstrip()
    return f"{change.name} {change.was} → {change.now}"


def advance_of(bought: logged.EntryChange) -> str:
    """Words what Merits bought, such as `Stealth 35 → 36` or `New Ability Luck 20`."""
    if bought.was is None:
        kind = "Power" if bought.heading is Heading.POWERS else "Ability"
        return f"New {kind} {bought.name} {bought.now}"
    return _entry_change(bought)


def _roll_text(roll: logged.ScoreRolled, result: str) -> str:
    """Returns text such as `d100 37, Hit (needed 45)`."""
    again = " again" if roll.reused else ""  # a correction kept the die of an undone roll
    needed = "" if roll.needed is None else f" (needed {roll.needed})"
    return f"d{roll.sides} {roll.natural}{again}, {result}{needed}"


def _attack_result(attack: logged.Attacked) -> str:
    """Returns text such as `Miss`, `Hit, evaded` or `Hit, 8 damage`."""
    if attack.evaded:
        return "Hit, evaded"
    damage = "" if attack.damage is None else f", {attack.damage} damage"
    return BLOWS[attack.blow].name + damage + (_WAITING if attack.waits else "")


def _pool_clause(event: logged.PoolChanged, name: str) -> str:
    """Words a change to the health or AEPs of the character `name`, or "" if none may be told."""
    pool, typed_change = event.pool, event.typed  # such as `-5` from `/hp`, or "" from an attack
    if not isinstance(event.now, RoughPool):  # the reader may know the exact numbers
        change = f"{pool} {typed_change} for {name}" if typed_change else f"{name}'s {pool}"
        return f"{change}: {event.was} → {event.now}"
    # Players learn only that an NPC went down, or that a command such as `/hp` changed its pool.
    fell_to_zero_or_below = event.was > 0 and event.now.current <= 0
    if isinstance(event, logged.HealthChanged) and fell_to_zero_or_below:
        return f"{name} went down"
    return f"changed {pool} of {name}" if typed_change else ""


def _attacks_summary(attacks: Sequence[logged.Attacked], by_id: CharacterById) -> str:
    """Sums up many attacks in one clause."""
    who = listed(list(dict.fromkeys(by_id(a.who).name for a in attacks)), most=3)
    whom = listed(list(dict.fromkeys(by_id(a.target).name for a in attacks if a.target)), most=3)
    landed = [a.damage for a in attacks if a.damage is not None and a.blow is not Blow.SELF_HIT]
    waiting = _WAITING if any(attack.waits for attack in attacks) else ""
    return (
        f"{who} attacked {whom or 'nobody'}: {len(landed)} of {counted(len(attacks), 'attack')} "
        f"landed, for {sum(landed)} damage{waiting}"
    )
