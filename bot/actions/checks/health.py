"""`/hp`, `/soak`, and the Apply button for healing from another player."""

from collections.abc import Container, Sequence

from bot.actions.base.action import Done, action
from bot.actions.base.battles import battle_of, save_step
from bot.actions.base.calls import claim_the_impaled
from bot.actions.base.groups import named_or_own
from bot.actions.base.presence import require_living
from bot.actions.base.table import Table
from bot.actions.checks.pools import (
    Change,
    pools_changed,
    read_pool_change,
    roll_amount,
    sign_of,
)
from bot.cards.attacks import landings_card
from bot.cards.card import Card
from bot.cards.health import healing_card, name_and_condition
from bot.cards.text import escaped, lines
from bot.records import logged
from bot.records.characters import Character
from bot.records.offers import PendingHealing
from bot.records.redaction import all_seen
from bot.rules.battle import attacks
from bot.rules.battle.events import WaitingHit
from bot.rules.damage import Damage
from bot.rules.extacy.combat import IMPALED_DAMAGE
from bot.rules.outcomes import Hit
from bot.rules.refusal import Refusal, offering_spellings_for
from bot.rules.sheets.pool import Pool
from bot.rules.text.wording import listed


@action("health.hp")
def hp(table: Table, change: str, who: str | None) -> Done:
    """Applies a `change` of health, such as `-5`, to `who`.

    A `+` for another player's character is only offered, and waits for its Apply button.
    """
    characters = _without_companions(table, named_or_own(table, who))
    has_a_plus = sign_of(change) == "+"
    for character in characters:
        may_be_offered_healing = has_a_plus and not character.npc
        if not may_be_offered_healing:
            table.require_control(character)

    pools = _health_pools(table, characters)
    delta = read_pool_change(table, change)
    healed = [c for c, pool in pools if has_a_plus or delta.applied_to(pool).current > pool.current]
    require_living(healed)  # the dead cannot be healed

    done = _change_callers_own(table, characters, delta)
    # Any whom the caller does not control are other players' characters, who are being healed.
    friends = [character for character, _ in pools if not table.controls(character)]
    return _with_healing_offers(table, done, friends, delta) if friends else done


def _without_companions(table: Table, characters: list[Character]) -> list[Character]:
    """Leaves out companions, who are NPCs, when a player names them with players' characters."""
    if table.is_gm or all(character.npc for character in characters):
        return characters
    table.left_out += [character for character in characters if character.companion]
    return [character for character in characters if not character.companion]


def _health_pools(table: Table, characters: Sequence[Character]) -> list[tuple[Character, Pool]]:
    """Returns those who have health, each with its pool, and refuses if nobody has."""
    pools = [(c, pool) for c in characters if (pool := c.sheet.health)]
    if not pools:
        pool_name = characters[0].sheet.words.health
        raise Refusal(
            f"{characters[0].name} has no {pool_name} to track. "
            f"Add it with `/character edit`, as in `{pool_name.lower()} 30`."
        )
    table.left_out += [character for character in characters if not character.sheet.health]
    return pools


def _change_callers_own(table: Table, characters: Sequence[Character], delta: Change) -> Done:
    """Applies `delta` to those of `characters` who have health, and whom the caller controls."""
    is_harm = delta.amount < 0 and not delta.sets
    # In Extacy, those who rolled 100 to evade this harm are impaled, and take a little more.
    impaled = claim_the_impaled(table, characters) if is_harm else set()
    if impaled:
        names = listed([c.name for c in characters if c.id in impaled])
        note = escaped(f"Evade of 100: {IMPALED_DAMAGE} more for {names}")
        delta = delta._replace(working=lines(delta.working, note))

    changes = []  # each is (character, health before, health after)
    for character in filter(table.controls, characters):
        if before := character.sheet.health:
            extra_damage = _impaling_damage(character, impaled)
            after = delta.applied_to(before).plus(-extra_damage)
            changes.append((character, before, after))
    amounts = {c.id: after.current - before.current for c, before, after in changes}
    battle = battle_of(table, None, [c for c, _, _ in changes])
    outcome = save_step(table, attacks.add_health(battle, amounts, table.roll))

    # The characters are loaded again, so that the card shows them as the step has left them.
    changes_as_saved = [(table.character(c.id), before, after) for c, before, after in changes]
    pool_name = characters[0].sheet.words.health
    done = pools_changed(table, logged.HealthChanged, pool_name, delta, changes_as_saved)
    # `done` already logs each change of health, so take only who went down from the step's events.
    falls = (event for event in outcome.log_events if isinstance(event, logged.Fell))
    done.log_events = [*done.log_events, *falls]
    return done


def _impaling_damage(character: Character, impaled: Container[str]) -> int:
    """Returns the extra damage for an evade roll of 100. `impaled` has the ids of its rollers."""
    return IMPALED_DAMAGE if character.id in impaled else 0


def _with_healing_offers(
    table: Table, done: Done, friends: Sequence[Character], delta: Change
) -> Done:
    """Adds a card for each of `friends`, whose Apply button heals them by `delta`.

    `done` is the change to the caller's own characters. Its card is dropped if there were none.
    """
    if delta.amount <= 0:
        raise Refusal(f"That heals nothing, so there is nothing to offer {friends[0].name}.")
    changed_anyone = bool(done.log_events)
    cards = [done.card] if changed_anyone and done.card else []
    for friend in all_seen(friends):
        buttons = table.offer_buttons(PendingHealing(target=friend.id, amount=delta.amount))
        cards.append(healing_card(table.caller.name, friend, delta.amount, delta.working, buttons))
    offered = [logged.HealingOffered(who=friend.id, amount=delta.amount) for friend in friends]
    return Done(cards[0], [*done.log_events, *offered], done.undoer, notices=cards[1:])


@action("health.apply_healing")
def apply_healing(table: Table, offer: str) -> Done:
    pending = table.use_up_offer(offer, PendingHealing)
    target = table.character(pending.target)
    table.require_control(target)
    require_living([target])
    battle = battle_of(table, None, [target])
    outcome = save_step(table, attacks.add_health(battle, {target.id: pending.amount}, table.roll))
    card = Card(f"Healed by {pending.amount}", name_and_condition(outcome.characters[target.id]))
    return Done(card, [logged.Healed(who=target.id, amount=pending.amount), *outcome.log_events])


@action("extacy.soak")
def soak(table: Table, damage: str, who: str | None) -> Done:
    """Deals the typed `damage` as a hit, so that armor reduces it."""
    characters = named_or_own(table, who)
    for character in characters:
        table.require_control(character)
    with offering_spellings_for(option="damage"):  # a mistyped roll becomes a question
        amount = roll_amount(table, damage)
    is_a_negative_number = amount.value < 0 and not amount.rolled  # `d4-3` may fairly roll below 0
    if sign_of(damage) == "-" or is_a_negative_number:
        raise Refusal("Give the damage without a minus sign, as in `8` or `2d4`.")

    already_rolled = Damage((), amount.value)  # no dice, only a number
    impaled = claim_the_impaled(table, characters)
    hits = []
    for character in characters:
        hit = Hit(damage=already_rolled, extra=_impaling_damage(character, impaled))
        hits.append((character.id, WaitingHit(hit=hit)))  # the form that `land` takes
    battle = battle_of(table, None, characters)
    outcome = save_step(table, attacks.land(battle, hits, table.roll, even_if_down=True))

    names = listed([character.name for character in characters], most=3)
    title = f"{names} {'soaks' if len(characters) == 1 else 'soak'}"
    card = landings_card(title, outcome.events, outcome.characters, amount.working)
    return Done(card, outcome.log_events)
