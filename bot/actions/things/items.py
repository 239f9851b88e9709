"""`/item`: gaining, spending, handing over and sharing out money and supplies."""

import re
from collections import Counter
from collections.abc import Sequence

from bot.actions.base.action import Done, action
from bot.actions.base.finding import (
    acting,
    by_id,
    game_here,
    is_here,
    known,
    own,
)
from bot.actions.base.holders import holders_named, stash_here
from bot.actions.base.table import Table
from bot.actions.checks.pools import Change, read_change
from bot.actions.things import moving
from bot.records.characters import NOBODY, Character
from bot.records.offers import ItemMove
from bot.records.stashes import Holder, Stash
from bot.rules.dice.notation import evenly
from bot.rules.games import GAMES
from bot.rules.reading.parsing import entry_name
from bot.rules.reading.reader import read_lines
from bot.rules.reading.stat_block import read
from bot.rules.refusal import Ask, Refusal
from bot.rules.sheets import supplies
from bot.rules.sheets.entries import MAX_QUANTITY, Edit, Gear, Heading
from bot.rules.text.names import fold, hint, matching, near_misses
from bot.rules.text.normalize import normalized
from bot.rules.text.vocabulary import CURRENCY_SIGNS
from bot.rules.text.wording import listed, quote

ALL, EVERYTHING = "all", "everything"


@action("items.item")
def item(
    table: Table, name: str, change: str, who: str | None, to: str | None, split: bool
) -> Done:
    whole = fold(normalized(change)).lstrip("-+ ") == ALL
    if to and _is_a_gift(table, who, "-" if whole else change):
        who, to, change = to, None, re.sub(r"^\s*[-+]?(?!\s*=)", "+", normalized(change))
        if whole:
            raise Refusal("Say in `who` whom all of it comes from.")
    holders, away = (
        holders_named(table, who, "who", dead_too=bool(to)) if who else ([acting(table, None)], [])
    )
    for holder in holders:
        if isinstance(holder, Character):
            table.require_control(holder)
    takers, also_away = holders_named(table, to, "to") if to else ([], [])
    if whole:
        moves, working = _all_of(table, name, holders, takers), ""
    else:
        moves, working = _some_of(table, name, change, holders, takers, split)
    if not (moves := [one for one in moves if any(one.changes.values())]):
        advice = "" if whole else " Give an amount, such as `+10` or `-1`."
        raise Refusal(f"That changes nothing.{advice}")
    if takers and any(isinstance(holder, Stash) for holder in (*holders, *takers)):
        moves = [one.but(as_loot=True) for one in moves]
    typed = not (whole or normalized(change).lstrip().startswith("="))
    in_the_open = _is_in_the_open(holders, takers, typed=typed)
    return moving.move(table, moves, working, [*away, *also_away], in_the_open=in_the_open)


def _is_in_the_open(holders: Sequence[Holder], takers: Sequence[Holder], *, typed: bool) -> bool:
    """Returns whether the amounts tell players nothing that they could not see for themselves."""
    sides = [side for side in (holders, takers) if side]
    if typed:
        return any(not holder.npc for side in sides for holder in side)
    return any(all(not holder.npc for holder in side) for side in sides)


def _means_everything(typed: str, holders: Sequence[Holder]) -> bool:
    return fold(typed) == EVERYTHING and not any(holder.sheet.item(typed) for holder in holders)


def _all_of(
    table: Table, name: str, holders: Sequence[Holder], takers: Sequence[Holder]
) -> list[ItemMove]:
    """Returns the moves that take all of a thing, or of everything, and share it among `takers`."""
    if everything := _means_everything(name, holders):
        if not takers:
            raise Refusal("Say where everything goes, as in `to:stash`.")
    else:
        name = _thing(name, holders, spending=True).name
    moves = []
    for holder in holders:
        for thing in holder.sheet.belongings if everything else [holder.sheet.item(name)]:
            if thing and thing.count:
                changes = _changes(table, thing, Change(-thing.count, ""), [holder], takers, True)
                moves.append(ItemMove(item=thing, changes=changes, as_loot=everything))
    return moves


