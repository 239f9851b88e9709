"""Same dice: making an attack or check again, after an undo, on the dice that were rolled."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from bot.actions.base.action import Done, action
from bot.actions.base.table import Table
from bot.cards.card import Button
from bot.cards.text import aside, receipt
from bot.records import logged
from bot.records.logged import LogEvent
from bot.records.offers import Offer, SameDice, UndoneDice
from bot.rules.dice.notation import Roll
from bot.rules.dice.reusing import Faces, Reusing
from bot.rules.text.wording import listed


def offer_buttons(table: Table, undone: Sequence[LogEvent]) -> list[Button]:
    """Returns the Same dice button, if the undone action was an attack, a check or a casting."""
    # A casting that was checked on somebody else's action is not that action's roll.
    casters = {event.who for event in undone if isinstance(event, logged.CastBegun)}
    attacks = [event for event in undone if isinstance(event, logged.Attacked)]
    checks = [
        event
        for event in undone
        if isinstance(event, logged.Checked) and (event.who in casters or len(undone) == 1)
    ]
    faces: dict[str, Faces] = {}
    for roll in attacks or checks:
        faces[roll.who] = (*faces.get(roll.who, ()), (roll.sides, roll.natural), *roll.later_dice)
    return table.offer_buttons(UndoneDice(attack=bool(attacks), faces=faces)) if faces else []


@action("same_dice.grant")
def grant(table: Table, offer: str) -> Done:
    table.require_gm("grant the same dice")
    undone = table.claim(offer, UndoneDice)
    table.save_offer(SameDice(attack=undone.attack, faces=undone.faces))
    names = listed([table.character(who).name for who in undone.faces], most=4)
    what = "attack" if undone.attack else "check"
    told = f"The next {what} by {names} here is made on the same dice."
    return Done(receipt(told), [logged.SameDiceGranted(who=who) for who in undone.faces])


def _grants(table: Table, *, attack: bool) -> Iterator[tuple[Offer, SameDice]]:
    for offer in table.store.open_offers(table.caller.channel, "same-dice"):
        if isinstance(offer.terms, SameDice) and offer.terms.attack == attack:
            yield offer, offer.terms


def _withdraw(table: Table, characters: Collection[str], *, attack: bool) -> None:
    for offer, terms in _grants(table, attack=attack):
        left = {who: faces for who, faces in terms.faces.items() if who not in characters}
        if not left:
            table.store.offers.remove(offer)
        elif left != terms.faces:
            table.store.offers.put(offer.but(terms=terms.but(faces=left)))


class GrantedDice:
    """The dice for one attack or check: those that a GM has granted, and otherwise new ones."""

    def __init__(self, table: Table, *, attack: bool) -> None:
        self._table, self._attack = table, attack
        self.rolls = {  # of two grants to one character, the later counts
            who: Reusing(faces, table.roll)
            for _, terms in _grants(table, attack=attack)
            for who, faces in terms.faces.items()
        }

    def roll_for(self, who: str) -> Roll:
        return self.rolls.get(who, self._table.roll)

    def used_up(self, done: Done) -> Done:
        """Withdraws the grants of those who have rolled, and says so on the card and in the log."""
        rollers = {event.who for event in done.log_events if isinstance(event, logged.ScoreRolled)}
        if granted := rollers & self.rolls.keys():
            _withdraw(self._table, granted, attack=self._attack)
        if reused := {who: list(roll.reused) for who, roll in self.rolls.items() if roll.reused}:
            done.card = done.card and done.card.with_lines(aside("On the same dice as before."))
            done.log_events = [_marked(event, reused) for event in done.log_events]
        return done


def _marked(event: LogEvent, reused: Mapping[str, list[tuple[int, int]]]) -> LogEvent:
    if isinstance(event, logged.Attacked | logged.Checked):
        die, dice = (event.sides, event.natural), reused.get(event.who, [])
        if die in dice:
            dice.remove(die)
            return event.but(reused=True)
    return event
