"""Cards for `/item`."""

from collections.abc import Mapping, Sequence
from typing import TypeAlias

from bot.cards.card import (
    MAX_CHOICES,
    Button,
    Card,
    Choice,
    File,
    Select,
    Tone,
    Verb,
    button,
    select,
)
from bot.cards.health import Characters, marked_dice_lines
from bot.cards.text import as_many_as_fit, escaped, italic_note, lines, waiting_note
from bot.records import logged
from bot.records.loot import LootItem, checksum_of
from bot.records.moves import Move
from bot.records.redaction import Seen
from bot.records.stashes import STASH, Stash
from bot.rules.battle.events import Used, Worn
from bot.rules.games import GAMES
from bot.rules.sheets.entries import Gear
from bot.rules.sheets.words import Words
from bot.rules.text.wording import as_sentence_start, listed, shorten

SeenHolders: TypeAlias = Mapping[str, Seen | Stash]

_MAX_TAKER_BUTTONS = 13
_SHARE_OUT = ""  # in place of one taker's id


def items_card(
    move: Move,
    events: Sequence[logged.ItemChanged],
    holders: SeenHolders,
    working: str,
) -> Card:
    """Returns the card for things gained, lost or handed over. `working` shows any dice.

    A hand-over of several things, or from several givers, has a title such as `From Mira`. Any
    other card is titled by its one thing.
    """
    parcels_given = sum(map(len, move.losses.values()))
    if move.gains and parcels_given > 1:
        givers = listed([holders[who].name for who in move.losses], most=4)
        gains = _gains_text([event for event in events if event.change > 0], holders)
        return Card(f"From {givers}", lines(working, gains))

    thing = _thing_moved(move, holders)
    rows = as_many_as_fit([_row(event, holders[event.who], thing) for event in events], 2_500)
    text = lines(working, rows, _spare_armor_note(events, holders))
    return Card(_without_count(thing.renamed(thing.base_name)), text)


def _thing_moved(move: Move, holders: SeenHolders) -> Gear:
    """Returns a move's one thing. Holders may name it differently, and an NPC's name comes last."""
    things_by_holder = [*move.losses.items(), *move.gains.items()]
    for who, things in things_by_holder:
        if not holders[who].npc:
            return things[0]
    _npc, things = things_by_holder[0]
    return things[0]


def _row(event: logged.ItemChanged, holder: Seen | Stash, thing: Gear) -> str:
    """Shows one holder's gain or loss, and what they now have: `**Mira** +5 · gold x25`."""
    change = f"**{escaped(as_sentence_start(holder.name))}** {event.change:+,}"
    if event.was is None:  # the count is hidden
        return change
    holding = Gear(name=event.item, quantity=event.was + event.change).written(unit="")
    if thing.armor is not None and not isinstance(holder, Stash):
        holding += f" · {armor_in_all(holder.sheet.words, holder.sheet.armor)}"
    return f"{change} · {escaped(holding)}"


def armor_in_all(words: Words, armor: int) -> str:
    return f"{words.armor} in all: {armor}{words.unit}"


def as_written(thing: Gear) -> str:
    """Formats a thing that is on no sheet. Its armor gets its own game's unit, such as `%`."""
    return thing.written(GAMES[thing.game].blank.words.unit if thing.game else "")


def pending_items_card(
    move: Move, holders: SeenHolders, why: str, buttons: Sequence[Button]
) -> Card:
    """Returns the card on which a GM approves a move. `why` says why a GM is needed."""
    rows = []
    for sign, by_holder in (("+", move.gains), ("-", move.losses)):
        for who, parcels in by_holder.items():
            holder = as_sentence_start(holders[who].name)
            rows += [
                escaped(f"{holder}: {_without_count(thing)} {sign}{thing.count:,}")
                for thing in parcels
            ]
    return request_card(as_many_as_fit(rows), why, buttons)


def request_card(what: str, why: str, buttons: Sequence[Button], file: File | None = None) -> Card:
    """Returns the card that asks a GM to approve `what`. `why` says why a GM is needed."""
    text = lines(waiting_note("This waits for a GM."), what, italic_note(why))
    return Card("A request", text, Tone.WAITING, buttons=buttons, file=file)


def _without_count(thing: Gear) -> str:
    """Formats a thing without its count: `arrows` for `arrows x20`. Any dice or armor stay."""
    return thing.name if thing.is_plain else as_written(thing.but(quantity=None))


