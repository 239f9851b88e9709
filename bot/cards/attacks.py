"""Cards for attacks."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bot.cards.card import Button, Card, Tone, Verb, button
from bot.cards.checks import check_remarks, die_line, score_line
from bot.cards.health import (
    Characters,
    damage_taken_line,
    hit_and_outcome_lines,
    hit_working_lines,
    name_and_condition,
)
from bot.cards.news import irregularity_lines
from bot.cards.text import (
    as_many_as_fit,
    escaped,
    first_that_fits,
    italic_note,
    joined,
    lines,
    short_name,
    waiting_note,
)
from bot.records.redaction import Seen
from bot.rules.battle.events import (
    Consent,
    Event,
    HeldBack,
    Landed,
    Spent,
    Struck,
    Unarmed,
    Unreached,
)
from bot.rules.battle.fight import Fight
from bot.rules.outcomes import Blow
from bot.rules.text.wording import counted, listed

IT_IS_BACK = "It is back"
MAX_NAME_IN_A_BUTTON = 30  # characters of a weapon's name that its id has room for


class Verdict(NamedTuple):
    name: str
    detail: str = ""

    def __str__(self) -> str:
        return self.name + self.detail


BLOWS = {
    Blow.PERFECT: Verdict("Perfect hit", ": full harm, no armor"),
    Blow.IGNORES_ARMOR: Verdict("Hit", ", ignoring armor"),
    Blow.CRITICAL: Verdict("Critical hit", ": double damage, no soak"),
    Blow.DOUBLE: Verdict("Hit", ": double damage"),
    Blow.AUTOMATIC: Verdict("Automatic hit"),
    Blow.HIT: Verdict("Hit"),
    Blow.MISS: Verdict("Miss"),
    Blow.FUMBLE: Verdict("Miss, and a fumble"),
    Blow.SELF_HIT: Verdict("Self-hit", ": no evade, no soak"),
}


def attack_card(
    events: Sequence[Event], characters: Characters, fight: Fight | None, say: str | None
) -> Card:
    """Returns the card for one action's attacks. `say` is what the attacker says, if anything."""
    strikes = [event for event in events if isinstance(event, Struck)]
    attackers = _each_once([strike.who for strike in strikes], characters)
    targets = _each_once([strike.target for strike in strikes], characters)

    speech = italic_note(f"“{' '.join(say.split())}”") if say else ""
    opening = lines(speech, _shared_weapon_and_score(strikes))
    notes = [
        *irregularity_lines(events, characters, fight, _name_of_attackers(attackers)),
        *map(italic_note, _notes(events, characters)),
    ]
    closing = as_many_as_fit(notes, 600)
    bodies = _versions_of_body(strikes, targets, characters)
    text = first_that_fits((lines(opening, body, closing) for body in bodies), 3_700)

    tone = Tone.GOOD if any(strike.attack.hit for strike in strikes) else Tone.BAD
    card = Card(_title(attackers, targets), text, tone)
    return card if fight else _with_recover_button(card, strikes)


def _each_once(ids: Sequence[str | None], characters: Characters) -> list[Seen]:
    """Returns the characters with these ids, in order, without repeats. A None is skipped."""
    return [characters[who] for who in dict.fromkeys(ids) if who]


def _title(attackers: Sequence[Seen], targets: Sequence[Seen]) -> str:
    """Returns a title such as `Aria attacks Wolf` or `Aria and Bran attack Wolf`."""
    # Copies of one NPC share one name.
    name_is_plural = len({c.original_name for c in attackers}) > 1
    verb = "attack" if name_is_plural else "attacks"
    whom = listed([target.name for target in targets], most=3)
    return f"{_name_of_attackers(attackers)} {verb} {whom}".strip()


