"""`/hp`, `/soak`, and the Apply button for harm or healing from another player."""

from collections.abc import Sequence

from bot.actions.base.action import Done, action
from bot.actions.base.battles import battle_of, save_step
from bot.actions.base.finding import require_living, subjects
from bot.actions.base.table import Table
from bot.actions.checks.pools import Change, pools_changed, read_change, roll_amount
from bot.cards.attacks import landings_card
from bot.cards.card import Card
from bot.cards.health import healing_card, status, takes
from bot.records import logged
from bot.records.characters import Character
from bot.records.logged import LogEvent
from bot.records.offers import PendingHarm, PendingHealing, Strike
from bot.records.redaction import Seen, all_seen
from bot.rules.battle import attacks
from bot.rules.damage import Damage
from bot.rules.outcomes import Hit
from bot.rules.refusal import Refusal, respelling
from bot.rules.text.normalize import normalized
from bot.rules.text.wording import listed


@action("health.hp")
def hp(table: Table, change: str, who: str | None) -> Done:
    characters = subjects(table, who)
    heals = normalized(change).lstrip().startswith("+")
    for character in characters:
        if character.npc or not heals:
            table.require_control(character)
    what = characters[0].sheet.words.health
    pools = [(c, pool) for c in characters if (pool := c.sheet.health)]
    if not pools:
        raise Refusal(
            f"{characters[0].name} has no {what} to track. "
            f"Add it with `/character edit`, as in `{what.lower()} 30`."
        )
    table.left_out += [character for character in characters if not character.sheet.health]
    delta = read_change(table, change)
    require_living(c for c, pool in pools if heals or delta.on(pool).current > pool.current)
    own = [(c, pool, delta.on(pool)) for c, pool in pools if table.controls(c)]
    amounts = {c.id: now.current - was.current for c, was, now in own}
    battle = battle_of(table, None, [c for c, _, _ in own])
    outcome = save_step(table, attacks.add_health(battle, amounts, table.roll))
    changed = [(table.character(c.id), was, now) for c, was, now in own]
    done = pools_changed(table, logged.HealthChanged, what, delta, changed)
    falls = (event for event in outcome.log_events if isinstance(event, logged.Fell))
    done.log_events = [*done.log_events, *falls]
    return _offering(table, done, [c for c, _ in pools if not table.controls(c)], delta)


def _offering(table: Table, done: Done, friends: Sequence[Character], delta: Change) -> Done:
    """Adds to `done` an offer of healing for each character that the caller does not control."""
    if friends and delta.amount <= 0:
        raise Refusal(f"That heals nothing, so there is nothing to offer {friends[0].name}.")
    cards = [done.card] if done.log_events and done.card else []
    for friend in all_seen(friends):
        buttons = table.offer_buttons(PendingHealing(target=friend.id, amount=delta.amount))
        cards.append(healing_card(table.caller.name, friend, delta.amount, delta.working, buttons))
    offered = [logged.HealingOffered(who=friend.id, amount=delta.amount) for friend in friends]
    return Done(cards[0], [*done.log_events, *offered], done.undoer, cards[1:])


@action("health.apply_harm")
def apply_harm(table: Table, offer: str) -> Done:
    pending = table.claim(offer, PendingHarm)
    target, log_events = _applied(table, pending.target, -pending.amount)
    strikes = pending.strikes or [Strike(damage=pending.amount)]
    took = (
        logged.Harmed(who=target.id, damage=s.damage, attacker=s.attacker, weapon=s.weapon)
        for s in strikes
    )
    return Done(Card("Applied", takes(target, pending.amount)), [*took, *log_events])


@action("health.apply_healing")
def apply_healing(table: Table, offer: str) -> Done:
    pending = table.claim(offer, PendingHealing)
    target, log_events = _applied(table, pending.target, pending.amount)
    healed = logged.Healed(who=target.id, amount=pending.amount)
    return Done(Card(f"Healed by {pending.amount}", status(target)), [healed, *log_events])


def _applied(table: Table, who: str, amount: int) -> tuple[Seen, list[LogEvent]]:
    target = table.character(who)
    table.require_control(target)
    if amount > 0:
        require_living([target])
    outcome = save_step(
        table, attacks.add_health(battle_of(table, None, [target]), {who: amount}, table.roll)
    )
    return outcome.characters[who], outcome.log_events


@action("extacy.soak")
def soak(table: Table, damage: str, who: str | None) -> Done:
    characters = subjects(table, who)
    for character in characters:
        table.require_control(character)
    with respelling("damage"):
        amount = roll_amount(table, damage)
    if normalized(damage).lstrip().startswith("-") or (amount.value < 0 and not amount.rolled):
        raise Refusal("Give the damage without a minus sign, as in `8` or `2d4`.")
    hits = [(character.id, Hit(damage=Damage((), amount.value))) for character in characters]
    outcome = save_step(table, attacks.land(battle_of(table, None, characters), hits, table.roll))
    names = listed([character.name for character in characters], most=3)
    title = f"{names} {'soaks' if len(characters) == 1 else 'soak'}"
    card = landings_card(title, outcome.events, outcome.characters, amount.working)
    return Done(card, outcome.log_events)
