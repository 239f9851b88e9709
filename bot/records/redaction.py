"""What players may know of an NPC. Characters and events lose the rest here, and nowhere else.

Cards are worded from what this returns, so they have nothing to leave out.
"""

from collections.abc import Callable, Iterable, Mapping
from typing import NewType

from bot.records import logged
from bot.records.characters import Character, Listing
from bot.records.log import NameAndOwner
from bot.records.logged import LogEvent
from bot.rules.battle import events as battle
from bot.rules.battle.fight import Casting, Fight
from bot.rules.battle.initiative import Place
from bot.rules.outcomes import Check, Landing, Score
from bot.rules.sheets.effects import Effect
from bot.rules.sheets.pool import Pool

Seen = NewType("Seen", Character)
"""A character as a card's readers may know it. Cards take no other kind, and mypy checks that."""


def has_hidden_sheet(character: Character | Listing | NameAndOwner) -> bool:
    return character.npc


def seen(character: Character) -> Seen:
    """Hides an NPC's sheet, except for its rough health and the names of its effects."""
    if not has_hidden_sheet(character):
        return Seen(character)
    sheet = character.sheet.blank().but(
        health=_rough_health(character.sheet.health),
        effects=tuple(
            Effect(name=e.name, skip=e.skip, left=e.left) for e in character.sheet.effects
        ),
        dead=character.sheet.dead,
    )
    return Seen(character.but(sheet=sheet, template=None, handed={}))


def all_seen(characters: Iterable[Character]) -> list[Seen]:
    return [seen(character) for character in characters]


def seen_check(check: Check, roller: Character) -> Check:
    """Hides an NPC's score and weapon bonus. The die, the outcome and other modifiers stay."""
    if not has_hidden_sheet(roller):
        return check
    modifier = check.modifier
    return check._replace(
        score=_without_value(check.score),
        modifier=modifier._replace(amount=modifier.amount - modifier.weapon, weapon=0),
        # The switch `strictly_under` decides only when the die equals the target. Saying so on
        # just those rolls would reveal the score, so it is said on all.
        decided_by_switch=bool(check.switch_in_force),
    )


def seen_fight(fight: Fight, characters: Mapping[str, Character]) -> Fight:
    """Hides NPCs' initiative rolls and the scores that they cast with. The turn order stays."""
    npcs = [c for c in fight.combatants if has_hidden_sheet(characters[c.id])]
    for caster in npcs:
        if caster.casting:
            casting = _seen_casting(caster.casting, characters[caster.id])
            fight = fight.with_combatant(caster.but(casting=casting))
    npc_sides = {npc.side for npc in npcs}
    order = (Place(p.side, die=0, speed=0) if p.side in npc_sides else p for p in fight.order)
    return fight.but(order=tuple(order))


def seen_events(
    events: Iterable[battle.Event], characters: Mapping[str, Character]
) -> list[battle.Event]:
    shown = (_seen_event(event, characters) for event in events)
    return [event for event in shown if event is not None]


def _seen_event(event: battle.Event, characters: Mapping[str, Character]) -> battle.Event | None:
    """Returns a battle event as players may know it, or None if they may not."""
    match event:  # these three kinds can involve others besides `event.who`
        case battle.Struck():
            return _seen_attack(event, characters)
        case battle.CastChecked(who):
            return event._replace(
                casting=_seen_casting(event.casting, characters[who]),
                check=seen_check(event.check, characters[who]),
                margin=None,  # with the die, it would reveal an NPC caster's score
                results=[_seen_result(result, characters[result.who]) for result in event.results],
            )
        case battle.Used(who, thing):
            if has_hidden_sheet(characters[who]):
                event = event._replace(thing=thing.but(quantity=None), left=None)
            results = [_seen_result(result, characters[result.who]) for result in event.results]
            return event._replace(results=results)
    subject = characters[event.who]
    return _seen_npc_event(event, subject) if has_hidden_sheet(subject) else event


def _seen_npc_event(event: battle.Event, npc: Character) -> battle.Event | None:
    """Returns what is left of an event about an NPC alone. A kind not listed here is dropped."""
    match event:
        case battle.Landed() | battle.Healed() | battle.Unreached():
            return _seen_result(event, npc)
        case battle.CastBegun() | battle.Shaken() | battle.CastStopped():
            return event._replace(casting=_seen_casting(event.casting, npc))
        case battle.EffectBegun():
            return _seen_effect_begun(event)
        case battle.EffectRolled(effect=effect):
            return event._replace(effect=effect.but(armor=0), health=_rough_health(event.health))
        case battle.EffectEnded(who, effect):
            return battle.EffectEnded(who, Effect(name=effect.name))
        case battle.Worn():
            return event._replace(armor=None)
        case battle.Rested(who):
            return battle.Rested(who, health=None, aeps=None)
        case battle.Irregular(irregularity=battle.Irregularity.MORE_ATTACKS):
            return None  # it would reveal how many attacks the NPC's sheet gives
        case battle.Irregular() | battle.HeldBack() | battle.Unarmed() | battle.WeaponBack():
            return event
    return None


