"""`/item`: gaining, spending, handing over and sharing out money and supplies."""

from collections.abc import Mapping, Sequence

from bot.actions.base.action import Done, action
from bot.actions.base.finding import acting_character, ids_by_name, known_characters
from bot.actions.base.holders import holders_named, stash_here
from bot.actions.base.party import callers_characters
from bot.actions.base.presence import is_here
from bot.actions.base.table import Table
from bot.actions.checks.pools import Change, read_change, sign_of
from bot.actions.things import moving, naming
from bot.records.characters import NOBODY, Character
from bot.records.moves import Move, Parcels, parcel, shared_out
from bot.records.stashes import Holder, Stash
from bot.rules.dice.notation import with_even_odds
from bot.rules.refusal import Ask, Refusal, require_within
from bot.rules.sheets.entries import MAX_QUANTITY, Gear
from bot.rules.sheets.inventory import even_shares, pooled
from bot.rules.text.names import fold
from bot.rules.text.normalize import normalized

ALL, EVERYTHING = "all", "everything"
MAX_MOVED = 12_500  # things that are taken or given in one command: enough for a fight's 60 packs


@action("items.item")
def item(
    table: Table, name: str, change: str, who: str | None, to: str | None, split: bool
) -> Done:
    """Changes how many of the thing `name` are held by `who`, or hands them over to `to`.

    `change` is as in `+5`, `-2d6`, `=10` or `all`. With `split`, the amount is a total to share,
    and otherwise it counts for each.
    """
    if to and _comes_from_nobody(table, who, change):  # a GM's gift, so the takers simply gain it
        return item(table, name, _as_a_gain(change), who=to, to=None, split=split)
    if who:  # a hand-over takes from the dead in a list too
        holders = holders_named(table, who, "who", dead_too=bool(to))
    else:
        holders = [acting_character(table, None)]
    for holder in holders:
        if isinstance(holder, Character):
            table.require_control(holder)
    takers = holders_named(table, to, "to") if to else []

    if _is_all(change):
        move, dice_working = _all_of(table, name, holders, takers), ""
    else:
        move, dice_working = _some_of(table, name, change, holders, takers, split)
    in_the_open = _players_may_see_amounts(change, holders, takers)
    return moving.make_move(table, move, dice_working, in_the_open=in_the_open)


def _is_all(change: str) -> bool:
    """Returns whether the typed amount is `all`, `-all` or `+all`."""
    return fold(normalized(change)).lstrip("-+ ") == ALL


def _as_a_gain(change: str) -> str:
    """Turns a hand-over's amount, `5` or `-5`, into the gain `+5`. `=5` stays as it is."""
    if _is_all(change):
        raise Refusal("Say in `who` whom all of it comes from.")
    sign = sign_of(change)
    unsigned = normalized(change).lstrip().removeprefix(sign)
    return change if sign == "=" else "+" + unsigned


@action("items.stash_pack")
def stash_pack(table: Table, character: str) -> Done:
    """Handles **Stash their things**, on the card for a death."""
    owner = table.character(character)
    if not owner.sheet.dead:
        raise Refusal(f"{owner.name} is alive again. To hand things over, use `/item`.")
    return item(table, name=EVERYTHING, change=ALL, who=owner.id, to=Stash.name, split=False)


def _players_may_see_amounts(
    change: str, holders: Sequence[Holder], takers: Sequence[Holder]
) -> bool:
    """Returns whether players may see the amounts that move from `holders` to `takers`."""
    # With `all` or `=10`, unlike `5`, the number that moves could reveal how many an NPC has.
    if _is_all(change) or sign_of(change) == "=":
        from_players_only = bool(holders) and not any(holder.npc for holder in holders)
        to_players_only = bool(takers) and not any(taker.npc for taker in takers)
        return from_players_only or to_players_only
    return any(not holder.npc for holder in (*holders, *takers))


def _means_everything(typed: str, holders: Sequence[Holder]) -> bool:
    """Returns whether `typed` is the word `everything`, and no thing of theirs has that name."""
    return fold(typed) == EVERYTHING and not any(h.inventory.named(typed) for h in holders)


def _all_of(table: Table, name: str, holders: Sequence[Holder], takers: Sequence[Holder]) -> Move:
    """Returns the move that takes all of a thing, or `everything`, and shares it among `takers`."""
    things_by_holder: Mapping[str, Sequence[Gear]]
    if _means_everything(name, holders):
        if not takers:
            raise Refusal("Say where everything goes, as in `to:stash`.")
        things_by_holder = {holder.id: holder.inventory.things for holder in holders}
    else:
        held = naming.held_by(table, holders, name)
        things_by_holder = {who: [thing] for who, thing in held.items()}
    losses = {}
    for holder in holders:
        things = things_by_holder.get(holder.id, ())
        losses[holder.id] = [parcel(t, t.count, holder.game) for t in things if t.count]
    return _handed_over(losses, takers)


def _handed_over(losses: Parcels, takers: Sequence[Holder]) -> Move:
    """Returns the move in which givers lose `losses`, and any `takers` share them.

    `losses` lists each giver's parcels, by the giver's id.
    """
    parcels = [thing for things in losses.values() for thing in things]
    stacks = pooled(parcels)  # Aria's 3 gold and Bran's 2 make one stack of 5
    # For the limit: each taker gets one parcel of a stack, if it is enough to go round.
    parcels_received = sum(min(stack.count, len(takers)) for stack in stacks)
    if len(parcels) + parcels_received > MAX_MOVED:
        raise Refusal(f"One command moves at most {MAX_MOVED:,} things. Name fewer characters.")
    gains = shared_out(stacks, takers, losses) if takers else {}
    return Move(losses={who: things for who, things in losses.items() if things}, gains=gains)


