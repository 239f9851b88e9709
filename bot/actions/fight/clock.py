"""After any action, each fight that it touched moves on to whoever is waited for."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bot.actions.base.battles import battle_of, saved
from bot.actions.base.table import Table
from bot.actions.fight import telling
from bot.actions.fight.tracker import live_card
from bot.cards.card import Card
from bot.cards.news import news_lines
from bot.records.log import Deed, Did
from bot.rules.battle import clock
from bot.rules.battle.battle import Battle
from bot.rules.battle.fight import Fight

FOES_DOWN, ROUND_OVER = "foes down", "round over"


class Moved(NamedTuple):
    channel: int
    card: Card | None  # None if the fight is over
    news: Sequence[str] = ()
    notices: Sequence[Card] = ()
    deeds: Sequence[Deed] = ()


def keep_time(table: Table, deeds: Sequence[Deed], *, undoing: bool) -> Iterator[Moved]:
    store = table.store
    channels = store.fights.written() | set(store.fights.holding(store.characters.before))
    harmed = {deed.who for deed in deeds if _is_harm(deed)}
    affected = store.characters.those(d.who for d in deeds if d.did is Did.EFFECT_ON)
    harmed |= {character.id for character in affected if not character.sheet.can_act}
    for channel in sorted(channels):
        if fight := store.fights.get(channel):
            yield _move_on(table, fight, harmed, undoing=undoing)
        else:
            telling.withdraw_rulings(table, channel, None)
            yield Moved(channel, None)
    if store.offers.before and table.fight and table.caller.channel not in channels:
        yield Moved(table.caller.channel, live_card(table, table.fight))  # for what waits


def _is_harm(deed: Deed) -> bool:
    lower = deed.now and deed.was is not None and deed.now.current < deed.was
    return bool(deed.did is Did.POOL and deed.what != "AEP" and lower)


def _move_on(table: Table, fight: Fight, harmed: set[str], *, undoing: bool) -> Moved:
    battle = battle_of(table, fight)
    # An undo only puts things back. Moving on could roll dice, even in another channel's fight.
    battle, events = (battle, ()) if undoing else clock.settle(battle, table.roll, harmed)
    assert battle.fight
    waits_for = _waits_for(battle, battle.fight)
    fight = battle.fight.but(announced=waits_for)
    outcome = saved(table, (battle.after(fight, battle.sheets), events))
    notices = list(telling.casting_cards(table, outcome))
    if not undoing:
        telling.withdraw_rulings(table, fight.channel, fight)
    card = live_card(table, fight, outcome.battle)
    if waits_for != table.store.fights.announced_before(fight.channel):
        card = card.pinging(_waited_for(table, outcome.battle, fight))
    elsewhere = fight.room if fight.channel != table.caller.channel else 0
    deeds = [deed.but(room=elsewhere) for deed in outcome.deeds]
    return Moved(fight.channel, card, news_lines(events, outcome.characters), notices, deeds)


def _waits_for(battle: Battle, fight: Fight) -> str:
    if battle.foes_are_down:
        return FOES_DOWN
    return fight.turn(battle.up) if battle.up or not battle.able else ROUND_OVER


def _waited_for(table: Table, battle: Battle, fight: Fight) -> list[int | None]:
    """A ruling has had its ping, and a GM who is at the table needs none for the foes' turn."""
    if fight.announced in (FOES_DOWN, ROUND_OVER):
        return [*table.gm_to_ping(fight.room)]
    up = [table.character(combatant.id) for combatant in battle.up if not combatant.casting]
    gm = table.gm_to_ping(fight.room) if any(character.npc for character in up) else []
    return [*(c.owner for c in up), *(user for user in gm if user != table.caller.user)]