def _seen_effect_begun(event: battle.EffectBegun) -> battle.EffectBegun:
    """Redacts an effect put on an NPC, so that it tells nothing of what the NPC had before."""
    effect, replaced = event.effect, event.replaced
    if replaced and _without_duration(replaced) == _without_duration(effect):
        # It is only extended, so its numbers come from the NPC's hidden sheet.
        shown = Effect(name=effect.name, left=effect.left)
    else:
        shown = effect.but(armor=0)  # an NPC's armor is always hidden
    anything_is_left_out = shown != effect or replaced is not None
    return battle.EffectBegun(event.who, shown, replaced=None, hidden=anything_is_left_out)


def _without_duration(effect: Effect) -> Effect:
    return effect.but(left=None, waits=False)


def _seen_attack(struck: battle.Struck, characters: Mapping[str, Character]) -> battle.Struck:
    """Redacts an attack: an NPC attacker's score, and an NPC victim's armor and health."""
    attack, attacker = struck.attack, characters[struck.who]
    if has_hidden_sheet(attacker):
        check = seen_check(attack.check, attacker)
        # Which score was rolled would reveal whether the NPC has a Weapons Ability.
        check = check._replace(score=check.score._replace(name=""))
        struck = struck._replace(attack=attack._replace(check=check, used_fallback_score=False))
    victim = attacker if attack.self_hit else characters.get(struck.target or "")
    if struck.landing and victim and has_hidden_sheet(victim):
        return struck._replace(
            landing=_seen_landing(struck.landing, victim), health=_rough_health(struck.health)
        )
    return struck


def _seen_result(result: battle.Result, target: Character) -> battle.Result:
    """Redacts the harm or healing of `target`, if that is an NPC."""
    if isinstance(result, battle.Unreached) or not has_hidden_sheet(target):  # nothing to hide
        return result
    if isinstance(result, battle.Landed):
        result = result._replace(landing=_seen_landing(result.landing, target))
    return result._replace(health=_rough_health(result.health))


def _seen_landing(landing: Landing, npc: Character) -> Landing:
    """Redacts a hit on an NPC. The dice and harm are kept, but not its evade score or armor."""
    if evade := landing.evasion.check:
        landing = landing._replace(evasion=landing.evasion._replace(check=seen_check(evade, npc)))
    if landing.damage is None:
        return landing
    rolled, wound = landing.damage
    # Armor 8 against 3 harm is said to stop 3, which hides the 8.
    wound = wound._replace(armor=None, most_stopped=wound.dealt - wound.taken)
    return landing._replace(damage=(rolled, wound))


def _seen_casting(casting: Casting, caster: Character) -> Casting:
    """Hides the score that an NPC casts with."""
    return casting.but(score=_without_value(casting.score)) if has_hidden_sheet(caster) else casting


def _without_value(score: Score) -> Score:
    return Score(score.name, 0, score.sides, hidden=True)


def _rough_health(health: Pool | None) -> Pool | None:
    """Returns health with no real numbers: only unhurt, hurt, badly hurt or down."""
    return health.roughly() if health else None


def seen_log_events(
    events: Iterable[LogEvent], look_up_character: Callable[[str], NameAndOwner]
) -> list[LogEvent]:
    """Returns log events as a player may read them."""
    shown = (
        _seen_log_event(event, has_hidden_sheet(look_up_character(logged.subject_of(event))))
        for event in events
    )
    return [event for event in shown if event is not None]


def _seen_log_event(event: LogEvent, about_an_npc: bool) -> LogEvent | None:
    """Returns a log event as a player may read it, or None if they may not."""
    match event:
        case logged.ScoreRolled():  # only a GM's log says what a roll needed, whoever rolled
            return event.but(needed=None)
        case logged.OldSentence():
            return event.but(gm_note="")
        case logged.PoolChanged() if about_an_npc:
            was_above_zero = int(event.was > 0)  # enough for the log to say "went down"
            typed = "changed" if event.typed else ""  # hides an amount such as `-5`
            return event.but(was=was_above_zero, now=event.now.roughly(), typed=typed)
        case logged.ItemChanged() if about_an_npc:
            return event.but(was=None) if event.in_the_open else None
    return event
