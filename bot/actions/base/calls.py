"""Calls that have been made: their cards, and whom the name `failed` means."""

from collections.abc import Iterable

from bot.actions.base.table import Table
from bot.cards.card import Card
from bot.cards.checks import call_card
from bot.records import logged
from bot.records.characters import FAILED, Character
from bot.records.offers import Call, Impaled
from bot.rules.refusal import Ask, Refusal
from bot.rules.text.wording import listed


def card_of_call(table: Table, terms: Call, offer: str) -> Card:
    """Returns a call's card, which leaves out any who are dead and have not rolled."""
    called = table.store.characters.with_ids([*terms.results, *terms.away])
    names = {c.id: c.name for c in called if terms.results.get(c.id) or not c.sheet.dead}
    return call_card(terms, offer, names)


def last_call(table: Table) -> tuple[str, Call] | None:
    """Returns the latest call in this scene that the caller may know about, with its offer's id."""
    for offer, call in table.store.calls(table.scene):
        private_to_someone_else = call.show == "me" and offer.user != table.caller.user
        if call.is_public or (table.is_gm and not private_to_someone_else):
            return offer.id, call
    return None


def those_who_failed(table: Table, option: str) -> list[Character]:
    """Returns the characters who failed the last `/call` here.

    If the list may not be what the GM expects, it asks first. `option` is the command's option in
    which `failed` was typed.
    """
    last = last_call(table)
    if not last:
        raise Refusal(
            "`failed` means those who failed the last `/call` here, and there has been none."
        )
    _, call = last
    failed = table.store.characters.with_ids(who for who in call.results if who in call.failed)
    doubts = _doubts_about(table, call)
    if not failed:
        raise Refusal(" ".join([f"Nobody has failed the call for {call.score}.", *doubts]))
    if not call.is_public:
        doubts.append("That call was secret, and this may show the players who failed.")
    if doubts:
        names = listed([character.name for character in failed], most=4)
        question = " ".join([f"{names} failed the call for {call.score}.", *doubts])
        # "Go on" answers `<id> failed, <id> failed`, so that a later roll adds nobody.
        answer = ", ".join(f"{c.id} {FAILED}" for c in failed)
        raise Ask(question, option, {"Go on": answer})
    return failed


def _doubts_about(table: Table, call: Call) -> list[str]:
    """Returns a sentence for each reason to doubt that the call's results are the last word."""
    yet_to_roll = (who for who, result in call.results.items() if not result)
    waiting = table.store.characters.with_ids(yet_to_roll)
    waiting = [character for character in waiting if not character.sheet.dead]
    doubts = [f"Still to roll: {listed([c.name for c in waiting], most=4)}."] if waiting else []
    if _newest_call_is_undone(table):
        doubts.append("A later call has been undone.")
    return doubts


def _newest_call_is_undone(table: Table) -> bool:
    """Returns whether the newest call that the caller can see in this scene's log is undone."""
    for entry in table.recent_log():
        private_to_someone_else = entry.personal and entry.user != table.caller.user
        if entry.channel != table.scene or private_to_someone_else:
            continue
        for event in entry.log_events:
            if _is_a_call_known_to_caller(table, event):
                return bool(entry.undone)
    return False


def _is_a_call_known_to_caller(table: Table, event: logged.LogEvent) -> bool:
    """Returns whether the event is a `/call`. A secret one counts for a GM, or once revealed."""
    if isinstance(event, logged.RolledInSecret):
        return event.call and (table.is_gm or event.revealed)
    return isinstance(event, logged.CheckCalled)


def claim_the_impaled(table: Table, harmed: Iterable[Character]) -> set[str]:
    """Returns the ids of those in `harmed` who owe extra damage, and marks that damage as paid.

    In Extacy, a hero who rolls 100 on an evade is impaled, and takes extra damage. If that happens
    in a `/call`, an `Impaled` offer records it. The damage is added when the GM next harms
    `who:failed`.
    """
    targeted = table.named_as_failed & {character.id for character in harmed}
    last = last_call(table) if targeted else None
    if last is None:
        return set()

    call_id, _ = last
    impaled = set()
    for offer in table.store.offers.all(kind="impaled"):
        terms = offer.terms
        if isinstance(terms, Impaled) and terms.call == call_id and terms.hero in targeted:
            table.store.offers.remove(offer)
            impaled.add(terms.hero)
    return impaled
