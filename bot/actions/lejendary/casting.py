"""`/cast`, and the GM's rulings on a casting."""

from collections.abc import Sequence

from bot.actions.base.action import Done, action
from bot.actions.base.battles import battle_of, save_step
from bot.actions.base.finding import acting_character, id_list, ids_by_name
from bot.actions.base.presence import (
    ask_if_all_down,
    ask_if_down,
    combatants,
    leave_out_away_and_dead,
    require_game,
    require_living,
)
from bot.actions.base.table import STALE, Table
from bot.actions.fight import casting_cards
from bot.actions.fight.actors import who_acts
from bot.actions.fight.attacks import targets_named
from bot.actions.fight.consent import harmed_at_once, with_waiting_hits
from bot.actions.fight.effects import reached_by_power
from bot.actions.fight.scenes import fight_to_act_in
from bot.actions.lejendary.powers import GAME, avatar_of
from bot.cards.card import Card
from bot.cards.checks import check_card
from bot.cards.powers import applied_card, begun_card
from bot.cards.text import escaped, lines
from bot.records import logged
from bot.records.battle_log import check_event
from bot.records.characters import Character
from bot.records.logged import LogEvent
from bot.records.offers import Interruption, Options, PowerDice, SameDice
from bot.records.redaction import all_seen, seen_check
from bot.rules.battle import casting, marked_dice
from bot.rules.battle.events import Stop
from bot.rules.battle.fight import Casting, Fight
from bot.rules.lejendary.powers import Power
from bot.rules.outcomes import Does, Modifier, read_modifier
from bot.rules.refusal import Ask, Refusal


@action("powers.cast")
def cast(
    table: Table,
    power: str,
    target: str | None,
    mod: str | None,
    who: str | None,
    score: str | None = None,
) -> Done:
    """Runs `/cast`. `score` is rolled in place of the Power's Ability, if the caster lacks that."""
    caster, *others = who_acts(table, who, GAME)
    if others:
        raise Ask("Which of them casts it?", "who", ids_by_name([caster, *others]))
    chosen = avatar_of(caster).power(power, option="power")
    return cast_on(table, caster, chosen, targets_named(table, target, GAME), mod, score)


def cast_on(
    table: Table,
    caster: Character,
    power: Power,
    targets: Sequence[Character],
    mod: str | None,
    score: str | None,
) -> Done:
    """Begins casting the Power. `score` names one to roll in place of the Power's Ability."""
    avatar = avatar_of(caster)
    _require_possible(table, caster, power, targets)
    ask_if_down(table, caster, "Cast anyway")
    if _is_hostile(power, caster, targets):
        ask_if_all_down(table, targets, "Cast anyway")
    if not score and power.ability not in avatar.abilities:
        question = f"{caster.name} has no {power.ability}. Which score does the GM allow?"
        raise Ask(question, "score", avatar.score_names())

    fight = fight_to_act_in(table, caster)
    score_to_roll = avatar.score(score or power.ability)
    target_ids = [target.id for target in targets]
    first_count = fight.tick if fight else 0
    planned = avatar.casting(power, score_to_roll, read_modifier(mod), target_ids, first_count)
    if fight and planned.last_count > fight.tick:  # its check comes in a later action
        planned = planned.but(undone_dice=tuple(table.roll.earlier))
    done = _begin(table, caster, planned, targets)

    # The options with which a GM can cast it again, on the same dice.
    options: Options = {
        "power": power.name,
        "target": id_list(targets) or None,
        "mod": mod,
        "who": caster.id,
    }
    if score:
        options["score"] = score
    done.same_dice = SameDice(action=cast.name, options=options)
    return done