def _some_of(
    table: Table,
    name: str,
    change: str,
    holders: Sequence[Holder],
    takers: Sequence[Holder],
    split: bool,
) -> tuple[Move, str]:
    """Returns the move for an amount of the thing `name`, and the working of any dice in it.

    `change` is as in `+5`, `-2d6` or `=10`, and any `takers` get what `holders` lose. With `split`,
    the amount is a total to share, and otherwise it counts for each.
    """
    if _means_everything(name, holders):
        raise Ask("`everything` moves only as a whole.", "change", {"Move it all": ALL})
    if takers and sign_of(change) not in ("-", "="):
        change = "-" + normalized(change).lstrip(" +")  # the giver loses it: `5` becomes `-5`
    # For things, each number in a range such as `4-20` is equally likely. For harm it is not.
    delta = read_change(table, with_even_odds(change), MAX_QUANTITY)
    if delta.sets and (takers or split or delta.amount < 0):
        raise Refusal(
            "`=` sets what each one has. To hand over or share out, write `-20` or `+20`."
        )
    if takers and delta.amount > 0:  # as with `-5+8`
        raise Refusal("Give one amount to hand over, such as `5` or `2d6`.")
    if len(holders) > 1 and len(takers) > 1:
        raise Refusal("Hand over from one to several, or from several to one.")
    if delta.amount >= 0:
        return _gained_or_set(table, name, delta, holders, split), delta.working
    return _lost_or_handed_over(table, name, delta, holders, takers, split), delta.working


def _lost_or_handed_over(
    table: Table,
    name: str,
    delta: Change,
    holders: Sequence[Holder],
    takers: Sequence[Holder],
    split: bool,
) -> Move:
    """Returns the move that takes a negative `delta` from `holders`, and hands it to any `takers`.

    If Aria gives 6 gold to two takers, each gets 6. With `split`, each gets 3.
    """
    if takers and not split:
        holders, takers = _without_self_dealing(holders, takers)
        if not takers:  # the only taker was the giver
            return Move()
    thing_by_holder = naming.held_by(table, holders, name)
    if split:
        changes = _shares(delta.amount, holders, thing_by_holder)
    else:  # each holder loses that many for each taker, or once if there is none
        changes = [delta.amount * max(len(takers), 1)] * len(holders)
    # A holder who has none is charged too, so that the move is later refused: "Bran has 0 gold".
    any_such_thing = next(iter(thing_by_holder.values()))
    losses = {}
    for holder, change in zip(holders, changes, strict=True):
        thing = thing_by_holder.get(holder.id, any_such_thing)
        if change:
            losses[holder.id] = [parcel(thing, abs(change), holder.game)]
    return _handed_over(losses, takers)


def _without_self_dealing(
    givers: Sequence[Holder], takers: Sequence[Holder]
) -> tuple[Sequence[Holder], Sequence[Holder]]:
    """Leaves Aria out of `party`, when she gives to the party or the party gives to her."""
    if len(givers) == 1:
        return givers, [taker for taker in takers if taker not in givers]
    return [giver for giver in givers if giver not in takers], takers


def _gained_or_set(
    table: Table, name: str, delta: Change, holders: Sequence[Holder], split: bool
) -> Move:
    """Returns the move for a gain such as `+5`, or for `=10`, which may be a loss.

    With `split`, the amount is a total to share, and otherwise it counts for each.
    """
    to_gain = naming.to_gain(table, holders, name)  # the thing that `name` means, by holder's id
    held = {}  # what each holder has of that thing already
    for holder in holders:
        if thing := holder.inventory.same_sort_as(to_gain[holder.id]):
            held[holder.id] = thing
    amounts = _shares(delta.amount, holders, held) if split else [delta.amount] * len(holders)

    move = Move()
    for holder, amount in zip(holders, amounts, strict=True):
        who = holder.id
        old_count = held[who].count if who in held else 0
        new_count = amount if delta.sets else old_count + amount
        require_within(f"The number of {to_gain[who].name}", new_count, 0, MAX_QUANTITY)
        if new_count > old_count:
            move.gains[who] = [parcel(to_gain[who], new_count - old_count, holder.game)]
        elif new_count < old_count:
            move.losses[who] = [parcel(held[who], old_count - new_count, holder.game)]
    return move


def _shares(total: int, holders: Sequence[Holder], held: Mapping[str, Gear]) -> list[int]:
    """Splits `total` evenly among the holders. What each has, in `held`, decides any remainder.

    NPCs count as holding none, so that who gets a remainder does not reveal what they have.
    """
    holdings = []
    for holder in holders:
        thing = held.get(holder.id)
        holdings.append(thing.count if thing and not holder.npc else 0)
    return even_shares(total, holdings)


def _comes_from_nobody(table: Table, who: str | None, change: str) -> bool:
    """Returns whether a GM's hand-over is a gift from nobody, and so is taken from no sheet.

    `who` is the giver as typed. If none was typed and somebody could be meant, it asks.
    """
    if not table.is_gm:
        return False
    if who:
        return fold(who) == NOBODY
    possible_givers = callers_characters(table)  # any characters that the GM plays
    looks_like_a_loss = _is_all(change) or sign_of(change) == "-"
    if not possible_givers and looks_like_a_loss:  # then anyone here may be the giver
        possible_givers = [c for c in known_characters(table, in_play=True) if is_here(table, c)]
    if not possible_givers:
        return True
    stash = {"The stash": Stash.name} if stash_here(table).gear else {}
    answers = {"Nobody: a gift": NOBODY} | stash | ids_by_name(possible_givers)
    raise Ask("Whom does it come from?", "who", answers)