def _versions_of_body(
    strikes: Sequence[Struck], targets: Sequence[Seen], characters: Characters
) -> list[str]:
    """Returns the ways to describe the attacks, the fullest first."""
    if len(strikes) == 1:
        return [_in_full(strikes[0], characters)]
    full = lines(*_each_under_a_heading(strikes, targets, characters))
    brief = as_many_as_fit([_in_brief(strike, characters) for strike in strikes], 1_700)
    totals = as_many_as_fit(list(_total_damage_lines(strikes, targets)), 700)
    return [lines(full, totals), lines(brief, totals)]


def _with_recover_button(card: Card, strikes: Sequence[Struck]) -> Card:
    """Adds a button that gives back the first weapon lost in a fumble, if any was lost."""
    fumbles = [strike for strike in strikes if strike.attack.weapon_lost_for_rounds]
    if not fumbles:
        return card
    weapon = fumbles[0].attack.weapon[:MAX_NAME_IN_A_BUTTON]
    recover = button(IT_IS_BACK, Verb.RECOVER, fumbles[0].who, weapon)
    note = italic_note("No rounds pass outside a fight, so it stays lost until this is pressed.")
    return card.with_lines(note).with_buttons(recover)


def _name_of_attackers(attackers: Sequence[Seen]) -> str:
    """Returns `Goblin ×3` for copies of one NPC, and otherwise a list such as `Aria and Bran`."""
    if len(attackers) > 1 and len({c.original_name for c in attackers}) == 1:
        return f"{attackers[0].original_name} ×{len(attackers)}"
    return listed([attacker.name for attacker in attackers], most=3)


def _weapon_and_score(strike: Struck) -> str:
    """Returns text such as `sword · Weapons 45`."""
    return joined(" · ", escaped(strike.attack.weapon), score_line(strike.attack.check))


def _shared_weapon_and_score(strikes: Sequence[Struck]) -> str:
    """Returns the weapon and score if every attack has the same ones, or else ""."""
    terms = {_weapon_and_score(strike) for strike in strikes}
    return terms.pop() if len(terms) == 1 else ""


def _each_under_a_heading(
    strikes: Sequence[Struck], targets: Sequence[Seen], characters: Characters
) -> Iterator[str]:
    """Describes each attack in full, after a heading such as `**Aria** · axe · Hit 45 on Wolf`.

    A heading leaves out whatever is the same for all the attacks.
    """
    attackers_differ = len({strike.who for strike in strikes}) > 1
    weapons_differ = not _shared_weapon_and_score(strikes)
    for strike in strikes:
        heading = joined(
            " · ",
            f"**{escaped(characters[strike.who].name)}**" if attackers_differ else "",
            _weapon_and_score(strike) if weapons_differ else "",
        )
        if len(targets) > 1 and strike.target:
            heading = joined(" ", heading, f"on {escaped(characters[strike.target].name)}")
        separator = " · " if len(heading) < 24 else "\n"  # a long heading gets its own line
        yield joined(separator, heading, _in_full(strike, characters))


def _in_full(strike: Struck, characters: Characters) -> str:
    """Describes an attack: its die, its verdict and what came of it."""
    attack = strike.attack
    fallback_score_note = f"No Weapons Ability, so {attack.check.score.name} is used."
    return lines(
        f"{die_line(attack.check)}: **{BLOWS[attack.blow]}**",
        check_remarks(attack.check),
        fallback_score_note if attack.used_fallback_score else "",
        _consequence(strike, characters),
    )


def _consequence(strike: Struck, characters: Characters) -> str:
    """Describes the weapon that an attack lost or the damage that it did, or "" for neither."""
    attack, landing = strike.attack, strike.landing
    if rounds := attack.weapon_lost_for_rounds:
        weapon = escaped(attack.weapon or "The weapon")
        return f"d3 = **{rounds}**: {weapon} is lost for {counted(rounds, 'round')}"
    if landing is None:
        return ""
    if attack.self_hit:  # the attacker has already taken the damage
        return hit_and_outcome_lines(characters[strike.who].with_health(strike.health), landing)
    if strike.target is None:  # show the damage roll, with no line on who takes it
        return hit_working_lines(characters[strike.who].sheet.words, landing)
    target = characters[strike.target]
    if not strike.waits:  # the target has already taken the hit, or evaded it
        return hit_and_outcome_lines(target.with_health(strike.health), landing)
    damage_steps = hit_working_lines(target.sheet.words, landing)
    return lines(damage_steps, f"{escaped(target.name)} would take **{landing.taken}**")


