"""Decides what is left of each kind of record when a member is erased. It goes by ids alone."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from bot.records import logged
from bot.records.characters import Character
from bot.records.fights import Turns
from bot.records.ledger import LedgerLine
from bot.records.logged import LogEvent
from bot.records.offers import (
    Call,
    LongRoll,
    Offer,
    PendingEdits,
    SameDice,
    Secret,
    WaitingHits,
)
from bot.records.settings import KnownEffect, KnownKind, Macro, Settings, TableGame
from bot.records.stashes import Stash
from bot.rules.battle.fight import Fight
from bot.rules.value import Value


@dataclass(frozen=True)
class Forgotten:
    user: int
    characters: frozenset[str]
    present_owner_of: Callable[[str], int | None]  # takes a character's id

    def what_stays(self, record: Value) -> Value | None:
        """Returns a record without the erased member and their characters, or None to delete it."""
        match record:
            case Character() if record.id in self.characters:
                return None
            case Character():  # an old journal row may show the member as its former owner
                theirs = record.owner == self.user
                return record.but(owner=self.present_owner_of(record.id)) if theirs else record
            case Macro():
                return None if record.owner == self.user else record
            case LedgerLine() if record.character in self.characters:
                return None
            case LedgerLine():
                return record.but(by=None) if record.by == self.user else record
            case Fight():
                return self._what_stays_of_fight(record)
            case Offer():
                return self._what_stays_of_offer(record)
            case Settings() | TableGame() | KnownEffect() | KnownKind() | Stash() | Turns():
                return record
        raise NotImplementedError(f"Erasure does not know {type(record).__name__}")

    def _what_stays_of_fight(self, fight: Fight) -> Fight:
        """Returns the fight without the erased characters' castings and lost weapons.

        Their combatants stay in it, since `Turns` refers to each combatant by its index.
        """
        for combatant in fight.combatants:
            if combatant.id in self.characters:
                fight = fight.with_combatant(combatant.but(casting=None, lost=()))
        return fight

    def _what_stays_of_offer(self, offer: Offer) -> Offer | None:
        """Returns an offer without the erased member and their characters, or None to delete it."""
        if self._must_delete(offer):
            return None
        terms = offer.terms
        if isinstance(terms, WaitingHits):  # the hits stay, but not who dealt them or with what
            hits = (
                hit.but(attacker="", cause="") if hit.attacker in self.characters else hit
                for hit in terms.hits
            )
            terms = terms.but(hits=tuple(hits))
        elif isinstance(terms, Call):
            terms = self._what_stays_of_call(terms)
        return offer.but(terms=terms, user=None if offer.user == self.user else offer.user)

    def _must_delete(self, offer: Offer) -> bool:
        """Returns whether the offer is the member's own affair, or needs a character of theirs."""
        terms = offer.terms
        is_private = terms.personal or isinstance(terms, Secret | LongRoll | PendingEdits)
        if is_private and offer.user == self.user:
            return True
        if isinstance(terms, SameDice) and terms.player == self.user:  # it repeats their action
            return True
        return any(who in self.characters for who in terms.character_ids())

    def _what_stays_of_call(self, call: Call) -> Call:
        """Returns a call without the rolls of the erased characters."""
        results = {who: line for who, line in call.results.items() if who not in self.characters}
        return call.but(
            results=results,
            failed=tuple(who for who in call.failed if who in results),
            answers={who: answer for who, answer in call.answers.items() if who in results},
            # The first word of a die's `purpose` is the id of the character who rolled it.
            dice=tuple(die for die in call.dice if die.purpose.partition(" ")[0] in results),
        )

    def events_left(self, events: Iterable[LogEvent]) -> list[LogEvent]:
        """Returns another member's log events, less those about the erased characters.

        Harm that one of those characters dealt stays, without its attacker and weapon.
        """
        left: list[LogEvent] = []
        for event in events:
            if logged.subject_of(event) in self.characters:
                continue
            if isinstance(event, logged.OldSentence) and self.characters.intersection(event.about):
                continue
            if isinstance(event, logged.Harmed) and event.attacker in self.characters:
                left.append(event.but(attacker="", weapon=""))
            else:
                left.append(event)
        return left
