"""`/rest`."""

from bot.actions.base.action import Done, action
from bot.actions.base.battles import battle_of, save_step
from bot.actions.base.groups import find_several
from bot.actions.base.presence import require_living
from bot.actions.base.table import Table
from bot.cards.rest import rest_card
from bot.records import logged
from bot.records.characters import PARTY
from bot.rules.battle import rest as rules
from bot.rules.refusal import Refusal
from bot.rules.text.wording import listed


@action("rests.rest")
def rest(table: Table, who: str | None, health: str | None, aep: str | None) -> Done:
    """Rests those named, or the party. `health` and `aep` are the amounts to recover, as typed."""
    table.require_gm("call a rest")
    amounts = rules.read_recovery(health, "health"), rules.read_recovery(aep, "aep")
    named = find_several(table, who or PARTY)
    resting = [character for character in named if not character.sheet.dead]
    if not resting:
        require_living(named)  # all are dead, so this refuses, naming the first
    table.left_out += [character for character in named if character.sheet.dead]
    fighting = [c.name for c in resting if table.store.fights.containing(c.id)]
    if fighting:
        raise Refusal(
            f"{listed(fighting, most=4)} cannot rest during a fight. `/fight end` it first."
        )
    outcome = save_step(table, rules.rest(battle_of(table, None, resting), *amounts, table.roll))
    card = rest_card(outcome.events, outcome.characters)
    # `Rested` events sort first (False before True), so that the log tells them as one.
    events = sorted(outcome.log_events, key=lambda event: not isinstance(event, logged.Rested))
    return Done(card, events)
