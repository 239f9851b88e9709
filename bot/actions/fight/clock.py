"""Advancing each fight that an action touched, until it has to wait for someone."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bot.actions.base.battles import battle_of, save_step
from bot.actions.base.table import Table
from bot.actions.fight import casting_cards
from bot.actions.fight.tracker import current_tracker
from bot.cards.card import Card
from bot.records.logged import LogEvent
from bot.rules.battle import clock
from bot.rules.battle.battle import Battle
from bot.rules.battle.events import Event
from bot.rules.battle.fight import Fight
from bot.store.store import Store

FOES_DOWN, ROUND_OVER = "foes down", "round over"


class FightUpdate(NamedTuple):
    channel: int
    card: Card | None  # None if the fight is over
    news: Sequence[str] = ()
    notices: Sequence[Card] = ()
    log_events: Sequence[LogEvent] = ()


def advance_fights(table: Table, *, undoing: bool) -> Iterator[FightUpdate]:
    """Moves on each fight that the action touched, and yields its update.

    With `undoing`, the trackers are only redrawn.
    """
    store = table.store
    advanced: set[int] = set()
    # Moving one fight on can harm someone in another, so the set is made afresh each time.
    while channels_left := _channels_of_touched_fights(store) - advanced:
        channel = min(channels_left)
        advanced.add(channel)
        fight = store.fights.get(channel)
        if fight:
            yield _redraw(table, fight) if undoing else _move_on(table, fight)
        else:  # the action ended this fight, so its ruling buttons and its tracker go
            casting_cards.withdraw_rulings(table, channel)
            yield FightUpdate(channel, card=None)
    changed_offers = store.offers.written_keys()
    # The tracker shows waiting offers, so it is redrawn if any offer has changed.
    if changed_offers and table.fight and table.scene not in advanced:
        yield FightUpdate(table.scene, current_tracker(table, table.fight))


def _channels_of_touched_fights(store: Store) -> set[int]:
    """Returns the channels of the fights that the action has changed, or changed anyone in."""
    changed_characters = store.characters.written_keys()
    return {*store.fights.written(), *store.fights.involving(changed_characters)}


def _move_on(table: Table, fight: Fight) -> FightUpdate:
    """Advances a fight until someone must act, reacting to the action's events so far."""
    battle, events = clock.settle(battle_of(table, fight), table.roll, table.battle_events)
    update = _save_and_show(table, battle, events)
    # A GM's buttons for ruling on a harmed caster are removed once that casting is over.
    casting_cards.withdraw_rulings(table, fight.channel)
    return update


def _redraw(table: Table, fight: Fight) -> FightUpdate:
    """Shows a fight as an undo has left it. Moving it on could roll dice, so that is not done."""
    return _save_and_show(table, battle_of(table, fight), events=())


def _save_and_show(table: Table, battle: Battle, events: Sequence[Event]) -> FightUpdate:
    """Saves a step of a fight's clock, and returns its tracker, news and log events."""
    assert battle.fight
    # `announced` records what the fight waits for, so that each turn is pinged only once.
    fight = battle.fight.but(announced=_waits_for(table, battle, battle.fight))
    battle = battle.after(fight=fight, sheets=battle.sheets)
    outcome = save_step(table, (battle, events))
    notices = list(casting_cards.cards_for(table, outcome))

    card = current_tracker(table, fight, battle)
    if fight.announced != table.store.fights.announced_before_this_action(fight.channel):
        card = card.pinging(_users_to_ping(table, battle, fight))
    log_events = outcome.log_events
    if fight.channel != table.scene:  # they belong in the log of the fight's own room
        log_events = [event.but(room=fight.room) for event in log_events]
    return FightUpdate(fight.channel, card, outcome.news, notices, log_events)


def _waits_for(table: Table, battle: Battle, fight: Fight) -> str:
    """Returns a key for what the fight waits for, such as a turn's id.

    It is saved with the fight. When it differs from the last one saved, someone is pinged.
    """
    if battle.foes_are_down:
        return FOES_DOWN
    if not battle.up and battle.able:  # it is nobody's turn, though some can still fight
        return ROUND_OVER
    # With `any_order`, the turn's id is the same all round. So that the GM is pinged once the
    # players have all acted, the key then gains a suffix.
    only_npcs_are_left = fight.any_order and all(table.character(c.id).npc for c in battle.up)
    turn = fight.turn_id(battle.up)
    return f"{turn} npcs" if only_npcs_are_left else turn


def _users_to_ping(table: Table, battle: Battle, fight: Fight) -> list[int]:
    """Returns the users whom the fight waits for. A character in mid-casting needs no ping.

    An NPC's turn pings the GM, unless that GM is the caller.
    """
    if fight.announced in (FOES_DOWN, ROUND_OVER):  # it is nobody's turn, so the GM must act
        return table.gm_to_ping(fight)
    up = [table.character(combatant.id) for combatant in battle.up if not combatant.casting]
    users = [character.owner for character in up if character.owner]
    if any(character.npc for character in up):
        users += [gm for gm in table.gm_to_ping(fight) if gm != table.caller.user]
    return users