def _some_of(
    table: Table,
    name: str,
    change: str,
    holders: Sequence[Holder],
    takers: Sequence[Holder],
    split: bool,
) -> tuple[list[ItemMove], str]:
    """Returns the move for an amount of one thing, and the working of any dice in the amount."""
    if _means_everything(name, holders):
        raise Ask("`everything` moves only as a whole.", "change", {"Move it all": ALL})
    if takers and not normalized(change).lstrip().startswith(("-", "=")):
        change = "-" + normalized(change).lstrip(" +")  # a handover is a loss for the giver
    delta = read_change(table, evenly(change), MAX_QUANTITY)
    if delta.sets and (takers or split or delta.amount < 0):
        raise Refusal(
            "`=` sets what each one has. To hand over or share out, write `-20` or `+20`."
        )
    described = _described(table, name, holders) if delta.amount > 0 else None
    thing = described or _thing(name, holders, spending=delta.amount < 0)
    if len(holders) > 1 and not (takers or described):
        # Each adds to their own item, whatever its stats.
        thing = Gear(name=thing.name) if all(h.sheet.item(thing.name) for h in holders) else thing
    changes = _changes(table, thing, delta, holders, takers, split)
    return [ItemMove(item=thing, changes=changes)], delta.working


def _is_a_gift(table: Table, who: str | None, change: str) -> bool:
    """Returns whether a GM's handover comes from nobody. Asks if it could come from a character."""
    if who or not table.is_gm:
        return table.is_gm and fold(who or "") == NOBODY
    givers = own(table)
    if not givers and normalized(change).lstrip().startswith("-"):
        givers = [c for c in known(table, in_play=True) if is_here(table, c)]
    if givers:
        stash = {"The stash": Stash.name} if stash_here(table).gear else {}
        answers = {"Nobody: a gift": NOBODY} | stash | by_id(givers)
        raise Ask("Whom does it come from?", "who", answers)
    return True


def _described(table: Table, typed: str, holders: Sequence[Holder]) -> Gear | None:
    """Returns a new item that is typed with its numbers, as in `Potion 2d10 heals`."""
    if not re.search("[0-9]", typed) or any(holder.sheet.item(typed) for holder in holders):
        return None
    games = [holder.sheet.game for holder in holders if isinstance(holder, Character)]
    blank = GAMES[games[0] if games else game_here(table) or "lejendary"].blank
    match read_lines(blank, read(typed, Heading.GEAR)).edit():
        case Edit(entries=(Gear(quantity=None) as item,)) if item.dice or item.armor is not None:
            return item.but(spare=item.armor is not None)
    return None


def _thing(typed: str, holders: Sequence[Holder], *, spending: bool) -> Gear:
    """Returns the held or new item that `typed` names. Asks about a near miss unless quoted."""
    name = typed.strip().strip('"')
    if held := next(filter(None, (holder.sheet.item(name) for holder in holders)), None):
        return held
    items = {fold(item.name): item.name for holder in holders for item in holder.sheet.belongings}
    near = matching(name, items) if spending else []
    near = near or near_misses(name, items.values())
    question = f"Did you mean {listed(near, 'or')}?" if near else ""
    if spending and near:
        raise Ask(f"There is no {quote(name)} to spend. {question}", "name", near)
    if spending:
        raise Refusal(f"There is no {quote(name)} to spend.{hint(name, list(items.values()))}")
    name = name if name in CURRENCY_SIGNS else entry_name(name)
    if '"' not in typed and near:
        answers = {held: held for held in near} | {f"New: {name}": f'"{name}"'}
        raise Ask(f"There is no {quote(name)} yet. {question}", "name", answers)
    return Gear(name=name)


def _changes(
    table: Table,
    thing: Gear,
    delta: Change,
    holders: Sequence[Holder],
    takers: Sequence[Holder],
    split: bool,
) -> dict[str, int]:
    """Returns each character's gain or loss, by id. In a handover they sum to zero."""
    if delta.sets:
        return {c.id: delta.amount - supplies.held(c.sheet, thing.name) for c in holders}
    if takers and (delta.amount > 0 or (len(holders) > 1 and len(takers) > 1)):
        raise Refusal("Hand over from one to several, or from several to one.")
    if takers and not split:  # nobody hands their own share to themselves
        givers = [holder for holder in holders if holder not in takers or len(holders) == 1]
        holders, takers = givers, [taker for taker in takers if taker not in givers]
        if not takers:
            return {}
    total = delta.amount * (1 if split else len(holders) * max(len(takers), 1))
    changes: Counter[str] = Counter()
    for side, amount in ((holders, total), (takers, -total))[: 2 if takers else 1]:
        # NPCs count as holding none, or the remainder would reveal what they have.
        holdings = [
            changes[c.id] + (supplies.held(c.sheet, thing.name) if not c.npc else 0) for c in side
        ]
        for character, share in zip(side, supplies.shares(amount, holdings), strict=True):
            changes[character.id] += share
    return dict(changes)