def _require_possible(
    table: Table, caster: Character, power: Power, targets: Sequence[Character]
) -> None:
    """Refuses a casting that cannot be made."""
    harms_or_heals = bool(power.does)
    require_living([caster, *targets] if harms_or_heals else [caster])
    _require_ready(caster, power)
    require_game(GAME, targets)
    # In a fight, a casting of several Counts is broken off whenever its caster is down.
    takes_several_counts = power.cost.counts > 1
    if caster.sheet.down and takes_several_counts and fight_to_act_in(table, caster):
        raise Refusal(f"{caster.name} is down, so {power.name} would be interrupted at once.")


def _is_hostile(power: Power, caster: Character, targets: Sequence[Character]) -> bool:
    """Returns whether the Power harms or, if it has no mark, is aimed only at opponents."""
    if power.does:
        return power.does != "heals"
    return all(target.is_foe != caster.is_foe for target in targets)


def _require_ready(caster: Character, power: Power) -> None:
    """Refuses a Power that is not on a Memory Tablet, or that the caster lacks the AEPs for."""
    avatar = avatar_of(caster)
    if not avatar.can_cast(power):
        raise Refusal(f"{power.name} is not on a Memory Tablet. `/powers` can `inscribe` it.")
    left = avatar.aeps.current if avatar.aeps else 0
    if left < power.cost.aeps:
        raise Refusal(
            f"{power.name} costs {power.cost.aeps} AEPs, and {caster.name} has {left}. "
            "They come back with `/aep`."
        )


def _begin(table: Table, caster: Character, planned: Casting, targets: Sequence[Character]) -> Done:
    """Pays for the casting and starts it. If the Power goes off now, the card shows its check."""
    # `at_once` lists the targets whose harm will not wait for an Apply button.
    begun = planned.but(at_once=harmed_at_once(table, targets))
    battle = battle_of(table, fight_to_act_in(table, caster), [caster, *targets])
    step = casting.cast(battle, caster.id, begun, table.roll, as_foe=caster.is_foe)
    outcome = save_step(table, step)
    cards = list(casting_cards.cards_for(table, outcome))
    if not cards:  # the Power has not gone off yet
        cards = [begun_card(outcome.characters[caster.id], begun, all_seen(targets))]
    card, *more = cards
    return Done(card.with_lines(*outcome.irregularity_lines), outcome.log_events, notices=more)


_WAYS: dict[str, Does] = {"harm": "harms", "pierce": "harms pierces", "heal": "heals"}


@action("powers.apply_power")
def apply_power(table: Table, offer: str, way: str, target: str | None = None) -> Done:
    """Applies a Power's rolled dice to its targets. `way` is "harm", "pierce" or "heal".

    If the caster named no targets, the GM is asked for them, and `target` is the GM's answer.
    """
    table.require_gm("apply a Power's dice")
    dice = table.use_up_offer(offer, PowerDice)
    targets = reached_by_power(table, dice.targets, typed=target, power=dice.power)
    if way == "heal":  # of several targets, the away and the dead are left out
        targets = leave_out_away_and_dead(table, targets)
        require_living(targets)
    return _land(table, dice, _WAYS[way], targets)


@action("powers.aim")
def aim(table: Table, offer: str, target: str | None = None) -> Done:
    """Redirects a Power to a new target, because its first one has gone down."""
    dice = table.use_up_offer(offer, PowerDice)
    table.require_control(table.character(dice.caster))
    if target is None:
        enemies = casting_cards.enemies_of(table, dice.caster, table.fight)
        others = (c for c in (*enemies, *combatants(table)) if not c.sheet.down)
        answers = ids_by_name(c for c in others if c.id != dice.caster)
        if not answers:
            raise Refusal("Nobody is left to turn it on. Press Dismiss.")
        raise Ask(f"Whom does {dice.power} reach instead?", "target", answers)
    chosen = table.character(target)
    if chosen.sheet.down:
        raise Refusal(f"{chosen.name} has gone down meanwhile. Choose another target.")
    done = _land(table, dice, dice.does or "harms", [chosen])
    assert done.card
    buttons = casting_cards.effect_button(table, dice.power, [chosen.id], table.battle_events)
    done.card = done.card.with_buttons(*buttons)
    return done


