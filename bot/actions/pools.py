"""What `/hp` and `/aep` share: reading a change to a pool, and telling it."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from bot.actions.finding import acting, present, several
from bot.actions.table import Table
from bot.cards.card import Card
from bot.cards.rolls import working
from bot.cards.text import as_many_as_fit, lines, plain
from bot.records.characters import Character
from bot.records.log import Undoer
from bot.rules.dice.grammar import parse_amount
from bot.rules.dice.notation import Chain
from bot.rules.dice.roller import roll_all
from bot.rules.keyboards import plain_keys
from bot.rules.names import fold, listed
from bot.rules.pool import MAX_POOL, Pool
from bot.rules.refusal import Ask, Refusal, quote, respelling, within


class Amount(NamedTuple):
    value: int
    working: str  # Markdown for the dice and the comment, if there were any


def roll_amount(table: Table, typed: str) -> Amount:
    throw = parse_amount(typed)
    (result,) = roll_all([throw], table.roll)
    shown = (
        f"{working(result, 600)} = **{result.total}**" if len(throw.parts) > 2 or throw.dice else ""
    )
    return Amount(
        within("An amount", result.total, -MAX_POOL, MAX_POOL), lines(plain(throw.comment), shown)
    )


class Change(NamedTuple):
    """What `-5`, `+1d6`, `=12` or `full` does to a pool."""

    apply: Callable[[Pool], Pool]
    told: str
    working: str = ""


def read_change(table: Table, typed: str) -> Change:
    if fold(typed) in ("full", "max"):
        return Change(lambda pool: pool.at(pool.maximum), "to full")
    signed = re.fullmatch(r"\s*([-+=])(.+)", plain_keys(typed), re.DOTALL)
    if not signed:
        if not re.match(r"\s*(?:[0-9(]|d[0-9%])", plain_keys(typed), re.IGNORECASE):
            raise Refusal(f"I can't read {quote(typed)}. Write `-5`, `+1d6`, `=12` or `full`.")
        raise Ask(
            "Lose it, gain it, or set it to that?", "change", [s + typed.strip() for s in "-+="]
        )
    sign, rest = signed[1], typed[signed.start(2) :]
    with respelling("change", sign):
        amount = parse_amount(rest)
    if sign != "=" and not amount.dice:  # plain arithmetic, so `-5-3` is two wounds
        step, shown = roll_amount(table, typed)
        return Change(lambda pool: pool.plus(step), f"{step:+}", shown)
    if (
        sign == "-"
        and isinstance(sums := amount.expression, Chain)
        and any(s == "-" for s, _ in sums.rest)
    ):
        why = f" # {amount.comment}" if amount.comment else ""
        readings = [f"-({amount.reading})", f"-({amount.reading.replace(' - ', ' + ')})"]
        raise Ask(
            "That could take away more or less. Which?", "change", {r: r + why for r in readings}
        )
    value, shown = roll_amount(table, rest)
    if sign == "=":
        return Change(lambda pool: pool.at(value), f"to {value}", shown)
    step = max(value, 0) if sign == "+" else -max(value, 0)  # a poor roll never works backwards
    return Change(lambda pool: pool.plus(step), f"{sign}{abs(step)}", shown)


def whose_pools(
    table: Table, who: str | None, game: str | None = None
) -> tuple[list[Character], list[str]]:
    characters, away = present(
        several(table, who, game=game) if who else [acting(table, None, game)]
    )
    for character in characters:
        table.require_control(character)
    return characters, away


def pools_card(
    table: Table,
    what: str,
    change: Change,
    changed: Sequence[tuple[Character, Pool, Pool]],
    left_out: Sequence[str],
) -> Card:
    """Logs a change to pools, and tells it. Each is a character, then its pool before and after."""
    names = listed([character.name for character, _, _ in changed], most=30)
    steps = [f"{was.current} → {now}" for _, was, now in changed]
    secret = any(character.npc for character, _, _ in changed)
    if secret:
        table.log(f"changed {what} of {names}", f"{change.told}: {', '.join(steps)}")
    else:
        undoer = Undoer.GM if table.is_gm else Undoer.SELF
        table.log(f"{what} {change.told} for {names}: {', '.join(steps)}", undoer=undoer)
    rows = [
        f"**{plain(character.name)}** · {what} {now} (was {was.current})"
        + ", down" * character.sheet.down
        for character, was, now in changed
    ]
    note = plain(f"Left out: {listed(left_out)}") if left_out else ""
    return Card(
        f"{what} {change.told}",
        lines(change.working, as_many_as_fit(rows, 1_500), note),
        private=secret,
    )
