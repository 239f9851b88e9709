"""`/fight effect`, in a fight or out of one."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from bot.actions.base.action import Done, action
from bot.actions.base.battles import battle_of, save_step
from bot.actions.base.finding import ids_by_name, playing_here
from bot.actions.base.groups import find_several
from bot.actions.base.presence import is_fighting, leave_out_away_and_dead
from bot.actions.base.table import Table
from bot.cards.card import Button, Card
from bot.cards.effects import effect_lines
from bot.cards.text import as_many_as_fit, italic_note, receipt_card
from bot.records import logged
from bot.records.characters import Character
from bot.records.logged import LogEvent
from bot.records.offers import PowerEffect, RunOut
from bot.records.settings import MAX_KNOWN_EFFECTS, KnownEffect
from bot.rules.battle import timing
from bot.rules.outcomes import read_modifier
from bot.rules.refusal import Ask, Refusal, require_within
from bot.rules.sheets.effects import (
    ATTACKS,
    INCOMING,
    MAX_EFFECT_LENGTH,
    Effect,
    effect_named,
    read_signed,
)
from bot.rules.sheets.template import Template
from bot.rules.text.names import fold, hint, pick, tidy
from bot.rules.text.wording import quote


@action("fights.effect")
def effect(
    table: Table,
    who: str,
    name: str,
    lasts: int | None,
    mod: str | None = None,
    on: str | None = None,
    damage: str | None = None,
    armor: str | None = None,
    each: str | None = None,
    skip: bool | None = None,
) -> Done:
    """Puts the effect `name` on `who` for `lasts` ticks, or ends it if that is 0.

    `mod` moves the score named by `on`. `damage` and `armor` add to the bearer's, `each` changes
    its health every tick, and `skip` costs it its turns.
    """
    table.require_gm("put an effect on someone")
    name = tidy(name)
    bearers = find_several(table, who)
    require_within("An effect's length", lasts or 0, 0, MAX_EFFECT_LENGTH)
    if lasts == 0:
        return _end_effect(table, bearers, name)
    bearers = leave_out_away_and_dead(table, bearers)
    if all(option is None for option in (mod, on, damage, armor, each, skip)):
        return _put_on_by_name(table, bearers, name, lasts)
    if on and mod is None:
        raise Refusal("`on` says which score `mod` moves, so give a `mod` too, such as `+10`.")
    new_effect = Effect(
        name=name,
        mod=read_modifier(mod).amount,
        on=_score_named(on, bearers) if on else "",
        damage=read_signed(damage or "0", "damage"),
        armor=read_modifier(armor, "armor").amount,
        each=read_signed(each or "0", "each"),
        skip=bool(skip),
        left=lasts,
    )
    done = _put_on(table, new_effect, bearers)
    return _also_for_new_copies(table, done, new_effect, bearers)


def _put_on_by_name(
    table: Table, bearers: Sequence[Character], name: str, lasts: int | None
) -> Done:
    """Puts on an effect given only by name, which does what it did when that name was last used.

    `lasts` is a new length in ticks. With it, a bearer who has the effect already keeps theirs,
    and only its length changes.
    """
    known = table.store.effects.get(fold(name))
    remembered = known.effect if known else Effect(name=name)
    effect = remembered.but(left=lasts) if lasts else remembered
    done = _put_on(table, effect, bearers, only_extend=bool(lasts))

    name_and_length_only = Effect(name=remembered.name, left=lasts)
    has_numbers = effect != name_and_length_only
    all_keep_theirs = lasts and all(effect_named(b.sheet.effects, name) for b in bearers)
    if has_numbers and not all_keep_theirs:
        done = _with_note(done, "It has the same numbers as last time.")
    return _also_for_new_copies(table, done, effect, bearers)


def scores_of(bearers: Sequence[Character]) -> list[str]:
    """Returns the names that the `on` option accepts."""
    names = [ATTACKS, INCOMING]
    for bearer in bearers:
        usual_attack_score = bearer.sheet.words.attack
        for score in (*bearer.sheet.score_names(), usual_attack_score):
            # `Speed x3` gives `Speed`, and `Strength skill` gives `Strength`.
            name, _, _ = score.removesuffix(" skill").partition(" x")
            names.append(name)
    return list(dict.fromkeys(names))


def _score_named(typed: str, bearers: Sequence[Character]) -> str:
    """Returns the full name of the score that was typed for the `on` option."""
    scores = scores_of(bearers)
    typed = INCOMING if fold(typed) == "incoming attacks" else typed
    score = pick(bearers[0].sheet.proper_name(typed), scores, option="on")
    if score:
        return score
    raise Refusal(f"None of them has a score {quote(typed)}.{hint(typed, scores)}")


def _put_on(
    table: Table, new_effect: Effect, bearers: Sequence[Character], *, only_extend: bool = False
) -> Done:
    """Puts the effect on the bearers, and remembers it under its name.

    With `only_extend`, one who has an effect of that name keeps it, and just gets the new length.
    """
    _remember(table, new_effect)
    bearers_by_effect = (
        _grouped_by_effect(bearers, new_effect) if only_extend else {new_effect: bearers}
    )
    rows: list[str] = []
    log_events: list[LogEvent] = []
    for effect, group in bearers_by_effect.items():
        ids = [bearer.id for bearer in group]
        battle = battle_of(table, None, group)
        had_their_turn = [who for who in ids if _has_had_their_turn(table, who)]
        outcome = save_step(table, timing.put_on(battle, ids, effect, table.roll, had_their_turn))
        rows += effect_lines(outcome.events, outcome.characters)
        log_events += outcome.log_events

    card = Card("", as_many_as_fit(rows)).with_buttons(*_run_out_button(table, bearers_by_effect))
    is_timed = new_effect.is_timed
    if is_timed and not any(table.store.fights.containing(c.id) for c in bearers):
        card = card.with_lines(italic_note("No time passes outside a fight."))
    return Done(card, log_events)


def _has_had_their_turn(table: Table, who: str) -> bool:
    """Returns whether their turn in this tick is over, in whichever scene they are fighting."""
    return any(who in fight.done for fight in table.store.fights.containing(who))


def _run_out_button(
    table: Table, bearers_by_effect: Mapping[Effect, Sequence[Character]]
) -> list[Button]:
    """Offers to make all the rolls of an effect such as poison, for those who are in no fight."""
    ids = []
    for effect, bearers in bearers_by_effect.items():
        if effect.has_rolls_left:
            ids += [c.id for c in bearers if not table.store.fights.containing(c.id)]
    return table.offer_buttons(RunOut(bearers=tuple(ids))) if ids else []


def _also_for_new_copies(
    table: Table, done: Done, effect: Effect, bearers: Sequence[Character]
) -> Done:
    """Gives the effect to future copies of the bearers too, and says so on the card of `done`.

    A template ignores an effect that is timed or skips turns, so then nothing is said.
    """
    if _write_into_templates(table, bearers, lambda template: template.with_effect(effect)):
        return _with_note(done, "New copies will start with it too.")
    return done


def _with_note(done: Done, note: str) -> Done:
    assert done.card
    return replace(done, card=done.card.with_lines(italic_note(note)))


def _grouped_by_effect(
    bearers: Sequence[Character], new_effect: Effect
) -> dict[Effect, list[Character]]:
    """Groups the bearers by the effect that each gets.

    A bearer who already has an effect of that name keeps that effect, with the new length.
    """
    groups: dict[Effect, list[Character]] = {}
    for bearer in bearers:
        existing = effect_named(bearer.sheet.effects, new_effect.name)
        effect = existing.lasting(new_effect.left) if existing else new_effect
        groups.setdefault(effect, []).append(bearer)
    return groups


def _write_into_templates(
    table: Table, bearers: Sequence[Character], change: Callable[[Template], Template]
) -> bool:
    """Applies `change` to the bearers' templates, and returns whether any changed.

    It skips companions and NPCs in a fight: what befalls them in play must not reach new copies.
    """
    changed = False
    for npc in table.store.characters.with_ids(bearer.id for bearer in bearers):
        if npc.companion or table.store.fights.containing(npc.id) or not npc.template:
            continue
        template = change(npc.template)
        if template != npc.template:
            table.store.characters.put(npc.but(template=template))
            changed = True
    return changed


def _remember(table: Table, new_effect: Effect) -> None:
    """Saves an effect for reuse by name. Past the limit, the oldest is forgotten."""
    effects = table.store.effects
    known = effects.get(fold(new_effect.name))
    # Even an identical write would keep a GM from undoing the action that last wrote this row.
    if known and known.effect == new_effect:
        return
    effects.put(KnownEffect(effect=new_effect, used=table.timestamp))
    if known is None and effects.count() > MAX_KNOWN_EFFECTS:
        effects.remove(min(effects.all(), key=lambda known: known.used))


def _end_effect(table: Table, bearers: Sequence[Character], name: str) -> Done:
    """Ends the effect called `name` on the bearers, and takes it out of their templates."""
    # An effect that has ended on an NPC can still be on the sheet that its new copies get.
    names = {e.name for c in bearers for e in (*c.sheet.effects, *c.sheet_for_a_copy().effects)}
    full_name = pick(name, names, option="name")
    if not full_name:
        raise Refusal(f"There is no {quote(name)} on them to end.{hint(name, sorted(names))}")
    ids = [bearer.id for bearer in bearers]
    battle = battle_of(table, None, bearers)
    outcome = save_step(table, timing.take_off(battle, ids, full_name, table.roll))
    template_changed = _write_into_templates(table, bearers, lambda t: t.without_effect(full_name))

    if outcome.events:  # it was on somebody's sheet
        return Done(Card("", as_many_as_fit(outcome.news)), outcome.log_events)
    if template_changed:
        log_events = [logged.EffectEnded(who=who, effect=full_name, secret=True) for who in ids]
        return Done(receipt_card(f"New copies no longer start with {full_name}."), log_events)
    raise Refusal(f"There is no {quote(name)} on them to end.")


@action("effects.from_power")
def from_power(table: Table, offer: str, target: str | None = None) -> Done:
    """Handles the button that puts on the effect of a Power that was cast.

    `target` is the GM's answer to "Whom does it reach?", which is asked if the caster named nobody.
    """
    table.require_gm("put an effect on someone")
    terms = table.use_up_offer(offer, PowerEffect)
    bearers = reached_by_power(table, terms.targets, target, terms.effect.name)
    return _put_on(table, terms.effect, leave_out_away_and_dead(table, bearers))


def reached_by_power(
    table: Table, targets: Sequence[str], typed: str | None, power: str
) -> list[Character]:
    """Returns whom the Power named `power` reaches.

    `targets` holds the ids of those whom the caster named. If there are none, the GM is asked, and
    `typed` is the GM's answer.
    """
    if typed:
        return leave_out_away_and_dead(
            table, find_several(table, typed, option="target", game="lejendary")
        )
    if not targets:
        raise Ask(f"Whom does {power} reach?", "target", _targets_to_offer(table))
    still_there = table.store.characters.with_ids(targets)
    if not still_there:
        raise Refusal(f"Those whom {power} was cast on are gone. Nothing changed.")
    return still_there


def _targets_to_offer(table: Table) -> dict[str, str]:
    """Returns whom a Power could reach, as {button's label: target}: teams, then characters."""
    here = playing_here(table, "lejendary")
    fighting = [c for c in here if is_fighting(table, c)]
    teams = {"party": "party"}
    if any(not c.owner for c in fighting):  # an NPC is fighting
        teams["foes"] = "foes"
    return teams | ids_by_name(fighting or here)


@action("effects.run_out")
def run_out(table: Table, offer: str) -> Done:
    """Handles **Run out**, which makes all the remaining rolls of an effect such as poison."""
    table.require_gm("run an effect out")
    bearer_ids = table.use_up_offer(offer, RunOut).bearers
    return _run_out(table, table.store.characters.with_ids(bearer_ids))


@action("effects.run_out_sheet")
def run_out_sheet(table: Table, character: str) -> Done:
    """Handles **Run out** on a sheet's card, which makes its effects' remaining rolls."""
    table.require_gm("run an effect out")
    return _run_out(table, [table.character(character)])


def _run_out(table: Table, bearers: Sequence[Character]) -> Done:
    """Runs the bearers' timed effects to their end. It is for use outside a fight."""
    ids = [bearer.id for bearer in bearers]
    if any(map(table.store.fights.containing, ids)):
        raise Refusal("In a fight, effects count down by themselves. Run them out after it ends.")
    outcome = save_step(table, timing.run_out(battle_of(table, None, bearers), ids, table.roll))
    if not outcome.events:
        raise Refusal("There is nothing left to run out. Nothing changed.")
    card = Card("Run out", as_many_as_fit(outcome.news))
    return Done(card, outcome.log_events)