def _land(table: Table, dice: PowerDice, does: Does, targets: Sequence[Character]) -> Done:
    """Applies a Power's rolled dice to the targets, as the harm or healing that `does` says."""
    require_game(GAME, targets)
    marked = marked_dice.MarkedDice(dice.caster, dice.power, does, dice.amount, dice.margin)
    ids = [target.id for target in targets]
    battle = battle_of(table, fight=None, others=targets)
    step = marked_dice.apply(battle, marked, ids, harmed_at_once(table, targets), table.roll)
    outcome = save_step(table, step)
    card = applied_card(dice.power, does, dice.amount, outcome.events, outcome.characters)
    card, *more = with_waiting_hits(table, card, outcome.unredacted_events, paid_with="AEPs")
    return Done(card, outcome.log_events, notices=more)


def _casting_under_way(
    fight: Fight | None, caster: str, last_count: int | None
) -> tuple[Fight, Casting]:
    """Returns the fight and the casting of the character whose id is `caster`, or refuses.

    `last_count`, if given, is the Count on which that casting must end. A button passes it, so
    that an old button cannot reach a newer casting.
    """
    combatant = fight.get(caster) if fight else None
    begun = combatant.casting if combatant else None
    if fight and begun and last_count in (None, begun.last_count):
        return fight, begun
    raise Refusal("That casting is not under way any more. Nothing changed.")


@action("powers.interrupt")
def interrupt(table: Table, offer: str, way: str) -> Done:
    """Carries out a GM's ruling on a casting that may be interrupted.

    `way` is "on" to let it go on, or "check" to let a Health check decide. Any other stops it.
    """
    table.require_gm("rule on an interruption")
    terms = table.use_up_offer(offer, Interruption)
    fight, begun = _casting_under_way(table.fight, terms.caster, terms.last_count)
    if fight.id != terms.fight:
        raise Refusal(STALE)
    caster = table.character(terms.caster)

    health_check = None
    if way == "check":
        health = caster.sheet.score("Health")
        health_check = caster.sheet.check(health, Modifier(), table.roll, table.switches)
    log_events: list[LogEvent]
    if way == "on" or (health_check and health_check.success):
        save_step(table, casting.carry_on(battle_of(table, fight), caster.id, table.roll))
        text, log_events = escaped(f"{begun.power} goes on."), [logged.CarriedOn(who=caster.id)]
    else:
        text, log_events = _stop_casting(table, fight, caster, Stop.INTERRUPTED)

    if health_check is None:
        return Done(Card("", text), log_events)
    card = check_card(f"{caster.name} checks Health", seen_check(health_check, caster), text)
    return Done(card, [check_event(caster.id, health_check), *log_events])


def _stop_casting(
    table: Table, fight: Fight, caster: Character, reason: Stop
) -> tuple[str, list[LogEvent]]:
    """Stops the casting. Returns the text for the card, and the events for the log."""
    outcome = save_step(table, casting.stop(battle_of(table, fight), caster.id, reason, table.roll))
    return lines(*outcome.news), outcome.log_events


@action("powers.cancel")
def cancel(table: Table, who: str | None) -> Done:
    """Runs `/fight cancel`, which gives up whatever Power the character is casting."""
    return _cancel(table, acting_character(table, who, GAME))


@action("powers.cancel_pressed")
def cancel_pressed(table: Table, caster: str, last_count: int) -> Done:
    """Handles **Cancel casting**. `last_count`, the Count on which it ends, says which casting."""
    character = table.character(caster)
    table.require_control(character)
    return _cancel(table, character, last_count)


def _cancel(table: Table, caster: Character, last_count: int | None = None) -> Done:
    """Gives up the caster's casting. With `last_count`, only one that ends on that Count."""
    fight, _ = _casting_under_way(table.fight, caster.id, last_count)
    text, log_events = _stop_casting(table, fight, caster, Stop.CANCELLED)
    return Done(Card("", text), log_events)