def _in_brief(strike: Struck, characters: Characters) -> str:
    """Describes an attack in one line, as in `Aria [37] Hit, 8`: its die and its damage."""
    outcome = BLOWS[strike.attack.blow].name
    if strike.landing:
        outcome += ", evaded" if strike.landing.evasion.evaded else f", {strike.landing.taken}"
    name = escaped(short_name(characters[strike.who].name, 12))
    return f"{name} [{strike.attack.check.natural}] {outcome}"


def _total_damage_lines(strikes: Sequence[Struck], targets: Sequence[Seen]) -> Iterator[str]:
    """Yields the damage that each target took in all, without the hits that are still waiting."""
    for target in targets:
        if total := sum(s.taken for s in strikes if s.target == target.id and not s.waits):
            yield f"In all, {damage_taken_line(target, total)}"


def _notes(events: Sequence[Event], characters: Characters) -> Iterator[str]:
    """Yields notes on attacks that were not made, and on the ammunition that is left."""

    def names_of(ids: Sequence[str]) -> str:
        return listed([c.name for c in _each_once(ids, characters)], most=4)

    held_back = [event.who for event in events if isinstance(event, HeldBack)]
    if held_back:
        yield f"With nobody left standing, {names_of(held_back)} did not attack."
    unarmed = [event for event in events if isinstance(event, Unarmed)]
    for weapon in dict.fromkeys(event.weapon for event in unarmed):
        attackers = names_of([event.who for event in unarmed if event.weapon == weapon])
        yield f"{attackers} could not use the {weapon}."
    # Each attack reports what is left, so a later event overwrites an earlier one.
    last_counts = {(e.who, e.supply): e.left for e in events if isinstance(e, Spent)}
    for (_, supply), count in last_counts.items():
        yield f"Left: {supply} x{count}"


def waiting_card(target: Seen, consent: Consent, buttons: Sequence[Button]) -> Card:
    """Returns the card for a hit that waits for its target's Evade or Apply."""
    if consent is Consent.EVADE:
        note = f"{target.name}'s player, or a GM, chooses whether to evade."
    else:
        note = f"It counts once {target.name}'s player or a GM presses Apply."
    return Card("", waiting_note(note), Tone.WAITING, buttons=buttons)


def landings_card(
    title: str, events: Sequence[Event], characters: Characters, *before: str
) -> Card:
    """Returns the card for hits that have landed. `before` are lines to put at its top."""
    hits = [event for event in events if isinstance(event, Landed)]
    full = "\n\n".join(
        hit_and_outcome_lines(characters[hit.who].with_health(hit.health), hit.landing)
        for hit in hits
    )
    targets = _each_once([hit.who for hit in hits], characters)
    brief = lines(
        f"In all: **{sum(hit.landing.taken for hit in hits)}**",
        as_many_as_fit([name_and_condition(target) for target in targets], 2_500),
    )
    note = _unreached_note(events, characters)
    return Card(title, first_that_fits(lines(*before, body, note) for body in (full, brief)))


def _unreached_note(events: Sequence[Event], characters: Characters) -> str:
    """Returns a note such as `Wolf is down, so 2 hits do not land.`, or "" if all landed."""
    unreached = [event for event in events if isinstance(event, Unreached)]
    if not unreached:
        return ""
    who, obstacle = unreached[0]
    hits = counted(len(unreached), "hit")
    verb = "do" if len(unreached) > 1 else "does"
    return italic_note(f"{characters[who].name} is {obstacle}, so {hits} {verb} not land.")
