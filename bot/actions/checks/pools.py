"""Reading a typed change, for `/hp`, `/aep` and `/item`."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from bot.actions.base.action import Done
from bot.actions.base.table import Table
from bot.cards.health import pools_card
from bot.cards.rolls import working
from bot.cards.text import escaped, lines
from bot.records import logged
from bot.records.characters import Character
from bot.records.redaction import all_seen
from bot.rules.dice.grammar import parse_amount
from bot.rules.dice.notation import Chain, RollSpec, as_notation, parts_in
from bot.rules.dice.roller import roll_all
from bot.rules.refusal import Ask, Refusal, offering_spellings_for, require_within
from bot.rules.sheets.pool import MAX_POOL, Pool
from bot.rules.text.dice import starts_with_an_amount
from bot.rules.text.names import fold
from bot.rules.text.normalize import normalized
from bot.rules.text.wording import quote

_THOUSANDS_COMMA = re.compile(r"(?<=[0-9]),(?=[0-9]{3}\b)")


class Amount(NamedTuple):
    value: int
    working: str  # Markdown for the dice and the comment, if there were any
    rolled: bool


def sign_of(change: str) -> str:
    """Returns the `+`, `-` or `=` that a typed change starts with, or nothing."""
    first = normalized(change).lstrip()[:1]
    return first if first in "+-=" else ""


def roll_amount(table: Table, typed: str, most: int = MAX_POOL) -> Amount:
    """Rolls a typed number or dice, and refuses a total beyond `most` either side of zero."""
    spec = parse_amount(_THOUSANDS_COMMA.sub("", typed))
    (result,) = roll_all([spec], table.roll)
    is_a_bare_number = not spec.dice and len(spec.parts) <= 2  # at most a sign and a number
    arithmetic = "" if is_a_bare_number else f"{working(result, room=600)} = **{result.total}**"
    total = require_within("An amount", result.total, -most, most)
    return Amount(total, working=lines(escaped(spec.comment), arithmetic), rolled=bool(spec.dice))


class Change(NamedTuple):
    """A parsed change to a pool, such as `-5`, `+1d6`, `=12` or `full`."""

    amount: int
    wording: str
    sets: bool = False
    working: str = ""

    def applied_to(self, pool: Pool) -> Pool:
        return pool.with_current(self.amount) if self.sets else pool.plus(self.amount)


def read_pool_change(table: Table, typed: str) -> Change:
    """Reads and rolls a change to health or AEPs, which may also be `full`."""
    if fold(typed) in ("full", "max"):
        return Change(MAX_POOL, "to full", sets=True)
    return read_change(table, typed, MAX_POOL)


def read_change(table: Table, typed: str, most: int) -> Change:
    """Reads and rolls a change such as `-5`, `+1d6` or `=12`, no larger than `most`."""
    sign, unsigned = _split_sign(typed)
    with offering_spellings_for(option="change", before=sign):  # a mistyped roll becomes a question
        spec = parse_amount(unsigned)

    if sign == "=":
        amount = roll_amount(table, unsigned, most)
        return Change(amount.value, f"to {amount.value}", sets=True, working=amount.working)
    if not spec.dice:  # the sign is part of the sum, so `-5-3` takes away 8
        amount = roll_amount(table, sign + unsigned, most)
        return Change(amount.value, f"{amount.value:+}", working=amount.working)
    # With dice the sign covers them all, so `-1d6+2` takes away 3 to 8.
    if sign == "-":
        _ask_if_it_subtracts(spec)
    amount = roll_amount(table, unsigned, most)
    size = max(amount.value, 0)  # a negative roll must not turn harm into healing, or the reverse
    return Change(size if sign == "+" else -size, f"{sign}{size}", working=amount.working)


def _split_sign(typed: str) -> tuple[str, str]:
    """Splits a change into its sign and amount: `-1,200` gives (`-`, `1200`). Asks if unsigned."""
    signed = re.fullmatch(r"\s*([-+=])(.+)", normalized(typed), re.DOTALL)
    if signed:
        # `normalized` keeps each character in its place, so the match's index also fits `typed`.
        return signed[1], _THOUSANDS_COMMA.sub("", typed[signed.start(2) :])
    if not starts_with_an_amount(typed):
        raise Refusal(f"I can't read {quote(typed)}. Write it as in `-5`, `+1d6` or `=12`.")
    answers = [sign + typed.strip() for sign in "-+="]
    raise Ask("Lose it, gain it, or set it to that?", "change", answers)


def _ask_if_it_subtracts(loss: RollSpec) -> None:
    """Raises `Ask` for a loss such as `-1d6-2`, which may mean `-(1d6 - 2)` or `-(1d6 + 2)`."""
    chain = loss.expression  # `1d6-2` is a `Chain` whose `first` is 1d6 and `rest` is [("-", 2)]
    if not isinstance(chain, Chain) or all(sign != "-" for sign, _ in chain.rest):
        return  # nothing is subtracted
    all_added = Chain(chain.first, tuple(("+", operand) for _, operand in chain.rest))
    readings = [f"-({as_notation(parts_in(node))})" for node in (chain, all_added)]
    comment = f" # {loss.comment}" if loss.comment else ""
    answers = {reading: reading + comment for reading in readings}
    raise Ask("That can be read in two ways. Which?", "change", answers)


def pools_changed(
    table: Table,
    event_class: type[logged.HealthChanged | logged.AepsChanged],
    pool_name: str,
    change: Change,
    changed: Sequence[tuple[Character, Pool, Pool]],
) -> Done:
    """Builds the card and the log events for a change to a pool, such as health or AEPs.

    Each item of `changed` is (character, pool before, pool after).
    """
    log_events = [
        event_class(who=c.id, pool=pool_name, typed=change.wording, was=was.current, now=now)
        for c, was, now in changed
    ]
    # Showing an NPC's numbers would make the card private. So if a player's character is on it too,
    # the numbers of companions, who are NPCs, are hidden.
    has_a_player = any(not character.npc for character, _, _ in changed)
    hidden = [character for character, _, _ in changed if character.companion and has_a_player]
    shown = [(table.as_caller_may_see(c), was, now) for c, was, now in changed if c not in hidden]
    card = pools_card(pool_name, change.wording, change.working, shown, all_seen(hidden))
    return Done(card, log_events, table.own_change_undoer)
