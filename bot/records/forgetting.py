"""Decides what is left of each kind of record when a member is erased. It goes by ids alone."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import ClassVar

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
    ERASED: ClassVar[list[LogEvent]] = [logged.Erased()]

    user: int
    characters: frozenset[str]
    owner_of: Callable[[str], int | None]  # gives a character's present owner

    def what_stays(self, record: Value) -> Value | None:
        """Returns a record without the erased member and their characters, or None to delete it."""
        match record:
            case Character() if record.id in self.characters:
                return None
            case Character():  # an old journal row may show the member as its former owner
                theirs = record.owner == self.user
                return record.but(owner=self.owner_of(record.id)) if theirs else record
            case Macro():
                return None if record.owner == self.user else record
            case LedgerLine() if record.character in self.characters:
                return None
            case LedgerLine():
                return record.but(by=None) if record.by == self.user else record
            case Fight():
                return self._fight(record)
            case Offer():
                return self._offer(record)
            case Settings() | TableGame() | KnownEffect() | KnownKind() | Stash() | Turns():
                return record
        raise NotImplementedError(f"Erasure does not know {type(record).__name__}")

    def _fight(self, fight: Fight) -> Fight:
        """Returns the fight without the erased characters' castings and lost weapons.

        Their combatants stay in it, since `Turns` refers to each combatant by its index.
        """
        for combatant in fight.combatants:
            if combatant.id in self.characters:
                fight = fight.with_combatant(combatant.but(casting=None, lost=()))
        return fight

    def _offer(self, offer: Offer) -> Offer | None:
        """Returns an offer without the erased member and their characters, or None to delete it."""
        terms = offer.terms
        theirs = offer.user == self.user
        is_private = terms.personal or isinstance(terms, Secret | LongRoll | PendingEdits)
        if theirs and is_private:
            return None
        if not self.characters.isdisjoint(terms.character_ids()):
            return None
        if isinstance(terms, SameDice) and terms.player == self.user:
            return None
        if isinstance(terms, WaitingHits):
            hits = (
                hit.but(attacker="", cause="") if hit.attacker in self.characters else hit
                for hit in terms.hits
            )
            offer = offer.but(terms=terms.but(hits=tuple(hits)))
        if isinstance(terms, Call):
            offer = offer.but(terms=self._call(terms))
        return offer.but(user=None) if theirs else offer

    def _call(self, call: Call) -> Call:
        """Returns a call without the rolls of the erased characters."""
        results = {who: line for who, line in call.results.items() if who not in self.characters}
        # A die's purpose starts with the id of the character who rolled it.
        return call.but(
            results=results,
            failed=tuple(who for who in call.failed if who in results),
            answers={who: answer for who, answer in call.answers.items() if who in results},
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