def worn_card(worn: Worn, characters: Characters) -> Card:
    wearer = characters[worn.who]
    text = "" if worn.armor is None else armor_in_all(wearer.sheet.words, worn.armor)
    return Card(f"{wearer.name} {'puts on' if worn.on else 'takes off'} {worn.piece}", text)


def used_card(used: Used, characters: Characters) -> Card:
    user, thing = characters[used.who], used.thing
    text = ""
    if thing.does and used.dice:
        text = marked_dice_lines(thing.does, used.dice, used.results, characters, user.sheet.words)
    left = "" if used.left is None else italic_note(f"Left: {thing.name} x{used.left:,}")
    targets = [characters[result.who].name for result in used.results]
    on_others = targets and targets != [user.name]
    on_targets = f" on {listed(targets, most=3)}" if on_others else ""
    return Card(f"{user.name} uses {thing.name}{on_targets}", lines(text, left), Tone.GOOD)


def loot_card(
    finds: Sequence[LootItem],
    ticked: Sequence[LootItem],
    takers: Sequence[Seen],
    offer: str,
    *,
    unsearched: bool,
) -> Card:
    """Returns the card on which a GM hands out loot.

    `ticked` are those of `finds` that will be handed out, and `offer` is the loot's id.
    `unsearched` is whether foes who were left standing can still be searched.
    """
    search = [button("Search the rest", Verb.SEARCH, offer)] if unsearched else []
    if not finds:
        text = "Only those who were still standing have anything."
        return Card("Loot", text, Tone.WAITING, private=True, buttons=search)
    checksum = checksum_of(finds)
    buttons = [button("Share out", Verb.TAKE_LOOT, offer, _SHARE_OUT, checksum, tone=Tone.PLAIN)]
    buttons += [button("To the stash", Verb.TAKE_LOOT, offer, STASH, checksum), *search]
    for taker in takers[:_MAX_TAKER_BUTTONS]:
        buttons.append(button(f"All to {taker.name}", Verb.TAKE_LOOT, offer, taker.id, checksum))
    unticked = [as_written(find.as_found) for find in finds if find not in ticked]
    text = lines(
        as_many_as_fit([escaped(as_written(find.as_found)) for find in ticked], 2_500),
        italic_note(f"Not ticked: {shorten(listed(unticked), 500)}.") if unticked else "",
    )
    checklist = _loot_checklist(finds, ticked, offer)
    return Card("Loot", text, Tone.WAITING, private=True, selects=[checklist], buttons=buttons)


def _loot_checklist(finds: Sequence[LootItem], ticked: Sequence[LootItem], offer: str) -> Select:
    choices = []
    for index, find in enumerate(finds):
        holder = find.holder.name if find.holder else ""
        label = as_written(find.as_found)
        choices.append(Choice(label, value=str(index), detail=holder, chosen=find in ticked))
    hint = "What to hand out now"
    return select(hint, choices, Verb.TICK_LOOT, offer, checksum_of(finds), most=MAX_CHOICES)


def looted_card(gains: Sequence[logged.ItemChanged], takers: SeenHolders) -> Card:
    return Card("Loot", _gains_text(gains, takers), Tone.GOOD)


def _gains_text(gains: Sequence[logged.ItemChanged], takers: SeenHolders) -> str:
    """Gives each taker a row, such as `**Mira** · arrows x20, gold x5`."""
    gains_by_taker: dict[str, list[str]] = {}
    for gain in gains:
        name_and_count = Gear(name=gain.item, quantity=gain.change).written(unit="")
        gains_by_taker.setdefault(gain.who, []).append(name_and_count)
    rows = []
    for who, gained in gains_by_taker.items():
        name, things = as_sentence_start(takers[who].name), shorten(", ".join(gained), 600)
        rows.append(f"**{escaped(name)}** · {escaped(things)}")
    return lines(as_many_as_fit(rows, width=3_000), _spare_armor_note(gains, takers))


def _spare_armor_note(events: Sequence[logged.ItemChanged], holders: SeenHolders) -> str:
    """Returns a reminder if a character has just gained armor that is not worn, or else ""."""
    gained = {(event.who, event.item) for event in events if event.change > 0}
    for holder in holders.values():
        if isinstance(holder, Stash):
            continue
        if any(thing.spare and (holder.id, thing.name) in gained for thing in holder.sheet.gear):
            return "Spare armor stops nothing until it is put on with `/use`."
    return ""
